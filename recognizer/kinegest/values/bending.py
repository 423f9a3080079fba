"""Values of how far fingers and limbs are bent."""

import math
from collections.abc import Callable
from functools import partial

from kinegest.hand_shape import shape_of
from kinegest.rig import DIGITS, SIDES
from kinegest.skeleton import Joint
from kinegest.values.person import Person

Measure = Callable[[Person], tuple[float, float] | None]
"""Gives a value twice, from two joints that move together, for the filter to compare."""


def _of_fingers(side: int, digit: int | None, person: Person) -> tuple[float, float] | None:
    """A digit's curl or, with none named, the pinch."""
    fingers = person.body.fingers
    shape = None if fingers is None else shape_of(fingers[side].tolist())
    return shape and (shape.pinch if digit is None else shape.curls[digit],) * 2


def _between(first: list[Joint], second: list[Joint], person: Person) -> tuple[float, float] | None:
    """The angle between two lines, each from one joint to another, as a share of 180 degrees."""
    body = person.body
    if body.inferred.intersection(second):
        return None
    (a, b), (c, d) = body.points[first], body.points[second]
    lengths = math.dist(a, b) * math.dist(c, d)
    if not lengths > 0:
        return None
    cosine = float((b - a) @ (d - c)) / lengths
    return (math.acos(max(-1.0, min(cosine, 1.0))) / math.pi,) * 2


def _angles(side: str) -> dict[str, Measure]:
    shoulder, elbow, wrist, hip, knee, ankle = (
        Joint[f"{part}_{side}".upper()]
        for part in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
    )
    # As in a clinic, each is 0 in someone who stands straight with hanging arms.
    lines = {
        "elbow": ([shoulder, elbow], [elbow, wrist]),
        "shoulder": ([Joint.SPINE_SHOULDER, Joint.SPINE_MID], [shoulder, elbow]),
        "knee": ([hip, knee], [knee, ankle]),
    }
    return {f"{part}_{side}.angle": partial(_between, *pair) for part, pair in lines.items()}


def _fingers(side: str) -> dict[str, Measure]:
    of_side = partial(_of_fingers, SIDES.index(side))
    curls = {f"{name}_{side}.curl": partial(of_side, digit) for digit, name in enumerate(DIGITS)}
    return {f"hand_{side}.pinch": partial(of_side, None), **curls}


FINGER_VALUES = _fingers("right") | _fingers("left")
ANGLE_VALUES = _angles("right") | _angles("left")
