"""Gestures made ready for recognition."""

from collections.abc import Mapping, Sequence

import numpy as np

from kinegest.classifiers.registry import DEFAULT_CLASSIFIER, make_classifier
from kinegest.errors import KinegestError
from kinegest.events import Classification, Detection
from kinegest.gesture import Gesture
from kinegest.preprocessing.distance import warp_distance
from kinegest.preprocessing.layout import Layout
from kinegest.preprocessing.paths import outline, path_of
from kinegest.preprocessing.stillness import has_movement, trim_stillness
from kinegest.preprocessing.variants import turned, variants_of
from kinegest.skeleton import Take
from kinegest.spotting.spotter import Spotter
from kinegest.spotting.templates import N_PIECES, Example, Templates
from kinegest.spotting.tuning import T


class Model:
    def __init__(self, gestures, classifier, options, negatives, sensitivity, seed) -> None:
        self.gestures = tuple(gestures)
        self.labels = tuple(g.name for g in gestures)
        self.classifier_name, self.options = classifier, dict(options)
        self.negatives, self.sensitivity, self.seed = tuple(negatives), sensitivity, seed
        groups = [
            (index, side)
            for index, g in enumerate(gestures)
            if not g.settings.pose
            for side in variants_of([trim_stillness(t) for t in g.takes], g.settings)
        ]
        takes = [t for _, side in groups for t in side]
        self.layout = Layout.of(takes)
        self.examples = [
            Example(index, [path_of(t, self.layout, T.smooth) for t in side], [np.ptp(t.clock) for t in side])
            for index, side in groups
        ]
        self.classifier = make_classifier(classifier, options, seed)
        if T.name:
            self.classifier.fit(takes, [self.labels[i] for i, side in groups for _ in side])
        self._templates = {}

    def templates_for(self, tracked):
        if tracked not in self._templates:
            mask = np.array([bool(tracked >> i & 1) for i in range(len(self.layout.joints))])
            self._templates[tracked] = Templates(self.examples, mask)
        return self._templates[tracked]

    def check_joints(self, joints) -> None:
        tracked = sum(1 << i for i, joint in enumerate(self.layout.joints) if joint in joints)
        if not self.templates_for(tracked).usable.any():
            raise KinegestError("It lacks the joints of every gesture.")

    def spotter(self) -> Spotter:
        return Spotter(self)

    def spot(self, take: Take) -> list[Detection]:
        spotter = self.spotter()
        return [d for t, p in zip(take.clock.tolist(), take.points, strict=True) for d in spotter.push(t, p).detections]

    def confidences(self, take: Take) -> dict[str, float]:
        tp = self.templates_for(2 ** len(self.layout.joints) - 1)
        path = path_of(trim_stillness(take), self.layout)
        found = dict.fromkeys(self.labels, 0.0)
        for t, gesture in enumerate(tp.gestures):
            shape = outline(path * tp.weights[t], N_PIECES)[0]
            distance = min(warp_distance(turned(shape, a), tp.shapes[t], 3, 0.5) for a in (0, -0.5, 0.5))
            found[self.labels[gesture]] = max(found[self.labels[gesture]], float(1 / (1 + distance / tp.limits[t])))
        return found

    def classify(self, take: Take) -> Classification:
        best = str(self.classifier.predict([trim_stillness(take)])[0])
        confidence = self.confidences(take)[best]
        return Classification(best, best if confidence > 0.5 else None, confidence)


def train(
    gestures: Sequence[Gesture],
    *,
    classifier: str = DEFAULT_CLASSIFIER,
    options: Mapping[str, object] = {},
    negatives: Sequence[Take] = (),
    sensitivity: float = 1.0,
    seed: int = 0,
) -> Model:
    if not gestures:
        raise KinegestError("There is no gesture to train. Teach one first.")
    for gesture in gestures:
        for number, take in enumerate(gesture.takes, 1):
            if not gesture.settings.pose and not has_movement(take):
                raise KinegestError(f"Take {number} of '{gesture.name}' has no movement. Record it again.")
    return Model(gestures, classifier, options, negatives, sensitivity, seed)
