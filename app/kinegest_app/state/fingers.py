"""What of a hand's fingers to draw, and how large.

It does not use the recogniser's functions, whose first call may keep the window waiting for numba.
"""

import numpy as np

from kinegest.rig import DIGITS, FINGER_BONES, Finger
from kinegest.skeleton import SHOULDERS, WRISTS, Floats, Joint, Take

BONES = np.array(FINGER_BONES)
TIPS = [points[-1] for points in DIGITS.values()]
TIP_JOINTS = (Joint.THUMB_LEFT, Joint.HAND_TIP_LEFT), (Joint.THUMB_RIGHT, Joint.HAND_TIP_RIGHT)
"""The names of a thumb's trail and of a finger's, by side."""
_ELBOWS = Joint.ELBOW_LEFT, Joint.ELBOW_RIGHT
_IN_PLACE = 1.2
"""A wrist that ranges over more hand lengths than this is drawn as a path, not as fingers."""
_MOVING = 0.25
"""A fingertip that ranges over more hand lengths than this gets a trail."""
_NEAR_SHOULDER = 2.3
"""A hand that is more hand lengths than this from its shoulder belongs to a pose of the arm."""


def length_of(hand: Floats) -> Floats:
    """Along the middle finger, for points of shape (..., 21, 3)."""
    bones = np.diff(hand[..., [Finger.WRIST, *DIGITS["middle"]], :], axis=-2)
    return np.linalg.norm(bones, axis=-1).sum(axis=-1)


def enlarged(hand: Floats, least: float) -> Floats:
    """Grown about its wrist to a length of at least `least`."""
    growth = np.fmax(least / np.maximum(length_of(hand), 1e-9), 1)[..., None, None]
    wrist = hand[..., [Finger.WRIST], :]
    return wrist + (hand - wrist) * growth


def shown_hands(take: Take) -> dict[int, Floats]:
    """By side, the whole frames of each hand that is held up in one place to show its fingers."""
    shown = {}
    for side, hand in enumerate(() if take.fingers is None else take.fingers.swapaxes(0, 1)):
        rows = ~np.isnan(hand).any(axis=(1, 2))
        if not rows.any():
            continue
        hand, joints = hand[rows], take.points[rows]
        length = np.median(length_of(hand))
        wrist, elbow, shoulder = joints[:, [WRISTS[side], _ELBOWS[side], SHOULDERS[side]]].swapaxes(
            0, 1
        )
        # Where there is no arm these compare with NaN, and so are false.
        hangs = np.median(wrist[:, 1] - elbow[:, 1]) < -length / 2
        reaches = (
            np.median(np.linalg.norm((wrist - shoulder)[:, :2], axis=1)) > _NEAR_SHOULDER * length
        )
        if not (hangs or reaches or _extent(wrist) > _IN_PLACE * length):
            shown[side] = hand
    return shown


def tip_trails(side: int, hand: Floats) -> dict[Joint, Floats]:
    """The paths of the thumb and of the busiest finger, if they move; `hand` is (n, 21, 3).

    Each ends where it first gets about as far as it ever does, or a repeated sign is a scribble.
    """
    extents = [_extent(hand[:, tip] - hand[:, Finger.WRIST]) for tip in TIPS]
    busiest = 1 + int(np.argmax(extents[1:]))
    least = max(_MOVING * float(np.median(length_of(hand))), max(extents) / 2)
    return {
        joint: _outward(hand[:, TIPS[digit]])
        for joint, digit in zip(TIP_JOINTS[side], (0, busiest), strict=True)
        if extents[digit] > least
    }


def _outward(path: Floats) -> Floats:
    away = np.linalg.norm(path - path[0], axis=1)
    return path[: np.argmax(away >= 0.9 * away.max()) + 2]


def _extent(path: Floats) -> float:
    """How far a path ranges, without a stray frame or two."""
    return float(np.linalg.norm(np.subtract(*np.percentile(path, [95, 5], axis=0))))
