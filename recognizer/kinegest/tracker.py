"""Choosing the one person in control among everyone in view."""

from __future__ import annotations

import math
from dataclasses import astuple, dataclass

import numpy as np

from kinegest.errors import KinegestError
from kinegest.skeleton import Body, Frame, Joint

HANDOVER_S = 1.5
"""How long control is kept for someone out of view, who may only be hidden by a passer-by."""
SAME_PLACE_M = 0.5
ZONE_MARGIN_M = 0.15
"""How far the person in control may lean out of the zone, so that its edge does not flicker."""
RAISED_HAND_S = 1.0

_TORSO = (Joint.SPINE_BASE, Joint.SPINE_MID, Joint.SPINE_SHOULDER, Joint.NECK, Joint.HEAD)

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


def _has_hand_raised(body: Body) -> bool:
    heights = body.points[:, 1]
    head = heights[Joint.HEAD]
    return bool(heights[Joint.HAND_LEFT] > head or heights[Joint.HAND_RIGHT] > head)


class PersonTracker:
    """Stays with one person until they leave, then hands over to whoever is nearest the sensor.

    Parameters
    ----------
    zone : Zone or None
        People outside it are ignored.
    raise_hand : bool
        Also hand over to someone who holds a hand above their head for a second.
    """

    def __init__(self, zone: Zone | None = None, raise_hand: bool = False) -> None:
        self.zone = zone
        self.raise_hand = raise_hand
        self._id: int | None = None
        self._place: Place = (0.0, 0.0)
        self._seen_at = -math.inf
        self._others: set[int] = set()
        self._raised_since: dict[int, float] = {}

    def follow(self, frame: Frame) -> Body | None:
        """The body in control in this frame, which is one of `frame.bodies`, or None."""
        places = self._places(frame)
        chosen = next((body for body in places if body.id == self._id), None)
        chosen = chosen or self._successor(places, frame.time)
        if self.raise_hand:
            chosen = self._claimant(places, chosen, frame.time) or chosen
        if chosen is not None:
            self._id, self._place, self._seen_at = chosen.id, places[chosen], frame.time
            self._others = {body.id for body in frame.bodies}
        return chosen

    def _places(self, frame: Frame) -> dict[Body, Place]:
        """Everyone who may be in control."""
        zone = self.zone
        places = {}
        for body in frame.bodies:
            place = floor_place(body)
            margin_m = ZONE_MARGIN_M if body.id == self._id else 0.0
            if place is not None and (zone is None or zone.holds(place, margin_m)):
                places[body] = place
        return places

    def _successor(self, places: dict[Body, Place], time: float) -> Body | None:
        # A sensor gives a new id to someone it lost for a moment: they are where they were.
        for body, place in places.items():
            if body.id not in self._others and math.dist(place, self._place) < SAME_PLACE_M:
                return body
        self._others.update(body.id for body in places)
        if 0 <= time - self._seen_at < HANDOVER_S:
            return None
        return min(places, key=lambda body: math.hypot(*places[body]), default=None)

    def _claimant(self, places: dict[Body, Place], holder: Body | None, time: float) -> Body | None:
        """Whoever has held a hand up long enough, while the person in control has not."""
        raised = [body for body in places if _has_hand_raised(body)]
        if holder in raised:
            raised = []
        self._raised_since = {
            body.id: min(self._raised_since.get(body.id, time), time) for body in raised
        }
        return next(
            (body for body in raised if time - self._raised_since[body.id] >= RAISED_HAND_S), None
        )
