"""Detections and near misses, each with the movement behind it."""

from dataclasses import dataclass

from kinegest.events import Detection, Refusal
from kinegest.skeleton import Take

MAX_OF_A_KIND = 12


@dataclass(frozen=True, eq=False)
class Sighting:
    """`take` is the stretch that matched; it is empty if the window had fallen far behind."""

    event: Detection | Refusal
    take: Take

    @property
    def fired(self) -> bool:
        return isinstance(self.event, Detection)

    @property
    def reason(self) -> str:
        """Why it fired or did not, in plain words."""
        if isinstance(self.event, Refusal):
            return self.event.explanation
        return f"Recognised, {self.event.confidence:.0%} sure."


class RecentSightings:
    """The latest of each kind, so that a run of near misses cannot push out what fired."""

    def __init__(self) -> None:
        self._sightings: list[Sighting] = []

    def add(self, sighting: Sighting) -> None:
        self._sightings.insert(0, sighting)
        alike = [each for each in self._sightings if each.fired == sighting.fired]
        if len(alike) > MAX_OF_A_KIND:
            self._sightings.remove(alike[-1])

    def newest_first(self, near_misses: bool) -> list[Sighting]:
        return [each for each in self._sightings if near_misses or each.fired]
