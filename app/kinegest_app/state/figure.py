"""A scene as lines and dots, so that the 3D and the 2D view draw the same thing.

Sizes are in the units of the stage, on which a person is about 1.7 high.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from kinegest.skeleton import BONES, PALMS, Floats, Joint
from kinegest_app.state import fingers
from kinegest_app.state.scene import Scene

FINGERS = (Joint.HAND_TIP_LEFT, Joint.HAND_TIP_RIGHT, Joint.THUMB_LEFT, Joint.THUMB_RIGHT)
LIMBS = np.array([bone for bone in BONES if bone[1] not in FINGERS])
RADII = np.full(len(Joint), 0.019)
RADII[Joint.HEAD] = 0.095
RADII[[Joint.HAND_LEFT, Joint.HAND_RIGHT]] = 0.038
DRAWN_JOINTS = [joint for joint in Joint if joint not in FINGERS]
FLOOR_CELL = 0.4
FLOOR_RADIUS = 2.4
OTHERS_OPACITY = 0.3
BONE_WIDTH = 0.028
TRAIL_WIDTH = 0.026
ZONE_WIDTH = 0.012
FINGER_WIDTH = 0.017
TIP_TRAIL_WIDTH = 0.009
TIP_RADIUS = 0.015
EYE_HEIGHT = 1.14
EYE_DISTANCE = 5.0
VIEW_WIDTH = 2.0
VIEW_HEIGHT = 2.6
"""Room for hands that are stretched overhead. More makes the person smaller."""


class Ink(StrEnum):
    """The theme's colours, by name."""

    BODY = "text"
    FLOOR = "muted"
    ZONE = "good"
    LEFT = "left_hand"
    RIGHT = "right_hand"


@dataclass(frozen=True, eq=False)
class Lines:
    """`ends` has shape (n, 2, 3) and `opacity` (n, 2). A `width` of 0 is one pixel."""

    ends: Floats
    opacity: Floats
    width: float
    ink: Ink
    is_path: bool = False


@dataclass(frozen=True, eq=False)
class Dots:
    """`centres` has shape (n, 3) and `radii` (n,)."""

    centres: Floats
    radii: Floats
    opacity: float
    ink: Ink


def unit_px(width_px: int, height_px: int) -> float:
    """The length of a unit at the centre of the stage, such that outstretched arms fit a view."""
    return max(min(width_px / VIEW_WIDTH, height_px / VIEW_HEIGHT), 1.0)


def ink_of(joint: Joint) -> Ink:
    return Ink.LEFT if joint.name.endswith("LEFT") else Ink.RIGHT


def lines(scene: Scene) -> list[Lines]:
    """In the order to draw them."""
    trails = [_trail(joint, points) for joint, points in scene.trails.items()]
    # In their side's colour, to stand out in front of the body.
    opaque = np.ones(fingers.BONES.shape)
    hands = [
        _tracked(hand[fingers.BONES], opaque, FINGER_WIDTH, ink_of(PALMS[side]))
        for side, hand in scene.hands
    ]
    zone = [_zone(scene)] if len(scene.zone) else []
    return [_floor(scene), *zone, *_bones(scene), *trails, *hands]


def dots(scene: Scene) -> list[Dots]:
    plain = [_dots(points, DRAWN_JOINTS, opacity, Ink.BODY) for points, opacity in _bodies(scene)]
    if scene.person is None:
        return plain
    ends = [joint for joint in scene.trails if joint not in FINGERS]
    plain += [_dots(_without_palms(scene), [joint], 1.0, ink_of(joint)) for joint in ends]
    for side, hand in scene.hands:
        plain.append(_knobs(hand, FINGER_WIDTH / 2, ink_of(PALMS[side])))
        plain.append(_knobs(hand[fingers.TIPS], TIP_RADIUS, ink_of(PALMS[side])))
    return plain


def _floor(scene: Scene) -> Lines:
    """A grid that fades toward its rim."""
    ticks = np.arange(-FLOOR_RADIUS, FLOOR_RADIUS + FLOOR_CELL / 2, FLOOR_CELL)
    x, z = np.meshgrid(ticks + scene.origin[0] % FLOOR_CELL, ticks + scene.origin[2] % FLOOR_CELL)
    nodes = np.stack([x, np.zeros_like(x), z], axis=-1)
    across = np.stack([nodes[:, :-1], nodes[:, 1:]], axis=-2).reshape(-1, 2, 3)
    along = np.stack([nodes[:-1], nodes[1:]], axis=-2).reshape(-1, 2, 3)
    ends = np.concatenate([across, along])
    opacity = 0.6 * np.clip(1 - np.linalg.norm(ends, axis=-1) / FLOOR_RADIUS, 0, 1)
    shown = opacity.any(axis=1)
    return Lines(ends[shown], opacity[shown], 0, Ink.FLOOR)


def _bones(scene: Scene) -> list[Lines]:
    return [
        _tracked(points[LIMBS], np.full(LIMBS.shape, opacity), BONE_WIDTH, Ink.BODY)
        for points, opacity in _bodies(scene)
    ]


def _trail(joint: Joint, points: Floats) -> Lines:
    points = _rounded(points)
    pairs = np.arange(len(points) - 1)[:, None] + (0, 1)
    opacity = np.linspace(0, 1, len(points))[pairs] ** 0.7
    width = TIP_TRAIL_WIDTH if joint in FINGERS else TRAIL_WIDTH
    return replace(_tracked(points[pairs], opacity, width, ink_of(joint)), is_path=True)


def _rounded(path: Floats) -> Floats:
    """The path with its corners cut (Chaikin's method), still ending at the joint."""
    steps = np.diff(path, axis=0)
    cut = np.stack([path[:-1] + steps / 4, path[1:] - steps / 4], axis=1).reshape(-1, 3)
    return np.concatenate([cut, path[-1:]])


def _zone(scene: Scene) -> Lines:
    ends = np.stack([scene.zone, np.roll(scene.zone, 1, axis=0)], axis=1)
    return Lines(ends, np.full((len(ends), 2), 0.8), ZONE_WIDTH, Ink.ZONE)


def _bodies(scene: Scene) -> list[tuple[Floats, float]]:
    others = [(points, OTHERS_OPACITY) for points in scene.others]
    others += [(points, 1.0) for points in scene.fellows]
    return others if scene.person is None else [*others, (_without_palms(scene), 1.0)]


def _without_palms(scene: Scene) -> Floats:
    """The person in control, less the ball that stands for a hand whose fingers are drawn."""
    points = np.array(scene.person)
    points[[PALMS[side] for side, hand in scene.hands if not np.isnan(hand).all()]] = np.nan
    return points


def _knobs(points: Floats, radius: float, ink: Ink) -> Dots:
    seen = points[~np.isnan(points[:, 0])]
    return Dots(seen, np.full(len(seen), radius), 1.0, ink)


def _tracked(ends: Floats, opacity: Floats, width: float, ink: Ink) -> Lines:
    seen = ~np.isnan(ends).any(axis=(1, 2))
    return Lines(ends[seen], opacity[seen], width, ink)


def _dots(points: Floats, joints: list[Joint], opacity: float, ink: Ink) -> Dots:
    seen = ~np.isnan(points[joints, 0])
    # A coloured dot must cover the plain one beneath it.
    radii = RADII[joints][seen] + (0 if ink is Ink.BODY else 0.008)
    return Dots(points[joints][seen], radii, opacity, ink)
