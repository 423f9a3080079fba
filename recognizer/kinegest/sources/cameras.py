"""The cameras that are plugged in, by name. Listing them takes no picture."""

import importlib.util
import subprocess
import sys
from collections import Counter
from typing import NamedTuple

import msgspec

from kinegest.sources.opening import BY_NAME
from kinegest.sources.worker import module_command

PATIENCE_S = 5.0
_BACKENDS = {"win32": (1400, 700), "darwin": (1200,), "linux": (200,)}
"""OpenCV's numbers for each system's own drivers. Only Windows's second lists virtual cameras."""


class Camera(NamedTuple):
    """`number` is OpenCV's, and changes as cameras come and go. `name` stays, and is unique."""

    name: str
    number: int

    @property
    def spec(self) -> str:
        return f"webcam:{BY_NAME}{self.name}"


def list_cameras() -> list[Camera]:
    """Empty without the webcam extra. A process of its own asks, since a driver may hang."""
    if importlib.util.find_spec("cv2_enumerate_cameras") is None:
        return []
    try:
        listing = subprocess.run(
            module_command("kinegest.sources.cameras"),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PATIENCE_S,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return msgspec.json.decode(listing.stdout, type=list[Camera])
    except (subprocess.TimeoutExpired, msgspec.DecodeError):
        return []


def plugged_in_cameras() -> list[Camera]:
    """The same, in this process. It loads OpenCV, which the window must not."""
    from cv2_enumerate_cameras import enumerate_cameras

    cameras: dict[str, Camera] = {}
    for backend in _BACKENDS.get(sys.platform, ()):
        counts = Counter[str]()
        for each in sorted(enumerate_cameras(backend), key=lambda each: each.index):
            counts[name := " ".join((each.name or "Camera").split())] += 1
            name = f"{name} ({counts[name]})" if counts[name] > 1 else name
            cameras.setdefault(name, Camera(name, backend + each.index))
    return list(cameras.values())


if __name__ == "__main__":
    # The lister works without OpenCV, which takes longer to load than all the rest.
    sys.modules["cv2"] = None  # type: ignore[assignment]
    sys.stdout.buffer.write(msgspec.json.encode(plugged_in_cameras()))
