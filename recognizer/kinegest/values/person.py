"""What every value of one person is measured from."""

import math

from kinegest.limits import MAX_GAP_S
from kinegest.skeleton import DEFAULT_FPS, Body, HandState
from kinegest.values.reach import HANDS, Point, Reach
from kinegest.values.steadying import GripFilter

_MOVE = 0.4
"""How far a hand goes, in arm lengths, to have moved. Turning a page or a spasm shifts it less."""


class Person:
    """One person, for as long as they are seen without a break.

    Attributes
    ----------
    grips : (GripFilter, GripFilter)
        Left, then right.
    step_s : float
        The time since the frame before.
    moved_at : dict
        When each of `HANDS` last moved; minus infinity if it has not.
    """

    def __init__(self, time: float, body: Body) -> None:
        self.reach, self.grips = Reach(), (GripFilter(), GripFilter())
        self.moved_at = dict.fromkeys(HANDS, -math.inf)
        self._moved_to: dict[str, Point] = {}
        self.time, self.body = time - 1 / DEFAULT_FPS, body
        self.see(time, body)

    def continues(self, time: float, body: Body) -> bool:
        return body.id == self.body.id and 0 <= time - self.time <= MAX_GAP_S

    def see(self, time: float, body: Body) -> None:
        self.step_s, self.time, self.body = time - self.time, time, body
        self.reach.see(body)
        for grip, state in zip(self.grips, body.hands, strict=True):
            # Many people pinch with the other fingers curled, so with fingers a lasso is open.
            # From a Kinect it is mostly a misreading, and counts as unknown.
            is_parted = state == HandState.LASSO and body.fingers is not None
            grip.see(time, self.step_s, HandState.OPEN if is_parted else state)
        for hand in HANDS:
            place = self.reach.place(hand)
            if place and math.dist(place, self._moved_to.setdefault(hand, place)) > _MOVE:
                self._moved_to[hand], self.moved_at[hand] = place, time
