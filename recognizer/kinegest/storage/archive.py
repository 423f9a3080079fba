"""Zip files as names and bytes in memory, so that no member can reach the disk by its name."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from kinegest.errors import FileError
from kinegest.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_MEMBERS
from kinegest.storage.files import read_bytes, unpacking_limit, write_atomically

_UNIX = 3
# zipfile bounds each read only for these two: a bzip2 or LZMA member can swell in one call.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError)


def write_archive(path: Path, members: Mapping[str, bytes]) -> None:
    """Write a zip file atomically. The same members always give the same bytes."""
    n_bytes = sum(map(len, members.values()))
    _check_limits(path, len(members), n_bytes)
    content = _zipped(members, zipfile.ZIP_DEFLATED)
    if n_bytes > unpacking_limit(len(content)):
        content = _zipped(members, zipfile.ZIP_STORED)
    write_atomically(path, content)


def _zipped(members: Mapping[str, bytes], method: int) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, member, method)
    return content.getvalue()


def read_archive(path: Path) -> dict[str, bytes]:
    """Every file in a zip file, by name. One that would expand past the limits is refused."""
    content = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
            n_bytes = sum(entry.file_size for entry in entries)
            _check_limits(path, len(entries), n_bytes)
            if n_bytes > unpacking_limit(len(content)):
                raise zipfile.BadZipFile("packed more tightly than any takes are")
            return {entry.filename: _read_member(archive, entry) for entry in entries}
    except _DAMAGE as error:
        raise FileError(
            f"{path}: is damaged, or was not saved by Kinegest. Save or copy it again."
        ) from error


def _read_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.compress_type not in _BOUNDED_METHODS:
        raise zipfile.BadZipFile(f"compression method {entry.compress_type}")
    with archive.open(entry) as member:
        # An unbounded read would inflate a member that lies about its size before checking it.
        return member.read(entry.file_size + 1)


def _check_limits(path: Path, n_members: int, n_bytes: int) -> None:
    if n_members > MAX_ARCHIVE_MEMBERS or n_bytes > MAX_ARCHIVE_BYTES:
        raise FileError(
            f"{path}: holds more than the limit of {MAX_ARCHIVE_MEMBERS:,} files or "
            f"{MAX_ARCHIVE_BYTES / 2**20:g} MB. Keep fewer takes in it."
        )
