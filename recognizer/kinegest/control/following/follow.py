"""One ``[[follow]]`` table: a value tied to an output."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta

from kinegest.control.entry import TableEntry
from kinegest.control.following.mouse_pointer import MousePointer, Share
from kinegest.control.following.outputs import (
    HeldKey,
    KeySteps,
    MidiValue,
    OscValue,
    Output,
    ScrollValue,
)
from kinegest.limits import MAX_NAME_LENGTH, MAX_PEOPLE
from kinegest.settings import SettingError, quoted
from kinegest.values.aim import Aim
from kinegest.values.reach import HANDS
from kinegest.values.values import BODY_VALUES, nearest_body_value

OUTPUTS: dict[str, type[Output]] = {
    output.__struct_fields__[0]: output
    for output in (OscValue, MidiValue, ScrollValue, KeySteps, HeldKey, MousePointer)
}
POINTING = {"hand": HANDS, **{hand: (hand,) for hand in reversed(HANDS)}}
"""The values that move the pointer, and the hands that each stands for."""

HandCondition = Literal[
    "any", "closed", "open", "left closed", "left open", "right closed", "right open"
]
Reading = float | Aim


class FollowRules(msgspec.Struct, frozen=True):
    """Which value is followed, whose, and when."""

    value: Annotated[
        str,
        Meta(
            min_length=1,
            max_length=MAX_NAME_LENGTH,
            title="Value",
            description='Give one such as "hand_right.x", or the name of a dial or a pose.',
        ),
    ]
    enabled: Annotated[bool, Meta(title="On", description="Off keeps it for later.")] = True
    part: Annotated[
        tuple[Share, Share],
        Meta(title="Part used", description="The values that count as lowest and highest."),
    ] = (0.0, 1.0)
    hand: Annotated[
        HandCondition,
        Meta(title="While hand", description="With no side named, the value's hand, or either."),
    ] = "any"
    pose: Annotated[
        str,
        Meta(
            max_length=MAX_NAME_LENGTH,
            title="While pose",
            description="The name of a pose that must be held.",
        ),
    ] = ""
    player: Annotated[
        int, Meta(ge=0, le=MAX_PEOPLE, title="Player", description="0 is whoever came first.")
    ] = 0

    def __post_init__(self) -> None:
        if self.part[0] == self.part[1]:
            raise SettingError("part", "part is empty. Give two different numbers from 0 to 1.")
        meant = nearest_body_value(self.value)
        if meant not in (None, self.value):
            raise SettingError(
                "value", f"{quoted(self.value)} is not a value. Did you mean {meant!r}?"
            )


def can_be_followed(gesture: str) -> bool:
    """False for a gesture whose name would be taken for one of the body's own values."""
    return gesture not in POINTING and nearest_body_value(gesture) is None


@dataclass(frozen=True)
class Follow(TableEntry[FollowRules, Output]):
    word, noun, rules_type, actions = "follow", "output", FollowRules, OUTPUTS

    @cached_property
    def is_pointer(self) -> bool:
        return isinstance(self.action, MousePointer)

    def __post_init__(self) -> None:
        value, is_pointer = self.rules.value, self.is_pointer
        if is_pointer and value not in POINTING:
            raise SettingError(
                "value", 'the pointer follows a hand. Write "hand", "hand_left" or "hand_right".'
            )
        if is_pointer and self.rules.part != (0, 1):
            raise SettingError("part", "the pointer has no part. Use across and up.")
        if not is_pointer and value in POINTING:
            raise SettingError(
                "value", f"{value!r} can only move the pointer. Write one such as 'hand_right.x'."
            )

    @classmethod
    def of_table(cls, table: Mapping[str, object]) -> Self:
        """The body's own values may be spelled loosely, as in "Hand right.X"."""
        if isinstance(value := table.get("value"), str):
            tidy = "_".join(value.casefold().split())
            if tidy in BODY_VALUES or ("pointer" in table and tidy in POINTING):
                table = {**table, "value": tidy}
        return super().of_table(table)

    @property
    def value(self) -> str:
        return self.rules.value

    @property
    def subject(self) -> str:
        return self.value

    @property
    def gestures(self) -> tuple[str, ...]:
        """The taught gestures that it names."""
        own = self.value in BODY_VALUES or self.value in POINTING
        return tuple(filter(None, ("" if own else self.value, self.rules.pose)))

    @property
    def conditions(self) -> str:
        """The rules that differ from the usual, in a few words."""
        rules = self.rules
        phrases = (
            rules.part != (0, 1) and "from {:g} to {:g}".format(*rules.part),
            rules.hand != "any" and f"while hand {rules.hand}",
            rules.pose and f"while {rules.pose} is held",
            rules.player and f"player {rules.player}",
        )
        return ", ".join(phrase for phrase in phrases if phrase)


@dataclass(frozen=True, eq=False)
class Route:
    """One stream of readings. `player` is 0 for whoever came first."""

    follow: Follow
    player: int
