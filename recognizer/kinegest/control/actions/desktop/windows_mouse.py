"""The mouse on Windows.

Only movement that is sent as input keeps the screen awake and makes every program show its hover
effects. A game that hides the pointer heeds only how far it moves, so it is sent steps instead.
"""

import ctypes
import math
import sys
import time
from ctypes import wintypes

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop.with_pynput import PynputMouse

assert sys.platform == "win32"

_MOUSE_INPUT = 0
_MOVE = 0x1
_ABSOLUTE_OVER_ALL_SCREENS = 0xC000
_ABSOLUTE_RANGE = 0x10000
_ALL_SCREENS_METRICS = range(76, 80)
"""What `GetSystemMetrics` takes for the left, top, width and height of the whole desktop."""
_SHOWING = 0x1
_SAME_MOVEMENT_S = 0.5
"""After a longer pause no step is sent, or a hand that returns elsewhere would swing the view."""
OUT_OF_REACH = (
    "Windows does not let Kinegest move the pointer now. A program run as administrator, such as "
    "Task Manager, may be in front: switch away from it, or run Kinegest as administrator too."
)

user32 = ctypes.WinDLL("user32")


class _MouseInput(ctypes.Structure):
    _fields_ = (
        ("across", wintypes.LONG),
        ("down", wintypes.LONG),
        ("data", wintypes.DWORD),
        ("flags", wintypes.DWORD),
        ("time", wintypes.DWORD),
        ("extra", wintypes.WPARAM),
    )


class _Input(ctypes.Structure):
    _fields_ = (("type", wintypes.DWORD), ("mouse", _MouseInput))


class _CursorInfo(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("flags", wintypes.DWORD),
        ("cursor", wintypes.HANDLE),
        ("place", wintypes.POINT),
    )


def _is_hidden() -> bool:
    info = _CursorInfo(ctypes.sizeof(_CursorInfo))
    is_known = user32.GetCursorInfo(ctypes.pointer(info))
    return bool(is_known) and not (info.flags & _SHOWING and info.cursor)


def _send_move(across: int, down: int, flags: int = 0) -> None:
    event = _Input(_MOUSE_INPUT, _MouseInput(across, down, 0, _MOVE | flags))
    user32.SendInput(1, ctypes.pointer(event), ctypes.sizeof(event))


def _absolute(x: int, y: int) -> tuple[int, int]:
    """The middle of a pixel, in 65,536ths of the whole desktop."""
    left, top, width, height = map(user32.GetSystemMetrics, _ALL_SCREENS_METRICS)
    return (
        int((x - left + 0.5) * _ABSOLUTE_RANGE / width),
        int((y - top + 0.5) * _ABSOLUTE_RANGE / height),
    )


class WindowsMouse(PynputMouse):
    def __init__(self) -> None:
        super().__init__()
        self._put_at, self._put_time = (0, 0), -math.inf

    @property
    def position(self) -> tuple[int, int]:
        # A game keeps putting its hidden pointer back, which must not pass for the real mouse.
        return self._put_at if self._is_steering() else super().position

    @position.setter
    def position(self, place: tuple[int, int]) -> None:
        if not _is_hidden():
            _send_move(*_absolute(*place), _ABSOLUTE_OVER_ALL_SCREENS)
        elif self._is_steering() and place != self._put_at:
            _send_move(place[0] - self._put_at[0], place[1] - self._put_at[1])
        # SendInput is accelerated and fails silently. SetCursorPos is exact and reports failure.
        if not user32.SetCursorPos(*place):
            raise ActionError(OUT_OF_REACH)
        self._put_at, self._put_time = place, time.monotonic()

    def _is_steering(self) -> bool:
        return time.monotonic() - self._put_time < _SAME_MOVEMENT_S and _is_hidden()
