"""The frame that the page's dialogs share."""

from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.text import PlainLabel


class Dialog(QDialog):
    """A heading, a `body` to fill, and a `footer` that ends in Cancel and `confirm`."""

    def __init__(self, parent: QWidget, title: str, confirm: str, width: int = 560) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.body, self.footer = QVBoxLayout(), QHBoxLayout()
        self.body.setSpacing(10)
        self.confirm = button(confirm, self.accept, "primary")
        self.confirm.setDefault(True)
        self.footer.addStretch()
        cancel = button("Cancel", self.reject)
        cancel.setAutoDefault(False)
        self.footer.addWidget(cancel)
        self.footer.addWidget(self.confirm)
        content = QWidget()
        content.setFixedWidth(width)
        layout = QVBoxLayout(content)
        layout.setContentsMargins(22, 18, 22, 18)
        layout.setSpacing(14)
        layout.addWidget(PlainLabel(title, "title"))
        layout.addLayout(self.body)
        layout.addLayout(self.footer)
        fitted = QVBoxLayout(self)
        fitted.setContentsMargins(0, 0, 0, 0)
        fitted.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        fitted.addWidget(content)
