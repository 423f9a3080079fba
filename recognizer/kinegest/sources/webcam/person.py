"""Whether a person is near or far, and so which networks run on each picture.

Near, the pose network guesses the arms that it cannot see, so the hands are followed by themselves
and a cheap face detector tells that the person is still there. Far, the pose is followed.
"""

import math
from typing import Any, NamedTuple

from kinegest.rig import HAND_M
from kinegest.skeleton import BUST
from kinegest.sources.needs import Needs
from kinegest.sources.webcam.hands import HandTracker
from kinegest.sources.webcam.landmarks import (
    HIPS,
    MIN_VISIBILITY,
    NO_HANDS,
    SHOULDERS,
    VIEW_AT_ONE_M,
    Detectors,
    Face,
    Hands,
    Motion,
    Pose,
)

FAR_PAST_HIPS = 1.1
"""A person is far once the picture shows this many times the way from their face to their hips."""
FACE_TO_HIPS_M = 0.55
"""That way, where only a face is known. It errs short, since the pose then has the last word."""
FAR_M = 2.0
"""Further away than this a person is far anyhow, since a search would not find their hands."""
NEAR_AGAIN = 0.85
"""The share of both under which they are near again, so that the edge does not flicker."""
ASK_AGAIN = 1.08
"""How much further a face must seem before the pose is asked again whether it is far."""
SWITCH_AFTER_S = 0.4
"""How long the other distance must hold. Shorter switches when someone only leans or ducks."""
SWITCH_GAP_S = 0.6
"""How long only the head is reported after a switch, so that no movement spans it."""
FACE_EVERY_S = 0.3
"""How often the face is sought. Longer is cheaper, and slower to notice that someone is far."""
FACE_KEPT_S = 1.5
"""A face that is not found stays this long, since a hand may hide it."""
SURE_SHOULDERS = 0.8
"""The visibility that a pose with no face needs, since one is often imagined round a hand."""
CLOSE_HAND_M = 1.0
"""A hand within this distance of the camera belongs to someone who is near."""


class PersonInPicture(NamedTuple):
    """One person in one picture.

    Attributes
    ----------
    pose : Pose or None
        Always there for a far person. For a near one, only while the head or shoulders count.
    hands : (Hand or None, Hand or None), or None
        None while fingers are not tracked.
    """

    is_near: bool
    face: Face | None
    pose: Pose | None = None
    hands: Hands | None = NO_HANDS


class PersonFinder:
    """Follows one person from picture to picture, near or far."""

    def __init__(self, detectors: Detectors) -> None:
        self._detectors = detectors
        self._hands = HandTracker(detectors)
        self._is_near = True
        self._face: Face | None = None
        self._face_sought_at = self._face_detected_at = -math.inf
        self._face_seen_at = -math.inf
        """By the face detector, or in a pose."""
        self._seen_at = self._switched_at = -math.inf
        self._near_up_to = 0.0
        """The face's farness when the pose last said that the person was near."""
        self._other_distance_since: float | None = None

    def find(self, picture: Any, needs: Needs, motion: Motion) -> PersonInPicture | None:
        if self._is_near:
            seen = self._near(picture, needs, motion)
        else:
            seen = self._far(picture, needs, motion, self._detectors.pose(picture))
        if seen is None:
            return None
        self._seen_at = picture.time
        if picture.time - self._switched_at < SWITCH_GAP_S:
            return PersonInPicture(True, seen.face)
        return seen

    def _near(self, picture: Any, needs: Needs, motion: Motion) -> PersonInPicture | None:
        time = picture.time
        is_due = time - self._face_sought_at >= FACE_EVERY_S
        face = self._seek_face(picture) if is_due else None
        hands = self._hands.at_a_desk(picture, self._face, motion)
        has_close_hand = any(
            hand and HAND_M / hand.length() < CLOSE_HAND_M * VIEW_AT_ONE_M for hand in hands
        )
        may_be_far = not has_close_hand and self._may_be_far(picture, face)
        wants_bust = not needs.joints.isdisjoint(BUST) or (needs.teaching and not any(hands))
        wants_pose = (is_due and may_be_far) or (wants_bust and self._face is not None)
        pose = self._credible_pose(picture) if wants_pose else None
        if pose is not None and not has_close_hand:
            self._keep_face(face or pose.face(), time)
        if is_due:
            is_far = may_be_far and pose is not None and _farness(picture, pose.face(), pose) > 1
            if face and may_be_far and pose is not None and not is_far:
                self._near_up_to = _farness(picture, face)
            if self._switches(is_far, time):
                return self._far(picture, needs, motion, pose)
        if time - self._face_seen_at > FACE_KEPT_S:
            self._face, self._near_up_to = None, 0.0
        if self._face is None and not any(hands):
            return None
        has_bust = wants_bust and pose is not None and self._fits_face(pose, time)
        return PersonInPicture(True, self._face, pose if has_bust else None, hands)

    def _far(
        self, picture: Any, needs: Needs, motion: Motion, pose: Pose | None
    ) -> PersonInPicture | None:
        time = picture.time
        if pose is None:
            # Whoever comes next may be near, and only `_near` looks for both.
            if time - self._seen_at > SWITCH_AFTER_S:
                self._is_near, self._face = True, None
            return None
        face, self._near_up_to = pose.face(), 0.0
        self._keep_face(face, time)
        if self._switches(_farness(picture, face, pose) < NEAR_AGAIN, time):
            return PersonInPicture(True, face)
        if not needs.fingers:
            self._hands.forget()
            return PersonInPicture(False, face, pose, None)
        return PersonInPicture(False, face, pose, self._hands.across_a_room(picture, pose, motion))

    def _credible_pose(self, picture: Any) -> Pose | None:
        pose = self._detectors.pose(picture)
        least_visibility = SURE_SHOULDERS if self._face is None else MIN_VISIBILITY
        return pose if pose and pose.visibility[SHOULDERS].min() >= least_visibility else None

    def _fits_face(self, pose: Pose, time: float) -> bool:
        """The face detector finds upright faces, so shoulders above one of those are imagined."""
        is_upright = pose.places[SHOULDERS].imag.mean() > pose.face().place.imag
        return bool(is_upright or time - self._face_detected_at > FACE_KEPT_S)

    def _may_be_far(self, picture: Any, face: Face | None) -> bool:
        """Whether to ask the pose network. A face that is hidden for a moment is no reason."""
        if face is None:
            return self._face is None or picture.time - self._face_detected_at > FACE_KEPT_S / 2
        return _farness(picture, face) > max(NEAR_AGAIN, self._near_up_to * ASK_AGAIN)

    def _seek_face(self, picture: Any) -> Face | None:
        """The nearest."""
        self._face_sought_at = picture.time
        faces = self._detectors.faces(picture)
        face = min(faces, key=lambda each: each.metres_per_share, default=None)
        if face is not None:
            self._face_detected_at = picture.time
            self._keep_face(face, picture.time)
        return face

    def _keep_face(self, face: Face, time: float) -> None:
        self._face, self._face_seen_at = face, time

    def _switches(self, is_at_other_distance: bool, time: float) -> bool:
        """Go from near to far or back, if it is time to. A newcomer need not wait."""
        if not is_at_other_distance:
            self._other_distance_since = None
            return False
        if self._other_distance_since is None:
            self._other_distance_since = time
        if time - self._seen_at <= SWITCH_AFTER_S:
            if time - self._other_distance_since < SWITCH_AFTER_S:
                return False
            self._switched_at = time
        self._is_near, self._other_distance_since = not self._is_near, None
        return True


def _farness(picture: Any, face: Face, pose: Pose | None = None) -> float:
    """Above 1 for a person who is far. The hips need not be below the face, as in a push-up."""
    to_hips = 1j * FACE_TO_HIPS_M / face.metres_per_share
    if pose is not None:
        to_hips = pose.places[HIPS].mean() - face.place
    axes = (
        (picture.width, face.place.real, to_hips.real),
        (picture.height, face.place.imag, to_hips.imag),
    )
    to_edge = min(
        ((math.copysign(size / 2, step) - start) / step for size, start, step in axes if step),
        default=0.0,
    )
    return max(to_edge / FAR_PAST_HIPS, face.metres_per_share / VIEW_AT_ONE_M / FAR_M)
