"""The arguments and options that several commands share."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from simulator.basics.errors import blaming
from simulator.cli.console import note

if TYPE_CHECKING:
    from simulator.scenario.model import Scenario
    from simulator.trace.trace import Trace


def _lesson_names(incomplete: str) -> list[str]:
    from simulator.scenario.files import catalogue

    return [entry.name for entry in catalogue() if entry.name.startswith(incomplete)]


def source_argument(
    metavar: str = "SOURCE",
    help: str = "A lesson's name, a scenario file, a trace file or a table.",
) -> Any:
    return typer.Argument(
        metavar=metavar, help=help, autocompletion=_lesson_names, show_default=False
    )


Source = Annotated[str, source_argument()]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change any key of the scenario. Repeatable."),
]
Rate = Annotated[
    str | None,
    typer.Option("--learning-rate", "--rate", metavar="NUMBER", help="The learning rate."),
]
Epochs = Annotated[str | None, typer.Option("--epochs", metavar="N", help="The most epochs.")]
Seed = Annotated[str | None, typer.Option("--seed", metavar="N", help="The random seed.")]
Convention = Annotated[
    str | None,
    typer.Option("--convention", metavar="NAME", help="A textbook's preset, such as hagan."),
]
Label = Annotated[
    str | None, typer.Option("--label", metavar="COLUMN", help="A table's label column.")
]
OnlyEpochs = Annotated[str | None, typer.Option(metavar="1-3", help="Only these epochs.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that exist.")]


def changes(
    assignments: list[str] | None,
    learning_rate: str | None = None,
    epochs: str | None = None,
    seed: str | None = None,
    convention: str | None = None,
    label: str | None = None,
) -> dict[str, Any]:
    """Gather --set and the flags that stand for it."""
    from simulator.scenario.changes import parse_changes

    flags = {
        "learning_rate": learning_rate,
        "epochs": epochs,
        "seed": seed,
        "convention": convention,
        "label": label,
    }
    return parse_changes(assignments or ()) | {
        key: text for key, text in flags.items() if text is not None
    }


def excerpt(trace: "Trace", epochs: str | None) -> "Trace":
    """Apply --only-epochs."""
    with blaming("--only-epochs"):
        return trace if epochs is None else trace.epochs_named(epochs)


def tell_reading(scenario: "Scenario") -> None:
    """Say on standard error how a table was read, for commands whose result does not say it."""
    from simulator.wording.endings import reading

    if scenario.data.label or scenario.dataset.notes:
        for line in reading(scenario):
            note(line)
