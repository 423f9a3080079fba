"""Checks of the desktop: the display, OpenGL and key sending."""

import subprocess
import sys
import tempfile

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop import require_global_keys
from kinegest.control.actions.keyboard import key_sending_problem
from kinegest_app.doctor.findings import Finding, Verdict
from kinegest_app.gui.display import ADVICE, display_problem

# In a process of its own, since Qt aborts on a dead display and a bad driver can crash it.
PROBE = """
from PySide6.QtGui import QGuiApplication
from kinegest_app.gui.display import opengl_works

application = QGuiApplication([])
print("display", flush=True)
if opengl_works():
    print("opengl", flush=True)
"""
PROBE_TIMEOUT_S = 60
NO_OPENGL = (
    "No OpenGL 2.1, so the skeleton is drawn in 2D. For 3D, install the graphics card's driver."
)


def check_display() -> list[Finding]:
    """Whether the window can open, and whether it can draw in 3D."""
    if problem := display_problem():
        return _without_display(problem)
    try:
        lines = _probe()
    except subprocess.TimeoutExpired:
        return _without_display(f"The display does not answer. {ADVICE}")
    if "display" not in lines:
        return _without_display(f"Qt cannot start: {_cause(lines)}. {ADVICE}")
    return [
        Finding("display", Verdict.OK, "The window can open."),
        Finding("OpenGL", Verdict.OK, "The skeleton is drawn in 3D.")
        if "opengl" in lines
        else Finding("OpenGL", Verdict.WARNING, NO_OPENGL),
    ]


def check_key_sending() -> Finding:
    """Whether bindings can press keys. None is pressed, but Wayland may ask for consent."""
    if problem := key_sending_problem():
        return Finding("key sending", Verdict.PROBLEM, problem)
    return Finding("key sending", Verdict.OK, "Bindings can press keys.")


def check_disarm_key() -> list[Finding]:
    """A warning if the desktop has no key that disarms from any application, and else nothing."""
    try:
        require_global_keys()
    except ActionError as error:
        return [Finding("disarm key", Verdict.WARNING, str(error))]
    return []


def _probe() -> list[str]:
    # A file, since a helper that Qt starts may outlive it and would hold a pipe open.
    with tempfile.TemporaryFile("w+", encoding="locale", errors="replace") as output:
        command = [sys.executable, "-P", "-c", PROBE]
        subprocess.run(command, stdout=output, stderr=output, timeout=PROBE_TIMEOUT_S)
        output.seek(0)
        return output.read().strip().splitlines() or ["it crashed"]


def _cause(lines: list[str]) -> str:
    """Python names the cause in its last line, and Qt in its first."""
    return lines[-1 if lines[0].startswith("Traceback") else 0].rstrip(".")


def _without_display(problem: str) -> list[Finding]:
    return [Finding("display", Verdict.PROBLEM, problem), Finding("OpenGL", Verdict.SKIPPED)]
