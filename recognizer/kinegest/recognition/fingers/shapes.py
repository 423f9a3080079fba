"""Proposes the taught shapes that the hands have now."""

import math
from collections.abc import Sequence

import numpy as np

from kinegest.limits import MAX_GAP_S
from kinegest.recognition.candidate import NEAR_SCORE, Candidate
from kinegest.recognition.fingers.examples import HAND_NAMES, Shapes
from kinegest.recognition.fingers.history import HandHistory
from kinegest.recognition.preprocessing.hand_rows import POSTURE, TRAVEL
from kinegest.skeleton import Floats

HELD_WITHIN = 6.0
"""A shape that travels further, about 20 cm, is held anew. Higher fires on a hand in passing."""


class ShapeProposer:
    """A poor shape matters only to end a hold, so it is proposed only soon after a near one."""

    def __init__(self, history: HandHistory, sets: Sequence[Shapes]) -> None:
        self._history, self._sets = history, sets
        self._hands = [[history.rows[side] for side in shapes.sides] for shapes in sets]
        self._places = [[0.0, 0.0, 0.0]] * 2
        self._placed_at = [-math.inf, -math.inf]
        self._near_at = dict.fromkeys(HAND_NAMES, -math.inf)

    def step(self) -> list[Candidate]:
        time, seen_at = self._history.time, self._history.seen_at
        candidates: list[Candidate] = []
        for shapes, hands in zip(self._sets, self._hands, strict=True):
            sides = shapes.sides
            if not seen_at[sides[0]] == seen_at[sides[-1]] == time:
                continue
            scores = shapes.scores(hands)
            if scores.item(scores.argmin()) < NEAR_SCORE:
                self._near_at[sides] = time
            if time - self._near_at[sides] <= MAX_GAP_S:
                nearest = self._nearest(shapes, scores)
                # Hands that make a shape together make none alone.
                is_together = len(sides) == 2 and nearest[0].score < 1
                candidates = nearest if is_together else candidates + nearest
        return candidates

    def _in_place_since(self, side: int) -> float:
        place = self._history.rows[side, TRAVEL].tolist()
        if math.dist(place, self._places[side]) > HELD_WITHIN:
            self._places[side], self._placed_at[side] = place, self._history.time
        return self._placed_at[side]

    def _nearest(self, shapes: Shapes, scores: Floats) -> list[Candidate]:
        """The nearest shape, and then the others that are near."""
        history, sides = self._history, shapes.sides
        since = max(map(self._in_place_since, sides))
        posture = history.rows[sides[0], np.newaxis, POSTURE].copy()
        nearest: dict[str, Candidate] = {}
        for index in scores.argsort().tolist():
            example, score = shapes.examples[index], scores.item(index)
            if nearest and score >= NEAR_SCORE:
                break
            if example.gesture.name not in nearest:
                nearest[example.gesture.name] = Candidate(
                    example.gesture.name,
                    since,
                    history.time,
                    score,
                    HAND_NAMES[sides],
                    path=posture,
                    taught_path=example.rows[0],
                    dwell_s=example.gesture.settings.dwell_s,
                )
        return list(nearest.values())
