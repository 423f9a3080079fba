"""Exercises, on synthetic repetitions whose figures are known."""

import numpy as np
import pytest
from scipy.interpolate import interp1d

from kinegest import Engine, Gesture, GestureSettings, Joint, KinegestError, Take, train
from kinegest.events import Reason
from kinegest.recognition.starter import starter_gestures
from kinegest.synthetic import Script
from workouts import (
    ARM,
    acted,
    bow,
    exercise,
    front_raise,
    repetition,
    side_raise,
    squat,
    still,
    twist,
    way,
)


@pytest.fixture(scope="module")
def model():
    return train([exercise(squat), exercise(side_raise)])


def events(model, take):
    steps = [*map(Engine(model).step, take.frames())]
    return [[each for step in steps for each in getattr(step, kind)] for kind in KINDS]


KINDS = "detections", "refusals"


def labels(model, take):
    return [each.label for each in model.spot(take)]


@pytest.mark.parametrize(
    ("seconds", "depth", "hold_s"), [(1, 1, 0), (3, 0.75, 0), (12, 1, 0), (2, 1.2, 4), (3, 1, 100)]
)
def test_a_repetition_has_its_true_figures(model, seconds, depth, hold_s):
    (found,) = model.spot(acted(side_raise, repetition(seconds, depth, hold_s)))
    assert (found.label, found.hand) == ("side_raise", "right")
    assert found.duration_s == pytest.approx(seconds + hold_s, abs=0.1 + 0.05 * seconds)
    assert (found.start, found.end) == pytest.approx((1, 1 + seconds + hold_s), abs=0.3)
    assert found.depth == pytest.approx(depth, abs=0.06)
    assert found.hold_s == pytest.approx(hold_s, abs=0.3)
    assert found.range_deg == {"shoulder_right": pytest.approx(90 * depth, abs=5)}


@pytest.mark.parametrize("posture", [bow, twist])
def test_the_trunk_may_be_held_bent_or_turned(posture):
    (found,) = train([exercise(posture)]).spot(acted(posture, repetition(2, 1, 20)))
    assert (found.depth, found.hold_s) == pytest.approx((1, 20), rel=0.1)
    assert found.range_deg["trunk"] == pytest.approx(50, abs=5)


def test_a_set_is_counted_once_a_repetition_with_no_pause_between(model):
    found, missed = events(model, acted(squat, *[repetition(1.5)] * 5))
    assert ([each.label for each in found], missed) == (["squat"] * 5, [])
    assert found[2].range_deg["knee_left"] == pytest.approx(100, abs=7)


def test_neither_one_way_nor_another_exercise_counts(model):
    assert labels(model, acted(squat, way(1, 0, 1), still(5, 1))) == []
    assert labels(model, acted(squat, still(3, 1), way(1, 1, 0), rest_s=0)) == []
    assert labels(model, acted(front_raise, repetition(), repetition())) == []


def test_a_shallow_one_is_told_so_and_counts_once_the_least_depth_is_lowered(model):
    shallow = acted(squat, repetition(2, 0.4))
    found, (missed,) = events(model, shallow)
    assert (found, missed.label, missed.reason) == ([], "squat", Reason.TOO_SHALLOW)
    assert labels(train([exercise(squat, least_depth=0.3)]), shallow) == ["squat"]


def test_a_shallow_one_in_the_middle_of_a_set_is_told(model):
    found, missed = events(model, acted(squat, repetition(), repetition(2, 0.4), repetition()))
    assert (len(found), [each.reason for each in missed]) == (2, [Reason.TOO_SHALLOW])


def test_a_command_during_a_hold_fires_at_once_and_the_hold_still_counts():
    hold = acted(squat, way(1, 0, 1), still(12, 1), way(1, 1, 0))
    swipe = Script().stand(6).gesture("swipe_left").stand(9).take().points[: len(hold)]
    points = hold.points.copy()
    points[:, ARM] += (swipe - swipe[0])[:, ARM]
    starters, both = starter_gestures(), Take(points, hold.times)
    (alone,), (swiped, counted) = (
        train(starters + own).spot(both) for own in ([], [exercise(squat)])
    )
    assert swiped == alone and counted.hold_s == pytest.approx(12, abs=0.5)


def test_a_hold_that_sags_and_a_pause_on_the_way_are_one_repetition(model):
    down = way(1, 0, 0.5), still(1.5, 0.5), way(1, 0.5, 1)
    (found,) = model.spot(acted(squat, *down, way(8, 1, 0.8), way(1, 0.8, 0)))
    assert found.duration_s == pytest.approx(12.5, abs=1) and found.hold_s > 5


@pytest.mark.parametrize("shown", [way(1, 0, 1), repetition(2, 1, 5), np.tile(repetition(), 2)])
def test_a_take_may_go_one_way_or_hold_or_repeat(shown):
    (found,) = train([exercise(squat, shown)]).spot(acted(squat, repetition(3)))
    assert found.depth == pytest.approx(1, abs=0.06)


def test_the_other_side_counts_only_if_asked_and_has_its_own_joints(model):
    right = acted(side_raise, repetition())
    left = Take(right.points[:, [joint.opposite for joint in Joint]] * (-1, 1, 1), right.times)
    assert labels(model, left) == []
    (found,) = train([exercise(side_raise, either_hand=True)]).spot(left)
    assert (found.hand, [*found.range_deg]) == ("left", ["shoulder_left"])


def test_the_reading_follows_the_movement_and_times_the_hold(model):
    engine, readings = Engine(model), []
    for frame in acted(squat, way(2, 0, 1), still(10, 1), way(2, 1, 0)).frames():
        engine.step(frame)
        readings.append(engine.readings())
    at = [readings[30 * second]["squat"] for second in (1, 2, 8, 13, 15)] + [readings[-1]["squat"]]
    assert [each.depth for each in at] == pytest.approx([0, 0.47, 1, 1, 0, 0], abs=0.1)
    assert [each.held_s for each in at[2:4]] == pytest.approx([5.8, 10.8], abs=0.4)
    assert at[-1].held_s == max(each["side_raise"].held_s for each in readings) == 0


def test_ordinary_movement_that_is_like_it_stops_counting():
    wrong = acted(lambda depth: (4 * side_raise(depth) + front_raise(depth)) / 5, repetition())
    assert labels(train([exercise(side_raise)]), wrong) == ["side_raise"]
    wary = train([exercise(side_raise)], negatives=[wrong])
    assert (labels(wary, wrong), labels(wary, acted(side_raise, repetition()))) == (
        [],
        ["side_raise"],
    )


@pytest.mark.parametrize("seed", range(6))
def test_each_repetition_counts_once_at_any_frame_rate_and_with_joints_lost(model, seed):
    random = np.random.default_rng(seed)
    made = [repetition(*random.uniform((2, 0.8, 0), (5, 1.2, 1))) for _ in range(3)]
    take = acted(squat, *made, seed=seed)
    times = np.arange(0, take.clock[-1], 1 / (4, 8, 15, 30, 60, 120)[seed])
    points = interp1d(take.clock, take.points, axis=0)(times)
    points[1:][random.random(points[1:].shape[:2]) < 0.05] = np.nan
    assert labels(model, Take(points, times)) == ["squat"] * 3


def test_an_exercise_that_could_never_count_is_refused():
    with pytest.raises(KinegestError, match=r"Take 1 of 'side_raise'.*no limb that counts"):
        train([exercise(side_raise, limbs=("left_leg",))])


def test_a_repetition_in_a_set_is_judged_more_kindly_than_the_first(model):
    first, second, after_a_rest = model.spot(
        acted(squat, repetition(), repetition(), still(8), repetition())
    )
    assert second.confidence > max(first.confidence, after_a_rest.confidence) + 0.005


def test_an_exercise_is_no_other_kind():
    with pytest.raises(KinegestError, match="both an exercise and a pose"):
        Gesture("squat", (), GestureSettings(exercise=True, pose=True))
