"""The first frame in a real terminal, and the time from a key to its painted frame."""

import fcntl
import os
import pty
import struct
import subprocess
import sys
import termios
from contextlib import suppress
from statistics import mean
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from simulator.scenario.files import catalogue
from tests.benchmarks.timing import COMMAND, Result

_EMPTY = """from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("quit")
Empty().run()"""


class Terminal:
    """A program in a pseudo-terminal of 140 by 45."""

    def __init__(self, *command):
        self.folder = TemporaryDirectory()
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 45, 140, 0, 0))
        env = os.environ | {
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "XDG_DATA_HOME": self.folder.name,
        }
        self.process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=env)
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        self.folder.cleanup()

    def until(self, marker, keys=b""):
        """Send keys, and return the time until the marker has been painted."""
        start, painted = perf_counter(), b""
        os.write(self.master, keys)
        while marker not in painted:
            painted = painted[-100:] + os.read(self.master, 1 << 16)
        return perf_counter() - start

    def drain(self, seconds):
        os.set_blocking(self.master, False)
        end = perf_counter() + seconds
        while perf_counter() < end:
            sleep(0.002)
            with suppress(BlockingIOError):
                os.read(self.master, 1 << 16)
        os.set_blocking(self.master, True)


def _first_frame(*command):
    with Terminal(*command) as terminal:
        return terminal.until(b"quit")


def first_frames():
    lessons = [entry.name for entry in catalogue()]
    slowest = max(
        lessons, key=lambda name: min(_first_frame(*COMMAND, "play", name) for _ in range(3))
    )
    for job, arguments in (
        ("`and`", ["play", "and"]),
        ("the picker", []),
        (f"the slowest lesson (`{slowest}`)", ["play", slowest]),
    ):
        rounds = [
            (_first_frame(*COMMAND, *arguments), _first_frame(sys.executable, "-c", _EMPTY))
            for _ in range(25)
        ]
        yield Result(
            f"First frame of {job}",
            "an empty Textual app",
            *map(min, zip(*rounds, strict=True)),
            at_most=2.5,
        )


def _key_times(lesson, first):
    """Return the mean time for a key in each direction, and the lag after 200 keys at once."""
    with Terminal(*COMMAND, "play", lesson, "--at", str(first)) as terminal:
        terminal.drain(3)
        times = {}
        for key, numbers in (
            (b"\x1b[C", range(first + 1, first + 61)),
            (b"\x1b[D", range(first + 59, first - 1, -1)),
        ):
            times[key] = []
            for number in numbers:
                times[key].append(terminal.until(f"event {number:,} ".encode(), key))
                terminal.drain(0.03)
        for _ in range(59):  # a key that repeats 100 times a second
            os.write(terminal.master, b"\x1b[C")
            terminal.drain(0.01)
        lag = terminal.until(f"event {first + 60:,} ".encode(), b"\x1b[C")
    return max(map(mean, times.values())), lag


def keys():
    on_and, _ = _key_times("and", 10)
    for lesson, first in (("line", 5_000_000), ("breast-cancer", 10_000), ("xor-network", 50_000)):
        time, lag = _key_times(lesson, first)
        yield Result(f"Key to frame on `{lesson}`", "on `and`", time, on_and, at_most=2)
        yield Result("The same, after holding the key", "one key", lag, time, at_most=0)
