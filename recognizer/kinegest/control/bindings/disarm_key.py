"""The keys that disarm and arm Kinegest, whichever application is in front."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.chords import Chord
from kinegest.control.actions.desktop import NO_DISARM_KEY, open_key_listener
from kinegest.control.actions.desktop.base import KeyListener, is_wayland

if TYPE_CHECKING:
    from kinegest.control.actions.desktop.global_shortcuts import GlobalShortcuts, Shortcut

DEFAULT_CHORD = "ctrl+shift+f9"
ANSWER_S = 60.0
"""How long start-up waits for a Wayland desktop's dialog about the keys."""


class DisarmKey:
    """Calls back, on a thread of its own, when `chord` is pressed. It records no other key."""

    def __init__(self, chord: Chord, on_press: Callable[[], object]) -> None:
        self.chord = chord
        self.on_press = on_press
        self._down: set[str] = set()
        self._listener: KeyListener | None = None
        self._lock = threading.Lock()
        self._closed = False

    def listen(self) -> None:
        """Start, unless started already; raise `ActionError` if this desktop does not allow it."""
        with self._lock:
            if self._listener is None and not self._closed:
                self._listener = open_key_listener(self._hear)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._listener is not None:
                self._listener.close()
                self._listener = None

    def _hear(self, names: set[str], down: bool) -> None:
        chord = self.chord
        if not down:
            self._down -= names
            return
        self._down |= names.intersection(chord)
        if chord[-1] in names and self._down.issuperset(chord):
            # Disarming releases keys, which Windows reports to this very thread and waits for.
            threading.Thread(target=self.on_press, daemon=True).start()


class SafetyKeys:
    """Starts and stops both keys. Wayland lets no program listen, so there they are shortcuts."""

    def __init__(self, disarm: DisarmKey, arm: DisarmKey) -> None:
        self._keys = {"Disarm Kinegest": disarm, "Arm Kinegest": arm}
        self._lock = threading.Lock()
        self._asked_for: list[Shortcut] = []
        self._shortcuts: GlobalShortcuts | None = None
        self._closed = False

    def listen(self) -> None:
        """Start, or follow a change of chord; raise `ActionError` if no key can disarm here."""
        if is_wayland():
            self._bind_shortcuts()
            return
        for key in self._keys.values():
            key.listen()

    def close(self) -> None:
        for key in self._keys.values():
            key.close()
        with self._lock:
            self._closed = True
            if self._shortcuts is not None:
                self._shortcuts.close()

    def _bind_shortcuts(self) -> None:
        from kinegest.control.actions.desktop.global_shortcuts import GlobalShortcuts, Shortcut

        wanted = [Shortcut(title, key.chord, key.on_press) for title, key in self._keys.items()]
        with self._lock:
            if self._closed:
                return
            if self._shortcuts is None or wanted != self._asked_for:
                if self._shortcuts is not None:
                    self._shortcuts.close()
                self._shortcuts, self._asked_for = GlobalShortcuts(wanted), wanted
            shortcuts = self._shortcuts
        if not shortcuts.has_bound(wanted[0], ANSWER_S):
            raise ActionError(NO_DISARM_KEY)
