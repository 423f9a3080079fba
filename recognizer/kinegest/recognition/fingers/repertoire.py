"""Which gestures are made with the fingers, and what was learned from their takes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from kinegest.gesture import Gesture, GestureSettings
from kinegest.recognition.fingers.likeness import (
    FAR,
    FINGER_TUNING,
    FingerTuning,
    Stroke,
    posture_score,
    shape_gap,
    stacked,
    stroke_of_rows,
    stroke_scores,
)
from kinegest.recognition.fingers.rows import (
    N_POSTURE,
    SHAPE,
    TRAVEL,
    Track,
    finger_movement,
    shown_hands,
    tracks_of,
)
from kinegest.recognition.preprocessing.distance import take_distances
from kinegest.recognition.preprocessing.movement import has_movement
from kinegest.recognition.preprocessing.phases import stroke_of
from kinegest.rig import SIDES
from kinegest.skeleton import Floats, Take

Hands = Mapping[int, Floats]
"""The rows of one hand or both, by side."""

_TAKES_USED = 16
_SAME_SCORE = 0.85
"""Within this score of another gesture, the other hand's way of making one would be that one."""
_SIDEWAYS_SHARE, _SIDEWAYS_TRAVEL = 0.5, 1.0
_BEGINNINGS = (0.3, 0.5, 0.7)
_TWIN_DISTANCE, _TWIN_SPREADS, _TWIN_GAP = 0.4, 2.0, 0.8


class Example(NamedTuple):
    """One way to make a gesture. `rank` is 0 as it was taught, and higher for the other hand."""

    gesture: int
    hands: Hands
    rank: int = 0
    is_ordinary: bool = False


class Movements:
    """Examples of movements, ready to be compared."""

    def __init__(self, examples: Sequence[Example], tuning: FingerTuning) -> None:
        self.examples, self._tuning = examples, tuning
        self.gestures = np.array([example.gesture for example in examples], dtype=np.intp)
        self.uses = np.array([[side in each.hands for each in examples] for side in (0, 1)], bool)
        self.is_pair = self.uses[0] & self.uses[1]
        self.has_pairs = bool(self.is_pair.any())
        self._strokes = {
            side: stacked(
                [stroke_of_rows(e.hands[side], tuning) for e in examples if side in e.hands]
            )
            for side in (0, 1)
            if self.uses[side].any()
        }

    def scores(self, strokes: Mapping[int, Stroke]) -> Floats:
        """Against each example. One with two hands is scored by the worse."""
        scores = np.zeros(len(self.examples))
        for side, taught in self._strokes.items():
            own = stroke_scores(strokes[side], taught, self._tuning) if side in strokes else FAR
            scores[self.uses[side]] = np.maximum(scores[self.uses[side]], own)
        return scores

    def scores_of(self, hands: Hands) -> Floats:
        return self.scores({side: stroke_of_rows(hands[side], self._tuning) for side in hands})

    def radius(self, index: int, side: int) -> float:
        return float(self._strokes[side].outline[self.uses[side, :index].sum(), -2])


class Shapes:
    """Examples of held shapes. `rows`, of shape (n, 2, N_POSTURE), is NaN for a hand not used."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.gestures = np.array([example.gesture for example in examples], dtype=np.intp)
        self.sides = [tuple(example.hands) for example in examples]
        self.rows = np.full((len(examples), 2, N_POSTURE), np.nan)
        for rows, example in zip(self.rows, examples, strict=True):
            for side, held in example.hands.items():
                rows[side] = _posture(held)

    def scores_of(self, hands: Hands) -> Floats:
        scores = np.zeros(len(self.rows))
        for index, side in np.argwhere(~np.isnan(self.rows[..., 0])).tolist():
            own, taught = hands.get(side), self.rows[index, side]
            score = FAR if own is None else posture_score(_posture(own), taught)
            scores[index] = max(scores[index], score)
        return scores


@dataclass(frozen=True, eq=False)
class FingerRepertoire:
    """Finger gestures are known by their position in `gestures`.

    Attributes
    ----------
    arm_gestures : tuple of Gesture
        All the others, for the body's spotter. Twins are one gesture there, with the first's name.
    twins : mapping
        For such a name, the hand shapes of the arm gestures that differ only in them.
    beginnings : frozenset of int
        The gestures with which another one begins.
    """

    gestures: tuple[Gesture, ...]
    arm_gestures: tuple[Gesture, ...]
    twins: Mapping[str, Mapping[str, Floats]]
    movements: Movements
    shapes: Shapes
    leniencies: Floats
    tuning: FingerTuning
    beginnings: frozenset[int] = field(default_factory=frozenset)

    @classmethod
    def learn(
        cls, gestures: Sequence[Gesture], sensitivity: float, tuning: FingerTuning = FINGER_TUNING
    ) -> Self:
        own: list[Gesture] = []
        others: list[Gesture] = []
        moved: list[Example] = []
        held: list[Example] = []
        for gesture in gestures:
            takes, is_pose = gesture.takes[-_TAKES_USED:], gesture.settings.pose
            shown = [hands for take in takes if (hands := hands_in(take, pose=is_pose))]
            examples = _allowed(_examples(len(own), shown, is_pose), gesture.settings)
            if examples and (2 * len(shown) > len(takes) or _lacks_arms(gesture)):
                (held if is_pose else moved).extend(examples)
                own.append(gesture)
            else:
                others.append(gesture)
        movements = Movements(_distinct(moved, Movements(moved, tuning)), tuning)
        return cls(
            tuple(own),
            *_with_twins_joined(others),
            movements,
            Shapes(_distinct(held, Shapes(held))),
            sensitivity * np.array([gesture.settings.sensitivity for gesture in own]),
            tuning,
            frozenset(_beginnings(movements)),
        )

    @property
    def labels(self) -> list[str]:
        """The gestures that cannot do without fingers."""
        return [each.name for each in self.gestures] + [n for t in self.twins.values() for n in t]

    @property
    def why_off(self) -> str:
        return (
            f"Switched off, as this source tracks no fingers: {', '.join(self.labels)}. "
            "A webcam tracks them."
        )

    def scores(self, take: Take) -> dict[str, float]:
        """How unlike each finger gesture a cut take is."""
        best = np.full(len(self.gestures), np.inf)
        movements, shapes = self.movements, self.shapes
        if movements.examples:
            taught = [not example.is_ordinary for example in movements.examples]
            scores = movements.scores_of(hands_in(take, pose=False))
            np.minimum.at(best, movements.gestures[taught], scores[taught])
        if len(shapes.rows) and best.min() >= 1:
            np.minimum.at(best, shapes.gestures, shapes.scores_of(hands_in(take, pose=True)))
        names = (gesture.name for gesture in self.gestures)
        return dict(zip(names, (best / self.leniencies).tolist(), strict=True))

    def twin(self, label: str, shape: Floats | None) -> str | None:
        """Which gesture an arm gesture is with this shape of the hand, if any."""
        if label not in self.twins:
            return label
        if shape is None:
            return None
        twins = self.twins[label]
        return min(twins, key=lambda name: shape_gap(shape, twins[name]))


def hands_in(take: Take, *, pose: bool) -> Hands:
    """What a take shows with the fingers. It is empty for a gesture of the limbs."""
    return {track.side: track.rows for track in (shown_hands if pose else finger_movement)(take)}


def leading_shape(take: Take) -> Floats | None:
    """The usual shape of the hand that travels furthest."""

    def travel(track: Track) -> float:
        return track.extent(TRAVEL)

    track = max(tracks_of(take), key=travel, default=None)
    return None if track is None else np.median(track.rows[:, SHAPE], axis=0)


def _posture(rows: Floats) -> Floats:
    return np.median(rows[:, :N_POSTURE], axis=0)


def _lacks_arms(gesture: Gesture) -> bool:
    """Whether some take would show the body's spotter nothing."""
    return not gesture.settings.pose and not all(
        has_movement(Take(take.points, take.times)) for take in gesture.takes
    )


def _examples(gesture: int, shown: list[Hands], is_pose: bool) -> Iterator[Example]:
    if is_pose and len(shown) > 1 and all(hands.keys() == shown[0].keys() for hands in shown):
        means = {side: np.mean([_posture(h[side]) for h in shown], axis=0) for side in shown[0]}
        shown = [*shown, {side: mean[np.newaxis] for side, mean in means.items()}]
    for hands in shown:
        yield Example(gesture, hands)
        if len(hands) == 2:
            continue
        ((side, rows),) = hands.items()
        sideways = 0.0 if is_pose else abs(rows[-1, N_POSTURE] - rows[0, N_POSTURE])
        if not is_pose and np.ptp(rows[:, N_POSTURE]) > _SIDEWAYS_TRAVEL:
            # As with an arm, a stroke to the left goes to the left with either hand.
            same_way = rows.copy()
            same_way[:, N_POSTURE] *= -1
            yield Example(gesture, {1 - side: same_way}, 1)
        if is_pose or sideways < _SIDEWAYS_SHARE * stroke_of_rows(rows).outline[-1]:
            yield Example(gesture, {1 - side: rows}, 2)


def _allowed(examples: Iterable[Example], settings: GestureSettings) -> list[Example]:
    """Those that use only the limbs that count. A ready gesture is one of the arms."""
    sides = {
        n for n, side in enumerate(SIDES) if not settings.limbs or f"{side}_arm" in settings.limbs
    }
    kept = (
        each._replace(hands={s: each.hands[s] for s in sides & {*each.hands}}) for each in examples
    )
    return [each for each in kept if each.hands and not settings.ready]


def _distinct(examples: list[Example], known: Movements | Shapes) -> list[Example]:
    """Without the other hand's examples that were taught as something else."""
    ranks = np.array([example.rank for example in examples])
    # Gestures that are alike in the hand that taught them are no nearer in the other.
    sides = np.array([min(each.hands) ^ (each.rank > 0) for each in examples])

    def is_taken(example: Example, side: int) -> bool:
        rivals = (known.gestures != example.gesture) & (ranks < example.rank)
        rivals &= (ranks > 0) | (sides != side)
        return bool(rivals.any() and known.scores_of(example.hands)[rivals].min() < _SAME_SCORE)

    kept = [each for each, side in zip(examples, sides, strict=True) if not is_taken(each, side)]
    # Where only the other hand counts, such examples are all that a gesture has.
    served = {each.gesture for each in kept}
    return sorted(
        kept + [e for e in examples if e.gesture not in served], key=attrgetter("gesture")
    )


def _beginnings(movements: Movements) -> Iterator[int]:
    for example in movements.examples:
        if example.rank:
            continue
        rows = next(iter(example.hands.values()))
        reached = np.cumsum(np.linalg.norm(np.diff(rows, axis=0), axis=1))
        for end in np.searchsorted(reached, np.multiply(_BEGINNINGS, reached[-1])):
            scores = movements.scores_of({s: r[: end + 2] for s, r in example.hands.items()})
            yield from set(movements.gestures[scores < 1].tolist()) - {example.gesture}


def _with_twins_joined(
    gestures: list[Gesture],
) -> tuple[tuple[Gesture, ...], dict[str, dict[str, Floats]]]:
    strokes, shapes = {}, {}
    for gesture in gestures:
        takes = gesture.takes[-3:]
        is_taught = takes and not (gesture.settings.pose or gesture.settings.ready)
        if is_taught and all(take.rig.has_fingers for take in takes):
            strokes[gesture] = [stroke_of(take) for take in takes if take.joints]
            seen = [shape for shape in map(leading_shape, strokes[gesture]) if shape is not None]
            if len(seen) == len(takes):
                shapes[gesture] = np.median(seen, axis=0)
    first_of: dict[Gesture, Gesture] = {}
    for one, other in combinations(shapes, 2):
        if one in first_of or other in first_of:
            continue
        if shape_gap(shapes[one], shapes[other]) > _TWIN_GAP and _go_alike(
            strokes[one], strokes[other]
        ):
            first_of[other] = one
    joined, twins = [], {}
    for gesture in gestures:
        if own := [other for other, first in first_of.items() if first is gesture]:
            twins[gesture.name] = {each.name: shapes[each] for each in (gesture, *own)}
            joined.append(replace(gesture, takes=sum((e.takes for e in own), gesture.takes)))
        elif gesture not in first_of:
            joined.append(gesture)
    return tuple(joined), twins


def _go_alike(one: list[Take], other: list[Take]) -> bool:
    distances, count = take_distances([*one, *other]), len(one)
    spread = min(distances[:count, :count].max(), distances[count:, count:].max())
    return bool(distances[:count, count:].min() <= max(_TWIN_DISTANCE, _TWIN_SPREADS * spread))
