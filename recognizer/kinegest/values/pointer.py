"""From a raised hand to a place on the screen and a button."""

import math
from typing import Literal

from kinegest.values.aim import Aim, ButtonTiming
from kinegest.values.hand_track import ArmTrack, DeskTrack, is_at_desk
from kinegest.values.intent import HOLD_S, Hindrance, RaiseDetector, is_at_rest, is_busy
from kinegest.values.person import Person
from kinegest.values.pointing_hand import WOBBLE, PointingHand
from kinegest.values.reach import HANDS, Span, clamped, share

Clicking = Literal["auto", "close", "dwell", "never"]

ACROSS: Span = (0.25, 0.75)
UP: Span = (0.33, 0.63)
"""The range that covers the screen, as values of the hand: about 55 by 32 cm at the shoulder."""
DWELL_S = 1.0

# Heights and margins are shares of the range, so 0 and 1 are the screen's edges.
_RAISED = 0.15, 1.3
"""The heights at which a hand can take the pointer. Cups and books are held lower."""
_LET_GO_MARGIN = 0.3
"""A hand this far below the screen lets go. Less makes the bottom edge hard to stay on."""
_CLICK_MARGIN = 0.1
"""A hand further outside the screen than this clicks nothing."""
_HIDDEN_S = 0.45
"""How long a hand may be unseen and keep the pointer."""
_BUSY_S = 0.3
"""How long a hand may be at the face, or at the other hand, and keep the pointer."""
_GIVES_WAY_AFTER_S = 10.0
"""A pointing arm that has rested for this long gives way to the other."""
_STATES_STOPPED_S = 4.0
"""After so long with no state of the pointing hand, "auto" dwells. Shorter clicks in dropouts."""
_HINT_AFTER_S = 1.2
"""A hand that is hindered for less than this is still on its way, and gets no advice."""
_HINT_UNTIL_S = 10.0
"""A hand that has not moved for this long is not trying to point."""


class Pointer:
    """One person's pointer. A hand takes it by being held up, and keeps it until it is lowered.

    Parameters
    ----------
    hands : tuple of str
        Those of `HANDS` that may point.
    click : str
        "auto" is "close" while the source tells the pointing hand's state, and otherwise "dwell".
    hold_s : float
        0 where something else shows that the person means to point.
    for_desktop : bool
        Time the closings as `ButtonTiming` does.

    Attributes
    ----------
    clicks_by_closing : bool
        What `click` comes to for the hand that points, or that pointed last.
    hindrance : Hindrance or None
        Why a hand that has been raised for a while does not have the pointer.
    """

    def __init__(
        self,
        hands: tuple[str, ...] = HANDS,
        across: Span = ACROSS,
        up: Span = UP,
        click: Clicking = "auto",
        dwell_s: float = DWELL_S,
        *,
        hold_s: float = HOLD_S,
        for_desktop: bool = False,
    ) -> None:
        self._hands, self._across, self._up = hands, across, up
        self._click, self._dwell_s = click, dwell_s
        self._hold_s, self._for_desktop = hold_s, for_desktop
        self.let_go()

    @property
    def hand(self) -> str | None:
        """The one of `HANDS` that has the pointer."""
        return self._hand.name if self._hand else None

    def let_go(self) -> None:
        self.clicks_by_closing = self._is_lowering = False
        self.hindrance: Hindrance | None = None
        self._hand: PointingHand | None = None
        self._aim: Aim | None = None
        self._raised: dict[str, PointingHand] = {}
        self._hindered_since = math.inf
        (left, right), (bottom, top) = self._across, self._up
        self._timing = ButtonTiming((WOBBLE / (right - left), WOBBLE / (top - bottom)))

    def step(self, person: Person) -> Aim | None:
        """Where the person points, or None while no hand has the pointer."""
        hand = self._hand
        if hand is not None:
            self._aim = self._point(person, hand)
            self._hand = hand if self._aim else None
        if hand is None or (not hand.pressed and is_at_rest(person, hand.name, _GIVES_WAY_AFTER_S)):
            self._watch_for_a_hand(person)
        if self.clicks_by_closing and self._for_desktop:
            return self._timing.step(person.time, self._aim, self._is_lowering)
        return self._aim

    def _point(self, person: Person, hand: PointingHand) -> Aim | None:
        if person.time - hand.seen_at > _HIDDEN_S:
            return None
        if (joints := hand.track.see(person)) is None:
            return self._aim
        hand.move(*joints)
        on_screen, busy = self._on_screen(hand.place), is_busy(person, hand.name)
        if not busy:
            hand.free_at = person.time
        if on_screen.imag < -_LET_GO_MARGIN or person.time - hand.free_at > _BUSY_S:
            return None
        self._is_lowering = hand.is_lowering or on_screen.imag < -_CLICK_MARGIN
        is_reported = person.time - hand.grip.reported_at < _STATES_STOPPED_S
        self.clicks_by_closing = self._click == "close" or (self._click == "auto" and is_reported)
        may_press = _within(on_screen, _CLICK_MARGIN) and not busy
        dwell = 0.0
        if self.clicks_by_closing:
            hand.press_by_closing(may_press)
        elif self._click != "never":
            dwell = hand.press_by_dwelling(may_press, self._dwell_s)
        place = self._on_screen(hand.pointed)
        return Aim(clamped(place.real), clamped(place.imag), hand.pressed, dwell)

    def _watch_for_a_hand(self, person: Person) -> None:
        hindrances = []
        for name in self._hands:
            if name == self.hand or (len(self._hands) > 1 and self._lies_still(person, name)):
                self._raised.pop(name, None)
                continue
            hindrance = self._try_to_take(person, name)
            if name == self.hand:
                self._raised.clear()
                break
            if hindrance and (
                person.reach.at_desk or person.time - person.moved_at[name] < _HINT_UNTIL_S
            ):
                hindrances.append((name in self._raised, hindrance))
        self._advise(person.time, None if self._hand else max(hindrances, default=(0, None))[1])

    def _lies_still(self, person: Person, name: str) -> bool:
        """At a desk a hand may come into view already in place, so it need not have moved."""
        return not person.reach.at_desk and is_at_rest(person, name)

    def _try_to_take(self, person: Person, name: str) -> Hindrance | None:
        """Follow one hand on its way up, and give it the pointer once it has been held."""
        at_desk = is_at_desk(person, name, (self._across, self._up) != (ACROSS, UP))
        hand = self._raised.pop(name, None)
        if hand is not None and (hand.at_desk or not at_desk):
            joints = hand.track.see(person)
        else:
            centre = complex(sum(self._across), sum(self._up)) / 2
            track = DeskTrack(name, centre) if at_desk else ArmTrack(person, name)
            if (joints := track.see(person)) is None:
                return None
            if not (at_desk or _is_raised(place := self._on_screen(sum(joints) / 2))):
                return _how_misplaced(place)
            must_open = self._click != "dwell"
            raising = RaiseDetector(
                name, person.time, self._hold_s, at_desk=at_desk, must_open=must_open
            )
            hand = PointingHand(person, name, track, joints, raising)
        if joints is None:
            if person.time - hand.seen_at > _HIDDEN_S:
                return None
        else:
            is_taken = hand.take(*joints)
            if not (hand.at_desk or _is_raised(place := self._on_screen(hand.place))):
                return _how_misplaced(place)
            if is_taken:
                self._hand = hand
        self._raised[name] = hand
        return hand.raising.hindrance

    def _advise(self, time: float, hindrance: Hindrance | None) -> None:
        self._hindered_since = min(self._hindered_since, time) if hindrance else math.inf
        self.hindrance = hindrance if time - self._hindered_since >= _HINT_AFTER_S else None

    def _on_screen(self, place: complex) -> complex:
        return complex(share(place.real, self._across), share(place.imag, self._up))


def _is_raised(place: complex) -> bool:
    return abs(place.real - 0.5) <= 0.5 + _CLICK_MARGIN and _RAISED[0] <= place.imag <= _RAISED[1]


def _how_misplaced(place: complex) -> Hindrance | None:
    """Advice for a hand that is out of the raised zone. A hand that hangs down gets none."""
    if place.imag < -_LET_GO_MARGIN:
        return None
    return Hindrance.TOO_LOW if place.imag < _RAISED[0] else Hindrance.TOO_FAR_OUT


def _within(place: complex, margin: float) -> bool:
    return -margin <= place.real <= 1 + margin and -margin <= place.imag <= 1 + margin
