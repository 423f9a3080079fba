"""A dial: a path that is shown once, from its lowest setting to its highest, and then followed."""

import math
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from kinegest import rig
from kinegest.errors import KinegestError
from kinegest.skeleton import HIPS, N_JOINTS, SHOULDERS, WRISTS, Body, Floats, Joint, Take
from kinegest.values.finger_dial import FINGERS, FingerDialReader
from kinegest.values.person import Person
from kinegest.values.reach import HANDS, LIMBS, Point, Reach, clamped

MIN_TRAVEL = 0.08
"""The least that a limb must travel in a take. Less could be the sensor's noise."""

# Tuned on half of the people of `benchmarks/dials.py`. Lengths are in arm lengths, about 0.6 m.
_PARTS = (*HANDS, "head", "knee_left", "knee_right", "foot_left", "foot_right", FINGERS)
_ARM_AT_REST = 0.3
"""The fingers can be the dial only where no limb travels further than this."""
_FINGERS_MOVE = 0.15
"""The fingers must travel this far to be the dial."""
_NOBODY = Body(np.full((N_JOINTS, 3), np.nan))
_N_POINTS = 32
_MOVING_SHARE = 0.5
"""A limb is part of the dial if it travels this share of what the busiest one does."""
_LEANING_SHARE = 0.75
"""Where the head travels this share, the dial is a lean, and the head alone counts."""
_SEEN_SHARE = 0.75
"""A limb counts only if it is seen in this share of a take."""
_RETURNED_SHARE = 0.75
"""A take that ends nearer its start than this share of its extent has a way back, which is cut."""
_STRIDE_SHARE = 0.15
"""A path is measured in strides of this share of its extent, so that noise adds no length."""
_END_SHARE = 0.02
"""This much of each end counts as the end, so that 0 and 1 are easy to reach."""
_NEAR = 0.15
"""How near the path a limb picks the dial up. Larger turns it by accident more often."""
_NEAR_SHARE = 0.25
"""This share of the path's extent is added to `_NEAR`."""
_LET_GO = 1.3
"""A limb lets go this many times as far from the path as it picks up."""
_TREND_S = 0.1
"""The time over which a limb's direction is judged."""
_LEAVING_PER_S = 0.3
"""A limb is leaving when it moves away from the path at least this fast."""
_LEAVING_SLOPE = 0.7
"""A leaving limb moves away by at least this share of its travel along the path."""
_FALLING_PER_S = 1.0
"""Hands that fall faster are taken to be going to rest. Higher drags the dial further with them."""
_RESTING_DROP = 0.72
"""Hands this far below their shoulders are at rest."""
_PICK_UP = 0.05
"""How near to its setting a dial is picked up. Larger is easier, and makes it jump."""
_SMALL_CHANGE = 0.02
_SMOOTHING_S = 0.3
"""A change well under `_SMALL_CHANGE` takes this long to be followed; a larger one, no time."""


@dataclass(frozen=True, eq=False)
class Dial:
    """The limbs that moved, and their `path` of shape (n_points, 3 * n_limbs) in even steps."""

    limbs: tuple[str, ...]
    path: Floats
    at_desk: bool = False
    """Its takes had hands with no body."""

    @classmethod
    def learn(cls, takes: Sequence[Take]) -> Self:
        """The mean path of the takes, less stillness and any way back. Raises `KinegestError`."""
        tracks = [limb_tracks(take) for take in takes]
        travels = {
            limb: float(np.mean([_from_start(each[limb]).max() for each in tracks]))
            for limb in _PARTS
            if tracks and all(limb in each for each in tracks)
        }
        if not travels:
            raise KinegestError(
                "a dial needs takes that show both shoulders and the limb that moves, "
                "or a hand with its fingers. Teach it in full view."
            )
        furthest = max(travels.values())
        if furthest < MIN_TRAVEL:
            raise KinegestError(
                "nothing moves in it. Move an arm, a leg, the upper body or the fingers from "
                "the lowest setting to the highest."
            )
        limbs = tuple(limb for limb in travels if travels[limb] >= _MOVING_SHARE * furthest)
        if travels.get("head", 0.0) >= _LEANING_SHARE * furthest:
            # In a lean or a bow the arms only dangle, and never twice alike.
            limbs = ("head",)
        paths = [_outward_path(np.hstack([each[limb] for limb in limbs])) for each in tracks]
        path = np.mean(paths, axis=0)
        if _from_start(path).max() < _MOVING_SHARE * max(_from_start(p).max() for p in paths):
            raise KinegestError(
                "its takes go different ways. Keep those from the lowest setting to the highest."
            )
        return cls(limbs, path, all(take.rig == rig.HANDS for take in takes))

    @property
    def needs_fingers(self) -> bool:
        return FINGERS in self.limbs

    def is_served_by(self, joints: Collection[Joint]) -> bool:
        """Whether a recording with only these joints can turn it."""
        if self.needs_fingers:
            return any(wrist in joints for wrist in WRISTS)
        needed = set() if self.at_desk else set(SHOULDERS)
        if not {*HANDS, "head"}.issuperset(self.limbs):
            needed |= set(HIPS)
        seen = set(joints)
        return needed <= seen and all(seen.intersection(LIMBS[each].joints) for each in self.limbs)

    @cached_property
    def near(self) -> float:
        extent = float(_from_start(self.path).max())
        return _NEAR * math.sqrt(len(self.limbs)) + _NEAR_SHARE * extent

    def locate(self, pose: Sequence[float]) -> tuple[float, float]:
        """The share of the path at its point nearest to a pose, and how far off the pose is."""
        points = self._points
        gaps = [*map(math.dist, repeat(pose), points)]
        nearest, last = gaps.index(min(gaps)), len(points) - 1
        goes_back = nearest == last or (nearest > 0 and gaps[nearest - 1] < gaps[nearest + 1])
        first = nearest - goes_back
        # The foot of the perpendicular on that step, from the three sides of the triangle.
        step = max(math.dist(points[first], points[first + 1]), 1e-9)
        along = (gaps[first] ** 2 - gaps[first + 1] ** 2 + step**2) / (2 * step)
        made = (first + clamped(along / step)) / last
        return clamped((made - _END_SHARE) / (1 - 2 * _END_SHARE)), gaps[nearest]

    @cached_property
    def _points(self) -> list[tuple[float, ...]]:
        """For so few points, plain Python is several times quicker than NumPy."""
        return [*map(tuple, self.path.tolist())]

    @cached_property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.path, axis=0), axis=1).sum())


def why_no_dial(takes: Sequence[Take]) -> str | None:
    try:
        Dial.learn(takes)
    except KinegestError as error:
        return str(error)
    return None


class Turning:
    """One person's setting of a dial, and whether they are turning it.

    The dial stays as it is while the limbs leave its path or fall to rest. Once it has been let
    go, it is picked up where the limbs come to its setting, so that it never jumps.
    One that `follows` is never let go: it is at the point of its path that is nearest to the limbs.
    """

    def __init__(self, dial: Dial, setting: float | None = None, follows: bool = False) -> None:
        self.dial, self.setting, self.held, self._follows = dial, setting, False, follows
        self._trend: deque[tuple[float, float, float, float]] = deque()
        self._of_hands = all(limb in HANDS for limb in dial.limbs)
        self._falling = False
        self._hand = FingerDialReader()

    def let_go(self) -> None:
        self.held = self._falling = False
        self._trend.clear()

    def step(self, person: Person) -> float | None:
        """The setting; None before the dial is first picked up, and while its limbs are unseen."""
        pose: tuple[float, ...] = ()
        for limb in self.dial.limbs:
            place = self._hand.place(person.body) if limb == FINGERS else person.reach.place(limb)
            if place is None:
                self.let_go()
                return None
            pose += place
        made, off = self.dial.locate(pose)
        if self._follows:
            self._approach(made, person.step_s)
            return self.setting
        height = max(pose[1::3])
        trend = self._trend
        last_made = trend[-1][1] if trend else made
        trend.append((person.time, made, off, height))
        while len(trend) > 2 and trend[1][0] <= person.time - _TREND_S + 1e-3:
            trend.popleft()
        resting = self._of_hands and height < -_RESTING_DROP
        if not self.held:
            self.held = off < self.dial.near and not resting and self._meets(last_made, made)
        if self.held:
            self._turn(person, made, off, resting)
        return self.setting

    def _meets(self, last_made: float, made: float) -> bool:
        low, high = sorted((last_made, made))
        return self.setting is None or low - _PICK_UP <= self.setting <= high + _PICK_UP

    def _turn(self, person: Person, made: float, off: float, resting: bool) -> None:
        then, made_then, off_then, height_then = self._trend[0]
        now, _, _, height = self._trend[-1]
        span_s, advance = now - then, (made - made_then) * self.dial.length
        # A fall goes on until the hands stop, since it slows down as it nears rest.
        limit = _FALLING_PER_S * span_s * (0.3 if self._falling else 1.0)
        self._falling = self._of_hands and advance <= 0 and height_then - height > limit
        leaving = off - off_then > max(_LEAVING_PER_S * span_s, _LEAVING_SLOPE * abs(advance))
        if off > _LET_GO * self.dial.near or (resting and (self._falling or leaving)):
            self.held = self._falling = False
        elif self.setting is None or not (leaving or self._falling):
            self._approach(made, person.step_s)

    def _approach(self, made: float, step_s: float) -> None:
        setting = made if self.setting is None else self.setting
        gap = made - setting
        turn = step_s / _SMOOTHING_S * (1 + (gap / _SMALL_CHANGE) ** 2)
        is_at_end = made in (0.0, 1.0) and abs(gap) < _SMALL_CHANGE
        self.setting = made if is_at_end else setting + gap * turn / (1 + turn)


def limb_tracks(take: Take) -> dict[str, Floats]:
    """The smoothed track, of shape (n_frames, 3), of each limb that a take shows well enough."""
    reach, hand = Reach(), FingerDialReader()
    places: dict[str, list[Point]] = {limb: [] for limb in _PARTS}
    for frame in take.frames():
        (body,) = frame.bodies or (_NOBODY,)
        reach.see(body)
        for limb, track in places.items():
            place = hand.place(body) if limb == FINGERS else reach.place(limb)
            track.append(place or (math.nan,) * 3)
    tracks = {}
    for limb, track in places.items():
        rows = np.array(track).reshape(-1, 3)
        seen = np.flatnonzero(~np.isnan(rows[:, 0]))
        if len(seen) >= max(_SEEN_SHARE * len(rows), 2):
            frames = np.arange(-1, len(rows) + 1)
            filled = np.column_stack([np.interp(frames, seen, axis[seen]) for axis in rows.T])
            tracks[limb] = np.median([filled[:-2], filled[1:-1], filled[2:]], axis=0)
    fingers = tracks.pop(FINGERS, None)
    if fingers is None:
        return tracks
    of_fingers = _from_start(fingers).max()
    of_limbs = max((_from_start(each).max() for each in tracks.values()), default=0.0)
    if take.rig == rig.HANDS:
        is_of_fingers = of_fingers > of_limbs
    else:
        is_of_fingers = not tracks or (of_limbs <= _ARM_AT_REST and of_fingers > _FINGERS_MOVE)
    return {FINGERS: fingers} if is_of_fingers else tracks


def _from_start(track: Floats) -> Floats:
    return np.linalg.norm(track - track[0], axis=1)


def _outward_path(track: Floats) -> Floats:
    """A track up to its furthest point, in `_N_POINTS` steps of equal length."""
    away = _from_start(track)
    extent = float(away.max())
    if away[-1] < _RETURNED_SHARE * extent:
        track = track[: int(away.argmax()) + 1]
    corners = [track[0]]
    for pose in track[1:]:
        if math.dist(pose, corners[-1]) > _STRIDE_SHARE * extent:
            corners.append(pose)
    if len(corners) > 1 and math.dist(track[-1], corners[-1]) < _STRIDE_SHARE * extent / 2:
        corners.pop()
    path = np.array([*corners, track[-1]])
    lengths = np.cumsum([0.0, *np.linalg.norm(np.diff(path, axis=0), axis=1)])
    marks = np.linspace(0.0, lengths[-1], _N_POINTS)
    return np.column_stack([np.interp(marks, lengths, axis) for axis in path.T])
