"""Pictures of takes in a row."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHBoxLayout, QWidget

from kinegest.skeleton import Take
from kinegest_app.gui.widgets.thumbnail import TrailThumbnail

MAX_SHOWN = 3


class TrailRow(QWidget):
    """The latest few takes, then an empty place for each that is still to come."""

    def __init__(self, size_px: int) -> None:
        super().__init__()
        self._shown: list[Take | None] = []
        self._thumbnails = [TrailThumbnail(size=size_px) for _ in range(MAX_SHOWN)]
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for thumbnail in self._thumbnails:
            row.addWidget(thumbnail)
            thumbnail.hide()
        row.addStretch()
        self.setMinimumHeight(size_px)

    def show_takes(self, takes: Sequence[Take], n_places: int = 0) -> None:
        shown = [*takes[-MAX_SHOWN:], *[None] * (n_places - len(takes))][:MAX_SHOWN]
        if shown != self._shown:
            self._shown = shown
            for index, thumbnail in enumerate(self._thumbnails):
                thumbnail.setVisible(index < len(shown))
                thumbnail.set_take(shown[index] if index < len(shown) else None)
