"""The welcome's first steps: choosing a sensor, getting into its view, and choosing a job."""

import time
from collections.abc import Callable
from functools import partial
from itertools import chain, count

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from kinegest_app.gui.bindings.choices import taught
from kinegest_app.gui.shell.source_menu import SourceMenu, picture_switch
from kinegest_app.gui.welcome.step import Step, Tile, centre
from kinegest_app.gui.widgets.boxes import STRETCH, fill, hbox, vbox
from kinegest_app.gui.widgets.controls import button, menu_button
from kinegest_app.gui.widgets.sensor_view import SensorView
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.widgets.text import BigLabel, PlainLabel, shortened
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.jobs import MEDIA, MOUSE, SLIDES
from kinegest_app.state.sensors import Sensor, found_sensors
from kinegest_app.state.sources import DEMO
from kinegest_app.state.status import Headline, SteadyHint, missing_hand, trouble_in

REFRESH_MS = 100
MAX_TITLE_CHARACTERS = 32
NOTE_PX = 36
NONE_FOUND = "No sensor was found. Plug in a webcam or a Kinect, and look again."
SENSOR_NOTES = {
    "camera": "Sit at your desk, or stand back",
    "kinect": "Stand two to three metres away",
}


class SensorStep(Step):
    """No camera opens until its tile is pressed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace,
            "Welcome to Kinegest",
            "Control your computer by moving. First, choose what will watch you.",
        )
        self.tiles: dict[str, Tile] = {}
        self._found = QWidget()
        self.note = PlainLabel(role="warning", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.note.setMinimumHeight(NOTE_PX)
        self._menu = SourceMenu(workspace, self)
        self._menu.button.hide()
        others = QHBoxLayout()
        others.addStretch()
        others.addWidget(button("Look again", self._look, "flat"))
        others.addWidget(menu_button("Another source…", self._menu.add_sources, "flat"))
        others.addStretch()
        self.body.insertStretch(0)
        fill(self.body, self._found, others, self.note, STRETCH)
        workspace.source_changed.connect(self._go_on_if_shown)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._look()

    def _look(self) -> None:
        self.workspace.in_background("Looking for sensors", found_sensors, self._show_sensors)

    def _show_sensors(self, sensors: list[Sensor]) -> None:
        self.tiles = {
            each.spec: self._tile(each.kind, each.title, SENSOR_NOTES[each.kind], each.spec)
            for each in sensors
            if not each.missing
        }
        self.note.setText("" if self.tiles else NONE_FOUND)
        self.tiles[DEMO] = self._tile("demo", "Watch the demo", "It needs no sensor", DEMO)
        old, self._found = self._found, QWidget()
        row = QHBoxLayout()
        centre(row, list(self.tiles.values()))
        column = vbox(row, on=self._found, margins=(0, 4, 0, 0))
        lacking = hbox(STRETCH)
        for each in sensors:
            if each.missing:
                explain = partial(self.note.setText, each.missing)
                lacking.addWidget(button(f"{each.title}: what to install", explain, "flat"))
        lacking.addStretch()
        column.addLayout(lacking)
        self.body.replaceWidget(old, self._found)
        self._found.show()
        old.hide()
        old.deleteLater()
        if self.isVisible():
            next(iter(self.tiles.values())).setFocus()

    def _tile(self, icon: str, title: str, note: str, spec: str) -> Tile:
        choose = partial(self._choose, spec)
        return Tile(icon, shortened(title, MAX_TITLE_CHARACTERS), note, choose)

    def _choose(self, spec: str) -> None:
        if spec == self.workspace.sources.spec and self.workspace.view.running:
            self.finished.emit()
        else:
            self.workspace.sources.choose(spec)

    def _go_on_if_shown(self) -> None:
        if self.isVisible():
            self.finished.emit()


class ViewStep(Step):
    onward = "Next"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace, "Get into view", "The frame is the edge of what the sensor can see."
        )
        self._hint = SteadyHint()
        self.view = SensorView(workspace)
        self.advice, self.detail = BigLabel(), PlainLabel(role="lead", wrap=True)
        self.advice.setFixedHeight(96)
        self.detail.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.detail.setMinimumHeight(96)
        self.picture = picture_switch(workspace, self)
        words = vbox(STRETCH, self.advice, self.detail)
        words.addWidget(self.picture, alignment=Qt.AlignmentFlag.AlignHCenter)
        words.addStretch()
        row = hbox((self.view, 3), (words, 2), spacing=20)
        self.body.addLayout(row, 1)
        every(REFRESH_MS, self._refresh, self)

    def _refresh(self) -> None:
        if self.isVisible():
            headline = self._headline(time.monotonic())
            self.advice.say(headline.text, headline.role)
            self.detail.setText(headline.caption)

    def _headline(self, now: float) -> Headline:
        workspace, step = self.workspace, self.workspace.view.step
        if trouble := trouble_in(workspace.situation):
            return trouble
        if step is not None:
            self._hint.note(step, workspace.needs, now)
        if step is None or step.body is None:
            return Headline("Come into view", "warning", "Face the sensor, in good light.")
        if hint := self._hint.text(now):
            return Headline(hint, "warning")
        if request := missing_hand(step):
            return Headline(
                request, "accent", "Hold it up beside your face, well inside the frame."
            )
        return Headline("✓ In view", "good", "Stretch to each side. Your hand should stay inside.")


class JobStep(Step):
    chosen = Signal(str)
    """The name of a job that the welcome goes on with."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace, "What would you like to do?", "You can add the others at any time."
        )

        def job(name: str) -> Callable[[], object]:
            return partial(self.chosen.emit, name)

        exercises, own = self._go_to_exercises, partial(self._teach, "my gesture", "movement")
        self.tiles = {
            "slides": Tile("slides", "Turn slides", "Swipe to go on and back", job(SLIDES)),
            "media": Tile("media", "Music and video", "Play, skip and set the volume", job(MEDIA)),
            "mouse": Tile("mouse", "Be the mouse", "Point and click with a hand", job(MOUSE)),
            "exercises": Tile("exercises", "Exercise", "Have each repetition counted", exercises),
            "own": Tile("own", "My own gesture", "Show it, and say what it does", own),
        }
        row = QHBoxLayout()
        centre(row, list(self.tiles.values()))
        self.body.insertStretch(0)
        self.body.addSpacing(10)
        self.body.addLayout(row)
        self.body.addStretch()

    def _go_to_exercises(self) -> None:
        if self.workspace.profile and self.workspace.profile.plan:
            self.workspace.show_page("exercises")
        else:
            self._teach("my exercise", "exercise")

    def _teach(self, name: str, kind: str) -> None:
        """The lesson and its trial are the last two steps. A name is ready, so none is typed."""
        names = chain([name], (f"{name} {number}" for number in count(2)))
        self.workspace.teach(next(n for n in names if n not in taught(self.workspace)), kind)
