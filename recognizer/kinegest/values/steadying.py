"""Taking the sensor's noise out of a position, and its flicker out of a hand's state."""

import math
from typing import Generic, TypeVar

from kinegest.skeleton import HandState

Position = TypeVar("Position", float, complex)

# Fitted on half of the people of `benchmarks/pointer.py`. Lengths are shares of the reach.
_RESTING_HZ = 0.06
"""The cut-off at rest. Higher corrects a small error sooner, and lets more noise through."""
_GAP_HZ = 0.45
"""The cut-off for the gap between the input and the output, from which movement is judged."""
_GAP = 0.0046
"""The lasting gap, about 5 mm, that counts as movement. Smaller is quicker, and less steady."""
_DISAGREEMENT = 1.5
"""How much a gap between the two joints counts against movement. Higher ignores more glitches."""
_EASING_FROM_HZ = 3.0
_EASING_S = 0.1
"""From there the cut-off falls no faster than this, so that a movement's end is not cut short."""

_CLOSING_S = 0.09
"""How long the hand must be reported closed. Shorter clicks sooner, and on a flicker."""
_OPENING_S = 0.15
"""The same for opening. It is longer, since dropping a drag is worse than a late release."""
TAP_S = 0.7
"""A hand that has been closed for less drags nothing yet, and opens as quickly as it closes."""
_FORGET_AFTER_S = 1.5
"""A state that the source has not repeated for this long is forgotten."""
_IS_CLOSED = {HandState.OPEN: False, HandState.CLOSED: True, HandState.PINCH: True}


class OneEuroFilter(Generic[Position]):
    """A low-pass filter whose cut-off rises with movement, for one number or a point as a complex.

    It follows the 1€ filter (Casiez, Roussel and Vogel, 2012), with two changes. The cut-off rises
    with the fourth power of the movement. And it watches two joints, such as a hand and its wrist,
    and counts only the movement that they share: the sensor's slips are mostly of one joint.
    """

    def __init__(self, first: Position, second: Position) -> None:
        self._middle: Position = (first + second) / 2
        self._half: Position = (first - second) / 2
        self._middle_gap: Position = 0 * first
        self._half_gap: Position = 0 * first
        self._rise_hz = 0.0

    def step(self, step_s: float, first: Position, second: Position) -> Position:
        """The steadied middle of the two joints, `step_s` seconds after the last."""
        middle_gap = (first + second) / 2 - self._middle
        half_gap = (first - second) / 2 - self._half
        turn = math.tau * step_s
        weight = 1 - 1 / (1 + turn * _GAP_HZ)
        self._middle_gap += weight * (middle_gap - self._middle_gap)
        self._half_gap += weight * (half_gap - self._half_gap)
        shared = abs(self._middle_gap) - _DISAGREEMENT * abs(self._half_gap)
        rise_hz = (shared / _GAP) ** 4 if shared > 0 else 0.0
        if rise_hz < _EASING_FROM_HZ:
            eased_hz = min(self._rise_hz, _EASING_FROM_HZ) * math.exp(-step_s / _EASING_S)
            rise_hz = max(rise_hz, eased_hz)
        self._rise_hz = rise_hz
        weight = 1 - 1 / (1 + turn * (_RESTING_HZ + rise_hz))
        self._middle += weight * middle_gap
        self._half += weight * half_gap
        return self._middle


class GripFilter:
    """Whether one hand is closed, in a fist or a pinch.

    Attributes
    ----------
    closed : bool or None
        None if the source has reported no state for a while.
    changed_at : float
        When the sensor first reported the present state.
    reported_at : float
        When it last reported the hand as open or closed.
    """

    def __init__(self) -> None:
        self.closed: bool | None = None
        self.changed_at = self.reported_at = self._contrary_since = -math.inf
        self._contrary_s = 0.0

    def see(self, time: float, step_s: float, state: HandState) -> None:
        closed = _IS_CLOSED.get(state)
        if closed is None:
            if time - self.reported_at > _FORGET_AFTER_S:
                self.closed, self._contrary_s = None, 0.0
            return
        self.reported_at = time
        if closed == bool(self.closed):
            self.closed, self._contrary_s = closed, max(self._contrary_s - step_s, 0.0)
            return
        if not self._contrary_s:
            self._contrary_since = time
        self._contrary_s += step_s
        is_quick = closed or self._contrary_since - self.changed_at < TAP_S
        if self._contrary_s >= (_CLOSING_S if is_quick else _OPENING_S):
            self.closed, self.changed_at, self._contrary_s = closed, self._contrary_since, 0.0
