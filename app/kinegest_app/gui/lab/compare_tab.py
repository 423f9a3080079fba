"""Comparing classifiers on the open profile, or on people's takes in files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from kinegest.lab.evaluation.splits import can_be_tested
from kinegest.profile import Snapshot
from kinegest_app.gui.lab.experiment import Experiment, Findings, same_gestures, taught_in
from kinegest_app.gui.lab.findings_view import FindingsView
from kinegest_app.gui.lab.setup_form import SetupForm
from kinegest_app.gui.lab.takes_menu import TakesMenu
from kinegest_app.gui.widgets.boxes import hbox, vbox
from kinegest_app.gui.widgets.controls import ask_file, button
from kinegest_app.gui.widgets.empty_state import EmptyState
from kinegest_app.gui.widgets.tasks import Progress, Task, TaskBar
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.sources import usual_orientation
from kinegest_app.state.taught import pooled

if TYPE_CHECKING:
    from kinegest.lab.evaluation.live import LiveComparison
    from kinegest.lab.evaluation.results import Comparison

FORM_WIDTH = 264
CSV_FILES = "CSV files (*.csv);;All files (*)"


class CompareTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._tested: Snapshot | None = None
        self.task: Task | None = None
        self.form = SetupForm()
        self.form.setFixedWidth(FORM_WIDTH)
        self.run_button = button("Compare", self.compare, "primary")
        self.session_button = button("Score a recording…", self._choose_session)
        self.session_button.setToolTip("See what fires in a recording, against what was prompted.")
        self.form.body.addStretch()
        self.form.options.returnPressed.connect(self.run_button.click)
        self.takes = TakesMenu(workspace)
        self.takes.changed.connect(self._follow_takes)
        self.problem = PlainLabel(role="warning", wrap=True)
        self.findings = FindingsView(workspace)
        self.findings.report_wanted.connect(self._choose_report)
        self.introduction = EmptyState("Which classifier suits your gestures?", "")
        self.too_few = EmptyState(
            "Nothing to compare yet",
            "It takes two movements that you have taught, and a second take of one.",
            ("Teach a gesture", workspace.teach),
        )
        self._bar = TaskBar()
        self._stack = QStackedWidget()
        for view in (self.too_few, self.introduction, self.findings):
            self._stack.addWidget(view)

        top = hbox((self.takes, 1), self.run_button, self.session_button)
        right = vbox(top, self._bar, self.problem, (self._stack, 1))
        hbox(self.form, (right, 1), on=self, spacing=16, margins=(0, 12, 0, 0))
        workspace.profile_changed.connect(self._refresh)
        workspace.model_changed.connect(self._refresh)
        workspace.profile_switched.connect(self._forget)
        workspace.closing.connect(self._cancel)
        self._say("")
        self._refresh()

    def compare(self) -> None:
        experiment = self.form.experiment(self._people())
        self._start(experiment.on_takes, "Comparing…", partial(self._show, experiment))

    def score_session(self, session: Path, prompts: Path | None) -> None:
        experiment = self.form.experiment(self._people())
        orientation = usual_orientation(self._workspace.preferences, f"replay:{session}")
        work = partial(experiment.on_session, session, prompts, orientation)
        self._start(work, "Scoring the recording…", partial(self._show, experiment))

    def save_report(self, comparison: Comparison | LiveComparison, path: Path) -> None:
        # A file dialog takes the "2" of "results 1.2" for an extension.
        if path.suffix.lower() not in (".html", ".htm"):
            path = path.with_name(f"{path.name}.html")

        def write(_: Progress) -> None:
            from kinegest.lab.evaluation.report import write_report

            write_report(path, comparison)

        self._start(write, "Drawing the plots…", lambda _: self._workspace.notify(f"Saved {path}."))

    def heightForWidth(self, width: int) -> int:
        # Wrapped labels would have the page scroll whenever it cannot have its preferred height.
        return self.minimumSizeHint().height()

    def _choose_session(self) -> None:
        session, _ = QFileDialog.getOpenFileName(self, "The recording", "", CSV_FILES)
        if session:
            title = "Its prompts (cancel if no gesture was made in it)"
            prompts, _ = QFileDialog.getOpenFileName(
                self, title, str(Path(session).parent), CSV_FILES
            )
            self.score_session(Path(session), Path(prompts) if prompts else None)

    def _choose_report(self, comparison: Comparison | LiveComparison) -> None:
        suggestion = Path.home() / "kinegest-report.html"
        if path := ask_file(self, "Save the report", "Web pages (*.html)", suggestion):
            self.save_report(comparison, path)

    def _start(
        self, work: Callable[[Progress], object], text: str, then: Callable[[Any], object]
    ) -> None:
        if self.task is not None:
            return
        self.task = Task(work, self)
        self.task.succeeded.connect(then)
        self.task.failed.connect(self._say)
        self.task.finished.connect(self._end_task)
        self._bar.watch(self.task, text)
        self._say("")
        self.task.start()
        self._refresh()

    def _end_task(self) -> None:
        if self.task is not None:
            self.task.deleteLater()
        self.task = None
        self._refresh()

    def _show(self, experiment: Experiment, found: Findings | LiveComparison) -> None:
        self._tested = pooled(experiment.people)
        self.findings.show_findings(found)
        self._stack.setCurrentWidget(self.findings)

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _people(self) -> Sequence[Snapshot]:
        return self.takes.people or [taught_in(self._workspace.profile, self._workspace.model)]

    def _follow_takes(self) -> None:
        self.form.suggest_split(self._people())
        self._forget()

    def _refresh(self) -> None:
        taught, profile = pooled(self._people()), self._workspace.profile
        n_takes = sum(len(gesture.takes) for gesture in taught.gestures)
        testable = can_be_tested(taught.gestures)
        whose = "the demo's" if self._workspace.using_starter else "your"
        whose = "these" if self.takes.people else whose
        in_use = f"\nThis profile uses {profile.classifier}." if profile else ""
        self.introduction.advice.setText(
            f"Each one learns from some of {whose} {n_takes} takes and is tested on the rest.\n"
            f"Tick a few, then press Compare.{in_use}"
        )
        if self._tested is None:
            self._stack.setCurrentWidget(self.introduction if testable else self.too_few)
        self.run_button.setEnabled(testable and self.task is None)
        self.session_button.setEnabled(bool(taught.gestures) and self.task is None)
        self.findings.set_busy(self.task is not None)
        self.findings.set_stale(bool(self._tested and not same_gestures(self._tested, taught)))

    def _forget(self) -> None:
        self._cancel()
        self._say("")
        self._tested = None
        self._refresh()

    def _cancel(self) -> None:
        if self.task is not None:
            self.task.cancel()
