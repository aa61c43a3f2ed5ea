"""One neuron: each input, its weight, and what they add up to."""

from decimal import Decimal

from rich.cells import cell_len
from rich.segment import Segment

from simulator.basics.numerals import fitted
from simulator.trace.events import Change, Edit, Error, Gradient, Prediction, Sum
from simulator.trace.moment import place_of
from simulator.tui.picture import Line, Picture, first_that_fits, left, right
from simulator.tui.scene import Scene


def neuron(scene: Scene, width: int, height: int) -> Picture:
    moment, layout, palette = scene.moment, scene.machine.layout, scene.palette
    event, places = moment.event, layout.places()
    active = place_of(event, layout) if isinstance(event, Change | Gradient) else None
    result = _result(scene, width, roomy=height >= len(places) + 3)
    room = max(height - len(result), 1)
    if len(places) > room:  # keep the current one, the bias and the largest
        by_size = sorted(
            places,
            key=lambda p: (p != active, p != layout.parameters - 1, -abs(moment.parameters[p])),
        )
        places = sorted(by_size[:room])

    digits = 6 if width < 34 else 9
    inputs = [_input(scene, place, digits) for place in places]
    values = [fitted(scene.machine.value(p, moment.parameters[p]), digits) for p in places]
    if isinstance(event, Change) and active in places:
        values[places.index(active)] = (
            f"{fitted(event.before, digits)} → {values[places.index(active)]}"
        )
    names = [layout.name(place) for place in places]
    sizes = [max(map(cell_len, column)) for column in (inputs, names, values)]
    sizes[2] = min(max(sizes[2], 10), width - sizes[0] - sizes[1] - 6)
    features = (*scene.machine.dataset.names, "")
    spare = width - sum(sizes) - 6
    label = (
        min(max(cell_len(features[place]) for place in places) + 1, spare, 24) if spare > 2 else 0
    )

    lines: list[Line] = []
    for index, place in enumerate(places):
        colour = palette.accent if place == active else palette.text
        last = index == len(places) - 1
        lines.append(
            [
                Segment(
                    left(features[place], label - 1) + " " * bool(label), palette.style(palette.dim)
                ),
                Segment(right(inputs[index], sizes[0]), palette.style()),
                Segment(" × ", palette.style(palette.faint)),
                Segment(
                    left(names[index], sizes[1] + 1),
                    palette.style(palette.accent if place == active else palette.dim),
                ),
                Segment(values[index], palette.style(colour, bold=True)),
                Segment(
                    f" {'─' * (sizes[2] - cell_len(values[index]))}{'┤' if index else '╮'}",
                    palette.style(palette.faint),
                ),
            ]
        )
        if last and len(result) > 1:
            lines.append(
                [Segment(f"╭{'─' * (label + sum(sizes) + 4)}╯", palette.style(palette.faint))]
            )
            result = result[1:]
    hidden = len(layout.places()) - len(places)
    return Picture(
        lines + result, "Neuron" + f" (+{hidden} smaller)" * bool(hidden), _caption(scene, width)
    )


def _input(scene: Scene, place: int, digits: int) -> str:
    machine, row = scene.machine, scene.moment.row
    if place == machine.layout.parameters - 1:
        return str(machine.scenario.model.bias_input)
    return (
        "?" if row is None else fitted(Decimal(machine.dataset.input_texts(row)[place]), digits + 1)
    )


def _result(scene: Scene, width: int, *, roomy: bool) -> list[Line]:
    moment, palette = scene.moment, scene.palette
    in_visit = moment.row is not None
    predicted = moment.latest(Prediction) if in_visit else None
    judged = moment.latest(Error) if in_visit else None
    summed = predicted or (moment.latest(Sum) if in_visit else None)
    digits = 7 if width < 34 else 11
    z = fitted(summed.z, digits) if summed else "?"
    output = fitted(predicted.output, digits) if predicted else "?"
    text = first_that_fits(width - 2, f"z {z} → output {output}", f"z {z} → y {output}")
    lines = [
        [Segment("Σ ", palette.style(palette.accent)), Segment(text, palette.style(bold=True))]
    ]
    if not roomy:
        return lines
    verdict: Line = []
    if judged:
        text = first_that_fits(
            width - 2,
            *(
                f"{t} {fitted(judged.target, digits)}, error {fitted(judged.error, digits)}"
                for t in ("target", "t")
            ),
        )
        verdict = [
            Segment(f"  {text}", palette.style(palette.bad if judged.error else palette.good))
        ]
    return [[], *lines, verdict]


def _caption(scene: Scene, width: int) -> str:
    if scene.moment.row is not None and any(
        isinstance(e, Change) and not isinstance(e, Edit) for e in scene.moment.seen
    ):
        return first_that_fits(
            width - 2, "weights as now · z from before the update", "z is from before"
        )
    return "weights as now"
