"""When the networks may rest, and whether the camera sees anything, judged from a thumbnail."""

import math

import numpy as np
from numpy.typing import NDArray

from kinegest.skeleton import Floats
from kinegest.sources.base import SourceState, SourceStatus

Thumbnail = NDArray[np.int16]
"""A picture's brightness from 0 to 255, in cells so large that the camera's noise averages out."""

GLANCE_EVERY_S = 0.2
"""How often a picture is decoded while nobody is in view."""
SEARCH_EVERY_S = 0.39
"""How often the networks then run while something moves. It is the time that waking may take."""
STILL_SEARCH_EVERY_S = 4.0
"""The same while nothing moves."""
AWAKE_AFTER_PERSON_S = 2.0
"""How long every picture is searched after someone was seen."""
AWAKE_AFTER_CHANGE_S = 1.0
"""The same after a movement, which may be a hand that comes in too fast to be found at once."""
REST_AFTER_FALSE_ALARM_S = 20.0
"""After a movement that was nobody, such as a pet, others do not wake it for this long."""
RESTLESS_S = 1.0
"""A cell that has changed for this long with nobody there, as at a curtain, counts as still."""
RESTLESS_MEMORY_S = 10.0
"""How slowly that is forgotten. Longer may overlook someone who comes in at the same place."""

CHANGED_LEVELS = 10
"""A cell that differs by more has changed. Less takes the camera's noise for movement."""
CHANGED_CELLS = 3
"""A picture has changed if this many cells have. More overlooks someone far away."""
COVERED_SPREAD = 3.0
"""A picture whose cells differ by less than this shows nothing."""
DARK_LEVEL = 35
"""A picture with hardly a brighter cell than this is too dark."""
BLIND_AFTER_S = 2.0
"""How long that must last before the user is told. Cameras start with dark pictures."""

COVERED = SourceStatus(
    SourceState.NO_PICTURE,
    "The camera seems to be covered. Open its shutter, or switch on a light.",
    "camera-covered",
)
TOO_DARK = SourceStatus(
    SourceState.NO_PICTURE,
    "It is too dark for the camera. Switch on a light in front of you.",
    "camera-dark",
)


class Attention:
    """Decides for each picture whether it is decoded, and whether it is searched."""

    def __init__(self) -> None:
        self._searched: Thumbnail | None = None
        self._glanced_at = self._searched_at = self._awake_until = -math.inf
        self._resting_until = -math.inf
        self._blind_since: float | None = None
        self.changed = np.zeros((0, 0), np.bool_)
        self._has_changed = True
        self._restless_s: Floats | float = 0.0
        self.fault: SourceStatus | None = None

    def wants_picture(self, time: float) -> bool:
        return time <= self._awake_until or time - self._glanced_at >= GLANCE_EVERY_S

    def glance(self, time: float, thumbnail: Thumbnail) -> None:
        """Set `changed`, the cells that differ since the last search, and `fault`."""
        step_s, self._glanced_at = min(time - self._glanced_at, GLANCE_EVERY_S), time
        earlier = thumbnail if self._searched is None else self._searched
        self.changed = np.abs(thumbnail - earlier) > CHANGED_LEVELS
        n_new = np.count_nonzero(self.changed & (self._restless_s < RESTLESS_S))
        self._has_changed = self._searched is None or n_new >= CHANGED_CELLS
        self._restless_s *= math.exp(-step_s / RESTLESS_MEMORY_S)
        self._restless_s += step_s * self.changed
        fault = None if time <= self._awake_until else _blindness(thumbnail)
        if fault is None or self._blind_since is None:
            self._blind_since = time if fault else None
        is_lasting = self._blind_since is not None and time - self._blind_since >= BLIND_AFTER_S
        self.fault = fault if is_lasting else None

    def wants_search(self, time: float) -> bool:
        if self._has_changed and time >= self._resting_until:
            self._awake_until = max(self._awake_until, time + AWAKE_AFTER_CHANGE_S)
            self._resting_until = time + REST_AFTER_FALSE_ALARM_S
        every_s = SEARCH_EVERY_S if self._has_changed else STILL_SEARCH_EVERY_S
        return time <= self._awake_until or time - self._searched_at >= every_s

    def note_search(self, time: float, thumbnail: Thumbnail, found_someone: bool) -> None:
        self._searched, self._searched_at = thumbnail, time
        if found_someone:
            self._awake_until = self._resting_until = time + AWAKE_AFTER_PERSON_S
            self.fault, self._restless_s = None, 0.0


def _blindness(thumbnail: Thumbnail) -> SourceStatus | None:
    if thumbnail.std() < COVERED_SPREAD:
        return COVERED
    return TOO_DARK if np.percentile(thumbnail, 98) < DARK_LEVEL else None
