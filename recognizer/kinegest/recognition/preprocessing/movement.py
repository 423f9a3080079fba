"""When a person is moving, told apart from the flicker of a real sensor."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from kinegest.limits import SMALLEST_MOVEMENT_M, USUAL_MOVEMENT_M
from kinegest.recognition.preprocessing.hands import finger_movement, finger_span
from kinegest.recognition.preprocessing.layout import Layout
from kinegest.skeleton import Floats, Joint, Take

_STEADYING_S = 0.16
"""Places and speeds are taken over this time. Shorter takes a sensor's flicker for movement."""
_PAUSE_S = 0.12
"""A longer pause parts two movements. Shorter parts a wave at each turn."""
_PAUSE_FRAMES = 3.5
"""The same for a slow source, where smoothing makes every turn look like a short pause."""
_LEG_WEIGHT = 0.5
"""An idle knee or ankle jumps about twice as far as an idle hand."""
_CARRYING_SHARE = 0.4
"""A joint that reaches this share of the furthest carries the movement."""
_BURST_SHARE = 0.25
"""A burst reaches this share of the furthest. Lower counts a settling hand as a second one."""
_BURST_REACHES = (0.75, 1.9)
"""The bounds on that reach, as multiples of the smallest movement."""
_MOVING_SHARE = 0.12
"""A burst lasts while it has this share of the top speed."""
_MOVING_REACHES = (1.0, 3.1)
"""The bounds on that speed, as smallest movements a second."""
_WINDOW_S = 0.4
"""Stillness is judged over this time, so that the slow sway of someone waiting does not add up."""
_EXTENT_SHARE = 0.06
"""In that time a moving joint goes this share of its extent. Higher trims a slow start."""
_PEAK_SHARE = 0.2
"""Or this share of its furthest, for a gesture that is slow throughout."""
_MARGIN_S = 0.1
"""So much stillness is left at either end."""


class Burst(NamedTuple):
    """Movement without a pause, from frame `first` to frame `last`."""

    first: int
    last: int


class Motion:
    """The main joints of a take of at least one tracked frame, with jumps and holes mended.

    Attributes
    ----------
    track : ndarray of shape (n_frames, n_joints, 3)
        The positions of `joints`.
    """

    def __init__(self, take: Take) -> None:
        self.take = take
        self.clock = take.clock
        layout = Layout.of([take])
        self.joints, self.is_plain = layout.joints, bool(layout.units)
        steps_s = np.diff(self.clock)
        self._frame_s = float(np.median(steps_s[steps_s > 0])) if (steps_s > 0).any() else 1.0
        self.track = self._steadied(layout.in_metres(take.filled)[:, list(self.joints)])
        self._weights = np.where(layout.legs, _LEG_WEIGHT, 1.0)

    def reaches(self, span: Burst | None = None) -> Floats:
        """How far each joint gets from where it began, in metres; a leg's reach counts half."""
        track = self.track if span is None else self.track[span.first : span.last + 1]
        return np.linalg.norm(track - track[0], axis=2).max(axis=0) * self._weights

    def leading(self, span: Burst) -> tuple[Joint, Floats]:
        """The joint that goes furthest in a span, and its path there."""
        slot = int(self.reaches(span).argmax())
        return self.joints[slot], self.track[span.first : span.last + 1, slot]

    @cached_property
    def speeds(self) -> Floats:
        """Of shape (n_frames, n_joints), in metres a second; a leg's speed counts half."""
        half = max(self._frames_in(_STEADYING_S / 2), 1)
        padded = self._padded(self.track, half)
        steps = np.linalg.norm(padded[2 * half :] - padded[: -2 * half], axis=2)
        return steps * self._weights / (2 * half * self._frame_s)

    def runs(self, moving: np.ndarray, pause_s: float = _PAUSE_S) -> list[Burst]:
        """The stretches of the frames that are marked as `moving`, parted by pauses."""
        frames = np.flatnonzero(moving)
        pause_s = max(pause_s + self._frame_s, _PAUSE_FRAMES * self._frame_s)
        pauses = np.flatnonzero(np.diff(self.clock[frames]) > pause_s)
        return [Burst(run[0], run[-1]) for run in np.split(frames, pauses + 1) if len(run)]

    def bursts(self, smallest_m: float = USUAL_MOVEMENT_M) -> list[Burst]:
        """The movements of one gesture, without those that are small beside the largest."""
        reaches = self.reaches()
        if reaches.max() < smallest_m:
            return []
        carrying = reaches >= _CARRYING_SHARE * reaches.max()
        speeds = self.speeds[:, carrying].max(axis=1)
        slowest = np.clip(_MOVING_SHARE * speeds.max(), *np.multiply(_MOVING_REACHES, smallest_m))
        least = np.clip(_BURST_SHARE * reaches.max(), *np.multiply(_BURST_REACHES, smallest_m))
        runs = self.runs(speeds > slowest)
        return [run for run in runs if self.reaches(run)[carrying].max() >= least]

    @property
    def moves(self) -> bool:
        """Whether any joint goes further than a sensor's jitter would take it."""
        least_m = USUAL_MOVEMENT_M if self.is_plain else SMALLEST_MOVEMENT_M
        return bool(np.linalg.norm(np.ptp(self.track, axis=0), axis=1).max() >= least_m)

    def _steadied(self, points: Floats) -> Floats:
        half = min(self._frames_in(_STEADYING_S / 2), len(points) // 5)
        windows = sliding_window_view(self._padded(points, half), 2 * half + 1, axis=0)
        return np.sort(windows, axis=-1)[..., half]

    def _frames_in(self, seconds: float) -> int:
        return min(int(seconds / self._frame_s), 30)

    @staticmethod
    def _padded(points: Floats, count: int) -> Floats:
        return points[np.arange(-count, len(points) + count).clip(0, len(points) - 1)]


def has_movement(take: Take) -> bool:
    if len(take) < 2 or not take.joints:
        return False
    return Motion(take).moves or bool(finger_movement(take))


def trim_stillness(take: Take) -> Take:
    """Cut the stillness at either end of a take down to a moment."""
    if hands := finger_movement(take):
        start, end = finger_span(take, hands)
        return take.between(start - _WINDOW_S, end + _WINDOW_S)
    if len(take) < 2 or not take.joints or not (motion := Motion(take)).moves:
        return take
    extents = np.linalg.norm(np.ptp(motion.track, axis=0), axis=1)
    # Idle legs jitter more than they move: only the joints that carry the gesture have a say.
    joints, clock = motion.track[:, extents >= extents.max() / 2], take.clock
    later = np.searchsorted(clock, clock + _WINDOW_S).clip(max=len(take) - 1)
    travel = np.linalg.norm(joints[later] - joints, axis=2).max(axis=1)
    least = min(_EXTENT_SHARE * extents.max(), _PEAK_SHARE * travel.max())
    moving = np.flatnonzero(travel >= least)
    return take.between(clock[moving[0]] - _MARGIN_S, clock[later[moving[-1]]] + _MARGIN_S)
