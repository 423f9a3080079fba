"""The takes of the selected gesture: one plays in 3D, and can be trimmed or deleted."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QListView, QSlider, QWidget

from kinegest.gesture import shown_name
from kinegest.skeleton import Take
from kinegest.teaching.playback import first_example
from kinegest_app.gui.library.pictures import Picture, PictureList
from kinegest_app.gui.library.selection import Selection
from kinegest_app.gui.widgets.boxes import fill, hbox
from kinegest_app.gui.widgets.controls import Card, ask_name, button
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel

ORDINARY = "Ordinary movement"
ABOUT_READY = (
    "A ready gesture needs no takes. The figure is a synthetic example. "
    "Add takes if it misses your way of making it."
)
TAKE_PX = 56


class TakePanel(Card):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._playing: Take | None = None
        self.title = ElidedLabel(role="title")
        self.rename = button("Rename", self._ask_name)
        self.delete_gesture = button("Delete", selection.delete_gesture, "danger")
        self.view = SkeletonView()
        self.view.setMinimumHeight(100)
        self.takes = PictureList(TAKE_PX)
        self.first, self.last = (QSlider(Qt.Orientation.Horizontal) for _ in range(2))
        self.trim = button("Trim", lambda: selection.trim(self.first.value(), self.last.value()))
        self.add_takes = button("Add takes", self._add_takes)
        self.delete_take = button("", selection.delete_take, "danger")
        self.about_ready = PlainLabel(ABOUT_READY, "muted", wrap=True)
        self._trimmer = QWidget()
        self._lay_out()
        self.takes.currentRowChanged.connect(lambda index: selection.select(selection.row, index))
        self.first.valueChanged.connect(self._move_first)
        self.last.valueChanged.connect(self._move_last)
        for slider in (self.first, self.last):
            slider.sliderReleased.connect(self._play_kept_part)

    def refresh(self) -> None:
        selection, take = self._selection, self._selection.take
        gesture, writable = selection.gesture, not selection.workspace.read_only
        is_example = take is None and gesture is not None and bool(gesture.settings.ready)
        take = first_example(gesture) if gesture and is_example else take
        self.title.setText(ORDINARY if gesture is None else shown_name(gesture.name))
        self.delete_take.setText("Delete recording" if gesture is None else "Delete take")
        self.delete_take.setEnabled(writable and selection.take is not None)
        for control in (self.rename, self.delete_gesture, self.add_takes):
            control.setVisible(gesture is not None)
            control.setEnabled(writable and gesture is not None)
        self._trimmer.setEnabled(writable)
        self.takes.setVisible(not is_example)
        self.delete_take.setVisible(not is_example)
        self._trimmer.setVisible(gesture is not None and not is_example)
        self.about_ready.setVisible(is_example)
        pictures = [Picture(each, f"{np.ptp(each.clock):.1f} s") for each in selection.takes]
        self.takes.show_pictures(pictures, selection.index)
        if take is not self._playing:
            self._playing = take
            self._reset_sliders(0 if take is None else len(take) - 1)
            self._play_kept_part()

    def _reset_sliders(self, end: int) -> None:
        for slider, value in ((self.first, 0), (self.last, end)):
            with QSignalBlocker(slider):
                slider.setMaximum(end)
                slider.setValue(value)
        self.trim.setEnabled(False)

    def _move_first(self, frame: int) -> None:
        self.last.setValue(max(self.last.value(), frame))
        self._preview(self.first, 0)

    def _move_last(self, frame: int) -> None:
        self.first.setValue(min(self.first.value(), frame))
        self._preview(self.last, -1)

    def _preview(self, moved: QSlider, frame: int) -> None:
        kept = self._kept_part()
        self.trim.setEnabled(1 < len(kept) <= self.last.maximum())
        if moved.isSliderDown():
            self.view.show_take(kept, frame)
        else:
            self.view.play(kept)

    def _kept_part(self) -> Take:
        assert self._playing is not None
        return self._playing[self.first.value() : self.last.value() + 1]

    def _play_kept_part(self) -> None:
        if self._playing is None:
            self.view.clear()
        else:
            self.view.play(self._kept_part())

    def _ask_name(self) -> None:
        prompt = "A new name. Its bindings follow it."
        if name := ask_name(self, "Rename the gesture", prompt, self._selection.name):
            self._selection.rename(name)

    def _add_takes(self) -> None:
        self._selection.workspace.teach(self._selection.name)

    def _lay_out(self) -> None:
        self.takes.setViewMode(QListView.ViewMode.IconMode)
        self.takes.setMovement(QListView.Movement.Static)
        self.takes.setWrapping(False)
        self.takes.setFixedHeight(TAKE_PX + 44)
        self.takes.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.takes.setAccessibleName("Takes")
        grid = QGridLayout(self._trimmer)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(12)
        for row, (text, slider) in enumerate((("Start", self.first), ("End", self.last))):
            slider.setAccessibleName(text)
            grid.addWidget(PlainLabel(text, "muted"), row, 0)
            grid.addWidget(slider, row, 1)
        grid.addWidget(self.trim, 0, 2, 2, 1)
        buttons = QGridLayout()
        top = hbox((self.title, 1), self.rename, self.delete_gesture)
        buttons.addWidget(self.add_takes, 0, 0)
        buttons.addWidget(self.delete_take, 1, 0)
        strip = hbox((self.takes, 1), (self.about_ready, 1), buttons)
        fill(self.body, top, (self.view, 1), self._trimmer, strip)
