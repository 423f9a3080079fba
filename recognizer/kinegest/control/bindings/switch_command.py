"""`kinegest disarm` and `kinegest arm`, which reach every running Kinegest through a file.

A desktop that gives programs no global key can still run a command from a shortcut of its own.
"""

import uuid
from pathlib import Path

from kinegest.storage.files import write_atomically
from kinegest.storage.places import user_folder


def send_switch_command(*, armed: bool) -> None:
    """The random part makes a command differ from the same one given earlier."""
    write_atomically(_path(), f"{'arm' if armed else 'disarm'} {uuid.uuid4()}".encode())


class SwitchCommands:
    """Tells of the commands that are given after it was made."""

    def __init__(self) -> None:
        self._path = _path()
        self._seen = b""
        self.take()

    def take(self) -> bool | None:
        """True to arm, False to disarm, and None if no new command has come."""
        try:
            command = self._path.read_bytes()
        except OSError:
            return None
        is_new, self._seen = command != self._seen, command
        return command.startswith(b"arm ") if is_new else None


def _path() -> Path:
    return user_folder() / "switch"
