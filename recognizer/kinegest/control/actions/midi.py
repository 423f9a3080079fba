"""Send a MIDI note or controller value. It needs the `midi` extra."""

import re
import sys
from contextlib import suppress
from functools import cache
from typing import Annotated, Any

from msgspec import Meta

from kinegest.control.actions.base import Action, ActionError, Trigger
from kinegest.settings import SettingError, quoted, suggestion

NOTE_S = 0.1
_WINDOWS_SYNTHESIZER = "Microsoft GS Wavetable"
"""Always the first port there. It sounds notes, but passes nothing on to any program."""
_LINUX_THROUGH = "Midi Through"
"""Always the first port there. Nothing listens to it unless the user has connected something."""
OWN_PORT = "Kinegest"
"""The virtual port that other programs see. Windows has no such ports."""
_NO_PORT = "There is no MIDI port. Plug in a device, or add one with loopMIDI."
_MESSAGE = re.compile(r"\s*(note|controller|cc)\s*([0-9]{1,3})\s*", re.IGNORECASE)

MidiChannel = Annotated[int, Meta(ge=1, le=16, title="Channel", description="From 1 to 16.")]
MidiPort = Annotated[
    str, Meta(title="Port", description="Part of its name. By default, the first device.")
]


class Midi(Action, frozen=True):
    title = "Send a MIDI message"
    lane = "MIDI"

    midi: Annotated[str, Meta(title="Message", description='Such as "note 60" or "controller 7".')]
    value: Annotated[
        int,
        Meta(ge=0, le=127, title="Value", description="A note's velocity or a controller's value."),
    ] = 127
    channel: MidiChannel = 1
    port: MidiPort = ""

    def __post_init__(self) -> None:
        self.message()

    @property
    def summary(self) -> str:
        is_note, number = self.message()
        return f"MIDI note {number}" if is_note else f"MIDI controller {number} to {self.value}"

    @property
    def needs_review(self) -> bool:
        return False

    def prepare(self) -> None:
        self._port()

    def perform(self, trigger: Trigger) -> None:
        port = self._port()
        from mido import Message

        is_note, number = self.message()
        channel = self.channel - 1
        try:
            if is_note:
                port.send(Message("note_on", channel=channel, note=number, velocity=self.value))
                trigger.cancelled.wait(NOTE_S)
                port.send(Message("note_off", channel=channel, note=number))
            else:
                port.send(
                    Message("control_change", channel=channel, control=number, value=self.value)
                )
        except Exception as error:
            close_ports()
            raise ActionError(f"The MIDI port failed ({error}). Plug it in again.") from error

    def _port(self) -> Any:
        is_note, _ = self.message()
        port = _open_port(self.port)
        if not (self.port or is_note) and _WINDOWS_SYNTHESIZER in getattr(port, "name", ""):
            _open_port.cache_clear()
            raise ActionError(_NO_PORT)
        return port

    def message(self) -> tuple[bool, int]:
        """Whether it is a note, and its number."""
        parts = _MESSAGE.fullmatch(self.midi)
        if parts is None or int(parts[2]) > 127:
            raise SettingError(
                "midi",
                f'{quoted(self.midi)} is not a MIDI message. Write "note N" or "controller N", '
                "with N from 0 to 127.",
            )
        return parts[1].lower() == "note", int(parts[2])


_ports: dict[str, Any] = {}
"""By their real names, since Windows refuses to open one device twice."""


def close_ports() -> None:
    _open_port.cache_clear()
    while _ports:
        with suppress(Exception):  # A port that has failed may fail to close too.
            _ports.popitem()[1].close()


@cache
def _open_port(wanted: str) -> Any:
    try:
        import mido

        name = _choose(wanted, mido.get_output_names())
        if name not in _ports:
            _ports[name] = mido.open_output(name, virtual=name == OWN_PORT and _has_own_port())
        return _ports[name]
    except ImportError as error:
        raise ActionError(
            "MIDI needs an extra. In Kinegest's folder, start it with: uv run --extra midi kinegest"
        ) from error
    except (OSError, SystemError, RuntimeError) as error:
        raise ActionError(f"MIDI cannot be opened ({error}). Check its driver.") from error


def _has_own_port() -> bool:
    return sys.platform != "win32"


def _choose(wanted: str, listed: list[str]) -> str:
    """The first that matches: of the devices, then our own port, then the system's."""
    systems = [name for name in listed if _WINDOWS_SYNTHESIZER in name or _LINUX_THROUGH in name]
    devices = [name for name in listed if name not in systems]
    names = devices + [OWN_PORT] * _has_own_port() + systems
    for name in names:
        if wanted.casefold() in name.casefold():
            return name
    if not names:
        raise ActionError(_NO_PORT)
    raise ActionError(f"No MIDI port is named {quoted(wanted)}. {suggestion(wanted, names)}")
