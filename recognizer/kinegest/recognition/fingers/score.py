"""How unlike two hand shapes are, and two movements of a hand. A score under 1 is a match.

A movement's score is its warped distance from a take, raised by each of its *faults*.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.compiled import compiled
from kinegest.recognition.preprocessing.distance import cheapest_warp
from kinegest.recognition.preprocessing.hand_rows import N_POSTURE, N_ROW, N_SHAPE
from kinegest.recognition.preprocessing.paths import evenly_spaced
from kinegest.skeleton import Floats

HELD_GAP = 0.56
"""How far a held shape may be from a take's. Higher takes four fingers for five."""
FREE_TURN = 1.0
"""How far a held hand may be turned at no cost, about 60°. Higher takes a thumb down for up."""
SPREAD_WEIGHT = 1.2
"""What a fingertip's place across the palm counts. Lower takes a flat hand for a spread one."""
CURL_WEIGHT = 0.75
"""What its other directions count, and the gaps between tips. Higher minds a looser fist."""

N_PIECES = 16
"""How many pieces a movement is cut into. More follow finer detail, and cost more."""
BAND = 3
"""How many pieces an alignment may slip. More forgives uneven strokes, in look-alikes too."""
MOVED_GAP = 2.8
"""The warped distance that scores 1. Higher finds more, and fires on more look-alikes."""
PLACE_WEIGHT = 0.7
"""What a piece's place in the movement counts beside its heading. Higher minds proportions."""
TURN_WEIGHT = 1.7
"""What the way that the hand faces counts. Lower takes a palm up for a palm down."""
SHARP_TRAVEL = 1.0
"""Trackers blur a hand that travels further, so its posture counts less. Higher misses swipes."""
FAULT_WEIGHT = 1.5
"""How steeply a fault raises a score. Higher is stricter with look-alikes and with haste."""
FREE_FAULT = 0.1
"""The fault that any two takes have. Higher lets each kind of look-alike in a little."""
SIZE_WEIGHT = 0.7
"""What being smaller counts beside other faults. Lower takes fidgets for gestures."""
SLOWEST = 3.0
"""How many times longer than a take is no fault. Higher joins movements across a long pause."""
REPEATING = 12.0
"""A path this many radii long swings on and on, and more swings add nothing. Two make about 14."""
CLOSEST_WARP = 0.25
"""The least that a warp is expected to score. Higher skips more warps, and may skip a match."""

# The columns of an outline. It begins with the hand's shape where it is furthest from its start.
_SPREADS = N_SHAPE
RADIUS, LENGTH, DURATION, _SHARPNESS = range(_SPREADS + 3, _SPREADS + 7)
_N_COURSE = 2 * N_ROW


class Stroke(NamedTuple):
    """One hand's movement without its pace. Many are kept as one, with a further first axis.

    Attributes
    ----------
    pieces : ndarray of shape (N_PIECES, 2 * N_ROW + N_POSTURE)
        For equally long pieces: the place in the movement, the heading, and the hand's posture.
    outline : ndarray
        The key shape, the travel along each axis in radii, and then `RADIUS` and what follows it.
    """

    pieces: NDArray[np.float32]
    outline: Floats


@compiled(fastmath=True)
def stroke_of(rows: Floats, duration_s: float) -> Stroke:
    ends, _, length = evenly_spaced(rows, np.ones(N_ROW), N_PIECES + 1)
    middles = (ends[1:] + ends[:-1]) / 2
    centre, variances = np.zeros(N_ROW), np.zeros(N_ROW)
    for axis in range(N_ROW):
        centre[axis], variances[axis] = middles[:, axis].mean(), middles[:, axis].var()
    radius = math.sqrt(variances.sum()) + 1e-9
    pieces = np.empty((N_PIECES, _N_COURSE + N_POSTURE), np.float32)
    outline, total = np.zeros(_SHARPNESS + 1), 0.0
    for piece in range(N_PIECES):
        chord = _distance(ends[piece + 1], ends[piece], 0, N_ROW) + 1e-9
        for axis in range(N_ROW):
            pieces[piece, axis] = PLACE_WEIGHT * (middles[piece, axis] - centre[axis]) / radius
            pieces[piece, N_ROW + axis] = (ends[piece + 1, axis] - ends[piece, axis]) / chord
        for axis in range(N_POSTURE):
            weight = 1.0 if axis < N_SHAPE else TURN_WEIGHT
            pieces[piece, _N_COURSE + axis] = weight * middles[piece, axis]
        weight = _distance(middles[piece], ends[0], 0, N_ROW) ** 4 + 1e-18
        total += weight
        for axis in range(N_SHAPE):
            outline[axis] += (middles[piece, axis] - outline[axis]) * weight / total
    for axis in range(3):
        outline[_SPREADS + axis] = math.sqrt(variances[N_POSTURE + axis]) / radius
    outline[RADIUS], outline[LENGTH], outline[DURATION] = radius, length + 1e-9, duration_s + 1e-9
    outline[_SHARPNESS] = 1 / math.sqrt(1 + variances[N_POSTURE:].sum() / SHARP_TRAVEL**2)
    return Stroke(pieces, outline)


@compiled(fastmath=True)
def stroke_scores(stroke: Stroke, taught: Stroke, limits: Floats) -> Floats:
    """A stroke's score against each of many. One that is plainly over its limit is infinite."""
    scores, cells = np.full(len(limits), np.inf), np.empty((N_PIECES, N_PIECES), np.float32)
    pieces = stroke.pieces
    for index in range(len(scores)):
        factor = math.exp(FAULT_WEIGHT * sum(faults_of(stroke.outline, taught.outline[index])))
        if factor * CLOSEST_WARP > limits[index]:
            continue
        other, sharpness = taught.pieces[index], taught.outline[index, _SHARPNESS]
        for row in range(N_PIECES):
            for column in range(max(0, row - BAND), min(N_PIECES, row + BAND + 1)):
                course = posture = np.float32(0)
                for axis in range(_N_COURSE):
                    gap = pieces[row, axis] - other[column, axis]
                    course += gap * gap
                for axis in range(_N_COURSE, _N_COURSE + N_POSTURE):
                    gap = pieces[row, axis] - other[column, axis]
                    posture += gap * gap
                cells[row, column] = course + sharpness**2 * posture
        scores[index] = factor * math.sqrt(cheapest_warp(cells, BAND)) / MOVED_GAP
    return scores


@compiled(fastmath=True)
def faults_of(outline: Floats, taught: Floats) -> tuple[float, float, float, float, float]:
    """How a stroke's outline falls short of a take's: in shape, axes, swings, size and pace."""
    # A thumb moves less than a finger between out and in, so it is counted again.
    shape = _excess(shape_gap(outline, taught) - FREE_FAULT)
    shape += _excess(abs(outline[0] - taught[0]) - FREE_FAULT)
    swings = min(outline[LENGTH] / outline[RADIUS], REPEATING)
    taught_swings = min(taught[LENGTH] / taught[RADIUS], REPEATING)
    return (
        shape * taught[_SHARPNESS],
        _excess(_distance(outline, taught, _SPREADS, _SPREADS + 3)),
        _excess(math.log(taught_swings / swings)),
        SIZE_WEIGHT * _excess(math.log(taught[RADIUS] / outline[RADIUS])),
        _excess(math.log(outline[DURATION] / taught[DURATION] / SLOWEST)),
    )


@compiled(fastmath=True)
def posture_scores(row: Floats, taught: Floats) -> Floats:
    """A held hand's score against each of many postures."""
    scores = np.empty(len(taught))
    for index in range(len(taught)):
        turn = _distance(row, taught[index], N_SHAPE, N_POSTURE) - FREE_TURN
        scores[index] = max(shape_gap(row, taught[index]), turn) / HELD_GAP
    return scores


@compiled(fastmath=True)
def shape_gap(one: Floats, other: Floats) -> float:
    """Between two rows' shapes. It is a 4-norm, so the digit that differs most decides."""
    total = 0.0
    for first in range(0, 15, 3):
        across = SPREAD_WEIGHT * (one[first] - other[first])
        curled = CURL_WEIGHT * _distance(one, other, first + 1, first + 3)
        total += (across**2 + curled**2) ** 2
    for gap in range(15, N_SHAPE):
        total += (CURL_WEIGHT * (one[gap] - other[gap])) ** 4
    return math.sqrt(math.sqrt(total))


@compiled(fastmath=True)
def _excess(fault: float) -> float:
    return max(fault - FREE_FAULT, 0.0)


@compiled(fastmath=True)
def _distance(one: Floats, other: Floats, first: int, last: int) -> float:
    total = 0.0
    for axis in range(first, last):
        total += (one[axis] - other[axis]) ** 2
    return math.sqrt(total)
