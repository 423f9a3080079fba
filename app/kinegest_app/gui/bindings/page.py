"""The page on which gestures are bound to actions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QDialog, QFrame, QScrollArea, QVBoxLayout, QWidget

from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.binding import Binding, Entry
from kinegest.control.bindings.file import BindingsFile
from kinegest.control.bindings.outcome import Outcome
from kinegest.control.bindings.ready_sets import MOUSE_SET, READY_SETS
from kinegest.control.following.follow import Follow, Reading
from kinegest.gesture import is_same_name
from kinegest.session.reports import Level, Offer
from kinegest_app.gui.bindings.choices import adopt_starters, on_offer, taught
from kinegest_app.gui.bindings.editor import BindingEditor
from kinegest_app.gui.bindings.follow_editor import FollowEditor
from kinegest_app.gui.bindings.mouse_editor import MouseEditor
from kinegest_app.gui.bindings.ready_set import ReadySetDialog
from kinegest_app.gui.bindings.recent import RecentCard
from kinegest_app.gui.bindings.review import ReviewDialog
from kinegest_app.gui.bindings.row import BindingRow, FollowRow
from kinegest_app.gui.bindings.safety import SafetyCard
from kinegest_app.gui.bindings.states import EXPLANATIONS
from kinegest_app.gui.widgets.boxes import STRETCH, hbox, vbox
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.empty_state import EmptyState
from kinegest_app.gui.widgets.reading_view import LiveReadings
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace

SIDE_WIDTH = 320


class BindingsPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.rows: list[BindingRow | FollowRow] = []
        self.state = PlainLabel(role="muted")
        self.arm = button("Arm now", lambda: workspace.set_armed(True), "flat")
        self.open_file = button("Edit as text", self._open_file, "flat")
        self.sets = {name: button(name, partial(self.add_ready_set, name)) for name in READY_SETS}
        self.sets["Mouse"] = button("Mouse", self.add_mouse)
        self.add_value = button("Add value", self.follow)
        self.add = button("Add binding", self.bind, "primary")
        self.safety, self.recent = SafetyCard(workspace), RecentCard(workspace)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setAccessibleName("Bindings")
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lay_out()
        # Deferred, since a row's own button may be what changed the bindings.
        self._stale = QTimer(self, singleShot=True, interval=0)
        self._stale.timeout.connect(self._refresh)
        workspace.bindings_changed.connect(self._mark_stale)
        workspace.arming_changed.connect(self._show_state)
        workspace.performed.connect(self._show_outcome)
        readings = LiveReadings(self, workspace, lambda: self._workspace.control.bindings.follows)
        readings.measured.connect(self._show_readings)

    def bind(self, gesture: str | None = None) -> None:
        """Make a binding; for a named gesture that has one, edit that."""
        bindings = self._workspace.control.bindings
        known = taught(self._workspace).get(gesture or "")
        if known and known.settings.dial:
            self.follow(gesture)
        elif existing := [
            each for each in bindings if gesture and is_same_name(each.gesture, gesture)
        ]:
            self._edit(existing[0])
        elif not self._workspace.read_only:
            names = sorted(on_offer(self._workspace), key=lambda name: bool(bindings.summary(name)))
            editor = BindingEditor(self, self._workspace, gesture or names[0])
            if self._ask(editor) and editor.binding:
                self._add([editor.binding])

    def follow(self, value: str | None = None) -> None:
        """Send a value somewhere; for a named one that is followed already, edit that."""
        if existing := [
            each for each in self._workspace.control.bindings.follows if each.value == value
        ]:
            self._edit(existing[0])
        elif not self._workspace.read_only:
            editor = FollowEditor(self, self._workspace, "New value", {"value": value})
            if self._ask(editor) and (new := editor.follow):
                self._workspace.edit_bindings(lambda file: file.add([new]))

    def add_mouse(self) -> None:
        """There is one pointer, so a second Mouse edits the first."""
        if existing := [
            each for each in self._workspace.control.bindings.follows if each.is_pointer
        ]:
            self._edit(existing[0])
            return
        editor = MouseEditor(self, self._workspace, Follow.of_table(MOUSE_SET))
        if self._ask(editor):
            self._workspace.edit_bindings(lambda file: file.add([editor.follow]))

    def add_ready_set(self, name: str) -> None:
        dialog = ReadySetDialog(self, self._workspace, name)
        if self._ask(dialog):
            self._add(
                [each for each in dialog.bindings() if each not in self._workspace.control.bindings]
            )

    def review(self) -> None:
        dialog = ReviewDialog(self, self._workspace.control.bindings.awaiting_review)
        if self._ask(dialog):
            self._workspace.edit_bindings(lambda file: file.allow(dialog.ticked()))

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._refresh()

    def _add(self, bindings: list[Binding]) -> None:
        if self._workspace.edit_bindings(lambda file: file.add(bindings)):
            adopt_starters(self._workspace, [binding.gesture for binding in bindings])

    def _edit(self, old: Binding | Follow) -> None:
        if not old.allowed:
            self.review()
        elif isinstance(old, Follow):
            dialog = (
                MouseEditor(self, self._workspace, old)
                if old.is_pointer
                else FollowEditor(self, self._workspace, "Edit value", old.table())
            )
            if self._ask(dialog) and dialog.follow:
                self._replace(old, dialog.follow)
        else:
            self._edit_binding(old)

    def _edit_binding(self, old: Binding) -> None:
        editor = BindingEditor(self, self._workspace, old.gesture, old)
        if self._ask(editor) and (new := editor.binding) and self._replace(old, new):
            adopt_starters(self._workspace, {new.gesture} - {old.gesture})

    def _replace(self, old: Entry, new: Entry) -> bool:
        def change(file: BindingsFile) -> None:
            file.allow([new])
            file.replace(old, new)

        return self._workspace.edit_bindings(change)

    def _ask(self, dialog: QDialog) -> bool:
        with self._workspace.paused():
            accepted = bool(dialog.exec())
        dialog.deleteLater()
        return accepted

    def _open_file(self) -> None:
        workspace, path = self._workspace, self._workspace.control.path
        if not (path and (path.exists() or workspace.edit_bindings(lambda f: f.write(f.text())))):
            return
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path.resolve())):
            workspace.notify(f"Open {path} in a text editor.")

    def _lay_out(self) -> None:
        state = hbox(self.state, self.arm, STRETCH)
        header = hbox((PlainLabel("Bindings", "title"), 1), self.add_value, self.add)
        sets = hbox(
            PlainLabel("Ready sets:", "muted"), *self.sets.values(), STRETCH, self.open_file
        )
        main = vbox(header, sets, state, (self._scroll, 1))
        side = QVBoxLayout()
        side.setSpacing(12)
        for card, stretch in ((self.safety, 0), (self.recent, 1)):
            card.setFixedWidth(SIDE_WIDTH)
            side.addWidget(card, stretch)
        hbox((main, 1), side, on=self, spacing=16, margins=20)

    def _mark_stale(self) -> None:
        if self.isVisible():
            self._stale.start()

    def _refresh(self) -> None:
        workspace, control = self._workspace, self._workspace.control
        for each in (self.add, self.add_value, *self.sets.values()):
            each.setEnabled(not workspace.read_only and not control.error)
        self.open_file.setEnabled(control.path is not None)
        self.rows = [BindingRow(workspace, binding) for binding in control.bindings]
        self.rows += [FollowRow(workspace, follow) for follow in control.bindings.follows]
        for row in self.rows:
            row.edit_requested.connect(self._edit, Qt.ConnectionType.QueuedConnection)
        content, rest = QWidget(), QWidget() if self.rows or control.error else self._empty_state()
        vbox(*self._banners(), *self.rows, (rest, 1), on=content, spacing=8, margins=0)
        position = self._scroll.verticalScrollBar().value()
        self._scroll.setWidget(content)
        self._scroll.verticalScrollBar().setValue(position)
        self.safety.refresh()
        self._show_state()

    def _banners(self) -> Iterator[QFrame]:
        control = self._workspace.control
        if control.error:
            yield _banner(control.error, Level.ERROR, ("Open the file", self._open_file))
        if count := len(control.bindings.awaiting_review):
            text = f"Imported commands that stay off until you have read them: {count}."
            yield _banner(text, Level.WARNING, ("Review", self.review))
        yield from (_banner(problem, Level.WARNING) for problem in control.problems)

    def _empty_state(self) -> EmptyState:
        if self._workspace.profile is None:
            return EmptyState(
                "A fixed model has no bindings",
                "Open a profile to bind gestures, or use kinegest run with --model and --bindings.",
            )
        return EmptyState(
            "No gesture does anything yet",
            "Start from a ready set, or add a binding to press keys, run a program or send OSC.",
            None
            if self._workspace.read_only
            else ("Set up next and previous slide", partial(self.add_ready_set, "Slides")),
        )

    def _show_state(self) -> None:
        control = self._workspace.control
        self.state.say(
            EXPLANATIONS[control.state], "good" if control.state is ArmState.ARMED else "muted"
        )
        is_off = control.state in (ArmState.DISARMED, ArmState.RESTING)
        self.arm.setVisible(bool(self.rows) and is_off)

    def _show_readings(self, readings: dict[Follow, Reading]) -> None:
        for row in self.rows:
            if isinstance(row, FollowRow):
                row.meter.show_reading(readings.get(row.binding))

    def _show_outcome(self, outcome: Outcome) -> None:
        for row in self.rows:
            if row.binding == outcome.binding:
                row.show_status(outcome)


def _banner(text: str, level: Level, remedy: Offer | None = None) -> QFrame:
    banner = QFrame()
    banner.setProperty("level", level.value)
    layout = hbox((PlainLabel(text, wrap=True), 1), on=banner, margins=(14, 8, 10, 8))
    if remedy:
        layout.addWidget(button(*remedy))
    return banner
