import numpy as np
import pytest

from kinegest.sources.webcam.attention import COVERED, TOO_DARK, Attention

ROOM = np.random.default_rng(0).integers(40, 200, (24, 32)).astype(np.int16)


def curtain(time):
    return ROOM + np.where(np.arange(32) < 3, int(100 * time) % 50, 0)


def searches(attention, room, until_s, someone_from_s=np.inf):
    """The times of the pictures that are searched."""
    times = []
    for time in np.arange(0, until_s, 1 / 30):
        if attention.wants_picture(time):
            attention.glance(time, room(time))
            if attention.wants_search(time):
                attention.note_search(time, room(time), time >= someone_from_s)
                times.append(time)
    return np.array(times)


@pytest.mark.parametrize(("room", "most"), [(lambda _: ROOM, 0.4), (curtain, 1)])
def test_an_empty_room_is_seldom_searched(room, most):
    assert (searches(Attention(), room, 62) > 2).sum() <= 60 * most


@pytest.mark.parametrize("room", [lambda _: ROOM, curtain])
@pytest.mark.parametrize("came_at", np.arange(5, 5.5, 0.07))
def test_it_wakes_within_half_a_second_and_then_searches_every_picture(room, came_at):
    times = searches(Attention(), lambda time: room(time) + 20 * (time >= came_at), 8, came_at)
    awake = times[times >= came_at]
    assert awake[0] - came_at <= 0.5 and np.diff(awake).max() < 0.04


@pytest.mark.parametrize(
    ("room", "fault"), [(ROOM, None), (ROOM * 0 + 60, COVERED), (ROOM // 8, TOO_DARK)]
)
def test_a_camera_that_sees_nothing_for_a_while_is_reported(room, fault):
    starting, lasting, occupied = Attention(), Attention(), Attention()
    searches(starting, lambda _: room, 1.5)
    searches(lasting, lambda _: room, 5)
    searches(occupied, lambda _: room, 5, someone_from_s=0)
    assert (starting.fault, lasting.fault, occupied.fault) == (None, fault, None)
