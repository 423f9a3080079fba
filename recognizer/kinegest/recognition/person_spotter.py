"""One person's spotter, through changes of model."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from kinegest.recognition.candidate import NEAR_SCORE, confidence_of
from kinegest.skeleton import Body

if TYPE_CHECKING:
    from kinegest.recognition.decider import Found
    from kinegest.recognition.model import Model
    from kinegest.recognition.spotter import Spotter

_STILL_HELD = confidence_of(NEAR_SCORE)
"""The confidence down to which a pose from the last model counts as held. A held pose may sag."""


class PersonSpotter:
    """Signs what it finds with the person's id, and fires a pose once though the model changes."""

    def __init__(self, person: int, player: int) -> None:
        self.person = person
        self.player = player
        self.model: Model | None = None
        self.spotter: Spotter | None = None
        self._held: str | None = None
        self._inherited: str | None = None
        self._inherited_at = -math.inf

    @property
    def held_pose(self) -> str | None:
        return self._held if self.spotter is not None else None

    def push(self, model: Model | None, time: float, body: Body | None) -> Found | None:
        if model is not self.model:
            self.model, self.spotter = model, None if model is None else model.spotter()
            self._inherited, self._inherited_at = self._held, time if self._held else -math.inf
        spotter = self.spotter
        if spotter is None:
            return None
        if time < self._inherited_at:
            self._inherited_at = -math.inf
        found = spotter.push(time, body)
        pose = spotter.held_pose
        if found.detections or found.refusals:
            found = self._signed(found, pose)
        if self._inherited and (
            pose or spotter.confidences().get(self._inherited, 0.0) < _STILL_HELD
        ):
            self._inherited = None
        self._held = pose or self._inherited
        return found

    def _signed(self, found: Found, pose: str | None) -> Found:
        return found._replace(
            detections=tuple(
                replace(each, person=self.person, player=self.player)
                for each in found.detections
                # A pose that has been renamed is known by its beginning with the new model.
                if each.label != pose
                or (pose != self._inherited and not each.start <= self._inherited_at <= each.time)
            ),
            refusals=tuple(
                replace(each, person=self.person, player=self.player) for each in found.refusals
            ),
        )
