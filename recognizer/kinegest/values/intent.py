"""Telling a hand that is held up to point from one that eats, phones or holds a book.

The thresholds were chosen on half of the people of `benchmarks/pointer_accidents.py`. Lengths are
in arm lengths. Loosening any of them lets daily life take the pointer more often.
"""

import math
from collections import deque
from enum import StrEnum

from kinegest.rig import Finger
from kinegest.skeleton import SHOULDERS, Joint
from kinegest.values.person import Person
from kinegest.values.reach import HANDS, LIMBS, Point

HOLD_S = 1.0
"""How long a hand is held up, still, before it has the pointer."""

_STILL = 0.06
"""How far a hand may wander while it is held."""
_SETTLES_WITHIN_S = 3.0
"""A hand that has been up for longer without holding still is there for something else."""
_IN_FRONT = 0.25
"""How far before its shoulder the hand must be."""
_FACING = 0.85
"""The cosine of how far the shoulders may be turned from the sensor."""
_UPRIGHT = 0.7
"""At a desk, the cosine of how far the fingers may lean from straight up."""
_AT_FACE = 0.45
"""A hand this near to the head loses the pointer."""
_CLEAR_OF_FACE = 0.58
"""A hand must be this far from the head to take the pointer."""
_AT_FACE_AT_DESK = 0.25
"""Both distances from the head at a desk, where a palm is shown close beside the face."""
_TOGETHER = 0.35
"""A hand this near to the other, which is in use, loses the pointer."""
_APART = 0.55
"""A hand must be this far from the other to take the pointer."""
_IN_USE_ABOVE = -0.4
"""The other hand is in use only when it is higher than this, measured from its shoulder."""
_IN_USE_BEFORE = 0.3
"""The other hand is in use only when it is further forward than this."""
_RESTS_AFTER_S = 3.0
"""An arm that has stayed put for this much longer than the other is at rest, wherever it lies."""
_HELD_OUT = 0.55
"""A hand this far forward does not lie against the body, and may hold a book with the other."""
_OTHER = dict(zip(HANDS, reversed(HANDS), strict=True))


class Hindrance(StrEnum):
    """Why a raised hand does not take the pointer, as advice to its owner."""

    TOO_LOW = "To point, raise your hand to about shoulder height."
    TOO_FAR_OUT = "To point, hold your hand in front of its shoulder."
    TOO_NEAR_BODY = "To point, hold your hand further out towards the sensor."
    TURNED_AWAY = "To point, face the sensor."
    CLOSED = "To point, open your hand."
    NOT_UPRIGHT = "To point, show the camera your palm, with the fingers up."
    AT_FACE = "To point, move your hand away from your face."
    OTHER_HAND = "To point, lower your other hand."
    MOVING = "To point, hold your hand still for a second."
    UP_TOO_LONG = "To point, lower your hand, raise it again and hold it still."


class RaiseDetector:
    """Detects a hand that is raised to point: clear of the face and the other hand, and still.

    Parameters
    ----------
    must_open : bool
        False where the person clicks by dwelling, and so may be unable to open the hand.

    Attributes
    ----------
    hindrance : Hindrance or None
        What kept the hand from being held in the latest frame.
    """

    def __init__(
        self, hand: str, came_at: float, hold_s: float, *, at_desk: bool, must_open: bool
    ) -> None:
        self.hindrance: Hindrance | None = None
        self._hand, self._came_at, self._hold_s = hand, came_at, hold_s
        self._at_desk, self._must_open = at_desk, must_open
        self._held: deque[tuple[float, complex]] = deque()

    def is_held(self, person: Person, place: complex) -> bool:
        """Take in the next frame, with the hand's steadied `place` in arm lengths."""
        time, held = person.time, self._held
        if not self._hold_s:
            return not is_busy(person, self._hand)
        self.hindrance = self._wrong_posture(person)
        if self.hindrance:
            held.clear()
            return False
        if self._at_desk or time - self._came_at < _SETTLES_WITHIN_S:
            held.append((time, place))
        while held and abs(place - held[0][1]) > _STILL:
            held.popleft()
        if not held:
            self.hindrance = Hindrance.UP_TOO_LONG
        elif time - held[0][0] < self._hold_s / 4:
            self.hindrance = Hindrance.MOVING
        return bool(held) and time - held[0][0] >= self._hold_s

    def _wrong_posture(self, person: Person) -> Hindrance | None:
        closed = person.grips[HANDS.index(self._hand)].closed
        hindrance = (_wrong_at_desk if self._at_desk else _wrong_standing)(person, self._hand)
        # At a desk the fingers are always seen, so a hand of unknown state is half closed.
        is_open = closed is False or (closed is None and not self._at_desk)
        return hindrance or (Hindrance.CLOSED if self._must_open and not is_open else None)


def is_busy(person: Person, hand: str) -> bool:
    """Whether the hand is at the face, or holds something with the other."""
    if person.reach.at_desk:
        return _gap_to_head(person, hand) < _AT_FACE_AT_DESK
    return _gap_to_head(person, hand) < _AT_FACE or (
        _is_other_in_use(person, hand) and _gap_to_other(person, hand) < _TOGETHER
    )


def is_at_rest(person: Person, hand: str, longer_s: float = _RESTS_AFTER_S) -> bool:
    """Whether the arm has lain where it is while the other moved, as one does after a stroke."""
    return person.moved_at[hand] < person.moved_at[_OTHER[hand]] - longer_s


def _wrong_at_desk(person: Person, hand: str) -> Hindrance | None:
    """A hand that types or lies on the desk never has its fingers up."""
    fingers = person.body.fingers
    assert fingers is not None
    wrist, knuckle = fingers[HANDS.index(hand), [Finger.WRIST, Finger.MIDDLE_MCP]].tolist()
    if is_busy(person, hand):
        return Hindrance.AT_FACE if _gap_to_head(person, hand) < _AT_FACE else Hindrance.OTHER_HAND
    is_upright = knuckle[1] - wrist[1] > _UPRIGHT * math.dist(knuckle, wrist)
    return None if is_upright else Hindrance.NOT_UPRIGHT


def _wrong_standing(person: Person, hand: str) -> Hindrance | None:
    own = _seen(person, hand)
    left, right = (person.reach.points[shoulder] for shoulder in SHOULDERS)
    if _gap_to_head(person, hand) < _CLEAR_OF_FACE:
        return Hindrance.AT_FACE
    if _gap_to_other(person, hand) < _APART or _is_other_in_use(person, hand):
        return Hindrance.OTHER_HAND
    if abs(right[0] - left[0]) < _FACING * math.dist(left[::2], right[::2]):
        return Hindrance.TURNED_AWAY
    return Hindrance.TOO_NEAR_BODY if own is None or -own[2] < _IN_FRONT else None


def _seen(person: Person, hand: str) -> Point | None:
    """None if the sensor only guesses it, as it does for an arm that is missing."""
    is_guessed = person.body.inferred.issuperset(LIMBS[hand].joints)
    return None if is_guessed else person.reach.place(hand)


def _is_other_in_use(person: Person, hand: str) -> bool:
    other = None if is_at_rest(person, _OTHER[hand]) else _seen(person, _OTHER[hand])
    return other is not None and other[1] > _IN_USE_ABOVE and -other[2] > _IN_USE_BEFORE


def _gap_to_other(person: Person, hand: str) -> float:
    """Infinite where the other hand is unseen, or rests against the body."""
    reach = person.reach
    own, other = reach.place(hand), _seen(person, _OTHER[hand])
    if own is None or other is None:
        return math.inf
    if is_at_rest(person, _OTHER[hand]) and -other[2] < _HELD_OUT:
        return math.inf
    shoulders = LIMBS[hand].side * reach.shoulders_m / reach.arm_m
    return math.dist((own[0] + shoulders, *own[1:]), other)


def _gap_to_head(person: Person, hand: str) -> float:
    """NaN, which is near nothing, where the head is not tracked."""
    points, (palm, wrist) = person.reach.points, LIMBS[hand].joints
    place = points[wrist if math.isnan(points[palm][0]) else palm]
    return math.dist(place, points[Joint.HEAD]) / person.reach.arm_m
