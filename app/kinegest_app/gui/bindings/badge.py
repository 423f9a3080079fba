"""The badge above all windows that says whether a gesture would work now, and which one did."""

import time
from collections.abc import Callable

from PySide6.QtGui import QGuiApplication

from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.outcome import Outcome, Result
from kinegest.gesture import READY_NAMES, shown_name
from kinegest.session.front_door import Watched
from kinegest_app.gui.bindings.states import CAPTIONS
from kinegest_app.gui.widgets.boxes import hbox
from kinegest_app.gui.widgets.floating import Floating
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.widgets.text import PlainLabel, restyle, shortened
from kinegest_app.state.status import SteadyHint, is_noticed, missing_hand

BADGE = "badge"
REFRESH_MS = 100
FLASH_S = 1.2
MARGIN_PX = 16
MAX_NAME_CHARACTERS = 30


def badge_words(session: Watched, hint: str) -> tuple[str, str]:
    """The text and its label's role. The mark tells the state without colour."""
    control, view = session.control, session.view
    if control.state not in (ArmState.ARMED, ArmState.WAITING):
        is_off = control.state not in (ArmState.PAUSED, ArmState.REHEARSING)
        return f"■ {CAPTIONS[control.state]}", "danger" if is_off else "warning"
    if not view.someone_in_view or view.step is None:
        return "○ Nobody in view", "muted"
    live = [each for each in control.bindings.entries if each.allowed and each.rules.enabled]
    if not live:
        return "○ Nothing is bound", "muted"
    if hint:
        return f"▲ {hint}", "warning"
    if request := missing_hand(view.step):
        return f"○ {request}", "muted"
    at_desk = view.step.body is not None and view.step.body.at_desk
    if at_desk and not is_noticed(view.step) and all(each.subject in READY_NAMES for each in live):
        return "○ Hold up an open hand", "muted"
    mark, role = ("●", "good") if control.state is ArmState.ARMED else ("◐", "warning")
    return f"{mark} {CAPTIONS[control.state]}", role


def flash_words(outcome: Outcome) -> tuple[str, str]:
    name = shortened(" ".join(shown_name(outcome.label).split()), MAX_NAME_CHARACTERS)
    if outcome.result is Result.DONE:
        return f"✓ {name}", "good"
    return f"✕ {name}: not sent", "danger" if outcome.result is Result.FAILED else "warning"


class Badge(Floating):
    """It sits in the top right corner of the main screen for as long as it is `wanted`."""

    def __init__(self, session: Watched, wanted: Callable[[], bool]) -> None:
        super().__init__()
        self._session = session
        self._wanted = wanted
        self._hint = SteadyHint()
        self._outcome: Outcome | None = None
        self._flash_ends_at = 0.0
        self.setAccessibleName("Kinegest's state")
        self.label = PlainLabel()
        self.label.setStyleSheet("font-size: 13pt; font-weight: 600")
        hbox(self.label, on=self, margins=(12, 5, 12, 5))
        every(REFRESH_MS, self.refresh, self)

    def refresh(self) -> None:
        session, now = self._session, time.monotonic()
        recent = session.control.recent
        if (latest := recent[0] if recent else None) is not self._outcome:
            self._outcome, self._flash_ends_at = latest, now + FLASH_S
        if session.closed or not self._wanted():
            self.hide()
            return
        if (step := session.view.step) is not None:
            self._hint.note(step, session.needs, now)
        flashed = self._outcome if now < self._flash_ends_at else None
        text, role = flash_words(flashed) if flashed else badge_words(session, self._hint.text(now))
        self.label.say(text, role)
        restyle(self, "flash", role if flashed else "")
        self.adjustSize()
        screen = QGuiApplication.primaryScreen().availableGeometry()
        self.move(screen.right() - self.width() - MARGIN_PX, screen.top() + MARGIN_PX)
        self.show_on_top()
