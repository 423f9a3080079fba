"""What is to be done: exercises with their sets, repetitions and rests."""

from collections.abc import Iterable, Sequence
from typing import Annotated

import msgspec

MAX_PLAN_ITEMS = 50
MAX_SETS = 20
MAX_REPETITIONS = 500
MAX_HOLD_S = 300
MAX_REST_S = 600


class PlanItem(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One line of a plan. Profiles store these fields by name.

    Attributes
    ----------
    hold_s : int
        Above 0 for a timed hold: a set is then so many seconds at the far end of an exercise,
        and `repetitions` is not used.
    rest_s : int
        The rest after each set.
    """

    gesture: str
    sets: Annotated[int, msgspec.Meta(ge=1, le=MAX_SETS)] = 3
    repetitions: Annotated[int, msgspec.Meta(ge=1, le=MAX_REPETITIONS)] = 10
    hold_s: Annotated[int, msgspec.Meta(ge=0, le=MAX_HOLD_S)] = 0
    rest_s: Annotated[int, msgspec.Meta(ge=0, le=MAX_REST_S)] = 30

    @property
    def goal(self) -> int:
        """The seconds or the repetitions of one set."""
        return self.hold_s or self.repetitions


Plan = Annotated[tuple[PlanItem, ...], msgspec.Meta(max_length=MAX_PLAN_ITEMS)]


def in_plan_order(gestures: Iterable[str], plan: Sequence[PlanItem]) -> list[str]:
    """Those that are not in the plan come last."""
    planned = [item.gesture for item in plan]
    return sorted(gestures, key=lambda name: [*planned, name].index(name))


def is_held(gesture: str, plan: Sequence[PlanItem]) -> bool:
    return any(item.hold_s for item in plan if item.gesture == gesture)


def including(plan: Sequence[PlanItem], gesture: str) -> tuple[PlanItem, ...]:
    """The plan with a line for the gesture, if it has none and has room."""
    if len(plan) >= MAX_PLAN_ITEMS or any(item.gesture == gesture for item in plan):
        return tuple(plan)
    return *plan, PlanItem(gesture=gesture)


def renamed(plan: Sequence[PlanItem], old: str, new: str) -> tuple[PlanItem, ...]:
    return tuple(
        msgspec.structs.replace(item, gesture=new) if item.gesture == old else item for item in plan
    )
