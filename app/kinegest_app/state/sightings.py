"""Detections and near misses, each with the movement behind it."""

from dataclasses import dataclass

from kinegest.events import Detection, Refusal
from kinegest.skeleton import Take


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
