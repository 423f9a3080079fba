"""A line of the gestures that do something, each with its picture and its action."""

from collections.abc import Mapping

from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QWidget

from kinegest.gesture import Gesture, shown_name
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel
from kinegest_app.gui.widgets.thumbnail import TrailThumbnail
from kinegest_app.gui.workspace import Workspace

MAX_SHOWN = 5
PICTURE_PX = 42


class Legend(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.entries: list[QWidget] = []
        self.note = PlainLabel(role="muted")
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 4, 0, 2)
        self._row.setSpacing(18)
        self._row.addStretch()
        self._row.addWidget(self.note)
        self._row.addStretch()

    def show_actions(self, actions: Mapping[Gesture, str]) -> None:
        for entry in self.entries:
            entry.hide()
            entry.deleteLater()
        self.entries = [self._entry(*each) for each in list(actions.items())[:MAX_SHOWN]]
        for index, entry in enumerate(self.entries, start=1):
            self._row.insertWidget(index, entry)
        self.note.setText(f"and {len(actions) - MAX_SHOWN} more" * (len(actions) > MAX_SHOWN))

    def _entry(self, gesture: Gesture, action: str) -> QWidget:
        entry, picture = QWidget(), self._workspace.picture_of(gesture)
        grid = QGridLayout(entry)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.addWidget(TrailThumbnail(picture, PICTURE_PX), 0, 0, 2, 1)
        grid.addWidget(ElidedLabel(shown_name(gesture.name), "strong"), 0, 1)
        grid.addWidget(ElidedLabel(action, "muted"), 1, 1)
        return entry


class BoundLegend(Legend):
    """Follows the bindings and the plan. While nothing is in use, it leads to the welcome."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.set_up = button("Set up a job…", lambda: workspace.show_page("welcome"), "primary")
        self._row.insertWidget(2, self.set_up)
        workspace.bindings_changed.connect(self._refresh)
        workspace.model_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, uses = self._workspace, self._workspace.uses
        self.show_actions({g: uses[g.name] for g in workspace.gestures if g.name in uses})
        is_unused = not (uses or workspace.control.bindings.entries or workspace.read_only)
        self.set_up.setVisible(is_unused)
        if is_unused:
            self.note.setText("No gesture does anything yet.")
