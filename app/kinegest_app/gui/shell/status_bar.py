"""The state of the source, its rate and losses, and any work going on behind."""

import time

from PySide6.QtWidgets import QProgressBar, QStatusBar

from kinegest.sources.base import FAULTS
from kinegest_app.gui.shell.report_dialog import ask_report
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preferences import DETAILS
from kinegest_app.state.status import RateMeter, status_line

REFRESH_MS = 250
HEIGHT_PX = 38
"""Enough for its button, which would otherwise move the page as it comes and goes."""


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace = workspace
        self._meter = RateMeter()
        self.state = PlainLabel()
        self.rate = PlainLabel(role="muted")
        self.dropped = PlainLabel(role="warning")
        self.advice = ElidedLabel(role="muted")
        self.report = button("Sensor report…", lambda: ask_report(workspace, self), "flat")
        self.activity = PlainLabel(role="muted")
        self._busy = QProgressBar(minimum=0, maximum=0)
        self._busy.setFixedWidth(90)
        self.setContentsMargins(18, 0, 20, 4)
        self.setFixedHeight(HEIGHT_PX)
        for label in (self.state, self.rate, self.dropped):
            label.setContentsMargins(0, 0, 12, 0)
            self.addWidget(label)
        self.addWidget(self.advice, 1)
        self.addPermanentWidget(self.report)
        self.addPermanentWidget(self.activity)
        self.addPermanentWidget(self._busy)
        every(REFRESH_MS, self._refresh, self)
        workspace.source_changed.connect(self._refresh)
        workspace.training_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, view = self._workspace, self._workspace.view
        situation, step = workspace.situation, view.step
        text, role = status_line(situation, step is not None and step.body is not None)
        self.state.say(text, role)
        self.rate.setText(f"{self._meter.rate(view.n_frames, time.monotonic()):.0f} fps")
        has_details = workspace.preferences.get(DETAILS, False)
        self.rate.setVisible(view.running and situation.is_streaming and has_details)
        self.dropped.setText(f"{view.dropped} dropped")
        self.dropped.setVisible(view.dropped > 0)
        advice = situation.failure or (situation.status.advice if situation.status else "")
        self.report.setVisible(situation.status is not None and situation.status.state in FAULTS)
        self.advice.setText(advice)
        activities = workspace.activities + ["Training"] * workspace.training
        self.activity.setText(f"{activities[0]}…" if activities else "")
        self._busy.setVisible(bool(activities))
