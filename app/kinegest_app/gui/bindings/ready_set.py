"""The dialog that fits a ready set to the user's gestures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout, QWidget

from kinegest.control.actions.keys import Keys
from kinegest.control.bindings.binding import Binding
from kinegest.control.bindings.ready_sets import READY_SETS, suggest_gestures
from kinegest.gesture import shown_name
from kinegest_app.gui.bindings.choices import (
    GestureBox,
    on_offer,
    starters,
    starters_needed,
    taught,
)
from kinegest_app.gui.bindings.dialog import Dialog
from kinegest_app.gui.widgets.text import PlainLabel

if TYPE_CHECKING:
    from kinegest_app.gui.workspace import Workspace


class ReadySetDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, name: str) -> None:
        super().__init__(parent, name, "Add bindings", 600)
        roles = READY_SETS[name]
        self._bound = {each.gesture for each in workspace.control.bindings}
        # Someone who has taught gestures of their own means to use those.
        offered = on_offer(workspace)
        known = [name for name in taught(workspace) if name in offered]
        likely = known if set(known) - {each.name for each in starters()} else list(offered)
        suggested = suggest_gestures(roles, [each for each in likely if each not in self._bound])
        self.boxes = {role: GestureBox() for role in roles}
        grid = QGridLayout()
        grid.setHorizontalSpacing(16)
        grid.setColumnStretch(1, 1)
        for row, (role, box) in enumerate(self.boxes.items()):
            box.fill(workspace, suggested.get(role), ("No gesture", None))
            box.setAccessibleName(role.title)
            box.currentIndexChanged.connect(self._check)
            grid.addWidget(PlainLabel(role.title), row, 0)
            grid.addWidget(box, row, 1)
            grid.addWidget(PlainLabel(Keys(role.keys).summary, "muted"), row, 2)
        self.advice = PlainLabel(wrap=True)
        self.body.addWidget(PlainLabel("Choose a gesture for each job that you want.", "muted"))
        self.body.addLayout(grid)
        self.body.addWidget(self.advice)
        self._workspace = workspace
        self._check()
        self.confirm.setFocus()

    def bindings(self) -> list[Binding]:
        chosen = {role: box.currentData() for role, box in self.boxes.items()}
        return [role.binding(name) for role, name in chosen.items() if name is not None]

    def _check(self) -> None:
        names = [binding.gesture for binding in self.bindings()]
        advice, role = "", "warning"
        if doubled := [name for name in names if names.count(name) > 1 or name in self._bound]:
            advice = f"“{shown_name(doubled[0])[:60]}” has another job too, and will do both."
        elif starters_needed(self._workspace, names):
            advice = "Ready gestures are added to your profile. Teach your own for the best fit."
            role = "muted"
        self.advice.say(advice, role)
        self.confirm.setEnabled(bool(names))
