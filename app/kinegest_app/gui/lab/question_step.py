"""Playing one movement, and asking which gesture it is."""

from __future__ import annotations

from operator import methodcaller
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from kinegest_app.gui.lab.name_picker import NamePicker
from kinegest_app.gui.lab.source_steps import SIDE_WIDTH
from kinegest_app.gui.widgets.boxes import STRETCH, fill, hbox, vbox
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel
from kinegest_app.gui.widgets.thumbnail import TrailThumbnail
from kinegest_app.gui.workspace import Workspace

if TYPE_CHECKING:
    from kinegest.lab.labelling.interview import Interview


class QuestionStep(QWidget):
    replied = Signal(object)
    """What to do to the interview, as a function of it."""
    review_wanted = Signal()
    restart_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.view = SkeletonView()
        self._trail = TrailThumbnail(size=72)
        self._heading = PlainLabel(role="heading")
        self.origin = ElidedLabel(role="muted")
        self.advice = PlainLabel(role="muted", wrap=True)
        self.picker = NamePicker("Answer")
        self.picker.picked.connect(lambda name: self.replied.emit(methodcaller("answer", name)))
        self.skip_button = button("Skip", lambda: self.replied.emit(methodcaller("skip")), "flat")
        self.undo_button = button("Undo", lambda: self.replied.emit(methodcaller("undo")), "flat")
        self.review_button = button("Review the labels", self.review_wanted.emit)

        words = vbox(STRETCH, self._heading, self.origin, STRETCH)
        top = hbox(self._trail, (words, 1))
        restart = button("Start over", self.restart_wanted.emit, "flat")
        others = hbox(self.skip_button, self.undo_button, STRETCH, restart)
        side = Card()
        side.setFixedWidth(SIDE_WIDTH)
        fill(side.body, top, (self.picker, 1), others, self.advice, self.review_button)
        hbox((self.view, 1), side, on=self, spacing=16, margins=0)

    def show_interview(self, interview: Interview) -> None:
        movement, count = interview.question, interview.n_answers
        self._heading.setText("Which gesture is this?" if movement else "No question is left")
        if movement:
            self.view.play(movement.take)
            self._trail.set_take(movement.take)
            self.origin.setText(movement.origin)
        self.picker.offer(interview.names, self._workspace.profile, interview.guess)
        self.picker.setEnabled(movement is not None)
        self.skip_button.setEnabled(movement is not None)
        self.undo_button.setEnabled(interview.can_undo)
        self.review_button.setEnabled(bool(interview.names))
        enough = interview.settled or movement is None
        self.advice.set_role("good" if enough else "muted")
        self.advice.setText(
            f"{count} answer{'s' * (count != 1)} for {len(interview.movements)} movements. "
            + (
                "That should be enough: go on to the review."
                if enough
                else "Go on until nothing new turns up. Raising or lowering a hand is no gesture."
            )
        )
