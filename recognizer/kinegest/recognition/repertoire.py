"""All that was learned from the takes, sorted by the kind of proposer that it serves."""

import math
from collections.abc import Sequence

from kinegest.errors import KinegestError
from kinegest.gesture import SIGN_NAMES, Gesture
from kinegest.recognition.body_ready import BodyReadyProposer, ready_scores
from kinegest.recognition.candidate import Proposer
from kinegest.recognition.classifiers.base import Classifier
from kinegest.recognition.desk.gestures import DeskGestures
from kinegest.recognition.fingers.gestures import FingerGestures
from kinegest.recognition.movements import BodyMovements
from kinegest.recognition.poses import Poses
from kinegest.recognition.preprocessing.layout import HAND, RIGHT, Layout
from kinegest.recognition.preprocessing.movement import has_movement
from kinegest.recognition.preprocessing.track import Track
from kinegest.recognition.ready import ReadyGestures
from kinegest.recognition.repetitions import Exercises, RepetitionProposer, as_scored
from kinegest.recognition.score import Scorer
from kinegest.rig import HANDS
from kinegest.skeleton import Floats, Joint, Take


class Repertoire:
    """The gestures that can fire. A kind that none of them is, is None.

    Attributes
    ----------
    habits : mapping
        For a gesture, the paths of ordinary movement that it must not fire on.
    """

    def __init__(
        self, gestures: Sequence[Gesture], classifier: Classifier, sensitivity: float
    ) -> None:
        self.labels = tuple(each.name for each in gestures)
        self.fingers = FingerGestures(gestures, sensitivity)
        self.desk = DeskGestures(gestures, sensitivity)
        left_over = self.fingers.arm_gestures
        self.of_body = of_body = [
            g for g in left_over if g.takes or g.settings.ready not in SIGN_NAMES
        ]
        for gesture in of_body:
            _check_takes(gesture)
        taught = [each for each in of_body if each.takes]
        self.layout = Layout.for_tracking([take for each in taught for take in each.takes])
        moved = [each for each in taught if not each.settings.pose]
        held = [each for each in taught if each.settings.pose]
        strokes = [each.name for each in moved if not each.settings.exercise]
        exercises = [each for each in moved if each.settings.exercise]
        moved = [as_scored(each, self.layout) if each in exercises else each for each in moved]
        self.scorer = Scorer(moved, self.layout, classifier, sensitivity) if moved else None
        self.exercises = Exercises(exercises, self.scorer) if self.scorer and exercises else None
        self.movements = BodyMovements(self.scorer, strokes) if self.scorer and strokes else None
        self.poses = Poses(held, sensitivity) if held else None
        ready = ReadyGestures(of_body, sensitivity)
        self.ready = ready if ready.labels and not self.layout.units else None
        self.habits: dict[str, list[Floats]] = {}

    def body_proposers(self, track: Track, at_desk: bool) -> list[Proposer]:
        kinds = (self.movements, self.poses)
        proposers: list[Proposer] = [kind.proposer(track) for kind in kinds if kind is not None]
        if self.exercises is not None:
            proposers.append(RepetitionProposer(self.exercises))
        if self.ready is not None and not at_desk:
            proposers.append(BodyReadyProposer(self.ready, track))
        return proposers

    def unserved(self, track: Track) -> list[str]:
        """The gestures of the body that need a joint which a track lacks."""
        served = self.poses.served(track) if self.poses else set()
        for label, templates in self.scorer.templates.items() if self.scorer else ():
            if any(track.serves(each.needed) for each in templates):
                served.add(label)
        for (side, _), entry in self.ready.entries.items() if self.ready else ():
            if track.serves(1 << HAND + RIGHT * side):
                served.add(entry.label)
        return [each.name for each in self.of_body if each.name not in served]

    def needed_joints(self) -> list[Joint]:
        """Those of the layout that some gesture of the body is off without."""
        needed = self.poses.needed if self.poses else []
        own = self.scorer.templates.values() if self.scorer else ()
        needed = needed + [each.needed for templates in own for each in templates]
        needed += [1 << HAND + RIGHT * side for side, _ in self.ready.entries] if self.ready else []
        joints = enumerate(self.layout.joints)
        return [joint for slot, joint in joints if any(bits >> slot & 1 for bits in needed)]

    def scores(self, take: Take, movements: Sequence[str] | None = None) -> dict[str, float]:
        """How unlike each gesture a cut take is. `movements` are the only taught ones to try."""
        found = []
        if has_movement(take):
            if self.scorer is not None:
                labels = list(self.scorer.templates) if movements is None else movements
                found.append(self.scorer.scores(take, labels))
            if self.ready is not None and take.rig != HANDS:
                found.append(ready_scores(self.ready, take))
        if self.poses is not None and take.joints:
            found.append(self.poses.scores(take))
        of_body = _least([each.name for each in self.of_body], found)
        found = [self.fingers.rename_scores(of_body, take), self.fingers.scores(take)]
        return _least(self.labels, [*found, self.desk.scores(take)])


def _least(labels: Sequence[str], found: Sequence[dict[str, float]]) -> dict[str, float]:
    return {
        label: min((each.get(label, math.inf) for each in found), default=math.inf)
        for label in labels
    }


def _check_takes(gesture: Gesture) -> None:
    if not gesture.takes and not gesture.settings.ready:
        raise KinegestError(f"{gesture.name!r} has no take. Record one.")
    for number, take in enumerate(gesture.takes, start=1):
        if not take.joints:
            raise KinegestError(f"Nobody is in take {number} of {gesture.name!r}. Record it again.")
        if not gesture.settings.pose and not has_movement(take):
            raise KinegestError(
                f"Nothing moves in take {number} of {gesture.name!r}. "
                "Record it again, or mark the gesture as a pose."
            )
