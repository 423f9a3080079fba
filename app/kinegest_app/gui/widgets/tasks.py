"""Work that repeats, and long work off the GUI thread with progress and a way to cancel."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from kinegest.errors import KinegestError
from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.text import ElidedLabel
from kinegest_app.state.faults import report_unexpected


def every(interval_ms: int, call: Callable[[], object], owner: QObject) -> QTimer:
    """A timer that runs for as long as its owner lives."""
    timer = QTimer(owner, interval=interval_ms)
    timer.timeout.connect(call)
    timer.start()
    return timer


class Cancelled(Exception):
    """Raised inside a task's work, at its next report of progress."""


class Progress(Protocol):
    def __call__(self, done: int, total: int, text: str = "") -> None: ...


class Task(QObject):
    """Runs `work(progress)` on a thread. Every signal arrives on the GUI thread.

    A cancelled task emits only `finished`.
    """

    succeeded = Signal(object)
    failed = Signal(str)
    progressed = Signal(int, int, str)
    finished = Signal()
    _posted = Signal(object)

    def __init__(self, work: Callable[[Progress], object], parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running = False
        self._work = work
        self._cancelled = threading.Event()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, *, outlive_window: bool = False) -> None:
        """Work that is to `outlive_window`, such as a save, keeps the process until it is done."""
        self.running = True
        threading.Thread(target=self._run, name="kinegest-task", daemon=not outlive_window).start()

    def cancel(self) -> None:
        self._cancelled.set()

    def _run(self) -> None:
        try:
            self._post(partial(self._finish, self._work(self._report), None))
        except (KinegestError, Cancelled) as error:
            self._post(partial(self._finish, None, str(error)))
        except Exception as error:
            self._post(partial(self._finish, None, f"An unexpected error stopped it: {error!r}"))
            report_unexpected(error)

    def _report(self, done: int, total: int, text: str = "") -> None:
        if self._cancelled.is_set():
            raise Cancelled
        self._post(lambda: self.progressed.emit(done, total, text))

    def _post(self, call: Callable[[], None]) -> None:
        # The page that started the task may be gone by now.
        with suppress(RuntimeError):
            self._posted.emit(call)

    def _deliver(self, call: Callable[[], None]) -> None:
        call()

    def _finish(self, result: object, fault: str | None) -> None:
        self.running = False
        if not self._cancelled.is_set():
            if fault is None:
                self.succeeded.emit(result)
            else:
                self.failed.emit(fault)
        self.finished.emit()


class TaskBar(QWidget):
    """The progress of one task at a time; hidden while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self._task: Task | None = None
        self._text = ElidedLabel(role="muted")
        self._bar = QProgressBar()
        hbox(self._text, (self._bar, 1), button("Cancel", self._cancel, "flat"), on=self, margins=0)
        self.hide()

    def watch(self, task: Task, text: str = "Working…") -> None:
        self._task = task
        self._show_progress(0, 0, text)
        task.progressed.connect(self._show_progress)
        task.finished.connect(self._hide_if_idle)
        self.show()

    def _show_progress(self, done: int, total: int, text: str) -> None:
        self._bar.setRange(0, total)
        self._bar.setValue(done)
        if text:
            self._text.setText(text)

    def _hide_if_idle(self) -> None:
        self.setVisible(self._task is not None and self._task.running)

    def _cancel(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self._text.setText("Cancelling…")
