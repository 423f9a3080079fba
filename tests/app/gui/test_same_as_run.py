"""The window and `kinegest run` behave alike, so each test here runs on both."""

import json
import threading
from contextlib import closing, contextmanager

import pytest

from app.gui.teaching.studio import PATIENCE_MS, Sensor, Studio
from control.actions.fixtures import *  # noqa: F403
from kinegest.control.actions.base import Trigger
from kinegest.control.actions.keys import Keys
from kinegest.errors import KinegestError
from kinegest.gesture import Gesture, GestureSettings
from kinegest.profile import Profile, Snapshot, default_folder
from kinegest.session.runner import Runner
from kinegest.skeleton import Body, Frame
from kinegest.storage.formats import write_recording
from kinegest.storage.recording import Recording
from kinegest.synthetic import gesture_take, pose_take
from kinegest.tracker import Zone
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preferences import Preferences
from session.rig import gesture, make_profile, session, write_bindings
from teaching.pupil import performance

UP = Gesture("up", [pose_take("hands_up")], GestureSettings(pose=True, dwell_s=0.5))


class Side:
    """A session with threads, fed by a sensor. `edit` changes its profile as a user would."""

    def __init__(self, qtbot):
        self.sensor, self.fired, self.said = Sensor(), [], []
        self._qtbot, self._n_sent, self._now_s = qtbot, 0, 0.0

    def follow(self, running):
        self.session = running
        running.stream.add_listener(
            lambda step: step and self.fired.extend(each.label for each in step.detections)
        )

    def edit(self, change):
        with Profile(default_folder(), write=True) as profile:
            change(profile)

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def show(self, postures, person=0):
        for points in postures:
            self._now_s += 1 / 30
            self.sensor.frames.put(Frame(self._now_s, (Body(points, person),)))
        self._n_sent += len(postures)
        self.until(lambda: self.session.stream.n_frames == self._n_sent)

    def hold_up(self, seconds, person=0):
        take = UP.takes[0]
        self.show([take.points[len(take) // 2]] * 30 * seconds, person)


@contextmanager
def in_window(side, write):
    with closing(Workspace(Profile(default_folder(), write=write))) as workspace:
        side.follow(workspace)
        workspace.noticed.connect(lambda notice: side.said.append(notice.text))
        if write:
            side.edit = workspace.edit
        workspace.sources.use(side.sensor, "kinect")
        workspace.set_armed(True)
        yield


@contextmanager
def in_run(side, caplog):
    runner, stop = Runner(side.sensor, default_folder()), threading.Event()
    side.follow(runner.session)
    caplog.handler.addFilter(lambda record: side.said.append(record.getMessage()))
    thread = threading.Thread(target=runner.run, args=(stop,))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        caplog.handler.filters.clear()


@pytest.fixture(params=["window", "second window", "run"])
def side(request, qtbot, caplog):
    make_profile(default_folder(), [gesture("push"), UP])
    side, kind = Side(qtbot), request.param
    with in_run(side, caplog) if kind == "run" else in_window(side, write=kind == "window"):
        side.until(lambda: side.session.stream.running and side.session.model)
        yield side


def test_the_last_good_model_outlives_a_failed_retraining(side, monkeypatch):
    def fail(_):
        raise KinegestError("This cannot be trained.")

    monkeypatch.setattr(Snapshot, "train", fail)
    side.edit(lambda profile: profile.set_sensitivity(1.1))
    side.until(lambda: "This cannot be trained. The earlier gestures stay in use." in side.said)
    side.show(session("push").points)
    assert side.fired == ["push"]


def test_a_new_model_does_not_fire_a_held_pose_again(side):
    side.hold_up(2)
    first = side.session.model
    side.edit(lambda profile: profile.remove_gesture("push"))
    side.until(lambda: side.session.model is not first and not side.session.models.training)
    side.hold_up(2)
    assert (side.fired, side.session.stream.latest.held_pose) == (["up"], "up")
    side.show(session().points)
    side.hold_up(2)
    assert side.fired == ["up", "up"]


def test_a_change_to_the_bindings_alone_trains_nothing(side):
    first = side.session.model
    table = {"gesture": "push", "control": "arm"}
    side.edit(lambda profile: write_bindings(profile.bindings_path, table))
    side.until(lambda: side.session.switchboard.bindings.items)
    assert not side.session.models.training
    assert side.session.model is first


def test_a_new_person_fires_the_pose_that_the_last_one_held(side):
    side.hold_up(2, person=1)
    side.hold_up(2, person=2)
    assert side.fired == ["up", "up"]


def test_the_disarm_key_disarms_and_releases(other_application, side):
    hold = {"gesture": "up", "keys": "w", "hold_s": 600}
    side.edit(lambda profile: write_bindings(profile.bindings_path, hold))
    board = side.session.switchboard
    side.until(lambda: board.bindings.items and not board.preparing)
    side.hold_up(1)
    assert other_application.next() == "down w"

    def press_and_check():
        Keys("ctrl+shift+f9").perform(Trigger("", 1, 5))
        return not board.dispatcher.armed

    side.until(press_and_check)
    side.until(lambda: not other_application.any_key_down())


def test_run_heeds_the_disarm_key_that_was_chosen_in_the_window(qapp, kinegest, monkeypatch):
    make_profile(default_folder(), [])
    with closing(Workspace()) as workspace:
        workspace.set_key("disarm", ("ctrl", "q"))
    chords = []
    monkeypatch.setattr(
        Runner, "run", lambda self, _: chords.append(self.session.switchboard.disarm_key.chord)
    )
    kinegest("run", "--source", "demo")
    assert chords == [("ctrl", "q")] == [Preferences().chords()[0]]


@pytest.mark.parametrize("teacher", ["window", "record"])
def test_a_lesson_switches_its_gesture_on(teacher, qtbot, kinegest, tmp_path):
    with Profile(make_profile(default_folder(), [gesture("push")]), write=True) as profile:
        profile.switch("push", False)
    takes = [gesture_take("push", seed=5)]
    if teacher == "window":
        with closing((studio := Studio(qtbot)).workspace):
            studio.teach("push", takes)
    else:
        write_recording(path := tmp_path / "s.csv", Recording.of_frames(performance(takes)))
        kinegest("record", "--source", f"replay:{path}", "--speed", "inf", "--gesture", "push")
    (taught,) = Profile(default_folder()).snapshot().gestures
    assert len(taught.takes) == 4


@pytest.fixture
def labels_under_run(kinegest):
    swipes, either = map(gesture, ("swipe_left", "swipe_right")), GestureSettings(either_hand=True)
    make_profile(default_folder(), [Gesture(each.name, each.takes, either) for each in swipes])

    def run(*flags):
        result = kinegest("run", "--speed", "inf", "--json", *flags)
        assert result.exit_code == 0, result.output
        return [json.loads(line)["label"] for line in result.stdout.splitlines()]

    return run


def choose_in_window(qtbot, recording, **settings):
    write_recording(recording, Recording.of_frames(session("swipe_right").frames()))
    with closing(Workspace()) as workspace:
        workspace.sources.choose(spec := f"replay:{recording}")
        qtbot.waitUntil(lambda: workspace.sources.spec == spec, timeout=PATIENCE_MS)
        workspace.sources.adjust(**settings)
        qtbot.waitUntil(lambda: not workspace.activities, timeout=PATIENCE_MS)
    return spec


@pytest.mark.parametrize(
    ("settings", "fired", "undoing"),
    [
        ({"mirror": True}, ["swipe_left"], ["--no-mirror"]),
        ({"zone": Zone(3, 4, 1, 2)}, [], ["--zone", "none"]),
    ],
)
def test_run_takes_the_windows_settings_unless_a_flag_overrides_them(
    qtbot, tmp_path, labels_under_run, settings, fired, undoing
):
    spec = choose_in_window(qtbot, tmp_path / "a.csv", **settings)
    assert labels_under_run("--source", spec, *undoing) == ["swipe_right"]
    assert labels_under_run("--source", spec) == fired
    assert labels_under_run() == fired


def test_run_follows_as_many_people_as_the_window(qtbot, tmp_path, kinegest, monkeypatch):
    make_profile(default_folder(), [])
    choose_in_window(qtbot, tmp_path / "a.csv", people=3, raise_hand=True)
    trackers = []
    monkeypatch.setattr(Runner, "run", lambda self, _: trackers.append(self.session.stream.tracker))
    kinegest("run")
    kinegest("run", "--people", 1, "--no-raise-hand")
    assert [(each.people, each.raise_hand) for each in trackers] == [(3, True), (1, False)]


def test_a_recording_that_was_only_looked_at_fires_nothing(qtbot, tmp_path, labels_under_run, osc):
    spec = choose_in_window(qtbot, tmp_path / "a.csv")
    table = {"gesture": "*", "osc": f"127.0.0.1:{osc.port}/g"}
    write_bindings(default_folder() / "bindings.toml", table)
    assert labels_under_run() and not osc.everything()
    assert labels_under_run("--source", spec) and osc.everything()


def test_record_turns_a_source_as_the_window_does(qtbot, tmp_path, kinegest):
    spec = choose_in_window(qtbot, tmp_path / "a.csv", mirror=True)
    for flags, name in (([], "usual"), (["--mirror"], "mirrored"), (["--no-mirror"], "plain")):
        kinegest(
            "record", "--source", spec, "--speed", "inf", "--out", tmp_path / f"{name}.csv", *flags
        )
    usual, mirrored, plain = (
        (tmp_path / f"{name}.csv").read_bytes() for name in ("usual", "mirrored", "plain")
    )
    assert usual == mirrored != plain


def test_the_zone_holds_under_wekinator_for_a_source_of_bodies(
    qtbot, tmp_path, labels_under_run, osc
):
    spec = choose_in_window(qtbot, tmp_path / "a.csv", zone=Zone(3, 4, 1, 2))
    flags = (
        "--source",
        spec,
        "--wekinator",
        "--wekinator-out",
        osc.port,
        "--profile",
        default_folder(),
    )
    assert labels_under_run(*flags) == []
    assert labels_under_run(*flags, "--zone", "none") == ["swipe_right"]
