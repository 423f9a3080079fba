"""Telling when numbers cannot be metres or seconds."""

import numpy as np

from kinegest.skeleton import Floats

MAX_TYPICAL_REACH_M = 20.0
MAX_TYPICAL_STEP_S = 1.0


def fits_metres(points: Floats) -> bool:
    """Whether most tracked joints, of shape (..., 3), are within a sensor's reach."""
    reach = np.abs(points).max(axis=-1)
    tracked = np.count_nonzero(np.isfinite(reach) & (reach > 0))
    return bool(2 * np.count_nonzero((reach > 0) & (reach < MAX_TYPICAL_REACH_M)) >= tracked)


def fits_seconds(times: Floats) -> bool:
    """Whether most frames follow one another as quickly as a sensor's."""
    steps = np.diff(times)
    return bool(2 * np.count_nonzero(steps >= MAX_TYPICAL_STEP_S) <= np.count_nonzero(steps))
