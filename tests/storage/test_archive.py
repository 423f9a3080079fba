import struct
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinegest.errors import FileError
from kinegest.storage import archive
from kinegest.storage.archive import read_archive, write_archive

MEMBERS = {"manifest.json": b"{}", "takes/0.csv": b"t,x\n" * 200, "empty": b""}


def test_members_come_back_and_carry_no_date(tmp_path):
    write_archive(tmp_path / "a.zip", MEMBERS)
    assert read_archive(tmp_path / "a.zip") == MEMBERS
    with zipfile.ZipFile(tmp_path / "a.zip") as written:
        assert {entry.date_time for entry in written.infolist()} == {(1980, 1, 1, 0, 0, 0)}


@pytest.mark.parametrize("limit", ["MAX_ARCHIVE_BYTES", "MAX_ARCHIVE_MEMBERS"])
def test_an_archive_past_a_limit_is_neither_read_nor_written(tmp_path, monkeypatch, limit):
    write_archive(tmp_path / "a.zip", MEMBERS)
    monkeypatch.setattr(archive, limit, 2)
    with pytest.raises(FileError, match="limit"):
        read_archive(tmp_path / "a.zip")
    with pytest.raises(FileError, match="limit"):
        write_archive(tmp_path / "b.zip", MEMBERS)
    assert not (tmp_path / "b.zip").exists()


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_member_that_lies_about_its_size_is_not_inflated(tmp_path, method):
    path, size = tmp_path / "a.zip", 20_000_000
    with zipfile.ZipFile(path, "w", method) as written:
        written.writestr("zeros", bytes(size))
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", size), struct.pack("<I", 10)))
    tracemalloc.start()
    try:
        with pytest.raises(FileError, match="damaged"):
            read_archive(path)
        assert tracemalloc.get_traced_memory()[1] < size / 10
    finally:
        tracemalloc.stop()


@given(st.lists(st.tuples(st.integers(0, 400), st.binary(max_size=4)), max_size=5))
def test_any_damage_gives_members_or_our_own_error(tmp_path, edits):
    path = tmp_path / "a.zip"
    write_archive(path, MEMBERS)
    content = bytearray(path.read_bytes())
    for place, replacement in edits:
        content[place : place + 2] = replacement
    path.write_bytes(content)
    try:
        assert set(read_archive(path).values()) <= set(MEMBERS.values())
    except FileError as error:
        assert str(path) in str(error)


def test_a_small_archive_cannot_hold_millions_of_rows_unless_we_wrote_it(tmp_path):
    members = {"take.csv": b"1,1,1\n" * 10**6}
    with zipfile.ZipFile(tmp_path / "packed.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("take.csv", members["take.csv"])
    with pytest.raises(FileError, match="not saved by Kinegest"):
        read_archive(tmp_path / "packed.zip")
    write_archive(tmp_path / "ours.zip", members)
    assert read_archive(tmp_path / "ours.zip") == members
