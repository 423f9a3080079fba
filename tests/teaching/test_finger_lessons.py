"""The same lesson teaches the fingers. The hands are synthetic."""

import numpy as np
import pytest

from kinegest import Gesture, Joint, Take, train
from kinegest.profile import Snapshot
from kinegest.rig import HANDS
from kinegest.synthetic.hand import hand_take
from kinegest.teaching.clashes import Kind, find_clashes
from kinegest.teaching.cue import Problem
from kinegest.teaching.lesson import Lesson
from movements import fired
from signs import PLACE, POSE, held, made, raised, slid, swiped, taught
from teaching.pupil import attend

PINCH = "open", "pinch", "open"


@pytest.mark.parametrize("make", [made, raised])
@pytest.mark.parametrize("shapes", [PINCH, ("open", "fist")])
def test_a_lesson_notices_that_the_fingers_move(make, shapes):
    lesson = Lesson()
    assert attend(lesson, [make(*shapes, seed=seed) for seed in range(3)]) == []
    assert lesson.cue.by_fingers and len(lesson.takes) == 3
    model = train([Gesture("sign", lesson.takes)])
    assert fired(model, make(*shapes, seed=9)) == ["sign"]
    assert fired(model, make("open", "open")) == []


def test_an_arm_gesture_stays_one_though_fingers_are_seen():
    lesson = Lesson(2)
    assert attend(lesson, [swiped("open", 1), swiped("fist", 2)]) == []
    assert not lesson.cue.by_fingers
    assert not train([Gesture("swipe", lesson.takes)]).needs_fingers


def test_a_still_hand_and_another_gesture_are_asked_for_again():
    tries = [held("open"), made(*PINCH), made("fist", "point", "fist"), made(*PINCH, seed=1)]
    assert attend(Lesson(2), tries) == [Problem.NO_MOVEMENT, Problem.UNLIKE]


def test_a_held_hand_shape_is_a_pose():
    restless = made(*["victory", "fist"] * 10)[18:]
    tries = [restless, held("victory"), held("open"), held("victory", seed=1)]
    lesson = Lesson(2, pose=True)
    assert attend(lesson, tries) == [Problem.UNSTEADY, Problem.UNLIKE]
    model = train([Gesture("victory", lesson.takes, POSE)])
    assert fired(model, held("victory", hand="left")) == ["victory"]


def test_a_shape_that_a_person_holds_up_counts_in_any_place():
    lesson = Lesson(1, pose=True)
    assert attend(lesson, [raised(*["victory"] * 9)]) == []
    model = train([Gesture("victory", lesson.takes, POSE)])
    assert fired(model, held("victory")) == ["victory"]
    assert fired(model, raised(*["open"] * 9)) == []


def test_clashes_among_finger_gestures():
    def clashes(*shapes):
        gestures = taught("grab", "open", "fist", "open"), taught("new", *shapes, step_s=0.4)
        return [each.kind for each in find_clashes(Snapshot(gestures, (), 1.0, "cnc", {}), "new")]

    assert clashes("open", "fist", "open") == [Kind.CONFUSED]
    assert clashes("open", "fist") == [Kind.CONTAINED]
    assert clashes(*PINCH) == []


def swiped_at_a_desk(*, has_face, rises, seed):
    """The hand may rise into the picture first. After its swipe it drops out of it."""
    keys = [(time, "open") for time in (0, 0.3, 0.7, 1.2, 1.6, 1.9, 2.2, 2.4)]
    across, heights = [0, 0, 0, 0, 1, 1, 1, 1], [rises, rises, 0, 0, 0, 0, 1, 1]
    path = PLACE - 0.25 * np.column_stack([across, heights, np.zeros(len(keys))])
    take = hand_take(keys, path=path, seed=seed)
    points, fingers = np.full_like(take.points, np.nan), take.fingers.copy()
    fingers[fingers[:, 1, 0, 1] < PLACE[1] - 0.2] = np.nan
    points[:, Joint.HEAD] = (0, 0.4, 0.8) if has_face else np.nan
    return Take(points, take.times, fingers, HANDS)


@pytest.mark.parametrize(("has_face", "rises"), [(True, True), (True, False), (False, False)])
def test_a_lesson_at_a_desk_leaves_out_the_raising_and_the_lowering(has_face, rises):
    lesson = Lesson(2)
    tries = [swiped_at_a_desk(has_face=has_face, rises=rises, seed=seed) for seed in (1, 2)]
    assert attend(lesson, tries) == []
    model = train([Gesture("left", lesson.takes)])
    assert fired(model, slid(-0.25, "open", seed=5)) == ["left"]
    assert fired(model, tries[0]) == ["left"]
