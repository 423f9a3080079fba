"""Drops the signs of the hand that has the pointer, since it opens and closes to click."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from kinegest.events import Detection, Refusal
from kinegest.gesture import SIGN_NAMES
from kinegest.rig import SIDES

if TYPE_CHECKING:
    from kinegest.recognition.engine import Step
    from kinegest.recognition.model import Model

_LETTING_GO_S = 0.5
"""A sign that begins this soon after its hand had the pointer is part of letting go."""


class SignFilter:
    """`pointed_at` tells when a player's "left" or "right" hand last had the pointer."""

    def __init__(self, pointed_at: Callable[[int, str], float]) -> None:
        self._pointed_at = pointed_at
        self._signs: frozenset[str] = frozenset()
        self._hidden: dict[int, str] = {}

    def use(self, model: Model | None) -> None:
        gestures = model.gestures if model else ()
        self._signs = frozenset(each.name for each in gestures if each.settings.ready in SIGN_NAMES)

    def apply(self, step: Step) -> None:
        """Take such signs out of a step, and go on hiding each for as long as it is held."""
        if step.detections or step.refusals:
            dropped = [each for each in step.detections if self._is_of_pointer(each)]
            self._hidden |= {each.player: each.label for each in dropped}
            step.detections = tuple(e for e in step.detections if not self._is_of_pointer(e))
            step.refusals = tuple(e for e in step.refusals if not self._is_of_pointer(e))
        if self._hidden:
            holders = [
                player
                for player in step.players
                if player.held_pose and player.held_pose == self._hidden.get(player.number)
            ]
            self._hidden = {each.number: self._hidden[each.number] for each in holders}
            for player in holders:
                player.held_pose = None
            step.held_pose = step.players[0].held_pose if step.players else None

    def _is_of_pointer(self, event: Detection | Refusal) -> bool:
        hand = event.hand if isinstance(event, Detection) else None
        return event.label in self._signs and any(
            event.start - _LETTING_GO_S <= self._pointed_at(event.player, side) <= event.time
            for side in SIDES
            if hand in (side, "both", None)
        )
