"""The current event as a formula, the same with its numbers, and the words on why."""

import re

from rich.segment import Segment
from textual.renderables.digits import Digits

from simulator.tui import prose
from simulator.tui.picture import Line, Picture, rendered, wrapped
from simulator.tui.scene import Scene
from simulator.wording.working import working


def explanation(scene: Scene, width: int, height: int) -> Picture:
    title, blocks = prose.about(scene)
    lines = [wrapped(block, width) for block in blocks if block]
    if (
        scene.zoomed
        and not (scene.question or scene.probed or scene.is_split)
        and (large := _enlarged(scene, width))
    ):
        lines[0] = wrapped(blocks[0][:1], width) + large
    gap: list[Line] = [[]] if sum(map(len, lines)) + len(lines) - 1 <= height else []
    joined = [line for block in lines for line in (*block, *gap)][: -1 if gap else None]
    if len(joined) > height:
        return Picture(joined, title, "… Enter reads on", lambda x, y: "read")
    return Picture(joined, title, prose.hint(scene))


def _enlarged(scene: Scene, width: int) -> list[Line]:
    """Return the numbers three cells tall, for the back of a classroom."""
    words, look = working(scene.moment), scene.palette.style(scene.palette.accent)
    for parts in ([words.numbers, words.result], [words.result]):
        parts = [part.replace(" ", "").replace("×", "x") for part in parts]
        sizes = [Digits.get_width(part) for part in parts]
        if (
            all(re.fullmatch(r"[-+0-9.x()]+", part) for part in parts)
            and sum(sizes) + 4 * len(parts) <= width
        ):
            lines: list[Line] = [[], [], []]
            for part, size in zip(parts, sizes, strict=True):
                for line, sign, drawn in zip(
                    lines,
                    ("    ", " ══ ", "    "),
                    rendered(Digits(part, look), size),
                    strict=False,
                ):
                    line += [Segment(sign, look), *drawn]
            return lines
    return []
