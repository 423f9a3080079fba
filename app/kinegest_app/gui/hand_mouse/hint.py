"""A line above every window that says why a raised hand does not take the pointer."""

from PySide6.QtGui import QGuiApplication

from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.widgets.floating import Floating
from kinegest_app.gui.widgets.text import PlainLabel

FROM_TOP_PX = 48


class Hint(Floating):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Advice on pointing")
        self.label = PlainLabel(role="title")
        hbox(self.label, on=self, margins=(18, 10, 18, 10))

    def say(self, text: str) -> None:
        """With no text, it hides."""
        if not text:
            self.hide()
        elif text != self.label.text() or self.isHidden():
            self.label.setText(text)
            self.adjustSize()
            room = QGuiApplication.primaryScreen().availableGeometry()
            self.move(room.center().x() - self.width() // 2, room.top() + FROM_TOP_PX)
            self.show_on_top()
