"""*Twins* are arm gestures that differ only in the shape of the hand."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from kinegest.gesture import Gesture
from kinegest.recognition.fingers.score import shape_gap
from kinegest.recognition.preprocessing.distance import take_distances
from kinegest.recognition.preprocessing.hand_rows import SHAPE, TRAVEL
from kinegest.recognition.preprocessing.hands import tracks_of
from kinegest.recognition.preprocessing.phases import stroke_of
from kinegest.skeleton import Floats, Take

TAKES_COMPARED = 3
"""How many of two gestures' latest takes are compared. More make training slower."""
OTHER_SHAPE = 0.8
"""The gap from which twins' shapes differ. Lower lets a blurred hand choose between them."""
SAME_PATH = 0.4
"""The distance up to which two paths are one, or twice that between takes. Higher joins more."""


class Twins:
    """Joins twins into one gesture for the body, and tells them apart afterwards.

    Attributes
    ----------
    gestures : tuple of Gesture
        Those that were given. The first of some twins has the takes of all, and the rest are gone.
    shapes : dict
        For the name of such a first, each twin's shape by its name.
    """

    def __init__(self, gestures: Sequence[Gesture]) -> None:
        strokes, shapes = {}, {}
        for gesture in gestures:
            takes, settings = gesture.takes[-TAKES_COMPARED:], gesture.settings
            is_taught = settings.kind == "movement" and not settings.ready
            if is_taught and takes and all(take.rig.has_fingers and take.joints for take in takes):
                strokes[gesture] = [stroke_of(take) for take in takes]
                seen = [each for each in map(_shape_in, strokes[gesture]) if each is not None]
                if len(seen) == len(takes):
                    shapes[gesture] = np.median(seen, axis=0)
        joined = {gesture: gesture for gesture in gestures}
        self.shapes: dict[str, dict[str, Floats]] = {}
        for first, other in combinations(shapes, 2):
            if (
                first in joined
                and other in joined
                and shape_gap(shapes[first], shapes[other]) > OTHER_SHAPE
                and _go_alike(strokes[first], strokes[other])
            ):
                joined[first] = replace(first, takes=joined[first].takes + joined.pop(other).takes)
                twins = self.shapes.setdefault(first.name, {first.name: shapes[first]})
                twins[other.name] = shapes[other]
        self.gestures = tuple(joined.values())
        self.labels = tuple(name for twins in self.shapes.values() for name in twins)

    def nearest(self, first: str, hands: Iterable[Floats]) -> str | None:
        """Which twin of `first` some hands' rows show. None if no hand was seen."""
        shape, twins = _leading_shape(hands), self.shapes[first]
        return None if shape is None else min(twins, key=lambda name: shape_gap(shape, twins[name]))

    def rename_scores(self, scores: Mapping[str, float], take: Take) -> dict[str, float]:
        renamed = dict(scores)
        for first in self.shapes.keys() & scores.keys():
            twin = self.nearest(first, [track.rows for track in tracks_of(take)])
            renamed |= {n: scores[first] if n == twin else math.inf for n in self.shapes[first]}
        return renamed


def _leading_shape(hands: Iterable[Floats]) -> Floats | None:
    """The usual shape of the hand that travels furthest."""
    seen = [rows for rows in hands if len(rows)]
    lead = max(seen, key=lambda rows: np.ptp(rows[:, TRAVEL], axis=0).max(), default=None)
    return None if lead is None else np.median(lead[:, SHAPE], axis=0)


def _shape_in(take: Take) -> Floats | None:
    return _leading_shape(track.rows for track in tracks_of(take))


def _go_alike(one: list[Take], other: list[Take]) -> bool:
    distances, count = take_distances([*one, *other]), len(one)
    spread = min(distances[:count, :count].max(), distances[count:, count:].max())
    return bool(distances[:count, count:].min() <= max(SAME_PATH, 2 * spread))
