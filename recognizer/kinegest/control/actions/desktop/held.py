"""A note on disk of what this process holds down, for whoever runs next should it be killed.

Wayland needs none: its compositor releases what a program held when that program dies.
"""

import os
import platform
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import FileLock

from kinegest.control.actions.desktop.base import is_wayland
from kinegest.storage.places import user_folder

_DISPLAY = re.compile(r"(?:(?:\w+/)?(?P<host>[^/]*):|/tmp/\.x11-unix/x)(?P<number>\d+)(?:\.\d*)?")
"""An optional protocol, a host, a number and an optional screen; or the path of the socket."""


class Held(msgspec.Struct):
    display: str
    keys: list[str]
    buttons: list[str]


class _HeldFile:
    """The file is locked while its process lives, so an unlocked one was left behind."""

    def __init__(self) -> None:
        self._changing = threading.Lock()
        self._held = Held("", [], [])
        self._lock: FileLock | None = None

    def of_keys(self, keys: list[str]) -> None:
        with self._changing:
            self._held.keys = keys
            self._save()

    def of_button(self, button: str, down: bool) -> None:
        with self._changing:
            others = [each for each in self._held.buttons if each != button]
            self._held.buttons = [*others, button] if down else others
            self._save()

    def _save(self) -> None:
        """A full disk must not stop the keys."""
        with suppress(OSError):
            if (self._held.keys or self._held.buttons) and not is_wayland():
                if self._lock is None:
                    _folder().mkdir(0o700, parents=True, exist_ok=True)
                    self._lock = _lock_of(_folder() / f"{os.getpid()}.json")
                    self._lock.acquire()
                self._held.display = _display()
                _note_of(self._lock).write_bytes(msgspec.json.encode(self._held))
            elif self._lock is not None:
                lock, self._lock = self._lock, None
                _delete(lock)


note = _HeldFile()


def left_behind() -> Iterator[Held]:
    """What dead processes held on this desktop. Each is forgotten once the caller has freed it."""
    for path in () if is_wayland() else _folder().glob("*.json"):
        lock = _lock_of(path)
        with suppress(OSError), lock:
            with suppress(msgspec.DecodeError):
                held = msgspec.json.decode(path.read_bytes(), type=Held)
                if server_of(held.display) != server_of(_display()):
                    continue
                yield held
            _delete(lock)


def server_of(display: str) -> str:
    """One name for every spelling of an X display. All its screens share one keyboard."""
    if sys.platform != "linux":
        return ""  # Keys do not go through X there, whatever DISPLAY says.
    parts = _DISPLAY.fullmatch(display.strip().lower())
    if parts is None:
        return display
    this_machine = ("unix", "localhost", "127.0.0.1", "::1", platform.node().lower())
    host = (parts["host"] or "").strip("[]")
    return f"{'' if host in this_machine else host}:{int(parts['number'])}"


def _folder() -> Path:
    return user_folder() / "held"


def _display() -> str:
    return os.environ.get("DISPLAY", "")


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)


def _note_of(lock: FileLock) -> Path:
    return Path(lock.lock_file).with_suffix(".json")


def _delete(lock: FileLock) -> None:
    try:
        _note_of(lock).unlink(missing_ok=True)
    finally:
        lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)
