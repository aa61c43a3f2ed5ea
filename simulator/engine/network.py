"""Backpropagation. numba compiles these functions unchanged when a run is long.

The state is one flat array. `Net` says where each part of it starts. Neurons are numbered through
all layers, and each one's parameters are its weights followed by its bias.
"""

from typing import NamedTuple

from simulator.basics.arrays import Array
from simulator.engine import optimizers
from simulator.engine.activations import SOFTMAX, activate, largest_of, slope, softmax
from simulator.engine.losses import loss_of, output_factors


def visit(state: Array, inputs: Array, targets: Array, net: "Net", last_of_epoch: bool) -> int:
    """Show one row to the network. Return 1 if that ended a batch and changed the parameters."""
    for i in range(len(inputs)):
        state[net.x + i] = inputs[i]
    forward(state, net)
    first, end = net.neuron_at[-2], net.neuron_at[-1]
    sums, outputs = state[net.z + first : net.z + end], state[net.a + first : net.a + end]
    state[net.loss] = loss_of(net.loss_kind, net.output, sums, outputs, targets)
    state[net.guess] = largest_of(sums) if len(sums) > 1 else int(outputs[0] > net.midpoint)
    if not net.learns:
        return 0
    backward(state, targets, net)
    if state[net.batch_rows] < net.batch_size and not last_of_epoch:
        return 0
    descend(state, net)
    return 1


def forward(state: Array, net: "Net") -> None:
    """Layer by layer: z = w·x + b, then a = f(z)."""
    layers = len(net.neuron_at) - 1
    for layer in range(layers):
        x = state[layer_inputs(layer, net)]
        first, end = net.neuron_at[layer], net.neuron_at[layer + 1]
        kind = net.output if layer == layers - 1 else net.activation
        for n in range(first, end):
            weights = state[net.parameter_at[n] :]
            z = 0.0
            for i in range(len(x)):
                z += weights[i] * x[i]
            state[net.z + n] = z + weights[len(x)]
            state[net.a + n] = activate(kind, state[net.z + n])
        if kind == SOFTMAX:
            softmax(state[net.z + first : net.z + end], state[net.a + first : net.a + end])


def backward(state: Array, targets: Array, net: "Net") -> None:
    """From the last layer back: each neuron's delta, ∂loss/∂z, then its gradients, delta × x."""
    join_batch(state, net)
    for layer in range(len(net.neuron_at) - 2, -1, -1):
        for n in range(net.neuron_at[layer], net.neuron_at[layer + 1]):
            upstream, own_slope = delta_factors(state, targets, layer, n, net)
            state[net.delta + n] = upstream * own_slope
            add_gradients(state, layer, n, net)


def delta_factors(
    state: Array, targets: Array, layer: int, n: int, net: "Net"
) -> tuple[float, float]:
    """The chain rule: how the loss depends on a neuron's output, and its output on its sum."""
    place, end = n - net.neuron_at[layer], net.neuron_at[layer + 1]
    if layer == len(net.neuron_at) - 2:
        outputs = state[net.a + n - place : net.a + end]
        return output_factors(net.loss_kind, net.output, place, outputs, targets)
    upstream = 0.0
    for above in range(end, net.neuron_at[layer + 2]):
        upstream += state[net.delta + above] * state[net.parameter_at[above] + place]
    return upstream, slope(net.activation, state[net.a + n])


def add_gradients(state: Array, layer: int, n: int, net: "Net") -> None:
    """Add one neuron's gradients to the batch's sums."""
    delta, x = state[net.delta + n], state[layer_inputs(layer, net)]
    gradients = state[net.gradient + net.parameter_at[n] :]
    for i in range(len(x)):
        gradients[i] += gradient_of(delta, x[i])
    if net.trains_biases:
        gradients[len(x)] += delta


def join_batch(state: Array, net: "Net") -> None:
    """Count this row in the batch, whose sums start afresh if the last one has ended."""
    if state[net.batch_ended]:
        gradients = state[net.gradient : net.gradient + net.parameter_at[-1]]
        for p in range(len(gradients)):
            gradients[p] = 0.0
        state[net.batch_rows] = state[net.batch_ended] = 0.0
    state[net.batch_rows] += 1


def gradient_of(delta: float, x: float) -> float:
    return delta * x


def descend(state: Array, net: "Net") -> None:
    """Move every parameter against its mean gradient over the batch."""
    count, rows = net.parameter_at[-1], state[net.batch_rows]
    sums, means, squares = state[net.gradient :], state[net.mean :], state[net.square :]
    state[net.batch_ended] = 1.0
    if net.optimizer == optimizers.SGD:
        for p in range(count):
            state[p] += optimizers.sgd_change(net.rate, sums[p] / rows)
    elif net.optimizer == optimizers.MOMENTUM:
        for p in range(count):
            means[p] = optimizers.momentum_change(net.rate, sums[p] / rows, net.momentum, means[p])
            state[p] += means[p]
    else:
        decay1 = state[net.decay] = state[net.decay] * optimizers.BETA1
        decay2 = state[net.decay + 1] = state[net.decay + 1] * optimizers.BETA2
        for p in range(count):
            means[p], squares[p] = optimizers.adam_averages(sums[p] / rows, means[p], squares[p])
            mean = optimizers.adam_corrected(means[p], decay1)
            square = optimizers.adam_corrected(squares[p], decay2)
            state[p] += optimizers.adam_change(net.rate, mean, square)


def layer_inputs(layer: int, net: "Net") -> slice:
    """The row itself for the first layer, and the outputs of the one before for any other."""
    if layer == 0:
        return slice(net.x, net.z)
    return slice(net.a + net.neuron_at[layer - 1], net.a + net.neuron_at[layer])


class Net(NamedTuple):
    """A network's shape and settings."""

    neuron_at: Array  # each layer's first neuron, and then the number of neurons
    parameter_at: Array  # each neuron's first parameter, and then the number of parameters
    activation: int
    output: int
    loss_kind: int
    optimizer: int
    rate: float
    momentum: float
    midpoint: float  # a single output above this means the second class
    batch_size: int
    trains_biases: bool
    learns: bool
    # Where each part of the state starts, after the parameters:
    gradient: int  # a number for each parameter: the sum over the batch so far
    mean: int  # momentum's last change, or Adam's average gradient
    square: int  # Adam's average squared gradient
    decay: int  # Adam's β1^t and β2^t
    batch_rows: int
    batch_ended: int
    x: int  # the row
    z: int  # a number for each neuron, like a and delta
    a: int
    delta: int
    loss: int
    guess: int
