"""Scenarios that differ from another by one label, one point or one weight."""

from collections.abc import Sequence
from typing import Any

from simulator.basics.errors import InputError, suggestion
from simulator.basics.numerals import decimal_text, exact, is_numeral
from simulator.basics.text import listed
from simulator.scenario.changes import change
from simulator.scenario.dataset import with_rows
from simulator.scenario.model import Scenario
from simulator.trace.events import Edit
from simulator.trace.moment import Moment


def with_weight(moment: Moment, name: str, value: object) -> Scenario:
    """Set a parameter by hand at the next gap between two visits, and train on from there."""
    machine, training = moment.machine, moment.machine.scenario.training
    parameter = machine.layout.name(machine.layout.place(name))
    started = moment.visit is not None and not isinstance(moment.event, Edit)
    epoch, step = divmod(moment.visits_done + started, len(machine.rows))
    if not training.learn:
        raise InputError("this run does not learn. Change its start instead, as in weights=1,2.")
    edit = {"epoch": epoch + 1, "step": step + 1, "parameter": parameter, "value": exact(value)}
    changes: dict[str, Any] = {"edits": (*training.edits, edit)}
    if epoch >= training.epochs:  # an edit at the very end needs epochs to train on in
        changes["epochs"] = epoch + min(training.epochs, 100)
    return change(machine.scenario, changes)


def with_label(scenario: Scenario, row: int, label: str) -> Scenario:
    """Give a row, counted from 1, another target."""
    inputs, targets, kept = _rows(scenario)
    targets[_index(row, inputs)] = _target(scenario, label)
    return change(scenario, {"inputs": inputs, "targets": targets, **kept})


def with_point(
    scenario: Scenario, cells: Sequence[object], label: str | None = None, row: int | None = None
) -> Scenario:
    """Add a row with a label, or move the row with this number."""
    inputs, targets, kept = _rows(scenario)
    scenario.dataset.encode(cells)
    if row is not None:
        inputs[_index(row, inputs)] = list(cells)
    else:
        inputs.append(list(cells))
        targets.append(_target(scenario, label or ""))
        if isinstance(order := scenario.training.order, tuple):
            kept["order"] = (*order, len(inputs))
    return change(scenario, {"inputs": inputs, "targets": targets, **kept})


def _rows(scenario: Scenario) -> tuple[list[Any], list[Any], dict[str, Any]]:
    data = with_rows(scenario.data)
    assert data.inputs is not None and data.targets is not None
    inputs = [[row] if data.inputs.flat else row for row in data.inputs.texts()]
    kept: dict[str, Any] = {"true_line": data.true_line}
    if scenario.dataset.classes and data.positive is None:
        kept["classes"] = scenario.dataset.classes  # even if one of them loses its last row
    return inputs, data.targets.texts(), kept


def _index(row: int, rows: list[Any]) -> int:
    if not 1 <= row <= len(rows):
        raise InputError(f"there is no row {row:,}. Choose from 1 to {len(rows):,}.")
    return row - 1


def _target(scenario: Scenario, label: str) -> Any:
    targets = with_rows(scenario.data).targets
    assert targets is not None
    if not scenario.dataset.classes:
        return exact(label) if targets.flat else [exact(part) for part in label.split(",")]
    names = (
        scenario.dataset.classes if scenario.data.positive is None else sorted({*targets.texts()})
    )
    wanted = decimal_text(exact(label)) if is_numeral(label) else label.strip().casefold()
    for name in filter(None, names):
        if name.casefold() == wanted:
            return name
    raise InputError(
        f"{label!r} is no class.{suggestion(label, names)} Choose {listed(names, 'or')}."
    )
