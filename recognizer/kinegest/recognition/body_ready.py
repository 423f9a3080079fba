"""The ready gestures of a body: its network, run along a track."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.candidate import Candidate
from kinegest.recognition.compiled import bound, compiled
from kinegest.recognition.network.body_view import (
    N_FEATURES,
    TICKS_A_VIEW,
    fresh_usual,
    look,
    views_of,
)
from kinegest.recognition.network.causal import CausalNetwork, Singles, run_step, weights_in
from kinegest.recognition.preprocessing.layout import HAND, RIGHT
from kinegest.recognition.preprocessing.track import Track, track_of
from kinegest.recognition.ready import N_OUTPUTS, ReadyGestures, ReadyReader
from kinegest.skeleton import Body, Floats, Take
from kinegest.storage.places import WEIGHTS

SURE_CHANCE = 0.8
"""How sure the network must be of a gesture. Lower finds more, and takes talk for one."""
_KEPT = 128
"""The outputs of so many views are kept, to explain a near miss."""


def ready_scores(gestures: ReadyGestures, take: Take) -> dict[str, float]:
    """How unlike each ready gesture a cut take is."""
    # The network answers a moment after a stroke, so the take's last pose is held for a while.
    held = Take(take.filled[np.r_[: len(take), -1]], np.r_[take.clock, take.clock[-1] + 0.4])
    return gestures.scores(_network().outputs_for(views_of(track_of(held))), SURE_CHANCE)


def _network() -> CausalNetwork:
    return CausalNetwork.named("ready", weights_in(WEIGHTS))


class BodyReadyProposer:
    def __init__(self, gestures: ReadyGestures, track: Track) -> None:
        self._track, self._reader = track, ReadyReader(gestures, SURE_CHANCE, self._path_between)
        self._outputs, self._n_views = np.zeros((_KEPT, 2, N_OUTPUTS), np.float32), 0
        network = _network()
        memory = (network.fresh_history(), fresh_usual(), np.zeros(1, np.int64), self._outputs)
        self._run = bound(_run, network, *memory, track.raw, track.bearings, track.state)

    def step(self, time: float, body: Body) -> Sequence[Candidate]:
        candidates: list[Candidate] = []
        while (tick := self._n_views * TICKS_A_VIEW) < self._track.n_ticks:
            self._run()
            outputs, self._n_views = self._outputs[self._n_views % _KEPT], self._n_views + 1
            candidates += self._reader.candidates(outputs, self._track.time_of(tick))
        return candidates

    def under_way(self) -> Sequence[Candidate]:
        latest = self._outputs[(self._n_views - 1) % _KEPT]
        return self._reader.under_way(latest, self._track.time_of(self._track.n_ticks - 1))

    def nearest(self, start: float, end: float) -> Candidate | None:
        """The gesture that the network leaned to most in a movement, however little."""
        first = max(self._track.tick_at(start) // TICKS_A_VIEW, self._n_views - _KEPT)
        return self._reader.nearest(
            self._outputs[np.arange(first, self._n_views) % _KEPT], start, end
        )

    def _path_between(self, side: int, start: float, end: float) -> Floats:
        track = self._track
        return track.path_of(HAND + RIGHT * side, track.tick_at(start), track.tick_at(end))


@compiled
def _run(
    network: CausalNetwork,
    history: Singles,
    usual: Floats,
    n_views: NDArray[np.int64],
    outputs: Singles,
    raw: Floats,
    bearings: Floats,
    states: np.ndarray,
) -> None:
    view, features = n_views[0], np.empty((2, N_FEATURES), np.float32)
    look(raw, bearings, view * TICKS_A_VIEW, states[0].anchor, usual, features)
    run_step(network, history, view, features, outputs[view % len(outputs)])
    n_views[0] += 1
