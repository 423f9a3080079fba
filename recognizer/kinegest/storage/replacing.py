"""What may be replaced at a path that the user names: an empty file, or one of the same kind.

Every command and dialog that writes to such a path checks it here, before it does its work.
"""

import os
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from kinegest.errors import FileError
from kinegest.storage.files import write_fault

_REPORT_TITLE = "<title>Kinegest: classifiers compared</title>"
_HEAD_BYTES = 1000


def check_model_path(path: Path) -> None:
    def is_model() -> bool:
        # A model of ready gestures alone has no takes.
        return {name for name in _members(path) if not name.startswith("takes/")} == {"model.json"}

    _check(path, "a Kinegest model", is_model)


def check_export_path(path: Path) -> None:
    _check(path, "an exported profile", lambda: "profile.json" in _members(path))


def check_report_path(path: Path) -> None:
    check_text_path(path, "a Kinegest report", _REPORT_TITLE)


def check_table_path(path: Path, kind: str, columns: Sequence[str]) -> None:
    check_text_path(path, kind, ",".join(columns))


def check_text_path(path: Path, kind: str, heading: str) -> None:
    """For a kind of text file that has `heading` near its top."""

    def has_heading() -> bool:
        with path.open("rb") as file:
            return heading.encode() in file.read(_HEAD_BYTES)

    _check(path, kind, has_heading)


def check_new_file(path: Path) -> None:
    """For recordings and takes, which cannot be made again and so are never replaced."""
    if os.path.lexists(path):
        raise FileError(f"{path}: already exists. Name a new file.")


def check_new_folder(path: Path) -> None:
    try:
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise FileError(f"{path}: already exists. Name a new or empty folder.")
    except OSError as error:
        raise write_fault(path, error) from error


def _check(path: Path, kind: str, is_of_kind: Callable[[], bool]) -> None:
    try:
        size = path.stat().st_size
    except OSError:
        # Nothing is there, or the write will fail and say why.
        return
    if path.is_dir():
        raise FileError(f"{path}: cannot be written, as it is a folder. Name a file.")
    with suppress(OSError, zipfile.BadZipFile, ValueError, NotImplementedError):
        if path.is_file() and (not size or is_of_kind()):
            return
    raise FileError(
        f"{path}: already exists and is not {kind}, so it is left alone. Choose another name."
    )


def _members(path: Path) -> set[str]:
    with zipfile.ZipFile(path) as archive:
        return set(archive.namelist())
