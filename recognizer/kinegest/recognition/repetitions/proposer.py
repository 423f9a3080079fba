"""Finding repetitions in a stream. Which exercise one is, the model's scorer says."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kinegest.events import Reading, Reason
from kinegest.gesture import Gesture
from kinegest.recognition.candidate import NEAR_SCORE, Candidate
from kinegest.recognition.preprocessing.track import HZ, Track
from kinegest.recognition.repetitions.course import Course
from kinegest.recognition.repetitions.excursion import (
    BACK_SHARE,
    Excursion,
    evenly_paced,
    excursion_around,
    foot_of,
    poses_at,
    there_and_back,
)
from kinegest.recognition.repetitions.learning import courses_of
from kinegest.recognition.score import Scorer
from kinegest.skeleton import Body, Floats

RING = 2**14
"""The ticks that are remembered: nine minutes, which is the longest repetition."""
STRICTNESS = 2.25
"""The first of a set must match this much better than a command. The others need not, since form
drifts. Lower counts a look-alike, and higher misses a patient who copies a therapist's takes."""
SET_PAUSE_S = 5.0
"""A repetition that begins this soon after the last is of the same set."""
LEAST_RISE = 0.17
"""A smaller share of the taught depth is no attempt. Lower tells of every sway as too shallow."""
CHECKED_EVERY_TICKS = 12
"""How often a way out is scored while it lasts. More often costs more, and shows a hold sooner."""
STILL_SHARE = 0.05
"""A level that changes less than this between two such checks is at a standstill."""
HOLDING_CHECKS = 5
"""So many of those in a row are a hold. Fewer let the way out fire as a swipe."""


class _Stretch(NamedTuple):
    """The poses from tick `first` on, and the excursion in them."""

    first: int
    poses: Floats
    way: Excursion

    @property
    def whole(self) -> Floats:
        return self.poses[self.way.first_foot : self.way.last_foot + 1]


@dataclass(frozen=True, eq=False)
class _Exercise:
    """One course of an exercise. It scores and measures stretches, and has no state."""

    label: str
    least_depth: float
    course: Course
    scorer: Scorer

    def score(self, track: Track, poses: Floats, depth: float) -> float:
        """The score of some poses once they are brought to the taught depth and side."""
        stand_in = copy.copy(track)
        stand_in.raw = stand_in.poses = self.course.as_taught(poses, max(depth, LEAST_RISE))
        stand_in.n_ticks = len(poses)
        return STRICTNESS * self.scorer.score(stand_in, 0, len(poses) - 1, self.label)

    def score_whole(self, track: Track, whole: Floats) -> float:
        """The score of a way out and back, whatever its pace, its hold and its depth."""
        depth = self.course.depth_of(whole)
        return (
            self.score(track, self._evenly_paced(whole), depth) if depth >= LEAST_RISE else math.inf
        )

    def candidates(self, track: Track, stretch: _Stretch, score: float) -> list[Candidate]:
        """The repetition or its near miss. A shallow movement that is also unlike it is neither."""
        course, (first, _, way) = self.course, stretch
        depth, made = course.depth_of(stretch.whole), self._evenly_paced(stretch.whole)
        moving_s = max(way.end - way.start - way.hold_ticks, 1) / HZ
        found = Candidate(
            self.label,
            track.time_of(first + way.start),
            track.time_of(first + way.end),
            score,
            course.hand,
            size=depth,
            speed=depth * course.moving_s / moving_s,
            length_m=course.length_of(made),
            path=course.lead_path(made),
            taught_path=course.taught_path,
            is_repetition=True,
        )
        if round(depth, 2) < self.least_depth:
            return [self._too_shallow(found)] if score < 1 else []
        raw = track.raw.take(np.arange(first, first + way.last_foot + 1), axis=0, mode="wrap")
        return [replace(found, details=course.figures(raw, track.tracked, way, depth))]

    def _evenly_paced(self, whole: Floats) -> Floats:
        return poses_at(whole, there_and_back(whole @ self.course.direction))

    def _too_shallow(self, attempt: Candidate) -> Candidate:
        """It scores just over 1, and so outranks the near misses of other gestures."""
        words = (
            f"Too shallow: {attempt.size:.0%} of the taught depth. "
            f"It counts from {self.least_depth:.0%}."
        )
        score = 1 + attempt.score / 100
        return replace(attempt, score=score, fault=Reason.TOO_SHALLOW, explanation=words)


class Exercises:
    """A model's exercises, with a course for each way in which one was taught."""

    def __init__(self, gestures: Sequence[Gesture], scorer: Scorer) -> None:
        self.layout = scorer.layout
        self.exercises = [
            _Exercise(gesture.name, gesture.settings.least_depth, course, scorer)
            for gesture in gestures
            for course in courses_of(gesture, scorer.layout)
        ]
        self.directions = np.array([each.course.direction for each in self.exercises])


class RepetitionProposer:
    """Several exercises may see one repetition. Only the one that scores best proposes it.

    It has a track of its own, whose body frame stands still for as long as a repetition lasts.
    """

    def __init__(self, exercises: Exercises) -> None:
        self._directions = exercises.directions
        self._track = track = Track(exercises.layout, RING)
        self._followers = [_Follower(each, track) for each in exercises.exercises]
        self._n_ticks = 0

    def step(self, time: float, body: Body) -> Sequence[Candidate]:
        self._track.keep_frame(any(each.begun_score < NEAR_SCORE for each in self._followers))
        self._track.push(time, body.points, body.inferred)
        poses, found = self._track.poses, []
        for tick in range(self._n_ticks, self._track.n_ticks):
            levels = (self._directions @ poses[tick % len(poses)]).tolist()
            for follower, level in zip(self._followers, levels, strict=True):
                if stretch := follower.follow(tick, level):
                    found += self._proposed(follower, stretch)
        self._n_ticks = self._track.n_ticks
        return found

    def under_way(self) -> Sequence[Candidate]:
        """A hold is left out: someone who has only sat down must not wait for their commands."""
        begun = (each for each in self._followers if each.begun_score < NEAR_SCORE)
        return [each.under_way() for each in begun if not each.is_holding]

    def readings(self) -> dict[str, Reading]:
        """Where the person is in each exercise now. Of its courses, the furthest tells."""
        pairs = [(each.exercise.label, each.reading()) for each in self._followers]
        return dict(sorted(pairs, key=lambda pair: pair[1].depth))

    def _proposed(self, follower: "_Follower", stretch: _Stretch) -> list[Candidate]:
        score = follower.exercise.score_whole(self._track, stretch.whole)
        start, end = stretch.first + stretch.way.start, stretch.first + stretch.way.end
        leniency = STRICTNESS if start - follower.matched_until < SET_PAUSE_S * HZ else 1.0
        if score / leniency >= NEAR_SCORE:
            return []
        for rival in self._followers:
            may_claim = rival.has_left_home or rival.claimed_until > (start + end) / 2
            if (
                rival is not follower
                and may_claim
                and rival.exercise.score_whole(self._track, stretch.whole) < score
            ):
                return []
        follower.claimed_until = end
        if score < leniency:
            follower.matched_until = end
        return follower.exercise.candidates(self._track, stretch, score / leniency)


class _Follower:
    """Follows the level of one course, tick by tick.

    `_low` is the lowest level since the last repetition. `_home` is where a repetition would now
    have begun: the same, unless the person has since come to rest in some other posture.

    Attributes
    ----------
    begun_score : float
        The latest score of a way out that is going on, or else infinity.
    claimed_until, matched_until : float
        The last tick of the latest stretch that was nearest to this course, and that matched it.
    """

    _peak: float

    def __init__(self, exercise: _Exercise, track: Track) -> None:
        self.exercise, self._course, self._track = exercise, exercise.course, track
        self._tick = self._spent_until = 0
        self._low = math.inf
        self.claimed_until = self.matched_until = -math.inf
        self._settle(0, math.inf)

    def follow(self, tick: int, level: float) -> _Stretch | None:
        self._tick = tick
        if level > self._peak:
            self._peak, self._peak_tick = level, tick
        has_left_home = self.has_left_home
        height = self._peak - (self._home if has_left_home else self._low)
        if height >= LEAST_RISE and self._peak - level >= BACK_SHARE * min(height, 1.0):
            return self._follow_way_back(height)
        if has_left_home:
            self._follow_way_out(level)
        elif level < self._low:
            self._low = level
            self._settle(tick, level)
        return None

    @property
    def has_left_home(self) -> bool:
        return self._peak - self._home >= LEAST_RISE

    @property
    def is_holding(self) -> bool:
        return self._n_still_checks >= HOLDING_CHECKS

    def reading(self) -> Reading:
        if self._peak - self._home < STILL_SHARE:
            return Reading()
        poses, home = self._track.poses, max(self._home_tick, self._track.oldest)
        move = poses[self._tick % len(poses)] - poses[home % len(poses)]
        return Reading(max(self._course.depths(move[None]).item(), 0.0), self._held_ticks / HZ)

    def under_way(self) -> Candidate:
        start, end = map(self._track.time_of, (self._home_tick, self._tick))
        share = min(self.reading().depth, 1.0)
        return Candidate(
            self.exercise.label, start, end, self.begun_score, length_m=self._begun_m, share=share
        )

    def _settle(self, tick: int, level: float) -> None:
        self._home = self._peak = self._checked_level = level
        self._home_tick = self._peak_tick = self._check_due = tick
        self._n_still_checks = 0
        self._held_ticks, self._begun_m, self.begun_score = 0, 0.0, math.inf

    def _poses_from(self, first: int) -> Floats:
        return self._track.between(first, self._tick).reshape(self._tick - first + 1, -1)

    def _follow_way_out(self, level: float) -> None:
        if self._tick >= self._check_due:
            self._check_way_out()
            is_still = abs(level - self._checked_level) < STILL_SHARE
            self._n_still_checks = self._n_still_checks + 1 if is_still else 0
            self._checked_level, self._check_due = level, self._tick + CHECKED_EVERY_TICKS
            if is_still and self.begun_score >= NEAR_SCORE:
                self._settle(self._tick, level)
        if self.begun_score < NEAR_SCORE and self.reading().depth >= self.exercise.least_depth:
            self._held_ticks += 1

    def _check_way_out(self) -> None:
        """Score it as if the person now came back the same way."""
        first = max(self._home_tick, self._track.oldest)
        poses = self._poses_from(first)
        levels = poses @ self._course.direction
        way = excursion_around(levels, int(levels.argmax()), self._peak - self._home)
        self._home_tick = first + way.first_foot
        poses, levels = poses[way.first_foot :], levels[way.first_foot :]
        out = poses_at(poses, evenly_paced(levels))
        if levels[-1] > self._peak - STILL_SHARE:
            # In a hold, it is the posture of this moment that must be right.
            out[-1] = poses[-1]
        self._begun_m = self._course.length_of(out)
        depth = self._course.depth_of(out)
        self.begun_score = self.exercise.score(self._track, np.r_[out, out[::-1]], depth)

    def _follow_way_back(self, height: float) -> _Stretch | None:
        course, oldest, self._n_still_checks = self._course, self._track.oldest, 0
        peak_tick = max(self._peak_tick, oldest)
        drops = self._peak - self._poses_from(peak_tick) @ course.direction
        if foot_of(drops, height) is None:
            return None
        first = max(self._spent_until, oldest)
        poses = self._poses_from(first)
        levels = poses @ course.direction
        # The start is sought as far below the peak as the end is, since `_home` may be stale.
        way = excursion_around(levels, peak_tick - first, min(height, max(drops.max(), 1.0)))
        self._spent_until, self._low = first + way.last_foot, levels[way.last_foot]
        self._settle(self._spent_until, self._low)
        return _Stretch(first, poses, way)
