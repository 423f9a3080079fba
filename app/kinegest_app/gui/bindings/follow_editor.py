"""The dialog in which a value is tied to an output, beside a meter that shows it live."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QTabWidget, QVBoxLayout, QWidget

from kinegest.control.following.follow import (
    OUTPUTS,
    Follow,
    FollowRules,
    Reading,
    can_be_followed,
)
from kinegest.gesture import shown_name
from kinegest.settings import SettingError, settings_of
from kinegest.values.values import BODY_VALUES
from kinegest_app.gui.bindings.choices import taught
from kinegest_app.gui.bindings.dialog import Dialog
from kinegest_app.gui.bindings.form import SettingsForm, add_row, form_layout
from kinegest_app.gui.widgets.reading_view import LiveReadings, ReadingView
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preview import watched

_SET_ELSEWHERE = ("value", "enabled")
_MEANINGS = {
    "hands.distance": "how far apart they are",
    "room.x": "where you stand, left to right",
    "room.z": "where you stand, near to far",
    "pointer.pressed": "1 while it clicks",
    "x": "left to right",
    "y": "low to high",
    "z": "towards the sensor",
    "pinch": "the gap between thumb and index finger",
    "curl": "straight to curled in",
    "angle": "from 0 to 180 degrees",
}


class FollowEditor(Dialog):
    """`follow` is what the form now describes, or None while that is incomplete or wrong."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, title: str, given: Mapping[str, object]
    ) -> None:
        super().__init__(parent, title, "Save", 680)
        self.follow: Follow | None = None
        self._workspace, self._given = workspace, dict(given)
        self._metered: list[Follow] = []
        self.value, self.kind = QComboBox(maxVisibleItems=16), QComboBox()
        self.value.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        for word, output in OUTPUTS.items():
            if word != "pointer":
                self.kind.addItem(output.title, word)
            if word in given:
                self.kind.setCurrentIndex(self.kind.count() - 1)
        rules = [s for s in settings_of(FollowRules).values() if s.name not in _SET_ELSEWHERE]
        self.rules = SettingsForm(rules, given)
        self.settings = SettingsForm((), {})
        self.meter = ReadingView("the chosen value")
        self.verdict = PlainLabel(wrap=True)
        self._offer_values()
        self._lay_out()
        self._change_kind()
        self.value.currentIndexChanged.connect(self._check)
        self.kind.currentIndexChanged.connect(self._change_kind)
        self.rules.changed.connect(self._check)
        LiveReadings(self, workspace, lambda: self._metered).measured.connect(self._show)
        self.value.setFocus()

    def _lay_out(self) -> None:
        top, kind = QHBoxLayout(), form_layout()
        value = form_layout()
        add_row(value, "Value", self.value)
        value.setContentsMargins(0, 5, 0, 0)
        top.setSpacing(12)
        top.addLayout(value, 3)
        top.addWidget(self.meter, 1)
        add_row(kind, "What it does", self.kind)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Settings")
        columns = []
        for title, form in (("Where it goes", self.settings), ("Conditions", self.rules)):
            tab = QWidget()
            columns.append(QVBoxLayout(tab))
            columns[-1].setContentsMargins(0, 8, 0, 0)
            columns[-1].addWidget(form)
            columns[-1].addStretch()
            self.tabs.addTab(tab, title)
        self._output_tab = columns[0]
        self._output_tab.insertLayout(0, kind)
        self.body.setSpacing(2)
        self.body.addLayout(top)
        self.body.addWidget(self.tabs)
        self.footer.insertWidget(0, self.verdict, 100)

    def _change_kind(self) -> None:
        word = self.kind.currentData()
        old = self.settings
        self.settings = SettingsForm(settings_of(OUTPUTS[word]).values(), self._given_for(word))
        self.settings.changed.connect(self._check)
        self._output_tab.replaceWidget(old, self.settings)
        old.hide()
        old.deleteLater()
        last: QWidget = self.kind
        for field in self.settings.findChildren(QWidget):
            takes_tab = field.focusPolicy() & Qt.FocusPolicy.TabFocus
            if takes_tab and field.focusProxy() is None and field.window() is self:
                self.setTabOrder(last, last := field)
        self._check()

    def _given_for(self, word: str) -> Mapping[str, object]:
        """One output's range or steps are no guide to another's."""
        return self._given if word in self._given else {}

    def _offer_values(self) -> None:
        chosen, captions = self._given.get("value"), _captions(self._workspace)
        if isinstance(chosen, str):
            captions.setdefault(chosen, f"{chosen} (not taught)")
        for name, caption in captions.items():
            self.value.addItem(caption, name)
        self.value.setCurrentIndex(max(self.value.findData(chosen), 0))

    def _check(self) -> None:
        table = self.settings.values() | self.rules.values()
        table |= {"value": self.value.currentData(), "enabled": self._given.get("enabled", True)}
        self.follow, problem = None, ""
        try:
            if self.kind.currentData() in table:
                self.follow = Follow.of_table(table)
        except SettingError as error:
            problem = str(error)
        self._metered = [self.follow or watched(self.value.currentData())]
        if problem:
            self._say(f"✕ {problem}", "danger")
        else:
            self._say(self.follow.action.summary if self.follow else "", "good")
        self.confirm.setEnabled(self.follow is not None)

    def _show(self, readings: dict[Follow, Reading]) -> None:
        self.meter.show_reading(readings.get(self._metered[0]))

    def _say(self, text: str, role: str) -> None:
        self.verdict.setText(text[:160])
        self.verdict.set_role(role)


def _captions(workspace: Workspace) -> dict[str, str]:
    """Dials first, since whoever has taught one means to use it."""
    dials, others = {}, {}
    for name, gesture in taught(workspace).items():
        if gesture.settings.dial:
            dials[name] = f"{shown_name(name)}: a dial"
        else:
            meaning = "1 while it is held" if gesture.settings.pose else "how far it has got"
            others[name] = f"{shown_name(name)}: {meaning}"
    of_body = {
        name: f"{shown_name(name)}: {_MEANINGS.get(name) or _MEANINGS[name.rpartition('.')[2]]}"
        for name in BODY_VALUES
    }
    return {
        name: caption
        for name, caption in (dials | of_body | others).items()
        if name in of_body or can_be_followed(name)
    }
