"""The real window, with a sensor whose frames the test supplies."""

import queue

from PySide6.QtCore import Qt

from kinegest.profile import Profile, default_folder
from kinegest.sources.base import SourceState, SourceStatus
from kinegest_app.gui.main_window import MainWindow
from kinegest_app.gui.teaching.coach import Screen
from kinegest_app.gui.workspace import Workspace
from teaching.pupil import in_passing, performance

# Long enough for a first compilation on a busy machine.
PATIENCE_MS = 240_000


class Sensor:
    """It waits for its reader, so that a busy machine drops no frame."""

    live = False
    dropped = 0
    status = SourceStatus(SourceState.STREAMING)

    def __init__(self):
        self.frames = queue.Queue()

    def read(self, timeout_s):
        try:
            return self.frames.get(timeout=timeout_s)
        except queue.Empty:
            return None

    def close(self):
        pass


class Studio:
    def __init__(self, qtbot, workspace=None):
        self.qtbot = qtbot
        self.workspace = workspace or Workspace(Profile(default_folder(), write=True))
        self.profile = self.workspace.profile
        self.notices, self.fired = [], []
        self.now_s, self._n_sent = 0.0, 0
        self.workspace.noticed.connect(self.notices.append)
        self.workspace.add_listener(self._note_firing)
        self.window = MainWindow(self.workspace)
        self.teaching, self.library = self.window.page("teaching"), self.window.page("library")
        self.coach = self.teaching.coach
        qtbot.addWidget(self.window)
        with qtbot.waitExposed(self.window, timeout=PATIENCE_MS):
            self.window.show()
        self._sensor = Sensor()
        self.workspace.sources.use(self._sensor, "kinect")
        self.trained()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def trained(self):
        self.until(lambda: not self.workspace.training)

    def notice(self, words):
        self.until(lambda: any(words in notice.text for notice in self.notices))
        return next(notice for notice in self.notices[::-1] if words in notice.text)

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        widget.click()

    def press(self, key, held=Qt.KeyboardModifier.NoModifier):
        """As a user does: on whatever has the focus, with the window's shortcuts."""
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        self.qtbot.keyClick(self.window.focusWidget(), key, held)

    def send(self, frames):
        """Stream frames, and wait until the window has heard what came of them."""
        for frame in frames:
            self._sensor.frames.put(frame)
        self.now_s, self._n_sent = frames[-1].time + 1, self._n_sent + len(frames)
        stream = self.workspace.stream
        self.until(lambda: stream.n_frames == self._n_sent and not self.workspace.reports)
        self.qtbot.wait(0)

    def perform(self, take):
        self.send(in_passing(take, start_s=self.now_s))

    def start_lesson(self, name, n_takes, pose=False):
        self.workspace.teach()
        setup = self.teaching.setup
        self.qtbot.keyClicks(setup.name, name)
        setup.n_takes.setValue(n_takes)
        (setup.pose if pose else setup.movement).click()
        self.qtbot.keyClick(setup.name, Qt.Key.Key_Return)
        self.until(lambda: self.coach.lesson)

    def teach(self, name, takes, pose=False):
        """After the name is typed, only the sensor speaks."""
        self.start_lesson(name, len(takes), pose)
        self.send(performance(takes, pose=pose, start_s=self.now_s))
        self.until(lambda: self.coach.screen is Screen.TRIAL and self.coach.clashes is not None)

    def _note_firing(self, step):
        self.fired += (
            []
            if step is None or self.workspace.teaching
            else [each.label for each in step.detections]
        )
