"""From an exercise's takes to its courses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from kinegest.errors import KinegestError
from kinegest.gesture import Gesture, GestureSettings
from kinegest.limits import SMALLEST_MOVEMENT_M
from kinegest.recognition.candidate import Hand
from kinegest.recognition.preprocessing.layout import HIP, RIGHT, Layout
from kinegest.recognition.preprocessing.track import HZ, forward_clock, track_of
from kinegest.recognition.repetitions.angles import ranges_of
from kinegest.recognition.repetitions.course import N_SEGMENTS, Course, reaches_of, top_of
from kinegest.recognition.repetitions.excursion import (
    BACK_SHARE,
    evenly_paced,
    excursion_around,
    foot_of,
    there_and_back,
)
from kinegest.skeleton import Floats, Take

SAME_WAY_COSINE = 0.7
"""Takes that go less alike, such as with the other leg, each get a course of their own."""
MOVES_MOST = 0.5
"""A joint or a hand is reported if it moves this share of what the busiest one does."""
LEAST_REACH_M = 0.75 * SMALLEST_MOVEMENT_M
"""A take that moves less is jitter. It is under what a lesson accepts, so none is refused later."""
MAX_JOINTS = 4
LEAST_RANGE_DEG = 8.0
"""A joint that moves less in the takes is not reported. Lower reports a sensor's drift."""
_USUAL = GestureSettings(exercise=True)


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
        return float(reaches_of(self.far).max())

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
        wanted = np.linspace(0, top_of(np.linalg.norm(moves @ self.view, axis=1)), N_SEGMENTS + 1)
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
    for number, take in enumerate(exercise.takes, start=1):
        if reason := why_no_exercise(take, settings):
            raise KinegestError(f"Take {number} of {exercise.name!r} is no exercise: {reason}")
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
    if Showing(take, settings).reach_m >= LEAST_REACH_M:
        return None
    return (
        "no limb that counts moves in it. Check its limbs, or for fingers alone teach a movement "
        "and add that to the plan."
    )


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
    reaches = reaches_of(far)
    left, right = (
        slot is not None and reaches[slot] >= MOVES_MOST * reaches.max() for slot in layout.hands
    )
    return "both" if left and right else "left" if left else "right" if right else None


def _mirror_of(layout: Layout) -> Floats:
    """The matrix that swaps the sides of a pose."""
    slots = {joint: slot for slot, joint in enumerate(layout.joints)}
    others = [slots.get(joint.opposite, slot) for joint, slot in slots.items()]
    return np.kron(np.eye(len(others))[others], np.diag([-1.0, 1.0, 1.0]))


def _cosine(one: Floats, other: Floats) -> float:
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-12))
