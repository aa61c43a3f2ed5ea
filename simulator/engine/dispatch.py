"""Call a loop compiled if numba is there and the wait for it pays, and otherwise as it is."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from typing import Any

from simulator.basics.arrays import Array
from simulator.engine import loop

_loaded: dict[tuple[str, loop.Visit, object], Callable[..., Any]] = {}
_may_wait = ContextVar("may_wait", default=True)


@contextmanager
def waiting(*, allowed: bool) -> Iterator[None]:
    """Say whether this thread may wait for numba. A screen's own thread may not."""
    token = _may_wait.set(allowed)
    try:
        yield
    finally:
        _may_wait.reset(token)


def is_available(name: str, visit: loop.Visit, input_type: object, *, pays: bool) -> bool:
    return (name, visit, input_type) in _loaded or (pays and _may_wait.get() and _has_numba())


def compiled(name: str, visit: loop.Visit, input_type: object) -> Callable[..., Any]:
    def first_call(*arguments: Any) -> Any:
        from simulator.engine import compiler

        function = compiler.compiled_loop(name, visit)
        with compiler.announcing():
            result = function(*arguments)
        _loaded[name, visit, input_type] = function
        return result

    return _loaded.get((name, visit, input_type), first_call)


def plain(course: loop.Course) -> loop.Course:
    """Return the course for an interpreted loop."""
    rows: Any = _PlainRows(course.inputs), _PlainRows(course.targets)
    return course._replace(inputs=rows[0], targets=rows[1])


class _PlainRows:
    """An array whose rows come out as Python numbers, which neither wrap nor warn."""

    def __init__(self, array: Array) -> None:
        self.array = array

    def __getitem__(self, row: int) -> Any:
        return self.array[row : row + 1].tolist()[0]


@cache
def _has_numba() -> bool:
    return sys.modules["numba"] is not None if "numba" in sys.modules else bool(find_spec("numba"))
