"""Labels that show any text as text, whatever markup it resembles."""

import html

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from kinegest_app.gui.theme import colours

MIN_BIG_PX = 14
MAX_BIG_PX = 220


def plain_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so give it HTML that spells out `text`."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def menu_text(text: str) -> str:
    """`text` for a button, menu or tab, where & and a tab would otherwise mark a shortcut."""
    return " ".join(text.replace("&", "&&").split())


def shortened(text: str, n_characters: int) -> str:
    return text if len(text) <= n_characters else f"{text[: n_characters - 1]}…"


def restyle(widget: QWidget, name: str, value: str) -> None:
    """Set a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


class PlainLabel(QLabel):
    """Roles are title, heading, lead, strong, badge, body, muted, good, warning and danger."""

    def __init__(self, text: str = "", role: str = "body", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.setProperty("role", role)

    def set_role(self, role: str) -> None:
        restyle(self, "role", role)

    def say(self, text: str, role: str) -> None:
        self.setText(text)
        self.set_role(role)


class ElidedLabel(PlainLabel):
    """One line that is cut short rather than widen its layout."""

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tooltip(text) if text else "")

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self._line()) + 2, metrics.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(
            self._line(), Qt.TextElideMode.ElideRight, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)

    def _line(self) -> str:
        return " ".join(self.text().split())


class BigLabel(PlainLabel):
    """Text as large as its space allows, to be read from across the room."""

    _FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap

    def __init__(self, text: str = "", role: str = "body") -> None:
        super().__init__(text, role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(56)

    def setFixedHeight(self, height_px: int) -> None:
        # A layout would otherwise still give it no room.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        super().setFixedHeight(height_px)

    def fitted_font(self) -> QFont:
        font = QFont(self.font())
        font.setWeight(QFont.Weight.Bold)
        room = self.contentsRect()
        size = max(min(room.height(), MAX_BIG_PX), MIN_BIG_PX)
        while True:
            font.setPixelSize(size)
            if size <= MIN_BIG_PX or self._fits(font, room):
                return font
            size = int(size * 0.92)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        with QPainter(self) as painter:
            painter.setFont(self.fitted_font())
            painter.setPen(QColor(getattr(theme, self.property("role"), theme.text)))
            painter.drawText(self.contentsRect(), self._FLAGS, self.text())

    def _fits(self, font: QFont, room: QRect) -> bool:
        needed = QFontMetrics(font).boundingRect(room, self._FLAGS, self.text())
        return needed.width() <= room.width() and needed.height() <= room.height()
