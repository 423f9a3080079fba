"""The person, under the one line that must be read from across the room."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton

from kinegest.control.bindings.outcome import Outcome
from kinegest.gesture import READY_NAMES, SIGN_NAMES
from kinegest.recognition.engine import Step
from kinegest.session.reports import Sighting
from kinegest.skeleton import Take
from kinegest_app.gui.live.legend import BoundLegend
from kinegest_app.gui.live.record_button import RecordButton
from kinegest_app.gui.live.replay_bar import ReplayBar
from kinegest_app.gui.shell.source_menu import picture_switch
from kinegest_app.gui.widgets.boxes import fill
from kinegest_app.gui.widgets.controls import Card
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.widgets.text import BigLabel, ElidedLabel, PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.status import Announcer, Headline

REFRESH_MS = 100
HEADLINE_SHARE = 0.14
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
        self.picture = picture_switch(workspace, self)
        self.record = RecordButton(workspace)
        self.details = QPushButton("Details")
        self.details.setCheckable(True)
        self.details.setToolTip("How well each gesture matches, recent events, and corrections")
        self.headline = BigLabel()
        self.caption = PlainLabel(role="lead", wrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self._busy = QProgressBar(minimum=0, maximum=0)
        self.view = SkeletonView()
        self.view.follow(workspace)
        self.legend = BoundLegend(workspace)
        self.replay_bar = ReplayBar(workspace)
        self.replay_bar.previewed.connect(self.view.show_step)
        self._lay_out()
        workspace.stepped.connect(self._note_step)
        workspace.sighted.connect(self._note_sighting)
        workspace.performed.connect(self._note_outcome)
        workspace.renamed.connect(self._rename)
        workspace.source_changed.connect(self._start_afresh)
        workspace.profile_switched.connect(self._start_afresh)
        every(REFRESH_MS, self._refresh, self)
        self._start_afresh()

    def review(self, take: Take | None) -> None:
        """Play a take in place of the stream, or with None go back to the stream."""
        self._reviewing = take is not None
        if take is None:
            self.view.resume()
        else:
            self.view.play(take)
        self._refresh_badge()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.headline.setMaximumHeight(max(round(self.height() * HEADLINE_SHARE), 56))

    def _lay_out(self) -> None:
        header = QHBoxLayout()
        header.setSpacing(8)
        header.addWidget(self.badge, alignment=Qt.AlignmentFlag.AlignVCenter)
        fill(header, (self.badge_text, 1), self.picture, self.record, self.details)
        self._busy.setFixedWidth(BUSY_WIDTH_PX)
        fill(
            self.body, header, (self.headline, 1), self.caption, spacing=2, margins=(14, 10, 14, 8)
        )
        self.body.addWidget(self._busy, alignment=Qt.AlignmentFlag.AlignHCenter)
        fill(self.body, (self.view, 3), self.legend, self.replay_bar)

    def _start_afresh(self) -> None:
        self._announcer = Announcer()
        self.review(None)
        self._refresh()

    def _note_step(self, step: Step) -> None:
        self._announcer.note_step(step, self._workspace.needs, time.monotonic())

    def _note_sighting(self, sighting: Sighting) -> None:
        workspace, name = self._workspace, sighting.event.label
        action = (uses := workspace.uses).get(name, "")
        # Every profile has the ready gestures. Once it has a job, those that it leaves are noise.
        is_spare = not action and name in (*READY_NAMES, *SIGN_NAMES)
        is_at_work = (
            bool(uses or workspace.control.bindings.entries) and not workspace.sources.is_demo
        )
        if not (is_spare and is_at_work and not self.details.isChecked()):
            self._announcer.note_sighting(sighting, action, time.monotonic())
            self._refresh()

    def _note_outcome(self, outcome: Outcome) -> None:
        self._announcer.note_outcome(outcome)
        self._refresh()

    def _rename(self, old: str, new: str) -> None:
        self._announcer.rename(old, new)

    def _refresh(self) -> None:
        headline = self._announcer.headline(self._workspace.situation, time.monotonic())
        if headline == self._shown:
            return
        self._shown = headline
        self.headline.say(headline.text, headline.role)
        self.caption.setText(headline.caption)
        self._busy.setVisible(headline.busy)

    def _refresh_badge(self) -> None:
        sources, source = self._workspace.sources, self._workspace.source
        if self._reviewing:
            badge, text = "REVIEW", "Playing the chosen movement. Esc goes back."
        elif sources.is_demo:
            badge, text = "DEMO", "A synthetic person. Nothing is sent."
        else:
            badge, text = "LIVE" if source and source.live else "REPLAY", sources.title
        self.badge.setText(badge)
        self.badge.setVisible(source is not None)
        self.badge_text.setText("" if source is None else text)
