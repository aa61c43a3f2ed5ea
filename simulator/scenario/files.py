"""Scenarios from TOML files, from tables and from the lessons that come with the product."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from math import inf
from pathlib import Path
from typing import Any

from simulator.basics import limits
from simulator.basics.errors import InputError, blaming
from simulator.basics.files import read_bytes
from simulator.basics.numerals import exact
from simulator.basics.text import listed, one_line, shorten
from simulator.scenario.changes import Keys, build, change
from simulator.scenario.fields import key_spelling, respelled
from simulator.scenario.model import Scenario

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the lessons inside the package. A checkout has them beside it.
LESSONS = _PACKAGE / "lessons" if (_PACKAGE / "lessons").is_dir() else _PACKAGE.parent / "scenarios"

_LONG_TABLE_HELPS = {
    "order": ("shuffle", "shuffled", "--set order=given"),
    "scale": ("standard", "standardised", "--set scale=none"),
}


def lesson_file(name: str) -> Path | None:
    wanted = name.casefold().replace("_", "-")
    return next((path for path in LESSONS.glob("*.toml") if path.stem == wanted), None)


def read_toml(path: Path) -> tuple[Keys, str]:
    """Return a file's keys and its text."""
    try:
        text = read_bytes(path, limits.SCENARIO_BYTES).decode("utf-8-sig")
        return tomllib.loads(text, parse_float=Decimal), text
    except UnicodeError:
        raise InputError("TOML files are UTF-8, and this one is not. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1 if number else -1].strip(" \r")
        if "\\" in line:
            raise InputError(f"{error}. In a path, write / in place of each backslash.") from None
        raise InputError(
            f"{error}: {shorten(line, 60)!r}. Write one key = value a line, with plain spaces, "
            '"straight quotes" around words, a point in decimals, and true and false in lower case.'
        ) from None
    except InputError:
        raise
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError("a list is nested too deeply, or a number is too long.") from None


def from_toml(path: Path, changes: Mapping[str, Any]) -> Scenario:
    with blaming(path.name if path.parent == LESSONS else path):
        keys, text = read_toml(path)
        if "title" not in map(key_spelling, keys):
            keys["title"] = one_line(path.stem)
        return build(keys, changes, folder=path.parent, source_text=text)


def from_table(path: Path, changes: Mapping[str, Any]) -> Scenario:
    """Open a table directly. One too long to work by hand is shuffled and standardised."""
    from simulator.tables.roles import HAND_WORK_ROWS

    scenario = build({"title": one_line(path.name), "data": {"file": str(path)}}, changes)
    table = scenario.data.inputs
    given = scenario.data.model_fields_set | scenario.training.model_fields_set
    helps = {key: texts for key, texts in _LONG_TABLE_HELPS.items() if key not in given}
    if table is None or len(table) <= HAND_WORK_ROWS or not helps:
        return scenario
    values, done, undo = zip(*helps.values(), strict=True)
    note = f"Over {HAND_WORK_ROWS} rows, so {listed(done)}. To undo: {' '.join(undo)}"
    rows = {"inputs": replace(table, notes=(*table.notes, note))}
    return change(scenario, dict(zip(helps, values, strict=True)) | rows)


@dataclass(frozen=True)
class Entry:
    """A lesson as the picker lists it, read without loading its data."""

    name: str
    title: str
    teaches: str
    number: float
    path: Path


def catalogue(folder: Path = LESSONS) -> list[Entry]:
    """Return a folder's lessons in course order. A broken file is listed with its trouble."""
    entries = [_entry(path) for path in folder.iterdir() if path.suffix.lower() == ".toml"]
    return sorted(entries, key=lambda entry: (entry.number, entry.name))


def _entry(path: Path) -> Entry:
    name = one_line(path.stem)
    try:
        keys = respelled(read_toml(path)[0])
        lesson = respelled(keys["lesson"]) if isinstance(keys.get("lesson"), dict) else {}
        number = float(exact(lesson["number"])) if "number" in lesson else inf
    except InputError as error:
        return Entry(name, name, one_line(str(error)), inf, path)
    title, teaches = str(keys.get("title", name)), str(lesson.get("teaches", ""))
    return Entry(name, one_line(title), one_line(teaches), number, path)
