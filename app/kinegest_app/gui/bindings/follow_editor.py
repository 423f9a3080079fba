"""The dialog in which a value is tied to an output, beside a meter that shows it live."""

from collections.abc import Mapping

from PySide6.QtWidgets import QComboBox, QWidget

from kinegest.control.following.follow import OUTPUTS, Follow, FollowRules, Reading, can_be_followed
from kinegest.gesture import shown_name
from kinegest.values.values import BODY_VALUES
from kinegest_app.gui.bindings.choices import taught
from kinegest_app.gui.bindings.editor import TableEditor
from kinegest_app.gui.bindings.form import add_row, form_layout
from kinegest_app.gui.widgets.boxes import fill, hbox
from kinegest_app.gui.widgets.reading_view import LiveReadings, ReadingView
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preview import watched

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


class FollowEditor(TableEditor):
    def __init__(
        self, parent: QWidget, workspace: Workspace, title: str, given: Mapping[str, object]
    ) -> None:
        outputs = {word: output for word, output in OUTPUTS.items() if word != "pointer"}
        super().__init__(parent, title, 680, given, outputs, FollowRules)
        self.follow: Follow | None = None
        self._metered: list[Follow] = []
        self.value, self.meter = QComboBox(maxVisibleItems=16), ReadingView("the chosen value")
        self.value.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        chosen, captions = given.get("value"), _captions(workspace)
        if isinstance(chosen, str):
            captions.setdefault(chosen, f"{chosen} (not taught)")
        for name, caption in captions.items():
            self.value.addItem(caption, name)
        self.value.setCurrentIndex(max(self.value.findData(chosen), 0))
        add_row(value := form_layout(), "Value", self.value)
        value.setContentsMargins(0, 5, 0, 0)
        fill(self.body, hbox((value, 3), (self.meter, 1), spacing=12), self.tabs, spacing=2)
        self.footer.insertWidget(0, self.verdict, 100)
        self._check()
        self.value.currentIndexChanged.connect(self._check)
        LiveReadings(self, workspace, lambda: self._metered).measured.connect(self._show)
        self.value.setFocus()

    def _first_values(self) -> Mapping[str, object]:
        """One output's range or steps are no guide to another's."""
        return self._given if self.kind.currentData() in self._given else {}

    def _check(self) -> None:
        self.follow = self._read(Follow.of_table, {"value": self.value.currentData()})
        self._metered = [self.follow or watched(self.value.currentData())]

    def _show(self, readings: dict[Follow, Reading]) -> None:
        self.meter.show_reading(readings.get(self._metered[0]))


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
