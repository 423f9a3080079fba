"""The Kinect v2, for the Xbox One. Every COM call is here, and no COM object gets out.

comtypes releases an object when its last Python reference goes. The sensor sends nothing more
while a frame is unreleased, so frames and bodies live only in local variables.
"""

import ctypes
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np

from kinegest.rig import BODY
from kinegest.skeleton import N_JOINTS, Body, HandState, Joint
from kinegest.sources.base import SourceState
from kinegest.sources.hand_states import HandStateFilter
from kinegest.sources.kinect.model import KinectModel, SensorFault, SensorFrame, file_version
from kinegest.sources.kinect.v2_sdk import LIBRARY, load_sdk, require_runtime

N_SLOTS = 6
N_WITH_HANDS = 2
"""How many people get hand states: the nearest, unless others are asked for."""
HIGH_CONFIDENCE = 1
NOT_TRACKED = 0
INFERRED = 1
JOINT_LAYOUT = np.dtype([("type", "<i4"), ("position", "<f4", 3), ("state", "<i4")])
POLL_S = 0.002
"""The pause between two looks for a frame. Longer adds lag, and shorter costs processor time."""

_NEW_DRIVER = "In Device Manager, update its driver to 2.2, which Windows 10 and 11 need."


class KinectV2(KinectModel):
    spec = "kinect:v2"
    field_of_view = 70.0, 60.0
    no_sensor = (
        "No Kinect is plugged in. Connect its power supply, and its cable to a USB 3.0 port."
    )
    silent = (
        "The Kinect is plugged in but sends no frames. Try another USB 3.0 port, with no hub. "
        f"It also needs a graphics card with DirectX 11. {_NEW_DRIVER}"
    )
    breaks_off = (
        f"The Kinect seems to restart by itself. {_NEW_DRIVER} In Windows's sound settings, "
        "unmute its microphone array and turn off its audio enhancements. Over Remote Desktop, "
        "have audio play on the remote computer."
    )
    too_slow = "Close busy programs, and give the sensor a USB 3.0 port with no hub."

    @property
    def title(self) -> str:
        return "Kinect v2"

    def runtime(self) -> dict[str, str]:
        require_runtime()
        return {LIBRARY: file_version(LIBRARY)}

    def connect(self) -> "V2Sensor":
        return V2Sensor()


class V2Sensor:
    """Opens the default Kinect, which succeeds with none plugged in. Use it on one thread."""

    def __init__(self) -> None:
        self._sdk = sdk = load_sdk()
        self._sensor: Any = None
        self._reader: Any = None
        self._watched: list[int] = []
        self._hand_filter = HandStateFilter()
        with self._faults(), ExitStack() as undo:
            sdk.comtypes.CoInitializeEx()
            undo.callback(sdk.comtypes.CoUninitialize)
            undo.callback(self._release_sensor)
            self._sensor = ctypes.POINTER(sdk.IKinectSensor)()
            sdk.DefaultKinectSensor._GetDefaultKinectSensorProto(ctypes.byref(self._sensor))
            self._sensor.Open()
            self._reader = self._sensor.BodyFrameSource.OpenReader()
            self._undo = undo.pop_all()

    def is_available(self) -> bool:
        with self._faults():
            return bool(self._sensor.IsAvailable)

    def wait(self, timeout_s: float) -> SensorFrame | None:
        """It polls, as subscribing is reported to keep the sensor restarting on some processors."""
        deadline = time.monotonic() + timeout_s
        while True:
            # The call fails while no new frame is ready. `is_available` reports a real fault.
            with suppress(self._sdk.COMError):
                if frame := self._reader.AcquireLatestFrame():
                    return self._copy_frame(frame)
            if time.monotonic() >= deadline:
                return None
            time.sleep(POLL_S)

    def watch_hands(self, body_ids: Sequence[int], in_view: Sequence[Body]) -> None:
        """Have the runtime give hand states for the first two of these people who are in view."""
        present = {body.id for body in in_view}
        wanted = [body_id for body_id in body_ids if body_id in present][:N_WITH_HANDS]
        self._watched = watched = [body_id for body_id in self._watched if body_id in present]
        for body_id in wanted:
            # A refusal costs only hand states, and the next frame asks again.
            with suppress(self._sdk.COMError):
                if body_id in watched:
                    continue
                if len(watched) < N_WITH_HANDS:
                    self._sensor.BodyFrameSource.OverrideHandTracking(body_id)
                else:
                    unwanted = next(other for other in watched if other not in wanted)
                    self._sensor.BodyFrameSource.OverrideAndReplaceHandTracking(unwanted, body_id)
                    watched.remove(unwanted)
                watched.append(body_id)

    def close(self) -> None:
        self._undo.close()

    def _copy_frame(self, frame: Any) -> SensorFrame:
        slots = (ctypes.POINTER(self._sdk.IBody) * N_SLOTS)()
        # Each look into `slots` makes a pointer that releases its body, so look exactly once.
        bodies = list(slots)
        frame.GetAndRefreshBodyData(N_SLOTS, slots)
        floor = frame.FloorClipPlane
        tracked = tuple(self._copy_body(body) for body in bodies if body and body.IsTracked)
        return SensorFrame(frame.RelativeTime, (floor.x, floor.y, floor.z), tracked)

    def _copy_body(self, body: Any) -> Body:
        filled = (self._sdk._Joint * N_JOINTS)()
        body.GetJoints(N_JOINTS, filled)
        joints = np.frombuffer(filled, JOINT_LAYOUT)
        body_id, trusted = body.TrackingId, self._hand_filter.state
        left, right = HandState(body.HandLeftState), HandState(body.HandRightState)
        return Body(
            np.where(joints["state"][:, None] == NOT_TRACKED, np.nan, joints["position"]),
            body_id,
            (
                trusted(body_id, 0, left, body.HandLeftConfidence == HIGH_CONFIDENCE),
                trusted(body_id, 1, right, body.HandRightConfidence == HIGH_CONFIDENCE),
            ),
            frozenset(map(Joint, np.flatnonzero(joints["state"] == INFERRED).tolist())),
            rig=BODY,
        )

    def _release_sensor(self) -> None:
        self._reader = None
        if self._sensor:
            with suppress(self._sdk.COMError):
                self._sensor.Close()
        self._sensor = None

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except self._sdk.COMError as error:
            raise _refusal(f"error {error.hresult & 0xFFFFFFFF:#010x}") from None
        except OSError as error:
            raise _refusal(
                f"error {(getattr(error, 'winerror', 0) or 0) & 0xFFFFFFFF:#010x}"
            ) from None


def _refusal(cause: str) -> SensorFault:
    return SensorFault(
        SourceState.LOST,
        f"The Kinect runtime does not answer ({cause}). If this lasts, restart the Kinect "
        "Monitor service or the computer.",
        cause,
    )
