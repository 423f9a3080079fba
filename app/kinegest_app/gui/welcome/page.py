"""The welcome: one step at a time, under a line that shows how far the user has come."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLabel, QStackedWidget, QWidget

from kinegest.profile import Profile
from kinegest_app.gui.bindings.choices import adopt_starters, on_offer
from kinegest_app.gui.icons import app_icon
from kinegest_app.gui.welcome.practise import PractiseStep
from kinegest_app.gui.welcome.setting_up import JobStep, SensorStep, ViewStep
from kinegest_app.gui.welcome.step import Step
from kinegest_app.gui.welcome.trial import TrialStep
from kinegest_app.gui.widgets.boxes import STRETCH, hbox, vbox
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.tab_order import tab_stops
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.jobs import Plan
from kinegest_app.state.preferences import WELCOMED
from kinegest_app.state.sources import usual_source

STEP_NAMES = ("Sensor", "View", "Job", "Practise", "Try it")
BUTTON_WIDTH_PX = 150


class WelcomePage(QWidget):
    """While it is on show no gesture sends anything, and nothing is bound until its last button."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._plan = Plan("")
        self.sensor, self.view = SensorStep(workspace), ViewStep(workspace)
        self.job, self.practise = JobStep(workspace), PractiseStep(workspace)
        self.trial = TrialStep(workspace)
        self.steps: list[Step] = [self.sensor, self.view, self.job, self.practise, self.trial]
        self._stack = QStackedWidget()
        self._marks = [PlainLabel() for _ in STEP_NAMES]
        self.skip = button("Skip", self._skip, "flat")
        self.skip.setToolTip("Esc. The ☰ menu brings the welcome back.")
        self.back = button("Back", self._go_back)
        self.onward = button("", lambda: self.step.go_on(), "primary")
        self._lay_out()
        self.sensor.finished.connect(self._use_sensor)
        self.view.finished.connect(partial(self._show, self.job))
        self.job.chosen.connect(self._use_job)
        self.practise.finished.connect(partial(self._show, self.trial))
        self.trial.finished.connect(partial(workspace.show_page, "live"))
        workspace.profile_switched.connect(partial(self._show, self.sensor))
        QShortcut(QKeySequence("Esc"), self).activated.connect(self._skip)

    @property
    def step(self) -> Step:
        return self.steps[self._stack.currentIndex()]

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._workspace.rehearse(self, True)
            self._show(self.sensor)

    def hideEvent(self, event: QHideEvent) -> None:
        workspace = self._workspace
        if event.spontaneous() or workspace.closed:
            return
        self._stack.setCurrentIndex(0)
        workspace.rehearse(self, False)
        if not workspace.sources.is_demo:
            workspace.preferences.set(WELCOMED, True)

    def _lay_out(self) -> None:
        header = hbox(QLabel(pixmap=app_icon().pixmap(26)), STRETCH, spacing=6)
        for mark in self._marks:
            mark.setContentsMargins(12, 4, 12, 4)
            header.addWidget(mark)
        header.addStretch()
        header.addWidget(self.skip)
        footer = hbox(self.back, STRETCH, self.onward)
        for each in (self.back, self.onward):
            each.setMinimumSize(BUTTON_WIDTH_PX, 36)
            each.setAutoDefault(True)
        for step in self.steps:
            self._stack.addWidget(step)
        vbox(header, (self._stack, 1), footer, on=self, spacing=10, margins=(20, 10, 20, 12))

    def _show(self, step: Step) -> None:
        self._stack.setCurrentWidget(step)
        present = self.steps.index(step)
        for index, (mark, name) in enumerate(zip(self._marks, STEP_NAMES, strict=True)):
            mark.say(
                f"{'✓' if index < present else index + 1}  {name}",
                "present step" if index == present else "step",
            )
        self.back.setVisible(present > 0)
        self.onward.setText(step.onward or "Next")
        self.onward.setVisible(bool(step.onward))
        if step is self.practise:
            self.practise.begin(self._plan)
        elif step is self.trial:
            self.trial.begin(self._plan)
        first = self.onward if step.onward else next(tab_stops(step), self.skip)
        first.setFocus(Qt.FocusReason.OtherFocusReason)

    def _go_back(self) -> None:
        self._show(self.steps[self._stack.currentIndex() - 1])

    def _skip(self) -> None:
        workspace = self._workspace
        workspace.preferences.set(WELCOMED, True)
        workspace.show_page("live")
        if workspace.source is None and "Opening" not in workspace.activities:
            workspace.attempt(partial(workspace.sources.open, usual_source(workspace.preferences)))

    def _use_sensor(self) -> None:
        if self._workspace.sources.is_demo:
            self._workspace.show_page("live")
        else:
            self._show(self.view)

    def _use_job(self, job: str) -> None:
        workspace = self._workspace
        self._plan = Plan.of(job, list(on_offer(workspace)), workspace.control.bindings)
        names = list(self._plan.gestures.values())
        adopt_starters(workspace, names)

        def switch_on(profile: Profile) -> None:
            for name in names:
                profile.switch(name, True)

        if not names or workspace.edit(switch_on):
            self._show(self.practise)
