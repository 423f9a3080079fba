"""Notices, which float over the status bar so that they move nothing on the page."""

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from kinegest.session.reports import Level, Notice
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.text import PlainLabel, shortened
from kinegest_app.gui.workspace import Workspace

MAX_BANNERS = 3
LEFT_PX = 180
"""The state of the source stays in view."""
GAP_PX = 4
MAX_CHARACTERS = 600
LIFE_MS = {Level.INFO: 8_000, Level.WARNING: 30_000}
"""An error stays until it is dismissed."""
MARKS = {
    Level.WARNING: ("▲ Note", "warning"),
    Level.ERROR: ("✕ Error", "danger"),
}


class Banner(QFrame):
    dismissed = Signal(object)

    def __init__(self, notice: Notice, parent: QWidget) -> None:
        super().__init__(parent)
        self.notice = notice
        self.setProperty("level", notice.level.value)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 1, 8, 1)
        row.setSpacing(10)
        if notice.level is not Level.INFO:
            row.addWidget(PlainLabel(*MARKS[notice.level]))
        row.addWidget(PlainLabel(shortened(notice.text, MAX_CHARACTERS), wrap=True), 1)
        if notice.action is not None:
            row.addWidget(button(notice.action[0], self._act, "flat"))
        row.addWidget(button("Close", self._dismiss, "flat"))
        if notice.level in LIFE_MS:
            QTimer.singleShot(LIFE_MS[notice.level], self, self._dismiss)

    def _act(self) -> None:
        assert self.notice.action is not None
        self._dismiss()
        self.notice.action[1]()

    def _dismiss(self) -> None:
        self.dismissed.emit(self)


class Banners(QObject):
    """`shown` is oldest first, and lowest. A notice replaces its repeat, and news replaces news."""

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self.shown: list[Banner] = []
        self._window = window
        window.installEventFilter(self)
        workspace.noticed.connect(self._add)
        # An "Undo" would now take back some other change.
        workspace.profile_changed.connect(self._drop_news)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Leave):
            self._stack_up()
        return False

    def _add(self, notice: Notice) -> None:
        if notice.level is Level.INFO:
            self._drop_news()
        for banner in [each for each in self.shown if each.notice.text == notice.text]:
            self._remove(banner)
        if len(self.shown) == MAX_BANNERS:
            self._remove(min(self.shown, key=lambda each: list(Level).index(each.notice.level)))
        banner = Banner(notice, self._window)
        banner.dismissed.connect(self._remove)
        self.shown.append(banner)
        banner.installEventFilter(self)
        self._stack_up()
        banner.show()

    def _stack_up(self) -> None:
        """A banner that is under the pointer stays where it is, even above a gap."""
        width, bottom = self._window.width() - LEFT_PX - GAP_PX, self._window.height()
        for banner in self.shown:
            if not banner.underMouse():
                height = banner.heightForWidth(width)
                banner.setGeometry(LEFT_PX, bottom - height - GAP_PX, width, height)
            bottom = min(bottom, banner.y())

    def _drop_news(self) -> None:
        for banner in [each for each in self.shown if each.notice.level is Level.INFO]:
            self._remove(banner)

    def _remove(self, banner: Banner) -> None:
        if banner in self.shown:
            self.shown.remove(banner)
            banner.hide()
            banner.deleteLater()
            self._stack_up()
