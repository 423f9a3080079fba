"""The history on disk, and the tally that fills it. Every repetition is synthetic."""

import sqlite3
import sys
import zipfile
from contextlib import closing
from datetime import date, datetime, timedelta

import pytest

from kinegest import Detection, GestureSettings
from kinegest.errors import FileError
from kinegest.exercises.history import Day, ExerciseHistory, Repetition
from kinegest.exercises.plan import PlanItem
from kinegest.profile import Profile, create_profile, deleted_profiles, export_profile
from kinegest.profile.catalogue import keep_copy
from kinegest.session.reports import Notice, Reports
from kinegest.session.tally import Tally
from kinegest.synthetic import Script, gesture_take
from kinegest.teaching.playback import Movement

MONDAY = datetime(2025, 3, 3, 9)
SQUAT = Script().stand(0.3).sit_down().stand_up().stand(0.3).take()


def found(label="squat", start=0.0, knee=90.0, **more):
    figures = {"depth": knee / 100, "hold_s": start, "range_deg": {"knee_left": knee}}
    return Detection(label, start + 3, start, start + 3, 0.9, **figures, **more)


@pytest.fixture
def profile():
    with Profile(create_profile("Ada"), write=True) as profile:
        for name in ("squat", "lunge"):
            profile.add_takes(name, [SQUAT], GestureSettings(exercise=True))
        profile.add_takes("push", [gesture_take("push")])
        yield profile


@pytest.fixture
def told():
    return []


@pytest.fixture
def tally(profile, told):
    reports = Reports(told.append)
    reports.post = told.append
    tally = Tally(reports)
    tally.use_profile(profile)
    return tally


def make(tally, *labels):
    for number, label in enumerate(labels):
        tally.note(found(label, 10.0 * number), datetime.now() + timedelta(microseconds=number))


def kept(profile):
    return [row[1] for row in ExerciseHistory(profile.folder).rows()]


def notices(told):
    return [each.text for each in told if isinstance(each, Notice)]


def test_days_sum_up_the_first_players_repetitions(tmp_path):
    history = ExerciseHistory(tmp_path)
    assert history.days("squat") == [] and not history.path.exists()
    made = [found(knee=80.0), found(start=2.0, knee=100.0), found(player=2), found("lunge")]
    history.add([Repetition(each, MONDAY, "") for each in made])
    history.add([Repetition(found(), MONDAY + timedelta(days=2), "")])
    assert history.days("squat") == [
        Day(date(2025, 3, 3), 2, 3.0, 0.9, 2.0, {"knee_left": 90.0}),
        Day(date(2025, 3, 5), 1, 3.0, 0.9, 0.0, {"knee_left": 90.0}),
    ]


def test_exercises_and_planned_gestures_are_kept_and_counted_again_at_the_next_start(
    profile, tally
):
    make(tally, "squat", "push")
    profile.set_plan([PlanItem(gesture="push")])
    make(tally, "push")
    assert (kept(profile), tally.today("push")) == (["squat", "push"], {1: 2})
    tally.use_profile(profile)
    assert tally.today("squat") == {1: 1}


def test_the_demo_is_never_kept(profile, tally):
    tally.use_source("Demo", is_demo=True)
    make(tally, "squat")
    assert (kept(profile), tally.today("squat")) == ([], {1: 1})


def test_the_history_and_the_plan_follow_a_rename_and_its_undo(profile, tally):
    make(tally, "squat", "lunge")
    profile.set_plan([PlanItem(gesture="squat")])
    profile.remove_gesture("lunge")
    profile.rename("squat", "lunge")
    assert (kept(profile), profile.plan[0].gesture) == (["lunge", "lunge"], "lunge")
    profile.undo()
    assert (kept(profile), profile.plan[0].gesture) == (["squat", "lunge"], "squat")
    profile.redo()
    assert kept(profile) == ["lunge", "lunge"]


@pytest.mark.parametrize(
    ("start", "meant", "after"),
    [(0, None, []), (0, "lunge", ["lunge"]), (0, "squat", ["squat"]), (9, "squat", 2 * ["squat"])],
)
def test_the_history_follows_a_correction_and_its_undo(profile, tally, start, meant, after):
    make(tally, "squat")
    profile.set_sensitivity(1.2)
    stream = type(SQUAT)(SQUAT.points, SQUAT.clock + start)
    tally.correct(Movement.of_take(stream), meant, joins_undo=True)
    assert kept(profile) == after
    assert sum(tally.today("squat").values()) == after.count("squat")
    profile.undo()
    assert (kept(profile), tally.today("squat"), profile.sensitivity) == (["squat"], {1: 1}, 1)


def test_a_deleted_day_leaves_no_trace(profile, tally):
    tally.history.add([Repetition(found(), MONDAY, "")])
    make(tally, "lunge")
    tally.delete_day(date.today())
    assert (kept(profile), tally.today("lunge")) == (["squat"], {})
    assert b"lunge" not in tally.history.path.read_bytes()


def test_it_is_private_and_stays_out_of_exports_and_copies(profile, tally, tmp_path):
    make(tally, "squat")
    assert sys.platform == "win32" or tally.history.path.stat().st_mode & 0o077 == 0
    export_profile(profile, tmp_path / "shared.kgp")
    with zipfile.ZipFile(tmp_path / "shared.kgp") as shared:
        assert not any(b"SQLite" in shared.read(name) for name in shared.namelist())
    keep_copy(profile, "a test")
    assert [ExerciseHistory(copy).rows() for copy in deleted_profiles()] == [[]]


@pytest.mark.parametrize("damage", [lambda _: b"no database " * 99, lambda whole: whole[:5000]])
def test_a_damaged_history_is_kept_aside_and_counting_goes_on(profile, tally, told, damage):
    make(tally, "lunge")
    tally.history.path.write_bytes(content := damage(tally.history.path.read_bytes()))
    tally.use_profile(profile)
    assert "history.sqlite: the exercise history is damaged" in notices(told)[0]
    make(tally, "squat", "squat")
    (aside,) = profile.folder.glob("history-damaged-*")
    assert aside.read_bytes() == content and str(aside) in notices(told)[1]
    assert (kept(profile), len(notices(told))) == (["squat", "squat"], 2)


def test_a_full_disk_is_told_once_and_loses_nothing(profile, tally, told, monkeypatch):
    connect = sqlite3.connect

    def with_no_room(*arguments):
        database = connect(*arguments)
        database.execute("PRAGMA max_page_count = 1")
        return database

    with monkeypatch.context() as full:
        full.setattr(sqlite3, "connect", with_no_room)
        make(tally, "squat", "squat")
    (notice,) = notices(told)
    assert "disk is full" in notice and tally.today("squat") == {1: 2}
    make(tally, "lunge")
    assert sorted(kept(profile)) == ["lunge", "squat", "squat"]


def test_a_newer_history_is_left_alone(profile, tally, told):
    with closing(sqlite3.connect(tally.history.path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = tally.history.path.read_bytes()
    make(tally, "squat")
    assert "Update Kinegest" in notices(told)[0] and tally.history.path.read_bytes() == before
    with pytest.raises(FileError):
        tally.history.days("squat")
