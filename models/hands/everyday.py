"""What a hand does at a desk that is no command, and the near misses of those that are."""

import math

import numpy as np

from hands import anatomy, commands
from hands.anatomy import KNUCKLE_BENDS, PLACE, SHAPE, TURN
from hands.mover import Mover, change


def talk(hand: Mover) -> None:
    """Beats and small sweeps, with the palm inwards or up. A talker's hand is often open."""
    random, vigour = hand.random, hand.random.scale(0.4, 1.3)
    home = random.place((0.05, 0.3), (-0.25, 0), (-0.4, -0.15))
    for number in range(random.count(2, 7)):
        shape = None
        if number == 0 or random.chance(0.35):
            shape = (anatomy.flat, anatomy.relaxed, anatomy.closed)[random.pick([3, 5, 2])](random)
        turn = random.place((-0.9, 0.6), (0.5, 1.7), (0.6, 3.0))
        if number:
            turn = hand.posture[TURN] + (turn - hand.posture[TURN]) * random.between(0.1, 0.7)
        hand.to(home + vigour * random.astray((0.045, 0.04, 0.04)), turn, shape).link()
        if random.chance(0.4):
            beat = vigour * change(
                random.astray(0.015) - [0, 0.04, 0], (0, random.between(0, 0.5), 0)
            )
            _to_and_fro(hand, beat, random.count(1, 4), random.scale(0.15, 0.4))


def touch_head(hand: Mover) -> None:
    """Rub the face, lean on the hand, drink, or stroke the hair."""
    random = hand.random
    shape = (anatomy.flat, anatomy.relaxed, anatomy.closed)[random.pick([2, 5, 3])](random)
    turn = random.place((-0.9, 0.2), (-0.5, 0.4), (1.3, 3.3))
    hand.to(random.place((-0.02, 0.14), (-0.05, 0.2), (-0.16, 0)), turn, shape).link(0.3, 1.0)
    kind = random.pick([3, 3, 2, 2])
    if kind == 0:
        rub = change(random.astray(0.018), random.astray(0.15))
        rub[KNUCKLE_BENDS] = random.off(0.3)
        _to_and_fro(hand, rub, random.count(2, 7), random.scale(0.1, 0.35))
    elif kind == 1:
        hand.wait(0.3, 2.5)
    elif kind == 2:
        over = change(
            random.place((-0.03, 0.08), (0.03, 0.14), (0.05, 0.2)),
            (0, -random.between(0.3, 1.2), 0),
        )
        hand.by(over, random.between(0.5, 1.1))
    else:  # Away from the mouth, as with a kiss that is blown.
        away = change(
            random.place((-0.03, 0.1), (-0.25, -0.05), (-0.3, -0.05)),
            (random.off(0.3), random.between(0.2, 1.4), 0),
        )
        hand.to(None, (turn[0], turn[1], random.between(2.4, 3.3)), None, 0.3).wait(0, 0.8)
        hand.by(away, random.scale(0.4, 1.4)).wait(0.1, 1)
    if random.chance(0.7):
        hand.link().lower()


def touch_chest(hand: Mover) -> None:
    """The hand lies across the chest, and may rub it."""
    random = hand.random
    shape = anatomy.flat(random) if random.chance(0.5) else anatomy.closed(random)
    turn = random.place((-1.7, -0.7), (-0.2, 0.4), (2.4, 3.4))
    hand.to(random.place((0, 0.15), (-0.2, -0.03), (-0.12, -0.05)), turn, shape).link()
    across, up = (
        change((random.between(0.01, 0.07), 0, 0)),
        change((0, random.between(0.01, 0.07), 0)),
    )
    turns = random.between(0.8, 3)
    hand.loop(
        across, up, random.between(0, 7), random.sign() * turns, turns * random.between(0.5, 1.4)
    )


def reach(hand: Mover) -> None:
    """For a thing on the desk, or for the screen."""
    random = hand.random
    for _ in range(random.count(1, 3)):
        place = random.place((-0.2, 0.55), (-0.35, 0.05), (-0.55, -0.2))
        turn = random.place((-0.7, 0.7), (0.7, 1.8), (-0.2, 1.7))
        hand.to(place, turn, anatomy.relaxed(random, 0.35)).link()
        hand.to(shape=anatomy.closed(random), seconds=random.between(0.2, 0.5)).wait(0, 0.8)


def move_fingers(hand: Mover) -> None:
    """Grab, pinch, tap, count or spread the fingers. The arm joins in."""
    random = hand.random
    commands.show(hand)
    if random.chance(0.3):
        hand.at(hand.began).to(shape=anatomy.closed(random), seconds=hand.last_s)
    hand.wait(0.1, 1.2)
    for _ in range(random.count(1, 2)):
        before, seconds = hand.posture, random.scale(0.25, 1.1)
        is_open = before[anatomy.FINGER_BENDS].mean() < 0.3
        difference = change(
            random.between(0.1, 1) * random.place((-0.08, 0.08), (-0.12, 0.05), (-0.38, 0.08)),
            random.scale(0.2, 1) * random.place((-0.6, 0.6), (-0.2, 1.3), (-0.5, 0.8)),
        )
        shape = anatomy.closed(random) if random.chance(0.85) else anatomy.ring(random)
        difference[SHAPE] = (shape if is_open else anatomy.flat(random)) - before[SHAPE]
        # The arm commonly leads, and the fingers close as it arrives.
        arm = change(difference[PLACE], 0.3 * difference[TURN])
        hand.by(arm, seconds).at(hand.began + random.between(0, 0.9) * hand.last_s)
        hand.by(difference - arm, seconds * random.between(0.4, 0.9)).link(0.3, 0.9)
        if random.chance(0.6):
            hand.by(-difference, seconds * random.factor(0.3)).wait(0, 0.6)


def turn_wrist(hand: Mover) -> None:
    """Turn a knob, turn the palm over, or flap the hand."""
    random, kind = hand.random, hand.random.pick([3, 2, 2])
    commands.show(hand).wait(0.1, 1)
    shift = random.astray(0.025)
    if kind == 0:
        grip = random.place((-0.05, 0.03), (-0.08, 0.02), (-0.28, 0))
        turn = hand.posture[TURN] + [random.off(0.3), random.between(0, 0.9), 0]
        hand.to(hand.posture[PLACE] + grip, turn, anatomy.relaxed(random, 0.45)).link()
        difference = change(
            shift, (random.sign() * random.between(0.4, 1.4), random.off(0.3), random.off(0.9))
        )
    elif kind == 1:
        difference = change(shift, (random.off(0.3), random.off(0.3), random.between(1, 3)))
    else:
        difference = change(shift * [0.5, 1, 1.5], (random.off(0.15), random.between(0.3, 1.0), 0))
        difference[KNUCKLE_BENDS] = random.between(0, 1.2)
    _to_and_fro(hand, difference, random.count(1, 3), random.scale(0.25, 0.9), pause_s=0.5)


def hold_up(hand: Mover) -> None:
    """Show a palm or a sign, and put it down again."""
    random = hand.random
    commands.show(hand)
    if random.chance(0.4):
        turn = random.place((-1.5, 0.3), (0, 1.4), (0, 2))
        hand.at(hand.began).to(None, turn, anatomy.closed(random), hand.last_s)
    hand.wait(0.5, 2.5).lower()


def drift(hand: Mover) -> None:
    """An open hand that shifts a little, or slowly, as when it steers a pointer."""
    random = hand.random
    commands.show(hand).wait(0.1, 1)
    home = hand.posture[PLACE]
    for _ in range(random.count(1, 4)):
        way = random.heading(2.0 * (home - hand.posture[PLACE]), (1, 1, 0.5)) * random.scale(
            0.02, 0.2
        )
        length_m = math.sqrt(way @ way)
        seconds = (
            random.scale(0.25, 1) if length_m < 0.07 else length_m / random.between(0.04, 0.085)
        )
        hand.by(change(way, random.astray(0.12)), seconds).link(0.3, 0.9)


def sweep_closed(hand: Mover) -> None:
    """A swipe's path with a hand that is slack, points or holds something."""
    random = hand.random
    commands.swipe(
        hand, anatomy.closed(random) if random.chance(0.4) else anatomy.relaxed(random, 0.45)
    )


def fling(hand: Mover) -> None:
    """A talker's wide gestures, which slant and curve and do not wait to be seen."""
    random = hand.random
    shape = anatomy.flat(random) if random.chance(0.35) else anatomy.relaxed(random, 0.2)
    for _ in range(random.count(1, 3)):
        place = random.place((-0.05, 0.55), (-0.25, 0.2), (-0.45, 0))
        hand.to(place, random.place((-1, 1), (0, 1.7), (1.2, 3.3)), shape).link(0.6, 0.4)


def roll_hand(hand: Mover) -> None:
    """Small loops, as in "and so on"."""
    random = hand.random
    turn = random.place((-1.6, -0.5), (0.3, 1.6), (0.5, 3))
    hand.to(
        random.place((0.05, 0.25), (-0.15, 0.05), (-0.35, -0.2)),
        turn,
        anatomy.relaxed(random, 0.15),
    )
    radius_m, turns = random.between(0.02, 0.08), random.between(1, 4)
    across, up = (
        change((random.off(0.02), 0, radius_m), (0.3, 0, 0)),
        change((0, radius_m, 0), (0, -0.4, 0.3)),
    )
    hand.loop(
        across, up, random.between(0, 7), random.sign() * turns, turns * random.between(0.4, 0.9)
    )


def _to_and_fro(
    hand: Mover, difference: np.ndarray, count: int, seconds: float, pause_s: float = 0.05
) -> None:
    for _ in range(count):
        size = hand.random.factor(0.2)
        hand.by(size * difference, seconds).wait(0, pause_s)
        hand.by(-size * difference, seconds * hand.random.factor(0.2)).wait(0, pause_s)


HABITS = {
    talk: 3,
    touch_head: 3,
    touch_chest: 0.8,
    reach: 1.2,
    move_fingers: 3,
    turn_wrist: 2,
    hold_up: 2.5,
    drift: 1.2,
    sweep_closed: 2,
    fling: 1.2,
    roll_hand: 0.6,
}
"""Each with how often it is drawn."""
