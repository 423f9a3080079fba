"""Places a body that was found in a Kinect v1's colour picture, by the depth measured there.

The depth is that of the nearest surface. So a joint that is hidden gets the depth of what hides it,
and one whose pixel misses the body gets the wall's. Each is therefore checked against the trunk.
"""

import math

import numpy as np
from numpy.typing import NDArray

from kinegest.skeleton import N_JOINTS, PALMS, WRISTS, Floats, Joint

FOCAL_LENGTH_PX = 525.0
PATCH_M = 0.04
"""Half the side of the square searched round a joint. Larger takes in what is beside it."""
HAND_PATCH_M = 0.09
"""The same for a hand, which may have moved in the 30 ms between the depth and the picture."""
NEAREST_SHARE = 0.1
"""The share of a patch that must be at least as near as its result. Smaller follows noise."""
TRUNK_RADIUS_M = 0.07
LIMB_RADIUS_M = 0.03
"""How far behind the surface a joint lies."""
COVERED_WITHIN_M = 0.13
"""A trunk joint this near a forearm in the picture may be hidden. Larger measures fewer."""
TRUNK_DEPTH_M = 0.4
"""How far a trunk joint may be from the trunk's middle, as the head is in a bow."""
MAX_TILT = math.radians(35)
"""The motor tilts by 27 degrees at most, so any steeper surface is no floor."""
FLOOR_STEP_PX = 16
MIN_FLOOR_SAMPLES = 40

Depth = NDArray[np.uint16]
"""Millimetres for each pixel of the colour picture, and 0 where none was measured."""


def _both(*names: str) -> list[Joint]:
    return [Joint[f"{name}_{side}"] for name in names for side in ("LEFT", "RIGHT")]


_TRUNK = [Joint.SPINE_BASE, Joint.SPINE_MID, Joint.SPINE_SHOULDER, Joint.HEAD]
_TRUNK += _both("SHOULDER", "HIP")
_ELBOWS = _both("ELBOW")
_LIMBS = [
    # A joint, where its limb starts, how far from there a tall person's can be, and the joint that
    # it follows when its own depth is not believed. That one comes earlier in this list.
    (Joint[f"{name}_{side}"], Joint[f"{root}_{side}"], reach_m, Joint[f"{followed}_{side}"])
    for side in ("LEFT", "RIGHT")
    for name, root, reach_m, followed in (
        ("WRIST", "SHOULDER", 0.72, "SHOULDER"),
        ("HAND", "SHOULDER", 0.85, "WRIST"),
        ("ELBOW", "SHOULDER", 0.40, "WRIST"),
        ("KNEE", "HIP", 0.60, "HIP"),
        ("ANKLE", "HIP", 1.10, "KNEE"),
        ("FOOT", "HIP", 1.25, "ANKLE"),
    )
]


class DepthPlacer:
    """It remembers how far each trunk joint was from the middle, for while an arm hides it."""

    def __init__(self) -> None:
        self._trunk_offsets_m = np.zeros(len(_TRUNK))

    def place(self, depth: Depth, estimated: Floats, pixels: Floats) -> Floats:
        """The joints as measured, or as estimated if the body is out of the depth's range.

        Parameters
        ----------
        estimated : ndarray of shape (25, 3)
            In the Kinect's axes, from the picture alone.
        pixels : ndarray of shape (25, 2)
            Where each joint is in the picture, or NaN.
        """
        pixels_per_m = FOCAL_LENGTH_PX / max(float(np.median(estimated[_TRUNK, 2])), 0.5)
        rays = _rays(pixels, depth.shape)
        trunk = np.array([_surface(depth, pixels[j], PATCH_M * pixels_per_m) for j in _TRUNK])
        is_clear = np.isfinite(trunk) & ~_is_covered(pixels / pixels_per_m)
        if not is_clear.any():
            return estimated
        middle = np.median(trunk[is_clear])
        is_clear &= np.abs(trunk - middle) < TRUNK_DEPTH_M
        self._trunk_offsets_m[is_clear] = (trunk - middle)[is_clear]
        distances = np.full(N_JOINTS, np.nan)
        distances[_TRUNK] = middle + self._trunk_offsets_m + TRUNK_RADIUS_M
        for joint, root, reach_m, followed in _LIMBS:
            patch_m = HAND_PATCH_M if joint in WRISTS + PALMS else PATCH_M
            distance = _surface(depth, pixels[joint], patch_m * pixels_per_m) + LIMB_RADIUS_M
            if math.dist(rays[joint] * distance, rays[root] * distances[root]) <= reach_m:
                distances[joint] = distance
            elif joint in _ELBOWS:
                # An elbow is mostly hidden by its own hand, when the arm points at the sensor.
                distances[joint] = distances[[root, followed]].mean()
            else:
                distances[joint] = (
                    distances[followed] + estimated[joint, 2] - estimated[followed, 2]
                )
        return rays * distances[:, None]


def floor_normal(depth: Depth) -> tuple[float, float, float]:
    """Upwards, by the floor or any other level surface in view; zeros if there is too little."""
    height, width = depth.shape
    rows, columns = np.mgrid[0:height:FLOOR_STEP_PX, 0:width:FLOOR_STEP_PX]
    distances = np.where(depth[rows, columns], depth[rows, columns] / 1000, np.nan)
    points = _rays(np.stack([columns, rows], axis=-1), depth.shape) * distances[..., None]
    corner = points[:-1, :-1]
    normals = np.cross(points[:-1, 1:] - corner, points[1:, :-1] - corner).reshape(-1, 3)
    normals /= -np.linalg.norm(normals, axis=1, keepdims=True)
    level = normals[normals[:, 1] > math.cos(MAX_TILT)]
    if len(level) < MIN_FLOOR_SAMPLES:
        return 0.0, 0.0, 0.0
    x, y, z = np.median(level, axis=0).tolist()
    return x, y, z


def _rays(pixels: np.ndarray, shape: tuple[int, ...]) -> Floats:
    """For each pixel, the point 1 m away in the Kinect's axes. The picture is not mirrored."""
    across_and_up = (np.array(shape[::-1]) / 2 - pixels) / FOCAL_LENGTH_PX
    return np.concatenate([across_and_up, np.ones_like(across_and_up[..., :1])], axis=-1)


def _surface(depth: Depth, pixel: Floats, radius_px: float) -> float:
    """The distance in metres of the nearest sizeable surface round a pixel, or NaN."""
    if not np.isfinite(pixel).all():
        return math.nan
    x, y = pixel.tolist()
    left, right, top, bottom = (
        max(0, round(edge)) for edge in (x - radius_px, x + radius_px, y - radius_px, y + radius_px)
    )
    patch = depth[top : bottom + 1, left : right + 1] if right and bottom else depth[:0]
    measured = patch[patch > 0]
    if not measured.size:
        return math.nan
    rank = int(measured.size * NEAREST_SHARE)
    return float(np.partition(measured, rank)[rank]) / 1000


def _is_covered(places_m: Floats) -> NDArray[np.bool_]:
    """Which trunk joints are behind or beside a forearm or a hand."""
    halfway = (places_m[_ELBOWS] + places_m[WRISTS]) / 2
    forearms = np.concatenate([halfway, places_m[_ELBOWS + WRISTS + PALMS]])
    gaps = np.linalg.norm(places_m[_TRUNK, None] - forearms, axis=-1)
    return (gaps < COVERED_WITHIN_M).any(axis=1)
