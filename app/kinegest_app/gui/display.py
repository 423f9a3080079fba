"""Whether a window can be opened here, and whether it may use OpenGL."""

import os
import sys
from functools import cache

from kinegest.control.actions.desktop.base import is_wayland
from kinegest.control.actions.desktop.front_window import APP_NAME
from kinegest.errors import KinegestError

ADVICE = "Start it from a desktop, or use 'kinegest run', which needs no window."
INSTALL = "On Linux, install the system packages that the README lists."


def display_problem() -> str | None:
    """Why Qt would abort the process, as far as can be told without starting it."""
    if sys.platform in ("win32", "darwin"):
        return None
    if any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        return None
    return f"There is no display to open the window on. {ADVICE}"


@cache
def opengl_works() -> bool:
    """Whether the 3D view can be drawn, which remote desktops may deny. Needs a QGuiApplication."""
    from PySide6.QtGui import QOpenGLContext

    context = QOpenGLContext()
    return context.create() and not context.isOpenGLES() and context.format().version() >= (2, 1)


def _platform_arguments() -> list[str]:
    """Only through Xwayland can the badge and the hand mouse's palette be placed and raised."""
    if is_wayland() and os.environ.get("DISPLAY") and not os.environ.get("QT_QPA_PLATFORM"):
        return ["-platform", "xcb;wayland"]
    return []


def start_qt() -> None:
    """Make the application object, unless there is one."""
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise KinegestError(f"Qt cannot be loaded ({error}). {INSTALL}") from error
    if QApplication.instance() is not None:
        return

    def end_in_one_line(kind: QtMsgType, *_: object) -> None:
        # Qt aborts as soon as this returns, so there is no raising from here.
        if kind == QtMsgType.QtFatalMsg:
            os.write(2, f"Error: The display cannot be opened. {ADVICE} {INSTALL}\n".encode())
            os._exit(1)

    qInstallMessageHandler(end_in_one_line)
    QApplication(["kinegest", *_platform_arguments()]).setApplicationName(APP_NAME)
    qInstallMessageHandler(None)
    from kinegest_app.gui.garbage import collect_on_gui_thread

    collect_on_gui_thread()
