"""The process that runs the Azure Kinect's body tracker, and prints a `AzureReport` a line.

The tracker allows one instance a process, must load its own ONNX runtime before any other, and can
take the process down with a graphics driver. This one ends at the first fault, or when nobody
reads it any more.
"""

import ctypes
import locale
import math
import os
import signal
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from ctypes import byref, c_int32, c_void_p
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from kinegest.sources.kinect.azure import AzureReport, AzureSkeleton
from kinegest.sources.kinect.azure_settings import MODES
from kinegest.storage.places import user_folder

DONE, FAILED, TIMED_OUT = range(3)
NARROW_DEPTH = 2
NO_COLOUR = 0
THIRTY_FPS = 2
NO_BODY = 0xFFFFFFFF
DEPTH_CAMERA = 0
ACCELEROMETER = 3
CAMERAS = np.dtype(
    {"names": ["depth_mode", "fps"], "formats": ["<i4"] * 2, "offsets": [8, 12], "itemsize": 36}
)
_EXTRINSICS = np.dtype([("rotation", "<f4", (3, 3)), ("translation", "<f4", 3)])
CALIBRATION = np.dtype(
    {"names": ["between"], "formats": [(_EXTRINSICS, (4, 4))], "offsets": [256], "itemsize": 1032}
)
MOTION = np.dtype(
    {"names": ["acceleration"], "formats": [("<f4", 3)], "offsets": [4], "itemsize": 48}
)
JOINT = np.dtype([("position", "<f4", 3), ("orientation", "<f4", 4), ("confidence", "<i4")])
N_JOINTS = 32

LEVEL_CASE_UP = (0.0, -math.cos(math.radians(6)), -math.sin(math.radians(6)))
"""The depth camera looks 6 degrees down from its case."""
MAX_IN_TRACKER = 2
"""One picture is prepared while another is tracked. More would only wait, and add to the lag."""
QUICK_MS = 5
"""The wait for a picture while a result is due, to whose lag it adds."""
PATIENT_MS = 500
"""Any other wait. Longer delays the end of this process."""
LOOK_AGAIN_S = 0.5


class TrackerSettings(ctypes.Structure):
    _fields_ = (
        ("orientation", c_int32),
        ("mode", c_int32),
        ("gpu", c_int32),
        ("model_path", ctypes.c_char_p),
    )


class CallFailed(Exception):
    """Its argument is the function's name."""


class Device:
    """The first sensor with its depth camera and its accelerometer running, until `undo` ends."""

    def __init__(self, k4a: ctypes.CDLL, undo: ExitStack) -> None:
        self._k4a = k4a
        self._handle = handle = c_void_p()
        _call(k4a.k4a_device_open, 0, byref(handle))
        undo.callback(k4a.k4a_device_close, handle)
        cameras = np.zeros((), CAMERAS)
        cameras["depth_mode"], cameras["fps"] = NARROW_DEPTH, THIRTY_FPS
        _call(k4a.k4a_device_start_cameras, handle, _address(cameras))
        undo.callback(k4a.k4a_device_stop_cameras, handle)
        self.calibration = np.zeros((), CALIBRATION)
        calibrate = k4a.k4a_device_get_calibration
        _call(calibrate, handle, NARROW_DEPTH, NO_COLOUR, _address(self.calibration))
        self._up = LEVEL_CASE_UP
        self._feels_gravity = k4a.k4a_device_start_imu(handle) == DONE
        if self._feels_gravity:
            undo.callback(k4a.k4a_device_stop_imu, handle)

    def newest_capture(self, timeout_ms: int) -> c_void_p | None:
        """Older pictures are dropped, so that a slow tracker does not fall behind."""
        newest = None
        with ExitStack() as unwanted:
            get = self._k4a.k4a_device_get_capture
            while _call(get, self._handle, byref(capture := c_void_p()), timeout_ms):
                timeout_ms = 0
                if not self._is_trackable(capture):
                    self._k4a.k4a_capture_release(capture)
                    continue
                unwanted.close()
                unwanted.callback(self._k4a.k4a_capture_release, capture)
                newest = capture
            unwanted.pop_all()
        return newest

    def _is_trackable(self, capture: c_void_p) -> bool:
        """The tracker fails on a capture that lacks an image, which a Femto sometimes gives."""
        for get in self._k4a.k4a_capture_get_depth_image, self._k4a.k4a_capture_get_ir_image:
            if not (image := get(capture)):
                return False
            self._k4a.k4a_image_release(c_void_p(image))
        return True

    def up(self) -> tuple[float, float, float]:
        """Against gravity, in the depth camera's axes: the mean since this was last asked."""
        sample, total = np.zeros((), MOTION), np.zeros(3)
        get, address = self._k4a.k4a_device_get_imu_sample, _address(sample)
        while self._feels_gravity and get(self._handle, address, 0) == DONE:
            total += sample["acceleration"].astype(float)
        up = self.calibration["between"]["rotation"][ACCELEROMETER, DEPTH_CAMERA] @ total
        if 0 < (length := float(np.linalg.norm(up))) < math.inf:
            self._up = tuple((up / length).tolist())
        return self._up


def _reports(
    sensor_path: Path, tracker_path: Path, model: Path, mode: int, gpu: int
) -> Generator[AzureReport, None, None]:
    if MODES[mode] == "tensorrt":
        _keep_tensorrt_engine()
    k4a, k4abt = _load(sensor_path, tracker_path)
    while not k4a.k4a_device_get_installed_count():
        yield AzureReport(found=False)
        time.sleep(LOOK_AGAIN_S)
    with ExitStack() as undo:
        device, tracker = Device(k4a, undo), c_void_p()
        yield AzureReport()
        # By its name alone, since the tracker opens no path that is not ASCII on Windows.
        os.chdir(model.parent)
        settings = TrackerSettings(mode=mode, gpu=gpu, model_path=model.name.encode())
        _call(k4abt.k4abt_tracker_create, _address(device.calibration), settings, byref(tracker))
        undo.callback(k4abt.k4abt_tracker_destroy, tracker)
        undo.callback(k4abt.k4abt_tracker_shutdown, tracker)
        n_waiting = 0
        while True:
            patience_ms = QUICK_MS if n_waiting else PATIENT_MS
            if n_waiting < MAX_IN_TRACKER and (capture := device.newest_capture(patience_ms)):
                try:
                    enqueue = k4abt.k4abt_tracker_enqueue_capture
                    n_waiting += _call(enqueue, tracker, capture, PATIENT_MS)
                finally:
                    k4a.k4a_capture_release(capture)
            patience_ms = PATIENT_MS if n_waiting == MAX_IN_TRACKER else 0
            pop, frame = k4abt.k4abt_tracker_pop_result, c_void_p()
            if n_waiting and _call(pop, tracker, byref(frame), patience_ms):
                n_waiting -= 1
                time_us = k4abt.k4abt_frame_get_device_timestamp_usec(frame)
                skeletons = list(_skeletons(k4abt, frame))
                k4abt.k4abt_frame_release(frame)
                yield AzureReport(time_us=time_us, up=device.up(), skeletons=skeletons)
            elif n_waiting in (0, MAX_IN_TRACKER):
                yield AzureReport()  # A write fails once the parent has gone.


def _keep_tensorrt_engine() -> None:
    """TensorRT takes minutes to build its engine, and by default does so at every start."""
    with suppress(OSError):
        (folder := user_folder() / "tensorrt").mkdir(parents=True, exist_ok=True)
        os.environ.setdefault("ORT_TENSORRT_ENGINE_CACHE_ENABLE", "1")
        os.environ.setdefault("ORT_TENSORRT_CACHE_PATH", str(folder.absolute()))


def _load(sensor_path: Path, tracker_path: Path) -> tuple[ctypes.CDLL, ctypes.CDLL]:
    """The sensor's library comes first, so that the tracker uses that one: it may be Orbbec's."""
    if sys.platform == "win32":
        # The tracker looks for what it needs by name, and Windows has an ONNX runtime of its own.
        folders = str(tracker_path.parent), str(sensor_path.parent)
        os.environ["PATH"] = os.pathsep.join([*folders, os.environ.get("PATH", "")])
        ctypes.windll.kernel32.SetDllDirectoryW(folders[0])
        for name in ("directml.dll", "onnxruntime.dll"):
            with suppress(OSError):
                ctypes.CDLL(str(tracker_path.with_name(name)))
    try:
        k4a, k4abt = ctypes.CDLL(str(sensor_path)), ctypes.CDLL(str(tracker_path))
        k4a.k4a_capture_get_depth_image.restype = k4a.k4a_capture_get_ir_image.restype = c_void_p
        k4abt.k4abt_frame_get_device_timestamp_usec.restype = ctypes.c_uint64
        k4abt.k4abt_frame_get_body_id.restype = ctypes.c_uint32
    except (OSError, AttributeError) as error:
        sys.stderr.write(f"{error}\n")
        raise CallFailed("load") from None
    # Before version 2.4.3, Orbbec's library looks for its depth engine in the working folder.
    if hasattr(k4a, "k4a_set_orbbec_extensions_directory"):
        extensions = str(sensor_path.with_name("extensions"))
        k4a.k4a_set_orbbec_extensions_directory(extensions.encode(locale.getencoding(), "replace"))
    return k4a, k4abt


def _skeletons(k4abt: ctypes.CDLL, frame: c_void_p) -> Iterator[AzureSkeleton]:
    joints = np.zeros(N_JOINTS, JOINT)
    for index in range(k4abt.k4abt_frame_get_num_bodies(frame)):
        body_id = k4abt.k4abt_frame_get_body_id(frame, index)
        copied = k4abt.k4abt_frame_get_body_skeleton(frame, index, _address(joints)) == DONE
        if copied and body_id != NO_BODY:
            yield AzureSkeleton(body_id, joints["position"].tolist(), joints["confidence"].tolist())


def _call(function: Any, *arguments: object) -> bool:
    """Whether the call was done in time."""
    if (result := function(*arguments)) not in (DONE, TIMED_OUT):
        raise CallFailed(function.__name__)
    return result == DONE


def _address(array: np.ndarray) -> c_void_p:
    return c_void_p(array.ctypes.data)


def _print(report: AzureReport) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(report) + b"\n")
    sys.stdout.buffer.flush()


def main(sensor: str, tracker: str, model: str, mode: str, gpu: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent.
    reports = _reports(Path(sensor), Path(tracker), Path(model), int(mode), int(gpu))
    try:
        with closing(reports):
            for report in reports:
                _print(report)
    except CallFailed as call:
        _print(AzureReport(failed=str(call)))


if __name__ == "__main__":
    main(*sys.argv[1:])
