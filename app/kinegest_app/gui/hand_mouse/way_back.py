"""Takes back a choice of the hand's that leaves it unable to point, as a display's settings do."""

import time
from operator import methodcaller
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer

from kinegest.control.following.clicker import clicker
from kinegest.control.following.follow import Follow
from kinegest.session.front_door import SourceSettings
from kinegest.session.reports import Level
from kinegest_app.gui.hand_mouse.overlay import pointing
from kinegest_app.gui.workspace import Workspace

CHECK_MS = 500
BY_HAND_S = 5.0
TRIAL_S = 30
ON_TRIAL = f"Point with your hand within {TRIAL_S} seconds, or this change is taken back."


class Setup(NamedTuple):
    """All that decides whether a hand can point."""

    source: str
    settings: SourceSettings
    profile: object
    pointers: tuple[Follow, ...]


class WayBack(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._last = self._setup()
        self._working: Setup | None = None
        self.trial = QTimer(self, singleShot=True, interval=1000 * TRIAL_S)
        self.trial.timeout.connect(self._go_back)
        timer = QTimer(self, interval=CHECK_MS)
        timer.timeout.connect(self.check)
        timer.start()
        workspace.closing.connect(timer.stop)
        workspace.closing.connect(self.trial.stop)

    def check(self) -> None:
        before, self._last = self._last, self._setup()
        if self._last != before:
            if time.monotonic() - clicker.clicked_at > BY_HAND_S:
                self._keep()
            elif self._needs_trial() and not self.trial.isActive():
                self.trial.start()
                self._workspace.notify(ON_TRIAL, Level.WARNING, ("Keep it", self._keep))
        elif pointing(self._workspace):
            self._working = self._last
            self.trial.stop()

    def _keep(self) -> None:
        self._working = None
        self.trial.stop()

    def _setup(self) -> Setup:
        workspace, control = self._workspace, self._workspace.control
        pointers = tuple(each for each in control.bindings.live_follows if each.is_pointer)
        return Setup(workspace.sources.spec, workspace.settings, control.path, pointers)

    def _needs_trial(self) -> bool:
        old, new = self._working, self._last
        return old is not None and (old[:2] != new[:2] or bool(_edits(old, new)))

    def _go_back(self) -> None:
        workspace, old, new = self._workspace, self._working, self._setup()
        if old is None:
            return
        for now, before in _edits(old, new):
            workspace.edit_bindings(methodcaller("replace", now, before))
        if new.source != old.source:
            workspace.sources.choose(old.source)
        elif new.settings != old.settings:
            workspace.sources.configure(old.settings)
        workspace.notify("No hand pointed, so the last change was taken back.")


def _edits(old: Setup, new: Setup) -> list[tuple[Follow, Follow]]:
    """A table that is gone needs no way back, since the hand keeps its pointer then."""
    pairs = zip(new.pointers, old.pointers, strict=False) if new.profile == old.profile else ()
    return [(now, before) for now, before in pairs if now != before]
