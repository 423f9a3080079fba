"""Live values on the screen: a bar or a small screen for each, and the ring of a dwell click."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from kinegest.control.following.follow import Follow, Reading
from kinegest.values.aim import Aim
from kinegest.values.values import Taught
from kinegest_app.gui.theme import colours
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preview import Preview

REFRESH_MS = 33
BAR_PX, NUMBER_PX, SCREEN_RATIO = 10, 38, 16 / 9


class LiveReadings(QObject):
    """Measures the follows that `wanted` gives, for as long as its widget is on show.

    A `stand_in` takes the place of the workspace's model.
    """

    measured = Signal(object)
    """A dict of each follow that has a reading now, and that reading."""

    def __init__(
        self, widget: QWidget, workspace: Workspace, wanted: Callable[[], Iterable[Follow]]
    ) -> None:
        super().__init__(widget)
        self._workspace, self._wanted = workspace, wanted
        self.stand_in: Taught | None = None
        self._preview = Preview(workspace.in_view)
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self._measure)
        widget.installEventFilter(self)

    @property
    def pointer_hint(self) -> str:
        """Why a raised hand does not take the pointer, if one does not."""
        return self._preview.pointer_hint

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._preview.watch(self._wanted(), self.stand_in or self._workspace.model)
            self._workspace.add_listener(self._preview)
            self._timer.start()
        elif event.type() == QEvent.Type.Hide:
            self._workspace.remove_listener(self._preview)
            self._timer.stop()
        return False

    def _measure(self) -> None:
        self._preview.watch(self._wanted(), self.stand_in or self._workspace.model)
        self.measured.emit(self._preview.readings(self._workspace.source, self._workspace.view))


class ReadingView(QWidget):
    """A bar with its number or, for the pointer, a small screen with a dot."""

    def __init__(self, name: str, is_pointer: bool = False, height_px: int = 44) -> None:
        super().__init__()
        self.reading: Reading | None = None
        self.is_pointer = is_pointer
        self.setFixedHeight(height_px)
        self.setMinimumWidth(round(height_px * SCREEN_RATIO))
        self.setAccessibleName(f"Live value of {name}")

    def show_reading(self, reading: Reading | None) -> None:
        if isinstance(reading, float):
            reading = round(reading, 2)
        if reading != self.reading:
            self.reading = reading
            self.setAccessibleDescription(self._words())
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            (self._paint_screen if self.is_pointer else self._paint_bar)(painter)

    def _words(self) -> str:
        if isinstance(self.reading, Aim):
            return f"{self.reading.x:.1f} across, {self.reading.y:.1f} up"
        return "–" if self.reading is None else f"{self.reading:.2f}"

    def _paint_bar(self, painter: QPainter) -> None:
        theme, value = colours(), self.reading if isinstance(self.reading, float) else 0.0
        painter.setPen(QColor(theme.muted if self.reading is None else theme.text))
        flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(self.rect(), flags, self._words())
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, share in ((theme.border, 1.0), (theme.accent, value)):
            painter.setBrush(QColor(colour))
            bar = QRectF(
                0, (self.height() - BAR_PX) / 2, (self.width() - NUMBER_PX) * share, BAR_PX
            )
            painter.drawRoundedRect(bar, BAR_PX / 2, BAR_PX / 2)

    def _paint_screen(self, painter: QPainter) -> None:
        theme, aim = colours(), self.reading
        screen = QRectF(1, 1, self.height() * SCREEN_RATIO - 2, self.height() - 2)
        painter.setPen(QColor(theme.muted))
        painter.setBrush(QColor(theme.window))
        painter.drawRoundedRect(screen, 3, 3)
        if not isinstance(aim, Aim):
            painter.drawText(screen, Qt.AlignmentFlag.AlignCenter, "no pointer")
            return
        inner = screen.adjusted(4, 4, -4, -4)
        dot = QPointF(inner.left() + aim.x * inner.width(), inner.bottom() - aim.y * inner.height())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.good if aim.pressed else theme.accent))
        painter.drawEllipse(dot, 7 if aim.pressed else 4, 7 if aim.pressed else 4)
        draw_ring(painter, QRectF(dot.x() - 8, dot.y() - 8, 16, 16), aim.dwell, 2)


def draw_ring(painter: QPainter, box: QRectF, share: float, width_px: float) -> None:
    painter.setPen(QPen(QColor(colours().good), width_px, c=Qt.PenCapStyle.FlatCap))
    painter.drawArc(box, 90 * 16, round(-360 * 16 * share))
