"""Learning from "that was…": a change is kept only once it is seen to help, and to harm nothing.

Each way to mend is trained and tried: the movement must give the corrected result, and all that
was right before must stay right.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
from msgspec import structs

from kinegest.errors import KinegestError
from kinegest.gesture import MAX_SENSITIVITY, MIN_LEAST_DEPTH, MIN_SENSITIVITY, Gesture, shown_name
from kinegest.profile import Profile, Snapshot
from kinegest.profile.reader import why_untrainable
from kinegest.recognition.model import Model
from kinegest.recognition.preprocessing.distance import take_distances
from kinegest.recognition.preprocessing.movement import has_movement
from kinegest.recognition.repetitions import figures_of
from kinegest.skeleton import Floats, Take
from kinegest.synthetic import Script
from kinegest.teaching.playback import Movement, examples_of, hand_of

MAX_TAKES_TRIED = 150
_STRICTER = (0.85, 0.7, 0.5)
"""The factors that are tried on the sensitivity of a gesture that fired wrongly."""
_MORE_LENIENT = (1.2, 1.5)
"""The same for the gesture that was meant."""
_SMALL = 0.7
"""A wrong event under this size is mended by a least size."""
_MARGINS_S = (0.0, 0.4)
"""What fired may be a little less than what the person made."""
_VARIATIONS = ((0.85, 0.85), (0.85, 1.2), (1.15, 0.85), (1.15, 1.2))
"""The size and duration of the next try, beside a take's."""
_TAKES_VARIED = 5
_VARIATIONS_SPARED = 0.1
"""The share of those tries that a correction may cost a gesture."""
_SAME_MISTAKE = 0.8
"""An event this much nearer to the corrected movement than to any take was wrong as well."""


@dataclass(frozen=True, eq=False)
class Remedy:
    """A take of `gesture`, or for None ordinary movement; or changed settings; or both."""

    gesture: Gesture | None
    take: Take | None
    changes: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    @property
    def news(self) -> str:
        kept = f"a take of {_quoted(self.gesture.name)}" if self.gesture else "ordinary movement"
        lines = [] if self.take is None else [f"Kept as {kept}."]
        lines += [
            f"The {shown_name(setting)} of {_quoted(name)} is now {value:.0%}."
            for name, fields in self.changes.items()
            for setting, value in fields.items()
        ]
        return " ".join(lines)

    def save(self, profile: Profile) -> None:
        with profile.one_change("make the correction"):
            if self.take is not None and self.gesture is None:
                profile.add_negative(self.take)
            elif self.take is not None and self.gesture is not None:
                profile.add_takes(self.gesture.name, [self.take], self.gesture.settings)
            for name, fields in self.changes.items():
                profile.configure(name, **fields)

    def applied_to(self, taught: Snapshot) -> Snapshot:
        gestures = {each.name: each for each in taught.gestures}
        if (own := self.gesture) is None and self.take is not None:
            taught = replace(taught, negatives=(*taught.negatives, self.take))
        elif own is not None and self.take is not None:
            gestures[own.name] = replace(own, takes=(*own.takes, self.take))
        for name, fields in self.changes.items():
            settings = structs.replace(gestures[name].settings, **fields)
            gestures[name] = replace(gestures[name], settings=settings)
        return replace(taught, gestures=tuple(gestures.values()))


def find_remedy(
    taught: Snapshot,
    movement: Movement,
    meant: Gesture | None,
    recent: Sequence[Movement] = (),
    confirmed: Sequence[Movement] = (),
) -> Remedy:
    """The least change after which `movement` is `meant`, or else `KinegestError` with the reason.

    Parameters
    ----------
    meant : Gesture or None
        It may be new, or switched off. None means that nothing should fire.
    recent, confirmed : sequence of Movement
        Other events, as they fired and as the user has said that they should.
    """
    if meant is not None and meant.settings.dial:
        raise KinegestError(f"{_quoted(meant.name)} is a dial, which never fires. Choose another.")
    before = _trained(taught)
    fired = movement.label
    movement = replace(movement, label=meant.name if meant else None)
    wrong = {fired, *movement.fired(before)} - {movement.label}
    rivals = [each for each in taught.gestures if each.name in wrong]
    recent = [each for each in recent if not _is_same_mistake(each, movement, rivals)]
    harm_by = _harm_finder(taught, before, rivals, [*confirmed, *recent])
    reason = ""
    sizes = {each.label: each.size for each in movement.detections(before) if each.label in wrong}
    for ladder in _ladders(movement, meant, rivals, sizes):
        for remedy in ladder:
            after = _trained(remedy.applied_to(taught))
            if movement.is_right(after):
                if not (harm := harm_by(after, None)):
                    return remedy
                reason = reason or harm
                break
    if meant is not None and not rivals:
        # It was only missed. However it plays back, it is a take of its own gesture.
        remedy = Remedy(meant, _takes_of(movement, meant)[0])
        if not (reason := harm_by(_trained(remedy.applied_to(taught)), meant.name)):
            return remedy
    why_not = _too_like(rivals[0].name) if rivals else "It would fire all the same."
    raise KinegestError(f"Nothing was changed. {reason or why_not}")


def _takes_of(movement: Movement, meant: Gesture | None) -> list[Take]:
    """The ways to cut a movement that may be kept, the tightest first."""
    takes = [movement.stream.between(movement.start - s, movement.end + s) for s in _MARGINS_S]
    if meant is None:
        return [*takes, movement.stream.between(movement.start - 1.5, movement.end + 0.7)]
    reasons = [why_untrainable(take, meant.settings) for take in takes]
    if all(reasons):
        raise KinegestError(f"That cannot be a take of {_quoted(meant.name)}: {reasons[0]}")
    return [take for take, reason in zip(takes, reasons, strict=True) if not reason]


def _ladders(
    movement: Movement, meant: Gesture | None, rivals: Sequence[Gesture], sizes: Mapping[str, float]
) -> Iterator[list[Remedy]]:
    """The ways to mend, the gentlest first. Each is a list of ever stronger steps."""
    takes = _takes_of(movement, meant)
    own = None if meant is None else takes[0]
    if meant is None and sizes and max(sizes.values()) < _SMALL:
        exercises = {each.name for each in rivals if each.settings.exercise}
        least = {
            name: {"least_depth" if name in exercises else "least_size": round(size + 0.1, 1)}
            for name, size in sizes.items()
        }
        yield [Remedy(None, None, least)]
    if meant is not None and meant.settings.exercise:
        # A shallow take would change what every depth is measured against.
        depth = math.floor(20 * figures_of(takes[0], meant)["depth"] - 0.5) / 20
        if MIN_LEAST_DEPTH <= depth < meant.settings.least_depth:
            yield [Remedy(None, None, {meant.name: {"least_depth": depth}})]
    for take in {len(take): take for take in takes}.values():
        yield [Remedy(meant, take)]
    if rivals:
        yield [Remedy(meant, own, _scaled(rivals, factor)) for factor in _STRICTER]
    if meant is not None:
        yield [Remedy(meant, takes[0], _scaled([meant], factor)) for factor in _MORE_LENIENT]


def _scaled(gestures: Sequence[Gesture], factor: float) -> dict[str, dict[str, float]]:
    def scaled(sensitivity: float) -> float:
        return min(max(round(20 * factor * sensitivity) / 20, MIN_SENSITIVITY), MAX_SENSITIVITY)

    return {each.name: {"sensitivity": scaled(each.settings.sensitivity)} for each in gestures}


def _harm_finder(
    taught: Snapshot, before: Model | None, rivals: Sequence[Gesture], events: Sequence[Movement]
) -> Callable[[Model | None, str | None], str]:
    """A function that tells in words what a model gets wrong and `before` got right, if any.

    Its second argument names a gesture whose own takes and events are left out.
    """
    was_right = cache(lambda movement: movement.is_right(before))
    firing = [each for each in taught.gestures if not each.settings.dial]
    takes = list(itertools.islice(_in_turn(rivals, firing), MAX_TAKES_TRIED))
    tries = {each.name: list(_next_tries(each)) for each in rivals}

    def harm_by(after: Model | None, spared: str | None) -> str:
        def lost(movements: Sequence[Movement]) -> Iterator[Movement]:
            others = (each for each in movements if spared is None or each.label != spared)
            return (each for each in others if not each.is_right(after) and was_right(each))

        for movement in lost(takes):
            return _too_like(str(movement.label))
        for movement in lost(events):
            if movement.label is None:
                return "A movement that you called ordinary would fire."
            return f"A recent {_quoted(movement.label)} would no longer fire as it did."
        for name, own in tries.items():
            if len(list(lost(own))) > _VARIATIONS_SPARED * len(own):
                return _too_like(name)
        for take in taught.negatives[-MAX_TAKES_TRIED:]:
            if (now := _n_fired(take, after)) and now > _n_fired(take, before):
                return "Your ordinary movement would fire. Delete that on the Gestures page first."
        return ""

    return harm_by


def _in_turn(first: Sequence[Gesture], gestures: Sequence[Gesture]) -> Iterator[Movement]:
    """Every take: those of `first`, and then a take of each other gesture in turn."""
    for group in (first, [each for each in gestures if each not in first]):
        own = ([(take, each.name) for take in examples_of(each)[::-1]] for each in group)
        for pair in itertools.chain(*itertools.zip_longest(*own)):
            if pair:
                yield Movement.of_take(*pair)


def _next_tries(gesture: Gesture) -> Iterator[Movement]:
    """Nobody repeats a take exactly, so a gesture must keep some room around its takes."""
    takes = gesture.takes[-_TAKES_VARIED:] if gesture.settings.kind == "movement" else ()
    if ready := gesture.settings.ready:
        # The network also sees how the hand came to the start, which a cut example lacks.
        for seed, (size, duration) in enumerate(2 * _VARIATIONS):
            script = Script(seed=seed).stand(1)
            hand = hand_of(gesture.settings)
            script.gesture(ready, hand=hand, size=size, speed=1 / duration, flowing=seed % 3 == 2)
            yield Movement(script.take(), *script.strokes[0], gesture.name)
    for take, (size, duration) in itertools.product(takes, _VARIATIONS):
        points = _resized(take.points, size)
        fingers = None if take.fingers is None else _resized(take.fingers, size)
        varied = replace(take, points=points, fingers=fingers, times=duration * take.clock)
        yield Movement.of_take(varied, gesture.name)


def _resized(track: Floats, size: float) -> Floats:
    middle = np.nansum(track, axis=0) / np.maximum(np.isfinite(track).sum(axis=0), 1)
    return middle + size * (track - middle)


def _is_same_mistake(event: Movement, corrected: Movement, rivals: Sequence[Gesture]) -> bool:
    """Someone who waves thrice and corrects one event does not vouch for the other two."""
    takes = [take for each in rivals if each.name == event.label for take in examples_of(each)]
    pair = [event.take, corrected.take]
    if not takes or not all(map(has_movement, pair)):
        return bool(takes)
    distances = take_distances([*pair, *takes[-MAX_TAKES_TRIED:]])[0]
    return bool(distances[1] <= _SAME_MISTAKE * np.min(distances[2:]))


def _n_fired(take: Take, model: Model | None) -> int:
    return len(Movement.of_take(take).detections(model))


def _trained(taught: Snapshot) -> Model | None:
    return taught.train() if taught.gestures else None


def _too_like(name: str) -> str:
    return f"It is too like {_quoted(name)} to be told apart. Make the two less alike."


def _quoted(name: str) -> str:
    return f"“{shown_name(name)}”"
