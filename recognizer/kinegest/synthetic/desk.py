"""A synthetic hand that makes the ready gestures at a desk, to show how they go."""

import numpy as np

from kinegest.rig import N_FINGER_POINTS, SIDES
from kinegest.skeleton import DEFAULT_FPS, N_JOINTS, Floats, Take
from kinegest.synthetic.hand import JITTER_M, SHAPES, Side, hand_points

SHOWN_S, ENDED_S, HELD_S = 0.7, 0.6, 2.0
"""How long the hand keeps still before a movement, after it, and for a sign."""

_MIDDLE = np.array([0.0, -0.08, 0.7])
_SWIPES = {
    "swipe_left": (-0.36, 0, 0),
    "swipe_right": (0.36, 0, 0),
    "swipe_up": (0, 0.3, 0),
    "swipe_down": (0, -0.3, 0),
    "push": (0, 0, -0.3),
}
_FIST_AND_THUMB = hand_points((1, 1, 1, 1), thumb=(-0.105, 0.09, -0.02))
_THUMB_IN = (0.005, 0.09, -0.045)


def _spread(points: Floats, leans: tuple[float, ...]) -> Floats:
    """With each finger leaning sideways from its knuckle, by a share of its height."""
    fingers = points[5:].reshape(4, 4, 3).copy()
    fingers[..., 0] += np.array(leans)[:, None] * (fingers[..., 1] - fingers[:, :1, 1])
    return np.concatenate([points[:5], fingers.reshape(-1, 3)])


_PALM = _spread(SHAPES["open"], (-0.15, 0, 0.15, 0.35))
_SIGNS = {
    "fist": hand_points((1, 1, 1, 1), thumb=_THUMB_IN),
    "ok": _spread(hand_points((0.65, 0.1, 0.05, 0), gap_m=0.008), (0, 0, 0.2, 0.45)),
    "open_palm": _PALM,
    "point_up": hand_points((0, 1, 1, 1), thumb=_THUMB_IN),
    "rock": _spread(hand_points((0, 1, 1, 0), thumb=_THUMB_IN), (-0.15, 0, 0, 0.3)),
    "thumbs_down": _FIST_AND_THUMB @ [[0, 1, 0], [-1, 0, 0], [0, 0, 1]],
    "thumbs_up": _FIST_AND_THUMB @ [[0, -1, 0], [-1, 0, 0], [0, 0, -1]],
    "victory": _spread(hand_points((0, 0, 1, 1), thumb=_THUMB_IN), (-0.3, 0.15, 0, 0)),
}


def _path(name: str, times: Floats) -> Floats:
    """Where the wrist is, from the middle of the picture."""
    share = ((times - SHOWN_S) / _seconds(name)).clip(0, 1)
    share = share**2 * (3 - 2 * share)
    if name in _SWIPES:
        return np.outer(share - 0.5, _SWIPES[name])
    if name == "wave":
        return np.outer(np.sin(6 * np.pi * share), (0.07, 0, 0))
    angles = 2 * np.pi * share * (1 if name == "circle_clockwise" else -1)
    return 0.12 * np.column_stack([np.sin(angles), np.cos(angles), 0 * angles])


def _seconds(name: str) -> float:
    return 0.55 if name in _SWIPES else 2.0 if name == "wave" else 1.4


def desk_take(name: str, *, hand: Side = "right", seed: int = 0, fps: float = DEFAULT_FPS) -> Take:
    """A hand alone makes one of the ready movements, or holds one of the ready signs."""
    seconds = HELD_S if name in _SIGNS else SHOWN_S + _seconds(name) + ENDED_S
    times, side = np.arange(round(seconds * fps) + 1) / fps, SIDES.index(hand)
    wrist = _MIDDLE + (np.zeros((len(times), 3)) if name in _SIGNS else _path(name, times))
    points = wrist[:, None] + _SIGNS.get(name, _PALM) * [2 * side - 1, 1, 1]
    fingers = np.full((len(times), 2, N_FINGER_POINTS, 3), np.nan)
    fingers[:, side] = points + np.random.default_rng(seed).normal(0, JITTER_M, points.shape)
    return Take(np.full((len(times), N_JOINTS, 3), np.nan), times, fingers)
