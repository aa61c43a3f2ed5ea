"""The loop over epochs and rows, which every kind of model shares."""

from collections.abc import Callable
from typing import Any, NamedTuple

from simulator.basics.arrays import Array
from simulator.basics.randomness import draw, shuffle

Visit = Callable[[Array, Array, Any, Any, bool], int]


class Course(NamedTuple):
    """The rows, and the order in which an epoch visits them."""

    inputs: Array
    targets: Array
    rows: Array
    shuffle_key: int  # -1 keeps the order of `rows`
    order: Array  # the order of the epoch in `ordered_for`, kept because shuffling takes time
    ordered_for: Array
    guarded_from: int  # the state from here on must stay finite


class Log(NamedTuple):
    """What a stretch of visits leaves behind. An array with no rows is not wanted."""

    watched: Array  # places in the state
    values: Array  # for each visit: those places afterwards
    rows: Array  # for each visit: its row
    changes: Array  # for each visit: how many neurons it changed
    updates: Array  # for each epoch: the visits that changed anything
    ends: Array  # for each epoch that ends: the parameters then


def loops(visit: Visit, version: object = None) -> dict[str, Callable[..., Any]]:
    """Return `train` and `judge` for one kind of model. `version` keys numba's disk cache."""

    def train(
        state: Array, course: Course, settings: Any, first: int, count: int, log: Log
    ) -> tuple[int, int]:
        """Make visits first, first + 1, ... Return how many stayed finite, and their changes."""
        _ = version
        length = len(course.rows)
        first_epoch, step = divmod(first, length)
        done = total = epoch = 0
        while done < count:
            arrange(course, first_epoch + epoch)
            end = min(length, step + count - done)
            updates = 0
            for position in range(step, end):
                row = course.order[position]
                last = position == length - 1
                changed = visit(state, course.inputs[row], course.targets[row], settings, last)
                if not is_finite(state[course.guarded_from :]):
                    return done, total
                if len(log.rows):
                    note_visit(log, done, row, changed, state)
                updates += changed > 0
                total += changed
                done += 1
            log.updates[epoch] = updates
            if end == length and len(log.ends):
                for p in range(log.ends.shape[1]):
                    log.ends[epoch, p] = state[p]
            epoch, step = epoch + 1, 0
        return done, total

    def judge(
        state: Array, course: Course, settings: Any, snapshots: Array, classes: Array, scores: Array
    ) -> None:
        """For each snapshot of the parameters: count the wrong rows and add up the loss."""
        _ = version
        for s in range(len(snapshots)):
            for p in range(snapshots.shape[1]):
                state[p] = snapshots[s, p]
            wrong, loss = 0, 0.0
            for row in course.rows:
                visit(state, course.inputs[row], course.targets[row], settings, False)
                wrong += state[len(state) - 1] != classes[row]  # a state ends with loss and guess
                loss += state[len(state) - 2]
            scores[s, 0] = wrong
            scores[s, 1] = loss

    return {"train": train, "judge": judge}


def arrange(course: Course, epoch: int) -> None:
    """Put the rows in an epoch's order, which follows from the seed and the epoch alone."""
    if course.shuffle_key >= 0 and course.ordered_for[0] != epoch:
        for position in range(len(course.rows)):
            course.order[position] = course.rows[position]
        shuffle(course.order, draw(course.shuffle_key, epoch))
        course.ordered_for[0] = epoch


def is_finite(values: Array) -> bool:
    finite = True
    for i in range(len(values)):
        finite &= values[i] - values[i] == 0  # infinity minus itself is not a number
    return finite


def note_visit(log: Log, index: int, row: int, changed: int, state: Array) -> None:
    log.rows[index] = row
    log.changes[index] = changed
    for k in range(len(log.watched)):
        log.values[index, k] = state[log.watched[k]]
