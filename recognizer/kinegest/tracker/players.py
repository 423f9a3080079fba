"""Choosing the players, and the one in control, among everyone in view."""

from __future__ import annotations

import math
from dataclasses import dataclass

from kinegest.errors import KinegestError
from kinegest.limits import MAX_PEOPLE
from kinegest.skeleton import Body, Frame, Joint
from kinegest.tracker.floor import Zone
from kinegest.tracker.identities import HANDOVER_S, SAME_PLACE_M, Identities, Identity

ZONE_MARGIN_M = 0.15
"""How far a player may lean out of the zone, so that its edge does not flicker."""
RAISED_HAND_S = 1.0
"""How long a bystander holds a hand up to ask for control, where that is switched on."""
STANDING_S = 0.5
"""How long someone stands on one spot to replace a lifeless body. A passer-by never does."""


@dataclass(slots=True, eq=False)
class Seat:
    """A player's number, and who has it.

    Attributes
    ----------
    body : Body or None
        None while they are hidden, or outside the zone.
    others : set of Identity
        Those who are known to be someone else, as they were seen at the same time.
    """

    number: int
    identity: Identity
    body: Body | None
    seen_at: float
    others: set[Identity]

    @property
    def person(self) -> int:
        return self.identity.id


class PersonTracker:
    """Stays with each player until they leave, then gives their number to the nearest bystander.

    A body with no sign of life, such as a coat stand, gives way to a bystander who has stopped.

    Parameters
    ----------
    zone : Zone or None
        People outside it are ignored.
    raise_hand : bool
        A bystander who holds a hand above their head for a second also gets a number: that of
        whoever has played longest.
    people : int
        How many play at once. Any thread may change this and the other two.

    Attributes
    ----------
    seats : list of Seat
        The players in the order of their coming, with those who are hidden for a moment. A
        change makes a new list.
    frame : Frame
        The latest frame, with each body under the id that stays with it.
    """

    def __init__(self, zone: Zone | None = None, raise_hand: bool = False, people: int = 1) -> None:
        if people not in range(1, MAX_PEOPLE + 1):
            raise KinegestError(
                f"{people!r} people cannot be followed. Give a whole number from 1 to {MAX_PEOPLE}."
            )
        self.zone = zone
        self.raise_hand = raise_hand
        self.people = int(people)
        self.seats: list[Seat] = []
        self.frame = Frame(0.0)
        self._identities = Identities()
        self._present: dict[Body, Identity] = {}
        self._raised_since: dict[Identity, float] = {}

    def afresh(self) -> PersonTracker:
        """A tracker with the same settings that has seen nobody."""
        return PersonTracker(self.zone, self.raise_hand, self.people)

    def follow(self, frame: Frame) -> Body | None:
        """Seat a frame's people, and return the one in control: the player who came first."""
        if self._follow_alone(frame):
            return self.seats[0].body
        time, people = frame.time, self.people
        waiting = self._identify(frame)
        everyone = set(waiting)
        if (zone := self.zone) is not None:
            waiting = [each for each in waiting if zone.holds(each.place, self._margin_m(each))]
        seats = [seat for seat in self.seats if seat.number <= people]
        hidden = []
        for seat in seats:
            seat.body = None
            if seat.identity in waiting:
                waiting.remove(seat.identity)
                seat.body, seat.seen_at, seat.others = seat.identity.body, time, everyone
            else:
                hidden.append(seat)
        for seat in hidden:
            _find_again(seat, waiting, time, everyone)
            if not 0 <= time - seat.seen_at < HANDOVER_S:
                seats.remove(seat)
        if waiting or self._raised_since:
            self._seat_bystanders(seats, waiting, people, everyone)
        if seats != self.seats:
            self.seats = seats
        return seats[0].body if seats else None

    def as_given(self, body: Body | None) -> Body | None:
        """A body of `frame` under the id by which the source knows it."""
        return next((given for given, each in self._present.items() if each.body is body), None)

    def _follow_alone(self, frame: Frame) -> bool:
        """Take in the commonest frame, of one player and nobody else, in a third of the time."""
        if self.zone is not None or len(self.seats) != 1 or len(frame.bodies) != 1:
            return False
        (seat,), (body,) = self.seats, frame.bodies
        if seat.number != 1 or not self._identities.follow_alone(seat.identity, body, frame.time):
            return False
        seat.body, seat.seen_at = body, frame.time
        self.frame, self._present = frame, {body: seat.identity}
        return True

    def _identify(self, frame: Frame) -> list[Identity]:
        self._present = present = self._identities.identify(frame)
        self.frame = frame
        for given, identity in present.items():
            if identity.body is not given:
                self.frame = Frame(frame.time, tuple(each.body for each in present.values()))
                break
        return list(present.values())

    def _margin_m(self, identity: Identity) -> float:
        return ZONE_MARGIN_M if any(seat.identity is identity for seat in self.seats) else 0.0

    def _seat_bystanders(
        self, seats: list[Seat], waiting: list[Identity], people: int, everyone: set[Identity]
    ) -> None:
        """Fill the free numbers, and then replace a player where a bystander has a claim."""
        time = self.frame.time
        waiting.sort(key=lambda each: (not each.liveness.is_alive, math.hypot(*each.place)))

        def seat(identity: Identity, number: int) -> None:
            waiting.remove(identity)
            seats.append(Seat(number, identity, identity.body, time, everyone))

        while waiting and len(seats) < people:
            seat(waiting[0], min(set(range(1, people + 1)) - {each.number for each in seats}))
        claim = _claim_on_the_lifeless(seats, waiting) or self._claim_by_hand(seats, waiting)
        if claim:
            claimant, given_up = claim
            seats.remove(given_up)
            seat(claimant, given_up.number)

    def _claim_by_hand(
        self, seats: list[Seat], waiting: list[Identity]
    ) -> tuple[Identity, Seat] | None:
        """Whoever has held a hand up for long enough, and the seat that they get."""
        if not self.raise_hand:
            return None
        time = self.frame.time
        yielding = [seat for seat in seats if not (seat.body and _has_hand_raised(seat.body))]
        self._raised_since = {
            each: min(self._raised_since.get(each, time), time)
            for each in waiting
            if yielding and _has_hand_raised(each.body)
        }
        for claimant, since in self._raised_since.items():
            if time - since >= RAISED_HAND_S:
                return claimant, yielding[0]
        return None


def _claim_on_the_lifeless(
    seats: list[Seat], waiting: list[Identity]
) -> tuple[Identity, Seat] | None:
    lifeless = (seat for seat in seats if not seat.identity.liveness.is_alive)
    ready = (each for each in waiting if each.liveness.is_alive and each.standing_s >= STANDING_S)
    return next(zip(ready, lifeless, strict=False), None)


def _has_hand_raised(body: Body) -> bool:
    heights = body.points[:, 1]
    head = heights[Joint.HEAD]
    return bool(heights[Joint.HAND_LEFT] > head or heights[Joint.HAND_RIGHT] > head)


def _find_again(seat: Seat, waiting: list[Identity], time: float, everyone: set[Identity]) -> None:
    """A sensor gives a new id to someone it lost for a moment: they are where they were."""
    for each in waiting:
        if each not in seat.others and math.dist(each.place, seat.identity.place) < SAME_PLACE_M:
            waiting.remove(each)
            seat.identity, seat.body, seat.seen_at, seat.others = each, each.body, time, everyone
            return
    seat.others = seat.others.union(waiting)
