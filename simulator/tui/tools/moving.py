"""Steps and jumps."""

from functools import partial
from typing import TYPE_CHECKING

from simulator.analysis.stepping import step
from simulator.basics.errors import InputError
from simulator.trace.positions import number_at
from simulator.tui.dialogs.prompt import Prompt
from simulator.tui.tools import experiments, saving

if TYPE_CHECKING:
    from simulator.tui.stepper import Stepper

_PLACES = {
    "9": "event 9",
    "epoch 2 row 3": "that row's prediction",
    "epoch 2 row 3 w1": "its update of w1",
    "epoch 2 end": "the epoch's end",
}


def by(unit: str, direction: int, stepper: "Stepper") -> None:
    stepper.player.pause()
    scene = stepper.scene
    if unit == "event" and stepper.quiz.intercepts(direction):
        return
    number = step(scene.trace, scene.number, unit, direction)
    if number == scene.trace.end and not scene.trace.is_complete and direction > 0:
        stepper.once_recorded(partial(by, unit, direction, stepper))
    else:
        stepper.go(number, is_jump=unit == "epoch")


def to_start(stepper: "Stepper") -> None:
    stepper.player.pause()
    stepper.go(0, is_jump=True)


def to_end(stepper: "Stepper") -> None:
    stepper.player.pause()
    stepper.once_recorded(lambda: stepper.go(stepper.scene.trace.end, is_jump=True))


def to_note(direction: int, stepper: "Stepper") -> None:
    scene = stepper.scene
    if not scene.trace.is_complete:
        stepper.once_recorded(partial(to_note, direction, stepper))
        return
    ahead = [
        number for number in scene.study.narration.notes if (number - scene.number) * direction > 0
    ]
    if not ahead:
        raise InputError(f"there is no {'later' if direction > 0 else 'earlier'} note.")
    stepper.player.pause()
    stepper.go(ahead[0 if direction > 0 else -1], is_jump=True)


def ask_where(stepper: "Stepper") -> None:
    def go(text: str) -> None:
        stepper.require_recording()
        stepper.go(number_at(stepper.scene.trace, text), is_jump=True)

    stepper.player.pause()
    stepper.app.push_screen(Prompt("Go to", go, _PLACES))


def back(stepper: "Stepper") -> None:
    if not stepper.trail:
        raise InputError("there has been no jump to go back from.")
    stepper.go(stepper.trail.pop())


def leave(stepper: "Stepper") -> None:
    """Undo the innermost thing that is open."""
    scene = stepper.scene
    if stepper.jobs.cancel("search", "export"):
        stepper.say("Cancelled.")
        stepper.show_activity()
    elif stepper.player.direction:
        stepper.player.pause()
    elif scene.question or scene.point:
        stepper.change(question=None, point=None, reply="")
    elif scene.zoomed:
        stepper.change(zoomed=False)
    elif scene.what_if:
        experiments.close(stepper)
    elif stepper.in_course:
        stepper.save_progress()
        stepper.dismiss(None)


def quit_(stepper: "Stepper") -> None:
    saving.require_written(stepper)
    stepper.app.exit()


def to_next_lesson(stepper: "Stepper") -> None:
    saving.require_written(stepper)
    if not stepper.opening.lesson:
        raise InputError("this run is not part of a course. For the lessons, run: perceptron")
    stepper.save_progress()
    if stepper.in_course:
        stepper.dismiss(stepper.opening.lesson)
    else:
        stepper.player.pause()
        stepper.post_message(stepper.Finished(stepper.opening.lesson))
