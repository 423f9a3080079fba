"""The fingers as a dial's limb: a pinch that opens, or a hand that closes."""

import math

from kinegest.hand_shape import HANGING_SLOPE, shape_of
from kinegest.skeleton import WRISTS, Body, Joint
from kinegest.values.reach import Point

FINGERS = "fingers"

_ELBOWS = (Joint.ELBOW_LEFT, Joint.ELBOW_RIGHT)
_HIGHER_M = 0.1
"""How much higher the other hand must be to take the dial over."""
_PINCH_TRAVEL = 0.7
"""A whole pinch counts as this many arm lengths, like a good sweep of an arm."""
_INDEX_TRAVEL = 0.25
"""The same for curling the index finger. It is small, since a pinch curls it too."""
_CURL_TRAVEL = 0.6
"""The same for curling the other three fingers."""


class FingerDialReader:
    """Stays with one hand until it hangs or is lost, or the other is held clearly higher."""

    def __init__(self) -> None:
        self._side: int | None = None

    def place(self, body: Body) -> Point | None:
        """The pinch's width and the fingers' curl. None without a hand, and as the hand changes."""
        if body.fingers is None:
            return None
        heights = {}
        for side, (elbow, wrist) in enumerate(zip(_ELBOWS, WRISTS, strict=True)):
            height = body.fingers.item(side, 0, 1)
            top, end = body.points[elbow].tolist(), body.points[wrist].tolist()
            hangs = top[1] - end[1] > HANGING_SLOPE * math.dist(top, end)
            if not (math.isnan(height) or hangs):
                heights[side] = height + _HIGHER_M * (side == self._side)
        before, self._side = self._side, max(heights, key=heights.__getitem__, default=None)
        if self._side is None or before == 1 - self._side:
            return None
        if (shape := shape_of(body.fingers[self._side].tolist())) is None:
            return None
        _, index, *others = shape.curls
        curl = sum(others) / len(others)
        return _PINCH_TRAVEL * shape.pinch, _INDEX_TRAVEL * index, _CURL_TRAVEL * curl
