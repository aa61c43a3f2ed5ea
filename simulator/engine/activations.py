"""What a network's neuron does with its sum, and the slope of that."""

from simulator.basics.arrays import Array
from simulator.engine.elementary import exp

ACTIVATIONS = ("sigmoid", "tanh", "relu", "leaky-relu", "identity", "step", "softmax")
SIGMOID, TANH, RELU, LEAKY_RELU, IDENTITY, STEP, SOFTMAX = range(len(ACTIVATIONS))
LEAK = 0.01


def activate(kind: int, z: float) -> float:
    if kind == SIGMOID:
        return 1 / (1 + exp(-z))
    if kind == TANH:
        return 1 - 2 / (exp(2 * z) + 1)
    if kind == RELU:
        return z if z > 0 else 0.0
    if kind == LEAKY_RELU:
        return z if z > 0 else LEAK * z
    if kind == STEP:
        return 1.0 if z > 0 else 0.0
    return z


def slope(kind: int, a: float) -> float:
    """da/dz, which each of these activations can tell from its own output."""
    if kind in (SIGMOID, SOFTMAX):
        return a * (1 - a)
    if kind == TANH:
        return 1 - a * a
    if kind == RELU:
        return 1.0 if a > 0 else 0.0
    if kind == LEAKY_RELU:
        return 1.0 if a > 0 else LEAK
    return 1.0


def softmax(sums: Array, outputs: Array) -> None:
    """Share 1 among the outputs, in proportion to e^z."""
    top = largest_of(sums)  # taking it off changes no share, and keeps e^z finite
    total = 0.0
    for k in range(len(sums)):
        outputs[k] = exp(sums[k] - sums[top])
        total += outputs[k]
    for k in range(len(sums)):
        outputs[k] /= total


def largest_of(values: Array) -> int:
    """Where the largest value is, and the first such place on a tie."""
    best = 0
    for k in range(1, len(values)):
        if values[k] > values[best]:
            best = k
    return best
