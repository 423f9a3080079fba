"""What an exported profile lacks, and what it gives away."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from kinegest_app.gui.widgets.boxes import vbox
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.text import PlainLabel


class ExportReport(QDialog):
    def __init__(self, parent: QWidget, path: Path, report: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Before you give it away")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QPlainTextEdit(report, readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("What the file holds")
        column = vbox(PlainLabel(f"Exported to {path}.", wrap=True), self.text, on=self)
        column.addWidget(button("Close", self.close, "primary"), 0, Qt.AlignmentFlag.AlignRight)
        self.resize(620, 360)
