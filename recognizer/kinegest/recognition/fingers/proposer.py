"""All that one person's hands propose in a stream."""

from collections.abc import Sequence
from dataclasses import replace

from kinegest.events import Reason
from kinegest.recognition.candidate import Candidate
from kinegest.recognition.fingers.examples import Movements, Shapes
from kinegest.recognition.fingers.history import HandHistory
from kinegest.recognition.fingers.movements import MovementProposer
from kinegest.recognition.fingers.shapes import ShapeProposer
from kinegest.recognition.fingers.twins import Twins
from kinegest.skeleton import Body


class FingerProposer:
    """A `Proposer` of taught hand movements and shapes. It also tells twins apart.

    A movement may end as its hand leaves the picture, so `step` needs the frames without hands too.
    """

    def __init__(
        self,
        movements: Sequence[Movements],
        beginnings: Sequence[Movements],
        shapes: Sequence[Shapes],
        twins: Twins,
    ) -> None:
        self._history, self._twins = HandHistory(), twins
        self._movements = (
            MovementProposer(self._history, movements, beginnings) if movements else None
        )
        self._shapes = ShapeProposer(self._history, shapes) if shapes else None

    def step(self, time: float, body: Body) -> Sequence[Candidate]:
        if not self._history.step(time, body):
            return ()
        held = self._shapes.step() if self._shapes else []
        return held + self._movements.step() if self._movements else held

    def under_way(self) -> Sequence[Candidate]:
        return self._movements.under_way() if self._movements else ()

    def rename(self, candidate: Candidate) -> Candidate:
        """A candidate of the body, named by the shape of its hand if it has a twin."""
        if candidate.label not in self._twins.shapes:
            return candidate
        sides = {"left": [0], "right": [1]}.get(candidate.hand or "", [0, 1])
        hands = [self._history.between(side, candidate.start, candidate.end) for side in sides]
        if twin := self._twins.nearest(candidate.label, hands):
            return replace(candidate, label=twin)
        return replace(candidate, score=max(candidate.score, 1.0), fault=Reason.NO_FINGERS)
