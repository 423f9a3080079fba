"""A list whose items are pictures of takes."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from kinegest.skeleton import Take
from kinegest_app.gui.widgets.thumbnail import trail_pixmap


class Picture(NamedTuple):
    take: Take | None
    caption: str


class PictureList(QListWidget):
    """Each trail is drawn once for a theme, however often the list is shown again."""

    def __init__(self, size_px: int) -> None:
        super().__init__()
        self._pictures: Sequence[Picture] = ()
        self._icons: dict[Take | None, QIcon] = {}
        self.setIconSize(QSize(size_px, size_px))
        self.setTextElideMode(Qt.TextElideMode.ElideRight)

    def show_pictures(self, pictures: Sequence[Picture], current: int) -> None:
        with QSignalBlocker(self):
            if pictures != self._pictures:
                self._pictures = pictures
                self._icons = {
                    take: self._icons.get(take) or self._icon(take) for take, _ in pictures
                }
                self.clear()
                for take, caption in pictures:
                    self.addItem(QListWidgetItem(self._icons[take], caption))
            self.setCurrentRow(current)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.count():
            self._icons = {take: self._icon(take) for take in self._icons}
            for row, (take, _) in enumerate(self._pictures):
                self.item(row).setIcon(self._icons[take])

    def _icon(self, take: Take | None) -> QIcon:
        icon = QIcon()
        if take is not None:
            pixmap = trail_pixmap(take, self.iconSize().width())
            for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
                icon.addPixmap(pixmap, mode)
        return icon
