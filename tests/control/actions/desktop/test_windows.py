"""Keys as Windows is given them, and as a window of our own then receives them."""

import ctypes
import sys
import threading
from contextlib import closing

import pytest

from kinegest.control.actions.base import ActionError, Trigger
from kinegest.control.actions.chords import KEY_NAMES
from kinegest.control.actions.desktop import open_mouse
from kinegest.control.actions.desktop.front_window import TITLE_ENDING, is_in_front
from kinegest.control.actions.keyboard import OwnWindowInFront
from kinegest.control.actions.keys import Keys
from kinegest.control.actions.text import Text
from kinegest.control.bindings.disarm_key import DisarmKey
from kinegest.control.bindings.dispatcher import Dispatcher

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="scan codes are a Windows matter")

EXTENDED, KEY_UP, SCAN_CODE = 0x1, 0x2, 0x8
DRIVER = "kinegest.control.actions.desktop.windows_keys"
WM_KEYDOWN, WM_CHAR, VISIBLE_WINDOW = 0x100, 0x102, 0x10CF0000
W, C, CTRL, RIGHT = 0x11, 0x2E, 0x1D, 0x4D


@pytest.fixture
def sent(monkeypatch):
    """The (scan code, flags) of each event given to SendInput, which goes no further."""
    events = []

    def record(count, pointer, _size):
        events.append((pointer.contents.key.scan_code, pointer.contents.key.flags))
        return count

    monkeypatch.setattr(f"{DRIVER}.user32.SendInput", record)
    return events


@pytest.fixture
def own_window():
    from ctypes import wintypes

    user32 = ctypes.WinDLL("user32")
    user32.CreateWindowExW.restype = user32.GetForegroundWindow.restype = wintypes.HWND
    arguments = (0, "STATIC", "A game", VISIBLE_WINDOW, 0, 0, 200, 200, None, None, None, None)
    window = wintypes.HWND(user32.CreateWindowExW(*arguments))
    user32.SetForegroundWindow(window)
    user32.SetFocus(window)
    try:
        if not window or user32.GetForegroundWindow() != window.value:
            pytest.skip("this desktop does not let the test's window come to the front")
        yield user32
    finally:
        user32.DestroyWindow(window)


def test_each_event_carries_the_scan_code_flag(sent):
    Keys("ctrl+right").perform(Trigger("push", 1, 5))
    assert sent == [
        (CTRL, SCAN_CODE),
        (RIGHT, SCAN_CODE | EXTENDED),
        (RIGHT, SCAN_CODE | EXTENDED | KEY_UP),
        (CTRL, SCAN_CODE | KEY_UP),
    ]


def test_a_held_key_is_released_on_exit(sent):
    with closing(Dispatcher()):
        Keys("w", hold_s=600).perform(Trigger("push", 1, 5))
        assert sent == [(W, SCAN_CODE)]
    assert sent == [(W, SCAN_CODE), (W, SCAN_CODE | KEY_UP)]


def test_a_window_receives_the_scan_code(own_window):
    from ctypes import wintypes

    Keys("right").perform(Trigger("push", 1, 5))
    message = wintypes.MSG()
    own_window.GetMessageW(ctypes.byref(message), None, WM_KEYDOWN, WM_KEYDOWN)
    assert message.lParam >> 16 & 0x1FF == 0x100 | RIGHT


def typed_into(user32):
    """The text that a window of this thread has been given, up to a full stop."""
    from ctypes import wintypes

    message, units = wintypes.MSG(), b""
    while not units.endswith(b".\0"):
        user32.GetMessageW(ctypes.byref(message), None, 0, 0)
        user32.TranslateMessage(ctypes.byref(message))
        if message.message == WM_CHAR:
            units += message.wParam.to_bytes(2, "little")
    return units.decode("utf-16-le")


def test_text_arrives_as_written_though_caps_lock_is_on(own_window):
    text = "Hello ^e, José я 🙂."
    Keys("caps_lock a").perform(Trigger("push", 1, 5))
    Text(text).perform(Trigger("push", 1, 5))
    Keys("caps_lock a .").perform(Trigger("push", 1, 5))
    assert (typed_into(own_window), typed_into(own_window)) == (f"A{text}", "a.")


def test_latin_letters_keep_their_keys_on_a_layout_without_them(sent, monkeypatch):
    # What a Russian layout answers. Wine's own follows the X server's.
    monkeypatch.setattr(f"{DRIVER}.user32.VkKeyScanExW", lambda *_: -1)
    Keys("ctrl+c w").perform(Trigger("push", 1, 5))
    assert [event for event in sent if not event[1] & KEY_UP] == [
        (key, SCAN_CODE) for key in (CTRL, C, W)
    ]


def test_every_named_key_is_the_one_that_pynput_means_by_it():
    from pynput.keyboard import Key

    from kinegest.control.actions.desktop.windows_keys import VIRTUAL_KEYS
    from kinegest.control.actions.desktop.with_pynput import _PYNPUT_NAMES

    assert {name: Key[_PYNPUT_NAMES.get(name, name)].value.vk for name in KEY_NAMES} == VIRTUAL_KEYS


def test_the_disarm_key_is_heard(own_window):
    pressed = threading.Event()
    with closing(DisarmKey(("ctrl", "shift", "q"), pressed.set)) as key:
        key.listen()
        for _ in range(100):
            Keys("ctrl+shift+q").perform(Trigger("push", 1, 5))
            if pressed.wait(0.1):
                break
    assert pressed.is_set()


def test_the_pointer_moves(own_window):
    mouse = open_mouse()
    mouse.position = 31, 47
    assert mouse.position == (31, 47)


def test_the_pointer_moves_by_input_and_a_refusal_is_explained(own_window, monkeypatch):
    from kinegest.control.actions.desktop import windows_mouse

    monkeypatch.setattr(windows_mouse, "_is_hidden", lambda: False)
    monkeypatch.setattr(windows_mouse.user32, "SetCursorPos", lambda x, y: 0)
    mouse = open_mouse()
    with pytest.raises(ActionError, match="administrator"):
        mouse.position = 123, 77
    assert mouse.position == (123, 77)


def test_the_window_in_front_is_known_by_title_and_by_program(own_window):
    assert is_in_front("a GAME")
    assert is_in_front("python")
    assert not is_in_front("powerpoint")


def test_nothing_goes_down_in_kinegests_window_or_its_dialog_but_keys_come_up(own_window, sent):
    from ctypes import wintypes

    user32 = own_window

    def show(kind, title, owner=None):
        arguments = (0, kind, title, VISIBLE_WINDOW, 0, 0, 200, 200, owner, None, None, None)
        window = wintypes.HWND(user32.CreateWindowExW(*arguments))
        user32.SetForegroundWindow(window)
        return window

    # A WNDCLASS is nine pointers wide: its second is the procedure, and its last the name.
    name = ctypes.c_wchar_p("Qt6QWindowIcon")
    procedure, name_at = (
        ctypes.cast(each, ctypes.c_void_p) for each in (user32.DefWindowProcW, name)
    )
    assert user32.RegisterClassW((ctypes.c_void_p * 9)(None, procedure, *[None] * 6, name_at))
    namesake = show("STATIC", f"Slide show{TITLE_ENDING}")
    with closing(Dispatcher()):
        Keys("w", hold_s=600).perform(Trigger("push", 1, 5))
        main = show(name, f"Demo{TITLE_ENDING}")
        for action in (Keys("space"), Text("a")):
            with pytest.raises(OwnWindowInFront):
                action.perform(Trigger("push", 1, 5))
            show("STATIC", "A dialog", main)
    for window in (main, namesake):
        user32.DestroyWindow(window)
    assert sent == [(W, SCAN_CODE), (W, SCAN_CODE | KEY_UP)]


@pytest.mark.parametrize("hidden", [False, True])
def test_a_game_that_hides_the_pointer_is_told_each_step(monkeypatch, hidden):
    from kinegest.control.actions.desktop import windows_mouse

    steps, send = [], windows_mouse.user32.SendInput

    def record(count, pointer, size):
        step = pointer.contents.mouse
        if step.flags == 1:
            steps.append((step.across, step.down, send(count, pointer, size)))

    monkeypatch.setattr(windows_mouse.user32, "SendInput", record)
    monkeypatch.setattr(windows_mouse, "_is_hidden", lambda: hidden)
    monkeypatch.setattr(windows_mouse, "_SAME_MOVEMENT_S", 60)
    mouse = open_mouse()
    mouse.position = (100, 100)
    mouse.position = (130, 90)
    windows_mouse.user32.SetCursorPos(50, 50)
    assert (steps, mouse.position) == (([(30, -10, 1)], (130, 90)) if hidden else ([], (50, 50)))
