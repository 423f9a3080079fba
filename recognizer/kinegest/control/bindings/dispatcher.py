"""Passes each step's gestures and values on, as far as the state of arming allows."""

from __future__ import annotations

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto
from typing import TYPE_CHECKING

from kinegest.control.actions.control import Control, OwnAction, SwitchProfile
from kinegest.control.actions.mouse import Click
from kinegest.control.actions.worker import WIND_UP_S
from kinegest.control.bindings.arming import ANSWERING, Arming, ArmState
from kinegest.control.bindings.binding import Binding, Bindings
from kinegest.control.bindings.firing import BindingRunner
from kinegest.control.bindings.hand_signs import SignFilter
from kinegest.control.bindings.outcome import Outcome, Result, result_of
from kinegest.control.following.clicker import clicker
from kinegest.control.following.feed import ValueFeed
from kinegest.control.following.follow import Follow, Reading, Route
from kinegest.control.following.gauge import PersonInFrame
from kinegest.events import Detection, Refusal
from kinegest.history import History, Moment

if TYPE_CHECKING:
    from kinegest.recognition.engine import Step
    from kinegest.recognition.model import Model

log = logging.getLogger(__name__)


def _ignore(_: object) -> None:
    pass


class Release(Enum):
    """Why whatever is held is let go."""

    DISARMED = auto()
    """By the switch or the key, or paused."""
    DISARMED_BY_GESTURE = auto()
    SENSOR_LOST = auto()
    ENDED = auto()
    """A replay has been played to its end."""
    ERROR = auto()
    EXIT = auto()


class Dispatcher:
    """Starts disarmed. Any thread may call it, and any thread may call back.

    `Arming` holds the state, `BindingRunner` performs bindings, and `ValueFeed` sends values.
    This keeps the three in step, under one lock.

    Parameters
    ----------
    on_switch_profile : callable
        It may raise `KinegestError` to fail its binding.
    claim : callable
        Is told whether this process wants to act. It answers False if another acts already.
    """

    def __init__(
        self,
        *,
        on_outcome: Callable[[Outcome], object] = _ignore,
        on_state: Callable[[ArmState], object] = _ignore,
        on_switch_profile: Callable[[str], object] = _ignore,
        claim: Callable[[bool], bool] = lambda _: True,
    ) -> None:
        self._claim = claim
        self._on_outcome = on_outcome
        self._on_state = on_state
        self._on_switch_profile = on_switch_profile
        self._lock = threading.RLock()
        self._histories: defaultdict[int, History] = defaultdict(History)
        self._bindings = Bindings()
        self._arming = Arming()
        self._runner = BindingRunner(self._tell, self._perform_own, self.moments_of)
        self._values = ValueFeed(self._report_fault)
        self._signs = SignFilter(self._values.gauge.pointed_at)

    @property
    def state(self) -> ArmState:
        return self._arming.state

    @property
    def armed(self) -> bool:
        """Where the Armed switch stands."""
        return self._arming.switched_on and not self._arming.disarmed_by_gesture

    @property
    def pointer_on(self) -> bool:
        """Whether a hand may move the pointer. It outlasts a pause, and its own disarming."""
        return self._arming.pointer_on

    @property
    def paused(self) -> bool:
        return bool(self._arming.pauses)

    @property
    def readings(self) -> Mapping[Route, Reading]:
        """The values of the latest frame; those of the pointer alone while nothing fires."""
        return self._values.readings

    @property
    def pointer_hint(self) -> str:
        """Why a raised hand does not take the pointer, if one does not."""
        return self._values.gauge.pointer_hint

    def state_of(self, person: int | None) -> ArmState:
        return self._arming.state_of(person)

    def moments_of(self, event: Detection | Refusal) -> list[Moment]:
        """The frames in which a player made it."""
        return self._histories[event.player].between(event.start, event.end)

    def use(self, bindings: Bindings) -> None:
        with self._changing_state():
            self._bindings = bindings
            self._arming.use(bindings)
            self._runner.stop_repeating()

    def use_model(self, model: Model | None) -> None:
        """The model whose dials and poses the values follow."""
        with self._lock:
            self._values.gauge.use_model(model)
            self._signs.use(model)

    def set_armed(self, armed: bool, *, by_key: bool = False) -> None:
        """The user's own choice. Disarming drops what waits, stops typing and releases keys.

        Disarming by hand mouse leaves the pointer on. Disarming `by_key` always stops it.
        """
        with self._changing_state():
            self._arming.switch(armed, by_key=by_key)
            if not armed:
                self.release(Release.DISARMED)

    def begin_source(self, armed: bool, *, is_demo: bool = False) -> None:
        """The demo is only ever rehearsed, and never moves the pointer."""
        with self._changing_state():
            self._histories.clear()
            self._values.gauge.let_go()
            self._arming.begin_source(armed, is_demo)
            if is_demo or not self._arming.switched_on:
                self.release(Release.DISARMED)

    def pause(self, reason: object, paused: bool) -> None:
        """Send nothing but the pointer, until every reason to pause has been taken back."""
        self._hold_back(self._arming.pauses, reason, paused)

    def rehearse(self, reason: object, rehearsing: bool) -> None:
        """As `pause`, but report what each gesture would do, wherever the switch stands."""
        self._hold_back(self._arming.rehearsals, reason, rehearsing)

    def take_over_if_free(self) -> None:
        """While standing by, check whether the other process has given up its claim."""
        with self._changing_state():
            pass

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Release the keys, the pointer and the claim, and block other threads meanwhile."""
        with self._changing_state():
            self.release(Release.ERROR)
            self._claim(False)
            yield

    def drop_signs_of_pointer(self, step: Step) -> None:
        """Remove the pointing hand's signs from a step, before anything else sees them."""
        with self._lock:
            self._signs.apply(step)

    def handle(self, step: Step) -> None:
        """Take in each step of the engine. It never waits for an action."""
        time = step.frame.time
        held: dict[int | None, str | None] = {None: step.held_pose}

        def is_held(pose: Detection) -> bool:
            return held.get(pose.person) == pose.label and self.state_of(pose.person) in ANSWERING

        with self._changing_state(settling=False):
            if time < self._arming.time:
                self._runner.forget_cooldowns()
                self._runner.stop_repeating()
            for player in step.players:
                held[player.person] = player.held_pose
                if player.body is not None:
                    self._histories[player.number].append(Moment(time, player.body))
            self._arming.advance(time, held)
            for player in step.left:
                self._answer_presence("leaves", player.person, player.number)
            for player in step.came:
                self._answer_presence("comes", player.person, player.number)
            for detection in step.detections:
                self._answer_gesture(detection)
            self._runner.repeat(time, is_held, rehearse=self._arming.is_rehearsing)

    def follow(self, time: float, players: Mapping[int, PersonInFrame]) -> None:
        """Send the values of the frame that was last handled. Those of anyone left out stop."""
        with self._lock:
            if not self._values.gauge.follows:
                return
            state = self.state
            if not (state in ANSWERING or self.pointer_on):
                self._values.stop()
                return
            if self._values.step(
                time,
                {n: seen for n, seen in players.items() if self._arming.is_awake(seen.body.id)},
                send_values=state is ArmState.ARMED,
                send_pointer=self.pointer_on,
                show_unsent=state is ArmState.REHEARSING,
            ):
                self._arming.clicked_at = time

    def test(self, binding: Binding) -> None:
        """Perform a binding's action now, armed or not, if it is allowed."""
        detection = self._synthetic_detection(binding.subject, None, binding.rules.player or 1)
        with self._changing_state():
            self._runner.test(binding, detection)

    def wait(self, timeout_s: float, unfinished: int = 0) -> bool:
        """Wait until all values are sent and at most `unfinished` actions are left."""
        return self._values.wait(timeout_s) and self._runner.wait(timeout_s, unfinished)

    def release(self, why: Release) -> None:
        """Let go of everything but a pointer that stays on.

        At a replay's end, timed holds run their time.
        """
        with self._lock:
            self._runner.stop_repeating()
            is_disarming = why in (Release.DISARMED, Release.DISARMED_BY_GESTURE)
            self._values.stop(keep_pointer=is_disarming and self.pointer_on)
            if why in (Release.DISARMED, Release.ERROR, Release.EXIT):
                self._runner.cancel(everything=why is Release.EXIT)
            elif why is not Release.ENDED:
                self._runner.release_keys()

    def release_player(self, number: int) -> None:
        """Let go of one player's keys. Their values stop with the first frame without them."""
        with self._lock:
            self._runner.release_keys(number)

    def close(self) -> None:
        """Disarm, stop whatever is running and release held keys."""
        with self._lock:
            self._arming.switch(False, by_key=True)
            self.release(Release.EXIT)
            self._claim(False)
            clicker.reset()
        self._runner.wait(WIND_UP_S)

    @contextmanager
    def _changing_state(self, *, settling: bool = True) -> Iterator[None]:
        """Take the lock, and afterwards bring everything else into line with the arming."""
        arming = self._arming
        with self._lock:
            before, had_pointer, was_off = arming.state, arming.pointer_on, arming.is_off_by_hand
            yield
            if settling:
                self._values.use(arming.follows)
                self._settle_claim()
            if arming.is_off_by_hand is not was_off:
                clicker.confine_clicks(arming.is_off_by_hand)
            state = arming.state
            if state is not before:
                log.info("%s", state)
                if state is ArmState.ARMED:
                    self._values.gauge.forget_dials()
            if state is not before or arming.pointer_on is not had_pointer:
                self._on_state(state)

    def _hold_back(self, reasons: set[object], reason: object, applies: bool) -> None:
        with self._changing_state():
            (reasons.add if applies else reasons.discard)(reason)
            if applies:
                self.release(Release.DISARMED)
            else:
                self._runner.stop_repeating()

    def _settle_claim(self) -> None:
        has_work = bool(self._bindings.entries or self._values.pointers)
        arming, was_standing_by = self._arming, self._arming.standing_by
        arming.standing_by = not self._claim(has_work and arming.wants_to_act)
        if arming.standing_by and not was_standing_by:
            self.release(Release.DISARMED)

    def _synthetic_detection(self, label: str, person: int | None, player: int) -> Detection:
        time = self._arming.time
        return Detection(label, time, time, time, 1.0, person, player=player)

    def _answer_gesture(self, detection: Detection) -> None:
        self._arming.see(detection)
        bindings = (each for each in self._bindings if each.answers_to(detection.label))
        self._fire(bindings, detection, self.state_of(detection.person))

    def _answer_presence(self, when: str, person: int, player: int) -> None:
        """Nobody can make the wake gesture before they come, so this does not wait for it."""
        bindings = (b for b in self._bindings if b.rules.enabled and b.rules.when == when)
        state = ArmState.ARMED if self.state is ArmState.WAITING else self.state
        self._fire(bindings, self._synthetic_detection(when, person, player), state)

    def _fire(self, bindings: Iterable[Binding], detection: Detection, state: ArmState) -> None:
        own = [each for each in bindings if each.rules.player in (0, detection.player)]
        working = [each for each in own if self._works_in(state, each, detection)]
        if any(isinstance(each.action, Click) for each in working):
            self._arming.clicked_at = self._arming.time
            if self._values.is_pointing:
                clicker.note_click()
        self._runner.fire(working, detection)
        if state is ArmState.REHEARSING:
            self._runner.fire([b for b in own if b not in working], detection, rehearse=True)
        elif state is ArmState.ARMED and self.state is ArmState.RESTING:
            self.release(Release.DISARMED_BY_GESTURE)

    def _works_in(self, state: ArmState, binding: Binding, detection: Detection) -> bool:
        """A click gesture is the hand mouse's button, so it works whenever the pointer does."""
        if state is ArmState.ARMED or (state is ArmState.RESTING and binding.arms):
            return True
        return (
            isinstance(binding.action, Click)
            and self.pointer_on
            and self._values.is_pointing
            and self._arming.is_awake(detection.person)
        )

    def _perform_own(self, action: OwnAction) -> None:
        match action:
            case Control(control="toggle"):
                self._arming.disarmed_by_gesture = not self._arming.disarmed_by_gesture
            case Control(control=control):
                self._arming.disarmed_by_gesture = control == "disarm"
            case SwitchProfile(profile=name):
                self._on_switch_profile(name)

    def _report_fault(self, follow: Follow, fault: str) -> None:
        self._tell(Outcome(follow, follow.value, self._arming.time, result_of(fault), fault))

    def _tell(self, outcome: Outcome) -> None:
        failed = outcome.result is Result.FAILED
        log.log(logging.WARNING if failed else logging.INFO, "%s", outcome.log_line)
        self._on_outcome(outcome)
