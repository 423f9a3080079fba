"""The workout, to be read and heard from across the room."""

import time
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QProgressBar, QVBoxLayout, QWidget

from kinegest.events import Detection, Reading, Reason
from kinegest.exercises.plan import PlanItem
from kinegest.exercises.workout import Stage, Workout
from kinegest.gesture import Gesture, shown_name
from kinegest.session.reports import Sighting
from kinegest.skeleton import Take
from kinegest.teaching.playback import first_example
from kinegest_app.gui.exercises.depth_bar import DepthBar
from kinegest_app.gui.exercises.wording import dose
from kinegest_app.gui.widgets.boxes import hbox, vbox
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.sound import Sound, play
from kinegest_app.gui.widgets.text import BigLabel, PlainLabel, shortened
from kinegest_app.gui.workspace import Workspace

REFRESH_MS = 33
REMARK_S = 2.5
LAST_TICKS = 3
"""So many seconds at the end of a rest are counted aloud."""
MAX_NAME_CHARACTERS = 40


class WorkoutView(QWidget):
    """It goes on counting while another page is shown.

    Attributes
    ----------
    clock : callable
        The seconds by which rests are timed.
    """

    closed = Signal(bool)
    """Whether the plan was gone through to its end."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workout: Workout | None = None
        self.clock: Callable[[], float] = time.monotonic
        self._workspace = workspace
        self._gestures: dict[str, Gesture] = {}
        self._playing: Take | None = None
        self._remark, self._remark_ends = ("", ""), 0.0
        self._heard = (Stage.WORK, 0)
        self.title, self.number, self.advice = BigLabel(), BigLabel(), BigLabel()
        self.sets = BigLabel(role="muted")
        self.figure, self.mirror, self.bar = SkeletonView(), SkeletonView(), DepthBar()
        self.mirror.follow(workspace)
        self.overall = QProgressBar(maximum=1000)
        self.skip, self.stop = button("Skip", self._skip), button("Stop", self._close)
        self._lay_out()
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self.refresh)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self._close)
        workspace.sighted.connect(self._note)
        workspace.renamed.connect(self._follow_rename)
        workspace.profile_changed.connect(self._follow_profile)
        workspace.profile_switched.connect(self._close)
        workspace.closing.connect(self._close)

    def begin(self, plan: Sequence[PlanItem]) -> None:
        self.workout, self._heard, self._remark_ends = Workout(plan), (Stage.WORK, 0), 0.0
        self._follow_profile()
        self._workspace.tally.in_workout = True
        self._timer.start()
        play(Sound.GO)
        self.refresh()

    def refresh(self) -> None:
        if (workout := self.workout) is None:
            return
        item, gesture = workout.item, self._gestures.get(workout.item.gesture)
        reading = self._workspace.view.exercising.get(item.gesture, Reading())
        workout.step(self.clock(), reading.held_s)
        self._sound(workout)
        is_exercise = gesture is not None and gesture.settings.exercise
        self.bar.setVisible(is_exercise and workout.stage is not Stage.OVER)
        if gesture is not None:
            self.bar.show_depth(reading.depth, gesture.settings.least_depth)
            if (take := first_example(gesture)) is not self._playing and take is not None:
                self._playing = take
                self.figure.play(take)
        self._show_words(workout, reading)
        self.overall.setValue(round(workout.share_done * self.overall.maximum()))
        self.skip.setVisible(workout.stage is not Stage.OVER)
        self.stop.setText("Show my progress" if workout.stage is Stage.OVER else "Stop")

    def _show_words(self, workout: Workout, reading: Reading) -> None:
        item = workout.item
        name = shortened(shown_name(item.gesture), MAX_NAME_CHARACTERS)
        sets = f"Set {workout.set_number} of {item.sets}"
        if workout.stage is Stage.OVER:
            sets = f"{workout.n_full_sets} of {len(workout.sets)} sets"
            name, number, advice = "Finished", ("✓", "good"), ("Well done", "good")
        elif workout.stage is Stage.REST:
            name, number = f"Next: {name}", (str(workout.rest_left_s), "accent")
            advice = "Rest", "accent"
        else:
            number = f"{workout.count}/{workout.goal}", "body"
            advice = self._advice(workout, reading)
        self.title.say(name, "body")
        self.sets.say(sets, "muted")
        self.number.say(*number)
        self.advice.say(*advice)

    def _advice(self, workout: Workout, reading: Reading) -> tuple[str, str]:
        if not self._workspace.view.someone_in_view:
            return "Come into view", "warning"
        if self.clock() < self._remark_ends:
            return self._remark
        if workout.item.hold_s:
            return ("Hold it", "good") if reading.held_s else ("Seconds to hold", "muted")
        return "" if workout.count else f"Begin: {dose(workout.item)}", "muted"

    def _sound(self, workout: Workout) -> None:
        """A sound for each count, for the end of a set, and for the end of a rest."""
        stage = workout.stage
        number = workout.rest_left_s if stage is Stage.REST else workout.count
        (stage_before, number_before), self._heard = self._heard, (stage, number)
        if stage is not stage_before:
            play(Sound.GO if stage is Stage.WORK else Sound.DONE)
        elif number != number_before and stage is Stage.WORK:
            play(Sound.TICK if workout.item.hold_s else Sound.FIRED)
        elif number != number_before and number <= LAST_TICKS:
            play(Sound.TICK)

    def _note(self, sighting: Sighting) -> None:
        workout, event = self.workout, sighting.event
        if workout is None or workout.stage is not Stage.WORK or self._workspace.teaching:
            return
        if event.label != workout.item.gesture or event.player != 1:
            return
        if isinstance(event, Detection):
            self._remark_ends = 0.0
            workout.note_repetition(event.label, self.clock())
        else:
            words = "Go further" if event.reason is Reason.TOO_SHALLOW else "Copy the figure"
            self._remark, self._remark_ends = (words, "warning"), self.clock() + REMARK_S
            play(Sound.PROBLEM)
        self.refresh()

    def _follow_rename(self, old: str, new: str) -> None:
        if self.workout is not None:
            self.workout.rename(old, new)

    def _follow_profile(self) -> None:
        self._gestures = {each.name: each for each in self._workspace.gestures}

    def _skip(self) -> None:
        if self.workout is not None:
            self.workout.skip(self.clock())
            self.refresh()

    def _close(self) -> None:
        if (workout := self.workout) is not None:
            self.workout, self._workspace.tally.in_workout = None, False
            self._timer.stop()
            self.closed.emit(workout.stage is Stage.OVER)

    def _lay_out(self) -> None:
        figures = Card()
        views = QGridLayout()
        for place, (view, name) in enumerate(((self.figure, "Copy this"), (self.mirror, "You"))):
            view.setAccessibleName(name)
            caption = PlainLabel(name, "title")
            views.addWidget(view, 0, place)
            views.addWidget(caption, 1, place, Qt.AlignmentFlag.AlignHCenter)
        figures.body.setContentsMargins(4, 8, 4, 8)
        figures.body.addLayout(views)
        words = QVBoxLayout()
        words.setSpacing(0)
        for label, share in ((self.title, 3), (self.sets, 2), (self.number, 9), (self.advice, 3)):
            label.setMinimumHeight(30)
            words.addWidget(label, share)
        self.overall.setAccessibleName("How much of the plan is done")
        top = hbox((figures, 5), self.bar, (words, 4), spacing=14)
        bottom = hbox((self.overall, 1), self.skip, self.stop, spacing=10)
        vbox((top, 1), bottom, on=self, margins=(0, 6, 0, 0))
