"""A support vector machine with a Gaussian kernel, one gesture against the rest."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from kinegest.recognition.classifiers.base import Codes, Machine, ShapeClassifier
from kinegest.recognition.preprocessing.distance import BAND, warp_distances
from kinegest.skeleton import Floats

_N_WARPED = 100
"""Only so many of the nearest shapes are warped. More are slower, and add next to nothing."""
_GAMMA_SCALE = 4
"""Brings the setting `gamma` to the scale of these distances."""


def _fitted(rows: Floats, is_own: NDArray[np.bool_], **settings: object) -> Any:
    # The import takes a second, which a model of ready gestures alone is spared.
    from sklearn.svm import SVC

    return SVC(**settings).fit(rows, is_own)


@dataclass(kw_only=True, eq=False)
class SvmClassifier(ShapeClassifier):
    """`c` is the cost of a misfit take; a higher `gamma` makes the kernel narrower."""

    c: Annotated[float, Meta(gt=0, le=1e6)] = 10.0
    gamma: Annotated[float, Meta(gt=0, le=1e3)] = 0.5

    def fit_shapes(self, shapes: Floats, codes: Codes) -> None:
        self.shapes_ = np.ascontiguousarray(shapes)
        if len(self.classes_) == 1:
            return
        # The machines share one kernel, and become one matrix so that a live call is quick.
        kernel = self._kernel(shapes)
        kernel = np.maximum(kernel, kernel.T)
        self.weights_ = np.zeros((len(shapes), len(self.classes_)))
        self.intercepts_ = np.zeros(len(self.classes_))
        for code in range(len(self.classes_)):
            machine = _fitted(kernel, codes == code, C=self.c, kernel="precomputed")
            self.weights_[machine.support_, code] = machine.dual_coef_[0]
            self.intercepts_[code] = machine.intercept_[0]

    def predict_shapes(self, shapes: Floats) -> Codes:
        return np.argmax(self._kernel(shapes) @ self.weights_ + self.intercepts_, axis=1)

    def machine(self, own: Floats, null: Floats) -> Machine:
        # Among embeddings the classes overlap, so a misfit costs less.
        gamma, is_own = _GAMMA_SCALE * self.gamma, np.arange(len(own) + len(null)) < len(own)
        fitted = _fitted(np.concatenate([own, null]), is_own, C=self.c / 10, gamma=gamma)
        return Machine(
            fitted.support_vectors_, fitted.dual_coef_[0], 2 * gamma, fitted.intercept_[0]
        )

    def _kernel(self, shapes: Floats) -> Floats:
        """Of the warp distance. Far shapes add next to nothing, so their plain distance serves."""
        from sklearn.metrics.pairwise import euclidean_distances

        rows = (each.reshape(len(each), -1) for each in (shapes, self.shapes_))
        distances = euclidean_distances(*rows, squared=True) / shapes.shape[1]
        for shape, own in zip(shapes, distances, strict=True):
            near = np.argsort(own)[:_N_WARPED]
            own[near] = warp_distances(np.ascontiguousarray(shape), self.shapes_[near], BAND)
        return np.asarray(np.exp(-_GAMMA_SCALE * self.gamma * distances))
