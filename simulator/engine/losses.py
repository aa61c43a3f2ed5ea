"""How wrong a network's outputs are, and which way each output's sum should move."""

from simulator.basics.arrays import Array
from simulator.engine.activations import SOFTMAX, largest_of, slope
from simulator.engine.elementary import exp, log

LOSSES = ("half-squared", "squared", "cross-entropy")
HALF_SQUARED, SQUARED, CROSS_ENTROPY = range(len(LOSSES))


def loss_of(kind: int, activation: int, sums: Array, outputs: Array, targets: Array) -> float:
    total = 0.0
    if kind != CROSS_ENTROPY:
        for k in range(len(outputs)):
            total += (targets[k] - outputs[k]) * (targets[k] - outputs[k])
        return total / 2 if kind == HALF_SQUARED else total
    # These are written in z, because an output can round to 0, whose logarithm is infinite.
    if activation == SOFTMAX:  # -Σ t ln a
        top = largest_of(sums)
        for k in range(len(sums)):
            total += targets[k] * (sums[top] - sums[k] - log(outputs[top]))
    else:  # -t ln a - (1 - t) ln(1 - a), for each sigmoid
        for k in range(len(sums)):
            z = sums[k]
            total += (z if z > 0 else 0.0) - z * targets[k] + log(1 + exp(-abs(z)))
    return total


def pull(kind: int, output: float, target: float) -> float:
    """∂loss/∂a for a squared loss. For cross-entropy this is ∂loss/∂z already."""
    return (2.0 if kind == SQUARED else 1.0) * (output - target)


def output_factors(
    kind: int, activation: int, k: int, outputs: Array, targets: Array
) -> tuple[float, float]:
    """The two factors whose product is an output neuron's delta, ∂loss/∂z."""
    own = pull(kind, outputs[k], targets[k])
    if kind == CROSS_ENTROPY:
        return own, 1.0  # the logarithm's slope cancels the activation's
    if activation == SOFTMAX:  # raising one z lowers every other output too
        shared = 0.0
        for j in range(len(outputs)):
            shared += pull(kind, outputs[j], targets[j]) * outputs[j]
        return own - shared, outputs[k]
    return own, slope(activation, outputs[k])
