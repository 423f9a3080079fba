"""The best score of each frame against the threshold, with detections named. Drag to choose."""

from itertools import groupby

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from kinegest.events import Detection
from kinegest.gesture import shown_name
from kinegest.history import Moment
from kinegest.session.reports import Sighting
from kinegest_app.gui.theme import colours, faded, gesture_colour
from kinegest_app.gui.widgets.meter import THRESHOLD
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.timeline import Timeline

REFRESH_MS = 66
HEIGHT_PX = 72
NAMES_PX = 18
"""The band at the top in which detections are named."""
MAX_NAME_PX = 170
KEYS = "Left and Right choose a stretch and move it. With Shift they move its end."
ARROWS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class ScorePlot(QWidget):
    stretch_chosen = Signal(object)
    """The take in the chosen stretch, or None when the choice is dropped."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.timeline = Timeline(workspace.history)
        self._pressed_at = 0.0
        self.setFixedHeight(HEIGHT_PX)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.setAccessibleName("Timeline of matches")
        self.setAccessibleDescription(KEYS)
        self.setToolTip(KEYS)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        workspace.sighted.connect(self._mark)
        workspace.renamed.connect(self.timeline.rename)
        workspace.source_changed.connect(self.drop_choice)
        every(REFRESH_MS, self._refresh, self)

    def drop_choice(self) -> None:
        if self.timeline.stretch is not None:
            self.timeline.stretch = None
            self.stretch_chosen.emit(None)
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().x() / self.width()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.timeline.choose(self._pressed_at, event.position().x() / self.width())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if (take := self.timeline.chosen_take()) is None:
            self.drop_choice()
        else:
            self.stretch_chosen.emit(take)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ARROWS:
            super().keyPressEvent(event)
            return
        only_end = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.timeline.nudge(ARROWS[event.key()], only_end)
        self.stretch_chosen.emit(self.timeline.chosen_take())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        with QPainter(self) as painter:
            painter.fillRect(0, NAMES_PX, self.width(), HEIGHT_PX, QColor(theme.raised))
            self._paint_scores(painter)
            painter.setPen(QPen(QColor(theme.muted), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(0, _y_of(THRESHOLD), self.width(), _y_of(THRESHOLD)))
            painter.drawText(QPointF(6, _y_of(THRESHOLD) - 5), "close enough")
            self._paint_marks(painter)
            if self.hasFocus():
                painter.setPen(QColor(theme.accent))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.rect().adjusted(0, NAMES_PX, -1, -1))
            if self.timeline.stretch is not None:
                left, right = (place * self.width() for place in self.timeline.stretch)
                painter.setPen(QColor(theme.accent))
                painter.setBrush(faded(theme.accent, 0.25))
                painter.drawRect(QRectF(left, NAMES_PX, right - left, HEIGHT_PX - NAMES_PX - 1))

    def _mark(self, sighting: Sighting) -> None:
        if isinstance(sighting.event, Detection):
            self.timeline.mark(sighting.event)

    def _refresh(self) -> None:
        if self.isVisible() and self.timeline.refresh():
            self.update()

    def _x_of(self, time: float) -> float:
        return self.timeline.place_of(time) * self.width()

    def _paint_scores(self, painter: QPainter) -> None:
        model = self._workspace.model
        labels = [] if model is None else list(model.labels)
        painter.setPen(Qt.PenStyle.NoPen)
        previous: list[QPointF] = []
        for best, run in groupby(self.timeline.moments, key=_best_match):
            top = previous + [QPointF(self._x_of(m.time), _y_of(m.confidence)) for m in run]
            previous = top[-1:]
            if best in labels:
                painter.setBrush(faded(gesture_colour(labels.index(best)), 0.8))
                base = [QPointF(top[-1].x(), HEIGHT_PX), QPointF(top[0].x(), HEIGHT_PX)]
                painter.drawPolygon(top + base)

    def _paint_marks(self, painter: QPainter) -> None:
        """Each name ends at its mark, and has the room back to the mark before."""
        painter.setPen(QColor(colours().text))
        left = 0.0
        for detection in self.timeline.marks:
            x = self._x_of(detection.time)
            painter.drawLine(QLineF(x, 2, x, HEIGHT_PX))
            room = QRectF(left, 0, max(x - left - 4, 0), NAMES_PX - 2)
            name = self.fontMetrics().elidedText(
                " ".join(shown_name(detection.label).split()),
                Qt.TextElideMode.ElideRight,
                min(int(room.width()), MAX_NAME_PX),
            )
            painter.drawText(room, Qt.AlignmentFlag.AlignRight, name)
            left = x + 4


def _best_match(moment: Moment) -> str | None:
    return moment.best if moment.confidence else None


def _y_of(confidence: float) -> float:
    return HEIGHT_PX - confidence * (HEIGHT_PX - NAMES_PX)
