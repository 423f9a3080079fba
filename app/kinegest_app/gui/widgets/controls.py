"""Buttons, cards and prompts in the app's style."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFileDialog,
    QFrame,
    QInputDialog,
    QLabel,
    QMenu,
    QMessageBox,
    QPushButton,
    QStyle,
    QStyleOptionButton,
    QVBoxLayout,
    QWidget,
)

from kinegest_app.gui.widgets.text import menu_text, shortened

MAX_MENU_CHARACTERS = 60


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


class _ElidedButton(QPushButton):
    """Where its text would run under the arrow, "Profile: talk" becomes "talk", or less."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        if (lacking_px := self.sizeHint().width() - self.width()) > 0:
            room_px = self.fontMetrics().horizontalAdvance(self.text()) - lacking_px
            option.text = self.fontMetrics().elidedText(
                self.text().split(": ", 1)[-1], Qt.TextElideMode.ElideRight, room_px
            )
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)


def menu_button(text: str, fill: Callable[[QMenu], object], role: str = "menu") -> QPushButton:
    """A button whose menu is filled afresh each time that it opens."""
    result = _ElidedButton(menu_text(text))
    result.setProperty("role", role)
    menu = QMenu(result)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    result.setMenu(menu)
    return result


def add_choice(
    menu: QMenu, text: str, on_pick: Callable[[], object], checked: bool | None = None
) -> QAction:
    action = menu.addAction(menu_text(shortened(text, MAX_MENU_CHARACTERS)))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: on_pick())
    return action


def show_message(parent: QWidget | None, title: str, text: str) -> None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
    box.deleteLater()


def ask_file(
    parent: QWidget, title: str, kinds: str, suggestion: Path | None = None
) -> Path | None:
    """Ask for a file to open or, given a `suggestion`, for one to write."""
    dialog = QFileDialog(parent, title, filter=f"{kinds};;All files (*)")
    if suggestion is None:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    else:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suggestion.suffix)
        dialog.selectFile(str(suggestion))
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
