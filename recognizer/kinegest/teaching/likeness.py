"""Whether takes show the same gesture."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinegest.gesture import Gesture, GestureSettings
from kinegest.recognition.fingers.gestures import FingerGestures
from kinegest.recognition.poses import posture_of
from kinegest.recognition.preprocessing.distance import take_distances
from kinegest.recognition.preprocessing.hands import hands_in
from kinegest.recognition.preprocessing.movement import Motion
from kinegest.recognition.preprocessing.phases import stroke_of
from kinegest.skeleton import Take

MAX_SIBLING_DISTANCE = 1.7
"""A take that is further from all its siblings is queried. Lower queries a loose repeat."""
MAX_POSE_GAP_M = 0.3
"""The same for a pose's part that differs most."""
MAX_FINGER_SCORE = 1.6
"""The same for the fingers."""
_SMALL_M = 0.12
"""In a movement under this, the idle joints' jitter would decide."""
_LEADING_SHARE = 0.7
"""A joint that reaches less than this share of the furthest is idle."""


def resembles(take: Take, siblings: Sequence[Take], *, pose: bool) -> bool:
    """Whether a take is like some sibling, whole or by its stroke alone."""
    if hands_in(take, pose=pose) and (alike := [s for s in siblings if hands_in(s, pose=pose)]):
        taught = FingerGestures([Gesture("own", tuple(alike), GestureSettings(pose=pose))])
        return taught.scores(take).get("own", 0.0) <= MAX_FINGER_SCORE
    if pose:
        return any(_pose_gap_m(take, other) <= MAX_POSE_GAP_M for other in siblings)
    take, *siblings = map(_without_jitter, (take, *siblings))
    distances = take_distances([take, stroke_of(take), *siblings, *map(stroke_of, siblings)])
    return bool(distances[:2, 2:].min() <= MAX_SIBLING_DISTANCE)


def _without_jitter(take: Take) -> Take:
    """Beside a small movement the idle joints' jitter would decide, so they are held still."""
    motion = Motion(take)
    reaches = motion.reaches()
    if reaches.max() >= _SMALL_M:
        return take
    leading = np.array(motion.joints)[reaches >= _LEADING_SHARE * reaches.max()]
    idle = [joint for joint in take.joints if joint not in leading]
    points = take.points.copy()
    points[:, idle] = np.nanmedian(points[:, idle], axis=0)
    return replace(take, points=points)


def _pose_gap_m(one: Take, other: Take) -> float:
    postures = posture_of(one), posture_of(other)
    if postures[0] is None or postures[1] is None:
        return math.inf
    return float(np.nanmax(np.linalg.norm(postures[0] - postures[1], axis=1)))
