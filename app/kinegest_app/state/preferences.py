"""What the window remembers between runs: layout, theme, source and profile."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from kinegest.control.actions.chords import Chord, parse_keys
from kinegest.control.bindings.disarm_key import DEFAULT_CHORD
from kinegest.errors import FileError
from kinegest.session.switchboard import DEFAULT_ARM_CHORD
from kinegest.settings import SettingError
from kinegest.storage.files import read_bytes, write_atomically
from kinegest.storage.places import user_folder

Value = TypeVar("Value", str, bool, int, float)
MAX_BYTES = 2**20
DETAILS = "live_details"
"""Whether the Live page shows the matches and meters."""
PICTURE = "picture"
"""Whether users see their own picture from a camera."""
WELCOMED = "welcomed"
"""Whether the welcome has been finished or skipped."""

logger = logging.getLogger("kinegest.window")


class Preferences:
    """None of it is worth stopping for: a damaged file or a wrong type gives the default."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path = path or user_folder() / "window.json"
        self._values: dict[str, str | bool | int | float] = {}
        try:
            if path.exists():
                self._values = msgspec.json.decode(
                    read_bytes(path, MAX_BYTES), type=dict[str, str | bool | int | float]
                )
        except (FileError, ValueError, msgspec.DecodeError) as error:
            logger.warning("Ignoring %s: %s", path, error)

    def get(self, key: str, default: Value) -> Value:
        value = self._values.get(key)
        return value if isinstance(value, type(default)) else default

    def chords(self) -> tuple[Chord, Chord]:
        """The disarm key and the arm key, which `kinegest run` heeds too."""
        return self._chord("disarm_key", DEFAULT_CHORD), self._chord("arm_key", DEFAULT_ARM_CHORD)

    def _chord(self, key: str, default: str) -> Chord:
        with suppress(SettingError):
            return parse_keys(self.get(key, default))[0]
        return parse_keys(default)[0]

    def set(self, key: str, value: str | bool | int | float) -> None:
        if self._values.get(key) == value:
            return
        try:
            write_atomically(self._path, msgspec.json.encode(self._values | {key: value}))
        except UnicodeEncodeError:
            logger.warning("Not remembering %s: it is not valid text", key)
            return
        except FileError as error:
            logger.warning("%s", error)
        self._values[key] = value
