"""Work that may take long: done at once if it turns out quick, and otherwise behind the screen."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from threading import Event
from time import monotonic
from typing import TypeVar

from textual.widget import Widget

from simulator.basics import progress
from simulator.basics.errors import InputError
from simulator.engine import dispatch

T = TypeVar("T")
_QUICK_SECONDS = 0.04


class _StoppedError(Exception):
    pass


@dataclass
class _Job:
    cancelled: Event
    status: str = ""


def _message(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else "this needs more memory than there is."


class Jobs:
    """Each job has a name, and starting one cancels the last of that name."""

    def __init__(
        self, owner: Widget, on_status: Callable[[], None], on_error: Callable[[str], None]
    ) -> None:
        self._owner, self._on_status, self._on_error = owner, on_status, on_error
        self._running: dict[str, _Job] = {}

    @property
    def status(self) -> str:
        return next((job.status for job in reversed(self._running.values()) if job.status), "")

    def is_running(self, name: str) -> bool:
        return name in self._running

    def start(
        self, name: str, work: Callable[[], T], then: Callable[[T], None], *, slow: bool = False
    ) -> None:
        """`work` may be run twice, unless it is known to be slow."""
        self.cancel(name)
        deadline = monotonic() + _QUICK_SECONDS

        def give_up_when_late(_task: str, _fraction: float | None) -> None:
            if monotonic() > deadline:
                raise _StoppedError

        if not slow:
            try:
                with progress.listening(give_up_when_late):
                    result = work()
            except (InputError, MemoryError) as error:
                return self._on_error(_message(error))
            except _StoppedError:
                pass
            else:
                return then(result)
        job = self._running[name] = _Job(Event())
        self._owner.run_worker(lambda: self._work(name, job, work, then), name, thread=True)
        return None

    def cancel(self, *names: str) -> bool:
        """Stop the named jobs, or all of them. Return whether any was running."""
        jobs = [
            self._running.pop(name)
            for name in names or list(self._running)
            if name in self._running
        ]
        for job in jobs:
            job.cancelled.set()
        return bool(jobs)

    def _work(self, name: str, job: _Job, work: Callable[[], T], then: Callable[[T], None]) -> None:
        next_report = monotonic() + 0.1

        def report(task: str, fraction: float | None) -> None:
            nonlocal next_report
            if job.cancelled.is_set():
                raise _StoppedError
            if fraction is None or monotonic() > next_report:
                status, next_report = (
                    f"{task}…" if fraction is None else f"{task} {fraction:.0%}",
                    monotonic() + 0.1,
                )
                if status != job.status:
                    job.status = status
                    self._owner.call_later(self._on_status)

        def finish(outcome: Callable[[], None]) -> None:
            if self._running.get(name) is job:
                del self._running[name]
                outcome()
                self._on_status()

        with suppress(_StoppedError), progress.listening(report), dispatch.waiting(allowed=True):
            try:
                result = work()
            except (InputError, MemoryError) as error:
                message = _message(error)
                self._owner.call_later(finish, lambda: self._on_error(message))
            else:
                self._owner.call_later(finish, lambda: then(result))
