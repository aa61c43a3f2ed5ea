"""The frame that every dialog shares."""

from collections.abc import Mapping
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from simulator.basics.errors import InputError
from simulator.basics.text import printable

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 60%; }
    Dialog > Vertical {
        width: 76; max-width: 100%; height: auto; max-height: 100%; padding: 0 1;
        background: $background; border: round $primary;
        border-title-style: bold; border-subtitle-color: $dim;
    }
    Dialog Input, Dialog Input:focus { margin: 1 0; background: $primary 20%; }
    Dialog #problem { color: $error; margin-bottom: 1; display: none; }
    """

    def __init__(self, title: str, keys: str) -> None:
        super().__init__()
        self.frame = Vertical()
        self.frame.border_title, self.frame.border_subtitle = (
            Content(printable(title)),
            Content(keys),
        )
        self.problem = Static(id="problem")

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.contents()

    def contents(self) -> ComposeResult:
        yield self.problem

    def complain(self, error: InputError | str | None) -> None:
        """Show what is wrong in place, or with None take it away."""
        text = printable(str(error or ""))
        self.problem.display = bool(text)
        self.problem.update(Content(text[:1].upper() + text[1:]))


def examples_table(examples: Mapping[str, str]) -> Static:
    width = max(map(len, examples), default=0) + 2
    lines = (
        Content.assemble(text.ljust(width), (meaning, "$dim")) for text, meaning in examples.items()
    )
    return Static(Content("\n").join(lines))
