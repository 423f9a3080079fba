"""A stretch of a track, measured: its path, pace and ending, and how far two paths differ."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.compiled import compiled
from kinegest.recognition.preprocessing.distance import warp_distances
from kinegest.recognition.preprocessing.layout import Layout
from kinegest.recognition.preprocessing.paths import (
    DIRECTION,
    evenly_spaced,
    fill_shape,
    spreads_of,
)
from kinegest.recognition.preprocessing.track import HZ, Track
from kinegest.skeleton import Floats

N_POINTS = 25
STRAY = 0.75
"""How much a limb counts that moves in the stream alone. Higher minds a busy second hand."""
_NEGLIGIBLE_SHARE = 0.15
"""A joint that counts less is left out, which saves time."""
_DIRECTION_WEIGHT = 0.7
"""How much a piece's direction counts beside its position. Higher minds jitter."""
_BAND = 5
"""How many pieces the warp may slip. More allows other proportions."""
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


def shape_distance(
    made: Stretch, taught: Stretch, shares: Floats, seen: NDArray[np.bool_], layout: Layout
) -> float:
    """The warp distance between two stretches' shapes, in the joints that are `seen`.

    A joint counts by its share of the movement in the take, or by `STRAY` times that in the stretch
    if that is more. So idle limbs are muted, and yet a two-handed push is no one-handed jab.
    """
    return _distance(made.points, taught.points, shares, seen, layout.axis_weights, layout.noise_m)


@compiled(fastmath=True)
def _distance(
    made: Floats,
    taught: Floats,
    shares: Floats,
    seen: NDArray[np.bool_],
    axes: Floats,
    noise_m: Floats,
) -> float:
    spreads = spreads_of(made, axes, noise_m) * seen
    busiest, kept, n_kept = spreads.max() + 1e-12, np.empty(len(axes), np.int64), 0
    weights = np.empty(len(axes))
    for axis in range(len(axes)):
        share = max(shares[axis // 3], STRAY * spreads[axis // 3] / busiest)
        if share > _NEGLIGIBLE_SHARE and seen[axis // 3]:
            kept[n_kept], weights[n_kept], n_kept = axis, share * axes[axis], n_kept + 1
    shapes, path = np.empty((2, N_POINTS - 1, 2, n_kept)), np.empty((N_POINTS, n_kept))
    for which, points in enumerate((made, taught)):
        for point in range(N_POINTS):
            for place in range(n_kept):
                path[point, place] = weights[place] * points[point, kept[place]]
        fill_shape(path, shapes[which])
        for piece in range(N_POINTS - 1):
            for place in range(n_kept):
                shapes[which, piece, DIRECTION, place] *= _DIRECTION_WEIGHT
    return float(warp_distances(shapes[0], shapes[1:], _BAND)[0])
