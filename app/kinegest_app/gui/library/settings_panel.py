"""How the selected gesture is matched."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from kinegest_app.gui.library.fields import (
    DwellBox,
    LeastDepthBox,
    LeastSizeBox,
    LimbsButton,
    SensitivitySlider,
    titled,
)
from kinegest_app.gui.library.selection import Selection
from kinegest_app.gui.widgets.controls import Card
from kinegest_app.gui.widgets.text import PlainLabel

ABOUT_ORDINARY = (
    "These come from rehearsals and from “that was nothing”. "
    "Kinegest learns not to fire on them, nor on what is much like them."
)


class SettingsPanel(Card):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self.on = QCheckBox("Switched on")
        self.exercise = QCheckBox("An exercise")
        self.exercise.setToolTip("It counts once you have gone out and come back, at any pace")
        self.either_hand = QCheckBox("Either hand")
        self.either_hand.setToolTip("The same path made with the other hand counts too")
        self.start_anywhere = QCheckBox("Start anywhere")
        self.start_anywhere.setToolTip("A closed figure, such as a circle, may begin at any point")
        self.follows = QCheckBox("Follows the body")
        self.follows.setToolTip("Otherwise the dial keeps its setting when you let go")
        self.dwell = DwellBox()
        self.sensitivity = SensitivitySlider("Sensitivity")
        self._heading = PlainLabel(role="heading")
        self._about = PlainLabel(ABOUT_ORDINARY, "muted", wrap=True)
        self.limbs, self.least_size = LimbsButton(self), LeastSizeBox()
        self._dwell_row = titled("Hold for", self.dwell)
        self._limbs_row = titled("Limbs", self.limbs.button)
        self._size_row = titled("Least size", self.least_size)
        self.least_depth = LeastDepthBox()
        self._depth_row = titled("Least depth", self.least_depth)
        self._controls = QWidget()
        column = QVBoxLayout(self._controls)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(8)
        for box in (self.on, self.exercise, self.either_hand, self.start_anywhere, self.follows):
            column.addWidget(box)
        for row in (self._dwell_row, self._limbs_row, self._size_row, self._depth_row):
            column.addWidget(row)
        column.addWidget(self.sensitivity)
        for part in (self._heading, self._about, self._controls):
            self.body.addWidget(part)
        self.on.clicked.connect(selection.switch)
        self.either_hand.toggled.connect(partial(selection.configure, "either_hand"))
        self.start_anywhere.toggled.connect(partial(selection.configure, "start_anywhere"))
        self.exercise.clicked.connect(partial(selection.configure, "exercise"))
        self.least_depth.chosen.connect(partial(selection.configure, "least_depth"))
        self.follows.clicked.connect(partial(selection.configure, "follows"))
        self.dwell.valueChanged.connect(partial(selection.configure, "dwell_s"))
        self.limbs.chosen.connect(partial(selection.configure, "limbs"))
        self.least_size.valueChanged.connect(
            lambda size: selection.configure("least_size", size / 100)
        )
        self.sensitivity.chosen.connect(partial(selection.configure, "sensitivity"))

    def refresh(self) -> None:
        gesture = self._selection.gesture
        self._heading.setText("What must not fire" if gesture is None else "This gesture")
        self._about.setVisible(gesture is None)
        self._controls.setVisible(gesture is not None)
        self._controls.setEnabled(not self._selection.workspace.read_only)
        if gesture is None:
            return
        settings = gesture.settings
        self.start_anywhere.setVisible(settings.kind == "movement" and not settings.ready)
        self._size_row.setVisible(settings.kind == "movement")
        self.exercise.setVisible(not (settings.pose or settings.dial or settings.ready))
        self.exercise.setChecked(settings.exercise)
        self._depth_row.setVisible(settings.exercise)
        self.least_depth.show_value(settings.least_depth)
        self.either_hand.setText("Either side" if settings.exercise else "Either hand")
        self._limbs_row.setVisible(not settings.dial)
        self.limbs.show_settings(settings)
        self.either_hand.setVisible(not settings.dial)
        self.sensitivity.setVisible(not settings.dial)
        self.follows.setVisible(settings.dial)
        self.follows.setChecked(settings.follows)
        self._dwell_row.setVisible(settings.pose)
        self.on.setChecked(self._selection.is_on(gesture))
        self.sensitivity.show_value(settings.sensitivity)
        with (
            QSignalBlocker(self.either_hand),
            QSignalBlocker(self.start_anywhere),
            QSignalBlocker(self.dwell),
            QSignalBlocker(self.least_size),
        ):
            self.either_hand.setChecked(settings.either_hand)
            self.start_anywhere.setChecked(settings.start_anywhere)
            self.dwell.setValue(settings.dwell_s)
            self.least_size.setValue(round(100 * settings.least_size))
