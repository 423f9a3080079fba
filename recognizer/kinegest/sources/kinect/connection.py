"""One model of Kinect, kept open: it reports what is wrong, and carries on when that is mended."""

import math
import time

from kinegest.skeleton import Frame
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.kinect import statuses
from kinegest.sources.kinect.clock import BREAK_S, SensorClock
from kinegest.sources.kinect.floor import Leveller
from kinegest.sources.kinect.model import (
    KinectModel,
    Sensor,
    SensorAbsent,
    SensorBlind,
    SensorFault,
    SensorFrame,
)

STALL_S = 4.0
"""A healthy sensor can fall silent for 2 s soon after it has started."""
SHORT_RUN_S = 30.0
"""A sensor that is lost again this soon after coming back is taken to be restarting."""
RECONNECT_S = 15.0
"""A runtime may pick up a replugged sensor by itself; this is for when it does not."""


class Connection:
    """Gives frames on the sensor's own clock, with its tilt undone."""

    def __init__(self, model: KinectModel) -> None:
        self.model = model
        self.status: SourceStatus = statuses.STARTING
        self.wanted_hands: tuple[int, ...] = ()
        self.log: tuple[bytes, ...] = ()
        self._no_sensor = SourceStatus(SourceState.NO_SENSOR, model.no_sensor)
        self._silent = SourceStatus(SourceState.LOST, model.silent, "silent")
        self._restarting = SourceStatus(SourceState.LOST, model.breaks_off, "restarting")
        self.sensor: Sensor | None = None
        self._clock = SensorClock()
        self._leveller = Leveller()
        self._last_frame_at: float | None = None
        self._back_at = -math.inf
        self._quiet_since = self._retry_at = 0.0
        self._is_starting = True

    @property
    def dropped(self) -> int:
        return self._clock.dropped

    def read(self, timeout_s: float) -> Frame | None:
        if time.monotonic() < self._retry_at:
            time.sleep(timeout_s)
            return None
        try:
            sensor = self.sensor or self._connect()
            reading = sensor.wait(timeout_s)
            frame = None if reading is None else self._frame_of(reading)
            if frame is None:
                self._explain_silence(sensor.is_available())
            else:
                sensor.watch_hands(self.wanted_hands, frame.bodies)
            return frame
        except SensorAbsent:
            self.status = self._no_sensor if self._last_frame_at is None else statuses.UNPLUGGED
            self._quiet_since = time.monotonic()
        except SensorBlind as blindness:
            self.status, self._quiet_since = blindness.status, time.monotonic()
        except SensorFault as fault:
            self.close()
            self.status, self.log = fault.status, tuple(fault.log)
        if self.sensor is None:
            self._retry_at = time.monotonic() + self.model.retry_s
        return None

    def stand_by(self) -> None:
        """Close while another model is in use, and forget this one's fault, which may pass."""
        self.close()
        if self.status.state is not SourceState.NO_RUNTIME:
            self.status = self._no_sensor

    def close(self) -> None:
        sensor, self.sensor = self.sensor, None
        if sensor is not None:
            sensor.close()

    def _connect(self) -> Sensor:
        self.sensor = self.model.connect()
        self._quiet_since, self._is_starting = time.monotonic(), True
        if self.status.state is SourceState.NO_RUNTIME:
            self.status = statuses.STARTING
        return self.sensor

    def _frame_of(self, reading: SensorFrame) -> Frame | None:
        now = time.monotonic()
        outage_s = 0.0
        if self.status != statuses.STREAMING and self._last_frame_at is not None:
            outage_s = now - self._last_frame_at
        seconds = self._clock.time_of(reading.ticks, outage_s)
        if seconds is None:
            return None
        if outage_s:
            self._back_at = now
        self.status, self._is_starting = statuses.STREAMING, False
        self._last_frame_at = self._quiet_since = now
        return Frame(seconds, self._leveller.level(reading.bodies, reading.floor_normal))

    def _explain_silence(self, available: bool | None) -> None:
        """Choose the status while no frame comes, and reconnect if that lasts too long."""
        now = time.monotonic()
        if available and self.status in (self._no_sensor, statuses.UNPLUGGED):
            self.status, self._quiet_since = statuses.STARTING, now
        quiet_s = now - self._quiet_since
        patience_s = STALL_S if self.status == statuses.STREAMING else self.model.start_up_s
        if available is False and self._last_frame_at is not None:
            if quiet_s > BREAK_S:
                restarts = now - self._back_at < SHORT_RUN_S
                self.status = self._restarting if restarts else statuses.UNPLUGGED
        elif self.status == self._restarting and now - self._back_at < SHORT_RUN_S:
            pass  # It is on its way up again, and the advice should stay long enough to be read.
        elif quiet_s > patience_s:
            self.status = self._no_sensor if available is False else self._silent
        elif quiet_s > STALL_S and self.status == statuses.STARTING and available is False:
            self.status = statuses.SLOW_START
        if quiet_s > max(RECONNECT_S, self.model.start_up_s * self._is_starting):
            self.close()
