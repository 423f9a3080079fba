"""The button that records everyone in view to a file."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton

from kinegest.errors import KinegestError
from kinegest.session.reports import Level
from kinegest_app.gui.widgets.controls import ask_file
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.widgets.text import restyle
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.recorder import SessionRecorder
from kinegest_app.state.status import clock_text

REFRESH_MS = 250


class RecordButton(QPushButton):
    """The file is named first, and written as the recording goes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._recorder: SessionRecorder | None = None
        self.setToolTip("Keep everything the sensor tracks in a file, to replay later (Ctrl+R)")
        self.clicked.connect(self._toggle)
        QShortcut(QKeySequence("Ctrl+R"), self).activated.connect(self._toggle)
        workspace.source_changed.connect(self._stop)
        workspace.source_changed.connect(self._refresh)
        workspace.closing.connect(self._stop)
        every(REFRESH_MS, self._refresh, self)
        self._refresh()

    def _toggle(self) -> None:
        if self._recorder is None:
            self._start()
        else:
            self._stop()
        self._refresh()

    def _start(self) -> None:
        if self._recorder is not None:
            return
        suggestion = Path.home() / f"recording-{datetime.now():%Y-%m-%d-%H%M%S}.csv"
        path = ask_file(self, "Make a recording", "Recordings (*.csv)", suggestion)
        if path is None:
            return
        try:
            self._recorder = SessionRecorder(path)
        except KinegestError as error:
            self._offer_another_file(f"Not recording. {error}")
        else:
            self._workspace.add_listener(self._recorder)

    def _stop(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder is None:
            return
        self._workspace.remove_listener(recorder)
        recorder.close()
        if recorder.fault:
            length = clock_text(recorder.duration_s)
            kept = f"Its first {length}" if recorder.saw_someone else "Nothing"
            self._offer_another_file(f"The recording stopped. {kept} is saved. {recorder.fault}")
        elif recorder.saw_someone:
            replay = ("Replay", partial(self._workspace.sources.choose, f"replay:{recorder.path}"))
            self._workspace.notify(f"Saved the recording to {recorder.path}.", action=replay)
        else:
            self._workspace.notify("Nobody was in view, so nothing was saved.", Level.WARNING)

    def _offer_another_file(self, text: str) -> None:
        self._workspace.notify(text, Level.ERROR, ("Record to another file…", self._start))

    def _refresh(self) -> None:
        if self._recorder is not None and self._recorder.fault:
            self._stop()
        self.setEnabled(self._workspace.source is not None)
        if self._recorder is None:
            self.setText("● Record")
        else:
            self.setText(f"■ Stop {clock_text(self._recorder.duration_s)}")
        restyle(self, "role", "normal" if self._recorder is None else "danger")
