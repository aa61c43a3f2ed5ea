"""Text to scroll through: a moment in full, or the keys."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from rich.columns import Columns
from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from simulator.tui.dialogs.dialog import Dialog
from simulator.tui.palette import Palette


class Reader(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,q,question_mark", "dismiss")]
    DEFAULT_CSS = """
    Reader > Vertical { width: 104; }
    Reader.wide > Vertical { width: 138; }
    Reader VerticalScroll { height: auto; max-height: 86vh; scrollbar-size-vertical: 1; }
    """

    def __init__(self, title: str, text: RenderableType) -> None:
        super().__init__(title, "↑ ↓ scroll · Esc closes")
        self._text = text
        self.set_class(isinstance(text, Columns), "wide")

    def contents(self) -> ComposeResult:
        yield VerticalScroll(Static(self._text))


def key_tables(groups: Mapping[str, Sequence[tuple[str, str]]], palette: Palette) -> Columns:
    lines = []
    for title, rows in groups.items():
        lines.append(Text(title, palette.style(palette.of_class(1), bold=True)))
        width = max(len(keys) for keys, _ in rows) + 1
        lines += [Text.assemble((keys.ljust(width), palette.accent), label) for keys, label in rows]
        lines.append(Text(" "))
    return Columns(lines[:-1], padding=(0, 2), column_first=True)
