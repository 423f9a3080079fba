"""Telling a take's movement from the standing about before and after it."""

import numpy as np

from kinegest.preprocessing.layout import Layout
from kinegest.preprocessing.paths import path_of
from kinegest.skeleton import Floats, Take

MIN_MOVEMENT_M = 0.04
_STILL_SHARE = 0.08
_MARGIN_S = 0.4


def _smooth_joints(take: Take) -> Floats:
    """Positions of shape (n_frames, n_joints, 3), as the sensor saw them."""
    path = path_of(take, Layout(Layout.of([take]).joints, body_frame=False))
    return path[: len(take)].reshape(len(take), -1, 3)


def _reach(joints: Floats, frame: int) -> Floats:
    """How far each joint is, in each frame, from where it is in `frame`."""
    return np.linalg.norm(joints - joints[frame], axis=2)


def has_movement(take: Take) -> bool:
    """Whether any joint goes further than a sensor's jitter would take it."""
    if len(take) < 2 or not take.joints:
        return False
    return bool(np.ptp(_smooth_joints(take), axis=0).max() >= MIN_MOVEMENT_M)


def trim_stillness(take: Take) -> Take:
    """Cut the stillness at either end of a take down to a moment."""
    if not has_movement(take):
        return take
    joints = _smooth_joints(take)
    extents = np.linalg.norm(np.ptp(joints, axis=0), axis=1)
    # Idle legs jitter more than they move: only the joints that carry the gesture have a say.
    joints = joints[:, extents >= extents.max() / 2]
    still = _STILL_SHARE * extents.max()
    first = np.argmax(_reach(joints, 0).max(axis=1) > still)
    last = len(take) - 1 - np.argmax(_reach(joints, -1).max(axis=1)[::-1] > still)
    early, late = sorted((take.clock[first], take.clock[last]))
    return take.between(early - _MARGIN_S, late + _MARGIN_S)
