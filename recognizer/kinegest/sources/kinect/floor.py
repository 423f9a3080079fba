"""Undoes the sensor's tilt, so that up is up however it is mounted."""

import dataclasses

import numpy as np

from kinegest.skeleton import Body, Floats

MAX_TURN_PER_FRAME = np.radians(1.0) / 30
"""That is 4 cm a second at 2.5 m. Faster could pass for a gesture."""
MIN_UPRIGHTNESS = 0.5
"""A plane tilted further than 60 degrees is a wall."""


class Leveller:
    """Turns bodies about the sensor until the floor is level.

    The sensor finds the floor late, loses it, and wavers about it. Following that at once would
    look like movement, so the correction only creeps while anyone stays in view.
    """

    def __init__(self) -> None:
        self._floor = self._up = np.array([0.0, 1.0, 0.0])
        self._rotation = np.eye(3)
        self._had_bodies = False

    def level(
        self, bodies: tuple[Body, ...], floor_normal: tuple[float, float, float]
    ) -> tuple[Body, ...]:
        rotation = self.rotation(floor_normal, slowly=self._had_bodies)
        self._had_bodies = bool(bodies)
        return tuple(dataclasses.replace(body, points=body.points @ rotation) for body in bodies)

    def rotation(self, floor_normal: tuple[float, float, float], *, slowly: bool) -> Floats:
        """For the next frame. A normal that is no unit vector means that no floor is seen."""
        length = float(np.linalg.norm(floor_normal))
        if 0.9 < length < 1.1 and floor_normal[1] > MIN_UPRIGHTNESS:
            self._floor = np.divide(floor_normal, length)
        turn = self._floor - self._up
        angle = float(np.linalg.norm(turn))
        if angle > 1e-9:
            up = self._up + turn * (min(1.0, MAX_TURN_PER_FRAME / angle) if slowly else 1.0)
            self._up = up / np.linalg.norm(up)
            self._rotation = _upright(self._up)
        return self._rotation


def _upright(up: Floats) -> Floats:
    """Columns: right, up and away in the room, where away is the sensor's aim along the floor."""
    right = np.cross(up, [0.0, 0.0, 1.0])
    right /= np.linalg.norm(right)
    return np.column_stack([right, up, np.cross(right, up)])
