import numpy as np
import pytest

from hands import FIST, hand
from kinegest.rig import BODY, BODY_WITH_FINGERS, HANDS
from kinegest.skeleton import HandState, Joint, Take
from kinegest.sources.webcam.body import BodyMaker
from kinegest.sources.webcam.person import PersonInPicture
from sources.webcam.scenes import FAR, NEAR, far, pose, seated, seen_hand


def body_of(maker, time=0.0, hands=None, **options):
    return maker.body(time, far(pose(**options), hands))


def test_a_pose_is_placed_in_the_room_in_the_kinects_axes():
    points = body_of(BodyMaker(), distance_m=3, across_m=0.5).points
    assert points[Joint.SPINE_BASE] == pytest.approx([-0.5, 0, 3])
    assert points[Joint.SHOULDER_LEFT] == pytest.approx([-0.7, 0.5, 3])
    assert points[Joint.HAND_RIGHT] == pytest.approx([-0.3, 0.5, 2.4])


def test_a_hidden_arm_is_inferred_and_a_hidden_leg_untracked():
    body = body_of(BodyMaker(), hidden={13, 25})
    assert body.inferred == {Joint.ELBOW_LEFT}
    assert np.flatnonzero(np.isnan(body.points[:, 0])).tolist() == [Joint.KNEE_LEFT]


def test_a_jump_or_an_absence_gives_a_new_id():
    maker = BodyMaker()
    moments = [(0, 0), (0.1, 0.1), (0.2, 1.2), (0.3, 1.2), (5, 1.2)]
    assert [body_of(maker, time, across_m=x).id for time, x in moments] == [1, 1, 2, 2, 3]


def test_fingers_sit_on_the_wrist_and_leave_the_body_as_it_was():
    plain = body_of(BodyMaker())
    body = body_of(BodyMaker(), hands=(None, seen_hand(pose().places[16], points=hand(FIST))))
    assert (plain.fingers, body.rig) == (None, BODY_WITH_FINGERS)
    assert np.array_equal(body.points, plain.points)
    assert body.fingers[1] == pytest.approx(hand(FIST) + body.points[Joint.WRIST_RIGHT], abs=0.003)
    assert body.hands == (HandState.NOT_TRACKED, HandState.CLOSED)


def test_a_hand_that_is_seen_corrects_a_guessed_wrist():
    guessed = body_of(BodyMaker(), hidden={16})
    higher = seen_hand(pose().places[16] - 0.1j * FAR)
    body = body_of(BodyMaker(), hands=(None, higher), hidden={16})
    moved = (body.points - guessed.points)[Joint.WRIST_RIGHT]
    assert moved == pytest.approx([0, 0.1, 0], abs=0.005)
    assert (guessed.inferred, body.inferred) == ({Joint.WRIST_RIGHT}, set())


def test_measured_depth_moves_the_joints_and_the_fingers_with_them():
    seen = far(pose(), (None, seen_hand(pose().places[16])))
    estimated = BodyMaker().body(0, seen)
    measured = BodyMaker().body(0, seen, lambda points, _: np.add(points, (0, 0, 1)))
    assert measured.fingers[1, :, 2] == pytest.approx(estimated.fingers[1, :, 2] + 1)


def test_a_hand_alone_moves_with_the_picture_and_not_with_its_apparent_size():
    maker = BodyMaker()
    first, larger, moved = (
        maker.body(time, PersonInPicture(True, None, hands=(None, seen_hand(x + 0.1j, size))))
        for time, x, size in [(0, -0.2, 1.3), (0.4, -0.2, 1.8), (1.6, -0.3, 1.8)]
    )
    start, nearer, aside = (body.points[Joint.WRIST_RIGHT] for body in (first, larger, moved))
    assert (first.rig, moved.id) == (HANDS, first.id)
    assert start == pytest.approx([0.153, -0.076, 0.6], abs=0.01)
    assert nearer[:2] == pytest.approx(start[:2]) and nearer[2] < 0.55
    assert aside[0] > start[0] + 0.07


def test_a_take_at_a_desk_is_of_the_hand_if_there_is_one_and_else_of_the_head():
    bust = BodyMaker().body(0, PersonInPicture(True, seated().face(), seated()))
    raised = BodyMaker().body(
        1, PersonInPicture(True, seated().face(), None, (None, seen_hand(0j, NEAR)))
    )
    of_hand, of_head = Take.of_bodies([(0, bust), (1, raised)]), Take.of_bodies([(0, bust)])
    assert (of_hand.rig, of_hand.joints) == (HANDS, (Joint.WRIST_RIGHT, Joint.HAND_RIGHT))
    assert (of_head.rig, of_head.fingers) == (BODY, None) and Joint.HEAD in of_head.joints
