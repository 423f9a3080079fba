"""The hand states that a sensor gives: whose to ask for, and which to believe."""

from collections.abc import Iterable

from kinegest.limits import MAX_BODIES
from kinegest.skeleton import Body, HandState
from kinegest.sources.base import Source

GUESS_FRAMES = 5
"""A shape of low confidence counts once it has been reported this many times in a row."""


class HandStateFilter:
    """Passes a hand state of low confidence only once it has lasted for some frames.

    A Kinect has low confidence in about half of the shapes it reports, so not all can be dropped.
    """

    def __init__(self) -> None:
        self._runs: dict[tuple[int, int], tuple[HandState, int]] = {}

    def state(self, body_id: int, side: int, reported: HandState, is_sure: bool) -> HandState:
        """Call it once a frame for each hand; `side` is 0 for the left."""
        earlier, count = self._runs.pop((body_id, side), (reported, 0))
        count = count + 1 if reported == earlier else 1
        self._runs[body_id, side] = reported, count
        if len(self._runs) > 2 * MAX_BODIES:
            del self._runs[next(iter(self._runs))]
        is_guess = reported >= HandState.OPEN and not is_sure and count < GUESS_FRAMES
        return HandState.UNKNOWN if is_guess else reported


def watch_hands(source: Source, bodies: Iterable[Body | None]) -> None:
    """Ask for these people's hand states, the most wanted first. Any thread may, on every frame.

    A source that must choose has a `watch_hands` method of its own. The others are left alone.
    """
    if watch := getattr(source, "watch_hands", None):
        watch([body.id for body in bodies if body is not None])
