"""The user's profiles: listing, finding, making, renaming and deleting them."""

import itertools
import re
import shutil
import time
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from kinegest.control.bindings.file import BindingsFile
from kinegest.errors import FileError, KinegestError
from kinegest.gesture import Gesture, is_same_name
from kinegest.limits import MAX_NAME_LENGTH
from kinegest.profile.manifest import (
    BINDINGS,
    INBOX,
    MANIFEST,
    Entry,
    Manifest,
    encode_manifest,
    is_profile,
    read_manifest,
    read_name,
)
from kinegest.profile.profile import Profile, ProfileLocked, lock_for_writing
from kinegest.profile.undo import FileSnapshots, Outdated
from kinegest.storage.files import new_folder, write_atomically
from kinegest.storage.places import user_folder

COPIES_KEPT = 20
_COPY = "copy at "


def default_folder() -> Path:
    """The profile that is used when none is named. It may not exist yet."""
    return user_folder() / "profiles" / "default"


def list_profiles() -> dict[Path, str]:
    """The name of each of the user's profiles by its folder, the default first."""
    names = _names_in(default_folder().parent)
    order = sorted(names, key=lambda folder: (folder != default_folder(), names[folder].casefold()))
    return {folder: names[folder] for folder in order}


def find_profile(name_or_folder: str) -> Path:
    """The folder of the user's profile of that name, or else the profile at that path."""
    for folder, name in list_profiles().items():
        if is_same_name(name.casefold(), name_or_folder.casefold()):
            return folder
    if name_or_folder.casefold() == default_folder().name and is_profile(default_folder()):
        return default_folder()
    if is_profile(Path(name_or_folder)):
        return Path(name_or_folder)
    raise no_such_profile(name_or_folder)


def no_such_profile(name_or_folder: str) -> KinegestError:
    known = ", ".join(map(repr, list_profiles().values())) or "none yet"
    return KinegestError(f"There is no profile {name_or_folder!r}. Yours are: {known}.")


def create_profile(name: str, *, starter: bool = False) -> Path:
    """Make a profile, empty or with the ready gestures, and return its folder."""
    _check_name(name)
    folder = unused_folder(name)
    with new_folder(folder) as draft:
        write_atomically(draft / MANIFEST, encode_manifest(Manifest(name=name)))
        if starter:
            with Profile(draft, write=True) as profile:
                add_starter_gestures(profile)
    return folder


def rename_profile(profile: Profile, name: str) -> None:
    """Its folder stays, and the bindings that switch to it follow. It can be undone."""
    if (old := profile.name) != name:
        rename = partial(_rename, profile)
        snapshots = FileSnapshots(folder / BINDINGS for folder in list_profiles())
        rename(name)
        snapshots.note_change()
        profile.remember(
            "rename the profile",
            partial(snapshots.undo, partial(rename, old)),
            partial(snapshots.redo, partial(rename, name)),
        )


def delete_profile(folder: Path) -> Path:
    """Move one of the user's profiles among the deleted ones, and return its place there."""
    if folder not in list_profiles():
        raise KinegestError(f"{folder}: is not among your profiles. Delete it by hand.")
    # Windows moves no folder in which a file is open, so the lock can only be tried.
    lock_for_writing(folder).release()
    places = (_deleted_folder() / f"{folder.name}~{number}" for number in itertools.count(1))
    return _move(folder, next(place for place in places if not place.exists()))


def keep_copy(profile: Profile, occasion: str) -> str:
    """Copy a profile among the deleted ones, before a change that no undo can reach.

    Returns the copy's name. Only the latest `COPIES_KEPT` stay, as a program may ask for many.
    """
    copies = sorted(_deleted_folder().glob(f"{_COPY}*"))
    now = datetime.now()
    name = f"{profile.name[:60]} before {occasion}, {now:%Y-%m-%d %H:%M:%S}"
    manifest = replace(read_manifest(profile.folder), name=name)
    with new_folder(_deleted_folder() / f"{_COPY}{time.time_ns()}") as draft:
        left_out = shutil.ignore_patterns(".*", INBOX, "*.sqlite*")
        shutil.copytree(profile.folder, draft, ignore=left_out, dirs_exist_ok=True)
        write_atomically(draft / MANIFEST, encode_manifest(manifest))
    for old in copies[: 1 - COPIES_KEPT]:
        shutil.rmtree(old, ignore_errors=True)
    return name


def deleted_profiles() -> dict[Path, str]:
    """The name of each deleted profile by its folder."""
    return _names_in(_deleted_folder())


def restore_profile(deleted: Path) -> Path:
    """Bring a deleted profile back, numbered if its name is taken, and return its folder.

    It returns to the folder that it had, if that is free. So the default is the default again.
    """
    manifest, home = read_manifest(deleted), _home_of(deleted)
    if displaces_default(deleted):
        with suppress(ProfileLocked):
            lock_for_writing(default_folder()).release()
            shutil.rmtree(default_folder(), ignore_errors=True)
    home = None if home is None or home.exists() else home
    name = unused_name(manifest.name, home)
    write_atomically(deleted / MANIFEST, encode_manifest(replace(manifest, name=name)))
    return _move(deleted, home or unused_folder(name))


def displaces_default(deleted: Path) -> bool:
    """Whether restoring it replaces a new, unused default profile. Close that one first."""
    from kinegest.recognition.starter import starter_gestures

    default = default_folder()
    if _home_of(deleted) != default or not is_profile(default):
        return False
    others = [path for path in default.rglob("[!.]*") if path.is_file() and path.name != MANIFEST]
    with suppress(FileError):
        manifest = read_manifest(default)
        untouched = [Entry(name=each.name, settings=each.settings) for each in starter_gestures()]
        own = tuple(each for each in manifest.gestures if each not in untouched)
        return not others and replace(manifest, gestures=own) == Manifest(name=default.name)
    return False


def add_starter_gestures(profile: Profile) -> None:
    """Add those of the ready gestures that it lacks, under any name, and whose names are free."""
    from kinegest.recognition.starter import starter_gestures

    _add(profile, _lacking(profile, starter_gestures()), "add the ready gestures")


def lacking_signs(profile: Profile) -> list[Gesture]:
    """The ready hand signs that `add_ready_signs` would add."""
    from kinegest.recognition.starter import ready_signs

    return _lacking(profile, ready_signs())


def add_ready_signs(profile: Profile) -> None:
    _add(profile, lacking_signs(profile), "add the ready hand signs")


def _lacking(profile: Profile, gestures: list[Gesture]) -> list[Gesture]:
    had = {each.settings.ready for each in profile.gestures}
    return [
        each for each in gestures if each.name not in profile and each.settings.ready not in had
    ]


def _add(profile: Profile, gestures: list[Gesture], description: str) -> None:
    with profile.one_change(description):
        for gesture in gestures:
            profile.add_takes(gesture.name, gesture.takes, gesture.settings)


def unused_name(name: str, own_folder: Path | None = None) -> str:
    """The name, numbered if another of the user's profiles has it in any letter case."""
    names = [(default_folder(), default_folder().name), *list_profiles().items()]
    taken = {other.casefold() for folder, other in names if folder != own_folder}
    numbered = (f"{name[: MAX_NAME_LENGTH - 10]} ({number})" for number in itertools.count(2))
    return next(free for free in itertools.chain([name], numbered) if free.casefold() not in taken)


def unused_folder(name: str, parent: Path | None = None) -> Path:
    """A folder named after a profile. The number also keeps clear of CON and its like."""
    stem = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:40] or "profile"
    parent = parent or default_folder().parent
    folders = (parent / f"{stem}-{number}" for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())


def _check_name(name: str, own_folder: Path | None = None) -> None:
    if not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise KinegestError(f"A profile's name needs 1 to {MAX_NAME_LENGTH} characters.")
    if unused_name(name, own_folder) != name:
        # An undo of a rename meets this if the name has been taken since.
        raise Outdated(f"There is already a profile named {name!r}. Choose another name.")


def _rename(profile: Profile, name: str) -> None:
    own = [each for each in list_profiles() if each.resolve() == profile.folder.resolve()]
    old = profile.name
    if own:
        _check_name(name, own[0])
    profile.save_name(name)
    # A binding can name only a profile that is on the user's list.
    for folder in list_profiles() if own else ():
        # Bindings that cannot be read say so when their profile is opened.
        with suppress(FileError):
            BindingsFile(folder / BINDINGS).rename_profile(old, name)


def _home_of(deleted: Path) -> Path | None:
    """The folder that it was deleted from. Of older deletions, only the default's is known."""
    if folder := deleted.name.rpartition("~")[0]:
        return default_folder().parent / folder
    return default_folder() if _name_of(deleted) == default_folder().name else None


def _deleted_folder() -> Path:
    return user_folder() / "deleted profiles"


def _move(folder: Path, target: Path) -> Path:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        return folder.rename(target)
    except OSError as error:
        raise FileError(
            f"{folder}: cannot be moved ({error.strerror}). Close whatever has it open."
        ) from error


def _names_in(parent: Path) -> dict[Path, str]:
    folders = sorted(path.parent for path in parent.glob(f"[!.]*/{MANIFEST}"))
    return {folder: _name_of(folder) for folder in folders}


def _name_of(folder: Path) -> str:
    try:
        return read_name(folder)
    except FileError:
        return folder.name
