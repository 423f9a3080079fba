"""The Kinect v1 on Linux and macOS, where it gives pictures and depth but no skeleton."""

import dataclasses
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinegest.errors import SourceError
from kinegest.skeleton import Body, Joint
from kinegest.sources.base import SourceState
from kinegest.sources.kinect import statuses
from kinegest.sources.kinect.clock import TICKS_PER_S
from kinegest.sources.kinect.libfreenect import load_library
from kinegest.sources.kinect.model import (
    SensorAbsent,
    SensorBlind,
    SensorFault,
    SensorFrame,
    file_version,
)
from kinegest.sources.kinect.spine import with_spine
from kinegest.sources.kinect.v1 import N_V1_JOINTS, KinectV1
from kinegest.sources.webcam.source import TrackerSource, require_tracker
from kinegest.sources.worker import module_command

WORKER = module_command("kinegest.sources.kinect.freenect_worker")
CLOSING_S = 3.0
"""The time that the worker gets to switch the sensor's cameras off before it is killed."""

NO_LIBRARY = "The Kinect v1 needs libfreenect. Install it with: " + (
    "brew install libfreenect"
    if sys.platform == "darwin"
    else "sudo apt install libfreenect-dev (on Fedora: sudo dnf install libfreenect)"
)
CURES = {
    "access": "This user may not open the Kinect v1. Install libfreenect's udev rules "
    "(51-kinect.rules) in /etc/udev/rules.d, and plug the sensor in again.",
    "init": "libfreenect cannot reach USB. In a container or a sandbox, give it /dev/bus/usb.",
    "open_device": "The Kinect v1 does not open. Close other programs that use it, and check its "
    "12 V adapter. On Linux, try: sudo modprobe -r gspca_kinect",
    "process_events_timeout": statuses.UNPLUGGED.advice,
    "unplugged": statuses.UNPLUGGED.advice,
}
ANY_CURE = "The Kinect v1 does not start. Check its 12 V adapter, and try another USB port."
TRACKER_STOPPED = "The body tracker stopped, and is started again."
_BELOW_THE_CHEST = list(range(Joint.HIP_LEFT, Joint.FOOT_RIGHT + 1))


@dataclass
class FreenectV1(KinectV1):
    """The webcam's body tracker finds the joints, and the depth places them."""

    too_slow = "The body tracker runs on the processor, so close busy programs."
    start_up_s = 60.0  # The tracker loads its networks first.
    retry_s = 3.0

    def runtime(self) -> dict[str, str]:
        if (library := load_library()) is None:
            raise SensorFault(SourceState.NO_RUNTIME, NO_LIBRARY)
        try:
            require_tracker()
        except SourceError as error:
            raise SensorFault(SourceState.NO_RUNTIME, str(error)) from None
        return {"libfreenect": file_version(library._name)}

    def connect(self) -> "FreenectSensor":
        self.runtime()
        return FreenectSensor(self.seated)


class FreenectSensor(TrackerSource):
    """A tracker's source, as the `Sensor` of a connection."""

    def __init__(self, seated: bool) -> None:
        super().__init__(WORKER, live=True)
        self._seated = seated

    def wait(self, timeout_s: float) -> SensorFrame | None:
        if frame := self.read(timeout_s):
            bodies = tuple(as_on_windows(body, self._seated) for body in frame.bodies)
            # The worker has undone the tilt already.
            return SensorFrame(round(frame.time * TICKS_PER_S), (0.0, 1.0, 0.0), bodies)
        match self.status.state:
            case SourceState.NO_SENSOR:
                raise SensorAbsent
            case SourceState.NO_PICTURE:
                raise SensorBlind(self.status)
            case SourceState.LOST:
                raise self._fault(CURES.get(self.status.code, ANY_CURE), self.status.code)
        return None

    def is_available(self) -> bool | None:
        # Only the status from before the worker's first report has advice.
        return None if self.status.advice else True

    def watch_hands(self, body_ids: Sequence[int], in_view: Sequence[Body]) -> None:
        """It follows only one person."""

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker is not None:
            worker.close(CLOSING_S)

    def _ending(self, exit_code: int) -> Exception:
        return self._fault(TRACKER_STOPPED, f"exit {exit_code}")

    def _fault(self, advice: str, code: str) -> SensorFault:
        assert self._worker is not None
        return SensorFault(SourceState.LOST, advice, code, self._worker.log)


def as_on_windows(body: Body, seated: bool) -> Body:
    """With the joints that Microsoft's runtime gives. Someone as near as at a desk has no trunk."""
    if body.at_desk or np.isnan(body.points[Joint.SHOULDER_LEFT, 0]):
        return body
    points = body.points.copy()
    points[N_V1_JOINTS:] = np.nan
    if seated:
        points[_BELOW_THE_CHEST] = np.nan
    whole = with_spine(points, body.id, (joint for joint in body.inferred if joint < N_V1_JOINTS))
    return dataclasses.replace(body, points=whole.points, inferred=whole.inferred)
