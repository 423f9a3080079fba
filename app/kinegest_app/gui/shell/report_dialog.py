"""Runs `kinegest doctor --report` on the sensor, and shows what it found."""

import json
import sys
from pathlib import Path

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QDialog, QProgressBar, QVBoxLayout, QWidget

from kinegest.sources.opening import MAIN_SENSOR, source_title
from kinegest_app.gui.widgets.boxes import STRETCH, hbox
from kinegest_app.gui.widgets.controls import ask_file, button
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace

TITLE = "Sensor report"
ABOUT = (
    "This checks the source, {}, and saves one file that you can attach to a question: versions, "
    "status codes, the frame rate and five seconds of skeleton. It holds no picture, name, path or "
    "binding, and is sent nowhere."
)
WATCHING = "Stay in view of the sensor, and wave. This takes about half a minute."
MARKS = {"ok": "●", "warning": "▲", "problem": "✕"}


def ask_report(workspace: Workspace, parent: QWidget) -> None:
    dialog = ReportDialog(workspace, parent)
    with workspace.paused():
        dialog.exec()
    dialog.deleteLater()


class ReportDialog(QDialog):
    """Only one program can read a sensor, so the window lets go of it meanwhile."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(TITLE)
        self._workspace = workspace
        self._is_in_use = bool(workspace.sources.spec) and not workspace.sources.is_replay
        self._spec = workspace.sources.spec if self._is_in_use else MAIN_SENSOR
        self._path = Path.home() / "kinegest-report.csv"
        self._doctor = QProcess(self)
        self._doctor.finished.connect(self._show_findings)
        self.outcome = PlainLabel(wrap=True)
        self._busy = QProgressBar(minimum=0, maximum=0)
        self._busy.hide()
        self.start = button("Check and save…", self._start, "primary")
        buttons = hbox(STRETCH, button("Close", self.reject), self.start)
        column = QVBoxLayout(self)
        column.setContentsMargins(20, 18, 20, 16)
        column.setSpacing(12)
        column.addWidget(PlainLabel(ABOUT.format(source_title(self._spec)), "muted", wrap=True))
        column.addWidget(self.outcome)
        column.addWidget(self._busy)
        column.addLayout(buttons)
        self.setFixedWidth(560)

    def done(self, result: int) -> None:
        self._doctor.kill()
        self._doctor.waitForFinished()
        super().done(result)

    def _start(self) -> None:
        if (path := ask_file(self, "Save the report", "Reports (*.csv)", self._path)) is None:
            return
        self._path = path
        command = ["doctor", "--json", f"--source={self._spec}", f"--report={path}"]
        if self._is_in_use:
            self._workspace.stop_source()
            for name, value in self._workspace.settings.orientation.items():
                flag = f"--{name.replace('_', '-')}"
                command += [flag if value is True else f"{flag}={value}"] if value else []
        self._show(WATCHING, busy=True)
        self._doctor.start(sys.executable, ["-X", "utf8", "-P", "-m", "kinegest_app", *command])

    def _show_findings(self) -> None:
        printed = bytes(self._doctor.readAllStandardOutput().data()).splitlines()
        findings = [json.loads(line) for line in printed if line.endswith(b"}")]
        lines = [
            f"{MARKS[each['verdict']]} {each['detail']}"
            for each in findings
            if each["verdict"] in MARKS
        ]
        # The last line on stderr says where the report was saved, or why it was not.
        told = bytes(self._doctor.readAllStandardError().data()).decode(errors="replace")
        last_line = told.strip().rpartition("\n")[2] or "The check broke off. Nothing was saved."
        self._show("\n".join([*lines, "", last_line]).strip(), busy=False)
        if self._is_in_use:
            self._workspace.sources.choose(self._spec)

    def _show(self, text: str, *, busy: bool) -> None:
        self.outcome.setText(text)
        self._busy.setVisible(busy)
        self.start.setEnabled(not busy)
        self.resize(self.width(), self.heightForWidth(self.width()))
