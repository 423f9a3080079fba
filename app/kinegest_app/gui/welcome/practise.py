"""The welcome's fourth step: a figure shows each gesture of the job, and the user copies it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHBoxLayout, QWidget

from kinegest.control.following.follow import Follow, Reading
from kinegest.errors import KinegestError
from kinegest.gesture import shown_name
from kinegest.profile import Profile
from kinegest.session.reports import Sighting
from kinegest_app.gui.bindings.choices import on_offer
from kinegest_app.gui.bindings.mouse_editor import HOW_TO_POINT, HOW_TO_POINT_AT_DESK
from kinegest_app.gui.theme import colours
from kinegest_app.gui.welcome.step import Step
from kinegest_app.gui.widgets.boxes import STRETCH, vbox
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.reading_view import LiveReadings
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.sound import Sound, play
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.widgets.text import BigLabel, PlainLabel, shortened
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.examples import example_of, instruction_for
from kinegest_app.state.jobs import MOUSE, Plan
from kinegest_app.state.practice import N_TRIES, Practice, remedies_for
from kinegest_app.state.status import is_noticed, trouble_in

if TYPE_CHECKING:
    from kinegest.teaching.corrections import Remedy

REFRESH_MS = 100
PRAISE_MS = 1500
"""How long three ticks stay before the next gesture. The hand goes back meanwhile."""
MISSES_TO_LEARN = 2
"""One miss may be a slip, which should not become a take."""
LEARNING = "Learning"
TICK_PX = 52
MAX_NAME_CHARACTERS = 40


class Ticks(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.count = 0
        self.setFixedSize(N_TRIES * (TICK_PX + 10), TICK_PX + 4)

    def show_count(self, count: int) -> None:
        if count > self.count:
            play(Sound.DONE if count == N_TRIES else Sound.FIRED)
        self.count = count
        self.setAccessibleName(f"{count} of {N_TRIES} tries recognised")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, font = colours(), self.font()
        font.setPixelSize(TICK_PX // 2)
        font.setBold(True)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            for index in range(N_TRIES):
                done, disc = index < self.count, QRectF(5, 2, TICK_PX, TICK_PX)
                disc.translate(index * (TICK_PX + 10), 0)
                painter.setPen(QPen(QColor(theme.good if done else theme.border), 2))
                painter.setBrush(QColor(theme.good if done else theme.surface))
                painter.drawEllipse(disc)
                painter.setPen(QColor(theme.surface if done else theme.muted))
                painter.drawText(
                    disc, Qt.AlignmentFlag.AlignCenter, "✓" if done else f"{index + 1}"
                )


class PractiseStep(Step):
    onward = "Next"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.practice = Practice(None, workspace.history)
        self._plan = Plan(MOUSE)
        self._index = 0
        self._at_desk = self._is_pointing = False
        self.figure, self.mirror, self.ticks = SkeletonView(), SkeletonView(), Ticks()
        self.figure.setAccessibleName("A figure that shows the gesture")
        self.mirror.follow(workspace)
        self.verdict, self.reason = BigLabel(), PlainLabel(role="lead", wrap=True)
        self.learn = button("Learn my way", self._learn)
        self.learn.setToolTip("Keep the tries that were missed as takes of this gesture")
        self._lay_out()
        self._praise = QTimer(self, singleShot=True, interval=PRAISE_MS)
        self._praise.timeout.connect(lambda: self.go_on() if self.isVisible() else None)
        self._readings = LiveReadings(self, workspace, lambda: self._plan.follows)
        self._readings.measured.connect(self._note_pointer)
        workspace.sighted.connect(self._note_sighting)
        every(REFRESH_MS, self.refresh, self)

    def begin(self, plan: Plan, index: int = 0) -> None:
        """Practise the plan's gesture at that index or, where it has none, taking the pointer."""
        self._plan, self._index = plan, index
        self._praise.stop()
        gesture, title = None, "Take the pointer"
        if plan.gestures:
            role, name = list(plan.gestures.items())[index]
            gesture = on_offer(self.workspace)[name]
            title = f"{role.title}: {shortened(shown_name(name), MAX_NAME_CHARACTERS)}"
            title += f"  ({index + 1} of {len(plan.gestures)})"
        self.title.setText(title)
        self.practice = Practice(gesture, self.workspace.history)
        self._show_example()
        self.refresh()

    def go_on(self) -> None:
        if self._index + 1 < len(self._plan.gestures):
            self.begin(self._plan, self._index + 1)
        else:
            self.finished.emit()

    def _lay_out(self) -> None:
        self.verdict.setFixedHeight(56)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.reason.setMinimumHeight(84)
        policy = self.learn.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.learn.setSizePolicy(policy)
        middle = vbox(STRETCH)
        middle.addWidget(self.ticks, alignment=Qt.AlignmentFlag.AlignHCenter)
        middle.addWidget(self.verdict)
        middle.addWidget(self.reason)
        middle.addWidget(self.learn, alignment=Qt.AlignmentFlag.AlignHCenter)
        middle.addStretch()
        row = QHBoxLayout()
        row.setSpacing(14)
        row.addWidget(captioned("Like this", self.figure), 5)
        row.addLayout(middle, 4)
        row.addWidget(captioned("You", self.mirror), 5)
        self.body.addLayout(row, 1)

    def _show_example(self) -> None:
        if self.practice.gesture is None:
            self.lead.setText(HOW_TO_POINT_AT_DESK if self._at_desk else HOW_TO_POINT)
        else:
            self.lead.setText(instruction_for(self.practice.gesture, self._at_desk))
        self.figure.play(example_of(self.practice.gesture, self._at_desk))

    def _note_pointer(self, readings: dict[Follow, Reading]) -> None:
        was_pointing, self._is_pointing = self._is_pointing, self._plan.pointer in readings
        if self._is_pointing and not was_pointing:
            self.practice.tick()

    def _note_sighting(self, sighting: Sighting) -> None:
        if self.isVisible():
            self.practice.note_sighting(sighting)
            self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        practice, step = self.practice, self.workspace.view.step
        if step is not None and step.body is not None and step.body.at_desk != self._at_desk:
            self._at_desk = step.body.at_desk
            self._show_example()
        # While reports wait, a stroke that was recognised would pass for a miss.
        if not (self._is_busy or self.workspace.reports):
            practice.look_for_misses()
        verdict, role, reason = self._words()
        self.verdict.say(verdict, role)
        self.reason.setText(reason)
        self.ticks.show_count(practice.n_ticks)
        can_learn = self.workspace.can_learn and not (self._is_busy or practice.is_done)
        self.learn.setVisible(can_learn and len(practice.misses) >= MISSES_TO_LEARN)
        if practice.is_done and not self._praise.isActive():
            self._praise.start()

    @property
    def _is_busy(self) -> bool:
        return LEARNING in self.workspace.activities or self.workspace.training

    def _words(self) -> tuple[str, str, str]:
        """The verdict, its label's role, and a sentence under it."""
        workspace, practice, step = self.workspace, self.practice, self.workspace.view.step
        if practice.is_done:
            return "Well done", "good", ""
        if trouble := trouble_in(workspace.situation):
            return trouble.text, trouble.role, trouble.caption
        if self._is_busy:
            return "Learning…", "muted", ""
        if step is None or step.body is None:
            return "Come into view", "warning", ""
        if self._plan.pointer and self._is_pointing:
            return "You have it", "good", "Lower your hand to let go."
        if self._plan.pointer and self._readings.pointer_hint:
            return "Almost", "warning", self._readings.pointer_hint
        if is_noticed(step):
            return "Swipe now", "accent", practice.reason
        if practice.reason:
            return "Not quite", "warning", practice.reason
        return ("Again", "good", "") if practice.n_ticks else ("Your turn", "body", "")

    def _learn(self) -> None:
        profile, practice = self.workspace.profile, self.practice
        assert profile is not None and practice.gesture is not None
        taught, name, misses = profile.snapshot(), practice.gesture.name, list(practice.misses)

        def find() -> list[Remedy] | str:
            try:
                return remedies_for(taught, name, misses)
            except KinegestError as error:
                return str(error)

        self.workspace.in_background(LEARNING, find, partial(self._keep, profile, practice))
        self.refresh()

    def _keep(self, profile: Profile, practice: Practice, found: list[Remedy] | str) -> None:
        """`found` is what helps, or why nothing does."""
        practice.start_afresh(found if isinstance(found, str) else "")
        if not isinstance(found, str) and self.workspace.profile is profile:
            self.workspace.edit(partial(_save, found), "Kinegest has learned your way. Try again.")


def _save(remedies: list[Remedy], profile: Profile) -> None:
    with profile.one_change("learn your way"):
        for remedy in remedies:
            remedy.save(profile)


def captioned(caption: str, view: QWidget) -> Card:
    card = Card()
    card.body.setContentsMargins(10, 8, 10, 8)
    card.body.setSpacing(2)
    card.body.addWidget(PlainLabel(caption, "heading"), alignment=Qt.AlignmentFlag.AlignHCenter)
    card.body.addWidget(view, 1)
    return card
