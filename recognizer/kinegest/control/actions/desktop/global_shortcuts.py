"""Keys that work from any application on Wayland, through the GlobalShortcuts portal."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from jeepney import HeaderFields

from kinegest.control.actions.chords import Chord, write_chord
from kinegest.control.actions.desktop.keysyms import xkb_name_of
from kinegest.control.actions.desktop.portal import Portal, PortalFailed, PortalRefused

_INTERFACE = "GlobalShortcuts"
_MODIFIERS = {"ctrl": "CTRL", "shift": "SHIFT", "alt": "ALT", "cmd": "LOGO"}
_CLOSE_WITHIN_S = 0.2


class Shortcut(NamedTuple):
    title: str
    chord: Chord
    on_press: Callable[[], object]

    @property
    def id(self) -> str:
        """The desktop keeps the key that it first gave an id, so a new chord needs a new id."""
        return f"{self.title} {write_chord(self.chord)}".lower().replace(" ", "-")

    @property
    def trigger(self) -> str:
        """The chord as freedesktop.org's Shortcuts specification writes it."""
        return "+".join(_MODIFIERS.get(key) or xkb_name_of(key) for key in self.chord)


def is_offered() -> bool:
    with suppress(PortalFailed), closing(Portal()) as portal:
        return portal.version_of(_INTERFACE) >= 1
    return False


class GlobalShortcuts:
    """Asks the desktop for these keys, and calls back on a thread of its own.

    The user may refuse in the desktop's dialog, or choose other keys there.
    """

    def __init__(self, shortcuts: Sequence[Shortcut]) -> None:
        self._shortcuts = {shortcut.id: shortcut for shortcut in shortcuts}
        self._bound: list[str] = []
        self._answered = threading.Event()
        self._closed = threading.Event()
        threading.Thread(target=self._serve, name="kinegest-keys", daemon=True).start()

    def has_bound(self, shortcut: Shortcut, timeout_s: float) -> bool:
        self._answered.wait(timeout_s)
        return shortcut.id in self._bound

    def close(self) -> None:
        self._closed.set()

    def _serve(self) -> None:
        try:
            with suppress(PortalFailed, PortalRefused), closing(Portal()) as portal:
                self._bound = self._bind(portal)
                self._answered.set()
                self._listen(portal)
        finally:
            self._bound = []
            self._answered.set()

    def _bind(self, portal: Portal) -> list[str]:
        """All in one call, since each call replaces the application's earlier shortcuts."""
        wanted = [
            (name, {"description": ("s", each.title), "preferred_trigger": ("s", each.trigger)})
            for name, each in self._shortcuts.items()
        ]
        session = portal.create_session(_INTERFACE)
        results = portal.request(
            _INTERFACE, "BindShortcuts", "oa(sa{sv})s", session, wanted, "", options={}
        )
        return [name for name, _ in results.get("shortcuts", [])]

    def _listen(self, portal: Portal) -> None:
        while not self._closed.is_set():
            signal = portal.next_signal(_CLOSE_WITHIN_S)
            is_press = signal and signal.header.fields[HeaderFields.member] == "Activated"
            if signal and is_press and not self._closed.is_set():
                _, name, *_ = signal.body
                if shortcut := self._shortcuts.get(name):
                    shortcut.on_press()
