"""Gestures made ready for recognition."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kinegest.errors import KinegestError
from kinegest.events import Classification, Detection
from kinegest.gesture import MAX_SENSITIVITY, MIN_SENSITIVITY, Gesture
from kinegest.limits import MAX_GESTURES, MAX_TAKE_FRAMES, MAX_TAKES
from kinegest.recognition.candidate import confidence_of
from kinegest.recognition.classifiers.base import Classifier
from kinegest.recognition.classifiers.registry import (
    DEFAULT_CLASSIFIER,
    LIVE_CLASSIFIERS,
    make_classifier,
    not_live,
)
from kinegest.recognition.negatives import learn_habits
from kinegest.recognition.preprocessing.movement import has_movement, trim_stillness
from kinegest.recognition.preprocessing.phases import stroke_of
from kinegest.recognition.preprocessing.track import track_of
from kinegest.recognition.preprocessing.variants import variants_of
from kinegest.recognition.repertoire import Repertoire
from kinegest.recognition.spotter import Spotter, warm_up
from kinegest.rig import Rig
from kinegest.skeleton import Joint, Take
from kinegest.values.dial import Dial


@dataclass(frozen=True, eq=False)
class Model:
    """What `train` returns. It keeps what it was trained from, and any thread may use it."""

    gestures: tuple[Gesture, ...] = field(repr=False)
    negatives: tuple[Take, ...] = field(repr=False)
    classifier_name: str
    options: Mapping[str, object]
    sensitivity: float
    seed: int
    dials: Mapping[str, Dial] = field(repr=False)
    _repertoire: Repertoire = field(repr=False)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The names of the gestures that can fire, which a dial cannot."""
        return tuple(each.name for each in self.gestures if not each.settings.dial)

    @cached_property
    def needs_fingers(self) -> bool:
        """Whether some gesture is off unless the source tracks fingers."""
        fingers, dials = self._repertoire.fingers, self.dials.values()
        return bool(fingers.labels) or any(dial.needs_fingers for dial in dials)

    @property
    def finger_labels(self) -> tuple[str, ...]:
        """The gestures that cannot fire without fingers."""
        return self._repertoire.fingers.labels

    @property
    def live_classifier(self) -> str:
        """The one that decides what fires: the chosen one, or the default if that cannot."""
        return _live(self.classifier_name)

    @property
    def caution(self) -> str:
        """What to tell a user whose classifier is not the one that decides, if it is not."""
        if self.live_classifier == self.classifier_name:
            return ""
        return f"{not_live([self.classifier_name])} {self.live_classifier} decides what fires."

    @cached_property
    def classifier(self) -> Classifier:
        """The same as it names a cut movement, by its shape. It is fitted on demand."""
        classifier = make_classifier(self.classifier_name, self.options, self.seed)
        examples = [
            (variant, gesture.name)
            for gesture in self._repertoire.of_body
            if not gesture.settings.pose
            for take in gesture.takes
            for variant in variants_of(trim_stillness(take), gesture.settings)
        ]
        # A take may be shown from rest to rest or as its stroke alone, so both are learned.
        examples += [
            (stroke, name) for take, name in examples if len(stroke := stroke_of(take)) < len(take)
        ]
        return classifier.fit(*zip(*examples, strict=True)) if examples else classifier

    def classify(self, take: Take) -> Classification:
        """Name a take that is already cut, whatever its speed, size and place."""
        self.check_joints(take.joints, take.rig)
        if not self.labels:
            raise KinegestError("This model has only dials. Teach a movement or a pose too.")
        names: list[str] = []
        if self._repertoire.scorer is not None and has_movement(take):
            whole = trim_stillness(take)
            names = list(dict.fromkeys(self.classifier.predict([whole, stroke_of(whole)])))
        scores = self._repertoire.scores(take, names)
        # A movement passes through postures, so one that matches goes before any pose.
        poses = {each.name for each in self.gestures if each.settings.pose}
        best = min(scores, key=lambda name: (scores[name] >= 1 or name in poses, scores[name]))
        return Classification(best, best if scores[best] < 1 else None, confidence_of(scores[best]))

    def confidences(self, take: Take) -> dict[str, float]:
        """How well a cut take matches each gesture, with 0.5 at its threshold."""
        return {name: confidence_of(score) for name, score in self._repertoire.scores(take).items()}

    def spot(self, take: Take) -> list[Detection]:
        """The gestures that would fire live in one person's movement."""
        spotter = self.spotter()
        found = (spotter.push(f.time, f.bodies[0] if f.bodies else None) for f in take.frames())
        return [detection for each in found for detection in each.detections]

    def spotter(self) -> Spotter:
        return Spotter(self._repertoire)

    def check_joints(self, joints: Collection[Joint], rig: Rig) -> None:
        """Refuse a recording with only these joints, if they serve no gesture at all."""
        repertoire = self._repertoire
        if self.dials and all(dial.is_served_by(joints) for dial in self.dials.values()):
            return
        if not self.labels:
            raise KinegestError("A dial's joints are not recorded here. Use a fuller recording.")
        if rig.has_fingers and (repertoire.fingers.own_labels or repertoire.desk.labels):
            return
        if not repertoire.of_body:
            raise KinegestError(
                "Every gesture needs fingers, and none are recorded here. "
                "Use a recording with fingers, as a webcam makes."
            )
        places = np.arange(1.0, 3 * len(joints) + 1).reshape(1, -1, 3)
        track = track_of(Take.of_joints(list(joints), places), repertoire.layout)
        if len(repertoire.unserved(track)) == len(repertoire.of_body):
            needed = repertoire.needed_joints()
            missing = ", ".join(joint.name.lower() for joint in needed if joint not in joints)
            raise KinegestError(
                f"Every gesture needs a joint that is not recorded here ({missing}). "
                "Use a recording with the joints of the takes."
            )


def train(
    gestures: Sequence[Gesture],
    *,
    classifier: str = DEFAULT_CLASSIFIER,
    options: Mapping[str, object] = {},
    negatives: Sequence[Take] = (),
    sensitivity: float = 1.0,
    seed: int = 0,
) -> Model:
    """Train a model. The same arguments always give the same one.

    Parameters
    ----------
    gestures : sequence of Gesture
        One gesture with one take is enough.
    classifier, options
        A classifier's name, and its settings where they are not the defaults.
    negatives : sequence of Take
        Recordings of ordinary movement. What is like them will not fire.
    sensitivity : float
        Scales every threshold, from 0.25 (strict) to 2 (lenient).
    """
    _check(gestures, sensitivity)
    make_classifier(classifier, options, seed)  # A wrong name or option is refused now.
    dials = {each.name: _dial_of(each) for each in gestures if each.settings.dial}
    live = _live(classifier)
    own = {name: value for name, value in options.items() if name != "pca" and live == classifier}
    firing = [each for each in gestures if not each.settings.dial]
    repertoire = Repertoire(firing, make_classifier(live, own, seed), sensitivity)
    learn_habits(negatives, repertoire)
    warm_up(repertoire)
    return Model(
        tuple(gestures),
        tuple(negatives),
        classifier,
        dict(options),
        sensitivity,
        seed,
        dials,
        repertoire,
    )


def _live(classifier: str) -> str:
    return classifier if classifier in LIVE_CLASSIFIERS else DEFAULT_CLASSIFIER


def _dial_of(gesture: Gesture) -> Dial:
    try:
        return Dial.learn(gesture.takes)
    except KinegestError as error:
        raise KinegestError(f"The dial {gesture.name!r} cannot be learned: {error}") from error


def _check(gestures: Sequence[Gesture], sensitivity: float) -> None:
    if not gestures:
        raise KinegestError("There is no gesture to train. Teach one first.")
    name, count = Counter(gesture.name for gesture in gestures).most_common(1)[0]
    if count > 1:
        raise KinegestError(f"{count} gestures are named {name!r}. Merge or rename them.")
    for value in (sensitivity, *(gesture.settings.sensitivity for gesture in gestures)):
        if not MIN_SENSITIVITY <= value <= MAX_SENSITIVITY:
            raise KinegestError(
                f"Give a sensitivity from {MIN_SENSITIVITY} to {MAX_SENSITIVITY}, not {value}."
            )
    lengths = [len(take) for gesture in gestures for take in gesture.takes]
    for amount, limit, things in (
        (len(gestures), MAX_GESTURES, "gestures"),
        (len(lengths), MAX_TAKES, "takes"),
        (max(lengths, default=0), MAX_TAKE_FRAMES, "frames in a take"),
    ):
        if amount > limit:
            raise KinegestError(f"{amount} {things} are past the limit of {limit}. Use fewer.")
