"""What a column's numbers measure: the units that a file names, clock times, and likely units."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from dateutil import parser

from kinegest.limits import MAX_TYPICAL_REACH_M
from kinegest.skeleton import DEFAULT_FPS, Floats
from kinegest.storage.formats.text import parse_number

ARBITRARY, CLOCK, CONFIDENCE = "arbitrary", "clock", "confidence"
LENGTH_UNITS = {"m": 1, "cm": 100, "mm": 1000, ARBITRARY: 1}
"""How many of each make a metre."""
TIME_UNITS = {"s": 1, "ms": 1000, "us": 10**6, "ticks": 10**7, "ns": 10**9}
UNIT_NAMES = {
    "m": "metres", "cm": "centimetres", "mm": "millimetres", "s": "seconds", "ms": "milliseconds",
    "us": "microseconds", "ticks": "ticks", "ns": "nanoseconds", ARBITRARY: ARBITRARY,
}  # fmt: skip
UNIT_WORDS = {word: unit for unit, name in UNIT_NAMES.items() for word in (unit, name)} | {
    "meters": "m", "millimeters": "mm", "sec": "s", "secs": "s", "millis": "ms", "msec": "ms",
    "μs": "us", "usec": "us", "micros": "us",
}  # fmt: skip
MAX_TYPICAL_STEP_S = 1.0
MIN_TYPICAL_STEP_S = 0.0005

# The clock, its fraction of a second, and AM or PM. A date and a time zone may stand around them.
_CLOCK = re.compile(r"(?<![\d:])(\d\d?(?::\d\d?){1,2})(?:[.,:](\d+))?(\s*[ap]\.?m)?", re.I | re.A)


def reach_of(points: Floats) -> Floats:
    """The largest coordinate of each point, of shape (..., 3), without its sign."""
    # NumPy's `max` is several times slower along so short an axis.
    x, y, z = np.moveaxis(np.abs(points), -1, 0)
    return np.maximum(np.maximum(x, y), z)


def fits_metres(points: Floats) -> bool:
    """Whether most tracked joints, of shape (..., 3), are within a sensor's reach."""
    return is_within_reach(reach_of(points))


def is_within_reach(reach: Floats) -> bool:
    """The same, for what `reach_of` gave."""
    tracked = np.count_nonzero(np.isfinite(reach) & (reach > 0))
    return bool(2 * np.count_nonzero((reach > 0) & (reach < MAX_TYPICAL_REACH_M)) >= tracked)


def fits_seconds(times: Floats) -> bool:
    """Whether most frames follow one another as quickly as a sensor's."""
    steps = np.diff(times)
    return bool(2 * np.count_nonzero(steps >= MAX_TYPICAL_STEP_S) <= np.count_nonzero(steps))


def is_clock_time(cell: str) -> bool:
    return not math.isnan(clock_seconds([cell])[0])


def clock_seconds(cells: Sequence[str]) -> Floats:
    """Seconds since the first of some clock times, or NaN where a cell is none.

    Dates are not read, so the order of day and month cannot matter. Midnight shows in the clock.
    """
    whole, fractions, turn_s = np.full(len(cells), np.nan), np.zeros(len(cells)), 86400
    for row, cell in enumerate(cells):
        if match := _CLOCK.search(cell[:100]):
            clock, fraction, half = match.groups("")
            if clock.count(":") == 1:
                clock, turn_s = f"0:{clock}", 3600
            whole[row], fractions[row] = _seconds_of_day(clock + half), float(f"0.{fraction}")
    whole = np.unwrap(whole - whole[:1], period=turn_s)
    return np.round(whole + fractions - fractions[:1], 9)


@lru_cache(maxsize=16)
def _seconds_of_day(clock: str) -> float:
    try:
        time = parser.parse(clock)
    except ValueError:
        return math.nan
    return 3600 * time.hour + 60 * time.minute + time.second


def rising_step(cells: Sequence[str]) -> float:
    """The usual step of cells that rise as times do; 0 for others, such as a count of frames."""
    on_a_clock = any(map(is_clock_time, cells[:1]))
    try:
        values = clock_seconds(cells) if on_a_clock else np.array(list(map(parse_number, cells)))
    except ValueError:
        return 0
    step = typical_step(values)
    rises = np.isfinite(values).all() and (values[1:] >= values[:-1]).all() and 0 < step < math.inf
    return step if rises and (on_a_clock or step != 1) else 0


def typical_step(times: Floats) -> float:
    """The median step forward, or NaN if there is none."""
    with np.errstate(over="ignore", invalid="ignore"):
        steps = np.diff(times)
        return float(np.median(steps[steps > 0])) if (steps > 0).any() else np.nan


def likely_unit(step: float) -> str:
    """The unit in which this step between two frames is nearest to a sensor's."""
    return min(TIME_UNITS, key=lambda unit: abs(np.log(step / TIME_UNITS[unit] * DEFAULT_FPS)))
