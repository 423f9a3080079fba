"""Keys, text, clicks and the pointer reach a native Wayland client through GNOME's own portal."""

import json
import subprocess
import sys
import threading
from contextlib import closing

import pytest

pytest.importorskip("jeepney", reason="only Linux has Wayland")

from Xlib.protocol.display import Display
from Xlib.protocol.event import event_class

from control.actions.gnome import PROGRAMS, Gnome, missing
from control.actions.receivers import PATIENCE_S
from kinegest.control.actions import mouse
from kinegest.control.actions.base import ActionError, Trigger
from kinegest.control.actions.desktop import front_window, list_screens, remote_desktop
from kinegest.control.actions.keyboard import OwnWindowInFront, keyboard
from kinegest.control.actions.keys import Keys
from kinegest.control.actions.text import Text
from kinegest.session.session import Session
from kinegest.storage.formats import write_take
from kinegest.synthetic import Script
from session.rig import make_profile, started

pytestmark = pytest.mark.skipif(
    bool(missing(*PROGRAMS)), reason=f"a headless GNOME needs {', '.join(missing(*PROGRAMS))}"
)


def let_go():
    front_window.own_window_active.clear()  # An earlier test's window may have left it set.
    keyboard.close()
    mouse.shared_mouse.cache_clear()
    front_window._display.cache_clear()
    remote_desktop.keys_session.close()
    remote_desktop.pointer_session.close()


@pytest.fixture(scope="module")
def booted():
    let_go()
    with Gnome() as gnome, pytest.MonkeyPatch.context() as patch:
        # python-xlib keeps one table of events for all servers, but Xvfb numbers them otherwise.
        patch.setattr(Display, "event_classes", event_class.copy())
        gnome.boot()
        yield gnome
        let_go()


@pytest.fixture
def gnome(booted, monkeypatch):
    for name, value in booted.variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(remote_desktop, "RESTORE_S", 0.0)
    yield booted
    let_go()


@pytest.fixture
def client(gnome):
    """The application in front, once the user has allowed keys and clicks."""
    with pytest.raises(ActionError, match="Allow it in that dialog"):
        perform(Keys("left"))
    gnome.user_answers("allow")
    assert remote_desktop.wait_for_answers()
    return gnome.client


def perform(*actions):
    for action in actions:
        action.perform(Trigger("", 1, PATIENCE_S))


def arrivals(client, last):
    """The keys and clicks up to `last`."""
    return [line for line in client.until(last.__eq__) if not line.startswith("at")] + [last]


def test_keys_text_and_clicks_arrive_and_nothing_from_before_the_consent(client):
    perform(Keys("right ctrl+c"))
    assert arrivals(client, "up Control_L") == [
        *("down Right", "up Right"),
        *("down Control_L", "down c", "up c", "up Control_L"),
    ]
    perform(Text("Hi 5%!\n"))
    typed = [line[5:] for line in arrivals(client, "up Return") if line.startswith("down")]
    assert [key for key in typed if key != "Shift_L"] == [
        *("H", "i", "space", "5", "percent", "exclam", "Return")
    ]
    perform(mouse.Click("double"), mouse.Scroll("down", 1), mouse.Scroll("left", 1))
    perform(mouse.Click("right"))
    assert arrivals(client, "release right") == [
        *("press left", "release left") * 2,
        *("scroll vertical +", "scroll horizontal -", "press right", "release right"),
    ]


def test_what_cannot_be_done_on_wayland_is_said_and_not_sent(client):
    with pytest.raises(ActionError, match="keyboard layout"):
        perform(Text("ж"))
    with pytest.raises(ActionError, match="Remove the app setting"):
        front_window.is_in_front("wev")
    front_window.own_window_active.set()
    try:
        with pytest.raises(OwnWindowInFront):
            perform(Keys("delete"))
    finally:
        front_window.own_window_active.clear()
    assert client.everything() == []


def test_one_dialog_serves_the_pointer_and_the_keys(gnome, tmp_path):
    folder = make_profile(tmp_path / "p", [])
    (folder / "bindings.toml").write_text(
        '[[binding]]\nwhen = "comes"\nkeys = "right"\n'
        '[[follow]]\nvalue = "hand"\npointer = "all screens"\n'
    )
    user = threading.Thread(target=gnome.user_answers, args=["allow with a screen"])
    user.start()
    with closing(Session(lambda _: None, threads=False)) as session:
        session.open_profile(folder)
        session.poll()
        user.join()
        assert (session.control.error, session.control.problems) == ("", [])
        assert not session.control.disarm_key_works
    assert list_screens() == [gnome.SHARED_SCREEN]
    for x, y in (30, 40), (600, 400):
        mouse.shared_mouse().position = gnome.SHARED_SCREEN[0] + x, y
        assert arrivals(gnome.client, f"at {x} {y}") == [f"at {x} {y}"]
    perform(Keys("right"))
    assert arrivals(gnome.client, "up Right") == ["down Right", "up Right"]


@pytest.mark.parametrize("ending", ["kinegest disarm", "kill -9"])
def test_a_key_that_run_holds_is_released_by(ending, gnome, kinegest, tmp_path):
    write_take(tmp_path / "still.csv", Script().stand(60).take())
    folder = make_profile(tmp_path / "p", [], {"when": "comes", "keys": "w", "hold_s": 600})
    with started("--source", f"replay:{tmp_path / 'still.csv'}", "--profile", folder) as (run, log):
        log.expect("Allow it in that dialog")
        gnome.user_answers("allow")
        log.expect("kinegest disarm")
        assert arrivals(gnome.client, "down w") == ["down w"]
        if ending == "kill -9":
            run.kill()
        else:
            kinegest("disarm")
        assert arrivals(gnome.client, "up w") == ["up w"]


def test_a_refusal_is_told_with_its_cure_and_the_user_is_not_asked_again(gnome, monkeypatch):
    monkeypatch.setattr(remote_desktop, "RETRY_S", 0.0)
    with pytest.raises(ActionError):
        Keys("right").prepare()
    gnome.user_answers("refuse")
    assert remote_desktop.wait_for_answers()
    for action in Keys("right"), Text("a"), mouse.Click("left"):
        with pytest.raises(ActionError, match=r"not allowed.*Start it again"):
            perform(action)
    assert gnome.client.everything() == []


def test_doctor_tells_of_a_refusal_and_of_the_missing_disarm_key(gnome):
    command = [sys.executable, "-m", "kinegest_app", "doctor", "--source", "replay:no", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as doctor:
        gnome.user_answers("refuse")
        found = {row["check"]: row for row in map(json.loads, doctor.stdout)}
    assert found["key sending"]["verdict"] == "problem"
    assert "Start it again" in found["key sending"]["detail"]
    assert "kinegest disarm" in found["disarm key"]["detail"]
