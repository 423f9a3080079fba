"""What every system's drivers offer."""

import os
import sys
from collections.abc import Callable
from typing import Any, Protocol

OnKey = Callable[[set[str], bool], object]
"""Told the names that a key goes by, such as "1" and "!", and whether it went down."""

Rectangle = tuple[int, int, int, int]
"""Left, top, width and height, in pixels of the whole desktop."""

LISTENER_PATIENCE_S = 5.0


def is_wayland() -> bool:
    """DISPLAY is set there too, but keys sent through Xwayland never reach native windows."""
    return sys.platform == "linux" and bool(
        os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    )


class KeySender(Protocol):
    """For one thread at a time. `Keyboard` keeps track of what is down."""

    def codes(self, key: str) -> list[Any]:
        """What to press for a key's name or a character, after any modifier that it needs."""

    def send(self, code: Any, down: bool) -> None: ...

    def type(self, character: str) -> None:
        """Enter this very character, whatever the layout and Caps Lock."""

    def close(self) -> None: ...


class KeyListener(Protocol):
    def close(self) -> None: ...


class Mouse(Protocol):
    """For any thread. A button is "left", "right" or "middle"."""

    @property
    def position(self) -> tuple[int, int]:
        """In pixels of the whole desktop. Assign to it to move the pointer.

        Wayland never tells where the pointer is, so there this is the place last assigned.
        """

    @position.setter
    def position(self, place: tuple[int, int]) -> None: ...

    def press(self, button: str) -> None: ...

    def release(self, button: str) -> None: ...

    def click(self, button: str, count: int = 1) -> None: ...

    def scroll(self, across: int, upward: int) -> None: ...
