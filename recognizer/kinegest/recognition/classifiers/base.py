"""What every classifier is: a scikit-learn-style estimator over takes."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kinegest.errors import KinegestError
from kinegest.recognition.preprocessing.layout import Layout
from kinegest.recognition.preprocessing.paths import N_PIECES as N_PIECES
from kinegest.recognition.preprocessing.paths import are_of_fingers, finger_shape_of, shape_of
from kinegest.recognition.preprocessing.variants import turned
from kinegest.skeleton import Floats, Take

Codes = NDArray[np.intp]
"""Labels as positions in `classes_`."""

# Without shoulders nothing shows how the person was turned, so turned copies are learned too.
_TURNS_RADIANS = (-0.4, 0.4)
_RATIO_SCALE = 4.0
_RATIO_OFFSET = 0.45
"""These bring the margin of a ratio to the scale of an SVM's. A higher offset is stricter."""


class Machine(NamedTuple):
    """One gesture against the null class, as unit embeddings with a weight each.

    Each has a say of exp(`sharpness` × (cosine - 1)), for the gesture if its weight is positive.
    The margin is their sum and the `bias`. If it `is_ratio`, the bias counts among those against.
    """

    points: NDArray[np.floating]
    weights: Floats
    sharpness: float
    bias: float
    is_ratio: bool = False

    def margin(self, embedding: NDArray[np.floating]) -> float:
        """Above 0, it leans to the gesture. About 1 is a clear yes, and -1 a clear no."""
        says = np.exp(self.sharpness * (self.points @ embedding - 1))
        if not self.is_ratio:
            return float(says @ self.weights) + self.bias
        pro, contra = (
            says @ self.weights.clip(min=0) + 1e-30,
            self.bias - says @ self.weights.clip(max=0),
        )
        return _RATIO_SCALE * math.log(pro / contra) / self.sharpness - _RATIO_OFFSET


@dataclass(kw_only=True, eq=False)
class Classifier(ABC):
    """The fields are the settings; what `fit` learns ends in an underscore."""

    seed: int = 0

    @abstractmethod
    def fit_codes(self, takes: Sequence[Take], codes: Codes) -> None: ...

    @abstractmethod
    def predict_codes(self, takes: Sequence[Take]) -> Codes: ...

    def machine(self, own: Floats, null: Floats) -> Machine:
        """Learn a gesture's embeddings against all else. Only `LIVE_CLASSIFIERS` can."""
        raise NotImplementedError

    def fit(self, takes: Sequence[Take], labels: Sequence[str]) -> Self:
        """Learn from takes and the name of the gesture that each one shows."""
        if not len(takes) or len(takes) != len(labels):
            raise KinegestError(f"Give a label for each take: got {len(labels)} for {len(takes)}.")
        self.classes_, codes = np.unique(np.array(labels, dtype=object), return_inverse=True)
        self.fit_codes(takes, codes)
        return self

    def predict(self, takes: Sequence[Take]) -> NDArray[np.object_]:
        """Name the taught gesture nearest to each take. Refusing is left to the model."""
        return self.classes_[self.predict_codes(takes)]

    def score(self, takes: Sequence[Take], labels: Sequence[str]) -> float:
        """The share of the takes that are named rightly."""
        return float(np.mean(self.predict(takes) == np.array(labels, dtype=object)))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **settings: Any) -> Self:
        known = self.get_params()
        for name, value in settings.items():
            if name not in known:
                raise KinegestError(f"No setting '{name}'. Choose from: {', '.join(known)}.")
            setattr(self, name, value)
        return self

    def __sklearn_tags__(self) -> Any:
        # In place of inheriting from BaseEstimator, whose import takes over a second.
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())


@dataclass(kw_only=True, eq=False)
class ShapeClassifier(Classifier):
    """A classifier of shapes, each (n_pieces, 2, n_dimensions): see `preprocessing.paths`."""

    @abstractmethod
    def fit_shapes(self, shapes: Floats, codes: Codes) -> None: ...

    @abstractmethod
    def predict_shapes(self, shapes: Floats) -> Codes: ...

    def fit_codes(self, takes: Sequence[Take], codes: Codes) -> None:
        self.layout_, self.by_fingers_ = Layout.of(takes), are_of_fingers(takes)
        shapes = self._shapes(takes)
        turns = () if self.layout_.body_frame or self.by_fingers_ else _TURNS_RADIANS
        copies = [shapes, *(turned(shapes, radians) for radians in turns)]
        self.fit_shapes(np.concatenate(copies), np.tile(codes, len(copies)))

    def predict_codes(self, takes: Sequence[Take]) -> Codes:
        if len(self.classes_) == 1 or not len(takes):
            return np.zeros(len(takes), dtype=np.intp)
        return self.predict_shapes(self._shapes(takes))

    def _shapes(self, takes: Sequence[Take]) -> Floats:
        if self.by_fingers_:
            return np.array([finger_shape_of(take) for take in takes])
        return np.array([shape_of(take, self.layout_) for take in takes])
