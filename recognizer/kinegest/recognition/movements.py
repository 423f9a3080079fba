"""Taught movements of the body: the matcher finds stretches, and the scorer judges them."""

import math
from collections.abc import Sequence

from kinegest.events import Reason
from kinegest.recognition.body_ready import outputs_of
from kinegest.recognition.candidate import NEAR_SCORE, Candidate
from kinegest.recognition.near_misses import words_for
from kinegest.recognition.preprocessing.track import HZ, Track
from kinegest.recognition.score import Embeddings, Scorer
from kinegest.recognition.segmenting.matcher import Matcher, Patterns, Proposal
from kinegest.recognition.segmenting.templates import Template
from kinegest.skeleton import Body

FILLER_DISCOUNT = 0.4
"""Raising and lowering a hand counts this much less towards a gesture's length."""
SWINGS_WORTH_M = 1.0
"""Narrow swings are as telling as wide ones, so they count as this long at least."""
RIVAL_COST = 0.16
"""The matcher's cost at which a beginning scores 1. Higher waits for more, and fires later."""

_PLAIN_FAULTS = (Reason.TOO_SMALL, Reason.TOO_SLOW)
"""These are told however much they spoil a score."""


class BodyMovements:
    """Those of a scorer's gestures that fire as their stroke ends."""

    def __init__(self, scorer: Scorer, labels: Sequence[str]) -> None:
        self.scorer, self.labels = scorer, tuple(labels)
        self.entries = [(label, each) for label in labels for each in scorer.templates[label]]
        numbers = {label: number for number, label in enumerate(labels)}
        self.patterns = Patterns(
            [template for _, template in self.entries],
            [numbers[label] for label, _ in self.entries],
        )

    def proposer(self, track: Track) -> "BodyMovementProposer":
        return BodyMovementProposer(self, track)


class BodyMovementProposer:
    def __init__(self, movements: BodyMovements, track: Track) -> None:
        self._scorer, self._entries, self._track = movements.scorer, movements.entries, track
        self._matcher = Matcher(movements.patterns, track)
        self._poor: list[Candidate] = []
        has_twins = any(each.ready is not None for each in self._scorer.taught.values())
        self._outputs = outputs_of(track) if has_twins else None

    def step(self, time: float, body: Body) -> Sequence[Candidate]:
        if self._outputs is not None:
            self._outputs.catch_up()
        proposals = self._matcher.proposals()
        if not proposals:
            return ()
        embeddings: Embeddings = {}
        candidates = [self._scored(proposal, embeddings) for proposal in proposals]
        self._poor = [*self._poor[-HZ:], min(candidates, key=lambda each: each.score)]
        return [each for each in candidates if each.score < NEAR_SCORE or each.explanation]

    def under_way(self) -> Sequence[Candidate]:
        rivals = []
        for index, first, last, cost, share in self._matcher.begun():
            label, template = self._entries[index]
            # The classifier knows only whole gestures, so the matcher's cost scores a beginning.
            # Several joints never keep to a take as closely as one does.
            score = cost / RIVAL_COST / math.sqrt(template.n_moving)
            if score < NEAR_SCORE:
                rivals.append(self._candidate(label, template, first, last, score))
                rivals[-1].share = share
        return rivals

    def nearest(self, start: float, end: float) -> Candidate | None:
        """The best that was proposed for a movement, however poor."""
        during = (each for each in self._poor if start < each.after(0.5) < end)
        return min(during, key=lambda each: each.score, default=None)

    def _scored(self, proposal: Proposal, embeddings: Embeddings) -> Candidate:
        index, first, last, _, _ = proposal
        (label, template), track = self._entries[index], self._track
        score, fault, made, size = self._scorer.scored(
            label, template, track, (first, last), embeddings
        )
        found = self._candidate(label, template, first, last, score, made.length_m)
        found.fault, found.size = fault, size
        if template.cut.is_timed:
            found.speed = size * template.stretch.duration_s / made.duration_s
        if score < 1:
            found.path = track.path_of(template.lead, first, last)
            found.taught_path = template.cut.track.path_of(
                template.lead, template.cut.first, template.cut.last
            )
        elif fault in _PLAIN_FAULTS:
            found.explanation = words_for(fault, found.size, found.speed)
        return found

    def _candidate(
        self,
        label: str,
        template: Template,
        first: int,
        last: int,
        score: float,
        length_m: float = 0,
    ) -> Candidate:
        cut, start = template.cut, self._track.time_of(first)
        length_m = (length_m or template.stretch.length_m) * (1 - FILLER_DISCOUNT * cut.filler)
        return Candidate(
            label,
            start,
            start + (last - first) / HZ,
            score,
            template.hand,
            length_m=max(length_m, SWINGS_WORTH_M * cut.repeats),
            repeats=cut.repeats,
        )
