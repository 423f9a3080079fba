"""The ready gestures of a body: its network, run along a track."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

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
from kinegest.recognition.ready import BEGUN, N_OUTPUTS, ReadyGestures, ReadyReader, fill_chances
from kinegest.skeleton import Body, Floats, Take
from kinegest.storage.places import WEIGHTS

SURE_CHANCE = 0.8
"""How sure the network must be of a gesture. Lower finds more, and takes talk for one."""
_VIEWS_AFTER = 3
"""The network may answer this many views after a stretch ends."""
_KEPT = 128
"""The outputs of so many views are kept, to explain a near miss."""


class ReadyOutputs:
    """The network's outputs for a track's latest views. `outputs_of` gives a track's own."""

    def __init__(self, track: Track) -> None:
        self.ring, self._n_views = (
            np.zeros((_KEPT, 2, N_OUTPUTS), np.float32),
            np.zeros(1, np.int64),
        )
        network = _network()
        memory = (network.fresh_history(), fresh_usual(), self._n_views, self.ring)
        self.catch_up = bound(_catch_up, network, *memory, track.raw, track.bearings, track.state)
        """Run the network on the track's new ticks. Returns the number of views so far."""

    def chances(self, first: int, last: int) -> Singles:
        """That some ticks hold each ready gesture, or that it is about to be whole as they end."""
        return _chances(self.ring, first // TICKS_A_VIEW, last // TICKS_A_VIEW, self.catch_up())


_outputs: WeakKeyDictionary[Track, ReadyOutputs] = WeakKeyDictionary()


def outputs_of(track: Track) -> ReadyOutputs:
    """The ready gestures and the taught ones share one run of the network."""
    if track not in _outputs:
        _outputs[track] = ReadyOutputs(track)
    return _outputs[track]


def ready_scores(gestures: ReadyGestures, take: Take) -> dict[str, float]:
    """How unlike each ready gesture a cut take is."""
    # The network answers a moment after a stroke, so the take's last pose is held for a while.
    views = views_of(track_of(take.held(0, 0.4)))
    return gestures.scores(_network().outputs_for(views), SURE_CHANCE)


def _network() -> CausalNetwork:
    return CausalNetwork.named("ready", weights_in(WEIGHTS))


class BodyReadyProposer:
    def __init__(self, gestures: ReadyGestures, track: Track) -> None:
        self._track, self._reader = track, ReadyReader(gestures, SURE_CHANCE, self._path_between)
        self._outputs, self._n_views = outputs_of(track), 0

    def step(self, time: float, body: Body) -> Sequence[Candidate]:
        candidates: list[Candidate] = []
        if self._n_views * TICKS_A_VIEW < self._track.n_ticks:
            first, self._n_views = self._n_views, self._outputs.catch_up()
            for view in range(first, self._n_views):
                outputs, tick = self._outputs.ring[view % _KEPT], view * TICKS_A_VIEW
                candidates += self._reader.candidates(outputs, self._track.time_of(tick))
        return candidates

    def under_way(self) -> Sequence[Candidate]:
        # The network's guess flickers, so that of the last few views counts.
        ring, time = self._outputs.ring, self._track.time_of(self._track.n_ticks - 1)
        views = range(max(self._n_views - _VIEWS_AFTER, 0), self._n_views)
        return [each for view in views for each in self._reader.under_way(ring[view % _KEPT], time)]

    def nearest(self, start: float, end: float) -> Candidate | None:
        """The gesture that the network leaned to most in a movement, however little."""
        first = max(self._track.tick_at(start) // TICKS_A_VIEW, self._n_views - _KEPT)
        rows = np.arange(first, self._n_views) % _KEPT
        return self._reader.nearest(self._outputs.ring[rows], start, end)

    def _path_between(self, side: int, start: float, end: float) -> Floats:
        track = self._track
        ticks, at = (
            np.arange(track.tick_at(start), track.tick_at(end) + 1),
            3 * (HAND + RIGHT * side),
        )
        # Unsmoothed, so that a jump shows as one.
        return track.raw[ticks % len(track.raw), at : at + 3]


@compiled
def _catch_up(
    network: CausalNetwork,
    history: Singles,
    usual: Floats,
    n_views: NDArray[np.int64],
    outputs: Singles,
    raw: Floats,
    bearings: Floats,
    states: np.ndarray,
) -> int:
    while n_views[0] * TICKS_A_VIEW < states[0].n_ticks:
        view, features = n_views[0], np.empty((2, N_FEATURES), np.float32)
        look(raw, bearings, view * TICKS_A_VIEW, states[0].anchor, usual, features)
        run_step(network, history, view, features, outputs[view % len(outputs)])
        n_views[0] += 1
    return int(n_views[0])


@compiled
def _chances(outputs: Singles, first: int, last: int, n_views: int) -> Singles:
    best, chances = np.zeros(BEGUN - 1, np.float32), np.empty((2, BEGUN - 1), np.float32)
    newest = min(last + _VIEWS_AFTER, n_views - 1)
    for view in range(max((first + last) // 2, n_views - len(outputs), 0), newest + 2):
        # After the last view come its chances of a gesture being under way.
        fill_chances(outputs[min(view, newest) % len(outputs)], BEGUN * (view > newest), chances)
        for code in range(len(best)):
            best[code] = max(best[code], chances[0, code], chances[1, code])
    return best
