"""A tall bar that follows the movement, with a line at the least depth."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from kinegest_app.gui.theme import colours

WIDTH_PX = 84
OVERHANG_PX = 10
HEAD_ROOM = 1.1
"""The bar's top, beside the taught depth or the least depth, whichever is more."""


class DepthBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.value, self._least = 0.0, 1.0
        self.setFixedWidth(WIDTH_PX)
        self.setAccessibleName("Depth of the movement")

    def show_depth(self, depth: float, least: float) -> None:
        if (round(depth, 2), least) != (self.value, self._least):
            self.value, self._least = round(depth, 2), least
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, height = colours(), self.height()
        px_per_depth = height / (HEAD_ROOM * max(self._least, 1.0))
        fill = theme.good if self.value >= self._least else theme.accent
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, tall in ((theme.border, height), (fill, self.value * px_per_depth)):
                tall = min(tall, height)
                bar = QRectF(OVERHANG_PX, height - tall, self.width() - 2 * OVERHANG_PX, tall)
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(bar, 10, 10)
            line = QRectF(0, height - self._least * px_per_depth - 3, self.width(), 6)
            painter.setBrush(QColor(theme.text))
            painter.drawRoundedRect(line, 3, 3)
