"""Whether a gesture that has just been taught gets in the way of the others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from kinegest.events import Detection
from kinegest.gesture import Gesture
from kinegest.profile import Snapshot
from kinegest.recognition.candidate import confidence_of
from kinegest.recognition.model import Model
from kinegest.recognition.preprocessing.distance import take_distances
from kinegest.recognition.preprocessing.hands import finger_movement, finger_span
from kinegest.recognition.preprocessing.movement import Motion
from kinegest.recognition.preprocessing.phases import stroke_of
from kinegest.skeleton import Take
from kinegest.teaching.playback import between_rests, examples_of

_TWIN_CONFIDENCE = confidence_of(0.45)
"""Two gestures whose takes match each other this well are the same."""
_FIRM_CONFIDENCE = confidence_of(0.65)
"""A gesture that fires this firmly on the whole of another is confused with it."""
_SIBLING_MARGIN = 1.15
"""So are two whose takes are at most this much further apart than each one's own."""
_PART_SHARE = 0.7
"""An event that covers less of a stroke is a part of it."""
_TAKES_TRIED = 5


class Kind(Enum):
    CONFUSED = "“{new}” is easily confused with “{other}”. Make one of them more distinct."
    CONTAINED = "“{new}” is part of “{other}”, and may fire while that is being made."
    CONTAINS = "“{other}” is part of “{new}”, and may fire while that is being made."


@dataclass(frozen=True, eq=False)
class Clash:
    """Two gestures that are hard to tell apart."""

    kind: Kind
    new: Gesture
    other: Gesture

    @property
    def can_steal(self) -> bool:
        """Whether the other may fire in place of the new one. Exercises are counted regardless."""
        return self.kind is not Kind.CONTAINED and not self.new.settings.exercise

    @property
    def message(self) -> str:
        return self.kind.value.format(new=self.new.name, other=self.other.name)


def find_clashes(snapshot: Snapshot, name: str) -> list[Clash]:
    """Compare a gesture with each other one, by playing their takes to the live spotter.

    If it returns nothing, no other gesture's latest takes fare worse than without this one.
    """
    firing = tuple(gesture for gesture in snapshot.gestures if not gesture.settings.dial)
    snapshot = replace(snapshot, gestures=firing)
    new = next((gesture for gesture in snapshot.gestures if gesture.name == name), None)
    others = tuple(gesture for gesture in snapshot.gestures if gesture is not new)
    if new is None or not others:
        return []
    together = snapshot.train()
    without = replace(snapshot, gestures=others).train()
    alone = replace(snapshot, gestures=(new,)).train()
    parts_of_new, like_new = _matches(new, [without.spot(each) for each in _streams(new)])
    like_new |= {label for stream in _streams(new) for label in _fired(stream, together)}
    as_others = [without.confidences(take) for take in _tried(new)]
    clashes = []
    for other in others:
        # Only the new gesture is played against all the rest, so the work grows with their number.
        hits = [alone.spot(stream) for stream in _streams(other)]
        parts_of_other, like_other = _matches(other, hits)
        as_other = float(np.median([each[other.name] for each in as_others]))
        if _are_twins(new, other, as_other, alone):
            clashes.append(Clash(Kind.CONFUSED, new, other))
        elif parts_of_other:
            clashes.append(Clash(Kind.CONTAINED, new, other))
        elif other.name in parts_of_new:
            clashes.append(Clash(Kind.CONTAINS, new, other))
        elif (
            like_other
            or other.name in like_new
            or (any(hits) and _is_disturbed(other, without, together))
        ):
            clashes.append(Clash(Kind.CONFUSED, new, other))
    return clashes


def _are_twins(new: Gesture, other: Gesture, new_as_other: float, alone: Model) -> bool:
    if new.settings.pose != other.settings.pose:
        return False
    other_as_new = alone.confidences(_tried(other)[-1])[new.name]
    confidence = max(new_as_other, other_as_new)
    if confidence >= _TWIN_CONFIDENCE:
        return True
    return confidence > 0.5 and not new.settings.pose and _are_as_near_as_siblings(new, other)


def _are_as_near_as_siblings(one: Gesture, other: Gesture) -> bool:
    count = len(_tried(one))
    distances = take_distances([*_tried(one), *_tried(other)])
    siblings = distances[:count, :count], distances[count:, count:]
    spreads = [block.sum() / (block.size - len(block)) for block in siblings if len(block) > 1]
    return bool(distances[:count, count:].mean() <= _SIBLING_MARGIN * max(spreads, default=0.0))


def _matches(gesture: Gesture, found: list[list[Detection]]) -> tuple[set[str], set[str]]:
    """What fires in half of a movement's takes: on a mere part, and firmly on the whole."""
    parts: Counter[str] = Counter()
    wholes: Counter[str] = Counter()
    if gesture.settings.pose or not any(found):
        return set(), set()
    for stream, hits in zip(_streams(gesture), found, strict=True):
        partial = {hit.label for hit in hits if _share(hit, stream) < _PART_SHARE}
        parts.update(partial)
        wholes.update({hit.label for hit in hits if hit.confidence >= _FIRM_CONFIDENCE} - partial)
    half = len(_tried(gesture)) / 2
    return (
        {label for label, count in parts.items() if count >= half},
        {label for label, count in wholes.items() if count >= half},
    )


def _share(hit: Detection, stream: Take) -> float:
    """How much of a stream's stroke a detection covers."""
    if hands := finger_movement(stream):
        start, end = finger_span(stream, hands)
        return (min(end, hit.end) - max(start, hit.start)) / max(end - start, 1e-9)
    motion = Motion(stroke_of(stream))
    effort = (np.diff(motion.track, axis=0) ** 2).sum(axis=(1, 2)) ** 0.5
    within = (motion.clock[1:] >= hit.start) & (motion.clock[1:] <= hit.end)
    return float(effort[within].sum() / effort.sum())


def _is_disturbed(gesture: Gesture, before: Model, after: Model) -> bool:
    return any(
        (now := _fired(stream, after)) != [gesture.name] and now != _fired(stream, before)
        for stream in _streams(gesture)
    )


def _fired(stream: Take, model: Model) -> list[str]:
    return [hit.label for hit in model.spot(stream)]


def _tried(gesture: Gesture) -> tuple[Take, ...]:
    return examples_of(gesture)[-_TAKES_TRIED:]


def _streams(gesture: Gesture) -> Iterator[Take]:
    """Each take, between two spells of standing still."""
    return (between_rests(take, gesture.settings) for take in _tried(gesture))
