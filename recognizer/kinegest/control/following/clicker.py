"""What the hand mouse's next click does. The palette chooses it, and the pointer obeys."""

import math
import time
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

Pixel = tuple[int, int]
_SAME_PLACE_PX = 60
"""How far from a place a hand may be and still be on it: about a button's width."""


class Area(NamedTuple):
    """A screen or a part of one, in pixels of the whole desktop."""

    left: int
    top: int
    width: int
    height: int

    def nearest(self, x: float, y: float) -> Pixel:
        return (
            round(min(max(x, self.left), self.left + self.width - 1)),
            round(min(max(y, self.top), self.top + self.height - 1)),
        )


class Tool(StrEnum):
    CLICK = "Click"
    DOUBLE = "Double click"
    RIGHT = "Right click"
    DRAG = "Drag"
    SCROLL_UP = "Scroll up"
    SCROLL_DOWN = "Scroll down"


class Clicker:
    """Decides whether a click reaches the desktop, and as which tool. Any thread may use it.

    Attributes
    ----------
    targets : sequence of (Area, callable)
        The palette's buttons. A click on one calls it, and never reaches the desktop: so it works
        under a modal dialog, and closes no menu.
    clicked_at : float
        When the hand last clicked, by `time.monotonic`.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.tool, self.clicked_at = Tool.CLICK, -math.inf
        self.targets: Sequence[tuple[Area, Callable[[], object]]] = ()
        self.pixel: Pixel = (0, 0)
        """Where the hand last put the pointer."""
        self._reasons_to_rest: frozenset[object] = frozenset()
        self._clicked_on: Pixel | None = None
        self._only_place: Pixel | None = None
        self._rested_on: Pixel | None = None

    @property
    def resting(self) -> bool:
        """The pointer moves, but clicks only on the palette."""
        return bool(self._reasons_to_rest) or self._only_place is not None

    def rest(self, reason: object, resting: bool = True) -> None:
        self._reasons_to_rest = (
            self._reasons_to_rest | {reason} if resting else self._reasons_to_rest - {reason}
        )

    def resume(self) -> None:
        self._reasons_to_rest, self._only_place = frozenset(), None

    def confine_clicks(self, switched_off: bool) -> None:
        """After a click that disarms, allow clicks only on that spot, where they arm again."""
        self._only_place = self._clicked_on if switched_off else None

    def follow(self, pixel: Pixel) -> None:
        """Note where the pointer is. After a rest it must move, or its stillness would click."""
        self.pixel = pixel
        if self._reasons_to_rest:
            self._rested_on = pixel
        elif self._rested_on and math.dist(pixel, self._rested_on) > _SAME_PLACE_PX:
            self._rested_on = None

    def would_answer(self, pixel: Pixel) -> bool:
        """Whether a click there would do anything."""
        return self._target_at(pixel) is not None or self._may_click(pixel)

    def click(self, pixel: Pixel) -> Tool | None:
        """The tool to use there, or None if the desktop is to get nothing."""
        if choose := self._target_at(pixel):
            self.note_click()
            choose()
        elif self._may_click(pixel):
            self.note_click()
            self._clicked_on = pixel
            return Tool.CLICK if self._only_place else self.tool
        return None

    def note_click(self) -> None:
        self.clicked_at = time.monotonic()

    def _target_at(self, pixel: Pixel) -> Callable[[], object] | None:
        return next((call for area, call in self.targets if area.nearest(*pixel) == pixel), None)

    def _may_click(self, pixel: Pixel) -> bool:
        if self._reasons_to_rest or self._rested_on:
            return False
        return math.dist(pixel, self._only_place or pixel) <= _SAME_PLACE_PX


clicker = Clicker()
"""The desktop has one pointer, so all threads share this."""
