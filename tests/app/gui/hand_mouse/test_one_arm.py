"""A replayed person with one arm, no keyboard and no hand states works a whole desktop."""

import shlex
import socket
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
import tomlkit
from PySide6.QtCore import QEventLoop, QPoint, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication
from pythonosc.udp_client import SimpleUDPClient

from control.actions.receivers import OtherApplication
from kinegest.control.actions.mouse import shared_mouse
from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.disarm_key import DEFAULT_CHORD
from kinegest.control.bindings.ready_sets import MOUSE_SET
from kinegest.control.following import mouse_pointer, sender
from kinegest.control.following.clicker import Tool, clicker
from kinegest.control.following.follow import Follow
from kinegest.storage.formats.csv_writer import write_recording
from kinegest.storage.recording import Recording
from kinegest.teaching.cue import Phase
from kinegest_app.gui.hand_mouse import overlay
from kinegest_app.gui.main_window import PAGES
from kinegest_app.gui.teaching.coach import Screen
from kinegest_app.shortcut import log_in_entry
from puppet import FPS, HANGING, UNKNOWN, Puppet, aiming
from senders import DIALECTS
from session.rig import Sensor

# Long enough for a first compilation on a busy machine.
PATIENCE_S = 240
SCREEN = QPoint(1600, 1000)
IN_SECOND_APPLICATION = QPoint(80, 920)


def hand_at(point):
    return aiming(point.x() / SCREEN.x(), 1 - point.y() / SCREEN.y())


def middle(widget):
    assert widget.isVisible()
    # A box is ticked on its mark or its words, not on the room beside them.
    width = min(widget.width(), widget.sizeHint().width())
    return widget.mapToGlobal(QPoint(width // 2, widget.height() // 2))


class User:
    """Its steps are generators, which `live` runs from a timer: a modal dialog stops no timer."""

    def __init__(self, app, spec):
        self.workspace, self.window = app.workspace, app.window
        self.palette, self.ring = app.window.hand_mouse.palette, app.window.hand_mouse.ring
        self.body = Puppet(arms=1, state=UNKNOWN, noise_m=0.0005)
        self._sensor, self._n_sent = Sensor(), 0
        self.workspace.sources.use(self._sensor, spec)
        self.workspace.set_armed(True)

    def live(self, story):
        loop, timer, faults = QEventLoop(), QTimer(interval=5), []

        def go_on():
            try:
                next(story)
            except BaseException as fault:
                faults.append(fault)
                timer.stop()
                if dialog := QApplication.activeModalWidget():
                    dialog.reject()
                loop.quit()

        timer.timeout.connect(go_on)
        timer.start()
        loop.exec()
        if not isinstance(faults[0], StopIteration):
            raise faults[0]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline
            yield

    def play(self):
        for frame in self.body.frames[self._n_sent :]:
            self._sensor.send(frame)
        self._n_sent = len(self.body.frames)
        yield from self.until(lambda: self.workspace.view.n_frames == self._n_sent)
        assert self.workspace.switchboard.dispatcher.wait(PATIENCE_S)
        self.window.hand_mouse.refresh()
        yield

    def take_pointer(self):
        self.body.move(0.6, right=HANGING).move(0.7, right=aiming(0.5, 0.5)).wait(1.3)
        yield from self.play()

    def move_to(self, point):
        """By way of somewhere else, since a hand that stays does not click twice."""
        aside = QPoint(point.x(), point.y() + (200 if point.y() < 500 else -200))
        self.body.move(0.5, right=hand_at(aside)).move(0.5, right=hand_at(point)).wait(0.3)
        yield from self.play()
        # As anyone does who sees the pointer a little off its mark.
        self.body.move(0.1, right=hand_at(2 * point - QPoint(*shared_mouse().position)))

    def dwell(self, where, then=lambda: True):
        yield from self.move_to(where if isinstance(where, QPoint) else middle(where))
        self.body.wait(0.9)
        yield from self.play()
        yield from self.until(then)

    def choose(self, tool):
        yield from self.dwell(self.palette.buttons[tool], lambda: clicker.tool is tool)

    def open_page(self, name):
        tabs, index = self.window.top_bar.tabs, list(PAGES).index(name)
        yield from self.dwell(
            tabs.mapToGlobal(tabs.tabRect(index).center()), lambda: tabs.currentIndex() == index
        )
        yield
        return self.window.page(name)


def button_in(widget, text):
    buttons = widget.findChildren(QAbstractButton)
    return next(each for each in buttons if each.text() == text and each.isVisible())


def use_every_tool(user, second):
    yield from user.move_to(IN_SECOND_APPLICATION)
    assert user.ring.isVisible() and 0 < user.ring.share < 1 and second.everything() == []
    yield from user.dwell(IN_SECOND_APPLICATION)
    assert second.everything() == ["click"]
    for tool, deeds in {
        Tool.DOUBLE: ["click", "double click"],
        Tool.RIGHT: ["right click"],
        Tool.SCROLL_DOWN: ["scroll down"] * 3,
        Tool.SCROLL_UP: ["scroll up"] * 3,
        Tool.DRAG: [],
    }.items():
        yield from user.choose(tool)
        yield from user.dwell(IN_SECOND_APPLICATION)
        assert second.everything() == deeds if deeds else clicker.tool is Tool.DRAG
    yield from user.dwell(IN_SECOND_APPLICATION + QPoint(250, 0))
    assert second.everything() == ["drag"] and clicker.tool is Tool.CLICK


def rest_and_resume(user, second):
    yield from user.dwell(user.palette.buttons["Rest"], lambda: clicker.resting)
    yield from user.dwell(IN_SECOND_APPLICATION)
    assert second.everything() == []
    yield from user.dwell(user.palette.resume, lambda: not clicker.resting)
    yield from user.dwell(IN_SECOND_APPLICATION)
    assert second.everything() == ["click"]


def work_a_modal_dialog(user, page):
    yield from user.dwell(page.add_value, QApplication.activeModalWidget)
    dialog = QApplication.activeModalWidget()
    assert user.workspace.control.state is ArmState.PAUSED
    yield from user.choose(Tool.SCROLL_DOWN)
    yield from user.dwell(dialog.kind, lambda: dialog.kind.currentIndex() == 3)
    yield from user.choose(Tool.CLICK)
    yield from user.dwell(dialog.kind, QApplication.activePopupWidget)
    items = dialog.kind.view()
    scroll = items.visualRect(items.model().index(dialog.kind.findData("scroll"), 0))
    yield from user.dwell(items.viewport().mapToGlobal(scroll.center()), dialog.confirm.isEnabled)
    yield from user.dwell(dialog.confirm, lambda: len(page.rows) == 2)
    yield from user.dwell(page.rows[1].delete, lambda: len(page.rows) == 1)
    yield from user.dwell(page.add, QApplication.activeModalWidget)
    cancel = button_in(QApplication.activeModalWidget(), "Cancel")
    yield from user.dwell(cancel, lambda: user.workspace.control.state is ArmState.ARMED)


def switch_off_and_on(user, page):
    workspace, switch = user.workspace, user.window.top_bar.armed_switch
    yield from user.dwell(switch, lambda: not workspace.control.armed)
    yield from user.dwell(switch, lambda: workspace.control.armed)
    for is_on in (False, True):
        row = page.rows[0]
        yield from user.dwell(row.on, lambda row=row: page.rows[0] is not row)
        assert bool(workspace.control.bindings.live_follows) is is_on is not clicker.resting


def give_a_lesson(user, page):
    setup, keys = page.setup, user.window.hand_mouse.keys
    # A window manager would do this.
    user.window.activateWindow()
    yield from user.until(user.window.isActiveWindow)
    yield from user.dwell(user.palette.keys, keys.isVisible)
    for key, typed in (("Shift", ""), ("U", "U"), ("p", "Up")):
        yield from user.dwell(button_in(keys, key), lambda typed=typed: setup.name.text() == typed)
    yield from user.dwell(user.palette.keys, keys.isHidden)
    yield from user.dwell(setup.dial, setup.follows.isVisible)
    yield from user.dwell(setup.follows, setup.follows.isChecked)
    yield from user.dwell(setup.start, lambda: page.coach.lesson)
    clicked_at = clicker.clicked_at
    user.body.move(0.6, right=aiming(0.3, 0.1))
    while page.coach.lesson.cue.phase is not Phase.GO:
        user.body.wait(0.2)
        yield from user.play()
    user.body.move(1.5, right=aiming(0.4, 0.9)).wait(3)
    yield from user.play()
    yield from user.until(lambda: page.coach.screen is Screen.TRIAL)
    assert (
        clicker.clicked_at == clicked_at and user.workspace.profile.gesture("Up").settings.follows
    )
    yield from user.until(lambda: not user.workspace.training)
    yield from user.dwell(button_in(page, "Teach another"), setup.isVisible)


def right_clicking():
    """The frames of choosing Right click on the palette, and using it."""
    body = Puppet(arms=1, state=UNKNOWN).move(0.5, right=aiming(0.5, 0.5)).wait(1.3)
    for point in (QPoint(SCREEN.x() - 50, 450), IN_SECOND_APPLICATION):
        body.move(0.6, right=hand_at(point)).wait(1.4)
    return body.move(0.4, right=HANGING).frames


def log_in_and_right_click(port, second):
    """The entry's own command, with a sensor that sends over OSC at its true pace."""
    (command,) = (line[5:] for line in log_in_entry().read_text().splitlines() if "Exec=" in line)
    deadline, sensor = time.monotonic() + PATIENCE_S, SimpleUDPClient("127.0.0.1", port)
    with subprocess.Popen(shlex.split(command)) as window:
        try:
            while "right click" not in second.everything():
                assert window.poll() is None and time.monotonic() < deadline
                for frame in right_clicking():
                    for message in DIALECTS["a skeleton"](frame.bodies[0]):
                        sensor.send_message(*message)
                    time.sleep(1 / FPS)
        finally:
            window.terminate()


@pytest.fixture
def second(virtual_display):
    with closing(OtherApplication(Path(__file__).with_name("second_application.py"))) as second:
        yield second


@pytest.fixture
def port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def user(second, drive, empty_profile, port, home, monkeypatch):
    for module, name in (
        (sender, "SILENCE_S"),
        (overlay, "LINGER_S"),
        (mouse_pointer, "_SCROLL_AGAIN_S"),
    ):
        monkeypatch.setattr(module, name, PATIENCE_S)
    app = drive(empty_profile)
    app.window.setGeometry(0, 0, 1280, 820)
    app.workspace.edit_bindings(lambda file: file.add([Follow.of_table(MOUSE_SET)]))
    return User(app, f"osc:{port}")


def test_one_arm_is_enough(user, second, port):
    def story():
        yield from user.take_pointer()
        yield from use_every_tool(user, second)
        yield from rest_and_resume(user, second)
        for name in ("library", "lab", "live", "bindings"):
            page = yield from user.open_page(name)
        yield from work_a_modal_dialog(user, page)
        yield from switch_off_and_on(user, page)
        yield from user.dwell(page.safety.at_log_in, log_in_entry().exists)
        yield from give_a_lesson(user, (yield from user.open_page("teaching")))
        subprocess.run(["xdotool", "key", DEFAULT_CHORD.replace("+f", "+F")], check=True)
        yield from user.until(user.palette.isHidden)
        yield from user.dwell(IN_SECOND_APPLICATION)
        assert second.everything() == [] and not user.workspace.control.armed

    user.live(story())
    user.window.close()
    log_in_and_right_click(port, second)


def test_run_has_the_palette_too(second, qapp, empty_profile, kinegest, tmp_path):
    empty_profile.bindings_path.write_text(tomlkit.dumps({"follow": [MOUSE_SET]}))
    write_recording(path := tmp_path / "clicks.csv", Recording.of_frames(right_clicking()))
    assert kinegest("run", "--source", f"replay:{path}").exit_code == 0
    assert second.everything() == ["right click"]
