"""What an exercise's takes teach: its way out, by which every repetition is measured."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from kinegest.gesture import Gesture, GestureSettings
from kinegest.limits import SMALLEST_MOVEMENT_M
from kinegest.recognition.candidate import Hand
from kinegest.recognition.preprocessing.layout import HIP, RIGHT, Layout
from kinegest.recognition.preprocessing.track import HZ, forward_clock, track_of
from kinegest.recognition.repetitions.angles import ranges_of
from kinegest.recognition.repetitions.excursion import (
    BACK_SHARE,
    Excursion,
    evenly_paced,
    excursion_around,
    foot_of,
    there_and_back,
)
from kinegest.skeleton import Floats, Take

N_SEGMENTS = 4
"""A way out is so many straight pieces. More follow an arc better, and the sensor's jitter too."""
SAME_WAY_COSINE = 0.7
"""Takes that go less alike, such as with the other leg, each get a course of their own."""
MOVES_MOST = 0.5
"""A joint or a hand is reported if it moves this share of what the busiest one does."""
TOP_PERCENTILE = 78
"""Of the far half of a repetition, this is its depth. Lower makes a hold seem deeper."""
MAX_JOINTS = 4
LEAST_RANGE_DEG = 8.0
"""A joint that moves less in the takes is not reported. Lower reports a sensor's drift."""
_USUAL = GestureSettings(exercise=True)


@dataclass(frozen=True, eq=False)
class Course:
    """One way of going out. Poses are a track's, flat: of shape (n, 3 * n_joints).

    Attributes
    ----------
    view : ndarray of shape (3 * n_joints, 3 * n_joints)
        Turns poses into what is measured: see `_view_of`.
    corners : ndarray of shape (N_SEGMENTS + 1, 3 * n_joints)
        The way out as poses, from zeros at its start to the taught depth.
    moving_s : float
        How long the takes are, without their holds.
    joints : tuple of str
        Those that move most, the busiest first.
    mirror : ndarray or None
        For the course of the side that was not taught: what swaps the sides of a pose.
    """

    view: Floats
    corners: Floats
    moving_s: float
    joints: tuple[str, ...]
    hand: Hand
    mirror: Floats | None = None

    @cached_property
    def direction(self) -> Floats:
        """A pose times this is its level, which rises by 1 from the start to the taught depth."""
        far = self.corners[-1] @ self.view
        return np.asarray(self.view @ far / (far @ far + 1e-12))

    @cached_property
    def taught_path(self) -> Floats:
        return self.lead_path(np.r_[self.corners, self.corners[-2::-1]])

    def lead_path(self, poses: Floats) -> Floats:
        """Where the joint that moves most in the takes goes from the first pose, as (n, 3)."""
        lead = int(_reaches(self.corners[-1] @ self.view).argmax())
        return (poses - poses[0]) @ self.view[:, 3 * lead : 3 * lead + 3]

    def length_of(self, poses: Floats) -> float:
        """How far their busiest joint goes out and back, as along an arc."""
        return math.pi * float(_reaches((poses - poses[0]) @ self.view).max())

    @cached_property
    def _segments(self) -> tuple[Floats, Floats, Floats]:
        """The start and the step of each, as measured, and the depth at each corner."""
        corners = self.corners @ self.view
        steps = np.diff(corners, axis=0)
        reached = np.cumsum([0, *np.linalg.norm(steps, axis=1) + 1e-9])
        return corners[:-1], steps, reached / reached[-1]

    def depths(self, moves: Floats) -> Floats:
        """How far along the way out each move from the start is. Both ends go on straight."""
        starts, steps, reached = self._segments
        offsets = (moves @ self.view)[:, None] - starts
        along = (offsets * steps).sum(axis=2) / ((steps**2).sum(axis=1) + 1e-12)
        along[:, 1:] = np.maximum(along[:, 1:], 0)
        along[:, :-1] = np.minimum(along[:, :-1], 1)
        nearest = ((offsets - along[..., None] * steps) ** 2).sum(axis=2).argmin(axis=1)
        return reached[nearest] + along[np.arange(len(moves)), nearest] * np.diff(reached)[nearest]

    def as_taught(self, poses: Floats, depth: float) -> Floats:
        """The poses at the takes' depth and on their side. What is off course is scaled too."""
        moves = poses - poses[0]
        depths = self.depths(moves)
        faults = (moves - self._moves_to(depths)) / min(depth, 1.0)
        whole = poses[0] + self._moves_to(depths / depth) + faults
        return whole if self.mirror is None else whole @ self.mirror

    def mirrored(self, mirror: Floats) -> "Course":
        joints, hand = tuple(map(_other_side, self.joints)), _other_side(self.hand)
        view = mirror @ self.view @ mirror
        return Course(view, self.corners @ mirror, self.moving_s, joints, hand, mirror)

    def depth_of(self, poses: Floats) -> float:
        """How far they go from the first of them."""
        return _top(self.depths(poses - poses[0]))

    def figures(
        self, raw: Floats, tracked: NDArray[np.bool_], excursion: Excursion, depth: float
    ) -> dict[str, Any]:
        """The fields of `Detection` that describe a repetition. `raw` is unsmoothed."""
        ticks = excursion.without_hold()
        ranges = ranges_of(raw[ticks], tracked) if self.joints else {}
        return {
            "duration_s": round((excursion.end - excursion.start) / HZ, 2),
            "depth": round(depth, 2),
            "hold_s": round(excursion.hold_ticks / HZ, 1),
            "range_deg": {name: round(ranges[name], 1) for name in self.joints if name in ranges},
        }

    def _moves_to(self, depths: Floats) -> Floats:
        reached = self._segments[2]
        segment = np.clip(np.searchsorted(reached, depths) - 1, 0, N_SEGMENTS - 1)
        along = (depths - reached[segment]) / np.diff(reached)[segment]
        return self.corners[segment] + along[:, None] * np.diff(self.corners, axis=0)[segment]


class Showing:
    """A take, and its largest excursion.

    Attributes
    ----------
    comes_back, is_back : bool
        Whether it has a way back, and whether that ends within the take.
    """

    def __init__(
        self, take: Take, settings: GestureSettings = _USUAL, layout: Layout | None = None
    ) -> None:
        layout = layout or Layout.for_tracking([take])
        track = track_of(take, layout, keep_frame=True)
        self.poses, self.raw = track.poses[: track.n_ticks], track.raw[: track.n_ticks]
        self.tracked = track.tracked
        self.view = _view_of(layout, self.tracked, settings)
        moves = (self.poses - self.poses[0]) @ self.view
        self.peak = int(np.linalg.norm(moves, axis=1).argmax())
        self.far = moves[self.peak]
        self.levels = levels = moves @ self.far / (self.far @ self.far + 1e-12)
        self.comes_back = bool(levels[self.peak :].min() <= 1 - BACK_SHARE)
        self.is_back = (
            foot_of(1 - levels[self.peak : int(np.ptp(take.clock) * HZ)], 1.0) is not None
        )
        self.excursion = excursion_around(levels, self.peak, 1.0)

    @property
    def reach_m(self) -> float:
        return float(_reaches(self.far).max())

    @property
    def span_s(self) -> Floats:
        """The start and the end of the excursion, from the take's first frame."""
        return np.array([self.excursion.start, self.excursion.end]) / HZ

    def goes_like(self, other: "Showing") -> bool:
        is_comparable = self.far.shape == other.far.shape
        return is_comparable and _cosine(self.far, other.far) > SAME_WAY_COSINE

    @property
    def moving_ticks(self) -> float:
        own = self.excursion
        out = own.hold_start - own.start
        return out + (own.end - own.hold_end if self.comes_back else out)

    def corners(self) -> Floats:
        first = self.excursion.first_foot
        moves = self.poses[first : self.peak + 1] - self.poses[first]
        away = np.maximum.accumulate(np.linalg.norm(moves @ self.view, axis=1))
        wanted = np.linspace(0, _top(np.linalg.norm(moves @ self.view, axis=1)), N_SEGMENTS + 1)
        return np.column_stack([np.interp(wanted, away, column) for column in moves.T])


def courses_of(gesture: Gesture, layout: Layout) -> list[Course]:
    groups: list[list[Showing]] = []
    for take in gesture.takes:
        each = Showing(take, gesture.settings, layout)
        alike = (group for group in groups if each.goes_like(group[0]))
        if group := next(alike, None):
            group.append(each)
        else:
            groups.append([each])
    courses = [_course_of(group, layout) for group in groups]
    if gesture.settings.either_hand and layout.body_frame:
        for other in [each.mirrored(_mirror_of(layout)) for each in courses]:
            if all(_cosine(other.direction, own.direction) <= SAME_WAY_COSINE for own in courses):
                courses.append(other)
    return courses


def as_scored(exercise: Gesture, layout: Layout) -> Gesture:
    """The exercise for the scorer to learn, in the form in which a repetition is shown to it."""
    settings = structs.replace(exercise.settings, either_hand=False, start_anywhere=False)
    takes = tuple(_as_repetition(take, settings, layout) for take in exercise.takes)
    return Gesture(exercise.name, takes, settings)


def _as_repetition(take: Take, settings: GestureSettings, layout: Layout) -> Take:
    """One way out and back with no hold. A take that does not come back is played backwards."""
    shown = Showing(take, settings, layout)
    first, last = shown.excursion.first_foot, shown.excursion.last_foot
    out = evenly_paced(shown.levels[first : last + 1])
    both = there_and_back(shown.levels[first : last + 1])
    ticks = first + (both if shown.comes_back else np.r_[out, out[::-1]])
    clock = forward_clock(take)
    frames = np.rint(np.interp(ticks / HZ, clock, np.arange(len(take)))).astype(np.intp)
    return replace(take[frames], times=np.arange(len(frames)) / HZ)


def figures_of(take: Take, gesture: Gesture) -> dict[str, Any]:
    """The figures of a take that the user says is one repetition of an exercise."""
    layout = Layout.for_tracking(gesture.takes)
    shown = Showing(take, gesture.settings, layout)
    move = shown.poses[shown.peak] - shown.poses[0]
    course = max(courses_of(gesture, layout), key=lambda each: _cosine(each.direction, move))
    depth = course.depth_of(shown.poses[shown.excursion.first_foot :])
    return course.figures(shown.raw, shown.tracked, shown.excursion, depth)


def why_no_exercise(take: Take, settings: GestureSettings) -> str | None:
    if Showing(take, settings).reach_m >= SMALLEST_MOVEMENT_M / 2:
        return None
    return "no limb that counts moves in it. Show the way out from the starting position."


def _course_of(group: Sequence[Showing], layout: Layout) -> Course:
    corners = np.mean([each.corners() for each in group], axis=0)
    # In the mean of the takes, the jitter of an idle joint has no range.
    poses = corners + np.mean([each.poses[each.excursion.first_foot] for each in group], axis=0)
    usual = ranges_of(poses, group[0].tracked) if layout.body_frame else {}
    least = max(MOVES_MOST * max(usual.values(), default=0), LEAST_RANGE_DEG)
    joints = sorted((name for name in usual if usual[name] >= least), key=lambda name: -usual[name])
    return Course(
        group[0].view,
        corners,
        max(float(np.median([each.moving_ticks for each in group])), 1) / HZ,
        tuple(joints[:MAX_JOINTS]),
        _hand_of(corners[-1] @ group[0].view, layout),
    )


def _view_of(layout: Layout, tracked: NDArray[np.bool_], settings: GestureSettings) -> Floats:
    """Only the tracked joints of the limbs that count, and not where the hips are in the room."""
    view = np.eye(3 * len(layout.joints))
    if layout.body_frame and tracked[[HIP, HIP + RIGHT]].all():
        for axis in (0, 2):
            carried = 3 * np.flatnonzero(~layout.arms) + axis
            view[3 * np.array([[HIP], [HIP + RIGHT]]) + axis, carried] -= 0.5
    return view * np.repeat(tracked & layout.of_limbs(settings.limbs), 3)


def _hand_of(far: Floats, layout: Layout) -> Hand:
    reaches = _reaches(far)
    left, right = (
        slot is not None and reaches[slot] >= MOVES_MOST * reaches.max() for slot in layout.hands
    )
    return "both" if left and right else "left" if left else "right" if right else None


def _mirror_of(layout: Layout) -> Floats:
    """The matrix that swaps the sides of a pose."""
    slots = {joint: slot for slot, joint in enumerate(layout.joints)}
    others = [slots.get(joint.opposite, slot) for joint, slot in slots.items()]
    return np.kron(np.eye(len(others))[others], np.diag([-1.0, 1.0, 1.0]))


def _other_side(name: Any) -> Any:
    """A hand, or the name of a joint's angle."""
    return name and (
        name.replace("left", "right") if "left" in name else name.replace("right", "left")
    )


def _reaches(moves: Floats) -> Floats:
    """How far each joint is moved."""
    return np.asarray(np.linalg.norm(moves.reshape(-1, 3), axis=1))


def _top(values: Floats) -> float:
    """Nearly the largest, so that neither a leap of the tracker nor a long hold's jitter adds."""
    return float(
        np.percentile(values[values >= values.max() - abs(values.max()) / 2], TOP_PERCENTILE)
    )


def _cosine(one: Floats, other: Floats) -> float:
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-12))
