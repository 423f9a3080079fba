"""The writer's lock. The system frees it when its process dies, so it is never stale."""

from pathlib import Path

import filelock

from kinegest.errors import FileError


class ProfileLocked(FileError):
    """Another window or command is changing the profile."""


def lock_for_writing(folder: Path) -> filelock.BaseFileLock:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / ".lock", timeout=0, thread_local=False)
        lock.acquire()
    except filelock.Timeout as error:
        raise ProfileLocked(
            f"{folder}: this profile is open in another Kinegest window or command. "
            "Close that one to make changes here."
        ) from error
    except OSError as error:
        raise FileError(
            f"{folder}: cannot be written ({error.strerror}). Choose another folder."
        ) from error
    return lock
