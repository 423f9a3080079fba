"""A session's settings for its source, and read-only views of its stream and bindings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from kinegest import events
from kinegest.control.actions.chords import Chord
from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.binding import Binding, Bindings
from kinegest.control.bindings.outcome import Outcome
from kinegest.control.following.follow import Follow, Reading, Route
from kinegest.orientation import AS_GIVEN, Orientation
from kinegest.sources import open_source
from kinegest.sources.base import Source
from kinegest.sources.needs import Needs
from kinegest.tracker import Zone

if TYPE_CHECKING:
    from kinegest.recognition.engine import Step


@dataclass(frozen=True)
class SourceSettings:
    """How a source is turned, and who in its view is followed: see `PersonTracker`."""

    orientation: Orientation = field(default_factory=AS_GIVEN.copy)
    zone: Zone | None = None
    raise_hand: bool = False
    people: int = 1

    def changed(self, **changes: Any) -> SourceSettings:
        """Each of the orientation's settings may be named by itself."""
        turns: Any = {name: changes.pop(name) for name in AS_GIVEN if name in changes}
        return replace(self, **{"orientation": self.orientation | turns} | changes)

    def open(self, spec: str, *, speed: float = 1.0, loop: bool = False) -> Source:
        return open_source(spec, speed=speed, loop=loop, **self.orientation)


class View(NamedTuple):
    """What the source shows at one moment.

    Attributes
    ----------
    step : Step or None
        The latest, to which `confidences` and `readings` belong.
    readings : dict
        The values that are being sent or, in a rehearsal, that would be.
    pointer_hint : str
        Why a raised hand does not take the pointer, if one does not.
    exercising : dict
        Where the person in control is in each exercise.
    failure : Exception or None
        Why the source has stopped for good, if it has.
    """

    step: Step | None
    confidences: Mapping[str, float]
    readings: Mapping[Route, Reading]
    pointer_hint: str
    someone_in_view: bool
    running: bool
    n_frames: int
    dropped: int
    failure: Exception | None
    exercising: Mapping[str, events.Reading]


class ControlState(NamedTuple):
    """The bindings and the arming at one moment.

    Attributes
    ----------
    armed : bool
        Where the Armed switch stands.
    pointer_on : bool
        Whether a hand may move the pointer. It outlasts a pause, and its own disarming.
    error : str
        Why the file at `path` cannot be read. The bindings read before it stay in use.
    problems : list of str
        Why some actions cannot work on this machine.
    recent : sequence of Outcome
        Of the present file, newest first.
    """

    state: ArmState
    armed: bool
    pointer_on: bool
    bindings: Bindings
    path: Path | None
    error: str
    problems: Sequence[str]
    recent: Sequence[Outcome]
    last_outcomes: Mapping[Binding | Follow, Outcome]
    disarm_chord: Chord
    arm_chord: Chord
    disarm_key_works: bool
    arm_key_works: bool


class Watched(Protocol):
    """A session, or whatever stands in front of one. Any thread may look."""

    @property
    def view(self) -> View: ...

    @property
    def control(self) -> ControlState: ...

    @property
    def needs(self) -> Needs: ...

    @property
    def closed(self) -> bool: ...
