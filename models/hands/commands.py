"""The many ways in which people at a desk make the ready gestures, with the right hand."""

import math
from typing import NamedTuple

import numpy as np

from hands import anatomy
from hands.anatomy import FINGER_BENDS, KNUCKLE_BENDS, PITCH, PLACE, ROLL, TURN, Y, Z
from hands.mover import Mover, change
from kinegest.skeleton import Floats

_ROLL, _PITCH, _TWIST = range(3)
"""Within a turn."""


class Stroke(NamedTuple):
    """A gesture that `began`. It may fire from `earliest`, must by `due`, and lasts `until`."""

    name: str
    began: float
    earliest: float
    due: float
    until: float


def upright(hand: Mover) -> Floats:
    """The turn of a hand that is shown to the camera."""
    random = hand.random
    return np.array([random.off(0.22) - 0.05, random.between(-0.2, 0.55), random.off(0.3) + 0.15])


def show(hand: Mover) -> Mover:
    """Hold up a flat hand. One that is up already stays near where it is."""
    random = hand.random
    place = random.place((0, 0.3), (-0.12, 0.15), (-0.4, -0.15))
    return _prepare(hand, place, upright(hand), anatomy.flat(random))


def _prepare(hand: Mover, place: Floats, turn: Floats, shape: Floats) -> Mover:
    """Go to where a gesture begins. A hand that is up already drifts there, with no haste."""
    random = hand.random
    swing = np.abs(turn - hand.posture[TURN])[:2].max()
    if swing > 1.1 and not hand.is_resting:
        hand.lower().wait(0, 0.5)
    if hand.is_resting:
        return hand.to(place, turn, shape)
    way = place - hand.posture[PLACE]
    way *= min(1, random.between(0.01, 0.08) / np.linalg.norm(way))
    seconds = (0.35 + 6 * np.linalg.norm(way) + 0.35 * swing) * random.between(0.9, 1.3)
    return hand.to(hand.posture[PLACE] + way, turn, shape, seconds)


def _stroke(hand: Mover, name: str, patience_s: float = 0.4) -> Stroke:
    due = hand.now + patience_s - 0.1 * hand.last_s
    return Stroke(name, hand.began, hand.now - 0.3 * hand.last_s, due, due)


def _sideways(hand: Mover, way: int) -> tuple[Floats, Floats, Floats]:
    """Where a swipe begins, how the hand is turned there, and the stroke."""
    random, style = hand.random, hand.random.pick([5, 3.5, 1.5])
    if style == 0:  # The palm faces the camera, and may turn to lead.
        turn, width_m, swing = upright(hand), random.scale(0.14, 0.6), random.between(0, 1.2) ** 2
        stroke = change(0, (0, random.off(0.2), 0))
        if random.chance(0.5):
            stroke += change(0, (0, random.between(0, 1.1), random.between(-0.3, 1.7)))
        if way > 0 and random.chance(0.3):
            turn, stroke = turn + stroke[TURN], -stroke
    elif style == 1:  # The hand is on its edge, and the forearm sweeps like a door.
        turn = np.array(
            [random.off(0.2) - 0.15, random.between(0.1, 1.6), random.between(0.9, 1.9)]
        )
        width_m, swing = random.scale(0.2, 0.65), random.between(0.5, 3.1)
        stroke = change(0, (0, random.off(0.3), random.off(0.3)))
    else:  # A flick, mostly of the wrist.
        turn = np.array([random.off(0.25), random.between(0, 0.9), random.between(0, 1.4)])
        width_m, swing = random.between(0.07, 0.2), random.between(1.1, 2.3)
        stroke = change(0, (0, random.off(0.4), random.off(0.5)))
    stroke[PLACE] = way * width_m, width_m * random.off(0.14), width_m * (random.off(0.3) - 0.12)
    stroke[ROLL] = way * swing
    turn[_ROLL] -= way * swing * random.between(0.25 * (style > 0), 0.65)
    middle = random.place((-0.03, 0.2), (-0.15, 0.15), (-0.42, -0.2))
    return middle - stroke[PLACE] / 2, turn, stroke


def _vertical(hand: Mover, way: int) -> tuple[Floats, Floats, Floats]:
    """As `_sideways`. The styles are described from the top."""
    random, style = hand.random, hand.random.pick([5, 3.5, 2, 1.2 * (way > 0)])
    turn, height_m = upright(hand), random.scale(0.13, 0.5)
    if style == 0:  # The palm faces the camera all the way.
        tip = random.between(-0.2, 0.6)
    elif style == 1:  # The hand tips over, until it is level or hangs.
        tip = random.between(0.9, 3.1)
        height_m = random.between(0.18 - 0.04 * tip, 0.45)
    elif style == 2:  # The forearm lies across the body.
        turn, tip = random.place((-1.6, -0.8), (0, 1), (0, 3)), 0
        height_m = random.between(0.32, 0.8)
    else:  # A scoop, with the palm up.
        turn[_TWIST], tip = random.between(2, 3.3), random.between(0.8, 1.8)
        height_m = random.between(0.32, 0.6)
    down = change(
        (random.off(0.13), -1, random.off(0.27) - 0.15 * tip),
        (random.off(0.2), tip, random.off(0.25)),
    )
    if style == 1 and random.chance(0.4):  # It swings inwards as it tips.
        down += change(0, (-random.between(0, 1.2), 0, random.between(0, 1.3)))
    down[PLACE] *= height_m
    top = random.place((0, 0.3), (-0.2, -0.02), (-0.35, -0.1)) + [0, height_m, 0]
    return (top, turn, down) if way < 0 else (top + down[PLACE], turn + down[TURN], -down)


def swipe(hand: Mover, shape: Floats | None = None) -> list[Stroke]:
    """With a flat hand, unless it is given another `shape`."""
    random = hand.random
    is_vertical, way = random.chance(0.5), random.sign()
    names = ("swipe_down", "swipe_up") if is_vertical else ("swipe_left", "swipe_right")
    place, turn, stroke = (_vertical if is_vertical else _sideways)(hand, way)
    shape, from_rest = anatomy.flat(random) if shape is None else shape, hand.is_resting
    length_m = np.abs(stroke[PLACE]).max() + 0.12 * np.abs(stroke[[ROLL, PITCH]]).max()
    # A small or slow swipe counts only from a hand that faces the camera and has waited.
    is_plain = abs(turn[_TWIST]) < 0.8 and abs(turn[_ROLL]) < 0.6 and turn[_PITCH] < 0.7
    seconds = min(max(length_m / random.scale(0.17 if is_plain else 0.35, 1.7), 0.25), 1.5)
    if length_m > 0.22 and random.chance(0.35):  # The hand is shown, and then winds up.
        share = random.between(0.25, 1) * min(0.42, 0.2 / length_m)
        shown = turn + share * stroke[TURN] if random.chance(0.5) else upright(hand)
        _prepare(hand, place + share * stroke[PLACE], shown, shape).wait(0.25, 1.1)
        wind_up = change(-share * stroke[PLACE], turn - shown)
        hand.by(wind_up, max(seconds * random.between(0.6, 1.3), 0.3)).link(0.7, 0.25)
    else:
        _prepare(hand, place, turn, shape)
        # With no pause at its start, a swipe up would be any hand that is raised.
        is_plain_rise = is_vertical and way > 0 and turn[_TWIST] < 2
        if from_rest and not is_plain_rise and length_m > 0.36 and random.chance(0.3):
            hand.link(0.6, 0.2)
        else:
            hand.wait(0.3 if length_m > 0.22 else 0.5, 1.3)
    if random.chance(0.4):  # The fingers follow through, or go slack.
        stroke[KNUCKLE_BENDS] = random.between(0, 0.9 if way < 0 else 0.4)
        stroke[FINGER_BENDS] = random.between(0, 0.6)
    bulge = length_m * np.array([random.off(0.09), random.off(0.08), -random.between(-0.05, 0.25)])
    bulge[Y] += length_m * 0.05 * (not is_vertical)
    # Only what follows it tells a swipe down from a hand that is lowered.
    patience_s = 0.65 if is_vertical and way < 0 else 0.4
    made = [_stroke(hand.by(stroke, seconds, bulge), names[way > 0], patience_s)]
    while random.chance(0.28 if len(made) == 1 else 0.5) and len(made) < 4:
        if random.chance(0.45):  # Back with no haste, and the same again.
            hand.wait(0.1, 0.6).by(-stroke, seconds * random.between(1.2, 2) + 0.1).wait(0.2, 0.9)
        else:  # After a clear pause, the other way.
            stroke, way = -stroke, -way
            hand.wait(1.2, 2.4)
        made.append(_stroke(hand.by(stroke, seconds * random.factor(0.12), bulge), names[way > 0]))
    ending = random.pick([5, 3, 3])
    if ending == 0:  # The hand comes back.
        hand.wait(-0.08, 0.75)
        hand.by(-stroke * random.between(0.55, 1.1), seconds * random.between(0.85, 1.9))
    elif ending == 1:  # It stays.
        hand.wait(0.5, 1.5)
    else:
        # Only a long stroke down can be told from the lowering that it runs into.
        must_stop = made[-1].name == "swipe_down" and not (from_rest and length_m > 0.45)
        (hand.wait(0.5, 0.9) if must_stop else hand.link()).lower()
    return made


def wave(hand: Mover) -> list[Stroke]:
    random = hand.random
    show(hand).link(0.4, 1.0)
    width_m, of_wrist = random.scale(0.06, 0.36), random.between(0.1, 1)
    swing = change(
        (width_m * (1 - of_wrist), width_m * random.off(0.08), width_m * random.off(0.1)),
        (min(width_m * of_wrist / 0.17, 1.5), random.off(0.1), random.off(0.25)),
    )
    seconds = random.scale(0.12, 0.4) + 0.4 * width_m
    n_swings, way = 4 + int(random.scale(1, 9) - 1), random.sign()
    # Where the hand is, in swings from the middle. Some waves begin at one side.
    side = -random.chance(0.3) * random.between(0, 0.5) * way
    began, ends = hand.now, []
    for number in range(n_swings):
        goal = way * random.between(0.38, 0.62) * (number < n_swings - 1 or random.chance(0.5))
        hand.by(
            swing * (goal - side) + change(random.astray(0.005)),
            seconds * random.factor(0.1) * 1.15,
        )
        ends.append(hand.at(hand.now - 0.13 * hand.last_s).now)
        way, side = -way, goal
    due = ends[min(4, n_swings - 1)] + 0.25
    return [Stroke("wave", began, ends[2] - 0.3 * seconds, due, max(due, hand.now))]


def circle(hand: Mover) -> list[Stroke]:
    random, way = hand.random, hand.random.sign()
    radius_m, start = random.scale(0.06, 0.2), random.between(0, 2 * math.pi)
    middle = random.place((0, 0.25), (-0.05, 0.12), (-0.42, -0.2))
    place = middle + radius_m * np.array([math.cos(start), math.sin(start), 0])
    shape = (
        anatomy.flat(random) if random.chance(0.8) else anatomy.counting(random, "1000", "across")
    )
    _prepare(hand, place, upright(hand) + [0, random.between(0, 0.4), 0], shape).link(0.2, 1.0)
    of_wrist, width_m = random.between(0, 0.4), radius_m * random.factor(0.2)
    across = change(
        (width_m * (1 - of_wrist), random.off(0.15) * width_m, random.off(0.2) * width_m)
    )
    up = change((random.off(0.15) * radius_m, radius_m, random.off(0.25) * radius_m))
    across[ROLL], up[PITCH] = width_m * of_wrist / 0.15, -radius_m * random.between(0, 0.4) / 0.15
    turns = random.between(0.75, 1.25) if random.chance(0.7) else random.between(1.25, 2.5)
    turn_s, began = random.scale(0.5, 1.6) + 2 * radius_m, hand.now
    hand.by(change(random.astray(0.3 * radius_m)), turn_s * turns / hand.tempo)
    hand.at(began).loop(across, up, start, way * turns, turn_s * turns)
    name = "circle_counterclockwise" if way > 0 else "circle_clockwise"
    due = began + turn_s * min(turns, 1.15) + 0.25
    return [Stroke(name, began, began + 0.62 * turn_s, due, max(due, hand.now))]


def push(hand: Mover) -> list[Stroke]:
    random = hand.random
    place = random.place((0.05, 0.28), (-0.1, 0.15), (-0.22, -0.08))
    _prepare(hand, place, upright(hand), anatomy.flat(random)).wait(0.25, 1.2)
    if random.chance(0.25):
        hand.by(change((0, 0, random.between(0.02, 0.08))), random.between(0.25, 0.5))
        hand.link(0.7, 0.2)
    stroke = change(
        (random.off(0.03) - 0.02, random.off(0.03), 0),
        (random.off(0.1), random.off(0.13) - 0.1, random.off(0.15)),
    )
    stroke[Z], seconds = -random.between(0.17, 0.38), random.scale(0.3, 0.8)
    made = _stroke(hand.by(stroke, seconds), "push", 0.45)._replace(earliest=hand.now)
    hand.wait(0.1, 0.8)
    if random.chance(0.75):
        hand.by(-stroke * random.between(0.7, 1.1), seconds * random.between(1, 1.8))
    return [made]
