"""Split a file into lines of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from simulator.basics import limits, progress
from simulator.basics.errors import InputError
from simulator.basics.files import check_readable, read_bytes
from simulator.basics.numerals import is_numeral
from simulator.basics.text import shorten

Line = tuple[int, list[str]]  # its number in the file, and its cells

Tidy = Callable[[list[str]], list[str]]  # rewrites a text's lines before they are split
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SAMPLE_LINES = 200
SPACES = " "
_SEPARATORS = ("\t", ";", ",", "|", "，", SPACES)
_EXCEL_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251", "mac_roman"),
    *("gb18030", "big5", "cp932", "cp949"),
]
# Digits say nothing of an encoding, and would drown the few letters of a table.
_NO_CLUE = b"0123456789.,;-\n\x1b\x07"
_RULING = re.compile(r"[-=:+| ]*[-=]{3}[-=:+| ]*")


@dataclass(frozen=True)
class Text:
    """A text file's lines, with the separator that splits them best."""

    lines: list[str]
    separator: str

    def __iter__(self) -> Iterator[Line]:
        return _split(self.lines, self.separator)


def read_cells(path: Path, encoding: str | None = None, tidy: Tidy | None = None) -> Iterable[Line]:
    """Return the lines of a text file, or of a workbook's first sheet with anything on it."""
    progress.report(f"Reading {path.name}")
    if path.suffix.lower() in WORKBOOKS:
        return _read_workbook(path)
    text = _decoded(read_bytes(path, limits.TABLE_BYTES), encoding)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    del text  # a large file is held several times over otherwise
    while lines and not lines[-1].strip():
        lines.pop()
    limits.within(len(lines), 2 * limits.ROWS, "lines", "Use a sample of the rows.")
    lines = tidy(lines) if tidy else lines
    sample = lines[:SAMPLE_LINES]
    return Text(lines, max(_SEPARATORS, key=lambda separator: _tidiness(sample, separator)))


def _decoded(raw: bytes, encoding: str | None) -> str:
    if encoding is None:
        import chardet

        clues = raw.translate(None, _NO_CLUE)
        encoding = chardet.detect(
            clues, include_encodings=_EXCEL_ENCODINGS, max_bytes=len(raw) + 1
        )["encoding"]
    try:
        return raw.decode(encoding or "utf-8").removeprefix("\ufeff")
    except (ValueError, LookupError):
        raise InputError(
            f"this is not {shorten(encoding or 'plain')} text. Save it as CSV UTF-8, or as .xlsx."
        ) from None


def _split(lines: list[str], separator: str) -> Iterator[Line]:
    ended = (
        (" ".join(line.split()) if separator == SPACES else line) + "\n"  # keeps quoted breaks
        for line in lines
    )
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not all(_RULING.fullmatch(cell) for cell in cells if cell):
                yield reader.line_num, cells
            if reader.line_num % 4096 == 0:
                progress.report("Reading rows", reader.line_num / len(lines))
    except csv.Error:
        raise InputError(
            f"line {reader.line_num}: a cell never ends. Look for an unclosed quote above it."
        ) from None


def _tidiness(sample: list[str], separator: str) -> float:
    """Score a separator: the right one gives lines of equal width whose cells are numbers."""
    try:
        rows = [cells for _, cells in _split(sample, separator)]
    except InputError:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    cells = [cell for row in rows[-20:] for cell in row[:50] if cell]
    numerals = sum(is_numeral(cell.replace(",", ".", 1)) for cell in cells)
    equal = widths.most_common(1)[0][1] / len(rows)
    return equal + numerals / (len(cells) or 1) / 2 + (separator != SPACES) / 4


def _read_workbook(path: Path) -> list[Line]:
    from python_calamine import CalamineError, CalamineWorkbook

    check_readable(path, limits.WORKBOOK_BYTES)
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            sheets = (
                workbook.get_sheet_by_name(name, load_merged_cells=False)
                for name in workbook.sheet_names
            )
            sheet = next((sheet for sheet in sheets if sheet.width > 1), None)
            if sheet is None:
                return []
            limits.within(sheet.width * sheet.height, limits.CELLS, "cells", "Use fewer rows.")
            rows = sheet.to_python(skip_empty_area=False)
    except (CalamineError, OSError) as error:
        raise InputError(f"this workbook cannot be read ({error}). Save it again.") from None
    lines = ([_workbook_text(cell) for cell in row] for row in rows)
    return [(number, cells) for number, cells in enumerate(lines, 1) if any(cells)]


def _workbook_text(cell: object) -> str:
    # A spreadsheet shows and takes 15 digits. Any more are noise from its formulas.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()
