"""Where to look for each hand, and whose side it is.

The hand network needs a close crop. It comes from where the hand is heading. Across a room, a new
one comes from the pose's wrist. At a desk it comes from whatever moves, which finds a blurred hand,
or from the palm detector, which finds a still one.
"""

import cmath
from dataclasses import dataclass
from typing import Any

import numpy as np

from kinegest.rig import KNUCKLES, Finger
from kinegest.sources.webcam.landmarks import (
    FACE_M,
    MIN_VISIBILITY,
    POSE_HANDS,
    Crop,
    Detectors,
    Face,
    Hand,
    Hands,
    Motion,
    Places,
    Pose,
)

CLEAR_PRESENCE = 0.85
"""How sure the network must be of a new hand that is still. Lower takes a collar for a hand."""
MOVING_PRESENCE = 0.7
"""The same for a new hand that moves."""
KNOWN_PRESENCE = 0.5
"""The same for a hand that is being followed."""
BLURRED_PRESENCE = 0.2
"""The same for a hand that was clear a moment ago. Lower follows a swipe further, and guesses."""
BLURRED_S = 0.3
"""How long that moment lasts."""
STILL_PALM_SCORE = 0.6
"""How sure the palm detector must be of a new hand that is still."""
DOUBTFUL_S = 1.0
"""What has been neither clear nor moving for this long is no hand."""
LOST_S = 1.0
"""A hand that is found again within this time keeps its side."""
PALMS_EVERY_S = 0.06
"""How often palms are sought while something moves and no hand is followed."""
PALMS_SELDOM_S = 0.3
"""The same while nothing moves, or one hand is followed. A search costs as much as a frame."""
MOVING_HAND_M2 = 0.006
"""The changed area that may be a hand, which has about 0.015. Less looks at every shrug."""
LOOSE_CROP_M = 0.4
"""The width of a crop round what moves. Wider forgives a bad aim, and shrinks the hand."""
USUAL_METRES_PER_SHARE = 0.8
"""The picture's scale at a desk, where no face tells it."""

# Distances, as shares of a crop, which is about three palms wide.
_SAME_HAND = 0.12
"""Two hands that are closer than this are one, found twice."""
_AT_WRIST = 0.5
"""A hand within this of an arm's wrist is on that arm."""
_OFF_CENTRE = 0.15
"""A hand that is further than this from the middle of its crop was partly cut off."""
_LEAST_DRIFT = 0.03
"""A hand that is lost while it moves less than this was not lost to blur."""
_MAX_LEAD = 0.7
"""How far ahead of a hand its next crop may lie."""

# Evidence for a hand's side. Its looks count for up to one vote a picture.
_ARM_VOTES = 3.0
"""An arm knows its side better than a hand's looks tell it."""
_FACE_VOTES = 2.0
"""A new hand mostly comes up on its own side of the face."""
_BESIDE_FACE_M = 0.2
_CHANGE_SIDE_VOTES = 4.0
"""A hand that changes side breaks its movement in two, so it takes this many against it."""
_MAX_VOTES = 10.0
"""More keeps a wrong side for longer."""
_SURE_OF_SIDE = 0.8

_MOVING_SHARE = 0.02
"""How much of a crop's area must have changed, about its middle, for its hand to be moving."""
_MAX_PALMS = 3
"""How many of a search's palms are looked at. Each costs as much as following a hand."""
_FIRM_POINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]
"""The points of a hand that move least when its fingers curl."""


@dataclass(eq=False)
class _Track:
    """One hand over time.

    Attributes
    ----------
    seen_at, known_at, confirmed_at : float
        When it was last found at all, with `KNOWN_PRESENCE`, and either clear or moving.
    votes : float
        The evidence that it is a right hand; negative for a left.
    """

    hand: Hand
    crop: Crop
    seen_at: float
    known_at: float
    confirmed_at: float
    votes: float
    velocity: complex = 0j
    side: int | None = None

    def crop_at(self, time: float) -> Crop:
        """Where the hand will be if it keeps going."""
        lead, limit = self.velocity * (time - self.seen_at), _MAX_LEAD * self.crop.size
        lead *= min(1.0, limit / max(abs(lead), 1e-9))
        return self.crop._replace(centre=self.crop.centre + lead)

    def least_presence(self, time: float) -> float:
        return BLURRED_PRESENCE if time - self.known_at <= BLURRED_S else KNOWN_PRESENCE

    def may_be(self, hand: Hand, time: float) -> bool:
        """After a pause, a clear hand of the other side is the other hand."""
        agreement = hand.rightness if self.side else -hand.rightness
        is_other = hand.presence >= CLEAR_PRESENCE and agreement < -_SURE_OF_SIDE
        return time - self.seen_at <= BLURRED_S or not is_other

    def move_to(self, hand: Hand, crop: Crop, time: float) -> None:
        if 0 < time - self.seen_at <= BLURRED_S:
            self.velocity = (crop.centre - self.crop.centre) / (time - self.seen_at)
        else:
            self.velocity = 0j
        self.hand, self.crop, self.seen_at = hand, crop, time
        if hand.presence >= KNOWN_PRESENCE:
            self.known_at = time


class HandTracker:
    """Follows one person's two hands from picture to picture."""

    # What is known of the present picture, from `_begin` on.
    _picture: Any
    _arms: dict[int, Places]
    _face: Face | None
    _motion: Motion

    def __init__(self, detectors: Detectors) -> None:
        self._detectors = detectors
        self._tracks: list[_Track] = []
        self._seen: list[_Track] = []
        """The tracks that have been found in the present picture."""
        self._time = self._searched_at = -np.inf

    def forget(self) -> None:
        self._tracks = []

    def at_a_desk(self, picture: Any, face: Face | None, motion: Motion) -> Hands:
        time, earlier = picture.time, self._time
        self._begin(picture, {}, face, motion)
        self._follow()
        just_lost = any(time - each.seen_at <= BLURRED_S for each in self._lost())
        if not self._seen and (crop := _crop_of_motion(motion, face, over_face=just_lost)):
            self._adopt(self._look(crop), MOVING_PRESENCE)
        is_urgent = not self._seen and (just_lost or len(motion.cells) > 1)
        if time - self._searched_at >= (PALMS_EVERY_S if is_urgent else PALMS_SELDOM_S):
            self._search_palms()
        for track in self._lost():
            self._carry(track, since=earlier)
        return self._hands()

    def across_a_room(self, picture: Any, pose: Pose, motion: Motion) -> Hands:
        self._begin(picture, arms := _arms(pose), None, motion)
        self._follow()
        for side, arm in arms.items():
            if len(self._seen) < 2 and self._hands()[side] is None:
                crop = self._detectors.tightened(picture, _crop_of_arm(arm))
                self._adopt(self._look(crop), KNOWN_PRESENCE)
        is_due = picture.time - self._searched_at >= PALMS_SELDOM_S
        if is_due and not (self._seen and len(arms) == 2):
            self._search_palms()
        return self._hands()

    def _begin(
        self, picture: Any, arms: dict[int, Places], face: Face | None, motion: Motion
    ) -> None:
        self._picture, self._arms, self._face, self._motion = picture, arms, face, motion
        self._seen, self._time = [], picture.time
        self._tracks = [
            each
            for each in self._tracks
            if 0 <= picture.time - each.seen_at <= LOST_S
            and (arms or each.seen_at - each.confirmed_at <= DOUBTFUL_S)
        ]

    def _follow(self) -> None:
        """Look for each hand where it should be. The higher hand comes first."""
        time = self._picture.time
        for track in sorted(self._tracks, key=lambda each: each.crop.centre.imag):
            if time - track.seen_at <= BLURRED_S and len(self._seen) < 2:
                crop = track.crop_at(time)
                hand = self._look(crop)
                if hand is not None and hand.presence < CLEAR_PRESENCE and len(self._tracks) == 1:
                    hand = self._or_what_moves(hand, crop)
                if hand is not None and hand.presence >= track.least_presence(time):
                    self._keep(track, hand)

    def _or_what_moves(self, doubtful: Hand, crop: Crop) -> Hand:
        """A swipe across the face leaves its crop behind, where the face passes for the hand."""
        moving = None if self._arms else _crop_of_motion(self._motion, self._face, over_face=False)
        if moving is None or abs(moving.centre - crop.centre) < _OFF_CENTRE * crop.size:
            return doubtful
        hand = self._look(moving)
        return hand if hand is not None and hand.presence > doubtful.presence else doubtful

    def _search_palms(self) -> None:
        if len(self._seen) == 2:
            return
        self._searched_at = self._picture.time
        for crop, score in self._detectors.palms(self._picture)[:_MAX_PALMS]:
            is_moving = self._is_moving(crop)
            is_likely = is_moving or score >= STILL_PALM_SCORE
            if is_likely and len(self._seen) < 2 and self._is_new(crop, _AT_WRIST):
                self._adopt(self._look(crop), MOVING_PRESENCE if is_moving else CLEAR_PRESENCE)

    def _carry(self, track: _Track, since: float) -> None:
        """Move a hand that is too blurred for the network along with the picture, as it was."""
        is_fresh = track.seen_at == since and self._time - track.known_at <= BLURRED_S
        if is_fresh and len(self._seen) < 2 and self._is_moving(track.crop):
            drift = self._motion.drift(track.hand.places)
            if abs(drift) > _LEAST_DRIFT * track.crop.size:
                places = track.hand.places + drift
                self._keep(track, track.hand._replace(places=places, presence=0.0))

    def _look(self, crop: Crop) -> Hand | None:
        """There is time for the better network on one hand. A fast hand gets a second look."""
        quick = bool(self._seen)
        hand = self._detectors.hand(self._picture, crop, quick=quick)
        if hand is None:
            return None
        closer = _crop_of_hand(hand)
        is_off_centre = abs(closer.centre - crop.centre) > _OFF_CENTRE * crop.size
        if is_off_centre or hand.presence < MOVING_PRESENCE:
            again = self._detectors.hand(self._picture, closer, quick=quick)
            if again is not None and again.presence > hand.presence:
                return again
        return hand

    def _adopt(self, hand: Hand | None, new_presence: float) -> None:
        """Take a hand that a search has found for one that was lost, or else for a new one."""
        if hand is None:
            return
        time, crop, face = self._picture.time, _crop_of_hand(hand), self._face
        if lost := [each for each in self._lost() if each.may_be(hand, time)]:
            if hand.presence >= KNOWN_PRESENCE:
                gaps = [abs(each.crop_at(time).centre - crop.centre) for each in lost]
                self._keep(lost[int(np.argmin(gaps))], hand)
        elif hand.presence >= new_presence and not self._sways_with_face(hand, crop):
            aside_m = (face.place - crop.centre).real * face.metres_per_share if face else 0.0
            votes = _FACE_VOTES * float(np.clip(aside_m / _BESIDE_FACE_M, -1, 1))
            track = _Track(hand, crop, time, time, time, votes)
            if self._keep(track, hand):
                self._tracks.append(track)

    def _keep(self, track: _Track, hand: Hand) -> bool:
        """Move a track on, unless the hand is one that is followed already, or a stranger's."""
        crop, time = _crop_of_hand(hand), self._picture.time
        gaps = {side: abs(arm[0] - hand.places[Finger.WRIST]) for side, arm in self._arms.items()}
        is_a_strangers = len(gaps) == 2 and min(gaps.values()) > crop.size
        if is_a_strangers or not self._is_new(crop, _SAME_HAND):
            return False
        by_arms = sum(2 * side - 1 for side, gap in gaps.items() if gap < _AT_WRIST * crop.size)
        votes = track.votes + hand.rightness * hand.presence + _ARM_VOTES * by_arms
        track.votes = max(-_MAX_VOTES, min(votes, _MAX_VOTES))
        if track.side is None or abs(votes) >= _CHANGE_SIDE_VOTES:
            track.side = int(votes > 0)
        track.move_to(hand, crop, time)
        if hand.presence >= CLEAR_PRESENCE or self._is_moving(crop):
            track.confirmed_at = time
        self._seen.append(track)
        return True

    def _sways_with_face(self, hand: Hand, crop: Crop) -> bool:
        """Then its movement is the whole person's, and no evidence that it is a hand."""
        if self._face is None or hand.presence >= CLEAR_PRESENCE:
            return False
        of_face = self._motion.drift(np.array([self._face.place]))
        return abs(self._motion.drift(hand.places) - of_face) < abs(of_face) / 2

    def _lost(self) -> list[_Track]:
        return [each for each in self._tracks if each not in self._seen]

    def _is_moving(self, crop: Crop) -> bool:
        return self._motion.area_near(crop.centre, crop.size / 3) > _MOVING_SHARE * crop.size**2

    def _is_new(self, crop: Crop, apart: float) -> bool:
        return all(
            abs(crop.centre - each.crop.centre) > apart * each.crop.size for each in self._seen
        )

    def _hands(self) -> Hands:
        """Of two hands that claim one side, the surer keeps it."""
        sided: list[Hand | None] = [None, None]
        for track in sorted(self._seen, key=lambda each: abs(each.votes)):
            sided[track.side or 0] = track.hand
        return sided[0], sided[1]


def _arms(pose: Pose) -> dict[int, Places]:
    """The pose's rough idea of each hand that it sees, by side."""
    return {
        side: pose.places[points]
        for side, points in enumerate(POSE_HANDS)
        if pose.visibility[points[0]] >= MIN_VISIBILITY
    }


def _crop_of_motion(motion: Motion, face: Face | None, *, over_face: bool) -> Crop | None:
    """A loose crop round what moves, if that may be a hand. A head that moves is none."""
    scale, cells = face.metres_per_share if face else USUAL_METRES_PER_SHARE, motion.cells
    off_face = cells[np.abs(cells - face.place) * scale > FACE_M] if face else cells
    if len(cells if over_face else off_face) * motion.cell_area * scale**2 < MOVING_HAND_M2:
        return None
    return Crop(complex(np.median(cells.real), np.median(cells.imag)), LOOSE_CROP_M / scale, -1j)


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
