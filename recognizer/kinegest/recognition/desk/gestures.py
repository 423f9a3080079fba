"""A model's ready gestures as hands make them: movements at a desk, and signs anywhere."""

import math
from collections.abc import Sequence

import numpy as np

from kinegest.gesture import SIGN_NAMES, Gesture
from kinegest.recognition.candidate import Candidate
from kinegest.recognition.desk.movements import MovementReader, movement_scores
from kinegest.recognition.desk.signs import SignReader
from kinegest.recognition.preprocessing.track import forward_clock
from kinegest.recognition.ready import ReadyGestures
from kinegest.rig import N_FINGER_POINTS
from kinegest.skeleton import N_JOINTS, Body, Take

_MARGIN_S = 0.6
"""The stillness before and after a cut take that the network needs."""


class DeskGestures:
    """Those of `gestures` that are ready ones."""

    def __init__(self, gestures: Sequence[Gesture], sensitivity: float = 1.0) -> None:
        self._movements, self._sensitivity = ReadyGestures(gestures, sensitivity), sensitivity
        self._signs = [each for each in gestures if each.settings.ready in SIGN_NAMES]
        self.labels = (*self._movements.labels, *(each.name for each in self._signs))

    def proposer(self) -> "DeskProposer":
        return DeskProposer(self._movements, SignReader(self._signs, self._sensitivity))

    def warm_up(self) -> None:
        """Compile or load the hot loops now, so that the first hand in view does not wait."""
        if self.labels:
            hands = np.ones((2, N_FINGER_POINTS, 3))
            self.proposer().step(0.0, Body(np.full((N_JOINTS, 3), np.nan), fingers=hands))

    def scores(self, take: Take) -> dict[str, float]:
        """Each gesture's score for a cut take. A sign must be held for most of the take."""
        scores = dict.fromkeys(self.labels, math.inf)
        if take.fingers is None or not self.labels:
            return scores
        if all(body.at_desk for frame in take.frames() for body in frame.bodies):
            held = take.held(_MARGIN_S, _MARGIN_S)
            assert held.fingers is not None
            scores |= movement_scores(self._movements, held.fingers, forward_clock(held))
        if any(score < 1 for score in scores.values()):
            return scores
        reader = SignReader(self._signs, self._sensitivity)
        frames = [
            reader.step(time, hands)
            for time, hands in zip(forward_clock(take).tolist(), take.fingers, strict=True)
        ]
        for sign in self._signs:
            own = [
                min((each.score for each in frame if each.label == sign.name), default=math.inf)
                for frame in frames
                if frame
            ]
            scores[sign.name] = sorted(own)[len(own) // 2] if own else math.inf
        return scores


class DeskProposer:
    """Proposes signs for any body with fingers, and movements for one that is at a desk."""

    def __init__(self, movements: ReadyGestures, signs: SignReader) -> None:
        self._gestures, self._signs = movements, signs
        self._movements: MovementReader | None = None

    @property
    def noticed(self) -> bool:
        """Whether an open hand has been shown, so that a swipe would count."""
        return self._movements is not None and self._signs.noticed

    def step(self, time: float, body: Body) -> Sequence[Candidate]:
        if body.fingers is None:
            self._movements = None
            return ()
        candidates = self._signs.step(time, body.fingers)
        if not (body.at_desk and self._gestures.labels):
            self._movements = None
            return candidates
        self._movements = self._movements or MovementReader(self._gestures, time)
        movements = self._movements.step(time, body.fingers)
        for movement in movements:
            if movement.score < 1:
                self._signs.note_movement(movement)
        return movements + candidates

    def under_way(self) -> Sequence[Candidate]:
        return self._movements.under_way() if self._movements else ()
