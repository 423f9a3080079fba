"""What the keys of the user's keyboard layout type, for a keyboard on the screen."""

import ctypes
import sys
import unicodedata
from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple

from kinegest.control.actions.base import ActionError

_ROWS = (
    (41, *range(2, 14)),
    (*range(16, 28), 43),
    tuple(range(30, 41)),
    (86, *range(44, 54)),
)
"""The scan codes of the keys that type, from the top left. They are the same in every layout."""
_AMERICAN = (
    ("`1234567890-=", "~!@#$%^&*()_+"),
    ("qwertyuiop[]\\", "QWERTYUIOP{}|"),
    ("asdfghjkl;'", 'ASDFGHJKL:"'),
    ("<zxcvbnm,./", ">ZXCVBNM<>?"),
)
_ACCENTS = {
    "`": "GRAVE ACCENT",
    "´": "ACUTE ACCENT",  # noqa: RUF001
    "^": "CIRCUMFLEX ACCENT",
    "~": "TILDE",
    "¯": "MACRON",
    "˘": "BREVE",
    "˙": "DOT ABOVE",
    "¨": "DIAERESIS",
    "°": "RING ABOVE",
    "˝": "DOUBLE ACUTE ACCENT",
    "ˇ": "CARON",
    "¸": "CEDILLA",  # noqa: RUF001
    "˛": "OGONEK",  # noqa: RUF001
}
"""The accents of dead keys, in the order of their keysyms."""
_MARKS = {accent: unicodedata.lookup(f"COMBINING {name}") for accent, name in _ACCENTS.items()}
_DEAD_KEYSYMS = dict(enumerate(_MARKS.values(), start=0xFE50))
_SHIFT, _CONTROL, _ALT = 0x10, 0x11, 0x12
"""Windows's virtual keys. AltGr is Control with Alt there."""


class Key(NamedTuple):
    """What one key types. A dead key gives a combining mark, and an unused place gives ""."""

    plain: str
    shifted: str
    with_alt_gr: str = ""
    with_both: str = ""


def read_layout() -> list[list[Key]]:
    """The four rows of the layout in use; the American ones where it cannot be read."""
    with suppress(ActionError):
        if sys.platform == "linux":
            return _read_from_x11()
        if sys.platform == "win32":
            return _read_from_windows()
    return [list(map(Key, plain, shifted)) for plain, shifted in _AMERICAN]


def with_accent(mark: str, character: str) -> str:
    """What a dead key types with the next key. With the space bar, that is the accent itself."""
    if character == " ":
        return accent_of(mark)
    joined = unicodedata.normalize("NFC", character + mark)
    return joined if len(joined) == 1 else accent_of(mark) + character


def accent_of(character: str) -> str:
    """The visible form of a dead key's mark. Any other character is returned as it is."""
    return next((accent for accent, mark in _MARKS.items() if mark == character), character)


def _rows(typed_by: Callable[[int, int], str]) -> list[list[Key]]:
    """`typed_by` takes a scan code and the index of one of `Key`'s fields."""
    return [[Key(*(typed_by(code, level) for level in range(4))) for code in row] for row in _ROWS]


def _read_from_x11() -> list[list[Key]]:
    """On Wayland, Xwayland has the desktop's layout too."""
    from kinegest.control.actions.desktop.keysyms import load_xkb
    from kinegest.control.actions.desktop.x11 import connect

    with closing(connect()) as display:
        is_second_layout = display.screen().root.query_pointer().mask >> 13 == 1
        # X lists two levels of each of two layouts, and then the first layout's AltGr levels.
        columns = (2, 3, 6, 7) if is_second_layout else (0, 1, 4, 5)

        def typed_by(scan_code: int, level: int) -> str:
            keysym = display.keycode_to_keysym(scan_code + 8, columns[level])
            character = chr(load_xkb().xkb_keysym_to_utf32(keysym))
            return _DEAD_KEYSYMS.get(keysym) or (character if character.isprintable() else "")

        return _rows(typed_by)


def _read_from_windows() -> list[list[Key]]:
    user32 = ctypes.WinDLL("user32")  # type: ignore[attr-defined]
    user32.GetForegroundWindow.restype = user32.GetKeyboardLayout.restype = ctypes.c_void_p
    thread = user32.GetWindowThreadProcessId(ctypes.c_void_p(user32.GetForegroundWindow()), None)
    layout = ctypes.c_void_p(user32.GetKeyboardLayout(thread))
    to_virtual_key, leave_the_keyboard_alone = 1, 4

    def typed_by(scan_code: int, level: int) -> str:
        state, text = (ctypes.c_ubyte * 256)(), ctypes.create_unicode_buffer(8)
        for key in ((), (_SHIFT,), (_CONTROL, _ALT), (_SHIFT, _CONTROL, _ALT))[level]:
            state[key] = 0x80
        key = user32.MapVirtualKeyExW(scan_code, to_virtual_key, layout)
        count = user32.ToUnicodeEx(
            key, scan_code, state, text, len(text), leave_the_keyboard_alone, layout
        )
        character = text.value[:1] if count and text.value[:1].isprintable() else ""
        return _MARKS.get(character, character) if count < 0 else character

    return _rows(typed_by)
