"""The live page: the stage alone or, with details, the gestures, matches and recent events too."""

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from kinegest_app.gui.live.corrections import Precedents
from kinegest_app.gui.live.event_list import EventList
from kinegest_app.gui.live.gesture_list import GestureList
from kinegest_app.gui.live.stage_panel import StagePanel
from kinegest_app.gui.live.timeline_panel import TimelinePanel
from kinegest_app.gui.live.value_list import ValueList
from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preferences import DETAILS

MARGIN_PX = 12
GAP_PX = 10
USUAL_WIDTHS_PX = [245, 690, 300]


class LivePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.gestures = GestureList(workspace)
        self.stage = StagePanel(workspace)
        self._precedents = Precedents(workspace)
        self.timeline = TimelinePanel(workspace, self._precedents)
        self.events = EventList(workspace, self._precedents)
        self.timeline.plot.stretch_chosen.connect(self.stage.review)
        self.values = ValueList(workspace, self)
        self._right = _column(self.values, self.events, stretching=self.events)
        self.splitter = QSplitter(handleWidth=GAP_PX)
        self.splitter.addWidget(self.gestures)
        self.splitter.addWidget(_column(self.stage, self.timeline, stretching=self.stage))
        self.splitter.addWidget(self._right)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setCollapsible(1, False)
        saved = workspace.preferences.get("live_layout", "")
        if not self.splitter.restoreState(QByteArray.fromHex(saved.encode())):
            self.splitter.setSizes(USUAL_WIDTHS_PX)
        hbox(self.splitter, on=self, margins=MARGIN_PX)
        self.stage.details.setChecked(workspace.preferences.get(DETAILS, False))
        self.stage.details.toggled.connect(self._show_details)
        self._show_details(self.stage.details.isChecked())
        workspace.closing.connect(self._remember_layout)

    def _show_details(self, shown: bool) -> None:
        self._workspace.preferences.set(DETAILS, shown)
        self.timeline.plot.drop_choice()
        self.stage.legend.setVisible(not shown)
        for panel in (self.gestures, self.timeline, self._right):
            panel.setVisible(shown)

    def _remember_layout(self) -> None:
        if self.stage.details.isChecked():
            state = bytes(self.splitter.saveState().data()).hex()
            self._workspace.preferences.set("live_layout", state)


def _column(*panels: QWidget, stretching: QWidget) -> QWidget:
    result = QWidget()
    column = QVBoxLayout(result)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(GAP_PX)
    for panel in panels:
        column.addWidget(panel, stretch=panel is stretching)
    return result
