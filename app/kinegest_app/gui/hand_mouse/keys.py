"""A keyboard on the screen, in the user's layout, so that the hand alone can type and copy."""

import logging
import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.chords import Chord
from kinegest.control.actions.desktop import open_key_sender
from kinegest.control.actions.desktop.base import KeySender
from kinegest.control.actions.desktop.layout import Key, accent_of, read_layout, with_accent
from kinegest_app.gui.hand_mouse.panel import GAP_PX, Panel
from kinegest_app.gui.widgets.text import menu_text

KEY_PX = 54, 46
LAYOUT_EVERY_MS = 2000
"""How often the layout is read again, since the user may switch it."""
SYSTEM_KEY = {"win32": "Win", "darwin": "Cmd"}.get(sys.platform, "Super")
FIRST_COLUMNS = 0, 1, 1, 1
"""Where each row of the layout's own keys starts."""
NAMED = {
    # The key's name, and its row, column and width.
    "Erase": ("backspace", 0, 13, 1),
    "Tab": ("tab", 1, 0, 1),
    "Esc": ("esc", 2, 0, 1),
    "Enter": ("enter", 2, 12, 2),
    "↑": ("up", 3, 12, 1),
    "Delete": ("delete", 3, 13, 1),
    "Space": ("space", 4, 3, 5),
    "Home": ("home", 4, 9, 1),
    "End": ("end", 4, 10, 1),
    "←": ("left", 4, 11, 1),
    "↓": ("down", 4, 12, 1),
    "→": ("right", 4, 13, 1),
}
MODIFIERS = {
    "Ctrl": ("ctrl", 4, 0),
    "Alt": ("alt", 4, 2),
    SYSTEM_KEY: ("cmd", 4, 1),
    "Shift": ("shift", 3, 0),
    "AltGr": ("alt_gr", 4, 8),
}

log = logging.getLogger("kinegest.window")


class KeysPanel(Panel):
    """It types where the keyboard would, in Kinegest too. A modifier counts for the next key.

    It never presses the chord that `disarm_chord` gives, which would stop the hand's pointer.
    """

    def __init__(self, disarm_chord: Callable[[], Chord]) -> None:
        super().__init__("Keys")
        self._disarm_chord = disarm_chord
        self._typing: dict[tuple[int, int], QPushButton] = {}
        self._layout: list[list[Key]] = []
        self._accent = ""
        self._sender: KeySender | None = None
        self._modifiers: dict[str, QPushButton] = {}
        for text, (name, row, column, width) in NAMED.items():
            self._place(text, partial(self._press_named, name), row, column, width)
        for text, (name, row, column) in MODIFIERS.items():
            self._modifiers[name] = self._place(text, partial(self._toggled, name), row, column)
            self._modifiers[name].setCheckable(True)
        self._watch = QTimer(self, interval=LAYOUT_EVERY_MS)
        self._watch.timeout.connect(self._read_layout)

    def show_in(self, room: QRect, at_top: bool) -> None:
        self.show()
        top = room.top() if at_top else room.bottom() + 1 - self.height()
        self.move(room.center().x() - self.width() // 2, top)

    def showEvent(self, event: QShowEvent) -> None:
        self._read_layout()
        self._watch.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._watch.stop()
        if self._sender is not None:
            self._sender.close()
            self._sender = None
        self._release_modifiers()

    def _place(
        self, text: str, on_click: Callable[[], object], row: int, column: int, width: int = 1
    ) -> QPushButton:
        key = self.add(text, on_click, width * (KEY_PX[0] + GAP_PX) - GAP_PX, KEY_PX[1])
        self.grid.addWidget(key, row, column, 1, width)
        return key

    def _read_layout(self) -> None:
        self._layout = read_layout()
        for row, keys in enumerate(self._layout):
            for index in range(len(keys)):
                if (row, index) not in self._typing:
                    press = partial(self._press_typing, row, index)
                    key = self._place(f"{row} {index}", press, row, FIRST_COLUMNS[row] + index)
                    self._typing[row, index] = key
                    key.show()
        self._label()

    @property
    def _held(self) -> list[str]:
        return [name for name, key in self._modifiers.items() if key.isChecked()]

    def _character(self, row: int, index: int) -> str:
        held = self._held
        return self._layout[row][index][("shift" in held) + 2 * ("alt_gr" in held)]

    def _label(self) -> None:
        for place, key in self._typing.items():
            key.setText(menu_text(accent_of(self._character(*place))))

    def _toggled(self, name: str) -> None:
        # Pressed a second time, the system key is meant by itself, as for the Start menu.
        if name == "cmd" and not self._held:
            self._send_chord(("cmd",))
        self._label()

    def _press_named(self, name: str) -> None:
        if name == "space" and self._accent:
            self._type(" ")
        else:
            self._accent = ""
            self._send_chord((*self._held, name))
        self._release_modifiers()

    def _press_typing(self, row: int, index: int) -> None:
        character, held = self._character(row, index), self._held
        if not {"shift", "alt_gr"}.issuperset(held):
            self._send_chord((*held, accent_of(self._layout[row][index].plain)))
        elif accent_of(character) != character and not self._accent:
            self._accent = character
        else:
            self._type(accent_of(character))
        self._release_modifiers()

    def _release_modifiers(self) -> None:
        for key in self._modifiers.values():
            key.setChecked(False)
        self._label()

    def _type(self, character: str) -> None:
        text, self._accent = with_accent(self._accent, character) if self._accent else character, ""
        if not set(self._disarm_chord()) <= {*self._held, *text.lower()}:
            self._send((), text)

    def _send_chord(self, keys: Chord) -> None:
        chord = tuple(key for key in keys if key not in ("", "alt_gr"))
        if not set(self._disarm_chord()) <= set(chord):
            self._send(chord)

    def _send(self, chord: Chord, text: str = "") -> None:
        """Not through `keyboard`, which keeps the keys of gestures out of Kinegest's own window."""
        try:
            # It stays open, as closing takes back a borrowed key before a slow program has read it.
            sender = self._sender = self._sender or open_key_sender()
            for character in text:
                sender.type(character)
            codes = list(dict.fromkeys(code for key in chord for code in sender.codes(key)))
            try:
                for code in codes:
                    sender.send(code, True)
            finally:
                for code in reversed(codes):
                    sender.send(code, False)
        except ActionError as error:
            log.warning("%s", error)
