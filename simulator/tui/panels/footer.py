"""The few keys that matter now. Help and the palette have the rest."""

from collections.abc import Sequence
from itertools import accumulate

from rich.segment import Segment

from simulator.tui.palette import Palette
from simulator.tui.picture import Picture, Target

Hint = tuple[str, str, str]  # the key, its label and its action


def key_bar(hints: Sequence[Hint], palette: Palette, width: int) -> Picture:
    """The last two hints always show. Those before them go, from the end, until the rest fit."""
    hints = list(hints)
    while len(hints) > 2 and sum(len(key) + len(label) + 3 for key, label, _ in hints) > width:
        del hints[-3]
    line = []
    for key, label, _ in hints:
        line.append(Segment(f" {key} ", palette.style(palette.accent, palette.bar, bold=True)))
        line.append(Segment(f"{label} ", palette.style(palette.text, palette.bar)))
    ends = list(accumulate(len(key) + len(label) + 3 for key, label, _ in hints))

    def clicked(x: int, _y: int) -> Target:
        return next((hint[2] for hint, end in zip(hints, ends, strict=True) if x < end), None)

    return Picture([[*line, Segment(" " * width, palette.style(on=palette.bar))]], target=clicked)
