"""The process is killed, or the disk fills, during a save: the profile always opens whole."""

import errno
import itertools
import os
import shutil
import subprocess
import sys

import pytest

from kinegest.errors import FileError
from kinegest.profile import Profile, create_profile, list_profiles
from kinegest.synthetic import gesture_take

# Dies, with no clean-up, just before its nth operation on a file, or with a file half-written.
DOOMED = """
import os, sys
from kinegest.profile import Profile

profile, left = Profile(folder, write=True), point

def count(half_written=None):
    global left
    left -= 1
    if left == 0:
        if half_written is not None:
            os.ftruncate(half_written, os.fstat(half_written).st_size // 2)
        os._exit(9)

def audit(event, arguments):
    if event in ("open", "os.rename", "os.remove") and folder in str(arguments[0]):
        count()

os.fsync = count
sys.addaudithook(audit)
profile.add_negative(profile.gesture("wave").takes[0][2:])
profile.rename("push", "shove")
profile.remove_gesture("wave")
profile.close()
"""
# Runs that on a new copy for each point in turn, until one is past its last operation.
# A fork spares each run the imports.
EVERY_POINT = f"""
import itertools, multiprocessing, os, shutil, sys
import kinegest.profile

context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
for point in itertools.count(1):
    folder = shutil.copytree(sys.argv[1], os.path.join(sys.argv[2], f"{{point:03}}"))
    run = context.Process(target=exec, args=({DOOMED!r}, dict(folder=folder, point=point)))
    run.start()
    run.join()
    if run.exitcode != 9:
        sys.exit(run.exitcode)
"""


def test_a_kill_at_any_point_leaves_a_saved_state(profile, content, tmp_path):
    original = shutil.copytree(
        profile.folder, tmp_path / "original", ignore=shutil.ignore_patterns(".lock")
    )
    states = [content(profile)]
    for change in (
        lambda: profile.add_negative(profile.gesture("wave").takes[0][2:]),
        lambda: profile.rename("push", "shove"),
        lambda: profile.remove_gesture("wave"),
    ):
        change()
        states.append(content(profile))
    reached = []
    subprocess.run([sys.executable, "-c", EVERY_POINT, original, tmp_path / "killed"], check=True)
    for folder in sorted((tmp_path / "killed").iterdir()):
        assert not Profile(folder).warnings
        with Profile(folder, write=True) as reopened:
            reached.append(states.index(content(reopened)))
    assert reached == sorted(reached) and set(reached) == {0, 1, 2, 3}
    assert len(reached) > 15


def fill_disk_after(n_writes, monkeypatch):
    writes = itertools.count()

    def fsync(_):
        if next(writes) >= n_writes:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize("n_writes", [0, 1, 2])
def test_a_full_disk_refuses_new_takes_and_loses_nothing(profile, content, monkeypatch, n_writes):
    before, takes = content(profile), [gesture_take("swipe_up", seed=seed) for seed in (0, 1)]
    with monkeypatch.context() as patch:
        fill_disk_after(n_writes, patch)
        with pytest.raises(FileError, match="free space"):
            profile.add_takes("up", takes)
    assert content(Profile(profile.folder)) == content(profile) == before
    assert not list(profile.folder.rglob("*.tmp"))
    profile.add_takes("up", takes)
    assert len(Profile(profile.folder).gesture("up").takes) == 2


@pytest.mark.parametrize("n_writes", [0, 1, 2])
def test_a_full_disk_never_parts_a_gesture_from_its_binding(profile, monkeypatch, n_writes):
    with monkeypatch.context() as patch:
        fill_disk_after(n_writes, patch)
        try:
            profile.rename("push", "shove")
        except FileError:
            assert "push" in profile
        profile.close()
    with Profile(profile.folder, write=True) as reopened:
        assert f'"{reopened.gestures[0].name}"' in reopened.bindings_path.read_text("utf-8")


def test_a_full_disk_leaves_no_half_made_profile(user_folder, monkeypatch):
    fill_disk_after(1, monkeypatch)
    with pytest.raises(FileError, match="free space"):
        create_profile("talk", starter=True)
    assert list_profiles() == {}
    assert not list((user_folder / "profiles").iterdir())
