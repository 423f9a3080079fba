"""Where a source's axes point: in words, as a matrix, and as the bodies in it show."""

import re
from itertools import permutations, product

import numpy as np

from kinegest.errors import KinegestError
from kinegest.skeleton import Floats, Joint

_RIGHT, _UP, _AWAY = np.eye(3)
_DIRECTIONS = {
    "right": _RIGHT, "left": -_RIGHT, "up": _UP, "down": -_UP, "away": _AWAY, "towards": -_AWAY,
}  # fmt: skip
_MATRICES = {
    "-".join(words): np.array([_DIRECTIONS[word] for word in words])
    for pairs in permutations([("right", "left"), ("up", "down"), ("away", "towards")])
    for words in product(*pairs)
}
KINECT_AXES = "right-up-away"

_SHOULDERS, _ELBOWS, _WRISTS, _HANDS, _HIPS, _KNEES, _ANKLES, _FEET = (
    [Joint[f"{part}_LEFT"], Joint[f"{part}_RIGHT"]]
    for part in ("SHOULDER", "ELBOW", "WRIST", "HAND", "HIP", "KNEE", "ANKLE", "FOOT")
)
# From the lower joints to the upper. The first pair that is tracked counts.
_UPRIGHTS = (
    (_HIPS, _SHOULDERS),
    ([Joint.SPINE_BASE, Joint.SPINE_MID], [Joint.HEAD]),
    (_SHOULDERS, [Joint.HEAD]),
)
_MIN_TORSO_ALIGNMENT = np.array([0.85, 0.6, 0.85])
"""How much of the mean torso must lie along x, y or z. Bending and lounging stay short of it."""
_MIN_LIMBS_AHEAD = 0.2
"""How far the limbs must be ahead of the trunk, in shoulder widths, to show the front."""
_MIN_SENSOR_DISTANCE = 2.5
"""Someone this many shoulder widths from the origin shows where the sensor is."""


def axes_matrix(words: str) -> Floats:
    """What points are multiplied by, if their x, y and z point as in `down-right-away`."""
    name = "-".join(re.findall("[a-z]+", words.lower())) if words else KINECT_AXES
    if name not in _MATRICES:
        raise KinegestError(
            f"The axes cannot be {words[:40]!r}. Say where x, y and z point, with one each of "
            f"right or left, up or down, and away or towards. A Kinect's are {KINECT_AXES}."
        )
    return _MATRICES[name]


def axes_words(matrix: Floats) -> str:
    return next(words for words, each in _MATRICES.items() if (each == matrix).all())


def upward(points: Floats) -> Floats | None:
    """The axis along which these bodies, of shape (n_bodies, 25, 3), clearly stand, or None."""
    for lower, upper in _UPRIGHTS:
        torso = _mean(_unit(points[:, upper] - points[:, lower]))
        if torso.any():
            along = np.abs(torso) > _MIN_TORSO_ALIGNMENT
            return np.sign(torso) * along if along.any() else None
    return None


def axes_shown(points: Floats) -> str:
    """Where the axes point, going by bodies of shape (n_bodies, 25, 3). In doubt, as a Kinect's.

    Someone who stands sideways to the sensor, or with their back to it, is no sign of wrong axes.
    """
    up = upward(points)
    if up is None:
        return KINECT_AXES
    across = points[:, _SHOULDERS[1]] - points[:, _SHOULDERS[0]]
    right, width = _mean(_unit(across)), _mean(np.linalg.norm(across, axis=1, keepdims=True))[0]
    place = _mean(points) * (up == 0)
    away = _unit(place) * (np.linalg.norm(place) > _MIN_SENSOR_DISTANCE * width > 0)
    # An origin beside the person, and not before them, is a picture's corner and no sensor.
    if not (abs(away[2]) > 0.5 or abs(away @ right) < 0.7):
        away = np.zeros(3)
    # With a Kinect's axes, a person's front is up × right. With one axis reversed, their back is.
    fronts = np.cross(up, _unit(across))[:, np.newaxis]
    limbs = (
        points[:, _WRISTS + _HANDS + _WRISTS + _FEET]
        - points[:, _SHOULDERS * 2 + _ELBOWS + _ANKLES]
    )
    ahead = _mean((limbs * fronts).sum(axis=2, keepdims=True))[0] / (width or 1)
    handedness = np.sign(ahead) * (abs(ahead) > _MIN_LIMBS_AHEAD)
    is_upright, is_in_view = up[1] > 0, away[2] > 0.5
    if is_upright and is_in_view and right[0] > -0.5:
        return KINECT_AXES
    if is_upright and handedness > 0 and (is_in_view or not away.any()):
        return KINECT_AXES

    def fit(matrix: Floats) -> float:
        # A small bonus for changing little settles the axes that the body does not show.
        sameness = 0.3 * (matrix[2, 2] + matrix[0, 0] / 2) + 0.1 * np.linalg.det(matrix)
        signs = right @ matrix[:, 0] + 2 * away @ matrix[:, 2]
        # Being upright outweighs all the other signs together.
        return float(9 * up @ matrix[:, 1] + signs + handedness * np.linalg.det(matrix) + sameness)

    best = max(_MATRICES, key=lambda words: fit(_MATRICES[words]))
    return KINECT_AXES if is_upright and right @ _MATRICES[best][:, 0] < 0.7 else best


def _unit(vectors: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _mean(vectors: Floats) -> Floats:
    """The mean of those that are tracked, or zeros."""
    rows = vectors.reshape(-1, vectors.shape[-1])
    rows = rows[~np.isnan(rows[:, 0])]
    return rows.sum(axis=0) / max(len(rows), 1)
