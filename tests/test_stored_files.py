"""What users stored with version 1 still opens. These files are never rewritten."""

import json
import shutil
from pathlib import Path

import simulator
from simulator.marking.learner import Learner, Standing
from tests.samples import records

V1 = Path(__file__).parent / "fixtures" / "v1"


def test_a_scenario_gives_the_run_that_it_gave(perceptron):
    stored = json.loads((V1 / "perceptron.json").read_bytes())["events"]
    assert records(simulator.run(V1 / "scenario.toml")) == stored
    assert perceptron("verify", V1 / "scenario.toml").status == 0


def test_traces_open_whole():
    assert (
        records(simulator.open_trace(V1 / "perceptron.json"))
        == json.loads((V1 / "perceptron.json").read_bytes())["events"]
    )
    lines = (V1 / "network.jsonl").read_bytes().splitlines()[1:]
    assert records(simulator.open_trace(V1 / "network.jsonl")) == [*map(json.loads, lines)]


def test_progress():
    learner = Learner(Path(shutil.copy(V1 / "progress.sqlite", ".")))
    assert learner.standings() == {
        "hiking": Standing(10, True, 0, 0, 1),
        "and": Standing(9, False, 2, 1, 2),
    }
