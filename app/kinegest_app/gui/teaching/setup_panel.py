"""Naming a gesture and starting its lesson, or starting a rehearsal."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QRadioButton,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from kinegest.gesture import Gesture, meant_by
from kinegest.limits import MAX_NAME_LENGTH
from kinegest.teaching.cue import DEFAULT_TAKES
from kinegest.teaching.feeds import default_takes
from kinegest.teaching.subject import subject_in
from kinegest_app.gui.library.fields import DwellBox, counted
from kinegest_app.gui.teaching.coach import Coach
from kinegest_app.gui.teaching.pace_fields import PaceFields
from kinegest_app.gui.widgets.boxes import fill, hbox, vbox
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.text import PlainLabel

MAX_TAKES_A_LESSON = 20
STEPS = (
    "Press Start and get into view, seated or standing.",
    "During the countdown, bring your hand to where the gesture begins.",
    "On “Go”, make the gesture, then hold still for a moment.",
    "Try it. It is saved and works at once.",
)
DIAL_STEPS = (
    STEPS[0],
    "During the countdown, go to the lowest setting, such as hands together.",
    "On “Go”, move to the highest setting, then hold still.",
    STEPS[3],
)
EXERCISE_STEPS = (
    "Press Start and stand where the sensor sees all of you.",
    "During the countdown, take the starting position.",
    "On “Go”, do one repetition, out and back, with or without a hold.",
    "It is saved, and added to the plan on the Exercises page.",
)
WHY_REHEARSE = (
    "Move as you normally would for thirty seconds, making no gesture. "
    "Kinegest learns not to fire on it."
)


class NameField(QLineEdit):
    """With no typing of its own to undo or redo, it leaves those keys to the window."""

    def event(self, event: QEvent) -> bool:
        is_untouched = not (self.isUndoAvailable() or self.isRedoAvailable())
        if event.type() == QEvent.Type.ShortcutOverride and is_untouched:
            return False
        return super().event(event)


class SetupPanel(QScrollArea):
    def __init__(self, coach: Coach) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._coach, self._workspace = coach, coach.workspace
        self.name = NameField(placeholderText="such as: next slide", maxLength=MAX_NAME_LENGTH)
        self.movement = QRadioButton("A movement")
        self.exercise = QRadioButton("An exercise")
        self.exercise.setToolTip("It counts once you have gone out and come back, at any pace")
        self.pose = QRadioButton("A pose, held for")
        self.dwell = DwellBox()
        self.dial = QRadioButton("A dial")
        self.dial.setToolTip("A value, such as a volume, that you turn by moving along a path")
        self.keeps = QRadioButton("Keeps its setting when I let go")
        self.follows = QRadioButton("Simply follows my body")
        self._dial_kinds = QWidget()
        self._form = QFormLayout()
        self.steps = [PlainLabel(role="muted", wrap=True) for _ in STEPS]
        self.n_takes = QSpinBox(minimum=1, maximum=MAX_TAKES_A_LESSON, value=DEFAULT_TAKES)
        self.either_hand = QCheckBox("The other hand counts too")
        self.pace = PaceFields(self._workspace.preferences)
        self.note = PlainLabel(role="warning", wrap=True)
        self.start = button("Start", self._start, "primary")
        self.rehearse = button("Rehearse", coach.rehearse)
        cards = QWidget()
        vbox((self._teaching_card(), 1), self._rehearsal_card(), on=cards, spacing=14, margins=0)
        self.setWidget(cards)
        self.movement.setChecked(True)
        self.keeps.setChecked(True)
        self.name.returnPressed.connect(self.start.click)
        self.name.textChanged.connect(self.refresh)
        self.exercise.toggled.connect(self.refresh)
        self.pose.toggled.connect(self.refresh)
        self.dial.toggled.connect(self._choose_dial)
        self._workspace.profile_changed.connect(self.refresh)
        self._workspace.source_changed.connect(self.refresh)

    def offer(self, name: str) -> None:
        self.name.setText(name)
        self.name.selectAll()
        self.name.setFocus()

    def take_focus(self) -> None:
        # Setting the text makes the field forget the typing.
        self.offer(self.name.text())

    def refresh(self) -> None:
        workspace, known = self._workspace, self._known()
        if known is not None:
            getattr(self, known.settings.kind).setChecked(True)
            self.dwell.setValue(known.settings.dwell_s)
            self.either_hand.setChecked(known.settings.either_hand)
            (self.follows if known.settings.follows else self.keeps).setChecked(True)
        for field in (self.movement, self.exercise, self.pose, self.dial, self._dial_kinds):
            field.setEnabled(known is None)
        self._form.setRowVisible(self._dial_kinds, self.dial.isChecked())
        self.either_hand.setEnabled(known is None and not self.dial.isChecked())
        is_exercise = self.exercise.isChecked()
        self.either_hand.setText(f"The other {'side' if is_exercise else 'hand'} counts too")
        steps = DIAL_STEPS if self.dial.isChecked() else EXERCISE_STEPS if is_exercise else STEPS
        for index, step in enumerate(steps):
            self.steps[index].setText(f"{index + 1}.  {step}")
        self.dwell.setEnabled(known is None and self.pose.isChecked())
        self.start.setText("Start" if known is None else "Add takes")
        self.start.setEnabled(workspace.can_keep_takes and bool(self.name.text().strip()))
        self.rehearse.setEnabled(workspace.can_keep_takes and bool(workspace.gestures))
        self.note.setText(self._note(known))
        self.note.setVisible(bool(self.note.text()))

    def _choose_dial(self, is_dial: bool) -> None:
        self.n_takes.setValue(default_takes(is_dial))
        self.refresh()

    def _note(self, known: Gesture | None) -> str:
        workspace = self._workspace
        if workspace.read_only:
            return "Nothing can be saved here. Choose or make a profile at the top of the window."
        if workspace.source is None:
            return "There is no source. Choose a sensor at the top of the window."
        if workspace.sources.is_demo:
            return "Nothing is learned from the demo. Choose a sensor at the top of the window."
        if known is not None and known.settings.ready:
            return "This is a ready gesture. Takes of your own help it to know your way."
        if known is not None:
            return f"This gesture has {counted(len(known.takes), 'take')}. The new ones are added."
        if workspace.sources.is_replay:
            return "A recording is playing. To teach a gesture of your own, choose a sensor above."
        return ""

    def _known(self) -> Gesture | None:
        profile, typed = self._workspace.profile, self.name.text()
        if profile is None:
            return None
        known = [gesture.name for gesture in profile.gestures]
        meant = (meant_by(name, known) for name in (typed, typed.strip()))
        return next((profile.gesture(name) for name in meant if name in profile), None)

    def _start(self) -> None:
        assert self._workspace.profile is not None
        subject = self._known() or subject_in(
            self._workspace.profile,
            self.name.text().strip(),
            pose=self.pose.isChecked(),
            exercise=self.exercise.isChecked(),
            dial=self.dial.isChecked(),
            follows=self.dial.isChecked() and self.follows.isChecked(),
            dwell_s=self.dwell.value(),
            either_hand=self.either_hand.isChecked() and not self.dial.isChecked(),
        )
        self._coach.teach(subject, self.n_takes.value(), self.pace.pace())

    def _teaching_card(self) -> Card:
        kind, takes = QGridLayout(), QHBoxLayout()
        kind.setSpacing(8)
        kind.setContentsMargins(0, 0, 0, 0)
        kinds = QWidget()
        kinds.setLayout(kind)
        takes.setSpacing(10)
        kind.addWidget(self.movement, 0, 0)
        kind.addWidget(self.exercise, 0, 1)
        kind.addWidget(self.dial, 1, 0)
        kind.addWidget(self.pose, 1, 1)
        kind.addWidget(self.dwell, 1, 2)
        kind.setColumnStretch(3, 1)
        takes.addWidget(self.n_takes)
        takes.addWidget(PlainLabel("One is enough; three are better.", "muted"), 1)
        vbox(self.keeps, self.follows, on=self._dial_kinds, margins=0)
        form = self._form
        form.setHorizontalSpacing(16)
        form.setVerticalSpacing(6)
        form.addRow("&Name", self.name)
        form.addRow("Kind", kinds)
        form.addRow("The dial", self._dial_kinds)
        form.addRow("Takes", takes)
        form.addRow("", self.either_hand)
        self.n_takes.setAccessibleName("Takes")
        self.start.setMinimumHeight(42)
        card = Card()
        card.body.setContentsMargins(20, 16, 20, 18)
        card.body.addWidget(PlainLabel("Teach a gesture", "title"))
        card.body.addLayout(form)
        card.body.addWidget(self.note)
        card.body.addWidget(self.start)
        for each in (*self.steps, self.pace):
            card.body.addWidget(each)
        card.body.addStretch()
        return card

    def _rehearsal_card(self) -> Card:
        row = hbox((PlainLabel(WHY_REHEARSE, "muted", wrap=True), 1), self.rehearse, spacing=16)
        card = Card()
        fill(card.body, PlainLabel("Stop accidents", "heading"), row, margins=(20, 14, 20, 16))
        return card
