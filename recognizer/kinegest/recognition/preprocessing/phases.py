"""Finding the stroke of a take between its preparation from rest and its retraction."""

from typing import NamedTuple

import numpy as np

from kinegest.recognition.preprocessing.layout import Layout
from kinegest.recognition.preprocessing.paths import shares_of, strides
from kinegest.recognition.preprocessing.rest import REST_HEIGHT_M
from kinegest.recognition.preprocessing.track import HZ, forward_clock, track_of
from kinegest.skeleton import Floats, Take

LEAST_SWINGS = 4
"""How many swings make a wave. With fewer, a swipe and its way back come close to one."""
_MOST = 0.6
"""Most of something: of the busiest joint's movement, of a climb, of the way back."""
_LEAST_M = 0.15
"""A shorter lift is no raise, and a shorter stroke is none. Lower cuts takes at a wobble."""
_SMALL_SHARE = 0.27
"""A stroke, a swing or a first move is at least this share of the whole. Lower minds jitter."""
_TURNED_SHARE = 0.04
"""A move that has come back by this share of its reach has turned."""
_SLOWED_SHARE = 0.38
"""A move that is down to this share of its speed has nearly stopped. Higher cuts a stroke."""
_SIDEWAYS_M = 0.2
"""A hand that swings this far across has left its raise. Lower takes an arc for a stroke."""
_CLOSED_SHARE = 0.45
"""A take that ends within this share of its reach has come back."""
_DIRECT = 1.3
"""A direct move is at most this many times as long as the line between its ends."""
_BRISKER = 1.3
"""A way down that is this much faster than the way up is the stroke itself."""
_PAUSE_S = 0.25
"""After a pause this long at the far end, the rest of a straight stroke is its way back."""
_STILL_SHARE = 0.15
"""A pause is under this share of the top speed, and within this share of the far end."""
_SHORTEST_SWINGS_M = 0.06
"""Swings that add up to less are jitter."""
_EVEN_SWINGS = 0.45
"""A wave's swings are at least this share of its widest. Lower takes a wind-up for a swing."""
_ON_ONE_LINE = 0.88
"""Three swings make a wave if this share of their movement is along one line. Lower lets in a Z."""


class Phases(NamedTuple):
    """Rows of a path. Before `first` is the preparation, and after `last` the retraction.

    Attributes
    ----------
    turns : tuple of int
        Where a stroke that swings to and fro begins, turns and ends; empty for any other.
    raises : bool
        Whether a hand is raised from rest.
    """

    first: int
    last: int
    turns: tuple[int, ...] = ()
    raises: bool = False


def phases_of(path: Floats, layout: Layout) -> Phases:
    """The phases of a path in the body frame. Where none can be told apart, all of it is stroke."""
    times, axes = np.arange(len(path)) / HZ, layout.axis_weights * np.repeat(~layout.trunk, 3)
    shares = shares_of(path, axes, layout.noise_m)
    weighted = path * np.repeat(shares, 3) * layout.axis_weights
    hands = [hand for hand in layout.hands if hand is not None and shares[hand] > _MOST]
    height = np.max([path[:, 3 * hand + 1] for hand in hands] or [np.zeros(len(path))], axis=0)
    sideways, end = weighted[:, 3 * shares.argmax()], len(path) - 1
    lifted = np.ptp(height) > _LEAST_M and height.max() > REST_HEIGHT_M
    speeds = np.linalg.norm(np.gradient(weighted, axis=0), axis=1) / np.gradient(times)
    away = np.linalg.norm(weighted - weighted[0], axis=1)
    home = np.linalg.norm(weighted - weighted[-1], axis=1)

    def length(first: int, last: int) -> float:
        return float(strides(weighted[first : last + 1])[1][-1]) if last > first else 0.0

    last = end - _end_of_first_move(home[::-1], speeds[::-1], sideways[::-1])
    way_back = length(last, end)
    returns = away[-1] < _CLOSED_SHARE * away.max() and way_back < _DIRECT * home[last]
    lowers = lifted and height[-1] < REST_HEIGHT_M
    raises = lifted and height[0] < REST_HEIGHT_M
    is_stroke = raises and speeds[last:].max() > _BRISKER * speeds[: last + 1].max()
    if not (lowers or (returns and not raises)) or length(0, last) < _MOST * way_back or is_stroke:
        last = end
    if not lowers and _turns(weighted, len(hands) == 1):
        last = end
    first = 0
    if raises:
        first = _end_of_climb(height[: _end_of_first_move(away, speeds, sideways) + 1], times)
    stroke = weighted[first : last + 1]
    last = first + _before_way_back(stroke, speeds[first : last + 1], times[first : last + 1])
    stroke = weighted[first : last + 1]
    turns = _turns(stroke, len(hands) == 1) if length(first, last) > _SHORTEST_SWINGS_M else []
    extent_m = np.linalg.norm(np.ptp(stroke, axis=0)) if len(stroke) else 0.0
    if not turns and extent_m < max(_LEAST_M, _SMALL_SHARE * away.max()):
        first = 0
    return Phases(first, last, tuple(first + turn for turn in turns), bool(raises))


def take_phases(take: Take) -> Phases:
    """The phases of a take, as its frames."""
    layout, end = Layout.of([take]), len(take) - 1
    track = track_of(take, layout)
    if not track.anchor:
        return Phases(0, end)
    first, last, turns, raises = phases_of(track.poses[: track.n_ticks], layout)
    times = (np.array([first, last, *turns]) - 0.1) / HZ
    first, last, *rows = np.searchsorted(forward_clock(take), times).clip(max=end).tolist()
    return Phases(first, last, tuple(rows), raises) if first < end - 1 else Phases(0, end)


def stroke_of(take: Take) -> Take:
    """A take without its preparation and retraction."""
    first, last, *_ = take_phases(take)
    return take[first : last + 1]


def _end_of_first_move(away: Floats, speeds: Floats, sideways: Floats) -> int:
    """Where a move out of rest turns back, nearly stops, or swings across: whichever is first."""
    furthest = np.maximum.accumulate(away)
    is_out = furthest > _SMALL_SHARE * away.max()
    turned = np.flatnonzero(is_out & (away < furthest - _TURNED_SHARE * away.max()))
    end = int(away[: turned[0] if len(turned) else None].argmax())
    peaks = np.minimum(np.maximum.accumulate(speeds), np.maximum.accumulate(speeds[::-1])[::-1])
    slow = np.flatnonzero((is_out & (speeds < _SLOWED_SHARE * peaks))[:end])
    if len(slow):
        rising = np.flatnonzero(np.diff(speeds[slow[0] : end + 1]) >= 0)
        end = int(slow[0] + rising[0]) if len(rising) else end
    for side in (sideways, -sideways):
        across = np.flatnonzero(side < np.maximum.accumulate(side) - _SIDEWAYS_M)
        outermost = int(side[: across[0]].argmax()) if len(across) else end
        if outermost < end and away[outermost] > away[end] / 2:
            end = outermost
    return end


def _end_of_climb(height: Floats, times: Floats) -> int:
    """A stroke may grow out of the raise with no turn and no pause: the hand only levels off."""
    if len(height) < 3:
        return 0
    climb = np.gradient(height, times[: len(height)])
    is_up = height > height[0] + _MOST * (height.max() - height[0])
    level = np.flatnonzero(is_up & (climb < _SLOWED_SHARE * np.maximum.accumulate(climb)))
    return int(level[0]) if len(level) else len(height) - 1


def _before_way_back(stroke: Floats, speeds: Floats, times: Floats) -> int:
    """A hand may pause at the end of a straight stroke, and come back before it is lowered."""
    if len(stroke) > 2:
        away = np.linalg.norm(stroke - stroke[0], axis=1)
        far, direct = away.max(), strides(stroke)[1][-1] < (1 + _DIRECT) * away.max()
        paused = times[(far - away < _STILL_SHARE * far) & (speeds < _STILL_SHARE * speeds.max())]
        if direct and away[-1] < _SMALL_SHARE * far and len(paused) and np.ptp(paused) > _PAUSE_S:
            return int(away.argmax())
    return len(stroke) - 1


def _turns(stroke: Floats, one_hand: bool) -> list[int]:
    """The turning points of several even swings along one line."""
    if len(stroke) < 2 * LEAST_SWINGS:
        return []
    _, spreads, directions = np.linalg.svd(np.diff(stroke, axis=0), full_matrices=False)
    energies = spreads**2
    if energies[0] <= _MOST * energies.sum():
        return []
    along = (stroke @ directions[0]).tolist()
    least = _SMALL_SHARE * (max(along) - min(along))
    turns: list[int] = []
    heading = low = high = 0
    for row, place in enumerate(along):
        high, low = row if place > along[high] else high, row if place < along[low] else low
        if heading >= 0 and along[high] - place > least:
            turns, heading, low = [*turns, high], -1, row
        elif heading <= 0 and place - along[low] > least:
            turns, heading, high = [*turns, low], 1, row
    turns.append(high if heading > 0 else low)
    swings = np.sort(np.linalg.norm(np.diff(stroke[turns], axis=0), axis=1))
    # A raise may swallow a swing. Three could be a Z, unless they keep to their line.
    count = LEAST_SWINGS - int(one_hand and energies[0] > _ON_ONE_LINE * energies.sum())
    return turns if len(swings) >= count and swings[-count] > _EVEN_SWINGS * swings[-1] else []
