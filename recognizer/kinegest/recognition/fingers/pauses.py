"""Where a hand pauses. A movement may begin at any pause, and end at any later one."""

from collections import deque
from collections.abc import Sequence

RESTING_SPEED = 0.6
"""In rows a second. Higher misses slow gestures, and lower takes a drifting hand for moving."""
REST_S = 0.1
"""How long a hand rests before its movement is scored. Shorter takes a turn for the end."""
PAUSE_RATIO = 2.2
"""A pause is this many times slower than what surrounds it. Lower tries more stretches."""
CONTEXT_S = 0.3
"""How much of what comes before and after a stretch counts. Shorter fires sooner, and on parts."""
N_STARTS = 16
"""How many pauses back a movement may have begun. More allow longer gestures, and cost more."""


class Pauses:
    """Finds the dips in one hand's speed, during one stay in view.

    Attributes
    ----------
    starts : deque of int
        The frames at which it set off, oldest first.
    moved_at : float
        When it was last faster than at rest.
    has_stopped : bool
        Whether it has come to rest, or to a mere drift, since it last set off.
    """

    def __init__(self, frame: int, time: float) -> None:
        self.starts: deque[int] = deque(maxlen=N_STARTS)
        self.moved_at = self._brisk_at = time
        self.has_stopped = True
        self._peak = self._dip = 0.0  # The peak is 0 while the hand is in a dip.
        self._dip_at = frame, time
        self._unscored: deque[tuple[int, float]] = deque()

    def step(self, frame: int, time: float, speed: float) -> Sequence[int]:
        """The frames at which a movement may have ended, once enough of what follows is known."""
        if self._peak:
            self._peak = max(self._peak, speed)
            if speed < max(self._peak / PAUSE_RATIO, RESTING_SPEED):
                self._peak, self._dip, self._dip_at = 0.0, speed, (frame, time)
        elif speed < max(self._dip, RESTING_SPEED):
            self._dip, self._dip_at = speed, (frame, time)
        elif speed > PAUSE_RATIO * max(self._dip, RESTING_SPEED):
            if not self.has_stopped:
                self._unscored.append(self._dip_at)
            self.starts.append(self._dip_at[0])
            self._peak, self.has_stopped = speed, False
        if self.has_stopped:
            return ()
        if speed >= RESTING_SPEED:
            self.moved_at = time
        if speed >= PAUSE_RATIO * RESTING_SPEED:
            self._brisk_at = time
        if time - self.moved_at >= REST_S or time - self._brisk_at >= CONTEXT_S:
            ends = [*(end for end, _ in self._unscored), frame]
            self._unscored.clear()
            self._peak, self._dip, self._dip_at = 0.0, speed, (frame, time)
            self.has_stopped = True
            return ends
        if self._unscored and time - self._unscored[0][1] >= CONTEXT_S:
            return [self._unscored.popleft()[0]]
        return ()
