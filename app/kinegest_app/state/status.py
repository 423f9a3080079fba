"""What the window says about the source and the person, for near and far reading."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.outcome import Outcome, Result
from kinegest.events import Detection
from kinegest.exercises.wording import figures_in_words
from kinegest.gesture import shown_name
from kinegest.recognition.engine import Step
from kinegest.session.reports import Sighting
from kinegest.skeleton import PALMS
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.hints import hints
from kinegest.sources.needs import Needs
from kinegest_app.state.sightings import wording

FRESH_S = 2.0
"""How long a detection stands out."""
HINT_AFTER_S = 1.0
"""How long a hint must hold before it is shown, so that it does not flicker."""
NEAR_MISS_S = 4.0
RATE_OVER_S = 2.0
COUNTED = "Counted"
"""What an exercise does, when it is bound to nothing."""

TROUBLES = {
    SourceState.WAITING: "Waiting for the sensor",
    SourceState.NO_RUNTIME: "No Kinect runtime",
    SourceState.NO_SENSOR: "No sensor",
    SourceState.NO_PICTURE: "No picture",
    SourceState.LOST: "Sensor lost",
}


@dataclass(frozen=True)
class Headline:
    """`role` is that of a label."""

    text: str
    role: str = "muted"
    caption: str = ""
    busy: bool = False


@dataclass(frozen=True)
class Situation:
    """`status` is None with no source, and `failure` says why one has stopped for good."""

    status: SourceStatus | None
    failure: str = ""
    live: bool = True
    has_model: bool = True
    training: bool = False
    compiled: bool = True
    pointer_hint: str = ""

    @property
    def is_streaming(self) -> bool:
        return self.status is not None and self.status.state is SourceState.STREAMING


def is_noticed(step: Step) -> bool:
    """Whether a hand at a desk has been noticed, so that its swipe would count."""
    return any(player.noticed for player in step.players)


def missing_hand(step: Step) -> str:
    """What to ask of someone at a desk whose hands are down. That is no fault, and so no hint."""
    body = step.body
    is_missing = body is not None and body.at_desk and np.isnan(body.points[PALMS]).all()
    return "Show a hand" if is_missing else ""


class SteadyHint:
    """The most urgent advice on getting into view, once it has held for a while."""

    def __init__(self) -> None:
        self._hint = ""
        self._since = 0.0

    def note(self, step: Step, needs: Needs, now: float) -> None:
        hint = next(iter(hints(step.body, needs)), "")
        if hint != self._hint:
            # One hint that gives way to another does not let the view pass for good meanwhile.
            self._hint, self._since = hint, self._since if self._hint else now

    def text(self, now: float) -> str:
        return self._hint if now - self._since >= HINT_AFTER_S else ""


class Announcer:
    """Picks the one thing to say in large letters. Times are the wall clock's, in seconds."""

    def __init__(self) -> None:
        self._latest: Sighting | None = None
        self._action = ""
        self._detected_at = 0.0
        self._outcome: Outcome | None = None
        self._near_miss = ""
        self._missed_at = 0.0
        self._hint = SteadyHint()
        self._step: Step | None = None

    def note_sighting(self, sighting: Sighting, action: str, now: float) -> None:
        """`action` is what its gesture is used for. An unused one's near miss is not told."""
        if sighting.fired:
            self._latest, self._action, self._detected_at = sighting, action, now
            self._near_miss = ""
        elif action:
            name = shown_name(sighting.event.label)
            self._near_miss, self._missed_at = f"Almost “{name}”. {wording(sighting).reason}", now

    def note_outcome(self, outcome: Outcome) -> None:
        self._outcome = outcome

    def note_step(self, step: Step, needs: Needs, now: float) -> None:
        self._step = step
        self._hint.note(step, needs, now)
        if self._latest is not None and step.held_pose == self._latest.event.label:
            self._detected_at = now

    def rename(self, old: str, new: str) -> None:
        if self._latest is not None and self._latest.event.label == old:
            self._latest = self._latest.relabelled(new)

    def headline(self, situation: Situation, now: float) -> Headline:
        if trouble := trouble_in(situation):
            return trouble
        last = self._last_gesture()
        if last and now - self._detected_at < FRESH_S:
            return last
        if situation.live and (hint := self._hint.text(now)):
            return Headline(hint, "warning")
        if not situation.has_model:
            return Headline("No gestures yet", caption="Press Teach, then show one to the sensor.")
        resting = replace(last, role="muted") if last else Headline("Ready")
        if situation.pointer_hint:
            return replace(resting, caption=situation.pointer_hint)
        if self._near_miss and now - self._missed_at < NEAR_MISS_S:
            return replace(resting, caption=self._near_miss)
        if self._step is not None and is_noticed(self._step):
            return Headline("Hand noticed", "accent", "A swipe would count now.")
        if last is None and self._step is not None and (request := missing_hand(self._step)):
            return Headline(request, caption="Hold it up open for a moment, and then swipe.")
        return resting

    def _last_gesture(self) -> Headline | None:
        """With what it did. Only one that has acted, or would but for a rehearsal, is green."""
        if (latest := self._latest) is None:
            return None
        name, outcome = shown_name(latest.event.label), self._outcome
        if not self._action:
            return Headline(name, "body", "Not bound to anything.")
        if self._action == COUNTED and isinstance(latest.event, Detection):
            return Headline(name, "good", f"{COUNTED}. {figures_in_words(latest.event)}".strip())
        if latest.state is ArmState.REHEARSING:
            return Headline(name, "good", f"{self._action} (not sent)")
        if latest.state is not ArmState.ARMED:
            return Headline(name, "body", wording(latest).reason)
        if outcome and outcome.time == latest.event.time and outcome.result is not Result.DONE:
            return Headline(name, "warning", f"Not sent. {outcome.reason}")
        return Headline(name, "good", self._action)


def trouble_in(situation: Situation) -> Headline | None:
    if situation.status is None:
        return Headline("No source", "warning", "Choose one from the source menu above.")
    if situation.failure:
        return Headline("Source stopped", "danger", situation.failure)
    if situation.training and not situation.has_model:
        first = "Recognition is being compiled. This happens once, and may take a minute."
        caption = "Recognition is starting." if situation.compiled else first
        return Headline("Preparing…", caption=caption, busy=True)
    if situation.status.state in TROUBLES:
        return Headline(TROUBLES[situation.status.state], "warning", situation.status.advice)
    return None


def status_line(situation: Situation, someone_in_view: bool) -> tuple[str, str]:
    """A few words on the source, and their label's role. The mark tells it without colour."""
    if situation.status is None:
        return "○ No source", "muted"
    if situation.failure:
        return "✕ Stopped", "danger"
    state = situation.status.state
    if state in TROUBLES:
        return f"▲ {TROUBLES[state]}", "warning"
    if state is not SourceState.STREAMING:
        return f"■ {state.capitalize()}", "muted"
    return ("● Tracking", "good") if someone_in_view else ("○ Nobody in view", "muted")


class RateMeter:
    """Frames a second, from readings of a running count."""

    def __init__(self) -> None:
        self._readings: deque[tuple[float, int]] = deque()

    def rate(self, count: int, now: float) -> float:
        if self._readings and count < self._readings[-1][1]:
            self._readings.clear()
        self._readings.append((now, count))
        while now - self._readings[0][0] > RATE_OVER_S:
            self._readings.popleft()
        then, earlier = self._readings[0]
        return (count - earlier) / (now - then) if now > then else 0.0


def clock_text(seconds: float) -> str:
    minutes, whole_seconds = divmod(int(seconds), 60)
    return f"{minutes}:{whole_seconds:02}"
