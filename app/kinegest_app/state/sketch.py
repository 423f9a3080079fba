"""A take flattened into a few strokes, for a thumbnail."""

from dataclasses import dataclass

import numpy as np

from kinegest.rig import Finger
from kinegest.skeleton import PALMS, Floats, Joint, Take
from kinegest_app.state import fingers
from kinegest_app.state.figure import LIMBS
from kinegest_app.state.scene import trail_joints

MAX_POINTS = 40
# Depth runs up and to the right, so that a push shows as a stroke and not as a dot.
FLATTEN = np.array([[1, 0], [0, -1], [0.45, -0.35]])
FROM_FRONT = np.array([[1, 0], [0, -1], [0.25, 0]])
FROM_ABOVE = np.array([[1, 0], [0, -0.25], [0, 1]])
HAND_SHARE = 0.55
"""The length of the hand at the start of a path, beside the size of the path."""


@dataclass(frozen=True, eq=False)
class Sketch:
    """Points of shape (n, 2) within 0 to 1, with y down. A held pose has no trails."""

    trails: dict[Joint, Floats]
    bones: list[Floats]


def sketch_of(take: Take) -> Sketch:
    hands = fingers.shown_hands(take)
    trails, bones = _of_hands(hands) if hands else _of_limbs(take)
    strokes = [*trails.values(), *bones]
    if not strokes:
        return Sketch({}, [])
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    centre, span = (low + high) / 2, max(float((high - low).max()), 1e-9)
    return Sketch(
        {joint: (path - centre) / span + 0.5 for joint, path in trails.items()},
        [(bone - centre) / span + 0.5 for bone in bones],
    )


def _of_limbs(take: Take) -> tuple[dict[Joint, Floats], list[Floats]]:
    """A path starts with its hand, if that has fingers: a fist may tell it from another."""
    trails = {joint: _path(take.points[:, joint]) for joint in trail_joints(take)}
    if not trails:
        return {}, _bones(take.points[len(take) // 2]) if len(take) else []
    bones = []
    for joint, path in trails.items():
        if take.fingers is not None and joint in PALMS:
            hand = take.fingers[len(take) // 2, PALMS.index(joint)]
            hand = fingers.enlarged(hand, HAND_SHARE * np.ptp(path, axis=0).max())
            flat = (hand - hand[Finger.WRIST]) @ _view_of(hand) + path[0]
            bones += [bone for bone in flat[fingers.BONES] if not np.isnan(bone).any()]
    return trails, bones


def _of_hands(hands: dict[int, Floats]) -> tuple[dict[Joint, Floats], list[Floats]]:
    """Moving fingers are drawn where their trails start, and a held shape halfway through."""
    trails: dict[Joint, Floats] = {}
    bones = []
    view = _view_of(np.concatenate([hand[0] - hand[0, Finger.WRIST] for hand in hands.values()]))
    for side, hand in hands.items():
        hand = hand - hand[:, :1] + hand[0, Finger.WRIST]
        tips = fingers.tip_trails(side, hand)
        trails |= {joint: _path(trail, view) for joint, trail in tips.items()}
        bones += list((hand[0 if tips else len(hand) // 2] @ view)[fingers.BONES])
    return trails, bones


def _view_of(hand: Floats) -> Floats:
    """A hand that lies flat, as over a sensor on a desk, shows nothing from the front."""
    _, height, depth = np.ptp(hand, axis=0)
    return FROM_ABOVE if depth > 1.5 * height else FROM_FRONT


def _path(points: Floats, view: Floats = FLATTEN) -> Floats:
    """Evenly spaced points along the tracked part of a joint's path, with its jitter smoothed."""
    flat = points[~np.isnan(points[:, 0])] @ view
    padded = np.pad(flat, ((1, 1), (0, 0)), mode="edge")
    flat = (padded[:-2] + flat + padded[2:]) / 3
    along = np.linalg.norm(np.diff(flat, axis=0, prepend=flat[:1]), axis=1).cumsum()
    marks = np.linspace(0, along[-1], MAX_POINTS)
    return np.column_stack([np.interp(marks, along, axis) for axis in flat.T])


def _bones(points: Floats) -> list[Floats]:
    return [bone[:, :2] * (1, -1) for bone in points[LIMBS] if not np.isnan(bone).any()]
