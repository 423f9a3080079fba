"""Choosing where frames come from, and who is in control."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from kinegest.limits import MAX_PEOPLE
from kinegest.sources.camera_view import has_picture
from kinegest.sources.cameras import list_cameras
from kinegest.sources.opening import SOURCES, Question, variant_of
from kinegest_app.gui.shell.report_dialog import ask_report
from kinegest_app.gui.shell.zone_dialog import ZoneDialog
from kinegest_app.gui.widgets.controls import add_choice, ask_file, ask_name, menu_button
from kinegest_app.gui.widgets.text import menu_text, shortened
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preferences import PICTURE

MAX_TITLE_CHARACTERS = 16
ORIENTATION_CAPTIONS = {"mirror": "Mirror", "upside_down": "Upside down"}


def picture_switch(workspace: Workspace, parent: QWidget) -> QCheckBox:
    """It is there only while the source is a camera."""
    box = QCheckBox("My picture", parent)
    box.setToolTip("Show the camera's picture. It is never saved or sent.")

    def refresh() -> None:
        box.setVisible(has_picture(workspace.source))
        box.setChecked(workspace.preferences.get(PICTURE, True))

    box.clicked.connect(lambda: _show_picture(workspace, box.isChecked()))
    workspace.source_changed.connect(refresh)
    workspace.picture_toggled.connect(refresh)
    refresh()
    return box


def _show_picture(workspace: Workspace, shown: bool) -> None:
    workspace.preferences.set(PICTURE, shown)
    workspace.picture_toggled.emit()


class SourceMenu(QObject):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.button = menu_button("", self._fill)
        self.button.setToolTip("Where the skeleton comes from")
        workspace.source_changed.connect(self._retitle)
        self._retitle()

    def ask_recording(self) -> None:
        if path := ask_file(self.button, "Replay a recording", "Recordings (*.csv *.csv.gz)"):
            self._workspace.sources.choose(f"replay:{path}")

    def _retitle(self) -> None:
        title = shortened(self._workspace.sources.title, MAX_TITLE_CHARACTERS)
        self.button.setText(menu_text(f"Source: {title}" if self._workspace.source else title))

    def _fill(self, menu: QMenu) -> None:
        self.add_sources(menu)
        menu.addSeparator()
        settings, adjust = self._workspace.settings, self._workspace.sources.adjust
        if has_picture(self._workspace.source):
            shown = self._workspace.preferences.get(PICTURE, True)
            toggle = partial(_show_picture, self._workspace, not shown)
            add_choice(menu, "Show my picture", toggle, shown)
        if self._workspace.sources.spec:
            for name, caption in ORIENTATION_CAPTIONS.items():
                on = bool(settings.orientation.get(name))
                add_choice(menu, caption, partial(adjust, **{name: not on}), on)
            if axes := settings.orientation["axes"]:
                add_choice(menu, f"Turned: {axes}", partial(adjust, axes=""), True)
            if mend := self._workspace.sources.mend:
                menu.addAction(*mend)
            menu.addSeparator()
        add_choice(menu, "Ignore people outside a zone…", self._ask_zone, settings.zone is not None)
        hand_over = partial(adjust, raise_hand=not settings.raise_hand)
        add_choice(menu, "Hand over to a raised hand", hand_over, settings.raise_hand)
        people = menu.addMenu(f"People at once: {settings.people}")
        menu.aboutToShow.connect(people.deleteLater)
        for count in range(1, MAX_PEOPLE + 1):
            add_choice(people, str(count), partial(adjust, people=count), count == settings.people)
        menu.addSeparator()
        add_choice(menu, "Sensor report…", partial(ask_report, self._workspace, self.button))

    def add_sources(self, menu: QMenu) -> None:
        spec = self._workspace.sources.spec
        for name, kind in SOURCES.items():
            caption = kind.caption or kind.title
            in_use = spec.partition(":")[0] == name
            if kind.needs_file:
                add_choice(menu, f"{caption}…", self.ask_recording, in_use)
            elif name == "webcam":
                # Listing them takes a moment, which only someone who wants one should wait.
                cameras = menu.addMenu("Camera")
                menu.aboutToShow.connect(cameras.deleteLater)
                cameras.aboutToShow.connect(partial(self._fill_cameras, cameras))
            else:
                self._add_source(menu, caption, name, kind.question, in_use)
            if kind.variants:
                variants = menu.addMenu(f"Which {kind.title}")
                menu.aboutToShow.connect(variants.deleteLater)
                for each in kind.variants:
                    chosen = each is variant_of(spec)
                    form = f"{name}:{each.detail}"
                    self._add_source(variants, each.title, form, each.question, chosen)

    def _fill_cameras(self, menu: QMenu) -> None:
        menu.clear()
        cameras, sources = list_cameras(), self._workspace.sources
        for camera in cameras:
            choose = partial(sources.choose, camera.spec)
            add_choice(menu, camera.name, choose, camera.spec == sources.spec)
        if not cameras:
            # Opening it says what is wrong, and waits for one to be plugged in.
            self._add_source(
                menu, "None found: wait for one", "webcam", None, sources.spec == "webcam"
            )

    def _add_source(
        self, menu: QMenu, caption: str, spec: str, question: Question | None, in_use: bool
    ) -> None:
        if question is None:
            add_choice(menu, caption, partial(self._workspace.sources.choose, spec), in_use)
        else:
            add_choice(menu, f"{caption}…", partial(self._ask, caption, spec, question), in_use)

    def _ask(self, caption: str, spec: str, question: Question) -> None:
        preferences = self._workspace.preferences
        usual = preferences.get(question.key, question.usual)
        if answer := ask_name(self.button, caption, question.prompt, usual):
            preferences.set(question.key, answer)
            self._workspace.sources.choose(f"{spec}:{answer}")

    def _ask_zone(self) -> None:
        dialog = ZoneDialog(self._workspace.settings.zone, self.button)
        if dialog.exec():
            self._workspace.sources.adjust(zone=dialog.zone())
        dialog.deleteLater()
