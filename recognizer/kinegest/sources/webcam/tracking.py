"""From each picture to its report. Only the worker process imports this."""

from functools import partial

import cv2
import numpy as np

from kinegest.skeleton import Floats
from kinegest.sources.camera_view import CameraView
from kinegest.sources.webcam.attention import Attention
from kinegest.sources.webcam.body import BodyMaker, finger_places, joint_places
from kinegest.sources.webcam.landmarks import Places
from kinegest.sources.webcam.messages import Orders, PackedBody, PackedView, Report
from kinegest.sources.webcam.motion import MotionFinder, small_and_grey, thumbnail_of
from kinegest.sources.webcam.networks import Networks, Picture
from kinegest.sources.webcam.person import PersonFinder, PersonInPicture
from kinegest.sources.webcam.shots import Shot

VIEW_PIXELS = 640
"""The longer side of the picture that the window is sent, at most."""
_NOBODY = PersonInPicture(True, None)


class Tracking:
    """With `live`, a covered or dark camera is a fault. A video's dark pictures are only empty."""

    def __init__(self, live: bool) -> None:
        # OpenCV's threads spin while they wait, which costs more than these small jobs do.
        cv2.setNumThreads(1)
        self._live = live
        self._networks = Networks()
        self._finder = PersonFinder(self._networks)
        self._bodies = BodyMaker()
        self._attention = Attention()
        self._motion = MotionFinder()

    def report(self, shot: Shot, orders: Orders) -> Report:
        report, attention, time = Report(shot.time), self._attention, shot.time
        if not (orders.needs.person or orders.with_picture):
            return report
        if attention.wants_picture(time) and (pixels := shot.decode()) is not None:
            picture, small, seen = Picture(time, pixels), small_and_grey(pixels), None
            thumbnail = thumbnail_of(small)
            attention.glance(time, thumbnail)
            if orders.needs.person and attention.wants_search(time):
                motion = self._motion.since_last(picture, small, attention.changed)
                seen = self._finder.find(picture, orders.needs, motion)
                attention.note_search(time, thumbnail, seen is not None)
                self._networks.release_unused(time, at_desk=seen is not None and seen.is_near)
            if seen is not None:
                measure = shot.measure and partial(_measured, shot, pixels)
                report.body = PackedBody.of(self._bodies.body(time, seen, measure))
            if orders.with_picture:
                report.view = PackedView.of(_mirrored_view(pixels, seen or _NOBODY))
        if self._live and attention.fault:
            return Report(view=report.view, fault=attention.fault)
        return report


def _shares(places: Places, pixels: np.ndarray) -> Floats:
    """As x and y from the top left corner, in shares of the width and the height."""
    size = np.array(pixels.shape[1::-1])
    return np.stack([places.real, places.imag], axis=-1) * size.max() / size + 0.5


def _measured(shot: Shot, pixels: np.ndarray, points: Floats, places: Places) -> Floats:
    assert shot.measure is not None
    return shot.measure(points, _shares(places, pixels) * pixels.shape[1::-1])


def _mirrored_view(pixels: np.ndarray, seen: PersonInPicture) -> CameraView:
    scale = min(1.0, VIEW_PIXELS / max(pixels.shape))
    small = cv2.resize(pixels, None, fx=scale, fy=scale)
    return CameraView(
        cv2.cvtColor(cv2.flip(small, 1), cv2.COLOR_BGR2RGB),
        _shares(-joint_places(seen).conj(), pixels),
        _shares(-finger_places(seen).conj(), pixels),
    )
