"""How unlike two hand shapes are, and two movements of a hand. A score under 1 is a match."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.compiled import compiled
from kinegest.recognition.fingers.rows import N_POSTURE, N_ROW, N_SHAPE
from kinegest.recognition.preprocessing.distance import cheapest_warp
from kinegest.recognition.preprocessing.paths import evenly_spaced
from kinegest.skeleton import Floats

N_PIECES, _BAND = 20, 4
_N_VALUES, _SPREADS = N_POSTURE + 2 * N_ROW, N_SHAPE + N_ROW
_REACH_WEIGHTS, _GAP_WEIGHT = (1.2, 0.8, 0.7), 0.7
_NEAREST_WARP, _WORST_SHOWN = 0.6, 1.6
FAR = 1e6
_HELD = 0.56
"""How far a held shape may be from a take's. Higher takes four fingers for five."""
_FREE_TURN = 1.0
"""How far a held hand may be turned at no cost, about 60°. Higher takes a thumb down for up."""


class FingerTuning(NamedTuple):
    """Chosen on half the people of three Leap Motion sets: see `benchmarks/finger_gestures.py`."""

    moved: float = 1.9
    """How far a movement may be from a take. The others weigh its parts."""
    shape: float = 0.7
    turn: float = 0.5
    course: float = 0.7
    """Where each moment lies in the movement, and where it heads, whatever its size."""
    key: float = 1.5
    """The shape at the movement's height. Lower takes one finger for two."""
    thumb: float = 1.5
    """The same for the thumb alone, which moves less than a finger between out and in."""
    outcome: float = 0.15
    """Where it ends, seen from its start. Lower takes half of a gesture for the whole."""
    size: float = 0.6
    """Under 3/4 of the size, or over twice. Lower takes fidgets for gestures."""
    fewer: float = 1.5
    """A shorter way for its size. Lower takes one knock for three."""
    balance: float = 1.4
    """Travel along other axes than in the take. Lower takes a Z for a wag of the finger."""
    coming: float = 0.5
    """Movement just before. Lower fires on the end of any longer movement."""
    going: float = 0.3
    """Movement just after. Higher asks for a stop before the hand is lowered."""


FINGER_TUNING = FingerTuning()


class Stroke(NamedTuple):
    """One hand's movement without its pace. Many are kept as one, with a further first axis.

    Attributes
    ----------
    pieces : ndarray of shape (N_PIECES, n_values)
        For equally long pieces: the hand's shape and turn, and the movement's course.
    outline : ndarray of shape (N_SHAPE + N_ROW + 5,)
        The key shape, the way from start to end, the spread by axis, the radius and the length.
    """

    pieces: NDArray[np.float32]
    outline: Floats


@compiled(fastmath=True)
def stroke_from(rows: Floats, tuning: FingerTuning) -> tuple[NDArray[np.float32], Floats]:
    ends, _, length = evenly_spaced(rows, np.ones(N_ROW), N_PIECES + 1)
    pieces, outline = np.empty((N_PIECES, _N_VALUES), np.float32), np.zeros(_SPREADS + 5)
    centre, radius, heights = np.zeros(N_ROW), 1e-9, 1e-18
    for piece in range(N_PIECES):
        for axis in range(N_ROW):
            centre[axis] += (ends[piece, axis] + ends[piece + 1, axis]) / 2 / N_PIECES
    for piece in range(N_PIECES):
        for axis in range(N_ROW):
            radius += ((ends[piece, axis] + ends[piece + 1, axis]) / 2 - centre[axis]) ** 2
    radius = math.sqrt(radius / N_PIECES)
    for piece in range(N_PIECES):
        chord, away = 1e-18, 1e-9
        for axis in range(N_ROW):
            chord += (ends[piece + 1, axis] - ends[piece, axis]) ** 2
            away += ((ends[piece + 1, axis] + ends[piece, axis]) / 2 - ends[0, axis]) ** 2
        heights, heading = heights + away**2, tuning.course / math.sqrt(chord)
        for axis in range(N_ROW):
            middle = (ends[piece, axis] + ends[piece + 1, axis]) / 2
            pieces[piece, axis] = (middle - centre[axis]) * tuning.course / radius
            pieces[piece, N_ROW + axis] = (ends[piece + 1, axis] - ends[piece, axis]) * heading
            if axis < N_POSTURE:
                weight = tuning.shape if axis < N_SHAPE else tuning.turn
                pieces[piece, 2 * N_ROW + axis] = middle * weight
            else:
                outline[_SPREADS + axis - N_POSTURE] += (middle - centre[axis]) ** 2 / N_PIECES
            if axis < N_SHAPE:
                outline[axis] += middle * away**2
    for axis in range(N_SHAPE):
        outline[axis] /= heights
    for axis in range(N_ROW):
        outline[N_SHAPE + axis] = (ends[-1, axis] - ends[0, axis]) / radius
    for axis in range(_SPREADS, _SPREADS + 3):
        outline[axis] = math.sqrt(outline[axis]) / radius
    outline[-2], outline[-1] = radius, length
    return pieces, outline


@compiled(fastmath=True)
def shape_gap(one: Floats, other: Floats) -> float:
    """Between two rows' shapes. The digit that differs most has most of the say."""
    total = 0.0
    for digit in range(5):
        squares = 0.0
        for way in range(3):
            squares += (_REACH_WEIGHTS[way] * (one[3 * digit + way] - other[3 * digit + way])) ** 2
        total += squares**2
    for gap in range(15, N_SHAPE):
        total += (_GAP_WEIGHT * (one[gap] - other[gap])) ** 4
    return math.sqrt(math.sqrt(total))


@compiled(fastmath=True)
def _squares(one: Floats, other: Floats, first: int, last: int) -> float:
    total = 0.0
    for axis in range(first, last):
        total += (one[axis] - other[axis]) ** 2
    return total


@compiled(fastmath=True)
def posture_score(row: Floats, taught: Floats) -> float:
    turn = math.sqrt(_squares(row, taught, N_SHAPE, N_POSTURE)) - _FREE_TURN
    return max(shape_gap(row, taught), turn) / _HELD


@compiled(fastmath=True)
def stroke_scores(stroke: Stroke, taught: Stroke, tuning: FingerTuning) -> Floats:
    """A stroke's score against each of many. Those that are far off are only estimated."""
    scores, cells = np.empty(len(taught.outline)), np.empty((N_PIECES, N_PIECES), np.float32)
    pieces, outline = stroke
    for index in range(len(scores)):
        other = taught.outline[index]
        size = math.log(outline[-2] / other[-2])
        faults = tuning.key * max(shape_gap(outline, other) - 0.2, 0.0)
        faults += tuning.outcome * math.sqrt(_squares(outline, other, N_SHAPE, N_SHAPE + N_ROW))
        faults += tuning.size * max(-size - 0.3, size - 0.7, 0.0)
        faults += tuning.fewer * max(size - math.log(outline[-1] / other[-1] + 1e-9) - 0.2, 0.0)
        faults += tuning.balance * max(
            math.sqrt(_squares(outline, other, _SPREADS, _SPREADS + 3)) - 0.15, 0.0
        )
        faults += tuning.thumb * max(abs(outline[0] - other[0]) - 0.2, 0.0)
        factor = math.exp(min(faults, 10.0)) / tuning.moved
        if factor * _NEAREST_WARP > _WORST_SHOWN:
            scores[index] = 2 * factor
            continue
        for row in range(N_PIECES):
            for column in range(max(0, row - _BAND), min(N_PIECES, row + _BAND + 1)):
                cell = np.float32(0)
                for axis in range(pieces.shape[1]):
                    gap = pieces[row, axis] - taught.pieces[index, column, axis]
                    cell += gap * gap
                cells[row, column] = cell
        scores[index] = factor * math.sqrt(cheapest_warp(cells, _BAND))
    return scores


def stroke_of_rows(rows: Floats, tuning: FingerTuning = FINGER_TUNING) -> Stroke:
    return Stroke(*stroke_from(np.ascontiguousarray(rows), tuning))


def stacked(strokes: list[Stroke]) -> Stroke:
    return Stroke(*map(np.array, zip(*strokes, strict=True)))
