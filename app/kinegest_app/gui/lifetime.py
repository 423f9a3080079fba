"""One run of the window, from its start on what the command line names to its closing."""

import sys
from contextlib import closing
from functools import partial
from threading import Event

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from kinegest.errors import KinegestError, SourceError
from kinegest.profile import import_profile
from kinegest.session.process import logging_to, rotating_log, stop_on_signal, suspending_within
from kinegest.session.reports import Level
from kinegest.storage.archive import read_archive
from kinegest_app.gui.main_window import WELCOME, MainWindow
from kinegest_app.gui.theme import apply_theme
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.faults import catching_errors, log_path
from kinegest_app.state.sources import usual_source
from kinegest_app.state.startup import Startup, usual_profile

SIGNAL_CHECK_MS = 100
SWITCH_INTERVAL_S = 0.0002
"""Drawing gives up the interpreter's lock at every OpenGL call. At Python's usual 5 ms, winning it
back from a training thread would take most of each frame."""


def run_window(startup: Startup) -> None:
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    with (
        logging_to(rotating_log(log_path())),
        stop_on_signal() as stop,
        closing(open_workspace(startup)) as workspace,
        suspending_within(workspace.suspended),
        catching_errors(partial(_show_unexpected, workspace)),
    ):
        apply_theme(workspace.preferences.get("theme", "system"))
        _run_until_closed(first_window(workspace, startup), startup, stop)


def first_window(workspace: Workspace, startup: Startup) -> MainWindow:
    """On the welcome, which opens no source until one is chosen, or else on the Live page."""
    window = MainWindow(workspace)
    if startup.needs_welcome(workspace.preferences, workspace.profile):
        window.show_page(WELCOME)
    else:
        _open_first_source(workspace, startup)
    workspace.prepare()
    return window


def open_workspace(startup: Startup) -> Workspace:
    workspace = Workspace()
    if startup.exported is not None:
        workspace.preferences.set("profile", str(import_profile(startup.exported)))
    if startup.model is not None:
        # Loading in full may have to compile, so only this much is checked before the window.
        read_archive(startup.model)
        workspace.open_model(startup.model)
    elif startup.profile is not None:
        workspace.open_or_create(startup.profile)
    else:
        # Should the usual profile be damaged, the window is where another is chosen.
        workspace.attempt(partial(workspace.open_or_create, usual_profile(workspace.preferences)))
    return workspace


def _open_first_source(workspace: Workspace, startup: Startup) -> None:
    spec = usual_source(workspace.preferences) if startup.source is None else startup.source
    try:
        workspace.sources.open(spec, speed=startup.speed, **startup.flags)
    except KinegestError as error:
        if startup.source is not None:
            raise
        workspace.notify(str(error), Level.ERROR)


def _run_until_closed(window: MainWindow, startup: Startup, stop: Event) -> None:
    workspace = window.workspace
    first_source, first_profile = workspace.source, workspace.profile
    fatal: list[KinegestError] = []

    def end_if_fatal(error: KinegestError) -> None:
        has_worked = isinstance(error, SourceError) and workspace.view.n_frames > 0
        as_asked = workspace.source is first_source and workspace.profile is first_profile
        if as_asked and not has_worked and startup.is_fatal(error):
            fatal.append(error)
            stop.set()

    def close_if_stopped() -> None:
        if stop.is_set():
            window.close()
            QApplication.exit()

    workspace.failed.connect(end_if_fatal)
    workspace.closing.connect(stop.set)
    watch = every(SIGNAL_CHECK_MS, close_if_stopped, window)
    window.show()
    QApplication.exec()
    watch.stop()
    if fatal:
        raise fatal[0]
    if startup.source and workspace.source is first_source and not workspace.sources.is_replay:
        workspace.preferences.set("source", workspace.sources.spec)


def _show_unexpected(workspace: Workspace, text: str) -> None:
    log = QUrl.fromLocalFile(log_path())
    workspace.notify(text, Level.ERROR, ("Open the log", partial(QDesktopServices.openUrl, log)))
