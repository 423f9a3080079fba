"""A session with no window: armed, from a source until that ends or it is told to stop."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from threading import Event

from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.outcome import Outcome
from kinegest.errors import KinegestError
from kinegest.events import Detection, Refusal
from kinegest.recognition.engine import Step
from kinegest.session.front_door import SourceSettings
from kinegest.session.reports import Change, Notice, Report, Sighting
from kinegest.session.session import Session
from kinegest.session.wekinator.bridge import Wekinator
from kinegest.sources.base import Source, SourceState, SourceStatus
from kinegest.sources.capture import POLL_S

_RELAYING = ArmState.ARMED, ArmState.STANDING_BY, ArmState.WAITING
"""Wekinator's outputs are no bindings: no window takes them over, and none needs waking."""

log = logging.getLogger(__name__)


class Runner:
    """Fires the bindings of a profile, or of a model file and a bindings file.

    Status and faults go to the `kinegest` logger. The callbacks are made on the thread of `run`.
    """

    def __init__(
        self,
        source: Source,
        profile: Path | None = None,
        *,
        settings: SourceSettings | None = None,
        source_title: str = "",
        armed: bool = True,
        model: Path | None = None,
        bindings: Path | None = None,
        wekinator: Wekinator | None = None,
        on_detection: Callable[[Detection], object] = lambda _: None,
        on_refusal: Callable[[Refusal], object] = lambda _: None,
        on_outcome: Callable[[Outcome], object] = lambda _: None,
    ) -> None:
        self.session = Session(self._hear)
        self.session.use_settings(settings or SourceSettings())
        self._source, self._source_title, self._armed = source, source_title, armed
        self._profile, self._model, self._bindings = profile, model, bindings
        self._wekinator = wekinator
        self._on_detection = on_detection
        self._on_refusal = on_refusal
        self._on_outcome = on_outcome
        self._status: SourceStatus | None = None
        self._has_news = False

    def run(self, stop: Event) -> None:
        """Return once `stop` is set, or a replay has ended and its actions are done.

        However it ends, held keys are released.
        """
        try:
            with ExitStack() as patch, closing(self.session):
                self._load(stop)
                if not stop.is_set():
                    self._stream(self._served(patch), stop)
            self.session.reports.deliver()
        except Exception as error:
            # Started at log-in, the log file is the only place where anyone will see this.
            log.critical("%s", error, exc_info=not isinstance(error, KinegestError))
            raise
        log.info("Stopped. Frames or packets dropped: %d.", self.session.view.dropped)

    @property
    def _path(self) -> Path:
        return self.session.profile.folder if self.session.profile else self._model or Path()

    @property
    def _names(self) -> list[str]:
        """Every gesture in the order taught, even those that are switched off."""
        if self.session.profile:
            return [gesture.name for gesture in self.session.profile.gestures]
        return [each.name for each in self.session.model.gestures] if self.session.model else []

    @property
    def _loading(self) -> bool:
        return self.session.models.training or self.session.switchboard.preparing

    def _load(self, stop: Event) -> None:
        session = self.session
        if self._model:
            session.open_model(self._model, self._bindings)
        elif self._profile:
            session.open_profile(self._profile)
        if session.switchboard.error:
            raise KinegestError(session.switchboard.error)
        while self._loading or session.reports:
            if stop.is_set():
                return
            self._poll()
        bindings = session.switchboard.bindings
        works_untaught = bindings.follows or any(each.rules.when for each in bindings)
        if session.model is None and not (self._wekinator or works_untaught):
            raise KinegestError(f"{self._path}: no gesture is taught and on. Teach one first.")
        session.check_joints(self._source)

    def _served(self, patch: ExitStack) -> Source:
        if self._wekinator is None:
            return self._source
        self.session.add_listener(partial(self._relay, self._wekinator))
        pause = partial(self.session.pause, self._wekinator)
        return patch.enter_context(self._wekinator.serving(self._source, pause))

    def _stream(self, source: Source, stop: Event) -> None:
        session = self.session
        session.add_listener(self._log_status)
        session.use_source(source, self._source_title, armed=self._armed)
        while not stop.is_set() and (
            session.stream.running or session.reports or not session.switchboard.dispatcher.wait(0)
        ):
            self._poll()

    def _poll(self) -> None:
        self.session.poll(POLL_S)
        if self._has_news and not self._loading:
            self._has_news = False
            self._log_what_is_loaded()

    def _hear(self, report: Report) -> None:
        stream = self.session.stream
        match report:
            case Sighting(event=Detection() as detection):
                if self._wekinator is None or self._wekinator.running:
                    # Repetitions are health data, and the log would outlast a deleted day.
                    if detection.depth is None:
                        log.debug("%s", detection)
                    self._on_detection(detection)
            case Sighting(event=Refusal() as refusal):
                self._on_refusal(refusal)
            case Outcome():
                self._on_outcome(report)
            case Notice():
                log.warning("%s", report.text)
            case Exception() if stream.source is None or report is stream.failure:
                raise report
            case Exception():
                log.error("%s", report, exc_info=not isinstance(report, KinegestError) and report)
            case Change.MODEL | Change.BINDINGS:
                self._has_news = True
                if self._wekinator:
                    self._wekinator.use(self._names, self.session.model, self._path)

    def _relay(self, wekinator: Wekinator, step: Step | None) -> None:
        is_on = wekinator.running and self.session.switchboard.dispatcher.state in _RELAYING
        if is_on and step is not None and step.body is not None:
            wekinator.send(step.detections, self.session.stream.confidences)

    def _log_what_is_loaded(self) -> None:
        model, board = self.session.model, self.session.switchboard
        if board.error:
            log.warning("%s The earlier bindings stay in use.", board.error)
            return
        counts = len(model.gestures) if model else 0, len(board.bindings.entries)
        log.info("Loaded %s: gestures %d, bindings %d.", self._path, *counts)
        for warning in (*board.bindings.untaught(self._names), *board.problems):
            log.warning("%s", warning)
        if beyond := board.bindings.beyond(self.session.settings.people):
            log.warning(
                "Player %d is bound, but not followed. Give --people %d.", beyond[-1], beyond[-1]
            )
        if count := len(board.bindings.awaiting_review):
            log.warning(
                "%d imported commands are off. Read and allow them in the window, "
                "or run again with --review.",
                count,
            )
        if not board.disarm_key_works:
            log.info("This desktop has no disarm key. Use Ctrl+C, or run 'kinegest disarm'.")

    def _log_status(self, _: Step | None) -> None:
        status = self._source.status
        if status != self._status:
            self._status = status
            well = status.state in (SourceState.STREAMING, SourceState.WAITING, SourceState.ENDED)
            line = f"Source: {status.state}. {status.advice}".strip()
            log.log(logging.INFO if well else logging.WARNING, "%s", line)
