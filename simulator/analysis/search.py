"""Continue and reverse-continue."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

import numpy as np

from simulator.analysis.breakpoints import Breakpoint
from simulator.analysis.frames import frames
from simulator.basics import progress
from simulator.trace.trace import Trace


def hits(
    trace: Trace, breakpoints: Sequence[Breakpoint], numbers: range, *, backward: bool = False
) -> Iterator[tuple[int, Breakpoint]]:
    """Yield each stop among the events with these numbers, in order, with what caused it."""
    stretch = trace.between(numbers.start, numbers.stop - 1)
    if not breakpoints or not stretch:
        return
    visits, order = stretch.visits, -1 if backward else 1
    watch = sorted({place for point in breakpoints for place in point.watch})
    rough = not any(point.needs_exact_sums for point in breakpoints)
    done = 0
    for frame in frames(trace, visits, watch, backward=backward, rough=rough):
        chosen = reduce(or_, (point.candidates(frame) for point in breakpoints))
        candidates = np.flatnonzero(chosen) if chosen.any() else np.empty(0, np.int64)
        if frame.first in trace.machine.edits:  # an edit comes before the frame's first values
            candidates = np.union1d(candidates, [0])
        for offset in candidates[::order]:
            visit = trace.replay.visit(frame.first + int(offset))
            found = {number: point for point in breakpoints[::-1] for number in point.hits(visit)}
            for number in sorted(found)[::order]:
                if stretch.start < number <= stretch.end:
                    yield number, found[number]
        done += len(frame)
        progress.report("Searching", done / len(visits))


def next_hit(
    trace: Trace, breakpoints: Sequence[Breakpoint], number: int, *, backward: bool = False
) -> tuple[int, Breakpoint] | None:
    """Return the nearest stop after the event with this number, or before it."""
    numbers = range(trace.start + 1, number) if backward else range(number + 1, trace.end + 1)
    return next(hits(trace, breakpoints, numbers, backward=backward), None)
