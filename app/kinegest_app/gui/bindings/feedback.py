"""The optional sound, overlay and badge that tell a user across the room what is going on."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.outcome import Outcome, Result
from kinegest.gesture import shown_name
from kinegest_app.gui.bindings.badge import BADGE, Badge
from kinegest_app.gui.bindings.states import CAPTIONS
from kinegest_app.gui.widgets.boxes import vbox
from kinegest_app.gui.widgets.floating import Floating
from kinegest_app.gui.widgets.sound import Sound, play
from kinegest_app.gui.widgets.text import BigLabel, ElidedLabel
from kinegest_app.gui.workspace import Workspace

SOUND, OVERLAY = "sound_on_firing", "overlay_on_firing"
SHOWN_MS = 1200


class Overlay(Floating):
    """A brief caption."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(440, 116)
        self.headline, self.detail = BigLabel(), ElidedLabel(role="heading")
        self.detail.setAlignment(Qt.AlignmentFlag.AlignCenter)
        vbox((self.headline, 1), self.detail, on=self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)

    def flash(self, headline: str, detail: str, role: str) -> None:
        self.headline.say(headline, role)
        self.detail.setText(detail)
        self.detail.setVisible(bool(detail))
        screen = QGuiApplication.primaryScreen().availableGeometry()
        self.move(screen.center().x() - self.width() // 2, screen.bottom() - self.height() - 60)
        self.show()
        self._timer.start(SHOWN_MS)


class Feedback(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.overlay = Overlay()
        self.badge = Badge(workspace, lambda: workspace.preferences.get(BADGE, False))
        self._workspace = workspace
        self._announced: tuple[str, float] | None = None
        self._state = workspace.control.state
        workspace.performed.connect(self._performed)
        workspace.arming_changed.connect(self._state_changed)
        workspace.closing.connect(self.overlay.close)
        workspace.closing.connect(self.badge.close)

    def _performed(self, outcome: Outcome) -> None:
        summary = outcome.binding.action.summary
        if outcome.result is Result.FAILED:
            self._announce(outcome.label, f"Failed: {summary}", "danger", Sound.PROBLEM)
        elif outcome.is_withheld:
            self._announce(outcome.label, "No key: Kinegest is in front", "warning", Sound.PROBLEM)
        # Once a gesture, however many bindings it has.
        elif outcome.result is Result.DONE and self._announced != (outcome.label, outcome.time):
            self._announced = (outcome.label, outcome.time)
            self._announce(outcome.label, summary, "good", Sound.FIRED)

    def _state_changed(self) -> None:
        before, self._state = self._state, self._workspace.control.state
        if before is not self._state and ArmState.PAUSED not in (before, self._state):
            sound = Sound.GO if self._state is ArmState.ARMED else Sound.TICK
            self._announce(CAPTIONS[self._state], "", "body", sound)

    def _announce(self, headline: str, detail: str, role: str, sound: Sound) -> None:
        preferences = self._workspace.preferences
        if preferences.get(OVERLAY, False):
            self.overlay.flash(shown_name(headline), detail, role)
        if preferences.get(SOUND, False):
            play(sound)
