"""A classifier's mistakes. Choosing one shows the two trails."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from kinegest.gesture import shown_name
from kinegest_app.gui.lab.matrix_view import MatrixView
from kinegest_app.gui.widgets.boxes import hbox, vbox
from kinegest_app.gui.widgets.empty_state import EmptyState
from kinegest_app.gui.widgets.text import ElidedLabel
from kinegest_app.gui.widgets.text_table import TextTable
from kinegest_app.gui.widgets.thumbnail import TrailThumbnail

if TYPE_CHECKING:
    from kinegest.lab.evaluation.results import ClassifierResult, Confusion

TRAIL_SIZE = 104
MISTAKES_WIDTH = 320


class ConfusionsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._result: ClassifierResult | None = None
        self._confusions: list[Confusion] = []
        self.matrix = MatrixView()
        self.matrix.clicked.connect(self._choose)
        self.table = TextTable("Mistakes")
        self.table.setMinimumHeight(90)
        self.table.itemSelectionChanged.connect(self._show_trails)
        self.trails = [TrailThumbnail(size=TRAIL_SIZE) for _ in range(2)]
        self.captions = [ElidedLabel(role="muted") for _ in range(2)]
        self._flawless = EmptyState("No mistakes", "Every test take was named rightly.")
        self._mistakes = QWidget()
        self._flawless.hide()

        pair = QGridLayout()
        for column, (trail, caption) in enumerate(zip(self.trails, self.captions, strict=True)):
            caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
            pair.addWidget(trail, 0, column, Qt.AlignmentFlag.AlignCenter)
            pair.addWidget(caption, 1, column)
            pair.setColumnStretch(column, 1)
        vbox((self.table, 1), pair, on=self._mistakes, margins=0)
        layout = hbox((self.matrix, 3), on=self, margins=(0, 8, 0, 0))
        for widget in (self._mistakes, self._flawless):
            widget.setMinimumWidth(MISTAKES_WIDTH)
            layout.addWidget(widget, 2)

    def show_result(self, result: ClassifierResult) -> None:
        from kinegest.lab.evaluation.tables import confusion_table

        header, rows = confusion_table(result)
        self.table.setRowCount(0)
        self._result, self._confusions = result, result.confusions()
        self.matrix.show_matrix(result.take_set.labels, result.matrix())
        self.table.fill(header[:3], [[shown_name(cell) for cell in row[:3]] for row in rows])
        self.table.share_width(0, 1)
        self._mistakes.setVisible(bool(rows))
        self._flawless.setVisible(not rows)

    def _choose(self, shown: str, named: str) -> None:
        for row, confusion in enumerate(self._confusions):
            if (confusion.shown, confusion.named) == (shown, named):
                self.table.selectRow(row)

    def _show_trails(self) -> None:
        if self._result is None or not self.table.selectedItems():
            return
        confusion = self._confusions[self.table.selectedItems()[0].row()]
        self.matrix.mark(confusion.shown, confusion.named)
        for trail, take in zip(self.trails, self._result.example(confusion), strict=True):
            trail.set_take(take)
        self.captions[0].setText(f"shown: {shown_name(confusion.shown)}")
        self.captions[1].setText(f"named: {shown_name(confusion.named)}")
