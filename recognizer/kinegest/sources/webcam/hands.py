"""Where to look for each hand, and whose side it is.

The hand network needs a close crop. It comes from where the hand is heading, else from the pose's
wrist, which works across a room, else from a search of the whole picture, which works at a desk.
"""

import cmath
from dataclasses import dataclass
from typing import Any

import numpy as np

from kinegest.rig import KNUCKLES, Finger
from kinegest.sources.webcam.landmarks import (
    MIN_VISIBILITY,
    POSE_HANDS,
    Crop,
    Detectors,
    Face,
    Hand,
    Hands,
    Places,
    Pose,
)

NEW_PRESENCE = 0.85
"""How sure the network must be of a new hand. Lower takes faces and furniture for hands."""
KNOWN_PRESENCE = 0.5
"""The same for a hand that is being followed."""
BLURRED_PRESENCE = 0.2
"""The same for a hand that was clear a moment ago. Lower follows a swipe further, and guesses."""
BLURRED_S = 0.3
"""How long that moment lasts."""
LOST_S = 1.0
"""A hand that is found again within this time keeps its side."""
SECOND_HAND_EVERY_S = 0.3
"""How often the picture is searched while one hand is followed. A search costs two frames."""

# Distances, as shares of a crop, which is about three palms wide.
_SAME_HAND = 0.12
_AT_WRIST = 0.5
_OFF_CENTRE = 0.15
"""A hand that is further than this from the middle of its crop was partly cut off."""
_MAX_LEAD = 0.7
"""How far ahead of a hand its next crop may lie."""

# Evidence for a hand's side. Its looks count for up to one vote a picture.
_ARM_VOTES = 3.0
_FACE_VOTES = 1.5
"""A new hand mostly comes up on its own side of the face."""
_BESIDE_FACE_M = 0.2
_MAX_VOTES = 10.0

_MAX_CANDIDATES = 3
_FIRM_POINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]
"""The points of a hand that move least when its fingers curl."""


@dataclass(eq=False)
class _Track:
    """One hand over time. `votes` is the evidence that it is a right hand; negative for a left."""

    hand: Hand
    crop: Crop
    seen_at: float
    clear_at: float
    votes: float
    velocity: complex = 0j

    def crop_at(self, time: float) -> Crop:
        """Where the hand will be if it keeps going."""
        lead, limit = self.velocity * (time - self.seen_at), _MAX_LEAD * self.crop.size
        lead *= min(1.0, limit / max(abs(lead), 1e-9))
        return self.crop._replace(centre=self.crop.centre + lead)

    def least_presence(self, time: float) -> float:
        return BLURRED_PRESENCE if time - self.clear_at <= BLURRED_S else KNOWN_PRESENCE

    def move_to(self, hand: Hand, crop: Crop, time: float) -> None:
        if 0 < time - self.seen_at <= BLURRED_S:
            self.velocity = (crop.centre - self.crop.centre) / (time - self.seen_at)
        else:
            self.velocity = 0j
        self.hand, self.crop, self.seen_at = hand, crop, time
        if hand.presence >= KNOWN_PRESENCE:
            self.clear_at = time


class HandTracker:
    """Follows one person's two hands from picture to picture."""

    def __init__(self, detectors: Detectors) -> None:
        self._detectors = detectors
        self._tracks: list[_Track] = []
        self._seen: list[_Track] = []
        """The tracks that have been found in the present picture."""
        self._searched_at = -np.inf

    def forget(self) -> None:
        self._tracks = []

    def at_a_desk(self, picture: Any, face: Face | None, has_changed: bool) -> Hands:
        """`has_changed` tells whether the picture differs enough for a hand to have come."""
        time = picture.time
        self._follow(picture, {})
        lost = [each for each in self._tracks if each not in self._seen]
        just_lost = any(time - each.seen_at <= BLURRED_S for each in lost)
        is_due = time - self._searched_at >= SECOND_HAND_EVERY_S
        if len(self._seen) < 2 and (just_lost or is_due or (has_changed and not self._seen)):
            self._search(picture, {}, face)
        return self._hands()

    def across_a_room(self, picture: Any, pose: Pose) -> Hands:
        arms = _arms(pose)
        self._follow(picture, arms)
        for side, arm in arms.items():
            if len(self._seen) < 2 and self._hands()[side] is None:
                crop = self._detectors.tightened(picture, _crop_of_arm(arm))
                self._adopt(picture, self._look(picture, crop), arms, None)
        is_due = picture.time - self._searched_at >= SECOND_HAND_EVERY_S
        if is_due and len(self._seen) < (2 if len(arms) < 2 else 1):
            self._search(picture, arms, None)
        return self._hands()

    def _follow(self, picture: Any, arms: dict[int, Places]) -> None:
        """Look for each hand where it should be. The higher hand comes first."""
        time, self._seen = picture.time, []
        self._tracks = [each for each in self._tracks if 0 <= time - each.seen_at <= LOST_S]
        for track in sorted(self._tracks, key=lambda each: each.crop.centre.imag):
            if time - track.seen_at > BLURRED_S or len(self._seen) == 2:
                continue
            hand = self._look(picture, track.crop_at(time))
            if hand is not None and hand.presence >= track.least_presence(time):
                self._keep(track, hand, time, arms)

    def _search(self, picture: Any, arms: dict[int, Places], face: Face | None) -> None:
        self._searched_at = picture.time
        for crop in self._detectors.palms(picture)[:_MAX_CANDIDATES]:
            if len(self._seen) < 2 and self._is_new(crop, _AT_WRIST):
                self._adopt(picture, self._look(picture, crop), arms, face)

    def _look(self, picture: Any, crop: Crop) -> Hand | None:
        """There is time for the better network on one hand. A fast hand gets a second look."""
        quick = bool(self._seen)
        hand = self._detectors.hand(picture, crop, quick=quick)
        if hand is None:
            return None
        closer = _crop_of_hand(hand)
        if (
            hand.presence < NEW_PRESENCE
            or abs(closer.centre - crop.centre) > _OFF_CENTRE * crop.size
        ):
            again = self._detectors.hand(picture, closer, quick=quick)
            if again is not None and again.presence > hand.presence:
                return again
        return hand

    def _adopt(
        self, picture: Any, hand: Hand | None, arms: dict[int, Places], face: Face | None
    ) -> None:
        """Take a hand that a search has found for one that was lost, or else for a new one."""
        if hand is None:
            return
        time, crop = picture.time, _crop_of_hand(hand)
        lost = [each for each in self._tracks if each not in self._seen]
        if lost:
            track = min(lost, key=lambda each: abs(each.crop_at(time).centre - crop.centre))
            if hand.presence >= track.least_presence(time):
                self._keep(track, hand, time, arms)
        elif hand.presence >= NEW_PRESENCE:
            aside_m = (face.place - crop.centre).real * face.metres_per_share if face else 0.0
            votes = _FACE_VOTES * np.clip(aside_m / _BESIDE_FACE_M, -1, 1)
            track = _Track(hand, crop, time, time, float(votes))
            if self._keep(track, hand, time, arms):
                self._tracks.append(track)

    def _keep(self, track: _Track, hand: Hand, time: float, arms: dict[int, Places]) -> bool:
        """Move a track on, unless the hand is one that is followed already, or a stranger's."""
        crop = _crop_of_hand(hand)
        gaps = {side: abs(arm[0] - hand.places[Finger.WRIST]) for side, arm in arms.items()}
        if not self._is_new(crop, _SAME_HAND) or (
            len(arms) == 2 and min(gaps.values()) > crop.size
        ):
            return False
        by_arms = sum(2 * side - 1 for side, gap in gaps.items() if gap < _AT_WRIST * crop.size)
        votes = track.votes + hand.rightness * hand.presence + _ARM_VOTES * by_arms
        track.votes = max(-_MAX_VOTES, min(votes, _MAX_VOTES))
        track.move_to(hand, crop, time)
        self._seen.append(track)
        return True

    def _is_new(self, crop: Crop, apart: float) -> bool:
        return all(
            abs(crop.centre - each.crop.centre) > apart * each.crop.size for each in self._seen
        )

    def _hands(self) -> Hands:
        """Of two hands that claim one side, the surer keeps it."""
        sided: list[Hand | None] = [None, None]
        for track in sorted(self._seen, key=lambda each: abs(each.votes)):
            sided[int(track.votes > 0)] = track.hand
        return sided[0], sided[1]


def _arms(pose: Pose) -> dict[int, Places]:
    """The pose's rough idea of each hand that it sees, by side."""
    return {
        side: pose.places[points]
        for side, points in enumerate(POSE_HANDS)
        if pose.visibility[points[0]] >= MIN_VISIBILITY
    }


def _crop_of_arm(arm: Places) -> Crop:
    """The proportions are those that MediaPipe's networks were trained with, here and below."""
    wrist, little, index = arm.tolist()
    palm = (2 * index + little) / 3 - wrist
    return Crop(wrist + 1.2 * palm, max(5.4 * abs(palm), 0.01), cmath.rect(1, cmath.phase(palm)))


def _crop_of_hand(hand: Hand) -> Crop:
    places = hand.places
    up = cmath.rect(1, cmath.phase(places[list(KNUCKLES[:3])].mean() - places[Finger.WRIST]))
    turned = places[_FIRM_POINTS] / up
    low = complex(turned.real.min(), turned.imag.min())
    span = complex(turned.real.max(), turned.imag.max()) - low
    return Crop((low + span / 2 + 0.1 * span.real) * up, 2 * max(span.real, span.imag, 0.005), up)
