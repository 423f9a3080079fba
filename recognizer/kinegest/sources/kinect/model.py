"""What each model of the Kinect provides, so that one source can read them all."""

import ctypes
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from kinegest.skeleton import Body
from kinegest.sources.base import SourceState, SourceStatus


class SensorFault(Exception):
    """The runtime is missing or refused a call. A new connection may work.

    `log` is the last lines that the maker's libraries printed, which may hold paths.
    """

    def __init__(
        self, state: SourceState, advice: str, code: str = "", log: Sequence[bytes] = ()
    ) -> None:
        super().__init__(advice)
        self.log = log
        self.status = SourceStatus(state, advice, code)


class SensorAbsent(Exception):
    """The runtime is certain that no sensor is plugged in. An open `Sensor` keeps looking."""


class SensorBlind(Exception):
    """The sensor runs, but it is covered or in the dark. An open `Sensor` goes on."""

    def __init__(self, status: SourceStatus) -> None:
        super().__init__(status.advice)
        self.status = status


@dataclass(frozen=True)
class SensorFrame:
    """A frame in the v2's joints and axes, with time in 100 ns ticks and the tilt not undone."""

    ticks: int
    floor_normal: tuple[float, float, float]
    bodies: tuple[Body, ...]


class Sensor(Protocol):
    """One connection to a sensor. Use it on one thread."""

    def wait(self, timeout_s: float) -> SensorFrame | None:
        """The next frame, or None if none came."""

    def is_available(self) -> bool | None:
        """Whether a sensor is plugged in and running; None while that is not known."""

    def watch_hands(self, body_ids: Sequence[int], in_view: Sequence[Body]) -> None:
        """Ask for the hand states of these people, where the sensor has to choose."""

    def close(self) -> None: ...


class KinectModel(ABC):
    """A kind of Kinect with the user's settings for it. Making one touches no device."""

    spec: str
    """The name of its source."""
    field_of_view: tuple[float, float]
    """Of the depth camera, in degrees across and up."""
    no_sensor: str
    """This and the next three are what the user is told of each fault, with its cure."""
    silent: str
    breaks_off: str
    too_slow: str
    start_up_s = 10.0
    """How long the first frame may take. Most come within 3 s, but other drivers allow this."""
    retry_s = 1.0

    @property
    @abstractmethod
    def title(self) -> str:
        """With its settings, but no folder: it goes into reports."""

    @abstractmethod
    def runtime(self) -> dict[str, str]:
        """The maker's libraries and their versions.

        Raises `SensorFault` while they are missing, and `SourceError` where they cannot exist.
        """

    @abstractmethod
    def connect(self) -> Sensor:
        """Raises as `runtime` does, and `SensorAbsent`."""


def file_version(library: str) -> str:
    """The version that Windows shows for a library, given by its name or its path."""
    if sys.platform == "win32":
        api = ctypes.WinDLL("version")
        block = ctypes.create_string_buffer(api.GetFileVersionInfoSizeW(library, None) or 1)
        fixed, size = ctypes.POINTER(ctypes.c_uint16)(), ctypes.c_uint()
        if api.GetFileVersionInfoW(library, 0, len(block), block) and api.VerQueryValueW(
            block, "\\", ctypes.byref(fixed), ctypes.byref(size)
        ):
            # The third and fourth DWORD of a VS_FIXEDFILEINFO, high word first.
            return ".".join(str(fixed[word]) for word in (5, 4, 7, 6))
    return library.rpartition(".so.")[2] if ".so." in library else "of unknown version"
