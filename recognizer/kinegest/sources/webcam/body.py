"""From what is seen in a picture to a body in the Kinect's joints and axes."""

import math
from collections.abc import Callable

import numpy as np

from kinegest.rig import BODY, DESK_M, HAND_M, HANDS, N_FINGER_POINTS, Finger
from kinegest.skeleton import BUST, N_JOINTS, OF_HANDS, WRISTS, Body, Floats, Joint
from kinegest.sources.webcam.landmarks import (
    EARS,
    HIPS,
    MIN_VISIBILITY,
    POSE_HANDS,
    SHOULDERS,
    TORSO,
    VIEW_AT_ONE_M,
    Hand,
    Places,
    Pose,
)
from kinegest.sources.webcam.person import PersonInPicture

DISTANCE_SETTLE_S = 1.0
"""The distance is a noisy estimate that moves every joint, so it is smoothed over this long."""
HAND_SETTLE_S = 0.5
"""The same for a hand's size. Longer makes a push look weaker."""
LOST_S = 0.5
"""Whoever appears across a room after a longer absence may be someone else."""
LOST_AT_DESK_S = 1.5
"""The same at a desk, where a swipe can blur the only thing in view."""
JUMP_M = 0.5
"""A body that moves sideways by more than this between two pictures is someone else."""

Measure = Callable[[Floats, Places], Floats]
"""Corrects a far body's joints, given their places in the picture."""

_LEFT_SIDE = {
    Joint.SHOULDER_LEFT: [11],
    Joint.ELBOW_LEFT: [13],
    Joint.WRIST_LEFT: [15],
    Joint.HAND_LEFT: [15, 17, 19],
    Joint.HAND_TIP_LEFT: [19],
    Joint.THUMB_LEFT: [21],
    Joint.HIP_LEFT: [23],
    Joint.KNEE_LEFT: [25],
    Joint.ANKLE_LEFT: [27],
    Joint.FOOT_LEFT: [31],
}
_LANDMARKS = {
    Joint.SPINE_BASE: HIPS,
    Joint.SPINE_MID: HIPS + SHOULDERS,
    Joint.SPINE_SHOULDER: SHOULDERS,
    Joint.NECK: SHOULDERS + EARS,
    Joint.HEAD: EARS,
    **_LEFT_SIDE,
    **{joint.opposite: [index + 1 for index in left] for joint, left in _LEFT_SIDE.items()},
}
_TO_JOINTS = np.array(
    [np.isin(np.arange(33), _LANDMARKS[joint]) / len(_LANDMARKS[joint]) for joint in Joint]
)
"""Each joint is the mean of some of the pose's landmarks."""
_IS_LEG = np.array([joint.name.startswith(("KNEE", "ANKLE", "FOOT")) for joint in Joint])
_TO_KINECT_AXES = np.array([-1.0, -1.0, 1.0])
_NOWHERE = complex(math.nan, math.nan)


class BodyMaker:
    """Places each person in the room, and gives a new id to whoever may be someone else."""

    def __init__(self) -> None:
        self._id = 0
        self._seen_at = -math.inf
        self._distance_m = 0.0
        self._across_m: float | None = None
        self._hand_lengths: dict[int, tuple[float, float]] = {}

    def body(self, time: float, seen: PersonInPicture, measure: Measure | None = None) -> Body:
        self._follow(time, seen)
        return self._near(time, seen) if seen.is_near else self._far(time, seen, measure)

    def _near(self, time: float, seen: PersonInPicture) -> Body:
        points, fingers = np.full((N_JOINTS, 3), np.nan), _no_fingers()
        if seen.pose is not None:
            places, depths = _TO_JOINTS @ seen.pose.places, _TO_JOINTS @ seen.pose.world[:, 2]
            depths += self._distance_m - depths[Joint.HEAD]
            points[BUST] = [_at_desk(places[joint], depths[joint]) for joint in BUST]
        elif seen.face is not None:
            points[Joint.HEAD] = _at_desk(seen.face.place, self._distance_m)
        for side, hand in _sided(seen):
            scale = self._metres_per_share(time, side, hand)
            wrist = _at_desk(hand.places[Finger.WRIST], scale / VIEW_AT_ONE_M)
            fingers[side] = wrist + _shape(hand, scale)
        return Body(points, self._id, fingers=fingers, rig=HANDS)

    def _far(self, time: float, seen: PersonInPicture, measure: Measure | None) -> Body:
        pose = seen.pose
        assert pose is not None
        points, is_guessed = self._placed(pose), _TO_JOINTS @ pose.visibility < MIN_VISIBILITY
        # Legs guessed behind a desk flail about, and would pass for part of a gesture.
        points[is_guessed & _IS_LEG] = np.nan
        for side, hand in _sided(seen):
            # Where the pose has missed a hand that is seen, its joints are moved there.
            miss = hand.places[Finger.WRIST] - pose.places[POSE_HANDS[side][0]]
            if is_guessed[WRISTS[side]] or abs(miss) > hand.length():
                points[OF_HANDS[side], :2] -= np.array([miss.real, miss.imag]) * (
                    pose.metres_per_share()
                )
            is_guessed[OF_HANDS[side]] = False
        if measure is not None:
            points = measure(points, joint_places(seen))
        fingers = None if seen.hands is None else _no_fingers()
        for side, hand in _sided(seen):
            assert fingers is not None
            scale = self._metres_per_share(time, side, hand)
            fingers[side] = points[WRISTS[side]] + _shape(hand, scale)
        inferred = frozenset(map(Joint, np.flatnonzero(is_guessed & ~_IS_LEG).tolist()))
        return Body(points, self._id, inferred=inferred, fingers=fingers, rig=BODY)

    def _placed(self, pose: Pose) -> Floats:
        hips = _hips_m(pose)
        moved = pose.world + np.array([hips.real, hips.imag, self._distance_m])
        return _TO_JOINTS @ moved * _TO_KINECT_AXES

    def _follow(self, time: float, seen: PersonInPicture) -> None:
        """Keep the id and the distance up to date."""
        step_s = time - self._seen_at
        across_m = _hips_m(seen.pose).real if seen.pose and not seen.is_near else None
        is_new = step_s > (LOST_AT_DESK_S if seen.is_near else LOST_S)
        if across_m is not None and self._across_m is not None:
            is_new |= abs(across_m - self._across_m) > JUMP_M
        if is_new:
            self._id, self._distance_m = self._id + 1, 0.0
        if seen.face is not None:
            share = -math.expm1(-step_s / DISTANCE_SETTLE_S) if self._distance_m else 1.0
            distance_m = seen.face.metres_per_share / VIEW_AT_ONE_M
            self._distance_m += share * (distance_m - self._distance_m)
        self._seen_at, self._across_m = time, across_m

    def _metres_per_share(self, time: float, side: int, hand: Hand) -> float:
        """The picture's scale at a hand, from its smoothed length."""
        length = hand.length()
        seen_at, earlier = self._hand_lengths.get(side, (-math.inf, length))
        if time - seen_at <= LOST_S:
            length += (earlier - length) * math.exp((seen_at - time) / HAND_SETTLE_S)
        self._hand_lengths[side] = time, length
        return HAND_M / length


def joint_places(seen: PersonInPicture) -> Places:
    """Where each joint is in the picture; NaN for one that is not reported."""
    places = np.full(N_JOINTS, _NOWHERE)
    if seen.pose is not None:
        is_guessed = _TO_JOINTS @ seen.pose.visibility < MIN_VISIBILITY
        shown = BUST if seen.is_near else ~(is_guessed & _IS_LEG)
        places[shown] = (_TO_JOINTS @ seen.pose.places)[shown]
    elif seen.face is not None:
        places[Joint.HEAD] = seen.face.place
    for side, hand in _sided(seen):
        places[WRISTS[side]] = hand.places[Finger.WRIST]
    return places


def finger_places(seen: PersonInPicture) -> Places:
    """The same for both hands, of shape (2, 21)."""
    places = np.full((2, N_FINGER_POINTS), _NOWHERE)
    for side, hand in _sided(seen):
        places[side] = hand.places
    return places


def _sided(seen: PersonInPicture) -> list[tuple[int, Hand]]:
    return [(side, hand) for side, hand in enumerate(seen.hands or ()) if hand is not None]


def _no_fingers() -> Floats:
    return np.full((2, N_FINGER_POINTS, 3), np.nan)


def _hips_m(pose: Pose) -> complex:
    """How far the pose's origin is from the camera's axis."""
    world = pose.world[TORSO, 0] + 1j * pose.world[TORSO, 1]
    return complex((pose.places[TORSO] * pose.metres_per_share() - world).mean())


def _at_desk(place: complex, distance_m: float) -> Floats:
    across = place * DESK_M * VIEW_AT_ONE_M
    return np.array([across.real, across.imag, distance_m]) * _TO_KINECT_AXES


def _shape(hand: Hand, metres_per_share: float) -> Floats:
    """Its points in metres from its wrist."""
    points = hand.points()
    return (points - points[Finger.WRIST]) * metres_per_share * _TO_KINECT_AXES
