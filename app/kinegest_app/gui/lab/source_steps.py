"""Where the movements come from: files, or a free session recorded now."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFileDialog, QVBoxLayout, QWidget

from kinegest.history import Footage
from kinegest.limits import MAX_FREE_SESSION_FRAMES
from kinegest.recognition.engine import Step
from kinegest_app.gui.widgets.boxes import STRETCH, fill, hbox
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.text import BigLabel, PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preview import FingersWanted
from kinegest_app.state.status import clock_text

CLOCK_INTERVAL_MS = 200
SIDE_WIDTH = 340


class StartStep(QWidget):
    record_wanted = Signal()
    chosen = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.record_button = button("Make a recording", self.record_wanted.emit, "primary")
        self._read_only = PlainLabel(
            "This window cannot change a profile, so the labels would have nowhere to go.",
            "warning",
        )
        self._buttons = [
            self.record_button,
            button("Open a recording…", self._choose_sessions),
            button("Open a folder of takes…", self._choose_folder),
        ]
        title = PlainLabel("Many takes from a few answers", "title")
        advice = PlainLabel(
            "Make your gestures in any order, as often as you like, with a pause around each.\n"
            "Kinegest cuts the recording into movements and groups those that are alike.\n"
            "You name a few, check the rest, and they join your profile.",
            "muted",
        )
        row = hbox(STRETCH, *self._buttons, STRETCH)
        layout = QVBoxLayout(self)
        layout.setSpacing(14)
        layout.addStretch(2)
        for label in (title, advice, self._read_only):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(label)
        layout.addLayout(row)
        layout.addStretch(3)
        workspace.profile_changed.connect(self._refresh)
        workspace.source_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        read_only = self._workspace.read_only
        self._read_only.setVisible(read_only)
        for each in self._buttons:
            each.setEnabled(not read_only)
        self.record_button.setEnabled(not read_only and self._workspace.source is not None)

    def _choose_sessions(self) -> None:
        paths, _ = QFileDialog.getOpenFileNames(
            self, "Open a recording", "", "Recordings (*.csv *.grt *.skeleton);;All files (*)"
        )
        if paths:
            self.chosen.emit([Path(path) for path in paths])

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Open a folder of takes"):
            self.chosen.emit([Path(folder)])


class RecordStep(QWidget):
    recorded = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._footage: Footage | None = None
        self._timer = QTimer(self, interval=CLOCK_INTERVAL_MS)
        self._timer.timeout.connect(self._tick)
        self._clock = BigLabel(role="danger")
        self.stop_button = button("Stop and label", self._stop, "primary")
        view = SkeletonView()
        view.follow(workspace)
        side = Card()
        side.setFixedWidth(SIDE_WIDTH)
        side.body.addWidget(PlainLabel("Recording", "title"))
        advice = (
            "Hold still for half a second before and after each gesture. "
            "The clock runs while you are in view, and no binding fires."
        )
        fill(side.body, PlainLabel(advice, "muted", wrap=True), (self._clock, 1), self.stop_button)
        hbox((view, 1), side, on=self, spacing=16, margins=0)
        self._fingers = FingersWanted()
        workspace.closing.connect(self._release)

    def begin(self) -> None:
        self._footage = Footage()
        self._workspace.set_teaching(True)
        self._workspace.add_listener(self._listen)
        self._workspace.add_listener(self._fingers)
        self._timer.start()
        self._tick()
        self.stop_button.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        # Recording suspends the bindings, so leaving the page ends it. Minimising does not.
        if not event.spontaneous():
            self._stop()

    def _listen(self, step: Step | None) -> None:
        footage = self._footage
        if step is not None and footage is not None and len(footage) < MAX_FREE_SESSION_FRAMES:
            footage.add(step.frame.time, step.body)

    def _tick(self) -> None:
        if self._footage is not None:
            self._clock.setText(clock_text(self._footage.duration_s))
            if len(self._footage) >= MAX_FREE_SESSION_FRAMES:
                self._stop()

    def _stop(self) -> None:
        if (footage := self._release()) is not None:
            self.recorded.emit(footage.take())

    def _release(self) -> Footage | None:
        footage, self._footage = self._footage, None
        if footage is not None:
            self._timer.stop()
            self._workspace.remove_listener(self._listen)
            self._workspace.remove_listener(self._fingers)
            self._workspace.set_teaching(False)
        return footage
