"""Taught gestures: what the classifier decides, and which limbs count."""

from dataclasses import replace

import numpy as np
import pytest

from kinegest import Gesture, GestureSettings, Joint, Take, train
from kinegest.events import Reason
from kinegest.recognition.classifiers.registry import LIVE_CLASSIFIERS, make_classifier
from kinegest.synthetic import Script, pose_take
from movements import fired, gesture, refusals

LEFT_ARM = [Joint.ELBOW_LEFT, Joint.WRIST_LEFT, Joint.HAND_LEFT, Joint.HAND_TIP_LEFT]
ZED = [(-0.2, 0.2), (0.2, 0.2), (-0.2, -0.2), (0.2, -0.2)]


def drawn(path, seed=9, **manner):
    return Script(seed=seed).stand(1).path(path, **manner).stand(1.5).take()


def with_left_arm_of(other, take):
    points = take.points.copy()
    points[:, LEFT_ARM] = other.points[np.arange(len(take)).clip(max=len(other) - 1)][:, LEFT_ARM]
    return Take(points, take.times)


def squat(depth_m, seed):
    take = Script(seed=seed).stand(4).take()
    points, dip = take.points.copy(), np.sin(np.pi * ((take.clock - 1) / 1.6).clip(0, 1)) ** 2
    above = [joint for joint in Joint if not joint.name.startswith(("KNEE", "ANKLE", "FOOT"))]
    points[:, above, 1] -= depth_m * dip[:, None]
    return Take(points, take.times)


@pytest.mark.parametrize("name", LIVE_CLASSIFIERS)
def test_the_chosen_classifier_decides_what_fires(name, monkeypatch):
    gestures, stream = [gesture("zed", ZED)], drawn(ZED)
    assert fired(train(gestures, classifier=name), stream) == ["zed"]
    assert fired(train(gestures, classifier=name), drawn(ZED[::-1])) == []
    kind = type(make_classifier(name))
    learn = kind.machine

    def contrary(self, own, null):
        machine = learn(self, own, null)
        return machine._replace(weights=-np.abs(machine.weights), bias=-1.5, is_ratio=False)

    monkeypatch.setattr(kind, "machine", contrary)
    assert fired(train([gesture("zed", ZED)], classifier=name), stream) == []


@pytest.mark.parametrize(
    "other",
    [pose_take("hands_up"), pose_take("arms_out"), Script().fidget("drink", hand="left").take()],
    ids=["up", "out", "drinking"],
)
def test_a_gesture_of_one_arm_fires_whatever_the_other_does(other, starters):
    assert fired(train([gesture("zed", ZED)]), with_left_arm_of(other, drawn(ZED))) == ["zed"]
    swipe = Script(seed=9).stand(1).gesture("swipe_right").stand(1).take()
    assert fired(starters, with_left_arm_of(other, swipe)) == ["swipe_right"]


def test_with_one_arm_chosen_the_other_may_even_join_in():
    both = drawn(ZED, hand="both")
    assert fired(train([gesture("zed", ZED)]), both) == []
    assert fired(train([gesture("zed", ZED, limbs=("right_arm",))]), both) == ["zed"]


def test_a_limb_that_is_not_chosen_does_not_count_in_the_takes():
    model = train([gesture("zed", ZED, hand="both", limbs=("right_arm",))])
    assert fired(model, drawn(ZED)) == ["zed"]
    assert fired(model, drawn(ZED, hand="left")) == []


def test_a_pose_of_one_arm_minds_the_other_only_if_another_pose_needs_that():
    both, out = pose_take("arms_out", 3), pose_take("hands_up", 3)
    right = with_left_arm_of(Script().stand(3).take(), both)
    one, two = (
        Gesture(n, [t], GestureSettings(pose=True)) for n, t in (("one", right), ("two", both))
    )
    assert fired(train([one]), both) == fired(train([one]), with_left_arm_of(out, both)) == ["one"]
    assert [fired(train([one, two]), take) for take in (right, both)] == [["one"], ["two"]]


def test_half_a_squat_is_not_counted_under_a_least_size():
    usual = Gesture("squat", [squat(0.45, seed) for seed in range(2)])
    strict = train([replace(usual, settings=GestureSettings(least_size=0.8))])
    assert fired(train([usual]), squat(0.28, 9)) == fired(strict, squat(0.43, 9)) == ["squat"]
    assert fired(strict, squat(0.28, 9)) == []
    assert {each.reason for each in refusals(strict, squat(0.28, 9))} == {Reason.TOO_SMALL}
