"""The one table of actions. It feeds the keys, the footer, the help and the command palette."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from textual.binding import Binding, BindingType

from simulator.tui.panels.footer import Hint
from simulator.tui.tools import debugging, experiments, looks, moving, saving

if TYPE_CHECKING:
    from simulator.tui.stepper import Stepper

_KEY_NAMES = {
    "right": "→",
    "left": "←",
    "down": "↓",
    "up": "↑",
    "pagedown": "PageDown",
    "pageup": "PageUp",
    "escape": "Esc",
}


@dataclass(frozen=True)
class Action:
    name: str
    keys: str  # with spaces between
    label: str
    run: Callable[["Stepper"], object]

    @property
    def shown_keys(self) -> list[str]:
        return [
            _KEY_NAMES.get(key, key.title() if len(key) > 1 else key) for key in self.keys.split()
        ]


def _steps(unit: str, forward: str, back: str) -> list[Action]:
    return [
        Action(f"next_{unit}", forward, f"Next {unit}", partial(moving.by, unit, 1)),
        Action(f"previous_{unit}", back, f"Previous {unit}", partial(moving.by, unit, -1)),
    ]


def _searches(kind: str, key: str) -> list[Action]:
    return [
        Action(f"next_{kind}", key, f"Next {kind}", partial(debugging.search, [kind], 1)),
        Action(
            f"previous_{kind}",
            key.upper(),
            f"Previous {kind}",
            partial(debugging.search, [kind], -1),
        ),
    ]


GROUPS: dict[str, list[Action]] = {
    "Step": [
        *_steps("event", "right pagedown", "left pageup"),
        *_steps("row", "down", "up"),
        *_steps("epoch", "]", "["),
        *_steps("layer", ".", ","),
        *_steps("pass", ">", "<"),
        Action("start", "home", "Start of the run", moving.to_start),
        Action("end", "end", "End of the run", moving.to_end),
        Action("play", "space", "Play or pause", lambda stepper: stepper.player.toggle(1)),
        Action("reverse", "r", "Play in reverse", lambda stepper: stepper.player.toggle(-1)),
        Action("faster", "+ =", "Faster", lambda stepper: stepper.player.change_speed(1)),
        Action("slower", "-", "Slower", lambda stepper: stepper.player.change_speed(-1)),
    ],
    "Learn": [
        Action("read", "enter", "Read this moment in full", looks.read),
        Action("next_note", "n", "Next note of the lesson", partial(moving.to_note, 1)),
        Action("previous_note", "N", "Previous note", partial(moving.to_note, -1)),
        Action("practice", "P", "Practice: ask each value", lambda stepper: stepper.quiz.toggle()),
        Action("next_lesson", "L", "Next lesson", moving.to_next_lesson),
    ],
    "Search": [
        *_searches("mistake", "m"),
        *_searches("update", "u"),
        *_searches("tie", "t"),
        Action("breakpoints", "b", "Breakpoints", debugging.edit_breakpoints),
        Action("continue", "c", "Continue to breakpoint", partial(debugging.search, None, 1)),
        Action("reverse_continue", "C", "Reverse-continue", partial(debugging.search, None, -1)),
        Action("go_to", "g", "Go to a position", moving.ask_where),
        Action("back", "backspace", "Back to where I was", moving.back),
    ],
    "Ask": [
        Action("why", "w", "Why has a weight its value?", debugging.ask_why),
        Action("probe", "p", "Probe a point (or click one)", debugging.ask_point),
        Action("what_if", "i", "What if…", experiments.ask),
        Action("add_point", "a", "What if I add that point?", experiments.add_point),
        Action("parting", "d", "Where the two runs part", experiments.to_parting),
        Action("swap", "tab", "Lead with the other run", experiments.swap),
        Action("alone", "k", "Show the leading run alone", experiments.toggle_alone),
    ],
    "Look": [
        Action("view", "v", "Next plot", looks.next_view),
        Action("across", "x", "Next feature across", partial(looks.next_axis, 0)),
        Action("up", "y", "Next feature up", partial(looks.next_axis, 1)),
        Action("axes", "X", "Choose both features by name", looks.ask_axes),
        Action("curve", "h", "Next curve", looks.next_curve),
        Action("weights", "H", "Curves of the next weights", looks.next_weights),
        Action("log", "l", "Event log", looks.toggle_log),
        Action("filter", "f", "Filter the log by kind", looks.next_filter),
        Action("fold", "F", "Fold right rows in the log", looks.toggle_folds),
        Action("zoom", "z", "Enlarge the plot and formula", looks.toggle_zoom),
        Action("theme", "o", "Theme: dark, light, contrast", looks.next_theme),
    ],
    "Save and leave": [
        Action("export", "e", "Export the trace", saving.export),
        Action("save", "s", "Save the scenario", saving.save_scenario),
        Action("screenshot", "S", "Save the screen as SVG", saving.save_screen),
        Action("leave", "escape", "Cancel, close or go back", moving.leave),
        Action("help", "? f1", "Help", lambda stepper: looks.show_help(stepper, help_rows())),
        Action("quit", "q", "Quit", moving.quit_),
    ],
}
_TRIES = [Action(f"try_{n}", str(n), "", partial(experiments.try_out, n)) for n in range(1, 10)]
ACTIONS = {action.name: action for group in (*GROUPS.values(), _TRIES) for action in group}


def bindings() -> list[BindingType]:
    return [
        Binding({",": "comma"}.get(key, key), f"do('{action.name}')", show=False, priority=True)
        for action in ACTIONS.values()
        for key in action.keys.split()
    ]


def help_rows() -> dict[str, list[tuple[str, str]]]:
    rows = {
        title: [(" ".join(action.shown_keys), action.label) for action in group]
        for title, group in GROUPS.items()
    }
    rows["Learn"].append(("1 to 9", "The lesson's things to try"))
    rows["Save and leave"].append(("Ctrl+C", "Quit at once"))
    rows["Save and leave"].insert(-2, ("Ctrl+P", "Find an action by name"))
    return rows


def hints(stepper: "Stepper") -> list[Hint]:
    """Return the footer's keys, the most useful first."""
    scene = stepper.scene
    labels = {
        "previous_event": "back",
        "next_event": "step",
        "play": "pause" if stepper.player.direction else "play",
    }
    if stepper.player.direction:
        labels |= {"faster": "faster", "slower": "slower"}
    elif scene.has_ended:
        labels = {"previous_event": "back", "start": "start again"}
        labels |= {"next_lesson": "next lesson"} if stepper.opening.lesson else {}
    elif scene.practising:
        labels = {"previous_event": "back", "next_event": "step", "practice": "stop practising"}
    if scene.what_if:
        labels |= {
            "parting": "where they part",
            "leave": "leave",
            "alone": "both" if scene.alone else "alone",
            "swap": "swap",
        }
    elif stepper.in_course:
        labels |= {"leave": "lessons"}
    if not scene.has_ended:
        labels |= {"next_row": "row", "next_epoch": "epoch"}
    labels |= {"view": "view", "why": "why", "what_if": "what if", "breakpoints": "breakpoints"}
    labels |= {"zoom": "enlarge"} | ({} if scene.practising else {"practice": "practice"})
    labels |= {"help": "help", "quit": "quit"}
    return [(ACTIONS[name].shown_keys[0], label, name) for name, label in labels.items()]
