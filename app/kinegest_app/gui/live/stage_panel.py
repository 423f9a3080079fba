"""The skeleton, under the one line that must be read from across the room."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar

from kinegest.recognition.engine import Step
from kinegest.session.reports import Sighting
from kinegest.skeleton import Take
from kinegest_app.gui.widgets.controls import Card
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.text import BigLabel, ElidedLabel, PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.status import Announcer, Headline

REFRESH_MS = 100
HEADLINE_SHARE = 0.18
BUSY_WIDTH_PX = 260


class StagePanel(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._announcer = Announcer()
        self._shown: Headline | None = None
        self._reviewing = False
        self.badge = PlainLabel(role="badge")
        self.badge_text = ElidedLabel(role="muted")
        self.headline = BigLabel()
        self.caption = PlainLabel(role="muted", wrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self._busy = QProgressBar(minimum=0, maximum=0)
        self.view = SkeletonView()
        self._lay_out()
        workspace.stepped.connect(self._show_step)
        workspace.sighted.connect(self._announce)
        workspace.source_changed.connect(self._start_afresh)
        workspace.profile_switched.connect(self._start_afresh)
        workspace.model_changed.connect(self._refresh_badge)
        timer = QTimer(self, interval=REFRESH_MS)
        timer.timeout.connect(self._refresh)
        timer.start()
        self._start_afresh()

    def review(self, take: Take | None) -> None:
        """Play a take in place of the stream, or with None go back to the stream."""
        self._reviewing = take is not None
        if take is not None:
            self.view.play(take)
        elif (step := self._workspace.view.step) is not None:
            self._show_step(step)
        else:
            self.view.clear()
        self._refresh_badge()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.headline.setMaximumHeight(max(round(self.height() * HEADLINE_SHARE), 56))

    def _lay_out(self) -> None:
        badge_row = QHBoxLayout()
        badge_row.setSpacing(8)
        badge_row.addWidget(self.badge)
        badge_row.addWidget(self.badge_text, 1)
        self._busy.setFixedWidth(BUSY_WIDTH_PX)
        self.body.setSpacing(2)
        self.body.setContentsMargins(14, 10, 14, 8)
        self.body.addLayout(badge_row)
        self.body.addWidget(self.headline, 1)
        self.body.addWidget(self.caption)
        self.body.addWidget(self._busy, alignment=Qt.AlignmentFlag.AlignHCenter)
        self.body.addWidget(self.view, 3)

    def _start_afresh(self) -> None:
        self._announcer = Announcer()
        self.view.clear()
        self.review(None)
        self._refresh()

    def _show_step(self, step: Step) -> None:
        self._announcer.note_step(step, time.monotonic())
        if self.isVisible() and not self._reviewing:
            self.view.show_step(step, self._workspace.settings.zone)

    def _announce(self, sighting: Sighting) -> None:
        if sighting.fired:
            self._announcer.note_detection(sighting, time.monotonic())
            self._refresh()

    def _refresh(self) -> None:
        headline = self._announcer.headline(self._workspace.situation, time.monotonic())
        if headline == self._shown:
            return
        self._shown = headline
        self.headline.setText(headline.text)
        self.headline.set_role(headline.role)
        self.caption.setText(headline.caption)
        self._busy.setVisible(headline.busy)

    def _refresh_badge(self) -> None:
        workspace = self._workspace
        if self._reviewing:
            badge, text = "REVIEW", "Playing the chosen movement. Esc goes back."
        elif workspace.sources.is_demo:
            whose = "the ready" if workspace.using_starter else "your"
            badge, text = "DEMO", f"A synthetic person, and {whose} gestures."
        else:
            badge, text = (
                "REPLAY" if workspace.sources.is_replay else "LIVE",
                workspace.sources.title,
            )
        self.badge.setText(badge)
        self.badge.setVisible(workspace.source is not None)
        self.badge_text.setText(text if workspace.source is not None else "")
