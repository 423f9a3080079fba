"""The gestures that can fire, each with its binding, its count and how well it matches now."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QMenu

from kinegest.gesture import Gesture, shown_name
from kinegest.profile.catalogue import add_starter_gestures
from kinegest.skeleton import Take
from kinegest_app.gui.library.fields import made_of
from kinegest_app.gui.live.counts import CountLabel
from kinegest_app.gui.live.rows import Rows
from kinegest_app.gui.widgets.boxes import fill
from kinegest_app.gui.widgets.controls import Card, add_choice, button
from kinegest_app.gui.widgets.empty_state import EmptyState
from kinegest_app.gui.widgets.meter import Meter
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel
from kinegest_app.gui.widgets.thumbnail import TrailThumbnail
from kinegest_app.gui.workspace import Workspace

REFRESH_MS = 66


class RowContent(NamedTuple):
    """All that a row shows, so that one which has not changed can be kept."""

    place: int
    name: str
    picture: Take | None
    made_of: str
    binding: str
    editable: bool


def _content(workspace: Workspace, place: int, gesture: Gesture, binding: str) -> RowContent:
    picture = workspace.picture_of(gesture)
    return RowContent(place, gesture.name, picture, made_of(gesture), binding, workspace.can_learn)


class GestureRow(QFrame):
    """A click, Space or Enter offers to bind the gesture or add takes to it."""

    def __init__(self, workspace: Workspace, content: RowContent) -> None:
        super().__init__()
        self._workspace = workspace
        self.content = content
        self.name = content.name
        self.meter = Meter(8, content.place)
        self.binding = ElidedLabel(
            f"→ {content.binding}" if content.binding else "Not bound", "muted"
        )
        self.count = CountLabel(content.name)
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 5, 6, 5)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(1)
        picture = TrailThumbnail(content.picture, 48)
        picture.setToolTip(content.made_of)
        grid.addWidget(picture, 0, 0, 3, 1)
        grid.addWidget(ElidedLabel(shown_name(content.name), "strong"), 0, 1)
        grid.addWidget(self.binding, 1, 1)
        grid.addWidget(self.count, 0, 2, 2, 1)
        grid.addWidget(self.meter, 2, 1, 1, 2)
        grid.setColumnStretch(1, 1)
        if content.editable:
            self.setProperty("role", "row")
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(f"{shown_name(content.name)}: {content.binding or 'not bound'}")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._offer_choices(event.globalPosition().toPoint())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._offer_choices(self.mapToGlobal(self.rect().center()))
        else:
            super().keyPressEvent(event)

    def _offer_choices(self, place: QPoint) -> None:
        workspace = self._workspace
        if workspace.can_learn:
            # The window owns the menu, because a choice may rebuild this row.
            menu = QMenu(self.window())
            menu.aboutToHide.connect(menu.deleteLater)
            add_choice(
                menu, "Bind to an action…", partial(workspace.binding_requested.emit, self.name)
            )
            add_choice(menu, "Add takes…", partial(workspace.teach, self.name))
            add_choice(menu, "Open the gestures page", partial(workspace.show_page, "library"))
            menu.popup(place)


class GestureList(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._stale = True
        self.rows: list[GestureRow] = []
        self._title = PlainLabel(role="heading")
        self._empty = EmptyState("", "")
        self._rows = Rows(self._empty)
        self.keep_starter = button(
            "Use the ready gestures", partial(workspace.edit, add_starter_gestures)
        )
        self.teach = button("Teach a gesture", workspace.teach, "primary")
        self.body.setContentsMargins(10, 12, 10, 10)
        self.setMinimumWidth(220)
        self._title.setIndent(4)
        fill(self.body, self._title, (self._rows, 1), self.keep_starter, self.teach)
        workspace.profile_changed.connect(self._mark_stale)
        workspace.model_changed.connect(self._mark_stale)
        workspace.source_changed.connect(self._mark_stale)
        workspace.training_changed.connect(self._mark_stale)
        workspace.bindings_changed.connect(self._mark_stale)
        every(REFRESH_MS, self._refresh, self)
        self._rebuild()

    def _mark_stale(self) -> None:
        self._stale = True

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if self._stale:
            self._rebuild()
        confidences = self._workspace.view.confidences
        for row in self.rows:
            row.meter.show_value(confidences.get(row.name, 0.0))
            row.count.show_count(self._workspace.tally)

    def _rebuild(self) -> None:
        workspace, profile = self._workspace, self._workspace.profile
        self._stale = False
        known = {row.content: row for row in self.rows}
        # Dials come last, so that the others keep the colours of their place in the model.
        gestures = sorted(workspace.gestures, key=lambda gesture: gesture.settings.dial)
        uses = workspace.uses
        contents = [_content(workspace, n, g, uses.get(g.name, "")) for n, g in enumerate(gestures)]
        # The user's own would otherwise come after sixteen ready ones, out of sight.
        contents.sort(key=lambda each: each.made_of == "Ready" and not each.binding)
        self.rows = [known.get(each) or GestureRow(workspace, each) for each in contents]
        self._rows.show_rows(self.rows)
        self._title.setText("Ready gestures" if workspace.using_starter else "Gestures")
        is_empty = profile is not None and not profile.gestures
        self.keep_starter.setVisible(is_empty and not workspace.read_only)
        self.keep_starter.setEnabled(not workspace.training)
        self.teach.setEnabled(not workspace.read_only)
        self.teach.setToolTip("Open a profile first" if workspace.read_only else "Ctrl+T")
        if workspace.training:
            title, advice = "", "Loading…"
        elif profile is None or is_empty:
            title, advice = "No gestures yet", "Teach one: it takes about twenty seconds."
        else:
            title, advice = "All switched off", "Switch some on, on the Gestures page."
        self._empty.title.setText(title)
        self._empty.advice.setText(advice)
