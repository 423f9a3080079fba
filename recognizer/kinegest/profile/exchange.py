"""A profile as one file, to back up or to give away."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from kinegest.control.bindings.file import BindingsFile
from kinegest.errors import FileError
from kinegest.gesture import printable
from kinegest.profile.catalogue import unused_folder, unused_name
from kinegest.profile.manifest import (
    BINDINGS,
    MANIFEST,
    Manifest,
    decode_manifest,
    encode_manifest,
    read_manifest,
)
from kinegest.profile.profile import Profile
from kinegest.profile.sharing import without_secrets
from kinegest.profile.take_files import TAKES
from kinegest.storage.archive import read_archive, write_archive
from kinegest.storage.files import new_folder, read_bytes, write_atomically


def export_profile(profile: Profile, path: Path) -> str:
    """Write a profile's gestures, takes, negatives and bindings to one zip file.

    Returns what the user should know before giving it away, if anything: the secrets that were
    left out, and the text and commands that were not.
    """
    manifest = read_manifest(profile.folder)
    members = {MANIFEST: encode_manifest(manifest)}
    shared = without_secrets(BindingsFile(profile.bindings_path))
    if shared.text is not None:
        members[BINDINGS] = shared.text.encode()
    for member in _take_members(manifest):
        # A lost take is among the profile's warnings already, and will be among the copy's.
        with suppress(FileError):
            members[member] = read_bytes(profile.folder / member)
    write_archive(path, members)
    parts = {"Left out:": shared.left_out, "Included, for anyone to read:": shared.included}
    return "\n\n".join(
        "\n".join([heading, *(f"• {printable(line)}" for line in lines)])
        for heading, lines in parts.items()
        if lines
    )


def import_profile(path: Path) -> Path:
    """Make a new profile from an exported one, and return its folder.

    Only the manifest, its takes and the bindings are unpacked. Bindings that could do harm stay
    off until the user allows them.
    """
    members = read_archive(path)
    if MANIFEST not in members:
        raise FileError(f"{path}: is not an exported profile, as it has no {MANIFEST}.")
    manifest = decode_manifest(
        members[MANIFEST], f"{path}, {MANIFEST}", lambda file: members.get(f"{TAKES}/{file}", b"")
    )
    manifest = replace(manifest, name=unused_name(manifest.name))
    folder = unused_folder(manifest.name)
    with new_folder(folder) as draft:
        write_atomically(draft / MANIFEST, encode_manifest(manifest))
        for member in members.keys() & {BINDINGS, *_take_members(manifest)}:
            write_atomically(draft / member, members[member])
        BindingsFile(draft / BINDINGS).mark_imported()
    return folder


def _take_members(manifest: Manifest) -> list[str]:
    return [f"{TAKES}/{file}" for file in manifest.files]
