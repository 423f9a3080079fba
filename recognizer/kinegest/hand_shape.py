"""The shape of one hand from its 21 points, whatever its side, size or place."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from kinegest.rig import DIGITS, Finger

Points = Sequence[Sequence[float]]

HANGING_SLOPE = 0.55
"""The sine of the slope from which a forearm hangs. Lower ignores a hand held at the waist."""


class HandState(IntEnum):
    """The shape of a hand, numbered as in the Kinect SDK. Only fingers can show a pinch."""

    UNKNOWN = 0
    NOT_TRACKED = 1
    OPEN = 2
    CLOSED = 3
    LASSO = 4
    PINCH = 5


# Plain numbers index a list several times faster than members of an enum.
_FINGERS = [tuple(map(int, points)) for name, points in DIGITS.items() if name != "thumb"]
_WRIST, _THUMB_TIP, _INDEX_TIP, _PINKY_MCP = map(
    int, (Finger.WRIST, Finger.THUMB_TIP, Finger.INDEX_TIP, Finger.PINKY_MCP)
)
_STRAIGHT = math.radians(10)
"""A curl of 0, as the angle whose cosine is the way from wrist to tip over that along the bones."""
_IN_A_FIST = math.radians(66)
"""A curl of 1. Higher needs a tighter fist."""
_TOUCHING = 0.1
"""A pinch of 0, in hand lengths of about 18 cm. Tracked tips never quite meet."""
_SPREAD = 0.65
"""A pinch of 1. Higher is beyond a small or stiff hand."""
_THUMB_OUT = 0.68
"""A thumb's curl is 0 with its tip this many hand lengths from the little finger's knuckle."""
_THUMB_ACROSS = 0.32
"""And it is 1 with its tip this near."""
# The states leave gaps between them, so that a hand on the edge of one does not flicker.
_FIST = 0.68
"""The curl from which a finger is closed. Lower takes a relaxed hand for a fist."""
_EXTENDED = 0.55
"""The curl up to which a finger is open. Lower misses a relaxed open hand."""
_PINCHED = 0.14
"""The pinch under which the tips touch. Higher clicks by accident."""
_PARTED = 0.26
"""The pinch from which they are apart. Lower lets a held pinch slip."""
_DROOPING = math.sin(math.radians(50))
"""A hand that points this far down hangs. Less misses a pinch of a lowered hand."""


class HandShape(NamedTuple):
    """Each number is about 0 to 1.

    Attributes
    ----------
    curls : five floats
        From the thumb to the little finger: 0 stretched out, and 1 curled in.
    pinch : float
        The gap between the tips of the thumb and the index finger: 0 touching, and 1 spread.
    """

    curls: tuple[float, ...]
    pinch: float

    @property
    def state(self) -> HandState:
        _, index, *others = self.curls
        if min(index, *others) > _FIST:
            return HandState.CLOSED
        if self.pinch < _PINCHED:
            return HandState.PINCH
        if self.pinch < _PARTED or index > _EXTENDED:
            return HandState.UNKNOWN
        return HandState.OPEN if sorted(others)[1] < _EXTENDED else HandState.LASSO


def shape_of(hand: Points) -> HandShape | None:
    """None unless every point that it needs is tracked."""
    wrist, curls, length = hand[_WRIST], [], 0.0
    for points in _FINGERS:
        knuckle, middle, last, tip = [hand[point] for point in points]
        along = math.dist(wrist, knuckle) + math.dist(knuckle, middle)
        along += math.dist(middle, last) + math.dist(last, tip)
        if not along > 0:
            return None
        angle = math.acos(min(math.dist(wrist, tip) / along, 1.0))
        curls.append((angle - _STRAIGHT) / (_IN_A_FIST - _STRAIGHT))
        length += along / len(_FINGERS)
    across = math.dist(hand[_THUMB_TIP], hand[_PINKY_MCP]) / length
    gap = math.dist(hand[_THUMB_TIP], hand[_INDEX_TIP]) / length
    if math.isnan(gap):
        return None
    thumb = (_THUMB_OUT - across) / (_THUMB_OUT - _THUMB_ACROSS)
    return HandShape((thumb, *curls), (gap - _TOUCHING) / (_SPREAD - _TOUCHING))


def state_of(hand: Points) -> HandState:
    shape = shape_of(hand)
    if shape is None:
        return HandState.NOT_TRACKED if math.isnan(hand[_WRIST][0]) else HandState.UNKNOWN
    # From the side, the thumb of a hand that hangs at ease seems to touch its index finger.
    state = shape.state
    return HandState.UNKNOWN if state == HandState.PINCH and _hangs(hand) else state


def _hangs(hand: Points) -> bool:
    wrist, knuckle = hand[_WRIST], hand[Finger.MIDDLE_MCP]
    return wrist[1] - knuckle[1] > _DROOPING * math.dist(wrist, knuckle)
