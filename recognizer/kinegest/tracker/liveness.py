"""Telling a person from a coat stand or a poster, which a sensor may also take for a body."""

import math

import numpy as np

from kinegest.skeleton import Floats

_BLOCK_S = 0.5
"""Poses are averaged over this long, which leaves sway and removes most of the sensor's jitter."""
_FIRST_SWAY_WITHIN_S = 2.5
"""A new body counts as alive for this long. Shorter could pass over a person who stands still."""
_STILL_FOR_S = 120.0
"""How long a person may do no more than sway, and still count as alive."""
_UNWATCHED_S = 10.0
"""After a sign of life, a body is not looked at for this long, which saves time."""
_SWAY_M = 0.003
"""The least mean shift of the joints that is sway."""
_SWAY_OVER_JITTER = 2.2
"""Sway is also this many times the shift that jitter alone would leave in an average."""
_MOVEMENT_M = 0.15
"""A joint that shifts this far has clearly moved."""


class Liveness:
    """Whether one body has shown signs of life lately. Its clock runs only while it is seen."""

    def __init__(self) -> None:
        self._watched_s = 0.0
        self._alive_until_s = _FIRST_SWAY_WITHIN_S
        self._block: list[Floats] = []
        self._block_ends_s = _BLOCK_S
        self._resting_pose: Floats | None = None

    @property
    def is_alive(self) -> bool:
        return self._watched_s < self._alive_until_s

    def see(self, step_s: float, points: Floats) -> None:
        """Take in the body's joints, `step_s` seconds after the last."""
        self._watched_s += min(step_s, _BLOCK_S)
        if self._watched_s < self._block_ends_s - _BLOCK_S:
            return
        self._block.append(points)
        if self._watched_s >= self._block_ends_s and len(self._block) > 1:
            alive_until_s = self._alive_until_s
            self._judge(np.array(self._block))
            unwatched_s = _UNWATCHED_S if self._alive_until_s > alive_until_s else 0.0
            self._block, self._block_ends_s = [], self._watched_s + unwatched_s + _BLOCK_S

    def _judge(self, block: Floats) -> None:
        pose = block.mean(axis=0)
        if self._resting_pose is None:
            self._resting_pose = pose
        shifts_m = np.linalg.norm(pose - self._resting_pose, axis=1)
        seen = ~np.isnan(shifts_m)
        if not seen.any():
            self._resting_pose = pose
        elif shifts_m[seen].max() > _MOVEMENT_M:
            self._resting_pose, self._alive_until_s = pose, self._watched_s + _STILL_FOR_S
        elif self._alive_until_s < _STILL_FOR_S:
            jitter_m = np.linalg.norm(np.diff(block[:, seen], axis=0), axis=2).mean()
            least_m = max(_SWAY_M, _SWAY_OVER_JITTER * jitter_m / math.sqrt(len(block)))
            if shifts_m[seen].mean() > least_m:
                self._alive_until_s = _STILL_FOR_S
