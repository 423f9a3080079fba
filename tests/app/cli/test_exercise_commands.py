"""Exercises from the command line, as docs/exercises.md shows them. The person is synthetic."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from kinegest import write_take
from kinegest.exercises.history import ExerciseHistory
from kinegest.storage.formats import write_takes
from manual import blocks, read_page
from session.rig import make_profile
from workouts import acted, exercise, repetition, squat, still


@pytest.fixture(autouse=True)
def session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = repetition(3), repetition(2, 0.7), repetition(2, 1, 2)
    write_take("session.csv", acted(squat, *made, still(60)))


def test_train_and_spot_give_each_repetitions_figures(kinegest):
    write_takes(Path("takes"), {"squat": exercise(squat).takes})
    (lines,) = blocks(read_page("docs/exercises.md"), "sh")
    _, spotted = (kinegest(*shlex.split(line)[1:]).stdout for line in lines.splitlines())
    found = [json.loads(line) for line in spotted.splitlines()]
    figures = [each[name] for each in found for name in ("duration_s", "depth", "hold_s")]
    assert figures == pytest.approx([3, 1, 0, 4, 1, 2], abs=0.25)
    assert "knee_left" in found[0]["range_deg"]
    assert "depth" in kinegest("spot", "squat.kgm", "session.csv").stdout


def test_what_run_has_counted_outlives_a_kill(tmp_path):
    profile = make_profile(tmp_path / "profile", [exercise(squat)])
    run = "run", "--profile", profile, "--source", "replay:session.csv", "--speed", "8", "--json"
    command = [sys.executable, "-m", "kinegest_app", *run]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        printed = [json.loads(process.stdout.readline()) for _ in range(3)]
        process.kill()
    (day,) = ExerciseHistory(profile).days("squat")
    assert (day.repetitions, day.longest_hold_s) == (3, printed[2]["hold_s"])
