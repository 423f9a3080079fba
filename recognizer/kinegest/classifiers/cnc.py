"""Quiroga's Competitive Neural Classifier, extended to know the order of strokes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from kinegest.classifiers.base import N_PIECES, Codes, ShapeClassifier
from kinegest.classifiers.competitive_nets import compete, winners
from kinegest.skeleton import Floats

_UPDATES = 3000


@dataclass(kw_only=True, eq=False)
class CncClassifier(ShapeClassifier):
    """Counts how often each centroid wins along a path, and finds the take with the nearest counts.

    Attributes
    ----------
    nets, centroids : int
        How many competitive nets there are, and how many centroids each has.
    rate : float
        How far a winner moves at first; it falls to zero.
    stretches : int
        The overlapping parts of the path that are counted apart. 1 is blind to order.
    """

    nets: Annotated[int, Meta(ge=1, le=100)] = 10
    centroids: Annotated[int, Meta(ge=2, le=256)] = 32
    rate: Annotated[float, Meta(gt=0, le=1)] = 0.1
    stretches: Annotated[int, Meta(ge=1, le=N_PIECES)] = 6

    def fit_shapes(self, shapes: Floats, codes: Codes) -> None:
        samples, rng = self._samples(shapes), np.random.default_rng(self.seed)
        self.nets_ = samples[rng.integers(len(samples), size=(self.nets, self.centroids))]
        shown = rng.integers(len(samples), size=(self.nets, _UPDATES))
        compete(self.nets_, samples, shown, np.linspace(self.rate, 0, _UPDATES))
        self.descriptors_, self.codes_ = self._describe(shapes), codes

    def predict_shapes(self, shapes: Floats) -> Codes:
        return self.codes_[np.argmax(self._describe(shapes) @ self.descriptors_.T, axis=1)]

    def _samples(self, shapes: Floats) -> Floats:
        samples = shapes.reshape(len(shapes) * N_PIECES, -1)
        return samples / np.maximum(np.linalg.norm(samples, axis=1, keepdims=True), 1e-12)

    def _describe(self, shapes: Floats) -> Floats:
        won = winners(self.nets_, self._samples(shapes)).reshape(len(shapes), N_PIECES, -1, 1)
        wins = (won == np.arange(self.centroids)).reshape(len(shapes), N_PIECES, -1)
        along = np.linspace(0, self.stretches - 1, N_PIECES)
        bins = np.maximum(0, 1 - np.abs(along - np.arange(self.stretches)[:, None]))
        return np.sqrt(bins @ wins).reshape(len(shapes), -1)
