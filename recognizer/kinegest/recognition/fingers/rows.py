"""From a hand's points to a *row* that is the same for either hand, of any size, in any place.

A row holds the hand's `SHAPE`: where each fingertip is from its knuckle, seen from the palm, and
the gaps between neighbouring tips. Then comes its `TURN`: where it points and where its palm faces.
Last is its `TRAVEL` since it came into view. Lengths are in fingers, and a left hand is mirrored.
"""

import math
from typing import NamedTuple

import numpy as np

from kinegest.recognition.compiled import compiled
from kinegest.skeleton import DEFAULT_FPS, WRISTS, Floats, Joint, Take

N_SHAPE, N_POSTURE, N_ROW = 19, 25, 28
SHAPE, TURN, TRAVEL = slice(N_SHAPE), slice(N_SHAPE, N_POSTURE), slice(N_POSTURE, N_ROW)
HEIGHT = N_POSTURE + 1
LOST_S = 0.5
"""A hand that is out of view for less than this stays as it was."""
RESTING_SPEED, RAISING_SPEED = 0.65, 5.0
"""In rows a second. A row that changes by 1 is a finger half bent, or a hand moved by 4 cm."""

_TRAVEL_WEIGHT = 2.0
_SMOOTHING_S, _MEASURING_S = 0.05, 1.0
_FIRST_JITTER, _MOST_JITTER, _SLACK = 0.2, 0.5, 1.0
_HANGING_SLOPE, _BENT_BACK = 0.55, -0.4
_LEAST_CHANGE, _LEAST_TURN, _LEAST_TRAVEL = 0.5, 0.8, 0.7
# What a hand alone may travel in a sign, and in a straight line: about 36 and 24 cm.
_WIDEST_SIGN, _LONGEST_SIGN = 9.0, 6.0
_IN_PLACE_M, _RAISED_M, _SETTLED_M_PER_S, _SETTLED_S = 0.12, 0.1, 0.15, 0.3
_SAME_HEIGHT_M, _HELD_OUT_M, _LEG_UP_M = 0.08, 0.3, 0.15
_BOTH_HANDS_SHARE, _SEEN_TOGETHER, _FEWEST_FRAMES, _MARGIN_S = 0.6, 0.7, 4, 0.15

_ELBOW, _WRIST = int(Joint.ELBOW_LEFT), int(Joint.WRIST_LEFT)
_TO_RIGHT = Joint.ELBOW_RIGHT - Joint.ELBOW_LEFT
# A state has the latest three rows as they were measured, the smoothed one, and then these numbers.
_SMOOTH, _NUMBERS = 3, 4
_SEEN_AT, _CAME_AT, _SIZE, _JITTER, _MIRROR, _CENTRE = range(6)


def fresh_hands() -> Floats:
    """What `follow_hand` remembers of one person's hands."""
    state = np.zeros((2, _NUMBERS + 1, N_ROW))
    state[:, _NUMBERS, _SEEN_AT] = -math.inf
    return state


@compiled(inline="always")
def apart(rows: Floats, one: int, other: int) -> float:
    total = 0.0
    for axis in range(rows.shape[1]):
        total += (rows[one, axis] - rows[other, axis]) ** 2
    return math.sqrt(total)


@compiled
def _measure(hand: Floats, mirror: float, row: Floats) -> float:
    """Fill a row, with the knuckles' middle in metres for its travel. Returns a finger's length."""
    palm = np.empty((3, 3))
    across, along, facing = palm[0], palm[1], palm[2]
    length = shared = width = size = 0.0
    for axis in range(3):
        middle = (hand[5, axis] + hand[9, axis] + hand[13, axis] + hand[17, axis]) / 4
        row[N_POSTURE + axis], along[axis] = middle, middle - hand[0, axis]
        across[axis] = hand[5, axis] - hand[17, axis]
        length, shared = length + along[axis] ** 2, shared + along[axis] * across[axis]
    for axis in range(3):
        across[axis] -= along[axis] * shared / (length + 1e-30)
        width += across[axis] ** 2
    if not length * width > 0:
        return math.nan
    for axis in range(3):
        along[axis] /= math.sqrt(length)
        across[axis] /= math.sqrt(width)
    for axis in range(3):
        facing[axis] = mirror * (
            across[axis - 2] * along[axis - 1] - across[axis - 1] * along[axis - 2]
        )
        flip = mirror if axis == 0 else 1.0
        row[N_SHAPE + axis], row[N_SHAPE + 3 + axis] = flip * along[axis], flip * facing[axis]
    for digit in range(5):
        base, tip = 4 * digit + 1, 4 * digit + 4
        bones = apart(hand, base, base + 1) + apart(hand, base + 1, tip - 1)
        bones += apart(hand, tip - 1, tip) + 1e-30
        size += bones / 4 * (digit > 0)
        for way in range(3):
            reach = 0.0
            for axis in range(3):
                reach += (hand[tip, axis] - hand[base, axis]) * palm[way, axis]
            row[3 * digit + way] = reach / bones
    for digit in range(4):
        row[15 + digit] = apart(hand, 4 * digit + 4, 4 * digit + 8) / size
    return size if not math.isnan(row[0]) else math.nan


@compiled
def follow_hand(
    points: Floats, fingers: Floats, side: int, time: float, states: Floats, row: Floats
) -> float:
    """Move a hand's `row` on to a frame. Returns since when it is in view, or NaN if it is not.

    A hand that hangs from its elbow is at rest, and counts as out of view.
    """
    state, mirror = states[side], 2.0 * side - 1
    own, elbow, wrist = state[_NUMBERS], _ELBOW + side * _TO_RIGHT, _WRIST + side * _TO_RIGHT
    hangs = points[elbow, 1] - points[wrist, 1] > _HANGING_SLOPE * apart(points, elbow, wrist)
    elapsed_s = time - own[_SEEN_AT]
    continues = 0 < elapsed_s <= LOST_S
    if not continues:
        own[_MIRROR] = mirror
    size = _measure(fingers[side], own[_MIRROR], state[0])
    # Trackers mistake one hand for the other, which shows in fingers that bend backwards.
    if (state[0, 5] + state[0, 8] + state[0, 11] + state[0, 14]) / 4 < _BENT_BACK:
        own[_MIRROR] *= -1
        _measure(fingers[side], own[_MIRROR], state[0])
    if hangs or math.isnan(size):
        return own[_CAME_AT] if continues else math.nan
    if not continues:
        own[_CAME_AT], own[_SIZE], own[_JITTER], elapsed_s = time, size, _FIRST_JITTER, 0.0
    own[_SEEN_AT] = time
    own[_SIZE] += (size - own[_SIZE]) * elapsed_s / _MEASURING_S
    for axis in range(3):
        stride = (state[0, N_POSTURE + axis] - own[_CENTRE + axis]) * (mirror if axis == 0 else 1)
        own[_CENTRE + axis] = state[0, N_POSTURE + axis]
        travel = state[1, N_POSTURE + axis] + _TRAVEL_WEIGHT * stride / own[_SIZE]
        state[0, N_POSTURE + axis] = travel if continues else 0.0
    gain, roughness, lag = 1 - math.exp(-elapsed_s / _SMOOTHING_S), 0.0, 1e-18
    for axis in range(N_ROW):
        now = state[0, axis]
        if not continues:
            row[axis] = state[1, axis] = state[2, axis] = state[_SMOOTH, axis] = now
        roughness += (now - 2 * state[1, axis] + state[2, axis]) ** 2 / 6
        state[2, axis], state[1, axis] = state[1, axis], now
        state[_SMOOTH, axis] += gain * (now - state[_SMOOTH, axis])
        lag += (state[_SMOOTH, axis] - row[axis]) ** 2
    # The row is dragged along on a slack as long as the source's jitter, so a still hand is still.
    rises = math.sqrt(roughness) > own[_JITTER]
    own[_JITTER] = min(max(own[_JITTER] * (1.08 if rises else 0.9), 0.02), _MOST_JITTER)
    pull = max(0.0, 1 - _SLACK * own[_JITTER] / math.sqrt(lag))
    for axis in range(N_ROW):
        row[axis] += pull * (state[_SMOOTH, axis] - row[axis])
    return own[_CAME_AT]


class Track(NamedTuple):
    """One hand in a take: its `side`, from 0 for the left, and its `rows` in some `frames`."""

    side: int
    frames: np.ndarray
    rows: Floats

    def part(self, rows: slice | np.ndarray) -> "Track":
        return Track(self.side, self.frames[rows], self.rows[rows])

    def extent(self, columns: slice = slice(None)) -> float:
        """How far the hand gets from any of its states, near enough."""
        rows = self.rows[:, columns]
        furthest = rows[np.linalg.norm(rows - rows[0], axis=1).argmax()]
        return float(np.linalg.norm(rows - furthest, axis=1).max())


def tracks_of(take: Take) -> list[Track]:
    """Each hand's longest stretch in view."""
    if take.fingers is None:
        return []
    steps_s = np.diff(take.clock, prepend=take.clock[:1])
    times = np.cumsum(np.where(steps_s > 0, steps_s, 1 / DEFAULT_FPS)).tolist()
    tracks, state = [], fresh_hands()
    for side in np.flatnonzero(~np.isnan(take.fingers[:, :, 0, 0]).all(axis=0)).tolist():
        rows, came_at = np.zeros((len(take), N_ROW)), np.empty(len(take))
        for frame, time in enumerate(times):
            rows[frame] = rows[frame - 1]
            came_at[frame] = follow_hand(
                take.points[frame], take.fingers[frame], side, time, state, rows[frame]
            )
        stays, counts = np.unique(came_at[~np.isnan(came_at)], return_counts=True)
        if counts.max(initial=0) >= min(_FEWEST_FRAMES, len(take)):
            frames = np.flatnonzero(came_at == stays[counts.argmax()])
            tracks.append(Track(side, frames, rows[frames]))
    return tracks


def finger_movement(take: Take) -> list[Track]:
    """The hand, or both, whose fingers are what moves in a take. None does in an arm gesture.

    With no body in view, a small movement of the whole hand counts too: it is a sign.
    """
    tracks = tracks_of(take)
    if take.rig.kind == "hands":
        if any(map(_sweeps, tracks)):
            return []
        moving = [each for each in tracks if _changes(each) or each.extent(TRAVEL) > _LEAST_TRAVEL]
    else:
        placed = [_in_place(take, track) for track in tracks]
        moving = [each for each in placed if each is not None and _changes(each)]
        if None in placed:
            return []
    if len(moving) < 2:
        return moving
    lesser, lead = sorted(moving, key=Track.extent)
    if lesser.extent() < _BOTH_HANDS_SHARE * lead.extent():
        return [lead]
    longer, common = (
        max(moving, key=lambda each: len(each.frames)),
        np.intersect1d(lesser.frames, lead.frames),
    )
    if len(common) < _SEEN_TOGETHER * len(longer.frames):
        return [longer]
    return [each.part(np.isin(each.frames, common)) for each in moving]


def _changes(track: Track) -> bool:
    return track.extent(SHAPE) > _LEAST_CHANGE or track.extent(TURN) > _LEAST_TURN


def _sweeps(track: Track) -> bool:
    path = track.rows[:, TRAVEL]
    way, length = math.dist(path[0], path[-1]), np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    is_swipe = way > max(_LONGEST_SIGN, 0.8 * length) and not _changes(track)
    return is_swipe or track.extent(TRAVEL) > _WIDEST_SIGN


def _in_place(take: Take, track: Track) -> Track | None:
    """A hand between its raising and its lowering, or None if its arm does more than that."""
    wrist, clock = take.filled[track.frames, WRISTS[track.side]], take.clock[track.frames]
    offsets = wrist - np.median(wrist[wrist[:, 1] > wrist[:, 1].max() - _RAISED_M], axis=0)
    away = np.linalg.norm(offsets, axis=1)
    if away.max() < _IN_PLACE_M / 2:
        return track
    later = np.searchsorted(clock, clock + _MARGIN_S).clip(max=len(clock) - 1)
    is_slow = np.linalg.norm(wrist[later] - wrist, axis=1) < _SETTLED_M_PER_S * _MARGIN_S
    settled = np.flatnonzero(is_slow & (away < _IN_PLACE_M))
    if not len(settled) or clock[settled[-1]] - clock[settled[0]] < _SETTLED_S:
        return None
    # It is cut where a stream is: as the hand ceases to rise, and as it begins to fall.
    earlier, heights = np.maximum(np.arange(len(clock)) - 2, 0), track.rows[:, HEIGHT]
    is_level = np.abs(heights - heights[earlier]) < RAISING_SPEED * (clock - clock[earlier])
    level = np.flatnonzero(is_level & (away < _IN_PLACE_M))
    level = level[level <= later[settled[-1]]]
    if not len(level):
        return None
    there = slice(level[0], level[-1] + 2)
    is_below = offsets[:, 1] < -away / 2
    is_below[there] = False
    return track.part(there) if (is_below | (away < _IN_PLACE_M)).all() else None


def finger_span(take: Take, tracks: list[Track]) -> tuple[float, float]:
    """When some hands begin and cease to move, on the take's clock."""
    moments = []
    for track in tracks:
        for order in (1, -1):
            rows = track.rows[::order]
            has_left = np.linalg.norm(rows - rows[0], axis=1) > 0.12 * track.extent()
            moments.append(take.clock[track.frames[::order][has_left.argmax()]])
    return float(min(moments)), float(max(moments))


def shown_hands(take: Take) -> list[Track]:
    """The hand, or both, whose shape a held pose shows. None does where the limbs make the pose."""
    tracks = [track for track in tracks_of(take) if len(track.frames) > len(take) / 4]
    if not tracks:
        return []
    joints = np.median(take.filled[tracks[0].frames], axis=0)
    top = max(joints[WRISTS[track.side], 1] for track in tracks)
    tracks = [track for track in tracks if joints[WRISTS[track.side], 1] > top - _SAME_HEIGHT_M]
    if take.rig.kind == "hands":
        return tracks
    outwards = (joints[WRISTS, 0] - joints[[Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT], 0]) * [
        -1,
        1,
    ]
    is_of_limbs = (
        joints[WRISTS[1 - tracks[0].side], 1] > top - _SAME_HEIGHT_M
        or top > joints[Joint.HEAD, 1]
        or (outwards > _HELD_OUT_M).any()
        or abs(joints[Joint.ANKLE_LEFT, 1] - joints[Joint.ANKLE_RIGHT, 1]) > _LEG_UP_M
    )
    return [] if is_of_limbs else tracks
