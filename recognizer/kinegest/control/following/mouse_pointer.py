"""The output that moves the desktop's pointer, and gives way to the real mouse."""

import atexit
import math
import time
from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop import list_screens
from kinegest.control.actions.desktop.base import Mouse
from kinegest.control.actions.mouse import shared_mouse
from kinegest.control.following.clicker import Area, Pixel, Tool, clicker
from kinegest.control.following.outputs import Channel, Output
from kinegest.settings import SettingError
from kinegest.values.aim import Aim
from kinegest.values.own_range import MIN_RANGE
from kinegest.values.pointer import ACROSS, DWELL_S, UP, Clicking

GIVE_WAY_S = 2.0
"""How long the hand is ignored after the real mouse last moved."""
_NUDGE_PX = 3
"""A pointer that is further than this from where the hand left it was moved by the real mouse."""
_NOTCHES: dict[Tool | None, int] = {Tool.SCROLL_UP: 1, Tool.SCROLL_DOWN: -1}
_FIRST_NOTCHES = 3
_SCROLL_AGAIN_S = 0.8
"""A hand that stays this long where it has scrolled goes on scrolling, as a held key repeats."""
_SCROLL_EVERY_S = 0.2
_HOW_IT_CLICKS = {
    "auto": ", and click",
    "close": ", and click by closing the hand",
    "dwell": ", and click by holding still",
    "never": "",
}

Share = Annotated[float, Meta(ge=0, le=1)]


def find_screens() -> list[Area]:
    """The desktop's screens, from left to right."""
    return sorted(Area(*screen) for screen in list_screens())


def pixel_of(aim: Aim, screens: Sequence[Area]) -> Pixel:
    """The range covers the box round the screens. A place between them goes to the nearest."""
    left, top = min(s.left for s in screens), min(s.top for s in screens)
    right, bottom = max(s.left + s.width for s in screens), max(s.top + s.height for s in screens)
    place = left + aim.x * (right - left), bottom - aim.y * (bottom - top)
    return min((s.nearest(*place) for s in screens), key=lambda pixel: math.dist(pixel, place))


class MousePointer(Output, frozen=True):
    title = "Move the pointer"

    pointer: Annotated[
        Literal[
            "all screens", "screen 1", "screen 2", "screen 3", "screen 4", "screen 5", "screen 6"
        ],
        Meta(title="Over", description="Screens are counted from the left."),
    ]
    click: Annotated[
        Clicking,
        Meta(
            title="Click",
            description="Auto is by closing the hand, or by dwelling where the source cannot tell.",
        ),
    ] = "auto"
    dwell_s: Annotated[
        float, Meta(ge=0.2, le=10, title="Dwell", description="How long to hold still for a click.")
    ] = DWELL_S
    across: Annotated[
        tuple[Share, Share],
        Meta(title="Left and right", description="The hand's x at the edges of the screen."),
    ] = ACROSS
    up: Annotated[
        tuple[Share, Share],
        Meta(title="Bottom and top", description="The hand's y at the edges of the screen."),
    ] = UP

    def __post_init__(self) -> None:
        for name, (low, high) in (("across", self.across), ("up", self.up)):
            if round(high - low, 6) < MIN_RANGE:
                raise SettingError(
                    name, f"{name} is too narrow. Give a rise of at least {MIN_RANGE}."
                )

    @property
    def summary(self) -> str:
        return f"Move the pointer over {self.pointer}{_HOW_IT_CLICKS[self.click]}"

    @property
    def screen_number(self) -> int | None:
        return None if self.pointer == "all screens" else int(self.pointer.split()[1])

    def screens(self) -> list[Area]:
        screens, number = find_screens(), self.screen_number
        if number is None:
            return screens
        if number > len(screens):
            raise ActionError(f'There is no {self.pointer}. Plug it in, or choose "all screens".')
        return [screens[number - 1]]

    def prepare(self) -> None:
        self.screens()
        shared_mouse()

    def open(self, player: int) -> Channel:
        self.prepare()
        return PointerChannel(self, shared_mouse())

    def phase(self, value: Aim) -> object:
        return value.pressed


class PointerChannel(Channel):
    def __init__(self, output: MousePointer, mouse: Mouse) -> None:
        self._output, self._mouse = output, mouse
        self._screens: list[Area] = []
        self._left_at: list[Pixel] = []
        self._give_way_until = self._scrolls_at = -math.inf
        self._was_pressed = True
        self._in_use: Tool | None = None

    def send(self, value: Aim) -> None:
        # Only a press that begins now counts, not one that began before the hand took over.
        begins, self._was_pressed = value.pressed and not self._was_pressed, value.pressed
        if self._gives_way():
            self._release()
            return
        # Asked each time a hand is raised, since screens come and go.
        self._screens = self._screens or self._output.screens()
        pixel = self._mouse.position = pixel_of(value, self._screens)
        # Some systems move the pointer late or confine it, so either place counts as the hand's.
        self._left_at = [pixel, self._mouse.position]
        clicker.follow(pixel)
        if self._in_use is Tool.DRAG:
            if begins:
                self._release()
        elif begins:
            self._use(clicker.click(pixel))
        elif self._in_use in _NOTCHES and (value.pressed or value.dwell >= 1):
            if time.monotonic() >= self._scrolls_at:
                self._scroll(_NOTCHES[self._in_use], _SCROLL_EVERY_S)
        elif not value.pressed:
            self._release()

    def stop(self) -> None:
        self._screens, self._left_at, self._was_pressed = [], [], True
        self._release()

    def _use(self, tool: Tool | None) -> None:
        if tool in (Tool.DOUBLE, Tool.RIGHT):
            self._mouse.click(*(("left", 2) if tool is Tool.DOUBLE else ("right", 1)))
            clicker.tool = Tool.CLICK
            return
        self._in_use = tool
        if tool in _NOTCHES:
            self._scroll(_FIRST_NOTCHES * _NOTCHES[tool], _SCROLL_AGAIN_S)
        elif tool is not None:
            atexit.register(self._release)
            self._mouse.press("left")

    def _scroll(self, notches: int, next_in_s: float) -> None:
        self._mouse.scroll(0, notches)
        self._scrolls_at = time.monotonic() + next_in_s

    def _gives_way(self) -> bool:
        now, found = time.monotonic(), self._mouse.position
        if not self._left_at:
            # Watch for one frame first, in case the real mouse is in use already.
            self._left_at = [found]
            return True
        if min(math.dist(found, place) for place in self._left_at) > _NUDGE_PX:
            self._left_at, self._give_way_until = [found], now + GIVE_WAY_S
        return now < self._give_way_until

    def _release(self) -> None:
        tool, self._in_use = self._in_use, None
        if tool is Tool.DRAG:
            clicker.tool = Tool.CLICK
        if tool in (Tool.CLICK, Tool.DRAG):
            clicker.note_click()
            atexit.unregister(self._release)
            self._mouse.release("left")
