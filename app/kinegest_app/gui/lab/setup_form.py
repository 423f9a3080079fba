"""Choosing the classifiers and how the takes are split."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QSpinBox,
)

from kinegest.lab.evaluation.splits import SplitMethod, SplitPlan
from kinegest.limits import MAX_ROUNDS, MAX_TAKES
from kinegest.profile import Snapshot
from kinegest.recognition.classifiers.registry import CLASSIFIERS
from kinegest_app.gui.lab.experiment import Experiment
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.text import PlainLabel, plain_tooltip

FIRST_TICKED = ("cnc", "svm", "dtw", "knn")
METHODS = {
    "Random splits": SplitMethod.RANDOM,
    "K-fold": SplitMethod.K_FOLD,
    "Leave one out": SplitMethod.LEAVE_ONE_OUT,
    "Holdout": SplitMethod.HOLDOUT,
    "Person": SplitMethod.PERSON,
}
OPTIONS_HELP = (
    "Each option goes to the classifiers that have it.\n"
    "pca=0.95 sets one. k=1,3,5 searches within the training takes."
)


class SetupForm(Card):
    def __init__(self) -> None:
        super().__init__()
        self.ticks = {name: QCheckBox(name) for name in CLASSIFIERS}
        self.method = QComboBox()
        self.method.addItems(list(METHODS))
        self.takes = QSpinBox(minimum=0, maximum=MAX_TAKES)
        self.takes.setSpecialValueText("automatic")
        self.takes.setToolTip("The takes of each gesture to train on. The rest test.")
        self.rounds = QSpinBox(minimum=1, maximum=MAX_ROUNDS, value=SplitPlan.rounds)
        self.folds = QSpinBox(minimum=2, maximum=MAX_TAKES, value=SplitPlan.folds)
        self.options = QLineEdit(placeholderText="pca=0.95 k=1,3")
        self.options.setToolTip(plain_tooltip(OPTIONS_HELP))

        heading = QHBoxLayout()
        heading.addWidget(PlainLabel("Classifiers", "heading"), 1)
        heading.addWidget(button("All", lambda: self._tick_all(True), "flat"))
        heading.addWidget(button("None", lambda: self._tick_all(False), "flat"))
        grid = QGridLayout()
        for place, (name, tick) in enumerate(self.ticks.items()):
            tick.setChecked(name in FIRST_TICKED)
            grid.addWidget(tick, *divmod(place, 2))
        self._form = QFormLayout(labelAlignment=Qt.AlignmentFlag.AlignLeft)
        self._form.addRow("Test by", self.method)
        self._form.addRow("Train on", self.takes)
        self._form.addRow("Rounds", self.rounds)
        self._form.addRow("Folds", self.folds)
        self._form.addRow("Options", self.options)
        self.body.addLayout(heading)
        self.body.addLayout(grid)
        self.body.addSpacing(6)
        self.body.addLayout(self._form)
        self.body.addSpacing(6)
        self.takes.valueChanged.connect(lambda n: self.takes.setSuffix(f" take{'s' * (n > 1)}"))
        self.method.currentTextChanged.connect(self._show_rows)
        self._show_rows(self.method.currentText())

    def experiment(self, people: Sequence[Snapshot]) -> Experiment:
        method = METHODS[self.method.currentText()]
        plan = SplitPlan(
            method, self.takes.value() or None, self.rounds.value(), self.folds.value()
        )
        names = [name for name, tick in self.ticks.items() if tick.isChecked()]
        return Experiment(people, names, self.options.text(), plan)

    def suggest_split(self, people: Sequence[Snapshot]) -> None:
        """Leave each person out in turn where several share a gesture, and only there."""
        names = [gesture.name for person in people for gesture in person.gestures]
        if len(set(names)) < len(names):
            self.method.setCurrentText("Person")
        elif METHODS[self.method.currentText()] == SplitMethod.PERSON:
            self.method.setCurrentIndex(0)

    def _tick_all(self, on: bool) -> None:
        for tick in self.ticks.values():
            tick.setChecked(on)

    def _show_rows(self, title: str) -> None:
        self._form.setRowVisible(self.rounds, METHODS[title] == SplitMethod.RANDOM)
        self._form.setRowVisible(self.folds, METHODS[title] == SplitMethod.K_FOLD)
