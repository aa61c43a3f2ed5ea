"""Whole processes, from start to exit."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.timing import COMMAND, Result, best_of, process, script

_FIT = "from sklearn.linear_model import Perceptron\n"
_AND = _FIT + "print(Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]).coef_)"
_LINE = (
    _FIT
    + """import numpy as np
x = np.random.default_rng(0).integers(0, 401, (500, 2))
y = x[:, 1] > 1.2 * x[:, 0] + 50
print(Perceptron(eta0=0.00001, max_iter=10001, tol=None, shuffle=False).fit(x, y).score(x, y))"""
)
_TABLE = (
    _FIT
    + """import pandas as pd
from sklearn.preprocessing import StandardScaler
table = pd.read_csv({path!r})
x, y = StandardScaler().fit_transform(table.drop(columns="label")), table["label"]
print(Perceptron(max_iter=20, tol=None).fit(x, y).score(x, y))"""
)
_PEER = "a scikit-learn script"


def processes():
    for lesson, source, at_least in (("and", _AND, 4), ("line", _LINE, 2)):
        times = best_of(process(*COMMAND, "run", lesson), script(source), repeats=9)
        yield Result(f"`perceptron run {lesson}`", _PEER, *times, at_least=at_least)


def _write_table(path, rows):
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, 20)) * random.uniform(0.5, 50, 20)
    label = x / x.std(axis=0) @ random.normal(size=20) + random.normal(size=rows) > 0
    header = ",".join([*(f"f{n}" for n in range(20)), "label"])
    np.savetxt(
        path, np.column_stack([x, label]), ["%.4f"] * 20 + ["%d"], ",", header=header, comments=""
    )


def tables():
    with TemporaryDirectory() as folder:
        for rows, repeats, target in ((100_000, 5, 1), (1_000_000, 2, None)):
            path = Path(folder, "table.csv")
            _write_table(path, rows)
            ours = process(*COMMAND, "run", path, "--epochs", 20)
            times = best_of(ours, script(_TABLE.format(path=str(path))), repeats=repeats)
            yield Result(
                f"`run` on a {rows:,} x 20 CSV, 20 epochs",
                "pandas and scikit-learn",
                *times,
                at_least=target,
            )


def marking():
    with TemporaryDirectory() as name:
        sheets, handed_in = Path(name, "sheets"), Path(name, "in")
        subprocess.run(
            [*COMMAND, "worksheet", "and", "--variants", "200", "-o", sheets],
            check=True,
            capture_output=True,
        )
        handed_in.mkdir()
        for number, key in enumerate(sorted(sheets.glob("teacher/*-key.csv"))):
            lines = key.read_text().splitlines()
            lines[3] += "7" * (number % 2 == 0)  # half have a slip, which is the slowest to explain
            (handed_in / key.name).write_text("\n".join(lines))
        one = process(
            *COMMAND,
            "check",
            sheets / "teacher/variant-001.toml",
            handed_in / "variant-001-key.csv",
        )
        times = best_of(process(*COMMAND, "check", sheets, handed_in), one, repeats=3)
        yield Result("`check` on 200 tables and variants", "on one", *times, at_most=10)
