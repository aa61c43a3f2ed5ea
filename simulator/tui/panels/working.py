"""The current event as a formula, the same with its numbers, and the words on why."""

from textual.renderables.digits import Digits

from simulator.tui import prose
from simulator.tui.picture import Line, Picture, rendered, wrapped
from simulator.tui.scene import Scene
from simulator.wording.working import working


def explanation(scene: Scene, width: int, height: int) -> Picture:
    title, blocks = prose.about(scene)
    lines = [wrapped(block, width) for block in blocks if block]
    if scene.zoomed and not scene.question and not scene.probed:
        large = _enlarged(scene, width)
        if sum(map(len, lines)) + len(large) <= height:
            lines.insert(1, large)
    gap: list[Line] = [[]] * (sum(map(len, lines)) + len(lines) - 1 <= height)
    joined = [line for block in lines for line in (*block, *gap)][: -1 if gap else None]
    if len(joined) > height:
        return Picture(joined, title, "… Enter reads on", lambda x, y: "read")
    return Picture(joined, title, prose.hint(scene))


def _enlarged(scene: Scene, width: int) -> list[Line]:
    """Return the numbers three cells tall, for the back of a classroom."""
    words = working(scene.moment)
    for text in (f"{words.numbers} = {words.result}", words.result):
        digits = Digits(text.replace(" ", ""), scene.palette.style(scene.palette.accent))
        if words.result and Digits.get_width(text.replace(" ", "")) <= width:
            return rendered(digits, width)
    return []
