"""Play and pause, forward and in reverse."""

from typing import TYPE_CHECKING

from textual.timer import Timer

if TYPE_CHECKING:
    from simulator.tui.stepper import Stepper

SPEEDS = (0.5, 1, 2, 4, 8, 16, 60, 250, 1_000, 10_000, 100_000, 1_000_000)  # events a second
_MOST_FRAMES = 20  # a second


class Player:
    def __init__(self, stepper: "Stepper") -> None:
        self.stepper = stepper
        self.direction = 0
        self.speed: float = 2
        self._timer: Timer | None = None

    @property
    def status(self) -> str:
        return (
            f"{'▶' if self.direction > 0 else '◀'} {self.speed:,} a second"
            if self.direction
            else ""
        )

    def toggle(self, direction: int) -> None:
        """Space pauses in either direction. The reverse key turns a forward run around."""
        self._run(0 if self.direction in (direction, -1) else direction)

    def pause(self) -> None:
        if self.direction:
            self._run(0)

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)]
        self._run(self.direction)
        if not self.direction:
            self.stepper.say(f"Space will play {self.speed:,} events a second.")

    def _run(self, direction: int) -> None:
        if self._timer:
            self._timer.stop()
        self.direction = direction
        seconds = 1 / min(self.speed, _MOST_FRAMES)
        self._timer = self.stepper.set_interval(seconds, self._tick) if direction else None
        self.stepper.change()

    def _tick(self) -> None:
        stepper, trace = self.stepper, self.stepper.scene.trace
        if not stepper.is_current:  # a dialog is open
            return
        number = stepper.scene.number + self.direction * max(round(self.speed / _MOST_FRAMES), 1)
        stepper.go(min(number, trace.end))
        if number <= trace.start or (number >= trace.end and trace.is_complete):
            self.pause()
