from pathlib import Path
from typing import Annotated

import typer

from simulator.basics.errors import InputError
from simulator.cli import options
from simulator.cli.console import say, say_json


def lessons(
    folder: Annotated[Path | None, typer.Argument(help="A folder of your own lessons.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the lessons, in course order."""
    from simulator.scenario.files import LESSONS, catalogue

    if folder and not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name one that holds .toml lessons.")
    entries = catalogue(folder or LESSONS)
    if as_json:
        say_json([{"name": e.name, "title": e.title, "teaches": e.teaches} for e in entries])
        return
    width = max((len(entry.name) for entry in entries), default=0)
    say(*(f"{entry.name:{width}}  {entry.teaches or entry.title}" for entry in entries))
