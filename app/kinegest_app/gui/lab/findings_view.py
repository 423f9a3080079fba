"""The findings of a comparison: a row for each classifier, and the chosen one in detail."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QVBoxLayout, QWidget

from kinegest.recognition.classifiers.registry import LIVE_CLASSIFIERS, not_live, summary_of
from kinegest_app.gui.lab.confusions_view import ConfusionsView
from kinegest_app.gui.lab.curve_view import CurveView
from kinegest_app.gui.lab.experiment import Findings
from kinegest_app.gui.lab.mistakes_view import MistakesView
from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel
from kinegest_app.gui.widgets.text_table import TextTable
from kinegest_app.gui.workspace import Workspace

if TYPE_CHECKING:
    from kinegest.lab.evaluation.live import LiveComparison

DETAILS_HEIGHT = 240
LIVE_NOTE = (
    "A hit is the prompted gesture firing during its prompt; any other detection is false. "
    "Delay runs from the end of the matched movement to the firing."
)


class FindingsView(QWidget):
    report_wanted = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._found: Findings | LiveComparison | None = None
        self.summary = PlainLabel(role="heading", wrap=True)
        self.caution = PlainLabel(role="warning", wrap=True)
        self.stale = PlainLabel("The gestures have changed since. Compare again.", "warning")
        self.table = TextTable("Classifiers")
        self.table.itemSelectionChanged.connect(self._show_chosen)
        self.about = ElidedLabel(role="muted")
        self.use_button = button("Use", self._use_chosen)
        self.report_button = button("Save report…", self._want_report)
        self.confusions = ConfusionsView()
        self.curve = CurveView()
        self.rules = QPlainTextEdit(readOnly=True)
        self.rules.setAccessibleName("Rules")
        self.rules.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.rules.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.details = QTabWidget()
        self.details.tabBar().setAccessibleName("Details")
        self.details.setMinimumHeight(DETAILS_HEIGHT)
        self.details.addTab(self.confusions, "Confusions")
        self.details.addTab(self.curve, "Learning curve")
        self.details.addTab(self.rules, "Rules")
        self.mistakes = MistakesView()
        self.mistakes.hide()
        self._live_note = PlainLabel(LIVE_NOTE, "muted", wrap=True)

        top = hbox((self.summary, 1), self.report_button)
        chosen = hbox((self.about, 1), self.use_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(top)
        for widget in (self.stale, self.caution, self.table):
            layout.addWidget(widget)
        layout.addLayout(chosen)
        layout.addWidget(self.details, 1)
        layout.addWidget(self.mistakes, 1)
        layout.addWidget(self._live_note)
        workspace.profile_changed.connect(self._show_use_button)

    def show_findings(self, found: Findings | LiveComparison) -> None:
        from kinegest.lab.evaluation.tables import live_table, ranking_table

        self._found = None
        on_takes = isinstance(found, Findings)
        if isinstance(found, Findings):
            self.table.fill(*ranking_table(found.comparison))
            self.table.fit_rows(5)
        else:
            self.table.fill(*live_table(found))
            self.table.fit_rows(len(found.scores))
        self._found = found
        comparison = found.comparison if isinstance(found, Findings) else found
        self.summary.setText(comparison.summary)
        self.caution.setText(comparison.caution)
        self.caution.setVisible(bool(comparison.caution))
        self.details.setVisible(on_takes)
        self.mistakes.setVisible(not on_takes)
        self._live_note.setVisible(not on_takes)
        self._show_chosen()

    def set_busy(self, busy: bool) -> None:
        self.report_button.setEnabled(not busy)

    def set_stale(self, stale: bool) -> None:
        self.stale.setVisible(stale)

    def _chosen(self) -> tuple[str, dict[str, object]] | None:
        """The chosen row's classifier and options."""
        row = self.table.currentRow()
        if self._found is None or row < 0:
            return None
        if not isinstance(self._found, Findings):
            config, _ = self._found.scores[row]
            return config.classifier, dict(config.options)
        result = self._found.comparison.ranking[row]
        return result.config.classifier, result.best_options

    def _show_chosen(self) -> None:
        if (chosen := self._chosen()) is None:
            return
        name, options = chosen
        settings = " ".join(f"{option}={value}" for option, value in options.items())
        self.about.setText(f"{f'With {settings}. ' * bool(settings)}{summary_of(name)}")
        self._show_use_button()
        if isinstance(self._found, Findings):
            ranking = self._found.comparison.ranking
            result = ranking[self.table.currentRow()]
            rules = self._found.rules[result]
            self.confusions.show_result(result)
            self.curve.show_results(ranking, result)
            self.rules.setPlainText(rules or "")
            self.details.setTabVisible(self.details.indexOf(self.rules), rules is not None)
        elif self._found is not None:
            self.mistakes.show_score(self._found, self._found.scores[self.table.currentRow()][1])

    def _show_use_button(self) -> None:
        if (chosen := self._chosen()) is None:
            return
        profile = self._workspace.profile
        in_use = profile is not None and (profile.classifier, dict(profile.options)) == chosen
        name, is_live = chosen[0], chosen[0] in LIVE_CLASSIFIERS
        text = f"{name} is in use" if in_use else f"Use {name}"
        self.use_button.setText(text if is_live else f"{name} cannot work live")
        self.use_button.setToolTip("" if is_live else not_live([name]))
        self.use_button.setEnabled(is_live and not in_use and not self._workspace.read_only)

    def _use_chosen(self) -> None:
        if chosen := self._chosen():
            self._workspace.edit(lambda profile: profile.set_classifier(*chosen))

    def _want_report(self) -> None:
        found = self._found
        self.report_wanted.emit(found.comparison if isinstance(found, Findings) else found)
