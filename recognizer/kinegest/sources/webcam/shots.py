"""The pictures of a camera or a video file. Only the worker process reads them."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from kinegest.skeleton import DEFAULT_FPS, Floats
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.cameras import Camera, plugged_in_cameras
from kinegest.sources.opening import BY_NAME

RETRY_S = 1.0
CAMERA_SIZE = 1280, 720
"""At the usual 640 by 480, a hand across a room is 20 pixels long."""
MIN_CAMERA_FPS = 24


class Shot(NamedTuple):
    """A picture that has been taken. Decoding it is dear, and may be left undone.

    Attributes
    ----------
    decode : callable
        Returns its unmirrored blue, green and red pixels, or None if they are damaged.
    measure : callable or None
        For a camera that sees depth. It is given a far body's 25 estimated joints and their x and y
        in pixels, and returns the joints as measured.
    """

    time: float
    decode: Callable[[], np.ndarray | None]
    measure: Callable[[Floats, Floats], Floats] | None = None


def camera_shots(wanted: str) -> Iterator[Shot | SourceStatus]:
    """Pictures for ever, or why there are none. `wanted` is a number, or a name after `BY_NAME`."""
    started_at, has_streamed = time.perf_counter(), False
    while True:
        camera, name = _find(wanted), wanted.removeprefix(BY_NAME)
        # A number is tried though it is not listed: some virtual cameras never are.
        number = int(wanted) if wanted.isdecimal() else camera and camera.number
        if number is not None:
            capture = _open_camera(number)
            while capture.grab():
                has_streamed = True
                yield _shot(time.perf_counter() - started_at, capture)
            capture.release()
            camera = _find(wanted)
        state = SourceState.LOST if has_streamed else SourceState.NO_SENSOR
        if camera is None:
            title = f"Camera {name}" if wanted.isdecimal() else name
            advice = f"{title} is not plugged in. Plug it in, or choose another camera."
            yield SourceStatus(state, advice, "camera-absent")
        else:
            advice = (
                f"{camera.name} is busy or blocked. Close other programs that use it, such as a "
                "video call, and allow access to it in the system's privacy settings."
            )
            yield SourceStatus(state, advice, "camera-busy")
        time.sleep(RETRY_S)


def video_shots(path: str, speed: float) -> Iterator[Shot]:
    """Every picture, at its own time: a phone's video has no steady rate."""
    import cv2

    video = cv2.VideoCapture(path)
    # A phone stores an upright video on its side, with a tag that says so.
    video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    fps = video.get(cv2.CAP_PROP_FPS)
    step_s = 1 / (fps if 0 < fps < math.inf else DEFAULT_FPS)
    started_at, shot_at = time.perf_counter(), -step_s
    while video.grab():
        stamp = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
        shot_at = stamp if stamp > shot_at else shot_at + step_s
        time.sleep(max(0.0, started_at + shot_at / speed - time.perf_counter()))
        yield _shot(shot_at, video)


def _shot(time: float, capture: Any) -> Shot:
    return Shot(time, lambda: capture.retrieve()[1])


def _find(wanted: str) -> Camera | None:
    # A listed number also names OpenCV's backend, in its hundreds.
    return next(
        (
            camera
            for camera in plugged_in_cameras()
            if wanted in (BY_NAME + camera.name, str(camera.number % 100))
        ),
        None,
    )


def _open_camera(number: int) -> Any:
    """With a large picture if the camera gives one at full speed, and else as it comes."""
    import cv2

    camera = cv2.VideoCapture(number)
    # Uncompressed, a large picture passes through USB 2 only ten times a second.
    camera.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    camera.set(cv2.CAP_PROP_FRAME_WIDTH, CAMERA_SIZE[0])
    camera.set(cv2.CAP_PROP_FRAME_HEIGHT, CAMERA_SIZE[1])
    # Pictures that queue up while the networks are busy are only delay.
    camera.set(cv2.CAP_PROP_BUFFERSIZE, 2)
    if 0 < camera.get(cv2.CAP_PROP_FPS) < MIN_CAMERA_FPS or not camera.read()[0]:
        camera.release()
        return cv2.VideoCapture(number)
    return camera
