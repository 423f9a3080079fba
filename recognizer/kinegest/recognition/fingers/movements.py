"""Proposes the taught movements that a hand has made between two of its pauses."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from kinegest.events import Reason
from kinegest.gesture import Gesture
from kinegest.limits import MAX_GAP_S
from kinegest.recognition.candidate import NEAR_SCORE, Candidate
from kinegest.recognition.fingers.examples import HAND_NAMES, Movements, Sides
from kinegest.recognition.fingers.history import HandHistory
from kinegest.recognition.fingers.pauses import CONTEXT_S, Pauses
from kinegest.recognition.fingers.score import (
    DURATION,
    FAULT_WEIGHT,
    LENGTH,
    N_PIECES,
    RADIUS,
    SLOWEST,
    Stroke,
    faults_of,
    repeats,
    stroke_of,
)
from kinegest.recognition.near_misses import words_for
from kinegest.recognition.preprocessing.hand_rows import M_PER_ROW, TRAVEL, moving_span
from kinegest.skeleton import Floats

BEFORE_WEIGHT = 1.0
"""What movement just before a stretch costs. Lower fires on the end of any longer movement."""
AFTER_WEIGHT = 0.3
"""What movement just after it costs. Higher asks for a stop before the hand is lowered."""
TOLD_SCORE = 4.0
"""A movement that ends at rest is a near miss up to this score. Higher remarks on every fidget."""
STALLED_S = 0.5
"""How long a hand may rest within a gesture. Longer delays a gesture that begins another."""

_SHARES_LEFT = np.linspace(1, 0, N_PIECES + 1)
# For each of `faults_of`, then for the movement around a stretch, and then for no fault at all.
_ADVICE = (
    (Reason.OVER_THRESHOLD, "The hand had another shape than in the takes."),
    (Reason.OVER_THRESHOLD, "The hand faced another way than in the takes."),
    (Reason.OVER_THRESHOLD, "The hand went another way than in the takes."),
    (Reason.OVER_THRESHOLD, "It stopped short. Make all of the movement, as you taught it."),
    (Reason.TOO_SMALL, ""),
    (Reason.TOO_SLOW, ""),
    (Reason.TOO_SLOW, "It paused on the way. Make it in one go, as you taught it."),
    (Reason.OVER_THRESHOLD, "It ran into other movement. Pause for a moment before and after."),
    (Reason.OVER_THRESHOLD, ""),
)


class _Stretch(NamedTuple):
    """Frames between two pauses of the hand on one `side`, and each hand's stroke in them."""

    side: int
    times: Floats
    rows: Floats
    strokes: dict[int, Stroke]


class _Fit(NamedTuple):
    """A stretch's score against one example, and what the movement `around` it added."""

    score: float
    around: float
    stretch: _Stretch
    movements: Movements
    example: int


class MovementProposer:
    """`beginnings` are the first parts of `movements`."""

    def __init__(
        self, history: HandHistory, movements: Sequence[Movements], beginnings: Sequence[Movements]
    ) -> None:
        self._history, self._movements, self._beginnings = history, movements, beginnings
        # A longer stretch is too slow for every take, even if a gap lies in it.
        longest_take_s = max(each.strokes[0].outline[:, DURATION].max() for each in movements)
        self._longest_s = float(SLOWEST * (longest_take_s + MAX_GAP_S))
        self._has_pairs = any(len(each.sides) == 2 for each in movements)
        self._pauses = [Pauses(0, -math.inf), Pauses(0, -math.inf)]
        self._rivals: list[list[Candidate]] = [[], []]

    def step(self) -> list[Candidate]:
        history, candidates = self._history, []
        for side, speed in enumerate(history.speeds):
            if history.came_at[side] == history.time:
                self._pauses[side] = Pauses(history.frame, history.time)
            for last in self._pauses[side].step(history.frame, history.time, speed):
                candidates += self._ending_at(side, last)
        return candidates

    def under_way(self) -> list[Candidate]:
        """The gestures that the latest match may be the beginning of, while its hand goes on."""
        return [
            rival
            for rivals, pauses in zip(self._rivals, self._pauses, strict=True)
            if self._history.time - pauses.moved_at < STALLED_S
            for rival in rivals
        ]

    def _ending_at(self, side: int, last: int) -> list[Candidate]:
        """The matches among the stretches that end at a frame, or else the nearest miss."""
        pauses, stretches = self._pauses[side], list(self._stretches(side, last))
        limit = TOLD_SCORE if pauses.has_stopped else NEAR_SCORE
        found = self._compare(stretches, self._movements, limit)
        matches = [each for each in found if each.score < 1]
        if matches:
            self._rivals[side] = self._compare(stretches, self._beginnings, 1.0, matches[0].label)
        return matches or found[:1]

    def _stretches(self, side: int, last: int) -> Iterator[_Stretch]:
        """From each of a hand's recent starts to a frame."""
        history, starts = self._history, self._pauses[side].starts
        earliest = history.time_of(last) - self._longest_s
        firsts = [first for first in starts if first < last and history.time_of(first) > earliest]
        all_times, all_rows = history.stretch(min(firsts, default=last), last)
        for first in firsts:
            times, rows = all_times[first - firsts[0] :], all_rows[:, first - firsts[0] :]
            is_pair = self._has_pairs and history.came_at[1 - side] <= times[0]
            hands = (0, 1) if is_pair else (side,)
            yield _Stretch(side, times, rows[side], {h: stroke_of(rows[h], times) for h in hands})

    def _compare(
        self, stretches: list[_Stretch], sets: Sequence[Movements], limit: float, but: str = ""
    ) -> list[Candidate]:
        """The best stretch of each gesture `but` one, where it is nearest and under a limit."""
        best: dict[tuple[Gesture, Sides], _Fit] = {}
        for stretch, movements in product(stretches, sets):
            sides = movements.sides
            if stretch.side not in sides or len(stretch.strokes) < len(sides):
                continue
            scores = movements.scores([stretch.strokes[side] for side in sides], limit)
            if but:
                scores[movements.labels == but] = np.inf
            index = int(scores.argmin())
            key, score = (movements.examples[index].gesture, sides), scores.item(index)
            to_beat = best[key].score if key in best else limit
            if score < to_beat:
                around = self._movement_around(stretch)
                if (score := score * math.exp(around)) < to_beat:
                    best[key] = _Fit(score, around, stretch, movements, index)
        return [_candidate(fit) for fit in sorted(best.values(), key=attrgetter("score"))]

    def _movement_around(self, stretch: _Stretch) -> float:
        """How far the hand strays just before and after a stretch, each up to its radius."""
        side, times, rows, strokes = stretch
        radius, total = strokes[side].outline.item(RADIUS), 0.0
        for weight, edge, start in (
            (BEFORE_WEIGHT, 0, times[0] - CONTEXT_S),
            (AFTER_WEIGHT, -1, times[-1]),
        ):
            gaps = self._history.between(side, start, start + CONTEXT_S) - rows[edge]
            total += weight * min(math.sqrt((gaps * gaps).sum(axis=1).max(initial=0)) / radius, 1)
        return total


def _candidate(fit: _Fit) -> Candidate:
    score, around, (side, times, rows, strokes), movements, index = fit
    first, last = moving_span(rows)
    times, rows = times[first : last + 1], rows[first : last + 1]
    example, hand = movements.examples[index], movements.sides.index(side)
    outline, taught = strokes[side].outline, movements.strokes[hand].outline[index]
    size, speed = (
        (outline[RADIUS] / taught[RADIUS]).item(),
        (taught[DURATION] / outline[DURATION]).item(),
    )
    faults = [*faults_of(strokes[side], movements.strokes[hand], index), around / FAULT_WEIGHT]
    # A fault is named if it makes up most of the way from a match to this score.
    reason, advice = _ADVICE[
        np.argmax([*faults, math.log(max(score, 1)) / FAULT_WEIGHT / 2 + 1e-9])
    ]
    if size < example.gesture.settings.least_size:
        score, reason, advice = max(score, 1.0), Reason.TOO_SMALL, ""
    even = np.searchsorted(times, times[-1] - _SHARES_LEFT * (times[-1] - times[0]))
    length = sum(strokes[each].outline.item(LENGTH) for each in movements.sides)
    return Candidate(
        example.gesture.name,
        times.item(0),
        times.item(-1),
        score,
        HAND_NAMES[movements.sides],
        size,
        speed,
        reason,
        (advice or words_for(reason, size, speed)) if score >= 1 else "",
        length_m=M_PER_ROW * length / example.share,
        path=_in_metres(rows[even]),
        taught_path=_in_metres(example.rows[hand]),
        repeats=repeats(taught),
        share=example.share,
    )


def _in_metres(rows: Floats) -> Floats:
    """Rows as a path whose travel begins at 0."""
    path = rows * M_PER_ROW
    path[:, TRAVEL] -= path[0, TRAVEL].copy()
    return path
