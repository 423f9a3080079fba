"""A field for keys that can be typed as text or recorded by pressing them."""

import sys

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from kinegest.control.actions.chords import KEY_NAMES, MODIFIERS, Chord, show_chord, write_chord
from kinegest_app.gui.widgets.boxes import hbox

_Key, _Held = Qt.Key, Qt.KeyboardModifier
# On a Mac, Qt calls the Command key Control and the Control key Meta.
_CONTROL, _META = ("cmd", "ctrl") if sys.platform == "darwin" else ("ctrl", "cmd")
_MODIFIER_NAMES = {
    _Held.ControlModifier: _CONTROL,
    _Held.MetaModifier: _META,
    _Held.AltModifier: "alt",
    _Held.ShiftModifier: "shift",
}
_NAMES: dict[int, str] = {
    **{
        _Key[qt_name]: name
        for name in KEY_NAMES
        if (qt_name := f"Key_{name.title().replace('_', '')}") in _Key.__members__
    },
    _Key.Key_Control: _CONTROL,
    _Key.Key_Meta: _META,
    _Key.Key_Return: "enter",
    _Key.Key_Escape: "esc",
    _Key.Key_Backtab: "tab",
    _Key.Key_Print: "print_screen",
    _Key.Key_MediaPlay: "play_pause",
    _Key.Key_MediaTogglePlayPause: "play_pause",
    _Key.Key_MediaNext: "next_track",
    _Key.Key_MediaPrevious: "previous_track",
    _Key.Key_VolumeMute: "mute",
}
_HARD_TO_PRESS = (
    *("play_pause", "next_track", "previous_track", "volume_up", "volume_down", "mute"),
    *("page_down", "page_up", "alt+tab", "cmd+d", "print_screen"),
)


def chord_of(event: QKeyEvent) -> Chord | None:
    """The keys that are down, or None for one that has no name."""
    key = _NAMES.get(event.key()) or QKeySequence(event.key()).toString().lower()
    if len(key) != 1 and key not in KEY_NAMES:
        return None
    held = [name for flag, name in _MODIFIER_NAMES.items() if event.modifiers() & flag]
    # A symbol such as "?" already stands for its Shift.
    implied = "shift" if len(key) == 1 and not key.isalpha() else None
    return (*(name for name in held if name not in (key, implied)), key)


class KeyRecorder(QWidget):
    """After Record, the next chord replaces the text."""

    changed = Signal()

    def __init__(self, keys: str = "") -> None:
        super().__init__()
        self.field = QLineEdit(keys)
        self.field.setPlaceholderText("Such as ctrl+right")
        self.field.textChanged.connect(self.changed)
        self.record = QPushButton("Record")
        self.record.setCheckable(True)
        self.record.setAutoDefault(False)
        self.record.toggled.connect(self._toggled)
        self.record.installEventFilter(self)
        self._modifiers: Chord | None = None
        choose = QPushButton("More")
        choose.setProperty("role", "menu")
        choose.setAutoDefault(False)
        choose.setToolTip("Keys that your keyboard may lack, or that the desktop keeps for itself")
        menu = QMenu(choose)
        for name in _HARD_TO_PRESS:
            item = menu.addAction(show_chord((name,)))
            item.triggered.connect(lambda _=False, name=name: self.field.setText(name))
        choose.setMenu(menu)
        hbox((self.field, 1), self.record, choose, on=self, margins=0)
        self.setFocusProxy(self.field)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self.record.isChecked():
            return False
        if event.type() == QEvent.Type.FocusOut and not self.record.underMouse():
            self.record.setChecked(False)
        if not isinstance(event, QKeyEvent):
            return False
        # Taking every key here keeps Esc, Enter, Tab and shortcuts from the dialog.
        event.accept()
        if event.type() == QEvent.Type.KeyPress and (chord := chord_of(event)):
            if chord[-1] in MODIFIERS:
                self._modifiers = chord
            else:
                self._finish(chord)
        elif event.type() == QEvent.Type.KeyRelease and self._modifiers:
            self._finish(self._modifiers)
        return True

    def _finish(self, chord: Chord) -> None:
        self.field.setText(write_chord(chord))
        self.record.setChecked(False)

    def _toggled(self, recording: bool) -> None:
        self._modifiers = None
        self.record.setText("Press the keys…" if recording else "Record")
        if recording:
            self.record.setFocus()
