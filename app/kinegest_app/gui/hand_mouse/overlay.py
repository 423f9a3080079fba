"""Keeps the ring, the palette and the keys in step with a session's pointer."""

import math
import time

from PySide6.QtCore import QObject, QRect
from PySide6.QtGui import QGuiApplication

from kinegest.control.actions.desktop.base import is_wayland
from kinegest.control.following.clicker import clicker
from kinegest.control.following.mouse_pointer import MousePointer
from kinegest.session.front_door import Watched
from kinegest.values.aim import Aim
from kinegest_app.gui.hand_mouse.hint import Hint
from kinegest_app.gui.hand_mouse.keys import KeysPanel
from kinegest_app.gui.hand_mouse.palette import Palette
from kinegest_app.gui.hand_mouse.panel import desktop_pixel, pointer_point
from kinegest_app.gui.hand_mouse.ring import Ring
from kinegest_app.gui.widgets.tasks import every

REFRESH_MS = 33
LINGER_S = 5.0
"""The palette goes this long after the hand, so that it does not stay over slides or a film."""
HINTS_FOR_S = 60.0
"""Advice floats only this soon after the pointer was used or switched on, or talk would show it."""


def _pointing(session: Watched) -> tuple[MousePointer, Aim] | None:
    """The output by which a hand moves the desktop's pointer now, and its aim."""
    for route, reading in session.view.readings.items() if session.control.pointer_on else ():
        if isinstance(route.follow.action, MousePointer) and isinstance(reading, Aim):
            return route.follow.action, reading
    return None


class HandMouse(QObject):
    def __init__(self, session: Watched) -> None:
        super().__init__()
        self._session = session
        self._room, self._pointed_at = QRect(), -math.inf
        self.ring, self.palette, self.keys = (
            Ring(),
            Palette(),
            KeysPanel(lambda: session.control.disarm_chord),
        )
        self.hint = Hint()
        self._wanted_at = time.monotonic()
        self._timer = every(REFRESH_MS, self.refresh, self)

    def refresh(self) -> None:
        output, aim = _pointing(self._session) or (None, Aim(0, 0))
        self._advise(is_pointing=output is not None)
        if output is not None and output.click != "never":
            self._room, self._pointed_at = _room_of(output), time.monotonic()
        if time.monotonic() - self._pointed_at > LINGER_S or not self._session.control.pointer_on:
            self._hide()
            return
        self.palette.show_in(self._room)
        if self.palette.keys.isChecked() and not clicker.resting:
            is_swapped, width = self.palette.other_side.isChecked(), self.palette.width()
            beside = self._room.adjusted(width * is_swapped, 0, -width * (not is_swapped), 0)
            self.keys.show_in(beside, at_top=is_swapped)
        else:
            self.keys.hide()
        clicker.targets = self.palette.targets() + self.keys.targets()
        would_click = clicker.would_answer(desktop_pixel(pointer_point(), self.palette.screen()))
        self.ring.fill(aim.dwell if would_click else 0.0)
        for panel in (self.palette, self.keys):
            # Raised over the ring, it would make that flicker.
            if panel.isVisible() and not self.ring.isVisible():
                panel.show_on_top()

    def close(self) -> None:
        self._timer.stop()
        self.hint.hide()
        self._hide()

    def _advise(self, is_pointing: bool) -> None:
        is_on = self._session.control.pointer_on
        if is_pointing or not is_on:
            self._wanted_at = time.monotonic()
        is_wanted = is_on and time.monotonic() - self._wanted_at < HINTS_FOR_S
        self.hint.say(self._session.view.pointer_hint if is_wanted else "")

    def _hide(self) -> None:
        if self.palette.isVisible():
            clicker.targets = ()
            for window in (self.ring, self.palette, self.keys):
                window.hide()


def _room_of(output: MousePointer) -> QRect:
    """A screen that the pointer can reach. On Wayland, only those that the user shared can be."""
    if is_wayland() and (screen := QGuiApplication.screenAt(pointer_point())):
        return screen.availableGeometry()
    if output.screen_number is None:
        return QGuiApplication.primaryScreen().availableGeometry()
    screens = sorted(QGuiApplication.screens(), key=lambda screen: screen.geometry().left())
    return screens[min(output.screen_number, len(screens)) - 1].availableGeometry()
