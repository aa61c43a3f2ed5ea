"""Ask the model about a point that need not be in the data."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from simulator.basics.errors import InputError
from simulator.basics.numerals import plain
from simulator.basics.text import one_line
from simulator.engine.machine import Answer
from simulator.trace.moment import Moment


@dataclass(frozen=True)
class Probe:
    moment: Moment
    cells: tuple[str, ...]  # as given, in the user's units
    inputs: tuple[Decimal, ...]  # encoded and scaled
    answer: Answer

    @property
    def z(self) -> Decimal:
        """The sum of the last neuron, which for one perceptron is the only one."""
        return self.answer.sums[-1]

    @property
    def outputs(self) -> tuple[Decimal, ...]:
        return self.answer.outputs[-len(self.moment.machine.layout.outputs) :]

    @property
    def label(self) -> str | None:
        """The class, or None for regression and for a tie that counts as a mistake."""
        classes = self.moment.machine.dataset.classes
        return classes[self.answer.guess] if classes and self.answer.guess >= 0 else None


def probe(moment: Moment, point: str | Sequence[object]) -> Probe:
    """Predict a point, given as "3.0,1.0" or as a sequence, under a moment's parameters."""
    cells = tuple(cells_of(point) if isinstance(point, str) else map(str, point))
    inputs = moment.machine.dataset.encode(cells)
    answer = moment.machine.respond_to(moment.parameters, inputs)
    if not all(number.is_finite() for number in answer.sums + answer.outputs):
        raise InputError("the sum for that point is too large for a float. Try a smaller one.")
    return Probe(moment, cells, inputs, answer)


def cells_of(text: str) -> list[str]:
    text = one_line(plain(text))[:100_000].strip("()[]")
    separator = ";" if ";" in text else "," if "," in text else " "
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip().replace(",", ".") if separator == ";" else cell.strip() for cell in cells]
