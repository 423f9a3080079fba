"""Whether a hand was open or closed during a gesture."""

import numpy as np

from kinegest.history import Moment
from kinegest.rig import SIDES
from kinegest.skeleton import PALMS, Body, HandState

_STILL_M = 0.15
"""A hand that ranges less than this has not made the gesture by moving."""


def unmet_hand(condition: str, gesture: list[Moment]) -> str | None:
    """Why a condition such as "left closed" does not hold, or None.

    The sensor's hand states flicker in motion, so the commonest known state counts.
    """
    *named, wanted = condition.split()
    bodies = [moment.body for moment in gesture if moment.body is not None]
    side = SIDES.index(named[0]) if named else _gesturing_side(bodies)
    states = [body.hands[side] for body in bodies]
    known = sum(state >= HandState.OPEN for state in states)
    if not known:
        return f"The source did not tell whether the {SIDES[side]} hand was {wanted}."
    if 2 * states.count(HandState[wanted.upper()]) <= known:
        return f"The {SIDES[side]} hand was not {wanted}."
    return None


def _gesturing_side(bodies: list[Body]) -> int:
    """The hand that ranged further or, in a pose, the higher one."""
    ranges, heights = [0.0, 0.0], [-np.inf, -np.inf]
    for side, joint in enumerate(PALMS):
        path = np.array([body.points[joint] for body in bodies]).reshape(-1, 3)
        path = path[~np.isnan(path[:, 0])]
        if len(path):
            ranges[side] = float(np.linalg.norm(np.ptp(path, axis=0)))
            heights[side] = path[:, 1].mean()
    return int(np.argmax(ranges if max(ranges) > _STILL_M else heights))
