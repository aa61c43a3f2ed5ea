"""Every lesson's claims hold, and its trace is pinned in traces/."""

import hashlib
import json
from pathlib import Path

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension

from simulator.scenario.files import catalogue
from simulator.scenario.model import Scenario
from simulator.trace.export import TraceFile, json_chunks
from tests.samples import run

TRACES = Path(__file__).parent.parent / "traces"
LESSONS = [entry.name for entry in catalogue()]
PINNED_WHOLE, STRETCH = 500, 120  # events


@pytest.fixture
def pinned(snapshot):
    """The files in traces/ are the snapshots themselves."""

    def named(name):
        class InTraces(SingleFileSnapshotExtension):
            file_extension = "json"

            @classmethod
            def dirname(cls, *, test_location):
                return str(TRACES)

            @classmethod
            def get_snapshot_name(cls, *, test_location, index=0):
                return name

        return snapshot.use_extension(InTraces)

    return named


@pytest.mark.parametrize("name", LESSONS)
def test_claims_notes_and_tries_hold(perceptron, name):
    done = perceptron("verify", name)
    assert done.status == 0 and "hold" in done.out, done


def test_the_course_is_in_order_and_each_lesson_is_whole():
    assert [entry.number for entry in catalogue()] == list(range(1, len(LESSONS) + 1))
    for name in LESSONS:
        lesson = run(name).scenario.lesson
        assert lesson.teaches and lesson.intro and lesson.closing and lesson.notes, name


@pytest.mark.snapshot
@pytest.mark.parametrize("name", LESSONS)
def test_trace(pinned, name):
    trace = run(name)
    assert b"".join(
        json_chunks(trace if len(trace) <= PINNED_WHOLE else trace[:STRETCH])
    ) == pinned(name)


@pytest.mark.snapshot
def test_digests_of_long_traces(pinned):
    """Hashing ten million events would take too long, so take 40 stretches from start to stop."""
    digests = {}
    for name in LESSONS:
        trace, digest = run(name), hashlib.sha256()
        if len(trace) > PINNED_WHOLE:
            for part in range(40):
                start = (len(trace) - STRETCH) * part // 39
                digest.update(
                    json.dumps(
                        [r for rs in trace[start : start + STRETCH].records() for r in rs]
                    ).encode()
                )
            digests[name] = {"events": len(trace), "sha256": digest.hexdigest()}
    assert json.dumps(digests, indent=2).encode() + b"\n" == pinned("digests")


@pytest.mark.snapshot
@pytest.mark.parametrize(
    ("name", "model"), [("scenario.schema", Scenario), ("trace.schema", TraceFile)]
)
def test_schema(pinned, name, model):
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | model.model_json_schema()
    assert json.dumps(schema, indent=2, ensure_ascii=False).encode() + b"\n" == pinned(name)
