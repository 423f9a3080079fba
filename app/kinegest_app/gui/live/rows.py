"""A scrolling column of widgets, with something to say when it is empty."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QVBoxLayout, QWidget


class Rows(QStackedWidget):
    def __init__(self, when_empty: QWidget) -> None:
        super().__init__()
        self.rows: list[QWidget] = []
        content = QWidget()
        self._column = QVBoxLayout(content)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(2)
        self._column.addStretch()
        scroller = QScrollArea(widgetResizable=True)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(content)
        self.addWidget(when_empty)
        self.addWidget(scroller)

    def show_rows(self, rows: Sequence[QWidget]) -> None:
        """Rows that are shown already must keep their order. Those left out are deleted."""
        for row in self.rows:
            if row not in rows:
                self._column.removeWidget(row)
                row.hide()
                row.deleteLater()
        for index, row in enumerate(rows):
            if row not in self.rows:
                self._column.insertWidget(index, row)
        self.rows = list(rows)
        self.setCurrentIndex(bool(rows))
