"""Long work reports here, and whichever interface is listening shows it or cancels it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(task: str, fraction: float | None = None) -> None:
    """Say how far a task has come. The listener may raise an exception to stop it."""
    if listener := _listener.get():
        listener(task, fraction)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
