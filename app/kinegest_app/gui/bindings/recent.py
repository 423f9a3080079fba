"""The card that lists what the latest gestures did, or why they did not."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from kinegest.gesture import shown_name
from kinegest_app.gui.bindings.row import MARKS
from kinegest_app.gui.widgets.boxes import fill
from kinegest_app.gui.widgets.controls import Card
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace


class RecentCard(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.empty = PlainLabel("Nothing has fired yet.", "muted")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.list = QListWidget()
        self.list.setAccessibleName("Recent actions")
        self.list.setWordWrap(True)
        self.list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        fill(self.body, PlainLabel("Recent actions", "heading"), (self.empty, 1), (self.list, 1))
        workspace.performed.connect(self._refresh)
        workspace.profile_switched.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        recent = self._workspace.control.recent
        self.list.clear()
        for outcome in recent:
            shown = replace(outcome, label=shown_name(outcome.label))
            self.list.addItem(f"{MARKS[shown.result]} {shown.message[:300]}")
        self.list.setVisible(bool(recent))
        self.empty.setVisible(not recent)
