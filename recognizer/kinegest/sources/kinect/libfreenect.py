"""Pictures and depth from a Kinect v1, through OpenKinect's libfreenect."""

import ctypes
import os
import re
import sys
import threading
from contextlib import ExitStack, suppress
from ctypes import byref, c_char_p, c_int, c_int8, c_int16, c_int32, c_long, c_uint32, c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 640, 480
TICKS_PER_S = 60_000_000
_CLOCK_WRAPS_AT = 2**32
"""That is every 72 s."""
_CAMERA_ALONE = 0x02
"""Models 1473 and 1517 do not open if their motor is asked for too."""
_VGA = 1
_RGB = 0
_DEPTH_ON_THE_COLOUR_PICTURE = 4
_EVENTS_US = 100_000
_USB_ACCESS_DENIED = -3
_USB_INTERRUPTED = -10
_LOGGED_ACCESS_DENIED = re.compile(rb"open camera: (-3\b|LIBUSB_ERROR_ACCESS)")
"""Older versions return -1 for any failure to open, and give the cause only in their log."""
_USUAL_NAMES = (
    [f"{prefix}/lib/libfreenect.dylib" for prefix in ("/opt/homebrew", "/usr/local", "/opt/local")]
    if sys.platform == "darwin"
    else ["libfreenect.so.0", "libfreenect.so.0.6", "libfreenect.so.0.5", "libfreenect.so"]
)

_OnPicture = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_uint32)
_OnLog = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p)


class FrameMode(ctypes.Structure):
    _fields_ = (
        ("reserved", c_uint32),
        ("resolution", c_int32),
        ("format", c_int32),
        ("bytes", c_int32),
        ("width", c_int16),
        ("height", c_int16),
        ("data_bits", c_int8),
        ("padding_bits", c_int8),
        ("fps", c_int8),
        ("is_valid", c_int8),
    )


class FreenectError(Exception):
    """Its argument is the function that failed, less its prefix, or "access" for a permission."""


class PictureWithDepth(NamedTuple):
    """A colour picture, the latest depth in millimetres, and the seconds since the first."""

    time: float
    rgb: NDArray[np.uint8]
    depth_mm: NDArray[np.uint16]


def load_library() -> ctypes.CDLL | None:
    """`KINEGEST_LIBFREENECT` names its file, where that is in no usual place."""
    chosen = os.environ.get("KINEGEST_LIBFREENECT")
    for name in [chosen] if chosen else _USUAL_NAMES:
        with suppress(OSError, AttributeError):
            library = ctypes.CDLL(name)
            library.freenect_find_video_mode.restype = FrameMode
            library.freenect_find_depth_mode.restype = FrameMode
            return library
    return None


class FreenectCamera:
    """The first Kinect. What it opens stays open until `undo` ends."""

    def __init__(self, library: ctypes.CDLL, undo: ExitStack) -> None:
        self._library, self._undo = library, undo
        self._context, self._device = c_void_p(), c_void_p()
        self._changed = threading.Condition()
        self._latest: PictureWithDepth | None = None
        self._depth_mm = np.zeros((HEIGHT, WIDTH), np.uint16)
        self._last_ticks: int | None = None
        self._elapsed_ticks = 0
        self._is_denied = self._is_stopping = False
        self._error: FreenectError | None = None
        # The library keeps only the addresses of its callbacks, so they are kept alive here.
        self._on_log = _OnLog(self._note_log)
        self._on_video, self._on_depth = _OnPicture(self._keep_video), _OnPicture(self._keep_depth)
        self._call("init", byref(self._context), None)
        undo.callback(library.freenect_shutdown, self._context)
        library.freenect_set_log_callback(self._context, self._on_log)
        library.freenect_select_subdevices(self._context, _CAMERA_ALONE)

    def is_plugged_in(self) -> bool:
        return self._call("num_devices", self._context) > 0

    def start(self) -> None:
        library, device = self._library, self._device
        self._call("open_device", self._context, byref(device), 0)
        self._undo.callback(library.freenect_close_device, device)
        self._call("set_video_mode", device, library.freenect_find_video_mode(_VGA, _RGB))
        depth_mode = library.freenect_find_depth_mode(_VGA, _DEPTH_ON_THE_COLOUR_PICTURE)
        self._call("set_depth_mode", device, depth_mode)
        library.freenect_set_video_callback(device, self._on_video)
        library.freenect_set_depth_callback(device, self._on_depth)
        self._call("start_depth", device)
        self._undo.callback(library.freenect_stop_depth, device)
        self._call("start_video", device)
        self._undo.callback(library.freenect_stop_video, device)
        # USB packets that are not fetched in time are lost, so this cannot wait for the tracker.
        pump = threading.Thread(target=self._pump, daemon=True)
        pump.start()
        self._undo.callback(pump.join)
        self._undo.callback(setattr, self, "_is_stopping", True)

    def newest(self, timeout_s: float) -> PictureWithDepth | None:
        """Older pictures are dropped, so that a slow tracker does not fall behind."""
        with self._changed:
            self._changed.wait_for(lambda: self._latest or self._error, timeout_s)
            if self._error is not None:
                raise self._error
            capture, self._latest = self._latest, None
            return capture

    def _pump(self) -> None:
        try:
            while not self._is_stopping:
                timeval = (c_long * 2)(0, _EVENTS_US)
                self._call("process_events_timeout", self._context, timeval)
        except FreenectError as error:
            with self._changed:
                self._error = error
                self._changed.notify_all()

    def _keep_depth(self, _: Any, address: int, ticks: int) -> None:
        self._depth_mm = _copy(address, np.uint16, HEIGHT, WIDTH)

    def _keep_video(self, _: Any, address: int, ticks: int) -> None:
        if self._last_ticks is not None:
            self._elapsed_ticks += (ticks - self._last_ticks) % _CLOCK_WRAPS_AT
        self._last_ticks = ticks
        rgb = _copy(address, np.uint8, HEIGHT, WIDTH, 3)
        with self._changed:
            self._latest = PictureWithDepth(self._elapsed_ticks / TICKS_PER_S, rgb, self._depth_mm)
            self._changed.notify_all()

    def _note_log(self, _: Any, level: int, message: bytes) -> None:
        self._is_denied |= bool(_LOGGED_ACCESS_DENIED.search(message))
        os.write(sys.stderr.fileno(), message)

    def _call(self, name: str, *arguments: object) -> int:
        result = getattr(self._library, f"freenect_{name}")(*arguments)
        if result == _USB_INTERRUPTED and name == "process_events_timeout":
            return 0
        if result < 0:
            is_denied = self._is_denied or result == _USB_ACCESS_DENIED
            raise FreenectError("access" if is_denied else name)
        return result


def _copy(address: int, dtype: type[np.generic], *shape: int) -> NDArray[Any]:
    """The library fills the same buffer again as soon as its callback returns."""
    copy = np.empty(shape, dtype)
    ctypes.memmove(copy.ctypes.data, address, copy.nbytes)
    return copy
