import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinegest.control.bindings.file import BindingsFile
from kinegest.errors import FileError, KinegestError
from kinegest.gesture import GestureSettings
from kinegest.profile import Profile, ProfileLocked, manifest, reader
from kinegest.skeleton import Take
from kinegest.synthetic import gesture_take, pose_take, still_take

SWIPE = gesture_take("swipe_left", fps=10)
CHANGES = {
    "teach": lambda profile: profile.add_takes("swipe", [SWIPE]),
    "teach a pose": lambda profile: profile.add_takes(
        "up", [pose_take("hands_up", fps=10)], GestureSettings(pose=True, dwell_s=2.0)
    ),
    "add a take": lambda profile: profile.add_takes("push", [SWIPE]),
    "trim": lambda profile: profile.replace_take("push", 1, profile.gesture("push").takes[1][1:]),
    "delete a take": lambda profile: profile.remove_take("push", 0),
    "delete": lambda profile: profile.remove_gesture("push"),
    "rename": lambda profile: profile.rename("push", "shove"),
    "switch off": lambda profile: profile.switch("push", False),
    "configure": lambda profile: profile.configure("push", either_hand=True, sensitivity=0.5),
    "unbind": lambda profile: profile.edit_bindings("", lambda it: it.remove(it.load().items[0])),
    "negative": lambda profile: profile.add_negative(SWIPE),
    "sensitivity": lambda profile: profile.set_sensitivity(1.5),
    "classifier": lambda profile: profile.set_classifier("dtw"),
}
MISTAKES = {
    "no takes": lambda profile: profile.add_takes("new", []),
    "blank name": lambda profile: profile.add_takes(" ", [SWIPE]),
    "broken text": lambda profile: profile.rename("push", "\udcff"),
    "still take": lambda profile: profile.add_takes("new", [SWIPE, still_take(1, jitter=0)]),
    "pose at rest": lambda profile: profile.add_takes(
        "new", [still_take(1)], GestureSettings(pose=True)
    ),
    "trimmed away": lambda profile: profile.replace_take("push", 0, SWIPE[:0]),
    "too long": lambda profile: profile.add_takes(
        "new", [Take(np.tile(SWIPE.points, (2000, 1, 1)))]
    ),
    "name in use": lambda profile: profile.rename("push", "wave"),
    "unknown gesture": lambda profile: profile.remove_gesture("pull"),
    "out of range": lambda profile: profile.configure("push", sensitivity=9.0),
    "not a number": lambda profile: profile.set_sensitivity(float("nan")),
    "unknown classifier": lambda profile: profile.set_classifier("oracle"),
    "empty negative": lambda profile: profile.add_negative(SWIPE[:0]),
}


def take_path(profile, gesture, take):
    stored = manifest.read_manifest(profile.folder)
    return profile.folder / "takes" / stored.gestures[gesture].takes[take]


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_is_saved_at_once_and_can_be_undone(profile, content, change):
    watcher, before = Profile(profile.folder), content(profile)
    assert not watcher.changed()
    change(profile)
    assert watcher.changed()
    watcher.reload()
    assert not watcher.changed()
    assert content(watcher) == content(profile) != before
    after = content(profile)
    profile.undo()
    assert content(Profile(profile.folder)) == content(profile) == before
    profile.redo()
    assert content(Profile(profile.folder)) == content(profile) == after
    profile.discard_latest("discard")
    assert content(profile) == before
    profile.undo()
    assert content(profile) == after


def test_a_new_change_leaves_nothing_to_redo(profile):
    profile.undo()
    assert profile.redo_description == "teach 'wave'"
    profile.set_sensitivity(1.5)
    with pytest.raises(KinegestError, match="nothing to redo"):
        profile.redo()


def test_an_undo_keeps_bindings_edited_by_hand_and_does_not_bar_earlier_ones(profile):
    CHANGES["unbind"](profile)
    profile.bindings_path.write_text("# by hand", encoding="utf-8")
    with pytest.raises(KinegestError, match="edited since"):
        profile.undo()
    profile.undo()
    assert "wave" not in profile and profile.bindings_path.read_text("utf-8") == "# by hand"


@pytest.mark.parametrize("mistake", MISTAKES.values(), ids=MISTAKES)
def test_a_refused_change_changes_nothing(profile, content, mistake):
    before = content(profile)
    with pytest.raises(KinegestError):
        mistake(profile)
    assert content(Profile(profile.folder)) == content(profile) == before
    assert profile.undo_description == "teach 'wave'"


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_reader_cannot_change_anything(profile, change):
    files = set(profile.folder.rglob("*"))
    with pytest.raises(KinegestError, match="only for reading"):
        change(Profile(profile.folder))
    assert set(profile.folder.rglob("*")) == files


def test_it_trains_the_gestures_that_are_on(profile):
    assert profile.train().classify(gesture_take("wave", seed=7)).label == "wave"
    snapshot = profile.snapshot()
    profile.switch("wave", False)
    assert list(profile.train().labels) == ["push"]
    assert sorted(snapshot.train().labels) == ["push", "wave"]
    profile.switch("push", False)
    with pytest.raises(KinegestError, match="Teach one"):
        profile.train()


def test_bindings_follow_a_rename_and_keep_their_comments(profile):
    profile.rename("push", "shove")
    assert [b.gesture for b in BindingsFile(profile.bindings_path).load()] == ["shove", "wave"]
    assert "# my slides" in profile.bindings_path.read_text(encoding="utf-8")


def test_a_rename_that_the_bindings_cannot_follow_does_not_happen(profile):
    profile.bindings_path.write_text("[[binding", encoding="utf-8")
    with pytest.raises(FileError, match=r"bindings\.toml"):
        profile.rename("push", "shove")
    assert "push" in profile and "push" in Profile(profile.folder)


def test_several_changes_can_be_one(profile, content):
    before = content(profile)
    with profile.one_change("tidy up"):
        profile.remove_take("push", 0)
        profile.remove_take("push", 0)
        assert content(Profile(profile.folder)) == before
    assert "push" not in Profile(profile.folder)
    assert profile.undo_description == "tidy up"
    profile.undo()
    with pytest.raises(KinegestError), profile.one_change("fail halfway"):
        profile.remove_gesture("push")
        profile.remove_gesture("push")
    assert content(profile) == before


def test_any_text_is_a_name_and_none_is_a_path(tmp_path):
    names = ["a", "A", "../x", "CON", "<b>", "挥手", "a\nb", " a ", "C:\\x", '"; rm x']
    with Profile(tmp_path / "p", write=True) as profile:
        for name in names:
            profile.add_takes(name, [SWIPE])
    assert [gesture.name for gesture in Profile(tmp_path / "p").gestures] == names
    assert {path.name for path in tmp_path.rglob("*") if path.is_dir()} == {"p", "takes"}


def test_a_second_writer_is_told_until_the_first_closes(profile):
    with pytest.raises(ProfileLocked, match="another Kinegest window"):
        Profile(profile.folder, write=True)
    profile.close()
    with Profile(profile.folder, write=True) as second:
        assert second.writable


def test_deleted_takes_leave_the_disk_on_closing(profile):
    deleted, own = take_path(profile, 0, 0), profile.folder / "takes" / "mine.csv"
    own.write_bytes(b"")
    profile.remove_take("push", 0)
    assert deleted.exists()
    profile.close()
    assert not deleted.exists() and own.exists()
    assert not Profile(profile.folder).warnings


@pytest.mark.parametrize("lines", [0, 1, 2], ids=["empty", "header", "one frame"])
def test_a_damaged_take_is_reported_skipped_and_never_deleted(profile, lines):
    damaged, sibling = take_path(profile, 0, 0), profile.gesture("push").takes[1]
    profile.close()
    damaged.write_bytes(b"".join(damaged.read_bytes().splitlines(keepends=True)[:lines]))
    with Profile(profile.folder, write=True) as opened:
        (warning,) = opened.warnings
        assert damaged.name in warning and "'push'" in warning
        (take,) = opened.gesture("push").takes
        np.testing.assert_array_equal(take.points, sibling.points)
        opened.remove_take("push", 0)
        assert take_path(opened, 0, 0) == damaged
        assert list(opened.train().labels) == ["wave"]
        opened.remove_gesture("push")
    assert damaged.exists()


def test_a_reader_overtaken_by_a_writer_sees_the_newer_state(profile, monkeypatch):
    def overtaken(folder):
        read = manifest.read_manifest(folder)
        if profile.writable:
            profile.remove_gesture("push")
            profile.close()
        return read

    monkeypatch.setattr(reader, "read_manifest", overtaken)
    opened = Profile(profile.folder)
    assert "push" not in opened and not opened.warnings


def test_a_failed_reload_keeps_what_was_read(profile):
    watcher = Profile(profile.folder)
    (profile.folder / "profile.json").write_bytes(b"{")
    with pytest.raises(FileError, match="damaged"):
        watcher.reload()
    assert "push" in watcher and not watcher.changed()


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").touch()
    for write in (False, True):
        with pytest.raises(FileError, match=r"no profile\.json"):
            Profile(tmp_path, write=write)
    with pytest.raises(FileError, match="cannot be written"):
        Profile(tmp_path / "thesis.txt", write=True)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_newer_profile_is_refused_and_untouched(tmp_path):
    newer = b'{"version": 99, "gestures": "elsewhere"}'
    (tmp_path / "profile.json").write_bytes(newer)
    for _ in range(2):
        with pytest.raises(FileError, match="Update Kinegest"):
            Profile(tmp_path, write=True)
    assert (tmp_path / "profile.json").read_bytes() == newer


def test_too_many_gestures_are_refused(profile, monkeypatch):
    monkeypatch.setattr(manifest, "MAX_GESTURES", 2)
    with pytest.raises(KinegestError, match="at most 2 gestures"):
        profile.add_takes("third", [SWIPE])


def test_opening_needs_neither_numba_nor_qt(profile):
    script = (
        "import sys; from kinegest.profile import Profile; Profile(sys.argv[1]).snapshot();"
        "sys.exit(bool({'numba', 'PySide6', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script, profile.folder]).returncode == 0


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner),
    max_leaves=5,
)


def slots(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from slots(value[key])


def opens_or_names_the_file(folder):
    try:
        Profile(folder).snapshot()
    except FileError as error:
        assert "profile.json" in str(error) and "\n" not in str(error)


@given(st.data())
def test_any_value_in_the_manifest_gives_a_profile_or_our_own_error(profile, data):
    stored = json.loads(manifest.encode_manifest(profile._manifest))
    holder, key = data.draw(st.sampled_from(list(slots(stored))))
    holder[key] = data.draw(JSON)
    (profile.folder / "profile.json").write_text(json.dumps(stored), encoding="utf-8")
    opens_or_names_the_file(profile.folder)


@given(
    st.sampled_from(["profile.json", "takes/*.csv"]), st.integers(0, 3000), st.binary(max_size=9)
)
def test_any_damaged_bytes_give_a_profile_or_our_own_error(profile, pattern, place, junk):
    path = min(profile.folder.glob(pattern))
    whole = path.read_bytes()
    place %= len(whole)
    path.write_bytes(whole[:place] + junk + whole[place + 3 :])
    opens_or_names_the_file(profile.folder)
    path.write_bytes(whole)


def test_a_deeply_nested_manifest_is_refused(tmp_path):
    (tmp_path / "profile.json").write_bytes(b'{"version": 1, "x": ' + b"[" * 200_000)
    with pytest.raises(FileError, match="damaged"):
        Profile(tmp_path)


def test_a_ready_gesture_needs_no_take_and_outlives_its_last(profile):
    profile.add_takes("next", [], GestureSettings(ready="swipe_left"))
    profile.add_takes("next", [SWIPE])
    profile.remove_take("next", 0)
    last = Profile(profile.folder).snapshot().gestures[-1]
    assert (last.name, last.takes, last.settings.ready) == ("next", (), "swipe_left")
