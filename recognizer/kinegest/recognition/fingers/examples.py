"""What takes teach: examples for each hand, ready to be compared."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple, Self

import numpy as np

from kinegest.gesture import Gesture
from kinegest.recognition.candidate import Hand
from kinegest.recognition.fingers.score import Stroke, posture_scores, stroke_of, stroke_scores
from kinegest.recognition.preprocessing.hand_rows import N_POSTURE, POSTURE
from kinegest.recognition.preprocessing.hands import hands_in
from kinegest.skeleton import Floats, Take

SIDEWAYS_SHARE = 0.3
"""From this share of its variance, sideways travel keeps its direction in the other hand."""

Sides = tuple[int, ...]
"""The hands that make something, from 0 for the left."""
HAND_NAMES: dict[Sides, Hand] = {(0,): "left", (1,): "right", (0, 1): "both"}


class Example(NamedTuple):
    """One way to make a gesture.

    Attributes
    ----------
    rows : ndarray of shape (n_sides, n_frames, N_ROW)
        A held shape has one frame, and only the posture.
    times : ndarray of shape (n_frames,)
    leniency : float
        What its scores are divided by.
    share : float
        How much of the gesture it shows.
    """

    gesture: Gesture
    sides: Sides
    rows: Floats
    times: Floats
    leniency: float = 1.0
    share: float = 1.0

    @classmethod
    def shown_by(cls, take: Take, gesture: Gesture) -> Self | None:
        """None for a take of the limbs."""
        is_pose = gesture.settings.pose
        tracks = hands_in(take, pose=is_pose)
        if not tracks:
            return None
        sides = tuple(track.side for track in tracks)
        if is_pose:
            postures = [
                np.median(track.rows[:, POSTURE], axis=0, keepdims=True) for track in tracks
            ]
            return cls(gesture, sides, np.array(postures), np.zeros(1))
        return cls(
            gesture, sides, np.array([track.rows for track in tracks]), take.clock[tracks[0].frames]
        )

    def in_other_hand(self) -> Self:
        """Its mirror image, but that a stroke to the left goes to the left with either hand."""
        rows = self.rows.copy()
        if not self.gesture.settings.pose:
            variances = rows[0].var(axis=0)
            if variances[N_POSTURE] > SIDEWAYS_SHARE * variances.sum():
                rows[..., N_POSTURE] *= -1
        return self._replace(sides=(1 - self.sides[0],), rows=rows)

    def beginning(self, share: float) -> Self:
        """The first share of a movement, by its length."""
        reached = np.linalg.norm(np.diff(self.rows, axis=1), axis=2).sum(axis=0).cumsum()
        end = np.searchsorted(reached, share * reached[-1]) + 2
        return self._replace(rows=self.rows[:, :end].copy(), times=self.times[:end], share=share)


class ExampleSet:
    """Examples of one kind that the same hands make. Two hands are scored by the worse."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.sides = examples[0].sides
        self.labels = np.array([example.gesture.name for example in examples], dtype=object)
        self._leniencies = np.array([example.leniency for example in examples])

    @classmethod
    def by_sides(cls, examples: Sequence[Example]) -> Iterator[Self]:
        for sides in HAND_NAMES:
            if own := [example for example in examples if example.sides == sides]:
                yield cls(own)

    def scores_of(self, shown: Example) -> Floats:
        """The score of a cut take against each example."""
        if not set(self.sides) <= set(shown.sides):
            return np.full(len(self.examples), np.inf)
        return self._cut_scores(
            [shown.rows[shown.sides.index(side)] for side in self.sides], shown.times
        )

    def _cut_scores(self, hands: list[Floats], times: Floats) -> Floats:
        raise NotImplementedError


class Movements(ExampleSet):
    def __init__(self, examples: Sequence[Example]) -> None:
        super().__init__(examples)
        self.strokes = []
        for hand in range(len(self.sides)):
            own = [stroke_of(each.rows[hand], each.times) for each in examples]
            self.strokes.append(Stroke(*map(np.array, zip(*own, strict=True))))

    def scores(self, strokes: Sequence[Stroke], limit: float = 1e9) -> Floats:
        """Of a stroke for each hand, against each example. Those over `limit` may be infinite."""
        limits, pairs = limit * self._leniencies, zip(strokes, self.strokes, strict=True)
        scores = [stroke_scores(own, taught, limits) for own, taught in pairs]
        return reduce(np.maximum, scores) / self._leniencies

    def _cut_scores(self, hands: list[Floats], times: Floats) -> Floats:
        return self.scores([stroke_of(rows, times) for rows in hands])


class Shapes(ExampleSet):
    def __init__(self, examples: Sequence[Example]) -> None:
        super().__init__(examples)
        self._postures = list(np.concatenate([example.rows for example in examples], axis=1))

    def scores(self, rows: Sequence[Floats]) -> Floats:
        """Of a row for each hand, against each example."""
        return reduce(np.maximum, map(posture_scores, rows, self._postures)) / self._leniencies

    def _cut_scores(self, hands: list[Floats], times: Floats) -> Floats:
        return self.scores([rows[0] for rows in hands])
