"""The causal form of preprocessing: a frame's joints in, a smoothed pose out."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kinegest.preprocessing.body_frame import FLAGS, measure_torso, to_body_frame
from kinegest.preprocessing.layout import Layout
from kinegest.skeleton import N_JOINTS, Floats
from kinegest.spotting.tuning import T

TORSO_AVERAGING_S = 2.0
LOST_AFTER_S = 1.0
POSE, VELOCITY, RAW = range(3)


@njit(cache=True)
def _take_in(points, time, elapsed_s, joints, body_frame, held, seen_at, torso, state, flags, smoothing_s):
    for joint in range(len(points)):
        if not math.isnan(points[joint, 0]):
            seen_at[joint] = time
            for axis in range(3):
                held[joint, axis] = points[joint, axis]
        elif time - seen_at[joint] > LOST_AFTER_S:
            held[joint, 0] = math.nan
    mean, latest = torso[0], torso[1]
    pose, velocity, raw = state[POSE], state[VELOCITY], state[RAW]
    fresh = math.isnan(mean[0, 0])
    if body_frame and measure_torso(held, latest):
        torso[2, 0, 0] = 1.0 if fresh else torso[2, 0, 0] + 1
        gain = max(1 / torso[2, 0, 0], 1 - math.exp(-elapsed_s / TORSO_AVERAGING_S))
        for row in range(3):
            for axis in range(3):
                before = latest[row, axis] if fresh else mean[row, axis]
                mean[row, axis] = before + gain * (latest[row, axis] - before)
        to_body_frame(held, joints, mean, flags, raw)
    else:
        for slot, joint in enumerate(joints):
            for axis in range(3):
                raw[3 * slot + axis] = held[joint, axis]
    gain = 1 - math.exp(-elapsed_s / smoothing_s)
    tracked = 0
    for slot in range(len(joints)):
        seen = not math.isnan(raw[3 * slot])
        tracked |= seen << slot
        for axis in range(3 * slot, 3 * slot + 3):
            change = 0.0
            if seen and pose[axis] == 0:
                pose[axis] = raw[axis]
            elif seen:
                change = gain * (raw[axis] - pose[axis])
            velocity[axis] = change / elapsed_s
            pose[axis] = pose[axis] + change if seen else 0.0
    return tracked


class FrontEnd:
    def __init__(self, layout: Layout) -> None:
        self._joints, self._body_frame = layout.indices, layout.body_frame
        self._held = np.full((N_JOINTS, 3), np.nan)
        self._seen_at = np.full(N_JOINTS, -np.inf)
        self._torso = np.full((3, 3, 3), np.nan)
        self.state = np.zeros((3, 3 * len(layout.joints)))

    def push(self, points: Floats, time: float, elapsed_s: float) -> int:
        return _take_in(
            points, time, elapsed_s, self._joints, self._body_frame, self._held, self._seen_at,
            self._torso, self.state, FLAGS, T.smooth
        )
