"""The title and the position. It shows no total, which would give the ending away."""

from rich.cells import cell_len
from rich.segment import Segment

from simulator.tui.picture import Picture, cut, left
from simulator.tui.scene import Scene
from simulator.wording.working import position


def header(scene: Scene, activity: str, width: int, _height: int) -> Picture:
    palette = scene.palette
    place = position(scene.question.moment if scene.question else scene.moment)
    modes = [
        f"what if: {scene.letter} leads" if scene.letter else "",
        "practice" if scene.practising else "",
        activity,
    ]
    status = cut(" · ".join(filter(None, modes)), width - cell_len(place) - 18)
    title = left(f" {scene.trace.scenario.title}", width - cell_len(place) - cell_len(status) - 5)
    line = [
        Segment(f"{title} ", palette.style(palette.text, palette.bar, bold=True)),
        Segment(f"{status}   ", palette.style(palette.accent, palette.bar)),
        Segment(f"{place} ", palette.style(palette.text, palette.bar)),
    ]
    return Picture([line], target=lambda x, y: "go_to" if x >= width - len(place) - 1 else None)
