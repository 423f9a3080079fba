"""The `takes` folder of a profile: one CSV a take, named by its content and never changed."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from kinegest.skeleton import Take
from kinegest.storage.files import read_bytes, write_atomically
from kinegest.storage.formats import take_from_csv, take_to_csv

TAKES = "takes"


class TakeFiles:
    """Reads each take once. `altered` are the files that something else has written to."""

    def __init__(self, profile_folder: Path) -> None:
        self.folder = profile_folder / TAKES
        self.altered: set[str] = set()
        self._takes: dict[str, Take] = {}

    def get(self, file: str) -> Take:
        """The take in a file; `FileError` if that is missing or damaged."""
        if file not in self._takes:
            path = self.folder / file
            content = read_bytes(path)
            self._takes[file] = take_from_csv(content, str(path))
            if _name_for(content) != file:
                self.altered.add(file)
        return self._takes[file]

    def put(self, take: Take) -> str:
        """Store a take and return the name of its file."""
        content = take_to_csv(take)
        file = _name_for(content)
        # Reading it back first refuses a take that the profile could not open again.
        stored = take_from_csv(content, "The take")
        write_atomically(self.folder / file, content)
        self._takes[file] = stored
        self.altered.discard(file)
        return file

    def forget_all_but(self, files: Collection[str]) -> None:
        self._takes = {file: take for file, take in self._takes.items() if file in files}

    def delete_all_but(self, files: Collection[str]) -> None:
        """Delete the takes that nothing refers to. A damaged or altered file stays."""
        for file in self._takes.keys() - files - self.altered:
            with suppress(OSError):
                (self.folder / file).unlink()
        self.forget_all_but(files)


def _name_for(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:16]}.csv"
