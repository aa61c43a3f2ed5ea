"""From a gradient to the change of one parameter."""

from math import sqrt

OPTIMIZERS = ("sgd", "momentum", "adam")
SGD, MOMENTUM, ADAM = range(len(OPTIMIZERS))
BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8  # as Kingma and Ba advise


def sgd_change(rate: float, gradient: float) -> float:
    return -rate * gradient


def momentum_change(rate: float, gradient: float, momentum: float, last_change: float) -> float:
    return momentum * last_change - rate * gradient


def adam_averages(gradient: float, mean: float, square: float) -> tuple[float, float]:
    """Running averages of the gradient and of its square."""
    return (
        BETA1 * mean + (1 - BETA1) * gradient,
        BETA2 * square + (1 - BETA2) * gradient * gradient,
    )


def adam_corrected(average: float, decay: float) -> float:
    """An average starts at zero, so it is too small at first. decay is β^t after t updates."""
    return average / (1 - decay)


def adam_change(rate: float, mean: float, square: float) -> float:
    """The step, from the corrected averages."""
    return -rate * mean / (sqrt(square) + EPSILON)
