import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from hands import FIST, POINTING, hand, hand_alone
from kinegest import Frame, HandState, Joint, Values
from kinegest.rig import HANDS
from kinegest.values.intent import Hindrance
from kinegest.values.person import Person
from kinegest.values.pointer import Pointer
from kinegest.values.reach import LIMBS
from puppet import CLOSED, FPS, HANGING, OPEN, UNKNOWN, Puppet, aiming


def point(puppet, **settings):
    pointer, person, aims = Pointer(**settings), None, []
    for frame in puppet.frames:
        person = person or Person(frame.time, frame.bodies[0])
        person.see(frame.time, frame.bodies[0])
        aims.append(pointer.step(person))
    return aims


def turns(aims):
    """The aims at which the button goes down or up."""
    pressed = [bool(aim and aim.pressed) for aim in aims]
    return [aims[index + 1] for index in np.flatnonzero(np.diff(pressed))]


def raised(x=0.3, y=0.6, **options):
    return Puppet(**options).wait(0.3).move(0.7, right=aiming(x, y)).wait(1.2)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("hips", [True, False], ids=["standing", "seated behind a desk"])
def test_either_raised_hand_points_and_a_lowered_one_lets_go(side, hips):
    puppet = Puppet(hips=hips).wait(0.5).move(0.7, **{side: aiming(0.8, 0.3)}).wait(1.2)
    n_raised = len(puppet.frames)
    aims = point(puppet.move(0.6, **{side: HANGING}))
    assert aims[10] is aims[-1] is None
    assert aims[n_raised - 1][:2] == pytest.approx((0.8, 0.3), abs=0.02)


def test_the_hand_that_was_raised_first_keeps_the_pointer():
    aims = point(raised().move(0.7, left=aiming(0.3, 0.9)).wait(1))
    assert aims[-1][:2] == pytest.approx((0.3, 0.6), abs=0.02)


def test_a_small_range_of_ones_own_covers_the_screen():
    puppet = Puppet(right=(0.0, -0.38, -0.3)).wait(1.2).move(0.8, right=(0.05, -0.33, -0.3)).wait(1)
    assert not any(point(puppet))
    aims = point(puppet, across=(0.45, 0.55), up=(0.1, 0.2))
    assert aims[-1][:2] == pytest.approx((0.96, 0.94), abs=0.05)


def test_closing_presses_where_the_hand_pointed_before_it_shifted():
    puppet = raised()
    before = len(puppet.frames) - 1
    aims = point(puppet.move(0.2, right=aiming(0.33, 0.54)).hand(CLOSED, 1).hand(OPEN))
    down, up = turns(aims)
    assert down[:2] == up[:2] == pytest.approx(aims[before][:2], abs=0.003)
    assert {aim[:2] for aim in aims if aim and aim.pressed} == {down[:2]}


def test_a_closed_hand_drags_through_flickers():
    puppet = raised().hand(CLOSED)
    for x, state in ((0.4, OPEN), (0.5, UNKNOWN), (0.6, OPEN)):
        puppet.move(0.3, right=aiming(x, 0.6)).hand(state, 0.1).hand(CLOSED, 0.1)
    down, up = turns(point(puppet.wait(0.3).hand(OPEN)))
    assert (down.x, up.x) == pytest.approx((0.3, 0.6), abs=0.02)


def test_a_flicker_presses_nothing_and_a_closed_hand_takes_no_pointer():
    assert not turns(point(raised().hand(CLOSED, 0.07).hand(OPEN, 2)))
    assert not any(point(raised(state=CLOSED).wait(2)))


def test_the_button_is_released_once_the_sensor_stops_telling():
    assert len(turns(point(raised().hand(CLOSED).hand(UNKNOWN, 2)))) == 2


def test_without_hand_states_a_dwell_clicks_once_until_the_hand_moves():
    puppet = raised(state=UNKNOWN).wait(3).move(0.5, right=aiming(0.5, 0.6)).wait(3)
    aims = point(puppet.move(0.5, right=aiming(0.7, 0.6)).wait(1.3))
    assert [round(aim.x, 1) for aim in turns(aims)] == [0.5, 0.5, 0.7, 0.7]
    assert any(0.4 < aim.dwell < 0.6 for aim in aims if aim)


def test_clicking_can_be_chosen():
    puppet = raised().move(0.5, right=aiming(0.5, 0.6)).wait(1.5)
    assert (len(turns(point(puppet))), len(turns(point(puppet, click="dwell")))) == (0, 2)
    assert not turns(point(puppet.hand(CLOSED), click="never"))


AT_THE_FACE = (-0.14, 0.12, -0.14)
CHORES = {
    "passing through": lambda p: p.move(0.7, right=aiming(0.3, 0.6)).wait(0.6),
    "phoning": lambda p: p.move(0.7, right=AT_THE_FACE).wait(3),
    "reading": lambda p: p.move(0.7, right=aiming(0.4, 0.5), left=aiming(0.6, 0.5)).wait(3),
    "holding a cup": lambda p: p.move(0.7, right=aiming(0.5, 0.1)).wait(3),
    "scratching a shoulder": lambda p: p.move(0.7, right=(0.1, 0, -0.05)).wait(3),
}


@pytest.mark.parametrize("chore", CHORES)
def test_no_hand_takes_the_pointer_in(chore):
    assert not any(point(CHORES[chore](Puppet(state=UNKNOWN)).move(0.6, right=HANGING)))


@pytest.mark.parametrize("state", [UNKNOWN, OPEN])
def test_a_hand_that_goes_to_the_face_lets_go_without_a_click(state):
    puppet = raised(state=state).move(0.5, right=AT_THE_FACE)
    aims = point((puppet.hand(CLOSED) if state is OPEN else puppet).wait(2))
    assert any(aims) and not turns(aims) and aims[-1] is None


def test_a_hand_that_is_slow_to_settle_still_takes_the_pointer():
    puppet = Puppet().move(0.7, right=aiming(0.3, 0.6)).move(2.5, right=aiming(0.6, 0.6))
    assert point(puppet.wait(1))[-1]


def test_an_arm_that_the_sensor_only_guesses_hinders_nothing():
    puppet = Puppet().move(0.7, left=aiming(0.8, 0.6), right=aiming(0.3, 0.6)).wait(1.2)
    assert not any(point(puppet))
    guessed = frozenset(LIMBS["hand_left"].joints)
    puppet.frames = [
        Frame(f.time, (replace(f.bodies[0], inferred=guessed),)) for f in puppet.frames
    ]
    assert point(puppet)[-1][:2] == pytest.approx((0.3, 0.6), abs=0.02)


@pytest.mark.parametrize("later", [UNKNOWN, HandState.NOT_TRACKED])
def test_auto_dwells_once_hand_states_have_stopped_and_closes_when_they_are_back(later):
    puppet = raised().hand(later, 0).move(0.5, right=aiming(0.5, 0.6)).wait(3)
    assert not turns(point(puppet, for_desktop=True))
    puppet.move(0.6, right=aiming(0.7, 0.6)).wait(1.5)
    puppet.hand(OPEN).move(0.5, right=aiming(0.2, 0.6)).wait(2).hand(CLOSED, 0.3).hand(OPEN, 1)
    clicks = turns(point(puppet, for_desktop=True))
    assert [round(aim.x, 1) for aim in clicks] == [0.7, 0.7, 0.2, 0.2]


def test_a_hand_that_hovers_as_hand_states_stop_clicks_nothing():
    puppet = raised().move(0.5, right=aiming(0.7, 0.6)).wait(0.5).hand(UNKNOWN, 8)
    assert not turns(point(puppet, for_desktop=True))


def test_a_hand_that_cannot_open_points_where_dwelling_was_chosen():
    puppet = raised(state=CLOSED).move(0.5, right=aiming(0.5, 0.6)).wait(1.5)
    assert len(turns(point(puppet, click="dwell"))) == 2


BENT = {
    "at the breastbone": (0.18, -0.15, -0.2),
    "in a sling": (0.25, -0.22, -0.2),
    "before its shoulder": (0.02, -0.08, -0.25),
}


@pytest.mark.parametrize("bent", BENT)
@pytest.mark.parametrize("wait_s", [0.3, 5])
def test_an_arm_that_rests_bent_neither_hinders_the_other_nor_keeps_the_pointer(bent, wait_s):
    puppet = Puppet(left=BENT[bent], noise_m=0.003).wait(wait_s)
    for _ in range(2):
        puppet.move(0.7, right=aiming(0.5, 0.6)).wait(1.3).move(1, right=aiming(0.1, 0.2)).wait(4)
        assert point(puppet)[-1][:2] == pytest.approx((0.1, 0.2), abs=0.03)
        assert point(puppet.move(0.6, right=HANGING).wait(2))[-1] is None


def closing_at(puppet, start_s, end_s=math.inf):
    """The same frames, with the right hand closed between two times."""
    for index, frame in enumerate(puppet.frames):
        if start_s <= frame.time < end_s:
            body = replace(frame.bodies[0], hands=(OPEN, CLOSED))
            puppet.frames[index] = Frame(frame.time, (body,))
    return puppet


@pytest.mark.parametrize("lowering_s", [0.5, 1, 3])
@pytest.mark.parametrize("closes_after", [-0.1, 0, 0.15, 0.3, 0.4])
@pytest.mark.parametrize("x", [0.1, 0.6])
def test_closing_the_hand_while_lowering_it_presses_nothing(x, closes_after, lowering_s):
    puppet = raised(x, 0.9)
    closes_at = puppet.frames[-1].time + closes_after * (lowering_s if closes_after > 0 else 1)
    closing_at(puppet.move(lowering_s, right=HANGING).wait(1), closes_at)
    assert not turns(point(puppet, for_desktop=True))


@pytest.mark.parametrize("pause_s", [0, 0.6])
@pytest.mark.parametrize("held_s", [0.2, 1])
def test_a_drag_downwards_that_stops_on_the_screen_arrives(held_s, pause_s):
    puppet = raised(0.3, 0.9).hand(CLOSED, held_s).move(0.8, right=aiming(0.3, 0.3)).wait(pause_s)
    down, up = turns(point(puppet.hand(OPEN, 1), for_desktop=True))
    assert (down.y, up.y) == pytest.approx((0.9, 0.3), abs=0.06)


def test_what_a_hand_still_drags_as_it_lets_go_stays_where_it_last_was_held():
    puppet = raised().hand(CLOSED, 0.3).move(0.5, right=aiming(0.7, 0.6)).wait(0.4)
    _, up = turns(point(puppet.move(0.8, right=HANGING).wait(0.3), for_desktop=True))
    assert up[:2] == pytest.approx((0.7, 0.6), abs=0.05)


HINDERED = {
    Hindrance.TOO_LOW: lambda p: p.move(0.7, right=aiming(0.5, 0.0)),
    Hindrance.TOO_FAR_OUT: lambda p: p.move(0.7, right=(0.55, 0, -0.1)),
    Hindrance.TOO_NEAR_BODY: lambda p: p.move(0.7, right=(0.25, -0.05, -0.05)),
    Hindrance.AT_FACE: lambda p: p.move(0.7, right=AT_THE_FACE),
    Hindrance.CLOSED: lambda p: p.hand(CLOSED).move(0.7, right=aiming(0.5, 0.5)),
    Hindrance.OTHER_HAND: lambda p: p.move(0.7, right=aiming(0.5, 0.5), left=aiming(0.5, 0.5)),
    None: lambda p: p.move(0.7, right=aiming(0.5, 0.5)),
}


def hindrances(puppet):
    pointer, values = Pointer(), Values(())
    for frame in puppet.frames:
        pointer.step(values.see(frame.time, frame.bodies[0]))
        yield pointer.hindrance


@pytest.mark.parametrize("hindrance", HINDERED)
def test_a_raised_hand_is_told_why_it_has_no_pointer_but_not_all_day(hindrance):
    told = list(hindrances(HINDERED[hindrance](Puppet().wait(0.3)).wait(12)))
    assert set(told) == {None, hindrance} and told[90] is hindrance and told[-1] is None


@pytest.mark.parametrize("closed_s", [0.13, 0.3, 0.6])
@pytest.mark.parametrize("open_s", [0.13, 0.3, 0.6])
def test_two_closings_at_any_pace_reach_the_desktop_as_a_double_click(closed_s, open_s):
    puppet = raised()
    for _ in range(2):
        puppet.hand(CLOSED, 0).move(closed_s, right=aiming(0.33, 0.57))
        puppet.hand(OPEN, 0).move(open_s, right=aiming(0.3, 0.6))
    aims = point(puppet.wait(1), for_desktop=True)
    downs = np.flatnonzero(np.diff([int(bool(aim and aim.pressed)) for aim in aims]) == 1)
    assert len(downs) == 2 and np.ptp(downs) / FPS < 0.4
    assert len({aim[:2] for aim in turns(aims)}) == 1


def test_a_click_arrives_although_the_hand_drops_at_once_and_a_drag_starts_where_it_closed():
    puppet = raised().hand(CLOSED, 0.3).hand(OPEN, 0.13).move(0.2, right=HANGING).wait(0.3)
    assert len(turns(point(puppet, for_desktop=True))) == 2
    puppet = raised().hand(CLOSED, 0.3).move(0.5, right=aiming(0.7, 0.6)).wait(0.4).hand(OPEN)
    down, up = turns(point(puppet, for_desktop=True))
    assert (down.x, up.x) == pytest.approx((0.3, 0.7), abs=0.02)


def at_a_desk(*steps, side=1):
    """A hand alone takes each step's seconds to reach its shape and its place across, in metres."""
    frames, (shape, across_m) = [], steps[0][1:]
    for seconds, next_shape, next_m in steps:
        for made in np.linspace(0, 1, round(seconds * FPS)):
            place = across_m + made * (next_m - across_m), 0.2, 0.6
            body = hand_alone(shape + made * (next_shape - shape), side, place)
            frames.append(Frame(len(frames) / FPS, (body,)))
        shape, across_m = next_shape, next_m
    return SimpleNamespace(frames=frames)


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("parted", [hand(), hand(POINTING)], ids=["open", "pointing"])
def test_a_hand_alone_clicks_and_drags_by_pinching_which_moves_nothing(side, parted):
    pinch = hand((0.4, 0, 0, 0), gap_m=0.01)
    click = [(0.2, pinch, 0.16), (0.2, pinch, 0.16), (0.2, parted, 0.16), (1, parted, 0.16)]
    drag = [(0.2, pinch, 0.16), (0.3, pinch, 0.16), (0.6, pinch, 0.04), (0.5, pinch, 0.04)]
    steps = (1.2, hand(), 0.1), (0.5, parted, 0.16), (1, parted, 0.16), *click, *drag
    aims = point(at_a_desk(*steps, (0.2, parted, 0.04), (0.5, parted, 0.04), side=side))
    assert [aim.x for aim in turns(aims)] == pytest.approx([0.75, 0.75, 0.75, 0.25], abs=0.02)
    assert np.ptp([aim[:2] for aim in aims[80:135]], axis=0).max() < 0.002


def test_fingers_that_are_lost_for_a_frame_now_and_then_still_take_the_pointer():
    desk = at_a_desk((2, hand(), 0.1))
    unseen = replace(desk.frames[0].bodies[0], fingers=np.full((2, 21, 3), np.nan))
    desk.frames[5::10] = [Frame(frame.time, (unseen,)) for frame in desk.frames[5::10]]
    assert all(point(desk)[40:])


@pytest.mark.parametrize("shape", [hand(FIST), hand()[:, [0, 2, 1]]], ids=["a fist", "lying flat"])
def test_at_a_desk_only_a_palm_that_is_held_up_takes_the_pointer(shape):
    assert not any(point(at_a_desk((3, shape, 0.1))))


@pytest.mark.parametrize(("head_z", "points"), [(0.9, True), (0.66, False)])
def test_at_a_desk_a_palm_before_the_face_points_and_one_that_touches_it_does_not(head_z, points):
    desk = at_a_desk((3, hand(), 0.1))
    for index, frame in enumerate(desk.frames):
        joints = frame.bodies[0].points.copy()
        joints[Joint.HEAD] = 0.05, 0.28, head_z
        body = replace(frame.bodies[0], points=joints, rig=HANDS)
        desk.frames[index] = Frame(frame.time, (body,))
    assert any(point(desk)) is points
    assert list(hindrances(desk))[-1] is (None if points else Hindrance.AT_FACE)
