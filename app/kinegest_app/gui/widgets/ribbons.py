"""Lines and dots as triangles that face the eye and fade out over their last pixel.

OpenGL's own lines and points are jagged, and some drivers draw them only one pixel wide.
Each function returns corners of shape (n_corners, 3) and the opacity at each, three a triangle.
"""

import numpy as np
from numpy.typing import NDArray

from kinegest.skeleton import Floats
from kinegest_app.state.figure import Dots, Lines

N_SPOKES = 24
UP = np.array([0.0, 1.0, 0.0])
_ANGLES = np.linspace(0, 2 * np.pi, N_SPOKES + 1)


def _triangles(n_rows: int, n_columns: int) -> NDArray[np.intp]:
    """Indices that cover a grid of points with triangles."""
    cells = np.arange(n_rows * n_columns).reshape(n_rows, n_columns)[:-1, :-1].reshape(-1, 1)
    return (cells + np.array([0, 1, n_columns, 1, n_columns + 1, n_columns])).ravel()


_NEXT_AXIS = np.array([1, 2, 0])
_PREVIOUS_AXIS = np.array([2, 0, 1])
_RIBBON = _triangles(2, 4)
_DISC = _triangles(N_SPOKES + 1, 3)


def ribbons(lines: Lines, eye: Floats, pixel: float) -> tuple[Floats, Floats]:
    headings = np.repeat(np.diff(lines.ends, axis=1), 2, axis=1)
    if lines.is_path:
        # Neighbours share a heading where they meet, or a bend would show a crack.
        headings[1:, 0] = headings[:-1, 1] = headings[1:, 0] + headings[:-1, 1]
    sideways = _unit(_cross(headings, lines.ends - eye))
    core = max(lines.width - pixel, 0) / 2
    offsets = np.array([-core - pixel, -core, core, core + pixel])[:, None]
    corners = lines.ends[:, :, None] + offsets * sideways[:, :, None]
    opacity = (lines.opacity[:, :, None] * (0, 1, 1, 0)).reshape(-1, 8)[:, _RIBBON]
    return corners.reshape(-1, 8, 3)[:, _RIBBON].reshape(-1, 3), opacity.ravel()


def discs(dots: Dots, eye: Floats, pixel: float) -> tuple[Floats, Floats]:
    right = _unit(_cross(eye, UP))
    up = _unit(_cross(right, eye))
    spokes = np.outer(np.cos(_ANGLES), right) + np.outer(np.sin(_ANGLES), up)
    reach = np.outer(dots.radii, (0, 1, 1)) + np.array([0, -pixel, pixel]) / 2
    corners = dots.centres[:, None, None] + spokes[:, None] * reach[:, None, :, None]
    opacity = np.tile((dots.opacity, dots.opacity, 0), N_SPOKES + 1)[_DISC]
    corners = corners.reshape(-1, 3 * (N_SPOKES + 1), 3)[:, _DISC]
    return corners.reshape(-1, 3), np.tile(opacity, len(corners))


def _cross(a: Floats, b: Floats) -> Floats:
    """On arrays this small `np.cross` spends most of its time on its arguments."""
    return a[..., _NEXT_AXIS] * b[..., _PREVIOUS_AXIS] - a[..., _PREVIOUS_AXIS] * b[..., _NEXT_AXIS]


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
