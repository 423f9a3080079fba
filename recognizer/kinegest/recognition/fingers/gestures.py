"""Which gestures are made with the fingers, and what is learned from their takes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from kinegest.gesture import Gesture
from kinegest.recognition.fingers.examples import Example, ExampleSet, Movements, Shapes
from kinegest.recognition.fingers.proposer import FingerProposer
from kinegest.recognition.fingers.score import Stroke, faults_of, repeats
from kinegest.recognition.fingers.twins import Twins
from kinegest.recognition.preprocessing.movement import has_movement
from kinegest.rig import HANDS, SIDES
from kinegest.skeleton import Take

TAKES_USED = 16
"""How many of a gesture's latest takes are compared. More make each frame dearer."""
USUAL_SCORE = 0.4
"""What one take scores against another from a usual sensor. Higher is stricter with everyone."""
SPREAD_POWER = 0.4
"""How far thresholds follow the takes' own disagreement. Higher trusts two takes too much."""
WIDEST_SPREAD = 1.6
"""The most, as a factor, that this disagreement counts. Higher lets a wrong take loosen all."""
N_BEGINNINGS = 4
"""At how many points an unfinished movement is known. Fewer let a part fire before the whole."""


class FingerGestures:
    """The taught movements and shapes of the hand, among a model's gestures.

    Attributes
    ----------
    arm_gestures : tuple of Gesture
        What is left for the body: without the takes that are learned here, and with twins joined.
    own_labels : tuple of str
        The gestures that are proposed here. One that is ready, or was also taught with the arms,
        is among `arm_gestures` too.
    labels : tuple of str
        The gestures that cannot fire without fingers.
    """

    def __init__(self, gestures: Sequence[Gesture], sensitivity: float = 1.0) -> None:
        divided = [_divided(gesture) for gesture in gestures]
        taught = [examples for examples, _ in divided if examples]
        left_over = [gesture for _, gesture in divided if gesture is not None]
        self._twins = Twins(left_over)
        self.arm_gestures = self._twins.gestures
        self.own_labels = tuple(examples[0].gesture.name for examples in taught)
        of_arms = {gesture.name for gesture in left_over}
        self.labels = (*(n for n in self.own_labels if n not in of_arms), *self._twins.labels)

        moved = [examples for examples in taught if not examples[0].gesture.settings.pose]
        held = [_with_mean(examples) for examples in taught if examples[0].gesture.settings.pose]
        movements = _for_both_hands(moved, Movements, sensitivity * _leniency_for(moved))
        shares = np.arange(1, N_BEGINNINGS + 1) / (N_BEGINNINGS + 1)
        self._movements = list(Movements.by_sides(movements))
        self._beginnings = list(
            Movements.by_sides([each.beginning(share) for each in movements for share in shares])
        )
        self._shapes = list(Shapes.by_sides(_for_both_hands(held, Shapes, sensitivity)))
        self._compile()

    def _compile(self) -> None:
        """Compile or load the hot loops now, so that no frame of a stream has to wait for that."""
        for movements in self._movements:
            movements.scores_of(movements.examples[0])
            taught = movements.strokes[0]
            faults_of(Stroke(taught.pieces[0], taught.outline[0]), taught, 0)
            repeats(taught.outline[0])
        for shapes in self._shapes:
            shapes.scores_of(shapes.examples[0])

    def proposer(self) -> FingerProposer:
        return FingerProposer(self._movements, self._beginnings, self._shapes, self._twins)

    def scores(self, take: Take) -> dict[str, float]:
        """How unlike each of `own_labels` a cut take is. A movement that matches is no shape."""
        scores = dict.fromkeys(self.own_labels, math.inf)
        for sets in (self._movements, self._shapes):
            if not sets or min(scores.values()) < 1:
                continue
            if shown := Example.shown_by(take, sets[0].examples[0].gesture):
                for each in sets:
                    for example, score in zip(each.examples, each.scores_of(shown), strict=True):
                        name = example.gesture.name
                        scores[name] = min(scores[name], float(score))
        return scores

    def rename_scores(self, scores: Mapping[str, float], take: Take) -> dict[str, float]:
        """A cut take's scores for `arm_gestures`, with the twins told apart."""
        return self._twins.rename_scores(scores, take)


def _divided(gesture: Gesture) -> tuple[list[Example], Gesture | None]:
    """A gesture's examples for the fingers, and what is left of it for the body, if anything."""
    settings = gesture.settings
    if settings.exercise:
        return [], gesture

    def examples_in(takes: list[Take]) -> list[Example]:
        return [each for take in takes[-TAKES_USED:] if (each := Example.shown_by(take, gesture))]

    of_body = [take for take in gesture.takes if take.rig != HANDS]
    examples = examples_in([take for take in gesture.takes if take.rig == HANDS])
    # With a body in view, the fingers make the gesture if most takes say so, or the arm is still.
    on_arms = [] if settings.ready else examples_in(of_body)
    if on_arms and (2 * len(on_arms) > len(of_body[-TAKES_USED:]) or _lacks_arms(gesture, of_body)):
        examples, of_body = examples + on_arms, []
    if not examples:
        return [], gesture
    return examples, replace(gesture, takes=tuple(of_body)) if of_body or settings.ready else None


def _lacks_arms(gesture: Gesture, takes: list[Take]) -> bool:
    without_fingers = (Take(take.points, take.times) for take in takes)
    return not gesture.settings.pose and not all(map(has_movement, without_fingers))


def _with_mean(shapes: list[Example]) -> list[Example]:
    """A shape's examples and their mean, which is nearer to most holds than any one is."""
    alike = [each.rows for each in shapes if each.sides == shapes[0].sides]
    return [*shapes, shapes[0]._replace(rows=np.mean(alike, axis=0))] if alike[1:] else shapes


def _leniency_for(gestures: list[list[Example]]) -> float:
    """Above 1 if takes of the same movement differ more than usual, as with a noisy tracker."""
    scores = [
        Movements([one]).scores_of(other).item()
        for examples in gestures
        for pair in pairwise(examples)
        for one, other in (pair, pair[::-1])
        if one.sides == other.sides
    ]
    spread = median(scores or [USUAL_SCORE]) / USUAL_SCORE
    return float(np.clip(spread, 1 / WIDEST_SPREAD, WIDEST_SPREAD) ** SPREAD_POWER)


def _for_both_hands(
    gestures: list[list[Example]], kind: type[ExampleSet], leniency: float
) -> list[Example]:
    """The examples as taught and in the other hand, for the hands that count."""
    taught = [
        example._replace(leniency=leniency * example.gesture.settings.sensitivity)
        for examples in gestures
        for example in examples
    ]
    sets = list(kind.by_sides(taught))

    def is_taken(copy: Example) -> bool:
        """Whether the other hand was taught the same as a gesture of its own."""
        used = {each.sides for each in taught if each.gesture is copy.gesture}
        return any(
            score < 1 and example.gesture is not copy.gesture
            for each in sets
            if each.sides == copy.sides and each.sides not in used
            for example, score in zip(each.examples, each.scores_of(copy), strict=True)
        )

    copies = [example.in_other_hand() for example in taught if len(example.sides) == 1]
    free = [copy for copy in copies if copy.gesture.settings.limbs or not is_taken(copy)]
    return [each for each in map(_in_counted_hands, taught + free) if each.sides]


def _in_counted_hands(example: Example) -> Example:
    limbs = example.gesture.settings.limbs
    counts = [not limbs or f"{SIDES[side]}_arm" in limbs for side in example.sides]
    sides = tuple(side for side, counted in zip(example.sides, counts, strict=True) if counted)
    return example._replace(sides=sides, rows=example.rows[counts])
