"""`train`, `classify` and `spot`, as a user or a script calls them."""

import json
import subprocess
import sys

import pytest

from kinegest import STARTER_MODEL, Joint, load_model, save_model, train
from kinegest.profile import Profile
from kinegest.storage.formats import write_take, write_takes
from kinegest.synthetic import Script, gesture_take, pose_take
from movements import LEFT_HAND, gesture, joined, only, without


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, kinegest):
    monkeypatch.chdir(tmp_path)
    takes = {"push": gesture("push", hand="left").takes, "[b]wave": gesture("wave").takes}
    write_takes(tmp_path / "takes", takes)
    script = Script(seed=4).stand(1).gesture("wave").stand(1).gesture("push", hand="left").stand(1)
    write_take(tmp_path / "stream.csv", script.take())
    assert kinegest("train", "takes", "--out", "m").exit_code == 0
    return script.take()


def lines(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_spot_prints_a_json_line_a_detection(kinegest, files):
    events = lines(kinegest("spot", "m", "stream.csv", "--json"))
    assert [event["label"] for event in events] == ["[b]wave", "push"]
    assert events == [vars(each) | {"person": 0} for each in load_model("m").spot(files)]


def test_classify_prints_a_json_line_a_file_in_order(kinegest, tmp_path):
    write_take(tmp_path / "a.csv", gesture_take("wave", seed=9))
    write_take(tmp_path / "b.csv", gesture_take("circle_clockwise"))
    known, unknown = lines(kinegest("classify", "m", "a.csv", "b.csv", "--json"))
    assert known["best"] == known["label"] == "[b]wave" and known["confidence"] > 0.5
    assert unknown["best"] and unknown["label"] is None and unknown["confidence"] < 0.5
    table = kinegest("classify", "m", "a.csv", "b.csv").stdout
    assert "[b]wave" in table and "accepted" in table and "refused" in table


def test_explain_adds_the_near_misses(kinegest, tmp_path):
    save_model(train([gesture("swipe_left")]), "n")
    write_take(tmp_path / "small.csv", joined(gesture_take("swipe_left", size=0.3, seed=9)))
    assert "No gesture found" in kinegest("spot", "n", "small.csv").stdout
    assert "Too small" in kinegest("spot", "n", "small.csv", "--explain").stdout
    [miss] = lines(kinegest("spot", "n", "small.csv", "--explain", "--json"))
    assert (miss["label"], miss["best"], miss["reason"]) == (None, "swipe_left", "too small")


def test_negatives_take_several_files(kinegest, tmp_path):
    write_take(tmp_path / "idle.csv", Script().stand(1).take())
    kinegest("train", "takes", "--negatives", "idle.csv", "stream.csv", "--out", "n")
    assert len(load_model("n").negatives) == 2
    assert lines(kinegest("spot", "n", "stream.csv", "--json")) == []


def test_settings_are_given_by_name(kinegest, tmp_path):
    write_take(tmp_path / "takes" / "up" / "1.csv", pose_take("hands_up"))
    flags = "--pose up --either-hand push --sensitivity 1.5 --classifier dtw --set band=2"
    assert kinegest("train", "takes", "--out", "n", *flags.split()).exit_code == 0
    model = load_model("n")
    settings = {gesture.name: gesture.settings for gesture in model.gestures}
    assert settings["up"].pose and settings["push"].either_hand and not settings["push"].pose
    assert (model.sensitivity, model.classifier_name, model.options) == (1.5, "dtw", {"band": 2})


def test_a_profile_is_trained_with_its_own_settings(kinegest, tmp_path):
    with Profile(tmp_path / "profile", write=True) as profile:
        profile.add_takes("wave", gesture("wave").takes)
        profile.set_classifier("dtw", {"band": 2})
    assert kinegest("train", "profile", "--out", "n").exit_code == 0
    model = load_model("n")
    assert (model.labels, model.classifier_name, model.options) == (("wave",), "dtw", {"band": 2})


def test_a_stream_without_some_joints_warns(kinegest, tmp_path, files):
    write_take(tmp_path / "right.csv", without(files, LEFT_HAND))
    result = kinegest("spot", "m", "right.csv", "--json")
    assert [event["label"] for event in lines(result)] == ["[b]wave"]
    assert "push" in result.stderr


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("train nowhere --out new", "nowhere"),
        ("train hollow --out new", "hollow"),
        ("train takes --out new --classifier oracle", "Choose from: cnc"),
        ("train takes --out new --pose nod", "No gesture 'nod'"),
        ("train takes --out new --negatives empty.csv", "empty.csv"),
        ("train takes --out hollow", "hollow: cannot be written"),
        ("spot nowhere stream.csv", "nowhere"),
        ("spot stream.csv stream.csv", "stream.csv"),
        ("spot m empty.csv", "empty.csv"),
        ("spot m head.csv", "head.csv: Every gesture needs a joint"),
        ("classify m head.csv", "head.csv: Every gesture needs a joint"),
        ("classify m stream.csv broken.csv", "broken.csv, line 3"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(kinegest, tmp_path, files, command, words):
    (tmp_path / "hollow").mkdir()
    (tmp_path / "empty.csv").touch()
    (tmp_path / "broken.csv").write_bytes(b"head_x,head_y,head_z\n1,1,1\n1,two,1\n")
    write_take(tmp_path / "head.csv", only(files, [Joint.HEAD]))
    before = set(tmp_path.iterdir())
    result = kinegest(*command.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr and len(result.stderr.splitlines()) == 1
    assert set(tmp_path.iterdir()) == before


def test_spotting_ready_gestures_needs_neither_qt_nor_scikit_learn():
    arguments = ["-X", "importtime", "-m", "kinegest_app", "spot", str(STARTER_MODEL), "stream.csv"]
    run = subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    assert b"numba" in run.stderr
    assert b"sklearn" not in run.stderr and b"PySide6" not in run.stderr
