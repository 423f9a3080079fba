"""What every proposer hands to the decider."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from kinegest.events import Reason
from kinegest.skeleton import Body, Floats

Hand = Literal["left", "right", "both"] | None

NEAR_SCORE = 1.5
"""A stretch that scores under this is worth a near miss, and a pose under it is still held."""
CONFIDENCE_POWER = 3
"""The odds against a gesture are its score to this power."""
_OVERLAP_SHARE = 0.15
"""So much of a gesture may lie in the one before. More fires twice on one movement."""


def confidence_of(score: float) -> float:
    """From 1 for a perfect match, through 0.5 at the threshold, towards 0."""
    return 1 / (1 + score**CONFIDENCE_POWER)


def score_of(confidence: float) -> float:
    """The inverse of `confidence_of`."""
    return float((1 / confidence - 1) ** (1 / CONFIDENCE_POWER)) if confidence else math.inf


@dataclass(slots=True, eq=False)
class Candidate:
    """A stretch of the stream that resembles a gesture.

    Attributes
    ----------
    score : float
        Under 1 is a match, and a clear one scores about 0.5. The sensitivity is already in it.
    size, speed : float
        As ratios to the takes.
    fault : Reason
        The plainest thing that is wrong with it, to be told if it does not fire.
    explanation : str
        The fault in the proposer's own words. With these, it is told however poor its score.
    length_m : float
        How much movement it explains. Of two that overlap, the longer and better one wins.
    path : ndarray of shape (n, n_dimensions), or None
        Where the leading limb went, at even times from `start` to `end`. It shows a way back, and
        is compared with ordinary movement. Its last three columns are its place. A pose gives
        its posture, as one row.
    taught_path : ndarray or None
        The same of the take that it matched.
    repeats : bool
        Whether the movement may go on and on, as a wave does, and remain one event.
    dwell_s : float
        Above 0 for a pose: how long it must be held. `start` is the earliest that the hold may
        have begun. While a limb is in view, its nearest pose is proposed on every frame, however
        poor its score, and so is every other that scores under `NEAR_SCORE`.
    share : float
        For a gesture that is still under way, how much of it is made.
    is_repetition : bool
        A whole repetition of an exercise. Another gesture may have fired during its hold.
    details : dict
        Further fields of the `Detection`.
    """

    label: str
    start: float
    end: float
    score: float
    hand: Hand = None
    size: float = 1.0
    speed: float = 1.0
    fault: Reason = Reason.OVER_THRESHOLD
    explanation: str = ""
    length_m: float = 1.0
    path: Floats | None = None
    taught_path: Floats | None = None
    repeats: bool = False
    dwell_s: float = 0.0
    share: float = 1.0
    is_repetition: bool = False
    details: dict[str, Any] = field(default_factory=dict)

    def overlaps(self, earlier_end: float) -> bool:
        """Whether a stretch that ended then takes up more than this one's very beginning."""
        return earlier_end > self.after(_OVERLAP_SHARE)

    def after(self, share: float) -> float:
        """The time at which a share of it had gone by."""
        return self.start + share * (self.end - self.start)


class Proposer(Protocol):
    """Finds stretches in one unbroken stream of one person, and scores them.

    It may propose one movement many times, and knows nothing of what has fired. After a gap longer
    than `MAX_GAP_S`, a new one takes its place.
    """

    def step(self, time: float, body: Body) -> Sequence[Candidate]:
        """Take in a frame. Returns the matches and near misses that it completes."""

    def under_way(self) -> Sequence[Candidate]:
        """The gestures that seem begun and unfinished. A match waits for such a rival."""
