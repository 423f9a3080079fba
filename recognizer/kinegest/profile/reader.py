"""Looking at a profile. A reader takes no lock, and always sees one whole saved state."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kinegest.control.bindings.file import BindingsFile, file_stamp
from kinegest.errors import FileError, KinegestError
from kinegest.exercises.plan import Plan
from kinegest.gesture import Gesture, GestureSettings, is_same_name, spelled_as
from kinegest.limits import MAX_TAKE_FRAMES
from kinegest.profile.manifest import BINDINGS, MANIFEST, Entry, Manifest, read_manifest
from kinegest.profile.snapshot import Snapshot
from kinegest.profile.take_files import TakeFiles
from kinegest.skeleton import Take

if TYPE_CHECKING:
    from kinegest.recognition.model import Model


class ProfileReader:
    """The part of `Profile` that changes nothing.

    Attributes
    ----------
    gestures : tuple of Gesture
        All of them, in the order taught, whether on or off. Damaged takes are left out.
    negatives : tuple of Take
        Movement that must fire nothing.
    warnings : tuple of str
        A line for each damaged take.
    """

    gestures: tuple[Gesture, ...]
    negatives: tuple[Take, ...]
    warnings: tuple[str, ...]

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.bindings_path = folder / BINDINGS
        self._take_files = TakeFiles(folder)
        self._stamps = self._read_stamps()
        self._load()

    @property
    def name(self) -> str:
        return self._manifest.name

    @property
    def sensitivity(self) -> float:
        """Scales every gesture's threshold."""
        return self._manifest.sensitivity

    @property
    def classifier(self) -> str:
        return self._manifest.classifier

    @property
    def options(self) -> Mapping[str, object]:
        """The classifier's settings."""
        return dict(self._manifest.options)

    @property
    def plan(self) -> Plan:
        """As with bindings, the lines of a deleted gesture stay for when it is taught again."""
        return self._manifest.plan

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and any(is_same_name(g.name, name) for g in self.gestures)

    def gesture(self, name: str) -> Gesture:
        return self.gestures[self._place(name)]

    def is_on(self, name: str) -> bool:
        return self._entry(name).on

    def snapshot(self) -> Snapshot:
        """What to train from now. Later changes do not reach it."""
        pairs = zip(self.gestures, self._manifest.gestures, strict=True)
        live = tuple(
            each for each, entry in pairs if entry.on and (each.takes or each.settings.ready)
        )
        return Snapshot(live, self.negatives, self.sensitivity, self.classifier, self.options)

    def train(self) -> Model:
        """Train a model on the gestures that are on."""
        snapshot = self.snapshot()
        if not snapshot.gestures:
            raise KinegestError(f"{self.folder}: no gesture is taught and on. Teach one first.")
        return snapshot.train()

    def changed(self) -> bool:
        """Whether the gestures or bindings were saved since opening or `reload`. It is cheap."""
        return self._read_stamps() != self._stamps

    def reload(self) -> None:
        """Catch up with the disk. If that fails, what was read before stays."""
        self._stamps = self._read_stamps()
        self._load()

    def _load(self) -> None:
        manifest = read_manifest(self.folder)
        self._adopt(manifest)
        # A take may be missing only because a writer has deleted it since we read the manifest.
        while self.warnings and (latest := read_manifest(self.folder)) != manifest:
            manifest = latest
            self._adopt(manifest)

    def _adopt(self, manifest: Manifest) -> None:
        warnings: list[str] = []
        gestures = []
        for entry in manifest.gestures:
            files = self._usable(entry.takes, entry.settings, warnings, repr(entry.name))
            gestures.append(
                Gesture(entry.name, tuple(map(self._take_files.get, files)), entry.settings)
            )
        negatives = self._usable(manifest.negatives, None, warnings, "ordinary movement")
        self._manifest = manifest
        self.gestures = tuple(gestures)
        self.negatives = tuple(map(self._take_files.get, negatives))
        self.warnings = tuple(warnings)

    def _usable(
        self,
        files: Sequence[str],
        settings: GestureSettings | None,
        warnings: list[str],
        owner: str,
    ) -> list[str]:
        faults = [self._fault(file, settings) for file in files]
        warnings.extend(f"Skipped a take of {owner}. {fault}" for fault in faults if fault)
        return [file for file, fault in zip(files, faults, strict=True) if not fault]

    def _fault(self, file: str, settings: GestureSettings | None) -> str | None:
        """Why a take cannot be used. A negative has no settings and need only be readable."""
        try:
            take = self._take_files.get(file)
        except FileError as error:
            return str(error)
        if settings is None or file not in self._take_files.altered:
            return None
        reason = why_untrainable(take, settings)
        return reason and f"{self._take_files.folder / file}: {reason}"

    def _place(self, name: str) -> int:
        names = [gesture.name for gesture in self.gestures]
        if (stored := spelled_as(name, names)) in names:
            return names.index(stored)
        raise KinegestError(f"{self.folder}: has no gesture named {name!r}. Check the name.")

    def _entry(self, name: str) -> Entry:
        return self._manifest.gestures[self._place(name)]

    def _read_stamps(self) -> object:
        return file_stamp(self.folder / MANIFEST), BindingsFile(self.bindings_path).stamp()


def why_untrainable(take: Take, settings: GestureSettings) -> str | None:
    """The reason and the remedy, or None. A reader skips such a take, so that the rest train."""
    # These need numba, which opening a profile must not wait for.
    from kinegest.recognition.poses import resembles_rest
    from kinegest.recognition.preprocessing.movement import has_movement
    from kinegest.recognition.repetitions import why_no_exercise
    from kinegest.values.dial import why_no_dial

    if not take.joints:
        return "nobody is in it. Record it again."
    if len(take) > MAX_TAKE_FRAMES:
        return f"it is longer than the limit of {MAX_TAKE_FRAMES:,} frames. Use a shorter stretch."
    if settings.dial:
        return why_no_dial([take])
    if settings.exercise:
        return why_no_exercise(take, settings)
    if settings.pose and resembles_rest(take):
        return "it looks like being at rest. Choose a pose with an arm or a leg out."
    if not settings.pose and not has_movement(take):
        return "nothing moves in it. Use a stretch with the whole movement."
    return None
