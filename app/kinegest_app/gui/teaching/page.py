"""The teaching page: the person's skeleton beside the panel of the present screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from kinegest_app.gui.teaching.coach import Coach, Screen
from kinegest_app.gui.teaching.cue_panels import LessonPanel, RehearsalPanel
from kinegest_app.gui.teaching.review_panel import ReviewPanel
from kinegest_app.gui.teaching.setup_panel import SetupPanel
from kinegest_app.gui.teaching.trial_panel import TrialPanel
from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.widgets.controls import Card
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.text import BigLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preview import FingersWanted
from kinegest_app.state.status import SteadyHint

if TYPE_CHECKING:
    from kinegest.recognition.engine import Step


class TeachingPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.coach = Coach(workspace, self)
        self.setup = SetupPanel(self.coach)
        self.lesson = LessonPanel(self.coach)
        self.trial = TrialPanel(self.coach)
        self.rehearsal = RehearsalPanel(self.coach)
        self.review = ReviewPanel(self.coach)
        self.skeleton = SkeletonView()
        self.skeleton.follow(workspace)
        self.hint = BigLabel(role="warning")
        self.hint.setFixedHeight(56)
        self._hint = SteadyHint()
        self._fingers = FingersWanted()
        self._stack = QStackedWidget()
        for screen in Screen:
            self._stack.addWidget(self._panel(screen))
        mirror = Card()
        mirror.body.addWidget(self.skeleton, 1)
        mirror.body.addWidget(self.hint)
        hbox((mirror, 2), (self._stack, 3), on=self, spacing=14, margins=20)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self.coach.cancel)
        self.coach.changed.connect(self._refresh)
        workspace.teach_requested.connect(self._offer)
        workspace.stepped.connect(self._show_hint)
        workspace.source_changed.connect(self.hint.clear)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.setup.name.setFocus()
        # Before a lesson starts, a hand alone must already be seen.
        self.coach.workspace.add_listener(self._fingers)

    def hideEvent(self, event: QHideEvent) -> None:
        self.coach.leave()
        self.coach.workspace.remove_listener(self._fingers)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.WindowActivate, QEvent.Type.WindowDeactivate):
            self.coach.note_attention(event.type() == QEvent.Type.WindowActivate)
        return super().event(event)

    def _panel(
        self, screen: Screen
    ) -> SetupPanel | LessonPanel | TrialPanel | RehearsalPanel | ReviewPanel:
        panels = (self.setup, self.lesson, self.trial, self.rehearsal, self.review)
        return panels[list(Screen).index(screen)]

    def _refresh(self) -> None:
        panel = self._panel(self.coach.screen)
        panel.refresh()
        if panel is not self._stack.currentWidget():
            self._stack.setCurrentWidget(panel)
            # Qt would pick the first button, which may be Discard.
            if self.isVisible():
                panel.take_focus()

    def _offer(self, name: str, kind: str) -> None:
        self.coach.leave()
        self.setup.name.clear()
        getattr(self.setup, kind).setChecked(True)
        self.setup.offer(name)

    def _show_hint(self, step: Step) -> None:
        if self.isVisible():
            self._hint.note(step, self.coach.workspace.needs, step.frame.time)
            self.hint.setText(self._hint.text(step.frame.time))
