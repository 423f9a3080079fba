"""The main loop of a process that tracks pictures: it reads `Orders`, and prints `Report`s.

A process of its own keeps OpenCV's copy of Qt out of the window, the networks' log off the
terminal, and a camera driver that hangs away from everything else.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

import msgspec

from kinegest.sources.base import SourceStatus
from kinegest.sources.webcam.messages import Orders, Report
from kinegest.sources.webcam.shots import Shot

Shots = Callable[[], Iterable[Shot | SourceStatus]]


class _Inbox:
    """Holds the latest orders. Making it waits for the first."""

    def __init__(self) -> None:
        # Not `sys.stdin`, whose lock would abort the interpreter as it exits.
        self._lines: BinaryIO = os.fdopen(os.dup(sys.stdin.fileno()), "rb", buffering=0)
        self.orders = msgspec.json.decode(self._lines.readline(), type=Orders)

    def follow(self) -> None:
        for line in self._lines:
            self.orders = msgspec.json.decode(line, type=Orders)


def serve(shots: Shots, *, live: bool = True) -> None:
    """Track what `shots` yields until it ends. A status among them is shown to the user."""
    # Ctrl+C is for the parent, which then ends this process. If it dies, the pipe breaks.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # With these, Windows may take 20 s to open a camera. OpenCV reads the setting as it loads.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    # On Linux, MediaPipe would load a graphics driver of 60 MB that it then does not use.
    os.environ["__EGL_VENDOR_LIBRARY_FILENAMES"] = os.devnull
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as pipe:
        # Whatever the libraries print must not mix with the reports.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        for report in _reports(shots, live):
            pipe.write(msgspec.json.encode(report) + b"\n")
            pipe.flush()


def _reports(shots: Shots, live: bool) -> Iterator[Report]:
    inbox, listener = _Inbox(), None
    try:
        from kinegest.sources.webcam.tracking import Tracking

        tracking = Tracking(live)
    except Exception as error:
        yield Report(failure=" ".join(str(error).split())[:200] or type(error).__name__)
        return
    for shot in shots():
        if listener is None:
            # Only now: on Windows, loading a library can wait for ever on a thread that reads.
            listener = threading.Thread(target=inbox.follow, daemon=True)
            listener.start()
        yield tracking.report(shot, inbox.orders) if isinstance(shot, Shot) else Report(fault=shot)
