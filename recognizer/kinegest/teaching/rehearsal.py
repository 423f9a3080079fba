"""Recording ordinary movement, to learn what must not fire."""

import math
from collections import defaultdict
from dataclasses import dataclass

from kinegest.profile import Snapshot
from kinegest.skeleton import Body, Take

REHEARSAL_S = 30.0

_MAX_GAP_S = 0.5
_BREAK_S = 1.0


class Rehearsal:
    """Collects `seconds` of one person's movement. Time with nobody in view does not count."""

    def __init__(self, seconds: float = REHEARSAL_S) -> None:
        self.remaining_s = seconds
        self._moments: list[tuple[float, Body]] = []
        self._seen_s = -math.inf

    @property
    def over(self) -> bool:
        return self.remaining_s <= 0

    def step(self, time: float, body: Body | None) -> None:
        """Take in the person in control, or None for nobody, at the next frame's time."""
        if body is None or self.over or time == self._seen_s:
            return
        elapsed_s, self._seen_s = time - self._seen_s, time
        latest_s, latest = self._moments[-1] if self._moments else (-_BREAK_S, body)
        if 0 < elapsed_s <= _MAX_GAP_S and body.id == latest.id:
            self.remaining_s -= elapsed_s
        else:
            # The spotter starts afresh after a break, so the jump is not read as a movement.
            elapsed_s = _BREAK_S
        self._moments.append((latest_s + elapsed_s, body))

    def take(self) -> Take:
        """All that was seen, to be kept with `Profile.add_negative`."""
        return Take.of_bodies(self._moments)


@dataclass(frozen=True)
class Review:
    """For each gesture, the stretches of a rehearsal that fired it before, and that still do."""

    fired: dict[str, list[Take]]
    still_fired: dict[str, list[Take]]


def review(before: Snapshot, after: Snapshot, ordinary: Take) -> Review:
    """What a rehearsal changed, given the profile without it and with it."""
    return Review(false_alarms(before, ordinary), false_alarms(after, ordinary))


def false_alarms(snapshot: Snapshot, ordinary: Take) -> dict[str, list[Take]]:
    """For each gesture that fires in ordinary movement, the stretches on which it does."""
    stretches = defaultdict(list)
    for detection in snapshot.train().spot(ordinary) if snapshot.gestures else ():
        stretches[detection.label].append(ordinary.between(detection.start, detection.end))
    return dict(stretches)
