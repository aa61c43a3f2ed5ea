"""The events so far, ending at the current one. Only the lines that show are ever made."""

from itertools import islice

from rich.segment import Segment

from simulator.tui.picture import Line, Picture, Target, first_that_fits, left
from simulator.tui.scene import Scene
from simulator.wording.log import lines_before


def log(scene: Scene, width: int, height: int) -> Picture:
    palette, shown = scene.palette, scene.log_filter or "all"
    latest_first = lines_before(scene.study.lookback, scene.number, shown, fold=scene.log_folds)
    entries = list(islice(latest_first, max(height, 0)))[::-1]
    colours = {"fold": palette.good, "epoch_end": palette.of_class(1), "stop": palette.of_class(1)}
    places = max((len(entry.place) for entry in entries), default=0)
    lines: list[Line] = []
    for entry in entries:
        is_current = entry.number == scene.number
        paper = palette.bar if is_current else palette.paper
        lines.append(
            [
                Segment("▶" if is_current else " ", palette.style(palette.accent, paper)),
                Segment(left(entry.place, places + 1), palette.style(palette.dim, paper)),
                Segment(
                    left(entry.text, width - places - 2),
                    palette.style(colours.get(entry.kind, ""), paper, bold=is_current),
                ),
            ]
        )

    def clicked(_x: int, y: int) -> Target:
        return entries[y].number if 0 <= y < len(entries) else None

    caption = first_that_fits(width - 2, "epoch:row · f filters · F folds", "f filters · F folds")
    return Picture(
        lines or [[Segment("Nothing yet", palette.style(palette.dim))]],
        f"Log: {shown}",
        caption,
        clicked,
    )
