"""The changes that can be undone, and those that can be redone."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kinegest.errors import FileError, KinegestError
from kinegest.storage.files import read_bytes, write_atomically

UNDO_DEPTH = 200


class Outdated(KinegestError):
    """Something else has since changed what an undo or a redo would put back."""


class Edit(NamedTuple):
    """`description` reads like "delete 'wave'"."""

    description: str
    undo: Callable[[], object]
    redo: Callable[[], object]


class UndoStack:
    """An edit that fails to be undone stays for another try, unless it is `Outdated`."""

    def __init__(self) -> None:
        self.done: deque[Edit] = deque(maxlen=UNDO_DEPTH)
        self.undone: deque[Edit] = deque()

    def add(self, edit: Edit) -> None:
        self.done.append(edit)
        self.undone.clear()

    def join_latest(self) -> None:
        """Make the two latest edits one. Each must put back a whole state, as a manifest is."""
        latest = self.done.pop()
        self.done[-1] = self.done[-1]._replace(redo=latest.redo)

    def extend_latest(self, undo: Callable[[], object], redo: Callable[[], object]) -> None:
        """Make what has followed the latest edit a part of it."""
        edit = self.done.pop()
        self.done.append(
            Edit(edit.description, lambda: (edit.undo(), undo()), lambda: (edit.redo(), redo()))
        )

    def undo(self) -> None:
        _move(self.done, self.undone, "undo")

    def redo(self) -> None:
        _move(self.undone, self.done, "redo")


class FileSnapshots:
    """Files as they were before a change, and as it left them.

    Renaming back is not enough to undo a rename: it would also catch whatever had the new name
    already. So a file that nobody has edited since is restored byte for byte.
    """

    def __init__(self, paths: Iterable[Path]) -> None:
        self._before = self._after = _contents(paths)

    def note_change(self) -> bool:
        """Call it once the change is made. It tells whether any file differs."""
        self._after = _contents(self._before)
        return self._after != self._before

    def undo(self, rename_back: Callable[[], object]) -> None:
        _replay(rename_back, self._after, self._before)

    def redo(self, rename: Callable[[], object]) -> None:
        _replay(rename, self._before, self._after)


def _replay(
    change: Callable[[], object], expected: dict[Path, bytes], wanted: dict[Path, bytes]
) -> None:
    untouched = [path for path, now in _contents(expected).items() if now == expected[path]]
    change()
    for path, now in _contents(untouched).items():
        if now != wanted.get(path, now):
            write_atomically(path, wanted[path])


def _contents(paths: Iterable[Path]) -> dict[Path, bytes]:
    contents = {}
    for path in paths:
        with suppress(FileError):
            contents[path] = read_bytes(path)
    return contents


def _move(source: deque[Edit], target: deque[Edit], way: str) -> None:
    if not source:
        raise KinegestError(f"There is nothing to {way}.")
    try:
        getattr(source[-1], way)()
    except Outdated:
        # Drop it, or the earlier edits could never be undone.
        source.pop()
        raise
    target.append(source.pop())
