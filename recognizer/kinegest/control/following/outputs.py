"""Where a value can go. To add an output, subclass `Output` and list it in `follow.OUTPUTS`."""

import math
import struct
import threading
import time
from typing import Annotated, Any, Literal

from msgspec import Meta

from kinegest.control.actions.base import Action, Trigger
from kinegest.control.actions.chords import Chord, parse_keys, show_chord
from kinegest.control.actions.keyboard import TAP_S, keyboard
from kinegest.control.actions.midi import Midi, MidiChannel, MidiPort
from kinegest.control.actions.mouse import Scroll, shared_mouse
from kinegest.control.actions.osc import osc_packet, parse_target, resolve, send_packet
from kinegest.settings import SettingError

EVERY_PLAYER = "{player}"
"""In an OSC address, this sends each person's value under their own number."""

_STEP_AT = 0.7
"""A value takes a step once it has gone this share of one. Above a half, so noise takes none."""
_OPPOSITE_KEYS = (
    ("volume_up", "volume_down"),
    ("up", "down"),
    ("right", "left"),
    ("page_up", "page_down"),
    ("next_track", "previous_track"),
    ("+", "-"),
)
_OPPOSITE_KEY = dict(_OPPOSITE_KEYS) | {second: first for first, second in _OPPOSITE_KEYS}
_OSC_FLOAT = struct.Struct(">f")
_NEVER = threading.Event()
_TRIGGER = Trigger("", 1.0, math.inf)

Steps = Annotated[
    int,
    Meta(ge=1, le=200, title="Steps", description="How many, from lowest to highest."),
]


class Channel:
    """An open output. One thread at a time calls it, and no call may take long."""

    def send(self, value: Any) -> None:
        """Pass on the latest value, or raise `ActionError`."""
        raise NotImplementedError

    def catch_up(self) -> bool:
        """Go on with what `send` could not do at once. True while more is left."""
        return False

    def stop(self) -> None:
        """The value has ended: release what is held, and start afresh with the next."""


class Output(Action, frozen=True):
    """Its fields are settings, as an action's are. Every output needs review after an import."""

    def open(self, player: int) -> Channel:
        """This may take a while, or raise `ActionError`."""
        raise NotImplementedError

    def phase(self, value: Any) -> object:
        """A state such as a button's. A value that changes it is never skipped for a newer one."""
        return None


def _within(ends: tuple[float, float], value: float) -> float:
    return ends[0] + value * (ends[1] - ends[0])


class OscValue(Output, frozen=True):
    title = "Send OSC"

    osc: Annotated[
        str, Meta(title="Send to", description="Host, port and address: 127.0.0.1:9000/x")
    ]
    range: Annotated[
        tuple[Annotated[float, Meta(ge=-1e9, le=1e9)], Annotated[float, Meta(ge=-1e9, le=1e9)]],
        Meta(title="Range", description="Sent at the lowest and at the highest."),
    ] = (0.0, 1.0)

    def __post_init__(self) -> None:
        parse_target(self.osc)

    @property
    def summary(self) -> str:
        return f"OSC to {self.osc}"

    def open(self, player: int) -> Channel:
        return _OscChannel(self, player)


class _OscChannel(Channel):
    def __init__(self, output: OscValue, player: int) -> None:
        host, port, address = parse_target(output.osc)
        self._destination, self._range = resolve(host, port), output.range
        # Only the number at the end changes.
        packet = osc_packet(address.replace(EVERY_PLAYER, str(player)), (0.0,))
        self._head = packet[: -_OSC_FLOAT.size]

    def send(self, value: float) -> None:
        send_packet(self._head + _OSC_FLOAT.pack(_within(self._range, value)), self._destination)


class MidiValue(Output, frozen=True):
    title = "Turn a MIDI controller"

    midi: Annotated[str, Meta(title="Controller", description='Such as "controller 7".')]
    range: Annotated[
        tuple[Annotated[int, Meta(ge=0, le=127)], Annotated[int, Meta(ge=0, le=127)]],
        Meta(title="Range", description="Sent at the lowest and at the highest."),
    ] = (0, 127)
    channel: MidiChannel = 1
    port: MidiPort = ""

    def __post_init__(self) -> None:
        is_note, _ = self.at(0).message()
        if is_note:
            raise SettingError("midi", 'A value cannot play a note. Write it like "controller 7".')

    @property
    def summary(self) -> str:
        return f"MIDI controller {self.at(0).message()[1]}"

    def at(self, number: int) -> Midi:
        return Midi(self.midi, number, self.channel, self.port)

    def prepare(self) -> None:
        self.at(0).prepare()

    def open(self, player: int) -> Channel:
        self.prepare()
        return _MidiChannel(self)


class _MidiChannel(Channel):
    def __init__(self, output: MidiValue) -> None:
        self._output, self._sent = output, -math.inf

    def send(self, value: float) -> None:
        number = _within(self._output.range, value)
        if abs(number - self._sent) >= _STEP_AT:
            self._output.at(round(number)).perform(_TRIGGER)
            self._sent = round(number)

    def stop(self) -> None:
        self._sent = -math.inf


class _SteppingChannel(Channel):
    """Counts the steps that a value has moved since it began."""

    def __init__(self, n_steps: int) -> None:
        self._n_steps = n_steps
        self._level: float | None = None
        self._wanted = 0.0

    def send(self, value: float) -> None:
        self._wanted = value * self._n_steps
        if self._level is None:
            self._level = self._wanted

    def stop(self) -> None:
        self._level = None

    def _take_steps(self, at_most: int) -> int:
        if self._level is None:
            return 0
        gap = self._wanted - self._level
        steps = int(math.copysign(min(int(abs(gap) + 1 - _STEP_AT), at_most), gap))
        self._level += steps
        return steps


class ScrollValue(Output, frozen=True):
    title = "Scroll"

    scroll: Annotated[
        Literal["up", "down", "right", "left"],
        Meta(title="As it rises", description="It scrolls the other way as the value falls."),
    ]
    steps: Steps = 20

    @property
    def summary(self) -> str:
        return f"Scroll {self.scroll} and {_OPPOSITE_KEY[self.scroll]}, {self.steps} steps"

    def prepare(self) -> None:
        shared_mouse()

    def open(self, player: int) -> Channel:
        self.prepare()
        return _ScrollChannel(self)


class _ScrollChannel(_SteppingChannel):
    def __init__(self, output: ScrollValue) -> None:
        super().__init__(output.steps)
        self._direction = output.scroll

    def catch_up(self) -> bool:
        if steps := self._take_steps(self._n_steps):
            Scroll(self._direction, steps).perform(_TRIGGER)
        return False


def _one_chord(name: str, text: str) -> Chord:
    try:
        first, *rest = parse_keys(text)
    except SettingError as error:
        raise SettingError(name, str(error).replace("keys is", f"{name} is")) from error
    if rest:
        raise SettingError(name, f"{name} cannot be a sequence. Give one key or chord.")
    return first


class KeySteps(Output, frozen=True):
    title = "Step a key"

    keys: Annotated[
        str,
        Meta(max_length=500, title="As it rises", description="A key or chord, such as volume_up."),
    ]
    opposite: Annotated[
        str,
        Meta(
            max_length=500,
            title="As it falls",
            description="Volume, track, page and arrow keys know their own opposite.",
        ),
    ] = ""
    steps: Steps = 20

    def __post_init__(self) -> None:
        self.chords()

    def chords(self) -> tuple[Chord, Chord]:
        """For a rise, and for a fall."""
        rising = _one_chord("keys", self.keys)
        if self.opposite:
            return rising, _one_chord("opposite", self.opposite)
        if rising[-1] not in _OPPOSITE_KEY:
            raise SettingError("opposite", "opposite is missing. Name the key for a falling value.")
        return rising, (*rising[:-1], _OPPOSITE_KEY[rising[-1]])

    @property
    def summary(self) -> str:
        return f"{' and '.join(map(show_chord, self.chords()))}, {self.steps} steps"

    def prepare(self) -> None:
        keyboard.open()

    def open(self, player: int) -> Channel:
        self.prepare()
        return _KeyStepsChannel(self)


class _KeyStepsChannel(_SteppingChannel):
    def __init__(self, output: KeySteps) -> None:
        super().__init__(output.steps)
        self._rising, self._falling = output.chords()
        self._press: object = None
        self._pressed_at = -math.inf

    def catch_up(self) -> bool:
        if time.monotonic() - self._pressed_at < TAP_S:
            return True
        self._release()
        if step := self._take_steps(1):
            self._press = keyboard.press(self._rising if step > 0 else self._falling, _NEVER)
            self._pressed_at = time.monotonic()
        return bool(step)

    def stop(self) -> None:
        super().stop()
        self._release()

    def _release(self) -> None:
        if self._press is not None:
            keyboard.release([self._press])
            self._press = None


class HeldKey(Output, frozen=True):
    title = "Hold a key"

    hold: Annotated[
        str,
        Meta(
            max_length=500,
            title="Key",
            description="It is down while a pose is held, or from a value's highest to its lowest.",
        ),
    ]

    def __post_init__(self) -> None:
        _one_chord("hold", self.hold)

    @property
    def summary(self) -> str:
        return f"Hold {show_chord(_one_chord('hold', self.hold))}"

    def prepare(self) -> None:
        keyboard.open()

    def open(self, player: int) -> Channel:
        self.prepare()
        return _HeldKeyChannel(_one_chord("hold", self.hold))

    def phase(self, value: float) -> object:
        return value >= 1, value <= 0


class _HeldKeyChannel(Channel):
    def __init__(self, chord: Chord) -> None:
        self._chord = chord
        self._press: object = None

    def send(self, value: float) -> None:
        if value <= 0:
            self.stop()
        elif value >= 1 and self._press is None:
            self._press = keyboard.press(self._chord, _NEVER)

    def stop(self) -> None:
        if self._press is not None:
            keyboard.release([self._press])
            self._press = None
