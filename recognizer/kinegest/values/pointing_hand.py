"""One hand from being raised to being lowered: where it aims, and when it presses.

Places are the values of the hand's x and y, as one complex number. So lengths are shares of the
reach, which is about 1.1 m, or 0.5 m at a desk.
"""

import math
from collections import deque
from itertools import pairwise

from kinegest.values.hand_track import ArmTrack, DeskTrack, Pair
from kinegest.values.intent import RaiseDetector
from kinegest.values.person import Person
from kinegest.values.reach import HANDS, clamped
from kinegest.values.steadying import OneEuroFilter

WOBBLE = 0.03
"""Opening shifts a hand by less than this, so a short closing that moves further is a drag."""

_REACH_IN_ARMS = 1.8
_ARRIVING_S = 0.21
"""A hand that has just come into range is not yet steadied."""
_TRAIL_S = 1.0
_CLOSING_BEGINS_S = 0.3, 0.1
"""A hand begins to close between these times before the sensor says so."""
_AIMING_PER_S = 0.01
"""A pointer that moves more slowly than this is resting on its target."""
_SETTLE_S = 0.25
"""How long the joints still shift after a hand has closed or opened."""
_SETTLING = 0.06
"""How far the joints shift at most as they settle. Any larger movement is deliberate."""
_DRAG = 0.01
"""How far a hand strays from a click before the pointer follows it again."""
_CREEP_S = 1.0
"""The time over which slow drift is forgotten, so that it never starts a drag."""
_REJOIN = 0.25
"""A click leaves an offset between hand and pointer. It fades over this much travel."""
_AGAIN_S = 0.7
"""A hand that opens, or closes again, this soon and nearby does so in the same place."""
_NEARBY = 0.012
_DWELLING = 0.012
"""How far a dwelling pointer may wander. Larger suits a tremor, and clicks in slow passing."""
_FIRST_MOVE = 0.04
"""How far the pointer must move before a first dwell, so that a resting hand clicks nothing."""
_DWELL_CLICK_S = 0.06
_VELOCITY_S = 0.12
"""The velocity is smoothed over this time. Longer delays a drag downwards."""
_LOWERING_PER_S = 0.04
"""A hand that sinks faster than this may be letting go."""
_DROPPING_PER_S = 0.3
"""A hand that closes while it sinks this fast is letting go. Lower loses hurried clicks."""


class PointingHand:
    """`place` is where the hand is. `pointed` is its aim, which a click holds still."""

    def __init__(
        self,
        person: Person,
        name: str,
        track: ArmTrack | DeskTrack,
        joints: Pair,
        raising: RaiseDetector,
    ) -> None:
        self.person, self.name, self.track, self.raising = person, name, track, raising
        self.at_desk = isinstance(track, DeskTrack)
        self.grip = person.grips[HANDS.index(name)]
        self.seen_at = self.free_at = person.time
        self.place = self.pointed = self._dwelt_on = sum(joints) / 2
        self.pressed = False
        self._steady = OneEuroFilter(*joints)
        self._velocity = 0j
        self._was_closed = self.grip.closed
        self._trail: deque[tuple[float, complex]] = deque()
        self._offset = 0j
        self._pinned_from: complex | None = None
        self._settled_at = -math.inf
        self._dwelt_since, self._has_clicked = person.time, False
        self._must_leave: complex | None = None
        self._arrives_at = person.time + _ARRIVING_S
        self._turned_at, self._pressed_on = -math.inf, 0j

    @property
    def is_lowering(self) -> bool:
        return -self._velocity.imag > max(_LOWERING_PER_S, abs(self._velocity.real) / 2)

    def take(self, hand: complex, wrist: complex) -> bool:
        """Follow a hand that has no pointer yet. True once it has been held up long enough."""
        if self.person.time < self._arrives_at:
            self._steady = OneEuroFilter(hand, wrist)
        self.move(hand, wrist)
        if not self.raising.is_held(self.person, _REACH_IN_ARMS * self.place):
            return False
        if moved := self.track.recentre(self.place):
            self._steady = OneEuroFilter(hand + moved, wrist + moved)
        self.place = self.pointed = self._must_leave = self.place + moved
        self._trail.clear()
        self.free_at, self._was_closed = self.person.time, self.grip.closed
        return True

    def move(self, hand: complex, wrist: complex) -> None:
        time, step_s = self.person.time, self.person.step_s
        before, self.place, self.seen_at = self.place, self._steady.step(step_s, hand, wrist), time
        self._velocity += (self.place - before - self._velocity * step_s) / (_VELOCITY_S + step_s)
        if self._pinned_from is not None:
            strayed = self.place - self._pinned_from
            if time < self._settled_at and abs(self.place - self.pointed) < _SETTLING:
                self._pinned_from = self.place
            elif abs(strayed) < _DRAG:
                self._pinned_from += strayed * min(step_s / _CREEP_S, 1.0)
            else:
                self._offset, self._pinned_from = self.pointed - self._pinned_from, None
        if self._pinned_from is None:
            self._offset *= math.exp(-abs(self.place - before) / _REJOIN)
            self.pointed = self.place + self._offset
        self._trail.append((time, self.pointed))
        while self._trail[0][0] < time - _TRAIL_S:
            self._trail.popleft()

    def press_by_closing(self, may_press: bool) -> None:
        """A hand that was raised already closed presses nothing, nor does one that is dropping."""
        closed, was_closed = self.grip.closed, self._was_closed
        self._was_closed, self._dwelt_since = closed, self.person.time
        if self.grip.reported_at == self.person.time:
            # Should the hand states stop now, a hand that only stays here must not dwell.
            self._must_leave = self.pointed
        may_press &= -self._velocity.imag < _DROPPING_PER_S
        pressed = bool(closed and (self.pressed or (was_closed is False and may_press)))
        if pressed != self.pressed and closed is not None:
            changed_at = self.grip.changed_at
            self.pointed, self._pinned_from = self._aim_before(changed_at), self.place
            self._settled_at = changed_at + _SETTLE_S
            is_soon = changed_at - self._turned_at < _AGAIN_S
            if is_soon and abs(self.pointed - self._pressed_on) < (_NEARBY if pressed else WOBBLE):
                self.pointed = self._pressed_on
                self._trail.clear()
            self._turned_at, self._pressed_on = changed_at, self.pointed
        self.pressed = pressed

    def press_by_dwelling(self, may_press: bool, dwell_s: float) -> float:
        """How full the ring is. After a click the hand must move before it can click again."""
        time, self._was_closed = self.person.time, None
        if self._must_leave is not None and abs(self.pointed - self._must_leave) > _FIRST_MOVE:
            self._must_leave = None
        may_press &= self._must_leave is None
        if abs(self.pointed - self._dwelt_on) > _DWELLING or not may_press:
            self._dwelt_on, self._dwelt_since, self._has_clicked = self.pointed, time, False
        dwelt_s = time - self._dwelt_since
        if self._has_clicked:
            self.pressed = self.pressed and dwelt_s < dwell_s + _DWELL_CLICK_S
            return 1.0
        self.pressed = self._has_clicked = dwelt_s >= dwell_s
        if self.pressed:
            self._pinned_from = self.place
        return clamped(dwelt_s / dwell_s)

    def _aim_before(self, changed_at: float) -> complex:
        """Where the pointer first rested, or else was slowest, as the hand began to change."""
        earliest, latest = (changed_at - before_s for before_s in _CLOSING_BEGINS_S)
        moments = [
            (max(abs(place - last) / (time - last_time), _AIMING_PER_S), time, place)
            for (last_time, last), (time, place) in pairwise(self._trail)
            if earliest <= time <= latest and time > last_time
        ]
        return min(moments, key=lambda moment: moment[:2])[2] if moments else self.pointed
