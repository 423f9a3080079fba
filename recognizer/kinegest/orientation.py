"""Mending skeletons that come mirrored, upside down or turned, and saying which setting does."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypedDict

import numpy as np

from kinegest.axes import KINECT_AXES, axes_matrix, axes_shown, axes_words
from kinegest.skeleton import N_JOINTS, Body, Floats, Frame, Joint

OPPOSITES = [joint.opposite for joint in Joint]

_LEFT, _RIGHT = [Joint.SHOULDER_LEFT, Joint.HIP_LEFT], [Joint.SHOULDER_RIGHT, Joint.HIP_RIGHT]
_FLIP_X = np.diag([-1.0, 1, 1])
_N_SAMPLES = 100
_BODIES_A_CHECK = 45
"""How many frames of a live source are judged together. Fewer warn sooner, and less surely."""
_N_CHECKS = 10
"""After so many checks a live source is left alone, so that lying down later gives no warning."""

log = logging.getLogger(__name__)
"""Warnings of wrong axes go here. Each record has an attribute `mend`, for the window to apply."""


class Orientation(TypedDict):
    """The settings, as the keyword arguments of whatever reads a file or opens a source."""

    mirror: bool
    upside_down: bool
    axes: str


AS_GIVEN = Orientation(mirror=False, upside_down=False, axes="")


class Mend(NamedTuple):
    """Wrong axes, and the settings that mend them. `file` is empty for the live source."""

    file: str
    fault: str
    advice: str
    """The flag to give on a command line."""
    orientation: Orientation

    def __str__(self) -> str:
        return f"{self.fault} {self.advice}"


class Reorienter:
    """Applies the settings to one file or stream, so that people end up facing the sensor.

    `axes` comes first, and says where x, y and z point. `upside_down` negates y, and x too, as a
    picture's axes need. `mirror` negates x, and swaps the left joints with the right. Each skips
    its second step if that would put the right shoulder and hip on the body's left.
    """

    def __init__(self, *, mirror: bool, upside_down: bool, axes: str) -> None:
        self._mirror, self._upside_down = mirror, upside_down
        self._turn = _turner(axes)
        self._rightwards = 0.0
        self._seen = np.zeros(N_JOINTS, dtype=np.bool_)
        self._signs = np.ones(3)
        self.swaps_sides = False

    def points(self, points: Floats) -> Floats:
        """Mend points of shape (n_bodies, 25, 3), and note in `swaps_sides` what was done."""
        points = self._turn(points)
        self._rightwards += float(np.nansum(points[:, _RIGHT, 0] - points[:, _LEFT, 0]))
        self._seen |= ~np.isnan(points[..., 0]).all(axis=0)
        turns_x = self._upside_down and self._rightwards <= 0
        is_crossed = self._rightwards < 0 and not turns_x
        # A lone point, such as a mouse, was not given its side by the picture.
        self.swaps_sides = self._mirror and not is_crossed and int(self._seen.sum()) > 1
        signs = (-1 if turns_x != self._mirror else 1, -1 if self._upside_down else 1, 1)
        self._signs = np.array(signs)
        return (points[:, OPPOSITES] if self.swaps_sides else points) * self._signs

    def fingers(self, fingers: Floats | None) -> Floats | None:
        """Mend fingers of shape (..., 2, 21, 3) as the last points were."""
        if fingers is None:
            return None
        fingers = self._turn(fingers)
        return (fingers[..., ::-1, :, :] if self.swaps_sides else fingers) * self._signs

    def frame(self, frame: Frame) -> Frame:
        return Frame(frame.time, tuple(map(self._body, frame.bodies)))

    def _body(self, body: Body) -> Body:
        points = self.points(body.points[np.newaxis])[0]
        body = replace(body, points=points, fingers=self.fingers(body.fingers))
        if not self.swaps_sides:
            return body
        inferred = frozenset(OPPOSITES[joint] for joint in body.inferred)
        return replace(body, hands=(body.hands[1], body.hands[0]), inferred=inferred)


def _turner(axes: str) -> Callable[[Floats], Floats]:
    matrix = axes_matrix(axes)
    order, signs = np.abs(matrix).argmax(axis=0), matrix.sum(axis=0)
    return lambda points: points[..., order] * signs


def warn_of_axes(movements: Sequence[Floats], file: str, orientation: Orientation) -> None:
    """One warning for all that was read under a name. Each movement is (n_bodies, 25, 3)."""
    samples = [points[:: 1 + len(points) * len(movements) // _N_SAMPLES] for points in movements]
    _warn(axes_shown(np.concatenate(samples)), file, orientation)


class AxesWatch:
    """Warns once of a live source whose first people show wrong axes.

    One check is not enough: someone may be bending over to set the sensor up.
    """

    def __init__(self, orientation: Orientation) -> None:
        self._orientation = orientation
        self._bodies: list[Floats] = []
        self._results: list[str] = []
        self._is_done = False

    def see(self, frame: Frame) -> None:
        if self._is_done:
            return
        self._bodies += [body.points for body in frame.bodies if body.rig.kind != "numbers"]
        if len(self._bodies) >= _BODIES_A_CHECK:
            self._results.append(shown := axes_shown(np.array(self._bodies)))
            self._bodies = []
            is_clear = 3 * self._results.count(shown) >= 2 * max(len(self._results), 3)
            if is_clear:
                _warn(shown, "", self._orientation)
            self._is_done = len(self._results) == _N_CHECKS or (is_clear and shown != KINECT_AXES)


def _warn(shown: str, file: str, orientation: Orientation) -> None:
    if mend := mend_for(shown, orientation, file):
        log.warning(str(mend), extra={"mend": mend})


def mend_for(shown: str, orientation: Orientation, file: str = "") -> Mend | None:
    """`shown` is where the axes still point after `orientation` has been applied."""
    if shown == KINECT_AXES:
        return None
    matrix, mend = axes_matrix(shown), AS_GIVEN | {"mirror": orientation["mirror"]}
    if matrix[1, 1] < 0:
        fault = "is upside down: its y axis runs down, as in a picture"
    elif matrix[1, 1] == 0:
        fault = "is on its side, as from a turned sensor, unless the person is lying down"
    else:
        fault = "is the wrong way round: its x or z axis is reversed, or they have changed places"
    if orientation["upside_down"] and not orientation["axes"] and matrix[1, 1] < 0:
        advice = "The upside-down setting has turned it so. Switch it off."
    elif orientation["upside_down"] or orientation["axes"]:
        advice = f"Leave out {'--axes' if orientation['axes'] else '--upside-down'}."
        mend["upside_down"] = orientation["upside_down"] and bool(orientation["axes"])
    elif matrix[1, 1] < 0 < matrix[2, 2]:
        advice, mend["upside_down"] = "To mend it, give --upside-down", True
    else:
        mend["axes"] = axes_words(_FLIP_X @ matrix @ _FLIP_X if mend["mirror"] else matrix)
        advice = f"To mend it, give --axes {mend['axes']}"
    fault = f"{file}: the body {fault}." if file else f"The body {fault}."
    return Mend(file, fault, advice, mend)
