"""A trained causal network, run one step at a time. `models/networks.py` is its twin in PyTorch."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.compiled import compiled

Singles = NDArray[np.float32]
Shorts = NDArray[np.int16]

WEIGHT_STEP = 2.0**-12
"""Weights are whole multiples of this. As 16-bit numbers they fit in the processor's cache."""
_REMEMBERED = 64
"""How many steps a layer can look back on: a power of two."""


@cache
def weights_in(path: Path) -> dict[str, np.ndarray]:
    with np.load(path, allow_pickle=False) as arrays:
        return {
            name: array.astype(np.float32) if array.dtype == np.float16 else array
            for name, array in arrays.items()
        }


class CausalNetwork(NamedTuple):
    """Dilated convolutions over time, run on two streams at once: the left side and the right.

    Each matrix has a row for each output, which ends in its bias.
    """

    first: Shorts
    layers: Shorts
    last: Shorts
    dilations: NDArray[np.int64]

    @classmethod
    def named(cls, name: str, weights: Mapping[str, np.ndarray]) -> Self:
        return cls(*(weights[f"{name}_{part}"] for part in cls._fields))

    def fresh_history(self) -> Singles:
        return np.zeros((len(self.layers), _REMEMBERED, 2, len(self.first)), np.float32)

    def outputs_for(self, features: Singles) -> Singles:
        """From one unbroken stretch (n_steps, 2, n_inputs) to (n_steps, 2, n_outputs)."""
        return _run_all(self, self.fresh_history(), features)


@compiled(fastmath=True)
def multiply(matrix: Shorts, inputs: Singles, sums: Singles) -> None:
    """Both sides and four outputs at a time, so that each number is fetched seldom."""
    left, right, last = inputs[0], inputs[1], len(matrix) - 1
    for row in range(0, len(matrix), 4):
        row = min(row, last - 3)
        w, x, y, z = matrix[row], matrix[row + 1], matrix[row + 2], matrix[row + 3]
        a, b, c, d = np.float32(w[-1]), np.float32(x[-1]), np.float32(y[-1]), np.float32(z[-1])
        e, f, g, h = a, b, c, d
        for at in range(len(left)):
            one, other = left[at], right[at]
            p, q, r, s = np.float32(w[at]), np.float32(x[at]), np.float32(y[at]), np.float32(z[at])
            a, b, c, d = a + one * p, b + one * q, c + one * r, d + one * s
            e, f, g, h = e + other * p, f + other * q, g + other * r, h + other * s
        for at, pair in enumerate(((a, e), (b, f), (c, g), (d, h))):
            sums[0, row + at], sums[1, row + at] = pair[0] * WEIGHT_STEP, pair[1] * WEIGHT_STEP


@compiled(fastmath=True)
def _layer_norm(hidden: Singles, into: Singles) -> None:
    for side in range(2):
        total = squares = np.float32(0)
        for at in range(hidden.shape[1]):
            total, squares = total + hidden[side, at], squares + hidden[side, at] * hidden[side, at]
        mean = total / hidden.shape[1]
        gain = np.float32(1 / math.sqrt(abs(squares / hidden.shape[1] - mean**2) + 1e-5))
        for at in range(hidden.shape[1]):
            into[side, at] = (hidden[side, at] - np.float32(mean)) * gain


@compiled(fastmath=True)
def run_step(
    network: CausalNetwork, history: Singles, step: int, features: Singles, outputs: Singles
) -> None:
    """Fill `outputs` (2, n_outputs) from the `features` (2, n_inputs) of a stretch's next step."""
    n_channels = len(network.first)
    hidden, sums = np.empty((2, n_channels), np.float32), np.empty((2, n_channels), np.float32)
    taps = np.empty((2, 3 * n_channels), np.float32)
    multiply(network.first, features, hidden)
    for side in range(2):
        for at in range(n_channels):
            hidden[side, at] = max(hidden[side, at], np.float32(0))
    for layer in range(len(network.layers)):
        _layer_norm(hidden, history[layer, step % _REMEMBERED])
        for tap in range(3):
            then = max(step - (2 - tap) * network.dilations[layer], 0) % _REMEMBERED
            for side in range(2):
                source, target = history[layer, then, side], taps[side, tap * n_channels :]
                for at in range(n_channels):
                    target[at] = source[at]
        multiply(network.layers[layer], taps, sums)
        for side in range(2):
            for at in range(n_channels):
                hidden[side, at] += max(sums[side, at], np.float32(0))
    _layer_norm(hidden, sums)
    multiply(network.last, sums, outputs)


@compiled(nogil=True)
def _run_all(network: CausalNetwork, history: Singles, features: Singles) -> Singles:
    outputs = np.empty((len(features), 2, len(network.last)), np.float32)
    for step in range(len(features)):
        run_step(network, history, step, features[step], outputs[step])
    return outputs
