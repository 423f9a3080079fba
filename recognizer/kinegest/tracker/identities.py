"""Keeping an id with its body, although many trackers number people afresh in every frame."""

import math
from itertools import count

from kinegest.skeleton import SHOULDERS, Body, Frame, body_over
from kinegest.tracker.floor import Place, floor_place
from kinegest.tracker.liveness import Liveness

HANDOVER_S = 1.5
"""How long someone out of view is remembered: they may only be hidden by a passer-by."""
SAME_PLACE_M = 0.5
"""A body this near to where someone was lost may be that person."""

_TRUST_M = 0.2
"""The source's id is believed unless another person was nearer to the body by this much."""
_LEAP_M = 0.25
"""A body that moves this much further between two frames than a brisk walk allows has leapt."""
_WALK_M_PER_S = 2.0
_SHOULDERS_M = 0.15, 0.6
"""How wide a person can be. Anything else is plain numbers, or is not in metres."""
_STANDING_WITHIN_M = 0.1
"""Someone who stays this near to one spot stands there."""


class Identity:
    """One person, for as long as they are followed.

    Attributes
    ----------
    id : int
        The id that the source first gave them, unless someone else had that.
    given_id : int or None
        The id that the source gives them now. None once it has gone to someone else.
    body : Body
        As they were last seen, under `id`.
    standing_s : float
        How long they have stayed on one spot.
    """

    def __init__(self, id: int, body: Body, place: Place, time: float) -> None:
        self.id, self.body, self.place, self.seen_at = id, body, place, time
        self.given_id: int | None = body.id
        self.liveness = Liveness()
        self.standing_s = 0.0
        self._spot = place

    def see(self, body: Body, place: Place, time: float) -> None:
        step_s = max(time - self.seen_at, 0.0)
        self.given_id, self.place, self.seen_at = body.id, place, time
        if body.id != self.id:
            body = body_over(
                body.points, self.id, body.hands, body.inferred, body.fingers, body.rig
            )
        self.body = body
        self.liveness.see(step_s, body.points)
        self.standing_s += step_s
        if math.dist(place, self._spot) > _STANDING_WITHIN_M:
            self._spot, self.standing_s = place, 0.0

    def would_leap(self, place: Place, time: float) -> bool:
        return math.dist(place, self.place) > _LEAP_M + _WALK_M_PER_S * abs(time - self.seen_at)


class Identities:
    """Matches each frame's bodies to the people who were seen before, by id and by place."""

    def __init__(self) -> None:
        self._known: list[Identity] = []

    def identify(self, frame: Frame) -> dict[Body, Identity]:
        """Who each body of the frame is. One with no tracked joint is left out."""
        time = frame.time
        places = {body: place for body in frame.bodies if (place := floor_place(body))}
        matches = self._match_by_id(places) or self._match_by_place(places, time)
        present = {}
        for body, place in places.items():
            if body not in matches:
                matches[body] = Identity(self._free_id(body), body, place, time)
                self._known.append(matches[body])
            present[body] = matches[body]
            present[body].see(body, place, time)
        if len(self._known) > len(present):
            self._forget_the_absent(present, time)
        return present

    def follow_alone(self, known: Identity, body: Body, time: float) -> bool:
        """In place of `identify`, if the frame's one body is plainly the one person known."""
        if self._known != [known] or not known.id == known.given_id == body.id:
            return False
        place = floor_place(body)
        if place is None or math.dist(place, known.place) > _TRUST_M:
            return False
        known.see(body, place, time)
        return True

    def _match_by_id(self, places: dict[Body, Place]) -> dict[Body, Identity] | None:
        """The usual frame, in which everyone is where their id last was. Otherwise None."""
        by_given_id = {known.given_id: known for known in self._known}
        matches = {}
        for body, place in places.items():
            known = by_given_id.pop(body.id, None)
            if known is None or math.dist(place, known.place) > _TRUST_M:
                return None
            matches[body] = known
        return matches

    def _match_by_place(self, places: dict[Body, Place], time: float) -> dict[Body, Identity]:
        """Pair the nearest first."""
        pairs = [
            (math.dist(place, known.place) - _TRUST_M * (known.given_id == body.id), body, known)
            for body, place in places.items()
            for known in self._known
            if known.given_id == body.id or self._may_be_renumbered(known, body, places, time)
        ]
        matches: dict[Body, Identity] = {}
        for _, body, known in sorted(pairs, key=lambda pair: pair[0]):
            if body in matches or known in matches.values():
                continue
            matches[body] = known
            has_leapt = known.given_id == body.id and known.would_leap(places[body], time)
            if has_leapt and _has_moved_as_a_whole(known.body, body):
                # Recognition starts afresh under a new id, so no gesture spans the leap.
                known.id = self._free_id(body)
        return matches

    def _may_be_renumbered(
        self, known: Identity, body: Body, places: dict[Body, Place], time: float
    ) -> bool:
        """Whether a body may be this person, although it has another id."""
        if math.dist(places[body], known.place) > SAME_PLACE_M:
            return False
        named = next((each for each in self._known if each.given_id == body.id), None)
        if named is None:
            return known.given_id is None or any(each.id == known.given_id for each in places)
        # Someone who walks to where another was lost is still themselves.
        return known.seen_at >= named.seen_at or named.would_leap(places[body], time)

    def _free_id(self, body: Body) -> int:
        taken = {known.id for known in self._known}
        return body.id if body.id not in taken else next(n for n in count() if n not in taken)

    def _forget_the_absent(self, present: dict[Body, Identity], time: float) -> None:
        self._known = [known for known in self._known if 0 <= time - known.seen_at < HANDOVER_S]
        given_ids = {body.id for body in present}
        for known in set(self._known).difference(present.values()):
            if known.given_id in given_ids:
                known.given_id = None


def _has_moved_as_a_whole(before: Body, after: Body) -> bool:
    """False for one joint's glitch, and for a hand alone or plain numbers, which may move fast."""
    shoulders = [body.points[SHOULDERS] for body in (before, after)]
    narrowest_m, widest_m = _SHOULDERS_M
    return (
        after.rig.kind != "numbers"
        and all(narrowest_m < math.dist(*pair) < widest_m for pair in shoulders)
        and min(map(math.dist, *shoulders)) > _LEAP_M
    )
