"""The ring that fills round the desktop's pointer until it clicks."""

from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QRegion

from kinegest_app.gui.hand_mouse.panel import pointer_point
from kinegest_app.gui.theme import colours
from kinegest_app.gui.widgets.floating import Floating
from kinegest_app.gui.widgets.reading_view import draw_ring

SIZE_PX, WIDTH_PX = 56, 7
SHOWN_FROM = 0.2
"""A hand that only slows down shows no ring."""


class Ring(Floating):
    def __init__(self) -> None:
        super().__init__()
        self.share = 0.0
        self.setAccessibleName("Dwell click")
        self.setFixedSize(SIZE_PX, SIZE_PX)
        # A real hole, so that the click passes and no compositor is needed.
        whole, round_ = QRect(0, 0, SIZE_PX, SIZE_PX), QRegion.RegionType.Ellipse
        hole = whole.adjusted(WIDTH_PX, WIDTH_PX, -WIDTH_PX, -WIDTH_PX)
        self.setMask(QRegion(whole, round_).subtracted(QRegion(hole, round_)))

    def fill(self, share: float) -> None:
        self.share = share
        if SHOWN_FROM <= share < 1:
            self.move(pointer_point() - QPoint(SIZE_PX // 2, SIZE_PX // 2))
            self.show_on_top()
            self.update()
        else:
            self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().window))
            draw_ring(painter, QRectF(self.rect()), self.share, 3 * WIDTH_PX)
