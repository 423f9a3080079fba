import math
import queue
import time
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from kinegest.profile import Profile, default_folder
from kinegest.skeleton import Frame
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.storage.formats import write_take
from kinegest.synthetic import Script, gesture_take
from kinegest_app.gui.main_window import MainWindow
from kinegest_app.gui.theme import apply_theme
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preferences import DETAILS

# Long enough for a first compilation on a busy machine.
PATIENCE_MS = 240_000
FRAMES_A_DRAWING = 8
TAUGHT = ("swipe_left", "circle_clockwise")


class Sensor:
    """A live source that delivers what a test gives it."""

    live = True
    dropped = 0

    def __init__(self):
        self.status = SourceStatus(SourceState.STREAMING)
        self.closed = False
        self.items = queue.Queue()

    def read(self, timeout_s):
        try:
            item = self.items.get(timeout=timeout_s)
        except queue.Empty:
            return None
        if isinstance(item, Exception):
            raise item
        return item

    def close(self):
        self.closed = True


class Driver:
    """A window on show, with all that its workspace has reported."""

    def __init__(self, qtbot, workspace, window=None):
        self.qtbot = qtbot
        self.workspace = workspace
        self.sightings, self.notices = [], []
        workspace.sighted.connect(self.sightings.append)
        workspace.noticed.connect(self.notices.append)
        self.window = window or MainWindow(workspace)
        self.live = self.window.page("live")
        qtbot.addWidget(self.window)
        with qtbot.waitExposed(self.window, timeout=PATIENCE_MS):
            self.window.show()

    @property
    def detections(self):
        return [sighting.event for sighting in self.sightings if sighting.fired]

    @property
    def headline(self):
        return self.live.stage.headline.text()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def trained(self):
        self.until(lambda: not self.workspace.training)

    def played_out(self):
        stream = self.workspace.stream
        self.until(lambda: not stream.running and not self.workspace.reports)

    def replay(self, path):
        self.workspace.sources.open(f"replay:{path}", speed=math.inf)
        self.played_out()

    def sensor(self):
        sensor = Sensor()
        self.workspace.sources.use(sensor, "kinect")
        return sensor

    def play(self, sensor, frames, each_drawing=lambda: None):
        """Give a sensor more frames, after a break, no faster than the window takes them in."""
        view = self.workspace.view
        offset_s = 0 if view.step is None else view.step.frame.time + 0.6
        for count, frame in enumerate(frames, start=view.n_frames + 1):
            sensor.items.put(Frame(offset_s + frame.time, frame.bodies))
            while self.workspace.view.n_frames < count and self.workspace.view.running:
                time.sleep(0.0005)
            if count % FRAMES_A_DRAWING == 0:
                self.workspace.poll()
                each_drawing()
                QApplication.processEvents()
        self.until(lambda: not self.workspace.reports)
        each_drawing()

    def banner(self, words):
        def matching():
            return [each for each in self.window.banners.shown if words in each.notice.text]

        self.until(matching)
        return matching()[0]

    @staticmethod
    def pick(button, text):
        menu = button.menu()
        menu.aboutToShow.emit()
        (action,) = (action for action in menu.actions() if action.text() == text)
        action.trigger()


@pytest.fixture
def drive(qtbot):
    drivers = []
    if not QApplication.instance().styleSheet():
        apply_theme("dark")

    def start(profile=None, model=None, details=True):
        workspace = Workspace(profile, model=model)
        workspace.preferences.set(DETAILS, details)
        drivers.append(Driver(qtbot, workspace))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.workspace.close()


@pytest.fixture
def empty_profile():
    with Profile(default_folder(), write=True) as profile:
        yield profile


@pytest.fixture
def profile(empty_profile):
    for name in TAUGHT:
        empty_profile.add_takes(name, [gesture_take(name, seed=seed) for seed in range(3)])
    return empty_profile


@pytest.fixture
def app(drive, profile):
    driver = drive(profile)
    driver.trained()
    return driver


@pytest.fixture
def script():
    return Script(seed=7).stand(1).gesture(TAUGHT[0]).stand(1).gesture(TAUGHT[1]).stand(1)


@pytest.fixture
def session(script, tmp_path) -> Path:
    write_take(tmp_path / "session.csv", script.take())
    return tmp_path / "session.csv"
