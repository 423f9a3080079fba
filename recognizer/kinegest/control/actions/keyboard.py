"""The one keyboard of the process. It knows which keys it holds, so none is ever left down."""

import atexit
import logging
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.chords import MEDIA_KEYS, Chord
from kinegest.control.actions.desktop import (
    held,
    open_key_sender,
    require_input,
    require_permission,
    wait_for_permission,
)
from kinegest.control.actions.desktop.base import KeySender
from kinegest.control.actions.desktop.front_window import is_kinegest_in_front

TAP_S = 0.035
"""How long a tap lasts: a game that polls 30 times a second still sees it."""

_TYPED_BY_NAME = {"\n": "enter", "\t": "tab", " ": "space"}
_FOR_THE_DESKTOP = [
    *({key} for key in MEDIA_KEYS),
    *({modifier, *back, "tab"} for modifier in ("alt", "cmd") for back in ((), ("shift",))),
]
"""The desktop takes these itself, so they are sent even while Kinegest is in front."""
log = logging.getLogger(__name__)


class OwnWindowInFront(ActionError):
    """Nothing was pressed, as it would have worked Kinegest's own controls."""

    REASON = "Kinegest itself is in front. Click on the program that should get the keys."

    def __init__(self) -> None:
        super().__init__(self.REASON)


@contextmanager
def _explained(keys: str) -> Iterator[None]:
    try:
        yield
    except ActionError:
        raise
    except Exception as error:
        raise ActionError(
            "The desktop did not take a key. Check that it is not locked, and its keyboard layout.",
            f"The key was {keys!r}.",
        ) from error


class Keyboard:
    """Presses keys for any thread. A key that two chords share is down until both end.

    No key goes down in Kinegest's own window. A key is released wherever the focus is.
    """

    def __init__(self) -> None:
        self._sender: KeySender | None = None
        self._lock = threading.Condition()
        self._chords: dict[object, list[Any]] = {}
        self._names: dict[object, Chord] = {}
        self._holders: dict[object, object] = {}
        self._down: list[Any] = []

    def open(self) -> KeySender:
        """Connect to the desktop, or raise `ActionError`."""
        require_input()
        with self._lock:
            if self._sender is None:
                self._sender = open_key_sender()
                # Its first call connects to the display, which would delay the first key.
                is_kinegest_in_front()
            sender = self._sender
        require_permission()
        return sender

    def close(self) -> None:
        """Release every key and let go of the desktop."""
        with self._lock:
            self.release_all()
            sender, self._sender = self._sender, None
            if sender is not None:
                sender.close()

    def tap(self, chord: Chord, cancelled: threading.Event) -> None:
        press = self.press(chord, cancelled)
        try:
            cancelled.wait(TAP_S)
        finally:
            self.release([press])

    def hold(
        self, chord: Chord, duration_s: float, cancelled: threading.Event, holder: object = None
    ) -> None:
        """Press now and release later, leaving other keys free to be sent meanwhile."""
        with self._lock:
            press = self.press(chord, cancelled)
            self._holders[press] = holder

        def release_later() -> None:
            with self._lock:
                self._lock.wait_for(lambda: press not in self._chords, duration_s)
                self.release([press])

        threading.Thread(target=release_later, name="kinegest-hold", daemon=True).start()

    def type(self, character: str, cancelled: threading.Event) -> None:
        if name := _TYPED_BY_NAME.get(character):
            self.release([self.press((name,), cancelled)])
            return
        with self._lock, _explained(character):
            if not cancelled.is_set():
                sender = self.open()
                if is_kinegest_in_front():
                    raise OwnWindowInFront
                sender.type(character)

    def release_all(self) -> None:
        with self._lock:
            self.release(list(self._chords))

    def release_held_by(self, holder: object) -> None:
        with self._lock:
            self.release([press for press, whose in self._holders.items() if whose == holder])

    def wait_until_released(self, timeout_s: float) -> bool:
        with self._lock:
            return self._lock.wait_for(lambda: not self._chords, timeout_s)

    def press(self, chord: Chord, cancelled: threading.Event) -> object:
        """Put a chord down, until what this returns is given to `release`."""
        press = object()
        with self._lock, _explained("+".join(chord)):
            sender = self.open()
            # Checked under the lock, so that nothing goes down just after `release_all`.
            if cancelled.is_set():
                return press
            if set(chord) not in _FOR_THE_DESKTOP and is_kinegest_in_front():
                raise OwnWindowInFront
            codes = [code for key in chord for code in sender.codes(key)]
            self._chords[press] = codes
            try:
                for code in codes:
                    if code not in self._down:
                        self._down.append(code)
                        sender.send(code, True)
            except Exception:
                self.release([press])
                raise
            self._names[press] = chord
            self._note_held()
        return press

    def release(self, presses: Iterable[object]) -> None:
        with self._lock:
            for press in presses:
                self._chords.pop(press, None)
                self._holders.pop(press, None)
                self._names.pop(press, None)
            wanted = [code for codes in self._chords.values() for code in codes]
            for code in [code for code in reversed(self._down) if code not in wanted]:
                self._down.remove(code)
                try:
                    assert self._sender is not None
                    self._sender.send(code, False)
                except Exception as error:
                    log.warning("A key could not be released: %r", error)
            self._note_held()
            self._lock.notify_all()

    def release_foreign(self, keys: list[str]) -> None:
        """Let go of keys that another process put down, unless this one holds them too."""
        with self._lock:
            for key in reversed(keys):
                with _explained(key):
                    for code in reversed(self.open().codes(key)):
                        if code not in self._down:
                            self.open().send(code, False)

    def _note_held(self) -> None:
        held.note.of_keys([key for chord in self._names.values() for key in chord])


keyboard = Keyboard()
atexit.register(keyboard.close)


def key_sending_problem() -> str | None:
    """Why keys cannot be sent here and the cure, or None. It presses nothing."""
    try:
        keyboard.open()
    except ActionError as error:
        return key_sending_problem() if wait_for_permission() else str(error)
    return None


# macOS may abort a program with a window whose other threads read the keyboard layout.
if sys.platform == "darwin" and threading.current_thread() is threading.main_thread():
    key_sending_problem()
