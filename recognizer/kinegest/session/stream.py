"""The step loop: every frame of the source passes through `Stream.take`."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from kinegest.control.bindings.arming import ANSWERING, ArmState
from kinegest.control.bindings.dispatcher import Dispatcher, Release
from kinegest.control.following.gauge import PersonInFrame
from kinegest.errors import KinegestError, SourceError
from kinegest.events import Detection, Reading, Refusal
from kinegest.gesture import shown_name
from kinegest.history import History, Moment, take_of
from kinegest.limits import MAX_WAITING_ACTIONS
from kinegest.recognition.engine import Engine, Step
from kinegest.session.front_door import View
from kinegest.session.reports import Level, Notice, Reports, Sighting
from kinegest.skeleton import Take
from kinegest.sources.base import Source, SourceState
from kinegest.sources.capture import Capture
from kinegest.tracker import PersonTracker

if TYPE_CHECKING:
    from kinegest.recognition.model import Model

Listener = Callable[[Step | None], object]
"""Called on the stream's thread with every step, and with None whenever no frame came in time.

One that needs fingers has a true `needs_fingers`.
"""

MAX_BACKLOG = 500
"""With more reports than this uncollected, detections are kept bare and near misses are let go."""
LOST_S = 0.5
"""How long a person may be out of view before what they hold is released."""
HOLD_BACK_S = 0.005
BEFORE_S, AFTER_S = 3.0, 1.0
"""What is kept around an event, so that a correction can play it again as it was."""


class Stream:
    """Steps one source at a time, on a thread that never waits for the session's owner.

    A replay is held back while `is_ready` says no or actions pile up, so it loses nothing.
    """

    def __init__(
        self, dispatcher: Dispatcher, reports: Reports, is_ready: Callable[[], bool]
    ) -> None:
        self.engine = Engine(None)
        self.source: Source | None = None
        self.history = History()
        self.latest: Step | None = None
        self.confidences: dict[str, float] = {}
        self.n_frames = 0
        self.failure: Exception | None = None
        self._dispatcher = dispatcher
        self._reports = reports
        self._is_ready = is_ready
        self._capture: Capture | None = None
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()
        self._listeners: dict[Listener, bool] = {}
        self._has_ended = False
        self._in_view: dict[int, tuple[int, float]] = {}
        self._watched: list[tuple[Detection | Refusal, list[Moment]]] = []
        self.model: Model | None = None
        self._exercising: dict[str, Reading] = {}

    @property
    def running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    @property
    def tracker(self) -> PersonTracker:
        return self.engine.tracker

    def view(self) -> View:
        return View(
            self.latest,
            self.confidences,
            self._dispatcher.readings,
            self._dispatcher.pointer_hint,
            bool(self._in_view) and not self._has_ended,
            self.running,
            self.n_frames,
            0 if self._capture is None else self._capture.dropped,
            self.failure,
            self._exercising,
        )

    @property
    def listeners_need_fingers(self) -> bool:
        return any(getattr(each, "needs_fingers", False) for each in self._listeners.copy())

    def add_listener(self, listener: Listener) -> None:
        self._listeners[listener] = True

    def remove_listener(self, listener: Listener) -> None:
        self._listeners.pop(listener, None)

    def use_model(self, model: Model | None) -> None:
        self.engine.use(model)
        self._dispatcher.use_model(model)
        # Last, since a replay that has waited for it begins at once.
        self.model, self.confidences = model, {}

    def use_source(self, source: Source) -> None:
        """Forget the last source, which has been stopped, and its frames."""
        self.source, self._capture = source, None
        self.engine = Engine(self.model, self.tracker)
        self.history.clear()
        self._watched = []
        self._has_ended = False
        self.latest, self.confidences, self.n_frames, self.failure = None, {}, 0, None

    def start(self) -> None:
        """Read the source, or go on with a replay that had ended and has been wound back."""
        if self.source is None or self.running or self.failure:
            return
        self.engine.tracker = self.tracker.afresh()
        self._capture = Capture(self.source)
        self._has_ended = False
        self._stopping.clear()
        self._thread = threading.Thread(
            target=self._run, args=(self._capture,), name="kinegest-stream", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        """Close the source."""
        self._stopping.set()
        if self._thread is not None:
            self._thread.join()
        self._lose_sensor()

    def take(self, step: Step | None) -> None:
        """Pass a step to the dispatcher, the history, the listeners and the owner, in turn."""
        if step is None:
            if self.source is not None and self.source.status.state is not SourceState.STREAMING:
                self._lose_sensor()
            self._tell_listeners(None)
            return
        self._follow_players(step)
        self._dispatcher.drop_signs_of_pointer(step)
        states = [self._dispatcher.state_of(each.person) for each in step.detections]
        self._dispatcher.handle(step)
        self._dispatcher.follow(step.frame.time, self.in_view(step))
        self.confidences = confidences = self.engine.confidences()
        self._exercising = self.engine.readings()
        best = max(confidences.items(), key=lambda item: item[1], default=(None, 0.0))
        self.history.append(Moment(step.frame.time, step.body, *best))
        self._tell_listeners(step)
        self._report(step, states)
        self.latest = step
        self.n_frames += 1

    def in_view(self, step: Step) -> dict[int, PersonInFrame]:
        """The players of the latest step who are not hidden, by number. For the stream's thread."""
        return {
            player.number: PersonInFrame(
                player.body,
                player.held_pose,
                partial(self.engine.progress, player.number),
                may_lead=step.players[0].body is not None,
            )
            for player in step.players
            if player.body is not None
        }

    def _run(self, capture: Capture) -> None:
        try:
            self._hold_back(capture.source)
            with capture:
                for step in self.engine.steps(capture, self._stopping):
                    self.take(step)
                    self._hold_back(capture.source)
        except Exception as error:
            self._dispatcher.release(Release.ERROR)
            self.failure = SourceError(str(error)) if isinstance(error, KinegestError) else error
            self._reports.post(self.failure)
        else:
            self._dispatcher.release(Release.ENDED)
        finally:
            self._has_ended = True

    def _hold_back(self, source: Source) -> None:
        while not (source.live or self._stopping.is_set()):
            if self._is_ready() and self._dispatcher.wait(0, MAX_WAITING_ACTIONS // 4):
                return
            self._stopping.wait(HOLD_BACK_S)

    def _follow_players(self, step: Step) -> None:
        """Release what a player holds once they are out of view, or someone has their number."""
        time = step.frame.time
        people = {player.number: player.person for player in step.players}
        for number, (person, seen_at) in list(self._in_view.items()):
            if people.get(number) != person or not 0 <= time - seen_at <= LOST_S:
                del self._in_view[number]
                self._dispatcher.release_player(number)
        for player in step.players:
            if player.body is not None:
                self._in_view[player.number] = player.person, time

    def _lose_sensor(self) -> None:
        if self._in_view:
            self._in_view = {}
            self._dispatcher.release(Release.SENSOR_LOST)

    def _tell_listeners(self, step: Step | None) -> None:
        for listener, sound in self._listeners.copy().items():
            try:
                listener(step)
            except Exception as error:
                if sound and listener in self._listeners:
                    self._listeners[listener] = False
                    self._reports.post(error)

    def _report(self, step: Step, states: list[ArmState]) -> None:
        """`states` are those that the step's detections met."""
        for warning in step.warnings:
            self._reports.post(Notice(shown_name(warning), Level.WARNING))
        self._go_on_watching(step)
        is_behind = len(self._reports) >= MAX_BACKLOG
        for refusal in () if is_behind else step.refusals:
            self._reports.post(self._sighting(refusal, ArmState.ARMED))
        for detection, state in zip(step.detections, states, strict=True):
            # A gesture that wakes or arms has had its effect.
            if (now := self._dispatcher.state_of(detection.person)) in ANSWERING:
                state = now
            bare = Sighting(detection, Take.of_bodies(()), state)
            self._reports.post(bare if is_behind else self._sighting(detection, state))

    def _sighting(self, event: Detection | Refusal, state: ArmState) -> Sighting:
        moments_of = self._dispatcher.moments_of
        wider = moments_of(replace(event, start=event.start - BEFORE_S, end=event.time))
        around = [each for each in wider if each.body is None or each.body.id == event.person]
        self._watched.append((event, around))
        return Sighting(event, take_of(moments_of(event)), state, around)

    def _go_on_watching(self, step: Step) -> None:
        time = step.frame.time
        self._watched = [each for each in self._watched if 0 < time - each[0].time <= AFTER_S]
        for event, around in self._watched:
            around += [
                Moment(time, each.body) for each in step.players if each.person == event.person
            ]
