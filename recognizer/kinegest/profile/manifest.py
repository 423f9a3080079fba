"""`profile.json`: all that a profile holds but its bindings, with the takes named by file.

Replacing this one file is what makes a change happen, so a change is whole or absent.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from kinegest.errors import FileError, KinegestError
from kinegest.exercises.plan import Plan
from kinegest.gesture import GestureSettings, Sensitivity, check_kind, check_name
from kinegest.limits import MAX_GESTURES, MAX_MANIFEST_BYTES, MAX_NAME_LENGTH, MAX_TAKES
from kinegest.profile.take_files import TAKES
from kinegest.recognition.classifiers.registry import DEFAULT_CLASSIFIER
from kinegest.storage.files import read_bytes
from kinegest.storage.old_starters import LAST_VERSION, without_starter_takes

MANIFEST = "profile.json"
BINDINGS = "bindings.toml"
INBOX = "inbox"
VERSION = 4

# Only we name a take's file, so neither a gesture's name nor a stranger's manifest is ever a path.
TakeFile = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{16}\.csv\Z")]
Option = bool | int | float | str | None


class Entry(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One gesture as it is stored."""

    name: str
    on: bool = True
    settings: GestureSettings = GestureSettings()
    takes: tuple[TakeFile, ...] = ()


class Manifest(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The stored fields. `renaming` is (old, new) until the other files have followed it."""

    format: Literal["kinegest profile"] = "kinegest profile"
    version: Literal[1, 2, 3, 4] = 4
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
    classifier: str = DEFAULT_CLASSIFIER
    options: dict[str, Option] = msgspec.field(default_factory=dict)
    sensitivity: Sensitivity = 1.0
    gestures: tuple[Entry, ...] = ()
    negatives: tuple[TakeFile, ...] = ()
    plan: Plan = ()
    renaming: tuple[str, str] | None = None

    @property
    def files(self) -> list[str]:
        """The file of every take and negative."""
        return [*(file for entry in self.gestures for file in entry.takes), *self.negatives]


class _Versioned(msgspec.Struct):
    version: int


def is_profile(folder: Path) -> bool:
    """Whether a folder holds a profile, whole or damaged."""
    try:
        return (folder / MANIFEST).is_file()
    except OSError:
        return False


def read_manifest(folder: Path) -> Manifest:
    if not is_profile(folder):
        raise FileError(f"{folder}: is not a profile, as it has no {MANIFEST}. Check the path.")
    path = folder / MANIFEST

    def content_of(file: str) -> bytes:
        with suppress(FileError):
            return read_bytes(folder / TAKES / file)
        return b""

    return decode_manifest(read_bytes(path, MAX_MANIFEST_BYTES), str(path), content_of)


def read_name(folder: Path) -> str:
    """Quicker than `read_manifest`, which opens the takes of an old profile to upgrade it."""
    path = folder / MANIFEST
    return decode_manifest(read_bytes(path, MAX_MANIFEST_BYTES), str(path), lambda _: b"").name


def decode_manifest(content: bytes, place: str, content_of: Callable[[str], bytes]) -> Manifest:
    """`content_of` gives a take's file, or nothing. Only an earlier version's are looked at."""
    try:
        text = content.decode("utf-8-sig")
        version = msgspec.json.decode(text, type=_Versioned).version
        if version <= VERSION:
            manifest = _checked(msgspec.json.decode(text, type=Manifest))
            return manifest if version > LAST_VERSION else _upgraded(manifest, content_of)
    except (msgspec.DecodeError, UnicodeError, RecursionError, KinegestError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise FileError(f"{place}: is damaged ({cause}). Mend it or restore a copy.") from error
    raise FileError(
        f"{place}: is a profile of version {version}, and this Kinegest reads up to {VERSION}. "
        "Update Kinegest."
    )


def encode_manifest(manifest: Manifest) -> bytes:
    """The manifest's text. One that could not be read back is refused."""
    try:
        content = msgspec.json.encode(msgspec.structs.replace(manifest, version=VERSION))
        _checked(msgspec.json.decode(content, type=Manifest))
    except (msgspec.ValidationError, UnicodeError, TypeError) as error:
        raise KinegestError(f"The profile cannot hold that value: {error}.") from error
    return msgspec.json.format(content) + b"\n"


def check_size(n_gestures: int, n_takes: int) -> None:
    if n_gestures > MAX_GESTURES or n_takes > MAX_TAKES:
        raise KinegestError(
            f"A profile holds at most {MAX_GESTURES} gestures and {MAX_TAKES:,} takes. "
            "Delete some, or start another profile."
        )


def _upgraded(manifest: Manifest, content_of: Callable[[str], bytes]) -> Manifest:
    def upgraded(entry: Entry) -> Entry:
        takes, settings = without_starter_takes(entry.takes, entry.settings, content_of)
        return msgspec.structs.replace(entry, takes=takes, settings=settings)

    gestures = tuple(map(upgraded, manifest.gestures))
    return msgspec.structs.replace(manifest, gestures=gestures)


def _checked(manifest: Manifest) -> Manifest:
    check_size(len(manifest.gestures), len(manifest.files))
    names: set[str] = set()
    for entry in manifest.gestures:
        check_name(entry.name)
        check_kind(entry.name, entry.settings)
        if entry.name in names:
            raise KinegestError(f"There is already a gesture named {entry.name!r}.")
        names.add(entry.name)
    return manifest
