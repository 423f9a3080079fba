"""What only a newer portal does, and a desktop with none, against a stand-in on a private bus."""

import queue
import subprocess
import threading
import uuid
from contextlib import closing, suppress

import pytest

pytest.importorskip("jeepney", reason="only Linux has Wayland")

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_error,
    new_method_return,
    new_signal,
)

from control.actions.gnome import PrivateBus, missing
from control.actions.receivers import PATIENCE_S
from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop import (
    front_window,
    portal,
    remote_desktop,
    require_global_keys,
    wayland,
)
from kinegest.control.actions.keyboard import key_sending_problem, keyboard
from kinegest.control.bindings.disarm_key import DisarmKey, SafetyKeys

pytestmark = pytest.mark.skipif(bool(missing("dbus-daemon")), reason="it needs dbus-daemon")


class NewPortal:
    """RemoteDesktop 2 and GlobalShortcuts 1, as specified, with a user who always agrees."""

    def __init__(self, desktop):
        self.n_dialogs, self.triggers, self.events = 0, {}, []
        self.is_locked = self.is_stopped = False
        self._bus, self._token, self._options = desktop.bus, None, {}
        desktop.send(message_bus.RequestName(portal.BUS_NAME))
        threading.Thread(target=self._serve, daemon=True).start()

    def press(self, trigger):
        arguments = f"{portal.PATH}/session/1", self.triggers[trigger], 0, {}
        self._signal(portal.PATH, "GlobalShortcuts", "Activated", "osta{sv}", arguments)

    def _serve(self):
        with suppress(OSError, ValueError):
            while True:
                if (call := self._bus.receive()).header.message_type is MessageType.method_call:
                    self._answer(call, call.header.fields[HeaderFields.member])

    def _answer(self, call, method):
        if method == "Get":
            self._bus.send(new_method_return(call, "v", (("u", 1),)))
        elif method.startswith("Notify") and self.is_stopped:
            self._bus.send(new_error(call, "org.freedesktop.DBus.Error.AccessDenied"))
        elif method.startswith("Notify") or method == "Register":
            self.events.append((method, *call.body[2:]))
            self._bus.send(new_method_return(call))
        else:
            handle = f"{portal.PATH}/request/{uuid.uuid4().hex}"
            outcome = (2, {}) if self.is_locked else (0, self._results(method, call.body))
            # The answer may overtake the reply that says where to expect it.
            self._signal(handle, "Request", "Response", "ua{sv}", outcome)
            self._bus.send(new_method_return(call, "o", (handle,)))

    def _results(self, method, arguments):
        if method == "SelectDevices":
            self._options = {name: value for name, (_, value) in arguments[-1].items()}
        elif method == "Start":
            self.n_dialogs += self._options.get("restore_token", "") != self._token
            self._token, self.is_stopped = str(uuid.uuid4()), False
            kept = {"restore_token": ("s", self._token)} if self._options["persist_mode"] else {}
            return {"devices": ("u", self._options["types"]), **kept}
        elif method == "BindShortcuts":
            self.triggers = {each["preferred_trigger"][1]: name for name, each in arguments[1]}
            return {"shortcuts": ("a(sa{sv})", arguments[1])}
        return {"session_handle": ("s", f"{portal.PATH}/session/1")}

    def _signal(self, path, interface, *message):
        emitter = DBusAddress(path, interface=f"org.freedesktop.portal.{interface}")
        self._bus.send(new_signal(emitter, *message))


def start_afresh():
    front_window.own_window_active.clear()  # An earlier test's window may have left it set.
    keyboard.close()
    remote_desktop.keys_session.close()
    remote_desktop.pointer_session.close()


@pytest.fixture
def desktop(monkeypatch):
    start_afresh()
    with PrivateBus() as desktop:
        for name, value in desktop.variables.items():
            monkeypatch.setenv(name, value)
        yield desktop
        start_afresh()


@pytest.fixture
def new_portal(desktop):
    return NewPortal(desktop)


def tap(*chord):
    keyboard.tap(chord, threading.Event())


def test_the_consent_is_kept_from_start_to_start_where_only_the_user_can_read_it(
    new_portal, user_folder
):
    for _ in range(3):
        assert key_sending_problem() is None
        start_afresh()
    assert new_portal.n_dialogs == 1
    assert (user_folder / "consent").stat().st_mode & 0o077 == 0


def test_a_session_that_the_user_stopped_does_not_come_back_unasked(new_portal):
    assert key_sending_problem() is None
    new_portal.is_stopped = True
    with pytest.raises(ActionError, match="will ask you again"):
        tap("right")
    assert new_portal.n_dialogs == 1
    assert (key_sending_problem(), new_portal.n_dialogs) == (None, 2)


def test_keys_work_again_once_the_screen_is_unlocked(new_portal, monkeypatch):
    monkeypatch.setattr(remote_desktop, "RETRY_S", 0.0)
    new_portal.is_locked = True
    assert "Unlock the screen" in key_sending_problem()
    new_portal.is_locked = False
    assert key_sending_problem() is None


def test_the_pointer_says_that_it_needs_a_shared_screen(new_portal, monkeypatch):
    monkeypatch.setattr(remote_desktop, "RESTORE_S", PATIENCE_S)
    with pytest.raises(ActionError, match="screens that are shared"):
        wayland.shared_screens()
    assert key_sending_problem() is None


@pytest.mark.parametrize(
    ("layouts", "event"),
    [("fr", ("NotifyKeyboardKeysym", ord("c"))), ("ru,us", ("NotifyKeyboardKeycode", 46))],
)
def test_a_letter_goes_by_its_place_beside_a_cyrillic_layout(
    layouts, event, virtual_display, request, monkeypatch
):
    display = f":{request.getfixturevalue('xvfb').display}"
    new_portal = request.getfixturevalue("new_portal")
    monkeypatch.setenv("DISPLAY", display)
    subprocess.run(["setxkbmap", "-layout", layouts], check=True)
    try:
        assert key_sending_problem() is None
        tap("c")
    finally:
        subprocess.run(["setxkbmap", "-layout", "us"], check=True)
    assert new_portal.events[-2:] == [(*event, 1), (*event, 0)]


def test_screens_are_counted_in_the_pixels_of_a_finer_xwayland():
    of_xwayland = [(0, 0, 2560, 1600), (2560, 0, 3840, 2160)]
    assert wayland.pixel_scale((1280, 0, 1920, 1080), of_xwayland) == 2
    assert wayland.pixel_scale((1280, 0, 1920, 1080), []) == 1


def test_the_disarm_and_arm_keys_are_shortcuts_and_follow_a_change(new_portal):
    heard = queue.Queue()
    disarm = DisarmKey(("ctrl", "shift", "f9"), lambda: heard.put("disarm"))
    arm = DisarmKey(("cmd", ","), lambda: heard.put("arm"))
    require_global_keys()
    with closing(SafetyKeys(disarm, arm)) as keys:
        keys.listen()
        for trigger, name in ("CTRL+SHIFT+F9", "disarm"), ("LOGO+comma", "arm"):
            new_portal.press(trigger)
            assert heard.get(timeout=PATIENCE_S) == name
        disarm.chord = ("alt", "esc")
        keys.listen()
        new_portal.press("ALT+Escape")
        assert heard.get(timeout=PATIENCE_S) == "disarm"


@pytest.mark.parametrize("has_bus", [True, False])
def test_a_desktop_with_no_portal_is_told_the_cure(has_bus, desktop, monkeypatch):
    if not has_bus:
        monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS")
    assert "install xdg-desktop-portal-gnome" in key_sending_problem()
    key = DisarmKey(("f9",), print)
    for attempt in require_global_keys, SafetyKeys(key, key).listen:
        with pytest.raises(ActionError, match="kinegest disarm"):
            attempt()
