"""Recordings served by the stand-ins give the events that `kinegest spot` finds in them."""

import gzip
import json
from functools import cache

import numpy as np
import pytest

from kinegest.gesture import Gesture
from kinegest.recognition.engine import Engine
from kinegest.recognition.model import train
from kinegest.recognition.model_file import load_model, save_model
from kinegest.skeleton import Joint, Take
from kinegest.storage.formats import read_recording, read_take, write_take
from kinegest.storage.places import DEMO_SESSION, STARTER_MODEL
from kinegest.synthetic import Script, gesture_take
from stand_ins.feed import AZURE_JOINTS, RECORD, azure_records, v1_records

TAUGHT = ["swipe_left", "swipe_up", "circle_clockwise", "push"]


def events_of(frames, model):
    engine = Engine(model)
    return [found for frame in frames for found in engine.step(frame).detections]


@pytest.fixture
def as_spotted(kinegest):
    """The labels that the frames give, once they are seen to be `spot`'s events for the file."""
    loaded = cache(load_model)

    def compare(frames, model_path, path):
        live = events_of(frames, loaded(model_path))
        printed = kinegest("spot", model_path, path, "--json").stdout
        spotted = [json.loads(line) for line in printed.splitlines()]
        assert [found.label for found in live] == [event["label"] for event in spotted]
        for found, event in zip(live, spotted, strict=True):
            for field in ("time", "start", "end", "confidence"):
                assert getattr(found, field) == pytest.approx(event[field], abs=2e-3)
        return [found.label for found in live]

    return compare


def test_the_demo(kinect, as_spotted, tmp_path):
    take = read_recording(DEMO_SESSION).take()
    take = Take(take.points, take.times.round(3))  # The v1 counts milliseconds.
    write_take(tmp_path / "demo.csv", take)
    frames = kinect.play(kinect.records_of(take.frames()))
    assert len(as_spotted(frames, STARTER_MODEL, tmp_path / "demo.csv")) > 3


def rebuilt(take, trunk, hand, head):
    """The same movement with other lengths, as shares of a Kinect v2's."""
    points = take.points.copy()
    chest = points[:, [Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT]].mean(axis=1)
    hips = [Joint.HIP_LEFT, Joint.HIP_RIGHT]
    points[:, hips] += (trunk - 1) * (points[:, hips].mean(axis=1) - chest)[:, None]
    points[:, Joint.HEAD] += (head - 1) * (points[:, Joint.HEAD] - chest)
    hands, wrists = [Joint.HAND_LEFT, Joint.HAND_RIGHT], [Joint.WRIST_LEFT, Joint.WRIST_RIGHT]
    points[:, hands] += (hand - 1) * (points[:, hands] - points[:, wrists])
    return Take(points, take.times)


def test_what_is_taught_on_one_model_fires_on_the_others(v1, azure):
    # The proportions are the medians of real recordings; the movements are synthetic.
    through = {
        "v2": lambda take: list(take.frames()),
        "v1": lambda take: v1.play(v1_records(rebuilt(take, 0.75, 1.2, 1.2).frames())),
        "azure": lambda take: azure.play(azure_records(rebuilt(take, 1.1, 1.6, 0.8).frames())),
    }
    script = Script(seed=9).stand(1)
    for name in TAUGHT:
        script.gesture(name).stand(1)
    sessions = [seen_by(script.take()) for seen_by in through.values()]
    shown = [gesture_take(name, seed=seed) for name in TAUGHT for seed in range(2)]
    ends = np.cumsum([len(take) for take in shown])
    lesson = Take(np.concatenate([take.points for take in shown]))
    for sensor, seen_by in through.items():
        seen = Take.of_bodies((frame.time, frame.bodies[0]) for frame in seen_by(lesson))
        takes = [seen[end - len(take) : end] for take, end in zip(shown, ends, strict=True)]
        model = train([Gesture(name, takes[2 * n : 2 * n + 2]) for n, name in enumerate(TAUGHT)])
        for frames in sessions:
            assert [found.label for found in events_of(frames, model)] == TAUGHT, sensor


def test_real_recordings_of_a_kinect_v1(v1, real_data, as_spotted, tmp_path):
    person = real_data / "people" / "utd" / "s5"
    folders = sorted(person.iterdir())
    gestures = [Gesture(each.name, [read_take(each / "1.csv.gz")]) for each in folders[:8]]
    save_model(train(gestures), tmp_path / "taught.kgm")
    labels = []
    for folder in folders:
        frames = v1.play(v1_records(read_recording(path := folder / "2.csv.gz").frames()))
        for model in STARTER_MODEL, tmp_path / "taught.kgm":
            labels += as_spotted(frames, model, path)
    assert len(labels) > 3


@pytest.mark.parametrize("name", ["3d_hand_movement", "squatting", "walking"])
def test_real_output_of_the_azure_kinects_tracker(azure, real_data, as_spotted, tmp_path, name):
    with gzip.open(real_data / "azure" / f"joint_synchronization_{name}.csv.gz", "rt") as file:
        titles, table = next(file).strip().split(";"), np.loadtxt(file, delimiter=";")
    assert titles[2::4] == [f"{joint} (c)" for joint in AZURE_JOINTS]
    joints = table[:, 2:].reshape(-1, 32, 4)
    records = np.zeros(len(table), RECORD)
    records["time_us"], records["n_bodies"], records["up"] = table[:, 0], 1, (0, -1, 0)
    body = records["bodies"][:, 0]
    body["id"], body["joints"]["state"] = table[:, 1], joints[..., 0]
    body["joints"]["position"] = joints[..., 1:]
    frames = azure.play(records)
    assert all(np.isfinite(frame.bodies[0].points).all() for frame in frames)

    # The same file in our layout, by the joints' names. The head is between the ears.
    named = dict(zip(AZURE_JOINTS, joints[..., 1:].swapaxes(0, 1), strict=True))
    named["HEAD"] = (named["EAR_LEFT"] + named["EAR_RIGHT"]) / 2
    ours = [joint for joint in Joint if joint.name in named]
    points = np.stack([named[joint.name] for joint in ours], axis=1) / (-1000, -1000, 1000)
    take = Take.of_joints(ours, points, (table[:, 0] - table[0, 0]) / 1e6)
    write_take(tmp_path / "take.csv", take)
    pieces = [Gesture(f"piece {start}", [take[start : start + 45]]) for start in (150, 250)]
    save_model(train(pieces), tmp_path / "taught.kgm")
    as_spotted(frames, STARTER_MODEL, tmp_path / "take.csv")
    assert as_spotted(frames, tmp_path / "taught.kgm", tmp_path / "take.csv")
