"""Practising one gesture: a tick or a reason for each try, and learning from those that missed."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from kinegest.errors import KinegestError
from kinegest.events import Refusal
from kinegest.gesture import SIGN_NAMES, Gesture, shown_name
from kinegest.history import History, take_of
from kinegest.profile import Snapshot
from kinegest.session.reports import Sighting
from kinegest.skeleton import PALMS, Floats, Joint, Take
from kinegest.teaching.playback import Movement
from kinegest_app.state.sightings import movement_of

if TYPE_CHECKING:
    from kinegest.teaching.corrections import Remedy

N_TRIES = 3
DIRECTIONS = {
    "swipe_left": (-1, 0, 0),
    "swipe_right": (1, 0, 0),
    "swipe_up": (0, 1, 0),
    "swipe_down": (0, -1, 0),
    "push": (0, 0, -1),
}
LEAST_STROKE_M = 0.1
"""How much further a hand must go along a gesture's direction than across it to be a try at it.
Less answers smaller tries, and takes more fidgeting for one."""
LONGEST_STROKE_S = 1.5
VERDICT_S = 0.9
"""How long recognition has to answer a stroke before that counts as missed."""
WAY_BACK_S = 0.8
"""After a try, the hand has this long to go back unjudged."""
CONTEXT_S = 4.0
"""How much of the stream a missed try keeps, so that it can be played again as it was."""
NOT_RECOGNISED = "That was not recognised. Make it as the figure does."


class Practice:
    """Times are on the stream's clock.

    Attributes
    ----------
    reason : str
        Why the latest try got no tick; empty if it got one.
    misses : deque of Movement
        The latest tries that got none.
    """

    def __init__(self, gesture: Gesture | None, history: History) -> None:
        self.gesture = gesture
        self.n_ticks = 0
        self.reason = ""
        self.misses: deque[Movement] = deque(maxlen=N_TRIES)
        self._history = history
        self._judged_s = self._now_s = self._latest_s()
        self._other: Sighting | None = None

    @property
    def is_done(self) -> bool:
        return self.n_ticks >= N_TRIES

    def tick(self) -> None:
        self.n_ticks, self.reason = min(self.n_ticks + 1, N_TRIES), ""

    def start_afresh(self, reason: str = "") -> None:
        """Forget the misses, and all that was done while they were being learned."""
        self.misses.clear()
        self.reason, self._judged_s = reason, self._latest_s()

    def note_sighting(self, sighting: Sighting) -> None:
        event = sighting.event
        if self.gesture is None or self.is_done:
            return
        is_own = event.label == self.gesture.name
        if is_own and sighting.fired:
            self.tick()
            self._judged_s = event.time + WAY_BACK_S
        elif event.end <= self._judged_s:
            return
        elif is_own and isinstance(event, Refusal):
            self._miss(movement_of(sighting), shown_name(event.explanation))
        # A hand that waits to swipe may well be held up for long enough to be a sign.
        elif sighting.fired and event.label not in SIGN_NAMES:
            self._other, self.reason = sighting, _seen_as(event.label)

    def look_for_misses(self) -> None:
        """Answer a stroke in the right direction that recognition has passed over in silence."""
        before_s, self._now_s = self._now_s, self._latest_s()
        if self._now_s < before_s:
            self._judged_s = self._now_s
        direction = DIRECTIONS.get(self.gesture.settings.ready or "") if self.gesture else None
        if direction is None or self.is_done or self._now_s == before_s:
            return
        seen = take_of(self._history.recent(CONTEXT_S))
        stroke = _best_stroke(seen.between(self._judged_s, self._now_s), np.array(direction))
        if stroke is not None and self._now_s - stroke[1] >= VERDICT_S:
            other = self._other.event if self._other else None
            fired = other.label if other and stroke[0] <= other.time else None
            self._miss(Movement(seen, *stroke, fired), _seen_as(fired) if fired else NOT_RECOGNISED)

    def _miss(self, movement: Movement, reason: str) -> None:
        self.misses.append(movement)
        self.reason, self._judged_s = reason, movement.end + WAY_BACK_S

    def _latest_s(self) -> float:
        return next((each.time for each in self._history.recent(0)), 0.0)


def remedies_for(taught: Snapshot, name: str, misses: Sequence[Movement]) -> list[Remedy]:
    """What makes the missed tries fire their gesture, or `KinegestError` if nothing does. Slow."""
    from kinegest.teaching.corrections import find_remedy

    if name not in [each.name for each in taught.gestures]:
        raise KinegestError(f"“{shown_name(name)}” is gone. Go back, and choose the job again.")
    remedies, faults = [], []
    for miss in misses:
        meant = next(each for each in taught.gestures if each.name == name)
        try:
            remedies.append(find_remedy(taught, miss, meant))
            taught = remedies[-1].applied_to(taught)
        except KinegestError as error:
            faults.append(error)
    if not remedies:
        raise faults[-1]
    return remedies


def _seen_as(label: str) -> str:
    return f"That was seen as “{shown_name(label)}”."


def _best_stroke(take: Take, direction: Floats) -> tuple[float, float] | None:
    """The start and end of the stretch in which a hand goes most plainly in that direction."""
    if len(take) < 2:
        return None
    # Measured from the chest, where there is one, so that leaning and walking are no strokes.
    hands = take.points[:, PALMS] - np.nan_to_num(take.filled[:, [Joint.SPINE_SHOULDER]])
    moves = hands[np.newaxis] - hands[:, np.newaxis]
    along = moves @ direction
    gains = along - np.linalg.norm(moves - along[..., np.newaxis] * direction, axis=-1)
    lasts_s = take.clock[np.newaxis] - take.clock[:, np.newaxis]
    gains[(lasts_s <= 0) | (lasts_s > LONGEST_STROKE_S) | np.isnan(gains).all(axis=-1)] = 0
    first, last, side = np.unravel_index(np.nanargmax(gains), gains.shape)
    ends = take.points[[first, last]]
    # A hand that hangs at either end was only raised or lowered.
    hangs = (ends[:, PALMS[side], 1] < ends[:, Joint.SPINE_BASE, 1]).any()
    if hangs or gains[first, last, side] < LEAST_STROKE_M:
        return None
    return float(take.clock[first]), float(take.clock[last])
