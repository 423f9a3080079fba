import weakref

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from kinegest.events import Detection
from kinegest.session.reports import Sighting
from kinegest.skeleton import Body, Frame
from kinegest.storage.formats import csv_stream, read_recording, write_take
from kinegest.synthetic import Script
from kinegest_app.gui.live import corrections, record_button

LEFT = Qt.MouseButton.LeftButton
WIPE = [(0.3, 0.05), (0.0, 0.12), (-0.22, -0.05)]
ZED = [(-0.15, 0.2), (0.2, 0.2), (-0.15, -0.15), (0.2, -0.15)]


def row_of(app, label):
    def rows():
        return [
            r for r in app.live.events.rows if r.sighting.fired and r.sighting.event.label == label
        ]

    app.until(rows)
    return rows()[0]


def press(banner, text):
    next(each for each in banner.findChildren(QPushButton) if each.text() == text).click()


def test_that_was_nothing_stops_it_firing_and_can_be_undone(app, profile, tmp_path):
    tries = (Script(seed=seed).stand(1).path(WIPE).stand(1).take() for seed in range(20, 60))
    write_take(tmp_path / "wipe.csv", next(filter(app.workspace.model.spot, tries)))
    app.replay(tmp_path / "wipe.csv")
    row = row_of(app, "swipe_left")
    assert row.time.text() == f"{row.sighting.seen_at:%H:%M:%S}"
    row.nothing.click()
    banner = app.banner("Kept as ordinary movement")
    assert len(profile.negatives) == 1 and not row.answers.isEnabled()
    press(banner, "Undo")
    assert profile.negatives == () and row.answers.isEnabled()

    app.workspace.redo()
    app.trained()
    app.sightings.clear()
    app.replay(tmp_path / "wipe.csv")
    assert app.detections == []


def test_a_correction_that_would_do_harm_says_why_and_keeps_nothing(app, profile):
    take = profile.gesture("swipe_left").takes[0]
    app.workspace.sighted.emit(Sighting(Detection("swipe_left", 2, 1, 2, 0.9), take))
    row, latest = row_of(app, "swipe_left"), profile.latest_change
    app.pick(row.other, "circle clockwise")
    app.banner("too like “swipe left”")
    assert profile.latest_change is latest
    assert row.answers.isEnabled() and "Nothing was changed" in row.reason.text()


def test_recent_follows_a_rename_and_this_makes_no_second_gesture(app, profile, session):
    app.replay(session)
    row_of(app, "swipe_left")
    app.workspace.edit(lambda each: each.rename("swipe_left", "back"))
    row_of(app, "back").confirm.click()
    app.banner("Kept as a take of “back”")
    assert [each.name for each in profile.gestures] == ["back", "circle_clockwise"]
    assert "swipe_left" not in [each.label for each in app.live.timeline.plot.timeline.marks]

    app.workspace.edit(lambda each: each.remove_gesture("circle_clockwise"))
    row = row_of(app, "circle_clockwise")
    row.confirm.click()
    assert "no gesture" in row.reason.text() and not app.workspace.activities


def test_a_row_that_leaves_recent_frees_its_frames_with_no_collection_of_garbage(app, session):
    app.replay(session)
    row = weakref.ref(row_of(app, "swipe_left"))
    app.sensor()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert row() is None


def test_each_players_near_miss_is_shown_and_one_click_teaches_it(app, profile, monkeypatch):
    app.workspace.sources.adjust(people=2)
    unknown = Script(seed=20, place=(0.6, 2.5)).stand(1).path(ZED).stand(3)
    take, sensor = unknown.take(), app.sensor()
    idle = Script(place=(-0.6, 2.0)).stand(unknown.now + 1).take()
    for time, first, second in zip(take.clock.tolist(), idle.points, take.points, strict=False):
        sensor.items.put(Frame(time, (Body(first, 1), Body(second, 2))))
        app.until(sensor.items.empty)
    app.until(lambda: app.live.events.rows)
    row = app.live.events.rows[-1]
    assert not row.sighting.fired and row.reason.text().startswith("Player 2. ")
    monkeypatch.setattr(corrections, "ask_name", lambda *_: "zed")
    app.pick(row.other, "A new gesture…")
    app.banner("Kept as a take of “zed”")
    assert [each.label for each in profile.train().spot(take)] == ["zed"]

    app.live.events.near_misses.click()
    assert app.live.events.rows == []


def test_a_stretch_of_the_timeline_becomes_a_take(app, session, script, profile, monkeypatch):
    monkeypatch.setattr(corrections, "ask_name", lambda *_: "ring")
    app.workspace.edit(lambda profile: profile.remove_gesture("circle_clockwise"))
    app.trained()
    app.replay(session)
    plot = app.live.timeline.plot
    app.until(lambda: len(plot.timeline.moments) == len(script.take()))
    app.until(lambda: len(plot.timeline.marks) == 1)
    start, end = script.strokes[1]
    left, right = (
        QPoint(round(plot.timeline.place_of(t) * plot.width()), 40) for t in (start, end)
    )
    app.qtbot.mousePress(plot, LEFT, pos=right)
    app.qtbot.mouseRelease(plot, LEFT, pos=left)
    assert app.live.stage.badge.text() == "REVIEW"

    app.pick(app.live.timeline.make_take, "A new gesture…")
    app.banner("Kept as a take of “ring”")
    (take,) = profile.gesture("ring").takes
    assert take.clock[[0, -1]] == pytest.approx([start, end], abs=0.1)
    assert app.live.stage.badge.text() == "REPLAY"


def test_a_replay_that_has_ended_can_be_wound_back(app, session, script):
    app.replay(session)
    app.sightings.clear()
    bar = app.live.stage.replay_bar.seek_bar
    between_gestures = (script.prompts[0].end + 0.1) / script.now
    app.qtbot.mouseClick(bar, LEFT, pos=QPoint(round(between_gestures * bar.width()), 8))
    app.until(lambda: app.detections)
    app.played_out()
    assert [each.label for each in app.detections] == ["circle_clockwise"]


def test_seeking_while_paused_shows_the_person_there(app, session):
    app.workspace.sources.open(f"replay:{session}")
    bar = app.live.stage.replay_bar
    bar.play.click()
    assert (app.workspace.source.paused, bar.play.text()) == (True, "Play")
    app.live.stage.view.clear()
    bar.seek_bar.setValue(bar.seek_bar.maximum())
    assert app.workspace.source.position_s == app.workspace.source.duration_s
    assert app.live.stage.view.scene.person is not None


def record_frames(app, frames):
    sensor = app.sensor()
    app.live.stage.record.click()
    for frame in frames:
        sensor.items.put(frame)
    app.until(lambda: app.workspace.view.n_frames == len(frames))


def test_a_session_is_recorded_and_replayed(app, script, tmp_path, monkeypatch):
    monkeypatch.setattr(record_button, "ask_file", lambda *_: tmp_path / "kept.csv")
    take = script.take()[:25]
    record_frames(app, list(take.frames()))
    app.live.stage.record.click()
    press(app.banner("Saved the recording"), "Replay")
    app.until(lambda: app.workspace.sources.title == "kept.csv")
    np.testing.assert_array_equal(app.workspace.source.recording.take().points, take.points)


def test_closing_the_window_keeps_the_session(app, script, tmp_path, monkeypatch):
    monkeypatch.setattr(record_button, "ask_file", lambda *_: tmp_path / "kept.csv")
    record_frames(app, list(script.take()[:25].frames()))
    app.window.close()
    assert len(read_recording(tmp_path / "kept.csv")) == 25


def test_a_session_replaces_no_file(app, session, tmp_path, monkeypatch):
    answers, before = iter([session, tmp_path / "kept.csv"]), session.read_bytes()
    monkeypatch.setattr(record_button, "ask_file", lambda *_: next(answers))
    record_frames(app, [])
    press(app.banner("already exists"), "Record to another file…")
    app.until(lambda: "Stop" in app.live.stage.record.text())
    assert session.read_bytes() == before and (tmp_path / "kept.csv").exists()


def test_a_session_that_can_grow_no_more_stops_and_says_so(app, script, tmp_path, monkeypatch):
    monkeypatch.setattr(record_button, "ask_file", lambda *_: tmp_path / "kept.csv")
    monkeypatch.setattr(csv_stream, "MAX_RECORDING_ROWS", 10)
    record_frames(app, list(script.take()[:25].frames()))
    app.banner("The recording stopped")
    assert "Record" in app.live.stage.record.text()
    assert len(read_recording(tmp_path / "kept.csv")) == 10


@pytest.mark.parametrize("name", ["<h1>&x</h1><img src=y>", "挥手\tnow", "w" * 200])
def test_any_name_stays_text_and_keeps_the_layout(app, session, name):
    width = app.window.minimumSizeHint().width()
    app.workspace.edit(lambda profile: profile.rename("circle_clockwise", name))
    app.trained()
    app.replay(session)
    row_of(app, name)
    app.until(lambda: name in [row.name for row in app.live.gestures.rows])
    labels = [each for each in app.window.findChildren(QLabel) if name in each.text()]
    assert len(labels) >= 3
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}
    assert not any("<h1>" in each.toolTip() for each in labels)
    assert app.window.minimumSizeHint().width() <= max(width, 1100)


def test_the_label_is_large_enough_to_read_from_three_metres(app, session):
    app.replay(session)
    # At 96 dots an inch, 55 pixels give capitals of 10 mm: twice the least that can be read.
    assert app.headline == "circle clockwise"
    assert app.live.stage.headline.fitted_font().pixelSize() >= 55
