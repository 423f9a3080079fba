"""What follows would send, measured for a meter while nothing need be sent."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from kinegest.control.bindings.binding import Bindings
from kinegest.control.following.follow import POINTING, Follow, Reading, Route
from kinegest.control.following.gauge import Gauge, PersonInFrame
from kinegest.gesture import Gesture
from kinegest.limits import MAX_GAP_S
from kinegest.sources.base import SourceState
from kinegest.storage.formats import read_take
from kinegest.storage.places import DEMO_DIAL
from kinegest.values.dial import Dial
from kinegest.values.own_range import RangeFinder
from kinegest.values.values import Taught, Values

if TYPE_CHECKING:
    from kinegest.recognition.engine import Step
    from kinegest.session.front_door import View
    from kinegest.sources.base import Source

RANGE_READY_S, RANGE_SHOWN_S = 3.0, 6.0


class DemoDial:
    """Stands in for a model, so that the demo has a dial to show while the user has none."""

    NAME = "hands apart"
    gestures: tuple[Gesture, ...] = ()

    @cached_property
    def dials(self) -> dict[str, Dial]:
        return {self.NAME: Dial.learn([read_take(DEMO_DIAL)])}


def watched(value: str) -> Follow:
    """A follow that only serves to show a value."""
    output = {"pointer": "all screens"} if value in POINTING else {"scroll": "up"}
    return Follow.of_table({"value": value} | output)


class Preview:
    """A listener for the session's stream. Its owner's thread calls `watch` and `readings`."""

    def __init__(self, in_view: Callable[[Step], Mapping[int, PersonInFrame]]) -> None:
        self._in_view = in_view
        self._wanted: tuple[tuple[Follow, ...], Taught | None] = (), None
        self._gauge = Gauge()
        self._readings: Mapping[Route, Reading] = {}
        self.needs_fingers = False

    @property
    def pointer_hint(self) -> str:
        return self._gauge.pointer_hint

    def watch(self, follows: Iterable[Follow], model: Taught | None) -> None:
        wanted = tuple(follows), model
        if wanted != self._wanted:
            self._wanted, self._gauge = wanted, Gauge(*wanted)
            self.needs_fingers = Bindings(follows=wanted[0]).needs_fingers

    def __call__(self, step: Step | None) -> None:
        if step is not None:
            self._readings = self._gauge.read(step.frame.time, self._in_view(step))

    def readings(self, source: Source | None, view: View) -> dict[Follow, Reading]:
        """Each follow's reading for the first person who has one. What is really sent prevails."""
        if source is None or source.status.state is not SourceState.STREAMING:
            return {}
        pairs = [*reversed([*self._readings.items()]), *reversed([*view.readings.items()])]
        return {route.follow: reading for route, reading in pairs}


class FingersWanted:
    """A listener that only keeps the fingers tracked."""

    needs_fingers = True

    def __call__(self, step: Step | None) -> None:
        pass


class RangeWatcher:
    """A listener that gives a person time to get ready, and then keeps where their hands go."""

    needs_fingers = True

    def __init__(self) -> None:
        self.finder = RangeFinder()
        self.elapsed_s = 0.0
        self._values = Values(())
        self._time: float | None = None

    @property
    def is_over(self) -> bool:
        return self.elapsed_s >= RANGE_READY_S + RANGE_SHOWN_S

    def __call__(self, step: Step | None) -> None:
        if step is None or step.body is None or self.is_over:
            return
        time = step.frame.time
        person = self._values.see(time, step.body)
        if self.elapsed_s >= RANGE_READY_S:
            self.finder.see(person)
        if self._time is not None and 0 < time - self._time <= MAX_GAP_S:
            self.elapsed_s += time - self._time
        self._time = time
