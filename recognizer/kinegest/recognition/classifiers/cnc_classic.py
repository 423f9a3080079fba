"""Quiroga's Competitive Neural Classifier as published: it is blind to the order of strokes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from scipy.ndimage import uniform_filter1d
from scipy.spatial.distance import cdist

from kinegest.recognition.classifiers.base import Classifier, Codes
from kinegest.recognition.classifiers.competitive_nets import compete, winners
from kinegest.recognition.preprocessing.layout import Layout
from kinegest.recognition.preprocessing.paths import DIRECTION, fill_shape
from kinegest.recognition.preprocessing.track import track_of
from kinegest.settings import VarianceShare
from kinegest.skeleton import Floats, Take

_UPDATES = 4000


@dataclass(kw_only=True, eq=False)
class ClassicCncClassifier(Classifier):
    """Counts the wins of each centroid over a path's directions, and finds the nearest counts.

    Attributes
    ----------
    nets, centroids, rate
        The thesis's r, h and alpha.
    points : int or None
        Its n: the path is resampled to so many, evenly spaced along it. None keeps the frames.
    smoothing : int
        Its w: the moving average covers 2w + 1 frames.
    drop : int
        The frames dropped at each end.
    pca : float or None
        Applied to single directions, which keeps the classifier blind to order.
    """

    nets: Annotated[int, Meta(ge=1, le=100)] = 10
    centroids: Annotated[int, Meta(ge=2, le=256)] = 30
    rate: Annotated[float, Meta(gt=0, le=1)] = 0.01
    points: Annotated[int, Meta(ge=2, le=512)] | None = 64
    smoothing: Annotated[int, Meta(ge=0, le=30)] = 3
    drop: Annotated[int, Meta(ge=0, le=30)] = 0
    pca: VarianceShare | None = None

    def fit_codes(self, takes: Sequence[Take], codes: Codes) -> None:
        self.layout_, self.pca_ = Layout.of(takes), None
        paths = [self._directions(take) for take in takes]
        if self.pca:
            from kinegest.recognition.classifiers.pca import fit_pca

            self.pca_ = fit_pca(np.concatenate(paths), self.pca)
        samples, rng = self._samples(paths), np.random.default_rng(self.seed)
        self.nets_ = samples[rng.integers(len(samples), size=(self.nets, self.centroids))]
        shown = rng.integers(len(samples), size=(self.nets, _UPDATES))
        compete(self.nets_, samples, shown, np.full(_UPDATES, self.rate))
        self.descriptors_, self.codes_ = self._describe(paths), codes

    def predict_codes(self, takes: Sequence[Take]) -> Codes:
        if not len(takes):
            return self.codes_[:0]
        descriptors = self._describe([self._directions(take) for take in takes])
        return self.codes_[cdist(descriptors, self.descriptors_, "cityblock").argmin(axis=1)]

    def _directions(self, take: Take) -> Floats:
        # The published method goes by frames, whatever their times.
        seen = take.tracked.any(axis=1)
        frames = Take(take.points[seen] if seen.any() else take.points)
        poses = track_of(frames, self.layout_).raw[: len(frames)]
        drop = min(self.drop, len(poses) // 4)
        path = uniform_filter1d(
            poses[drop : len(poses) - drop], 2 * self.smoothing + 1, axis=0, mode="nearest"
        )
        if self.points is None and len(path) > 1:
            steps = np.diff(path, axis=0)
            return steps / np.maximum(np.linalg.norm(steps, axis=1, keepdims=True), 1e-12)
        shape = np.empty(((self.points or 2) - 1, 2, path.shape[1]))
        fill_shape(path, shape)
        return shape[:, DIRECTION]

    def _samples(self, paths: Sequence[Floats]) -> Floats:
        samples = np.concatenate(paths)
        return np.ascontiguousarray(samples if self.pca_ is None else self.pca_.transform(samples))

    def _describe(self, paths: Sequence[Floats]) -> Floats:
        """The share of each path's directions that each centroid wins, net after net."""
        lengths = np.array([len(path) for path in paths])
        owners = np.repeat(np.arange(len(paths)), lengths)[:, None]
        cells = (owners * self.nets + np.arange(self.nets)) * self.centroids
        wins = np.bincount(
            (cells + winners(self.nets_, self._samples(paths))).ravel(),
            minlength=len(paths) * self.nets * self.centroids,
        )
        return wins.reshape(len(paths), -1) / lengths[:, None]
