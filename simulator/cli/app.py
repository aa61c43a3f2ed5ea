"""The table of commands."""

from typing import Annotated

import typer

from simulator import __version__
from simulator.cli import check, diff, export, lessons, new, play, predict, run, verify, worksheet

app = typer.Typer(
    name="perceptron",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command()(play.play)
app.command()(run.run)
app.command()(export.export)
app.command()(lessons.lessons)
app.command()(new.new)
app.command(context_settings={"ignore_unknown_options": True})(predict.predict)  # for -0.5,1
app.command()(diff.diff)
app.command()(verify.verify)
app.command()(check.check)
app.command()(worksheet.worksheet)


@app.callback(invoke_without_command=True)
def perceptron(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Step through a perceptron's learning, forward and backward.

    With no command, open the lessons.
    """
    if version:
        print(f"perceptron {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        play.open_picker(None)
