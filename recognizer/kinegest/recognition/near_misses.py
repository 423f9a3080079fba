"""For each movement that fires nothing: its best candidate, and the reason in words."""

import math
from collections.abc import Callable, Sequence

from kinegest.events import Reason, Refusal
from kinegest.recognition.candidate import NEAR_SCORE, Candidate, confidence_of

QUIET_S = 0.6
"""A movement is over this long after its latest candidate's end."""
LONGEST_WAIT_S = 2.0
"""Its near miss is told after this long, even if candidates keep coming."""
AFTER_AN_EVENT_S = 0.7
"""What begins this soon after an event is taken for its retraction, and is not told."""

_WORDS = {
    Reason.OVER_THRESHOLD: "Not close enough to the takes. Make it as you taught it.",
    Reason.TOO_SMALL: "Too small: {size:.0%} of the usual size.",
    Reason.TOO_LARGE: "Too large: {size:.0%} of the usual size.",
    Reason.TOO_SLOW: "Too slow: {speed:.0%} of the usual speed.",
    Reason.WRONG_PLACE: "The shape was made in another place.",
    Reason.TRACKING_JUMP: "The tracking jumped; no one moves that fast.",
    Reason.WAY_BACK: "That was the hand's way back after the last gesture.",
    Reason.ORDINARY_MOVEMENT: "It was more like your ordinary movement than like the gesture.",
    Reason.NO_FINGERS: "The fingers were out of view. Show the hand to the camera.",
}


class NearMisses:
    """Collects candidates, and gives one refusal for each movement once it is over.

    Attributes
    ----------
    best : dict
        Each gesture's best candidate in the movement that is going on.
    """

    def __init__(self) -> None:
        self.best: dict[str, Candidate] = {}
        self._latest_end = self._hushed_until = self._told_until = -math.inf

    def note(self, candidate: Candidate) -> None:
        is_retraction = candidate.start < self._hushed_until and not candidate.is_repetition
        is_told = is_retraction or candidate.overlaps(self._told_until)
        if candidate.score >= 1 and is_told:
            return
        if candidate.score < NEAR_SCORE or candidate.explanation:
            self._latest_end = max(self._latest_end, candidate.end)
            best = self.best.get(candidate.label)
            if best is None or candidate.score <= best.score:
                self.best[candidate.label] = candidate

    def hush(self, until: float) -> None:
        """The stream up to a time belongs to an event, so nothing in it was missed."""
        self._hushed_until = max(self._hushed_until, until + AFTER_AN_EVENT_S)
        self.best = {label: each for label, each in self.best.items() if each.start > until}

    def answer(self, winner: Candidate, reason: Reason | None, time: float) -> tuple[Refusal, ...]:
        """Why a winner was refused or, with no `reason`, which other matches it beat."""
        if reason is not None:
            return (_refusal(winner, time, reason),)
        words = f"It matched, but {winner.label} matched better."
        return tuple(
            _refusal(loser, time, Reason.NEARER_TO_ANOTHER, words)
            for loser in self.best.values()
            if loser.score < 1 and loser.label != winner.label and loser.overlaps(winner.end)
        )

    def settled(
        self, time: float, under_way: Callable[[], Sequence[Candidate]]
    ) -> tuple[Refusal, ...]:
        """The best candidate, once its movement is over and is no part of one that may fire."""
        if not self.best:
            return ()
        best = min(self.best.values(), key=lambda candidate: candidate.score)
        if time - self._latest_end < QUIET_S and time - best.end < LONGEST_WAIT_S:
            return ()
        if any(rival.start < best.end for rival in under_way()):
            return ()
        self._told_until = max(each.end for each in self.best.values())
        self.best = {}
        return (_refusal(best, time, best.fault, best.explanation),)


def words_for(reason: Reason, size: float = 1.0, speed: float = 1.0) -> str:
    return _WORDS.get(reason, _WORDS[Reason.OVER_THRESHOLD]).format(size=size, speed=speed)


def _refusal(candidate: Candidate, time: float, reason: Reason, words: str = "") -> Refusal:
    confidence = min(confidence_of(candidate.score), 0.49)
    words = words or words_for(reason, candidate.size, candidate.speed)
    return Refusal(candidate.label, time, candidate.start, candidate.end, confidence, reason, words)
