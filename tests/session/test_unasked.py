"""What `kinegest run` must not do: act twice, leave keys down, or give secrets away."""

import os
import signal
import stat
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
import tomlkit

from control.actions.receivers import PATIENCE_S
from kinegest.control.actions.base import Trigger
from kinegest.control.actions.keys import Keys
from kinegest.control.actions.leftovers import release_leftovers
from kinegest.control.bindings.arming import ArmState
from kinegest.profile import create_profile, delete_profile
from kinegest.session.front_door import SourceSettings
from kinegest.session.reports import Notice
from kinegest.session.runner import Runner
from kinegest.session.session import Session
from kinegest.storage.formats import write_take
from kinegest.storage.places import DEMO_SESSION
from kinegest.synthetic import Script
from kinegest_app.state.preferences import Preferences
from session.rig import Sensor, gesture, make_profile, session, started, write_bindings

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals or modes")
SECRET = "hunter2"


class Instance:
    """An armed session, as in a window or under `run`."""

    def __init__(self, folder):
        self.reports = []
        self.session = Session(self.reports.append, threads=False)
        self.session.open_profile(folder)
        self.session.poll()
        self.session.set_armed(True)

    def show(self, *movements):
        for frame in session(*movements).frames():
            self.session.step(frame)
            self.session.poll()
        assert self.session.switchboard.dispatcher.wait(PATIENCE_S)

    def said(self):
        self.session.poll()
        return " ".join(each.text for each in self.reports if isinstance(each, Notice))


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(folder):
            stack.enter_context(closing((instance := Instance(folder)).session))
            return instance

        yield start


@pytest.fixture
def table(osc):
    return {"gesture": "push", "osc": f"127.0.0.1:{osc.port}/g"}


@pytest.fixture
def talk(table):
    return make_profile(create_profile("talk"), [gesture("push")], table)


@pytest.mark.parametrize("ending", ["close", "disarm"])
def test_of_two_on_one_profile_the_second_stands_by_until_the_first_stops(start, talk, osc, ending):
    first, second = start(talk), start(talk)
    first.show("push")
    second.show("push")
    assert len(osc.everything()) == 1
    assert (first.said(), second.session.control.state) == ("", ArmState.STANDING_BY)
    assert "Another Kinegest" in second.said()
    first.session.close() if ending == "close" else first.session.set_armed(False)
    second.show("push")
    assert len(osc.everything()) == 1


def test_two_on_different_profiles_both_act(start, talk, table, tmp_path):
    other = make_profile(tmp_path / "other", [gesture("push")], table)
    assert [start(each).session.control.state for each in (talk, other)] == [ArmState.ARMED] * 2


def test_a_gesture_that_switches_profile_does_not_set_the_other_going(start, talk, table, tmp_path):
    switch = {"gesture": "push", "profile": "talk"}
    folder = make_profile(tmp_path / "first", [gesture("push")], switch)
    first, second = start(folder), start(folder)
    first.show("push")
    second.session.poll()
    assert first.session.profile.folder == talk
    assert [each.session.control.state for each in (first, second)] == [
        ArmState.ARMED,
        ArmState.STANDING_BY,
    ]


def test_a_deleted_profile_fires_nothing_and_says_so_until_it_is_back(start, talk, osc):
    running = start(talk)
    deleted = delete_profile(talk)
    running.show("push")
    assert osc.everything() == []
    assert running.said().endswith("deleted or moved. No binding fires until it is back.")
    deleted.rename(talk)
    running.show("push")
    assert len(osc.everything()) == 1


@pytest.fixture
def holding(other_application, tmp_path):
    """`run` in a process of its own, with a key down."""
    write_take(tmp_path / "still.csv", Script().stand(60).take())
    folder = make_profile(tmp_path / "p", [], {"when": "comes", "keys": "w", "hold_s": 600})
    with started("--source", f"replay:{tmp_path / 'still.csv'}", "--profile", folder) as (run, _):
        assert other_application.next() == "down w"
        yield run
        run.kill()
        run.wait()
        release_leftovers()


@posix
def test_ctrl_z_lets_go_before_it_stops(holding, other_application, start, tmp_path):
    holding.send_signal(signal.SIGTSTP)
    assert os.WIFSTOPPED(os.waitpid(holding.pid, os.WUNTRACED)[1])
    assert not other_application.any_key_down()
    assert start(tmp_path / "p").session.control.state is ArmState.ARMED
    holding.send_signal(signal.SIGCONT)
    holding.terminate()
    assert holding.wait(PATIENCE_S) == 0


@posix
@pytest.mark.parametrize("remedy", ["the next start", "the disarm key"])
def test_what_a_killed_one_held_is_freed_by(remedy, holding, other_application, start, talk):
    start(talk)
    assert other_application.any_key_down()
    holding.kill()
    holding.wait()
    assert other_application.any_key_down()
    if remedy == "the next start":
        start(create_profile("empty"))
    else:
        Keys("ctrl+shift+f9").perform(Trigger("", 1, 5))
        other_application.until(lambda line: line == "up w")
    assert not other_application.any_key_down()


@posix
def test_a_button_that_a_killed_process_held_is_freed(other_application):
    from Xlib import X
    from Xlib.display import Display

    program = (
        "import os; from kinegest.control.actions.mouse import shared_mouse;"
        "shared_mouse().press('left'); os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", program], check=False)
    with closing(Display()) as display:
        assert display.screen().root.query_pointer().mask & X.Button1Mask
        release_leftovers()
        assert not display.screen().root.query_pointer().mask & X.Button1Mask


@pytest.fixture
def run(kinegest, tmp_path, user_folder):
    """Run with these bindings, and give all that standard error and the log got."""
    write_take(recording := tmp_path / "push.csv", session("push"))
    folder = make_profile(tmp_path / "p", [gesture("push")])

    def run(*tables):
        write_bindings(folder / "bindings.toml", *({"gesture": "push"} | each for each in tables))
        result = kinegest(
            "run", "--source", f"replay:{recording}", "--speed", "inf", "--profile", folder
        )
        return result.stderr + (user_folder / "logs" / "run.log").read_text(encoding="utf-8")

    return run


def test_logs_name_the_gesture_and_the_kind_of_action_alone(run, web, osc, other_application):
    complaining = [sys.executable, "-c", "import sys; sys.exit(sys.argv[1])", SECRET]
    told = run(
        {"text": SECRET},
        {"keys": " ".join(SECRET)},
        {"run": complaining},
        {"run": [f"curl http://localhost/{SECRET}"]},
        {"http": f"{web.url}/{SECRET}?token={SECRET}", "headers": [f"Authorization: {SECRET}"]},
        {"http": f"{web.url}/{SECRET}/status/500", "body": SECRET},
        {"osc": f"127.0.0.1:{osc.port}/{SECRET}", "arguments": [SECRET]},
        {"osc": f"127.0.0.1:{osc.port}/a", "arguments": [SECRET, 2**63 - 1, 1e300]},
    )
    assert SECRET not in told and "H, U, N" not in told
    for words in (
        "Type text",
        "Press keys",
        "Run python",
        "Web request to 127.0.0.1",
        "OSC to 127",
    ):
        assert f"push: {words}" in told


@pytest.mark.parametrize(
    "table",
    [
        {"http": f"htp://host/{SECRET}"},
        {"http": [f"http://host/{SECRET}"]},
        {"http": "http://host", "headers": [f"Authorization Bearer {SECRET}"]},
        {"http": "http://host", "headers": f"Authorization: Bearer {SECRET}"},
        {"http": "http://host", "body": {"token": SECRET}},
        {"run": f"login {SECRET}"},
        {"text": SECRET * 1000},
        {"osc": "host:9/a", "arguments": SECRET},
    ],
)
def test_a_mistake_in_a_secret_setting_is_placed_but_not_quoted(run, table):
    told = run(table)
    assert "bindings.toml, line" in told and SECRET not in told


@posix
def test_logs_are_the_owners_alone_even_earlier_ones(run, user_folder):
    (logs := user_folder / "logs").mkdir(parents=True)
    (logs / "window.log.1").touch()
    (logs / "window.log.1").chmod(0o644)
    run()
    modes = {each.name: stat.S_IMODE(each.stat().st_mode) for each in logs.iterdir()}
    assert modes == {"run.log": 0o600, "window.log.1": 0o600}


@pytest.mark.parametrize(("source", "sends"), [("demo", False), (f"replay:{DEMO_SESSION}", True)])
def test_the_demo_reaches_no_outlet_and_its_recording_reaches_all(
    kinegest, tmp_path, osc, other_application, source, sends
):
    to, ran = f"127.0.0.1:{osc.port}", tmp_path / "ran"
    tables = {
        "binding": [
            {"gesture": "push", "osc": f"{to}/gesture"},
            {"when": "comes", "osc": f"{to}/comes"},
            {"gesture": "push", "keys": "a"},
            {"gesture": "push", "run": [sys.executable, "-c", f"open({str(ran)!r}, 'w')"]},
        ],
        "follow": [{"value": "room.x", "osc": f"{to}/value"}],
    }
    folder = make_profile(tmp_path / "p", [gesture("push")])
    (folder / "bindings.toml").write_text(tomlkit.dumps(tables), encoding="utf-8")
    patch = "--wekinator", "--wekinator-out", to
    result = kinegest("run", "--source", source, "--speed", "inf", "--profile", folder, *patch)
    assert "push" in result.stdout
    everywhere = {"/gesture", "/comes", "/value", "/output_1", "/wek/outputs"}
    assert {address for address, *_ in osc.everything()} == (everywhere if sends else set())
    assert (ran.exists(), bool(other_application.presses())) == (sends, sends)


@pytest.mark.parametrize("name", ["replay:a.csv", "Replay:a.csv", "webcam:talk.mp4", "DEMO"])
def test_no_kind_of_recording_is_armed_for_having_been_the_last_source(
    kinegest, talk, monkeypatch, name
):
    armed = []
    Preferences().set("source", name)
    monkeypatch.setattr(SourceSettings, "open", lambda *_, **__: Sensor())
    monkeypatch.setattr(Runner, "run", lambda self, _: armed.append(self._armed))
    assert "fires nothing" in kinegest("run", "--profile", talk).stderr
    assert armed == [False]
