"""The plan, the workout and the progress, with a synthetic person."""

import re
from datetime import date, datetime, timedelta

import pytest
from PySide6.QtWidgets import QMessageBox

from app.gui.test_fit import overflow
from kinegest import Detection, write_take
from kinegest.exercises.history import Repetition
from kinegest.exercises.plan import PlanItem
from kinegest_app.gui.exercises import progress_tab, workout_view
from kinegest_app.gui.widgets.sound import Sound
from workouts import acted, exercise, repetition, side_raise, squat, still, way


@pytest.fixture
def gym(drive, empty_profile):
    for each in (exercise(squat), exercise(side_raise)):
        empty_profile.add_takes(each.name, each.takes, each.settings)
    app = drive(empty_profile)
    app.window.resize(960, 500)
    app.window.show_page("exercises")
    app.page = app.window.page("exercises")
    return app


@pytest.fixture
def weeks(gym, monkeypatch, tmp_path):
    """Three days of squats, and a day of each of forty other exercises."""
    monkeypatch.setattr(progress_tab, "ask_file", lambda *asked: tmp_path / asked[-1].name)
    squats = [("squat", age, 100.0 - age) for age in (40, 9, 9, 0)]
    gym.workspace.tally.history.add(
        [
            Repetition(
                Detection(name, 3, 0, 3, 0.9, depth=1.0, range_deg={"knee_left": degrees}),
                datetime.now() - timedelta(age),
                "Kinect",
            )
            for name, age, degrees in squats + [(f"x <b>{n}", 1, 50.0) for n in range(40)]
        ]
    )
    gym.page.tabs.setCurrentWidget(gym.page.progress)
    return gym.page.progress


def fits(app):
    return overflow(app.window, "exercises") == (0, 0)


def test_the_plan_is_written_on_the_page_and_can_be_undone(gym):
    tab, profile = gym.page.plan, gym.workspace.profile
    for name in ("squat", "side raise"):
        gym.pick(tab.add, name)
    tab.rows[0].unit.setCurrentIndex(1)
    tab.rows[0].amount.setValue(45)
    tab.rows[1].least_depth.setValue(40)
    tab.rows[1].up.click()
    assert profile.plan == (PlanItem(gesture="side_raise"), PlanItem(gesture="squat", hold_s=45))
    assert profile.gesture("side_raise").settings.least_depth == 0.4 and fits(gym)
    tab.rows[0].remove.click()
    gym.workspace.undo()
    gym.workspace.edit(lambda profile: profile.remove_gesture("squat"))
    assert [item.gesture for item in tab.ready_items()] == ["side_raise"]


def test_a_workout_is_counted_aloud_and_moves_on_with_no_keyboard(gym, monkeypatch, tmp_path):
    def perform(*movement):
        write_take(path := tmp_path / f"{len(sounds)}.csv", acted(*movement))
        gym.replay(path)
        view.refresh()

    view, sounds, now = gym.page.workout, [], [0.0]
    view.clock = lambda: now[0]
    monkeypatch.setattr(workout_view, "play", sounds.append)
    raises = PlanItem(gesture="side_raise", sets=1, repetitions=2, rest_s=20)
    wall_sit = PlanItem(gesture="squat", sets=1, hold_s=5)
    gym.workspace.edit(lambda profile: profile.set_plan([raises, wall_sit]))
    gym.trained()
    gym.page.plan.start.click()
    perform(side_raise, repetition(), repetition(2, 0.4))
    assert (view.number.text(), sounds) == ("1/2", [Sound.GO, Sound.FIRED, Sound.PROBLEM])
    perform(side_raise, repetition())
    assert (view.title.text(), view.number.text(), fits(gym)) == ("Next: squat", "20", True)
    now[0] = 21
    view.refresh()
    gym.play(gym.sensor(), acted(squat, way(1, 0, 1), still(6, 1)).frames())
    gym.until(lambda: view.title.text() == "Finished")
    assert view.bar.value == pytest.approx(1, abs=0.1) and sounds[-1] is Sound.DONE
    view.stop.click()
    assert [day.repetitions for day in gym.page.progress.days] == [2]


def test_watching_a_recording_adds_nothing_to_the_history_unless_it_is_armed(gym, tmp_path):
    workspace = gym.workspace
    write_take(path := tmp_path / "yesterday.csv", acted(squat, repetition(), repetition()))
    gym.replay(path)
    assert len(gym.detections) == 2 and workspace.tally.history.gestures() == []
    gym.banner("only while it is armed")
    workspace.set_armed(True)
    workspace.source.seek(0)
    workspace.resume()
    gym.until(lambda: len(gym.detections) == 4)
    assert [day.repetitions for day in workspace.tally.history.days("squat")] == [2]


def test_the_live_page_tells_of_an_exercise_and_asks_for_no_binding(gym):
    stage, sensor = gym.live.stage, gym.sensor()
    gym.window.show_page("live")
    stage.details.click()
    gym.trained()
    assert len(stage.legend.entries) == 2 and not stage.legend.set_up.isVisible()
    gym.play(sensor, acted(squat, repetition()).frames())
    assert gym.headline == "squat" and stage.caption.text().startswith("Counted")


def test_the_weeks_are_plotted_and_a_day_can_be_deleted(gym, weeks, monkeypatch):
    assert [(day.repetitions, day.range_deg["knee_left"]) for day in weeks.days] == [
        (2, 91),
        (1, 100),
    ]
    assert weeks.charts.ranges.listDataItems()[0].yData.tolist() == [91, 100] and fits(gym)
    assert weeks.table.horizontalScrollBar().maximum() == 0
    weeks.period.setCurrentText("All")
    weeks.refresh()
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Yes)
    weeks.table.selectRow(1)
    weeks.delete_day.click()
    assert [(date.today() - day.day).days for day in weeks.days] == [40, 0]


def test_the_report_is_one_page_and_replaces_only_a_report(gym, weeks, tmp_path):
    for _ in range(2):
        weeks.report.click()
    (report,) = tmp_path.glob("*.pdf")
    assert len(re.findall(rb"/Type /Page\b", report.read_bytes())) == 1
    gym.banner("Saved")
    assert not any("left alone" in each.text for each in gym.notices)
    report.write_bytes(b"%PDF-1.4 a referral")
    weeks.report.click()
    gym.banner("left alone")
    weeks.export.click()
    gym.banner("Repetitions: 44")


def test_a_damaged_history_says_so(gym, weeks):
    gym.workspace.tally.history.path.write_text("no database " * 99)
    weeks.refresh()
    assert weeks.empty.isVisible() and "is damaged" in weeks.empty.advice.text()
