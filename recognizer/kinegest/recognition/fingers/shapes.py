"""Proposes the taught shapes that the hands have now."""

import math
from collections.abc import Sequence

import numpy as np

from kinegest.recognition.candidate import NEAR_SCORE, Candidate
from kinegest.recognition.fingers.examples import HAND_NAMES, Shapes
from kinegest.recognition.fingers.history import HandHistory
from kinegest.recognition.preprocessing.hand_rows import POSTURE, TRAVEL

HELD_WITHIN = 6.0
"""A shape that travels further, about 20 cm, is held anew. Higher fires on a hand in passing."""


class ShapeProposer:
    def __init__(self, history: HandHistory, sets: Sequence[Shapes]) -> None:
        self._history, self._sets = history, sets
        self._places = [[0.0, 0.0, 0.0]] * 2
        self._placed_at = [-math.inf, -math.inf]

    def step(self) -> list[Candidate]:
        history = self._history
        for side, place in enumerate(history.rows[:, TRAVEL].tolist()):
            if math.dist(place, self._places[side]) > HELD_WITHIN:
                self._places[side], self._placed_at[side] = place, history.time
        candidates: list[Candidate] = []
        for shapes in self._sets:
            if (
                history.seen_at[shapes.sides[0]]
                == history.seen_at[shapes.sides[-1]]
                == history.time
            ):
                nearest = self._nearest(shapes)
                # Hands that make a shape together make none alone.
                is_together = len(shapes.sides) == 2 and nearest[0].score < 1
                candidates = nearest if is_together else candidates + nearest
        return candidates

    def _nearest(self, shapes: Shapes) -> list[Candidate]:
        """The nearest shape, and then the others that are near."""
        history, sides = self._history, shapes.sides
        scores = shapes.scores([history.rows[side] for side in sides])
        posture = history.rows[sides[0], np.newaxis, POSTURE].copy()
        nearest: dict[str, Candidate] = {}
        for index in scores.argsort().tolist():
            example, score = shapes.examples[index], scores.item(index)
            if nearest and score >= NEAR_SCORE:
                break
            if example.gesture.name not in nearest:
                nearest[example.gesture.name] = Candidate(
                    example.gesture.name,
                    max(self._placed_at[sides[0]], self._placed_at[sides[-1]]),
                    history.time,
                    score,
                    HAND_NAMES[sides],
                    path=posture,
                    taught_path=example.rows[0],
                    dwell_s=example.gesture.settings.dwell_s,
                )
        return list(nearest.values())
