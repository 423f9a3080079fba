import numpy as np
import pytest

from kinegest import Engine, Gesture, GestureSettings, Joint, KinegestError, Take, train
from kinegest.synthetic import Script, gesture_take, pose_take, still_take
from movements import LEGS, fired, gesture, joined, moved, only, without


@pytest.fixture(scope="module")
def model():
    poses = [gesture(name, pose=True) for name in ("arms_crossed", "hands_up")]
    return train([*poses, gesture("circle_clockwise")])


def test_a_pose_fires_once_until_it_is_left(model):
    script = Script(seed=5).stand(1).pose("arms_crossed", 5).stand(1).pose("arms_crossed", 2)
    script.gesture("circle_clockwise").pose("hands_up", 2).stand(1)
    assert fired(model, script.take()) == [prompt.label for prompt in script.prompts]


@pytest.mark.parametrize(("dwell_s", "expected"), [(1.0, ["hands_up"]), (3.0, [])])
def test_a_pose_waits_for_its_dwell_time(dwell_s, expected):
    model = train([gesture("hands_up", pose=True, dwell_s=dwell_s)])
    assert fired(model, Script(seed=5).stand(1).pose("hands_up", 2).stand(2).take()) == expected


def test_the_engine_says_which_pose_is_held(model):
    engine, stream = Engine(model), Script(seed=5).stand(1).pose("hands_up", 2).stand(1).take()
    held = [engine.step(frame).held_pose for frame in stream.frames()]
    assert held[0] is held[-1] is None
    assert 25 < held.count("hands_up") < 60


def test_a_pose_holds_turned_tilted_and_without_legs(model):
    stream = moved(pose_take("arms_crossed", 2, seed=5), yaw=40, pitch=20, scale=0.8)
    assert fired(model, without(stream, LEGS)) == ["arms_crossed"]


@pytest.mark.parametrize(
    "take",
    [
        still_take(2),
        Script().sit_down().stand(3).take()[-60:],
        only(pose_take("hands_up"), [Joint.HAND_LEFT]),
    ],
    ids=["standing", "sitting", "no head"],
)
def test_a_pose_may_not_resemble_rest(take):
    with pytest.raises(KinegestError, match="'idle' cannot be told from being at rest"):
        train([Gesture("idle", [take], GestureSettings(pose=True))])


def test_cut_takes_of_poses_and_movements_are_named(model):
    assert model.classify(pose_take("hands_up", seed=5)).label == "hands_up"
    assert model.classify(gesture_take("circle_clockwise", seed=5)).label == "circle_clockwise"
    assert model.classify(pose_take("arms_out", seed=5)).label is None
    assert model.classify(still_take(1)).label is None


def bent(take, lean_degrees=0, crouch_m=0):
    """The same person leaning forwards from the hips, or with the hips lowered between the feet."""
    points = take.points.copy()
    hips = points[:, [Joint.HIP_LEFT, Joint.HIP_RIGHT]].mean(axis=1, keepdims=True)
    upper = [joint for joint in Joint if joint not in LEGS and "HIP" not in joint.name]
    cos, sin = np.cos(np.radians(lean_degrees)), np.sin(np.radians(lean_degrees))
    turn = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    points[:, upper] = (points[:, upper] - hips) @ turn + hips
    points[:, [joint for joint in Joint if joint not in LEGS], 1] -= crouch_m
    points[:, [Joint.KNEE_LEFT, Joint.KNEE_RIGHT]] -= [0, crouch_m / 2, crouch_m]
    return Take(points, take.times)


TRUNK_POSES = {
    "lean": {"lean_degrees": 25},
    "bow": {"lean_degrees": 65},
    "crouch": {"crouch_m": 0.35},
}


@pytest.mark.parametrize("name", TRUNK_POSES)
def test_a_lean_a_bow_and_a_crouch_are_poses_however_long_they_are_held(name):
    def held(name, seconds, seed):
        return bent(Script(seed=seed).stand(seconds).take(), **TRUNK_POSES[name])

    model = train(
        [Gesture(each, [held(each, 2, 1)], GestureSettings(pose=True)) for each in TRUNK_POSES]
    )
    upright = Script(seed=5).stand(2).take()
    assert fired(model, joined(upright, held(name, 20, 5), upright)) == [name]
    assert fired(model, Script(seed=5).stand(2).sit_down().stand(4).take()) == []


def test_a_lean_with_the_arms_out_needs_the_lean():
    model = train([Gesture("lean", [bent(pose_take("arms_out"), 25)], GestureSettings(pose=True))])
    assert fired(model, bent(pose_take("arms_out", 3, seed=5), 25)) == ["lean"]
    assert fired(model, pose_take("arms_out", 3, seed=5)) == []
