"""Takes from a sender that is silent between its strokes, as a mouse is while its button is up."""

import math

from kinegest.inputs import ends_stroke
from kinegest.limits import STROKE_GAP_S
from kinegest.skeleton import Body, Take
from kinegest.teaching.attempt import MAX_GESTURE_S


class StrokeWatch:
    """Keeps what was sent since the last silence, for as long as that may be one stroke.

    Attributes
    ----------
    is_over : bool
        Whether the latest frame only held the end of a stroke still.
    """

    def __init__(self) -> None:
        self.is_over = False
        self._moments: list[tuple[float, Body]] = []
        self._latest: Body | None = None
        self._seen_s = -math.inf

    def push(self, time: float, body: Body | None) -> Take | None:
        """Return the stroke that this frame ends, if it does."""
        if body is None:
            self.is_over = False
            return None
        follows = 0 <= time - self._seen_s <= STROKE_GAP_S
        moments = self._moments
        self.is_over = follows and self._latest is not None and ends_stroke(self._latest, body)
        self._latest, self._seen_s = body, time
        if self.is_over:
            self.forget()
            return Take.of_bodies(moments) if moments else None
        if not follows:
            self._moments = [(time, body)]
        elif moments and time - moments[0][0] <= MAX_GESTURE_S:
            moments.append((time, body))
        else:
            self.forget()
        return None

    def forget(self) -> None:
        """What is being sent now is no stroke."""
        self._moments = []
