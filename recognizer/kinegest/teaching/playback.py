"""Playing a movement to a model as if it were live, to see what it fires."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from kinegest.events import Detection
from kinegest.gesture import SIGN_NAMES, Gesture, GestureSettings
from kinegest.skeleton import Take
from kinegest.synthetic import gesture_take
from kinegest.synthetic.desk import desk_take
from kinegest.synthetic.script import Hand

if TYPE_CHECKING:
    from kinegest.recognition.model import Model

_STANDING_S = 0.6
_N_EXAMPLES = 4
_SHARED = 0.3
"""A detection is of a movement if they share this much of the shorter of the two."""


@dataclass(frozen=True, eq=False)
class Movement:
    """A stretch of one person's stream, and the gesture that it is; None for none."""

    stream: Take
    start: float
    end: float
    label: str | None = None

    @classmethod
    def of_take(cls, take: Take, label: str | None = None) -> Movement:
        return cls(take, float(take.clock[0]), float(take.clock[-1]), label)

    @property
    def take(self) -> Take:
        return self.stream.between(self.start, self.end)

    def detections(self, model: Model | None) -> list[Detection]:
        """What this stretch fires, and not what was made just before or after it."""
        if model is None:
            return []
        own = [each.settings for each in model.gestures if each.name == self.label]
        return [each for each in model.spot(between_rests(self.stream, *own)) if self._covers(each)]

    def fired(self, model: Model | None) -> list[str]:
        return [each.label for each in self.detections(model)]

    def is_right(self, model: Model | None) -> bool:
        return self.fired(model) == ([] if self.label is None else [self.label])

    def _covers(self, detection: Detection) -> bool:
        shared = min(self.end, detection.end) - max(self.start, detection.start)
        return shared >= _SHARED * min(self.end - self.start, detection.end - detection.start)


def between_rests(take: Take, settings: GestureSettings = GestureSettings()) -> Take:  # noqa: B008
    """The take between two spells of keeping still, which are long enough for a pose to fire."""
    standing_s = _STANDING_S + (settings.dwell_s if settings.pose else 0.0)
    return take.held(standing_s, standing_s)


def examples_of(gesture: Gesture) -> tuple[Take, ...]:
    """What shows how a gesture is made, the latest last. A ready one has synthetic examples too."""
    settings = gesture.settings
    if settings.ready is None:
        return gesture.takes
    hand = hand_of(settings)
    return *(_example(settings.ready, hand, seed) for seed in range(_N_EXAMPLES)), *gesture.takes


def hand_of(settings: GestureSettings) -> Hand:
    """A hand with which a ready gesture counts."""
    return "left" if settings.limbs == ("left_arm",) else "right"


def first_example(gesture: Gesture) -> Take | None:
    """The one that stands for it in a picture."""
    if gesture.settings.ready is None:
        return next(iter(gesture.takes), None)
    return _example(gesture.settings.ready, "right", 0)


@cache
def _example(name: str, hand: Hand, seed: int) -> Take:
    if name in SIGN_NAMES:
        return desk_take(name, hand="left" if hand == "left" else "right", seed=seed)
    return gesture_take(name, hand=hand, seed=seed)
