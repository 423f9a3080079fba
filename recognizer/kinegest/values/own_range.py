"""The pointer's range for someone who shows how far they can comfortably reach."""

from typing import NamedTuple

import numpy as np

from kinegest.errors import KinegestError
from kinegest.values.hand_track import ArmTrack, DeskTrack, is_at_desk
from kinegest.values.person import Person
from kinegest.values.reach import HANDS, Span

MIN_RANGE = 0.04
"""About 4 cm across a room. In less, the sensor's noise would cover much of the screen."""
_MIDDLE = 0.5 + 0.5j
_OUTER_PERCENT = 5
"""What is left out at each edge, so that the corners of the screen take no strain."""


class OwnRange(NamedTuple):
    hand: str
    across: Span
    up: Span


class RangeFinder:
    """Keeps where a person's hands go, measured as the pointer measures them."""

    def __init__(self) -> None:
        self._tracks: dict[str, ArmTrack | DeskTrack] = {}
        self._places: dict[str, list[complex]] = {hand: [] for hand in HANDS}

    def see(self, person: Person) -> None:
        for hand, places in self._places.items():
            at_desk = is_at_desk(person, hand, has_own_range=True)
            track = self._tracks.get(hand) or (
                DeskTrack(hand, _MIDDLE) if at_desk else ArmTrack(person, hand)
            )
            if joints := track.see(person):
                self._tracks[hand] = track
                places.append(sum(joints) / 2)

    def own_range(self) -> OwnRange:
        """The range of the hand that moved more. Raises `KinegestError`."""
        return _widest([self._range_of(hand) for hand in HANDS if self._places[hand]])

    def _range_of(self, hand: str) -> OwnRange:
        places = np.array(self._places[hand])
        if isinstance(self._tracks[hand], DeskTrack):
            # At a desk only the size counts, as the pointer starts in the middle of the screen.
            places += _MIDDLE - places.mean()
        percents = [_OUTER_PERCENT, 100 - _OUTER_PERCENT]
        edges = np.percentile([places.real, places.imag], percents, axis=1).clip(0, 1).round(2)
        (left, right), (bottom, top) = edges.T.tolist()
        return OwnRange(hand, (left, right), (bottom, top))


def _widest(ranges: list[OwnRange]) -> OwnRange:
    if not ranges:
        raise KinegestError("No hand was seen. Keep it in view while you draw.")
    widest = max(ranges, key=_shorter_side)
    if _shorter_side(widest) < MIN_RANGE:
        raise KinegestError("The hand moved too little. Move it both sideways and up and down.")
    return widest


def _shorter_side(found: OwnRange) -> float:
    return round(min(found.across[1] - found.across[0], found.up[1] - found.up[0]), 6)
