"""One way out and back in a series of levels: where it starts and ends, and its hold."""

from typing import NamedTuple

import numpy as np

from kinegest.skeleton import Floats

BACK_SHARE = 0.65
"""So much of the way must be retraced. Lower counts a sagging hold, and higher misses a hurry."""
STALLED_SHARE = 0.03
"""A descent that gains less than this while it is watched has ended. Lower counts later."""
LEAST_WATCHED_TICKS = 3
MOST_WATCHED_TICKS = 24
"""Fewer end a very slow descent early, and more count it late."""
TURNED_SHARE = 0.08
"""A descent has also ended once the level is up again by this much."""
OVERSHOOT = 1.15
"""Past this share of the way, a descent has become some other movement."""
_MIDDLE_FROM = 0.55
_MIDDLES_IN_A_TOP = 1.8
"""How much longer a smooth descent takes over its first three tenths than over the next four."""
_SMOOTH_WAY = (1 - np.cos(np.linspace(0.15, np.pi - 0.3, 28))) / 2
"""The shares of the way at each tick of a smooth one. Its very ends would be lost in jitter."""


class Excursion(NamedTuple):
    """Places in a series, in ticks. The movement is from `start` to `end`, between two feet."""

    first_foot: int
    start: float
    hold_start: float
    hold_end: float
    end: float
    last_foot: int

    @property
    def hold_ticks(self) -> float:
        return max(self.hold_end - self.hold_start, 0.0)

    def without_hold(self) -> np.ndarray:
        """The ticks of the way out and of the way back."""
        ticks = np.arange(int(self.start), int(np.ceil(self.end)) + 1)
        return ticks[(ticks <= self.hold_start + 1) | (ticks >= self.hold_end - 1)]


def foot_of(drops: Floats, height: float) -> int | None:
    """Where a descent from a peak ends, or None if it may yet go on.

    Parameters
    ----------
    drops : ndarray
        How far below the peak each tick is, from the peak on, in taught depths.
    height : float
        How far it is expected to go.
    """
    reached = np.maximum.accumulate(drops)
    enough = BACK_SHARE * min(height, 1.0)
    if not len(drops) or reached[-1] < enough:
        return None
    first = int(np.argmax(reached >= enough))
    # A slow descent is watched for longer: as long as it took over its middle.
    middle = first - np.flatnonzero(drops[: first + 1] <= _MIDDLE_FROM * enough).max(initial=0)
    watched = min(max(middle, LEAST_WATCHED_TICKS), MOST_WATCHED_TICKS)
    now = np.arange(first, len(drops))
    gains = reached[now] - reached[np.maximum(now - watched, 0)]
    has_ended = (gains < STALLED_SHARE * reached[now]) | (reached[now] > OVERSHOOT * height)
    has_ended |= drops[now] < (1 - TURNED_SHARE) * reached[now]
    if not has_ended.any():
        return None
    return int(drops[: now[has_ended.argmax()] + 1].argmax())


def excursion_around(levels: Floats, peak: int, height: float) -> Excursion:
    """The excursion of a peak in a series that is complete."""
    feet, edges = [], []
    for side in (levels[peak::-1], levels[peak:]):
        drops = levels[peak] - side
        foot = foot_of(drops, height)
        foot = int(drops.argmax()) if foot is None else foot
        feet.append(foot)
        edges.append(_edges(drops[: foot + 1]))
    (hold_start, start), (hold_end, end) = edges
    return Excursion(
        peak - feet[0], peak - start, peak - hold_start, peak + hold_end, peak + end, peak + feet[1]
    )


def evenly_paced(levels: Floats) -> Floats:
    """The ticks, with fractions, at which a way out passes the levels of a smooth one.

    So neither a pause nor an uneven pace shows. It ends on first coming near its peak.
    """
    reached = np.maximum.accumulate(levels)
    return np.interp(
        levels[0] + _SMOOTH_WAY * (reached[-1] - levels[0]), reached, np.arange(len(levels))
    )


def there_and_back(levels: Floats) -> Floats:
    """The same for both ways of an excursion, without the hold between."""
    peak = int(levels.argmax())
    back = len(levels) - 1 - evenly_paced(levels[peak:][::-1])
    return np.r_[evenly_paced(levels[: peak + 1]), back[::-1]]


def poses_at(poses: Floats, ticks: Floats) -> Floats:
    before = ticks.astype(int)
    after = np.minimum(before + 1, len(poses) - 1)
    return poses[before] + (ticks - before)[:, None] * (poses[after] - poses[before])


def _edges(drops: Floats) -> tuple[float, float]:
    """When a descent leaves its top, and when it comes to rest.

    Near either end it is too slow to be told from jitter. But a body starts and stops as on a
    parabola, so it covers the last tenth of the way in the same time as the three tenths before.
    """
    if drops[-1] <= 0:
        return 0.0, 0.0
    shares, ticks = drops / drops[-1], np.arange(len(drops))
    never_again_under = np.minimum.accumulate(shares[::-1])[::-1]
    at = np.interp([0.1, 0.3, 0.4, 0.6, 0.7, 0.9], never_again_under, ticks)
    tenth, three_tenths, four_tenths, six_tenths, seven_tenths, nine_tenths = at.tolist()
    # A hold may sag by more than a tenth, so its end is also reckoned from halfway down.
    top = max(
        2 * tenth - four_tenths, three_tenths - _MIDDLES_IN_A_TOP * (seven_tenths - three_tenths)
    )
    return top, min(2 * nine_tenths - six_tenths, len(drops) - 1.0)
