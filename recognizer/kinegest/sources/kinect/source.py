"""The Kinect as a source: one model of it, or whichever is plugged in."""

import dataclasses
import itertools
import sys
import time
from collections.abc import Sequence
from typing import Self

from kinegest.errors import SourceError
from kinegest.skeleton import Frame
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.kinect import statuses
from kinegest.sources.kinect.azure import AzureKinect
from kinegest.sources.kinect.azure_settings import AzureSettings
from kinegest.sources.kinect.clock import BREAK_S
from kinegest.sources.kinect.connection import STALL_S, Connection
from kinegest.sources.kinect.model import Model, SensorFault
from kinegest.sources.kinect.v1 import KinectV1
from kinegest.sources.kinect.v2 import KinectV2


def every_model() -> list[Model]:
    """Those that can work on this system, in the order in which they are tried."""
    if sys.platform == "win32":
        return [KinectV2(), KinectV1(), AzureKinect()]
    # With no Azure Kinect, the v2 explains what to do instead.
    return [AzureKinect() if _is_installed(AzureKinect()) else KinectV2()]


def runtime_installed() -> bool:
    """Whether the runtime of any Kinect is on this machine. No sensor is touched."""
    return any(map(_is_installed, every_model()))


def _is_installed(model: Model) -> bool:
    try:
        return bool(model.runtime())
    except (SensorFault, SourceError):
        return False


class KinectSource:
    """Bodies from the first of `models` that sends any, in the v2's joints and axes.

    A missing runtime or sensor shows in `status` and is retried for as long as `read` is called.
    While the sensor in use is away, another may take its place. Where no model can ever work,
    `read` raises `SourceError`.
    """

    live = True
    watch_s = 20.0
    """A Kinect v2 that restarts by itself does so about every 16 s."""

    def __init__(self, models: Sequence[Model] = ()) -> None:
        self.status: SourceStatus = statuses.STARTING
        self._connections = [Connection(model) for model in models or every_model()]
        self._in_use = self._in_question = self._connections[0]
        self._shift_s = 0.0
        self._latest: tuple[float, float] | None = None
        """The last frame's time, and when it came."""

    @classmethod
    def parse(cls, detail: str = "") -> Self:
        """The source for what follows `kinect:`."""
        name, _, settings = detail.partition(":")
        match name.strip().lower(), settings.strip().lower():
            case "", "":
                return cls()
            case "v1", "" | "seated" as posture:
                return cls([KinectV1(seated=bool(posture))])
            case "v2", "":
                return cls([KinectV2()])
            case "azure", _:
                return cls([AzureKinect(AzureSettings.parse(settings))])
        raise SourceError(
            f"{detail!r} is not a Kinect. Use kinect, kinect:v1, kinect:v1:seated, kinect:v2 or "
            "kinect:azure."
        )

    @property
    def dropped(self) -> int:
        return sum(connection.dropped for connection in self._connections)

    def watch_hands(self, body_ids: Sequence[int]) -> None:
        """Give hand states for the first two of these people, however far away they stand."""
        self._in_use.wanted_hands = tuple(body_ids)

    def read(self, timeout_s: float) -> Frame | None:
        streaming = self._in_use.status == statuses.STREAMING
        candidates = [self._in_use] if streaming else self._connections
        tried = []
        for connection in candidates:
            if (frame := connection.read(timeout_s / len(candidates))) is not None:
                self.status, self._in_question = statuses.STREAMING, connection
                return self._on_one_clock(connection, frame)
            tried.append(connection)
            if connection.status == statuses.STARTING:
                break  # So that the order decides between two sensors, and not their speed.
        self._in_question = max(tried, key=self._relevance)
        self.status = self._in_question.status
        if self.status.state is SourceState.NO_RUNTIME and len(candidates) > 1:
            self.status = statuses.NO_RUNTIME
        return None

    def close(self) -> None:
        for connection in self._connections:
            connection.close()

    def runtimes(self) -> dict[str, str]:
        versions: dict[str, str] = {}
        for connection in self._connections:
            try:
                versions |= connection.model.runtime()
            except SensorFault as fault:
                if len(self._connections) == 1:
                    raise SourceError(str(fault)) from None
        if not versions:
            raise SourceError(statuses.NO_RUNTIME.advice)
        return versions

    @property
    def title(self) -> str:
        return self._in_question.model.title

    @property
    def log(self) -> Sequence[bytes]:
        """What the maker's libraries printed before the last fault."""
        return self._in_question.log

    @property
    def speed_advice(self) -> str:
        return self._in_use.model.too_slow

    def fault_in(self, frames: Sequence[Frame]) -> str:
        """A break, other than the stall that may follow the start, is taken for a restart."""
        times = [frame.time for frame in frames if frame.time > STALL_S]
        breaks = any(after - before >= BREAK_S for before, after in itertools.pairwise(times))
        return self._in_use.model.breaks_off if breaks or self.status == statuses.UNPLUGGED else ""

    def _relevance(self, connection: Connection) -> tuple[int, bool]:
        """A sensor that is there says more than one that is looked for, or one that is not."""
        status = connection.status
        if status == statuses.UNPLUGGED:
            rank = 2
        else:
            ranks = {SourceState.NO_RUNTIME: 0, SourceState.NO_SENSOR: 1, SourceState.WAITING: 3}
            rank = ranks.get(status.state, 4)
        return rank, connection is self._in_use

    def _on_one_clock(self, connection: Connection, frame: Frame) -> Frame:
        """Each sensor has its own clock, and a change of sensor must show as a break."""
        now = time.monotonic()
        if connection is not self._in_use and self._latest is not None:
            latest_s, came_at = self._latest
            self._shift_s = latest_s + max(now - came_at, BREAK_S) - frame.time
        self._in_use, self._latest = connection, (frame.time + self._shift_s, now)
        for other in self._connections:
            if other is not connection:
                other.stand_by()
        return dataclasses.replace(frame, time=self._latest[0])
