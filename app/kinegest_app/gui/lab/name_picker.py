"""Naming a movement: pick a known gesture, or type a new one."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from kinegest.gesture import meant_by, shown_name
from kinegest.limits import MAX_NAME_LENGTH
from kinegest.profile import Profile
from kinegest_app.gui.widgets.boxes import hbox, vbox
from kinegest_app.gui.widgets.controls import button


class NamePicker(QWidget):
    picked = Signal(object)
    """A name, or None for no gesture."""

    def __init__(self, verb: str) -> None:
        super().__init__()
        self._known: list[str] = []
        self.entry = QLineEdit(placeholderText="Type a name", maxLength=MAX_NAME_LENGTH)
        self.entry.setAccessibleName("Gesture's name")
        self.entry.returnPressed.connect(self._pick_typed)
        self.entry.textEdited.connect(self._narrow)
        self.names = QListWidget(sortingEnabled=True)
        self.names.setAccessibleName("Known gestures")
        self.names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.names.setMinimumHeight(40)
        self.names.currentItemChanged.connect(self._copy)
        self.names.itemClicked.connect(self._copy)
        self.names.itemActivated.connect(lambda item: self._pick(item.text()))
        self.name_button = button(verb, self._pick_typed, "primary")
        self.none_button = button("No gesture", lambda: self.picked.emit(None))
        self.entry.textChanged.connect(lambda text: self.name_button.setEnabled(bool(text.strip())))
        self.name_button.setEnabled(False)
        self.setFocusProxy(self.entry)
        row = hbox((self.name_button, 1), (self.none_button, 1))
        vbox(self.entry, row, (self.names, 1), on=self, margins=0)

    def offer(self, names: Iterable[str], profile: Profile | None, guess: str | None) -> None:
        """List these names and the profile's movements, and fill in the guess."""
        taught = (
            each.name
            for each in (profile.gestures if profile else ())
            if each.settings.kind == "movement"
        )
        self.names.clear()
        self._known = sorted({*names, *taught})
        self.names.addItems([shown_name(name) for name in self._known])
        self.entry.setText(shown_name(guess or ""))
        self.entry.selectAll()

    def _pick_typed(self) -> None:
        if name := self.entry.text().strip():
            self._pick(name)

    def _pick(self, text: str) -> None:
        self.picked.emit(meant_by(text, self._known))

    def _copy(self, item: QListWidgetItem | None) -> None:
        if item is not None and self.names.hasFocus():
            self.entry.setText(item.text())

    def _narrow(self, text: str) -> None:
        for row in range(self.names.count()):
            item = self.names.item(row)
            item.setHidden(shown_name(text).strip().casefold() not in item.text().casefold())
