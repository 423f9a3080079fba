"""Held hands: the eight signs, and all else that a hand holds still in."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hands import anatomy
from hands.anatomy import KNUCKLE_BENDS, N_POSTURE, SHAPE, TURN
from kinegest.gesture import SIGN_NAMES
from kinegest.recognition.desk.features import N_SIGN_FEATURES, fill_sign_features
from kinegest.rig import Finger
from kinegest.skeleton import Floats
from networks import IGNORED
from people.actor import Random

SIGN_SHARE = 0.4
"""Of generated hands. Fewer makes the network stricter."""
REAL_COPIES = 12
"""How many varied copies of each real hand join the generated ones."""
WRONG_SIDE_SHARE = 0.04
"""Of hands that the tracker takes for the other. More takes the back of a hand for its palm."""
_PER_PERSON = 8


class Holds(NamedTuple):
    """`labels` is 0 for no sign, or a sign's number from 1. `are_open` is 1, 0 or `IGNORED`."""

    features: np.ndarray
    labels: np.ndarray
    are_open: np.ndarray


def _facing(random: Random, twist: float = 0.33) -> Floats:
    return np.array([random.off(0.25) - 0.05, random.between(-0.25, 0.6), random.off(twist) + 0.1])


def _any_turn(random: Random) -> Floats:
    return np.array(
        [np.arcsin(random.between(-1, 1)), random.between(-1, 4), random.between(-1.5, 4.7)]
    )


def _thumb_turn(random: Random, way: int) -> Floats:
    """A fist on its side, with its knuckles inwards or towards the camera."""
    heading = random.between(-1.5, 1.2) if way > 0 else random.between(-1.5, 0.3)
    rise = random.off(0.25) + (0.3 if way > 0 else -0.25)
    along = np.array(
        [np.sin(heading) * np.cos(rise), np.sin(rise), -np.cos(heading) * np.cos(rise)]
    )
    roll, pitch = np.arcsin(along[0]), np.arctan2(-along[2], along[1])
    # The twist that brings the thumb's side of the hand nearest to straight up or down.
    twist = np.arctan2(way * np.sin(pitch), way * np.sin(roll) * np.cos(pitch))
    return np.array([roll, pitch, twist + random.off(0.25)])


def _victory(random: Random) -> Floats:
    shape = anatomy.counting(random, "1100", "across")
    shape[anatomy.SPREAD - SHAPE.start] = random.between(0.7, 2.4)
    return shape


_SIGNS: dict[str, Callable[[Random], tuple[Floats, Floats]]] = {
    "fist": lambda random: (
        _facing(random),
        anatomy.counting(random, "0000", "across", "across", "beside"),
    ),
    "ok": lambda random: (_facing(random, 0.4) + [0, 0, 0.3], anatomy.ring(random)),
    "open_palm": lambda random: (_facing(random, 0.25), anatomy.flat(random)),
    "point_up": lambda random: (_facing(random, 0.45), anatomy.counting(random, "1000", "across")),
    "rock": lambda random: (
        _facing(random, 0.4),
        anatomy.counting(random, "1001", "across", "across", "out"),
    ),
    "thumbs_down": lambda random: (_thumb_turn(random, -1), anatomy.counting(random, "0000", "up")),
    "thumbs_up": lambda random: (_thumb_turn(random, 1), anatomy.counting(random, "0000", "up")),
    "victory": lambda random: (_facing(random, 0.4), _victory(random)),
}


def _turned_away(random: Random) -> Floats:
    """A turn in which a hand is not shown: it hangs, lies, is on its edge or faces its owner."""
    while True:
        roll, pitch, twist = turn = _any_turn(random)
        if abs(roll) > 0.8 or not -0.7 < pitch < 1.05 or abs(twist - 0.1) > 1.2:
            return turn


def _no_sign(random: Random) -> tuple[Floats, Floats]:
    turn = (_facing, _any_turn, lambda random: _thumb_turn(random, random.sign()))[
        random.pick([3, 5, 2])
    ](random)
    kind = random.pick([8, 5, 3, 1, 1, 1, 1])
    if kind == 0:
        shape = anatomy.relaxed(random, 0.36)
        while shape[4:8].mean() > 1.15:  # That would be a fist.
            shape = anatomy.relaxed(random, 0.36)
        return turn, shape
    if kind == 1:
        names = ("fist", "fist", "open_palm", "open_palm", "point_up", "victory", "ok", "rock")
        return _turned_away(random), _SIGNS[names[random.count(0, 7)]](random)[1]
    if kind == 2:
        raised = ("0001", "0001", "0001", "1110", "0100", "0110", "1101", "0011")[
            random.count(0, 7)
        ]
        return turn, anatomy.counting(random, raised, "across", "up")
    if kind == 3:  # An L, or three with the thumb.
        return turn, anatomy.counting(random, ("1000", "1100")[random.count(0, 1)], "up")
    if kind == 4:
        return turn, anatomy.beak(random) if random.chance(0.6) else anatomy.counting(
            random, "1111", "tucked"
        )
    if kind == 5:  # A thumb that points sideways.
        roll = random.between(-0.6, 0.05)
        return np.array([roll, random.between(0, 1.5), random.off(0.2)]), anatomy.counting(
            random, "0000", "up"
        )
    return _thumb_turn(random, random.sign()), anatomy.counting(random, "0000", "across", "tucked")


def _openness(posture: Floats) -> int:
    """Whether a swipe could begin so. Hands that are nearly flat, or that hang, are left open."""
    bends = posture[KNUCKLE_BENDS] + 1.5 * posture[anatomy.FINGER_BENDS]
    _, pitch, twist = posture[TURN]
    if bends.mean() > 1.0 or bends.max() > 1.4:
        return 0
    if bends.max() > 0.7:
        return IGNORED
    return (
        1
        if -0.6 < pitch < 1.6 and -0.9 < twist < 1.9
        else 0
        if pitch > 2 or twist > 2.4
        else IGNORED
    )


def _features(random: Random, hands: Floats) -> np.ndarray:
    """As a tracker gives them: flattened, leaning to the camera, and a little astray."""
    flattening, lean, astray = random.generator.uniform(
        (0.25, -0.05, 0.0005), (1.15, 0.3, 0.0045), (len(hands), 3)
    ).T
    hands = hands + random.generator.standard_normal(hands.shape) * astray[:, None, None]
    hands[..., 2] *= flattening[:, None]
    hands[..., 2] -= lean[:, None] * np.hypot(hands[..., 0], hands[..., 1])
    hands[..., 0] *= random.generator.normal(1, 0.08, (len(hands), 1))
    features = np.zeros((len(hands), N_SIGN_FEATURES), np.float32)
    for hand, own in zip(hands, features, strict=True):
        fill_sign_features(hand, int(not random.chance(WRONG_SIDE_SHARE)), own)
    return features


def generated(seed: int, count: int) -> Holds:
    people = []
    for number in range(count // _PER_PERSON):
        random = Random(seed, 11, number)
        postures, labels = np.zeros((_PER_PERSON, N_POSTURE)), np.zeros(_PER_PERSON, np.int64)
        for row, posture in enumerate(postures):
            labels[row] = random.chance(SIGN_SHARE) * random.count(1, len(SIGN_NAMES))
            make = _SIGNS[SIGN_NAMES[labels[row] - 1]] if labels[row] else _no_sign
            posture[TURN], posture[SHAPE] = make(random)
        features = _features(random, anatomy.points_of(random, postures))
        people.append((features, labels, np.array([*map(_openness, postures)])))
    return Holds(*map(np.concatenate, zip(*people, strict=True)))


def _hands_in(table: np.ndarray, side: str) -> Floats:
    """Each row is a photograph, so the table is no recording that `read_take` would accept."""
    names = [f"{point.name.lower()}_{side}_{axis}" for point in Finger for axis in "xyz"]
    if names[0] not in (table.dtype.names or ()):
        return np.empty((0, len(Finger), 3))
    return np.column_stack([table[name] for name in names]).reshape(len(table), -1, 3)


def photographed(seed: int, folder: Path) -> Holds:
    """The real hands in `folder`/<person>/<sign>, but for those that have no depth."""
    random, sets = Random(seed, 12), []
    for path in sorted(folder.glob("*/*/*.csv.gz")):
        table = np.genfromtxt(path, delimiter=",", names=True)
        hands = np.concatenate([_hands_in(table, "left") * [-1, 1, 1], _hands_in(table, "right")])
        hands = hands[~np.isnan(hands).any(axis=(1, 2))]
        hands = np.repeat((hands - hands[:, :1]) * [1, 1, 1.25], REAL_COPIES, axis=0)
        if hands[..., 2].any():
            label = np.full(len(hands), 1 + SIGN_NAMES.index(path.parent.name))
            sets.append(
                (_features(random, hands), label, 0 * label + (path.parent.name == "open_palm"))
            )
    return Holds(*map(np.concatenate, zip(*sets, strict=True)))
