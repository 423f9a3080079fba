"""The right to act on a bindings file, which one process has at a time."""

import hashlib
import os
from pathlib import Path

from filelock import FileLock, Timeout

from kinegest.control.actions.leftovers import release_leftovers
from kinegest.storage.places import user_folder


class Claim:
    """A lock between processes, used by one thread. The system frees it when its process dies.

    Attributes
    ----------
    paths : list of Path
        The file in use, last. Before it are those that a gesture has switched away from: another
        process that took one of them over would answer the same movements.
    """

    def __init__(self) -> None:
        self.paths: list[Path] = []
        self._locks: dict[Path, FileLock] = {}

    def hold(self, wanted: bool) -> bool:
        """Take it or give it up. False if it is wanted and another process has it."""
        paths = [path.resolve() for path in self.paths if wanted]
        for path in self._locks.keys() - paths:
            self._locks.pop(path).release()
        return not paths or paths[-1] in self._locks or self._take(paths[-1])

    def _take(self, path: Path) -> bool:
        # Not beside the file, whose folder may be read-only, or about to be moved.
        name = hashlib.sha256(os.fsencode(os.path.normcase(path))).hexdigest()[:32]
        lock = FileLock(user_folder() / "acting" / name, timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            return False
        except OSError:
            # Where no lock can be made, nobody else has made one.
            return True
        self._locks[path] = lock
        release_leftovers()
        return True
