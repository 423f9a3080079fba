"""Labelling in three steps: bring movements, answer a few questions, review."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from kinegest.profile.undo import Outdated
from kinegest.skeleton import Take
from kinegest_app.gui.lab.question_step import QuestionStep
from kinegest_app.gui.lab.review_step import ReviewStep
from kinegest_app.gui.lab.source_steps import RecordStep, StartStep
from kinegest_app.gui.widgets.boxes import vbox
from kinegest_app.gui.widgets.tasks import Task, TaskBar
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.sources import usual_orientation

if TYPE_CHECKING:
    from kinegest.lab.labelling.interview import Interview
    from kinegest.lab.labelling.review import Review


class LabelTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._interview: Interview | None = None
        self.task: Task | None = None
        self.start = StartStep(workspace)
        self.record = RecordStep(workspace)
        self.question = QuestionStep(workspace)
        self.review = ReviewStep(workspace)
        self.problem = PlainLabel(role="warning", wrap=True)
        self.problem.hide()
        self._bar = TaskBar()
        self.steps = QStackedWidget()
        for step in (self.start, self.record, self.question, self.review):
            self.steps.addWidget(step)
        vbox(self._bar, self.problem, (self.steps, 1), on=self, margins=(0, 12, 0, 0))

        self.start.record_wanted.connect(self._record)
        self.start.chosen.connect(self.open)
        self.record.recorded.connect(self._cut)
        self.question.replied.connect(self._reply)
        self.question.review_wanted.connect(self._show_review)
        self.question.restart_wanted.connect(self._start_over)
        self.review.questions_wanted.connect(self._show_question)
        self.review.accepted.connect(self._add)
        workspace.closing.connect(self._cancel)

    def open(self, paths: Sequence[Path]) -> None:
        """Begin with sessions, or with a folder of takes."""
        orientation = usual_orientation(self._workspace.preferences, f"replay:{paths[0]}")

        def read() -> Interview:
            from kinegest.lab.labelling.interview import Interview
            from kinegest.lab.labelling.movements import read_movements

            return Interview(read_movements(paths, orientation))

        self._find(read)

    def _record(self) -> None:
        self.problem.hide()
        self.steps.setCurrentWidget(self.record)
        self.record.begin()

    def _cut(self, session: Take) -> None:
        def cut() -> Interview:
            from kinegest.lab.labelling.interview import Interview
            from kinegest.lab.labelling.movements import session_movements

            return Interview(session_movements(session, "Your recording"))

        self.steps.setCurrentWidget(self.start)
        self._find(cut)

    def _find(self, work: Callable[[], Interview]) -> None:
        self.start.setEnabled(False)
        self._bar.watch(self._run(work), "Finding the movements…")

    def _reply(self, reply: Callable[[Interview], None]) -> None:
        if (interview := self._interview) is None or self.task is not None:
            return

        def regroup() -> Interview:
            reply(interview)
            return interview

        self._run(regroup)

    def _run(self, work: Callable[[], Interview]) -> Task:
        self.problem.hide()
        self.task = Task(lambda _: work(), self)
        self.task.succeeded.connect(self._take_up)
        self.task.failed.connect(self._say)
        self.task.finished.connect(self._end_task)
        self.task.start()
        return self.task

    def _take_up(self, interview: Interview) -> None:
        self._interview = interview
        self._show_question()

    def _end_task(self) -> None:
        if self.task is not None:
            self.task.deleteLater()
        self.task = None
        self.start.setEnabled(True)
        if self.question.isVisible():
            self.question.picker.setFocus()

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.show()

    def _show_question(self) -> None:
        if self._interview is not None:
            self.question.show_interview(self._interview)
            self.steps.setCurrentWidget(self.question)

    def _show_review(self) -> None:
        if self._interview is not None and self.task is None:
            self.review.show_review(self._interview.review())
            self.steps.setCurrentWidget(self.review)

    def _add(self, review: Review) -> None:
        QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            added = self._workspace.edit(review.add_to, f"Added {review.summary}.")
        finally:
            QApplication.restoreOverrideCursor()
        if added:
            self._restart()

    def _start_over(self) -> None:
        """The movements may be of a recording that was never saved, so this can be undone."""
        if (interview := self._interview) is None or self.task is not None:
            return

        def swap(expected: Interview | None, wanted: Interview | None) -> None:
            if self._interview is not expected or self.record.isVisible() or self.task:
                raise Outdated("Other movements are being labelled, so those stay.")
            if wanted is None:
                self._restart()
            else:
                self._take_up(wanted)

        undo, redo = partial(swap, None, interview), partial(swap, interview, None)
        redo()
        self._workspace.edit(
            lambda profile: profile.remember("start the labelling over", undo, redo),
            "Discarded the movements and answers.",
        )

    def _restart(self) -> None:
        self._cancel()
        self._interview = None
        self.steps.setCurrentWidget(self.start)

    def _cancel(self) -> None:
        if self.task is not None:
            self.task.cancel()
