"""Where a pointing hand is, as the values of its x and y in one complex number."""

import math

from kinegest.rig import KNUCKLES, Finger
from kinegest.skeleton import HIPS, SHOULDERS
from kinegest.values.person import Person
from kinegest.values.reach import HANDS, LIMBS, share

Pair = tuple[complex, complex]
"""A hand and its wrist."""

ARM_REACH_M = 1.08
"""From 0 to 1 of a hand's x or y, for an adult."""
DESK_REACH_M = 0.48
"""The same at a desk, chosen so that 24 cm cover the screen."""


class ArmTrack:
    """A hand within the reach of its shoulder."""

    def __init__(self, person: Person, hand: str) -> None:
        # Kept as it is now, or the pointer would creep as the estimate improves.
        self._hand, self._arm_m = hand, person.reach.arm_m

    def see(self, person: Person) -> Pair | None:
        offsets = person.reach.offsets(self._hand)
        if offsets is None or person.reach.at_desk:
            return None
        across, up, _ = LIMBS[self._hand].box
        scale = person.reach.arm_m / self._arm_m
        (x, y, _), (wrist_x, wrist_y, _) = offsets
        return (
            complex(share(scale * x, across), share(scale * y, up)),
            complex(share(scale * wrist_x, across), share(scale * wrist_y, up)),
        )

    def recentre(self, place: complex) -> complex:
        return 0j


class DeskTrack:
    """A hand near the camera, which sees too little of the reach. It moves as on a mouse mat.

    It goes by the wrist and the knuckles, which stay where they are in a pinch.
    """

    def __init__(self, hand: str, centre: complex) -> None:
        self._side, self._centre = HANDS.index(hand), centre
        self._shift, self._last = 0j, centre
        self._has_shoulders: bool | None = None

    def see(self, person: Person) -> Pair | None:
        if (fingers := person.body.fingers) is None:
            return None
        own = fingers[self._side]
        palm = complex(*own[list(KNUCKLES), :2].mean(axis=0)) / DESK_REACH_M
        wrist = complex(*own[Finger.WRIST, :2]) / DESK_REACH_M
        if math.isnan(palm.real + wrist.real):
            return None
        has_shoulders = _has_arm(person, HANDS[self._side])
        if has_shoulders:
            root = complex(*person.body.points[SHOULDERS, :2].mean(axis=0)) / DESK_REACH_M
            palm, wrist = palm - root, wrist - root
        if has_shoulders is not self._has_shoulders:
            self._has_shoulders, self._shift = has_shoulders, self._last - (palm + wrist) / 2
        self._last = (palm + wrist) / 2 + self._shift
        return palm + self._shift, wrist + self._shift

    def recentre(self, place: complex) -> complex:
        """Make `place` the middle of the screen, and tell how far that moved it."""
        moved = self._centre - place
        self._shift += moved
        self._last += moved
        return moved


def is_at_desk(person: Person, hand: str, has_own_range: bool) -> bool:
    """Whether the hand's fingers are seen, and the hips are not.

    Someone who has a range of their own goes by their shoulder whenever that is seen.
    """
    body = person.body
    if body.fingers is None or math.isnan(body.fingers[HANDS.index(hand), Finger.WRIST, 0]):
        return False
    if not _has_arm(person, hand):
        return True
    is_seated = all(hip in body.inferred or math.isnan(body.points[hip, 0]) for hip in HIPS)
    return is_seated and not has_own_range


def _has_arm(person: Person, hand: str) -> bool:
    return not person.reach.at_desk and person.reach.offsets(hand) is not None
