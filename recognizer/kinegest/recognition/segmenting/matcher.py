"""Subsequence dynamic time warping: which stretch that has just ended is most like each template.

Each template watches the stream through its own joint weights, and takes a step whenever the pose
has moved by one of its own. Rest and jitter make no steps, and tempo falls away. The matcher only
proposes. `score.py` judges.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.compiled import bound, compiled, record_type
from kinegest.recognition.network.embedding import AFTER_TICKS
from kinegest.recognition.preprocessing.paths import evenly_spaced
from kinegest.recognition.preprocessing.track import HZ, RING, Track
from kinegest.recognition.segmenting.templates import Template
from kinegest.skeleton import Floats

STEP_M = 0.025
"""The step on a path of middling length. Shorter sees more detail, and more jitter."""
MIN_STEPS, MAX_STEPS = 12, 32
SHORTEST_STEP_M = 0.004
"""No step is shorter, or a still hand's jitter would trace a small gesture."""
SLIP = 0.2
"""The cost of a step without a partner. Lower allows other proportions."""
MAX_COST = 0.5
"""The most that a step may cost in a stretch that is proposed. Higher finds more, and is slower."""
MOST_AT_ONCE = 4
"""How many stretches one tick may propose. More makes the worst frame slower."""
STRAIGHT = 0.8
"""A template is straight if its ends are this share of its length apart."""
LONGEST_PAUSE_S = 0.7
"""A longer pause ends a match, unless the take pauses too. Longer joins unrelated movements."""
RESTED_SHARE = 0.23
"""After this share of that pause, a gesture is no longer under way. Lower cuts a "t" short."""
BRIEF_COST = 0.15
"""The most that a beginning costs more for being under a second long, since those fit by chance."""
STAY_S = 0.2
"""How long after its end a gesture that stays there is scored. Shorter takes a turn for a hold."""
LEAD_IN_S = 0.25
"""A stretch begins this long before its first step at most."""
RUNNING_COSINE = 0.75
"""A straight stroke reaches back while the hand went this much the same way."""
RUNNING_SHARE = 0.25
"""And while it had this share of the stroke's speed."""

_FAR = 1e6
_LONGEST_TICKS = RING // 2
_ROW = record_type(
    gesture="i8",
    n_steps="i8",
    n_busy="i8",
    needed="i8",
    pause="i8",
    look="i8",
    step_m="f8",
    is_straight="?",
)
_TRAIL = record_type(stepped="i8", first="i8", last="i8", cost="f8", waits="?")
_PROPOSAL = record_type(template="i8", first="i8", last="i8", cost="f8", share="f8")

Proposal = tuple[int, int, int, float, float]
"""A template's number, the first and last tick, the cost of a step, and the share that is made."""


class Patterns:
    """Templates as the arrays that the matcher needs. Any number of streams may share them.

    Parameters
    ----------
    gestures : sequence of int
        A number for the gesture that each template belongs to.
    """

    def __init__(self, templates: Sequence[Template], gestures: Sequence[int]) -> None:
        width = max(np.count_nonzero(each.weights) for each in templates)
        self.rows = np.zeros(len(templates), _ROW)
        self.axes = np.zeros((len(templates), width), np.int64)
        self.weights = np.zeros((len(templates), width))
        self.directions = np.zeros((len(templates), width, MAX_STEPS), np.float32)
        for index, template in enumerate(templates):
            stretch, busy = template.stretch, np.flatnonzero(template.weights)
            n_steps = min(max(int(stretch.length_m / STEP_M), MIN_STEPS), MAX_STEPS)
            points = evenly_spaced(template.cut.path, template.weights, n_steps + 1)[0]
            steps = np.diff(points * template.weights, axis=0).T[busy]
            self.directions[index, : len(busy), :n_steps] = steps / (np.hypot.reduce(steps) + 1e-9)
            self.axes[index, : len(busy)] = busy
            self.weights[index, : len(busy)] = template.weights[busy]
            self.rows[index] = (
                gestures[index],
                n_steps,
                len(busy),
                template.needed,
                HZ * max(LONGEST_PAUSE_S, 2.5 * stretch.stall_s),
                HZ * STAY_S if template.cut.stays else AFTER_TICKS,
                max(stretch.length_m / n_steps, SHORTEST_STEP_M),
                stretch.straightness > STRAIGHT,
            )


class Matcher:
    """The warps of some patterns along one track."""

    def __init__(self, patterns: Patterns, track: Track) -> None:
        count = len(patterns.rows)
        self._trails, self._found = np.zeros(count, _TRAIL), np.zeros(count, _PROPOSAL)
        self._trails["cost"], self._track, self._status = _FAR, track, np.zeros(2, np.int64)
        costs = np.full((count, MAX_STEPS), _FAR, np.float32)
        warps = (patterns.rows, self._trails, costs, np.zeros(costs.shape, np.int64), self._found)
        seen = (patterns.axes, patterns.weights, track.poses, track.state)
        places = np.zeros_like(patterns.weights)
        self._advance = bound(_advance, *warps, *seen, patterns.directions, places, self._status)
        self._begun = bound(_begun, *warps, track.state)

    def proposals(self) -> Sequence[Proposal]:
        """Take in the track's new ticks. Returns the best stretches that have just ended."""
        count = self._advance()
        return self._found[:count].tolist() if count else ()

    def begun(self) -> Sequence[Proposal]:
        """The best match of each gesture that is unfinished, or whose end is still watched."""
        return list(self._found[: self._begun()].tolist())


@compiled(fastmath=True, inline="always")
def warp_one_step(
    costs: NDArray[np.float32], starts: NDArray[np.int64], began: int, cosines: NDArray[np.float32]
) -> None:
    """Advance one column. A path may begin at any step, and each cell carries where its own did."""
    slip, diagonal, diagonal_start = np.float32(SLIP), np.float32(0), began
    # `below` includes the slip, which shortens the chain of sums that each row must wait for.
    below, below_start = np.float32(_FAR), began
    for row in range(len(costs)):
        best, start = diagonal, diagonal_start
        diagonal, diagonal_start = costs[row], starts[row]
        if diagonal + slip < best:
            best, start = diagonal + slip, diagonal_start
        if below < best:
            best, start = below, below_start
        costs[row], starts[row] = best + (np.float32(1) - cosines[row]), start
        below, below_start = best + (np.float32(1) + slip - cosines[row]), start


@compiled(fastmath=True)
def _run_start(
    poses: Floats, first: int, last: int, axes: NDArray[np.int64], weights: Floats
) -> int:
    """A straight stroke is judged on the hand's whole run, or any long sweep would contain one."""
    start = first
    while start > max(last - _LONGEST_TICKS, 0):
        along = stride = whole = 0.0
        for place, axis in enumerate(axes):
            step = weights[place] * (
                poses[start % len(poses), axis] - poses[(start - 1) % len(poses), axis]
            )
            stroke = weights[place] * (
                poses[last % len(poses), axis] - poses[first % len(poses), axis]
            )
            along, stride, whole = along + step * stroke, stride + step**2, whole + stroke**2
        stride, whole = math.sqrt(stride), math.sqrt(whole)
        if (
            stride * (last - first) < RUNNING_SHARE * whole
            or along <= RUNNING_COSINE * stride * whole
        ):
            break
        start -= 1
    return start


@compiled(fastmath=True)
def _best_few(rows: np.ndarray, found: np.ndarray, count: int, each_gesture: int, most: int) -> int:
    """Move the cheapest to the front, where one gesture's many takes cannot crowd out another's."""
    for kept in range(min(count, most)):
        best = -1
        for index in range(kept, count):
            siblings = 0
            for earlier in range(kept):
                siblings += (
                    rows[found[earlier].template].gesture == rows[found[index].template].gesture
                )
            if siblings < each_gesture and (best < 0 or found[index].cost < found[best].cost):
                best = index
        if best < 0:
            return kept
        one, other = found[kept], found[best]
        one.template, other.template = other.template, one.template
        one.first, other.first, one.last, other.last = other.first, one.first, other.last, one.last
        one.cost, other.cost, one.share, other.share = other.cost, one.cost, other.share, one.share
    return min(count, most)


@compiled(inline="always")
def _fill(
    proposal: np.record, template: int, first: int, last: int, cost: float, share: float
) -> None:
    proposal.template, proposal.first, proposal.last = template, first, last
    proposal.cost, proposal.share = cost, share


@compiled(fastmath=True)
def _advance(
    rows: np.ndarray,
    trails: np.ndarray,
    costs: NDArray[np.float32],
    starts: NDArray[np.int64],
    found: np.ndarray,
    axes: NDArray[np.int64],
    weights: Floats,
    poses: Floats,
    states: np.ndarray,
    directions: NDArray[np.float32],
    places: Floats,
    status: NDArray[np.int64],
) -> int:
    """`places` holds where each template last stepped, and `status` the ticks and joints so far."""
    n_ticks, tracked, count = states[0].n_ticks, states[0].tracked, 0
    changed = tracked ^ status[1] if status[0] else -1
    # A loop over a length that is known when compiling would be unrolled, and not vectorised.
    cosines = np.empty(directions.shape[2], dtype=np.float32)
    for t in range(len(rows)):
        row, trail, is_proposed = rows[t], trails[t], False
        for place in range(row.n_busy * (changed != 0)):
            if changed >> axes[t, place] // 3 & 1:
                places[t, place] = poses[max(status[0] - 1, 0) % len(poses), axes[t, place]]
        for tick in range(status[0], n_ticks * (row.needed & ~tracked == 0)):
            pose, away = poses[tick % len(poses)], 0.0
            if trail.waits and tick - trail.last >= row.look and not is_proposed:
                first, n_busy = trail.first, row.n_busy
                if row.is_straight:
                    first = _run_start(poses, first, trail.last, axes[t, :n_busy], weights[t])
                _fill(found[count], t, first, trail.last, trail.cost, 1.0)
                count, trail.waits, is_proposed = count + 1, False, True
            for place in range(row.n_busy):
                away += (weights[t, place] * (pose[axes[t, place]] - places[t, place])) ** 2
            if away < row.step_m**2:
                continue
            away, n_steps = math.sqrt(away), row.n_steps
            if tick - trail.stepped > row.pause:
                costs[t] = _FAR
            n_taken = int(away / row.step_m)
            for step in range(len(cosines)):
                cosines[step] = 0
            for place in range(row.n_busy):
                offset = (pose[axes[t, place]] - places[t, place]) / away
                places[t, place] += offset * n_taken * row.step_m
                heading = np.float32(weights[t, place] * offset)
                for step in range(len(cosines)):
                    cosines[step] += heading * directions[t, place, step]
            began = max(trail.stepped, tick - round(LEAD_IN_S * HZ))
            for _ in range(min(n_taken, MIN_STEPS)):
                warp_one_step(costs[t, :n_steps], starts[t], began, cosines)
                began = max(tick - 1, 0)
            trail.stepped, first = tick, starts[t, n_steps - 1]
            cost = costs[t, n_steps - 1] / n_steps
            # While a match is still improving, its earlier ends are not worth scoring.
            if (
                cost < (trail.cost if trail.waits else MAX_COST)
                and 2 <= tick - first < _LONGEST_TICKS
            ):
                trail.first, trail.last, trail.cost, trail.waits = first, tick, cost, True
    status[0], status[1] = n_ticks, tracked
    return int(_best_few(rows, found, count, 2, MOST_AT_ONCE)) if count else 0


@compiled(fastmath=True)
def _begun(
    rows: np.ndarray,
    trails: np.ndarray,
    costs: NDArray[np.float32],
    starts: NDArray[np.int64],
    found: np.ndarray,
    states: np.ndarray,
) -> int:
    now, count = states[0].n_ticks - 1, 0
    for t in range(len(rows)):
        row, trail, best = rows[t], trails[t], found[count]
        best.cost = _FAR
        for step in range(2, row.n_steps):
            first, last, cost = starts[t, step], now, costs[t, step] / (step + 1)
            is_moving = now - trail.stepped < RESTED_SHARE * row.pause
            if step == row.n_steps - 1:
                first, last, cost, is_moving = trail.first, trail.last, trail.cost, trail.waits
            is_likely = is_moving and cost < MAX_COST and 2 <= now - first < _LONGEST_TICKS
            cost += BRIEF_COST * max(1 - (last - first) / HZ, 0.0)
            if is_likely and cost < best.cost:
                _fill(best, t, first, last, cost, (step + 1) / row.n_steps)
        count += best.cost < _FAR
    return int(_best_few(rows, found, count, 1, 2 * MOST_AT_ONCE))
