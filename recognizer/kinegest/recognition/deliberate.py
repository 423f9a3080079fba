"""Noticing a movement that looks meant, so that it gets a reason even if it is like nothing."""

import math

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.compiled import bound, compiled
from kinegest.recognition.preprocessing.layout import ANKLE, HAND, HEAD, RIGHT
from kinegest.recognition.preprocessing.rest import REST_HEIGHT_M
from kinegest.recognition.preprocessing.track import HZ, Track
from kinegest.skeleton import Floats

MOVING_M_PER_S = 0.35
"""A slower limb is at rest. Lower takes a webcam's jitter for movement."""
STILL_S = 0.6
"""A movement is over after this much rest."""
LONGEST_S = 6.0
"""A longer movement is an activity, and no gesture."""
FAR_M = 0.33
"""A raised hand that goes this far across, or a head or a foot this far up or down, means it."""
REACH_M = 0.45
"""So does a hand that is thrust this far forwards."""

_SPEED_TICKS = 4


class DeliberateMovements:
    """Watches a body's track."""

    def __init__(self, track: Track) -> None:
        self._track, self._span = track, np.full(2, -1, np.int64)
        self._has_ended = bound(_has_ended, track.poses, track.state, self._span)

    def ended(self) -> tuple[float, float] | None:
        """The start and end of a deliberate movement that is just over. Ask on every frame."""
        if not self._has_ended():
            return None
        track, (first, last) = self._track, self._span.tolist()
        self._span[:] = -1
        if last - first > LONGEST_S * HZ:
            return None
        poses = track.between(first, last)
        hands = poses[:, [HAND, HAND + RIGHT]]
        is_raised = hands[..., 1] > REST_HEIGHT_M
        across_m = (np.abs(np.diff(hands[..., 0], axis=0)) * is_raised[1:]).sum(axis=0)
        heights_m = np.ptp(poses[:, [HEAD, ANKLE, ANKLE + RIGHT], 1], axis=0)
        is_thrust = (is_raised & (hands[..., 2] < -REACH_M) & (hands[0, :, 2] > -FAR_M)).any()
        is_meant = max(across_m.max(), heights_m.max()) > FAR_M or is_thrust
        return (track.time_of(first), track.time_of(last)) if is_meant else None


@compiled(fastmath=True)
def _has_ended(poses: Floats, states: np.ndarray, span: NDArray[np.int64]) -> bool:
    """`span` holds the first and the last tick of the movement that is going on, or -1."""
    tick = states[0].n_ticks - 1
    now, before = poses[tick % len(poses)], poses[max(tick - _SPEED_TICKS, 0) % len(poses)]
    for joint in (HAND, HAND + RIGHT, HEAD, ANKLE, ANKLE + RIGHT):
        # Depth is left out, which a webcam only guesses.
        x, y = now[3 * joint] - before[3 * joint], now[3 * joint + 1] - before[3 * joint + 1]
        is_hand = joint in (HAND, HAND + RIGHT)
        way_m = math.hypot(x, y) * (now[3 * joint + 1] > REST_HEIGHT_M) if is_hand else abs(y)
        if way_m * HZ > MOVING_M_PER_S * _SPEED_TICKS:
            span[0], span[1] = max(tick - 2 * _SPEED_TICKS, 0) if span[0] < 0 else span[0], tick
    return bool(span[0] >= 0 and tick - span[1] > STILL_S * HZ)
