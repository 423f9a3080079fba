"""After a rehearsal: what would have fired, and whether it still would."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from kinegest.gesture import shown_name
from kinegest.skeleton import Take
from kinegest.teaching.rehearsal import FalseAlarms
from kinegest_app.gui.library.fields import counted
from kinegest_app.gui.live.rows import Rows
from kinegest_app.gui.teaching.coach import Coach
from kinegest_app.gui.teaching.cue_panels import CuePanel
from kinegest_app.gui.teaching.trails import TrailRow
from kinegest_app.gui.widgets.boxes import STRETCH, hbox
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel


class AlarmRow(QFrame):
    def __init__(self, name: str, stretches: Sequence[Take], n_left: int) -> None:
        super().__init__()
        self.setProperty("role", "entry")
        trails = TrailRow(64)
        trails.show_takes(stretches)
        if n_left:
            outcome = PlainLabel("▲ Still fires. Teach it a more distinct shape.", "warning", True)
        else:
            outcome = PlainLabel("✓ Tightened: it no longer does.", "good", True)
        grid = QGridLayout(self)
        grid.setVerticalSpacing(2)
        grid.addWidget(ElidedLabel(shown_name(name), "strong"), 0, 0)
        grid.addWidget(PlainLabel(f"Would have fired {counted(len(stretches), 'time')}."), 1, 0)
        grid.addWidget(outcome, 2, 0)
        grid.addWidget(trails, 0, 1, 3, 1)
        grid.setColumnStretch(0, 1)


class ReviewPanel(CuePanel):
    def __init__(self, coach: Coach) -> None:
        super().__init__(coach)
        self._shown: FalseAlarms | None = None
        self.title.setText("Rehearsal")
        self.progress.setText("Saved")
        self.alarms = Rows(QWidget())
        self.discard = button("Discard", coach.discard, "danger")
        self.main_button = button("Done", coach.stop, "primary")
        bottom = hbox(
            self.discard, STRETCH, button("Rehearse again", coach.rehearse), self.main_button
        )
        self.body.addWidget(self.alarms, 3)
        self.body.addLayout(bottom)

    def refresh(self) -> None:
        review = self._coach.review
        fired = {} if review is None else review.fired
        self.alarms.setVisible(bool(fired))
        if review is None:
            self.say("Checking…", "", "muted")
        elif not fired:
            self.say(
                "Nothing fired", "The recording is kept, to guard gestures taught later.", "good"
            )
        else:
            count = counted(sum(map(len, fired.values())), "accident")
            self.say(count, "If you made a gesture on purpose, press Discard.", "warning")
        if review is not None and review is not self._shown:
            self._shown = review
            left = review.still_fired
            self.alarms.show_rows(
                [AlarmRow(name, fired[name], len(left.get(name, ()))) for name in fired]
            )
