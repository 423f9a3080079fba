"""Measures what a set of follows would send, for each person. It sends nothing itself."""

import math
from collections.abc import Callable, Container, Iterable, Mapping
from typing import NamedTuple

from kinegest.control.following.follow import POINTING, Follow, FollowRules, Reading, Route
from kinegest.control.following.mouse_pointer import MousePointer
from kinegest.control.following.outputs import EVERY_PLAYER, OscValue
from kinegest.gesture import is_same_name
from kinegest.skeleton import Body
from kinegest.tracker import HANDOVER_S
from kinegest.values.intent import HOLD_S
from kinegest.values.person import Person
from kinegest.values.pointer import Pointer
from kinegest.values.reach import HANDS, clamped, share
from kinegest.values.values import Taught, Values


class PersonInFrame(NamedTuple):
    """One person in one frame. `progress` tells how far each of their movements has got."""

    body: Body
    held_pose: str | None = None
    progress: Callable[[], Mapping[str, float]] = dict
    may_lead: bool = True
    """False while an earlier player is only hidden, so that their values pass to nobody else."""


class Gauge:
    """For one thread at a time. It keeps each player's filters, pointers and dials apart.

    Attributes
    ----------
    pointer_hint : str
        Why a raised hand did not take the pointer in the latest frame, if one did not.
    """

    def __init__(self, follows: Iterable[Follow] = (), model: Taught | None = None) -> None:
        self.follows: tuple[Follow, ...] = ()
        self.pointer_hint = ""
        self._model = model
        self._values: dict[int, Values] = {}
        self._routes: dict[tuple[int, bool], list[Route]] = {}
        self._wanted_for: dict[int, list[Route]] = {}
        self._route_of: dict[tuple[Follow, int], Route] = {}
        self._pointers: dict[Route, Pointer] = {}
        self._read_from: dict[Route, Person] = {}
        self._last_seen: dict[int, tuple[int, float]] = {}
        self._pointed_at: dict[tuple[int, str], float] = {}
        self.use(follows)

    def use(self, follows: Iterable[Follow]) -> None:
        """Measure these from now on. A pointer that stays goes on undisturbed."""
        self.follows = tuple(dict.fromkeys(follows))
        self._routes.clear()
        self._route_of = {
            key: route for key, route in self._route_of.items() if key[0] in self.follows
        }
        self._pointers = {
            route: pointer
            for route, pointer in self._pointers.items()
            if route.follow in self.follows and pointer.hand
        }
        self._read_from = {r: p for r, p in self._read_from.items() if r.follow in self.follows}
        self.forget_dials()

    def use_model(self, model: Taught | None) -> None:
        self._model = model
        for values in self._values.values():
            values.use(model)

    def pointed_at(self, player: int, side: str) -> float:
        """When a player's "left" or "right" hand last had the pointer."""
        return self._pointed_at.get((player, f"hand_{side}"), -math.inf)

    def let_go(self) -> None:
        self.pointer_hint = ""
        self._pointers.clear()
        self._read_from.clear()
        self._values.clear()

    def forget_dials(self) -> None:
        """Leave every dial without a setting, until it is picked up again."""
        for values in self._values.values():
            values.use(None)
            values.use(self._model)

    def read(self, time: float, players: Mapping[int, PersonInFrame]) -> dict[Route, Reading]:
        """One frame's readings. `players` holds everyone in view by number, in order of arrival."""
        readings: dict[Route, Reading] = {}
        hint = ""
        for place, (number, player) in enumerate(players.items()):
            if routes := self._routes_of(number, place == 0 and player.may_lead):
                if self._is_someone_new(number, player.body, time) or number not in self._values:
                    self._values[number] = Values((), self._model)
                    self._wanted_for.pop(number, None)
                # Only a player's own values are measured: a pointer costs more than all the rest.
                if self._wanted_for.get(number) is not routes:
                    self._wanted_for[number] = routes
                    self._values[number].want(route.follow.value for route in routes)
                readings |= self._read_one(time, player, self._values[number], routes)
                for pointer in filter(None, map(self._pointers.get, routes)):
                    hint = hint or pointer.hindrance or ""
                    if pointer.hand:
                        self._pointed_at[number, pointer.hand] = time
        self.pointer_hint = hint
        return readings

    def _is_someone_new(self, number: int, body: Body, time: float) -> bool:
        """Some sensors give everyone the same id, so a long absence counts too."""
        person, seen_at = self._last_seen.get(number, (None, time))
        self._last_seen[number] = body.id, time
        return person != body.id or not 0 <= time - seen_at < HANDOVER_S

    def _routes_of(self, number: int, is_first: bool) -> list[Route]:
        if (number, is_first) not in self._routes:
            routes = self._routes[number, is_first] = []
            for follow in self.follows:
                output, wanted = follow.action, follow.rules.player
                if not wanted and isinstance(output, OscValue) and EVERY_PLAYER in output.osc:
                    wanted = number
                if wanted == number or (is_first and not wanted):
                    routes.append(
                        self._route_of.setdefault((follow, wanted), Route(follow, wanted))
                    )
        return self._routes[number, is_first]

    def _read_one(
        self, time: float, player: PersonInFrame, values: Values, routes: list[Route]
    ) -> dict[Route, Reading]:
        person = values.see(time, player.body)
        pointers = filter(None, map(self._pointers.get, routes))
        clicking = [pointer.hand for pointer in pointers if pointer.clicks_by_closing]
        passing = []
        for route in routes:
            # Another person's value begins after a break, so that no step is taken between them.
            is_same = self._read_from.get(route, person) is person
            self._read_from[route] = person
            if is_same and _is_met(route.follow, person, player.held_pose, clicking):
                passing.append(route)
            else:
                self._pointers.pop(route, None)
        wanted = {route.follow.rules.value for route in passing}
        measured = values.measure(person, player.held_pose, player.progress, wanted)
        readings: dict[Route, Reading] = {}
        for route in passing:
            rules, output = route.follow.rules, route.follow.action
            if isinstance(output, MousePointer):
                if route not in self._pointers:
                    self._pointers[route] = _pointer(rules, output, routes)
                if aim := self._pointers[route].step(person):
                    readings[route] = aim
            elif rules.value in measured:
                readings[route] = clamped(share(measured[rules.value], rules.part))
        return readings


def _pointer(rules: FollowRules, output: MousePointer, routes: list[Route]) -> Pointer:
    """If closing one hand already sends a value, only the other hand points, where it may."""
    closing = [_hands_of(r.follow.rules) for r in routes if r.follow.rules.hand.endswith("closed")]
    hands = POINTING[rules.value]
    return Pointer(
        tuple(hand for hand in hands if (hand,) not in closing) or hands,
        output.across,
        output.up,
        output.click,
        output.dwell_s,
        hold_s=0.0 if rules.pose or rules.hand.endswith("closed") else HOLD_S,
        for_desktop=True,
    )


def _hands_of(rules: FollowRules) -> tuple[str, ...]:
    """The hands that can meet a follow's `hand` condition."""
    *named, _ = rules.hand.split()
    own = tuple(hand for hand in HANDS if rules.value.startswith(hand))
    return tuple(f"hand_{side}" for side in named) or own or HANDS


def _is_met(
    follow: Follow, person: Person, held_pose: str | None, clicking: Container[str | None]
) -> bool:
    """Whether a follow's conditions hold. A hand that is `clicking` is closed for nothing else."""
    rules = follow.rules
    if rules.pose and not is_same_name(rules.pose, held_pose or ""):
        return False
    if rules.hand == "any":
        return True
    closed = rules.hand.endswith("closed")
    busy = clicking if closed and not follow.is_pointer else ()
    return any(
        person.grips[HANDS.index(hand)].closed is closed and hand not in busy
        for hand in _hands_of(rules)
    )
