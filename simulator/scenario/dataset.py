"""Prepare a scenario's rows for the engine: leave out, split, encode and scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np

from simulator.basics import limits
from simulator.basics.arrays import Array, distinct, frozen, largest, times, to_floats
from simulator.basics.errors import InputError, blaming, suggestion
from simulator.basics.numerals import exact, integer_text
from simulator.basics.randomness import Purpose, permutation, stream
from simulator.basics.text import counted, listed
from simulator.scenario.classes import LEFT_OUT, classify
from simulator.scenario.data import Data
from simulator.scenario.generators import generate
from simulator.scenario.scaling import DECIMALS, Scaling, fit
from simulator.tables.columns import Column, Names, Numbers, Table


@dataclass(frozen=True)
class Feature:
    """One input of the model, and how it is made from a column of the user's table."""

    name: str
    column: int
    category: str | None = None  # one-hot: 1 where the column holds this name
    scaling: Scaling | None = None

    def in_user_units(self, scaled: Array) -> Array:
        return scaled * self.scaling.divisor + self.scaling.offset if self.scaling else scaled

    def in_model_units(self, raw: Array) -> Array:
        return (raw - self.scaling.offset) / self.scaling.divisor if self.scaling else raw


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every row of the data keeps its place. Those left out are in neither train nor test."""

    table: Table
    headings: tuple[str, ...]
    features: tuple[Feature, ...]
    inputs: Array  # integers: a row's inputs are inputs[row] ÷ 10^decimals
    decimals: int
    largest: int  # the largest magnitude among the inputs
    classes: tuple[str, ...]  # empty for regression
    targets: Array  # each row's class; for regression, a row of floats
    train: Array
    test: Array
    notes: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    def input_texts(self, row: int) -> list[str]:
        return [integer_text(value, self.decimals) for value in self.inputs[row].tolist()]

    def floats(self, rows: Array | slice = slice(None)) -> Array:
        return to_floats(self.inputs[rows], self.decimals)

    def encode(self, cells: Sequence[object]) -> tuple[Decimal, ...]:
        """Return the model's inputs for a new row that is given in the user's own units."""
        if len(cells) != len(self.headings):
            raise InputError(
                f"that is {counted(len(cells), 'value')}, but a row has {len(self.headings)}: "
                f"{listed(self.headings)}. Separate them with commas."
            )
        return tuple(self._encoded(feature, cells[feature.column]) for feature in self.features)

    def _encoded(self, feature: Feature, cell: object) -> Decimal:
        column = self.table.columns[feature.column]
        with blaming(self.headings[feature.column]):
            if isinstance(column, Numbers):
                return feature.scaling.of_value(exact(cell)) if feature.scaling else exact(cell)
            name = str(cell).strip()
            if name.casefold() not in map(str.casefold, column.names):
                raise InputError(
                    f"{name!r} is not in the data.{suggestion(name, column.names)} "
                    f"Choose from {listed(column.names)}."
                )
            return Decimal(name.casefold() == str(feature.category).casefold())


def with_rows(data: Data, folder: Path = Path()) -> Data:
    """Return the data with its rows inline, read from its file or made by its generator."""
    if data.generate:
        inputs, targets = generate(data.generate)
        made = {
            "generate": None,
            "inputs": inputs,
            "targets": targets,
            "true_line": data.known_line,
        }
        return data.model_copy(update=made)
    if data.file:
        from simulator.tables.roles import read_table

        reading = read_table(
            folder / data.file,
            label=data.label,
            features=data.features,
            ignore=data.ignore,
            decimal_mark=data.decimal_mark,
            encoding=data.encoding,
            regression=data.task == "regression",
        )
        spent = {"file": None, "ignore": (), "decimal_mark": None, "encoding": None}
        return data.model_copy(update=vars(reading) | spent)
    return data


def prepare(data: Data, seed: int) -> Dataset:
    data = with_rows(data)
    table, labelled = data.inputs, data.targets
    assert table is not None and labelled is not None
    headings = data.features or tuple(f"x{n}" for n in range(1, len(table.columns) + 1))
    if len(set(headings)) != len(table.columns) or len(headings) != len(table.columns):
        raise InputError(
            f"with inline rows, features names every input once: {len(table.columns)} in all."
        )
    incomplete = np.logical_or.reduce([c.missing for c in table.columns + labelled.columns])
    notes = list(table.notes)
    if incomplete.any():
        numbers = (np.flatnonzero(incomplete) + 1).tolist()
        notes.append(
            f"Left out {counted(len(numbers), 'row')} with missing cells: {listed(numbers)}."
        )
    if data.task == "regression":
        classes, targets = tuple[str, ...](), _numeric_targets(labelled)
        groups = np.zeros(len(table), np.int64)
    else:
        classes, targets = classify(data, labelled)
        groups = targets
        if others := int(((targets == LEFT_OUT) & ~incomplete).sum()):
            notes.append(f"Left out {counted(others, 'row')} of other classes.")
    train, test = _split(np.where(incomplete, LEFT_OUT, groups), data.test_fraction, seed)

    encoded = [
        pair
        for index, column in enumerate(table.columns)
        for pair in _encode(column, index, headings[index], data.scale, train)
    ]
    limits.within(len(encoded) * len(table), limits.CELLS, "encoded cells", "Use fewer rows.")
    decimals = max(places for _, _, places in encoded)
    columns = np.stack([times(values, 10 ** (decimals - places)) for _, values, places in encoded])
    return Dataset(
        table=table,
        headings=headings,
        features=tuple(feature for feature, _, _ in encoded),
        inputs=frozen(np.ascontiguousarray(columns.T)),
        decimals=decimals,
        largest=largest(columns),
        classes=classes,
        targets=frozen(targets),
        train=frozen(train),
        test=frozen(test),
        notes=tuple(notes),
    )


def _numeric_targets(targets: Table) -> Array:
    columns = [column for column in targets.columns if isinstance(column, Numbers)]
    if len(columns) < len(targets.columns):
        raise InputError('regression needs numbers as targets. Set task = "classification".')
    return np.column_stack([to_floats(column.integers, column.decimals) for column in columns])


def _split(groups: Array, fraction: Decimal, seed: int) -> tuple[Array, Array]:
    """Hold back the same share of each class, but never all of one."""
    kept = groups != LEFT_OUT
    if not kept.any():
        raise InputError("every row has a missing cell. Fill them in, or ignore that column.")
    held = np.zeros(len(groups), bool)
    if fraction:
        shuffled = permutation(stream(seed, Purpose.SPLIT), len(groups))
        for group in np.flatnonzero(np.bincount(groups[kept])):
            rows = shuffled[groups[shuffled] == group]
            held[rows[: min(round(fraction * len(rows)), len(rows) - 1)]] = True
        if not held.any():
            raise InputError(f"test_fraction = {fraction} holds back no row. Raise it, or use 0.")
    return np.flatnonzero(kept & ~held), np.flatnonzero(held)


def _encode(
    column: Column, index: int, heading: str, method: str, train: Array
) -> list[tuple[Feature, Array, int]]:
    """Return each feature that a column becomes, with its integers and their decimals."""
    if isinstance(column, Names):
        seen = distinct(column.codes[train]).tolist()
        limits.within(len(seen), limits.CATEGORIES, f"categories in {heading}", "Ignore it.")
        limits.within(len(seen) * len(column), limits.CELLS, "encoded cells", "Use fewer rows.")
        features = (Feature(f"{heading}={column.names[c]}", index, column.names[c]) for c in seen)
        return [(f, column.codes == code, 0) for f, code in zip(features, seen, strict=True)]
    if method == "none":
        return [(Feature(heading, index), column.integers, column.decimals)]
    fitted = fit(method, column, train)
    present = np.where(column.missing, column.integers[train[0]], column.integers)
    return [(Feature(heading, index, None, fitted), fitted.of_column(present), DECIMALS)]
