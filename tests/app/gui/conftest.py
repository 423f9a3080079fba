import math
import queue
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from kinegest.profile import Profile, default_folder
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.storage.formats import write_take
from kinegest.synthetic import Script, gesture_take
from kinegest_app.gui.main_window import MainWindow
from kinegest_app.gui.theme import apply_theme
from kinegest_app.gui.workspace import Workspace

# Long enough for a first compilation on a busy machine.
PATIENCE_MS = 240_000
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

    def __init__(self, qtbot, workspace):
        self.qtbot = qtbot
        self.workspace = workspace
        self.sightings, self.notices = [], []
        workspace.sighted.connect(self.sightings.append)
        workspace.noticed.connect(self.notices.append)
        self.window = MainWindow(workspace)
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

    def start(profile=None, model=None):
        drivers.append(Driver(qtbot, Workspace(profile, model=model)))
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
