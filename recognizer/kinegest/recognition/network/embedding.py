"""A stretch of a whole body as a point on a sphere, near which the same gesture lands again.

The stretch is resampled by length, so its pace does not count. A few poses from
before and after it show whether it is only a part of a longer movement.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.compiled import compiled
from kinegest.recognition.network.causal import Shorts, Singles, multiply
from kinegest.recognition.preprocessing.layout import (
    ANKLE,
    BODY,
    ELBOW,
    HAND,
    HEAD,
    HIP,
    KNEE,
    RIGHT,
    SHOULDER,
)
from kinegest.recognition.preprocessing.paths import evenly_spaced, spreads_of
from kinegest.recognition.preprocessing.track import rest_of
from kinegest.skeleton import Floats

N_STEPS = 24
BEFORE = (0.7, 0.35, 0.15)
"""The poses before a stretch lie these shares of its duration back."""
AFTER_TICKS = 3
"""The pose after it lies this far on."""
N_PLACES = 36
"""The chest's travel, the head, the shoulders' twist and the hips, then the eight of `_LIMBS`."""
N_FEATURES = 3 * N_PLACES + 2
"""The places, the same about their mean, their steps, the size, and how sharply the path turns."""
KERNELS_AND_STRIDES = ((1, 1), (4, 2), (3, 1), (4, 2), (3, 1), (6, 6))

_LIMBS = tuple(joint + side for joint in (ELBOW, HAND, KNEE, ANKLE) for side in (0, RIGHT))
_REST = rest_of(BODY).ravel()
_LEADS = np.repeat([1.3, 0.7, 0.5, 0.5, 0.4, 0.4, 1.0, 1.0, 0.4, 0.4, 0.8, 0.8], 3)
"""How much each place counts in a stretch's length."""
_NOISE_M = np.array([0.005] * 8 + [0.015] * 4)


class Embedder(NamedTuple):
    """Convolutions, as one matrix each. `models/embedding_network.py` trains them."""

    layers: tuple[Shorts, ...]

    @classmethod
    def of(cls, weights: Mapping[str, np.ndarray]) -> Self:
        return cls(tuple(weights[f"embedding_{n}"] for n in range(len(KERNELS_AND_STRIDES))))


@compiled(fastmath=True)
def _fill_places(pose: Floats, origin: Floats, seen: NDArray[np.bool_], places: Floats) -> None:
    """Each place, as an offset from standing at rest. The legs and the travel start at `origin`."""
    left, right, hip = 3 * SHOULDER, 3 * (SHOULDER + RIGHT), 3 * HIP
    for axis in range(3):
        chest = (pose[left + axis] + pose[right + axis]) / 2
        ground = (origin[left + axis] + origin[right + axis]) / 2
        hips = (pose[hip + axis] + pose[hip + 3 * RIGHT + axis]) / 2
        places[axis] = (chest - ground) * seen[SHOULDER]
        places[3 + axis] = (pose[3 * HEAD + axis] - chest - _REST[3 * HEAD + axis]) * seen[HEAD]
        places[6 + axis] = (pose[right + axis] - chest - _REST[right + axis]) * seen[SHOULDER]
        places[9 + axis] = (hips - chest - _REST[hip + axis] * (axis > 0)) * seen[HIP]
        for index, joint in enumerate(_LIMBS):
            at = 3 * joint + axis
            places[12 + 3 * index + axis] = (pose[at] - ground * (index > 3) - _REST[at]) * seen[
                joint
            ]


@compiled(fastmath=True)
def features_of(
    poses: Floats, ticks: tuple[int, int, int, int], seen: NDArray[np.bool_]
) -> Singles:
    """What the network sees of a stretch in a ring of poses, of shape (N_STEPS, N_FEATURES).

    `ticks` are the oldest that may be looked at, the stretch's first and last, and the newest.
    Joints that are not `seen` are taken to be at rest.
    """
    oldest, first, last, newest = ticks
    origin, path = poses[first % len(poses)], np.empty((last - first + 1, N_PLACES))
    for row in range(len(path)):
        _fill_places(poses[(first + row) % len(poses)], origin, seen, path[row])
    spreads, weights = spreads_of(path, _LEADS, _NOISE_M), _LEADS.copy()
    for at in range(N_PLACES):
        weights[at] *= spreads[at // 3]
    n_before, n_own = len(BEFORE), N_STEPS - len(BEFORE) - 1
    steps, own = np.empty((N_STEPS, N_PLACES)), evenly_spaced(path, weights, n_own)[0]
    for row, share in enumerate(BEFORE):
        tick = max(first - round(share * len(path)), oldest)
        _fill_places(poses[tick % len(poses)], origin, seen, steps[row])
    _fill_places(poses[min(last + AFTER_TICKS, newest) % len(poses)], origin, seen, steps[-1])
    centre, squares, strides = np.zeros(N_PLACES), 0.0, 0.0
    for row in range(n_own):
        for at in range(N_PLACES):
            steps[n_before + row, at] = own[row, at]
            centre[at] += own[row, at] / n_own
    for row in range(n_own):
        for at in range(N_PLACES):
            squares += (_LEADS[at] * (own[row, at] - centre[at])) ** 2 / n_own
            strides += (_LEADS[at] * (own[row, at] - own[max(row - 1, 0), at])) ** 2 / n_own
    radius, stride = math.sqrt(squares) + 0.03, math.sqrt(strides) + 0.003
    features = np.empty((N_STEPS, N_FEATURES), np.float32)
    for row in range(N_STEPS):
        for at in range(N_PLACES):
            away = (steps[row, at] - centre[at]) / radius
            onward = (steps[row, at] - steps[max(row - 1, 0), at]) / stride
            features[row, at] = 2 * steps[row, at]
            features[row, N_PLACES + at] = 2 * away / (1 + abs(away) / 2)
            features[row, 2 * N_PLACES + at] = 2 * onward / (1 + abs(onward) / 2)
        features[row, -2], features[row, -1] = math.log(4 * radius), 0.0
    for row in range(1, n_own - 1):
        bend = length = 1e-12
        for at in range(N_PLACES):
            into, onward = own[row, at] - own[row - 1, at], own[row + 1, at] - own[row, at]
            bend += (weights[at] * (onward - into)) ** 2
            length += weights[at] ** 2 * (onward**2 + into**2)
        features[n_before + row, -1] = 5 * math.sqrt(bend / length) - 2
    return features


@compiled(fastmath=True)
def _convolved(matrix: Shorts, hidden: Singles, kernel: int, stride: int) -> Singles:
    """One layer, padded with zeros, without its activation."""
    n_steps, n_channels = len(hidden) // stride, hidden.shape[1]
    sums = np.empty((n_steps + n_steps % 2, len(matrix)), np.float32)
    taps = np.zeros((2, kernel * n_channels), np.float32)
    for step in range(len(sums)):
        for tap in range(kernel):
            row, target = step * stride + tap - (kernel - stride) // 2, taps[step % 2]
            is_inside = 0 <= row < len(hidden)
            source = hidden[row if is_inside else 0]
            for at in range(n_channels):
                target[tap * n_channels + at] = source[at] * np.float32(is_inside)
        if step % 2:
            multiply(matrix, taps, sums[step - 1 : step + 1])
    return sums[:n_steps]


@compiled(fastmath=True, nogil=True)
def embed(embedder: Embedder, features: Singles) -> Singles:
    """A unit vector."""
    hidden = features
    for layer, (kernel, stride) in enumerate(KERNELS_AND_STRIDES):
        hidden = _convolved(embedder.layers[layer], hidden, kernel, stride)
        for row in range(len(hidden) * (len(hidden) > 1)):
            for at in range(hidden.shape[1]):
                hidden[row, at] = max(hidden[row, at], np.float32(0))
    squares = 1e-12
    for value in hidden[0]:
        squares += value * value
    for at in range(hidden.shape[1]):
        hidden[0, at] /= math.sqrt(squares)
    return hidden[0]
