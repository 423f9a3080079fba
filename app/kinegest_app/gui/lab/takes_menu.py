"""Whose takes are compared: the profile's, or those of one or more people in files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from kinegest.errors import FileError, KinegestError
from kinegest.profile import Snapshot
from kinegest.session.reports import Level
from kinegest.storage.formats.folders import entries
from kinegest_app.gui.library.fields import counted
from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.widgets.controls import add_choice, ask_file, menu_button
from kinegest_app.gui.widgets.text import ElidedLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.sources import usual_orientation
from kinegest_app.state.taught import read_people

TAKE_FILES = "LNHG or GRT files (*.csv *.txt *.grt)"


class TakesMenu(QWidget):
    """`people` is empty while the profile's own takes are chosen."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._paths: Sequence[Path] = ()
        self._wanted: Sequence[Path] = ()
        self.people: Sequence[Snapshot] = ()
        self.button = menu_button("Takes from", self._fill)
        self.caption = ElidedLabel(role="muted")
        hbox(self.button, (self.caption, 1), on=self, margins=0)
        self.open(())

    def open(self, paths: Sequence[Path]) -> None:
        """One path for each person, or none for the profile."""
        workspace = self._workspace
        self._wanted = paths
        if not paths:
            self._use(paths, ())
            return
        orientation = usual_orientation(workspace.preferences, f"replay:{paths[0]}")
        warn = partial(workspace.notify, level=Level.WARNING)

        def read() -> list[Snapshot]:
            if len({path.resolve() for path in paths}) < len(paths):
                raise KinegestError(f"{paths[-1]}: is chosen already. Choose another person's.")
            return read_people(paths, orientation, warn)

        workspace.in_background("Reading the takes", read, partial(self._use, paths))

    def _use(self, paths: Sequence[Path], people: Sequence[Snapshot]) -> None:
        if paths is not self._wanted:
            return
        self._paths, self.people = paths, people
        n_takes = sum(len(gesture.takes) for person in people for gesture in person.gestures)
        whose = f" by {len(people)} people" if len(people) > 1 else ""
        names = ", ".join(path.name for path in paths)
        found = f"{counted(n_takes, 'take')}{whose}: {names}"
        self.caption.setText(found if paths else "This profile")
        self.changed.emit()

    def _fill(self, menu: QMenu) -> None:
        add_choice(menu, "This profile", partial(self.open, ()), not self.people)
        add_choice(menu, "A folder of labelled takes…", partial(self._choose_folder, ()))
        add_choice(menu, "A file of labelled takes…", self._choose_file)
        menu.addSeparator()
        add_choice(menu, "A folder with a folder for each person…", self._choose_people)
        another = partial(self._choose_folder, self._paths)
        add_choice(menu, "Add another person's folder…", another).setEnabled(bool(self.people))

    def _choose_folder(self, beside: Sequence[Path]) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self, "A folder with a folder for each gesture"
        ):
            self.open([*beside, Path(folder)])

    def _choose_file(self) -> None:
        if path := ask_file(self, "A file of labelled takes", TAKE_FILES):
            self.open([path])

    def _choose_people(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self, "A folder with a folder for each person"
        ):
            self._workspace.attempt(lambda: self.open(_people_in(Path(folder))))


def _people_in(folder: Path) -> list[Path]:
    if people := [path for path in entries(folder) if path.is_dir()]:
        return people
    raise FileError(f"{folder}: holds no folders. Give each person a folder of takes in it.")
