"""A model's parameters at one moment, and a whole run's outcome."""

from simulator.basics.arrays import Array
from simulator.engine.machine import Machine
from simulator.scenario.lesson import StopReason
from simulator.trace.events import Frozen, Quantity, Record, optional


class LayerState(Frozen):
    weights: tuple[tuple[Quantity, ...], ...]
    biases: tuple[Quantity, ...]


class State(Frozen):
    """`weights` and `bias` (null if there is none) for one neuron; `layers` for several."""

    weights: tuple[Quantity, ...] | None = optional()
    bias: Quantity | None = None
    layers: tuple[LayerState, ...] | None = optional()


class Summary(State):
    """How the run ended. `wrong` is null for regression."""

    stop: StopReason
    epochs: int
    events: int
    updates: int
    updates_per_epoch: tuple[int, ...]
    rows: int
    features: tuple[str, ...]
    classes: tuple[str, ...]
    wrong: int | None
    test_rows: int | None = optional()
    test_wrong: int | None = optional()
    loss: Quantity | None = optional()
    test_loss: Quantity | None = optional()


def state_record(machine: Machine, parameters: Array) -> Record:
    layout = machine.layout
    texts = list(map(machine.texter(0), parameters[: layout.parameters].tolist()))
    if layout.is_single:
        return {"weights": texts[:-1], "bias": texts[-1] if layout.has_bias else None}
    layers = [
        {
            "weights": [texts[neuron.first : neuron.bias] for neuron in layer],
            "biases": [texts[neuron.bias] for neuron in layer],
        }
        for layer in layout.layers
    ]
    return {"layers": layers}
