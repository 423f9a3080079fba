"""Keys and the mouse on Wayland, sent through the RemoteDesktop portal.

The portal tells nothing about the desktop. Xwayland, where there is one, mirrors the keyboard
layout and the screens, so it is asked for those and never sent anything.
"""

import math
from contextlib import suppress
from typing import Any, NamedTuple

from Xlib.error import ConnectionClosedError

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop.base import Rectangle
from kinegest.control.actions.desktop.keysyms import keysym_of, load_xkb
from kinegest.control.actions.desktop.monitors import monitors
from kinegest.control.actions.desktop.remote_desktop import Grant, input_session, pointer_session
from kinegest.control.actions.desktop.x11 import connect, follow_layout

_BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}
"""Linux's own codes, from `input-event-codes.h`."""
_VERTICAL = 0
_HORIZONTAL = 1
_X_KEYCODE_OFFSET = 8
_UNSHIFTED_COLUMNS = (0, 2)
"""Where X lists what a key stands for in the first layout and in the second."""
_LAST_LATIN_1_KEYSYM = 0xFF
_ROUNDING_PX = 3


class PortalKey(NamedTuple):
    """`event` is the portal's name for a key given by its meaning, or by its place."""

    event: str
    number: int


class WaylandKeySender:
    def __init__(self) -> None:
        load_xkb()
        self._xwayland: Any = None
        with suppress(ActionError):
            self._xwayland = connect()

    def codes(self, key: str) -> list[PortalKey]:
        code = self._by_meaning(key)
        keycodes = self._keycodes_of(code.number) or set()
        # While a Cyrillic layout is on, no key means "c", yet Ctrl+C is made in the usual place.
        if key.isascii() and key.isalpha() and len(key) == len(keycodes) == 1:
            (keycode,) = keycodes
            meanings = (self._xwayland.keycode_to_keysym(keycode, at) for at in _UNSHIFTED_COLUMNS)
            if max(meanings) > _LAST_LATIN_1_KEYSYM:
                return [PortalKey("KeyboardKeycode", keycode - _X_KEYCODE_OFFSET)]
        return [code]

    def send(self, code: PortalKey, down: bool) -> None:
        session = input_session()
        # When a session ends, the compositor itself releases its keys.
        if down or session.is_granted_or_asking:
            session.notify(code.event, "iu", code.number, int(down))

    def type(self, character: str) -> None:
        code = self._by_meaning(character)
        self.send(code, True)
        self.send(code, False)

    def close(self) -> None:
        """The session stays open, so that the user is not asked again."""
        xwayland, self._xwayland = self._xwayland, None
        if xwayland is not None:
            with suppress(ConnectionClosedError):
                xwayland.close()

    def _by_meaning(self, key: str) -> PortalKey:
        keysym = keysym_of(key)
        # The compositor would drop such a key without a word.
        if self._keycodes_of(keysym) == set():
            raise ActionError(
                "Wayland takes only the keys of your keyboard layout. Switch to a layout that has "
                "this one, or bind another.",
                f"The key was {key!r}.",
            )
        return PortalKey("KeyboardKeysym", keysym)

    def _keycodes_of(self, keysym: int) -> set[int] | None:
        """The keys that stand for it in any of the user's layouts; None if that is not known."""
        if self._xwayland is None:
            return None
        try:
            follow_layout(self._xwayland)
        except ConnectionClosedError:
            self._xwayland = None
            return None
        return {keycode for keycode, _ in self._xwayland.keysym_to_keycodes(keysym)}


class SharedScreen(NamedTuple):
    """A shared screen. `scale` is how many of the desktop's pixels make one of the portal's."""

    number: int
    scale: float


def shared_screens() -> dict[Rectangle, SharedScreen]:
    """In Xwayland's pixels, in which the hand mouse's ring and palette are placed."""
    return _screens_of(pointer_session.require())


def pixel_scale(screen: Rectangle, of_xwayland: list[Rectangle]) -> float:
    """On a fine display, Xwayland may count more pixels than the portal does."""
    for candidate in of_xwayland:
        scale = candidate[2] / screen[2]
        if math.dist(candidate, [side * scale for side in screen]) <= _ROUNDING_PX * scale:
            return scale
    return 1.0


def _screens_of(grant: Grant) -> dict[Rectangle, SharedScreen]:
    of_xwayland: list[Rectangle] = []
    with suppress(ActionError):
        of_xwayland = monitors()
    found, right_edge = {}, 0
    for number, properties in grant.streams:
        _, (width, height) = properties["size"]
        _, (left, top) = properties.get("position", ("(ii)", (right_edge, 0)))
        right_edge = left + width
        scale = pixel_scale((left, top, width, height), of_xwayland)
        left, top, width, height = (round(side * scale) for side in (left, top, width, height))
        found[left, top, width, height] = SharedScreen(number, scale)
    return found


class WaylandMouse:
    def __init__(self) -> None:
        self._position = 0, 0
        self._grant: Grant | None = None
        self._screens: dict[Rectangle, SharedScreen] = {}

    @property
    def position(self) -> tuple[int, int]:
        return self._position

    @position.setter
    def position(self, place: tuple[int, int]) -> None:
        if (grant := pointer_session.require()) is not self._grant:
            self._screens, self._grant = _screens_of(grant), grant
        for (left, top, width, height), stream in self._screens.items():
            x, y = place[0] - left, place[1] - top
            if 0 <= x < width and 0 <= y < height:
                x_and_y = x / stream.scale, y / stream.scale
                pointer_session.notify("PointerMotionAbsolute", "udd", stream.number, *x_and_y)
                self._position = place
                return

    def press(self, button: str) -> None:
        input_session().notify("PointerButton", "iu", _BUTTONS[button], 1)

    def release(self, button: str) -> None:
        if (session := input_session()).is_granted_or_asking:
            session.notify("PointerButton", "iu", _BUTTONS[button], 0)

    def click(self, button: str, count: int = 1) -> None:
        for _ in range(count):
            self.press(button)
            self.release(button)

    def scroll(self, across: int, upward: int) -> None:
        for axis, steps in (_VERTICAL, -upward), (_HORIZONTAL, across):
            if steps:
                input_session().notify("PointerAxisDiscrete", "ui", axis, steps)
