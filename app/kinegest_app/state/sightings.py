"""The latest detections and near misses, and what the window says of each."""

from collections.abc import Iterable
from typing import NamedTuple

from kinegest.control.bindings.arming import ArmState
from kinegest.events import Refusal
from kinegest.exercises.wording import figures_in_words
from kinegest.gesture import shown_name
from kinegest.history import take_of
from kinegest.session.reports import Sighting
from kinegest.teaching.playback import Movement

MAX_OF_A_KIND = 12
NARROW_MATCH = 0.6
"""A confidence below this is so near the threshold that the next try may well miss."""


class Wording(NamedTuple):
    """`role` is that of a label. The mark in the verdict tells it without colour."""

    verdict: str
    role: str
    reason: str


_HELD_BACK = {
    ArmState.DISARMED: ("■ Disarmed", "Seen, but not fired. Switch to Armed at the top."),
    ArmState.STANDING_BY: ("■ Standby", "Seen, but another Kinegest acts on these bindings."),
    ArmState.RESTING: ("■ Disarmed", "Seen, but not fired. Make the gesture that arms."),
    ArmState.PAUSED: ("■ Paused", "Seen, but nothing fires while you teach or edit."),
    ArmState.WAITING: ("◐ Asleep", "Seen, but not fired. Make the wake gesture first."),
}


def wording(sighting: Sighting) -> Wording:
    """What happened and what to do. Only a gesture that could fire is green."""
    event = sighting.event
    if isinstance(event, Refusal):
        return Wording("≈ Almost", "warning", shown_name(event.explanation))
    if figures := figures_in_words(event):
        return Wording("✓ Counted", "good", f"{figures}.")
    if sighting.state in _HELD_BACK:
        verdict, reason = _HELD_BACK[sighting.state]
        return Wording(verdict, "body", reason)
    if sighting.state is ArmState.REHEARSING:
        return Wording("✓ Seen", "good", "This is a rehearsal, so nothing was sent.")
    if event.confidence < NARROW_MATCH:
        return Wording("✓ Seen", "good", "It only just matched. Another take would help.")
    return Wording("✓ Seen", "good", "A good match.")


def movement_of(sighting: Sighting) -> Movement:
    """Its label is what it fired."""
    event, label = sighting.event, sighting.event.label if sighting.fired else None
    if not sighting.around:
        return Movement.of_take(sighting.take, label)
    return Movement(take_of(list(sighting.around)), event.start, event.end, label)


def renamed(sightings: Iterable[Sighting], old: str, new: str) -> list[Sighting]:
    return [each.relabelled(new) if each.event.label == old else each for each in sightings]


class RecentSightings:
    """The latest of each kind, so that a run of near misses cannot push out what fired."""

    def __init__(self) -> None:
        self._sightings: list[Sighting] = []

    def add(self, sighting: Sighting) -> None:
        self._sightings.insert(0, sighting)
        alike = [each for each in self._sightings if each.fired == sighting.fired]
        if len(alike) > MAX_OF_A_KIND:
            self._sightings.remove(alike[-1])

    def rename(self, old: str, new: str) -> None:
        self._sightings = renamed(self._sightings, old, new)

    def newest_first(self, near_misses: bool) -> list[Sighting]:
        return [each for each in self._sightings if near_misses or each.fired]
