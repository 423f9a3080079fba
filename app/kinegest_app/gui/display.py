"""Whether a window can be opened here, and whether it may use OpenGL."""

import os
import sys
from functools import cache

ADVICE = "Start it from a desktop, or use 'kinegest run', which needs no window."


def display_problem() -> str | None:
    """Why Qt would abort the process, as far as can be told without starting it."""
    if sys.platform in ("win32", "darwin"):
        return None
    if any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        return None
    return f"There is no display to open the window on. {ADVICE}"


@cache
def opengl_works() -> bool:
    """Without OpenGL a 3D view would turn its whole window black. Needs a QGuiApplication."""
    from PySide6.QtGui import QOpenGLContext

    context = QOpenGLContext()
    return context.create() and not context.isOpenGLES() and context.format().version() >= (2, 1)
