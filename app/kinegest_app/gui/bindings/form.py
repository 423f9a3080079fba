"""A form made from a struct's settings, so that a new action needs no window code."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, get_args

import msgspec
from msgspec import inspect
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from kinegest.control.actions.details import Detail
from kinegest.settings import Setting
from kinegest_app.gui.bindings.key_recorder import KeyRecorder
from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.widgets.text import PlainLabel, plain_tooltip

LABEL_WIDTH = 104
Field = tuple[QWidget, Callable[[], object]]
"""A widget and the function that reads it."""


def form_layout(parent: QWidget | None = None) -> QFormLayout:
    layout = QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


def add_row(layout: QFormLayout, title: str, widget: QWidget) -> None:
    """Labels have one width, so that forms line up under each other."""
    label = PlainLabel(title)
    label.setMinimumWidth(LABEL_WIDTH)
    widget.setAccessibleName(title)
    layout.addRow(label, widget)


def _beside(widget: QWidget, setting: Setting) -> QWidget:
    """A narrow field with its description next to it."""
    row = QWidget()
    hbox(widget, (PlainLabel(setting.description, "muted"), 1), on=row, margins=0)
    return row


class SettingsForm(QWidget):
    changed = Signal()

    def __init__(self, settings: Iterable[Setting], values: Mapping[str, object]) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self._readers: dict[str, Callable[[], object]] = {}
        self._settings = list(settings)
        self._given = values
        layout = form_layout(self)
        for setting in self._settings:
            value = values.get(setting.name, setting.default)
            widget, read = self._field(setting, None if value is msgspec.NODEFAULT else value)
            widget.setToolTip(plain_tooltip(setting.description))
            shown = _beside(widget, setting) if isinstance(widget, QAbstractSpinBox) else widget
            for named in (widget, widget.focusProxy() or widget):
                named.setAccessibleName(setting.title)
            add_row(layout, "" if isinstance(widget, QCheckBox) else setting.title, shown)
            if setting.default is msgspec.NODEFAULT or isinstance(widget, QCheckBox):
                add_row(layout, "", PlainLabel(setting.description, "muted", wrap=True))
            self.fields[setting.name], self._readers[setting.name] = widget, read
        self._as_first_shown = {name: read() for name, read in self._readers.items()}

    def values(self) -> dict[str, object]:
        """What is filled in. An untouched field keeps its value, even one it cannot show."""
        values = {}
        for name, read in self._readers.items():
            if name in self._given and read() == self._as_first_shown[name]:
                values[name] = self._given[name]
            elif read() not in ("", []):
                values[name] = read()
        return values

    def _field(self, setting: Setting, value: Any) -> Field:
        if setting.name in ("keys", "opposite", "hold"):
            recorder = KeyRecorder(value or "")
            recorder.changed.connect(self.changed)
            return recorder, recorder.field.text
        if setting.name == "details":
            return self._ticks(get_args(Detail), value)
        hint = "" if setting.default is msgspec.NODEFAULT else setting.description
        match setting.kind:
            case inspect.LiteralType():
                choice = QComboBox()
                choice.addItems(get_args(get_args(setting.annotation)[0]))
                choice.setCurrentText(value or "")
                choice.currentIndexChanged.connect(self.changed)
                return choice, choice.currentText
            case inspect.BoolType():
                box = QCheckBox(setting.title)
                box.setChecked(value)
                box.toggled.connect(self.changed)
                return box, box.isChecked
            case inspect.IntType() | inspect.FloatType():
                return self._number(setting.kind, value)
            case inspect.TupleType(item_types=(kind, _)):
                return self._pair(setting, kind, value)
            case inspect.VarTupleType(item_type=item_type):
                return self._lines(value or (), hint, isinstance(item_type, inspect.UnionType))
        line = QLineEdit(value or "")
        line.setPlaceholderText(hint)
        line.textChanged.connect(self.changed)
        return line, line.text

    def _number(self, kind: Any, value: Any) -> Field:
        spin: Any = QSpinBox()
        if isinstance(kind, inspect.FloatType):
            spin = QDoubleSpinBox(suffix=" s", singleStep=0.1)
            spin.setSpecialValueText("" if kind.ge else "off")
        spin.setRange(kind.ge, kind.le)
        spin.setValue(value)
        spin.setFixedWidth(130)
        spin.valueChanged.connect(self.changed)
        return spin, spin.value

    def _ticks(self, words: Iterable[str], ticked: Iterable[str]) -> Field:
        row = QWidget()
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        boxes = {word: QCheckBox(word) for word in words}
        for word, box in boxes.items():
            box.setChecked(word in ticked)
            box.setAccessibleName(f"Pass on {word}")
            box.toggled.connect(self.changed)
            layout.addWidget(box)
        return row, lambda: [word for word, box in boxes.items() if box.isChecked()]

    def _pair(self, setting: Setting, kind: Any, values: tuple[float, float]) -> Field:
        row = QWidget()
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        spins: list[Any] = []
        for end, value in zip(("from", "to"), values, strict=True):
            spin: Any = QSpinBox()
            if isinstance(kind, inspect.FloatType):
                spin = QDoubleSpinBox(singleStep=0.05 if kind.le == 1 else 1)
            spin.setRange(kind.ge, kind.le)
            spin.setValue(value)
            spin.setFixedWidth(96)
            spin.setAccessibleName(f"{setting.title}, {end}")
            spin.valueChanged.connect(self.changed)
            layout.addWidget(spin)
            spins.append(spin)
        layout.addWidget(PlainLabel(setting.description, "muted"), 1)
        return row, lambda: tuple(spin.value() for spin in spins)

    def _lines(self, values: Iterable[object], hint: str, typed: bool) -> Field:
        text = QPlainTextEdit(to_lines(values, typed=typed))
        text.setPlaceholderText(f"One on each line. {hint}")
        text.setTabChangesFocus(True)
        text.setFixedHeight(54)
        text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        text.textChanged.connect(self.changed)
        return text, lambda: from_lines(text.toPlainText(), typed=typed)


def to_lines(values: Iterable[object], *, typed: bool) -> str:
    """With `typed`, text that would be read as a number is put in quotes."""
    return "\n".join(
        str(value)
        if not typed or (isinstance(value, str) and from_lines(value, typed=True) == [value])
        else json.dumps(value, ensure_ascii=False)
        for value in values
    )


def from_lines(text: str, *, typed: bool) -> list[object]:
    """With `typed`, a line may be a number, true, false or text in quotes."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    return [_value(line) if typed else line for line in lines]


def _value(line: str) -> object:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(line), str | int | float):
            return value
    return line
