import json
import math
import threading
from dataclasses import asdict
from functools import partial

from kinegest.errors import SourceError
from kinegest.session.models import load_model_file
from kinegest.skeleton import Body, Frame, Joint, Take
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.storage.formats import write_take
from kinegest.storage.places import DEMO_SESSION, STARTER_MODEL
from kinegest.synthetic import gesture_take, still_take


def assert_same_events_as_spot(drive, kinegest, model, recording):
    lines = kinegest("spot", model, recording, "--json").stdout.splitlines()
    app = drive(model=partial(load_model_file, model))
    app.replay(recording)
    assert len(lines) > 5
    assert [asdict(each) for each in app.detections] == [json.loads(line) for line in lines]
    assert app.headline == app.detections[-1].label.replace("_", " ")
    assert app.live.stage.headline.property("role") != "good"


def test_the_window_and_spot_give_the_same_events(drive, kinegest):
    assert_same_events_as_spot(drive, kinegest, STARTER_MODEL, DEMO_SESSION)


def test_they_agree_on_a_real_session_too(drive, kinegest, real_data, tmp_path):
    person = real_data / "jk2017" / "U100"
    assert kinegest("train", person / "takes", "--out", tmp_path / "m").exit_code == 0
    assert_same_events_as_spot(drive, kinegest, tmp_path / "m", person / "session.csv")


def test_recognition_goes_on_while_the_window_is_stalled(app, session, script):
    heard, done = [], threading.Event()

    def listen(step):
        if step is not None:
            heard.append(step.frame.time)
        if len(heard) == len(script.take()):
            done.set()

    app.workspace.add_listener(listen)
    app.workspace.sources.open(f"replay:{session}", speed=math.inf)
    assert done.wait(120)
    assert app.detections == []
    app.played_out()
    assert heard == script.take().clock.tolist()
    assert [each.label for each in app.detections] == ["swipe_left", "circle_clockwise"]


def test_a_faulty_listener_is_reported_once_and_stops_nothing(app, session, qtbot):
    app.workspace.add_listener(lambda step: 1 / 0)
    with qtbot.captureExceptions() as caught:
        app.replay(session)
    assert [kind for kind, *_ in caught] == [ZeroDivisionError]
    assert len(app.detections) == 2


def test_the_demo_says_so_and_borrows_the_starter_gestures(drive, empty_profile):
    app = drive(empty_profile)
    app.workspace.sources.open("demo", speed=10)
    app.until(lambda: app.detections and "snip" in [row.name for row in app.live.gestures.rows])
    assert app.live.stage.badge.text() == "DEMO"
    assert "Nothing is sent" in app.live.stage.badge_text.text()
    assert empty_profile.gestures == ()
    assert not app.workspace.can_learn

    app.sensor()
    assert app.workspace.model is None
    assert app.headline == "No gestures yet"


def test_a_replay_waits_while_the_window_prepares(drive):
    compiled = threading.Event()
    app = drive(model=lambda: compiled.wait(120) and load_model_file())
    app.workspace.sources.open("demo", speed=10)
    app.until(lambda: app.window.status_bar.activity.text() == "Training…")
    assert (app.headline, app.workspace.view.n_frames) == ("Preparing…", 0)
    compiled.set()
    app.until(lambda: app.detections)


def test_a_change_to_the_profile_goes_live_by_itself(app):
    assert app.workspace.edit(lambda profile: profile.add_takes("push", [gesture_take("push")]))
    assert app.workspace.edit(lambda profile: profile.switch("swipe_left", False))
    app.trained()
    assert set(app.workspace.model.labels) == {"circle_clockwise", "push"}
    app.until(lambda: [row.name for row in app.live.gestures.rows] == ["circle_clockwise", "push"])


def test_a_lost_sensor_is_shown_and_never_swapped_for_the_demo(app):
    sensor = app.sensor()
    sensor.status = SourceStatus(SourceState.LOST, "Plug it in again.")
    app.until(lambda: app.headline == "Sensor lost")
    assert app.live.stage.caption.text() == "Plug it in again."

    sensor.status = SourceStatus(SourceState.STREAMING)
    sensor.items.put(next(still_take(1).frames()))
    app.until(lambda: "Tracking" in app.window.status_bar.state.text())

    sensor.items.put(SourceError("The driver has failed."))
    app.until(lambda: app.headline == "Source stopped" and sensor.closed)
    assert app.banner("The driver has failed.")
    assert app.workspace.source is sensor


def test_dropped_frames_hints_and_other_people_are_shown(app):
    sensor = app.sensor()
    sensor.dropped = 7
    points = still_take(1).points[0]
    sensor.items.put(Frame(0, (Body(points - (0, 0, -2), id=1), Body(points + 3, id=2))))
    app.until(lambda: app.window.status_bar.dropped.text() == "7 dropped")
    app.until(lambda: app.headline == "Move closer")
    assert len(app.live.stage.view.scene.others) == 1


def test_a_recording_without_the_joints_of_any_gesture_says_so(app, script, tmp_path):
    head = Take.of_joints([Joint.HEAD], script.take().points[:, [Joint.HEAD]])
    write_take(tmp_path / "head.csv", head)
    app.replay(tmp_path / "head.csv")
    assert "joints" in app.banner("head.csv").notice.text


def test_a_source_that_was_left_is_not_read_again(app, session, script):
    sensor = app.sensor()
    app.workspace.sources.open(f"replay:{session}", speed=math.inf)
    sensor.items.put(Frame(0))
    app.played_out()
    assert sensor.closed
    assert sensor.items.qsize() == 1
    assert app.workspace.view.n_frames == len(script.take())


def test_closing_the_window_releases_the_sensor_and_the_profile(app, profile):
    sensor = app.sensor()
    app.window.close()
    assert sensor.closed
    assert not profile.writable
