"""The process that reads a Kinect v1 through libfreenect and runs the webcam's tracker on it.

It ends at the first fault, and is started again: libfreenect can hang once its device has gone.
"""

import math
import time
from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import partial

import numpy as np

from kinegest.skeleton import Floats
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.kinect.depth import DepthPlacer, floor_normal
from kinegest.sources.kinect.floor import Leveller
from kinegest.sources.kinect.libfreenect import (
    FreenectCamera,
    FreenectError,
    PictureWithDepth,
    load_library,
)
from kinegest.sources.webcam.serving import serve
from kinegest.sources.webcam.shots import Shot

LOOK_AGAIN_S = 0.5
FLOOR_EVERY_S = 1.0
"""How often the floor is looked for. Someone absent for longer lets the tilt be undone at once."""


class _Measurer:
    """Turns the tracker's estimates into measured joints, with the sensor's tilt undone."""

    def __init__(self) -> None:
        self._placer, self._leveller = DepthPlacer(), Leveller()
        self._up = 0.0, 0.0, 0.0
        self._floor_at = self._seen_at = -math.inf

    def measure(self, capture: PictureWithDepth, estimated: Floats, pixels: Floats) -> Floats:
        if capture.time - self._floor_at > FLOOR_EVERY_S:
            self._floor_at, self._up = capture.time, floor_normal(capture.depth_mm)
        was_in_view, self._seen_at = capture.time - self._seen_at < FLOOR_EVERY_S, capture.time
        rotation = self._leveller.rotation(self._up, slowly=was_in_view)
        return self._placer.place(capture.depth_mm, estimated, pixels) @ rotation


def _shots() -> Generator[Shot | SourceStatus, None, None]:
    """A fault is told by its code alone, to which the source adds the cure."""
    library, measurer = load_library(), _Measurer()
    assert library is not None
    with ExitStack() as undo:
        try:
            camera = FreenectCamera(library, undo)
            while not camera.is_plugged_in():
                yield SourceStatus(SourceState.NO_SENSOR)
                time.sleep(LOOK_AGAIN_S)
            camera.start()
            yield SourceStatus(SourceState.WAITING)
            while True:
                if capture := camera.newest(LOOK_AGAIN_S):
                    bgr = partial(np.ascontiguousarray, capture.rgb[..., ::-1])
                    yield Shot(capture.time, bgr, partial(measurer.measure, capture))
                elif camera.is_plugged_in():
                    yield SourceStatus(SourceState.WAITING)  # Printing it fails if the parent died.
                else:
                    raise FreenectError("unplugged")
        except FreenectError as error:
            yield SourceStatus(SourceState.LOST, code=str(error))


if __name__ == "__main__":
    with closing(_shots()) as shots:
        serve(lambda: shots)
