"""From poses over time to a *shape*: a path with its speed, place and size removed.

A path has shape (n_points, n_dimensions). A shape has (n_pieces, 2, n_dimensions): for each of
its equally long pieces, a unit direction and a midpoint, centred and scaled to an RMS radius of 1.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.compiled import compiled
from kinegest.recognition.preprocessing.hand_rows import N_ROW, N_SHAPE
from kinegest.recognition.preprocessing.hands import (
    HandPath,
    finger_movement,
    tracks_of,
)
from kinegest.recognition.preprocessing.layout import Layout
from kinegest.recognition.preprocessing.track import path_of
from kinegest.skeleton import Floats, Take

N_PIECES = 32
DIRECTION, POSITION = range(2)

_JITTER_SHARE = 0.03
"""A move under this share of a path's extent adds no length. Lower lengthens a pause."""


@compiled(fastmath=True, inline="always")
def _gap(path: Floats, one: int, other: int) -> float:
    total = 0.0
    for axis in range(path.shape[1]):
        total += (path[one, axis] - path[other, axis]) ** 2
    return math.sqrt(total)


@compiled
def strides(path: Floats) -> tuple[NDArray[np.int64], Floats]:
    """The points at which a path has moved on by more than jitter, and its length up to each."""
    extent = 0.0
    for point in range(len(path)):
        extent = max(extent, _gap(path, point, 0))
    kept, reached = np.zeros(len(path), dtype=np.int64), np.zeros(len(path))
    count = 1
    for point in range(len(path)):
        stride = _gap(path, point, kept[count - 1])
        if stride > extent * _JITTER_SHARE:
            kept[count], reached[count] = point, reached[count - 1] + stride
            count += 1
    return kept[:count], reached[:count]


@compiled(fastmath=True)
def fill_shape(path: Floats, shape: Floats) -> tuple[float, float]:
    """Fill `shape` from `path`, and return the path's length and RMS radius."""
    n_pieces, _, n_dimensions = shape.shape
    reached = np.zeros(len(path))
    for point in range(1, len(path)):
        reached[point] = reached[point - 1] + _gap(path, point, point - 1)
    length = reached[-1]
    if length == 0:
        shape[:] = 0.0
        return 0.0, 0.0
    start, centre = path[0].copy(), np.zeros(n_dimensions)
    point = 1
    for piece in range(n_pieces):
        goal = length * (piece + 1) / n_pieces
        while point < len(path) - 1 and reached[point] < goal:
            point += 1
        share = (goal - reached[point - 1]) / max(reached[point] - reached[point - 1], 1e-12)
        chord = 0.0
        for axis in range(n_dimensions):
            end = path[point - 1, axis] + share * (path[point, axis] - path[point - 1, axis])
            shape[piece, DIRECTION, axis] = end - start[axis]
            shape[piece, POSITION, axis] = (end + start[axis]) / 2
            centre[axis] += (end + start[axis]) / 2 / n_pieces
            chord += (end - start[axis]) ** 2
            start[axis] = end
        shrink = 1 / max(math.sqrt(chord), 1e-12)
        for axis in range(n_dimensions):
            shape[piece, DIRECTION, axis] *= shrink
    radius = 0.0
    for piece in range(n_pieces):
        for axis in range(n_dimensions):
            shape[piece, POSITION, axis] -= centre[axis]
            radius += shape[piece, POSITION, axis] ** 2 / n_pieces
    radius = max(math.sqrt(radius), 1e-12)
    for piece in range(n_pieces):
        for axis in range(n_dimensions):
            shape[piece, POSITION, axis] /= radius
    return length, radius


@compiled
def evenly_spaced(path: Floats, weights: Floats, n_points: int) -> tuple[Floats, Floats, float]:
    """Points of `path` that are equally far apart once its axes are multiplied by `weights`.

    Also returns where each lies among the path's rows, and the weighted length.
    """
    weighted = np.empty_like(path)
    for point in range(len(path)):
        for axis in range(len(weights)):
            weighted[point, axis] = path[point, axis] * weights[axis]
    kept, reached = strides(weighted)
    points, rows = np.empty((n_points, len(weights))), np.empty(n_points)
    after = min(1, len(kept) - 1)
    for point in range(n_points):
        goal = reached[-1] * point / (n_points - 1)
        while after < len(kept) - 1 and reached[after] < goal:
            after += 1
        before = max(after - 1, 0)
        share = (goal - reached[before]) / max(reached[after] - reached[before], 1e-12)
        rows[point] = kept[before] + share * (kept[after] - kept[before])
        for axis in range(len(weights)):
            was = path[kept[before], axis]
            points[point, axis] = was + share * (path[kept[after], axis] - was)
    return points, rows, reached[-1]


@compiled(fastmath=True)
def spreads_of(path: Floats, axes: Floats, noise_m: Floats) -> Floats:
    """Each joint's RMS distance from its mean position along a path, less the sensor's noise."""
    sums, squares = np.zeros(len(axes)), np.zeros(len(axes))
    for point in range(len(path)):
        for axis in range(len(axes)):
            offset = path[point, axis] - path[0, axis]
            sums[axis] += offset
            squares[axis] += offset * offset
    spreads = np.zeros(len(axes) // 3)
    for axis in range(len(axes)):
        variance = squares[axis] / len(path) - (sums[axis] / len(path)) ** 2
        spreads[axis // 3] += max(variance, 0.0) * axes[axis] ** 2
    for joint in range(len(spreads)):
        spread = math.sqrt(spreads[joint])
        spreads[joint] = max(spread - noise_m[joint], 0.1 * spread)
    return spreads


def shares_of(path: Floats, axes: Floats, noise_m: Floats) -> Floats:
    """How much each joint moves along a path, with 1 for the busiest."""
    spreads = spreads_of(evenly_spaced(path, axes, N_PIECES)[0], axes, noise_m)
    return spreads / max(spreads.max(), 1e-12)


def shape_of(take: Take, layout: Layout) -> Floats:
    """A take's shape in `N_PIECES` pieces, without the jitter of its pauses."""
    return _shape(path_of(take, layout) * layout.axis_weights)


def are_of_fingers(takes: Sequence[Take]) -> bool:
    return all(map(finger_movement, takes))


def finger_shape_of(take: Take) -> Floats:
    """The same for the busiest hand. How its fingers are held is not taken away with the place."""
    tracks = finger_movement(take) or tracks_of(take)
    if not tracks:
        return np.zeros((N_PIECES, 2, N_ROW))
    rows = max(tracks, key=HandPath.extent).rows
    shape = _shape(rows)
    shape[:, POSITION, :N_SHAPE] += rows[:, :N_SHAPE].mean(axis=0)
    return shape


def _shape(path: Floats) -> Floats:
    shape = np.empty((N_PIECES, 2, path.shape[1]))
    fill_shape(path[strides(path)[0]], shape)
    return shape
