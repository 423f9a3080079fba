"""The starter takes of either release become ready gestures, and all that the user did stays."""

import hashlib
import json
import zipfile
from pathlib import Path

import pytest

from kinegest import GestureSettings, load_model, read_take, read_takes, save_model, train
from kinegest.gesture import Gesture
from kinegest.profile import Profile, import_profile
from kinegest.recognition.starter import ready_movements
from kinegest.storage.archive import write_archive
from kinegest.storage.formats import take_to_csv
from kinegest.storage.old_starters import without_starter_takes
from kinegest.storage.places import DEMO_SESSION, STARTER_MODEL

HERE = Path(__file__).parent
FIRST = {
    name: [*map(take_to_csv, takes)]
    for name, takes in read_takes(HERE / "inputs-v1/starter").items()
}
OWN = take_to_csv(read_take(HERE / "inputs-v1/swipe_left.csv"))
with zipfile.ZipFile(HERE / "model-v2.kgm") as archive:
    SECOND_SWIPE_UP = archive.read("takes/0.csv")


def old_file(gestures, path):
    """A model or an exported profile of version 1, of (name, takes' contents, settings)."""
    is_model, members, entries = path.suffix == ".kgm", {}, []
    for name, takes, settings in gestures:
        files = [f"{hashlib.sha256(take).hexdigest()[:16]}.csv" for take in takes]
        members |= {f"takes/{file}": take for file, take in zip(files, takes, strict=True)}
        named = [f"takes/{file}" for file in files] if is_model else files
        entries.append({"name": name, "takes": named, "settings": {"either_hand": True} | settings})
    manifest = {"version": 1, "gestures": entries, "negatives": [], "classifier": "cnc"}
    manifest |= {"options": {}, "sensitivity": 1.0} | ({"seed": 0} if is_model else {"name": "old"})
    listing = {"model.json" if is_model else "profile.json": json.dumps(manifest).encode()}
    write_archive(path, listing | members)
    return path


@pytest.fixture(params=["model", "exported", "folder"])
def opened(request, tmp_path):
    def open_(gestures):
        if request.param == "model":
            return load_model(old_file(gestures, tmp_path / "old.kgm")).gestures
        exported = old_file(gestures, tmp_path / "old.kgp")
        if request.param == "exported":
            return Profile(import_profile(exported)).gestures
        with zipfile.ZipFile(exported) as unpacked:
            unpacked.extractall(tmp_path / "old")
        return Profile(tmp_path / "old").gestures

    return lambda gestures: [(g.name, len(g.takes), g.settings) for g in open_(gestures)]


def ready(name, **settings):
    return GestureSettings(**{"ready": name, "either_hand": True} | settings)


def test_the_first_releases_starters_are_todays(opened):
    assert opened([(name, takes, {}) for name, takes in FIRST.items()]) == [
        (each.name, 0, each.settings) for each in ready_movements()
    ]


def test_its_model_fires_in_the_demo_as_todays_does(tmp_path):
    old = old_file([(name, takes, {}) for name, takes in FIRST.items()], tmp_path / "old.kgm")
    demo = read_take(DEMO_SESSION)
    assert load_model(old).spot(demo) == load_model(STARTER_MODEL).spot(demo) != []


def test_what_the_user_did_stays(opened):
    trimmed = FIRST["wave"][0].rsplit(b"\n", 3)[0] + b"\n"
    assert opened(
        [
            ("next", [*FIRST["swipe_left"][:2], OWN], {"sensitivity": 1.4, "either_hand": False}),
            ("wave", [trimmed], {}),
            ("volume", FIRST["swipe_up"], {"dial": True}),
            ("either", [FIRST["push"][0], FIRST["swipe_down"][0]], {}),
        ]
    ) == [
        ("next", 1, ready("swipe_left", sensitivity=1.4, either_hand=False)),
        ("wave", 1, ready(None)),
        ("volume", 3, ready(None, dial=True)),
        ("either", 2, ready(None)),
    ]


@pytest.mark.parametrize(("stored", "now"), [(0.7, 1), (0.5, 0.5), (1.3, 1.3)])
def test_the_sensitivity_that_came_with_the_takes_becomes_1(stored, now):
    for content in (SECOND_SWIPE_UP, SECOND_SWIPE_UP.replace(b"\n", b"\r\n")):
        settings = GestureSettings(sensitivity=stored)
        assert without_starter_takes(["a"], settings, {"a": content}.get) == (
            (),
            GestureSettings(ready="swipe_up", sensitivity=now),
        )


def test_the_same_takes_stay_takes_in_a_model_of_today(tmp_path):
    takes = read_takes(HERE / "inputs-v1/starter")["push"]
    save_model(train([Gesture("push", takes)]), tmp_path / "new.kgm")
    (push,) = load_model(tmp_path / "new.kgm").gestures
    assert (len(push.takes), push.settings.ready) == (3, None)
