"""Hidden files and folders in which a save is prepared, and clearing those that a kill left.

A draft's maker holds it open, and the system lets go of it when that process dies.
"""

import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

GRACE_S = 60
"""A draft this young is never cleared unlocked: its writer may be about to lock or rename it."""
_NAME = re.compile(r"\.kinegest-[0-9a-f]{16}\.tmp")
_FOLDER_SUFFIX = ".d"
_WINDOWS = sys.platform == "win32"


@contextmanager
def draft_file(path: Path, replace: bool = True) -> Iterator[BinaryIO]:
    """A file to fill, which becomes `path` only if the block succeeds."""
    with _held_draft(path.parent) as (draft, file):
        yield file
        file.flush()
        os.fsync(file.fileno())
        if _WINDOWS:
            file.close()
        if not replace:
            # This fails for all but one of the processes that want this name.
            path.touch(exist_ok=False)
        draft.replace(path)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """An empty folder for the length of the block. A draft file beside it shows it to be in use."""
    with _held_draft(parent) as (draft, file):
        file.write(b"in use")
        file.flush()
        folder = draft.with_name(draft.name + _FOLDER_SUFFIX)
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def clear_drafts(folder: Path) -> None:
    """Delete the drafts in a folder that no living process is writing. It never fails."""
    # A scratch folder sorts after its file, and goes once that has gone.
    with suppress(OSError):
        for path in sorted(folder.glob(".kinegest-*")):
            owner = path.name.removesuffix(_FOLDER_SUFFIX)
            if _NAME.fullmatch(path.name):
                _delete_unless_held(path)
            elif _NAME.fullmatch(owner) and not (folder / owner).exists():
                shutil.rmtree(path, ignore_errors=True)


@contextmanager
def _held_draft(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    folder.mkdir(parents=True, exist_ok=True)
    _clear_once(folder, int(time.monotonic()))
    draft = folder / f".kinegest-{secrets.token_hex(8)}.tmp"
    try:
        with draft.open("xb") as file:
            # On a file system with no locks, `clear_drafts` fails to lock too, and deletes nothing.
            with suppress(OSError):
                _lock(file)
            yield draft, file
    finally:
        with suppress(OSError):
            draft.unlink()


@lru_cache(maxsize=8)
def _clear_once(folder: Path, _second: int) -> None:
    """Listing a folder for each of its thousands of takes would be slow."""
    clear_drafts(folder)


def _delete_unless_held(draft: Path) -> None:
    with suppress(OSError):
        status = draft.stat()
        if (_WINDOWS or not status.st_size) and time.time() - status.st_mtime < GRACE_S:
            return
        with draft.open("r+b") as file:
            _lock(file)
        draft.unlink()


def _lock(file: BinaryIO) -> None:
    # Windows needs no lock: it will not delete a file that is open.
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
