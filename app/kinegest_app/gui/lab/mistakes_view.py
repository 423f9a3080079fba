"""The misses and false events of a session. The chosen one plays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QWidget

from kinegest.gesture import shown_name
from kinegest.skeleton import Take
from kinegest_app.gui.widgets.empty_state import EmptyState
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.text_table import TextTable

if TYPE_CHECKING:
    from kinegest.lab.evaluation.live import LiveComparison, LiveScore


class MistakesView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[LiveComparison, LiveScore] | None = None
        self.playing: Take | None = None
        self.table = TextTable("Misses and false events")
        self.table.itemSelectionChanged.connect(self._play)
        self.view = SkeletonView()
        self.view.setMinimumHeight(100)
        self._flawless = EmptyState("No mistakes", "Nothing was missed, and nothing else fired.")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.table, self.view, self._flawless):
            layout.addWidget(widget, 1)

    def show_score(self, comparison: LiveComparison, score: LiveScore) -> None:
        from kinegest.lab.evaluation.tables import mistake_table

        self.table.setRowCount(0)
        self._shown = comparison, score
        header, rows = mistake_table(score)
        self.table.fill(header, [[shown_name(cell) for cell in row] for row in rows])
        for widget in (self.table, self.view):
            widget.setVisible(bool(score.mistakes))
        self._flawless.setVisible(not score.mistakes)

    def _play(self) -> None:
        if self._shown is None or not (chosen := self.table.selectedItems()):
            return
        comparison, score = self._shown
        self.playing = comparison.stretch(score.mistakes[chosen[0].row()])
        if len(self.playing):
            self.view.play(self.playing)
        else:
            self.view.clear()
