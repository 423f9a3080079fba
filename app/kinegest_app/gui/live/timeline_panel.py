"""The timeline of matches, and making a take from a stretch of it."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout

from kinegest.history import take_of
from kinegest.skeleton import Take
from kinegest.teaching.playback import Movement
from kinegest_app.gui.live.corrections import Correction, Precedents
from kinegest_app.gui.live.score_plot import ScorePlot
from kinegest_app.gui.widgets.boxes import fill
from kinegest_app.gui.widgets.controls import Card, button, menu_button
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel
from kinegest_app.gui.workspace import Workspace


class TimelinePanel(Card):
    def __init__(self, workspace: Workspace, precedents: Precedents) -> None:
        super().__init__()
        self._workspace = workspace
        self.plot = ScorePlot(workspace)
        self._chosen = Movement(Take.of_bodies(()), 0.0, 0.0)
        self._correction = Correction(workspace, precedents, lambda: self._chosen, self)
        self._correction.told.connect(lambda *_: self.plot.drop_choice())
        self._advice = ElidedLabel(role="muted")
        self.make_take = menu_button("Make a take of", self._correction.fill)
        self._cancel = button("Cancel", self.plot.drop_choice, "flat")
        header = QHBoxLayout()
        header.setSpacing(10)
        title = PlainLabel("Match", "heading")
        # The buttons come and go, and the plot must stay under the pointer.
        title.setMinimumHeight(self.make_take.sizeHint().height())
        fill(header, title, (self._advice, 1), self.make_take, self._cancel)
        fill(self.body, header, self.plot, spacing=6, margins=(14, 8, 14, 10))
        self.plot.stretch_chosen.connect(self._show_choice)
        QShortcut(QKeySequence("Esc"), self).activated.connect(self.plot.drop_choice)
        self._show_choice(None)

    def _show_choice(self, take: Take | None) -> None:
        self.make_take.setVisible(take is not None and self._workspace.can_keep_takes)
        self._cancel.setVisible(take is not None)
        if take is None:
            self._advice.setText("Drag to make a take.")
        else:
            seen = take_of(self.plot.timeline.moments)
            self._chosen = Movement(seen, float(take.clock[0]), float(take.clock[-1]))
            self._advice.setText(f"{take.clock[-1] - take.clock[0]:.1f} s chosen")
