"""Training the ready network for a body: generated days, and real people who command nothing."""

from pathlib import Path

import numpy as np
import torch

import networks
from kinegest.gesture import READY_NAMES
from kinegest.recognition.network.body_view import N_FEATURES, VIEWS_A_SECOND, views_of
from kinegest.recognition.network.causal import CausalNetwork, weights_in
from kinegest.recognition.preprocessing.track import track_of
from kinegest.recognition.ready import N_OUTPUTS
from networks import IGNORED, Days
from people import episodes
from people.actor import Random
from people.commands import Mark

START = Path(__file__).with_name("ready_start.npz")
"""The weights that training goes on from. `README.md` says where they come from, and why."""
RECIPE = networks.Recipe(episodes=20_000, steps=3000, rate=1.2e-3)
FROM_SCRATCH = networks.Recipe(episodes=90_000, steps=36_000)
CHANNELS = 64
DILATIONS = (1, 2, 4, 8, 16, 3, 1)

_DAY_S = 16
_CAPTURED_SHARE = 0.06
"""The share of real episodes. With more, the network learns that what looks real is no gesture."""
_IDLE_SIDE_SHARE = 0.05
"""The share of generated episodes that are seen from the hand which commands nothing."""
_TIMES = np.arange(_DAY_S * VIEWS_A_SECOND) / VIEWS_A_SECOND


def _day(random: Random, captures: episodes.Captures | None) -> tuple[np.ndarray, ...]:
    made: list[Mark] = []
    side, times = 1, _TIMES
    if captures and random.chance(_CAPTURED_SHARE):
        take = captures.retold(random, _DAY_S, 1.0)
    else:
        take, made = episodes.day(random, _DAY_S)
        side = int(not random.chance(_IDLE_SIDE_SHARE))
    labels, marks, under_way = np.zeros((3, len(times)), np.int8)
    for mark in made * side:
        labels[(times >= mark.earliest) & (times < mark.until + 0.3)] = IGNORED
    ages, shares = np.zeros((2, len(times)), np.float16)
    whole = [mark for mark in made * side if mark.name and mark.due < _DAY_S]
    for place, mark in enumerate(whole[:7], 1):
        code = 1 + READY_NAMES.index(mark.name)
        begun = (times >= mark.began) & (times < mark.due)
        marks[begun & (times >= mark.earliest)], under_way[begun] = 16 * place + code, code
        ages[begun] = times[begun] - mark.began
        shares[begun] = np.minimum(0.75 * ages[begun] / (mark.earliest - mark.began), 1)
        labels[(times >= mark.due - 0.1) & (times < mark.until)] = code
    views = views_of(track_of(take))[:, side].take(np.arange(len(times)), axis=0, mode="clip")
    return views.astype(np.float16), labels, marks, under_way, ages, shares


def days(seed: int, count: int, captures: episodes.Captures | None) -> Days:
    rows = [_day(Random(seed, 0, number), captures) for number in range(count)]
    return Days(*map(np.stack, zip(*rows, strict=True)))


def trained(
    captures: episodes.Captures | None, seed: int, afresh: bool = False
) -> dict[str, np.ndarray]:
    """The weights, and as `check_*` what PyTorch makes of two episodes, for a test."""
    torch.manual_seed(seed)
    network = networks.Causal(N_FEATURES, CHANNELS, DILATIONS, N_OUTPUTS)
    recipe = FROM_SCRATCH if afresh else RECIPE
    if not afresh:
        network.load(CausalNetwork.named("ready", weights_in(START)))
    networks.fitted(network, recipe, networks.ready_loss(days(seed, recipe.episodes, captures)))
    return finished(network, seed, afresh)


def finished(network: networks.Causal, seed: int, afresh: bool) -> dict[str, np.ndarray]:
    """Halfway back to the start, it has the new ways of swiping and has lost few of the old."""
    arrays, features = network.arrays("ready"), days(seed + 1, 2, None).features[:, :80]
    if not afresh:
        start = weights_in(START)
        arrays = {
            name: (own / 2 + start[name] / 2).round().astype(own.dtype)
            for name, own in arrays.items()
        }
        network.load(CausalNetwork.named("ready", arrays))
    outputs = network(torch.from_numpy(features).float()).numpy()
    return arrays | {"check_ready_inputs": features, "check_ready_outputs": outputs}
