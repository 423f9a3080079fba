"""The Kinect as a source: one model of it, or whichever is plugged in."""

import dataclasses
import itertools
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple

from kinegest.errors import SourceError
from kinegest.skeleton import Frame
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.camera_view import CameraView
from kinegest.sources.kinect import statuses
from kinegest.sources.kinect.azure import AzureKinect
from kinegest.sources.kinect.azure_settings import AzureSettings
from kinegest.sources.kinect.clock import BREAK_S
from kinegest.sources.kinect.connection import STALL_S, Connection
from kinegest.sources.kinect.freenect import FreenectSensor, FreenectV1
from kinegest.sources.kinect.model import KinectModel, SensorFault
from kinegest.sources.kinect.v1 import KinectV1
from kinegest.sources.kinect.v2 import KinectV2
from kinegest.sources.needs import Needs

V1_HERE = KinectV1 if sys.platform == "win32" else FreenectV1


class SupportedKinect(NamedTuple):
    """A model that can work on this system. `missing` says what to install first, if anything."""

    spec: str
    title: str
    missing: str
    field_of_view_deg: tuple[float, float]


def survey() -> list[SupportedKinect]:
    """No sensor is touched."""
    return [
        SupportedKinect(
            model.spec, model.title.partition(" (")[0], _missing(model), model.field_of_view
        )
        for model in _possible_models()
    ]


def runtime_installed() -> bool:
    """Whether the runtime of any Kinect is on this machine. No sensor is touched."""
    return not all(map(_missing, _possible_models()))


def every_model() -> list[KinectModel]:
    """Those that plain `kinect` tries, in order."""
    if sys.platform == "win32":
        return _possible_models()
    # With no runtime at all, the v2's refusal says what can be done instead.
    return [model for model in _possible_models() if not _missing(model)] or [KinectV2()]


def _possible_models() -> list[KinectModel]:
    if sys.platform == "win32":
        return [KinectV2(), KinectV1(), AzureKinect()]
    return [FreenectV1()] if sys.platform == "darwin" else [FreenectV1(), AzureKinect()]


def _missing(model: KinectModel) -> str:
    try:
        model.runtime()
    except (SensorFault, SourceError) as error:
        return str(error)
    return ""


class KinectSource:
    """Bodies from the first of `models` that sends any, in the v2's joints and axes.

    A missing runtime or sensor shows in `status` and is retried for as long as `read` is called.
    While the sensor in use is away, another may take its place. Where no model can ever work,
    `read` raises `SourceError`.
    """

    live = True
    watch_s = 20.0
    """A Kinect v2 that restarts by itself does so about every 16 s."""

    def __init__(self, models: Sequence[KinectModel] = ()) -> None:
        self.status: SourceStatus = statuses.STARTING
        self._connections = [Connection(model) for model in models or every_model()]
        self._in_use = self._connections[0]
        """The connection that gave the last frame."""
        self._reported = self._in_use
        """The connection whose status is shown."""
        self._shift_s = 0.0
        self._latest: tuple[float, float] | None = None
        """The last frame's time, and when it came."""

    @staticmethod
    def parse(detail: str = "") -> "KinectSource":
        """The source for what follows `kinect:`."""
        models = _models_named(detail)
        has_picture = any(isinstance(model, FreenectV1) for model in models)
        return (TrackedKinectSource if has_picture else KinectSource)(models)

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
                self.status, self._reported = statuses.STREAMING, connection
                return self._on_one_clock(connection, frame)
            tried.append(connection)
            if connection.status == statuses.STARTING:
                break  # So that the order decides between two sensors, and not their speed.
        self._reported = max(tried, key=self._relevance)
        self.status = self._reported.status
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
        return self._reported.model.title

    @property
    def log(self) -> Sequence[bytes]:
        """What the maker's libraries printed before the last fault."""
        return self._reported.log

    @property
    def field_of_view(self) -> tuple[float, float]:
        """In degrees across and up."""
        return self._reported.model.field_of_view

    @property
    def speed_advice(self) -> str:
        return self._in_use.model.too_slow

    def fault_in(self, frames: Sequence[Frame]) -> str:
        """A break, other than the stall that may follow the start, is taken for a restart."""
        times = [frame.time for frame in frames if frame.time > STALL_S]
        breaks = any(after - before >= BREAK_S for before, after in itertools.pairwise(times))
        return self._in_use.model.breaks_off if breaks or self.status == statuses.UNPLUGGED else ""

    def _relevance(self, connection: Connection) -> tuple[int, bool]:
        """Whose status to show: a fault first, then a start, an unplugging and an absence."""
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


class TrackedKinectSource(KinectSource):
    """It may use the webcam's tracker, so it has a picture and tracks only what is needed."""

    _needs = Needs()

    def track(self, needs: Needs) -> None:
        self._needs = needs

    def camera_view(self) -> CameraView | None:
        sensor = self._reported.sensor
        return sensor.camera_view() if isinstance(sensor, FreenectSensor) else None

    def read(self, timeout_s: float) -> Frame | None:
        for connection in self._connections:
            if isinstance(connection.sensor, FreenectSensor):
                connection.sensor.track(self._needs)
        return super().read(timeout_s)


def _models_named(detail: str) -> list[KinectModel]:
    name, _, settings = detail.partition(":")
    match name.strip().lower(), settings.strip().lower():
        case "", "":
            return every_model()
        case "v1", "" | "seated" as posture:
            return [V1_HERE(seated=bool(posture))]
        case "v2", "":
            return [KinectV2()]
        case "azure", _:
            return [AzureKinect(AzureSettings.parse(settings))]
    raise SourceError(
        f"{detail!r} is not a Kinect. Use kinect, kinect:v1, kinect:v1:seated, kinect:v2 or "
        "kinect:azure."
    )
