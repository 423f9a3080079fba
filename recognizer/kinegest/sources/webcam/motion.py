"""What moves between two pictures, from small grey copies. Only the worker imports this."""

from functools import partial

import cv2
import numpy as np

from kinegest.sources.webcam.attention import Thumbnail
from kinegest.sources.webcam.landmarks import Motion, Places
from kinegest.sources.webcam.networks import Picture

SMALL_SIZE = 192, 128
THUMBNAIL_SIZE = 48, 32


def small_and_grey(pixels: np.ndarray) -> np.ndarray:
    """It samples the picture, which is ten times quicker than averaging every pixel."""
    return cv2.cvtColor(cv2.resize(pixels, SMALL_SIZE), cv2.COLOR_BGR2GRAY)


def thumbnail_of(small: np.ndarray) -> Thumbnail:
    return cv2.resize(small, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA).astype(np.int16)


class MotionFinder:
    def __init__(self) -> None:
        self._earlier: np.ndarray | None = None
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)

    def since_last(self, picture: Picture, small: np.ndarray, changed: np.ndarray) -> Motion:
        """`changed` marks the cells of the thumbnail that differ."""
        earlier, self._earlier = small if self._earlier is None else self._earlier, small
        (rows, columns), (n_rows, n_columns) = np.nonzero(changed), changed.shape
        return Motion(
            cells=picture.place((columns + 0.5) / n_columns, (rows + 0.5) / n_rows),
            cell_area=picture.width * picture.height / changed.size,
            drift=partial(self._drift, picture, earlier, small),
        )

    def _drift(
        self, picture: Picture, earlier: np.ndarray, small: np.ndarray, places: Places
    ) -> complex:
        pixels_per_share = np.divide(SMALL_SIZE, (picture.width, picture.height))
        at = np.column_stack([places.real, places.imag]) * pixels_per_share
        columns, rows = np.clip(at + np.divide(SMALL_SIZE, 2), 0, np.subtract(SMALL_SIZE, 1)).T
        flow = self._flow.calc(earlier, small, None)[rows.astype(int), columns.astype(int)]
        return complex(*np.median(flow, axis=0) / pixels_per_share)
