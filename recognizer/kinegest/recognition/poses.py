"""Held poses of the body: where the arms, the trunk and the legs are, rather than how they move."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kinegest.errors import KinegestError
from kinegest.gesture import Gesture
from kinegest.recognition.candidate import NEAR_SCORE, Candidate
from kinegest.recognition.compiled import compiled
from kinegest.recognition.preprocessing.hands import shown_hands
from kinegest.recognition.preprocessing.layout import ANKLE, ELBOW, HAND, HIP, RIGHT, SHOULDER
from kinegest.recognition.preprocessing.rest import resting_gap_m
from kinegest.recognition.preprocessing.track import Track, track_of
from kinegest.recognition.preprocessing.variants import variants_of
from kinegest.skeleton import Body, Floats, Take

LIMB_TOLERANCE_M = 0.17
"""How far a hand or a foot may be from the take's. Higher confuses neighbouring poses."""
TRUNK_TOLERANCE_M = 0.11
"""The same for the chest over the hips: about 13 degrees."""
IDLE_ROOM = 2.0
"""An idle limb that tells two poses apart has this many times the room."""
OUT = 1.2
"""A part is out, and makes a pose, when it is this many tolerances from any way of resting."""
STRAIGHT_LEGS_M = 0.72
"""Legs that reach this far down are standing, and show which way is up."""
BALANCED_M = 0.25
"""With bent legs, a chest this nearly over the feet is crouching, and not sitting."""
HELD_SHARE = 0.2
"""A take must show its pose for this share of its time."""

_JOINTS = np.array([ELBOW, HAND, ELBOW + RIGHT, HAND + RIGHT, HIP, ANKLE, ANKLE + RIGHT])
"""A posture's rows: the arms from the chest, the chest from the hips, the feet from the hips."""
_LIMBS = ("left_arm", "left_arm", "right_arm", "right_arm", "head", "left_leg", "right_leg")
_HANDS, _ELBOWS, _TRUNK, _FEET = [1, 3], [0, 2], 4, [5, 6]
_TOLERANCES_M = np.where(np.arange(len(_JOINTS)) == _TRUNK, TRUNK_TOLERANCE_M, LIMB_TOLERANCE_M)


@compiled(fastmath=True)
def _posture(pose: Floats, bearing: Floats, has_legs: bool) -> Floats:
    """The body frame leans along with a person in time, so it is set upright again here."""
    joints, posture = pose.reshape(-1, 3), np.empty((len(_JOINTS), 3))
    for axis in range(3):
        hips = (joints[HIP, axis] + joints[HIP + RIGHT, axis]) / 2
        for row, joint in enumerate(_JOINTS):
            posture[row, axis] = joints[joint, axis] - hips * (row > _TRUNK)
        posture[_TRUNK, axis] = (joints[SHOULDER, axis] + joints[SHOULDER + RIGHT, axis]) / 2 - hips
    down, back = -(posture[5, 1] + posture[6, 1]) / 2, (posture[5, 2] + posture[6, 2]) / 2
    is_standing = has_legs and math.hypot(down, back) > STRAIGHT_LEGS_M
    radians = math.atan2(back, down) if is_standing else bearing[0] * (1 - bearing[1])
    cos, sin = math.cos(radians), math.sin(radians)
    for row in range(len(posture)):
        y, z = posture[row, 1], posture[row, 2]
        posture[row, 1], posture[row, 2] = cos * y - sin * z, cos * z + sin * y
    return posture


def _parts_out(postures: Floats) -> NDArray[np.bool_]:
    """Which rows of postures (..., 7, 3) differ from standing and from sitting at rest."""
    out = np.zeros(postures.shape[:-1], np.bool_)
    out[..., _HANDS] = resting_gap_m(postures[..., _HANDS, :]) > OUT * LIMB_TOLERANCE_M
    out[..., _ELBOWS] = out[..., _HANDS]
    trunk, left, right = (postures[..., row, :] for row in (_TRUNK, *_FEET))
    out[..., _TRUNK] = np.hypot(trunk[..., 0], trunk[..., 2]) > OUT * TRUNK_TOLERANCE_M
    feet = (left + right) / 2
    is_crouch = (-feet[..., 1] < STRAIGHT_LEGS_M - LIMB_TOLERANCE_M / 2) & (
        np.abs(feet[..., 2] - trunk[..., 2]) < BALANCED_M
    )
    is_uneven = np.linalg.norm(left * [-1, 1, 1] - right, axis=-1) > BALANCED_M
    out[..., _FEET] = (is_crouch | is_uneven)[..., None]
    return out


def posture_of(take: Take) -> Floats | None:
    """The posture (7, 3) that a take holds, with NaN where untracked, or None for rest."""
    track = track_of(take)
    if not track.anchor:
        return None
    tracked, ticks = track.tracked[_JOINTS], range(0, track.n_ticks, 2)
    has_legs = bool(tracked[_TRUNK:].all())
    postures = np.array([_posture(track.poses[t], track.bearings[t], has_legs) for t in ticks])
    postures[:, ~tracked] = np.nan
    out = _parts_out(postures).any(axis=1)
    return np.median(postures[out], axis=0) if out.mean() > HELD_SHARE else None


def resembles_rest(take: Take) -> bool:
    """Whether a take shows no posture that could be told from standing or sitting at rest."""
    return not shown_hands(take) and (not take.joints or posture_of(take) is None)


class Poses:
    """The taught poses, with a row in each array for each take."""

    def __init__(self, gestures: Sequence[Gesture], sensitivity: float) -> None:
        self.labels = tuple(each.name for each in gestures)
        shown = [
            (gesture, _taught_posture(gesture, variant))
            for gesture in gestures
            for take in gesture.takes
            for variant in variants_of(take, gesture.settings)
        ]
        self._gestures, postures = [each for each, _ in shown], np.array([p for _, p in shown])
        chosen = [np.isin(_LIMBS, each.settings.limbs or _LIMBS) for each in self._gestures]
        out, counted = _parts_out(postures), ~np.isnan(postures[..., 0])
        counted &= chosen | ~(out & chosen).any(axis=1, keepdims=True)
        out &= counted
        self._postures, names = np.nan_to_num(postures), np.array([g.name for g in self._gestures])
        # An idle limb may do anything, unless another pose is this one with that limb out too.
        for own, posture in enumerate(self._postures):
            apart = np.linalg.norm(self._postures - posture, axis=2) > 2 * _TOLERANCES_M
            rivals = (names != names[own]) & ~(out[own] & (apart | ~out)).any(axis=1)
            counted[own] &= out[own] | out[rivals].any(axis=0)
        leniencies = sensitivity * np.array([each.settings.sensitivity for each in self._gestures])
        room_m = leniencies[:, None] * _TOLERANCES_M * np.where(out, 1, IDLE_ROOM)
        self._strictness, self._counted = counted / room_m, counted
        out[:, _ELBOWS] = False
        self.needed = (out << _JOINTS).sum(axis=1).tolist()

    def served(self, track: Track) -> set[str]:
        """The poses that a track has the joints for."""
        pairs = zip(self._gestures, self.needed, strict=True)
        return {each.name for each, needed in pairs if track.anchor and track.serves(needed)}

    def candidates(self, posture: Floats, track: Track, time: float) -> list[Candidate]:
        """The nearest take, and any other that is near. The part that strays most sets a score."""
        strays = np.sqrt(((self._postures - posture) ** 2).sum(axis=2)) * self._strictness
        scores = (strays * track.tracked[_JOINTS]).max(axis=1).tolist()
        rows = [row for row, needed in enumerate(self.needed) if track.serves(needed)]
        rows.sort(key=scores.__getitem__)
        best: dict[str, Candidate] = {}
        for row in rows:
            gesture, counted = self._gestures[row], self._counted[row]
            if gesture.name not in best and (scores[row] < NEAR_SCORE or not best):
                found = best[gesture.name] = Candidate(gesture.name, -math.inf, time, scores[row])
                found.dwell_s = gesture.settings.dwell_s
                found.path = posture[counted].reshape(1, -1)
                found.taught_path = self._postures[row, counted].reshape(1, -1)
        return list(best.values())

    def scores(self, take: Take) -> dict[str, float]:
        scores, posture = dict.fromkeys(self.labels, math.inf), posture_of(take)
        if posture is not None:
            for each in self.candidates(np.nan_to_num(posture), track_of(take), 0.0):
                scores[each.label] = each.score
        return scores

    def proposer(self, track: Track) -> "PoseProposer":
        return PoseProposer(self, track)


class PoseProposer:
    def __init__(self, poses: Poses, track: Track) -> None:
        self._poses, self._track = poses, track

    def step(self, time: float, body: Body) -> Sequence[Candidate]:
        track = self._track
        if not track.anchor:
            return ()
        row, has_legs = (
            (track.n_ticks - 1) % len(track.poses),
            track.tracked[_JOINTS[_TRUNK:]].all(),
        )
        posture = _posture(track.poses[row], track.bearings[row], bool(has_legs))
        return self._poses.candidates(posture, track, time)

    def under_way(self) -> Sequence[Candidate]:
        return ()


def _taught_posture(gesture: Gesture, take: Take) -> Floats:
    posture = posture_of(take)
    if posture is None:
        raise KinegestError(
            f"The pose {gesture.name!r} cannot be told from being at rest. "
            "Record it with the head or the shoulders in view, and an arm, a leg or the trunk out."
        )
    return posture
