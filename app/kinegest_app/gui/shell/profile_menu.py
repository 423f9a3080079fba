"""Switching, making, renaming, deleting, exporting and importing profiles."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from kinegest.errors import KinegestError
from kinegest.profile import (
    Profile,
    create_profile,
    default_folder,
    delete_profile,
    deleted_profiles,
    export_profile,
    import_profile,
    list_profiles,
    rename_profile,
    restore_profile,
)
from kinegest.profile.catalogue import displaces_default
from kinegest.profile.undo import Outdated
from kinegest.session.reports import Level
from kinegest.storage.replacing import check_export_path
from kinegest_app.gui.shell.export_report import ExportReport
from kinegest_app.gui.widgets.controls import add_choice, ask_file, ask_name, menu_button
from kinegest_app.gui.widgets.text import menu_text, shortened
from kinegest_app.gui.workspace import Workspace

PROFILE_FILES = "Kinegest profiles (*.kgp)"
MAX_TITLE_CHARACTERS = 14


class ProfileMenu(QObject):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.button = menu_button("", self._fill)
        self.button.setToolTip("A profile holds gestures and their bindings")
        workspace.profile_changed.connect(self._retitle)
        workspace.model_changed.connect(self._retitle)
        self._retitle()

    def _retitle(self) -> None:
        profile = self._workspace.profile
        if profile is None:
            self.button.setText("No profile" if self._workspace.model is None else "Fixed model")
        else:
            name = shortened(profile.name, MAX_TITLE_CHARACTERS)
            kind = "Profile" if profile.writable else "Read-only"
            self.button.setText(menu_text(f"{kind}: {name}"))

    def _fill(self, menu: QMenu) -> None:
        profile = self._workspace.profile
        for folder, name in list_profiles().items():
            is_open = profile is not None and profile.folder == folder
            add_choice(menu, name, partial(self._switch, folder), is_open)
        menu.addSeparator()
        add_choice(menu, "New profile…", partial(self._create, starter=True))
        add_choice(menu, "New empty profile…", partial(self._create, starter=False))
        menu.addSeparator()
        add_choice(menu, "Import…", self._import)
        if profile is not None:
            add_choice(menu, "Export…", partial(self._export, profile))
        menu.addSeparator()
        if profile is not None and profile.writable:
            add_choice(menu, "Rename…", partial(self._rename, profile))
            if profile.folder in list_profiles():
                add_choice(menu, "Delete this profile", partial(self._delete, profile))
        if deleted := deleted_profiles():
            choices = menu.addMenu("Bring back a deleted profile")
            for folder, name in deleted.items():
                add_choice(choices, name, partial(self._bring_back, folder))
        menu.addSeparator()
        if profile is not None and profile.undo_description:
            add_choice(menu, f"Undo: {profile.undo_description}", self._workspace.undo)
        if profile is not None and profile.redo_description:
            add_choice(menu, f"Redo: {profile.redo_description}", self._workspace.redo)

    def _switch(self, folder: Path) -> bool:
        if opened := self._workspace.attempt(partial(self._workspace.open_or_create, folder)):
            self._workspace.preferences.set("profile", str(folder))
        return opened

    def _switch_when_made(self, activity: str, make: Callable[[], Path]) -> None:
        self._workspace.in_background(activity, make, self._switch)

    def _create(self, starter: bool) -> None:
        if name := ask_name(self.button, "New profile", "A name for the profile:"):
            self._switch_when_made(
                "Making the profile", partial(create_profile, name, starter=starter)
            )

    def _rename(self, profile: Profile) -> None:
        prompt = "A new name. Bindings that switch to it follow."
        name = ask_name(self.button, "Rename the profile", prompt, profile.name)
        # A gesture may have switched profile while the name was typed.
        if name and self._workspace.profile is profile:
            self._workspace.edit(partial(rename_profile, name=name))

    def _bring_back(self, deleted: Path) -> None:
        self._workspace.attempt(lambda: self._switch(self._restore(deleted)))

    def _restore(self, deleted: Path) -> Path:
        """The blank default that stood in for a deleted one gives way to it, even if it is open."""
        present = self._workspace.profile
        if not (present and present.folder == default_folder() and displaces_default(deleted)):
            return restore_profile(deleted)
        present.close()
        try:
            return restore_profile(deleted)
        finally:
            self._switch(default_folder())

    def _delete(self, profile: Profile) -> None:
        """Another profile opens in its place, and there the deletion can be undone."""
        workspace = self._workspace
        profile.close()
        try:
            place = delete_profile(profile.folder)
        except KinegestError as error:
            workspace.notify(str(error), Level.ERROR)
            self._switch(profile.folder)
            return

        def move(how: Callable[[Path], Path]) -> None:
            nonlocal place
            try:
                place = how(place)
            except KinegestError as error:
                raise Outdated(str(error)) from error

        any(map(self._switch, [*list_profiles(), default_folder()]))
        description = f"delete the profile {profile.name!r}"
        undo, redo = partial(move, self._restore), partial(move, delete_profile)
        workspace.edit(
            lambda other: other.remember(description, undo, redo),
            f"Deleted the profile “{profile.name}”. The profile menu can bring it back.",
        )

    def _import(self) -> None:
        if path := ask_file(self.button, "Import a profile", PROFILE_FILES):
            self._switch_when_made("Importing", partial(import_profile, path))

    def _export(self, profile: Profile) -> None:
        suggestion = Path.home() / f"{profile.folder.name}.kgp"
        if path := ask_file(self.button, "Export the profile", PROFILE_FILES, suggestion):
            self._workspace.in_background(
                "Exporting",
                partial(_export_to, profile, path),
                partial(self._tell_of_export, path),
            )

    def _tell_of_export(self, path: Path, report: str) -> None:
        self._workspace.notify(f"Exported to {path}.")
        if report:
            ExportReport(self.button.window(), path, report).show()


def _export_to(profile: Profile, path: Path) -> str:
    check_export_path(path)
    return export_profile(profile, path)
