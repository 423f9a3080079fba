"""Subsequence dynamic time warping: which stretch that ends now is most like each template."""

import math

import numpy as np
from numba import njit

from kinegest.preprocessing.distance import warp_distance
from kinegest.preprocessing.paths import fill_shape
from kinegest.spotting.tuning import T

TRAIL = 160
MIN_STEPS = 4
_FAR = 1e6
COST, STEPPED_AT, SPEED = range(3)


@njit(cache=True, fastmath=True)
def _advance(state, time, weights, steps, n_rows, directions, usable, trails, trail_times, counts, costs, starts, status, proposals, slip, maxcost):
    pose, velocity = state[0], state[1]
    n_dimensions = len(pose)
    cosines = np.empty(directions.shape[2], dtype=np.float32)
    n_proposals = 0
    for t in range(len(steps)):
        if not usable[t]:
            continue
        if counts[t] < 0:
            counts[t] = 0
            for axis in range(n_dimensions):
                trails[t, 0, axis] = pose[axis]
            trail_times[t, 0] = time
        speed = 0.0
        for axis in range(n_dimensions):
            speed += (weights[t, axis] * velocity[axis]) ** 2
        status[t, SPEED] = math.sqrt(speed)
        here = counts[t] % TRAIL
        away = 0.0
        for axis in range(n_dimensions):
            away += (weights[t, axis] * (pose[axis] - trails[t, here, axis])) ** 2
        away = math.sqrt(away)
        if away < steps[t]:
            continue
        rows = n_rows[t]
        for row in range(len(cosines)):
            cosines[row] = 0
        for axis in range(n_dimensions):
            heading = np.float32(weights[t, axis] * (pose[axis] - trails[t, here, axis]) / away)
            for row in range(len(cosines)):
                cosines[row] += heading * directions[t, axis, row]
        n_steps = int(min(away / steps[t], TRAIL))
        for _ in range(n_steps):
            before, after = counts[t] % TRAIL, (counts[t] + 1) % TRAIL
            for axis in range(n_dimensions):
                was = trails[t, before, axis]
                trails[t, after, axis] = was + (pose[axis] - was) * steps[t] / away
            trail_times[t, after] = time
            away -= steps[t]
            diagonal, diagonal_start = 0.0, counts[t]
            below, below_start = _FAR, counts[t]
            for row in range(rows):
                best, start = diagonal, diagonal_start
                diagonal, diagonal_start = costs[t, row], starts[t, row]
                if diagonal + slip < best:
                    best, start = diagonal + slip, diagonal_start
                if below + slip < best:
                    best, start = below + slip, below_start
                below, below_start = best + 1 - cosines[row], start
                costs[t, row], starts[t, row] = below, start
            counts[t] += 1
        cost = costs[t, rows - 1] / rows
        status[t, COST], status[t, STEPPED_AT] = cost, time
        if cost < maxcost and MIN_STEPS <= counts[t] - starts[t, rows - 1] < TRAIL:
            place = min(n_proposals, len(proposals) - 1)
            if n_proposals == len(proposals) and status[proposals[place], COST] <= cost:
                continue
            while place > 0 and status[proposals[place - 1], COST] > cost:
                proposals[place] = proposals[place - 1]
                place -= 1
            proposals[place] = t
            n_proposals = min(n_proposals + 1, len(proposals))
    return n_proposals


@njit(cache=True, fastmath=True)
def _measure(t, weights, n_rows, shapes, trails, trail_times, counts, starts, band, dirw):
    first = starts[t, n_rows[t] - 1]
    path = np.empty((counts[t] - first + 1, weights.shape[1]))
    for point in range(len(path)):
        for axis in range(path.shape[1]):
            path[point, axis] = weights[t, axis] * trails[t, (first + point) % TRAIL, axis]
    shape = np.empty(shapes.shape[1:])
    length, radius = fill_shape(path, shape)
    return warp_distance(shape, shapes[t], band, dirw), length, radius, trail_times[t, (first + 1) % TRAIL]


@njit(cache=True)
def _has_rival(gesture, began_by, most, gestures, n_rows, trail_times, counts, costs, starts):
    for t in range(len(gestures)):
        if gestures[t] == gesture:
            continue
        for row in range(int(0.9 * n_rows[t])):
            if costs[t, row] / (row + 1) <= most and counts[t] - starts[t, row] < TRAIL:
                if trail_times[t, (starts[t, row] + 1) % TRAIL] <= began_by:
                    return True
    return False


class Matcher:
    def __init__(self, templates) -> None:
        self.templates = templates
        n, n_dimensions, rows = templates.directions.shape
        self.trails = np.zeros((n, TRAIL, n_dimensions))
        self.trail_times = np.zeros((n, TRAIL))
        self.counts = np.full(n, -1)
        self.costs = np.full((n, rows), _FAR)
        self.starts = np.zeros((n, rows), dtype=np.int64)
        self.status = np.zeros((n, 3))
        self.proposals = np.zeros(T.proposals, dtype=np.int64)

    def advance(self, state, time):
        t = self.templates
        count = _advance(state, time, t.weights, t.steps, t.n_rows, t.directions, t.usable, self.trails, self.trail_times, self.counts, self.costs, self.starts, self.status, self.proposals, T.slip, T.maxcost)
        return self.proposals[:count].tolist() if count else ()

    def measure(self, index):
        t = self.templates
        return _measure(index, t.weights, t.n_rows, t.shapes, self.trails, self.trail_times, self.counts, self.starts, T.band, T.dirw)

    def has_rival(self, gesture, began_by, most):
        t = self.templates
        return _has_rival(gesture, began_by, most, t.gestures, t.n_rows, self.trail_times, self.counts, self.costs, self.starts)
