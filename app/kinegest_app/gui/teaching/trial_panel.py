"""After a lesson: the invitation to try the gesture, and any clash with another."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout

from kinegest.control.following.follow import Follow, can_be_followed
from kinegest.events import Refusal
from kinegest.exercises.wording import figures_in_words
from kinegest.gesture import shown_name
from kinegest.teaching.playback import examples_of
from kinegest_app.gui.library.fields import counted
from kinegest_app.gui.live.rows import Rows
from kinegest_app.gui.teaching.coach import Coach
from kinegest_app.gui.teaching.cue_panels import CuePanel
from kinegest_app.gui.widgets.boxes import fill
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.reading_view import LiveReadings, ReadingView
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel, shortened
from kinegest_app.gui.widgets.thumbnail import TrailThumbnail
from kinegest_app.state.preview import watched

if TYPE_CHECKING:
    from kinegest.teaching.clashes import Clash

MAX_NAME_CHARACTERS = 40
TRAIL_PX = 80
CLASH_ROW_PX = 128
NEXT_STEPS = {"dial": "Send it somewhere", "exercise": "Go to the plan"}


class ClashRow(QFrame):
    def __init__(self, clash: Clash) -> None:
        super().__init__()
        self.setProperty("level", "warning")
        self.message = PlainLabel(shortened(shown_name(clash.message), 240), wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(10)
        for column, gesture in enumerate((clash.new, clash.other)):
            name = ElidedLabel(shown_name(gesture.name), "muted")
            name.setAlignment(Qt.AlignmentFlag.AlignCenter)
            name.setFixedWidth(TRAIL_PX)
            grid.addWidget(TrailThumbnail(examples_of(gesture)[-1], TRAIL_PX), 0, column, 2, 1)
            grid.addWidget(name, 2, column)
        grid.addWidget(PlainLabel("▲ Clash", "heading"), 0, 2)
        grid.addWidget(self.message, 1, 2, 2, 1)
        grid.setColumnStretch(2, 1)
        grid.setRowStretch(1, 1)


class TrialPanel(CuePanel):
    def __init__(self, coach: Coach) -> None:
        super().__init__(coach)
        self._shown: list[Clash] | None = None
        self.verdict = PlainLabel(role="muted")
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.clashes = Rows(self.verdict)
        self.discard = button("Discard", coach.discard, "danger")
        self.bind = self.main_button = button("Bind to an action", self._bind, "primary")
        workspace = coach.workspace
        bottom = QHBoxLayout()
        bottom.addWidget(self.discard)
        bottom.addStretch()
        bottom.addWidget(button("Add takes", lambda: workspace.teach(coach.subject.name)))
        bottom.addWidget(button("Teach another", self._teach_another))
        bottom.addWidget(self.bind)
        self.meter = ReadingView("the dial")
        self.meter.hide()
        readings = LiveReadings(self.meter, workspace, self._dials)
        readings.measured.connect(
            lambda now: self.meter.show_reading(next(iter(now.values()), None))
        )
        fill(self.body, self.meter, (self.clashes, 3), bottom)

    def refresh(self) -> None:
        coach, tried = self._coach, self._coach.tried
        self.title.setText(shown_name(coach.subject.name))
        self.progress.setText("Saved")
        is_dial = coach.subject.settings.dial
        self.meter.setVisible(is_dial)
        self.clashes.setVisible(not is_dial)
        self.bind.setText(NEXT_STEPS.get(coach.subject.settings.kind, "Bind to an action"))
        if coach.workspace.training:
            self.say("Learning…", "", "muted")
        elif is_dial:
            self.say("Turn it now", "Move along the path, and watch the bar.", "accent")
        elif tried is None and coach.clashes:
            other = shortened(shown_name(coach.clashes[0].other.name), MAX_NAME_CHARACTERS)
            self.say("Try it now", f"It clashes with “{other}”.", "warning")
        elif tried is None:
            self.say("Try it now", "No action fires from here.", "accent")
        elif isinstance(tried, Refusal):
            self.say("Almost", shown_name(tried.explanation), "warning")
        elif tried.label == coach.subject.name:
            self.say(
                "It works",
                figures_in_words(tried) or f"Recognised {counted(coach.n_recognised, 'time')}.",
                "good",
            )
        else:
            self.say(
                "Another gesture",
                f"That was “{shortened(shown_name(tried.label), MAX_NAME_CHARACTERS)}”.",
                "warning",
            )
        self._show_clashes(coach.clashes)

    def _show_clashes(self, clashes: list[Clash] | None) -> None:
        checking = "Comparing it with your other gestures…"
        self.verdict.setText(checking if clashes is None else "✓ It clashes with no other gesture.")
        # Half of a second row shows that the list scrolls.
        self.clashes.setMinimumHeight(CLASH_ROW_PX if clashes else 40)
        self.clashes.setMaximumHeight(round(CLASH_ROW_PX * min(len(clashes or ()), 1.4)) or 40)
        if clashes is not self._shown:
            self._shown = clashes
            self.clashes.show_rows([ClashRow(clash) for clash in clashes or ()])

    def _dials(self) -> list[Follow]:
        name = self._coach.subject.name
        return [watched(name)] if can_be_followed(name) else []

    def _teach_another(self) -> None:
        self._coach.workspace.teach(kind=self._coach.subject.settings.kind)

    def _bind(self) -> None:
        workspace, subject = self._coach.workspace, self._coach.subject
        if subject.settings.exercise:
            workspace.show_page("exercises")
        else:
            workspace.binding_requested.emit(subject.name)
