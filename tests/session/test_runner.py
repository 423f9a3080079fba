import json
import logging
import signal
import sys
import threading

import pytest

from control.actions.receivers import PATIENCE_S
from kinegest.control.bindings.file import BindingsFile
from kinegest.events import Reason, Refusal
from kinegest.gesture import Gesture, GestureSettings
from kinegest.profile import Profile, create_profile
from kinegest.recognition.engine import Engine
from kinegest.recognition.model import train
from kinegest.recognition.model_file import save_model
from kinegest.session import process
from kinegest.session.runner import Runner
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.replay import ReplaySource
from kinegest.storage.formats import write_take
from kinegest.storage.recording import Recording
from kinegest.synthetic import Script, pose_take
from session.rig import Sensor, gesture, make_profile, running, session, started, write_bindings


@pytest.fixture
def send(osc):
    return lambda name, address="/g": {"gesture": name, "osc": f"127.0.0.1:{osc.port}{address}"}


@pytest.fixture
def profile(tmp_path, send):
    return make_profile(tmp_path / "profile", [gesture("push")], send("*"))


@pytest.fixture
def replay(tmp_path):
    write_take(tmp_path / "session.csv", session("push"))
    return f"replay:{tmp_path / 'session.csv'}"


def test_it_waits_for_a_sensor_that_is_not_ready_and_survives_its_loss(profile, osc):
    sensor = Sensor()
    with running(sensor, profile) as log:
        log.expect("no sensor. Plug it in.")
        sensor.show("push")
        assert osc.next()[1] == "push"
        sensor.status = SourceStatus(SourceState.LOST, "Check the cable.")
        log.expect("lost. Check the cable.")
        sensor.show("push")
        sensor.end()
        log.expect("Stopped.")
    assert [message[1] for message in osc.everything()] == ["push"]


def test_a_changed_profile_is_reloaded_and_a_broken_one_is_not(profile, osc, send):
    sensor = Sensor()
    with running(sensor, profile) as log:
        log.expect("gestures 1, bindings 1")
        with Profile(profile, write=True) as writer:
            writer.add_takes("circle", gesture("circle_clockwise").takes)
        log.expect("gestures 2, bindings 1")
        write_bindings(profile / "bindings.toml", send("circle", "/new"), send("push", "/new"))
        log.expect("gestures 2, bindings 2")
        (profile / "draft").write_bytes(b"[[binding]\n")
        (profile / "draft").replace(profile / "bindings.toml")
        assert "line 1" in log.expect("stay in use")
        sensor.show("circle_clockwise")
        assert osc.next()[:2] == ("/new", "circle")


def test_a_gesture_switches_the_profile(tmp_path, osc, send):
    gestures = [gesture("push"), gesture("circle_clockwise")]
    make_profile(create_profile("Media"), gestures, send("push", "/media"))
    switch = {"gesture": "circle_clockwise", "profile": "media"}
    first = make_profile(tmp_path / "first", gestures, send("push", "/slides"), switch)
    recording = Recording.of_take(session("push", "circle_clockwise", "push"))
    Runner(ReplaySource(recording, speed=1e9), first).run(threading.Event())
    assert [message[0] for message in osc.everything()] == ["/slides", "/media"]


def test_a_held_pose_repeats_its_action(tmp_path, osc, send):
    pose = Gesture("up", [pose_take("hands_up")], GestureSettings(pose=True, dwell_s=1))
    folder = make_profile(tmp_path / "p", [pose], send("up") | {"repeat_s": 1})
    recording = Recording.of_take(Script().stand(1).pose("hands_up", 4.1).stand(3).take())
    Runner(ReplaySource(recording, speed=1e9), folder).run(threading.Event())
    assert len(osc.everything()) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals between processes")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_a_signal_stops_it_cleanly_and_releases_the_keys(other_application, tmp_path, replay, name):
    number = getattr(signal, name)
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip(f"{name} is ignored where these tests were started")
    hold = {"gesture": "push", "keys": "w", "hold_s": 600}
    folder = make_profile(tmp_path / "p", [gesture("push")], hold)
    with started("--source", replay, "--speed", "inf", "--profile", folder) as (runner, lines):
        assert other_application.next() == "down w"
        runner.send_signal(number)
        assert runner.wait(PATIENCE_S) == 0
        lines.expect("Stopped.")
    assert other_application.everything() == ["up w"]


def test_a_failing_action_is_shown_and_logged(kinegest, profile, replay, web, user_folder):
    write_bindings(profile / "bindings.toml", {"gesture": "push", "http": f"{web.url}/status/500"})
    result = kinegest("run", "--source", replay, "--speed", "inf", "--profile", profile)
    assert result.exit_code == 0
    assert result.stdout.split()[-1] == "push"
    assert "answered 500" in result.stderr
    assert "answered 500" in (user_folder / "logs" / "run.log").read_text(encoding="utf-8")


def test_a_name_that_the_console_cannot_show_stops_nothing(
    tmp_path, replay, osc, send, monkeypatch
):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    folder = make_profile(tmp_path / "p", [gesture("push", "推")], send("推"))
    with started("--source", replay, "--speed", "inf", "--profile", folder) as (runner, _):
        assert runner.wait(PATIENCE_S) == 0
    assert [message[1] for message in osc.everything()] == ["推"]


def test_the_log_rotates(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "LOG_BYTES", 200)
    with process.logging_to(process.rotating_log(tmp_path / "run.log")):
        for _ in range(100):
            logging.getLogger("kinegest.test").info("你好")
    assert len(list(tmp_path.iterdir())) == 1 + process.OLD_LOGS


def test_imported_commands_run_only_after_a_review(kinegest, profile, replay, osc):
    BindingsFile(profile / "bindings.toml").mark_imported()
    run = ("run", "--source", replay, "--speed", "inf", "--profile", profile)
    assert "--review" in kinegest(*run).stderr
    assert f"osc = '127.0.0.1:{osc.port}/g'" in kinegest(*run, "--review", input="n\n").stderr
    assert osc.everything() == []
    kinegest(*run, "--review", input="y\n")
    kinegest(*run)
    assert len(osc.everything()) == 2


@pytest.mark.parametrize("wekinator", [False, True])
def test_a_profile_is_found_by_the_name_that_the_window_shows(
    kinegest, replay, osc, checkout, wekinator
):
    create_profile("My talk", starter=True)
    flags = ["--wekinator", "--wekinator-out", osc.port] if wekinator else []
    result = kinegest("run", "--source", replay, "--speed", "inf", "--profile", "my talk", *flags)
    assert "push" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--profile profile", "Name a source"),
        ("--source demo", "Nothing has been taught yet"),
        ("--source demo --profile absent", "There is no profile 'absent'"),
        ("--source demo --profile empty", "Teach one first"),
        ("--source demo --profile profile --model model", "either"),
        ("--source demo --bindings bad.toml", "needs --model"),
        ("--source demo --model absent", "absent"),
        ("--source demo --model model --bindings absent.toml", "absent.toml"),
        ("--source demo --model model --bindings bad.toml", "bad.toml, line 3"),
        ("--source demo --model model --bindings profile", "cannot be read"),
        ("--source replay:absent.csv --model model", "absent.csv"),
        ("--source demo --wekinator --wekinator-out x", "give a port"),
    ],
)
def test_bad_input_is_refused_in_a_line(kinegest, profile, monkeypatch, arguments, message):
    monkeypatch.chdir(profile.parent)
    make_profile(profile.parent / "empty", [])
    save_model(train([gesture("push")]), "model")
    write_bindings(profile.parent / "bad.toml", {"gesture": "push", "kyes": "a"})
    result = kinegest("run", *arguments.split())
    assert result.exit_code != 0
    assert result.stdout == ""
    assert message in result.stderr.splitlines()[-1]


def test_explain_prints_each_players_near_misses(kinegest, profile, replay, monkeypatch):
    def step(engine, frame, real=Engine.step):
        found = real(engine, frame)
        if found.detections:
            missed = Refusal("push", 1, 0, 1, 0.4, next(iter(Reason)), "Too small.", player=2)
            found.refusals = (missed,)
        return found

    monkeypatch.setattr(Engine, "step", step)
    run = ("run", "--source", replay, "--speed", "inf", "--profile", profile, "--people", 2)
    assert "near miss" not in kinegest(*run).stdout
    assert "player 2  near miss of push: Too small." in kinegest(*run, "--explain").stdout
    events = map(json.loads, kinegest(*run, "--explain", "--json").stdout.splitlines())
    assert (None, "push", 2) in [(e["label"], e.get("best"), e["player"]) for e in events]
