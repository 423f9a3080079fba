"""A right hand's 21 points from a posture: its place, its turn and its shape.

Axes are the Kinect's, from the chest: x to the person's right, y up, z away from the camera. With
no turn, the fingers point up and the palm faces the camera.
"""

import numpy as np

from kinegest.skeleton import Floats
from people.actor import Random

PLACE, TURN, SHAPE, N_POSTURE = slice(0, 3), slice(3, 6), slice(6, 19), 19
X, Y, Z, ROLL, PITCH, TWIST = range(6)
"""Roll leans the fingers outwards, pitch tips them at the camera, twist turns the palm inwards."""
KNUCKLE_BENDS, FINGER_BENDS = slice(6, 10), slice(10, 14)
"""In radians, from the index finger to the little one."""
SPREAD, THUMB, PINCH = 14, slice(15, 18), 18
"""How far the fingers fan out, where the thumb's tip is, and how much it pinches."""

# Means of the open hands in `freesigns`, in metres.
_KNUCKLES = np.array([[-23, 97, -3], [0, 99, 0], [21, 93, 0], [40, 79, -3]]) / 1000
_BONES = np.array([[39, 24, 21], [43, 27, 23], [40, 25, 22], [31, 19, 17]]) / 1000
_THUMB_BASE, _THUMB_M = np.array([-0.025, 0.022, -0.016]), 0.105
_FAN = np.array([-0.2, 0.0, 0.2, 0.5])

_THUMB_TIPS = {
    "out": ((-0.088, 0.085, -0.025), (0.014, 0.013, 0.015)),
    "beside": ((-0.047, 0.118, -0.025), (0.009, 0.007, 0.012)),
    "loose": ((-0.045, 0.105, -0.055), (0.018, 0.011, 0.015)),
    "across": ((0.002, 0.096, -0.048), (0.013, 0.014, 0.009)),
    "tucked": ((0.015, 0.08, -0.03), (0.012, 0.012, 0.009)),
    "up": ((-0.103, 0.1, -0.02), (0.01, 0.024, 0.014)),
}
"""Where a thumb's tip may be, and how much that varies."""


def thumb(random: Random, *places: str) -> Floats:
    usual, spread = _THUMB_TIPS[places[random.count(0, len(places) - 1)]]
    return np.asarray(usual + random.astray(np.array(spread)))


def _shape(bends: Floats, spread: float, tip: Floats, pinch: float = 0) -> Floats:
    """`bends` has a row for the knuckles and one for the fingers."""
    return np.concatenate([*bends, [spread], tip, [pinch]])


def flat(random: Random) -> Floats:
    """An open hand, with its fingers spread or together."""
    bends = random.generator.normal(0, 0.05, (2, 4)) + [
        [random.between(-0.1, 0.3)],
        [random.between(-0.05, 0.22)],
    ]
    return _shape(bends, random.between(-0.3, 1.5), thumb(random, "out", "out", "out", "beside"))


def relaxed(random: Random, least: float = 0.3) -> Floats:
    """A hand at ease, or round a thing. The little finger is commonly bent most."""
    bend, slope = random.scale(least, 1.3), random.between(-0.05, 0.25) * np.arange(-1.5, 2)
    bends = bend * (1 + slope) * [[random.between(0.4, 1.1)], [random.between(0.7, 1.3)]]
    bends += random.generator.normal(0, 0.07, (2, 4))
    tip, pinch = (
        thumb(random, "loose", "loose", "beside"),
        random.chance(0.2) * random.between(0.3, 1),
    )
    return _shape(bends, random.between(-0.3, 0.6), tip, pinch)


def counting(random: Random, raised: str, *thumbs: str) -> Floats:
    """`raised` has a 1 for each straight finger, from the index, and a 0 for each folded one."""
    is_up = np.array([each == "1" for each in raised])
    folded = [[random.between(0.75 if is_up.any() else 1.0, 1.6)], [random.between(1.45, 2.0)]]
    straight = [[random.between(-0.1, 0.3)], [random.between(-0.05, 0.15)]]
    bends = np.where(is_up, straight, folded) + random.generator.normal(0, 0.08, (2, 4))
    return _shape(bends, random.between(0, 1.3), thumb(random, *thumbs))


def ring(random: Random) -> Floats:
    """The thumb meets the index finger, and the others stand."""
    shape = flat(random)
    shape[:8] += np.array([0, 1.2, 0.7, 0.2] * 2) * random.between(0, 0.35)
    shape[[0, 4, 8, 12]] = [
        random.between(*span) for span in ((0.5, 1.1), (0.7, 1.35), (0.3, 1.4), (0.85, 1))
    ]
    return shape


def beak(random: Random) -> Floats:
    """All the fingertips meet the thumb."""
    bends = random.generator.normal(0, 0.08, (2, 4)) + [
        [random.between(0.8, 1.3)],
        [random.between(0.2, 0.8)],
    ]
    return _shape(bends, -0.3, thumb(random, "loose"), 1)


def closed(random: Random) -> Floats:
    """Any hand that is plainly not open."""
    kind = random.pick([3, 3, 2, 1, 1])
    if kind < 3:
        raised = (
            "0000",
            "1000",
            f"{random.count(0, 12):04b}".replace("0111", "1100").replace("1011", "1001"),
        )
        return counting(random, raised[kind], "across", "beside", "up")
    return beak(random) if kind == 3 else relaxed(random, 0.8)


def points_of(random: Random, postures: Floats) -> Floats:
    """One person's hand in each posture, of shape (n, 21, 3), from the wrist."""
    postures, normal = postures.astype(np.float32), random.generator.normal
    points = np.zeros((len(postures), 21, 3), np.float32)
    knuckles = _KNUCKLES * [1.05 * random.factor(0.15), random.factor(0.07), 1] + normal(
        0, 0.002, (4, 3)
    )
    bones = (_BONES * random.factor(0.06) * normal(1, 0.05, (4, 3))).astype(np.float32)
    first, second = postures[:, KNUCKLE_BENDS], postures[:, FINGER_BENDS]
    angles = np.stack([first, first + second, first + second * random.between(1.35, 1.75)], -1)
    along, forward = (np.cos(angles) * bones).cumsum(-1), (np.sin(angles) * bones).cumsum(-1)
    fan = postures[:, SPREAD, None] * (_FAN + normal(0, 0.05, 4)) + normal(0, 0.04, 4)
    # Folded fingers close in on the base of the thumb.
    aside = fan[..., None] * np.maximum(along, 0) - forward * (
        knuckles[:, :1] * 3 + normal(0.03, 0.08)
    )
    fingers = points[:, 5:].reshape(-1, 4, 4, 3)
    fingers[:] = knuckles[:, None]
    fingers[:, :, 1:] += np.stack([aside, along * np.cos(fan)[..., None], -forward], -1)
    points[:, 5:] = fingers.reshape(-1, 16, 3)

    base, tip = _THUMB_BASE + normal(0, 0.004, 3), postures[:, THUMB]
    way = tip + postures[:, PINCH, None].clip(0, 1) * (points[:, 8] - tip) - base
    slack = np.sqrt(np.maximum(_THUMB_M**2 - (way**2).sum(1), 1e-4))[:, None, None]
    bow = np.outer([0, 0.33, 0.27, 0], [-0.85, 0.35, -0.1] + normal(0, 0.25, 3))
    points[:, 1:5] = base + way[:, None] * [[0], [0.38], [0.72], [1]] + slack * bow
    return np.asarray(points @ _rotations(*postures[:, TURN].T))


def _rotations(roll: Floats, pitch: Floats, twist: Floats) -> Floats:
    """Each has a row for where the hand's own x, y and z come to point."""
    cos_roll, sin_roll, cos_pitch, sin_pitch = (
        np.cos(roll),
        np.sin(roll),
        np.cos(pitch),
        np.sin(pitch),
    )
    across = np.stack([cos_roll, -sin_roll * cos_pitch, sin_roll * sin_pitch], 1)
    along = np.stack([sin_roll, cos_roll * cos_pitch, -cos_roll * sin_pitch], 1)
    back = np.stack([0 * roll, sin_pitch, cos_pitch], 1)
    cos, sin = np.cos(twist)[:, None], np.sin(twist)[:, None]
    return np.stack([cos * across - sin * back, along, sin * across + cos * back], 1)
