import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinegest.errors import FileError
from kinegest.gesture import name_key
from kinegest.storage import drafts
from kinegest.storage.formats import read_recording, read_take, read_takes, write_takes
from kinegest.storage.formats.folders import folder_names, label_of
from storage.samples import CLEAN_CSV, GRT, LNHG, NTU, same_points

AWKWARD_LABELS = [
    *("a", "A", "..", "../up", "a/b", "C:\\x", "con", "NUL.txt", ".hidden", "dot.", " pad "),
    *("100%", "%41", "=1+1", "-rf", "<b>", "two\nlines", "é", "e\u0301", "波", "__MACOSX", "007"),
]


def test_takes_are_read_in_natural_order_and_clutter_is_skipped(saved, tmp_path):
    saved(CLEAN_CSV, "wave/10.csv")
    saved(CLEAN_CSV.rsplit("\n", 2)[0], "wave/2.CSV")
    for clutter in ("wave/._2.csv", "wave/~$2.csv", "wave/notes.txt", ".git/x.csv", "session.csv"):
        saved(b"\0", clutter)
    (tmp_path / "empty").mkdir()
    takes = read_takes(tmp_path)
    assert {label: list(map(len, group)) for label, group in takes.items()} == {"wave": [2, 3]}


def test_a_folder_with_no_labelled_takes_says_how_to_lay_them_out(saved, tmp_path):
    with pytest.raises(FileError, match="no takes"):
        read_takes(tmp_path)
    saved(CLEAN_CSV)
    with pytest.raises(FileError, match="give the folder above those"):
        read_takes(tmp_path)
    saved(CLEAN_CSV, "anna/wave/1.csv")
    with pytest.raises(FileError, match=r"one folder further down.*anna"):
        read_takes(tmp_path)


@pytest.mark.parametrize(
    ("limit", "things"),
    [("MAX_GESTURES", "gestures"), ("MAX_TAKES", "takes"), ("MAX_RECORDING_ROWS", "frames")],
)
def test_too_much_is_refused(saved, monkeypatch, limit, things):
    monkeypatch.setattr(f"kinegest.limits.{limit}", 1)
    with pytest.raises(FileError, match=f"past the limit of 1 {things}"):
        read_takes(saved(LNHG))


def test_any_label_stays_text_in_a_folder_name(saved, tmp_path):
    take = read_take(saved(CLEAN_CSV))
    write_takes(tmp_path / "out", {label: [take] for label in AWKWARD_LABELS})
    read = read_takes(tmp_path / "out")
    assert sum(map(len, read.values())) == len(AWKWARD_LABELS)
    assert sorted(map(name_key, read)) == sorted(set(map(name_key, AWKWARD_LABELS)))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "take.csv"]


@given(st.lists(st.text(min_size=1, max_size=10) | st.text("aA.% ", min_size=1), unique=True))
def test_folder_names_are_safe_distinct_and_reversible(labels):
    names = list(folder_names(labels).values())
    assert list(map(label_of, names)) == labels
    assert len({name.casefold() for name in names}) == len(labels)
    assert not any(re.search(r'[\0-\x1f<>:"/\\|?*]|^\.|[ .]\Z', name) for name in names)


def test_a_write_that_fails_leaves_nothing(saved, tmp_path, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    take = read_take(saved(CLEAN_CSV))
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(FileError, match="No space left"):
        write_takes(tmp_path / "out", {"wave": [take]})
    assert [path.name for path in tmp_path.iterdir()] == ["take.csv"]


@pytest.mark.parametrize(("name", "text"), [("in.csv", LNHG), ("in.grt", GRT)], ids=["lnhg", "grt"])
def test_convert_goes_to_our_folder_and_on_to_grt(kinegest, saved, tmp_path, name, text):
    source = saved(text, name)
    assert "of 2 gestures" in kinegest("convert", source, "--out", tmp_path / "takes").output
    assert kinegest("convert", tmp_path / "takes", "--out", tmp_path / "out.grt").exit_code == 0
    before, after = read_takes(source), read_takes(tmp_path / "out.grt")
    assert list(after) == list(before)
    for label, takes in before.items():
        assert all(same_points(*pair) for pair in zip(takes, after[label], strict=True))


def test_convert_keeps_every_body_of_a_recording(kinegest, saved, tmp_path):
    result = kinegest("convert", saved(NTU, "in.skeleton"), "--out", tmp_path / "out.csv")
    assert "Wrote 3 frames" in result.output
    assert [len(f.bodies) for f in read_recording(tmp_path / "out.csv").frames()] == [1, 0, 2]


@pytest.mark.parametrize(
    ("out", "cause"),
    [("take.csv", "already exists"), (".", "already exists"), ("out.xlsx", "cannot write .xlsx")],
)
def test_convert_overwrites_nothing(kinegest, saved, tmp_path, out, cause):
    source = saved(LNHG)
    result = kinegest("convert", source, "--out", tmp_path / out)
    assert (result.exit_code, cause in result.output) == (1, True)
    assert list(tmp_path.iterdir()) == [source]
    assert source.read_text(encoding="utf-8") == LNHG


def test_what_a_killed_write_left_is_cleared_by_the_next(saved, tmp_path):
    source = saved(CLEAN_CSV)
    killed = (
        "import os, sys; from kinegest.storage.formats import read_take, write_takes;"
        "os.fsync = lambda _: os._exit(9);"
        "write_takes(sys.argv[2], {'wave': [read_take(sys.argv[1])]})"
    )
    assert subprocess.run([sys.executable, "-c", killed, source, tmp_path / "out"]).returncode == 9
    left = set(tmp_path.iterdir()) - {source}
    assert any(path.is_dir() for path in left) and tmp_path / "out" not in left
    for path in filter(Path.is_file, left):
        os.utime(path, (1e9, 1e9))
    # A folder is searched for drafts once a second at most.
    drafts._clear_once.cache_clear()
    write_takes(tmp_path / "out", {"wave": [read_take(source)]})
    assert set(tmp_path.iterdir()) == {source, tmp_path / "out"}


def test_a_name_too_long_for_the_system_is_refused_in_words(tmp_path):
    with pytest.raises(FileError, match="cannot be read"):
        read_takes(tmp_path / f"{'x' * 400}.csv")
