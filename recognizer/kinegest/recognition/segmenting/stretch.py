"""A stretch of a track, measured: its path without its pace, its pace, and how it ended."""

import math
from typing import NamedTuple

import numpy as np

from kinegest.recognition.compiled import compiled
from kinegest.recognition.preprocessing.paths import evenly_spaced
from kinegest.recognition.preprocessing.track import HZ, Track
from kinegest.skeleton import Floats

N_POINTS = 25
_JITTER_M = 0.015
"""A shorter stride is no part of a jump."""
_LEAST_JUMP_M = 0.12
"""A joint that goes less far than this has not jumped."""


class Stretch(NamedTuple):
    """Lengths are weighted by how much each joint counts.

    Attributes
    ----------
    points : ndarray of shape (N_POINTS, 3 * n_joints)
        Poses that are equally far apart.
    radius_m : float
        Their RMS distance from their mean.
    duration_s, stall_s : float
        How long it took without its first and last step, and how long its slowest step took.
    going : float
        The least speed since its end, as a share of its mean speed.
    strayed_m : float
        How far the limbs have moved since its end.
    jump : float
        The share of the leading joint's way that its two longest strides made.
    """

    points: Floats
    length_m: float
    radius_m: float
    straightness: float
    duration_s: float
    stall_s: float
    going: float
    strayed_m: float
    jump: float


def stretch_of(track: Track, first: int, last: int, weights: Floats, lead: int) -> Stretch:
    """Its end is followed up to the track's latest tick, or for a third of a second at most."""
    newest = min(track.n_ticks - 1, last + HZ // 3)
    return Stretch(*_measure(track.poses, track.raw, first, last, newest, weights, lead))


@compiled(fastmath=True, inline="always")
def gap_m(one: Floats, other: Floats, weights: Floats) -> float:
    total = 0.0
    for axis in range(len(weights)):
        total += (weights[axis] * (one[axis] - other[axis])) ** 2
    return math.sqrt(total)


@compiled(fastmath=True)
def _jump(raw: Floats, first: int, last: int, lead: int) -> float:
    total, longest, second = 0.0, 0.0, 0.0
    for tick in range(first + 1, last + 1):
        stride = 0.0
        for axis in range(3 * lead, 3 * lead + 3):
            stride += (raw[tick % len(raw), axis] - raw[(tick - 1) % len(raw), axis]) ** 2
        stride = math.sqrt(stride)
        if stride > _JITTER_M:
            total += stride
            longest, second = max(longest, stride), max(second, min(longest, stride))
    return (longest + second) / total if total > _LEAST_JUMP_M else 0.0


@compiled(fastmath=True)
def _measure(
    poses: Floats, raw: Floats, first: int, last: int, newest: int, weights: Floats, lead: int
) -> tuple[Floats, float, float, float, float, float, float, float, float]:
    ring, path = len(poses), np.empty((last - first + 1, len(weights)))
    for row in range(len(path)):
        pose = poses[(first + row) % ring]
        for axis in range(len(weights)):
            path[row, axis] = pose[axis]
    points, rows, length_m = evenly_spaced(path, weights, N_POINTS)
    length_m, centre, squares, stall = max(length_m, 1e-6), np.zeros(len(weights)), 1e-12, 0.0
    for point in range(N_POINTS):
        for axis in range(len(weights)):
            centre[axis] += points[point, axis] / N_POINTS
    for point in range(N_POINTS):
        squares += gap_m(points[point], centre, weights) ** 2 / N_POINTS
        if 1 < point < N_POINTS - 1:
            stall = max(stall, rows[point] - rows[point - 1])
    duration = max(rows[-2] - rows[1], 1.0)
    going = 1.5
    for tick in range(last, newest + 1):
        stride = gap_m(poses[tick % ring], poses[(tick - 1) % ring], weights)
        going = min(going, stride * duration / length_m)
    return (
        points,
        length_m,
        math.sqrt(squares),
        gap_m(points[0], points[-1], weights) / length_m,
        duration / HZ,
        stall / HZ,
        going,
        gap_m(poses[newest % ring], poses[last % ring], weights),
        _jump(raw, first, last, lead),
    )
