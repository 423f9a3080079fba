"""The drivers that pynput gives: the mouse, keys on macOS, and hearing keys on Windows."""

import threading
from typing import Any

from pynput import keyboard, mouse

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop import held
from kinegest.control.actions.desktop.base import LISTENER_PATIENCE_S, OnKey

_PYNPUT_NAMES = {
    "play_pause": "media_play_pause",
    "next_track": "media_next",
    "previous_track": "media_previous",
    "volume_up": "media_volume_up",
    "volume_down": "media_volume_down",
    "mute": "media_volume_mute",
}
"""Our other keys have the same names in pynput."""
_OUR_NAMES = {theirs: ours for ours, theirs in _PYNPUT_NAMES.items()}
_MAC_STEPS_A_NOTCH = 4


class PynputMouse:
    def __init__(self) -> None:
        self._controller = mouse.Controller()

    @property
    def position(self) -> tuple[int, int]:
        if (place := self._controller.position) is None:
            raise ActionError(
                "The pointer is out of reach. Unlock the screen, or answer the system's prompt."
            )
        return round(place[0]), round(place[1])

    @position.setter
    def position(self, place: tuple[int, int]) -> None:
        self._controller.position = place

    def press(self, button: str) -> None:
        self._controller.press(mouse.Button[button])
        held.note.of_button(button, True)

    def release(self, button: str) -> None:
        self._controller.release(mouse.Button[button])
        held.note.of_button(button, False)

    def click(self, button: str, count: int = 1) -> None:
        self._controller.click(mouse.Button[button], count)

    def scroll(self, across: int, upward: int) -> None:
        self._controller.scroll(across, upward)


class MacMouse(PynputMouse):
    def scroll(self, across: int, upward: int) -> None:
        # On macOS pynput counts leftwards, and in steps of 10 pixels.
        super().scroll(-across * _MAC_STEPS_A_NOTCH, upward * _MAC_STEPS_A_NOTCH)


class MacKeySender:
    def __init__(self) -> None:
        self._controller = keyboard.Controller()

    def codes(self, key: str) -> list[Any]:
        if len(key) == 1:
            return [keyboard.KeyCode.from_char(key)]
        code = getattr(keyboard.Key, _PYNPUT_NAMES.get(key, key), None)
        if code is None:
            raise ActionError(f"This system has no {key} key. Bind another.")
        return [code]

    def send(self, code: Any, down: bool) -> None:
        self._controller.touch(code, down)

    def type(self, character: str) -> None:
        self._controller.type(character)

    def close(self) -> None:
        """Nothing is kept open."""


class WindowsKeyListener:
    def __init__(self, on_key: OnKey) -> None:
        # pynput stops listening if a callback returns False.
        def tell(key: Any, down: bool) -> None:
            on_key({_name(key)}, down)

        self._listener = keyboard.Listener(
            on_press=lambda key: tell(key, True), on_release=lambda key: tell(key, False)
        )
        self._listener.start()

    def close(self) -> None:
        # On a thread, since a listener that failed to start is waited for without end.
        stopping = threading.Thread(target=self._stop, daemon=True)
        stopping.start()
        stopping.join(LISTENER_PATIENCE_S)

    def _stop(self) -> None:
        self._listener.wait()
        self._listener.stop()
        self._listener.join()


def _name(key: Any) -> str:
    if name := getattr(key, "name", None):
        return _OUR_NAMES.get(name, name).removesuffix("_l").removesuffix("_r")
    # With Ctrl down, Windows reports a letter or digit as a control character or as none.
    if ord("0") <= (getattr(key, "vk", 0) or 0) <= ord("Z"):
        return chr(key.vk).lower()
    return (getattr(key, "char", "") or "").lower()
