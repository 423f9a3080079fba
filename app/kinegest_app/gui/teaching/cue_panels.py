"""The lesson and the rehearsal, in words large enough to read from three metres."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QPushButton

from kinegest.gesture import shown_name
from kinegest.teaching.cue import Phase
from kinegest.teaching.rehearsal import REHEARSAL_S
from kinegest_app.gui.library.fields import counted
from kinegest_app.gui.teaching.coach import Coach
from kinegest_app.gui.teaching.trails import TrailRow
from kinegest_app.gui.widgets.boxes import fill, hbox
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.text import BigLabel, ElidedLabel, PlainLabel

ROLES = {Phase.GO: "accent", Phase.KEPT: "good", Phase.AGAIN: "warning"}


class CuePanel(Card):
    """A title, a headline and a sentence of advice. Subclasses add what goes below."""

    def __init__(self, coach: Coach) -> None:
        super().__init__()
        self._coach = coach
        self.main_button: QPushButton | None = None
        self.title = ElidedLabel(role="title")
        self.progress = PlainLabel(role="title")
        self.headline, self.advice = BigLabel(), BigLabel()
        self.advice.setMaximumHeight(110)
        top = hbox((self.title, 1), self.progress)
        fill(self.body, top, (self.headline, 3), (self.advice, 1), margins=(20, 16, 20, 16))

    def take_focus(self) -> None:
        """On the main button. With none, Space must do nothing."""
        (self.main_button or self).setFocus()

    def say(self, headline: str, advice: str, role: str = "body") -> None:
        self.headline.say(headline, role)
        self.advice.setText(advice)


class LessonPanel(CuePanel):
    def __init__(self, coach: Coach) -> None:
        super().__init__(coach)
        self.trails = TrailRow(72)
        self.finish = button("Finish", coach.finish_lesson)
        bottom = hbox((self.trails, 1))
        for each in (self.finish, button("Cancel", coach.cancel)):
            bottom.addWidget(each, alignment=Qt.AlignmentFlag.AlignBottom)
        self.body.addSpacing(10)
        self.body.addLayout(bottom)

    def refresh(self) -> None:
        news = self._coach.lesson
        takes = () if news is None else news.takes
        self.title.setText(shown_name(self._coach.subject.name))
        self.finish.setText(f"Finish with {counted(len(takes), 'take')}")
        self.finish.setVisible(bool(takes))
        self.trails.show_takes(takes, 0 if news is None else news.cue.n_wanted)
        if news is None:
            self.progress.clear()
            self.say("One moment", "Get into place meanwhile.", "muted")
            return
        cue = news.cue
        number = cue.n_kept + (cue.phase is not Phase.KEPT)
        self.progress.setText(f"Take {number} of {cue.n_wanted}")
        self.say(cue.headline, cue.advice, ROLES.get(cue.phase, "body"))


class RehearsalPanel(CuePanel):
    def __init__(self, coach: Coach) -> None:
        super().__init__(coach)
        self.title.setText("Rehearsal")
        self._bar = QProgressBar(maximum=round(REHEARSAL_S))
        bottom = hbox((self._bar, 1), button("Cancel", coach.stop), spacing=16)
        self.body.addSpacing(10)
        self.body.addLayout(bottom)

    def refresh(self) -> None:
        news = self._coach.rehearsal
        self._bar.setValue(self._bar.maximum() - news.seconds_left)
        if news.in_view:
            self.say(f"{news.seconds_left} s", "Move as you normally would. Make no gesture.")
        else:
            self.say("Come into view", "The clock runs only while the sensor sees you.")
