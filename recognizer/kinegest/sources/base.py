"""The one interface of sensors, network feeds and replays."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol, runtime_checkable

from kinegest.skeleton import Frame


class SourceEnded(Exception):
    """A recording has been played to its end."""


class SourceState(StrEnum):
    WAITING = "waiting"
    STREAMING = "streaming"
    NO_RUNTIME = "no runtime"
    NO_SENSOR = "no sensor"
    LOST = "lost"
    NO_PICTURE = "no picture"
    PAUSED = "paused"
    ENDED = "ended"


FAULTS = (SourceState.NO_RUNTIME, SourceState.NO_SENSOR, SourceState.LOST, SourceState.NO_PICTURE)


@dataclass(frozen=True)
class SourceStatus:
    """A source's state, with a sentence on what the user can do about it.

    `code` names the fault for a report, and holds nothing of the user's.
    """

    state: SourceState
    advice: str = ""
    code: str = ""


class Source(Protocol):
    """Skeleton frames in time order, from a device or a recording.

    Making a source is quick and touches no device. One thread then calls `read` and `close`;
    any thread may look at the properties.
    """

    @property
    def live(self) -> bool:
        """Whether frames arrive whether or not they are read. A replay waits instead."""

    @property
    def status(self) -> SourceStatus: ...

    @property
    def dropped(self) -> int:
        """How many frames or packets the source itself has had to discard."""

    def read(self, timeout_s: float) -> Frame | None:
        """Return the next frame, or None on timeout; raise `SourceEnded` at the end.

        A fault that may pass, such as an unplugged sensor, shows in `status` and is retried.
        One that cannot raises `SourceError`.
        """

    def close(self) -> None:
        """Release the device or file. Safe to call twice."""


@runtime_checkable
class SelfChecking(Protocol):
    """A source with checks of its own, which `kinegest doctor` adds to those of every source."""

    @property
    def watch_s(self) -> float:
        """How long frames must come for the sensor to pass."""

    @property
    def title(self) -> str:
        """The sensor that the status speaks of."""

    @property
    def speed_advice(self) -> str:
        """What to do if too few frames come."""

    def runtimes(self) -> dict[str, str]:
        """The maker's libraries and their versions; or `SourceError`, with what to install."""

    def fault_in(self, frames: Sequence[Frame]) -> str:
        """The advice for a fault that shows in the frames watched, if there is one."""
