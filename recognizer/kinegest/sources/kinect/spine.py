"""Gives every Kinect the v2's spine.

The models agree on limbs, but not on the joints between them: the v1's spine joint is 7 cm above
its hip centre, and the Azure's head joint is where the v2 has its neck.
"""

from collections.abc import Iterable

import numpy as np

from kinegest.rig import BODY
from kinegest.skeleton import HIPS, SHOULDERS, Body, Floats, Joint

# Shares of other joints, from the median places in real v2 recordings. The upper two need no hips,
# since a seated person has none.
_SHARES = {
    Joint.SPINE_BASE: dict.fromkeys(HIPS, 0.5),
    Joint.SPINE_MID: dict.fromkeys(HIPS, 0.205) | dict.fromkeys(SHOULDERS, 0.295),
    Joint.SPINE_SHOULDER: dict.fromkeys(SHOULDERS, 0.45) | {Joint.HEAD: 0.1},
    Joint.NECK: dict.fromkeys(SHOULDERS, 0.3) | {Joint.HEAD: 0.4},
}


def with_spine(points: Floats, body_id: int, guessed: Iterable[int]) -> Body:
    """A body from points of shape (25, 3), whose spine and neck are overwritten."""
    inferred = set(map(Joint, guessed)).difference(_SHARES)
    for joint, shares in _SHARES.items():
        points[joint] = np.dot(list(shares.values()), points[list(shares)])
        if not inferred.isdisjoint(shares):
            inferred.add(joint)
    return Body(points, body_id, inferred=frozenset(inferred), rig=BODY)
