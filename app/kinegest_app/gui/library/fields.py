"""Small controls for a gesture's settings."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QSlider, QWidget

from kinegest.gesture import (
    MAX_DWELL_S,
    MAX_SENSITIVITY,
    MIN_DWELL_S,
    MIN_SENSITIVITY,
    GestureSettings,
)
from kinegest_app.gui.widgets.text import PlainLabel

NOTCHES_PER_UNIT = 20


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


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
