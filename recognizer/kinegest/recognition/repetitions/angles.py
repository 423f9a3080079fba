"""The ranges of the body's joints over a stretch, in degrees."""

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.preprocessing.layout import (
    ANKLE,
    BODY,
    ELBOW,
    HAND,
    HEAD,
    HIP,
    KNEE,
    RIGHT,
    SHOULDER,
)
from kinegest.skeleton import Floats

SPIKE_PERCENT = 3
"""So many of the ticks at either extreme are put down to the sensor. More shortens a quick turn."""
BENT_DEG = 45
"""An arm's rotation shows only in a forearm that is bent at least this far."""


def ranges_of(poses: Floats, tracked: NDArray[np.bool_]) -> dict[str, float]:
    """By the names in `ANGLES`, for a track's poses (n, 3 * n_joints) that begin with `BODY`."""
    points = poses.reshape(len(poses), -1, 3)[:, : len(BODY.joints)].copy()
    chest = (points[:, SHOULDER] + points[:, SHOULDER + RIGHT]) / 2
    points[:, BODY.arms] += chest[:, None]
    down = (points[:, HIP] + points[:, HIP + RIGHT]) / 2 - chest
    angles = {}
    if tracked[[SHOULDER, HIP]].all():
        shoulders, hips = (points[:, at + RIGHT] - points[:, at] for at in (SHOULDER, HIP))
        twist = _between(shoulders, shoulders[:1]) - _between(hips, hips[:1])
        angles["trunk"] = np.maximum(_between(down, down[:1]), twist)
    if tracked[[SHOULDER, HEAD]].all():
        neck = points[:, HEAD] - chest
        angles["neck"] = np.abs(_between(neck, neck[:1]) - _between(down, down[:1]))
    for side, offset in (("left", 0), ("right", RIGHT)):
        own, has = points[:, offset:], tracked[offset:]
        upper_arm, forearm = own[:, ELBOW] - own[:, SHOULDER], own[:, HAND] - own[:, ELBOW]
        thigh, shin = own[:, KNEE] - own[:, HIP], own[:, ANKLE] - own[:, KNEE]
        for name, joints, first, second in (
            ("shoulder", [SHOULDER, ELBOW], down, upper_arm),
            ("elbow", [SHOULDER, ELBOW, HAND], upper_arm, forearm),
            ("hip", [SHOULDER, HIP, KNEE], down, thigh),
            ("knee", [HIP, KNEE, ANKLE], thigh, shin),
        ):
            if has[joints].all():
                angles[f"{name}_{side}"] = _between(first, second)
        if np.percentile(angles.get(f"elbow_{side}", 0), 20) > BENT_DEG:
            hinge = np.cross(upper_arm, forearm)
            turned = _between(hinge, hinge[:1]) - _between(upper_arm, upper_arm[:1])
            angles[f"arm_rotation_{side}"] = np.maximum(turned, 0)
    if not angles:
        return {}
    low, high = np.percentile([*angles.values()], [SPIKE_PERCENT, 100 - SPIKE_PERCENT], axis=1)
    return dict(zip(angles, (high - low).tolist(), strict=True))


def _between(first: Floats, second: Floats) -> Floats:
    across = np.linalg.norm(np.cross(first, second), axis=1)
    return np.degrees(np.arctan2(across, (first * second).sum(axis=1)))
