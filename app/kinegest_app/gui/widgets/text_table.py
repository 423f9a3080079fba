"""A read-only table of plain text, in which one row is chosen."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from kinegest_app.gui.widgets.text import plain_tooltip

ROW_HEIGHT = 28
WIDEST_COLUMN = 220


class TextTable(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setMaximumSectionSize(WIDEST_COLUMN)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def fill(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """Show new content, and choose its first row."""
        self.setRowCount(0)
        self.setColumnCount(len(header))
        self.setHorizontalHeaderLabels(list(header))
        self.setRowCount(len(rows))
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                item = QTableWidgetItem(cell)
                item.setToolTip(plain_tooltip(cell))
                self.setItem(row, column, item)
        self.selectRow(0)

    def share_width(self, *columns: int) -> None:
        """Have these columns share the room that the others leave."""
        self.horizontalHeader().setStretchLastSection(False)
        for column in columns:
            self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def fit_rows(self, most: int) -> None:
        """Be no taller than the rows need, and scroll past `most` of them."""
        rows = min(self.rowCount(), most + 0.5)
        self.setFixedHeight(
            self.horizontalHeader().sizeHint().height() + int(rows * ROW_HEIGHT) + 4
        )
