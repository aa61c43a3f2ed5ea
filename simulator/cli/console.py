"""Results go to standard output; progress, notes and errors go to standard error."""

import codecs
import errno
import io
import json
import os
import re
import signal
import sys
import textwrap
from collections.abc import Callable, Iterable
from contextlib import suppress
from shutil import get_terminal_size
from time import monotonic
from typing import Any

from simulator.basics import progress
from simulator.basics.errors import InputError
from simulator.basics.text import printable

DIFFERENT, BAD_INPUT, INTERRUPTED = 1, 2, 130
_IN_ASCII = {
    pair[0]: pair[1:]
    for pair in re.findall(
        r"\S+", "×* ÷/ ←<- →-> ·* …... ≈~ ½1/2 ²^2 γgamma Σsum ∂d √sqrt εeps βbeta ±+/-"
    )
}
_QUIET_SECONDS = 0.5


class _Progress:
    """One line that rewrites itself in a terminal, once a task has taken noticeable time."""

    def __init__(self) -> None:
        self.next_at = monotonic() + _QUIET_SECONDS
        self.width = 0
        self.said: set[str] = set()
        self.is_interrupted = False

    def interrupt(self, *_: object) -> None:
        """Compiled code can swallow the exception or turn it into another, so remember it too."""
        self.is_interrupted = True
        sys.unraisablehook = lambda _: None
        raise KeyboardInterrupt

    def __call__(self, task: str, fraction: float | None) -> None:
        if self.is_interrupted:
            raise KeyboardInterrupt
        is_compiling = task.startswith("Compiling")
        if not sys.stderr.isatty():
            if is_compiling and task not in self.said:
                self.said.add(task)
                note(f"{task}...")
        elif is_compiling or monotonic() >= self.next_at:
            self.next_at = monotonic() + 0.1
            text = printable(f"{task}... {'' if fraction is None else f'{fraction:.0%}'}")
            self.clear()
            sys.stderr.write(text)
            sys.stderr.flush()
            self.width = len(text)

    def clear(self) -> None:
        if self.width:
            sys.stderr.write(f"\r{' ' * self.width}\r")
            sys.stderr.flush()
            self.width = 0


_progress = _Progress()


def say(*lines: str) -> None:
    """Print lines as they are."""
    _progress.clear()
    for line in lines:
        print(printable(line))


def say_wrapped(lines: Iterable[str]) -> None:
    """Print sentences, broken between words if they go to a terminal."""
    width = min(get_terminal_size().columns, 100)
    for line in lines:
        say(
            *textwrap.wrap(line, width, break_on_hyphens=False)
            if sys.stdout.isatty() and line
            else [line]
        )


def say_json(value: Any) -> None:
    say(json.dumps(value))


def note(line: str) -> None:
    _progress.clear()
    print(printable(line), file=sys.stderr)


def stream(chunks: Iterable[bytes]) -> None:
    with progress.listening(None if sys.stdout.isatty() else _progress):
        sys.stdout.buffer.writelines(chunks)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end]
    return "".join(
        _IN_ASCII.get(c) or c.encode("ascii", "backslashreplace").decode() for c in text
    ), error.end


def guarded(command: Callable[[], Any]) -> int:
    """Run a command, and turn everything that a user can cause into a message and a status."""
    codecs.register_error("spell-out", _spell_out)
    for output in (sys.stdout, sys.stderr):
        if isinstance(output, io.TextIOWrapper):
            output.reconfigure(errors="spell-out")
    for number in (signal.SIGINT, signal.SIGTERM):  # both, so that half a file is removed
        signal.signal(number, _progress.interrupt)
    try:
        try:
            with progress.listening(_progress):
                command()
        finally:
            _progress.clear()
            if _progress.is_interrupted:
                raise KeyboardInterrupt
            sys.stdout.flush()
    except SystemExit as done:
        if isinstance(done.__context__, BrokenPipeError):  # typer's 1 would mean a difference
            return 0
        return done.code if isinstance(done.code, int) else 0
    except InputError as error:
        note(f"Error: {error}")
    except MemoryError:
        note("Error: this needs more memory than there is. Use fewer rows, columns or epochs.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        with suppress(OSError):  # or Python would try to flush the same output again at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        is_closed_on_windows = error.errno == errno.EINVAL and not error.filename
        if isinstance(error, BrokenPipeError) or is_closed_on_windows:
            return 0
        note(
            f"Error: {error.filename or 'the output'}: {error.strerror}. Check its permissions "
            "and the disk's room."
        )
    else:
        return 0
    return BAD_INPUT
