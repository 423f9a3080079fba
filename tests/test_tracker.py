import numpy as np
import pytest

from kinegest.errors import KinegestError
from kinegest.skeleton import Body, Frame, Joint
from kinegest.synthetic import Script
from kinegest.tracker import PersonTracker, Zone
from storage.samples import person, with_only

USER, NEARER = person(1), person(2, x=0.8, z=1.5)


def in_control(tracker, *moments):
    """The id in control at each (time, body, ...) moment."""
    bodies = [tracker.follow(Frame(time, tuple(bodies))) for time, *bodies in moments]
    return [body and body.id for body in bodies]


def test_control_begins_with_whoever_is_nearest():
    assert in_control(PersonTracker(), (0,), (1, USER, NEARER)) == [None, 2]


def test_control_stays_when_another_stands_nearer_or_slots_swap():
    moments = (0, USER), (1, NEARER, USER), (9, USER, NEARER)
    assert in_control(PersonTracker(), *moments) == [1, 1, 1]


def test_control_is_kept_for_someone_hidden_for_a_moment():
    in_front = person(2, z=2.2)
    moments = (0, USER), (1, USER, in_front), (1.1, in_front), (2, in_front, USER)
    assert in_control(PersonTracker(), *moments) == [1, 1, None, 1]


def test_control_passes_on_when_the_person_has_left():
    moments = (0, USER), (1, NEARER), (2, NEARER), (3, USER, NEARER)
    assert in_control(PersonTracker(), *moments) == [1, None, 2, 2]


def test_a_new_id_in_the_same_place_is_the_same_person():
    moments = (0, USER), (0.1, NEARER), (0.2, NEARER, person(3, x=0.1))
    assert in_control(PersonTracker(), *moments) == [1, None, 3]


def test_someone_who_walks_into_that_place_is_not():
    moments = (0, USER), (0.1, person(2, x=1)), (1, person(2, x=0.1))
    assert in_control(PersonTracker(), *moments) == [1, None, None]


def test_a_clock_that_restarts_does_not_block_the_handover():
    assert in_control(PersonTracker(), (100, USER), (0, NEARER)) == [1, 2]


def test_a_body_with_no_tracked_joint_is_nobody_and_a_lone_hand_is_someone():
    moments = (0, with_only(USER)), (1, with_only(NEARER), with_only(USER, Joint.HAND_LEFT))
    assert in_control(PersonTracker(), *moments) == [None, 1]


def test_people_outside_the_zone_are_ignored_and_its_edge_does_not_flicker():
    tracker = PersonTracker(Zone(-0.5, 0.5, 2, 3))
    leaning, gone = person(1, x=0.6), person(1, x=1)
    moments = (0, NEARER, leaning), (1, NEARER, USER), (2, leaning), (3, gone), (9, gone, NEARER)
    assert in_control(tracker, *moments) == [None, 1, 1, None, None]


@pytest.mark.parametrize(("raise_hand", "expected"), [(False, [1] * 5), (True, [1, 1, 1, 2, 2])])
def test_a_hand_held_up_takes_control_only_if_asked_for(raise_hand, expected):
    asking = person(2, x=1, hand_up=True)
    moments = [(0, USER), *((time, USER, asking) for time in (1, 1.5, 2.1)), (3, USER, NEARER)]
    assert in_control(PersonTracker(raise_hand=raise_hand), *moments) == expected


def test_two_raised_hands_do_not_pass_control_back_and_forth():
    both = person(1, hand_up=True), person(2, x=1, hand_up=True)
    assert in_control(PersonTracker(raise_hand=True), *((t, *both) for t in range(5))) == [1] * 5


def test_a_zone_reads_back_from_its_text():
    assert Zone.parse(str(Zone(-1, 1, 1.5, 3))) == Zone.parse(" -1, 1, 1.5, 3")


@pytest.mark.parametrize("text", ["", "1,2,3", "a,b,c,d", "1,-1,1,3", "-1,1,3,1", "nan,1,1,3"])
def test_a_bad_zone_is_refused(text):
    with pytest.raises(KinegestError, match="LEFT"):
        Zone.parse(text)


def scene(seconds, *people):
    """Each person is a function from the frame's number to a body, or to None."""
    bodies = ([each(n) for each in people] for n in range(round(30 * seconds)))
    return [Frame(n / 30, tuple(filter(None, crowd))) for n, crowd in enumerate(bodies)]


def living(id, x, z=0.0, *, comes_s=0.0, walks_m_per_s=0.0, seed=0):
    """Someone who only sways, `x` and `z` metres from the usual place."""
    points = Script(seed=seed).stand(10).take().points
    points = np.concatenate([points, points[::-1]])

    def at(n):
        here_s = n / 30 - comes_s
        place = [x + walks_m_per_s * here_s, 0, z]
        return Body(points[n % len(points)] + place, id) if here_s >= 0 else None

    return at


def figure(id, x, z=2.0, noise_m=0.002):
    random = np.random.default_rng(id)
    return lambda n: Body(person(x=x, z=z).points + random.normal(0, noise_m, (25, 3)), id)


def controllers(frames, **settings):
    tracker = PersonTracker(**settings)
    return [body and body.id for body in map(tracker.follow, frames)]


@pytest.mark.parametrize("noise_m", [0, 0.002, 0.02])
@pytest.mark.parametrize("z", [1.2, 3.5], ids=["nearer", "further"])
def test_a_figure_that_never_moves_gives_way_for_good_to_someone_who_stops(z, noise_m):
    ids = controllers(scene(9, figure(1, 1.0, z, noise_m), living(2, 0, comes_s=3)))
    assert (ids[89], set(ids[110:])) == (1, {2})


def test_a_figure_is_passed_over_when_the_player_leaves():
    frames = scene(5, living(1, 0, -1), figure(2, 1.0), living(3, -1, 1))
    frames += [Frame(frame.time + 5, frame.bodies[1:]) for frame in frames]
    assert set(controllers(frames)) == {1, None, 3}


@pytest.mark.parametrize("speaker", [living(1, 0), figure(1, 0, 2.5)], ids=["swaying", "frozen"])
def test_whoever_stands_still_for_a_minute_keeps_control_against_a_passer_by(speaker):
    passer_by = living(2, -2, -0.8, comes_s=60, walks_m_per_s=0.5)
    assert set(controllers(scene(68, speaker, passer_by))) == {1}


def test_whoever_only_sways_keeps_control_for_two_minutes_against_a_newcomer_who_stays():
    ids = controllers(scene(125, living(1, 0), living(2, 1, -0.8, comes_s=30, seed=1)))
    assert (set(ids[: 30 * 119]), ids[-1]) == ({1}, 2)


RENUMBERINGS = {
    "they change places": lambda n, bodies: bodies[:: 1 if n // 10 % 2 else -1],
    "on every frame": lambda n, bodies: bodies[n % 3 :] + bodies[: n % 3],
    "the first is hidden at times": lambda n, bodies: bodies[20 < n < 40 :],
    "newcomers come first": lambda n, bodies: bodies[: 1 + n // 20][::-1],
}


@pytest.mark.parametrize("apart_m", [0.45, 1.1])
@pytest.mark.parametrize("renumbering", RENUMBERINGS)
def test_an_id_and_a_number_stay_with_their_body_when_the_source_renumbers(renumbering, apart_m):
    tracker, seen = PersonTracker(people=3), set()
    for n, frame in enumerate(scene(2, *(living(0, k * apart_m, seed=k) for k in range(3)))):
        listed = RENUMBERINGS[renumbering](n, frame.bodies)
        given = tuple(Body(body.points, slot) for slot, body in enumerate(listed))
        tracker.follow(Frame(frame.time, given))
        for seat in (seat for seat in tracker.seats if seat.body):
            seen.add((seat.number, seat.body.id, round(seat.body.points[0, 0] / apart_m)))
            assert seat.body in tracker.frame.bodies and tracker.as_given(seat.body) in given
    assert len(seen) == len({id for _, id, _ in seen}) == 3


def test_an_id_that_leaps_alone_keeps_control_as_a_new_person():
    moments = (0, USER), (0.03, person(1, x=1.2)), (0.06, person(1, x=1.2))
    first, second, third = in_control(PersonTracker(), *moments)
    assert first != second == third is not None


def test_one_joint_that_leaps_is_no_new_person():
    points = USER.points.copy()
    points[Joint.SPINE_BASE, 0] += 1
    assert in_control(PersonTracker(), (0, USER), (0.03, Body(points, 1))) == [1, 1]


def test_a_body_in_other_units_than_metres_never_leaps():
    moments = ((n / 30, Body(1000 * person(x=n / 100).points, 1)) for n in range(5))
    assert in_control(PersonTracker(), *moments) == [1] * 5
