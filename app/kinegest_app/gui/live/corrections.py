"""Saying what a movement was, so that the model learns from it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget
from shiboken6 import isValid

from kinegest.errors import KinegestError
from kinegest.gesture import Gesture, meant_by, shown_name
from kinegest.history import take_of
from kinegest.profile import Profile, Snapshot
from kinegest.session.reports import Level, Sighting
from kinegest.teaching.playback import Movement
from kinegest_app.gui.widgets.controls import add_choice, ask_name
from kinegest_app.gui.workspace import Workspace

if TYPE_CHECKING:
    from kinegest.teaching.corrections import Remedy

EVENTS_GUARDED = 30
CHECKING = "Checking that this helps…"


def movement_of(sighting: Sighting) -> Movement:
    """Its label is what it fired."""
    event, label = sighting.event, sighting.event.label if sighting.fired else None
    if not sighting.around:
        return Movement.of_take(sighting.take, label)
    return Movement(take_of(list(sighting.around)), event.start, event.end, label)


class Precedents:
    """What a correction must leave as it is: the latest events, and the earlier corrections."""

    def __init__(self, workspace: Workspace) -> None:
        self.fired: deque[Sighting] = deque(maxlen=EVENTS_GUARDED)
        self.confirmed: deque[Movement] = deque(maxlen=EVENTS_GUARDED)
        workspace.sighted.connect(self._note)
        workspace.profile_switched.connect(self._forget)

    def _note(self, sighting: Sighting) -> None:
        if sighting.fired and len(sighting.take):
            self.fired.append(sighting)

    def _forget(self) -> None:
        self.fired.clear()
        self.confirmed.clear()


class Correction:
    """The answers that can be given about one movement.

    `on_news` is told what there is to say of it, and whether it now needs no further answer.
    """

    def __init__(
        self,
        workspace: Workspace,
        precedents: Precedents,
        movement: Callable[[], Movement],
        owner: QWidget,
        on_news: Callable[[str, bool], object],
    ) -> None:
        self._workspace = workspace
        self._precedents = precedents
        self._movement = movement
        self._owner = owner
        self._on_news = on_news

    def was(self, name: str | None) -> None:
        """None is ordinary movement."""
        self._workspace.attempt(partial(self._check, self._movement(), name))

    def fill(self, menu: QMenu) -> None:
        profile = self._workspace.profile
        for gesture in profile.gestures if profile is not None else ():
            if not gesture.settings.dial:
                add_choice(menu, shown_name(gesture.name), partial(self.was, gesture.name))
        menu.addSeparator()
        add_choice(menu, "A new gesture…", self._was_new)
        add_choice(menu, "Nothing: ordinary movement", partial(self.was, None))

    def _was_new(self) -> None:
        if name := ask_name(self._owner.window(), "New gesture", "A name for the gesture:"):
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
        if isValid(self._owner):
            self._on_news(news, is_settled)
