"""Rescale a column, fitted on the training rows alone."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import sqrt

import numpy as np

from simulator.basics.arrays import Array, holder, largest, times
from simulator.basics.errors import InputError
from simulator.basics.numerals import integer_text
from simulator.tables.columns import Numbers

# Scaled values are rounded to this before training, so the numbers shown are the numbers used.
DECIMALS = 4


@dataclass(frozen=True)
class Scaling:
    """scaled = ((x - low) ÷ span - centre) ÷ spread

    The exact first step brings any column near 0 to 1, where floats lose nothing that matters.
    """

    low: int  # like span, in the column's integers
    span: int
    decimals: int
    centre: float = 0.0
    spread: float = 1.0

    def of_column(self, integers: Array) -> Array:
        """Return the scaled values, as integers with DECIMALS decimals."""
        scaled = self._rounded(_fractions(integers, self.low, self.span))
        return times(scaled.astype(np.int64), 1)

    def of_value(self, value: Decimal) -> Decimal:
        fraction = (Fraction(value) * 10**self.decimals - self.low) / self.span
        _refuse_far(abs(fraction))
        return Decimal(integer_text(int(self._rounded(np.array(float(fraction)))), DECIMALS))

    def _rounded(self, fractions: Array) -> Array:
        return np.asarray(np.rint((fractions - self.centre) / self.spread * 10**DECIMALS))

    @property
    def offset(self) -> float:
        """With divisor: scaled = (x - offset) ÷ divisor, in the user's units, before rounding."""
        return float((self.low + Fraction(self.centre) * self.span) / 10**self.decimals)

    @property
    def divisor(self) -> float:
        return float(min(Fraction(self.spread) * self.span / 10**self.decimals, Fraction(1e308)))


def fit(method: str, column: Numbers, training_rows: Array) -> Scaling:
    values = column.integers[training_rows]
    one = 10**column.decimals  # a constant column is only shifted
    if method == "max":
        return Scaling(0, largest(values) or one, column.decimals)
    low = int(values.min())
    span = int(values.max()) - low
    if method == "min-max" or not span:
        return Scaling(low, span or one, column.decimals)
    fractions = _fractions(values, low, span)
    centre = _mean(fractions)
    deviations = fractions - centre
    return Scaling(low, span, column.decimals, centre, sqrt(_mean(deviations * deviations)))


def _fractions(integers: Array, low: int, span: int) -> Array:
    reach = largest(integers) + abs(low)
    shifted: Array = integers.astype(holder(max(reach, span, 2**32))) - low
    _refuse_far(Fraction(largest(shifted), span))
    return np.asarray(shifted / span, np.float64)


def _refuse_far(fraction: Fraction) -> None:
    if fraction > 10**9:
        raise InputError(
            "a value lies over a billion times outside the training rows' range, too far to scale. "
            'Check it, or set scale = "none".'
        )


def _mean(values: Array) -> float:
    # A running sum adds in one order on every machine. numpy's own sum does not promise that.
    return float(np.cumsum(values)[-1]) / len(values)
