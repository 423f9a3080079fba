"""How a hand moves along a path: the speed profile and the variation of human movement."""

import itertools

import numpy as np

from kinegest.skeleton import Floats

SAMPLES = 61
PROGRESS = np.linspace(0.0, 1.0, SAMPLES)
MINIMUM_JERK = 10 * PROGRESS**3 - 15 * PROGRESS**4 + 6 * PROGRESS**5
"""The share of a stroke's length covered at each of `SAMPLES` even steps in time."""

CORNER_COSINE = 0.5


def strokes(path: Floats) -> list[tuple[float, Floats]]:
    """Cut a path at its corners, where a hand stops, into (seconds, points at even times)."""
    path = path[np.append(True, _lengths(path) > 1e-9)]
    directions = np.diff(path, axis=0) / _lengths(path)[:, None]
    turns = np.sum(directions[1:] * directions[:-1], axis=1)
    cuts = [0, *(np.flatnonzero(turns < CORNER_COSINE) + 1), len(path) - 1]
    return [_timed(path[first : last + 1]) for first, last in itertools.pairwise(cuts)]


def varied(path: Floats, size: float, random: np.random.Generator) -> Floats:
    """The path scaled about its middle, and skewed, bowed and shifted as in a repeat by hand."""
    middle = (path.min(axis=0) + path.max(axis=0)) / 2
    skew = np.eye(3) + random.normal(0.0, 0.045, (3, 3))
    along = np.append(0.0, np.cumsum(_lengths(path)))
    bow = np.outer(np.sin(np.pi * along / max(along[-1], 1e-9)), random.normal(0.0, 0.012, 3))
    return middle + random.normal(0.0, 0.015, 3) + size * ((path - middle) @ skew + bow)


def _lengths(path: Floats) -> Floats:
    return np.linalg.norm(np.diff(path, axis=0), axis=1)


def _timed(stroke: Floats) -> tuple[float, Floats]:
    along = np.append(0.0, np.cumsum(_lengths(stroke)))
    points = np.column_stack([np.interp(MINIMUM_JERK * along[-1], along, x) for x in stroke.T])
    # A longer stroke is made faster, so its time grows more slowly than its length.
    return 0.18 + 0.6 * float(along[-1]), points
