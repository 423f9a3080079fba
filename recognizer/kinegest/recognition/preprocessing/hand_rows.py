"""From a hand's points to a *row* that is the same for either hand, of any size, in any place.

A row holds the hand's `SHAPE`: where each fingertip is from its knuckle, seen from the palm, and
the gaps between neighbouring tips. Then comes its `TURN`: where it points and where its palm faces.
Together they are its *posture*. Last is its `TRAVEL` since it came into view. A left hand is
mirrored. A row that changes by 1 is a finger half bent, or a hand moved by about 3 cm.
"""

import math

import numpy as np

from kinegest.hand_shape import HANGING_SLOPE
from kinegest.limits import MAX_GAP_S
from kinegest.recognition.compiled import compiled
from kinegest.skeleton import Floats, Joint

N_SHAPE, N_POSTURE, N_ROW = 19, 25, 28
SHAPE, TURN = slice(N_SHAPE), slice(N_SHAPE, N_POSTURE)
POSTURE, TRAVEL = slice(N_POSTURE), slice(N_POSTURE, N_ROW)
HEIGHT = N_POSTURE + 1

FINGER_M = 0.08
"""The length of a usual finger, for turning rows back into metres."""
TRAVEL_WEIGHT = 2.5
"""What a travel of one finger's length counts. Higher lets the path outweigh the fingers."""
DEPTH_WEIGHT = 0.6
"""What depth counts beside other travel. A webcam guesses it, but lower misses a push."""
SHORTEST_STEP_S = 0.025
"""Frames that come sooner are skipped. Shorter costs more, and finds more pauses in jitter."""
SMOOTHING_S = 0.05
"""Longer steadies a hand, and flattens a quick knock."""
MEASURING_S = 1.0
"""How long a hand's size is averaged for. Shorter lets a blurred frame stretch its travel."""
MOST_JITTER = 0.5
"""The most noise that is taken for stillness. Higher hides small gestures from a poor tracker."""
JITTER_STEP = 1.1
"""How fast the estimate of the noise adapts. Higher takes quick movement for noise."""
BENT_BACK = -0.4
"""Fingers bent back this far are the other hand's. Nearer to 0 mirrors a stretched hand."""
SAME_HAND_M = 0.25
"""A hand this near to one just seen is that hand. Higher takes a change of hands for a swipe."""
STILL_SHARE = 0.12
"""The share of its reach that a hand may stray before it has begun. Higher cuts off a wind-up."""

M_PER_ROW = FINGER_M / TRAVEL_WEIGHT
_ELBOW, _WRIST = int(Joint.ELBOW_LEFT), int(Joint.WRIST_LEFT)
_TO_RIGHT = Joint.ELBOW_RIGHT - Joint.ELBOW_LEFT
_HAND_STATE = np.dtype(
    [
        ("came_at", float),
        ("seen_at", float),
        ("side_votes", float),  # Frames in which the tracker gave it this side, less the others.
        ("mirror", float),
        ("finger_m", float),
        ("jitter", float),
        ("step", float),  # How far the row last moved, and in what time.
        ("step_s", float),
        ("wrist", float, 3),
        ("knuckles", float, 3),
        ("measured", float, (3, N_ROW)),  # The latest raw rows, newest first.
        ("smooth", float, N_ROW),
    ]
)


class HandFollower:
    """Follows one person's two hands through a stream.

    Attributes
    ----------
    rows : ndarray of shape (2, N_ROW)
        The left hand and the right, as last seen. Each frame overwrites them.
    """

    def __init__(self) -> None:
        self.rows = np.zeros((2, N_ROW))
        self._states = np.zeros(2, _HAND_STATE)
        self._states["seen_at"] = self._time = -math.inf

    def step(self, time: float, points: Floats, fingers: Floats) -> tuple[float, ...] | None:
        """Since when each hand has been in view, and then each one's speed in rows a second.

        A hand that is not seen in this frame has NaN for the first and 0 for the second. A frame
        that is skipped gives None.
        """
        if time - self._time < SHORTEST_STEP_S:
            return None
        self._time = time
        seen: tuple[float, ...] = _follow_both(points, fingers, time, self._states, self.rows)
        return seen


@compiled
def moving_span(rows: Floats) -> tuple[int, int]:
    """The row at which a movement sets off, and the one at which it has arrived."""
    reach, first, last = 0.0, 0, len(rows) - 1
    for row in rows:
        reach = max(reach, _distance(row, rows[0]))
    while first + 1 < last and _distance(rows[first + 1], rows[0]) < STILL_SHARE * reach:
        first += 1
    while first + 1 < last and _distance(rows[last - 1], rows[-1]) < STILL_SHARE * reach:
        last -= 1
    return first, last


@compiled
def _follow_both(
    points: Floats, fingers: Floats, time: float, states: np.ndarray, rows: Floats
) -> tuple[float, float, float, float]:
    is_swapped = _are_swapped(fingers, time, states)
    came_at, speeds = np.full(2, np.nan), np.zeros(2)
    for side in range(2):
        told_side = 1 - side if is_swapped else side
        elbow, wrist = _ELBOW + told_side * _TO_RIGHT, _WRIST + told_side * _TO_RIGHT
        drop = points[elbow, 1] - points[wrist, 1]
        # A hand that hangs is at rest, and counts as out of view.
        if drop > HANGING_SLOPE * _distance(points[elbow], points[wrist]):
            continue
        speed = _follow(fingers[told_side], 2.0 * side - 1, time, states[side], rows[side])
        if not math.isnan(speed):
            states[side]["side_votes"] += -1 if is_swapped else 1
            came_at[side], speeds[side] = states[side]["came_at"], speed
    return came_at[0], came_at[1], speeds[0], speeds[1]


@compiled
def _are_swapped(fingers: Floats, time: float, states: np.ndarray) -> bool:
    """Whether the tracker has mistaken the sides, judged by where the hands have just been."""
    as_told = swapped = 0.0
    for side in range(2):
        state = states[side]
        if time - state["seen_at"] > MAX_GAP_S or state["side_votes"] <= 0:
            continue
        own = _distance(fingers[side, 0], state["wrist"])
        other = _distance(fingers[1 - side, 0], state["wrist"])
        as_told += own if own < SAME_HAND_M else SAME_HAND_M
        swapped += other if other < SAME_HAND_M else SAME_HAND_M
    return swapped < as_told


@compiled
def _follow(hand: Floats, mirror: float, time: float, state: np.void, row: Floats) -> float:
    """Move a hand's state and row on to a frame. Returns its speed, or NaN if it is not seen."""
    elapsed_s, measured = time - state["seen_at"], state["measured"]
    is_new = elapsed_s > MAX_GAP_S
    if is_new:
        state["mirror"] = mirror
    now = measured[0]
    finger_m = _measure(hand, state["mirror"], now)
    if math.isnan(finger_m):
        return math.nan
    # A side that is mistaken from the start shows in fingertips that lie behind the palm.
    if (now[5] + now[8] + now[11] + now[14]) / 4 < BENT_BACK:
        state["mirror"] *= -1
        _measure(hand, state["mirror"], now)
    if is_new:
        state["came_at"], state["finger_m"] = time, finger_m
        state["side_votes"], state["jitter"] = 0, MOST_JITTER / 2
    state["seen_at"] = time
    state["finger_m"] += (finger_m - state["finger_m"]) * (1 - math.exp(-elapsed_s / MEASURING_S))
    for axis, weight in enumerate((mirror, 1.0, DEPTH_WEIGHT)):
        column = N_POSTURE + axis
        stride = (now[column] - state["knuckles"][axis]) / state["finger_m"]
        state["knuckles"][axis], state["wrist"][axis] = now[column], hand[0, axis]
        now[column] = 0.0 if is_new else measured[1, column] + TRAVEL_WEIGHT * weight * stride
    if is_new:
        for axis in range(N_ROW):
            row[axis] = state["smooth"][axis] = measured[1, axis] = measured[2, axis] = now[axis]
    # The speed is that of two steps, since one alone flickers.
    step = _steady(state, elapsed_s, row)
    speed = (step + state["step"]) / (elapsed_s + state["step_s"])
    state["step"], state["step_s"] = step, 0.0 if is_new else elapsed_s
    return float(speed)


@compiled
def _steady(state: np.void, elapsed_s: float, row: Floats) -> float:
    """Move a row after the newest measurement, and return how far.

    The row trails by as much as the source jitters, so a still hand is still with any source.
    """
    measured, smooth = state["measured"], state["smooth"]
    gain, roughness = 1 - math.exp(-elapsed_s / SMOOTHING_S), 0.0
    for axis in range(N_ROW):
        # The second difference of white noise has six times its variance.
        roughness += (measured[0, axis] - 2 * measured[1, axis] + measured[2, axis]) ** 2 / 6
        measured[2, axis], measured[1, axis] = measured[1, axis], measured[0, axis]
        smooth[axis] += gain * (measured[0, axis] - smooth[axis])
    # Equal steps up and down settle at the median.
    step = JITTER_STEP if math.sqrt(roughness) > state["jitter"] else 1 / JITTER_STEP
    state["jitter"] = min(state["jitter"] * step + 1e-3, MOST_JITTER)
    lag = _distance(smooth, row)
    if lag <= state["jitter"]:
        return 0.0
    for axis in range(N_ROW):
        row[axis] += (smooth[axis] - row[axis]) * (1 - state["jitter"] / lag)
    return float(lag - state["jitter"])


@compiled
def _measure(hand: Floats, mirror: float, row: Floats) -> float:
    """Fill a row, with the knuckles' middle in metres for its travel. Returns a finger's length."""
    palm = np.empty((3, 3))
    across, along, facing = palm[0], palm[1], palm[2]
    length = shared = width = finger_m = 0.0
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
        base, tip, bones = 4 * digit + 1, 4 * digit + 4, 0.0
        for point in range(base, tip):
            bones += _distance(hand[point], hand[point + 1])
        if not bones > 0:
            return math.nan
        finger_m += bones / 4 * (digit > 0)
        for way in range(3):
            reach = 0.0
            for axis in range(3):
                reach += (hand[tip, axis] - hand[base, axis]) * palm[way, axis]
            row[3 * digit + way] = reach / bones
    for digit in range(4):
        row[15 + digit] = _distance(hand[4 * digit + 4], hand[4 * digit + 8]) / finger_m
    return finger_m


@compiled
def _distance(one: Floats, other: Floats) -> float:
    total = 0.0
    for axis in range(len(one)):
        total += (one[axis] - other[axis]) ** 2
    return math.sqrt(total)
