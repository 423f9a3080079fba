"""Performs the bindings that have been chosen, as far as each one's own rules allow."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import replace

from kinegest.control.actions.base import INPUT_LANE, ActionError, Trigger
from kinegest.control.actions.control import OwnAction
from kinegest.control.actions.desktop.front_window import front_window_names, is_in_front
from kinegest.control.actions.details import details_of
from kinegest.control.actions.keyboard import keyboard
from kinegest.control.actions.worker import WIND_UP_S, ActionWorker, Job
from kinegest.control.bindings.binding import Binding, Bindings
from kinegest.control.bindings.hands import unmet_hand
from kinegest.control.bindings.outcome import Outcome, Result, result_of
from kinegest.errors import KinegestError
from kinegest.events import Detection
from kinegest.history import Moment

_NOT_ALLOWED = "It came with an imported profile and has not been allowed yet."
_NOT_SENT = "Nothing was sent."

_BindingKey = tuple[Binding, int | None]
"""A binding, and the person whose cooldown or repeat it is."""


class BindingRunner:
    """Cooldowns and repeats go by the stream's clock, so a replay fires alike at any speed.

    Parameters
    ----------
    perform_own : callable
        Performs an action on Kinegest itself, or raises `KinegestError`.
    moments_of : callable
        The frames in which a gesture was made.
    """

    def __init__(
        self,
        on_outcome: Callable[[Outcome], object],
        perform_own: Callable[[OwnAction], object],
        moments_of: Callable[[Detection], list[Moment]],
    ) -> None:
        self._on_outcome = on_outcome
        self._perform_own = perform_own
        self._moments_of = moments_of
        self._worker = ActionWorker()
        self._cools_at: dict[_BindingKey, float] = {}
        self._repeats: dict[_BindingKey, Detection] = {}

    def fire(
        self, bindings: Iterable[Binding], detection: Detection, *, rehearse: bool = False
    ) -> None:
        """With `rehearse`, only report what would be done."""
        # All are judged before any runs, so that one action cannot affect the next one's rules.
        for binding in [each for each in bindings if self._passes(each, detection)]:
            key = _key_of(binding, detection)
            if binding.rules.cooldown_s:
                self._cools_at = {t: at for t, at in self._cools_at.items() if at > detection.time}
                self._cools_at[key] = detection.time + binding.rules.cooldown_s
            if binding.rules.repeat_s:
                self._repeats[key] = detection
            if rehearse:
                self._report(binding, detection, Result.REHEARSED, _NOT_SENT)
            else:
                self._perform(binding, detection)

    def repeat(
        self, time: float, is_held: Callable[[Detection], bool], *, rehearse: bool = False
    ) -> None:
        """Fire again the bindings of the poses that are still held, where that is due."""
        for key, last in list(self._repeats.items()):
            binding, _ = key
            if not is_held(last):
                self._repeats.pop(key, None)
            elif time >= last.time + max(binding.rules.repeat_s, binding.rules.cooldown_s):
                again = self._repeats[key] = replace(last, time=time, start=last.time, end=time)
                self.fire([binding], again, rehearse=rehearse)

    def test(self, binding: Binding, detection: Detection) -> None:
        """Perform an allowed binding whatever its rules say."""
        if binding.allowed:
            self._perform(binding, detection)
        else:
            self._report(binding, detection, Result.SKIPPED, _NOT_ALLOWED)

    def stop_repeating(self) -> None:
        self._repeats.clear()

    def forget_cooldowns(self) -> None:
        self._cools_at.clear()

    def cancel(self, *, everything: bool = False) -> None:
        """Drop what waits, stop typing and release keys. Other running actions end if asked."""
        self._worker.cancel(None if everything else INPUT_LANE)
        keyboard.release_all()

    def release_keys(self, player: int | None = None) -> None:
        """Release everyone's keys, or one player's, after the keys that are already on the way."""

        def release() -> None:
            if player is None:
                keyboard.release_all()
            else:
                keyboard.release_held_by(player)

        self._repeats = {
            key: last for key, last in self._repeats.items() if player not in (None, last.player)
        }
        self._worker.submit(Job(INPUT_LANE, release, lambda _: None, WIND_UP_S, threading.Event()))

    def wait(self, timeout_s: float, unfinished: int = 0) -> bool:
        """Wait until at most so many actions are left and, if that is none, no key is down."""
        return self._worker.wait(timeout_s, unfinished) and (
            unfinished > 0 or keyboard.wait_until_released(timeout_s)
        )

    def _passes(self, binding: Binding, detection: Detection) -> bool:
        try:
            obstacle = self._obstacle(binding, detection)
        except KinegestError as error:
            self._report(binding, detection, Result.FAILED, str(error))
            return False
        if obstacle:
            self._report(binding, detection, Result.SKIPPED, obstacle)
        return not obstacle

    def _obstacle(self, binding: Binding, detection: Detection) -> str | None:
        rules = binding.rules
        if not binding.allowed:
            return _NOT_ALLOWED
        if detection.time < self._cools_at.get(_key_of(binding, detection), detection.time):
            return f"It fired less than {rules.cooldown_s:g} s ago."
        if rules.app and not is_in_front(rules.app):
            return f"{rules.app} is not in front."
        if rules.hand == "any":
            return None
        return unmet_hand(rules.hand, self._moments_of(detection))

    def _perform(self, binding: Binding, detection: Detection) -> None:
        def report(fault: str | None) -> None:
            self._report(binding, detection, result_of(fault), fault or "")

        action, timeout_s = binding.action, binding.rules.timeout_s
        if isinstance(action, OwnAction):
            try:
                self._perform_own(action)
            except KinegestError as error:
                report(str(error))
            else:
                report(None)
            return
        details = details_of(detection)
        trigger = Trigger(detection.label, detection.confidence, timeout_s, details=details)
        self._worker.submit(
            Job(action.lane, lambda: action.perform(trigger), report, timeout_s, trigger.cancelled)
        )

    def _report(self, binding: Binding, detection: Detection, result: Result, reason: str) -> None:
        self._on_outcome(Outcome(binding, detection.label, detection.time, result, reason))


def prepare_actions(bindings: Bindings) -> list[str]:
    """Load what the actions need, which may take a moment, and name each problem once."""
    problems = []
    # On Wayland the consent that the pointer asks for covers keys too, so it asks first.
    pointers = [follow for follow in bindings.follows if follow.is_pointer]
    for binding in dict.fromkeys([*pointers, *bindings.entries]):
        if binding.allowed and binding.rules.enabled:
            try:
                binding.action.prepare()
                if isinstance(binding, Binding) and binding.rules.app:
                    front_window_names()
            except ActionError as error:
                problems.append(str(error))
    return list(dict.fromkeys(problems))


def _key_of(binding: Binding, detection: Detection) -> _BindingKey:
    """Each arrival has a new id, so a `when` binding has one cooldown for everyone."""
    return binding, None if binding.rules.when else detection.person
