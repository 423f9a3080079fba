"""The ready movements of a hand alone."""

from collections.abc import Sequence

import numpy as np

from kinegest.recognition.candidate import Candidate
from kinegest.recognition.desk.features import (
    HZ,
    N_FEATURES,
    due_tick,
    features_of,
    fresh_memory,
    take_in,
)
from kinegest.recognition.network.causal import CausalNetwork, run_step, weights_in
from kinegest.recognition.ready import N_OUTPUTS, ReadyGestures, ReadyReader
from kinegest.skeleton import Floats
from kinegest.storage.places import HAND_WEIGHTS

SURE_CHANCE = 0.75
"""The chance at which a movement matches. Lower finds more swipes, and fires more in talk."""
SCALE = 0.55
"""How large gestures are at a desk, beside a standing adult's."""

_KEPT = 128
"""Tick number `n` is in row `n % _KEPT` of the places."""


def _network() -> CausalNetwork:
    return CausalNetwork.named("movements", weights_in(HAND_WEIGHTS))


def movement_scores(gestures: ReadyGestures, fingers: Floats, times: Floats) -> dict[str, float]:
    """Each gesture's best score in one unbroken stream."""
    return gestures.scores(_network().outputs_for(features_of(fingers, times)), SURE_CHANCE)


class MovementReader:
    """Follows the hands of one unbroken stream, which begins at `time`."""

    def __init__(self, gestures: ReadyGestures, time: float) -> None:
        self._network, self._memory = _network(), fresh_memory(time)
        self._history = self._network.fresh_history()
        self._reader = ReadyReader(gestures, SURE_CHANCE, self._path_between, SCALE)
        self._features = np.zeros((2, N_FEATURES), np.float32)
        self._outputs = np.zeros((2, N_OUTPUTS), np.float32)
        self._places = np.zeros((_KEPT, 2, 3))
        self._began, self._time, self._n_ticks = time - 1 / HZ, time, 0

    def step(self, time: float, fingers: Floats) -> list[Candidate]:
        take_in(fingers, time, self._memory)
        candidates: list[Candidate] = []
        while due_tick(self._memory, self._features, self._places[self._n_ticks % _KEPT]):
            run_step(self._network, self._history, self._n_ticks, self._features, self._outputs)
            self._time = self._began + self._n_ticks / HZ
            self._n_ticks += 1
            candidates += self._reader.candidates(self._outputs, self._time)
        return candidates

    def under_way(self) -> Sequence[Candidate]:
        return self._reader.under_way(self._outputs, self._time)

    def _path_between(self, side: int, start: float, end: float) -> Floats:
        last = min(max(round((end - self._began) * HZ), 0), self._n_ticks - 1)
        first = max(round((start - self._began) * HZ), self._n_ticks - _KEPT, 0)
        path = self._places[np.arange(min(first, last), last + 1) % _KEPT, side]
        # A hand that was lost in a blur is taken to have crossed the gap evenly.
        ticks = np.arange(len(path))
        is_new = np.diff(path, axis=0, prepend=np.nan).any(axis=1)
        return np.column_stack([np.interp(ticks, ticks[is_new], axis) for axis in path[is_new].T])
