from pathlib import Path

import numpy as np
import pytest

from kinegest.errors import SourceError
from kinegest.profile import Profile, create_profile, default_folder
from kinegest.skeleton import Joint, Take
from kinegest.sources.replay import ReplaySource
from kinegest.storage.formats import read_recording, read_takes, write_recording, write_take
from kinegest.storage.recording import Recording
from kinegest.synthetic import gesture_take, pose_take, still_take
from kinegest.teaching.pace import Pace
from teaching.pupil import performance


def replay_of(path, takes, pose=False):
    """The options that replay a person following the lesson."""
    write_recording(path, Recording.of_frames(performance(takes, pose=pose)))
    return "--source", f"replay:{path}", "--speed", "inf"


@pytest.fixture(scope="module")
def pushes(tmp_path_factory):
    takes = [gesture_take("push", seed=seed) for seed in range(3)]
    return replay_of(tmp_path_factory.mktemp("source") / "pushes.csv", takes)


def test_a_session_is_saved_as_it_was_seen(kinegest, pushes, tmp_path):
    result = kinegest("record", *pushes, "--out", tmp_path / "new" / "s.csv", "--seconds", 2)
    saved, seen = read_recording(tmp_path / "new" / "s.csv"), read_recording(pushes[1][7:])
    assert result.exit_code == 0 and saved.duration_s == pytest.approx(2, abs=0.05)
    np.testing.assert_array_equal(saved.take().points, seen.take().points[: len(saved)])


def test_a_session_cut_short_by_its_source_is_still_saved(kinegest, pushes, tmp_path, monkeypatch):
    read = ReplaySource.read

    def failing(self, timeout_s):
        if self.position_s > 1:
            raise SourceError("The cable came out.")
        return read(self, timeout_s)

    monkeypatch.setattr(ReplaySource, "read", failing)
    result = kinegest("record", *pushes, "--out", tmp_path / "s.csv")
    assert result.exit_code == 1 and "cable" in result.stderr
    assert read_recording(tmp_path / "s.csv").duration_s > 0.9


def test_a_gesture_goes_into_the_default_profile_with_a_warning_of_any_clash(kinegest, pushes):
    first = kinegest("record", *pushes, "--gesture", "push")
    assert first.exit_code == 0 and first.stderr.count("Go ") == 3
    second = kinegest("record", *pushes, "--gesture", "shove", "--takes", 1)
    assert "“shove” is easily confused with “push”" in second.stderr
    assert [len(gesture.takes) for gesture in Profile(default_folder()).gestures] == [3, 1]


@pytest.mark.parametrize("place", ["--profile", "--out"])
def test_each_take_is_saved_before_the_next(kinegest, pushes, tmp_path, monkeypatch, place):
    read, folder = ReplaySource.read, tmp_path / "kept"

    def failing(self, timeout_s):
        if self.position_s > 0.6 * self.recording.duration_s:
            raise SourceError("The cable came out.")
        return read(self, timeout_s)

    monkeypatch.setattr(ReplaySource, "read", failing)
    assert kinegest("record", *pushes, "--gesture", "push", place, folder).exit_code == 1
    assert len(list(folder.rglob("*.csv"))) == 1


def test_a_take_that_cannot_be_saved_is_put_elsewhere(kinegest, pushes, tmp_path, monkeypatch):
    Profile(tmp_path / "p", write=True).close()
    (tmp_path / "p" / "takes").touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = kinegest("record", *pushes, "--gesture", "push", "--profile", tmp_path / "p")
    (rescued,) = tmp_path.glob("kinegest-takes-*/1.csv")
    assert result.exit_code == 1 and str(rescued.parent) in result.stderr


def test_a_full_profile_says_so_before_the_lesson(kinegest, pushes, monkeypatch):
    monkeypatch.setattr("kinegest.profile.manifest.MAX_GESTURES", 0)
    result = kinegest("record", *pushes, "--gesture", "push")
    assert result.exit_code == 1 and "at most" in result.stderr and "Go " not in result.stderr


def test_a_small_tilt_of_the_head_is_taught_with_the_three_settings(kinegest, tmp_path):
    still = still_take(1.5, jitter=0)
    points = still.points.copy()
    points[:, Joint.HEAD, 0] += 0.055 * np.sin(np.linspace(0, np.pi, len(still))) ** 2
    frames = performance([Take(points, still.clock)] * 2, pace=Pace(5, 4.0, 0.04))
    write_recording(tmp_path / "tilts.csv", Recording.of_frames(frames))
    record = ("record", "--source", f"replay:{tmp_path / 'tilts.csv'}", "--speed", "inf")
    record += ("--gesture", "tilt", "--takes", 2, "--countdown", 5, "--rest", 4)
    assert "lower the smallest movement" in kinegest(*record).stderr
    assert kinegest(*record, "--smallest-movement", 4).stderr.count("\n5") == 2
    assert len(Profile(default_folder()).gesture("tilt").takes) == 2
    for wrong in ("0.04", "nan"):
        assert kinegest(*record, "--smallest-movement", wrong).exit_code == 2


def test_a_recorded_profile_can_be_trained(kinegest, pushes, tmp_path):
    folder = tmp_path / "profile"
    kinegest("record", *pushes, "--gesture", "push", "--profile", folder)
    assert kinegest("train", folder, "--out", tmp_path / "m.kgm").exit_code == 0
    assert kinegest("spot", tmp_path / "m.kgm", pushes[1][7:], "--json").stdout.count("push") == 3


def test_a_name_means_the_users_profile_until_a_folder_here_has_it(kinegest, pushes, checkout):
    named = create_profile("Talk")
    for gesture, profile in [("by name", "talk"), ("new", "./talk"), ("here", "talk")]:
        kinegest("record", *pushes, "--gesture", gesture, "--takes", 1, "--profile", profile)
    assert [gesture.name for gesture in Profile(named).gestures] == ["by name"]
    assert [gesture.name for gesture in Profile(Path("talk")).gestures] == ["new", "here"]


def test_a_pose_is_stored_as_one(kinegest, tmp_path):
    source = replay_of(tmp_path / "pose.csv", [pose_take("hands_up")], pose=True)
    result = kinegest("record", *source, "--gesture", "up", "--pose")
    assert result.exit_code == 0 and "Only 1 of 3" in result.stderr
    assert Profile(default_folder()).gesture("up").settings.pose


def test_takes_are_added_to_a_folder_under_any_name(kinegest, pushes, tmp_path):
    for name in ("a", "A", "../x", "a"):
        kinegest("record", *pushes, "--gesture", name, "--takes", 1, "--out", tmp_path / "takes")
    counts = {name: len(takes) for name, takes in read_takes(tmp_path / "takes").items()}
    assert counts == {"a": 2, "A": 1, "../x": 1}
    assert [path.name for path in tmp_path.iterdir()] == ["takes"]


def test_standing_still_records_nothing_and_says_why(kinegest, tmp_path):
    write_take(tmp_path / "still.csv", still_take(9, fps=10))
    source = "--source", f"replay:{tmp_path / 'still.csv'}", "--speed", "inf"
    result = kinegest("record", *source, "--gesture", "x")
    assert result.exit_code == 1 and "No take was recorded. Nothing moved" in result.stderr
    assert Profile(default_folder()).gestures == ()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--gesture NAME"),
        (["--out", "kept.csv"], "already exists"),
        (["--out", "kept.csv/s.csv"], "cannot be written"),
        (["--out", "s.csv", "--seconds", "nan"], "above 0"),
        (["--gesture", " "], "name needs"),
        (["--gesture", "x", "--seconds", "3"], "ends by itself"),
        (["--gesture", "x", "--out", "takes", "--pose"], "need a profile"),
        (["--gesture", "x", "--out", "busy"], "--profile"),
        (["--gesture", "x", "--profile", "busy"], "another Kinegest window"),
    ],
)
def test_mistakes_are_refused_before_anyone_performs(
    kinegest, pushes, tmp_path, monkeypatch, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kept.csv").write_bytes(b"mine")
    with Profile(tmp_path / "busy", write=True):
        result = kinegest("record", *pushes, *arguments)
    assert result.exit_code != 0 and cause in result.stderr
    assert "Keep still" not in result.stderr and "Recording" not in result.stderr
    assert (tmp_path / "kept.csv").read_bytes() == b"mine"


def test_an_unused_ready_gesture_gives_way_to_a_taught_one_like_it(kinegest, pushes):
    folder = create_profile("new", starter=True)
    result = kinegest("record", *pushes, "--profile", folder, "--gesture", "go")
    assert "Switched off the ready “push”" in result.stderr
    assert not Profile(folder).is_on("push") and Profile(folder).is_on("wave")
