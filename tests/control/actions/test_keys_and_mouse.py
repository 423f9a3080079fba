import subprocess
import sys

import pytest

from kinegest.control.actions.base import ActionError, Trigger
from kinegest.control.actions.chords import KEY_NAMES, MODIFIERS
from kinegest.control.actions.desktop import open_mouse
from kinegest.control.actions.keyboard import key_sending_problem, keyboard
from kinegest.control.actions.keys import Keys
from kinegest.control.actions.mouse import Click, Scroll
from kinegest.control.actions.text import Text

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has X11 and Wayland")


def perform(action):
    action.perform(Trigger("push", 0.9, 5))


def test_a_chord_goes_down_in_order_and_up_in_reverse(other_application):
    perform(Keys("ctrl+right"))
    assert other_application.everything() == [
        *("down Control_L", "down Right", "up Right", "up Control_L")
    ]


@pytest.mark.parametrize(
    ("action", "presses"),
    [
        (Keys("ctrl+a page_down f5"), ["Control_L", "a", "Next", "F5"]),
        (Keys("play_pause volume_up"), ["XF86_AudioPlay", "XF86_AudioRaiseVolume"]),
        (Keys("?"), ["Shift_L", "question"]),
        (Text("Hi é\n"), ["Shift_L", "H", "i", "space", "eacute", "Return"]),
    ],
)
def test_keys_reach_the_application_in_front(other_application, action, presses):
    perform(action)
    assert other_application.presses() == presses
    assert not other_application.any_key_down()


def test_every_named_key_arrives_as_a_key_of_its_own(other_application):
    perform(Keys("+".join(KEY_NAMES[len(MODIFIERS) :])))
    # A second press turns the locks off again.
    perform(Keys("caps_lock+num_lock+scroll_lock " + " ".join(MODIFIERS)))
    presses = other_application.presses()
    assert len(set(presses)) == len(KEY_NAMES)
    assert {"Print", "Menu", "F20", "XF86_AudioMute", "Super_L"} <= set(presses)


def test_a_hold_ends_by_itself(other_application):
    perform(Keys("w", hold_s=0.05))
    assert keyboard.wait_until_released(60)
    assert other_application.everything() == ["down w", "up w"]


def test_other_keys_pass_during_a_hold_and_leave_it_held(other_application):
    perform(Keys("ctrl", hold_s=600))
    perform(Keys("ctrl+c"))
    assert other_application.everything() == ["down Control_L", "down c", "up c"]
    keyboard.release_all()
    assert other_application.everything() == ["up Control_L"]


def test_a_chord_that_fails_half_way_leaves_nothing_down(other_application, monkeypatch):
    sender = keyboard.open()
    send = sender.send

    def refuse_right(code, down):
        if [code] == sender.codes("right"):
            raise OSError("refused")
        send(code, down)

    monkeypatch.setattr(sender, "send", refuse_right)
    with pytest.raises(ActionError, match="did not take"):
        perform(Keys("ctrl+right"))
    assert other_application.presses() == ["Control_L"]
    assert not other_application.any_key_down()


def test_a_held_key_is_released_when_the_program_dies_of_an_error(other_application):
    program = (
        "import threading; from kinegest.control.actions.keyboard import keyboard;"
        "keyboard.hold(('w',), 600, threading.Event()); 1 / 0"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 1
    assert other_application.everything() == ["down w", "up w"]


@pytest.mark.parametrize(
    ("action", "buttons"),
    [(Click("right"), [3]), (Click("double"), [1, 1]), (Scroll("down", 2), [5, 5])],
)
def test_the_mouse_clicks_and_scrolls(other_application, action, buttons):
    perform(action)
    assert other_application.everything() == [f"button {number}" for number in buttons]


def test_the_pointer_moves_and_a_button_can_be_held(other_application):
    mouse = open_mouse()
    mouse.position = 31, 47
    mouse.press("middle")
    assert (mouse.position, other_application.everything()) == ((31, 47), ["button 2"])
    mouse.release("middle")


def test_the_check_of_key_sending_passes_and_presses_nothing(other_application):
    assert key_sending_problem() is None
    assert other_application.everything() == []


@on_linux
def test_a_missing_display_is_named(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    assert "need a display" in key_sending_problem()
