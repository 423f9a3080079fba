"""Every value by its name, and the reader that measures those that are wanted."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Protocol

from kinegest.gesture import Gesture, spelled_as
from kinegest.skeleton import Body
from kinegest.tracker import floor_place
from kinegest.values.bending import ANGLE_VALUES, FINGER_VALUES, Measure
from kinegest.values.dial import Dial, Turning
from kinegest.values.person import Person
from kinegest.values.pointer import Pointer
from kinegest.values.reach import HANDS, LIMBS, clamped, share
from kinegest.values.steadying import OneEuroFilter

ROOM_M = {"room.x": (-2.0, 2.0), "room.z": (0.5, 4.5)}
"""What a Kinect sees: from the user's left to their right, and from the sensor away."""
_STEADINESS = {**dict.fromkeys(ROOM_M, 4.0), **dict.fromkeys(FINGER_VALUES, 0.25)}
"""The filter is made for an arm's reach. The room is larger, and a finger's range smaller."""


def _of_limb(name: str, axis: int) -> Measure:
    def measure(person: Person) -> tuple[float, float] | None:
        if (offsets := person.reach.offsets(name)) is None:
            return None
        span = person.reach.box(name)[axis]
        return share(offsets[0][axis], span), share(offsets[1][axis], span)

    return measure


def _of_room(name: str, axis: int) -> Measure:
    def measure(person: Person) -> tuple[float, float] | None:
        place = floor_place(person.body)
        return place and (share(place[axis], ROOM_M[name]),) * 2

    return measure


def _of_limbs(limbs: Iterable[str]) -> dict[str, Measure]:
    return {f"{limb}.{'xyz'[axis]}": _of_limb(limb, axis) for limb in limbs for axis in range(3)}


_BENDS = FINGER_VALUES | ANGLE_VALUES
_MEASURES: dict[str, Measure] = {
    **_of_limbs(reversed(HANDS)),
    "hands.distance": lambda person: person.reach.hands_apart(),
    **{name: _of_room(name, axis) for axis, name in enumerate(ROOM_M)},
    **_of_limbs(LIMBS),
    **_BENDS,
}
_OF_POINTER = ("pointer.x", "pointer.y", "pointer.pressed")
BODY_VALUES = (*_MEASURES, *_OF_POINTER)
"""The values that need no teaching."""


def nearest_body_value(name: str) -> str | None:
    """The one of `BODY_VALUES` that a name is, or is a slip for; None for a gesture's name."""
    tidy = "_".join(name.casefold().split())
    if tidy in BODY_VALUES:
        return tidy
    # A dial may well be named "knee.angle", so only a near slip is taken for a bend.
    for names, likeness in ((_BENDS, 0.9), (set(BODY_VALUES).difference(_BENDS), 0.7)):
        if "." in tidy and (nearest := difflib.get_close_matches(tidy, names, 1, likeness)):
            return nearest[0]
    return None


class Taught(Protocol):
    """What values need of a model."""

    @property
    def gestures(self) -> tuple[Gesture, ...]: ...

    @property
    def dials(self) -> Mapping[str, Dial]: ...


class Values:
    """Measures one person's values, each from 0 to 1. It needs no thread and no wall clock.

    Parameters
    ----------
    names : iterable of str
        Such as "hand_right.x", "hands.distance", "room.z", "pointer.x", or the name of one of
        the model's gestures: a dial gives its setting, a movement how far it has got, and a pose
        1 while it is held.
    model : Model or None
    """

    def __init__(self, names: Iterable[str], model: Taught | None = None) -> None:
        self._model = model
        self._person: Person | None = None
        self._steadied: dict[str, OneEuroFilter[float]] = {}
        self._turnings: dict[str, Turning] = {}
        self._pointer: Pointer | None = None
        self.want(names)

    def want(self, names: Iterable[str]) -> None:
        """Measure these from now on. A pointer that is still wanted goes on undisturbed."""
        self._names = frozenset(names)
        has_pointer = not self._names.isdisjoint(_OF_POINTER)
        self._pointer = (self._pointer or Pointer()) if has_pointer else None
        self.use(self._model)

    def use(self, model: Taught | None) -> None:
        """Go on with another model's gestures. A dial of the same name keeps its setting."""
        self._model = model
        gestures = {gesture.name: gesture for gesture in (model.gestures if model else ())}
        dials = model.dials if model else {}
        labels = {name: spelled_as(name, gestures) for name in self._names.difference(BODY_VALUES)}
        settings = {name: turning.setting for name, turning in self._turnings.items()}
        following = {name for name, gesture in gestures.items() if gesture.settings.follows}
        self._turnings = {
            name: Turning(dials[label], settings.get(name), label in following)
            for name, label in labels.items()
            if label in dials
        }
        self._gestures = {
            name: gestures[label]
            for name, label in labels.items()
            if label in gestures and label not in dials
        }

    def read(
        self,
        time: float,
        body: Body | None,
        held_pose: str | None = None,
        progress: Callable[[], Mapping[str, float]] = dict,
    ) -> dict[str, float]:
        """Take in the next frame. A value that cannot be measured is left out.

        `held_pose` is that of the engine's `Step`, and `progress` is `Engine.progress`.
        """
        if body is None:
            return {}
        return self.measure(self.see(time, body), held_pose, progress, self._names)

    def see(self, time: float, body: Body) -> Person:
        """The first half of `read`. The result is a new object whenever the person is new."""
        if self._person is not None and self._person.continues(time, body):
            self._person.see(time, body)
        else:
            self.let_go()
            self._person = Person(time, body)
        return self._person

    def measure(
        self,
        person: Person,
        held_pose: str | None,
        progress: Callable[[], Mapping[str, float]],
        names: Set[str],
    ) -> dict[str, float]:
        """The second half of `read`, for some of the values. The other dials are let go."""
        values = self._of_body(person, names)
        for name, turning in self._turnings.items():
            if name not in names:
                turning.let_go()
            elif (setting := turning.step(person)) is not None:
                values[name] = setting
        made: Mapping[str, float] | None = None
        for name, gesture in self._gestures.items():
            if name in names and gesture.settings.pose:
                values[name] = float(gesture.name == held_pose)
            elif name in names:
                made = progress() if made is None else made
                values[name] = made.get(gesture.name, 0.0)
        if self._pointer is not None and (aim := self._pointer.step(person)):
            of_pointer = zip(_OF_POINTER, aim, strict=False)
            values |= {name: float(value) for name, value in of_pointer if name in names}
        return values

    def let_go(self) -> None:
        """Start afresh at the next frame. Only the dials' settings are kept."""
        self._person = None
        self._steadied = {}
        for turning in self._turnings.values():
            turning.let_go()
        if self._pointer is not None:
            self._pointer.let_go()

    def _of_body(self, person: Person, names: Set[str]) -> dict[str, float]:
        values, earlier = {}, self._steadied
        self._steadied = {}
        for name in names:
            if name in _MEASURES and (pair := _MEASURES[name](person)):
                scale = _STEADINESS.get(name, 1.0)
                first, second = scale * pair[0], scale * pair[1]
                steady = self._steadied[name] = earlier.get(name) or OneEuroFilter(first, second)
                values[name] = clamped(steady.step(person.step_s, first, second) / scale)
        return values
