"""Where a hand points, and how its closings are timed for a desktop."""

import math
from collections import deque
from typing import NamedTuple

from kinegest.values.steadying import TAP_S

_WAIT_S = 0.25
"""How long a click waits for its second. Longer suits slower hands, and delays every click."""
_PAIRED_S = 0.5
"""A closing this soon after a click is the second of a double click."""


class Aim(NamedTuple):
    """`x` and `y` run from 0 to 1, rightwards and upwards.

    `dwell` is how full the ring is. It stays at 1 while the hand stays where it has dwelt.
    """

    x: float
    y: float
    pressed: bool = False
    dwell: float = 0.0


class ButtonTiming:
    """Holds a closing back until it is clear what it means, as a touch screen does with a tap.

    A desktop wants the two presses of a double click within 0.4 s and a few pixels, which few
    hands can do. So the first is sent late and the second at once, and neither is let move.

    People also close a hand as they lower it to let go. So a drag downwards is sent only once the
    hand stops on the screen, and whatever a hand still drags as it leaves is put back.

    Parameters
    ----------
    drag : (float, float)
        How far a closed hand moves, across and up, to begin a drag.
    """

    def __init__(self, drag: tuple[float, float]) -> None:
        self._drag = drag
        self._closed_on: Aim | None = None
        self._dragged_to: Aim | None = None
        self._rested_on: Aim | None = None
        self._was_pressed = self._is_second = False
        self._turned_at = self._clicked_at = -math.inf
        self._due: deque[Aim] = deque()

    def step(self, time: float, aim: Aim | None, is_lowering: bool) -> Aim | None:
        """What to send for the hand's `aim`, which is None once it has let go."""
        pressed = aim is not None and aim.pressed
        turned, self._was_pressed = pressed != self._was_pressed, pressed
        if turned:
            self._turned_at = time
        if self._closed_on is not None:
            self._settle(self._closed_on, time, aim, turned, is_lowering)
        elif aim is None and turned and self._rested_on is not None:
            self._due += self._rested_on, self._rested_on._replace(pressed=False)
        if aim is not None and pressed and (turned or not is_lowering):
            self._rested_on = aim
        if aim is not None and pressed and turned:
            self._closed_on, self._dragged_to = aim, None
            self._is_second = time - self._clicked_at < _PAIRED_S
        if aim is not None and self._closed_on is not None:
            aim = self._while_unsettled(self._closed_on, time, aim)
        if aim is not None and not (self._due and self._due[-1].pressed == aim.pressed):
            self._due.append(aim)
        return self._due.popleft() if self._due else None

    def _while_unsettled(self, closed_on: Aim, time: float, aim: Aim) -> Aim:
        if self._dragged_to is not None and not self._is_second:
            return aim._replace(pressed=False)
        held = (time - self._turned_at) / TAP_S if aim.pressed else 0.0
        return closed_on._replace(pressed=self._is_second, dwell=min(held, 0.99))

    def _settle(
        self, closed_on: Aim, time: float, aim: Aim | None, turned: bool, is_lowering: bool
    ) -> None:
        """Send the closing that is held back, or drop it, as soon as its meaning is clear."""
        since_s, released = time - self._turned_at, closed_on._replace(pressed=False)
        if aim is not None and aim.pressed and not turned:
            across, up = aim.x - closed_on.x, aim.y - closed_on.y
            if math.hypot(across / self._drag[0], up / self._drag[1]) >= 1:
                self._dragged_to = aim
            if is_lowering or (since_s < TAP_S and self._dragged_to is None):
                return
            self._due.append(closed_on)
        elif self._is_second:
            self._due.append(released)
            self._clicked_at = -math.inf
        elif aim is None and (turned or self._dragged_to is not None):
            pass  # The hand let go of the pointer, and meant nothing by closing.
        elif self._dragged_to is not None:
            if is_lowering and not self._was_pressed:
                return
            self._due += closed_on, self._dragged_to, self._dragged_to._replace(pressed=False)
        elif aim is None or aim.pressed or since_s >= _WAIT_S:
            self._due += closed_on, released
            self._clicked_at = time
        else:
            return
        self._closed_on = None
