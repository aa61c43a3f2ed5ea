"""Decide which column of a table is the label, which are features and which are neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from simulator.basics import limits
from simulator.basics.errors import InputError, blaming, suggestion
from simulator.basics.text import listed
from simulator.tables.columns import Column, Names, Numbers, Table, column_of
from simulator.tables.sheet import Sheet, read_sheet

Reference = str | int  # a column's heading, or its number from 1

HAND_WORK_ROWS = 30
_LABEL_HEADING = re.compile(
    r"(class|target)?[ _]?(label|class|target)s?|species|variety|outcome|diagnosis|survived"
    r"|类别|标签|分类|種類|klasse|classe|clase"
)
_ID_HEADING = re.compile(
    r"(.*[ _.-])?(id|Id|ID)|.*[a-z](Id|ID)|(?i:#|no\.?|nr\.?|index|idx|rownames?|unnamed: 0"
    r"|(s|sl|sr|serial|row|roll|sample|case)[ _.]*(no|num|number)\.?|row|编号|序号|学号)"
)
_COUNTER_HEADING = re.compile(r"n|num|number|sample|case|obs|observation|example|student|patient")


@dataclass(frozen=True)
class Reading:
    inputs: Table
    targets: Table
    features: tuple[str, ...]
    label: str


def read_table(
    path: Path,
    *,
    label: Reference | None = None,
    features: Sequence[Reference] | None = None,
    ignore: Sequence[Reference] = (),
    decimal_mark: str | None = None,
    encoding: str | None = None,
    regression: bool = False,
) -> Reading:
    with blaming(path):
        columns = _Columns(read_sheet(path, decimal_mark, encoding))
        notes = list(columns.sheet.notes)
        ignored = {columns.find(reference, "ignore") for reference in ignore}
        chosen = None if features is None else [columns.find(f, "features") for f in features]
        given_label = None if label is None else columns.find(label, "label")
        usable = [c for c in range(len(columns.names)) if c not in ignored and c != given_label]
        left_out = {c: why for c in chosen or usable if (why := columns.why_no_feature(c))}
        if given_label is not None:
            label_column = given_label
        elif chosen is not None:
            label_column = columns.guess_label(columns.readable(usable, chosen), regression)
        else:
            candidates = [c for c in usable if c not in left_out or columns.is_named_label(c)]
            label_column = columns.guess_label(candidates, regression)
            if left_out.get(usable[-1]) == _OWN_TEXT and not columns.is_named_label(label_column):
                raise columns.unclear([usable[-1], label_column])

        if chosen is None:
            chosen = [c for c in usable if c not in left_out and c != label_column]
            notes += [
                f"Left out {columns.describe(c)}: {why}."
                for c, why in left_out.items()
                if c != label_column and why != _BLANK
            ]
        if ignored:
            notes.append(f"Ignored, as asked: {listed(map(columns.describe, sorted(ignored)))}.")
        if label_column in chosen or len(set(chosen)) < len(chosen) or ignored & set(chosen):
            raise InputError(
                "features repeats a column, or names the label or an ignored one. Remove it."
            )
        if not chosen:
            raise InputError(
                "no column is left as a feature. A table needs at least one beside its label; "
                "name them with --set features=[1,2]."
            )
        references = tuple(columns.names[c] or c + 1 for c in (label_column, *chosen))
        return Reading(
            Table(tuple(map(columns.parsed, chosen)), notes=tuple(notes), references=references),
            Table((columns.parsed(label_column),), flat=True),
            tuple(
                columns.names[c] or (f"column {c + 1}" if any(columns.names) else f"x{number}")
                for number, c in enumerate(chosen, 1)
            ),
            columns.names[label_column] or f"column {label_column + 1}",
        )


_BLANK, _OWN_TEXT = "blank", "nearly every row has its own text"


class _Columns:
    """A sheet's columns, parsed when first needed, so that an ignored one can hold anything."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.rows = len(sheet.line_numbers)
        headings = sheet.headings or [""] * len(sheet.columns)
        repeated = {name for name in headings if name and headings.count(name) > 1}
        self.names = [f"{h} ({n})" if h in repeated else h for n, h in enumerate(headings, 1)]
        self.parsed = cache(self._parse)

    def _parse(self, column: int) -> Column:
        return column_of(
            self.sheet.columns[column],
            lambda row: f"line {self.sheet.line_numbers[row]}, {self.describe(column)}",
        )

    def describe(self, column: int) -> str:
        return f"column {column + 1}" + (f" ({self.names[column]})" if self.names[column] else "")

    def find(self, reference: Reference, key: str) -> int:
        if isinstance(reference, str):
            for names in (self.names, [name.casefold() for name in self.names]):
                for wanted in (reference.strip(), reference.strip().casefold()):
                    if wanted in names:
                        return names.index(wanted)
        if re.fullmatch("[0-9]{1,9}", str(reference)) and 1 <= int(reference) <= len(self.names):
            return int(reference) - 1
        headings = f", or one of {listed(filter(None, self.names))}" if any(self.names) else ""
        raise InputError(
            f"{key} names {reference!r}, but there is no such column."
            f"{suggestion(str(reference), self.names)} "
            f"Give a number from 1 to {len(self.names)}{headings}."
        )

    def readable(self, columns: list[int], but: list[int]) -> list[int]:
        return [c for c in columns if c not in but and not self.why_no_feature(c)]

    def is_named_label(self, column: int) -> bool:
        name = self.names[column].casefold()
        if name in ("y", "t", "d") and any(re.fullmatch(r"[xX]_?1", other) for other in self.names):
            return not any(_LABEL_HEADING.fullmatch(other.casefold()) for other in self.names)
        return _LABEL_HEADING.fullmatch(name) is not None

    def why_no_feature(self, column: int) -> str | None:
        name = self.names[column]
        cells = self.sheet.columns[column]
        if _ID_HEADING.fullmatch(name) and 2 * len(set(cells)) > self.rows:
            return "it numbers or identifies the rows"
        parsed = self.parsed(column)
        filled = self.rows - int(parsed.missing.sum())
        if not filled:
            return "it is empty" if name else _BLANK
        if 2 * filled < self.rows:
            return "most of its cells are empty"
        if isinstance(parsed, Names):
            kinds = len(parsed.names)
            if kinds == filled > 3 or (kinds > 20 and 2 * kinds > filled):
                return _OWN_TEXT
            return f"it has {kinds:,} different texts" if kinds > limits.CATEGORIES else None
        return "it numbers or identifies the rows" if self._is_counter(column, parsed) else None

    def _is_counter(self, column: int, numbers: Numbers) -> bool:
        if column or numbers.decimals or len(self.names) < 3:
            return False
        values, name = numbers.integers, self.names[column].casefold()
        if self.sheet.headings and not name:
            return len(numbers.distinct()) == self.rows
        if values[0] in (0, 1) and (np.diff(values) == 1).all():
            is_named = self.rows > 3 and _COUNTER_HEADING.fullmatch(name) is not None
            return is_named or self.rows > (HAND_WORK_ROWS if name else 9)
        return False

    def _could_be_classes(self, column: int) -> bool:
        parsed = self.parsed(column)
        if isinstance(parsed, Names):
            return 2 <= len(parsed.names) <= limits.CLASSES
        if len(set(parsed.integers[:1000].tolist())) > 30:
            return False
        values = parsed.distinct()
        years = values[0] >= 1900 and values[-1] <= 2100
        few = len(values) <= 2 or (len(values) <= min(30, self.rows / 2) and not parsed.decimals)
        return few and len(values) > 1 and not years

    def guess_label(self, columns: list[int], regression: bool) -> int:
        """Return the label when a heading or the last place shows it. Otherwise ask."""
        if not columns:
            raise InputError("no column is left as the label. Name it with --set label=NAME.")
        named = [column for column in columns if self.is_named_label(column)]
        first, last = columns[0], columns[-1]
        if len(named) == 1:
            return named[0]
        if regression or (len(named) > 1 and last in named and self.rows <= HAND_WORK_ROWS):
            return last
        candidates = named or [column for column in columns if self._could_be_classes(column)]
        if not candidates or candidates == [last]:
            return last
        if last in candidates and not named:
            in_words = [c for c in candidates if isinstance(self.parsed(c), Names)]
            rival_first = first in candidates and len(candidates) == 2 < len(columns) - 1
            plain_classes = last in in_words or len(self.parsed(last).distinct()) == 2
            if not rival_first and (plain_classes or not in_words):
                return last
        raise self.unclear(candidates)

    def unclear(self, candidates: list[int]) -> InputError:
        example = self.names[candidates[0]] or candidates[0] + 1
        return InputError(
            f"it is unclear which column is the label. It could be "
            f"{listed(map(self.describe, candidates), 'or')}. "
            f'Say which, as in --set label="{example}", or with label in the scenario file.'
        )
