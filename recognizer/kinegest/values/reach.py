"""A person's joints as shares of their reach, wherever they stand and whatever their size."""

import math
from collections.abc import Container, Sequence
from typing import NamedTuple

from kinegest import rig
from kinegest.skeleton import HIPS, SHOULDERS, Body, Joint

Point = tuple[float, float, float]
Span = tuple[float, float]
Box = tuple[Span, Span, Span]

_SIZED_EVERY = 5
"""The body is measured in one frame of so many."""
_N_SIZES = 30
"""Its size is the mean of about this many measurements."""
_ARM_IN_SHOULDER_WIDTHS = 1.7

_DESK_ARM_M = 0.6
"""At a desk no arm is seen, so lengths are in those of a usual one."""
_DESK_HAND_BOX_M = (-0.2, 0.2), (-0.16, 0.12), (0.7, 0.35)
"""Where a hand's x, y and z are 0 and 1, from the camera: what a laptop sees of it in comfort."""
_DESK_HEAD_BOX_M = (-0.15, 0.15), (-0.1, 0.15), (0.8, 0.4)
_DESK_HANDS_APART_M = 0.1, 0.45
_DESK_FARTHEST_M = 1.2
"""A head with no hips under it is at a desk if it is nearer than this."""


class Limb(NamedTuple):
    """A part of the body, and the box that it can reach.

    Attributes
    ----------
    joints : (Joint, Joint)
        Two joints that move together. Either serves where the other is untracked.
    side : int
        -1 or 1 for a part that hangs from the left or right shoulder, 0 for one on the hips.
    box : three of (float, float)
        Where x, y and z are 0 and 1, in arm lengths from there. Towards the sensor is 1.
    """

    joints: tuple[Joint, Joint]
    side: int
    box: Box


def _limbs() -> dict[str, Limb]:
    limbs = {"head": Limb((Joint.HEAD, Joint.HEAD), 0, ((-0.5, 0.5), (0.6, 1.3), (0.5, -0.5)))}
    for word, side in (("right", 1), ("left", -1)):
        hand, wrist, elbow, knee, ankle, foot = (
            Joint[f"{part}_{word}".upper()]
            for part in ("hand", "wrist", "elbow", "knee", "ankle", "foot")
        )
        hip = 0.15 * side
        limbs |= {
            f"hand_{word}": Limb((hand, wrist), side, ((-0.9, 0.9), (-0.9, 0.9), (0.0, -0.9))),
            f"elbow_{word}": Limb((elbow, elbow), side, ((-0.45, 0.45),) * 2 + ((0.45, -0.45),)),
            f"knee_{word}": Limb((knee, knee), 0, ((hip - 0.5, hip + 0.5), (-0.75, 0), (0, -0.7))),
            f"foot_{word}": Limb(
                (ankle, foot), 0, ((hip - 0.8, hip + 0.8), (-1.45, -0.45), (0.5, -1.0))
            ),
        }
    return limbs


LIMBS = _limbs()
HANDS = ("hand_left", "hand_right")
"""In the order of `Body.hands`."""
_DESK_BOXES = {
    limb: tuple((low / _DESK_ARM_M, high / _DESK_ARM_M) for low, high in box_m)
    for limb, box_m in (dict.fromkeys(HANDS, _DESK_HAND_BOX_M) | {"head": _DESK_HEAD_BOX_M}).items()
}
_ARMS = tuple(
    (Joint[f"SHOULDER_{side}"], Joint[f"ELBOW_{side}"], LIMBS[f"hand_{side.lower()}"].joints)
    for side in ("LEFT", "RIGHT")
)


class Reach:
    """Follows one person. Across a room it needs both shoulders, and measures from the body.

    At a desk it measures the hands and the head from the camera. Recognition has a body frame of
    its own, which is turned and smoothed. That would make a value late, and drift with the trunk.

    Attributes
    ----------
    arm_m, shoulders_m : float
        From a shoulder to its hand, and to the other shoulder.
    at_desk : bool
        Whether the latest frame had hands with no body.
    points : list
        The latest frame's joints. For single points, lists are several times quicker than NumPy.
    """

    def __init__(self) -> None:
        self.arm_m = self.shoulders_m = math.nan
        self.at_desk = False
        self._n_frames = 0
        self._has_shoulders = False
        self._from_camera: Container[str] = ()
        self.points: list[list[float]] = []
        self._offsets: dict[str, tuple[Point, Point] | None] = {}

    def see(self, body: Body) -> None:
        """Take in the person's next frame."""
        self.points = points = body.points.tolist()
        self._offsets.clear()
        width = math.dist(points[SHOULDERS[0]], points[SHOULDERS[1]])
        self.at_desk = body.rig == rig.HANDS
        self._has_shoulders = width > 0 and not self.at_desk
        is_head_near = math.isnan(points[HIPS[0]][0]) and points[Joint.HEAD][2] < _DESK_FARTHEST_M
        self._from_camera = _DESK_BOXES if self.at_desk else ("head",) if is_head_near else ()
        if self.at_desk:
            self.arm_m, self._n_frames = _DESK_ARM_M, 0
        if not self._has_shoulders:
            return
        self._n_frames += 1
        if self._n_frames == 1:
            self.arm_m, self.shoulders_m = self._arm(width), width
        elif self._n_frames % _SIZED_EVERY == 0:
            weight = 1 / min(self._n_frames / _SIZED_EVERY + 1, _N_SIZES)
            self.arm_m += weight * (self._arm(width) - self.arm_m)
            self.shoulders_m += weight * (width - self.shoulders_m)

    def offsets(self, limb: str) -> tuple[Point, Point] | None:
        """A limb's two joints, in arm lengths from its shoulder, the hips or the camera."""
        if limb not in self._offsets:
            self._offsets[limb] = self._measure(limb)
        return self._offsets[limb]

    def box(self, limb: str) -> Sequence[Span]:
        """The `offsets` at which the limb's x, y and z are 0 and 1."""
        return _DESK_BOXES[limb] if limb in self._from_camera else LIMBS[limb].box

    def place(self, limb: str) -> Point | None:
        """The middle of its `offsets`."""
        offsets = self.offsets(limb)
        if offsets is None:
            return None
        one, other = offsets
        return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2, (one[2] + other[2]) / 2

    def hands_apart(self) -> tuple[float, float] | None:
        """From 0, together, to 1 with both arms spread: by the hands, and by the wrists."""
        left, right = self.offsets(HANDS[0]), self.offsets(HANDS[1])
        if left is None or right is None:
            return None
        if self.at_desk:
            width, (together_m, spread_m) = 0.0, _DESK_HANDS_APART_M
            span = together_m / _DESK_ARM_M, spread_m / _DESK_ARM_M
        else:
            width = self.shoulders_m / self.arm_m
            span = 0.2, 1.7 + width
        (x, y, z), (wrist_x, wrist_y, wrist_z) = right
        return (
            share(math.dist(left[0], (x + width, y, z)), span),
            share(math.dist(left[1], (wrist_x + width, wrist_y, wrist_z)), span),
        )

    def _arm(self, width: float) -> float:
        points, arms = self.points, []
        for shoulder, elbow, (hand, wrist) in _ARMS:
            end = points[wrist if math.isnan(points[hand][0]) else hand]
            length = math.dist(points[shoulder], points[elbow]) + math.dist(points[elbow], end)
            if length > 0:
                arms.append(length)
        return sum(arms) / len(arms) if arms else _ARM_IN_SHOULDER_WIDTHS * width

    def _measure(self, limb: str) -> tuple[Point, Point] | None:
        points, (joints, side, _) = self.points, LIMBS[limb]
        first, second = points[joints[0]], points[joints[1]]
        if math.isnan(first[0]):
            first = second
        elif math.isnan(second[0]):
            second = first
        if limb in self._from_camera:
            x, y, z, arm = 0.0, 0.0, 0.0, _DESK_ARM_M
        elif self._has_shoulders:
            # A raised hand hides its own shoulder, so the middle of both is the steadier.
            roots = SHOULDERS if side else HIPS
            left, right = points[roots[0]], points[roots[1]]
            x = (left[0] + right[0] + side * self.shoulders_m) / 2
            y, z, arm = (left[1] + right[1]) / 2, (left[2] + right[2]) / 2, self.arm_m
        else:
            return None
        if math.isnan(x + first[0]):
            return None
        return (
            ((first[0] - x) / arm, (first[1] - y) / arm, (first[2] - z) / arm),
            ((second[0] - x) / arm, (second[1] - y) / arm, (second[2] - z) / arm),
        )


def share(number: float, span: Span) -> float:
    """0 at the span's first end and 1 at its second."""
    return (number - span[0]) / (span[1] - span[0])


def clamped(value: float) -> float:
    return 0.0 if value < 0 else 1.0 if value > 1 else value
