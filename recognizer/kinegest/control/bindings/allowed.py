"""Which commands of an imported profile the user has read and allowed.

Importing writes a list with only a heading beside the bindings, over any that the archive held.
From then on, an entry that needs review works only if its fingerprint is on the list; so a change
to its action switches it off again, and a list that is emptied, damaged or deleted allows nothing.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kinegest.control.actions.base import Action
from kinegest.control.actions.keys import Keys
from kinegest.control.actions.mouse import Click
from kinegest.control.bindings.binding import Binding, Bindings, Entry
from kinegest.control.following.follow import Follow
from kinegest.errors import FileError
from kinegest.limits import MAX_BINDINGS_BYTES
from kinegest.settings import values_of
from kinegest.storage.files import read_bytes, write_atomically

_HEADING = b"all-but-harmless-keys"


def in_full(action: Action) -> str:
    """Every setting of an action, a line each, with invisible characters spelled out."""
    return "\n".join(
        f"{name} = {list(value) if isinstance(value, tuple) else value!r}"
        for name, value in values_of(action).items()
    )


def mark_imported(list_path: Path) -> None:
    write_atomically(list_path, _HEADING)
    write_atomically(_mark(list_path), b"These bindings were imported, and so need review.\n")


def with_permissions(bindings: Bindings, list_path: Path) -> Bindings:
    """The bindings, with those that are yet to be allowed marked so."""
    if not _is_imported(list_path):
        return bindings
    allowed = _read(list_path)
    if allowed and all(re.fullmatch(rb"[0-9a-f]{64}", line) for line in allowed):
        # Version 1's list had no heading, and left out the actions that needed no review then.
        allowed |= {_fingerprint(each) for each in bindings if _passed_in_version_1(each.action)}
        with suppress(FileError):
            _write(list_path, allowed)

    def marked(item: Entry) -> Entry:
        is_free = not (item.action.needs_review or _fires_unasked(item))
        return replace(item, allowed=is_free or _fingerprint(item) in allowed)

    return replace(
        bindings, items=tuple(map(marked, bindings)), follows=tuple(map(marked, bindings.follows))
    )


def allow(entries: Iterable[Binding | Follow], list_path: Path) -> None:
    if _is_imported(list_path):
        _write(list_path, _read(list_path) | set(map(_fingerprint, entries)))


def _fires_unasked(entry: Binding | Follow) -> bool:
    """Whether it fires with no gesture, or repeats while one is held."""
    return isinstance(entry, Binding) and bool(entry.rules.when or entry.rules.repeat_s)


def _passed_in_version_1(action: Action) -> bool:
    """Clicks, and a tap of any one chord that could not enter a command."""
    if not isinstance(action, Keys):
        return isinstance(action, Click)
    first, *rest = action.chords
    with_character = "ctrl" in first and any(len(key) == 1 for key in first)
    enters = {"enter", "cmd", "alt", "insert"} & set(first)
    return not (rest or with_character or enters or action.hold_s)


def _mark(list_path: Path) -> Path:
    return list_path.with_suffix(".imported")


def _is_imported(list_path: Path) -> bool:
    return list_path.exists() or _mark(list_path).exists()


def _read(list_path: Path) -> set[bytes]:
    if not list_path.exists():
        return set()
    return set(read_bytes(list_path, 4 * MAX_BINDINGS_BYTES).split())


def _write(list_path: Path, fingerprints: set[bytes]) -> None:
    write_atomically(list_path, b"\n".join([_HEADING, *sorted(fingerprints - {_HEADING})]))


def _fingerprint(entry: Binding | Follow) -> bytes:
    settings = values_of(entry.action)
    if _fires_unasked(entry) and not entry.action.needs_review:
        # The same key on an ordinary gesture must have another fingerprint, or it would allow this.
        settings["unasked"] = True
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest().encode()
