"""The Kinect v1 (for Xbox 360, or for Windows) on Windows: through `Kinect10.dll` of SDK 1.8."""

import ctypes
import math
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from ctypes import byref, c_int32, c_uint32, c_void_p
from dataclasses import dataclass

import numpy as np

from kinegest.errors import SourceError
from kinegest.skeleton import N_JOINTS, Body
from kinegest.sources.base import SourceState
from kinegest.sources.kinect import statuses
from kinegest.sources.kinect.clock import TICKS_PER_S
from kinegest.sources.kinect.model import (
    KinectModel,
    Sensor,
    SensorAbsent,
    SensorFault,
    SensorFrame,
    file_version,
)
from kinegest.sources.kinect.spine import with_spine

LIBRARY = "Kinect10.dll"

# The places of INuiSensor's methods in its table.
RELEASE = 2
INITIALIZE = 3
SHUT_DOWN = 4
GET_TILT = 15
ENABLE = 16
NEXT_FRAME = 19
STATUS = 26

USES_SKELETON = 0x8
SEATED = 0x4
NOT_TRACKED, INFERRED, TRACKED = range(3)
N_V1_JOINTS = 20
SKELETON = np.dtype(
    {
        "names": ["state", "id", "joints", "joint_states"],
        "formats": ["<i4", "<u4", ("<f4", (N_V1_JOINTS, 4)), ("<i4", N_V1_JOINTS)],
        "offsets": [0, 4, 32, 352],
        "itemsize": 436,
    }
)
FRAME = np.dtype(
    {
        "names": ["time_ms", "floor", "skeletons"],
        "formats": ["<i8", ("<f4", 3), (SKELETON, 6)],
        "offsets": [0, 16, 48],
        "itemsize": 2664,
    }
)
TILT_EVERY_S = 1.0

NO_FRAME = (1, 0x83010001)
NOT_CONNECTED = (0x83010014, 0x8007048F, 0x83010585)
STILL_STARTING = 0x03010001
_NOT_READY = (
    "The Kinect v1 is not ready. Plug it in again. If that does not help, Windows's Memory "
    "Integrity probably blocks its driver: it is under Windows Security, Device security, Core "
    "isolation. Turning it off weakens Windows's protection."
)
_IN_USE = "Another program is using the Kinect v1. Close that program."
_DAMAGED = "The Kinect v1's runtime is damaged. Install the Kinect for Windows SDK 1.8 again."
CURES = {
    0x8301027F: "The Kinect v1 has no power. Connect its 12 V adapter. If Device Manager lists "
    'it under "Other devices", install the Kinect for Windows SDK 1.8 again.',
    0x83010015: _NOT_READY,
    0x80070015: _NOT_READY,
    0x83010008: "The Xbox 360 model does not work with the Kinect runtime alone. Install the "
    "whole Kinect for Windows SDK 1.8.",
    0x83010006: 'The runtime calls the Kinect v1 "not genuine", which usually means a USB timing '
    "fault. Try another port, with no hub.",
    0x83010007: "The Kinect v1 has too little USB bandwidth. Unplug other cameras, or try "
    "another port, with no hub.",
    0x83010009: _IN_USE,
    0x830100AA: _IN_USE,
    0x8301000D: _DAMAGED,
    0x8301000E: _DAMAGED,
}
ANY_CURE = "The Kinect v1's runtime reports a fault. Plug the sensor in again, or restart Windows."
NO_RUNTIME = (
    "The Kinect v1's runtime is not installed. Install Microsoft's Kinect for Windows SDK 1.8."
)


@dataclass
class KinectV1(KinectModel):
    """`seated` tracks the head and the arms alone, and finds people on a chair or at a desk."""

    seated: bool = False

    spec = "kinect:v1"
    field_of_view = 57.0, 43.0
    no_sensor = "No Kinect v1 is plugged in. Connect its 12 V adapter, and its cable to a USB port."
    silent = "The Kinect v1 is plugged in but sends no frames. Try another USB port, with no hub."
    breaks_off = "The Kinect v1 breaks off. Check its 12 V adapter, and try another USB port."
    too_slow = "Close busy programs, and give the sensor a USB port with no hub."

    @property
    def title(self) -> str:
        return "Kinect v1 (seated)" if self.seated else "Kinect v1"

    def runtime(self) -> dict[str, str]:
        load_library()
        return {LIBRARY: file_version(LIBRARY)}

    def connect(self) -> Sensor:
        return V1Sensor(self.seated)


def load_library() -> ctypes.CDLL:
    if sys.platform != "win32":
        raise SourceError(statuses.NOT_WINDOWS)
    try:
        return ctypes.WinDLL(LIBRARY)
    except OSError:
        raise SensorFault(SourceState.NO_RUNTIME, NO_RUNTIME) from None


class V1Sensor:
    """The first sensor, through its COM interface: the SDK's plain functions cannot tell faults."""

    def __init__(self, seated: bool) -> None:
        library, count = load_library(), c_int32()
        _check(library.NuiGetSensorCount(byref(count)))
        if not count.value:
            raise SensorAbsent
        self._sensor = c_void_p()
        _check(library.NuiCreateSensorByIndex(0, byref(self._sensor)))
        self._frame = np.zeros((), FRAME)
        self._tilt, self._tilt_due_at = c_int32(), 0.0
        with ExitStack() as undo:
            undo.callback(self._call, RELEASE)
            _check(self._call(STATUS))
            _check(self._call(INITIALIZE, c_uint32(USES_SKELETON)))
            undo.callback(self._call, SHUT_DOWN)
            _check(self._call(ENABLE, c_void_p(), c_uint32(SEATED if seated else 0)))
            self._undo = undo.pop_all()

    def wait(self, timeout_s: float) -> SensorFrame | None:
        frame = self._frame
        wait_ms = c_uint32(round(timeout_s * 1000))
        if code := self._call(NEXT_FRAME, wait_ms, c_void_p(frame.ctypes.data)):
            try:
                _check(self._call(STATUS) or (0 if code in NO_FRAME else code))
            except SensorAbsent:
                # This interface never recovers from unplugging, so a new one must be made.
                lost = statuses.UNPLUGGED
                raise SensorFault(lost.state, lost.advice, lost.code) from None
            return None
        bodies = tuple(_body(each) for each in frame["skeletons"] if each["state"] == TRACKED)
        return SensorFrame(frame["time_ms"].item() * TICKS_PER_S // 1000, self._upward(), bodies)

    def is_available(self) -> bool:
        return True

    def watch_hands(self, body_ids: Sequence[int], in_view: Sequence[Body]) -> None:
        """It has no hand states."""

    def close(self) -> None:
        self._undo.close()

    def _upward(self) -> tuple[float, float, float]:
        """By the floor or, where it sees none, as at a desk, by its own tilt against gravity."""
        x, y, z = self._frame["floor"].tolist()
        if 0.9 < math.hypot(x, y, z) < 1.1:
            return x, y, z
        if time.monotonic() >= self._tilt_due_at:
            self._tilt_due_at = time.monotonic() + TILT_EVERY_S
            if not self._call(GET_TILT, byref(tilt := c_int32())):
                self._tilt = tilt
        angle = math.radians(self._tilt.value)
        return 0.0, math.cos(angle), math.sin(angle)

    def _call(self, slot: int, *arguments: object) -> int:
        # 64-bit Windows has one calling convention, so stdcall needs no mention.
        table = ctypes.cast(self._sensor, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
        return ctypes.CFUNCTYPE(c_uint32)(table[slot])(self._sensor, *arguments)


def _check(result: int) -> None:
    code = result & 0xFFFFFFFF
    if code in NOT_CONNECTED:
        raise SensorAbsent
    if code == STILL_STARTING:
        raise SensorFault(SourceState.WAITING, statuses.STARTING.advice, f"{code:#010x}")
    if code >> 31:
        advice = f"{CURES.get(code, ANY_CURE)} (Error {code:#010x})"
        raise SensorFault(SourceState.LOST, advice, f"{code:#010x}")


def _body(skeleton: np.void) -> Body:
    """Its joints are numbered as the v2's first twenty, and have the same axes and units."""
    states = skeleton["joint_states"]
    points = np.full((N_JOINTS, 3), np.nan)
    points[:N_V1_JOINTS] = np.where(
        states[:, None] == NOT_TRACKED, np.nan, skeleton["joints"][:, :3]
    )
    return with_spine(points, int(skeleton["id"]), np.flatnonzero(states == INFERRED).tolist())
