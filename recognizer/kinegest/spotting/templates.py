"""What a stream is compared with: each take as a weighted path, with its gesture's threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinegest.preprocessing.paths import DIRECTION, fill_shape, outline
from kinegest.skeleton import Floats
from kinegest.spotting.tuning import T

N_PIECES = 24
MIN_ROWS = 8


@dataclass(frozen=True)
class Example:
    """The smoothed paths of one gesture's takes, on one side of the body."""

    gesture: int
    paths: Sequence[Floats]
    durations_s: Sequence[float]


def spreads_of(path: Floats) -> Floats:
    shape, _, radius = outline(path, N_PIECES)
    return radius * np.sqrt((shape[:, 1] ** 2).reshape(N_PIECES, -1, 3).sum(axis=2).mean(axis=0))


class Templates:
    def __init__(self, examples: Sequence[Example], tracked: NDArray[np.bool_]) -> None:
        rows = []
        for example in examples:
            spreads = np.mean([spreads_of(path) for path in example.paths], axis=0)
            shares = spreads / spreads.max()
            usable = bool((shares[~tracked] < 0.85).all())
            shares = shares * tracked if usable else shares
            weights = np.repeat(shares**T.wpow, 3)
            plain = [outline(p * (weights > 0), N_PIECES) for p in example.paths]
            winding = np.mean([length / radius for _, length, radius in plain])
            limit = min(T.cap, T.factor * 6 * (winding / 6) ** T.wind * shares.sum() ** T.power)
            for path, duration_s in zip(example.paths, example.durations_s, strict=True):
                shape, length, radius = outline(path * weights, N_PIECES)
                n_rows = int(np.clip(length / T.min_step, MIN_ROWS, T.rows))
                directions = np.zeros((len(weights), T.rows), dtype=np.float32)
                directions[:, :n_rows] = outline(path * weights, n_rows)[0][:, DIRECTION].T
                rows.append(
                    (example.gesture, usable, weights, limit, shape, radius, length / n_rows,
                     n_rows, directions, duration_s, path)
                )
        columns = list(zip(*rows, strict=True))
        self.paths = columns.pop()
        (self.gestures, self.usable, self.weights, self.limits, self.shapes, self.radii, self.steps,
         self.n_rows, self.directions, self.durations_s) = map(np.array, columns)
