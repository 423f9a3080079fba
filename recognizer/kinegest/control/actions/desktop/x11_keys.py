"""Sending and hearing keys on X11, where a keycode is a key and a keysym is what it stands for."""

import threading
import time
from contextlib import closing, suppress
from typing import Any

from Xlib import X, error
from Xlib.ext import record

from kinegest.control.actions.desktop.base import LISTENER_PATIENCE_S, OnKey
from kinegest.control.actions.desktop.keysyms import key_of, keysym_of, load_xkb
from kinegest.control.actions.desktop.x11 import connect, follow_layout

_N_COLUMNS = 4
"""A key's first four keysyms are plain and shifted in the first layout, and then in the second."""
_LAYOUT_BITS = 13
"""The keyboard's state holds the number of the layout above this many bits."""
_EVENT_BYTES = 32
_CATCH_UP_S = 0.03
"""How long an application gets to read a borrowed key. Shorter risks the wrong character."""


class X11KeySender:
    """Presses keys as a keyboard does: many applications ignore events that are sent to them."""

    def __init__(self) -> None:
        load_xkb()
        self._display = connect()
        self._borrowed: dict[int, int] = {}
        self._down: set[int] = set()

    def codes(self, key: str) -> list[int]:
        layout = self._state() >> _LAYOUT_BITS
        if len(key) > 1:
            return [self._named(key)]
        # A Latin letter keeps its key while a Cyrillic layout is on, as it does for a person.
        return self._character(key, [layout, 0, 1] if key.isalpha() else [layout])

    def send(self, code: int, down: bool) -> None:
        self._display.xtest_fake_input(X.KeyPress if down else X.KeyRelease, code)
        self._display.sync()
        (self._down.add if down else self._down.discard)(code)

    def type(self, character: str) -> None:
        state = self._state()
        codes = self._character(character, [state >> _LAYOUT_BITS])
        locked = state & X.LockMask and character.swapcase() != character
        caps_lock = [self._named("caps_lock")] if locked else []
        for chord in (caps_lock, codes, caps_lock):
            self._tap([code for code in chord if code not in self._down])

    def close(self) -> None:
        with suppress(error.ConnectionClosedError), closing(self._display):
            if self._borrowed:
                time.sleep(_CATCH_UP_S)
            for code in self._still_borrowed():
                self._assign(code, X.NoSymbol)

    def _tap(self, codes: list[int]) -> None:
        for code in codes:
            self.send(code, True)
        for code in reversed(codes):
            self.send(code, False)

    def _state(self) -> int:
        """The modifiers that are on and, above them, the number of the layout in use."""
        state = self._display.screen().root.query_pointer().mask
        follow_layout(self._display)
        return state

    def _named(self, name: str) -> int:
        return self._display.keysym_to_keycode(keysym_of(name)) or self._borrow(keysym_of(name))

    def _character(self, character: str, layouts: list[int]) -> list[int]:
        keysym = keysym_of(character)
        for layout in layouts:
            for code, column in self._display.keysym_to_keycodes(keysym):
                if column < _N_COLUMNS and column // 2 == layout and code not in self._borrowed:
                    return [self._named("shift"), code] if column % 2 else [code]
        return [self._borrow(keysym)]

    def _borrow(self, keysym: int) -> int:
        """Put what the layout lacks on a key that has no use, until `close`."""
        self._borrowed = borrowed = self._still_borrowed()
        code = next((code for code in borrowed if borrowed[code] == keysym), None)
        if code is None:
            code = self._spare_key()
            self._assign(code, keysym)
        borrowed.pop(code, None)  # So that the one longest unused comes first.
        borrowed[code] = keysym
        return code

    def _still_borrowed(self) -> dict[int, int]:
        """The borrowed keys that no change of layout has overwritten since."""
        self._state()
        on_key = self._display.keycode_to_keysym
        return {code: sym for code, sym in self._borrowed.items() if on_key(code, 0) == sym}

    def _spare_key(self) -> int:
        info, on_key = self._display.display.info, self._display.keycode_to_keysym
        # Some toolkits take the first keycode for no key at all.
        for code in range(info.max_keycode, info.min_keycode, -1):
            if not any(on_key(code, column) for column in range(_N_COLUMNS)):
                return code
        for code in self._borrowed:
            if code not in self._down:
                # An application looks a key up only when it gets to the press.
                time.sleep(_CATCH_UP_S)
                return code
        raise LookupError("the layout has no spare key")

    def _assign(self, code: int, keysym: int) -> None:
        self._display.change_keyboard_mapping(code, [(keysym, keysym)])
        self._state()


class X11KeyListener:
    """It needs two connections: the one that records is blocked until the other stops it."""

    def __init__(self, on_key: OnKey) -> None:
        self._on_key = on_key
        load_xkb()
        self._display = connect("RECORD")
        self._lock = threading.Lock()
        self._started = threading.Event()
        none = (0, 0)
        keys_only = {
            **dict.fromkeys(("core_requests", "core_replies", "delivered_events", "errors"), none),
            **dict.fromkeys(("ext_requests", "ext_replies"), none * 2),
            **dict.fromkeys(("client_started", "client_died"), False),
            "device_events": (X.KeyPress, X.KeyRelease),
        }
        self._context = self._display.record_create_context(0, [record.AllClients], [keys_only])
        self._display.sync()
        self._thread = threading.Thread(
            target=self._record, args=[connect("RECORD")], name="kinegest-keys", daemon=True
        )
        self._thread.start()
        self._started.wait(LISTENER_PATIENCE_S)

    def close(self) -> None:
        with suppress(error.ConnectionClosedError), self._lock:
            self._display.record_disable_context(self._context)
            self._display.sync()
        self._thread.join(LISTENER_PATIENCE_S)
        with suppress(error.ConnectionClosedError), self._lock:
            self._display.close()

    def _record(self, recording: Any) -> None:
        with suppress(error.ConnectionClosedError), closing(recording):
            recording.record_enable_context(self._context, self._hear)

    def _hear(self, reply: Any) -> None:
        self._started.set()
        for start in range(0, len(reply.data), _EVENT_BYTES):
            event, code = reply.data[start : start + 2]
            self._on_key(self._names(code), event == X.KeyPress)

    def _names(self, code: int) -> set[str]:
        with self._lock:
            follow_layout(self._display)
            keysyms = [self._display.keycode_to_keysym(code, at) for at in range(_N_COLUMNS)]
        return {key_of(keysym) for keysym in keysyms if keysym}
