"""A gesture tied to an action, and a whole file of such bindings."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta

from kinegest.control.actions.base import Action
from kinegest.control.actions.control import Control
from kinegest.control.actions.registry import ACTIONS
from kinegest.control.entry import TableEntry
from kinegest.control.following.follow import Follow, HandCondition
from kinegest.gesture import is_same_name, spelled_as
from kinegest.limits import MAX_NAME_LENGTH, MAX_PEOPLE
from kinegest.settings import SettingError, suggestion
from kinegest.values.bending import FINGER_VALUES

ANY_GESTURE = "*"
MIN_AWAKE_S, MAX_AWAKE_S = 1, 3600

GestureName = Annotated[
    str,
    Meta(
        min_length=1,
        max_length=MAX_NAME_LENGTH,
        title="Gesture",
        description="Give the name of a taught gesture.",
    ),
]


class Rules(msgspec.Struct, frozen=True):
    """When a binding fires, and how long its action may take."""

    gesture: GestureName = ""
    enabled: Annotated[bool, Meta(title="On", description="Off keeps it for later.")] = True
    cooldown_s: Annotated[
        float,
        Meta(ge=0, le=86_400, title="Cooldown", description="It cannot fire again this soon."),
    ] = 0.0
    hand: Annotated[
        HandCondition,
        Meta(title="Hand", description="With no side named, the hand that made the gesture."),
    ] = "any"
    repeat_s: Annotated[
        float,
        Meta(
            ge=0, le=3600, title="Repeat every", description="It fires again while a pose is held."
        ),
    ] = 0.0
    app: Annotated[
        str,
        Meta(title="Only in", description="Part of the name or title of the application in front."),
    ] = ""
    timeout_s: Annotated[
        float,
        Meta(ge=0.1, le=3600, title="Time limit", description="The action is stopped after this."),
    ] = 5.0
    player: Annotated[
        int, Meta(ge=0, le=MAX_PEOPLE, title="Player", description="0 is anyone.")
    ] = 0
    when: (
        Annotated[
            Literal["comes", "leaves"],
            Meta(title="When", description="It fires when someone does so, with no gesture."),
        ]
        | None
    ) = None

    def __post_init__(self) -> None:
        if not (self.gesture or self.when):
            raise SettingError("gesture", "gesture is missing. Give the name of a taught gesture.")
        given = {"gesture": self.gesture, "hand": self.hand != "any", "repeat_s": self.repeat_s}
        for name, is_given in given.items():
            if self.when and is_given:
                raise SettingError(name, f"{name} does not go with when. Remove one of them.")


class Wake(msgspec.Struct, frozen=True):
    """A gesture that must come first, and for how long the others then work."""

    gesture: GestureName
    duration_s: Annotated[
        float,
        Meta(
            ge=MIN_AWAKE_S,
            le=MAX_AWAKE_S,
            title="Awake for",
            description="How long gestures then work.",
        ),
    ] = 10.0


@dataclass(frozen=True)
class Binding(TableEntry[Rules, Action]):
    """One ``[[binding]]`` table: a gesture tied to an action."""

    word, noun, rules_type, actions = "binding", "action", Rules, ACTIONS

    @property
    def gesture(self) -> str:
        return self.rules.gesture

    @property
    def subject(self) -> str:
        return self.rules.when or self.gesture

    @property
    def arms(self) -> bool:
        return isinstance(self.action, Control) and self.action.control != "disarm"

    @property
    def conditions(self) -> str:
        """The rules that differ from the usual, in a few words."""
        rules = self.rules
        phrases = (
            rules.player and f"player {rules.player}",
            rules.hand != "any" and f"hand {rules.hand}",
            rules.app and f"only in {rules.app}",
            rules.repeat_s and f"repeats every {rules.repeat_s:g} s",
            rules.cooldown_s and f"cooldown {rules.cooldown_s:g} s",
        )
        return ", ".join(phrase for phrase in phrases if phrase)

    def answers_to(self, label: str) -> bool:
        return self.rules.enabled and (
            self.gesture == ANY_GESTURE or is_same_name(self.gesture, label)
        )


Entry = TypeVar("Entry", Binding, Follow)


@dataclass(frozen=True)
class Bindings:
    """The bindings of a file and the values that it follows, in its order."""

    items: tuple[Binding, ...] = ()
    wake: Wake | None = None
    follows: tuple[Follow, ...] = ()

    def __iter__(self) -> Iterator[Binding]:
        return iter(self.items)

    @property
    def entries(self) -> tuple[Binding | Follow, ...]:
        return *self.items, *self.follows

    @property
    def live_follows(self) -> tuple[Follow, ...]:
        return tuple(each for each in self.follows if each.allowed and each.rules.enabled)

    @property
    def needs_fingers(self) -> bool:
        """Whether a hand's state or shape counts for anything."""
        live = (each.rules for each in self.items if each.allowed and each.rules.enabled)
        return any(rules.hand != "any" for rules in live) or any(
            each.rules.hand != "any"
            or each.is_pointer
            or each.value in FINGER_VALUES
            or each.value.startswith("pointer.")
            for each in self.live_follows
        )

    @property
    def awaiting_review(self) -> tuple[Binding | Follow, ...]:
        return tuple(entry for entry in self.entries if not entry.allowed)

    def summary(self, label: str) -> str:
        """All that a gesture does, in a line."""
        wakes = ["Wake"] if self.wake and is_same_name(self.wake.gesture, label) else []
        live = (binding for binding in self if binding.allowed and binding.answers_to(label))
        fed = (each.action.summary for each in self.live_follows if is_same_name(each.value, label))
        return "; ".join([*wakes, *(binding.action.summary for binding in live), *fed])

    def beyond(self, people: int) -> list[int]:
        """The players who are named here, but cannot exist with so few people."""
        named = {entry.rules.player for entry in self.entries if entry.rules.enabled}
        return sorted(player for player in named if player > people)

    def untaught(self, labels: Collection[str]) -> list[str]:
        """A warning for each gesture that is named here but is not among `labels`."""
        names = [
            item.gesture
            for item in self
            if item.rules.enabled and item.gesture not in ("", ANY_GESTURE)
        ]
        names += [self.wake.gesture] if self.wake else []
        names += [name for each in self.follows if each.rules.enabled for name in each.gestures]
        return [
            f"{name!r} is bound, but no gesture has that name. "
            + (suggestion(name, labels) if labels else "Teach it.")
            for name in dict.fromkeys(names)
            if spelled_as(name, labels) not in labels
        ]
