"""Rework a network's visit from a student's own numbers, as they carry each one forward."""

from collections.abc import Mapping
from math import prod
from typing import Any

from simulator.basics.arrays import Array
from simulator.engine import network
from simulator.engine.activations import SOFTMAX, activate, softmax
from simulator.engine.losses import loss_of


def carried(
    before: Array,
    inputs: Array,
    targets: Any,
    net: network.Net,
    typed: Mapping[int, float],
    *,
    updates: bool,
    moved: Array | None = None,
) -> dict[int, float]:
    """Return what each place of the state should hold, given what was typed for those before it.

    With `moved`, deltas go back through those weights, as if they had been updated first.
    """
    state, found = before.copy(), {}
    layers = [range(*net.neuron_at[layer : layer + 2]) for layer in range(len(net.neuron_at) - 1)]
    count, outputs = int(net.parameter_at[-1]), layers[-1]

    def settle(place: int, value: float) -> None:
        found[place] = value
        state[place] = typed.get(place, value)

    state[net.x : net.z] = inputs
    for layer, neurons in enumerate(layers):
        x = [*state[network.layer_inputs(layer, net)], 1.0]
        for n in neurons:
            settle(
                net.z + n,
                sum(w * xi for w, xi in zip(state[net.parameter_at[n] :], x, strict=False)),
            )
        kind = net.output if neurons is outputs else net.activation
        sums = state[net.z + neurons.start : net.z + neurons.stop]
        shares = sums.copy()
        softmax(sums, shares)
        for n, z, share in zip(neurons, sums, shares, strict=True):
            settle(net.a + n, share if kind == SOFTMAX else activate(kind, z))
    settle(
        net.loss,
        loss_of(
            net.loss_kind,
            net.output,
            sums,
            state[net.a + outputs.start : net.a + outputs.stop],
            targets,
        ),
    )
    if not net.learns:
        return found

    network.join_batch(state, net)
    for layer, neurons in reversed(list(enumerate(layers))):
        for n in neurons:
            through = state.copy()
            if moved is not None:
                through[:count] = [typed.get(place, moved[place]) for place in range(count)]
            settle(net.delta + n, prod(network.delta_factors(through, targets, layer, n, net)))
            network.add_gradients(state, layer, n, net)
    if updates:
        network.descend(state, net)
    return found | dict(enumerate(state[:count]))
