"""The one place that decides what fires: one event for each movement, and one for each hold."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kinegest.events import Detection, Reason, Refusal
from kinegest.limits import MAX_GAP_S
from kinegest.recognition.candidate import NEAR_SCORE, Candidate, confidence_of
from kinegest.recognition.near_misses import NearMisses
from kinegest.recognition.preprocessing.paths import evenly_spaced
from kinegest.skeleton import Floats

SURE_SCORE = 0.6
"""A match under this does not wait to improve. Higher fires sooner, with a lower confidence."""
SETTLING_S = 0.07
"""How long one at the threshold waits for a better one. A clearer one waits less."""
LONGEST_WAIT_S = 1.5
"""How long a match may wait for a rival that is under way."""
RIVAL_START_SHARE = 0.5
"""A rival must have begun within this share of the match. Higher waits for the next gesture."""
RIVAL_MARGIN = 0.3
"""How much worse an unfinished rival may score and be waited for. More fires later."""
RIVAL_LENGTH = 0.9
"""And how long it must be beside the match. Lower waits for gestures that cannot win."""
SAME_MOVEMENT_SHARE = 0.85
"""A match that begins within this share of its own event is that event. Higher misses a repeat."""
WORTHLESS_SCORE = 1.1
"""Above 1, so that a whole gesture which barely matches can still beat a short part of it."""
BEST_SCORE = 0.4
"""Scores under this count alike, so that a perfect part does not beat a good whole."""
REPEAT_GAP_S = 0.5
"""Swings this soon after a wave carry it on. Longer joins two waves into one."""
WAY_BACK_S = 0.8
"""How soon a stroke as brisk is the way back. Longer swallows a quick "previous"."""
SLOW_WAY_BACK_S = 3.5
"""The same for a slower stroke."""
OTHER_PACE = 1.2
"""A stroke is brisker or slower than another from this factor on."""
STRAIGHT = 0.8
"""A path is straight if its ends are this share of its length apart."""
REVERSED_COSINE = -0.6
"""How nearly opposite the way back is. Higher swallows a stroke at an angle."""
LAST_PART_S = 0.7
"""The end of a gesture that its way back undoes."""
NEARER = 0.7
"""Ordinary movement refuses a match from this share of its distance to the take."""
SAME_PATH = 0.35
"""The same for a gesture with no take, as a share of the path's radius."""
FLICKER_S = 0.2
"""A hold outlasts a wrong posture for this long. Longer misses a quick repeat."""

Habits = Mapping[str, Sequence[Floats]]
"""For a gesture, the paths of ordinary movement that it must not fire on."""


class Found(NamedTuple):
    """What one frame brought."""

    detections: tuple[Detection, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    warnings: tuple[str, ...] = ()


NOTHING = Found()


@dataclass(slots=True, eq=False)
class _Waiting:
    """A match, when its movement first matched, and when it last gave way to a better one."""

    match: Candidate
    since: float
    improved_at: float


@dataclass(slots=True, eq=False)
class _Hold:
    """A pose that has been held `since`, last matched at `matched_at`, and may be `spent`."""

    latest: Candidate
    since: float
    matched_at: float
    wrong_since: float = math.inf
    spent: bool = False
    has_fired: bool = False


class Decider:
    """Turns the candidates of one unbroken stream into events.

    Parameters
    ----------
    under_way : callable
        Gives the gestures that are begun and unfinished. It is asked only while something waits.

    Attributes
    ----------
    fired : list of Candidate
        Those behind the latest detections.
    """

    def __init__(
        self, under_way: Callable[[], Sequence[Candidate]], habits: Habits | None = None
    ) -> None:
        self._under_way, self._habits = under_way, habits or {}
        self._near_misses = NearMisses()
        self._waiting: list[_Waiting] = []
        self._holds: dict[str, _Hold] = {}
        self._last: Candidate | None = None
        self._may_be_undone = False
        self._spent_until = self._counted_until = -math.inf
        self.fired: list[Candidate] = []

    @property
    def held_pose(self) -> str | None:
        """The pose that has fired and is still being held."""
        holds = self._holds
        return next((label for label in holds if holds[label].has_fired), None) if holds else None

    def hold_progress(self, time: float) -> dict[str, float]:
        """How much of its time each pose has been held for, from 0 to 1."""
        return {
            label: min((time - hold.since) / hold.latest.dwell_s, 1.0)
            for label, hold in self._holds.items()
            if hold.has_fired or not hold.spent
        }

    def step(self, time: float, candidates: Sequence[Candidate]) -> Found:
        """Take in what one frame proposed."""
        if not (candidates or self._waiting or self._holds or self._near_misses.best):
            return NOTHING
        self.fired, poses = [], []
        for candidate in candidates:
            if candidate.dwell_s:
                poses.append(candidate)
            else:
                self._consider(candidate, time)
        refusals: tuple[Refusal, ...] = ()
        if not self._waiting:
            refusals = self._near_misses.settled(time, self._under_way)
        elif not self._must_wait(self._waiting[0], time):
            refusals = self._settle(self._waiting.pop(0).match, time)
        if poses or self._holds:
            self._follow_holds(poses, time)
        if not (self.fired or refusals):
            return NOTHING
        return Found(tuple(_detection(each, time) for each in self.fired), refusals)

    def _consider(self, candidate: Candidate, time: float) -> None:
        if self._is_spent(candidate):
            return
        self._near_misses.note(candidate)
        if candidate.score >= 1:
            return
        beaten = [each for each in self._waiting if candidate.overlaps(each.match.end)]
        if all(_worth(candidate) > _worth(each.match) for each in beaten):
            since = min((each.since for each in beaten), default=time)
            self._waiting = [each for each in self._waiting if each not in beaten]
            self._waiting.append(_Waiting(candidate, since, time))

    def _is_spent(self, candidate: Candidate) -> bool:
        """Whether it is part of what has fired. More of that gesture uses up its stretch too."""
        if candidate.is_repetition:
            return candidate.overlaps(self._counted_until)
        last = self._last
        if last is None:
            return False
        is_alike = candidate.label == last.label
        if is_alike and candidate.start < last.after(SAME_MOVEMENT_SHARE):
            is_more = candidate.score < max(last.score, SURE_SCORE)
        elif is_alike and candidate.repeats and candidate.start < self._spent_until + REPEAT_GAP_S:
            is_more = candidate.score < NEAR_SCORE
        else:
            return candidate.start < last.after(RIVAL_START_SHARE) or candidate.overlaps(
                self._spent_until
            )
        if is_more:
            # Its very end may be the start of a quick repeat.
            self._spend(candidate.after(SAME_MOVEMENT_SHARE))
        return True

    def _spend(self, until: float) -> None:
        self._spent_until = max(self._spent_until, until)
        self._waiting = [each for each in self._waiting if not each.match.overlaps(until)]
        self._near_misses.hush(until)

    def _must_wait(self, waiting: _Waiting, time: float) -> bool:
        match = waiting.match
        if time - waiting.improved_at > LONGEST_WAIT_S:
            return False
        if match.score > SURE_SCORE and time - waiting.improved_at < SETTLING_S * match.score**2:
            return True
        began_by, bar = match.after(RIVAL_START_SHARE), match.score + RIVAL_MARGIN
        return any(
            rival.start <= began_by
            and rival.score < bar
            and rival.length_m > RIVAL_LENGTH * match.length_m
            for rival in self._under_way()
            if rival.label != match.label
        )

    def _settle(self, winner: Candidate, time: float) -> tuple[Refusal, ...]:
        """Fire the winner of a movement, or refuse it. Either way the movement is spent."""
        reason = Reason.WAY_BACK if self._is_way_back(winner) else None
        if self._is_ordinary(winner):
            reason = Reason.ORDINARY_MOVEMENT
        refusals = self._near_misses.answer(winner, reason, time)
        self._last, self._may_be_undone = winner, reason is None
        self._spend(winner.end)
        if winner.is_repetition:
            self._counted_until = winner.end
        if reason is None:
            self.fired.append(winner)
            # A hand is shown before it swipes, and that is no sign of its own.
            for hold in self._holds.values():
                hold.spent |= hold.since < winner.after(0.5)
        return refusals

    def _is_way_back(self, stroke: Candidate) -> bool:
        """Whether a straight stroke only undoes the gesture before it.

        A way back is never brisker than the way there. So a wind-up that was wrongly taken for a
        gesture does not swallow the real one.
        """
        last = self._last
        if last is None or not self._may_be_undone or last.label == stroke.label:
            return False
        if last.path is None or stroke.path is None or last.hand != stroke.hand:
            return False
        if last.path.shape[1] != stroke.path.shape[1]:
            return False
        (out, out_peak), (back, back_peak) = _last_part(last), _last_part(stroke)
        out_m, back_m = math.sqrt(out @ out), math.sqrt(back @ back)
        length_m = evenly_spaced(stroke.path, np.ones(len(back)), 2)[2]
        way = stroke.path[-1] - stroke.path[0]
        # Fingers that open again are a gesture of their own, so the hand itself must travel.
        is_straight = math.hypot(*way) > STRAIGHT * length_m and 4 * way[-3:] @ way[-3:] > way @ way
        reverses = out @ back < REVERSED_COSINE * out_m * back_m and out_m > back_m / 2
        pause_s, pace = stroke.start - last.end, back_peak / (out_peak + 1e-9)
        is_soon = pause_s < WAY_BACK_S and pace < OTHER_PACE
        is_idle = pause_s < SLOW_WAY_BACK_S and pace < 1 / OTHER_PACE
        return bool(is_straight and reverses and (is_soon or is_idle))

    def _is_ordinary(self, match: Candidate) -> bool:
        path = match.path
        habits = self._habits.get(match.label)
        if not habits or path is None:
            return False
        bar = SAME_PATH * math.sqrt(path.var(axis=0).sum())
        if match.taught_path is not None:
            bar = NEARER * _gap(path, match.taught_path)
        return any(_gap(path, habit) < bar for habit in habits if habit.shape[1] == path.shape[1])

    def _follow_holds(self, poses: Sequence[Candidate], time: float) -> None:
        nearest = {each.hand: each for each in sorted(poses, key=lambda each: -each.score)}
        matches = [each for each in nearest.values() if each.score < 1]
        matches = [each for each in matches if not self._is_ordinary(each)]
        holds = self._holds
        kept = [
            each
            for each in poses
            if each.label in holds and holds[each.label].spent and each.score < NEAR_SCORE
        ]
        # A pose that has fired may sag a little, and is then no other pose.
        taken = {each.hand for each in kept if holds[each.label].has_fired}
        for pose in [*kept, *(each for each in matches if each.hand not in taken)]:
            hold = holds.setdefault(pose.label, _Hold(pose, time, time))
            hold.latest, hold.matched_at, hold.wrong_since = pose, time, math.inf
            hold.since = hold.since if hold.spent else max(hold.since, pose.start)
        for label, hold in list(holds.items()):
            if hold.matched_at < time and hold.latest.hand in nearest:
                hold.wrong_since = min(hold.wrong_since, time)
            if time - hold.wrong_since > FLICKER_S or time - hold.matched_at > MAX_GAP_S:
                del holds[label]
            elif hold.matched_at == time and self._is_due(hold, time):
                hold.spent = hold.has_fired = True
                self.fired.append(replace(hold.latest, start=hold.since, end=time))
                self._near_misses.hush(time)

    def _is_due(self, hold: _Hold, time: float) -> bool:
        is_long_enough = time - hold.since >= hold.latest.dwell_s
        return is_long_enough and not hold.spent and not self._waiting


def _detection(winner: Candidate, time: float) -> Detection:
    return Detection(
        winner.label,
        time,
        winner.start,
        winner.end,
        confidence_of(winner.score),
        hand=winner.hand,
        size=winner.size,
        speed=winner.speed,
        **winner.details,
    )


def _worth(candidate: Candidate) -> float:
    """What it counts for against overlapping candidates: a whole gesture beats a part of it."""
    return math.log(WORTHLESS_SCORE / max(candidate.score, BEST_SCORE)) * candidate.length_m**2


def _last_part(candidate: Candidate) -> tuple[Floats, float]:
    """Where the last moments of a movement went, and their peak speed."""
    assert candidate.path is not None
    step_s = max(candidate.end - candidate.start, 1e-3) / max(len(candidate.path) - 1, 1)
    part = candidate.path[-2 - int(LAST_PART_S / step_s) :]
    strides = np.linalg.norm(np.diff(part, axis=0), axis=1)
    return part[-1] - part[0], float(strides.max(initial=0)) / step_s


def _gap(path: Floats, other: Floats) -> float:
    """The RMS distance between two paths, whatever their pace. Their places count half."""
    weights = np.ones(path.shape[1])
    apart = evenly_spaced(path, weights, 16)[0] - evenly_spaced(other, weights, 16)[0]
    return float(np.sqrt(((apart - apart.mean(axis=0) / 2) ** 2).sum(axis=1).mean()))
