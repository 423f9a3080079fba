from contextlib import closing

import pytest
from PySide6.QtCore import Qt, QTimer

from app.gui.bindings.conftest import answer  # noqa: F401
from app.gui.conftest import Driver
from app.gui.conftest import Sensor as FedSensor
from control.actions.fixtures import *  # noqa: F403
from kinegest.session import front_door
from kinegest_app.gui import lifetime
from kinegest_app.gui.welcome import practise, setting_up
from kinegest_app.state.sensors import Sensor
from kinegest_app.state.startup import Startup

NEVER_MS = 2**30
CAMERA = Sensor("camera", "<b>Desk</b> & camera", "webcam:name=Desk")
KINECT = Sensor("kinect", "Kinect v2", "kinect:v2")
LACKING = Sensor("kinect", "Kinect v1", "kinect:v1", "Install its runtime.")


class Newcomer(Driver):
    """The window as plain `kinegest` starts it, with stand-ins for what is plugged in."""

    def __init__(self, qtbot, opened):
        window = lifetime.first_window(lifetime.open_workspace(Startup()), Startup())
        super().__init__(qtbot, window.workspace, window)
        self.opened, self.n_clicks = opened, 0
        self.welcome = window.page("welcome")

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        self.n_clicks += 1
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def reaches(self, step):
        self.until(lambda: self.welcome.step is step)

    def choose(self, spec=KINECT.spec, job=None):
        self.until(lambda: self.welcome.sensor.tiles)
        self.click(self.welcome.sensor.tiles[spec])
        self.reaches(self.welcome.view)
        self.trained()
        if job:
            self.click(self.welcome.onward)
            self.click(self.welcome.job.tiles[job])

    def make(self, take):
        self.play(self.workspace.source, take.frames(), self.welcome.practise.refresh)

    def wait_out_the_praise(self):
        (timer,) = (
            each for each in self.welcome.practise.findChildren(QTimer) if each.isSingleShot()
        )
        assert timer.isActive()
        timer.stop()
        timer.timeout.emit()


@pytest.fixture
def start(qtbot, drive, virtual_display, monkeypatch):
    opened, open_source = [], front_door.open_source

    def open_stand_in(spec, **options):
        opened.append(spec)
        return open_source(spec, **options) if spec == "demo" else FedSensor()

    # The tries are judged after set frames, however busy the machine is.
    monkeypatch.setattr(practise, "REFRESH_MS", NEVER_MS)
    monkeypatch.setattr(practise, "PRAISE_MS", NEVER_MS)
    monkeypatch.setattr(front_door, "open_source", open_stand_in)
    monkeypatch.setattr(setting_up, "found_sensors", lambda: [CAMERA, KINECT, LACKING])
    return lambda: Newcomer(qtbot, opened)


@pytest.fixture
def newcomer(start):
    with closing((newcomer := start()).workspace):
        yield newcomer
