"""Keysyms, by which X11 and Wayland say what a key stands for."""

import ctypes
from functools import cache

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.chords import KEY_NAMES

_XKB_NAMES = {
    **{name: name.title() for name in KEY_NAMES},
    **{"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L", "cmd": "Super_L"},
    **{"space": "space", "enter": "Return", "esc": "Escape", "backspace": "BackSpace"},
    **{"print_screen": "Print", "play_pause": "XF86AudioPlay", "mute": "XF86AudioMute"},
    **{"next_track": "XF86AudioNext", "previous_track": "XF86AudioPrev"},
    **{"volume_up": "XF86AudioRaiseVolume", "volume_down": "XF86AudioLowerVolume"},
}
_LONGEST_NAME = 64


@cache
def load_xkb() -> ctypes.CDLL:
    """The library that knows every keysym. Qt and GTK use it too."""
    try:
        return ctypes.CDLL("libxkbcommon.so.0")
    except OSError as fault:
        raise ActionError("Keys need the system's libxkbcommon. Install it.") from fault


def keysym_of(key: str) -> int:
    """For a key's name or a character."""
    return _named(_XKB_NAMES[key]) if len(key) > 1 else load_xkb().xkb_utf32_to_keysym(ord(key))


def key_of(keysym: int) -> str:
    """The key's name, or else its character in lower case."""
    return _names().get(keysym) or chr(load_xkb().xkb_keysym_to_utf32(keysym)).lower()


def xkb_name_of(key: str) -> str:
    name = ctypes.create_string_buffer(_LONGEST_NAME)
    load_xkb().xkb_keysym_get_name(keysym_of(key), name, ctypes.c_size_t(len(name)))
    return name.value.decode()


def _named(xkb_name: str) -> int:
    return load_xkb().xkb_keysym_from_name(xkb_name.encode(), 0)


@cache
def _names() -> dict[int, str]:
    """The right Ctrl, Shift, Alt and Super keys go by the same names as the left."""
    return {
        _named(spelling): name
        for name, xkb_name in _XKB_NAMES.items()
        for spelling in (xkb_name, xkb_name.replace("_L", "_R"))
        if spelling == xkb_name or xkb_name.endswith("_L")
    }
