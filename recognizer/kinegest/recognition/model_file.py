"""A model on disk: a zip of a JSON manifest and CSV takes. It is trained again on loading."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated

import msgspec

from kinegest.errors import FileError, KinegestError
from kinegest.gesture import Gesture, GestureSettings, Sensitivity
from kinegest.recognition.model import Model, train
from kinegest.skeleton import Take
from kinegest.storage.archive import read_archive, write_archive
from kinegest.storage.formats import take_from_csv, take_to_csv
from kinegest.storage.old_starters import LAST_VERSION, without_starter_takes

VERSION = 4
_MANIFEST = "model.json"


class _Header(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _GestureEntry(msgspec.Struct):
    name: str
    takes: list[str]
    settings: GestureSettings


class _Manifest(_Header):
    gestures: list[_GestureEntry]
    negatives: list[str]
    classifier: str
    options: dict[str, bool | int | float | str | None]
    sensitivity: Sensitivity
    seed: Annotated[int, msgspec.Meta(ge=0)]


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Write a model as one file, whole or not at all."""
    members: dict[str, bytes] = {}

    def stored(take: Take) -> str:
        name = f"takes/{len(members)}.csv"
        members[name] = take_to_csv(take)
        return name

    manifest = _Manifest(
        VERSION,
        [_GestureEntry(g.name, [*map(stored, g.takes)], g.settings) for g in model.gestures],
        [*map(stored, model.negatives)],
        model.classifier_name,
        msgspec.to_builtins(model.options),
        model.sensitivity,
        model.seed,
    )
    listing = msgspec.json.format(msgspec.json.encode(manifest))
    write_archive(Path(path), {_MANIFEST: listing, **members})


def load_model(path: str | PathLike[str]) -> Model:
    """Read a model that `save_model` or `kinegest train` wrote. It never runs code."""
    members = read_archive(Path(path))
    manifest = _read_manifest(members, path)

    def takes(names: Sequence[str]) -> tuple[Take, ...]:
        # Each member serves once, so a small file cannot ask for endless work.
        return tuple(take_from_csv(members.pop(name), name) for name in names)

    def gesture(entry: _GestureEntry) -> Gesture:
        files, settings = tuple(entry.takes), entry.settings
        if manifest.version <= LAST_VERSION:
            files, settings = without_starter_takes(files, settings, members.__getitem__)
        return Gesture(entry.name, takes(files), settings)

    try:
        return train(
            [*map(gesture, manifest.gestures)],
            classifier=manifest.classifier,
            options=manifest.options,
            negatives=takes(manifest.negatives),
            sensitivity=manifest.sensitivity,
            seed=manifest.seed,
        )
    except KeyError as error:
        raise FileError(f"{path}: the take {error} is missing. Train the model again.") from error
    except KinegestError as error:
        raise FileError(f"{path}: {error}") from error


def _read_manifest(members: dict[str, bytes], path: str | PathLike[str]) -> _Manifest:
    if _MANIFEST not in members:
        raise FileError(f"{path}: not a Kinegest model. Make one with 'kinegest train'.")
    try:
        version = msgspec.json.decode(members[_MANIFEST], type=_Header).version
        if version > VERSION:
            raise FileError(
                f"{path}: model format {version} is newer than this Kinegest reads ({VERSION}). "
                "Upgrade Kinegest."
            )
        return msgspec.json.decode(members[_MANIFEST], type=_Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise FileError(f"{path}: {_MANIFEST} is damaged ({error}). Train it again.") from error
