"""What the sensor sees, as in a mirror and up to its edges: the picture, if any, and the person."""

import time
from collections import deque

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from kinegest.skeleton import PALMS, Floats, Joint
from kinegest.sources.camera_view import CameraView, camera_view
from kinegest_app.gui.theme import DARK, colours, round_pen
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state import fingers
from kinegest_app.state.figure import LIMBS
from kinegest_app.state.framing import USUAL_FIELD_DEGREES, Framing, framing_of
from kinegest_app.state.preferences import PICTURE
from kinegest_app.state.status import is_noticed

REFRESH_MS = 33
TRAIL_S = 0.8
CORNER_PX = 10
HAND_COLOURS = DARK.left_hand, DARK.right_hand
"""The view is dark in either theme, as a camera's picture may be."""


class SensorView(QWidget):
    """The picture is asked for only while this is on show, and goes nowhere but the screen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.picture: CameraView | None = None
        self.framing = framing_of(None, USUAL_FIELD_DEGREES)
        self.noticed = False
        self._palms: deque[tuple[float, Floats]] = deque()
        self._shown: object = None
        self.setMinimumSize(160, 80)
        self.setAccessibleName("What the sensor sees")
        every(REFRESH_MS, self._refresh, self)

    def paintEvent(self, event: QPaintEvent) -> None:
        room = QRectF(self.rect()).adjusted(3, 3, -3, -3)
        size = QSizeF(self.framing.aspect, 1).scaled(
            room.size(), Qt.AspectRatioMode.KeepAspectRatio
        )
        view = QRectF(QPointF(), size)
        view.moveCenter(room.center())
        outline = QPainterPath()
        outline.addRoundedRect(view, CORNER_PX, CORNER_PX)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(outline)
            painter.fillRect(view, QColor(DARK.window))
            if self.picture is not None:
                height, width, _ = self.picture.pixels.shape
                rgb = (
                    self.picture.pixels.data,
                    width,
                    height,
                    3 * width,
                    QImage.Format.Format_RGB888,
                )
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(view, QImage(*rgb))
            self._paint_person(painter, view)
            self._paint_crowded_edges(painter, view)
            painter.setClipping(False)
            edge = (colours().good, 4) if self.noticed else (colours().muted, 2)
            painter.strokePath(outline, round_pen(*edge))

    def _refresh(self) -> None:
        workspace = self._workspace
        if not self.isVisible() or self.window().isMinimized():
            self.picture = None
            return
        step, wanted = workspace.view.step, workspace.preferences.get(PICTURE, True)
        self.picture = picture = camera_view(workspace.source) if wanted else None
        if (shown := (id(step), picture)) == self._shown:
            return
        self._shown = shown
        if picture is None:
            field = getattr(workspace.source, "field_of_view", None) or USUAL_FIELD_DEGREES
            self.framing = framing_of(None if step is None else step.body, field)
        else:
            height, width, _ = picture.pixels.shape
            self.framing = Framing(picture.joints, picture.fingers, width / height)
        self.noticed = step is not None and is_noticed(step)
        self._palms.append((now := time.monotonic(), self.framing.joints[PALMS]))
        while self._palms[0][0] < now - TRAIL_S:
            self._palms.popleft()
        self.update()

    def _paint_person(self, painter: QPainter, view: QRectF) -> None:
        def placed(shares: Floats) -> Floats:
            return shares * view.size().toTuple() + view.topLeft().toTuple()

        width = max(view.height() / 130, 2)
        joints = placed(self.framing.joints)
        _paint_lines(painter, joints[LIMBS], round_pen(DARK.text, width, 0.85))
        if self.picture is None:
            neck = np.linalg.norm(joints[Joint.HEAD] - joints[Joint.SPINE_SHOULDER])
            _paint_dot(painter, joints[Joint.HEAD], DARK.text, np.nan_to_num(0.8 * neck, nan=40))
        for side, colour in enumerate(HAND_COLOURS):
            trail = placed(np.array([palms[side] for _, palms in self._palms]).reshape(-1, 2))
            for age in range(1, len(trail)):
                pen = round_pen(colour, 2 * width, 0.7 * age / len(trail))
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
                _paint_lines(painter, trail[np.newaxis, age - 1 : age + 1], pen)
            _paint_dot(painter, joints[PALMS[side]], colour, 3.5 * width)
        for hand, colour in zip(placed(self.framing.fingers), HAND_COLOURS, strict=False):
            pen = round_pen(DARK.good if self.noticed else colour, width)
            _paint_lines(painter, hand[fingers.BONES], pen)

    def _paint_crowded_edges(self, painter: QPainter, view: QRectF) -> None:
        corners = [view.bottomLeft(), view.topLeft(), view.topRight(), view.bottomRight()]
        painter.setPen(round_pen(DARK.warning, 18, 0.8))
        for index, is_crowded in enumerate(self.framing.crowded_edges):
            if is_crowded:
                painter.drawLine(corners[index], corners[(index + 1) % 4])


def _paint_lines(painter: QPainter, ends: Floats, pen: QPen) -> None:
    """`ends` has shape (n, 2, 2). A line with an end that is not seen is left out."""
    painter.setPen(pen)
    for line in ends[~np.isnan(ends).any(axis=(1, 2))].reshape(-1, 4).tolist():
        painter.drawLine(QLineF(*line))


def _paint_dot(painter: QPainter, centre: Floats, colour: str, diameter_px: float) -> None:
    if not np.isnan(centre).any():
        painter.setPen(round_pen(colour, diameter_px))
        painter.drawPoint(QPointF(*centre))
