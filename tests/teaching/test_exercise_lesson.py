"""The lesson for an exercise and its corrections, on synthetic repetitions."""

import numpy as np
import pytest

from kinegest.profile import Profile, Snapshot
from kinegest.teaching.corrections import find_remedy
from kinegest.teaching.cue import Problem
from kinegest.teaching.exercise_attempt import MAX_REPETITION_S, judge_exercise
from kinegest.teaching.keeping import ProfileKeeper
from kinegest.teaching.lesson import Lesson
from kinegest.teaching.playback import Movement
from kinegest.teaching.subject import subject_in
from teaching.pupil import attend
from workouts import acted, exercise, repetition, side_raise, squat, still, way


@pytest.mark.parametrize(("seconds", "hold_s"), [(1.2, 0), (8, 0), (2, 6)])
def test_a_take_is_the_whole_repetition_with_its_hold(seconds, hold_s):
    lesson = Lesson(1, exercise=True)
    assert attend(lesson, [acted(squat, repetition(seconds, 1, hold_s), rest_s=0.1)]) == []
    (take,) = lesson.takes
    assert np.ptp(take.clock) == pytest.approx(seconds + hold_s + 0.5, abs=0.6)
    assert np.abs(take.points[[0, -1]] - squat(0)).max() < 0.03


def test_another_pace_is_the_same_exercise_and_another_limb_is_not():
    lesson = Lesson(2, exercise=True)
    shown = (squat, repetition()), (side_raise, repetition()), (squat, repetition(4, 1, 2))
    assert attend(lesson, [acted(*each, rest_s=0.1) for each in shown]) == [Problem.UNLIKE]
    assert len(lesson.takes) == 2


def test_the_way_out_alone_is_never_kept():
    down = acted(squat, way(1, 0, 1), still(MAX_REPETITION_S, 1))
    assert judge_exercise(down.between(0, 20), 0.3, 0.08) is None
    assert judge_exercise(down, 0.3, 0.08) is Problem.NO_WAY_BACK


def test_confirming_a_shallow_repetition_lowers_the_least_depth_and_adds_no_take():
    taught = Snapshot((exercise(squat),), (), 1.0, "svm", {})
    shallow = Movement.of_take(acted(squat, repetition(2, 0.45)))
    remedy = find_remedy(taught, shallow, taught.gestures[0])
    assert remedy.take is None and 0.35 <= remedy.changes["squat"]["least_depth"] <= 0.45


def test_a_new_exercise_joins_the_plan_in_the_same_step_of_undo(tmp_path):
    with Profile(tmp_path, write=True) as profile:
        keeper = ProfileKeeper(subject_in(profile, "squat", exercise=True))
        takes = [acted(squat, repetition(), seed=seed) for seed in (1, 2)]
        keeper.keep(profile, takes[:1])
        keeper.keep(profile, takes)
        assert [item.gesture for item in profile.plan] == ["squat"]
        profile.undo()
        assert (profile.plan, profile.gestures) == ((), ())
