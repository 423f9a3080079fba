"""What every page of the window shares: the session, with its reports turned into signals."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from kinegest.control.actions.chords import Chord, write_chord
from kinegest.control.bindings.file import BindingsFile
from kinegest.control.bindings.outcome import Outcome
from kinegest.errors import KinegestError
from kinegest.gesture import Gesture, shown_name
from kinegest.limits import MAX_GESTURES
from kinegest.profile import Profile, is_profile
from kinegest.profile.catalogue import add_starter_gestures
from kinegest.recognition.compile_cache import is_prepared
from kinegest.session.models import Recipe
from kinegest.session.reports import Change, Level, Notice, Offer, Renamed, Report, Sighting
from kinegest.session.session import Session
from kinegest.skeleton import Take
from kinegest.teaching.playback import first_example
from kinegest_app.gui.source_choice import SourceChoice
from kinegest_app.gui.widgets.tasks import Task
from kinegest_app.state.faults import report_unexpected
from kinegest_app.state.preferences import Preferences
from kinegest_app.state.status import COUNTED, Situation

if TYPE_CHECKING:
    from kinegest.recognition.engine import Step
    from kinegest.recognition.model import Model

Made = TypeVar("Made")

POLL_MS = 10


@lru_cache(MAX_GESTURES)
def _stroke_of(take: Take) -> Take:
    from kinegest.recognition.preprocessing.phases import stroke_of

    return stroke_of(take)


class Workspace(Session, QObject):
    """The window's session, polled on the GUI thread. `sources` chooses what it watches.

    It works on a profile, or with a fixed model, given ready or as a function that loads it.
    Any thread may notify, add or remove a listener, and read `teaching` and `history`.
    """

    stepped = Signal(object)
    """The latest `Step`, for drawing. Frames may be skipped."""
    sighted = Signal(object)
    """Every `Sighting`, in order, under its gesture's present name."""
    performed = Signal(object)
    """Every `Outcome` of a binding."""
    renamed = Signal(str, str)
    """A gesture's old name and its new one, also when a rename is undone."""
    noticed = Signal(object)
    failed = Signal(object)
    """The `KinegestError` that stopped the source or left the window without a model."""
    source_changed = Signal()
    profile_changed = Signal()
    profile_switched = Signal()
    model_changed = Signal()
    training_changed = Signal()
    bindings_changed = Signal()
    arming_changed = Signal()
    history_changed = Signal()
    picture_toggled = Signal()
    page_requested = Signal(str)
    teach_requested = Signal(str, str)
    binding_requested = Signal(str)
    closing = Signal()

    def __init__(
        self, profile: Profile | None = None, *, model: Model | Recipe | None = None
    ) -> None:
        QObject.__init__(self)
        Session.__init__(self, self._emit_report, write=True)
        self.teaching = False
        self.activities: list[str] = []
        self.preferences = Preferences()
        self._compiled = is_prepared()
        self._has_had_model = False
        self._drawn: Step | None = None
        self._signals = {
            Change.SOURCE: self.source_changed,
            Change.PROFILE: self.profile_changed,
            Change.PROFILE_SWITCHED: self.profile_switched,
            Change.MODEL: self.model_changed,
            Change.TRAINING: self.training_changed,
            Change.BINDINGS: self.bindings_changed,
            Change.ARMING: self.arming_changed,
            Change.HISTORY: self.history_changed,
        }
        self.use_keys(*self.preferences.chords())
        self.sources = SourceChoice(self, self.preferences, self.in_background)
        self._poller = QTimer(self, interval=POLL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._poller.timeout.connect(self._poll)
        self._poller.start()
        if profile is not None:
            self.use_profile(profile)
        elif callable(model):
            self.models.want(model, model)
        else:
            self.models.put(model)

    @property
    def read_only(self) -> bool:
        return self.profile is None or not self.profile.writable

    @property
    def training(self) -> bool:
        return self.models.training

    @property
    def gestures(self) -> Sequence[Gesture]:
        """Those that can fire."""
        if self.profile is not None and not self.using_starter:
            return self.profile.snapshot().gestures
        return () if self.model is None else self.model.gestures

    @property
    def can_learn(self) -> bool:
        return not (self.read_only or self.using_starter)

    @property
    def can_keep_takes(self) -> bool:
        """The demo's person is synthetic, and must not become a take of the user's."""
        return self.can_learn and self.source is not None and not self.sources.is_demo

    @property
    def situation(self) -> Situation:
        failure = self.view.failure
        if failure and not isinstance(failure, KinegestError):
            failure = KinegestError("Recognition has stopped. Choose the source again.")
        self._compiled |= self.model is not None
        return Situation(
            None if self.source is None else self.source.status,
            str(failure or ""),
            live=not self.sources.is_replay,
            has_model=self.model is not None,
            training=self.training,
            compiled=self._compiled,
            pointer_hint=self.view.pointer_hint,
        )

    @property
    def uses(self) -> dict[str, str]:
        """What each gesture does, for those that do anything."""
        planned = {item.gesture for item in self.profile.plan} if self.profile else set()
        counted = {g.name for g in self.gestures if g.settings.exercise or g.name in planned}
        bound = {each.name: self.control.bindings.summary(each.name) for each in self.gestures}
        return {name: does or COUNTED for name, does in bound.items() if does or name in counted}

    def picture_of(self, gesture: Gesture) -> Take | None:
        """The take that stands for a gesture, without the raising and lowering of the hand."""
        take = first_example(gesture)
        # Until there is a model, finding the stroke would hold up the window to compile.
        self._has_had_model |= self.model is not None
        is_taught_movement = gesture.settings.kind == "movement" and not gesture.settings.ready
        if take is None or not self._has_had_model or not is_taught_movement:
            return take
        return _stroke_of(take)

    def attempt(self, work: Callable[[], object]) -> bool:
        """Do the work, or say why it cannot be done."""
        try:
            work()
        except KinegestError as error:
            self.notify(str(error), Level.ERROR)
            return False
        return True

    def edit(self, change: Callable[[Profile], object], news: str = "") -> bool:
        """Change the profile or say why not. `news` is shown with an offer to undo the change."""
        edited = self.attempt(partial(self.change_profile, change))
        if edited and news:
            self.notify(news, action=("Undo", self.undo))
        return edited

    def edit_bindings(self, change: Callable[[BindingsFile], object], undoable: str = "") -> bool:
        """Change the file or say why not. `undoable` describes a change that destroys."""
        if self.read_only:
            self.notify("These bindings cannot be changed here.", Level.WARNING)
            return False
        return self.edit(lambda each: each.edit_bindings("change the bindings", change), undoable)

    def undo(self) -> None:
        change = self.profile and self.profile.undo_description
        if change and self.edit(Profile.undo):
            self.notify(f"Undone: {shown_name(change)}.", action=("Redo", self.redo))

    def redo(self) -> None:
        if change := self.profile and self.profile.redo_description:
            self.edit(Profile.redo, f"Redone: {shown_name(change)}.")

    def open_or_create(self, folder: Path) -> None:
        """A new profile has the ready gestures, bound to nothing. Raises KinegestError."""
        if not is_profile(folder):
            with Profile(folder, write=True) as new:
                add_starter_gestures(new)
        self.open_profile(folder)

    def set_teaching(self, teaching: bool) -> None:
        self.teaching = self.tally.paused = teaching
        self.pause("teaching", teaching)

    def set_key(self, job: Literal["arm", "disarm"], chord: Chord) -> None:
        self.preferences.set(f"{job}_key", write_chord(chord))
        self.use_keys(*self.preferences.chords())

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Fire nothing while a dialog is open: the keys would land in it."""
        self.pause(dialog := object(), True)
        try:
            yield
        finally:
            self.pause(dialog, False)

    def notify(self, text: str, level: Level = Level.INFO, action: Offer | None = None) -> None:
        self.reports.post(Notice(text, level, action))

    def in_background(
        self,
        activity: str,
        work: Callable[[], Made],
        then: Callable[[Made], object],
        way_out: Offer | None = None,
    ) -> None:
        """Do slow work on files, listed in `activities`. A failure is shown with the `way_out`."""
        task = Task(lambda _: work(), self)
        task.succeeded.connect(lambda result: self.closed or then(result))
        task.failed.connect(lambda fault: self.notify(fault, Level.ERROR, way_out))
        task.finished.connect(lambda: self.activities.remove(activity))
        task.finished.connect(task.deleteLater)
        self.activities.append(activity)
        task.start(outlive_window=True)

    def show_page(self, name: str) -> None:
        self.page_requested.emit(name)

    def teach(self, name: str = "", kind: str = "movement") -> None:
        """Go to teaching: a new gesture of that kind, or more takes of one that has the name."""
        self.show_page("teaching")
        self.teach_requested.emit(name, kind)

    def close(self) -> None:
        if not self.closed:
            self._poller.stop()
            self.sources.close()
            super().close()
            self.closing.emit()

    def _poll(self) -> None:
        step = self.view.step
        if step is not None and step is not self._drawn:
            self._drawn = step
            self.stepped.emit(step)
        self.poll()

    def _emit_report(self, report: Report) -> None:
        match report:
            case Change():
                self._signals[report].emit()
            case Sighting():
                self.sighted.emit(report)
            case Renamed():
                self.renamed.emit(report.old, report.new)
            case Notice():
                self.noticed.emit(report)
            case Outcome():
                self.performed.emit(report)
            case KinegestError():
                self.failed.emit(report)
                self.noticed.emit(Notice(str(report), Level.ERROR))
            case _:
                report_unexpected(report)
