"""Play, pause, seek, speed and loop, while the source is a recording."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QMenu, QSlider, QWidget

from kinegest.recognition.engine import Engine
from kinegest.sources.base import SourceState
from kinegest.sources.replay import ReplaySource
from kinegest_app.gui.widgets.controls import add_choice, button, menu_button
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.status import clock_text

REFRESH_MS = 200
SEEK_STEPS = 10_000
SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


class SeekBar(QSlider):
    """A click goes straight to its place, as in any media player."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setValue(round(self.maximum() * event.position().x() / self.width()))
        super().mousePressEvent(event)


class ReplayBar(QWidget):
    previewed = Signal(object)
    """A `Step` at the place sought, to draw while the replay is paused."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.play = button("Pause", self._toggle_pause)
        self.play.setToolTip("Ctrl+P")
        self.play.setMinimumWidth(76)
        self.seek_bar = SeekBar(Qt.Orientation.Horizontal)
        self.seek_bar.setMaximum(SEEK_STEPS)
        self.seek_bar.setSingleStep(SEEK_STEPS // 100)
        self.seek_bar.setPageStep(SEEK_STEPS // 10)
        self.seek_bar.setAccessibleName("Position in the recording")
        self.seek_bar.valueChanged.connect(self._seek)
        self.clock = PlainLabel(role="muted")
        self.speed = menu_button("", self._fill_speeds)
        self.speed.setToolTip("Speed")
        self.speed.setAccessibleName("Speed of the replay")
        self.loop = QCheckBox("Loop")
        self.loop.clicked.connect(self._set_loop)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(8)
        for widget in (self.play, self.seek_bar, self.clock, self.speed, self.loop):
            row.addWidget(widget, stretch=widget is self.seek_bar)
        QShortcut(QKeySequence("Ctrl+P"), self).activated.connect(self._toggle_pause)
        workspace.source_changed.connect(self._refresh)
        every(REFRESH_MS, self._refresh, self)
        self.hide()

    @property
    def _replay(self) -> ReplaySource:
        assert isinstance(self._workspace.source, ReplaySource)
        return self._workspace.source

    def _toggle_pause(self) -> None:
        if self._replay.status.state is SourceState.ENDED:
            self._replay.paused = False
            self._seek(0)
        else:
            self._replay.paused = not self._replay.paused
        self._refresh()

    def _seek(self, step: int) -> None:
        replay = self._replay
        replay.seek(replay.duration_s * step / SEEK_STEPS)
        if replay.paused:
            index = int(np.searchsorted(replay.recording.elapsed_s, replay.position_s))
            self.previewed.emit(Engine(None).step(replay.recording.frame(index)))

    def _fill_speeds(self, menu: QMenu) -> None:
        for speed in SPEEDS:
            pick = partial(setattr, self._replay, "speed", speed)
            add_choice(menu, f"{speed:g}×", pick, speed == self._replay.speed)

    def _set_loop(self, loop: bool) -> None:
        self._replay.loop = loop

    def _refresh(self) -> None:
        replay = self._workspace.source
        self.setVisible(isinstance(replay, ReplaySource))
        if not isinstance(replay, ReplaySource):
            return
        state = replay.status.state
        if state is not SourceState.ENDED:
            self._workspace.resume()
        self.play.setText("Pause" if state is SourceState.STREAMING else "Play")
        self.clock.setText(f"{clock_text(replay.position_s)} / {clock_text(replay.duration_s)}")
        self.speed.setText(f"{replay.speed:g}×")
        self.loop.setChecked(replay.loop)
        if replay.duration_s and not self.seek_bar.isSliderDown():
            with QSignalBlocker(self.seek_bar):
                self.seek_bar.setValue(round(SEEK_STEPS * replay.position_s / replay.duration_s))
