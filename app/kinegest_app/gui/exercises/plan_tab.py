"""Writing the plan: a line for each exercise, beside its figure and the button that starts."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QMenu, QPushButton, QSpinBox, QWidget

from kinegest.exercises.plan import (
    MAX_HOLD_S,
    MAX_PLAN_ITEMS,
    MAX_REPETITIONS,
    MAX_REST_S,
    MAX_SETS,
    PlanItem,
)
from kinegest.gesture import Gesture, shown_name
from kinegest.skeleton import Take
from kinegest.teaching.playback import first_example
from kinegest_app.gui.library.fields import LeastDepthBox, counted
from kinegest_app.gui.live.rows import Rows
from kinegest_app.gui.widgets.boxes import STRETCH, fill, hbox
from kinegest_app.gui.widgets.controls import Card, add_choice, button, menu_button
from kinegest_app.gui.widgets.empty_state import EmptyState
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel, restyle
from kinegest_app.gui.workspace import Workspace

COLUMNS_PX = {"Sets": 58, "Each set": 196, "Rest": 76, "Least depth": 84, "": 58}
SPACING_PX = 6
FIRST_HOLD_S = 30
HOW_TO_BEGIN = (
    "Show the sensor three repetitions of each exercise.\nThen choose its sets and rests here, "
    "and Kinegest counts along and keeps the record."
)


class PlanRow(QWidget):
    """`change` is given the line as it now is, or None to remove it."""

    def __init__(
        self,
        workspace: Workspace,
        change: Callable[[PlanItem | None], object],
        move_up: Callable[[], object],
    ) -> None:
        super().__init__()
        self._workspace, self._change = workspace, change
        self._item = PlanItem(gesture="")
        self.name = ElidedLabel(role="strong")
        self.sets = QSpinBox(minimum=1, maximum=MAX_SETS)
        self.amount = QSpinBox(minimum=1)
        self.unit = QComboBox()
        self.unit.addItems(["repetitions", "seconds held"])
        self.rest = QSpinBox(maximum=MAX_REST_S, suffix=" s", singleStep=5)
        self.least_depth = LeastDepthBox()
        self.up = button("↑", move_up, "flat")
        self.remove = button("✕", partial(change, None), "flat")
        self._lay_out()
        self.sets.valueChanged.connect(partial(self._set, "sets"))
        self.rest.valueChanged.connect(partial(self._set, "rest_s"))
        self.amount.valueChanged.connect(
            lambda amount: self._set("hold_s" if self._item.hold_s else "repetitions", amount)
        )
        self.unit.currentIndexChanged.connect(lambda held: self._set("hold_s", FIRST_HOLD_S * held))
        self.least_depth.chosen.connect(self._set_least_depth)

    def show_item(self, item: PlanItem, gesture: Gesture | None) -> None:
        """`gesture` is None if it is deleted or switched off."""
        self._item, name = item, shown_name(item.gesture)
        self.name.say(
            name if gesture else f"▲ {name} (off or deleted)", "strong" if gesture else "warning"
        )
        is_exercise = gesture is not None and gesture.settings.exercise
        with (
            QSignalBlocker(self.sets),
            QSignalBlocker(self.amount),
            QSignalBlocker(self.unit),
            QSignalBlocker(self.rest),
        ):
            self.sets.setValue(item.sets)
            self.amount.setMaximum(MAX_HOLD_S if item.hold_s else MAX_REPETITIONS)
            self.amount.setValue(item.goal)
            self.unit.setCurrentIndex(item.hold_s > 0)
            self.rest.setValue(item.rest_s)
        self.unit.setEnabled(is_exercise or item.hold_s > 0)
        self.least_depth.setVisible(is_exercise)
        if gesture is not None:
            self.least_depth.show_value(gesture.settings.least_depth)
        for control, words in (
            (self.sets, "Sets of"),
            (self.amount, "Each set of"),
            (self.unit, "What is counted of"),
            (self.rest, "Rest after"),
            (self.least_depth, "Least depth of"),
            (self.up, "Move up"),
            (self.remove, "Remove"),
        ):
            control.setAccessibleName(f"{words} {name}")

    def _set(self, field: str, value: int) -> None:
        self._change(replace(self._item, **{field: value}))

    def _set_least_depth(self, share: float) -> None:
        name = self._item.gesture
        self._workspace.edit(lambda profile: profile.configure(name, least_depth=share))

    def _lay_out(self) -> None:
        for box in (self.sets, self.amount, self.rest):
            box.setKeyboardTracking(False)
        self.amount.setFixedWidth(58)
        cells = [self.sets], [self.amount, self.unit], [self.rest], [self.least_depth]
        _fill_columns(self, self.name, [*cells, [self.up, self.remove]])


class PlanTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._playing: Take | None = None
        self.rows: list[PlanRow] = []
        self._header = QWidget()
        self._empty = EmptyState("No plan yet", HOW_TO_BEGIN)
        self._list = Rows(self._empty)
        self.add = menu_button("Add to the plan", self._offer_gestures)
        self.teach = button("Teach an exercise", partial(workspace.teach, kind="exercise"))
        self.figure = SkeletonView()
        self.summary = PlainLabel(role="muted", wrap=True)
        self.start = QPushButton("Start")
        self._lay_out()
        workspace.profile_changed.connect(self._refresh)
        workspace.source_changed.connect(self._refresh)
        self._refresh()

    def ready_items(self) -> list[PlanItem]:
        """The lines that can be counted."""
        gestures = self._gestures()
        return [
            item
            for item in self._plan
            if item.gesture in gestures
            and (gestures[item.gesture].settings.exercise or not item.hold_s)
        ]

    @property
    def _plan(self) -> Sequence[PlanItem]:
        return () if self._workspace.profile is None else self._workspace.profile.plan

    def _gestures(self) -> dict[str, Gesture]:
        own = () if self._workspace.using_starter else self._workspace.gestures
        return {each.name: each for each in own if not each.settings.dial}

    def _refresh(self) -> None:
        plan, gestures, can_edit = self._plan, self._gestures(), not self._workspace.read_only
        if len(plan) != len(self.rows):
            self.rows = [self._row(place) for place in range(len(plan))]
            self._list.show_rows(self.rows)
        for place, (row, item) in enumerate(zip(self.rows, plan, strict=True)):
            row.show_item(item, gestures.get(item.gesture))
            row.up.setEnabled(place > 0)
            row.setEnabled(can_edit)
        self._header.setVisible(bool(plan))
        self.add.setEnabled(can_edit and bool(gestures) and len(plan) < MAX_PLAN_ITEMS)
        self.teach.setEnabled(can_edit)
        restyle(self.teach, "role", "normal" if plan else "primary")
        ready = self.ready_items()
        self._card.setVisible(bool(plan))
        self.start.setEnabled(bool(ready))
        n_sets = sum(item.sets for item in ready)
        self.summary.setText(f"{counted(len(ready), 'exercise')}, {counted(n_sets, 'set')}")
        take = first_example(gestures[ready[0].gesture]) if ready else None
        if take is not self._playing:
            self._playing = take
            self.figure.clear() if take is None else self.figure.play(take)

    def _row(self, place: int) -> PlanRow:
        return PlanRow(self._workspace, partial(self._put, place), partial(self._move_up, place))

    def _put(self, place: int, item: PlanItem | None) -> None:
        plan = list(self._plan)
        plan[place : place + 1] = [item] if item else []
        self._save(plan)

    def _move_up(self, place: int) -> None:
        plan = list(self._plan)
        plan.insert(place - 1, plan.pop(place))
        self._save(plan)

    def _save(self, plan: Sequence[PlanItem]) -> None:
        if not self._workspace.edit(lambda profile: profile.set_plan(plan)):
            self._refresh()

    def _offer_gestures(self, menu: QMenu) -> None:
        """The exercises come first. Any other gesture can be counted too."""
        for is_exercise in (True, False):
            for name, gesture in self._gestures().items():
                if gesture.settings.exercise == is_exercise:
                    add = partial(self._put, len(self._plan), PlanItem(gesture=name))
                    add_choice(menu, shown_name(name), add)
            menu.addSeparator()

    def _lay_out(self) -> None:
        titles = ([PlainLabel(title, "muted")] for title in COLUMNS_PX)
        _fill_columns(self._header, PlainLabel("Exercise", "muted"), list(titles))
        buttons = hbox(self.add, self.teach, STRETCH)
        lines, self._card = Card(), Card()
        fill(lines.body, self._header, (self._list, 1), buttons)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.start.setProperty("role", "primary")
        self.start.setMinimumHeight(48)
        fill(self._card.body, (self.figure, 1), self.summary, self.start)
        hbox((lines, 7), (self._card, 2), on=self, spacing=12, margins=(0, 10, 0, 0))


def _fill_columns(line: QWidget, name: QWidget, cells: Sequence[Sequence[QWidget]]) -> None:
    row = hbox((name, 1), on=line, spacing=SPACING_PX, margins=(0, 3, 0, 3))
    for controls, width in zip(cells, COLUMNS_PX.values(), strict=True):
        cell = QWidget()
        cell.setFixedWidth(width)
        inside = QHBoxLayout(cell)
        inside.setContentsMargins(0, 0, 0, 0)
        inside.setSpacing(2)
        for control in controls:
            inside.addWidget(control)
        row.addWidget(cell)
