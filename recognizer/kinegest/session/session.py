"""The one owner of source, engine, model, profile, bindings and dispatcher."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kinegest.control.actions.chords import Chord
from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.file import BindingsFile, file_stamp
from kinegest.errors import FileError, KinegestError
from kinegest.events import Detection
from kinegest.gesture import Gesture
from kinegest.profile import Profile, ProfileLocked, find_profile, is_profile
from kinegest.profile.manifest import BINDINGS
from kinegest.recognition.needs import needs_of_model
from kinegest.session.front_door import ControlState, SourceSettings, View
from kinegest.session.models import ModelKeeper, Recipe, demo_model, load_model_file
from kinegest.session.needs import is_in_use, needs_of_bindings
from kinegest.session.reports import Call, Change, Level, Notice, Renamed, Report, Reports, Sighting
from kinegest.session.stream import Stream
from kinegest.session.switchboard import Switchboard
from kinegest.session.tally import Tally
from kinegest.session.wekinator import inbox
from kinegest.skeleton import Frame
from kinegest.sources.base import Source
from kinegest.sources.needs import ALL_IN_VIEW, NOTHING, Needs, ask_for

if TYPE_CHECKING:
    from kinegest.recognition.model import Model

FILES_EVERY_S = 0.25
"""How often the profile and the bindings are checked for changes from outside."""


class Session:
    """Recognises a source's gestures and fires their bindings, following the files as they change.

    One thread, the owner's, calls its methods and calls `poll` often. `on_report` is called on
    that thread alone. An owner looks through `view` and `control`, and leaves `stream` and
    `switchboard` to the session.

    Parameters
    ----------
    write : bool
        Open profiles for editing, where no other window holds them.
    threads : bool
        Without them, the owner gives each frame to `step`, and `poll` does all that is due,
        training included, before it returns. Only actions still run on threads.
    """

    def __init__(
        self, on_report: Callable[[Report], object], *, write: bool = False, threads: bool = True
    ) -> None:
        self.profile: Profile | None = None
        self.using_starter = False
        self.closed = False
        self.watched = True
        """Whether the owner shows what is seen. If not, a camera rests while nothing can fire."""
        self.needs = self._model_needs = Needs()
        self.reports = Reports(self._report)
        self.tally = Tally(self.reports)
        self.switchboard = Switchboard(self.reports, self._spawn, self._ask_for_profile)
        self.stream = Stream(self.switchboard.dispatcher, self.reports, self._is_ready)
        self.models = ModelKeeper(self.reports, self._spawn, self._use_model)
        self.settings = SourceSettings()
        self.history, self.in_view = self.stream.history, self.stream.in_view
        self.add_listener = self.stream.add_listener
        self.remove_listener = self.stream.remove_listener
        self.set_armed, self.pause = self.switchboard.set_armed, self.switchboard.pause
        self.rehearse, self.suspended = self.switchboard.rehearse, self.switchboard.suspended
        self.test = self.switchboard.dispatcher.test
        self._on_report = on_report
        self._new_names: dict[str, str] = {}
        """By the name in the live model, which keeps an old one until it is trained again."""
        self._write = write
        self._threads = threads
        self._model_file: Path | None = None
        self._borrow_starter = False
        self._source_name = ""
        self._profiles_requested: list[Path] = []
        self._told_caution = ""
        self._stuck_inbox: list[Path] = []
        self._next_file_check = 0.0

    @property
    def model(self) -> Model | None:
        return self.models.model

    @property
    def source(self) -> Source | None:
        return self.stream.source

    @property
    def view(self) -> View:
        return self.stream.view()

    @property
    def control(self) -> ControlState:
        return self.switchboard.state()

    def use_settings(self, settings: SourceSettings) -> None:
        """From the next frame on. The orientation is that of sources which `settings` opens."""
        self.settings, tracker = settings, self.stream.tracker
        tracker.zone, tracker.raise_hand = settings.zone, settings.raise_hand
        tracker.people = settings.people

    def use_keys(self, disarm: Chord, arm: Chord) -> None:
        self.switchboard.use_keys(disarm, arm)

    def open_profile(self, folder: Path) -> None:
        """Raises KinegestError, with the present profile still in use."""
        present = self.profile
        is_open = present is not None and present.folder.resolve() == folder.resolve()
        if present and is_open and present.writable == self._write:
            return
        profile = None
        with suppress(ProfileLocked):
            profile = Profile(folder, write=self._write)
        self.use_profile(profile or Profile(folder))

    def use_profile(self, profile: Profile) -> None:
        """The session closes it when it is done with it."""
        if self.profile is not None:
            self.profile.close()
        self.profile, self._model_file = profile, None
        self.tally.use_profile(profile)
        self._warn(profile.warnings)
        self._update_model(keep=False)
        self.switchboard.use_file(
            BindingsFile(profile.bindings_path), by_gesture=bool(self._profiles_requested)
        )
        self.reports.tell(Change.PROFILE_SWITCHED)
        self.reports.tell(Change.PROFILE)

    def open_model(self, path: Path, bindings: Path | None = None) -> None:
        """Work with a model file and a bindings file, where no profile is open."""
        self._model_file = path
        self._update_model()
        self.switchboard.use_file(BindingsFile(bindings) if bindings else None, required=True)

    def change_profile(self, change: Callable[[Profile], object]) -> None:
        """Change the profile or its bindings, and put that to use. Raises KinegestError."""
        if self.profile is None:
            raise KinegestError("A fixed model cannot learn. Open a profile to teach it.")
        before = self.profile.gestures
        change(self.profile)
        self._follow_renames(before, self.profile.gestures)
        self._update_model()
        self.switchboard.reload()
        self.reports.tell(Change.PROFILE)

    def use_source(
        self, source: Source, name: str = "", *, armed: bool = False, borrow_starter: bool = False
    ) -> None:
        """A sensor starts armed, and a replay only if asked to be.

        With `borrow_starter`, the ready gestures stand in while the profile has none.
        """
        self.stop_source()
        self._source_name, self._borrow_starter = name, borrow_starter
        self.tally.use_source(name, getattr(source, "is_demo", False))
        self.stream.use_source(source)
        self._update_model()
        self._report_missing_joints()
        self.switchboard.dispatcher.begin_source(
            armed or source.live, is_demo=getattr(source, "is_demo", False)
        )
        self.reports.tell(Change.SOURCE)
        self._ask_for_needs()
        if self._threads:
            self.stream.start()

    def stop_source(self) -> None:
        """Close it, and report all that it found."""
        self.stream.stop()
        self.reports.deliver()

    def resume(self) -> None:
        """Go on with a replay that had ended and has been wound back."""
        self.stream.start()

    def check_joints(self, source: Source | None) -> None:
        """Raise KinegestError if it plays a recording that lacks the joints of every gesture."""
        if self.model is not None and (recording := getattr(source, "recording", None)):
            self.model.check_joints(recording.joints, recording.rig)

    def prepare(self) -> None:
        """With no model to train, compile all the same: the first lesson would wait for that."""

        def compile_only() -> None:
            load_model_file()

        if self.model is None and not self.models.training:
            self.models.want(None, compile_only, keep=False)

    def step(self, frame: Frame | None) -> None:
        """Take in a frame, or None when none came, in a session without threads."""
        self.stream.take(None if frame is None else self.stream.engine.step(frame))

    def poll(self, wait_s: float = 0.0) -> None:
        """Follow the files, and pass on what other threads have left, waiting so long for it."""
        if self.closed:
            return
        if not self._threads or time.monotonic() >= self._next_file_check:
            self._next_file_check = time.monotonic() + FILES_EVERY_S
            self.switchboard.obey_commands()
            self._check_files()
            if self.control.state is ArmState.STANDING_BY:
                self.switchboard.dispatcher.take_over_if_free()
        self._ask_for_needs()
        self.reports.deliver(wait_s)
        while not self._threads and self.reports:
            self.reports.deliver()

    def close(self) -> None:
        """Release held keys before anything is waited for, and then the source and the profile."""
        self.closed = True
        self.switchboard.dispatcher.close()
        self.stream.stop()
        self.switchboard.stop_listening()
        self.tally.save()
        if self.profile is not None:
            self.profile.close()

    def _report(self, report: Report) -> None:
        if isinstance(report, Sighting):
            if name := self._new_names.get(report.event.label):
                report = report.relabelled(name)
            # It is saved before it is shown, so that no count that was seen can be lost.
            if isinstance(report.event, Detection):
                is_replay = self.source is not None and not self.source.live
                only_watched = is_replay and report.state is ArmState.DISARMED
                self.tally.note(report.event, report.seen_at, only_watched)
        self._on_report(report)

    def _follow_renames(self, before: Sequence[Gesture], after: Sequence[Gesture]) -> None:
        """A renamed gesture keeps its place, its takes and its settings."""
        if len(before) != len(after):
            return
        for old, new in zip(before, after, strict=True):
            if old.name != new.name and (old.takes, old.settings) == (new.takes, new.settings):
                firsts = [first for first, last in self._new_names.items() if last == old.name]
                self._new_names |= dict.fromkeys(firsts or [old.name], new.name)
                self.tally.rename(old.name, new.name)
                self.reports.tell(Renamed(old.name, new.name))

    def _check_files(self) -> None:
        profile = self.profile
        if profile is not None:
            self._take_in_inbox(profile)
        if profile is None:
            self._update_model()
            if self.switchboard.changed():
                self.switchboard.reload()
        elif not profile.writable and profile.changed():
            known = profile.warnings
            try:
                self.change_profile(Profile.reload)
            except KinegestError as error:
                if profile.bindings_path.exists() or is_profile(profile.folder):
                    self._report_unusable_change(error)
                else:
                    self._report_missing_profile(profile)
            self._warn(tuple(each for each in profile.warnings if each not in known))
        elif self.switchboard.changed():
            self.change_profile(lambda _: None)

    def _take_in_inbox(self, profile: Profile) -> None:
        """A Wekinator patch's changes. If they cannot be saved, try again when there are more."""
        if (waiting := inbox.waiting(profile.folder)) and waiting != self._stuck_inbox:
            try:
                self.change_profile(inbox.take_in) if profile.writable else inbox.take_in_if_free(
                    profile.folder
                )
            except KinegestError as error:
                self._stuck_inbox = inbox.waiting(profile.folder)
                self.reports.post(Notice(str(error), Level.ERROR))

    def _update_model(self, keep: bool = True) -> None:
        """Ask for the model that suits what is open. Unchanged gestures keep the one they have."""
        origin: object = None
        recipe: Recipe | None = None
        if self._model_file is not None:
            origin = self._model_file, file_stamp(self._model_file)
            recipe = partial(load_model_file, self._model_file)
        elif self.profile is None:
            return
        elif (snapshot := self.profile.snapshot()).gestures:
            origin, recipe = snapshot.content(), snapshot.train
        elif self._borrow_starter:
            origin, recipe = "starter", demo_model
        was_starter, self.using_starter = self.using_starter, origin == "starter"
        self.models.want(origin, recipe, keep=keep and was_starter == self.using_starter)

    def _use_model(self, model: Model | None) -> None:
        self._model_needs = Needs() if model is None else needs_of_model(model)
        self.stream.use_model(model)
        self._new_names = {}
        if model is not None and model.caution != self._told_caution:
            self._told_caution = model.caution
            self._warn((model.caution,) if model.caution else ())
        self._report_missing_joints()
        self.reports.tell(Change.MODEL)

    def _report_missing_joints(self) -> None:
        try:
            self.check_joints(self.source)
        except KinegestError as error:
            self.reports.post(FileError(f"{self._source_name}: {error}".removeprefix(": ")))

    def _ask_for_needs(self) -> None:
        gestures, bindings = self.model.gestures if self.model else (), self.switchboard.bindings
        needs = self._model_needs | needs_of_bindings(bindings, gestures)
        has_plan = self.profile is not None and bool(self.profile.plan)
        if self.stream.listeners_need_fingers:
            needs |= ALL_IN_VIEW
        elif self.models.training:
            # A model that is on its way may need fingers from its first frame.
            needs |= Needs(fingers=True)
        elif not (self.watched or has_plan or is_in_use(bindings, gestures, self.control.state)):
            needs = NOTHING
        self.needs = needs
        ask_for(self.source, needs)

    def _is_ready(self) -> bool:
        has_model = not self.models.training or self.stream.model is not None
        return has_model and not self._profiles_requested

    def _ask_for_profile(self, name: str) -> None:
        """Called by a binding, on the stream's thread. An unknown name fails the binding."""
        self._profiles_requested.append(find_profile(name))
        self.reports.post(self._switch_profile)

    def _switch_profile(self) -> None:
        try:
            # Someone who switches by gesture would have no way back from unreadable bindings.
            BindingsFile(self._profiles_requested[0] / BINDINGS).load()
            self.open_profile(self._profiles_requested[0])
        except KinegestError as error:
            self._report_unusable_change(error)
        finally:
            del self._profiles_requested[0]

    def _report_missing_profile(self, profile: Profile) -> None:
        self.switchboard.reload()
        text = f"{profile.folder}: has been deleted or moved. No binding fires until it is back."
        self.reports.post(Notice(text, Level.ERROR))

    def _report_unusable_change(self, error: KinegestError) -> None:
        text = f"{error} The earlier gestures and bindings stay in use."
        self.reports.post(Notice(text, Level.ERROR))

    def _warn(self, warnings: tuple[str, ...]) -> None:
        for warning in warnings:
            self.reports.post(Notice(warning, Level.WARNING))

    def _spawn(self, work: Call) -> None:
        if self._threads:
            # A daemon, because closing should not wait for a first compilation.
            threading.Thread(target=work, name="kinegest-background", daemon=True).start()
        else:
            work()
