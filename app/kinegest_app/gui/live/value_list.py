"""The card that shows the dials and the followed values as they move."""

from PySide6.QtWidgets import QGridLayout, QWidget

from kinegest.control.following.follow import POINTING, Follow, Reading, can_be_followed
from kinegest.gesture import shown_name
from kinegest_app.gui.widgets.controls import Card
from kinegest_app.gui.widgets.reading_view import LiveReadings, ReadingView
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preview import DemoDial, watched

MAX_SHOWN = 4
"""The Bindings page shows them all."""


class ValueList(Card):
    """Hidden while there is nothing to show. In the demo it shows a dial and the pointer."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__()
        self.setParent(parent)
        self._workspace = workspace
        self.views: dict[Follow, ReadingView] = {}
        self._rows = QWidget()
        self.body.addWidget(PlainLabel("Values", "heading"))
        self.body.addWidget(self._rows)
        self._demo_dial = DemoDial()
        self._readings = LiveReadings(self, workspace, lambda: self.views)
        self._readings.measured.connect(self._show)
        for signal in (
            workspace.bindings_changed,
            workspace.model_changed,
            workspace.source_changed,
        ):
            signal.connect(self._rebuild)
        self._rebuild()

    def _follows(self) -> list[Follow]:
        workspace = self._workspace
        dials = [*filter(can_be_followed, workspace.model.dials if workspace.model else ())]
        followed = {each.value: each for each in workspace.control.bindings.live_follows}
        in_demo = workspace.sources.is_demo
        lends_dial = in_demo and not dials and not any(f.gestures for f in followed.values())
        self._readings.stand_in = self._demo_dial if lends_dial else None
        names = [DemoDial.NAME] if lends_dial else dials
        if in_demo and not followed.keys() & POINTING.keys():
            names.append("hand")
        return [*followed.values(), *(watched(n) for n in names if n not in followed)][:MAX_SHOWN]

    def _rebuild(self) -> None:
        follows = self._follows()
        self.setVisible(bool(follows))
        if follows == list(self.views):
            return
        old, self._rows, self.views = self._rows, QWidget(), {}
        grid = QGridLayout(self._rows)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        for row, follow in enumerate(follows):
            is_pointer = follow.value in POINTING
            name = "pointer" if is_pointer else shown_name(follow.value)
            self.views[follow] = ReadingView(name, is_pointer, 64 if is_pointer else 20)
            grid.addWidget(ElidedLabel(name, "strong"), row, 0)
            grid.addWidget(self.views[follow], row, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        self.body.replaceWidget(old, self._rows)
        old.hide()
        old.deleteLater()

    def _show(self, readings: dict[Follow, Reading]) -> None:
        for follow, view in self.views.items():
            view.show_reading(readings.get(follow))
