"""The connection to an X server, and its mouse."""

import threading
from typing import Any

from Xlib import X, error
from Xlib.display import Display

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop import held

_BUTTONS = {"left": 1, "middle": 2, "right": 3}
# X11 takes each notch of the wheel as a click of one of these buttons.
_WHEEL_UP, _WHEEL_DOWN, _WHEEL_LEFT, _WHEEL_RIGHT = range(4, 8)


def connect(extension: str = "XTEST") -> Any:
    """A new connection, for one thread at a time."""
    try:
        display = Display()
    except (error.DisplayError, error.ConnectionClosedError, OSError) as fault:
        raise ActionError(
            "Keys and clicks cannot reach the display. Check DISPLAY and XAUTHORITY."
        ) from fault
    if not display.has_extension(extension):
        display.close()
        raise ActionError(f"The X server lacks the {extension} extension. Turn it on there.")
    return display


def follow_layout(display: Any) -> None:
    """Take in changes of the keyboard layout. Every client gets them, and unread they pile up."""
    while display.pending_events():
        if (event := display.next_event()).type == X.MappingNotify:
            display.refresh_keyboard_mapping(event)


class X11Mouse:
    def __init__(self) -> None:
        self._display = connect()
        self._lock = threading.Lock()

    @property
    def position(self) -> tuple[int, int]:
        with self._lock:
            pointer = self._display.screen().root.query_pointer()
        return pointer.root_x, pointer.root_y

    @position.setter
    def position(self, place: tuple[int, int]) -> None:
        self._send(X.MotionNotify, x=round(place[0]), y=round(place[1]))

    def press(self, button: str) -> None:
        self._send(X.ButtonPress, detail=_BUTTONS[button])
        held.note.of_button(button, True)

    def release(self, button: str) -> None:
        self._send(X.ButtonRelease, detail=_BUTTONS[button])
        held.note.of_button(button, False)

    def click(self, button: str, count: int = 1) -> None:
        self._click(_BUTTONS[button], count)

    def scroll(self, across: int, upward: int) -> None:
        self._click(_WHEEL_UP if upward > 0 else _WHEEL_DOWN, abs(upward))
        self._click(_WHEEL_RIGHT if across > 0 else _WHEEL_LEFT, abs(across))

    def _click(self, number: int, count: int) -> None:
        for event in (X.ButtonPress, X.ButtonRelease) * count:
            self._send(event, detail=number)

    def _send(self, event: int, **fields: int) -> None:
        with self._lock:
            self._display.xtest_fake_input(event, **fields)
            self._display.sync()
            follow_layout(self._display)
