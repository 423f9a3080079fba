"""One exercise's history over the weeks, with the ways to export it and to delete a day."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QMessageBox, QWidget

from kinegest.errors import FileError
from kinegest.exercises.export import export_history
from kinegest.exercises.history import Day, ExerciseHistory
from kinegest.exercises.plan import in_plan_order, is_held
from kinegest.gesture import shown_name
from kinegest_app.gui.exercises.charts import Charts, main_joints
from kinegest_app.gui.exercises.report import write_report
from kinegest_app.gui.exercises.wording import NOT_MEDICAL, day_name
from kinegest_app.gui.theme import colours
from kinegest_app.gui.widgets.boxes import STRETCH, hbox, vbox
from kinegest_app.gui.widgets.controls import Card, ask_file, button
from kinegest_app.gui.widgets.empty_state import EmptyState
from kinegest_app.gui.widgets.text import ElidedLabel, shortened
from kinegest_app.gui.widgets.text_table import TextTable
from kinegest_app.gui.workspace import Workspace

PERIODS = {"4 weeks": 28, "12 weeks": 84, "1 year": 365, "All": None}
"""In days."""
COLUMNS = ("Day", "Count", "Depth", "Range", "Time", "Hold")
NOTHING_YET = "Nothing is recorded yet", "Every repetition of an exercise is saved as it is made."
TABLE_PX = 380


class ProgressTab(QWidget):
    """It reads the history only while it is in view."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.days: list[Day] = []
        self._since = date.today()
        self.exercise, self.period = QComboBox(), QComboBox()
        self.period.addItems(list(PERIODS))
        self.charts, self.table = Charts(), TextTable("Days")
        self.delete_day = button("Delete the day…", self._delete_day, "danger")
        self.export = button("Export CSV…", self._export)
        self.report = button("Save a report…", self._report, "primary")
        self.empty, self._content = EmptyState(*NOTHING_YET), QWidget()
        self._lay_out()
        for signal in (self.exercise.activated, self.period.activated):
            signal.connect(self.refresh)
        self.table.itemSelectionChanged.connect(self._offer_deleting)
        workspace.history_changed.connect(self._refresh_if_visible)
        workspace.profile_switched.connect(self._refresh_if_visible)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._refresh_if_visible()

    def refresh(self) -> None:
        history, (title, advice) = self._workspace.tally.history, NOTHING_YET
        try:
            if names := history.gestures() if history else []:
                assert history is not None
                self._show(history, names)
        except FileError as error:
            names, title, advice = [], "The history cannot be read", str(error)
        self.empty.title.setText(title)
        self.empty.advice.setText(advice)
        self.empty.setVisible(not names)
        self._content.setVisible(bool(names))

    def _refresh_if_visible(self) -> None:
        if self.isVisible():
            self.refresh()

    def _show(self, history: ExerciseHistory, names: list[str]) -> None:
        assert self._workspace.profile is not None
        plan, chosen = self._workspace.profile.plan, self.exercise.currentData()
        with QSignalBlocker(self.exercise):
            self.exercise.clear()
            for name in in_plan_order(names, plan):
                self.exercise.addItem(shortened(shown_name(name), 40), name)
            self.exercise.setCurrentIndex(max(self.exercise.findData(chosen), 0))
        name, n_days = self.exercise.currentData(), PERIODS[self.period.currentText()]
        self._since = date.today() - timedelta((n_days or min(filter(None, PERIODS.values()))) - 1)
        if n_days is None:
            self._since = min(self._since, history.first_day())
        self.days = history.days(name, self._since)
        self.charts.show_days(self.days, self._since, is_held(name, plan), colours())
        self._fill_table()

    def _fill_table(self) -> None:
        joint = next(iter(main_joints(self.days)), "")
        rows = []
        for day in reversed(self.days):
            cells = (
                (day_name(day.day), "{}"),
                (day.repetitions, "{}"),
                (day.depth, "{:.0%}"),
                (day.range_deg.get(joint), "{:.0f}°"),
                (day.duration_s, "{:.1f} s"),
                (day.longest_hold_s, "{:.0f} s"),
            )
            rows.append(["" if value is None else form.format(value) for value, form in cells])
        self.table.fill(COLUMNS, rows)
        self.table.clearSelection()
        self._offer_deleting()

    def _offer_deleting(self) -> None:
        self.delete_day.setEnabled(bool(self.table.selectedItems()))

    def _delete_day(self) -> None:
        day = self.days[-1 - self.table.currentRow()].day
        question = f"Delete every exercise of {day_name(day)} {day.year}? This cannot be undone."
        yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
        with self._workspace.paused():
            answer = QMessageBox.question(self, "Delete the day", question, yes | no, no)
        if answer == yes:
            self._workspace.attempt(partial(self._workspace.tally.delete_day, day))

    def _export(self) -> None:
        workspace = self._workspace

        def export(history: ExerciseHistory, path: Path) -> None:
            workspace.in_background(
                "Exporting",
                partial(export_history, history, path),
                lambda n_rows: workspace.notify(f"Saved {path}. Repetitions: {n_rows}."),
            )

        self._save_as("Export the history", "Tables (*.csv)", ".csv", export)

    def _report(self) -> None:
        def report(history: ExerciseHistory, path: Path) -> None:
            profile = self._workspace.profile
            assert profile is not None
            write_report(history, profile.name, profile.plan, self._since, path)
            self._workspace.notify(f"Saved {path}.")

        self._save_as("Save a report", "PDF files (*.pdf)", ".pdf", report)

    def _save_as(
        self, title: str, kinds: str, suffix: str, save: Callable[[ExerciseHistory, Path], object]
    ) -> None:
        with self._workspace.paused():
            path = ask_file(self, title, kinds, Path.home() / f"exercises-{date.today()}{suffix}")
        if path is not None and (history := self._workspace.tally.history) is not None:
            self._workspace.attempt(partial(save, history, path))

    def _lay_out(self) -> None:
        self.exercise.setAccessibleName("Exercise")
        self.exercise.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.period.setAccessibleName("Period")
        table = self.table
        table.horizontalHeader().setStretchLastSection(False)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.setFixedWidth(TABLE_PX)
        plots = Card()
        plots.body.setContentsMargins(8, 6, 8, 6)
        plots.body.addWidget(self.charts)
        top = hbox(self.exercise, self.period, STRETCH, self.export, self.report)
        middle = hbox((plots, 1), table, spacing=12)
        bottom = hbox((ElidedLabel(NOT_MEDICAL, "muted"), 1), self.delete_day)
        vbox(top, (middle, 1), bottom, on=self._content, margins=0)
        vbox(self.empty, self._content, on=self, margins=(0, 10, 0, 0))
