"""What a lesson is about, and where its takes go for those who want a folder and no profile."""

import itertools
from pathlib import Path
from typing import Any

from kinegest.errors import KinegestError
from kinegest.gesture import Gesture, GestureSettings, spelled_as
from kinegest.profile import Profile
from kinegest.skeleton import Take
from kinegest.storage.files import create_atomically
from kinegest.storage.formats.csv_writer import take_to_csv
from kinegest.storage.formats.folders import entries, folder_names, label_of


def subject_in(profile: Profile, name: str, **fields: Any) -> Gesture:
    """The profile's gesture of that name with its own settings, or a new one with these."""
    settings = GestureSettings(**fields)
    if name not in profile:
        return Gesture(name, (), settings)
    gesture = profile.gesture(name)
    kind, wanted = gesture.settings.kind, settings.kind
    if wanted not in ("movement", kind):
        article = "an" if kind == "exercise" else "a"
        raise KinegestError(
            f"{name!r} is {article} {kind} already. Give the {wanted} another name."
        )
    return gesture


def gesture_folder(folder: Path, name: str) -> Path:
    """The sub-folder that holds a gesture's takes, or that will."""
    known = {label_of(path.name): path for path in entries(folder) if path.is_dir()}
    return known.get(spelled_as(name, known)) or folder / folder_names([*known, name])[name]


def append_take(folder: Path, take: Take) -> Path:
    """Write a take under the first number that is free."""
    paths = (folder / f"{number}.csv" for number in itertools.count(1))
    content = take_to_csv(take)
    return next(path for path in paths if create_atomically(path, content))
