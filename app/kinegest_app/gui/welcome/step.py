"""What the welcome's steps share: a heading, and large buttons to choose with."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from kinegest_app.gui.theme import ASSETS
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace

ICON_PX = 52
TILE_SIZE = QSize(190, 176)


class Step(QWidget):
    """`onward` is the caption of the main button, which a step that is left by a choice lacks."""

    finished = Signal()
    onward = ""

    def __init__(self, workspace: Workspace, title: str = "", lead: str = "") -> None:
        super().__init__()
        self.workspace = workspace
        self.title, self.lead = PlainLabel(title, "title"), PlainLabel(lead, "lead", wrap=True)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(4)
        for label in (self.title, self.lead):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self.body.addWidget(label)
        self.body.addSpacing(6)

    def go_on(self) -> None:
        """What the main button does."""
        self.finished.emit()


class Tile(QPushButton):
    """`icon` names a file among the assets."""

    def __init__(self, icon: str, title: str, note: str, on_click: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(title)
        self.setAccessibleDescription(note)
        self.setAutoDefault(True)
        self.setMinimumWidth(120)
        self.setMaximumWidth(TILE_SIZE.width())
        self.clicked.connect(lambda: on_click())
        picture = QLabel(pixmap=QIcon(str(ASSETS / f"{icon}.svg")).pixmap(ICON_PX))
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 20, 8, 4)
        column.setSpacing(8)
        labels = PlainLabel(title, "heading", wrap=True), PlainLabel(note, "muted", wrap=True)
        for label in (picture, *labels):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            column.addWidget(label)
        column.addStretch()

    def sizeHint(self) -> QSize:
        return TILE_SIZE

    def hasHeightForWidth(self) -> bool:
        return False


def centre(row: QBoxLayout, widgets: list[Tile]) -> None:
    row.setSpacing(12)
    row.addStretch()
    for widget in widgets:
        row.addWidget(widget, 100)
    row.addStretch()
