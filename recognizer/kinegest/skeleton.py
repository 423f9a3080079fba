"""Bodies, frames and takes: immutable values over NumPy arrays.

Positions are in metres, in the Kinect's axes: x to the right of a user facing the sensor, y up,
z away from the sensor. Every array has room for all 25 joints; an untracked joint is NaN.
Fingers, where a source has them, lie beside the joints, in the same space.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinegest.hand_shape import HandState, state_of
from kinegest.limits import MAX_COORDINATE
from kinegest.rig import (
    BODY,
    BODY_WITH_FINGERS,
    HANDS,
    KNUCKLES,
    N_FINGER_POINTS,
    UNSTATED,
    Finger,
    Rig,
)

Floats = NDArray[np.float64]

DEFAULT_FPS = 30.0
"""The rate assumed for a take that has no times."""


class Joint(IntEnum):
    """The Kinect v2 joints, numbered as in its SDK."""

    SPINE_BASE = 0
    SPINE_MID = 1
    NECK = 2
    HEAD = 3
    SHOULDER_LEFT = 4
    ELBOW_LEFT = 5
    WRIST_LEFT = 6
    HAND_LEFT = 7
    SHOULDER_RIGHT = 8
    ELBOW_RIGHT = 9
    WRIST_RIGHT = 10
    HAND_RIGHT = 11
    HIP_LEFT = 12
    KNEE_LEFT = 13
    ANKLE_LEFT = 14
    FOOT_LEFT = 15
    HIP_RIGHT = 16
    KNEE_RIGHT = 17
    ANKLE_RIGHT = 18
    FOOT_RIGHT = 19
    SPINE_SHOULDER = 20
    HAND_TIP_LEFT = 21
    THUMB_LEFT = 22
    HAND_TIP_RIGHT = 23
    THUMB_RIGHT = 24

    @property
    def opposite(self) -> Joint:
        """The same joint on the other side of the body."""
        stem, _, side = self.name.rpartition("_")
        other = {"LEFT": "RIGHT", "RIGHT": "LEFT"}.get(side)
        return Joint[f"{stem}_{other}"] if other else self


N_JOINTS = len(Joint)
_PARENTS = (0, 0, 20, 2, 20, 4, 5, 6, 20, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18, 1, 7, 6, 11, 10)
BONES = tuple((Joint(_PARENTS[joint]), joint) for joint in Joint if joint != Joint.SPINE_BASE)
WRISTS = [Joint.WRIST_LEFT, Joint.WRIST_RIGHT]
PALMS = [Joint.HAND_LEFT, Joint.HAND_RIGHT]
SHOULDERS = [Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT]
HIPS = [Joint.HIP_LEFT, Joint.HIP_RIGHT]
BUST = [Joint.HEAD, Joint.NECK, Joint.SPINE_SHOULDER, *SHOULDERS]
"""What a camera sees of someone at a desk, besides their hands."""
OF_HANDS = [
    [Joint[f"{part}_{side}"] for part in ("WRIST", "HAND", "HAND_TIP", "THUMB")]
    for side in ("LEFT", "RIGHT")
]
"""The joints of the left hand, then those of the right."""
ARMS = [[Joint.ELBOW_LEFT, *OF_HANDS[0]], [Joint.ELBOW_RIGHT, *OF_HANDS[1]]]
_BEYOND_HANDS = [joint for joint in Joint if joint not in OF_HANDS[0] + OF_HANDS[1]]
_FINGERS_SHAPE = (2, N_FINGER_POINTS, 3)


def _cleaned(points: ArrayLike, n_axes: int, end: tuple[int, ...] = (N_JOINTS, 3)) -> Floats:
    """A read-only copy in which infinite, partial and all-zero joints are untracked."""
    cleaned = np.array(points, dtype=np.float64, order="C")
    if cleaned.ndim != n_axes or cleaned.shape[-len(end) :] != end:
        raise ValueError(f"expected {n_axes} axes ending in {end}, got {cleaned.shape}")
    # Several times faster than `max` over so short an axis.
    sizes = np.abs(cleaned)
    reach = np.maximum(np.maximum(sizes[..., 0], sizes[..., 1]), sizes[..., 2])
    cleaned[~((reach > 0) & (reach < MAX_COORDINATE))] = np.nan
    cleaned.flags.writeable = False
    return cleaned


def _settle(holder: Body | Take, n_axes: int) -> None:
    """Clean the points of a new body or take, and make its joints, fingers and rig agree."""
    points, rig = _cleaned(holder.points, n_axes), holder.rig
    vars(holder)["points"] = points
    if holder.fingers is None and not rig.has_fingers:
        return
    shape = (*points.shape[:-2], *_FINGERS_SHAPE)
    given = np.full(shape, np.nan) if holder.fingers is None else holder.fingers
    points, fingers = points.copy(), _cleaned(given, n_axes + 1, shape).copy()
    if not rig.has_fingers:
        rig = HANDS if np.isnan(points[..., _BEYOND_HANDS, 0]).all() else BODY_WITH_FINGERS
    # A hand and its arm share one wrist, so the hand is moved to where the arm ends.
    wrists, own = points[..., WRISTS, :], fingers[..., Finger.WRIST, :]
    fingers += np.nan_to_num(wrists - own)[..., np.newaxis, :]
    points[..., WRISTS, :] = wrists = np.where(np.isnan(wrists), own, wrists)
    is_seen = ~np.isnan(fingers[..., 1:, :]).all(axis=-2)
    fingers[..., Finger.WRIST, :] = np.where(is_seen, wrists, np.nan)
    palms, centres = points[..., PALMS, :], (wrists + 2 * fingers[..., KNUCKLES, :].mean(-2)) / 3
    points[..., PALMS, :] = np.where(np.isnan(palms), centres, palms)
    points.flags.writeable = fingers.flags.writeable = False
    vars(holder).update(points=points, fingers=fingers, rig=rig)


@dataclass(frozen=True, eq=False)
class Body:
    """One person at one moment.

    Attributes
    ----------
    points : ndarray of shape (25, 3)
        Indexed by `Joint`.
    id : int
        Stays the same while the sensor follows the person.
    hands : (HandState, HandState)
        Left, then right. One that is left unknown is read from the fingers.
    inferred : frozenset of Joint
        Joints whose position the sensor guessed rather than saw.
    fingers : ndarray of shape (2, 21, 3), or None
        The left hand, then the right, indexed by `Finger`. NaN for a hand that is out of view, and
        None from a source that tracks no fingers. They supply a wrist or hand that `points` lacks.
    rig : Rig
        What this holds. Given fingers, it is worked out: hands alone, or a body with fingers.
    """

    points: Floats
    id: int = 0
    hands: tuple[HandState, HandState] = (HandState.UNKNOWN, HandState.UNKNOWN)
    inferred: frozenset[Joint] = frozenset()
    fingers: Floats | None = None
    rig: Rig = UNSTATED

    def __post_init__(self) -> None:
        _settle(self, 2)
        if self.fingers is not None:
            vars(self)["hands"] = _hand_states(self.hands, self.fingers)

    @property
    def at_desk(self) -> bool:
        """Whether this person is followed by their hands, with no arms or trunk."""
        if self.fingers is None:
            return False
        return self.rig == HANDS or math.isnan(self.points[Joint.SHOULDER_LEFT, 0])


def _hand_states(told: tuple[HandState, ...], fingers: Floats) -> tuple[HandState, ...]:
    return tuple(
        state or state_of(hand) for state, hand in zip(told, fingers.tolist(), strict=True)
    )


def body_over(
    points: Floats,
    id: int,
    hands: tuple[HandState, ...],
    inferred: frozenset[Joint],
    fingers: Floats | None = None,
    rig: Rig = UNSTATED,
) -> Body:
    """A body that shares read-only points which are clean already. It costs a tenth of `Body`."""
    body = object.__new__(Body)
    if fingers is not None:
        hands = _hand_states(hands, fingers)
    vars(body).update(
        points=points, id=id, hands=hands, inferred=inferred, fingers=fingers, rig=rig
    )
    return body


@dataclass(frozen=True, eq=False)
class Frame:
    """Everyone in view at one moment. `time` is in seconds on the source's own clock."""

    time: float
    bodies: tuple[Body, ...] = ()


@dataclass(frozen=True, eq=False)
class Take:
    """One person's movement over a stretch of time.

    Attributes
    ----------
    points : ndarray of shape (n_frames, 25, 3)
    times : ndarray of shape (n_frames,), or None
        In seconds. None where the true speed is unknown.
    fingers : ndarray of shape (n_frames, 2, 21, 3), or None
    rig : Rig
        Both as in `Body`.
    """

    points: Floats
    times: Floats | None = None
    fingers: Floats | None = None
    rig: Rig = UNSTATED

    def __post_init__(self) -> None:
        _settle(self, 3)
        if self.times is not None:
            times = np.array(self.times, dtype=np.float64)
            if times.shape != (len(self),):
                raise ValueError(f"expected {len(self)} times, got shape {times.shape}")
            times.flags.writeable = False
            object.__setattr__(self, "times", times)

    @classmethod
    def of_joints(
        cls, joints: Sequence[Joint], points: ArrayLike, times: Floats | None = None
    ) -> Take:
        """Build a take from `points` of shape (n_frames, len(joints), 3)."""
        given = np.asarray(points, dtype=np.float64)
        whole = np.full((len(given), N_JOINTS, 3), np.nan)
        whole[:, list(joints)] = given
        return cls(whole, times)

    @classmethod
    def of_bodies(cls, moments: Iterable[tuple[float, Body | None]]) -> Take:
        """Build a take from (time, body) pairs; None stands for nobody in view."""
        return cls.of_all_points(moments).hands_or_head()

    @classmethod
    def of_all_points(cls, moments: Iterable[tuple[float, Body | None]]) -> Take:
        """The same without `hands_or_head`, for a recording."""
        pairs = list(moments)
        points = np.full((len(pairs), N_JOINTS, 3), np.nan)
        rigs = {body.rig for _, body in pairs if body is not None}
        has_fingers = any(rig.has_fingers for rig in rigs)
        fingers = np.full((len(pairs), *_FINGERS_SHAPE), np.nan) if has_fingers else None
        for row, (_, body) in enumerate(pairs):
            if body is not None:
                points[row] = body.points
                if fingers is not None and body.fingers is not None:
                    fingers[row] = body.fingers
        times = np.array([time for time, _ in pairs])
        return cls(points, times, fingers, rigs.pop() if len(rigs) == 1 else UNSTATED)

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, frames: slice | NDArray[np.intp] | NDArray[np.bool_]) -> Take:
        times, fingers = (None if it is None else it[frames] for it in (self.times, self.fingers))
        return Take(self.points[frames], times, fingers, self.rig)

    @property
    def clock(self) -> Floats:
        """The time of each frame, at `DEFAULT_FPS` where none was recorded."""
        return np.arange(len(self)) / DEFAULT_FPS if self.times is None else self.times

    @property
    def tracked(self) -> NDArray[np.bool_]:
        """Whether each joint is tracked in each frame, of shape (n_frames, 25)."""
        return ~np.isnan(self.points[..., 0])

    @property
    def joints(self) -> tuple[Joint, ...]:
        """The joints that are tracked in at least one frame."""
        return tuple(map(Joint, np.flatnonzero(self.tracked.any(axis=0)).tolist()))

    @property
    def filled(self) -> Floats:
        """`points`, with an untracked joint at its last position, or else at its first."""
        tracked = self.tracked
        if (tracked == tracked[:1]).all():
            return np.array(self.points)
        rows = np.where(tracked, np.arange(len(self))[:, None], tracked.argmax(axis=0))
        return self.points[np.maximum.accumulate(rows), np.arange(N_JOINTS)]

    def hands_or_head(self) -> Take:
        """A take made at a desk is of the hands if any is seen, and else of the head.

        There the head is reported only to tell that the person is present. It is no part of a
        gesture of the hands, which must work with no face in view.
        """
        if self.rig != HANDS or np.isnan(self.points[:, _BEYOND_HANDS, 0]).all():
            return self
        if np.isnan(self.points[:, WRISTS, 0]).all():
            return Take(self.points, self.times, rig=BODY)
        points = self.points.copy()
        points[:, _BEYOND_HANDS] = np.nan
        return Take(points, self.times, self.fingers, HANDS)

    def between(self, start: float, end: float) -> Take:
        """The frames from `start` to `end` on this take's clock, both included."""
        clock = self.clock
        return self[np.searchsorted(clock, start) : np.searchsorted(clock, end, side="right")]

    def held(self, before_s: float, after_s: float) -> Take:
        """The take with its first frame held for a while before it, and its last after it."""
        before, after = (
            np.arange(1, round(seconds * DEFAULT_FPS)) / DEFAULT_FPS
            for seconds in (before_s, after_s)
        )
        rows, clock = np.pad(np.arange(len(self)), (len(before), len(after)), "edge"), self.clock
        return replace(self[rows], times=np.r_[clock[0] - before[::-1], clock, clock[-1] + after])

    def frames(self) -> Iterator[Frame]:
        """The take as a stream with one person in it."""
        seen, unknown = self.tracked.sum(axis=1) > 0, (HandState.UNKNOWN, HandState.UNKNOWN)
        for row, time in enumerate(self.clock.tolist()):
            fingers = None if self.fingers is None else self.fingers[row]
            body = body_over(self.points[row], 0, unknown, frozenset(), fingers, self.rig)
            yield Frame(time, (body,) if seen[row] else ())
