"""The tabs, the menus and the Armed switch."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QSizePolicy, QTabBar, QWidget

from kinegest_app.gui.bindings.switch import ArmedSwitch
from kinegest_app.gui.icons import app_icon
from kinegest_app.gui.shell.profile_menu import ProfileMenu
from kinegest_app.gui.shell.source_menu import SourceMenu
from kinegest_app.gui.theme import THEMES, apply_theme
from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.widgets.controls import add_choice, menu_button, show_message
from kinegest_app.gui.workspace import Workspace

SHORTCUTS = """\
Ctrl+1 to Ctrl+6\tGo to a page
Ctrl+T\t\tTeach a gesture
Ctrl+O\t\tReplay a recording
Ctrl+R\t\tMake a recording, or stop
Ctrl+P\t\tPause or play a replay
Ctrl+Z\t\tUndo
Ctrl+Y\t\tRedo
Ctrl+Shift+A\tArm or disarm
F1\t\tManual
F11\t\tFull screen
Ctrl+Q\t\tQuit"""


class TopBar(QFrame):
    def __init__(self, workspace: Workspace, titles: Sequence[str], window: QWidget) -> None:
        super().__init__(window)
        self.setProperty("role", "bar")
        self._workspace = workspace
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Pages")
        for title in titles:
            self.tabs.addTab(title)
        self.source_menu = SourceMenu(workspace, self)
        self.profile_menu = ProfileMenu(workspace, self)
        self.more = menu_button("☰", self._fill_more, "normal")
        self.more.setAccessibleName("More")
        self.more.setToolTip("The welcome, the manual, theme, full screen and shortcuts")
        self.armed_switch = ArmedSwitch(workspace)
        # Long names give way before the tabs do.
        self.tabs.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        for named in (self.source_menu.button, self.profile_menu.button):
            named.setMinimumWidth(80)
        logo = QLabel(pixmap=app_icon().pixmap(26))
        layout = hbox(logo, on=self, spacing=6, margins=(14, 0, 12, 0))
        layout.addWidget(self.tabs, alignment=Qt.AlignmentFlag.AlignBottom)
        layout.addStretch()
        for widget in (self.source_menu.button, self.profile_menu.button, self.armed_switch):
            layout.addWidget(widget)
        layout.addWidget(self.more)
        self.add_shortcut("Ctrl+T", workspace.teach)
        self.add_shortcut("Ctrl+O", self.source_menu.ask_recording)
        self.add_shortcut("Ctrl+Z", workspace.undo)
        self.add_shortcut("Ctrl+Shift+Z", workspace.redo)
        self.add_shortcut("Ctrl+Y", workspace.redo)
        self.add_shortcut("F11", self._toggle_full_screen)
        self.add_shortcut("F1", self.show_manual)
        self.add_shortcut("Ctrl+Q", window.close)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_chosen_theme)

    def add_shortcut(self, keys: str, action: Callable[[], object]) -> None:
        QShortcut(QKeySequence(keys), self.window()).activated.connect(lambda: action())

    def show_manual(self) -> None:
        from kinegest_app.gui.shell.manual import Manual

        manual = self.findChild(Manual) or Manual(self)
        manual.show()
        manual.activateWindow()

    def _fill_more(self, menu: QMenu) -> None:
        welcome = add_choice(
            menu, "Welcome: set up a job…", partial(self._workspace.show_page, "welcome")
        )
        welcome.setEnabled(not self._workspace.read_only)
        menu.addSeparator()
        chosen = self._workspace.preferences.get("theme", "system")
        for theme in THEMES:
            pick = partial(self._choose_theme, theme)
            add_choice(menu, f"{theme.capitalize()} theme", pick, theme == chosen)
        menu.addSeparator()
        add_choice(menu, "Full screen", self._toggle_full_screen, self.window().isFullScreen())
        add_choice(menu, "Manual", self.show_manual)
        title = "Keyboard shortcuts"
        add_choice(menu, title, partial(show_message, self, title, SHORTCUTS))
        menu.addSeparator()
        menu.addAction(f"Kinegest {version('kinegest')}").setEnabled(False)
        add_choice(menu, "Quit", self.window().close)

    def _choose_theme(self, theme: str) -> None:
        self._workspace.preferences.set("theme", theme)
        self._apply_chosen_theme()

    def _apply_chosen_theme(self) -> None:
        apply_theme(self._workspace.preferences.get("theme", "system"))

    def _toggle_full_screen(self) -> None:
        self.window().setWindowState(self.window().windowState() ^ Qt.WindowState.WindowFullScreen)
