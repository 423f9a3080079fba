"""Buttons, cards and prompts in the app's style."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QInputDialog, QLabel, QPushButton, QVBoxLayout, QWidget

from kinegest_app.gui.widgets.text import menu_text


def button(text: str, on_click: Callable[[], object], role: str = "normal") -> QPushButton:
    """Roles are normal, primary, danger and flat."""
    result = QPushButton(menu_text(text))
    result.setProperty("role", role)
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    result.clicked.connect(lambda: on_click())
    return result


class Card(QFrame):
    """A rounded panel. Its content goes into `body`."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(14, 12, 14, 12)
        self.body.setSpacing(8)


def ask_name(parent: QWidget, title: str, prompt: str, text: str = "") -> str | None:
    """Ask for one line of text. None means cancelled or left blank."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.setTextValue(text)
    for label in dialog.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
    dialog.resize(400, dialog.sizeHint().height())
    accepted = dialog.exec()
    answer = dialog.textValue().strip()
    dialog.deleteLater()
    return answer if accepted and answer else None
