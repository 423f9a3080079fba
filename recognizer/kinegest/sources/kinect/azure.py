"""The Azure Kinect and Orbbec's Femto, through the body tracker that `azure_worker` runs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np

from kinegest.skeleton import Body, Joint
from kinegest.sources.base import SourceState
from kinegest.sources.kinect import statuses
from kinegest.sources.kinect.azure_settings import (
    MODES,
    SENSOR_LIBRARY,
    TRACKER_LIBRARY,
    AzureSettings,
)
from kinegest.sources.kinect.clock import TICKS_PER_S
from kinegest.sources.kinect.model import (
    KinectModel,
    SensorAbsent,
    SensorFault,
    SensorFrame,
    file_version,
)
from kinegest.sources.kinect.spine import with_spine
from kinegest.sources.worker import Worker, module_command

WORKER = module_command("kinegest.sources.kinect.azure_worker")
START_S = 120.0
"""How long the tracker may take to load its network before it is started again."""
TENSORRT_START_S = 1200.0
"""The same for TensorRT, whose first start builds an engine for the graphics card."""
CLOSING_S = 3.0
"""A sensor whose process is killed goes on streaming, so the worker gets time to stop it."""

# For each of the v2's joints, the tracker's. The spine and the head are worked out afterwards.
_JOINTS = [
    *(0, 1, 3, 26),  # spine and head
    *(5, 6, 7, 8, 12, 13, 14, 15),  # arms
    *(18, 19, 20, 21, 22, 23, 24, 25),  # legs
    *(3, 9, 10, 16, 17),  # between the shoulders; hand tips and thumbs
]
_EARS = [29, 31]
_BEYOND_WRIST = {
    Joint.WRIST_LEFT: [Joint.HAND_LEFT, Joint.HAND_TIP_LEFT, Joint.THUMB_LEFT],
    Joint.WRIST_RIGHT: [Joint.HAND_RIGHT, Joint.HAND_TIP_RIGHT, Joint.THUMB_RIGHT],
}
OUT_OF_RANGE = 0
SEEN = 2
"""The tracker's confidence in a joint. Between these two is one that it has guessed."""
_TO_KINECT_AXES = np.array([-1.0, -1.0, 1.0])

# The libraries answer only "failed", so the cure goes by which call did. Orbbec's opens the device
# only as the cameras start, so that is where a Femto that is in use fails.
_OTHER_MODE = (
    "Update the graphics driver, or choose another mode, such as kinect:azure:cuda or cpu."
)
CURES = {
    "load": "The Azure Kinect's libraries do not load. Install the 64-bit Body Tracking SDK 1.1 "
    "again and, on Windows, Microsoft's Visual C++ runtime.",
    "k4a_device_open": "The Azure Kinect does not open. Close other programs that use it, and "
    "allow access to the camera. On Linux, install its udev rules.",
    "k4a_device_start_cameras": "The Azure Kinect's depth camera does not start. Close other "
    "programs that use it, connect its power supply, use a USB 3.0 port with no hub, and update "
    "the graphics driver.",
    "k4a_device_get_calibration": "The Azure Kinect gives no calibration. Plug it in again, and "
    "update its firmware.",
    "k4abt_tracker_create": f"The body tracker does not start. {_OTHER_MODE}",
    "k4a_device_get_capture": statuses.UNPLUGGED.advice,
}
TRACKER_STOPPED = f"The body tracker stopped, and is started again. {_OTHER_MODE}"
_MISSING_FILE = re.compile(rb"Cannot locate (\w+\.dll)")


class AzureSkeleton(msgspec.Struct):
    """The tracker's 32 joints, in millimetres and in the depth camera's axes."""

    id: int
    positions: list[tuple[float | None, float | None, float | None]]
    confidences: list[int]


class AzureReport(msgspec.Struct):
    """A line from the worker: a frame if it has a time, else whether a sensor is there."""

    found: bool = True
    time_us: int | None = None
    up: tuple[float, float, float] = (0.0, -1.0, 0.0)
    skeletons: list[AzureSkeleton] = []
    failed: str = ""


@dataclass
class AzureKinect(KinectModel):
    settings: AzureSettings = field(default_factory=AzureSettings)

    spec = "kinect:azure"
    field_of_view = 75.0, 65.0
    no_sensor = (
        "No Azure Kinect is plugged in. Connect its power supply, and its cable to a USB 3.0 "
        "port. For a Femto, give the folder of Orbbec's K4A wrapper: kinect:azure:FOLDER."
    )
    silent = (
        "The Azure Kinect sends no frames. Check that it is still plugged in, and try another USB "
        "3.0 port or mode. A Femto on Windows first needs Orbbec's script "
        "obsensor_metadata_win10.ps1."
    )
    too_slow = "Try a lighter model or another mode: kinect:azure:lite or kinect:azure:cuda."
    breaks_off = f"The Azure Kinect breaks off. Check its power supply and cable. {too_slow}"
    retry_s = 3.0

    def __post_init__(self) -> None:
        self.start_up_s = TENSORRT_START_S if self.settings.mode == "tensorrt" else START_S

    @property
    def title(self) -> str:
        mode, gpu, lite, _ = self.settings
        return f"Azure Kinect ({mode}{f' {gpu}' * bool(gpu)}{' lite' * lite})"

    def runtime(self) -> dict[str, str]:
        libraries = [path.resolve() for path in self._files()[:2]]
        return {path.name.split(".so")[0]: file_version(str(path)) for path in libraries}

    def connect(self) -> "AzureSensor":
        numbers = MODES.index(self.settings.mode), self.settings.gpu
        return AzureSensor([*WORKER, *map(str, (*self._files(), *numbers))])

    def _files(self) -> list[Path]:
        files = []
        for pattern in SENSOR_LIBRARY, TRACKER_LIBRARY, self.settings.model_file:
            if (path := self.settings.find(pattern)) is None:
                raise SensorFault(
                    SourceState.NO_RUNTIME,
                    f"The Azure Kinect's runtime is not installed: {pattern.rstrip('*')} is "
                    "missing. Install Microsoft's Azure Kinect Sensor SDK 1.4 and Body Tracking "
                    "SDK 1.1, for Windows or Linux, or give their folder: kinect:azure:FOLDER.",
                )
            files.append(path)
        return files


class AzureSensor:
    def __init__(self, command: Sequence[str]) -> None:
        self._worker = Worker(command)
        self._found: bool | None = None
        self._missing_file = ""

    def wait(self, timeout_s: float) -> SensorFrame | None:
        try:
            report = self._decode(self._worker.line(timeout_s))
        except EOFError as ending:
            raise self._fault(TRACKER_STOPPED, f"exit {ending}") from None
        if report is not None:
            if report.failed:
                raise self._fault(self._cure(report.failed), report.failed)
            self._found = report.found
        if self._found is False:
            raise SensorAbsent
        if report is None or report.time_us is None:
            return None
        x, y, z = (_TO_KINECT_AXES * report.up).tolist()
        ticks = report.time_us * TICKS_PER_S // 10**6
        return SensorFrame(ticks, (x, y, z), tuple(map(_body, report.skeletons)))

    def is_available(self) -> bool | None:
        return self._found

    def watch_hands(self, body_ids: Sequence[int], in_view: Sequence[Body]) -> None:
        """It has no hand states."""

    def close(self) -> None:
        self._worker.close(CLOSING_S)

    def _decode(self, line: bytes | None) -> AzureReport | None:
        """Lines that are no report are the libraries' log."""
        try:
            return msgspec.json.decode(line, type=AzureReport) if line else None
        except (msgspec.DecodeError, UnicodeDecodeError):
            self._worker.log.append(line or b"")
            if named := _MISSING_FILE.search(line or b""):
                self._missing_file = named[1].decode()
            return None

    def _fault(self, advice: str, code: str) -> SensorFault:
        return SensorFault(SourceState.LOST, advice, code, self._worker.log)

    def _cure(self, call: str) -> str:
        if self._missing_file:
            return (
                f"The body tracker needs {self._missing_file} for this mode. Copy that file to "
                "the folder of k4abt.dll, or choose another mode."
            )
        return CURES.get(call, TRACKER_STOPPED)


def _body(skeleton: AzureSkeleton) -> Body:
    positions = np.array(skeleton.positions, dtype=float) * _TO_KINECT_AXES / 1000
    points, confidences = positions[_JOINTS], np.array(skeleton.confidences)[_JOINTS]
    points[Joint.HEAD] = positions[_EARS].mean(axis=0)
    # Beyond 2 m hands are "out of range", yet as steady as their wrists.
    for wrist, hand in _BEYOND_WRIST.items():
        given = confidences[hand]
        confidences[hand] = np.where(given == OUT_OF_RANGE, confidences[wrist], given)
    return with_spine(points, skeleton.id, np.flatnonzero(confidences < SEEN).tolist())
