from types import SimpleNamespace

import pytest

from kinegest import Detection, Frame, Gesture, GestureSettings
from kinegest.control.bindings.binding import Bindings
from kinegest.control.bindings.dispatcher import Dispatcher
from kinegest.control.bindings.ready_sets import MOUSE_SET
from kinegest.control.following.follow import Follow
from kinegest.control.following.gauge import PersonInFrame
from kinegest.recognition.engine import Step
from puppet import HANGING, Puppet, aiming

FIST = Gesture("grab", (), GestureSettings(pose=True, ready="fist"))


@pytest.mark.parametrize(
    ("label", "hand", "down_s", "fires"),
    [
        ("grab", "right", 0, False),
        ("grab", "right", 0.8, False),
        ("grab", "right", 3, True),
        ("grab", "left", 0, True),
        ("a taught pose", "right", 0, True),
    ],
)
def test_the_hand_that_points_makes_no_ready_sign(label, hand, down_s, fires):
    dispatcher = Dispatcher()
    dispatcher.begin_source(False, is_demo=True)
    dispatcher.use(Bindings(follows=(Follow.of_table(MOUSE_SET),)))
    dispatcher.use_model(SimpleNamespace(gestures=(FIST,), dials={}))
    puppet = Puppet().move(0.7, right=aiming(0.5, 0.5)).wait(1.5)
    for frame in puppet.move(min(down_s, 0.4), right=HANGING).wait(down_s).frames:
        dispatcher.follow(frame.time, {1: PersonInFrame(frame.bodies[0])})
    time, body = frame.time, frame.bodies[0]
    sign = Detection(label, time, time - 1, time, 0.9, hand=hand)
    first = Step(Frame(time), body, (sign,), held_pose=label)
    later = Step(Frame(time + 0.1), body, held_pose=label)
    for step in (first, later):
        dispatcher.drop_signs_of_pointer(step)
    assert bool(first.detections) is fires
    assert first.held_pose == later.held_pose == (label if fires else None)
