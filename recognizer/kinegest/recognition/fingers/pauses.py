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
LONGEST_PAUSE_S = 1.3
"""No movement spans a longer rest. Shorter splits one at a gap, and longer joins two."""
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
    is_resting : bool
    """

    def __init__(self, frame: int, time: float) -> None:
        self.moved_at = self._rested_at = time
        self.starts: deque[int] = deque(maxlen=N_STARTS)
        self.is_resting = True
        self._peak = self._dip = 0.0  # The peak is 0 while the hand is in a dip.
        self._dip_at = frame, time
        self._moved_frame = frame
        self._unscored: deque[tuple[int, float]] = deque()

    def step(self, frame: int, time: float, speed: float) -> Sequence[int]:
        """The frames at which a movement may have ended, once enough of what follows is known."""
        if speed >= RESTING_SPEED:
            self.moved_at, self._moved_frame = time, frame
        if self._peak:
            self._peak = max(self._peak, speed)
            if speed < max(self._peak / PAUSE_RATIO, RESTING_SPEED):
                self._peak, self._dip, self._dip_at = 0.0, speed, (frame, time)
        elif speed < max(self._dip, RESTING_SPEED):
            self._dip, self._dip_at = speed, (frame, time)
        elif speed > PAUSE_RATIO * max(self._dip, RESTING_SPEED):
            if not self.is_resting:
                self._unscored.append(self._dip_at)
            elif time - self._rested_at > LONGEST_PAUSE_S:
                self.starts.clear()
            self.starts.append(self._dip_at[0])
            self._peak, self.is_resting = speed, False
        if self.is_resting:
            return ()
        if time - self.moved_at >= REST_S:
            ends = [*(end for end, _ in self._unscored), self._moved_frame]
            self._unscored.clear()
            self.is_resting, self._rested_at = True, self.moved_at
            return ends
        if self._unscored and time - self._unscored[0][1] >= CONTEXT_S:
            return [self._unscored.popleft()[0]]
        return ()
