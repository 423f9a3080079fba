"""From places in a picture to metres, measured by the body or the hand that the picture shows.

A pose tracker gives x and y in pixels, or as shares of a width and a height that it does not
state. Its depth is missing, or overdone about threefold, as MediaPipe's is.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kinegest.rig import SIDES
from kinegest.skeleton import Floats

Points = Mapping[str, Floats]
"""Each point's places, of shape (n_rows, 3), by its name in a CSV."""


class _Ruler(NamedTuple):
    """Two bones that lie roughly at right angles, an adult's lengths of them, and a distance."""

    across: tuple[str, str]
    across_m: float
    along: tuple[str, str]
    along_m: float
    distance_m: float


_BODY = _Ruler(("shoulder_left", "shoulder_right"), 0.35, ("shoulder_*", "elbow_*"), 0.275, 2.5)
_HAND = _Ruler(("index_mcp_*", "pinky_mcp_*"), 0.065, ("wrist_*", "middle_mcp_*"), 0.093, 0.6)
_ARM = (_BODY.along, ("elbow_*", "wrist_*"))
_TRUNK = (_BODY.across, ("shoulder_*", "hip_*"))
_ASPECTS = (4 / 3, 16 / 9, 1, 3 / 4, 9 / 16)
_MAX_SHARE = 4.0
"""Shares of a picture pass 1 only for points outside it. Larger numbers are pixels."""
_MAX_DEPTH_M = 0.22
"""How far an arm's bone is taken to reach towards the camera at most. More keeps more noise."""
_MIN_DEPTH_M = 0.01


def is_picture(points: Points) -> bool:
    """Whether points with a depth are MediaPipe's.

    Those have y down from the picture's corner, and z from the hips or from a lone hand's wrist.
    """
    if width := _quantile(_lengths(points, _BODY.across), 0.5):
        x, y, z = (_quantile(points["shoulder_left"][:, axis], 0.5) for axis in range(3))
        trunk = ("shoulder_*", "hip_*"), ("head", "shoulder_*")
        drops = (_quantile(_bones(points, bone)[..., 1], 0.5) for bone in trunk)
        return x > 0 and y > 0 and z < width / 2 and next(filter(None, drops), 0) > width / 4
    palm = _quantile(_lengths(points, _HAND.along), 0.5)
    wrists = np.array([points[name] for name in points if name.startswith("wrist")]).reshape(-1, 3)
    x, y = (_quantile(wrists[:, axis], 0.5) for axis in range(2))
    return x > 0 and y > 0 and _quantile(np.abs(wrists[:, 2]), 0.9) < palm / 100


def place_in_room(points: Points) -> bool:
    """Rescale in place, keeping the picture's axes. False if neither shoulders nor a hand show."""
    ruler = _BODY if _quantile(_lengths(points, _BODY.across), 0.5) else _HAND
    first = ruler.across[0]
    anchors = np.concatenate([points.get(first.replace("*", s), np.empty((0, 3))) for s in SIDES])
    middle = np.array([_quantile(anchors[:, 0], 0.5), _quantile(anchors[:, 1], 0.5), 0])
    is_shares = np.abs(middle).max() < _MAX_SHARE

    def units_per_m(aspect: float) -> tuple[float, float]:
        # A bone often points partly at the camera, so its longer sightings are the true ones.
        stretch = (aspect, 1, aspect * (ruler is _HAND))
        across, along = (
            _quantile(np.linalg.norm(_bones(points, bone) * stretch, axis=-1), 0.75)
            for bone in (ruler.across, ruler.along)
        )
        return across / ruler.across_m, along / ruler.along_m

    scales = {aspect: units_per_m(aspect) for aspect in (_ASPECTS if is_shares else (1,))}
    aspect = max(scales, key=lambda each: min(scales[each]) / (max(scales[each]) or 1))
    if not max(scales[aspect]):
        return False
    for places in points.values():
        places[:] = (places - middle) * (aspect, 1, aspect) / max(scales[aspect])
    if ruler is _BODY:
        _mend_depth(points)
    for places in points.values():
        places[:, 2] += ruler.distance_m
    return True


def _mend_depth(points: Points) -> None:
    fingers = [name for name in points if name.count("_") == 2]
    joints = [places for name, places in points.items() if name not in fingers]
    depths = np.concatenate([np.abs(_bones(points, bone)[..., 2]).ravel() for bone in _ARM])
    reach_m = _quantile(depths, 0.98)
    for places in joints:
        places[:, 2] *= min(1, _MAX_DEPTH_M / reach_m) if reach_m > _MIN_DEPTH_M else 0
    if reach_m <= _MIN_DEPTH_M:
        _infer_depth(points)
    # The depths of a hand are measured from its wrist.
    for side in SIDES:
        for name in [f"hand_{side}"] * (reach_m <= _MIN_DEPTH_M) + fingers:
            if name.endswith(side) and {name, f"wrist_{side}"} <= points.keys():
                points[name][:, 2] += np.nan_to_num(points[f"wrist_{side}"][:, 2])


def _infer_depth(points: Points) -> None:
    """An arm's bone that looks shorter than usual is taken to point towards the camera."""
    trunk = [row for bone in _TRUNK for row in _lengths(points, bone)]
    nearness = np.fmax.reduce([row / (_quantile(row, 0.5) or 1) for row in trunk])
    for bone in _ARM:
        usual = _quantile(_lengths(points, bone) / np.fmax(nearness, 1e-3), 0.9)
        for start, end in _ends(points, bone):
            seen = np.linalg.norm((end - start)[:, :2], axis=-1)
            ahead = np.sqrt(np.fmax((usual * nearness) ** 2 - seen**2, 0))
            end[:, 2] = np.nan_to_num(start[:, 2]) - ahead


def _ends(points: Points, bone: tuple[str, str]) -> list[tuple[Floats, Floats]]:
    """The two ends of a bone on each side that has it. A `*` in a name stands for the side."""
    names = dict.fromkeys(tuple(end.replace("*", side) for end in bone) for side in SIDES)
    return [(points[start], points[end]) for start, end in names if {start, end} <= points.keys()]


def _bones(points: Points, bone: tuple[str, str]) -> Floats:
    """Of shape (n_sides, n_rows, 3)."""
    return np.array([end - start for start, end in _ends(points, bone)] or np.empty((0, 0, 3)))


def _lengths(points: Points, bone: tuple[str, str]) -> Floats:
    """A bone's lengths as the picture shows them, of shape (n_sides, n_rows)."""
    return np.linalg.norm(_bones(points, bone)[..., :2], axis=-1)


def _quantile(values: Floats, share: float) -> float:
    """Of those that are tracked, or 0 if none is."""
    tracked = np.sort(values[np.isfinite(values)])
    return float(tracked[int(share * len(tracked))]) if len(tracked) else 0.0
