import numpy as np
import pytest

from hands import hand, hand_alone
from kinegest import Body, Joint, Take, Values
from kinegest.rig import HANDS
from kinegest.values.dial import Dial, Turning
from kinegest.values.own_range import RangeFinder


def settled(names, body):
    values = Values(names)
    return [values.read(n / 30, body) for n in range(5)][-1]


def test_a_hand_alone_covers_its_values_within_a_laptops_view():
    names = ["hand_right.x", "hand_right.y", "hand_right.z", "hand_left.x", "elbow_right.x"]
    low = settled(names, hand_alone(hand(), place=(-0.22, -0.22, 0.75)))
    high = settled(names, hand_alone(hand(), place=(0.22, 0.12, 0.3)))
    assert (low, high) == (dict.fromkeys(names[:3], 0), dict.fromkeys(names[:3], 1))


@pytest.mark.parametrize(("apart_m", "value"), [(0.1, 0), (0.275, 0.5), (0.45, 1)])
def test_two_hands_have_a_distance(apart_m, value):
    left, right = (hand_alone(hand(), s, ((s - 0.5) * apart_m, 0, 0.5)) for s in (0, 1))
    both = Body(np.full((25, 3), np.nan), fingers=np.fmin(left.fingers, right.fingers))
    assert settled(["hands.distance"], both)["hands.distance"] == pytest.approx(value, abs=0.03)


def test_a_head_alone_has_values():
    points = np.full((25, 3), np.nan)
    points[Joint.HEAD] = 0.075, 0, 0.6
    values = settled(["head.x", "head.z"], Body(points, rig=HANDS))
    assert values == pytest.approx({"head.x": 0.75, "head.z": 0.5})


def rising(x=0.1):
    heights = np.pad(np.linspace(-0.15, 0.05, 45), 10, mode="edge")
    return [(n / 30, hand_alone(hand(), place=(x, y, 0.5))) for n, y in enumerate(heights)]


def test_a_dial_is_taught_by_moving_a_hand_alone():
    take = Take.of_bodies(rising())
    dial, values = Dial.learn([take]), Values(())
    assert dial.limbs == ("hand_right",) and dial.is_served_by(take.joints)
    turning = Turning(dial)
    settings = [turning.step(values.see(*moment)) for moment in rising(x=0.16)]
    assert (settings[0], settings[32], settings[-1]) == pytest.approx((0, 0.5, 1), abs=0.05)


def test_a_range_of_ones_own_is_found_from_a_hand_alone():
    finder, values = RangeFinder(), Values(())
    for n, turn in enumerate(np.linspace(0, 6 * np.pi, 150)):
        place = 0.2 + 0.048 * np.cos(turn), -0.1 + 0.024 * np.sin(turn), 0.5
        finder.see(values.see(n / 30, hand_alone(hand(), 0, place)))
    assert finder.own_range() == ("hand_left", (0.4, 0.6), (0.45, 0.55))
