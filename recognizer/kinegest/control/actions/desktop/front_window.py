"""Which application is in front."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop.base import is_wayland

APP_NAME = "Kinegest"
TITLE_ENDING = f" – {APP_NAME}"
"""Other Kinegest processes know the window by its title on Windows, and by its class on X11."""
own_window_active = threading.Event()
"""Kept up to date by the window, for systems that do not tell what is in front."""

_LONGEST_NAME = 1024

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes
    from pathlib import Path

    _QUERY_LIMITED_INFORMATION = 0x1000
    _OWNER = 4
    user32, kernel32 = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
    user32.GetForegroundWindow.restype = user32.GetWindow.restype = wintypes.HANDLE
    kernel32.OpenProcess.restype = wintypes.HANDLE

    def front_window_names() -> list[str]:
        """The program name and the title of the window that has the keyboard."""
        window = wintypes.HANDLE(user32.GetForegroundWindow())
        program = ctypes.create_unicode_buffer(_LONGEST_NAME)
        process_id, size = wintypes.DWORD(), wintypes.DWORD(_LONGEST_NAME)
        user32.GetWindowThreadProcessId(window, ctypes.byref(process_id))
        process = wintypes.HANDLE(kernel32.OpenProcess(_QUERY_LIMITED_INFORMATION, 0, process_id))
        if process:
            kernel32.QueryFullProcessImageNameW(process, 0, program, ctypes.byref(size))
            kernel32.CloseHandle(process)
        return [Path(program.value).name, _title(window)]

    def is_kinegest_in_front() -> bool:
        """Whether a window of any Kinegest process, or a dialog of one, has the keyboard."""
        owner = wintypes.HANDLE(user32.GetForegroundWindow())
        while above := user32.GetWindow(owner, _OWNER):
            owner = wintypes.HANDLE(above)
        kind = ctypes.create_unicode_buffer(_LONGEST_NAME)
        user32.GetClassNameW(owner, kind, _LONGEST_NAME)
        return kind.value.startswith("Qt") and _title(owner).endswith(TITLE_ENDING)

    def _title(window: wintypes.HANDLE) -> str:
        title = ctypes.create_unicode_buffer(_LONGEST_NAME)
        # Unlike GetWindowText, this sends no message, so a busy window cannot block it.
        user32.InternalGetWindowText(window, title, _LONGEST_NAME)
        return title.value

else:
    _ANY_TYPE = 0
    _LATIN_1_TYPE = 31
    _UNDER_THE_POINTER = 1
    _Answer = TypeVar("_Answer")
    _asking = threading.Lock()

    def front_window_names() -> list[str]:
        """The class and the title of the window that has the keyboard."""
        if sys.platform != "linux" or is_wayland():
            raise ActionError(
                "Only Windows and X11 tell which application is in front. Remove the app setting."
            )
        return _ask(_focused_names) or []

    def is_kinegest_in_front() -> bool:
        """Whether a window of any Kinegest process, or a dialog of one, has the keyboard."""
        if sys.platform != "linux":
            return own_window_active.is_set()
        if is_wayland():
            # Another Kinegest's window can be seen only if it is shown through Xwayland.
            with suppress(ActionError):
                return own_window_active.is_set() or _ask(_focused_class) == APP_NAME
            return False
        return _ask(_focused_class) == APP_NAME

    def _ask(question: Callable[[Any], _Answer]) -> _Answer | None:
        from Xlib import error

        try:
            with _asking:
                return question(_display(os.environ.get("DISPLAY", "")))
        except error.XError:
            return None  # The window closed while we asked.
        except (error.DisplayError, error.ConnectionClosedError, OSError) as fault:
            _display.cache_clear()
            raise ActionError("The display does not answer. Check DISPLAY.") from fault

    @cache
    def _display(name: str) -> Any:
        """Kept open, since connecting takes many times longer than asking."""
        from Xlib.display import Display

        return Display(name)

    def _focused(display: Any) -> Any:
        """A window, or a number for none."""
        focus = display.get_input_focus().focus
        return display.screen().root.query_pointer().child if focus == _UNDER_THE_POINTER else focus

    def _text(display: Any, window: Any, name: str) -> str:
        found = window.get_property(display.get_atom(name), _ANY_TYPE, 0, _LONGEST_NAME)
        if not found or found.format != 8:
            return ""
        encoding = "latin-1" if found.property_type == _LATIN_1_TYPE else "utf-8"
        return found.value.decode(encoding, errors="replace")

    def _focused_class(display: Any) -> str:
        """It runs before every key, so it skips the parents: Qt's window has the class itself."""
        window = _focused(display)
        names = "" if isinstance(window, int) else _text(display, window, "WM_CLASS")
        return names.rstrip("\0").rpartition("\0")[2]

    def _focused_names(display: Any) -> list[str]:
        text = partial(_text, display)
        window, title = _focused(display), ""
        # The focus may be on a nameless child of the application's window.
        while not isinstance(window, int) and window.id != display.screen().root.id:
            title = text(window, "_NET_WM_NAME") or text(window, "WM_NAME") or title
            window_class = text(window, "WM_CLASS")
            # WM_STATE marks the application's top window, whose parent is only its frame.
            if window_class or window.get_property(display.get_atom("WM_STATE"), _ANY_TYPE, 0, 0):
                return [window_class, title]
            window = window.query_tree().parent
        return [title]


def is_in_front(app: str) -> bool:
    """Whether `app` is part of the front window's name or title, in any letter case."""
    return any(app.casefold() in name.casefold() for name in front_window_names())
