from itertools import permutations

import numpy as np
import pytest
from pythonosc.udp_client import SimpleUDPClient

from hands import FIST, hand
from kinegest.errors import SourceError
from kinegest.limits import MAX_BODIES, MAX_BUNDLE_DEPTH
from kinegest.rig import BODY_WITH_FINGERS, HANDS
from kinegest.skeleton import HandState, Joint
from kinegest.sources.base import SourceState
from kinegest.sources.osc import OscSource
from kinegest.sources.osc_frames import FrameAssembler
from kinegest.sources.osc_packets import BadPacket
from storage.samples import (
    KINECT_ID,
    Clock,
    body_messages,
    bundle,
    message,
    person,
    read_frames,
    read_until,
)

TRIPLE = message("/wek/inputs", 0.5, 0.25, 2.0)


@pytest.fixture
def clock():
    return Clock()


def listening(clock):
    source = OscSource(0, clock=clock)
    assert source.read(0) is None
    return source


@pytest.fixture
def source(clock):
    source = listening(clock)
    yield source
    source.close()


def assemble(crowds, lost=lambda address: False):
    """The frames made of one crowd every thirtieth of a second."""
    assembler = FrameAssembler()
    frames = [
        assembler.push(part, index / 30)
        for index, crowd in enumerate(crowds)
        for body in crowd
        for part in body_messages(body)
        if not lost(part[0])
    ]
    return [frame for frame in frames if frame]


def test_a_skeleton_from_a_real_sender_arrives_whole(source, clock):
    hands = HandState.LASSO, HandState.CLOSED
    sent = person(KINECT_ID, hands=hands, inferred=frozenset({Joint.KNEE_LEFT}))
    clock.sleep(3)
    with SimpleUDPClient("127.0.0.1", source.port) as client:
        for address, arguments in body_messages(sent):
            client.send_message(address, arguments)
    (frame,) = read_frames(source, 1)
    (body,) = frame.bodies
    assert (frame.time, body.id, body.hands) == (3, KINECT_ID, hands)
    assert body.inferred == sent.inferred
    assert np.allclose(body.points, sent.points, atol=1e-6)


@pytest.mark.parametrize(
    "joints", [[Joint.HAND_RIGHT], [Joint.HAND_RIGHT, Joint.HAND_LEFT], list(Joint)]
)
def test_triples_are_a_hand_two_hands_or_a_skeleton(source, send, joints):
    values = list(range(1, 3 * len(joints) + 1))
    send(source, message("/wek/inputs", *values))
    points = read_frames(source, 1)[0].bodies[0].points
    assert points[joints].ravel().tolist() == values
    assert np.isfinite(points).sum() == len(values)


def test_people_come_and_go_with_one_frame_for_each_of_the_sensors():
    user, other = person(1), person(2, x=1)
    frames = assemble([[user]] * 3 + [[other, user]] * 3 + [[user]] * 12)
    assert [len(frame.bodies) for frame in frames] == [1] * 3 + [2] * 3 + [1] * 12
    assert [frame.time for frame in frames] == [index / 30 for index in range(18)]


def test_the_person_in_control_misses_no_frame_when_another_is_sent_after_them():
    walker = [person(1, x=index / 100) for index in range(20)]
    frames = assemble([[me, person(2)] if 2 < i < 6 else [me] for i, me in enumerate(walker)])
    assert [body.points[0, 0] for frame in frames for body in frame.bodies if body.id == 1] == [
        body.points[0, 0] for body in walker
    ]
    assert (np.diff([frame.time for frame in frames]) > 0).all()


def test_a_frame_ends_though_its_last_packets_are_lost():
    frames = assemble([[person()]] * 3, lost=lambda address: address.endswith("Right"))
    assert len(frames) == 2
    assert np.isnan(frames[0].bodies[0].points[Joint.HAND_RIGHT]).all()


def test_packets_delivered_twice_make_one_frame():
    assembler = FrameAssembler()
    frames = [assembler.push(part, 0) for part in body_messages(person()) for _ in range(2)]
    assert sum(frame is not None for frame in frames) == 1


def test_a_joint_that_is_not_tracked_has_no_position():
    assembler = FrameAssembler()
    assembler.push(("/bodies/1/joints/Head", [1.0, 1.0, 1.0, "NotTracked"]), 0)
    assert np.isnan(assembler.flush().bodies[0].points).all()


def test_a_shape_of_low_confidence_counts_only_once_it_lasts():
    assembler, seen = FrameAssembler(), []
    for told in ["Closed Low"] * 3 + ["Open High"] + ["Closed Low"] * 6:
        assembler.push(("/bodies/1/joints/Head", [1.0, 1.0, 1.0]), 0)
        seen.append(assembler.push(("/bodies/1/hands/Right", told.split()), 0).bodies[0].hands[1])
    unknown = [HandState.UNKNOWN]
    assert seen == unknown * 3 + [HandState.OPEN] + unknown * 4 + [HandState.CLOSED] * 2


def fingers_of(side, points, body_id=1):
    return f"/bodies/{body_id}/fingers/{side}", (points + np.array([0.1, 0.2, 2])).ravel().tolist()


def test_a_hand_alone_is_a_person_whose_frames_wait_for_nothing(source, send):
    fist = fingers_of("Right", hand(FIST))
    send(source, *[message(fist[0], *fist[1])] * 3)
    bodies = [frame.bodies[0] for frame in read_frames(source, 2)]
    assert [(body.rig, body.hands[1]) for body in bodies] == [(HANDS, HandState.CLOSED)] * 2
    assert bodies[0].fingers[1].ravel() == pytest.approx(fist[1], abs=1e-6)


def test_a_second_hand_comes_and_goes():
    assembler = FrameAssembler()
    sent = ["Right"] * 3 + ["Left", "Right"] * 3 + ["Left"] * 4
    frames = [assembler.push(fingers_of(side, hand() + i / 100), i) for i, side in enumerate(sent)]
    seen = [(~np.isnan(f.bodies[0].fingers[:, 0, 0])).tolist() for f in frames if f]
    assert seen == [[False, True]] * 2 + [[True, True]] * 3 + [[True, False]] * 3
    assert frames[-1].time == len(sent) - 1


def test_fingers_join_their_body_and_stay_declared_while_out_of_view():
    assembler, (*joints, left, right) = FrameAssembler(), body_messages(person(1))
    sent = [*joints, fingers_of("Left", hand(FIST)), left, right, *joints, left, right]
    first, second = (frame.bodies[0] for part in sent if (frame := assembler.push(part, 0)))
    assert first.rig == second.rig == BODY_WITH_FINGERS
    assert (first.hands[0], second.hands[0]) == (HandState.CLOSED, HandState.NOT_TRACKED)


@pytest.mark.parametrize("n_people", [1, 2, 3])
@pytest.mark.parametrize("by_person", [True, False], ids=["a person at a time", "a kind at a time"])
@pytest.mark.parametrize("kinds", list(permutations(["joints", "hands", "fingers"])), ids=" ".join)
def test_each_frame_comes_once_and_whole_in_any_order_of_messages(kinds, by_person, n_people):
    assembler, frames = FrameAssembler(), []

    def place(message):
        _, _, body_id, kind, _ = message[0].split("/")
        return (body_id, kinds.index(kind)) if by_person else (kinds.index(kind), body_id)

    for index in range(30):
        sent = []
        for body_id in range(n_people):
            sent += body_messages(person(body_id, x=body_id + index / 100))
            sides = ["Left"] if 10 <= index < 20 else ["Left", "Right"]
            sent += [fingers_of(side, hand(), body_id) for side in sides]
        frames += filter(None, [assembler.push(m, index / 30) for m in sorted(sent, key=place)])
    # Unless joints come first, a frame may wait for the next one to begin.
    assert len(frames) in (29, 30) and frames[-1].time >= (29 if kinds[0] == "joints" else 28) / 30
    for frame in frames[2:]:
        assert [body.rig for body in frame.bodies] == [BODY_WITH_FINGERS] * n_people
    assert not any(np.isnan(body.fingers).any() for body in frames[-1].bodies)


def test_endless_new_bodies_are_refused():
    with pytest.raises(BadPacket, match=f"more than {MAX_BODIES} bodies"):
        assemble([[person(body_id) for body_id in range(MAX_BODIES + 1)]])


def test_silence_shows_in_the_status_empties_the_room_and_passes(source, send, clock):
    assert str(source.port) in source.status.advice
    send(source, TRIPLE)
    read_frames(source, 1)
    clock.sleep(5)
    read_until(source, lambda frames: frames and not frames[-1].bodies)
    assert source.status.state is SourceState.WAITING
    send(source, TRIPLE)
    read_until(source, lambda frames: frames and frames[-1].bodies)
    assert source.status.state is SourceState.STREAMING


def nested(depth):
    return bundle(nested(depth - 1)) if depth else TRIPLE


BAD_PACKETS = {
    "not OSC": (b"hello", "not an OSC message"),
    "empty": (b"", "not an OSC message"),
    "a float short": (TRIPLE[:-4], "cut short"),
    "not text": (b"/\xff\0\0,\0\0\0", "damaged"),
    "negative size": (bundle() + b"\xff\xff\xff\xfc", "cut short"),
    "deep": (nested(MAX_BUNDLE_DEPTH + 1), "nested"),
    "blob": (message("/wek/inputs", b"blob"), "numbers and text"),
    "wrong count": (message("/wek/inputs", *[1.0] * 76), "1 to 75 numbers, not 76"),
    "none": (message("/wek/inputs"), "1 to 75 numbers, not 0"),
    "huge": (message("/wek/inputs", 2e6, 1.0), "under 1,000,000"),
    "words": (message("/wek/inputs", "a", "b", "c"), "needs numbers, not text"),
    "address": (message("/other", 1.0), "'/other' is neither"),
    "joint": (message("/bodies/1/joints/Tail", 1.0, 1.0, 1.0), "Kinect v2 name"),
    "hand": (message("/bodies/1/hands/Left", 1.0), "a state such as Open"),
    "fingers": (message("/bodies/1/fingers/Left", *[1.0] * 42), "63 numbers"),
    "id": (message(f"/bodies/{2**64}/hands/Left", "Open"), "is neither"),
}


@pytest.mark.parametrize("kind", BAD_PACKETS)
def test_a_bad_packet_is_counted_named_and_does_no_harm(source, send, caplog, kind):
    packet, cause = BAD_PACKETS[kind]
    send(source, packet)
    assert read_until(source, lambda _: source.dropped) == []
    assert cause in source.status.advice
    send(source, nested(2))
    assert len(read_frames(source, 1)[0].bodies) == 1
    assert (source.dropped, caplog.records) == (1, [])


@pytest.mark.parametrize("limit", ["MAX_PACKETS_PER_S", "MAX_SOURCE_FPS"])
def test_a_flood_is_counted_and_dropped_until_it_ends(clock, send, monkeypatch, request, limit):
    monkeypatch.setattr(f"kinegest.sources.osc.{limit}", 10)
    source = listening(clock)
    request.addfinalizer(source.close)
    send(source, *[TRIPLE] * 50)
    assert len(read_until(source, lambda frames: len(frames) + source.dropped == 50)) == 10
    clock.sleep(1)
    send(source, TRIPLE)
    read_until(source, lambda frames: frames and frames[-1].bodies)
    assert source.dropped == 40


def test_wekinator_controls_are_passed_on_between_the_right_frames(source, send):
    order = []
    source.on_control = lambda *control: order.append(control)
    start = "/wekinator/control/startDtwRecording"
    send(source, bundle(TRIPLE, message(start, 2), TRIPLE))
    for _ in range(2):
        order.append(len(read_frames(source, 1)))
    assert (order, source.dropped) == ([1, (start, [2]), 1], 0)


def test_a_port_in_use_is_refused_and_is_free_again_after_closing(source):
    second = OscSource(source.port)
    with pytest.raises(SourceError, match=f"Cannot listen on 127.0.0.1:{source.port}"):
        second.read(0)
    source.close()
    assert second.read(0) is None
    second.close()
