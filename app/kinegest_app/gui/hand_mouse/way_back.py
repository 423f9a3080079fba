"""Takes back a choice of the hand's that leaves it unable to click, as a display's settings do."""

import time
from contextlib import suppress

import msgspec
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from kinegest.control.bindings.arming import HAND_CLICK_S
from kinegest.control.following.clicker import clicker
from kinegest.errors import KinegestError
from kinegest.session.reports import Level
from kinegest_app.gui.bindings.dialog import Dialog
from kinegest_app.gui.hand_mouse.setup import Setup, present_setup, restore
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace

CHECK_MS = 500
BY_HAND_S = 5.0
"""A change this soon after a click of the hand is taken to be the hand's."""
TRIAL_S = 30
ON_TRIAL = f"Click anywhere with your hand within {TRIAL_S} seconds, or this change is taken back."
NO_MOUSE = f"That leaves you no hand mouse, so it comes back in {TRIAL_S} seconds."
NOT_BY_HAND = "Only the real mouse or keyboard can do away with the hand mouse."
TAKEN_BACK = "The hand could not click after the last change, so its mouse is as it was before."
QUITTING = "The hand mouse stops with Kinegest, and your hand cannot start it again."
SAVED_SETUP = "last working hand mouse"
"""The preference that holds the way back during a trial, in case Kinegest ends meanwhile."""


class WayBack(QObject):
    """Only a click shows that a setup works. A change by hand is on `trial` until the next."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._last = present_setup(workspace)
        self._working: Setup | None = None
        self._clicked_at = self._hand_acted_at = clicker.clicked_at
        self._means_to_quit = False
        self.trial = QTimer(self, singleShot=True, interval=1000 * TRIAL_S)
        self.trial.timeout.connect(self._go_back)
        timer = every(CHECK_MS, self.check, self)
        workspace.closing.connect(timer.stop)
        workspace.closing.connect(self.trial.stop)
        # Deferred until the first source is open.
        QTimer.singleShot(0, self, self._finish_earlier_trial)

    def check(self) -> None:
        before, self._last = self._last, present_setup(self._workspace)
        if clicker.clicked_at != self._clicked_at:
            self._clicked_at = self._hand_acted_at = clicker.clicked_at
            # The click came before any change that it made.
            if before.pointers:
                self._end_trial(before)
        is_by_hand = time.monotonic() - self._hand_acted_at <= BY_HAND_S
        if is_by_hand and self._workspace.activities:
            self._hand_acted_at = time.monotonic()
        if self._last == before or self._working is None:
            return
        if self._last == self._working:
            self._end_trial(self._working)
        elif is_by_hand:
            self._begin_trial(self._working)
        elif not self.trial.isActive():
            self._working = None

    def may_quit(self, window: QWidget) -> bool:
        """If the hand has closed the window, ask first, and close it again on a yes."""
        if self._workspace.closed:
            return True
        self.check()
        if time.monotonic() - clicker.clicked_at <= BY_HAND_S and not self._means_to_quit:
            self._ask_to_quit(window)
            return False
        if self.trial.isActive():
            self._go_back()
        return True

    def _ask_to_quit(self, window: QWidget) -> None:
        def quit_now() -> None:
            self._means_to_quit = True
            window.close()

        dialog = Dialog(window, "Quit Kinegest?", "Quit", 420)
        dialog.body.addWidget(PlainLabel(QUITTING, wrap=True))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(quit_now)
        # A window that is closed from the task bar may be out of sight.
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.raise_()
        dialog.open()

    def _begin_trial(self, working: Setup) -> None:
        self._workspace.preferences.set(SAVED_SETUP, msgspec.json.encode(working).decode())
        self.trial.start()
        text = ON_TRIAL if self._last.pointers else NO_MOUSE
        self._workspace.notify(text, Level.WARNING, ("Keep the change", self._keep))

    def _end_trial(self, working: Setup | None) -> None:
        self._working = working
        self.trial.stop()
        if self._workspace.preferences.get(SAVED_SETUP, ""):
            self._workspace.preferences.set(SAVED_SETUP, "")

    def _keep(self) -> None:
        if time.monotonic() - clicker.clicked_at > HAND_CLICK_S:
            self._end_trial(None)
        elif not self._last.pointers:
            self._workspace.notify(NOT_BY_HAND, Level.WARNING, ("Keep the change", self._keep))

    def _go_back(self) -> None:
        if (working := self._working) is not None:
            restore(self._workspace, working)
            self._workspace.notify(TAKEN_BACK)
        self._last = present_setup(self._workspace)
        self._end_trial(None)

    def _finish_earlier_trial(self) -> None:
        if saved := self._workspace.preferences.get(SAVED_SETUP, ""):
            with suppress(msgspec.DecodeError, KinegestError):
                self._working = msgspec.json.decode(saved, type=Setup)
            self._go_back()
