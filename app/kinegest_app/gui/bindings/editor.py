"""The dialog in which one binding is made or changed, and what that of a value shares with it."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QTabWidget, QWidget

from kinegest.control.actions.registry import ACTIONS
from kinegest.control.bindings.binding import ANY_GESTURE, Binding, Entry, Rules
from kinegest.control.bindings.outcome import Outcome, Result
from kinegest.settings import SettingError, settings_of
from kinegest_app.gui.bindings.choices import PRESENCE, GestureBox
from kinegest_app.gui.bindings.countdown import CountdownButton
from kinegest_app.gui.bindings.dialog import Dialog
from kinegest_app.gui.bindings.form import SettingsForm, add_row, form_layout
from kinegest_app.gui.widgets.boxes import STRETCH, fill, vbox
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace

_SET_ELSEWHERE = ("gesture", "when", "value", "enabled")


class TableEditor(Dialog):
    """A tab for the chosen `kind` of action and one for the rules, which together make a table."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        width: int,
        given: Mapping[str, object],
        kinds: Mapping[str, Any],
        rules: type[Struct],
    ) -> None:
        super().__init__(parent, title, "Save", width)
        self._given, self._kinds = given, kinds
        self.kind, self.verdict = QComboBox(), PlainLabel(wrap=True)
        for word, action in kinds.items():
            self.kind.addItem(action.title, word)
            if word in given:
                self.kind.setCurrentIndex(self.kind.count() - 1)
        shown = [each for each in settings_of(rules).values() if each.name not in _SET_ELSEWHERE]
        self.rules, self.settings = SettingsForm(shown, given), self._settings_form()
        kind, action_tab, rules_tab = form_layout(), QWidget(), QWidget()
        add_row(kind, "Action", self.kind)
        self._action_tab = vbox(kind, self.settings, STRETCH, on=action_tab, margins=(0, 8, 0, 0))
        vbox(self.rules, STRETCH, on=rules_tab, margins=(0, 8, 0, 0))
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Settings")
        self.tabs.addTab(action_tab, "What it does")
        self.tabs.addTab(rules_tab, "Conditions")
        self.kind.currentIndexChanged.connect(self._change_kind)
        self.rules.changed.connect(self._check)

    def _check(self) -> None:
        raise NotImplementedError

    def _first_values(self) -> Mapping[str, object]:
        return self._given

    def _read(
        self, make: Callable[[dict[str, object]], Entry], cause: dict[str, object]
    ) -> Entry | None:
        """What the form describes, or None while that is incomplete or wrong."""
        table = self.settings.values() | self.rules.values() | cause
        table["enabled"] = self._given.get("enabled", True)
        try:
            made = make(table) if self.kind.currentData() in table else None
            self._say(made.action.summary if made else "", False)
        except SettingError as error:
            made = None
            self._say(str(error), True)
        self.confirm.setEnabled(made is not None)
        return made

    def _say(self, text: str, is_problem: bool) -> None:
        self.verdict.say("✕ " * is_problem + text[:300], "danger" if is_problem else "good")

    def _settings_form(self) -> SettingsForm:
        settings = settings_of(self._kinds[self.kind.currentData()]).values()
        form = SettingsForm(settings, self._first_values())
        form.changed.connect(self._check)
        return form

    def _change_kind(self) -> None:
        old, self.settings = self.settings, self._settings_form()
        self._action_tab.replaceWidget(old, self.settings)
        old.hide()
        old.deleteLater()
        last: QWidget = self.kind
        for field in self.settings.findChildren(QWidget):
            takes_tab = field.focusPolicy() & Qt.FocusPolicy.TabFocus
            if takes_tab and field.focusProxy() is None and field.window() is self:
                self.setTabOrder(last, last := field)
        self._check()


class BindingEditor(TableEditor):
    def __init__(
        self, parent: QWidget, workspace: Workspace, gesture: str, original: Binding | None = None
    ) -> None:
        title, given = ("Edit binding", original.table()) if original else ("New binding", {})
        super().__init__(parent, title, 620, given, ACTIONS, Rules)
        self.binding: Binding | None = None
        self.gesture = GestureBox()
        self.gesture.fill(workspace, gesture or ANY_GESTURE, ("Any gesture", ANY_GESTURE))
        for when, caption in PRESENCE.items():
            self.gesture.addItem(caption, {"when": when})
            if given.get("when") == when:
                self.gesture.setCurrentIndex(self.gesture.count() - 1)
        self.test = CountdownButton(lambda: self.binding and workspace.test(self.binding))
        add_row(top := form_layout(), "Gesture", self.gesture)
        fill(self.body, top, self.tabs, self.verdict)
        self.footer.insertWidget(0, self.test)
        self.gesture.currentIndexChanged.connect(self._check)
        workspace.performed.connect(self._show_outcome)
        self._check()
        self.settings.fields[self.kind.currentData()].setFocus()

    def _check(self) -> None:
        cause = self.gesture.currentData()
        cause = cause if isinstance(cause, dict) else {"gesture": cause}
        self.binding = self._read(Binding.of_table, cause)
        self.test.setEnabled(self.binding is not None)

    def _show_outcome(self, outcome: Outcome) -> None:
        if outcome.binding == self.binding:
            done = outcome.result is Result.DONE
            self._say("✓ Tested: it was done." if done else outcome.reason, not done)
