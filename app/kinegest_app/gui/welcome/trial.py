"""The welcome's last step: a practice screen answers inside the window, and then it is armed."""

import math

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QWidget

from kinegest.control.following.follow import Follow, Reading
from kinegest.session.reports import Sighting
from kinegest.values.aim import Aim
from kinegest_app.gui.bindings.badge import BADGE
from kinegest_app.gui.bindings.choices import on_offer
from kinegest_app.gui.live.legend import Legend
from kinegest_app.gui.theme import DARK, LIGHT, faded
from kinegest_app.gui.welcome.practise import captioned
from kinegest_app.gui.welcome.step import Step
from kinegest_app.gui.widgets.boxes import hbox, vbox
from kinegest_app.gui.widgets.reading_view import LiveReadings, draw_ring
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.text import PlainLabel, shortened
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.jobs import MEDIA, MOUSE, SLIDES, Plan

N_SLIDES = 5
TARGETS = ((0.28, 0.62), (0.72, 0.38), (0.5, 0.7), (0.3, 0.32), (0.7, 0.66))
TARGET_RADIUS = 0.15
"""As a share of the screen's height."""
SCREEN_RATIO = 16 / 9
MAX_NOTE_CHARACTERS = 60
HOW_TO_CLICK = "Move the dot onto the target. To click, close your hand or hold it still."
AFTERWARDS = {
    SLIDES: "Armed. Start your slide show: the keys go to the window that is in front.",
    MEDIA: "Armed. Start your music or film, and make a gesture.",
    MOUSE: "Armed. Hold a hand up, still, to take the pointer.",
}


class PracticeScreen(QWidget):
    """Stands in for a slide show, a player or a desktop. `page` counts from 0."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(240, 135)
        self.begin(SLIDES)

    def begin(self, job: str) -> None:
        self.job, self.page, self.volume, self.playing = job, 0, 5, False
        self.aim: Aim | None = None
        self._changed()

    def press(self, key: str) -> None:
        turn = {"page_down": 1, "next_track": 1, "page_up": -1, "previous_track": -1}.get(key, 0)
        self.page = (self.page + turn) % N_SLIDES
        self.volume = min(max(self.volume + {"volume_up": 1, "volume_down": -1}.get(key, 0), 0), 10)
        self.playing ^= key == "play_pause"
        self._changed()

    def point(self, aim: Aim | None) -> None:
        before, self.aim = self.aim, aim
        if aim is not None and _is_clicking(aim) and not (before and _is_clicking(before)):
            x, y = TARGETS[self.page % len(TARGETS)]
            self.page += math.hypot((aim.x - x) * SCREEN_RATIO, aim.y - y) <= TARGET_RADIUS
        self._changed()

    def words(self) -> tuple[str, str]:
        if self.job == SLIDES:
            return f"Slide {self.page + 1}", "  ".join(
                "○●"[n == self.page] for n in range(N_SLIDES)
            )
        if self.job == MEDIA:
            state = "Playing" if self.playing else "Paused"
            return f"Track {self.page + 1}", f"{state}   ·   Volume {10 * self.volume} %"
        return "", f"Hits: {self.page}"

    def paintEvent(self, event: QPaintEvent) -> None:
        size = QSizeF(SCREEN_RATIO, 1).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        screen = QRectF(QPointF(), size)
        screen.moveCenter(QRectF(self.rect()).center())
        colour = QColor(LIGHT.series[self.page % N_SLIDES if self.job != MOUSE else 0]).darker(120)
        title, foot = self.words()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawRoundedRect(screen, 10, 10)
            painter.setPen(QColor("white"))
            lower = screen.adjusted(0, 0.75 * screen.height(), 0, 0)
            for text, room, share in ((title, screen, 0.26), (foot, lower, 0.08)):
                font = self.font()
                font.setPixelSize(max(round(share * screen.height()), 1))
                font.setBold(True)
                painter.setFont(font)
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter, text)
            if self.job == MOUSE:
                self._paint_target(painter, screen)

    def _paint_target(self, painter: QPainter, screen: QRectF) -> None:
        def placed(x: float, y: float) -> QPointF:
            return screen.bottomLeft() + QPointF(x * screen.width(), -y * screen.height())

        painter.setPen(QPen(QColor("white"), 3))
        painter.setBrush(faded("white", 0.15))
        for share in (1, 0.6, 0.2):
            radius = share * TARGET_RADIUS * screen.height()
            painter.drawEllipse(placed(*TARGETS[self.page % len(TARGETS)]), radius, radius)
        if (aim := self.aim) is not None:
            painter.setBrush(QColor(DARK.good if aim.pressed else DARK.warning))
            painter.drawEllipse(dot := placed(aim.x, aim.y), 9, 9)
            draw_ring(painter, QRectF(dot.x() - 20, dot.y() - 20, 40, 40), aim.dwell, 5)

    def _changed(self) -> None:
        self.setAccessibleName(f"Practice screen: {' '.join(self.words())}")
        self.update()


def _is_clicking(aim: Aim) -> bool:
    return aim.pressed or aim.dwell >= 1


class TrialStep(Step):
    onward = "Arm it for real"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Try it", HOW_TO_CLICK)
        self._plan = Plan(SLIDES)
        self.practice_screen, self.mirror = PracticeScreen(), SkeletonView()
        self.mirror.follow(workspace)
        self.note = PlainLabel(role="warning", wrap=True)
        self.badge = QCheckBox("Show a badge above all windows")
        self.badge.setToolTip("It tells whether a gesture would work now, and which one fired")
        side = vbox((captioned("You", self.mirror), 1), self.note, self.badge, spacing=8)
        row = hbox((self.practice_screen, 9), (side, 5), spacing=14)
        self.legend = Legend(workspace)
        self.body.insertWidget(2, self.legend)
        self.body.addLayout(row, 1)
        readings = LiveReadings(self, workspace, lambda: self._plan.follows)
        readings.measured.connect(self._point)
        workspace.sighted.connect(self._answer)

    def begin(self, plan: Plan) -> None:
        self._plan = plan
        self.practice_screen.begin(plan.job)
        self.badge.setChecked(self.workspace.preferences.get(BADGE, plan.job == SLIDES))
        offered = on_offer(self.workspace)
        self.legend.show_actions(
            {offered[name]: role.title for role, name in plan.gestures.items()}
        )
        self.lead.setVisible(plan.job == MOUSE)
        displaced = plan.displaced(self.workspace.control.bindings)
        actions = shortened(
            "; ".join(each.action.summary for each in displaced), MAX_NOTE_CHARACTERS
        )
        self.note.setText(f"Arming switches off what these gestures did before: {actions}.")
        self.note.setVisible(bool(displaced))

    def go_on(self) -> None:
        workspace = self.workspace
        if workspace.edit_bindings(self._plan.apply):
            workspace.preferences.set(BADGE, self.badge.isChecked())
            self.finished.emit()
            workspace.set_armed(True)
            workspace.notify(AFTERWARDS[self._plan.job])

    def _point(self, readings: dict[Follow, Reading]) -> None:
        if self._plan.pointer:
            aim = readings.get(self._plan.pointer)
            self.practice_screen.point(aim if isinstance(aim, Aim) else None)

    def _answer(self, sighting: Sighting) -> None:
        for role, name in self._plan.gestures.items():
            if self.isVisible() and sighting.fired and sighting.event.label == name:
                self.practice_screen.press(role.keys)
