"""The many ways in which people make the ready gestures, with the right hand."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from people.actor import FPS, Hand


class Mark(NamedTuple):
    """A gesture that `began`. It may fire from `earliest`, must by `due`, and lasts `until`."""

    name: str
    began: float
    earliest: float
    due: float
    until: float


def _stroke(hand: Hand, name: str, patience_s: float = 0.4) -> Mark:
    due = hand.now + patience_s
    return Mark(name, hand.began, hand.now - 0.3 * hand.last_s, due, due)


def swipe(hand: Hand) -> list[Mark]:
    random = hand.random
    side, width = random.sign(), random.between(0.27, 0.95)
    middle, height = random.between(0.0, 0.3), random.between(-0.15, 0.45)
    height -= random.chance(0.2) * 0.15
    reach = random.between(0.18, 0.55)
    start = np.array([middle - side * width / 2, height, reach * random.between(0.55, 1)])
    end = np.array([middle + side * width / 2, height, reach * random.between(0.45, 1)])
    if random.chance(0.2):
        outer = random.place((0.5, 0.8), (height, height), (0.05, 0.3))
        inner = random.place((-0.38, 0), (height, height), (0.15, 0.45))
        start, end = (inner, outer)[::side]
    start[0], end[0] = max(start[0], -0.35), max(end[0], -0.42)
    width = abs(end[0] - start[0])
    if end[0] > -0.15 and side < 0:
        # Short of the other shoulder, a hand that ends near the chest has only been put there.
        end[2] = max(end[2], 0.28)
    # A high hand sinks as it crosses the body.
    sink = random.between(0, 0.5) * max(height, 0) * (side < 0)
    end[1] = max(end[1] - sink + random.off(0.14) * width, -0.36)
    seconds = random.between(0.2, 0.6) + 0.6 * width * random.between(0, 1)
    seconds = max(seconds, 0.2 / hand.tempo)
    rise = random.between(-0.08, 0.22)
    if random.chance(0.2):
        # A wind-up: the hand comes up in the middle, and first goes the other way.
        hand.to(start + random.between(0.35, 0.8) * (end - start)).link(0.5, 0.6)
        hand.to(start, seconds * random.between(1.2, 1.8), bend=0.06).link(0.75, 0.15, 0.3)
    elif random.chance(0.2) and hand.place[1] < -0.45:
        # One sweep: out and up, and straight on across.
        bulge = [-side * random.between(0.0, 0.13), -random.between(0, 0.05), 0.05]
        hand.to(start, bulge=bulge).link(1, overlap=0.55)
        rise = min(rise, 0.12)
    else:
        hand.to(start, hand.briskly()).link(0.5, 1.3, 0.55)
    marks: list[Mark] = []
    for repeat in range([1, 2, 3][random.pick([0.72, 0.14, 0.14])]):
        if repeat and random.chance(0.15):
            start, end, side = end, start, -side
            hand.wait(1.0, 2.0)
            seconds *= 0.95
        elif repeat and random.chance(0.2):
            hand.wait(0.2, 0.7).to(start, seconds * random.between(0.95, 1.3), bend=0.04).wait(
                0.15, 0.6
            )
        elif repeat:
            dips = random.chance(0.5)
            back_s = seconds * random.between(1.0 if dips else 1.27, 2.1)
            bulge = [0, -dips * random.between(0.08, 0.25), -random.between(-0.05, 0.15)]
            hand.wait(0.05, 2.0 if random.chance(0.4) else 0.6)
            hand.to(start + random.astray(0.03), back_s, bulge).link(0.3)
        arch = np.array([0, rise, random.between(-0.05, 0.25)]) * width
        hand.to(end + random.astray(0.02), seconds * random.factor(0.08), arch)
        marks.append(_stroke(hand, "swipe_right" if side > 0 else "swipe_left", 0.5))
    way_back = random.pick([0.53, 0.12, 0.25, 0.1])
    if way_back == 1:
        goal = end + random.between(0.5, 1) * (start - end) - [0, random.between(0, 0.15), 0]
        hand.link(0.3, 2).to(goal, seconds * random.between(1.3, 2)).link(0.7)
    elif way_back == 2:
        goal = end + random.between(0.2, 0.7) * (start - end) - [0, random.between(0, 0.25), 0]
        hand.link(0.5, 0.6, 0.3).to(goal, seconds * random.between(0.9, 1.5)).link(1, overlap=0.6)
    elif way_back == 3:
        hand.wait(0.2, 0.75).to(start, seconds * random.between(0.95, 1.3), bend=0.04).link(
            0.4, 1.2
        )
    else:
        hand.link(0.6, overlap=0.55)
    return marks


def swipe_vertically(hand: Hand) -> list[Mark]:
    random = hand.random
    low = random.place((0.02, 0.42), (-0.36, -0.12), (0.28, 0.52))
    high = low + [random.off(0.05), random.between(0.42, 0.72), -random.between(-0.05, 0.12)]
    is_up, seconds = random.chance(0.5), random.between(0.3, 0.62)
    start, end = (low, high) if is_up else (high, low)
    if is_up and random.chance(0.3):
        hand.to(start + [0, random.between(0.1, 0.2), 0]).link(1, overlap=0.3).to(start, 0.35)
    else:
        hand.to(start).wait(0.1 * is_up, 0.7)
    marks = []
    for repeat in range(1 + random.chance(0.2) * random.count(1, 2)):
        if repeat:
            hand.to(start, seconds * random.between(1.7, 2.4)).wait(0.1, 0.6)
        hand.to(end, seconds, [random.off(0.02), 0, random.between(0, 0.12)])
        marks.append(_stroke(hand, "swipe_up" if is_up else "swipe_down", 0.35))
        if not is_up and random.chance(0.25):
            hand.to(end + [0, random.between(0.08, 0.16), 0], 0.35).link(1, overlap=0.4)
        else:
            hand.wait(0.0 if is_up else 0.2, 0.7)
    return marks


def swipe_from_a_pause(hand: Hand) -> list[Mark]:
    """The hand is held up, goes one of four ways, and stays there or comes back."""
    random = hand.random
    axis, side = random.pick([3, 2]), random.sign()
    name = [["swipe_left", "swipe_right"], ["swipe_down", "swipe_up"]][axis][side > 0]
    way = np.eye(3)[axis] * side * random.between(0.26, 0.56)
    middle = random.place((0.08, 0.34), (-0.2, 0.2), (0.28, 0.48))
    middle[1] = max(middle[1], abs(way[1]) / 2 - 0.3)
    start, end = (middle + half * way + random.astray(0.022) for half in (-0.5, 0.5))
    if hand.now < 1.6 and hand.last_s == 0 and random.chance(0.7):
        hand.begin_at(start)
    else:
        hand.to(start).wait(0.6, 2.2)
    marks, seconds = [], random.between(0.3, 0.85)
    for repeat in range(1 + random.pick([5, 3, 2])):
        if repeat:
            hand.wait(0.8, 2.0)
        if random.chance(0.25):
            hand.to(start - way * random.between(0.1, 0.3), seconds).link(0.8, 0.15, 0.3)
        hand.to(end, seconds * random.factor(0.1), random.astray(0.02) + [0, 0, 0.04])
        marks.append(_stroke(hand, name, 0.5))
        if random.chance(0.3):
            hand.wait(0.6, 1.8)
            break
        hand.wait(0.05, 0.7).to(start, seconds * random.between(1.15, 2.0), bend=0.06)
    else:
        hand.wait(0.3, 1.2)
    return marks


def circle(hand: Hand) -> list[Mark]:
    random = hand.random
    way, across = random.sign(), random.between(0.1, 0.42)
    high = min(across * random.between(0.8, 1.55), 0.52)
    centre = random.place((0.05, 0.35), (-0.15, 0.2), (0.25, 0.52))
    begin = [np.pi / 2, -np.pi / 2, random.between(0, 6.3)][random.pick([5, 3, 2])] + random.off(
        0.4
    )
    turns = random.between(0.93, 1.3) if random.chance(0.7) else random.between(1.3, 3)
    period_s = random.between(0.75, 1.5) * (1 + across) * hand.tempo
    is_from_rest = hand.place[1] < -0.4 and random.chance(0.45)
    if is_from_rest:
        high = random.between(0.27, 0.56)
        across = min(high * random.between(0.68, 1.1), 0.5)
        centre = hand.place + [random.off(0.04), high, 0.15]
        begin, turns = -np.pi / 2 + random.off(0.15), random.between(0.97, 1.1)
        period_s = random.between(0.6, 1.7) * hand.tempo
    axes = np.array(
        [
            [across, 0, random.off(0.25) * across],
            [random.off(0.12) * high, high, random.off(0.2) * high],
        ]
    )
    if is_from_rest:
        axes[1, 2] = random.between(0, 0.18)
    else:
        hand.to(centre + [math.cos(begin), math.sin(begin)] @ axes).link(0.6)
    made = hand.loop(axes, begin, -way * turns, period_s * turns + 0.25)
    earliest, whole = hand.began + np.searchsorted(made, [0.75, min(1.05, turns - 0.01)]) / FPS
    name = "circle_clockwise" if way > 0 else "circle_counterclockwise"
    mark = Mark(name, hand.began, earliest, whole + 0.35, max(hand.now, whole + 0.35))
    hand.link(0.6)
    return [mark]


def push(hand: Hand) -> list[Mark]:
    random = hand.random
    near = random.place((0.05, 0.3), (-0.3, 0.15), (0.1, 0.3))
    far = random.place((0.02, 0.26), (-0.2, 0.14), (0.5, 0.66))
    if near[1] > -0.1:
        far[:2] = near[:2] + random.astray(0.04)[:2]
    if hand.place[1] < -0.45 and random.chance(0.33):
        # Straight out of the raise it is a push only if the hand comes back, as pointing does not.
        began = hand.to(far, random.between(0.6, 1.0), [0, random.between(0, 0.1), 0]).began
        hand.wait(-0.05, 0.65)
        return [Mark("push", began, hand.now - 0.1, hand.now + 0.5, hand.now + 0.5)]
    hand.to(near).link(0.6, overlap=0.6)
    marks = []
    for repeat in range(1 + random.chance(0.15)):
        if repeat:
            hand.to(near).wait(0.3, 0.9)
        hand.to(far, random.between(0.28, 0.8), bend=0.04)
        marks.append(_stroke(hand, "push", 0.35))
        hand.wait(0, 0.9)
    if random.chance(0.65):
        hand.to(near + random.astray(0.04)).link(0.9)
    return marks


def wave(hand: Hand) -> list[Mark]:
    random = hand.random
    reach = random.between(0.12, 0.42) if random.chance(0.33) else random.scale(0.013, 0.3)
    hertz = min(max((reach / 0.25) ** -0.35 * random.factor(0.3), 0.6), 3.6)
    place = random.place((0.12, 0.5), (-0.05, 0.58), (0.0, 0.48))
    # Beside the chest, a few swings are only talk.
    fewest = 6 if place[1] < 0.1 else 4 - (reach > 0.1)
    count = (
        random.count(6, 14) if reach < 0.06 else random.count(fewest, fewest + random.count(2, 5))
    )
    if reach < 0.06:
        place = random.place((0.2, 0.48), (-0.03, 0.58), (0.05, 0.45))
    way = random.sign() * reach * random.heading([1, -0.05, 0], [0, 0.22, 0.28])
    if random.chance(0.3):
        # From a pause at one end, so that the first swing is a whole one, as in a swipe.
        hand.to(place - way).link(0.3)
        hand.to(place, 0.5 / hertz / hand.tempo, 0.0).at(hand.now - 0.3 / hertz)
    else:
        hand.to(place, hand.briskly()).link(0.8)
    began = hand.swing(
        way, hertz, count, random.between(0, 1.6) * reach + random.between(0, 0.2)
    ).began
    due = min(
        began + max((2.2 + 0.7 * (fewest > 4)) / hertz, 1.2 + 0.6 * (reach < 0.06)), hand.now + 0.35
    )
    mark = Mark("wave", began, began + 1.2 / hertz, due, max(due, hand.now))
    hand.link(0.8)
    return [mark]


COMMANDS: dict[Callable[[Hand], list[Mark]], float] = {
    swipe: 4.2,
    swipe_vertically: 1.1,
    swipe_from_a_pause: 1.7,
    circle: 2.4,
    push: 2.0,
    wave: 3.2,
}
"""Each way of commanding, and how often it is made."""
