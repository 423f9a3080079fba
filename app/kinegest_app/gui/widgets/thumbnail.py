"""A small picture of a take: a dot where it starts and an arrowhead where it ends."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from kinegest.skeleton import Take
from kinegest_app.gui.theme import colours, round_pen
from kinegest_app.state.figure import FINGERS, ink_of
from kinegest_app.state.sketch import Sketch, sketch_of

MARGIN = 0.18
ARROW_BASE = -5
"""The arrowhead points from this point of the path to its last."""


class TrailThumbnail(QWidget):
    def __init__(self, take: Take | None = None, size: int = 64) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.set_take(take)

    def set_take(self, take: Take | None) -> None:
        self._sketch = Sketch({}, []) if take is None else sketch_of(take)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _paint(painter, self._sketch, self.width())


def trail_pixmap(take: Take, size: int) -> QPixmap:
    ratio = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    pixmap = QPixmap(round(size * ratio), round(size * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        _paint(painter, sketch_of(take), size)
    return pixmap


def _paint(painter: QPainter, sketch: Sketch, size: int) -> None:
    theme = colours()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.raised))
    painter.drawRoundedRect(QRectF(0, 0, size, size), 8, 8)
    painter.translate(size * MARGIN, size * MARGIN)
    inner = size * (1 - 2 * MARGIN)
    width = math.sqrt(size) / 3.2
    painter.setPen(round_pen(theme.text, width * (0.5 if sketch.trails else 0.7)))
    for bone in sketch.bones:
        painter.drawLine(QLineF(*(bone * inner).ravel()))
    if any(joint in FINGERS for joint in sketch.trails):
        width *= 0.7
    for joint, path in sketch.trails.items():
        colour = getattr(theme, ink_of(joint))
        points = [QPointF(x, y) for x, y in (path * inner).tolist()]
        painter.setPen(round_pen(colour, width))
        painter.setBrush(QColor(colour))
        painter.drawPolyline(points)
        painter.drawEllipse(points[0], width * 0.8, width * 0.8)
        back = QLineF(points[-1], points[ARROW_BASE]).angle()
        for turn in (-32, 32):
            painter.drawLine(QLineF.fromPolar(width * 3, back + turn).translated(points[-1]))
