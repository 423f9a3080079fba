"""Which joints make up a pose, found from the takes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kinegest.gesture import Limb
from kinegest.recognition.preprocessing.plain import USUAL_EXTENT_M, plain_joints, units_of
from kinegest.skeleton import N_JOINTS, Floats, Joint, Take

# The first joint of each row that was recorded stands for that part of the body.
_PARTS = (
    (Joint.HEAD, Joint.NECK),
    (Joint.ELBOW_LEFT,),
    (Joint.HAND_LEFT, Joint.WRIST_LEFT, Joint.HAND_TIP_LEFT),
    (Joint.ELBOW_RIGHT,),
    (Joint.HAND_RIGHT, Joint.WRIST_RIGHT, Joint.HAND_TIP_RIGHT),
    (Joint.KNEE_LEFT,),
    (Joint.ANKLE_LEFT, Joint.FOOT_LEFT),
    (Joint.KNEE_RIGHT,),
    (Joint.ANKLE_RIGHT, Joint.FOOT_RIGHT),
)
_MOVING_SHARE = 0.6
"""A joint carries a take's movement from this share of the busiest one's on."""
# People steer their hands less exactly in depth than across.
_AXIS_WEIGHTS = (1.0, 1.0, 0.75)
_PART_OF = {joint: part for part in _PARTS for joint in part}
_HANDS = (_PARTS[2], _PARTS[4])
_TRUNK = (Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT, Joint.HIP_LEFT, Joint.HIP_RIGHT)
_LIMBS = {"head": (_PARTS[0], _TRUNK), "left_arm": _PARTS[1:3], "right_arm": _PARTS[3:5]}
_LIMBS |= {"left_leg": _PARTS[5:7], "right_leg": _PARTS[7:]}


@dataclass(frozen=True)
class Layout:
    """The joints that are compared, and whether they are seen from the body or from the sensor.

    Attributes
    ----------
    units : tuple of float
        Empty for a body. For plain numbers, which stand for no part of one, the unit of each.
    """

    joints: tuple[Joint, ...]
    body_frame: bool
    units: tuple[float, ...] = ()

    @classmethod
    def of(cls, takes: Sequence[Take]) -> Self:
        recorded = np.array([take.tracked.any(axis=0) for take in takes])
        if plain := plain_joints(takes, recorded):
            return cls(plain, False, tuple(units_of(takes, plain).tolist()))
        anywhere = recorded.sum(axis=0) > 0
        choices = ([joint for joint in part if anywhere[joint]] for part in _PARTS)
        joints = [choice[0] for choice in choices if choice]
        shoulders = recorded[:, Joint.SHOULDER_LEFT] & recorded[:, Joint.SHOULDER_RIGHT]
        # A take with none of those parts is compared by whatever it has.
        others = recorded[~recorded[:, list(_PART_OF)].any(axis=1)].any(axis=0)
        return cls(
            (*joints, *map(Joint, np.flatnonzero(others).tolist())),
            bool(joints) and bool(shoulders.any()),
        )

    @classmethod
    def for_tracking(cls, takes: Sequence[Take]) -> "Layout":
        """`BODY` and any further joint that the takes need, or else their plain numbers."""
        if not takes:
            return BODY
        own = cls.of(takes)
        further = [joint for joint in own.joints if joint not in {*_PART_OF, *BODY.joints}]
        return own if own.units else cls((*BODY.joints, *further), True)

    def in_metres(self, points: Floats) -> Floats:
        """Points of shape (..., 25, 3), with plain numbers scaled to move as far as a hand."""
        return points * self._gains if self.units else points

    @cached_property
    def _gains(self) -> Floats:
        gains = np.ones((N_JOINTS, 3))
        gains[list(self.joints)] = USUAL_EXTENT_M / np.reshape(self.units, (-1, 3))
        return gains

    @cached_property
    def stand_ins(self) -> NDArray[np.int64]:
        """For each joint, those that may serve for it, best first: a wrist for a hand."""
        return np.array([(*self._part(joint), joint, joint)[:3] for joint in self.joints], np.int64)

    @cached_property
    def arms(self) -> NDArray[np.bool_]:
        return np.array(
            [not self.units and self._part(joint) in _PARTS[1:5] for joint in self.joints]
        )

    @cached_property
    def legs(self) -> NDArray[np.bool_]:
        return np.array(
            [not self.units and self._part(joint) in _PARTS[5:] for joint in self.joints]
        )

    @cached_property
    def trunk(self) -> NDArray[np.bool_]:
        return np.array([not self.units and joint in _TRUNK for joint in self.joints])

    @cached_property
    def followers(self) -> NDArray[np.bool_]:
        return np.array(
            [not self.units and joint.name.startswith(("ELBOW", "KNEE")) for joint in self.joints]
        )

    @cached_property
    def noise_m(self) -> Floats:
        """How much spread in each joint is put down to the sensor. Idle legs flicker most."""
        noise_m = np.where(self.legs, 0.018, 0.005)
        noise_m[[hand for hand in self.hands if hand is not None]] = 0.0
        return noise_m

    @cached_property
    def axis_weights(self) -> Floats:
        """How much each number of a pose counts, of shape (3 * n_joints,)."""
        return np.tile(np.ones(3) if self.units else _AXIS_WEIGHTS, len(self.joints))

    @cached_property
    def head(self) -> int | None:
        """The head's position in `joints`."""
        return self._slot(_PARTS[0])

    @cached_property
    def hands(self) -> tuple[int | None, int | None]:
        """The positions of the left and the right hand in `joints`."""
        return self._slot(_HANDS[0]), self._slot(_HANDS[1])

    def among(self, joints: Collection[Joint]) -> NDArray[np.bool_]:
        """Which of this layout's joints the given ones can serve for."""
        return np.array([any(each in joints for each in self._part(own)) for own in self.joints])

    def of_limbs(self, limbs: Collection[Limb]) -> NDArray[np.bool_]:
        """Which of this layout's joints belong to some limbs; all of them, if none is named."""
        if not limbs or self.units:
            return np.ones(len(self.joints), np.bool_)
        return self.among([joint for limb in limbs for part in _LIMBS[limb] for joint in part])

    def _slot(self, part: Collection[Joint]) -> int | None:
        slots = (slot for slot, joint in enumerate(self.joints) if joint in part)
        return None if self.units else next(slots, None)

    def _part(self, joint: Joint) -> tuple[Joint, ...]:
        return (joint,) if self.units else _PART_OF.get(joint, (joint,))


_SIDED = ("SHOULDER", "ELBOW", "HAND", "HIP", "KNEE", "ANKLE")
BODY = Layout(
    (Joint.HEAD, *(Joint[f"{part}_{side}"] for side in ("LEFT", "RIGHT") for part in _SIDED)), True
)
"""The 13 joints by which a body is followed."""
HEAD, SHOULDER, ELBOW, HAND, HIP, KNEE, ANKLE = range(7)
"""Places in `BODY`, for the left side. The right side's are `RIGHT` further on."""
RIGHT = len(_SIDED)


def moving_joints(take: Take) -> tuple[Joint, ...]:
    """The joints that carry a take's movement, busiest first."""
    spreads = {
        joint: float(np.sqrt(np.nanvar(take.points[:, joint], axis=0).sum()))
        for joint in Layout.of([take]).joints
    }
    ranked = sorted(spreads, key=lambda joint: -spreads[joint])
    return tuple(joint for joint in ranked if spreads[joint] >= _MOVING_SHARE * spreads[ranked[0]])
