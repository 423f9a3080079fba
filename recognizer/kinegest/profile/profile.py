"""Changing a profile: every change is saved at once, whole or not at all, and can be undone."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

from filelock import BaseFileLock, FileLock, Timeout
from msgspec.structs import replace

from kinegest.control.bindings.binding import ANY_GESTURE, Binding
from kinegest.control.bindings.file import BindingsFile
from kinegest.control.following.follow import Follow, can_be_followed
from kinegest.errors import FileError, KinegestError
from kinegest.exercises.history import ExerciseHistory
from kinegest.exercises.plan import PlanItem, renamed
from kinegest.gesture import GestureSettings, check_name, is_same_name, spelled_as
from kinegest.profile.manifest import (
    BINDINGS,
    MANIFEST,
    Entry,
    Manifest,
    check_size,
    encode_manifest,
    is_profile,
    read_manifest,
)
from kinegest.profile.reader import ProfileReader, why_untrainable
from kinegest.profile.take_files import TAKES
from kinegest.profile.undo import Edit, FileSnapshots, Outdated, UndoStack
from kinegest.skeleton import Take
from kinegest.storage.drafts import clear_drafts
from kinegest.storage.files import write_atomically, write_fault


class Profile(ProfileReader):
    """A folder of gestures, takes, negatives and bindings.

    Parameters
    ----------
    folder : Path
    write : bool
        Take the writer's lock until `close`, or raise `ProfileLocked`. A new or empty folder
        becomes an empty profile. Without it, the profile can only be read.

    A change that raises `KinegestError` has changed nothing. Use a profile from one thread, and
    hand others a `snapshot`.
    """

    def __init__(self, folder: Path | str, *, write: bool = False) -> None:
        folder = Path(folder)
        self._lock: BaseFileLock | None = None
        self._edits = UndoStack()
        self._grouping = False
        if write:
            _check_free_or_profile(folder)
            self._lock = lock_for_writing(folder)
            for place in (folder.parent, folder, folder / TAKES):
                clear_drafts(place)
        try:
            if write and not is_profile(folder):
                empty = Manifest(name=folder.resolve().name[:100] or "profile")
                write_atomically(folder / MANIFEST, encode_manifest(empty))
            super().__init__(folder)
        except BaseException:
            self._unlock()
            raise
        if write and self._manifest.renaming:
            # Bindings that cannot be read or written must not keep the gestures from opening.
            with suppress(KinegestError):
                self._save(self._manifest)

    @property
    def writable(self) -> bool:
        return self._lock is not None

    @property
    def latest_change(self) -> Edit | None:
        """What `undo` would take back."""
        return self._edits.done[-1] if self._edits.done else None

    @property
    def undo_description(self) -> str | None:
        """The change that `undo` would take back, such as "delete 'wave'"."""
        return self._edits.done[-1].description if self._edits.done else None

    @property
    def redo_description(self) -> str | None:
        return self._edits.undone[-1].description if self._edits.undone else None

    def check_room(self, name: str | None, n_takes: int) -> None:
        """Raise unless so many more takes fit: of that gesture, or for None as negatives."""
        n_gestures = len(self.gestures) + (name is not None and name not in self)
        check_size(n_gestures, len(self._manifest.files) + n_takes)

    def add_takes(
        self, name: str, takes: Iterable[Take], settings: GestureSettings | None = None
    ) -> None:
        """Add takes to a gesture, new or not, and switch it on. `settings` replaces its own."""
        check_name(name)
        entry = self._entry(name) if name in self else Entry(name=name)
        settings = settings or entry.settings
        files = self._store(name, list(takes), settings)
        verb = "add to" if name in self else "teach"
        taught = replace(entry, takes=entry.takes + files, settings=settings, on=True)
        self._put(f"{verb} {name!r}", taught)

    def replace_take(self, name: str, index: int, take: Take) -> None:
        """Put another take, such as a trimmed one, in the place of `gesture(name).takes[index]`."""
        entry = self._entry(name)
        files = self._spliced(
            entry.takes, entry.settings, index, self._store(name, [take], entry.settings)
        )
        self._put(f"trim a take of {name!r}", replace(entry, takes=files))

    def remove_take(self, name: str, index: int) -> None:
        """Remove `gesture(name).takes[index]`, and with its last take a taught gesture."""
        entry = self._entry(name)
        files = self._spliced(entry.takes, entry.settings, index)
        if files or entry.settings.ready:
            self._put(f"delete a take of {name!r}", replace(entry, takes=files))
        else:
            self.remove_gesture(name)

    def remove_gesture(self, name: str) -> None:
        """Remove a gesture. Its bindings stay, for when it is taught again."""
        removed = self._entry(name)
        others = tuple(entry for entry in self._manifest.gestures if entry is not removed)
        self._change(f"delete {name!r}", gestures=others)

    def rename(self, old: str, new: str) -> int:
        """Rename a gesture, in its bindings, the plan and the history too.

        Bindings that were left under the new name become its own if it has none. If it has, they
        are switched off, and their number is returned.
        """
        self._check_writable()
        if self._grouping:
            raise KinegestError("A rename is a change of its own. Make it outside one_change.")
        before, old = self._manifest, self._entry(old).name
        new = spelled_as(new, (gesture.name for gesture in self.gestures if gesture.name != old))
        if old == new:
            return 0
        gestures = self._with_entry(old, replace(self._entry(old), name=new))
        plan = renamed(before.plan, old, new)
        after = replace(before, gestures=gestures, plan=plan, renaming=(old, new))
        encode_manifest(after)
        file, snapshots = BindingsFile(self.bindings_path), FileSnapshots([self.bindings_path])
        leftovers, strays = _leftovers(file, old, new), self._repetitions_of(new)
        try:
            for each in leftovers:
                off = replace(each.rules, enabled=False)
                file.replace(each, dataclasses.replace(each, rules=off))  # type: ignore[arg-type]
            self._save(after)
        except KinegestError:
            snapshots.note_change()
            snapshots.undo(lambda: None)
            raise
        back = replace(before, renaming=(new, old) if snapshots.note_change() else None)
        self.remember(
            f"rename {old!r}",
            partial(snapshots.undo, partial(self._rename_back, back, old, new, strays)),
            partial(snapshots.redo, partial(self._restore, after)),
        )
        return len(leftovers)

    def switch(self, name: str, on: bool) -> None:
        """Switch a gesture on or off. One that is off keeps its takes and is not trained."""
        self._put(f"switch {name!r} {'on' if on else 'off'}", replace(self._entry(name), on=on))

    def configure(self, name: str, **fields: object) -> None:
        """Change some of the fields of a gesture's `GestureSettings`."""
        entry = self._entry(name)
        settings = replace(entry.settings, **fields)
        _check_takes(name, self.gesture(name).takes, settings)
        self._put(f"change the settings of {name!r}", replace(entry, settings=settings))

    def add_negative(self, take: Take) -> None:
        """Keep movement that must fire nothing."""
        self._check_writable()
        if not take.joints:
            raise KinegestError("Nobody is in that stretch. Choose another.")
        negatives = (*self._manifest.negatives, self._take_files.put(take))
        self._change("add ordinary movement", negatives=negatives)

    def remove_negative(self, index: int) -> None:
        negatives = self._spliced(self._manifest.negatives, None, index)
        self._change("delete ordinary movement", negatives=negatives)

    def set_sensitivity(self, sensitivity: float) -> None:
        self._change("change the overall sensitivity", sensitivity=sensitivity)

    def set_plan(self, plan: Iterable[PlanItem]) -> None:
        self._change("change the plan", plan=tuple(plan))

    def set_classifier(self, name: str, options: Mapping[str, object] | None = None) -> None:
        from kinegest.recognition.classifiers.registry import make_classifier

        make_classifier(name, options or {})
        self._change("change the classifier", classifier=name, options=dict(options or {}))

    def edit_bindings(self, description: str, change: Callable[[BindingsFile], object]) -> None:
        """Change the bindings file, as a step that can be undone."""
        self._check_writable()
        file = BindingsFile(self.bindings_path)
        before = file.text()
        change(file)
        if (after := file.text()) != before:
            swap = partial(_swap_text, file)
            self.remember(description, partial(swap, after, before), partial(swap, before, after))

    def save_name(self, name: str) -> None:
        """One step of `rename_profile`, which checks the name and can be undone."""
        self._check_writable()
        self._save(replace(self._manifest, name=name, renaming=None))

    @contextmanager
    def one_change(self, description: str, *, continuing: bool = False) -> Iterator[None]:
        """Make the changes in the block one save and one step of undo.

        If they are `continuing` the latest `one_change`, one undo takes both back.
        """
        if self._grouping:
            yield
            return
        before = self._manifest
        self._grouping = True
        try:
            yield
            after = self._manifest
        finally:
            self._grouping = False
            self._adopt(before)
        self._commit(description, after)
        if continuing and after != before:
            self._edits.join_latest()

    def undo(self) -> None:
        """Take back the latest change made since the profile was opened."""
        self._edits.undo()

    def redo(self) -> None:
        """Make again the change last undone, unless another has been made since."""
        self._edits.redo()

    def discard_latest(self, description: str) -> None:
        """Take back the latest change by a new one, so that `undo` brings it back."""
        if not self._edits.done:
            raise KinegestError("There is nothing to discard.")
        latest = self._edits.done[-1]
        latest.undo()
        self.remember(description, latest.redo, latest.undo)

    def remember(
        self, description: str, undo: Callable[[], object], redo: Callable[[], object]
    ) -> None:
        """Put a change that has just been made, here or elsewhere, among those to undo."""
        self._edits.add(Edit(description, undo, redo))

    def extend_latest(self, undo: Callable[[], object], redo: Callable[[], object]) -> None:
        """As `remember`, but as a part of the latest change."""
        self._edits.extend_latest(undo, redo)

    def reload(self) -> None:
        super().reload()
        if not self.writable:
            self._take_files.forget_all_but(set(self._manifest.files))

    def close(self) -> None:
        """Delete the files that only undo still needed, and release the lock."""
        if self.writable:
            self._edits = UndoStack()
            with suppress(FileError):
                self._take_files.delete_all_but(set(read_manifest(self.folder).files))
        self._unlock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _unlock(self) -> None:
        if self._lock is not None:
            self._lock.release()
            self._lock = None

    def _check_writable(self) -> None:
        if not self.writable:
            raise KinegestError(
                f"{self.folder}: this profile is open only for reading. "
                "Close any other window on it and open it again."
            )

    def _store(
        self, name: str, takes: Sequence[Take], settings: GestureSettings
    ) -> tuple[str, ...]:
        self._check_writable()
        if not takes and not settings.ready:
            raise KinegestError(f"{name!r} needs at least one take.")
        _check_takes(name, takes, settings)
        return tuple(map(self._take_files.put, takes))

    def _spliced(
        self,
        files: tuple[str, ...],
        settings: GestureSettings | None,
        index: int,
        instead: tuple[str, ...] = (),
    ) -> tuple[str, ...]:
        """`files` with `instead` in place of the one at `index`. Damaged files have no index."""
        places = [place for place, file in enumerate(files) if not self._fault(file, settings)]
        return files[: places[index]] + instead + files[places[index] + 1 :]

    def _with_entry(self, name: str, entry: Entry) -> tuple[Entry, ...]:
        if name not in self:
            return (*self._manifest.gestures, entry)
        return tuple(entry if old.name == name else old for old in self._manifest.gestures)

    def _put(self, description: str, entry: Entry) -> None:
        self._change(description, gestures=self._with_entry(entry.name, entry))

    def _change(self, description: str, **fields: Any) -> None:
        self._check_writable()
        self._commit(description, replace(self._manifest, renaming=None, **fields))

    def _commit(self, description: str, manifest: Manifest) -> None:
        before = self._manifest
        if self._grouping:
            self._adopt(manifest)
        elif manifest != before:
            self._save(manifest)
            undo = partial(self._restore, replace(before, renaming=None))
            self.remember(description, undo, partial(self._restore, manifest))

    def _repetitions_of(self, name: str) -> list[int]:
        with suppress(FileError):
            return ExerciseHistory(self.folder).ids_of(name)
        return []

    def _rename_back(self, manifest: Manifest, old: str, new: str, strays: list[int]) -> None:
        """`strays` are the repetitions that a deleted gesture had left under the new name."""
        self._restore(manifest)
        with suppress(FileError):
            history = ExerciseHistory(self.folder)
            history.rename(new, old)
            history.relabel(strays, new)

    def _restore(self, manifest: Manifest) -> None:
        """The profile keeps its name: the earlier one may be another's by now."""
        self._save(replace(manifest, name=self.name))

    def _save(self, manifest: Manifest) -> None:
        """A rename touches other files too, so the manifest notes it until they are written."""
        path = self.folder / MANIFEST
        write_atomically(path, encode_manifest(manifest))
        if manifest.renaming:
            try:
                BindingsFile(self.bindings_path).rename_gesture(*manifest.renaming)
            except KinegestError:
                write_atomically(path, encode_manifest(self._manifest))
                raise
            names, manifest = manifest.renaming, replace(manifest, renaming=None)
            # If this fails, the note stays, and the next opening tries again.
            with suppress(FileError):
                ExerciseHistory(self.folder).rename(*names)
                write_atomically(path, encode_manifest(manifest))
        self._adopt(manifest)


def _leftovers(file: BindingsFile, old: str, new: str) -> list[Binding | Follow]:
    """The bindings under the new name that would fire beside the gesture's own."""
    bindings = file.load()

    def naming(name: str) -> list[Binding | Follow]:
        named = [b for b in bindings if name != ANY_GESTURE and is_same_name(b.gesture, name)]
        follows = [f for f in bindings.follows if any(is_same_name(g, name) for g in f.gestures)]
        return [*named, *follows]

    own = naming(old)
    is_value = any(isinstance(each, Follow) and is_same_name(each.value, old) for each in own)
    if is_value and not can_be_followed(new):
        raise KinegestError(
            f"{old!r} is sent as a value, and {new!r} would be taken for one of the body's own. "
            "Pick another name."
        )
    return [each for each in naming(new) if own and each not in own and each.rules.enabled]


def _swap_text(file: BindingsFile, expected: str, wanted: str) -> None:
    if file.text() != expected:
        raise Outdated("The bindings file has been edited since, so it is left as it is.")
    file.write(wanted)


def _check_takes(name: str, takes: Iterable[Take], settings: GestureSettings) -> None:
    for take in takes:
        if reason := why_untrainable(take, settings):
            raise KinegestError(f"That cannot be a take of {name!r}: {reason}")


def _check_free_or_profile(folder: Path) -> None:
    """Keep a mistyped path, such as a home folder, from being made a profile."""
    if is_profile(folder):
        return
    with suppress(OSError):
        if any(path.name != BINDINGS and path.name[0] != "." for path in folder.iterdir()):
            raise FileError(
                f"{folder}: holds other files and no {MANIFEST}. "
                "Name a profile, or a new or empty folder."
            )


class ProfileLocked(FileError):
    """Another window or command is changing the profile."""


def lock_for_writing(folder: Path) -> BaseFileLock:
    """The system frees the lock when its process dies, so it is never stale."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
        lock.acquire()
    except Timeout as error:
        raise ProfileLocked(
            f"{folder}: this profile is open in another Kinegest window or command. "
            "Close that one to make changes here."
        ) from error
    except OSError as error:
        raise write_fault(folder, error) from error
    return lock
