"""Whether gestures may fire and the pointer may move: the whole armed state, in one place."""

import math
from collections.abc import Container
from enum import StrEnum

from kinegest.control.bindings.binding import Bindings, Wake
from kinegest.control.following.follow import Follow
from kinegest.events import Detection
from kinegest.gesture import is_same_name

HAND_CLICK_S = 1.0
"""A change this soon after a click of the hand mouse counts as made by that click."""


class ArmState(StrEnum):
    DISARMED = "Disarmed"
    STANDING_BY = "Standing by"
    RESTING = "Disarmed by gesture"
    PAUSED = "Paused"
    WAITING = "Waiting for the wake gesture"
    REHEARSING = "Rehearsing: nothing is sent"
    ARMED = "Armed"


ANSWERING = ArmState.ARMED, ArmState.REHEARSING
"""The states in which bindings and values respond, for real or as a rehearsal."""


class Arming:
    """The switch outranks gestures: what the user has switched off, no gesture switches on.

    The wake gesture wakes only the person who makes it. `state` is ARMED while anyone is awake.
    The pointer may be someone's only mouse, so it stops only if they can start it again.

    Attributes
    ----------
    pauses, rehearsals : set
        The reasons to pause, such as a lesson or a dialog, and the reasons to rehearse.
    standing_by : bool
        Another Kinegest acts on the same bindings.
    clicked_at : float
        When the hand mouse last clicked, on the stream's clock.
    """

    def __init__(self) -> None:
        self.switched_on = self.disarmed_by_gesture = self.standing_by = False
        self.pauses: set[object] = set()
        self.rehearsals: set[object] = set()
        self.time, self.clicked_at = 0.0, -math.inf
        self._is_demo = self._disarmed_by_user = self._disarmed_by_hand = False
        self._a_gesture_arms = False
        self._source_is_trusted = True
        self._wake: Wake | None = None
        self._woken_at: dict[int | None, float] = {}
        self._live_follows: tuple[Follow, ...] = ()
        self._pointers: tuple[Follow, ...] = ()
        self._deleted_pointers: tuple[Follow, ...] = ()

    @property
    def state(self) -> ArmState:
        if self.is_rehearsing:
            return ArmState.PAUSED if self.pauses else ArmState.REHEARSING
        if not self.switched_on:
            return ArmState.DISARMED
        if self.standing_by:
            return ArmState.STANDING_BY
        if self.pauses:
            return ArmState.PAUSED
        if self.disarmed_by_gesture:
            return ArmState.RESTING
        return ArmState.WAITING if self._wake and not self._woken_at else ArmState.ARMED

    @property
    def is_rehearsing(self) -> bool:
        return self._is_demo or bool(self.rehearsals)

    @property
    def wants_to_act(self) -> bool:
        # Whoever disarms by hand mouse needs the pointer to arm again. A replay must not get it.
        keeps_pointer = self._disarmed_by_hand and self._source_is_trusted
        return (self.switched_on or keeps_pointer) and not self._is_demo

    @property
    def pointer_on(self) -> bool:
        if self.standing_by or (self.disarmed_by_gesture and self._a_gesture_arms):
            return False
        return self.wants_to_act and bool(self._pointers or self._deleted_pointers)

    @property
    def is_off_by_hand(self) -> bool:
        """Whether the pointer is on only so that the user can undo a disarming or its deletion."""
        return self.pointer_on and (bool(self._deleted_pointers) or not self.switched_on)

    @property
    def follows(self) -> tuple[Follow, ...]:
        """The values to measure."""
        return *self._live_follows, *self._deleted_pointers

    def is_awake(self, person: int | None) -> bool:
        return self._wake is None or person in self._woken_at

    def state_of(self, person: int | None) -> ArmState:
        state = self.state
        return ArmState.WAITING if state in ANSWERING and not self.is_awake(person) else state

    def use(self, bindings: Bindings) -> None:
        """If the user deleted the pointer by hand mouse, keep it so that they can undo that."""
        follows = bindings.live_follows
        pointers = tuple(each for each in follows if each.is_pointer)
        if pointers or not self.pointer_on:
            self._deleted_pointers = ()
        elif self._has_just_clicked and self._pointers:
            self._deleted_pointers = self._pointers
        self._live_follows, self._pointers, self._wake = follows, pointers, bindings.wake
        self._a_gesture_arms = any(each.arms and each.rules.enabled for each in bindings)

    def switch(self, on: bool, *, by_key: bool = False) -> None:
        """The user's own choice. Whoever makes it with the hand mouse keeps the pointer."""
        by_hand = not by_key and self._has_just_clicked
        self._disarmed_by_user = not on
        self._source_is_trusted |= on
        self._disarmed_by_hand = not on and by_hand and self.pointer_on
        self._move_switch(on)
        if not by_hand:
            self._woken_at, self.clicked_at = {}, -math.inf

    def begin_source(self, armed: bool, is_demo: bool) -> None:
        """A new source does not undo the user's disarming."""
        self._is_demo, self._source_is_trusted = is_demo, armed
        self._move_switch(armed and not self._disarmed_by_user)
        self._woken_at, self.clicked_at = {}, -math.inf

    def advance(self, time: float, present: Container[int | None]) -> None:
        """End the waking of those whose wake gesture is too long ago, or who have left."""
        self.time = time
        if self._wake and self._woken_at:
            self._woken_at = {
                person: woken_at
                for person, woken_at in self._woken_at.items()
                if person in present and 0 <= time - woken_at <= self._wake.duration_s
            }

    def see(self, detection: Detection) -> None:
        """Wake the person if this is the wake gesture, unless Kinegest is off altogether."""
        is_heard = self.pointer_on or self.state in (ArmState.WAITING, *ANSWERING)
        if is_heard and self._wake and is_same_name(detection.label, self._wake.gesture):
            self._woken_at[detection.person] = detection.time

    @property
    def _has_just_clicked(self) -> bool:
        return 0 <= self.time - self.clicked_at <= HAND_CLICK_S

    def _move_switch(self, on: bool) -> None:
        self.switched_on, self.disarmed_by_gesture = on, False
        if not self.wants_to_act:
            self._deleted_pointers = ()
