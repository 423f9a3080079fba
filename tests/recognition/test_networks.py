"""The shipped networks, and the generator that they were trained on."""

from pathlib import Path

import numpy as np
import pytest

import stretches
from kinegest.recognition.body_ready import outputs_of
from kinegest.recognition.network.body_view import views_of
from kinegest.recognition.network.causal import CausalNetwork, weights_in
from kinegest.recognition.network.embedding import Embedder, embed
from kinegest.recognition.preprocessing.track import Track, track_of
from kinegest.storage.places import WEIGHTS
from kinegest.synthetic import Script
from people.actor import Random
from people.episodes import day

READY = CausalNetwork.named("ready", weights_in(WEIGHTS))
SAVED = weights_in(Path(__file__).with_name("trained_outputs.npz"))


def test_the_ready_network_gives_the_outputs_that_training_saved():
    inputs, expected = (SAVED[f"ready_{key}"].swapaxes(0, 1) for key in ("inputs", "outputs"))
    assert expected.std(axis=0).mean() > 0.1
    np.testing.assert_allclose(READY.outputs_for(inputs.copy()), expected, atol=2e-3)


def test_the_embedding_is_the_one_that_training_saved():
    found = [embed(Embedder.of(weights_in(WEIGHTS)), each) for each in SAVED["embedding_inputs"]]
    assert found[0] @ found[1] < 0.99
    np.testing.assert_allclose(found, SAVED["embedding_outputs"], atol=5e-3)


def test_the_weights_are_small_and_plain_numbers():
    assert WEIGHTS.stat().st_size < 2_000_000
    with np.load(WEIGHTS, allow_pickle=False) as arrays:
        assert {array.dtype.kind for array in arrays.values()} == {"f", "i"}


@pytest.mark.parametrize("fps", [10, 30, 60])
def test_a_stream_is_seen_frame_by_frame_as_training_sees_it_whole(fps):
    take, track = Script(fps=fps).gesture("wave").take(), Track()
    for frame in take.frames():
        track.push(frame.time, frame.bodies[0].points)
        outputs_of(track).catch_up()
    expected = READY.outputs_for(views_of(track_of(take)))[:40]
    np.testing.assert_allclose(outputs_of(track).ring[:40], expected, atol=1e-4)


@pytest.mark.parametrize(
    "make",
    [lambda seed: day(Random(seed), 16)[0].filled, lambda seed: stretches.showings(seed, 1).poses],
)
def test_the_generator_gives_the_same_people_for_a_seed(make):
    assert np.array_equal(make(3), make(3), equal_nan=True)
    assert not np.array_equal(make(3), make(4), equal_nan=True)


def test_the_ready_gestures_of_synthetic_people_that_training_never_saw(starters):
    right = made = fired = 0
    for number in range(80):
        take, marks = day(Random(99, number), 16)
        found = [(each.label, each.time) for each in starters.spot(take)]
        made, fired = made + sum(bool(m.name) and m.due < 16 for m in marks), fired + len(found)
        right += sum(
            any(label == m.name and m.began < time < m.until + 0.3 for m in marks)
            for label, time in found
        )
    assert right > 0.8 * made > 80 and right > 0.9 * fired
