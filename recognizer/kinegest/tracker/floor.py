"""Where on the floor people stand, and the zone in which they count."""

from __future__ import annotations

import math
from dataclasses import astuple, dataclass

import numpy as np

from kinegest.errors import KinegestError
from kinegest.skeleton import Body, Joint

# Plain numbers index an array several times faster than members of an enum.
_TORSO = tuple(
    map(int, (Joint.SPINE_BASE, Joint.SPINE_MID, Joint.SPINE_SHOULDER, Joint.NECK, Joint.HEAD))
)

Place = tuple[float, float]
"""A spot on the floor: x and z, in metres."""


@dataclass(frozen=True)
class Zone:
    """A rectangle on the floor: to the user's left and right of the sensor, and away from it."""

    left_m: float
    right_m: float
    near_m: float
    far_m: float

    def __post_init__(self) -> None:
        if not (self.left_m < self.right_m and self.near_m < self.far_m):
            raise KinegestError(
                f"The zone {self} is empty. Make LEFT less than RIGHT and NEAR less than FAR."
            )

    @classmethod
    def parse(cls, text: str) -> Zone:
        """Read `LEFT,RIGHT,NEAR,FAR`."""
        try:
            left_m, right_m, near_m, far_m = map(float, text.split(","))
        except ValueError:
            raise KinegestError(
                f"{text!r} is not a zone. Give LEFT,RIGHT,NEAR,FAR in metres, such as -1,1,1.5,3."
            ) from None
        return cls(left_m, right_m, near_m, far_m)

    def __str__(self) -> str:
        return ",".join(f"{edge:g}" for edge in astuple(self))

    def holds(self, place: Place, margin_m: float = 0.0) -> bool:
        x, z = place
        return (
            self.left_m - margin_m <= x <= self.right_m + margin_m
            and self.near_m - margin_m <= z <= self.far_m + margin_m
        )


def floor_place(body: Body) -> Place | None:
    """Where a person stands, or None if no joint is tracked."""
    for joint in _TORSO:
        x, _, z = body.points[joint].tolist()
        if not math.isnan(x):
            return x, z
    tracked = body.points[~np.isnan(body.points[:, 0])]
    if not len(tracked):
        return None
    x, _, z = tracked.sum(axis=0).tolist()
    return x / len(tracked), z / len(tracked)
