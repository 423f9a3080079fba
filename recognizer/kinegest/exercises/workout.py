"""Going through a plan: set, rest, set, with nothing to press."""

import math
from collections.abc import Sequence
from enum import Enum, auto

from kinegest.exercises.plan import PlanItem, renamed

GIVING_UP_S = 30.0
"""A set that was begun ends after this long with no progress. Shorter hurries someone slow."""
SHORTEST_REST_S = 2.0
"""Even with no rest planned, the last count of a set stays in view for this long."""


class Stage(Enum):
    WORK = auto()
    REST = auto()
    OVER = auto()


class Workout:
    """The owner gives it the time, in seconds on any one clock.

    Attributes
    ----------
    sets : list of (PlanItem, int)
        Every set in turn, with its number from 1.
    made : list of float
        The repetitions of each set, or for a timed hold its seconds.
    index : int
        The set that is being made, or that follows the rest.
    """

    def __init__(self, plan: Sequence[PlanItem]) -> None:
        self.sets = [(item, number + 1) for item in plan for number in range(item.sets)]
        self.made = [0.0] * len(self.sets)
        self.index = 0
        self.stage = Stage.WORK
        self._rest_ends = self._active_at = self._now = -math.inf
        self._held_s = 0.0

    @property
    def item(self) -> PlanItem:
        return self.sets[self.index][0]

    @property
    def set_number(self) -> int:
        return self.sets[self.index][1]

    @property
    def count(self) -> int:
        return int(self.made[self.index])

    @property
    def goal(self) -> int:
        return self.item.goal

    @property
    def rest_left_s(self) -> int:
        return math.ceil(self._rest_ends - self._now) if self.stage is Stage.REST else 0

    @property
    def n_full_sets(self) -> int:
        return sum(made == item.goal for made, (item, _) in zip(self.made, self.sets, strict=True))

    @property
    def share_done(self) -> float:
        done = 1.0 if self.stage is Stage.OVER else self.count / self.goal
        return (self.index + done) / len(self.sets)

    def rename(self, old: str, new: str) -> None:
        self.sets = [(renamed([item], old, new)[0], number) for item, number in self.sets]

    def note_repetition(self, gesture: str, now: float) -> None:
        if self.stage is Stage.WORK and gesture == self.item.gesture and not self.item.hold_s:
            self._add(1, now)

    def step(self, now: float, held_s: float = 0.0) -> None:
        """`held_s` is how long the present exercise has been at its far end, or 0 if it is not.

        A timed hold that is broken off keeps its seconds, and goes on when it is taken up again.
        """
        self._now = now
        gained_s, self._held_s = held_s - self._held_s, held_s
        if self.stage is Stage.REST and now >= self._rest_ends:
            self.stage = Stage.WORK
        elif self.stage is Stage.WORK and gained_s > 0:
            self._add(gained_s if self.item.hold_s else 0, now)
        elif self.stage is Stage.WORK and self.count and now - self._active_at > GIVING_UP_S:
            self._end_set(now)

    def skip(self, now: float) -> None:
        """End the set, or the rest."""
        if self.stage is Stage.WORK:
            self._end_set(now)
        elif self.stage is Stage.REST:
            self.stage = Stage.WORK

    def _add(self, amount: float, now: float) -> None:
        self.made[self.index] = min(self.made[self.index] + amount, self.goal)
        self._active_at = now
        if self.count == self.goal:
            self._end_set(now)

    def _end_set(self, now: float) -> None:
        if self.index + 1 == len(self.sets):
            self.stage = Stage.OVER
            return
        self._now, self._rest_ends = now, now + max(self.item.rest_s, SHORTEST_REST_S)
        self.stage = Stage.REST
        self.index += 1
