"""Reading and writing whole files, with faults turned into our own errors."""

import gzip
import io
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kinegest.errors import FileError
from kinegest.limits import ALWAYS_UNPACKED_BYTES, MAX_FILE_BYTES, MAX_PACKING_RATIO
from kinegest.storage.drafts import draft_file, scratch_folder


def is_folder(path: Path) -> bool:
    """False too for a name that the system refuses, so that reading it gives the reason."""
    return os.path.isdir(path)  # noqa: PTH112


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The content of a file of at most `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise FileError(f"{path}: larger than the limit of {limit / 2**20:g} MB. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise FileError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error


def read_unpacked(path: Path) -> bytes:
    """The content of a file, unpacked if its name ends in .gz."""
    content = read_bytes(path)
    if path.suffix.lower() != ".gz":
        return content
    limit = min(unpacking_limit(len(content)), MAX_FILE_BYTES)
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(f"{path}: cannot be unpacked ({error}). Copy it again.") from error
    if len(content) > limit:
        raise FileError(
            f"{path}: unpacks to more than the limit of {limit / 2**20:.0f} MB for a file of its "
            "size. Unpack it yourself, and check what it holds."
        )
    return content


def unpacking_limit(n_packed_bytes: int) -> int:
    """The most that so many bytes may unpack to, so that a small file is always quick to read."""
    return max(MAX_PACKING_RATIO * n_packed_bytes, ALWAYS_UNPACKED_BYTES)


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file whole, or leave it as it was."""
    try:
        with draft_file(path) as file:
            file.write(content)
    except OSError as error:
        raise write_fault(path, error) from error


def create_atomically(path: Path, content: bytes) -> bool:
    """Write a new file whole. False if the name is taken, even by another process just now."""
    if os.path.lexists(path):
        return False
    try:
        with draft_file(path, replace=False) as file:
            file.write(content)
    except OSError as error:
        if isinstance(error, FileExistsError) and os.path.lexists(path):
            return False
        raise write_fault(path, error) from error
    return True


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A hidden folder to fill. If the block succeeds it becomes `folder`, which must be empty."""
    try:
        with scratch_folder(folder.parent) as hidden:
            draft = hidden / folder.name
            draft.mkdir()
            yield draft
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
    except OSError as error:
        raise write_fault(folder, error) from error


def write_fault(path: Path, error: OSError) -> FileError:
    return FileError(
        f"{path}: cannot be written ({error.strerror}). Check the folder and its free space."
    )


def check_writable(folder: Path) -> None:
    """Fail before the person has performed, not after."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise FileError(
            f"{folder}: cannot be written ({error.strerror}). Choose another folder."
        ) from error
