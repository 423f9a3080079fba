"""Whatever the hand clicks on in Kinegest, it can still click afterwards."""

import random
from functools import partial
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QApplication

from kinegest.control.bindings.binding import Wake
from kinegest.control.bindings.ready_sets import MOUSE_SET
from kinegest.control.following import mouse_pointer, sender
from kinegest.control.following.clicker import Area, clicker
from kinegest.control.following.follow import Follow
from kinegest.profile import Profile, create_profile
from kinegest.session.front_door import SourceSettings
from kinegest.tracker import Zone
from kinegest_app.gui.hand_mouse import way_back
from kinegest_app.gui.main_window import MainWindow
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.sources import usual_source
from kinegest_app.state.startup import usual_profile
from puppet import HANGING, UNKNOWN, Puppet, aiming
from session.rig import Sensor

SENSOR = "osc:9000"


class Mouse:
    position, n_clicks = (0, 0), 0

    def press(self, button):
        self.n_clicks += 1

    def release(self, button):
        pass


class User:
    """Someone with a right hand that cannot close, before the one sensor that sees them."""

    def __init__(self, qtbot, mouse):
        self.qtbot, self.mouse = qtbot, mouse
        self.body = Puppet(arms=1, state=UNKNOWN)
        self.start()

    def start(self):
        """As `kinegest` does, but each source is stepped by the test."""
        self.workspace = workspace = Workspace()
        workspace.stream.start = lambda: None
        workspace.open_profile(usual_profile(workspace.preferences))
        self.window = MainWindow(workspace)
        self.window.hand_mouse.close()
        self.qtbot.addWidget(self.window)
        self.way_back = self.window.way_back
        workspace.preferences.set("source", workspace.preferences.get("source", SENSOR))
        workspace.sources.open(usual_source(workspace.preferences))
        self.settle()

    def settle(self):
        self.qtbot.wait(1)
        self.qtbot.waitUntil(lambda: not self.workspace.activities)
        self.way_back.check()

    def clicks(self):
        """Try to, after Resume if the pointer rests."""
        n_frames, n_clicks = len(self.body.frames), self.mouse.n_clicks
        self.body.move(0.4, right=HANGING).move(0.5, right=aiming(0.3, 0.5)).wait(1.3)
        self.body.move(0.4, right=aiming(0.6, 0.5)).wait(1.6)
        clicker.resume()
        for frame in self.body.frames[n_frames:] if self.workspace.sources.spec == SENSOR else ():
            self.workspace.step(frame)
            assert self.workspace.switchboard.dispatcher.wait(30)
        return self.mouse.n_clicks > n_clicks

    def click_on(self, choice):
        """Where it cannot click, the hand can only wait."""
        if not self.clicks():
            self.wait_for_the_trial()
            assert self.clicks()
        choice(self)
        self.settle()

    def wait_for_the_trial(self):
        if self.way_back.trial.isActive():
            self.way_back.trial.timeout.emit()
            self.settle()

    def restart(self, killed):
        if killed:
            self.workspace.close()
        elif not self.window.close():
            QApplication.activeModalWidget().accept()
        assert self.workspace.closed
        self.start()

    def edit_mouse(self, **settings):
        for old in self.workspace.control.bindings.follows[:1]:
            new = Follow.of_table(old.table() | settings)
            self.workspace.edit_bindings(lambda file, old=old, new=new: file.replace(old, new))

    def delete_mouse(self):
        for old in self.workspace.control.bindings.follows[:1]:
            self.workspace.edit_bindings(lambda file, old=old: file.remove(old))

    def new_profile(self, *tables):
        folder = create_profile(f"made at {len(self.body.frames)}")
        with Profile(folder, write=True) as profile:
            profile.edit_bindings("add", lambda file: file.add(map(Follow.of_table, tables)))
        self.workspace.open_profile(folder)
        self.workspace.preferences.set("profile", str(folder))

    def keep_the_change(self):
        for banner in self.window.banners.shown:
            if banner.notice.action and "Keep" in banner.notice.action[0]:
                banner.notice.action[1]()


CHOICES = {
    "never": partial(User.edit_mouse, click="never"),
    "closing": partial(User.edit_mouse, click="close"),
    "the other hand": partial(User.edit_mouse, value="hand_left"),
    "a range out of reach": partial(User.edit_mouse, up=(0.9, 1.0)),
    "a pose": partial(User.edit_mouse, pose="untaught"),
    "another player": partial(User.edit_mouse, player=2),
    "switching it off": partial(User.edit_mouse, enabled=False),
    "deleting it": User.delete_mouse,
    "a wake gesture": lambda u: u.workspace.edit_bindings(lambda f: f.set_wake(Wake("untaught"))),
    "a zone": lambda u: u.workspace.sources.adjust(zone=Zone(-1, 1, 0.5, 1)),
    "another sensor": lambda u: u.workspace.sources.choose("osc:9001"),
    "a recording": lambda u: u.workspace.sources.choose("replay:empty.csv"),
    "a profile with no mouse": User.new_profile,
    "a profile with a useless one": lambda u: u.new_profile(MOUSE_SET | {"click": "never"}),
    "a harmless setting": partial(User.edit_mouse, dwell_s=0.8),
    "disarming": lambda u: u.workspace.set_armed(False),
    "undo": lambda u: u.workspace.undo(),
    "keeping the change": User.keep_the_change,
}


@pytest.fixture
def user(qtbot, monkeypatch, empty_profile):
    def sensor(settings, spec, **_):
        source = Sensor()
        source.live = spec.startswith("osc")
        return source

    # Only the test's own waits count as time, however slow the machine is.
    clock = SimpleNamespace(monotonic=lambda: max(clicker.clicked_at, 0) + clock.waited_s)
    clock.waited_s, mouse = 0.0, Mouse()
    monkeypatch.setattr(way_back, "time", clock)
    monkeypatch.setattr(SourceSettings, "open", sensor)
    monkeypatch.setattr(sender, "SILENCE_S", 240)
    monkeypatch.setattr(mouse_pointer, "shared_mouse", lambda: mouse)
    monkeypatch.setattr(mouse_pointer, "find_screens", lambda: [Area(0, 0, 1600, 1000)])
    empty_profile.edit_bindings("add", lambda file: file.add([Follow.of_table(MOUSE_SET)]))
    empty_profile.close()
    user = User(qtbot, mouse)
    user.clock = clock
    yield user
    user.workspace.close()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_run_of_clicks_the_hand_can_still_click_also_after_a_restart(user, seed):
    chance = random.Random(seed)
    for name in chance.sample(sorted(CHOICES), len(CHOICES)):
        print(name)
        user.click_on(CHOICES[name])
        if chance.random() < 0.15:
            user.restart(killed=chance.random() < 0.5)
            assert user.clicks()
    user.restart(killed=False)
    assert user.clicks()


@pytest.mark.parametrize("killed", [False, True])
def test_a_mouse_that_the_hand_has_deleted_is_back_at_the_next_start(user, killed):
    user.click_on(User.delete_mouse)
    user.click_on(User.keep_the_change)
    user.restart(killed)
    assert user.clicks()


def test_a_change_is_kept_by_a_click_of_the_hand_or_with_the_real_mouse(user):
    user.click_on(CHOICES["a harmless setting"])
    assert user.way_back.trial.isActive()
    user.click_on(User.delete_mouse)
    user.wait_for_the_trial()
    assert [each.action.dwell_s for each in user.workspace.control.bindings.follows] == [0.8]
    user.click_on(User.delete_mouse)
    user.clock.waited_s = 10
    user.qtbot.wait(30)
    user.keep_the_change()
    user.restart(killed=False)
    assert not user.workspace.control.bindings.follows


def test_the_window_asks_before_the_hand_closes_it(user):
    user.window.show()
    user.click_on(lambda _: user.window.close())
    QApplication.activeModalWidget().reject()
    assert user.window.isVisible() and user.clicks()
    user.clock.waited_s = 10
    assert user.window.close() and user.workspace.closed
