"""The sensor's time stamps as seconds that only go forward."""

TICKS_PER_S = 10_000_000
SENSOR_FPS = 30
BREAK_S = 1.0
"""A gap this long is a break in the stream: recognition starts afresh after it."""


class SensorClock:
    """Starts at 0, and counts the frames that the stamps show to be missing in `dropped`."""

    def __init__(self) -> None:
        self.dropped = 0
        self._last_ticks: int | None = None
        self._elapsed_ticks = 0

    def time_of(self, ticks: int, outage_s: float) -> float | None:
        """The time of a frame, or None for one delivered twice.

        `outage_s` is how long the sensor was away before it. A sensor that has been away may
        have stopped or restarted its clock, and the break must still show.
        """
        step = 0 if self._last_ticks is None else ticks - self._last_ticks
        if self._last_ticks is not None:
            if step == 0:
                return None
            if step < 0 or (outage_s and step < BREAK_S * TICKS_PER_S):
                step = round(max(outage_s, BREAK_S) * TICKS_PER_S)
            elif step < BREAK_S * TICKS_PER_S:
                self.dropped += max(0, round(step * SENSOR_FPS / TICKS_PER_S) - 1)
        self._last_ticks = ticks
        self._elapsed_ticks += step
        return self._elapsed_ticks / TICKS_PER_S
