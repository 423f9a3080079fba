"""Saving each take of a lesson as it is made, so that nothing that ends the lesson loses one."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from kinegest.control.bindings.binding import ANY_GESTURE
from kinegest.control.bindings.file import BindingsFile
from kinegest.errors import FileError, KinegestError
from kinegest.exercises.plan import including
from kinegest.gesture import Gesture, is_same_name
from kinegest.profile import Profile
from kinegest.profile.undo import Edit
from kinegest.skeleton import Take
from kinegest.teaching.subject import append_take

if TYPE_CHECKING:
    from kinegest.teaching.clashes import Clash


class ProfileKeeper:
    """Follows a lesson's takes, of which the first may be outvoted. They are one step of undo."""

    def __init__(self, subject: Gesture) -> None:
        self.subject = subject
        self.saved: Sequence[Take] = ()
        self._settled: Sequence[Take] = ()
        self._change: Edit | None = None

    def can_discard(self, profile: Profile) -> bool:
        return self._change is not None and profile.latest_change is self._change

    def keep(self, profile: Profile, takes: Sequence[Take]) -> None:
        name, continuing = self.subject.name, self.can_discard(profile)
        if not continuing:
            # Another change or an undo has come between, and what it left must stay as it is.
            self._settled = self.saved
        is_new_exercise = name not in profile and self.subject.settings.exercise
        with profile.one_change(
            f"{'add to' if name in profile else 'teach'} {name!r}", continuing=continuing
        ):
            for _ in set(self.saved) - set(self._settled):
                profile.remove_take(name, -1)
            fresh = [take for take in takes if take not in self._settled]
            profile.add_takes(name, fresh, self.subject.settings)
            if is_new_exercise:
                profile.set_plan(including(profile.plan, name))
        self.saved, self._change = takes, profile.latest_change

    def spare_rivals(self, profile: Profile, clashes: Sequence[Clash]) -> list[str]:
        """The ready gestures that would fire in place of the lesson's, and that nothing uses.

        Every new profile has them all, so a user who teaches a wave has not chosen the ready one.
        """
        name = self.subject.name
        if self.subject.settings.ready or name not in profile:
            return []
        try:
            bindings = BindingsFile(profile.bindings_path).load()
        except KinegestError:
            return []
        used = [each.gesture for each in (*bindings, *profile.plan, bindings.wake) if each]
        used += [gesture for follow in bindings.follows for gesture in follow.gestures]
        takes = profile.gesture(name).takes
        rivals = (each.other.name for each in clashes if each.can_steal and each.new.takes == takes)
        return [
            rival.name
            for rival in map(profile.gesture, filter(profile.__contains__, rivals))
            if rival.settings.ready
            and not rival.takes
            and not any(each == ANY_GESTURE or is_same_name(each, rival.name) for each in used)
        ]

    def switch_off(self, profile: Profile, names: Sequence[str]) -> None:
        """As a part of the lesson, so that discarding that switches them on again."""
        continuing = self.can_discard(profile)
        with profile.one_change(f"teach {self.subject.name!r}", continuing=continuing):
            for name in names:
                profile.switch(name, False)
        if continuing:
            self._change = profile.latest_change


def making_way(names: Sequence[str]) -> str:
    listed = ", ".join(f"“{name}”" for name in names)
    return f"Switched off the ready {listed}, which had no job and would fire in place of yours."


class FolderKeeper:
    """Follows a lesson's takes with numbered files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.saved: dict[Take, Path] = {}

    def keep(self, takes: Sequence[Take]) -> None:
        for take in takes:
            if take not in self.saved:
                self.saved[take] = append_take(self.folder, take)
        for outvoted in self.saved.keys() - takes:
            with suppress(OSError):
                self.saved.pop(outvoted).unlink()


def rescued(takes: Sequence[Take]) -> str:
    """Put takes that could not be saved among the temporary files, and say where."""
    try:
        keeper = FolderKeeper(Path(tempfile.mkdtemp(prefix="kinegest-takes-")))
        keeper.keep(takes)
    except (OSError, FileError):
        return "The last take could not be saved anywhere."
    return f"The lesson's takes are in {keeper.folder}."
