"""From a sensor's joints to poses: cleaned, seen from the body, and 30 to the second.

A pose holds x, y and z of each joint of a layout. In the *body frame*, it does not matter where a
person stands, how they are turned or how tall they are. The arms are measured from the chest. The
other joints also carry the chest's own travel, so that a duck or a step is part of a gesture.
"""

import math
from collections.abc import Collection
from functools import cache

import numpy as np

from kinegest.limits import MAX_GAP_S
from kinegest.recognition.compiled import compiled, record_type
from kinegest.recognition.preprocessing.layout import BODY, Layout
from kinegest.skeleton import N_JOINTS, Floats, Joint, Take

HZ = 30
"""The ticks in a second. Every source is resampled to these, so its own rate does not matter."""
RING = 2048
"""How many ticks a stream's track remembers: a power of two."""
ARM_M = 0.6
"""Every body is scaled to this length of arm, which is known with or without the hips."""
SHOULDERS_M = 0.34
SMOOTHING_S = 0.07
"""Longer hides more of a sensor's jitter, and delays every gesture as much."""
UNANCHORED, FROM_HEAD, FROM_SHOULDERS = range(3)
"""What the body frame hangs on. Unanchored joints are as the sensor saw them."""

_TURNING_S = 2.0
"""How long the body frame takes to follow someone who turns. Shorter hides a twist."""
_MEASURING_S = 8.0
"""The same for the sensor's tilt and the body's size. Shorter takes a slow bow for a tilt."""
_FIRST_LOOK_S = 0.25
"""The body frame starts as the mean over this time."""
_NATURAL_LEAN_RADIANS = math.radians(8)
"""People lean this much by themselves. Only what is beyond it is taken for the sensor's tilt."""
_LEAP_M_PER_S = 6.0
"""A joint that is suddenly this fast is left out for a frame. Lower delays a punch."""
_LEAP_OVER_STRIDE = 4.0
"""Sudden means this many times the stride before."""
_BRIDGED_S = 0.4
"""Ticks are interpolated between frames this far apart. Across more, a joint is seen to jump."""
_SETTLING_TICKS = 8
"""A take's last pose is repeated so often, for the smoothing to reach it."""

_AT_REST = {
    "HEAD": (0.0, 0.22, 0.0),
    "SHOULDER": (SHOULDERS_M / 2, 0.0, 0.0),
    "ELBOW": (0.21, -0.29, 0.02),
    "HAND": (0.23, -0.58, -0.06),
    "HIP": (0.09, -0.5, 0.0),
    "KNEE": (0.1, -0.92, 0.0),
    "ANKLE": (0.1, -1.33, 0.0),
}
"""Where a standing adult's joints are from the chest. An untracked joint is put there."""
_HEAD_ABOVE_CHEST_M = _AT_REST["HEAD"][1]
_WRIST_ARM_SHARE = 0.77
"""An arm to its wrist, over one to its hand."""

_HEAD, _LEFT, _RIGHT = int(Joint.HEAD), int(Joint.SHOULDER_LEFT), int(Joint.SHOULDER_RIGHT)
_HIP_LEFT, _HIP_RIGHT = int(Joint.HIP_LEFT), int(Joint.HIP_RIGHT)
_ELBOW, _WRIST, _HAND = 1, 2, 3  # after their shoulder, in the Kinect's numbering
_SEEN_AT, _STRIDE = 3, 4  # after x, y and z of a held joint

_STATE = record_type(
    n_ticks="i8",
    tracked="i8",
    anchor="i8",
    body_frame="?",
    keeps_frame="?",
    began="f8",
    time="f8",
    arm_m="f8",
    pitch="f8",
    facing="f8",
    across=("f8", 3),
    up=("f8", 3),
    chest=("f8", 3),
    travel=("f8", 3),
    held=("f8", (N_JOINTS, 5)),
)
_SLOT = record_type(
    stand_ins=("i8", 3), is_arm="?", rest=("f8", 3), now=("f8", 3), before=("f8", 3), sure_at="f8"
)


class Track:
    """One unbroken stretch of one person's stream. Tick `n` is in row `n % len(poses)`.

    Attributes
    ----------
    raw, poses : ndarray of shape (RING, 3 * n_joints)
        The latest poses, before and after smoothing.
    bearings : ndarray of shape (RING, 2)
        At each tick, the radians by which the body frame is pitched from the sensor's, and how far
        the person is turned away, from 0 to 2.
    anchor : int
        What the body frame hangs on.
    tracked : ndarray of shape (n_joints,)
        Which of the layout's joints are tracked now. `tracked_bits` has a bit for each.
    """

    def __init__(self, layout: Layout = BODY, ring: int = RING) -> None:
        self.layout, self.n_ticks, self.anchor, self.began = layout, 0, UNANCHORED, 0.0
        self.tracked, self.tracked_bits = np.zeros(len(layout.joints), np.bool_), -1
        self.raw, self.poses = np.zeros((2, ring, 3 * len(layout.joints)))
        self.bearings, self.state = np.zeros((ring, 2)), np.zeros(1, _STATE)
        self.state["held"][..., :3], self.state["body_frame"] = np.nan, layout.body_frame
        self._arrays = (self.state, _slots_of(layout).copy(), self.raw, self.poses, self.bearings)

    def push(self, time: float, points: Floats, guessed: Collection[Joint] = ()) -> bool:
        """Take in a frame's joints (25, 3). False if its anchor differs: then start a new track."""
        bits = sum(1 << joint for joint in guessed) if guessed else 0
        return self._note(*_push(self.layout.in_metres(points), time, bits, *self._arrays))

    def keep_frame(self, keeps: bool) -> None:
        """Stop the body frame from turning and tilting, so that a held bow stays a bow."""
        self.state["keeps_frame"] = keeps

    def _note(self, n_ticks: int, tracked_bits: int) -> bool:
        if n_ticks < 0:
            return False
        self.n_ticks = n_ticks
        if tracked_bits != self.tracked_bits:
            self.anchor, self.began = self.state[["anchor", "began"]].item()
            self.tracked = tracked_bits >> np.arange(len(self.tracked)) & 1 > 0
            self.tracked_bits = tracked_bits
        return True

    def serves(self, needed: int) -> bool:
        """Whether the joints are tracked for which `needed` has a bit."""
        return not needed & ~self.tracked_bits

    @property
    def oldest(self) -> int:
        """The first tick that is still remembered."""
        return max(self.n_ticks - len(self.poses), 0)

    def time_of(self, tick: float) -> float:
        return self.began + tick / HZ

    def tick_at(self, time: float) -> int:
        """The nearest tick that is remembered."""
        return min(max(round((time - self.began) * HZ), self.oldest), self.n_ticks - 1)

    def between(self, first: int, last: int) -> Floats:
        """The smoothed poses of some ticks, both included, of shape (n, n_joints, 3)."""
        rows = self.poses.take(np.arange(first, last + 1), axis=0, mode="wrap")
        return rows.reshape(len(rows), -1, 3)

    def path_of(self, joint: int, first: int, last: int) -> Floats:
        """The same for one of the layout's joints, of shape (n, 3). Only an arm's place is kept."""
        path = self.between(first, last)[:, joint].copy()
        return path if self.anchor and self.layout.arms[joint] else path - path[0]


def forward_clock(take: Take) -> Floats:
    """A take's times from 0, mended wherever the sensor's clock stood still, leapt or restarted."""
    steps_s = np.diff(take.clock)
    return np.r_[0.0, np.cumsum(np.where(steps_s > 0, np.minimum(steps_s, MAX_GAP_S), 1 / HZ))]


def track_of(take: Take, layout: Layout = BODY, *, keep_frame: bool = False) -> Track:
    """A whole take, which ends with a moment of stillness. Its ring never wraps."""
    times, points = forward_clock(take), layout.in_metres(take.filled)
    times = np.append(times, times[-1] + np.array([1, _SETTLING_TICKS]) / HZ)
    track = Track(layout, 1 << (int(times[-1] * HZ) + 2).bit_length())
    track.keep_frame(keep_frame)
    track._note(*_push_all(np.concatenate([points, points[[-1, -1]]]), times, *track._arrays))
    return track


def path_of(take: Take, layout: Layout) -> Floats:
    """A take's smoothed poses, of shape (n_ticks, 3 * n_joints)."""
    track = track_of(take, layout)
    return track.poses[: track.n_ticks]


@cache
def rest_of(layout: Layout) -> Floats:
    """A standing adult's joints from the chest, of shape (n_joints, 3)."""
    names = (joint.name.replace("WRIST", "HAND").partition("_") for joint in layout.joints)
    return np.array(
        [
            np.multiply(_AT_REST.get(part, (0, 0, 0)), (-1 if side == "LEFT" else 1, 1, 1))
            for part, _, side in names
        ],
        dtype=np.float64,
    )


@cache
def _slots_of(layout: Layout) -> np.ndarray:
    slots = np.zeros(len(layout.joints), _SLOT)
    slots["stand_ins"], slots["is_arm"] = layout.stand_ins, layout.arms
    slots["rest"], slots["sure_at"] = rest_of(layout), -np.inf
    return slots


@compiled(inline="always")
def _apart(points: Floats, one: int, others: Floats, other: int) -> float:
    total = 0.0
    for axis in range(3):
        total += (points[one, axis] - others[other, axis]) ** 2
    return math.sqrt(total)


@compiled
def _hold(points: Floats, time: float, elapsed_s: float, held: Floats) -> None:
    """A joint that is untracked, or leaps for one frame, stays put."""
    for joint in range(N_JOINTS):
        if math.isnan(points[joint, 0]):
            if time - held[joint, _SEEN_AT] > MAX_GAP_S:
                held[joint, 0] = math.nan
            continue
        stride = _apart(points, joint, held, joint)
        leaps = stride > max(
            _LEAP_M_PER_S * max(elapsed_s, 1 / HZ), _LEAP_OVER_STRIDE * held[joint, _STRIDE]
        )
        held[joint, _SEEN_AT], held[joint, _STRIDE] = time, math.inf if leaps else stride
        if math.isnan(stride):
            held[joint, _STRIDE] = 0.0
        if not leaps:
            for axis in range(3):
                held[joint, axis] = points[joint, axis]


@compiled
def _arm_m(held: Floats) -> float:
    total, count = 0.0, 0
    for shoulder in (_LEFT, _RIGHT):
        elbow = shoulder + _ELBOW
        forearm = _apart(held, elbow, held, shoulder + _HAND)
        if math.isnan(forearm):
            forearm = _apart(held, elbow, held, shoulder + _WRIST) / _WRIST_ARM_SHARE
        length = _apart(held, shoulder, held, elbow) + forearm
        if length > 0:
            total, count = total + length, count + 1
    return total / count if count else _apart(held, _LEFT, held, _RIGHT) * ARM_M / SHOULDERS_M


@compiled
def _follow_torso(state: np.record, elapsed_s: float, moved: Floats) -> None:
    """Update the body frame, and fill in how far the chest has `moved` since the last frame."""
    held, has_shoulders = state.held, state.anchor == FROM_SHOULDERS
    has_hips = has_shoulders and not math.isnan(held[_HIP_LEFT, 0] + held[_HIP_RIGHT, 0])
    running_s = state.time - state.began + 1 / HZ
    is_new = running_s < _FIRST_LOOK_S + elapsed_s
    turning = min(elapsed_s / (running_s if is_new else _TURNING_S), 1.0)
    tilting = min(elapsed_s / (running_s if is_new else _MEASURING_S), 1.0)
    if state.keeps_frame and not is_new:
        turning = tilting = 0.0
    for axis in range(3):
        across, up = 1.0 * (axis == 0), 1.0 * (axis == 1)
        chest = held[_HEAD, axis] - _HEAD_ABOVE_CHEST_M * up
        if has_shoulders:
            across = held[_RIGHT, axis] - held[_LEFT, axis]
            chest = (held[_RIGHT, axis] + held[_LEFT, axis]) / 2
        if has_hips:
            across += held[_HIP_RIGHT, axis] - held[_HIP_LEFT, axis]
            up = chest - (held[_HIP_RIGHT, axis] + held[_HIP_LEFT, axis]) / 2
        moved[axis] = chest - state.chest[axis] if state.n_ticks else 0.0
        state.chest[axis] = chest
        state.across[axis] += turning * (across - state.across[axis])
        state.up[axis] += tilting * (up - state.up[axis])
    arm_m = _arm_m(held) if has_shoulders else ARM_M
    state.arm_m += (arm_m - state.arm_m) * min(elapsed_s / min(running_s, _MEASURING_S), 1.0)
    lean = math.atan2(state.up[2], state.up[1])
    state.pitch = lean - min(max(lean, -_NATURAL_LEAN_RADIANS), _NATURAL_LEAN_RADIANS)
    if has_shoulders:
        x, z = held[_RIGHT, 0] - held[_LEFT, 0], held[_RIGHT, 2] - held[_LEFT, 2]
        state.facing = 1 - x / (math.hypot(x, z) + 1e-9)


@compiled(inline="always")
def _turned(
    x: float, y: float, z: float, frame: tuple[float, float, float, float, float]
) -> tuple[float, float, float]:
    scale, cos_pitch, sin_pitch, cos_yaw, sin_yaw = frame
    y, z = cos_pitch * y + sin_pitch * z, cos_pitch * z - sin_pitch * y
    return scale * (cos_yaw * x + sin_yaw * z), scale * y, scale * (cos_yaw * z - sin_yaw * x)


@compiled
def _place_joints(state: np.record, slots: np.ndarray, guessed: int, elapsed_s: float) -> int:
    """Put each slot's joint in the body frame. Returns a bit for each that is tracked."""
    held, chest, frame = state.held, state.chest, (1.0, 1.0, 0.0, 1.0, 0.0)
    if state.anchor != UNANCHORED:
        moved = np.empty(3)
        _follow_torso(state, elapsed_s, moved)
        cos, sin = math.cos(state.pitch), math.sin(state.pitch)
        yaw = math.atan2(cos * state.across[2] - sin * state.across[1], state.across[0])
        frame = (ARM_M / max(state.arm_m, 1e-9), cos, sin, math.cos(yaw), math.sin(yaw))
        for axis, step in enumerate(_turned(moved[0], moved[1], moved[2], frame)):
            state.travel[axis] += step
    tracked = 0
    for index in range(len(slots)):
        slot, joint = slots[index], slots[index].stand_ins[0]
        for stand_in in range(1, 3):
            if math.isnan(held[joint, 0]):
                joint = slot.stand_ins[stand_in]
        is_tracked = not math.isnan(held[joint, 0])
        tracked |= int(is_tracked) << index
        x, y, z = held[joint, 0] - chest[0], held[joint, 1] - chest[1], held[joint, 2] - chest[2]
        if not guessed >> joint & 1:
            slot.sure_at = state.time
        # An arm that the tracker has only guessed for long stays where it was.
        is_guessed = slot.is_arm and state.time - slot.sure_at > MAX_GAP_S
        stays = is_guessed and is_tracked and state.tracked >> index & 1
        for axis, place in enumerate(_turned(x, y, z, frame)):
            slot.before[axis] = slot.now[axis]
            if not is_tracked:
                place = slot.rest[axis] * (state.anchor != UNANCHORED)
            if not stays:
                slot.now[axis] = place + state.travel[axis] * (not slot.is_arm)
    return tracked


@compiled
def _push(
    points: Floats,
    time: float,
    guessed: int,
    states: np.ndarray,
    slots: np.ndarray,
    raw: Floats,
    poses: Floats,
    bearings: Floats,
) -> tuple[int, int]:
    """Returns the ticks so far, or -1 if the body frame has another anchor now, and the joints."""
    state, held, mask = states[0], states[0].held, len(poses) - 1
    is_first = state.n_ticks == 0
    elapsed_s = 1 / HZ if is_first else max(time - state.time, 1e-6)
    _hold(points, time, elapsed_s, held)
    anchor = FROM_HEAD * int(state.body_frame and not math.isnan(held[_HEAD, 0]))
    if state.body_frame and _apart(held, _LEFT, held, _RIGHT) > 0:
        anchor = FROM_SHOULDERS
    if is_first:
        state.began, state.anchor = time, anchor
    if anchor != state.anchor:
        return -1, 0
    state.time = time
    tracked = _place_joints(state, slots, guessed, elapsed_s)
    # A joint that comes or goes is given a past in its new place, or it would seem to have leapt.
    for index in range(len(slots)):
        if is_first or (tracked ^ state.tracked) >> index & 1:
            for axis in range(3):
                slots[index].before[axis] = place = slots[index].now[axis]
                for tick in range(max(state.n_ticks - len(poses), -1), state.n_ticks):
                    raw[tick & mask, 3 * index + axis] = place
                    poses[tick & mask, 3 * index + axis] = place
    state.tracked, gain = tracked, 1 - math.exp(-1 / HZ / SMOOTHING_S)
    # A tenth of a tick's grace lets a source of 30 frames a second give one tick each.
    while (time - state.began) * HZ > state.n_ticks - 0.1:
        back = max(time - state.began - state.n_ticks / HZ, 0.0) / elapsed_s
        back = 1.0 * (back > 0.5) if elapsed_s > _BRIDGED_S else back
        row, row_before = state.n_ticks & mask, state.n_ticks - 1 & mask
        for index in range(len(slots)):
            now, before = slots[index].now, slots[index].before
            for axis in range(3):
                at = 3 * index + axis
                raw[row, at] = now[axis] + back * (before[axis] - now[axis])
                poses[row, at] = gain * raw[row, at] + (1 - gain) * poses[row_before, at]
        bearings[row, 0], bearings[row, 1] = state.pitch, state.facing
        state.n_ticks += 1
    return int(state.n_ticks), tracked


@compiled(nogil=True)
def _push_all(
    points: Floats,
    times: Floats,
    states: np.ndarray,
    slots: np.ndarray,
    raw: Floats,
    poses: Floats,
    bearings: Floats,
) -> tuple[int, int]:
    for row in range(len(points)):
        _push(points[row], times[row], 0, states, slots, raw, poses, bearings)
    return int(states[0].n_ticks), int(states[0].tracked)
