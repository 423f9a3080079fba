"""The sources whose frames come from a process that tracks pictures."""

import importlib.util
import math
import time
from collections.abc import Sequence
from pathlib import Path

import msgspec

from kinegest.errors import SourceError
from kinegest.skeleton import Frame
from kinegest.sources.base import SourceEnded, SourceState, SourceStatus
from kinegest.sources.camera_view import CameraView
from kinegest.sources.needs import Needs
from kinegest.sources.opening import BY_NAME, path_in
from kinegest.sources.webcam.messages import Orders, Report
from kinegest.sources.worker import Worker, module_command

WORKER = module_command("kinegest.sources.webcam.worker")
PICTURES_FOR_S = 1.0
"""How long pictures are sent after the last was asked for."""
INSTALL_ADVICE = (
    "In Kinegest's folder, start it with: uv run kinegest "
    '(or, on Python 3.11 or 3.12: pip install ".[webcam]").'
)
MEDIA_PACK_ADVICE = (
    "An N edition of Windows needs the Media Feature Pack: add it under Optional features in "
    "Settings."
)
RUNTIME_ADVICE = (
    "It needs Microsoft's Visual C++ runtime (MSVCP140.dll). "
    "Install that from https://aka.ms/vs/17/release/vc_redist.x64.exe."
)
LIBRARY_ADVICE = "Install the system's libGL and GLib: on Debian, libgl1 and libglib2.0-0."


def require_tracker() -> None:
    if importlib.util.find_spec("mediapipe") is None:
        raise SourceError(f"The webcam needs the body tracker. {INSTALL_ADVICE}")


def _cure(failure: str) -> str:
    """Python on Windows names only the module whose DLL failed, and each lacks a different one."""
    if "DLL load failed" in failure:
        return MEDIA_PACK_ADVICE if "importing cv2" in failure else RUNTIME_ADVICE
    return LIBRARY_ADVICE if "cannot open shared object" in failure else INSTALL_ADVICE


class TrackerSource:
    """Follows one person in the pictures of a process that calls `serving.serve`.

    It tracks fingers across a room too, until `track` says what is needed.
    """

    dropped = 0
    speed_advice = (
        "A camera slows down in dim light, so add light in front of you. Then close busy programs."
    )

    def __init__(self, command: Sequence[str], *, live: bool) -> None:
        self.live = live
        self.status = SourceStatus(SourceState.WAITING, "Starting the body tracker.")
        self._command = command
        self._worker: Worker | None = None
        self._has_streamed = False
        self._needs = Needs(fingers=True)
        self._orders: Orders | None = None
        self._view: CameraView | None = None
        self._viewed_at = -math.inf

    def track(self, needs: Needs) -> None:
        """Any thread may call this. It takes effect within a few frames."""
        self._needs = needs

    def camera_view(self) -> CameraView | None:
        self._viewed_at = time.monotonic()
        return self._view

    def read(self, timeout_s: float) -> Frame | None:
        if self.status.state is SourceState.ENDED:
            raise SourceEnded
        if self._worker is None:
            self._worker, self._orders = Worker(self._command), None
        orders = Orders(self._needs, time.monotonic() - self._viewed_at < PICTURES_FOR_S)
        if orders != self._orders:
            self._orders = orders
            self._worker.tell(msgspec.json.encode(orders) + b"\n")
        if not orders.with_picture:
            self._view = None
        try:
            if (line := self._worker.line(timeout_s)) is None:
                return None
        except EOFError as ending:
            self.status = SourceStatus(SourceState.ENDED)
            raise self._ending(*ending.args) from None
        try:
            report = msgspec.json.decode(line, type=Report)
        except msgspec.DecodeError:
            self.dropped += 1
            return None
        return self._frame(report)

    def close(self) -> None:
        worker, self._worker, self._view = self._worker, None, None
        if worker is not None:
            worker.close()

    def _frame(self, report: Report) -> Frame | None:
        if report.failure:
            raise SourceError(
                f"The body tracker does not load ({report.failure}). {_cure(report.failure)}"
            )
        self.status = report.fault or SourceStatus(SourceState.STREAMING)
        if report.view is not None:
            self._view = report.view.unpacked()
        elif self.status.state in (SourceState.NO_SENSOR, SourceState.LOST):
            self._view = None
        if report.time is None:
            return None
        self._has_streamed = True
        return Frame(report.time, () if report.body is None else (report.body.unpacked(),))

    def _ending(self, exit_code: int) -> Exception:
        if exit_code or self.live:
            return SourceError(f"The body tracker stopped (code {exit_code}). Restart Kinegest.")
        return SourceEnded()


class WebcamSource(TrackerSource):
    """A camera or a video file.

    Parameters
    ----------
    device : int, str or Path
        The number of a camera, from 0, its name, or a video file.
    speed : float
        How fast a video is played, if the tracker can keep up. No frame is dropped.
    worker : sequence of str
        The command of the tracker's process.
    """

    def __init__(
        self, device: int | str | Path = 0, *, speed: float = 1.0, worker: Sequence[str] = WORKER
    ) -> None:
        self.device = device
        if not isinstance(device, Path):
            wanted = str(device) if isinstance(device, int) else BY_NAME + device
            super().__init__([*worker, "camera", wanted], live=True)
            return
        if not device.is_file():
            raise SourceError(
                f"{device}: no such video. Give a file, a camera's number, "
                f"or {BY_NAME} and a camera's name."
            )
        if not speed > 0:
            raise SourceError(f"A video cannot run at speed {speed:g}. Give a number above 0.")
        super().__init__([*worker, "video", str(device.resolve()), str(speed)], live=False)

    def _ending(self, exit_code: int) -> Exception:
        if exit_code or self.live or self._has_streamed:
            return super()._ending(exit_code)
        return SourceError(f"{self.device}: not a video that can be read. Save it as MP4.")


def open_webcam(device: str = "0", *, speed: float) -> WebcamSource:
    """The camera with this number or this name after `BY_NAME`, or else this video file."""
    require_tracker()
    if device.startswith(BY_NAME):
        return WebcamSource(device.removeprefix(BY_NAME))
    is_number = device.isdecimal() and len(device) <= 4
    return WebcamSource(int(device) if is_number else path_in(device), speed=speed)
