"""Saying what a movement was, so that the model learns from it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget
from shiboken6 import isValid

from kinegest.errors import KinegestError
from kinegest.gesture import Gesture, meant_by, shown_name
from kinegest.profile import Profile, Snapshot
from kinegest.session.reports import Level, Sighting
from kinegest.teaching.playback import Movement
from kinegest_app.gui.widgets.controls import add_choice, ask_name
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.sightings import movement_of, renamed

if TYPE_CHECKING:
    from kinegest.teaching.corrections import Remedy

EVENTS_GUARDED = 30
CHECKING = "Checking that this helps…"


class Precedents:
    """What a correction must leave as it is: the latest events, and the earlier corrections."""

    def __init__(self, workspace: Workspace) -> None:
        self.fired: deque[Sighting] = deque(maxlen=EVENTS_GUARDED)
        self.confirmed: deque[Movement] = deque(maxlen=EVENTS_GUARDED)
        workspace.sighted.connect(self._note)
        workspace.renamed.connect(self._rename)
        workspace.profile_switched.connect(self._forget)

    def _note(self, sighting: Sighting) -> None:
        if sighting.fired and len(sighting.take):
            self.fired.append(sighting)

    def _rename(self, old: str, new: str) -> None:
        self.fired = deque(renamed(self.fired, old, new), EVENTS_GUARDED)
        movements = (replace(m, label=new) if m.label == old else m for m in self.confirmed)
        self.confirmed = deque(movements, EVENTS_GUARDED)

    def _forget(self) -> None:
        self.fired.clear()
        self.confirmed.clear()


class Correction(QObject):
    """The answers that can be given about one movement.

    It reaches its owner through Qt alone. A reference back would make a cycle, which would keep
    each old row and its frames in memory until a full collection of garbage.
    """

    told = Signal(str, bool)
    """What there is to say of the movement, and whether it now needs no further answer."""

    def __init__(
        self,
        workspace: Workspace,
        precedents: Precedents,
        movement: Callable[[], Movement],
        owner: QWidget,
    ) -> None:
        super().__init__(owner)
        self._workspace = workspace
        self._precedents = precedents
        self._movement = movement

    def was(self, name: str | None) -> None:
        """None is ordinary movement."""
        self._workspace.attempt(partial(self._check, self._movement(), name))

    def was_known(self, name: str) -> None:
        """As `was`, for a gesture that must still exist: only "A new gesture…" makes one."""
        if self._workspace.profile is not None and name in self._workspace.profile:
            self.was(name)
        else:
            self._tell(f"There is no gesture “{shown_name(name)}” any more.", False)

    def fill(self, menu: QMenu) -> None:
        profile = self._workspace.profile
        for gesture in profile.gestures if profile is not None else ():
            if not gesture.settings.dial:
                add_choice(menu, shown_name(gesture.name), partial(self.was_known, gesture.name))
        menu.addSeparator()
        add_choice(menu, "A new gesture…", self._was_new)
        add_choice(menu, "Nothing: ordinary movement", partial(self.was, None))

    def _was_new(self) -> None:
        owner = self.parent()
        assert isinstance(owner, QWidget)
        if name := ask_name(owner.window(), "New gesture", "A name for the gesture:"):
            profile = self._workspace.profile
            self.was(meant_by(name, (each.name for each in (profile.gestures if profile else ()))))

    def _check(self, movement: Movement, name: str | None) -> None:
        profile = self._workspace.profile
        assert profile is not None
        meant = None if name is None else Gesture(name, ())
        if name is not None and name in profile:
            meant = profile.gesture(name)
        taught = profile.snapshot()
        fired, confirmed = list(self._precedents.fired), list(self._precedents.confirmed)

        def find() -> Remedy | str:
            from kinegest.teaching.corrections import find_remedy

            try:
                return find_remedy(taught, movement, meant, [*map(movement_of, fired)], confirmed)
            except KinegestError as error:
                return str(error)

        self._tell(CHECKING, True)
        then = partial(self._conclude, profile, taught, movement, name)
        self._workspace.in_background("Checking the correction", find, then)

    def _conclude(
        self,
        profile: Profile,
        taught: Snapshot,
        movement: Movement,
        name: str | None,
        found: Remedy | str,
    ) -> None:
        workspace = self._workspace
        if workspace.profile is not profile:
            self._tell("", False)
        elif profile.snapshot().content() != taught.content():
            # Its gesture may be the one that was renamed or deleted meanwhile.
            if name in {each.name for each in taught.gestures} and name not in profile:
                self._tell("The gesture has changed meanwhile. Answer again.", False)
            else:
                self._check(movement, name)
        elif isinstance(found, str):
            # The user knows what they did, even where the model cannot learn it.
            if name is None or name in profile:
                workspace.tally.correct(movement, name, joins_undo=False)
            workspace.notify(found, Level.WARNING)
            self._tell(found, False)
        elif workspace.edit(found.save):
            workspace.tally.correct(movement, name, joins_undo=True)
            self._precedents.confirmed.append(replace(movement, label=name))
            workspace.notify(found.news, action=("Undo", self._undo))
            self._tell(found.news, True)
        else:
            self._tell("", False)

    def _undo(self) -> None:
        if self._workspace.edit(Profile.undo):
            self._tell("", False)

    def _tell(self, news: str, is_settled: bool) -> None:
        # The row that asked may have scrolled off the list by now.
        if isValid(self):
            self.told.emit(news, is_settled)
