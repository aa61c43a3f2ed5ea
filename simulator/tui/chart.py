"""A canvas with two axes, which knows where a pair of numbers goes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment

from simulator.basics.arrays import Array
from simulator.basics.numerals import shown
from simulator.tui.canvas import Canvas, trace_path
from simulator.tui.palette import Palette
from simulator.tui.picture import Line, cut, right

_HUGE = 1e300  # differences of such numbers are still finite


def drawable(values: Array) -> Array:
    return np.asarray(np.clip(np.nan_to_num(values), -_HUGE, _HUGE))


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    labels: Sequence[tuple[float, str]] | None = None  # instead of round numbers
    whole: bool = False  # label only whole numbers

    @classmethod
    def around(cls, values: Array, padding: float = 0.08) -> "Axis":
        """Leave room at both ends, so that no point hides on the edge."""
        values = drawable(values)
        low, high = float(values.min()), float(values.max())
        spread = high - low
        room = (
            spread * padding if spread > max(abs(low) * 1e-12, 1e-300) else max(abs(low) / 2, 1.0)
        )
        return cls(low - room, high + room)

    def fraction(self, values: Array | float) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(
                np.clip((np.asarray(values) - self.low) / (self.high - self.low), -9, 9)
            )

    def at(self, fractions: Array | float) -> Array:
        return np.asarray(self.low + np.asarray(fractions) * (self.high - self.low))

    def ticks(self, most: int) -> Sequence[tuple[float, str]]:
        if self.labels is not None:
            return self.labels
        rough = (self.high - self.low) / max(most, 2)
        power = 10.0 ** floor(log10(rough))
        step = max(
            next(size * power for size in (1, 2, 5, 10) if size * power >= rough * 0.7),
            self.whole,
        )
        multiples = range(ceil(self.low / step), floor(self.high / step) + 1)
        return [(k * step, shown(k * step, 6)) for k in multiples]

    def rounded(self, value: float) -> str:
        """Write a clicked value no finer than a click can aim."""
        return shown(round(value, 1 - floor(log10(self.high - self.low) - 0.3)), 12)


class Chart:
    def __init__(self, width: int, height: int, x: Axis, y: Axis, palette: Palette) -> None:
        self.x, self.y, self.palette = x, y, palette
        rows = max(height - 1, 1)
        # Where two labels meet in one row, the outer one wins.
        ticks = sorted(y.ticks(max(rows // 3, 3)), key=lambda tick: abs(y.fraction(tick[0]) - 0.5))
        self._y_labels = {int(self._row(value, rows)): label for value, label in ticks}
        self.margin = min(max(map(cell_len, self._y_labels.values()), default=0), width // 3) + 1
        self.canvas = Canvas(width - self.margin, rows, palette)

    def _row(self, ys: Array | float, rows: int) -> Array:
        return np.asarray(
            np.clip(np.floor((1 - self.y.fraction(ys)) * rows), 0, rows - 1).astype(int)
        )

    def _column(self, xs: Array | float) -> Array:
        width = self.canvas.width
        return np.asarray(np.clip(np.floor(self.x.fraction(xs) * width), 0, width - 1).astype(int))

    def cells(self, xs: Array, ys: Array) -> tuple[Array, Array]:
        """Return the row and the column of each point. One outside goes on the nearest edge."""
        return self._row(ys, self.canvas.height), self._column(xs)

    def point_at(self, column: int, row: int) -> tuple[float, float] | None:
        across, down = (
            (column - self.margin + 0.5) / self.canvas.width,
            (row + 0.5) / self.canvas.height,
        )
        if not (0 < across < 1 and 0 < down < 1):
            return None
        return float(self.x.at(across)), float(self.y.at(1 - down))

    def path(self, xs: Array, ys: Array, colour: str, *, dashed: bool = False) -> None:
        dots = self.canvas.blank_dots()
        height, width = dots.shape
        across, down = self.x.fraction(drawable(xs)), 1 - self.y.fraction(drawable(ys))
        trace_path(dots, across * (width - 1), down * (height - 1), dashed=dashed)
        self.canvas.dots(dots, colour)

    def lines(self) -> list[Line]:
        dim, faint = self.palette.style(self.palette.dim), self.palette.style(self.palette.faint)
        lines = [
            [
                Segment(right(self._y_labels.get(row, ""), self.margin - 1), dim),
                Segment("┤" if row in self._y_labels else "│", faint),
                *line,
            ]
            for row, line in enumerate(self.canvas.lines())
        ]
        return [*lines, [Segment(" " * (self.margin - 1) + "╰", faint), *self._x_axis()]]

    def _x_axis(self) -> Line:
        """The labels sit in the axis itself, which saves a line."""
        palette, width = self.palette, self.canvas.width
        line, used = [], 0
        for value, label in self.x.ticks(width // 8):
            label = cut(label, width)
            start = min(max(int(self._column(value)) - len(label) // 2, 0), width - len(label))
            if start > used or not used:
                line += [
                    Segment("─" * (start - used), palette.style(palette.faint)),
                    Segment(label, palette.style(palette.dim)),
                ]
                used = start + len(label)
        return [*line, Segment("─" * (width - used), palette.style(palette.faint))]
