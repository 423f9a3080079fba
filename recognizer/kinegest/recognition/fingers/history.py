"""The latest rows of one person's hands."""

import math

import numpy as np

from kinegest.recognition.preprocessing.hand_rows import N_ROW, HandFollower
from kinegest.rig import N_FINGER_POINTS
from kinegest.skeleton import Body, Floats

N_FRAMES = 1024
"""The longest gesture that a lesson accepts fits in, at the highest rate."""
_NO_FINGERS = np.full((2, N_FINGER_POINTS, 3), np.nan)
_NO_FINGERS.flags.writeable = False  # As a body's are, so that the same compiled code serves.


class HandHistory:
    """A ring of frames. A hand that is out of view stays as it was last seen.

    Attributes
    ----------
    frame, time
        The number and the time of the latest frame.
    rows : ndarray of shape (2, N_ROW)
        The left hand and the right in that frame.
    came_at, seen_at, speeds : two floats each
        When each hand came into view, when it was last seen, and its speed in rows a second.
    """

    def __init__(self) -> None:
        self._follower = HandFollower()
        self._ring = np.zeros((2, N_FRAMES, N_ROW))
        self._times = np.full(N_FRAMES, -math.inf)
        self.frame, self.time, self.rows = -1, -math.inf, self._follower.rows
        self.came_at, self.seen_at = [math.inf, math.inf], [-math.inf, -math.inf]
        self.speeds: tuple[float, ...] = 0.0, 0.0

    def step(self, time: float, body: Body) -> bool:
        """Take in a frame. False if it is skipped."""
        fingers = _NO_FINGERS if body.fingers is None else body.fingers
        seen = self._follower.step(time, body.points, fingers)
        if seen is None:
            return False
        self.frame, self.time, self.speeds = self.frame + 1, time, seen[2:]
        self._ring[:, self.frame % N_FRAMES], self._times[self.frame % N_FRAMES] = self.rows, time
        for side in (0, 1):
            if not math.isnan(seen[side]):
                self.came_at[side], self.seen_at[side] = seen[side], time
        return True

    def time_of(self, frame: int) -> float:
        """Minus infinity for a frame that has left the ring."""
        return self._times.item(frame % N_FRAMES) if frame > self.frame - N_FRAMES else -math.inf

    def stretch(self, first: int, last: int) -> tuple[Floats, Floats]:
        """The times of some frames, and their rows of shape (2, n_frames, N_ROW)."""
        frames = np.arange(first, last + 1) % N_FRAMES
        return self._times[frames], self._ring.take(frames, axis=1)

    def between(self, side: int, start: float, end: float) -> Floats:
        """A hand's rows between two times, in any order, as far as it has been in view."""
        start, end = max(start, self.came_at[side]), min(end, self.seen_at[side])
        return self._ring[side, (self._times >= start) & (self._times <= end)]
