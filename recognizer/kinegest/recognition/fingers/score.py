"""How unlike two hand shapes are, and two movements of a hand. A score under 1 is a match.

A movement's score is its warped distance from a take, raised by each of its *faults*.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinegest.limits import MAX_GAP_S
from kinegest.recognition.compiled import compiled
from kinegest.recognition.preprocessing.distance import cheapest_warp
from kinegest.recognition.preprocessing.hand_rows import N_POSTURE, N_ROW, N_SHAPE, moving_span
from kinegest.recognition.preprocessing.paths import evenly_spaced
from kinegest.skeleton import Floats

HELD_GAP = 0.45
"""How far a held shape may be from a take's. Higher takes four fingers for five."""
HELD_TURN = 1.55
"""How far a held hand may be turned, about 70°. Higher takes a thumb down for up."""
CURL_WEIGHT = 0.62
"""What bending counts beside a fingertip's place across the palm. Higher minds a looser fist."""

N_PIECES = 16
"""How many pieces a movement is cut into. More follow finer detail, and cost more."""
BAND = 3
"""How many pieces an alignment may slip. More forgives uneven strokes, in look-alikes too."""
PERFECT_SCORE = 0.16
"""What a take scores against itself. Lower lets a clean path make up for any fault."""
MOVED_GAP = 2.1
"""The warped distance that adds 1 to it. Higher finds more, and takes a circle for its reverse."""
TURN_WEIGHT = 1.7
"""What the way that the hand faces counts. Lower takes a palm up for a palm down."""
SHARP_TRAVEL = 1.0
"""Trackers blur a hand that travels further, so its posture counts less. Higher misses swipes."""
FAULT_WEIGHT = 1.5
"""How steeply a fault raises a score. Higher is stricter with look-alikes and with haste."""
FREE_FAULT = 0.1
"""The fault that any two takes have. Higher lets each kind of look-alike in a little."""
FREE_SHAPE = 0.22
"""How far the hand may stay from a take's shape throughout. Higher takes talk for a swipe."""
FREE_TURN = 0.7
"""How far the hand may face otherwise at the two ends, about 30°. Higher fires while you talk."""
SLOWEST = 3.0
"""How many times longer than a take is no fault. Higher takes an idle drift for a gesture."""
REPEATING = 12.0
"""A path this many radii long swings on and on, and more swings add nothing. Two make about 14."""
REPEATING_ROOM = 1.25
"""The further room for such a path, whose swings never line up. Higher takes a Z for a wave."""

# The columns of an outline. It begins with the hand's shape where it is furthest from its start.
_FIRST_TURN, _LAST_TURN, _SPREADS = N_SHAPE, N_POSTURE, 2 * N_POSTURE - N_SHAPE
RADIUS, LENGTH, DURATION, _LONGEST_PIECE_S, _SHARPNESS = range(_SPREADS + 3, _SPREADS + 8)
_N_COURSE = 2 * N_ROW


class Stroke(NamedTuple):
    """One hand's movement without its pace. Many are kept as one, with a further first axis.

    Attributes
    ----------
    pieces : ndarray of shape (N_PIECES, 2 * N_ROW + N_POSTURE)
        For equally long pieces: the place in the movement, the heading, and the hand's posture.
    outline : ndarray
        The key shape, the turn at either end, the travel along each axis in radii, and then
        `RADIUS` and what follows it.
    """

    pieces: NDArray[np.float32]
    outline: Floats


@compiled(fastmath=True)
def stroke_of(rows: Floats, times: Floats) -> Stroke:
    ends, frames, length = evenly_spaced(rows, np.ones(N_ROW), N_PIECES + 1)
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
            pieces[piece, axis] = (middles[piece, axis] - centre[axis]) / radius
            pieces[piece, N_ROW + axis] = (ends[piece + 1, axis] - ends[piece, axis]) / chord
        for axis in range(N_POSTURE):
            weight = 1.0 if axis < N_SHAPE else TURN_WEIGHT
            pieces[piece, _N_COURSE + axis] = weight * middles[piece, axis]
        weight = _distance(middles[piece], ends[0], 0, N_ROW) ** 4 + 1e-18
        total += weight
        for axis in range(N_SHAPE):
            outline[axis] += (middles[piece, axis] - outline[axis]) * weight / total
    for axis in range(N_POSTURE - N_SHAPE):
        outline[_FIRST_TURN + axis] = rows[0, N_SHAPE + axis]
        outline[_LAST_TURN + axis] = rows[-1, N_SHAPE + axis]
    for axis in range(3):
        outline[_SPREADS + axis] = math.sqrt(variances[N_POSTURE + axis]) / radius
    first, last = moving_span(rows)
    outline[RADIUS], outline[LENGTH] = radius, length + 1e-9
    outline[DURATION] = times[last] - times[first] + 1e-9
    for piece in range(N_PIECES):
        start, end = max(int(frames[piece]), first), min(int(frames[piece + 1]), last)
        outline[_LONGEST_PIECE_S] = max(outline[_LONGEST_PIECE_S], times[end] - times[start])
    outline[_SHARPNESS] = 1 / math.sqrt(1 + variances[N_POSTURE:].sum() / SHARP_TRAVEL**2)
    return Stroke(pieces, outline)


@compiled(fastmath=True)
def stroke_scores(stroke: Stroke, taught: Stroke, limits: Floats) -> Floats:
    """A stroke's score against each of many. One that is plainly over its limit is infinite."""
    scores, cells = np.full(len(limits), np.inf), np.empty((N_PIECES, N_PIECES), np.float32)
    pieces = stroke.pieces
    for index in range(len(scores)):
        factor = math.exp(FAULT_WEIGHT * sum(faults_of(stroke, taught, index)))
        if factor * PERFECT_SCORE > limits[index]:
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
        # Cubed, so that a rough repeat costs little, and another path is out whatever else fits.
        warp = math.sqrt(cheapest_warp(cells, BAND)) / MOVED_GAP
        if repeats(taught.outline[index]):
            warp /= REPEATING_ROOM
        scores[index] = factor * (PERFECT_SCORE + warp**3)
    return scores


@compiled(fastmath=True)
def faults_of(stroke: Stroke, takes: Stroke, index: int) -> tuple[float, ...]:
    """A stroke's faults beside a take: in shape, turn, axes, swings, size, pace and pauses."""
    outline, taught, nearest = stroke.outline, takes.outline[index], math.inf
    # However blurred a hand is, it shows its true shape at some moment.
    for piece in range(N_PIECES):
        own, other = stroke.pieces[piece, _N_COURSE:], takes.pieces[index, piece, _N_COURSE:]
        nearest = min(nearest, shape_gap(own, other))
    # A thumb moves less than a finger between out and in, so it is counted again.
    shape = _excess(shape_gap(outline, taught) - FREE_FAULT)
    shape += _excess(abs(outline[0] - taught[0]) - FREE_FAULT)
    # At the ends the hand is slow, so it is seen sharply however far it travels.
    turn = _distance(outline, taught, _FIRST_TURN, _LAST_TURN)
    turn += _distance(outline, taught, _LAST_TURN, _SPREADS)
    swings = min(outline[LENGTH] / outline[RADIUS], REPEATING)
    taught_swings = min(taught[LENGTH] / taught[RADIUS], REPEATING)
    return (
        shape * taught[_SHARPNESS] + 2 * _excess(nearest - FREE_SHAPE),
        _excess(turn / 2 - FREE_TURN),
        _excess(_distance(outline, taught, _SPREADS, _SPREADS + 3)),
        _excess(math.log(taught_swings / swings)),
        _excess(math.log(taught[RADIUS] / outline[RADIUS])),
        _excess(math.log(outline[DURATION] / taught[DURATION] / SLOWEST)),
        _excess(outline[_LONGEST_PIECE_S] - max(SLOWEST * taught[_LONGEST_PIECE_S], MAX_GAP_S)),
    )


@compiled(fastmath=True)
def repeats(outline: Floats) -> bool:
    """Whether a stroke swings on and on, as a wave does."""
    return bool(outline[LENGTH] > REPEATING * outline[RADIUS])


@compiled(fastmath=True)
def posture_scores(row: Floats, taught: Floats) -> Floats:
    """A held hand's score against each of many postures."""
    scores = np.empty(len(taught))
    for index in range(len(taught)):
        turn = _distance(row, taught[index], N_SHAPE, N_POSTURE)
        scores[index] = max(shape_gap(row, taught[index]) / HELD_GAP, (turn / HELD_TURN) ** 2)
    return scores


@compiled(fastmath=True)
def shape_gap(one: np.ndarray, other: np.ndarray) -> float:
    """Between two rows' shapes. It is a 4-norm, so the digit that differs most decides."""
    total = 0.0
    for first in range(0, 15, 3):
        across = one[first] - other[first]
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
