"""Sending keys on Windows: by scan code, which is all that many games read, and text as text."""

import ctypes
import sys
from ctypes import wintypes
from typing import NamedTuple

assert sys.platform == "win32"

# The flags of a key event.
EXTENDED = 0x1
KEY_UP = 0x2
UNICODE = 0x4
SCAN_CODE = 0x8

_PLAIN_KEYS = {
    **{"ctrl": 0x11, "shift": 0xA0, "alt": 0x12, "space": 0x20, "enter": 0x0D, "esc": 0x1B},
    **{"tab": 0x09, "backspace": 0x08, "caps_lock": 0x14, "scroll_lock": 0x91, "pause": 0x13},
    **{f"f{number}": 0x6F + number for number in range(1, 21)},
}
_EXTENDED_KEYS = {
    **{"page_up": 0x21, "page_down": 0x22, "end": 0x23, "home": 0x24},
    **{"left": 0x25, "up": 0x26, "right": 0x27, "down": 0x28, "insert": 0x2D, "delete": 0x2E},
    **{"cmd": 0x5B, "menu": 0x5D, "print_screen": 0x2C, "num_lock": 0x90},
    **{"mute": 0xAD, "volume_down": 0xAE, "volume_up": 0xAF},
    **{"next_track": 0xB0, "previous_track": 0xB1, "play_pause": 0xB3},
}
VIRTUAL_KEYS = _PLAIN_KEYS | _EXTENDED_KEYS
# These have no one-byte scan code that every keyboard layout maps back to them.
_WITHOUT_SCAN_CODE = (
    *("mute", "volume_down", "volume_up", "next_track", "previous_track", "play_pause"),
    *("pause", "print_screen", "num_lock"),
)
_KEYBOARD_INPUT = 1
_TO_SCAN_CODE = 0
_NOT_IN_LAYOUT = -1

user32 = ctypes.WinDLL("user32", use_last_error=True)
user32.GetForegroundWindow.restype = wintypes.HWND
user32.GetWindowThreadProcessId.argtypes = (wintypes.HWND, wintypes.LPDWORD)
user32.GetKeyboardLayout.restype = wintypes.HKL
user32.VkKeyScanExW.argtypes = (wintypes.WCHAR, wintypes.HKL)
user32.VkKeyScanExW.restype = wintypes.SHORT
user32.MapVirtualKeyExW.argtypes = (wintypes.UINT, wintypes.UINT, wintypes.HKL)


class WindowsKey(NamedTuple):
    virtual_key: int
    scan_code: int
    flags: int


class _KeyInput(ctypes.Structure):
    _fields_ = (
        ("virtual_key", wintypes.WORD),
        ("scan_code", wintypes.WORD),
        ("flags", wintypes.DWORD),
        ("time", wintypes.DWORD),
        ("extra", wintypes.WPARAM),
    )


class _Input(ctypes.Structure):
    """Windows's INPUT, whose union is 8 bytes longer for a mouse than for a key."""

    _fields_ = (("type", wintypes.DWORD), ("key", _KeyInput), ("padding", wintypes.BYTE * 8))


class WindowsKeySender:
    def codes(self, key: str) -> list[WindowsKey]:
        # Each application has its own layout, by which it reads the scan code.
        thread = user32.GetWindowThreadProcessId(user32.GetForegroundWindow(), None)
        layout = user32.GetKeyboardLayout(thread) or user32.GetKeyboardLayout(0)
        if len(key) > 1:
            return [_named(key, layout)]
        found = user32.VkKeyScanExW(key, layout) if ord(key) <= 0xFFFF else _NOT_IN_LAYOUT
        if found == _NOT_IN_LAYOUT:
            if not (key.isascii() and key.isalnum()):
                return _text(key)
            # A Russian layout, say, has no "c", but it has the key that Ctrl+C is made with.
            found = ord(key.upper())
        modifiers = [
            name for bit, name in enumerate(("shift", "ctrl", "alt")) if found & (0x100 << bit)
        ]
        return [*(_named(name, layout) for name in modifiers), _key(found & 0xFF, layout)]

    def send(self, code: WindowsKey, down: bool) -> None:
        key = _KeyInput(code.virtual_key, code.scan_code, code.flags | (0 if down else KEY_UP))
        event = _Input(_KEYBOARD_INPUT, key)
        if not user32.SendInput(1, ctypes.pointer(event), ctypes.sizeof(event)):
            raise ctypes.WinError(ctypes.get_last_error())

    def type(self, character: str) -> None:
        for down in (True, False):
            for code in _text(character):
                self.send(code, down)

    def close(self) -> None:
        """Nothing is kept open."""


def _named(name: str, layout: int) -> WindowsKey:
    flags = EXTENDED if name in _EXTENDED_KEYS else 0
    flags |= 0 if name in _WITHOUT_SCAN_CODE else SCAN_CODE
    return _key(VIRTUAL_KEYS[name], layout, flags)


def _key(virtual_key: int, layout: int, flags: int = SCAN_CODE) -> WindowsKey:
    return WindowsKey(
        virtual_key, user32.MapVirtualKeyExW(virtual_key, _TO_SCAN_CODE, layout), flags
    )


def _text(character: str) -> list[WindowsKey]:
    units = memoryview(character.encode("utf-16-le")).cast("H")
    return [WindowsKey(0, unit, UNICODE) for unit in units]
