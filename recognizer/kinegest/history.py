"""The frames of the person in control: the last minutes of them, or a whole performance."""

import math
import threading
from collections import deque
from itertools import takewhile
from typing import NamedTuple

from kinegest.limits import MAX_GAP_S
from kinegest.skeleton import Body, Take

MAX_FRAMES = 3600
"""Two minutes of a Kinect."""
BREAK_S = 2.0
"""The time that is put between two stretches. It is longer than any gap that a spotter bridges."""


class Moment(NamedTuple):
    """One frame, with the gesture that matched it best and how well."""

    time: float
    body: Body | None
    best: str | None = None
    confidence: float = 0.0


class History:
    """The last minutes. One thread appends; any may read. Times are on the stream's clock."""

    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=MAX_FRAMES)
        self._lock = threading.Lock()

    def append(self, moment: Moment) -> None:
        """A repeated frame is ignored, and a jump back in time starts afresh."""
        with self._lock:
            if self._moments and moment.time <= self._moments[-1].time:
                if moment.time == self._moments[-1].time:
                    return
                self._moments.clear()
            self._moments.append(moment)

    def clear(self) -> None:
        with self._lock:
            self._moments.clear()

    def recent(self, seconds: float) -> list[Moment]:
        with self._lock:
            return self._since(self._moments[-1].time - seconds) if self._moments else []

    def between(self, start_s: float, end_s: float) -> list[Moment]:
        with self._lock:
            return [moment for moment in self._since(start_s) if moment.time <= end_s]

    def _since(self, start_s: float) -> list[Moment]:
        return list(takewhile(lambda each: each.time >= start_s, reversed(self._moments)))[::-1]


class Footage:
    """All that is seen, on a clock of its own. One thread adds; any may read.

    A gap, a jump back or another person becomes a break, after which a spotter starts afresh, so
    that the jump is not read as a movement. `duration_s` leaves the breaks out.
    """

    def __init__(self) -> None:
        self.duration_s = 0.0
        self._moments: list[tuple[float, Body]] = []
        self._seen_s = -math.inf

    def __len__(self) -> int:
        return len(self._moments)

    def add(self, time: float, body: Body | None) -> None:
        if body is None or time == self._seen_s:
            return
        elapsed_s, self._seen_s = time - self._seen_s, time
        latest_s, latest = self._moments[-1] if self._moments else (-BREAK_S, body)
        if 0 < elapsed_s <= MAX_GAP_S and body.id == latest.id:
            self.duration_s += elapsed_s
        else:
            elapsed_s = BREAK_S
        self._moments.append((latest_s + elapsed_s, body))

    def take(self) -> Take:
        return Take.of_bodies(self._moments.copy())


def take_of(moments: list[Moment]) -> Take:
    return Take.of_bodies((moment.time, moment.body) for moment in moments)
