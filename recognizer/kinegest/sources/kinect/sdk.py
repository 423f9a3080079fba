"""Loads pykinect2's declarations of the Kinect SDK, which a plain import cannot."""

import ctypes
import functools
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from kinegest.errors import SourceError

NOT_WINDOWS = (
    "The Kinect runtime exists only for Windows. Send skeletons from a Windows machine to "
    "--source osc:PORT, or use --source webcam."
)
NO_PYKINECT2 = "pykinect2 or comtypes is missing from this Python. Install Kinegest again."


class RuntimeMissing(Exception):
    """Microsoft's Kinect runtime is not installed, though it may be at any moment."""


def runtime_installed() -> bool:
    """Whether Microsoft's Kinect runtime is on this machine. No sensor is touched."""
    if sys.platform == "win32":
        try:
            ctypes.WinDLL("Kinect20")
        except OSError:
            return False
        return True
    return False


@functools.cache
def load_sdk() -> ModuleType:
    """`pykinect2.PyKinectV2`, with the two checks left out that fail on any current Python.

    One asserts a 32-bit size for a structure that the Kinect never uses. The other demands the
    version of comtypes that generated the file.
    """
    if sys.platform != "win32":
        raise SourceError(NOT_WINDOWS)
    if not runtime_installed():
        raise RuntimeMissing
    try:
        import comtypes

        spec = importlib.util.find_spec("pykinect2.PyKinectV2")
    except ImportError as error:
        raise SourceError(NO_PYKINECT2) from error
    if spec is None or spec.origin is None:
        raise SourceError(NO_PYKINECT2)
    without_asserts = compile(Path(spec.origin).read_bytes(), spec.origin, "exec", optimize=1)
    sdk = importlib.util.module_from_spec(spec)
    check_version, comtypes._check_version = comtypes._check_version, lambda *_: None
    try:
        exec(without_asserts, vars(sdk))
    finally:
        comtypes._check_version = check_version
    return sdk
