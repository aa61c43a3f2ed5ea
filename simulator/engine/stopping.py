"""When a perceptron's run may stop early, and the proof that it may."""

from dataclasses import dataclass

import numpy as np

from simulator.basics.arrays import Array
from simulator.engine.machine import Machine
from simulator.scenario.lesson import StopReason


@dataclass(frozen=True)
class Ending:
    reason: StopReason
    visits: int
    repeats: int | None = None  # in a cycle: the earlier epoch that ended on the same parameters


class Referee:
    """Watches the ends of epochs for one without updates, or one that was seen before."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        length = len(machine.rows)
        last_edit = max(machine.edits, default=0)
        # What came before an edit says nothing about what follows it.
        self.first_epoch = last_edit // length
        self.first_whole_epoch = -(-last_edit // length)
        self.ends: list[Array] = []
        self.seen = 0
        self.next_search = 2

    def judge(self, epoch: int, updates: Array, ends: Array, *, final: bool) -> Ending | None:
        """Look at the epochs that ended in a stretch, the first of which is `epoch`, from 0."""
        machine = self.machine
        for clean in np.flatnonzero(updates == 0)[:3].tolist():
            if epoch + clean >= self.first_whole_epoch and self._all_right(ends[clean]):
                return Ending("converged", (epoch + clean + 1) * len(machine.rows))
        if machine.shuffles:
            return None  # another order can lead elsewhere from the same weights
        self.ends.append(ends[max(self.first_epoch - epoch, 0) :])
        self.seen += len(self.ends[-1])
        if self.seen < self.next_search and not final:
            return None
        self.next_search = 2 * self.seen  # so that all the searches together take linear time
        return self.cycle()

    def cycle(self) -> Ending | None:
        """Once ends repeat they repeat for ever, so the latest tells whether any has."""
        if self.seen < 2:
            return None
        ends = np.concatenate(self.ends)
        alike = ends[:-1][ends[:-1, -1] == ends[-1, -1]]
        if not (alike == ends[-1]).all(axis=1).any():
            return None
        first_seen: dict[tuple[float, ...], int] = {}
        for epoch, end in enumerate(ends, self.first_epoch + 1):
            if (earlier := first_seen.setdefault(tuple(end.tolist()), epoch)) != epoch:
                return Ending("cycle", epoch * len(self.machine.rows), earlier)
        return None

    def _all_right(self, parameters: Array) -> bool:
        """An epoch without updates proves it, unless the order leaves some rows out."""
        machine = self.machine
        if isinstance(machine.scenario.training.order, str):
            return True
        return not machine.judge(parameters[None], machine.dataset.train)[0][0]
