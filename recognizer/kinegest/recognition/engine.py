"""The one way from frames to detections, for the window, the headless runner and `spot`."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from threading import Event
from typing import TYPE_CHECKING

from kinegest.events import Detection, Reading, Refusal
from kinegest.gesture import SIGN_NAMES
from kinegest.recognition.needs import needs_of_model
from kinegest.recognition.person_spotter import PersonSpotter
from kinegest.skeleton import Body, Frame
from kinegest.sources.base import Source, SourceEnded
from kinegest.sources.capture import Capture
from kinegest.sources.hand_states import watch_hands
from kinegest.sources.needs import Needs, ask_for
from kinegest.tracker import PersonTracker, Seat

if TYPE_CHECKING:
    from kinegest.recognition.model import Model
    from kinegest.recognition.spotter import Spotter

_log = logging.getLogger(__name__)


@dataclass(slots=True)
class Player:
    """Someone who is followed.

    Attributes
    ----------
    number : int
        The lowest that was free when they came, from 1. They keep it until they leave.
    person : int
        The id of their body.
    body : Body or None
        None while they are hidden for a moment.
    noticed : bool
        Whether a hand at a desk has been noticed, so that a swipe would count.
    """

    number: int
    person: int
    body: Body | None = None
    held_pose: str | None = None
    noticed: bool = False


@dataclass(slots=True)
class Step:
    """What one frame brought.

    Attributes
    ----------
    body : Body or None
        The person in control: of several players, the one who came first.
    detections, refusals : tuple
        Those of every player.
    held_pose : str or None
        The pose that has fired and that the person in control still holds.
    warnings : tuple of str
        Each is given once, such as a gesture switched off for want of its joints.
    players : tuple of Player
        In the order of their coming. Left out, the person in control is the only one.
    came, left : tuple of Player
        Who has become a player with this frame, and who has ceased to be one.
    """

    frame: Frame
    body: Body | None
    detections: tuple[Detection, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    held_pose: str | None = None
    warnings: tuple[str, ...] = ()
    players: tuple[Player, ...] = ()
    came: tuple[Player, ...] = ()
    left: tuple[Player, ...] = ()

    def __post_init__(self) -> None:
        if self.body is not None and not self.players:
            self.players = (Player(1, self.body.id, self.body, self.held_pose),)


class Engine:
    """Follows people and spots each one's gestures. It needs no thread and no wall clock.

    With no model it only follows them. Any thread may call `use`.

    Parameters
    ----------
    people : int
        How many are followed at once, up to 6. A `tracker` brings its own number.
    """

    def __init__(
        self, model: Model | None, tracker: PersonTracker | None = None, *, people: int = 1
    ) -> None:
        self.tracker = tracker or PersonTracker(people=people)
        self._seats: list[Seat] = []
        self._spotters: dict[int, PersonSpotter] = {}
        self.use(model)

    def use(self, model: Model | None) -> None:
        """Spot another model's gestures from the next frame on."""
        self._model = model if model is not None and model.labels else None
        self._warned: set[str] = set()

    def step(self, frame: Frame) -> Step:
        """Take in the next frame. A gap in time, or a jump back, starts afresh."""
        tracker, model, before = self.tracker, self._model, self._seats
        step = Step(frame, None)
        step.body = tracker.follow(frame)
        step.frame = tracker.frame
        seats = self._seats = tracker.seats
        for seat in seats:
            step.players += (self._spot(seat, model, step),)
        if seats:
            step.held_pose = step.players[0].held_pose
        if seats is not before:
            pairs = zip(seats, step.players, strict=True)
            step.came = tuple(player for seat, player in pairs if seat not in before)
            step.left = tuple(Player(old.number, old.person) for old in before if old not in seats)
        return step

    def confidences(self) -> dict[str, float]:
        """How well anyone's latest movement matches each gesture, with 0.5 at its threshold."""
        model = self._model
        best = dict.fromkeys(() if model is None else model.labels, 0.0)
        for seat in self._seats:
            if spotter := self.spotter_of(seat.number):
                for label, confidence in spotter.confidences().items():
                    best[label] = max(confidence, best.get(label, 0.0))
        return best

    def progress(self, player: int | None = None) -> dict[str, float]:
        """How far each gesture that is under way has got, from 0 to 1; by default, the first's."""
        spotter = self.spotter_of(player or self._seats[0].number) if self._seats else None
        return {} if spotter is None else spotter.progress()

    def readings(self) -> dict[str, Reading]:
        """Where the person in control is in each exercise."""
        spotter = self.spotter_of(self._seats[0].number) if self._seats else None
        return {} if spotter is None else spotter.readings()

    def spotter_of(self, player: int) -> Spotter | None:
        """A player's own spotter, once it has seen a frame with the present model."""
        own = self._spotters.get(player)
        return own.spotter if own is not None and own.model is self._model else None

    def _spot(self, seat: Seat, model: Model | None, step: Step) -> Player:
        own, body = self._spotters.get(seat.number), seat.body
        if own is None or own.person != seat.person:
            own = self._spotters[seat.number] = PersonSpotter(seat.person, seat.number)
        found = own.push(model, step.frame.time, body)
        if found is not None:
            step.detections += found.detections
            step.refusals += found.refusals
            if found.warnings:
                step.warnings += tuple(each for each in found.warnings if each not in self._warned)
                self._warned.update(found.warnings)
        noticed = own.spotter is not None and own.spotter.noticed
        return Player(seat.number, seat.person, body, own.held_pose, noticed)

    def steps(self, capture: Capture, stop: Event | None = None) -> Iterator[Step | None]:
        """Step through a running capture until it ends or `stop` is set.

        None is yielded whenever no frame came in time, so the caller can look at the source.
        """
        while stop is None or not stop.is_set():
            try:
                frame = capture.read()
            except SourceEnded:
                return
            step = None if frame is None else self.step(frame)
            if step is not None:
                watch_hands(
                    capture.source, (self.tracker.as_given(each.body) for each in step.players)
                )
            yield step


def detect(model: Model, source: Source, *, people: int = 1) -> Iterator[Detection]:
    """Yield each gesture as it fires, until the source ends. Leaving the loop closes the source.

    The source's advice, such as to plug the sensor in, is logged as a warning.
    """
    advice, engine = "", Engine(model, people=people)
    # The caller may be waiting for any gesture, so every hand sign counts as bound.
    has_signs = any(each.settings.ready in SIGN_NAMES for each in model.gestures)
    ask_for(source, needs_of_model(model) | Needs(fingers=has_signs))
    with Capture(source) as capture:
        for step in engine.steps(capture):
            if step is not None:
                for warning in step.warnings:
                    _log.warning(warning)
                yield from step.detections
            elif advice != (advice := source.status.advice) and advice:
                _log.warning(advice)
