"""What the third release saved opens whole, for good. Every take and input is synthetic.

`push` is a ready gesture, and `back` is one that was renamed and given a take. `grab` and `victory`
are made with the fingers. The model of numbers is as a Wekinator patch recorded it.
"""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from kinegest import GestureSettings, Values, load_model, read_take, save_model
from kinegest.control.bindings.file import BindingsFile
from kinegest.profile import Profile, import_profile
from puppet import Puppet, apart
from senders import fired, stroked

HERE = Path(__file__).parent
SESSION, HAND = (read_take(HERE / "inputs-v3" / name) for name in ("session.csv", "hand.csv"))
GESTURES = [
    ("push", 0, GestureSettings(ready="push", either_hand=True, least_size=0.3)),
    ("back", 1, GestureSettings(ready="swipe_left", sensitivity=0.9)),
    ("zed", 2, GestureSettings(sensitivity=1.2, limbs=("right_arm",), least_size=0.5)),
    ("hands up", 1, GestureSettings(pose=True, dwell_s=1.5)),
    ("volume", 1, GestureSettings(dial=True, follows=True)),
    ("grab", 2, GestureSettings()),
    ("victory", 2, GestureSettings(pose=True, dwell_s=0.5)),
]
BINDINGS = [
    {"gesture": "zed", "keys": "page_down"},
    {"value": "volume", "osc": "127.0.0.1:9000/volume"},
]


@pytest.fixture(params=["folder", "exported"])
def folder(request, tmp_path):
    if request.param == "exported":
        return import_profile(HERE / "profile-v3.kgp")
    with zipfile.ZipFile(HERE / "profile-v3.kgp") as archive:
        archive.extractall(tmp_path / "profile")
    return tmp_path / "profile"


def listed(gestures):
    return [(each.name, len(each.takes), each.settings) for each in gestures]


def check_it_works(model):
    assert [each.label for each in model.spot(SESSION)] == ["push", "back", "zed", "hands up"]
    assert [each.label for each in model.spot(HAND)] == ["grab", "victory"]
    values = Values(["volume"], model)
    for frame in Puppet(**apart(0)).wait(0.5).move(1, **apart(0.7)).wait(0.5).frames:
        read = values.read(frame.time, frame.bodies[0])
    assert read["volume"] == pytest.approx(0.7, abs=0.05)


def test_a_model_opens_whole_and_works_also_when_saved_again(tmp_path):
    old = load_model(HERE / "model-v3.kgm")
    save_model(old, tmp_path / "again.kgm")
    for model in (old, load_model(tmp_path / "again.kgm")):
        assert listed(model.gestures) == GESTURES
        assert (model.classifier_name, model.options) == ("cnc", {"nets": 3})
        assert (len(model.negatives), model.sensitivity, model.seed) == (1, 1.1, 4)
        check_it_works(model)


def test_a_profile_opens_whole_and_works_also_after_a_change(folder):
    before = Profile(folder)
    with Profile(folder, write=True) as writer:
        writer.switch("圆", True)
        writer.switch("圆", False)
    ring = ("圆", 1, GestureSettings(start_anywhere=True, either_hand=True))
    for profile in (before, Profile(folder)):
        assert (profile.name, profile.warnings) == ("profile-v3", ())
        assert listed(profile.gestures) == [*GESTURES, ring]
        assert not profile.is_on("圆")
        assert (profile.classifier, profile.options) == ("cnc", {"nets": 3})
        assert (len(profile.negatives), profile.sensitivity) == (1, 1.1)
        bindings = BindingsFile(profile.bindings_path).load()
        assert [each.table() for each in bindings.entries] == BINDINGS
        check_it_works(profile.train())


def test_a_model_of_plain_numbers_still_answers_its_patch():
    model = load_model(HERE / "model-v3-5-numbers.kgm")
    strokes = json.loads((HERE / "inputs-v3/strokes.json").read_text(encoding="utf-8"))
    assert model.gestures[0].takes[0].rig.n_numbers == 5
    assert fired(model, stroked([*map(np.array, strokes)])) == ["output_2", "output_1"]
