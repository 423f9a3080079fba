"""One binding, or one followed value, in the page's list."""

from typing import Generic

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from kinegest.control.bindings.binding import ANY_GESTURE, Binding, Entry
from kinegest.control.bindings.outcome import Outcome, Result
from kinegest.control.following.follow import POINTING, Follow
from kinegest.gesture import shown_name
from kinegest_app.gui.bindings.choices import PRESENCE, taught
from kinegest_app.gui.bindings.countdown import CountdownButton
from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.reading_view import ReadingView
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel
from kinegest_app.gui.widgets.thumbnail import TrailThumbnail
from kinegest_app.gui.workspace import Workspace

PICTURE_PX = 48
SIGNS = {ANY_GESTURE: "all", "comes": "in", "leaves": "out"}
MARKS = {Result.DONE: "✓", Result.FAILED: "✕", Result.SKIPPED: "–", Result.REHEARSED: "○"}


class EntryRow(Card, Generic[Entry]):
    """What the rows of a binding and of a followed value share."""

    edit_requested = Signal(object)

    def __init__(
        self, workspace: Workspace, binding: Entry, name: str, picture: QWidget, *extras: QWidget
    ) -> None:
        super().__init__()
        self.binding: Entry = binding
        self._workspace = workspace
        self.on = QCheckBox()
        self.on.setChecked(binding.rules.enabled)
        self.on.setToolTip("Switch this binding on or off")
        self.on.setAccessibleName("On")
        self.on.clicked.connect(self._switch)
        self.status = ElidedLabel()
        self.edit = button(
            "Edit" if binding.allowed else "Review", lambda: self.edit_requested.emit(binding)
        )
        self.delete = button("Delete", self._delete, "flat")
        for control in (self.on, self.edit, self.delete):
            control.setEnabled(not workspace.read_only and not workspace.control.error)
        self._lay_out(name, picture, extras)
        self.show_status(workspace.control.last_outcomes.get(binding))

    def show_status(self, outcome: Outcome | None) -> None:
        text, role = self._obstacle(), "warning"
        if not self.binding.allowed:
            text = "Off until you have reviewed it."
        elif (player := self.binding.rules.player) > self._workspace.settings.people:
            text = f"There is no player {player}. Raise “People at once” in the source menu."
        if not text and outcome is not None and outcome.result is not Result.DONE:
            text = f"{MARKS[outcome.result]} {outcome.result.title()}. {outcome.reason}"
            role = "danger" if outcome.result is Result.FAILED else "muted"
        self.status.say(text, role)
        self.status.setVisible(bool(text))

    def _obstacle(self) -> str:
        raise NotImplementedError

    def _missing(self, name: str) -> str:
        profile = self._workspace.profile
        if profile is not None and name not in profile:
            return "No gesture has this name. Teach it, or choose another."
        if profile is not None and not profile.is_on(name):
            return "This gesture is switched off on the Gestures page."
        return ""

    def _lay_out(self, name: str, picture: QWidget, extras: tuple[QWidget, ...]) -> None:
        binding = self.binding
        does = "  ·  ".join(filter(None, (binding.action.summary, binding.conditions)))
        live = binding.rules.enabled and binding.allowed
        words = QVBoxLayout()
        words.setSpacing(2)
        words.addWidget(ElidedLabel(shown_name(name), "heading" if live else "muted"))
        words.addWidget(ElidedLabel(f"→ {does}", "body" if live else "muted"))
        words.addWidget(self.status)
        line = hbox(self.on, picture, (words, 1), *extras, self.edit, self.delete, spacing=10)
        self.body.setContentsMargins(14, 8, 10, 8)
        self.body.addLayout(line)

    def _switch(self, on: bool) -> None:
        changed = self.binding.of_table(self.binding.table() | {"enabled": on})
        if not self._workspace.edit_bindings(lambda file: file.replace(self.binding, changed)):
            self.on.setChecked(not on)

    def _delete(self) -> None:
        self._workspace.edit_bindings(
            lambda file: file.remove(self.binding),
            undoable=f"Deleted the binding of “{shown_name(self.binding.subject)}”.",
        )


class BindingRow(EntryRow[Binding]):
    def __init__(self, workspace: Workspace, binding: Binding) -> None:
        test = CountdownButton(lambda: workspace.test(binding))
        test.setEnabled(binding.allowed)
        name = "Any gesture" if binding.gesture == ANY_GESTURE else binding.gesture
        name = name or PRESENCE[binding.subject]
        super().__init__(workspace, binding, name, _picture(workspace, binding), test)
        self.test = test

    def _obstacle(self) -> str:
        profile, name = self._workspace.profile, self.binding.gesture
        if name in ("", ANY_GESTURE) or profile is None:
            return ""
        if missing := self._missing(name):
            return missing
        if profile.gesture(name).settings.dial:
            return "A dial never fires. Send it somewhere with Add value."
        if self.binding.rules.repeat_s and not profile.gesture(name).settings.pose:
            return "Only a held pose repeats. This movement fires once."
        return ""


class FollowRow(EntryRow[Follow]):
    def __init__(self, workspace: Workspace, follow: Follow) -> None:
        meter = ReadingView(follow.value, follow.value in POINTING, PICTURE_PX)
        meter.setFixedWidth(2 * PICTURE_PX)
        super().__init__(workspace, follow, "Mouse" if follow.is_pointer else follow.value, meter)
        self.meter = meter

    def _obstacle(self) -> str:
        profile, pose = self._workspace.profile, self.binding.rules.pose
        for name in self.binding.gestures:
            if missing := self._missing(name):
                return f"{shown_name(name)}: {missing}"
        if pose and profile is not None and not profile.gesture(pose).settings.pose:
            return f"{shown_name(pose)} is no pose, so it is never held."
        return ""


def _picture(workspace: Workspace, binding: Binding) -> QWidget:
    gesture = taught(workspace).get(binding.gesture)
    if gesture and (picture := workspace.picture_of(gesture)) is not None:
        return TrailThumbnail(picture, PICTURE_PX)
    sign = PlainLabel(SIGNS.get(binding.rules.when or binding.gesture, "?"), "muted")
    sign.setAlignment(Qt.AlignmentFlag.AlignCenter)
    sign.setFixedSize(PICTURE_PX, PICTURE_PX)
    return sign
