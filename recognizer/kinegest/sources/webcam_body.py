"""From a pose model's 33 landmarks to a body in the Kinect's joints and axes."""

import math

import numpy as np

from kinegest.skeleton import N_JOINTS, Body, Floats, Joint

MIN_VISIBILITY = 0.5
FIELD_OF_VIEW = math.radians(65)
"""Assumed across the longer side of the picture; it scales only the distance to the camera."""
SETTLE_S = 1.0
"""The distance is a noisy estimate that moves every joint, so it is smoothed over this long."""
LOST_S = 0.5
JUMP_M = 0.5

_SHOULDERS, _HIPS, _EARS = [11, 12], [23, 24], [7, 8]
_LEFT_SIDE = {
    Joint.SHOULDER_LEFT: [11],
    Joint.ELBOW_LEFT: [13],
    Joint.WRIST_LEFT: [15],
    Joint.HAND_LEFT: [15, 17, 19],
    Joint.HAND_TIP_LEFT: [19],
    Joint.THUMB_LEFT: [21],
    Joint.HIP_LEFT: [23],
    Joint.KNEE_LEFT: [25],
    Joint.ANKLE_LEFT: [27],
    Joint.FOOT_LEFT: [31],
}
_LANDMARKS = {
    Joint.SPINE_BASE: _HIPS,
    Joint.SPINE_MID: _HIPS + _SHOULDERS,
    Joint.SPINE_SHOULDER: _SHOULDERS,
    Joint.NECK: _SHOULDERS + _EARS,
    Joint.HEAD: _EARS,
    **_LEFT_SIDE,
    **{joint.opposite: [index + 1 for index in left] for joint, left in _LEFT_SIDE.items()},
}
"""The landmarks whose mean is each joint."""
_LEGS = [joint for joint in Joint if joint.name.startswith(("KNEE", "ANKLE", "FOOT"))]
# A picture has x to the user's left and y down.
_TO_KINECT_AXES = np.array([-1.0, -1.0, 1.0])


class BodyMaker:
    """Places each pose in the room, and gives a new id to whoever may be someone else."""

    def __init__(self) -> None:
        self._id = 0
        self._seen_at = -math.inf
        self._distance_m = 0.0
        self._across_m = 0.0

    def body(self, time: float, world: Floats, picture: Floats, visibility: Floats) -> Body:
        """Make the body of one picture.

        Parameters
        ----------
        world : ndarray of shape (33, 3)
            Metres from between the hips, in the picture's axes.
        picture : ndarray of shape (33, 2)
            Places from the centre of the picture, as shares of its longer side.
        visibility : ndarray of shape (33,)
        """
        torso = _SHOULDERS + _HIPS + _EARS
        metres_per_share = _spread(world[torso, :2]) / max(_spread(picture[torso]), 1e-6)
        across_m, down_m = (picture[torso] * metres_per_share - world[torso, :2]).mean(axis=0)
        distance_m = metres_per_share / (2 * math.tan(FIELD_OF_VIEW / 2))
        self._follow(time, across_m, distance_m)

        placed = (world + np.array([across_m, down_m, self._distance_m])) * _TO_KINECT_AXES
        points = np.empty((N_JOINTS, 3))
        guessed = set()
        for joint, landmarks in _LANDMARKS.items():
            points[joint] = placed[landmarks].mean(axis=0)
            if visibility[landmarks].mean() < MIN_VISIBILITY:
                guessed.add(joint)
        # Legs guessed behind a desk flail about, and would pass for part of a gesture.
        points[[joint for joint in _LEGS if joint in guessed]] = np.nan
        return Body(points, self._id, inferred=frozenset(guessed.difference(_LEGS)))

    def _follow(self, time: float, across_m: float, distance_m: float) -> None:
        step_s = time - self._seen_at
        if step_s > LOST_S or abs(across_m - self._across_m) > JUMP_M:
            self._id += 1
            self._distance_m = distance_m
        else:
            self._distance_m += (distance_m - self._distance_m) * -math.expm1(-step_s / SETTLE_S)
        self._seen_at, self._across_m = time, across_m


def _spread(points: Floats) -> float:
    return float(np.linalg.norm(points - points.mean(axis=0)))
