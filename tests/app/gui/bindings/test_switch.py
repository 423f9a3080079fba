import threading

import pytest

from kinegest.control.actions.base import Trigger
from kinegest.control.actions.keys import Keys
from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.disarm_key import DisarmKey
from kinegest.profile import create_profile
from kinegest.storage.formats import write_take
from kinegest_app.gui.bindings import feedback
from kinegest_app.gui.widgets.sound import Sound
from session.rig import Sensor, gesture, session, write_bindings

PATIENCE_MS = 120_000


def bind(workspace, *tables):
    workspace.edit(lambda profile: write_bindings(profile.bindings_path, *tables))


def live_sensor():
    sensor = Sensor()
    sensor.live = True
    return sensor


@pytest.fixture
def push(qtbot, workspace):
    """Make the taught gesture, and return once it has been recognised."""
    workspace.edit(lambda profile: profile.add_takes("push", gesture("push").takes))
    qtbot.waitUntil(lambda: workspace.model is not None, timeout=PATIENCE_MS)
    workspace.sources.use(sensor := Sensor(), "kinect")

    def perform():
        with qtbot.waitSignal(
            workspace.sighted, check_params_cb=lambda seen: seen.fired, timeout=PATIENCE_MS
        ):
            sensor.show("push")

    return perform


def test_a_sensor_starts_armed_and_a_replay_disarmed(workspace, board, tmp_path):
    write_take(tmp_path / "s.csv", session())
    workspace.sources.use(live_sensor(), "kinect")
    assert board.dispatcher.armed
    for spec in (f"replay:{tmp_path / 's.csv'}", "demo"):
        board.set_armed(True)
        workspace.sources.open(spec)
        assert not board.dispatcher.armed


def test_a_new_sensor_does_not_undo_the_users_disarming(workspace, board):
    board.set_armed(False)
    workspace.sources.use(live_sensor(), "kinect")
    assert not board.dispatcher.armed


def test_the_switch_and_the_tray_show_and_set_the_state(qtbot, switch):
    assert switch.text() == "Disarmed"
    switch.click()
    qtbot.waitUntil(lambda: switch.text() == "Armed" and switch.tray.armed.isChecked())
    switch.tray.armed.trigger()
    qtbot.waitUntil(lambda: switch.text() == "Disarmed" and not switch.isChecked())
    assert "Disarmed" in switch.tray.toolTip()


def test_a_gesture_fires_only_while_armed_and_not_teaching(qtbot, workspace, board, push, osc):
    bind(workspace, {"gesture": "push", "osc": f"127.0.0.1:{osc.port}/g"})
    push()
    workspace.set_teaching(True)
    board.set_armed(True)
    push()
    workspace.set_teaching(False)
    with qtbot.waitSignal(workspace.performed, timeout=PATIENCE_MS):
        push()
    assert len(osc.everything()) == 1
    assert workspace.control.bindings.summary("push") == f"OSC to 127.0.0.1:{osc.port}/g"


def test_sound_and_overlay_leave_the_keyboard_with_the_slides(
    qtbot, switch, workspace, board, push, other_application, monkeypatch
):
    sounds = []
    monkeypatch.setattr(feedback, "play", sounds.append)
    monkeypatch.setattr(feedback, "SHOWN_MS", PATIENCE_MS)
    overlay = switch.feedback.overlay
    bind(workspace, {"gesture": "push", "keys": "right"})
    board.set_armed(True)
    for wanted in (False, True, True):
        with qtbot.waitSignal(workspace.performed, timeout=PATIENCE_MS):
            push()
        assert overlay.isVisible() == wanted
        for key in (feedback.SOUND, feedback.OVERLAY):
            workspace.preferences.set(key, True)
    assert (overlay.headline.text(), overlay.detail.text()) == ("push", "Press Right")
    assert sounds == [Sound.FIRED] * 2
    assert other_application.presses() == ["Right"] * 3


@pytest.mark.parametrize("chosen", [None, ("ctrl", "q")])
def test_the_disarm_key_works_from_another_application(
    qtbot, workspace, board, other_application, chosen
):
    if chosen:
        workspace.set_key("disarm", chosen)
    bind(workspace, {"gesture": "push", "keys": "w", "hold_s": 600})
    board.set_armed(True)
    board.dispatcher.test(board.bindings.items[0])
    assert other_application.next() == "down w"

    def press_and_check():
        Keys("+".join(chosen or ("ctrl", "shift", "f9"))).perform(Trigger("", 1, 5))
        return board.dispatcher.state is ArmState.DISARMED

    qtbot.waitUntil(press_and_check, timeout=PATIENCE_MS)
    qtbot.waitUntil(lambda: not other_application.any_key_down(), timeout=PATIENCE_MS)


def test_the_disarm_key_stops_listening_when_closed(virtual_display):
    before = set(threading.enumerate())
    key = DisarmKey(("f9",), print)
    key.listen()
    (listener,) = set(threading.enumerate()) - before
    key.close()
    listener.join(PATIENCE_MS / 1000)
    assert not listener.is_alive()


def test_closing_releases_held_keys(workspace, board, other_application):
    bind(workspace, {"gesture": "push", "keys": "w", "hold_s": 600})
    board.dispatcher.test(board.bindings.items[0])
    assert other_application.next() == "down w"
    workspace.close()
    assert other_application.everything() == ["up w"]


def test_a_gesture_switches_the_profile_and_its_bindings(qtbot, workspace, board, push):
    create_profile("Media")
    bind(workspace, {"gesture": "push", "profile": "Media"})
    board.set_armed(True)
    with qtbot.waitSignal(workspace.profile_switched, timeout=PATIENCE_MS):
        push()
    assert (workspace.profile.name, board.bindings.items) == ("Media", ())


def test_the_arm_key_arms_from_another_application_and_the_disarm_key_never_does(
    qtbot, workspace, board, other_application
):
    def press_until(keys, armed):
        def press_and_check():
            Keys(keys).perform(Trigger("", 1, 5))
            return board.dispatcher.armed == armed

        qtbot.waitUntil(press_and_check, timeout=PATIENCE_MS)

    bind(workspace, {"gesture": "push", "keys": "w"})
    press_until("ctrl+shift+f7", True)
    press_until("ctrl+shift+f9", False)
    workspace.set_key("arm", ("alt", "f8"))
    press_until("alt+f8", True)
    workspace.set_key("disarm", ("alt", "f8"))
    assert not board.arm_key_works
    for _ in range(3):
        press_until("alt+f8", False)
        assert not board.dispatcher.armed
