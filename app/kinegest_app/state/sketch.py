"""A take flattened into a few strokes, for a thumbnail."""

from dataclasses import dataclass

import numpy as np

from kinegest.skeleton import Floats, Joint, Take
from kinegest_app.state.figure import LIMBS
from kinegest_app.state.scene import trail_joints

MAX_POINTS = 40
# Depth runs up and to the right, so that a push shows as a stroke and not as a dot.
FLATTEN = np.array([[1, 0], [0, -1], [0.45, -0.35]])


@dataclass(frozen=True, eq=False)
class Sketch:
    """Points of shape (n, 2) within 0 to 1, with y down. A held pose has bones and no trails."""

    trails: dict[Joint, Floats]
    bones: list[Floats]


def sketch_of(take: Take) -> Sketch:
    trails = {joint: _path(take.points[:, joint]) for joint in trail_joints(take)}
    bones = [] if trails or not len(take) else _bones(take.points[len(take) // 2])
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


def _path(points: Floats) -> Floats:
    """Evenly spaced points along the tracked part of a joint's path, with its jitter smoothed."""
    flat = points[~np.isnan(points[:, 0])] @ FLATTEN
    padded = np.pad(flat, ((1, 1), (0, 0)), mode="edge")
    flat = (padded[:-2] + flat + padded[2:]) / 3
    along = np.linalg.norm(np.diff(flat, axis=0, prepend=flat[:1]), axis=1).cumsum()
    marks = np.linspace(0, along[-1], MAX_POINTS)
    return np.column_stack([np.interp(marks, along, axis) for axis in flat.T])


def _bones(points: Floats) -> list[Floats]:
    return [bone[:, :2] * (1, -1) for bone in points[LIMBS] if not np.isnan(bone).any()]
