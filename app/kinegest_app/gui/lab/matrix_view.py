"""A confusion matrix that fits any size, whose cells can be clicked."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from kinegest.gesture import shown_name
from kinegest_app.gui.theme import colours, faded
from kinegest_app.gui.widgets.text import plain_tooltip

LARGEST_CELL = 52
SMALLEST_NAMED_CELL = 7
"""Below this many pixels, rows and columns lose their names."""
SMALLEST_COUNTED_CELL = 15
"""Below this many pixels, cells lose their counts."""
LEGEND_HEIGHT = 20
NAME_SHARE = 0.27
GAP = 5
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class MatrixView(QWidget):
    clicked = Signal(str, str)
    """The gesture that was shown, and what it was named."""

    def __init__(self) -> None:
        super().__init__()
        self._labels: Sequence[str] = ()
        self._counts = np.zeros((0, 0), np.intp)
        self._marked: tuple[int, int] | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(160, 160)
        self.setAccessibleName("Confusion matrix")

    def show_matrix(self, labels: Sequence[str], counts: NDArray[np.intp]) -> None:
        self._labels, self._counts, self._marked = labels, counts, None
        self.update()

    def mark(self, shown: str, named: str) -> None:
        self._marked = self._labels.index(shown), self._labels.index(named)
        self.update()

    def cell(self, row: int, column: int) -> QRectF:
        grid = self._grid()
        side = grid.width() / len(self._labels)
        return QRectF(grid.left() + column * side, grid.top() + row * side, side, side)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if place := self._place(event.position()):
            self.clicked.emit(*(self._labels[index] for index in place))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        tooltip, is_mistake = "", False
        if place := self._place(event.position()):
            shown, named = (shown_name(self._labels[index]) for index in place)
            count, tests = self._counts[place], self._counts[place[0]].sum()
            tooltip = plain_tooltip(f"“{shown}” named “{named}” in {count} of {tests} tests")
            is_mistake = bool(count) and shown != named
        self.setToolTip(tooltip)
        shapes = Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if is_mistake else shapes.ArrowCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._labels:
            return
        theme, grid, side = colours(), self._grid(), self.cell(0, 0).width()
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.muted))
            legend = QRectF(0, 0, self.width(), LEGEND_HEIGHT)
            painter.drawText(legend, _LEFT, "Rows: shown. Columns: named as.")
            painter.fillRect(grid, QColor(theme.surface))
            font = painter.font()
            font.setPixelSize(int(np.clip(side, 1, 12)))
            painter.setFont(font)
            if side >= SMALLEST_NAMED_CELL:
                self._paint_names(painter, grid)
            self._paint_cells(painter, counted=side >= SMALLEST_COUNTED_CELL)
            if self._marked:
                painter.setPen(QPen(QColor(theme.text), 2))
                painter.drawRect(self.cell(*self._marked))

    def _paint_names(self, painter: QPainter, grid: QRectF) -> None:
        beside, above = grid.left() - GAP, grid.top() - LEGEND_HEIGHT - GAP
        metrics, cut = painter.fontMetrics(), Qt.TextElideMode.ElideMiddle
        for index, label in enumerate(self._labels):
            cell, name = self.cell(index, index), " ".join(shown_name(label).split())
            place = QRectF(0, cell.center().y() - 10, beside, 20)
            painter.drawText(place, _RIGHT, metrics.elidedText(name, cut, int(beside)))
            painter.save()
            painter.translate(cell.center().x(), grid.top() - GAP)
            painter.rotate(-90)
            place = QRectF(0, -10, above, 20)
            painter.drawText(place, _LEFT, metrics.elidedText(name, cut, int(above)))
            painter.restore()

    def _paint_cells(self, painter: QPainter, counted: bool) -> None:
        theme, tests = colours(), self._counts.sum(axis=1)
        painter.setPen(QColor(theme.text))
        for row, column in np.argwhere(self._counts).tolist():
            count, cell = self._counts[row, column], self.cell(row, column)
            colour = theme.accent if row == column else theme.danger
            painter.fillRect(cell, faded(colour, 0.25 + 0.35 * count / tests[row]))
            if counted and painter.fontMetrics().horizontalAdvance(str(count)) < cell.width():
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, str(count))

    def _grid(self) -> QRectF:
        widest = max(map(self.fontMetrics().horizontalAdvance, self._labels)) + 2 * GAP
        left = min(widest, NAME_SHARE * self.width())
        top = LEGEND_HEIGHT + min(widest, NAME_SHARE * self.height())
        side = min(self.width() - left, self.height() - top, LARGEST_CELL * len(self._labels)) - 2
        return QRectF(left, top, side, side)

    def _place(self, point: QPointF) -> tuple[int, int] | None:
        if not self._labels:
            return None
        offset, side = point - self._grid().topLeft(), self.cell(0, 0).width()
        place = int(offset.y() // side), int(offset.x() // side)
        return place if all(0 <= index < len(self._labels) for index in place) else None
