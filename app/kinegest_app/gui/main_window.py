"""The window: a top bar, one page at a time, notices and a status bar."""

import importlib
from functools import partial

from PySide6.QtCore import QByteArray, QEvent, Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from kinegest.control.actions.desktop.front_window import TITLE_ENDING
from kinegest_app.gui.hand_mouse.overlay import HandMouse
from kinegest_app.gui.hand_mouse.way_back import WayBack
from kinegest_app.gui.icons import app_icon
from kinegest_app.gui.shell.banners import Banners
from kinegest_app.gui.shell.cautions import Cautions
from kinegest_app.gui.shell.status_bar import StatusBar
from kinegest_app.gui.shell.top_bar import TopBar
from kinegest_app.gui.stray_keys import StrayKeys
from kinegest_app.gui.widgets.scroller import Scroller
from kinegest_app.gui.widgets.tab_order import move_focus
from kinegest_app.gui.workspace import Workspace

PAGES = {
    "live": ("Live", "LivePage"),
    "teaching": ("Teach", "TeachingPage"),
    "library": ("Gestures", "LibraryPage"),
    "exercises": ("Exercises", "ExercisesPage"),
    "bindings": ("Bindings", "BindingsPage"),
    "lab": ("Lab", "LabPage"),
}
"""The title and the class of the page in each sub-package that has a tab."""
WELCOME = "welcome"
"""The page that has none, and takes the top bar's room too."""
USUAL_SIZE = 1280, 820
LEAST_SIZE = 800, 360


class MainWindow(QMainWindow):
    """Closing it closes the workspace."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._stray_keys = StrayKeys(self)
        self._pages: dict[str, QWidget] = {}
        self._scrollers: dict[str, Scroller] = {}
        self._stack = QStackedWidget()
        self.banners = Banners(workspace, self)
        Cautions(workspace)
        self.hand_mouse, self.way_back = HandMouse(workspace), WayBack(workspace)
        workspace.closing.connect(self.hand_mouse.close)
        self.setCentralWidget(self._stack)
        self.setWindowIcon(app_icon())
        self.top_bar = TopBar(workspace, [title for title, _ in PAGES.values()], self)
        self.setMenuWidget(self.top_bar)
        self.status_bar = StatusBar(workspace)
        self.setStatusBar(self.status_bar)
        self.top_bar.tabs.currentChanged.connect(self._show_tab)
        workspace.page_requested.connect(self.show_page)
        workspace.binding_requested.connect(self._edit_binding)
        workspace.source_changed.connect(self._retitle)
        for number, name in enumerate(PAGES, start=1):
            self.top_bar.add_shortcut(f"Ctrl+{number}", partial(self.show_page, name))
        self.show_page("live")
        self._stack.setFocus()
        self._retitle()
        self.setMinimumSize(*LEAST_SIZE)
        self._restore_geometry()

    def page(self, name: str) -> QWidget:
        """Pages are built when first needed, which keeps the start quick."""
        if name not in self._pages:
            QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
            try:
                module = importlib.import_module(f"{__package__}.{name}.page")
                page_class = "WelcomePage" if name == WELCOME else PAGES[name][1]
                self._pages[name] = getattr(module, page_class)(self.workspace)
            finally:
                QGuiApplication.restoreOverrideCursor()
            self._scrollers[name] = Scroller(self._pages[name])
            self._stack.addWidget(self._scrollers[name])
        return self._pages[name]

    def show_page(self, name: str) -> None:
        self.page(name)
        if self.top_bar.isHidden():
            # From the welcome, Qt would give it to Record, where a presenter's Space would land.
            self._stack.setFocus()
        self._stack.setCurrentWidget(self._scrollers[name])
        self.top_bar.setVisible(name != WELCOME)
        if name != WELCOME:
            self.top_bar.tabs.setCurrentIndex(list(PAGES).index(name))

    def focusNextPrevChild(self, forward: bool) -> bool:
        # Rows and pages come and go, and Qt would put each new control last.
        move_focus(self, forward)
        return True

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            # A camera's tracker may rest while nobody looks and nothing is bound.
            self.workspace.watched = event.type() == QEvent.Type.Show
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.way_back.may_quit(self):
            event.ignore()
            return
        self.workspace.preferences.set("geometry", bytes(self.saveGeometry().data()).hex())
        self.workspace.close()
        event.accept()

    def _show_tab(self, index: int) -> None:
        self.show_page(list(PAGES)[index])

    def _edit_binding(self, gesture: str) -> None:
        from kinegest_app.gui.bindings.page import BindingsPage

        self.show_page("bindings")
        page = self.page("bindings")
        assert isinstance(page, BindingsPage)
        page.bind(gesture)

    def _retitle(self) -> None:
        self.setWindowTitle(self.workspace.sources.title + TITLE_ENDING)

    def _restore_geometry(self) -> None:
        saved = self.workspace.preferences.get("geometry", "")
        if not self.restoreGeometry(QByteArray.fromHex(saved.encode())):
            room = self.screen().availableSize() * 0.95
            self.resize(min(USUAL_SIZE[0], room.width()), min(USUAL_SIZE[1], room.height()))
