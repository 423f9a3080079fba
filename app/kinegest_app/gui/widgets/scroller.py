"""Scrolling as a last resort, so that nothing pushes the window past the screen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from kinegest_app.gui.widgets.boxes import vbox


class Scroller(QScrollArea):
    """Its content shrinks as far as it can before it scrolls."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(_Shrinking(content))


class _Shrinking(QWidget):
    def __init__(self, content: QWidget) -> None:
        super().__init__()
        vbox(content, on=self, margins=0)

    def heightForWidth(self, width: int) -> int:
        # With wrapped text inside, Qt would scroll as soon as the preferred height does not fit.
        return self.minimumSizeHint().height()
