"""The committed recordings and model are what their scripts make."""

import csv
import runpy

import numpy as np
import pytest

from kinegest.gesture import SIGN_NAMES
from kinegest.recognition.model import train
from kinegest.recognition.model_file import load_model
from kinegest.recognition.starter import starter_gestures
from kinegest.storage.formats import read_take
from kinegest.storage.places import DEMO_PROMPTS, DEMO_SESSION, STARTER_MODEL, STARTER_TAKES
from kinegest.synthetic import GESTURES, STYLES


@pytest.fixture(scope="module")
def recipe():
    return runpy.run_path(str(DEMO_SESSION.with_name("make.py")))


def test_the_recordings_match_the_generator_and_say_so(recipe):
    made = dict(recipe["starter_takes"]())
    assert set(STARTER_TAKES.rglob("*.csv")) == set(made)
    for path, take in {**made, DEMO_SESSION: recipe["demo"]().take()}.items():
        stored = read_take(path)
        np.testing.assert_allclose(stored.points, take.points, atol=1e-4, err_msg=str(path))
        np.testing.assert_allclose(stored.times, take.times, atol=1e-4, err_msg=str(path))
        assert path.read_bytes().startswith(b"# Synthetic")


def test_the_prompts_match_the_demo_and_cover_every_gesture(recipe):
    rows = list(csv.DictReader(DEMO_PROMPTS.read_text(encoding="utf-8").splitlines()))
    prompts = recipe["demo"]().prompts
    assert [row["label"] for row in rows] == [prompt.label for prompt in prompts]
    spans = [(float(row["start"]), float(row["end"])) for row in rows]
    np.testing.assert_allclose(spans, [prompt[:2] for prompt in prompts], atol=1e-4)
    assert {prompt.label for prompt in prompts} == set(GESTURES)
    assert DEMO_SESSION.stat().st_size < 2_000_000


def test_the_starter_model_holds_the_ready_gestures_and_no_take():
    stored, fresh = load_model(STARTER_MODEL), train(starter_gestures())
    assert [(each.name, each.settings.ready, each.takes) for each in stored.gestures] == [
        (name, name, ()) for name in (*sorted(STYLES), *SIGN_NAMES)
    ]
    demo = read_take(DEMO_SESSION)
    assert stored.spot(demo) == fresh.spot(demo) != []
