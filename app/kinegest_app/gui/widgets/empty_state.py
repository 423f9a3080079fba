"""What a panel shows when it has nothing to show: why, and what to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from kinegest_app.gui.widgets.boxes import STRETCH, vbox
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.text import PlainLabel


class EmptyState(QWidget):
    def __init__(
        self, title: str, advice: str, action: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        super().__init__()
        self.title = PlainLabel(title, "heading", wrap=True)
        self.advice = PlainLabel(advice, "muted", wrap=True)
        layout = vbox(STRETCH, on=self, spacing=8)
        for label in (self.title, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(label)
        if action:
            layout.addSpacing(6)
            layout.addWidget(button(*action, "primary"), alignment=Qt.AlignmentFlag.AlignCenter)
        layout.addStretch()
