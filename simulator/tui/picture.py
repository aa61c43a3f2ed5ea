"""What a panel draws, and helpers for its text. Nothing here is ever parsed as markup."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size
from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.text import Text

Line = list[Segment]
# A click asks for an event by its number, an action by its name, or a point by its cells.
Target = int | str | tuple[str, ...] | None

_CONSOLE = Console(width=80, color_system=None)


@dataclass(frozen=True)
class Picture:
    lines: Sequence[Line]
    title: str = ""
    caption: str = ""
    target: Callable[[int, int], Target] = lambda x, y: None


def cut(text: str, width: int) -> str:
    """Return text that fits a width, ending in … if some of it had to go."""
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def left(text: str, width: int) -> str:
    return set_cell_size(cut(text, width), max(width, 0))


def right(text: str, width: int) -> str:
    text = cut(text, width)
    return " " * (width - cell_len(text)) + text


def first_that_fits(width: int, *texts: str) -> str:
    return next((text for text in texts if cell_len(text) <= width), texts[-1])


def without_common_start(names: Sequence[str]) -> list[str]:
    """Return "petal length" and "petal width" as "length" and "width"."""
    parts = [name.partition(" ") for name in names]
    is_common = len({first for first, _, _ in parts}) == 1 < len(parts) and all(p[2] for p in parts)
    return [rest for _, _, rest in parts] if is_common else list(names)


def width_of(line: Line) -> int:
    return Segment.get_line_length(line)


def wrapped(paragraphs: Iterable[Text], width: int) -> list[Line]:
    lines = (line for text in paragraphs for line in text.wrap(_CONSOLE, max(width, 1)))
    return [
        list(Segment.apply_style(line.render(_CONSOLE), _CONSOLE.get_style(line.style or "none")))
        for line in lines
    ]


def window(count: int, focus: int, size: int) -> range:
    """Return the stretch of a list to show, with the focus near its middle."""
    first = max(min(focus - size // 2, count - size), 0)
    return range(first, min(first + max(size, 0), count))


def rendered(renderable: RenderableType, width: int) -> list[Line]:
    return _CONSOLE.render_lines(renderable, _CONSOLE.options.update_width(width), pad=False)
