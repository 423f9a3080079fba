"""Hands as the two desk networks see them. Training sees its hands through this too.

The left hand is mirrored, so x runs outwards on both. Lengths are those of a hand of `HAND_M`.
"""

import math

import numpy as np
from numpy.typing import NDArray

from kinegest.limits import MAX_GAP_S
from kinegest.recognition.compiled import compiled
from kinegest.rig import DESK_M, HAND_M
from kinegest.skeleton import Floats

Singles = NDArray[np.float32]

HZ = 15
"""Ticks a second. The movements' network runs once a tick, whatever the camera's rate."""

N_SIGN_FEATURES = 72
"""Twenty points from the wrist, and the twelve numbers of `_describe`."""

_SCALES = (0.7, 1.8)
"""The least and most that travel is scaled for distance. Wider trusts a rough estimate more."""
_SAME_HAND_M = 0.25
"""A hand that appears this near to where the other vanished is that one, with its side mistaken.
Height counts a third, since two hands are side by side."""
_BRIDGED_S = 0.35
"""Between frames this close, a hand is taken to have moved evenly."""
_RECENT_S = 0.3
"""The network is told how far a hand is from its mean place over this time: it shows a swing."""
_EARLIER_S = 1.2
"""The same over a longer time, which shows a whole stroke."""

# A measurement: the wrist in the picture, the logarithm of its distance, the knuckles and the
# fingertips from the wrist, the line across the knuckles, and the numbers of `_describe`.
_DEPTH, _KNUCKLES, _TIPS, _ACROSS, _SHAPE, _TIME, _N_MEASURED = 2, 3, 6, 9, 12, 24, 25
# What is remembered of each hand: three measurements, then its travel and two means of that.
_LATEST, _PREVIOUS, _AT_TICK, _TRAVEL, _RECENT, _EARLIER, _CLOCK = range(7)
_CAME_AT, _BEGAN, _N_TICKS, _FRAME_AT, _FRAME_BEFORE = range(5)
_N_TRAVELS = 7
"""Of the wrist, the knuckles and the fingertips in x and y, and of the whole hand in depth."""

# Where each part of a hand's features begins. `_STALE` is how long it has been lost, `_AGE` how
# long it has been in view, and `_AWAY` how far it is from where it lately was.
IN_VIEW, _STALE, _AGE, _DISTANCE, _VELOCITY, _SPEED, _AWAY, POSTURE = 0, 1, 2, 3, 4, 11, 13, 23
OTHER_HAND, N_FEATURES = 44, 48
TOLD_TO_OTHER = (IN_VIEW, _VELOCITY + 2, _VELOCITY + 3, _SPEED)
"""The features of one hand that the other is given, since people talk with both."""


@compiled(inline="always")
def _apart(hand: Floats, one: int, other: int) -> float:
    x, y = hand[one, 0] - hand[other, 0], hand[one, 1] - hand[other, 1]
    return math.sqrt(x * x + y * y + (hand[one, 2] - hand[other, 2]) ** 2)


@compiled
def _length(hand: Floats) -> float:
    """Along the bones, so that a fist is no shorter. NaN unless every point is tracked."""
    if math.isnan(hand[1, 0] + hand[2, 0] + hand[3, 0] + hand[4, 0]):
        return math.nan
    total = 0.0
    for knuckle in range(5, 21, 4):
        total += _apart(hand, 0, knuckle)
        for joint in range(knuckle, knuckle + 3):
            total += _apart(hand, joint, joint + 1)
    return total / 4 if total > 0 else math.nan


@compiled
def _describe(hand: Floats, mirror: float, length: float, shape: Floats) -> None:
    """Each digit's reach, each finger's straightness, two gaps, and how the palm faces."""
    shape[0] = 4 * _apart(hand, 4, 17) / length - 2
    for finger in range(4):
        knuckle = 5 + 4 * finger
        bones = _apart(hand, knuckle, knuckle + 1) + _apart(hand, knuckle + 1, knuckle + 2)
        bones += _apart(hand, knuckle + 2, knuckle + 3) + 1e-9
        shape[1 + finger] = (
            4 * _apart(hand, 0, knuckle + 3) / (bones + _apart(hand, 0, knuckle)) - 3
        )
        shape[5 + finger] = 3 * _apart(hand, knuckle, knuckle + 3) / bones - 2
    shape[9] = 4 * _apart(hand, 4, 8) / length - 1.5
    shape[10] = 4 * _apart(hand, 8, 20) / length - 1.5
    area = (hand[17, 0] - hand[0, 0]) * (hand[5, 1] - hand[0, 1])
    area -= (hand[5, 0] - hand[0, 0]) * (hand[17, 1] - hand[0, 1])
    shape[11] = 6 * mirror * area / length**2


@compiled
def fill_sign_features(hand: Floats, side: int, features: Singles) -> bool:
    """Returns whether the whole hand (21, 3) is tracked."""
    length, mirror, shape = _length(hand), 2.0 * side - 1, np.empty(_TIME - _SHAPE)
    if math.isnan(length):
        return False
    for point in range(1, 21):
        for axis in range(3):
            offset = 3 * (hand[point, axis] - hand[0, axis]) / length
            features[3 * point - 3 + axis] = offset * (mirror if axis == 0 else 1)
    _describe(hand, mirror, length, shape)
    for at in range(len(shape)):
        features[60 + at] = shape[at]
    return True


@compiled
def _measure(hand: Floats, side: int, time: float, measured: Floats) -> None:
    length, mirror = _length(hand), 2.0 * side - 1
    measured[0], measured[1] = mirror * hand[0, 0], hand[0, 1]
    measured[_DEPTH], measured[_TIME] = math.log(max(hand[0, 2], 0.1) / DESK_M), time
    for axis in range(3):
        scale = HAND_M / length * (mirror if axis == 0 else 1)
        knuckles = (hand[5, axis] + hand[9, axis] + hand[13, axis] + hand[17, axis]) / 4
        tips = (hand[8, axis] + hand[12, axis] + hand[16, axis]) / 3
        measured[_KNUCKLES + axis] = scale * (knuckles - hand[0, axis])
        measured[_TIPS + axis] = scale * (tips - hand[0, axis])
        measured[_ACROSS + axis] = scale * (hand[17, axis] - hand[5, axis])
    _describe(hand, mirror, length, measured[_SHAPE:_TIME])


def fresh_memory(time: float) -> Floats:
    """What `take_in` remembers of an unbroken stream that begins at `time`.

    Its first tick comes before that, so the network always starts with no hand in view.
    """
    memory = np.zeros((2, _CLOCK + 1, _N_MEASURED))
    memory[:, : _AT_TICK + 1, _TIME] = -math.inf
    memory[0, _CLOCK, _BEGAN] = time - 1 / HZ
    return memory


@compiled
def _is_other_hand(hand: Floats, side: int, time: float, memory: Floats) -> bool:
    """Whether the only hand in view carries on where the one of the other side was last seen."""
    own, other = memory[side, _LATEST], memory[1 - side, _LATEST]
    if time - other[_TIME] > MAX_GAP_S / 2 or own[_TIME] >= other[_TIME]:
        return False
    apart_m = math.hypot(hand[0, 0] - (1 - 2 * side) * other[0], (hand[0, 1] - other[1]) / 3)
    return apart_m < _SAME_HAND_M


@compiled
def take_in(fingers: Floats, time: float, memory: Floats) -> None:
    """Take in a frame's hands (2, 21, 3). `due_tick` then gives their features."""
    clock = memory[0, _CLOCK]
    clock[_FRAME_BEFORE], clock[_FRAME_AT] = clock[_FRAME_AT], time
    is_seen = not math.isnan(_length(fingers[0])), not math.isnan(_length(fingers[1]))
    for told in range(2):
        if is_seen[told]:
            is_mistaken = not is_seen[1 - told] and _is_other_hand(
                fingers[told], told, time, memory
            )
            side = 1 - told if is_mistaken else told
            for at in range(_N_MEASURED):
                memory[side, _PREVIOUS, at] = memory[side, _LATEST, at]
            _measure(fingers[told], side, time, memory[side, _LATEST])


@compiled(inline="always")
def _squashed(value: float) -> float:
    """So that a small wave shows beside a wide swipe."""
    return math.copysign(0.7 * math.log(1 + abs(value)), value)


@compiled
def _advance(own: Floats, time: float, frame_before: float, features: Singles) -> None:
    """Bring one hand to the tick at `time`. A hand that is lost stays as it was."""
    latest, previous, before = own[_LATEST], own[_PREVIOUS], own[_AT_TICK]
    now, step_s = latest.copy(), latest[_TIME] - previous[_TIME]
    if latest[_TIME] > time + 0.004:
        is_bridged = previous[_TIME] == frame_before and step_s <= _BRIDGED_S
        for at in range(_N_MEASURED):
            now[at] = previous[at]
            if is_bridged:
                now[at] += (latest[at] - previous[at]) * (time - previous[_TIME]) / step_s
    for at in range(N_FEATURES):
        features[at] = 0
    if time - now[_TIME] > MAX_GAP_S:
        return
    if now[_TIME] - before[_TIME] > MAX_GAP_S:
        own[_CLOCK, _CAME_AT] = time
        for at in range(_N_MEASURED):
            before[at], own[_RECENT, at], own[_EARLIER, at] = (
                now[at],
                own[_TRAVEL, at],
                own[_TRAVEL, at],
            )
    elapsed_s = max(now[_TIME] - before[_TIME], 1 / HZ)
    scale = min(max(math.exp(now[_DEPTH]), _SCALES[0]), _SCALES[1])
    for at in range(_N_TRAVELS):
        part, axis = divmod(at, 2)
        if part == 3:
            stride = DESK_M * (now[_DEPTH] - before[_DEPTH])
        else:
            stride = scale * (now[axis] - before[axis])
            if part:
                stride += now[3 * part + axis] - before[3 * part + axis]
        own[_TRAVEL, at] += stride
        features[_VELOCITY + at] = _squashed(6 * stride / elapsed_s)
        own[_RECENT, at] += (own[_TRAVEL, at] - own[_RECENT, at]) / (HZ * _RECENT_S)
        own[_EARLIER, at] += (own[_TRAVEL, at] - own[_EARLIER, at]) / (HZ * _EARLIER_S)
        if part:
            features[_AWAY + at - 2] = 10 * (own[_TRAVEL, at] - own[_RECENT, at])
            features[_AWAY + at + 3] = 7 * (own[_TRAVEL, at] - own[_EARLIER, at])
    for part in range(2):
        at = _VELOCITY + 2 + 2 * part
        features[_SPEED + part] = math.hypot(features[at], features[at + 1])
    stale_s = max(time - now[_TIME], 0.0)
    features[IN_VIEW], features[_STALE] = 1, _squashed(12 * stale_s)
    features[_AGE], features[_DISTANCE] = min(time - own[_CLOCK, _CAME_AT], 1.5), math.log(scale)
    for axis in range(3):
        features[POSTURE + axis] = 12 * now[_KNUCKLES + axis]
        features[POSTURE + 3 + axis] = 12 * (now[_TIPS + axis] - now[_KNUCKLES + axis])
        features[POSTURE + 6 + axis] = 16 * now[_ACROSS + axis]
    for at in range(_SHAPE, _TIME):
        features[POSTURE + 9 + at - _SHAPE] = now[at]
    for at in range(_N_MEASURED):
        before[at] = now[at]


@compiled
def due_tick(memory: Floats, features: Singles, places: Floats) -> bool:
    """Fill `features` (2, N_FEATURES) if a tick is due by the latest frame. Several may be.

    `places` (2, 3) gets how far each hand has travelled, in metres.
    """
    clock = memory[0, _CLOCK]
    time = clock[_BEGAN] + clock[_N_TICKS] / HZ
    if time > clock[_FRAME_AT] + 0.004:
        return False
    clock[_N_TICKS] += 1
    for side in range(2):
        _advance(memory[side], time, clock[_FRAME_BEFORE], features[side])
        for axis in range(3):
            places[side, axis] = memory[side, _TRAVEL, 4 + axis]
    for side in range(2):
        for at, told in enumerate(TOLD_TO_OTHER):
            features[side, OTHER_HAND + at] = features[1 - side, told]
    return True


@compiled
def _features_of(fingers: Floats, times: Floats, memory: Floats) -> Singles:
    features = np.zeros((int((times[-1] - times[0]) * HZ) + 4, 2, N_FEATURES), np.float32)
    places, count = np.empty((2, 3)), 0
    for row in range(len(times)):
        take_in(fingers[row], times[row], memory)
        while due_tick(memory, features[count], places):
            count += 1
    return features[:count]


def features_of(fingers: Floats, times: Floats) -> Singles:
    """One stream's features, of shape (n_ticks, 2, N_FEATURES). Its times must not go back."""
    return np.asarray(_features_of(fingers, times, fresh_memory(times[0])))
