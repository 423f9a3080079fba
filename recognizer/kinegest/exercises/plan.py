"""What is to be done: exercises with their sets, repetitions and rests."""

from typing import Annotated

import msgspec

MAX_PLAN_ITEMS = 50
MAX_SETS = 20
MAX_REPETITIONS = 500
MAX_SECONDS = 600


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
    hold_s: Annotated[int, msgspec.Meta(ge=0, le=MAX_SECONDS)] = 0
    rest_s: Annotated[int, msgspec.Meta(ge=0, le=MAX_SECONDS)] = 30

    @property
    def goal(self) -> int:
        """The seconds or the repetitions of one set."""
        return self.hold_s or self.repetitions


Plan = Annotated[tuple[PlanItem, ...], msgspec.Meta(max_length=MAX_PLAN_ITEMS)]
