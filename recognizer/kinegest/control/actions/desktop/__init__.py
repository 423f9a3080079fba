"""Each system's keyboard and mouse, behind one interface. A driver loads when it is first used.

pynput serves where it can. It needs a compiler to install on Linux, knows nothing of Wayland, and
on Windows sends neither scan codes for games nor true text, so those drivers are our own.
"""

import os
import sys

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop.base import (
    KeyListener,
    KeySender,
    Mouse,
    OnKey,
    Rectangle,
    is_wayland,
)

NO_DISARM_KEY = (
    "This desktop gives Kinegest no disarm key. In its keyboard settings, make a shortcut for the "
    "command 'kinegest disarm'. The window's switch works too."
)


def require_input() -> None:
    """Raise `ActionError`, with the cure, if this desktop takes no keys or clicks."""
    if sys.platform == "linux":
        if not (is_wayland() or os.environ.get("DISPLAY")):
            raise ActionError(
                "Keys and clicks need a display. Start Kinegest in a desktop session, "
                "or set DISPLAY to its X display."
            )
    elif sys.platform not in ("win32", "darwin"):
        raise ActionError("Keys and clicks work on Windows, Linux and macOS. Bind a program.")


def require_permission() -> None:
    """Raise `ActionError` until the user has allowed keys and clicks. Wayland asks them now."""
    if is_wayland():
        from kinegest.control.actions.desktop.remote_desktop import input_session

        input_session().require()
    elif sys.platform == "darwin":
        # Without the permission, macOS takes keys and clicks and drops them without a word.
        from HIServices import AXIsProcessTrusted  # type: ignore[import-not-found]

        if not AXIsProcessTrusted():
            raise ActionError(
                "macOS does not let Kinegest send keys or clicks. In System Settings, under "
                "Privacy & Security, Accessibility, allow the program that starts it, such as "
                "Terminal. Then start it again."
            )


def wait_for_permission() -> bool:
    """Wait while the desktop asks the user. True if there was a question, now answered."""
    if not is_wayland():
        return False
    from kinegest.control.actions.desktop.remote_desktop import wait_for_answers

    return wait_for_answers()


def open_key_sender() -> KeySender:
    require_input()
    if is_wayland():
        from kinegest.control.actions.desktop.wayland import WaylandKeySender

        return WaylandKeySender()
    if sys.platform == "linux":
        from kinegest.control.actions.desktop.x11_keys import X11KeySender

        return X11KeySender()
    if sys.platform == "win32":
        from kinegest.control.actions.desktop.windows_keys import WindowsKeySender

        return WindowsKeySender()
    from kinegest.control.actions.desktop.with_pynput import MacKeySender

    return MacKeySender()


def open_mouse() -> Mouse:
    require_input()
    require_permission()
    if is_wayland():
        from kinegest.control.actions.desktop.wayland import WaylandMouse

        return WaylandMouse()
    if sys.platform == "linux":
        from kinegest.control.actions.desktop.x11 import X11Mouse

        return X11Mouse()
    if sys.platform == "win32":
        from kinegest.control.actions.desktop.windows_mouse import WindowsMouse

        return WindowsMouse()
    from kinegest.control.actions.desktop.with_pynput import MacMouse

    return MacMouse()


def list_screens() -> list[Rectangle]:
    """The screens that the pointer can be moved over."""
    require_input()
    if is_wayland():
        from kinegest.control.actions.desktop.wayland import shared_screens

        return list(shared_screens())
    from kinegest.control.actions.desktop.monitors import monitors

    return monitors()


def require_global_keys() -> None:
    """Raise `ActionError` if no key can disarm from another application. It listens for none."""
    if is_wayland():
        from kinegest.control.actions.desktop.global_shortcuts import is_offered

        if not is_offered():
            raise ActionError(NO_DISARM_KEY)
    elif sys.platform == "darwin":
        raise ActionError(NO_DISARM_KEY)


def open_key_listener(on_key: OnKey) -> KeyListener:
    """Hear the keys of every application, on a thread of its own."""
    require_input()
    if sys.platform == "linux" and not is_wayland():
        from kinegest.control.actions.desktop.x11_keys import X11KeyListener

        return X11KeyListener(on_key)
    if sys.platform == "win32":
        from kinegest.control.actions.desktop.with_pynput import WindowsKeyListener

        return WindowsKeyListener(on_key)
    # Wayland lets no program hear another's keys. On macOS, pynput's listener aborts a process
    # that has a window: moses-palmer/pynput, report 511.
    raise ActionError(NO_DISARM_KEY)
