"""One try at an exercise's take: from the signal to go until the person is back."""

from collections.abc import Sequence

from kinegest.recognition.repetitions.learning import Showing
from kinegest.skeleton import Take
from kinegest.teaching.attempt import (
    START_WITHIN_S,
    TWITCH_FACTOR,
    WALKED_M,
    Verdict,
    motion_in_metres,
    walked_m,
)
from kinegest.teaching.cue import Problem

MAX_REPETITION_S = 90.0
"""A take may last this long with its hold. Longer keeps someone waiting who does not come back."""
_EARLY_S = 0.3
"""The movement may begin this long before the signal. More takes in the getting ready."""
_MARGIN_S = 0.3
"""What is kept on either side of the repetition."""


def judge_exercise(seen: Take, go_s: float, smallest_m: float) -> Verdict:
    """Judge all that was seen since shortly before the signal, which came at `go_s`."""
    now_s = seen.clock[-1]
    seen = seen.between(go_s - _EARLY_S, now_s)
    shown, is_late = Showing(seen), now_s - go_s > START_WITHIN_S
    # A twitch is taken for the exercise only once nothing larger has followed it.
    if shown.reach_m < smallest_m * (1 if is_late else TWITCH_FACTOR):
        return Problem.NO_MOVEMENT if is_late else None
    start_s, end_s = seen.clock[0] + shown.span_s
    if not shown.is_back or now_s < end_s + _MARGIN_S:
        return Problem.NO_WAY_BACK if now_s - go_s > MAX_REPETITION_S else None
    if walked_m(motion_in_metres(seen)) > WALKED_M:
        return Problem.WALKED
    return seen.between(start_s - _MARGIN_S, end_s + _MARGIN_S)


def is_same_exercise(take: Take, siblings: Sequence[Take]) -> bool:
    """Whatever its pace and its hold."""
    return any(Showing(take).goes_like(Showing(sibling)) for sibling in siblings)
