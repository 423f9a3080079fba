"""Small controls for a gesture's settings."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QMenu, QSlider, QSpinBox, QWidget

from kinegest.gesture import (
    MAX_DWELL_S,
    MAX_LEAST_DEPTH,
    MAX_SENSITIVITY,
    MIN_DWELL_S,
    MIN_LEAST_DEPTH,
    MIN_SENSITIVITY,
    Gesture,
    GestureSettings,
    Limb,
    shown_name,
)
from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.widgets.controls import add_choice, menu_button
from kinegest_app.gui.widgets.text import PlainLabel

NOTCHES_PER_UNIT = 20


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def made_of(gesture: Gesture) -> str:
    takes = counted(len(gesture.takes), "take")
    if gesture.settings.ready:
        return f"Ready, and {takes}" if gesture.takes else "Ready"
    return takes if gesture.takes else "▲ takes damaged"


def titled(title: str, control: QWidget) -> QWidget:
    widget = QWidget()
    hbox((PlainLabel(title), 1), control, on=widget, margins=0)
    return widget


class LimbsButton(QObject):
    """A menu of ticks. None ticked leaves the choice to Kinegest."""

    chosen = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._settings = GestureSettings()
        self.button = menu_button("", self._fill)
        self.button.setToolTip("The gesture fires whatever the other limbs do")

    def show_settings(self, settings: GestureSettings) -> None:
        self._settings, limbs = settings, settings.limbs
        text = shown_name(limbs[0]).capitalize() if len(limbs) == 1 else f"{len(limbs)} limbs"
        self.button.setText(text if limbs else "Automatic")
        self.button.setAccessibleName(f"Limbs that count: {self.button.text()}")

    def _fill(self, menu: QMenu) -> None:
        limbs = self._settings.limbs
        add_choice(menu, "Automatic", partial(self.chosen.emit, ()), not limbs)
        menu.addSeparator()
        for limb in get_args(Limb):
            if limb.endswith("arm") or not self._settings.ready:
                toggled = tuple(
                    each for each in get_args(Limb) if (each in limbs) != (each == limb)
                )
                choose = partial(self.chosen.emit, toggled)
                add_choice(menu, shown_name(limb).capitalize(), choose, limb in limbs)


class LeastSizeBox(QSpinBox):
    def __init__(self) -> None:
        super().__init__(suffix=" %", maximum=100, singleStep=10)
        self.setSpecialValueText("Any")
        self.setKeyboardTracking(False)
        self.setAccessibleName("Least size")
        self.setToolTip("A smaller movement does not fire. 100 % is as taught.")


class LeastDepthBox(QSpinBox):
    chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__(suffix=" %", singleStep=5)
        self.setKeyboardTracking(False)
        self.setRange(round(100 * MIN_LEAST_DEPTH), round(100 * MAX_LEAST_DEPTH))
        self.setAccessibleName("Least depth")
        self.setToolTip("A shallower repetition does not count. 100 % is as taught.")
        self.valueChanged.connect(lambda percent: self.chosen.emit(percent / 100))

    def show_value(self, share: float) -> None:
        with QSignalBlocker(self):
            self.setValue(round(100 * share))


class DwellBox(QDoubleSpinBox):
    def __init__(self) -> None:
        super().__init__(suffix=" s", decimals=1, singleStep=0.2)
        self.setKeyboardTracking(False)
        self.setRange(MIN_DWELL_S, MAX_DWELL_S)
        self.setValue(GestureSettings().dwell_s)
        self.setAccessibleName("How long the pose is held before it fires")


class SensitivitySlider(QWidget):
    """`chosen` comes when the handle is let go, so that one drag is one change."""

    chosen = Signal(float)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setTracking(False)
        self.slider.setPageStep(5)
        self.slider.setRange(_notch(MIN_SENSITIVITY), _notch(MAX_SENSITIVITY))
        self.slider.setAccessibleName(title)
        self._figure = PlainLabel()
        right = Qt.AlignmentFlag.AlignRight
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 0)
        grid.setVerticalSpacing(2)
        grid.addWidget(PlainLabel(title), 0, 0)
        grid.addWidget(self._figure, 0, 1, right)
        grid.addWidget(self.slider, 1, 0, 1, 2)
        grid.addWidget(PlainLabel("Strict", "muted"), 2, 0)
        grid.addWidget(PlainLabel("Lenient", "muted"), 2, 1, right)
        self.slider.sliderMoved.connect(self._show_figure)
        self.slider.valueChanged.connect(lambda notch: self.chosen.emit(notch / NOTCHES_PER_UNIT))

    def show_value(self, sensitivity: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(_notch(sensitivity))
        self._show_figure(self.slider.value())

    def _show_figure(self, notch: int) -> None:
        self._figure.setText(f"{notch / NOTCHES_PER_UNIT:.0%}")


def _notch(sensitivity: float) -> int:
    return round(sensitivity * NOTCHES_PER_UNIT)
