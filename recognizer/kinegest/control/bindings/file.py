"""A bindings file on disk. Each edit is saved at once and keeps the user's comments."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from kinegest.control.actions.control import SwitchProfile
from kinegest.control.bindings import allowed
from kinegest.control.bindings.binding import ANY_GESTURE, Binding, Bindings, Wake
from kinegest.control.bindings.reader import VERSION, parse_bindings
from kinegest.control.following.follow import Follow
from kinegest.errors import FileError, KinegestError
from kinegest.gesture import is_same_name
from kinegest.limits import MAX_BINDINGS_BYTES
from kinegest.settings import values_of
from kinegest.storage.files import read_bytes, write_atomically

HEADING = "# What each gesture does. Comments that you add are kept."
_NEW_FILE = f"{HEADING}\nversion = {VERSION}\n\n"


class BindingsFile:
    """Reads the file afresh for every call, so edits made by hand meanwhile are not lost."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.allowed_path = path.parent / f"{path.stem}.allowed"

    def load(self) -> Bindings:
        """The bindings, none if there is no file; a bad file raises `FileError`."""
        bindings = parse_bindings(self.text(), str(self.path))
        return allowed.with_permissions(bindings, self.allowed_path)

    def stamp(self) -> object:
        """A cheap value that changes whenever `load` might give something else."""
        return file_stamp(self.path), file_stamp(self.allowed_path)

    def text(self) -> str:
        if not self.path.exists():
            return _NEW_FILE
        try:
            return read_bytes(self.path, MAX_BINDINGS_BYTES).decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise FileError(f"{self.path}: not UTF-8 text. Save it as UTF-8.") from error

    def write(self, text: str) -> None:
        """Replace the whole text, provided that it can be read back."""
        parse_bindings(text, str(self.path))
        content = text.encode()
        if len(content) > MAX_BINDINGS_BYTES:
            raise FileError(f"{self.path}: too many bindings to save. Delete some.")
        write_atomically(self.path, content)

    def add(self, bindings: Iterable[Binding | Follow]) -> None:
        """Append bindings that the user has made."""
        added = list(bindings)
        with self._editing() as document:
            for binding in added:
                tables = document.setdefault(binding.word, tomlkit.aot())
                table = tomlkit.table() if isinstance(tables, AoT) else tomlkit.inline_table()
                if isinstance(table, Table) and tables:
                    table.trivia.indent = "\n"
                    for line in _detach_closing_lines(tables[-1]):
                        table.add(line)
                _update(table, binding.table())
                tables.append(table)
        self.allow(added)

    def replace(self, old: Binding | Follow, new: Binding | Follow) -> None:
        """Change a binding. This allows nothing: see `allow`."""
        with self._editing() as document:
            _update(document[old.word][self._index_of(old)], new.table())

    def remove(self, binding: Binding | Follow) -> None:
        with self._editing() as document:
            tables, index = document[binding.word], self._index_of(binding)
            closing = _detach_closing_lines(tables[index])
            del tables[index]
            if not tables:
                del document[binding.word]
            if index < len(tables):
                above = "".join(line.as_string() for line in closing).lstrip()
                tables[index].trivia.indent = above + tables[index].trivia.indent
            else:
                for line in closing:
                    (tables[-1] if tables else document).add(line)

    def set_wake(self, wake: Wake | None) -> None:
        with self._editing() as document:
            if wake is None:
                document.pop("wake", None)
            else:
                _update(document.setdefault("wake", tomlkit.table()), values_of(wake))

    def rename_gesture(self, old: str, new: str) -> None:
        """Make what names the gesture `old` name `new`."""
        with self._editing() as document:
            tables = [*document.get("binding", []), document.get("wake", {})]
            for table in tables:
                if old != ANY_GESTURE and is_same_name(str(table.get("gesture", "")), old):
                    if new == ANY_GESTURE:
                        raise KinegestError("In bindings, * means any gesture. Pick another name.")
                    table["gesture"] = new
            for table, follow in zip(document.get("follow", []), self.load().follows, strict=True):
                for name in ("value", "pose"):
                    if table.get(name) in follow.gestures and is_same_name(table[name], old):
                        table[name] = new

    def rename_profile(self, old: str, new: str) -> None:
        """Make what switches to the profile `old` switch to `new`, still allowed if it was."""
        for binding in self.load():
            if isinstance(action := binding.action, SwitchProfile) and is_same_name(
                action.profile.casefold(), old.casefold()
            ):
                renamed = replace(binding, action=SwitchProfile(new))
                if binding.allowed:
                    self.allow([renamed])
                self.replace(binding, renamed)

    def mark_imported(self) -> None:
        """Switch off all that could do harm until the user allows it."""
        allowed.mark_imported(self.allowed_path)

    def allow(self, bindings: Iterable[Binding | Follow]) -> None:
        """Record that the user has read these bindings' actions and wants them."""
        allowed.allow(bindings, self.allowed_path)

    def _index_of(self, wanted: Binding | Follow) -> int:
        loaded = self.load()
        alike = (entry for entry in loaded.entries if type(entry) is type(wanted))
        for index, entry in enumerate(alike):
            if entry.table() == wanted.table():
                return index
        raise FileError(f"{self.path}: that binding has been changed meanwhile. Try again.")

    @contextmanager
    def _editing(self) -> Iterator[Any]:
        text = self.text()
        parse_bindings(text, str(self.path))
        try:
            document = tomlkit.parse(text)
            yield document
            if document.as_string() != text and document.get("version", VERSION) != VERSION:
                document["version"] = VERSION
        except TOMLKitError as error:
            raise FileError(f"{self.path}: cannot be edited ({error}). Edit it by hand.") from error
        if document.as_string() != text:
            self.write(document.as_string())


def file_stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _update(table: Any, values: Mapping[str, object]) -> None:
    """Touch only the settings that change, so the rest keep their spelling and comments."""
    closing = _detach_closing_lines(table)
    for name in [name for name in table if name not in values]:
        del table[name]
    for name, value in values.items():
        plain = list(value) if isinstance(value, tuple) else value
        if repr(table.unwrap().get(name)) != repr(plain):
            table[name] = plain
    for line in closing:
        table.add(line)


def _detach_closing_lines(table: Any) -> list[Any]:
    """Take off the comments and blank lines after a table, which tomlkit counts as part of it."""
    lines: list[Any] = []
    while isinstance(table, Table) and table.value.body and table.value.body[-1][0] is None:
        lines.insert(0, table.value.body.pop()[1])
    return [line for line in lines if line.as_string()]
