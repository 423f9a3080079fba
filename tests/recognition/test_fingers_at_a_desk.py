"""Taught gestures of a hand alone, seen by a poor camera. The hands are synthetic unless said."""

import os
from pathlib import Path

import numpy as np
import pytest

from kinegest import Engine, Gesture, GestureSettings, Take, read_take, train
from kinegest.events import Reason
from kinegest.synthetic.hand import hand_take
from movements import fired
from signs import PLACE, POSE, held, made, slid, swiped, taught, through

GRAB = "open", "fist", "open"
N_TRIALS = 25


@pytest.fixture(scope="module")
def model():
    swipe = Gesture("left", [slid(-0.25, "open", seed=seed) for seed in (1, 2)])
    return train([taught("grab", *GRAB), swipe, Gesture("victory", [held("victory")], POSE)])


def performed(label, fps, seed):
    """Slowly enough to be seen at 3 frames a second. A movement runs from 1.5 s to 2.9 s."""
    shapes = {"grab": GRAB, "left": ["open"] * 3, "victory": ["victory"] * 3}[label]
    keys = through(*shapes, step_s=0.7, start_s=1.5, rest_s=3)
    across = np.array([0, 0, 0.5, 1, 1]) * (-0.25 if label == "left" else 0)
    if label == "left":
        keys[1:4] = [(1.8 + 0.4 * n, "open") for n in range(3)]
    return hand_take(keys, path=PLACE + np.outer(across, [1, 0, 0]), fps=fps, seed=seed)


def with_hands(take, fingers):
    return Take(np.full_like(take.points, np.nan), take.times, fingers)


def near_misses(model, take):
    return [each for step in map(Engine(model).step, take.frames()) for each in step.refusals]


@pytest.mark.parametrize("label", ["grab", "left", "victory"])
def test_one_gesture_is_one_event_at_any_frame_rate(model, label):
    for seed, fps in enumerate(np.geomspace(3, 240, N_TRIALS)):
        assert fired(model, performed(label, fps, seed)) == [label], fps


@pytest.mark.parametrize("label", ["grab", "left", "victory"])
@pytest.mark.parametrize("frames_go_on", [False, True])
def test_one_gesture_is_one_event_through_a_gap(model, label, frames_go_on):
    random = np.random.default_rng(0)
    for seed in range(N_TRIALS):
        take, start_s = performed(label, 30, seed), random.uniform(0.5, 3.5)
        is_lost = (take.clock > start_s) & (take.clock < start_s + random.uniform(0.1, 0.93))
        hidden = np.where(is_lost[:, None, None, None], np.nan, take.fingers)
        events = fired(model, with_hands(take, hidden) if frames_go_on else take[~is_lost])
        was_unseen = label == "grab" and is_lost[np.searchsorted(take.clock, 2.2)]
        assert events == [label] or (was_unseen and not events), seed


@pytest.mark.parametrize("label", ["grab", "left", "victory"])
def test_a_hand_whose_side_is_mistaken_for_a_while_is_the_same_hand(model, label):
    random = np.random.default_rng(0)
    for seed in range(N_TRIALS):
        take, start_s = performed(label, 30, seed), random.uniform(1.5, 3)
        is_wrong = (take.clock > start_s) & (take.clock < start_s + random.uniform(0.1, 1.4))
        fingers = np.where(is_wrong[:, None, None, None], take.fingers[:, ::-1], take.fingers)
        events = model.spot(with_hands(take, fingers))
        assert [(each.label, each.hand) for each in events] == [(label, "right")], seed


def test_a_swipe_that_leaves_the_picture_fires(model):
    take = slid(-0.27, "open", seed=5)
    has_left = (take.clock > 0.98)[:, None, None, None]
    assert fired(model, with_hands(take, np.where(has_left, np.nan, take.fingers))) == ["left"]


def test_a_clear_gesture_is_surer_than_a_doubtful_one(model):
    (clear,), (doubtful,) = (model.spot(slid(way, "open", seed=5)) for way in (-0.25, -0.1))
    assert clear.confidence > 0.85 and doubtful.confidence < clear.confidence - 0.1


@pytest.mark.parametrize(
    ("take", "reason", "words"),
    [
        (slid(-0.05, "open"), Reason.TOO_SMALL, "Too small"),
        (made("open", "fist"), Reason.OVER_THRESHOLD, "stopped short"),
        (made("open", "point", "open"), Reason.OVER_THRESHOLD, "another shape"),
        (made("open", *["fist"] * 8, "open"), Reason.TOO_SLOW, "paused"),
    ],
    ids=["small", "half", "shape", "pause"],
)
def test_a_miss_says_what_was_wrong(model, take, reason, words):
    assert fired(model, take) == []
    assert any(
        told.reason == reason and words in told.explanation for told in near_misses(model, take)
    )


def test_a_gesture_may_pause_as_its_takes_do():
    shapes = "fist", *["open"] * 7, "fist"
    assert fired(train([taught("five", *shapes)]), made(*shapes, seed=5)) == ["five"]


def test_a_hand_that_faces_another_way_does_not_swipe(model):
    take = slid(-0.25, "open")
    wrist = take.fingers[:, :, :1]
    flat = wrist + (take.fingers - wrist)[..., [0, 2, 1]] * [1, 1, -1]
    assert fired(model, with_hands(take, flat)) == []


@pytest.mark.parametrize("way_m", [-0.25, -0.45])
@pytest.mark.parametrize("shape", ["victory", "point", "pinch"])
def test_a_hand_of_another_shape_does_not_swipe_however_far_it_goes(shape, way_m):
    model = train([Gesture("left", [slid(way_m, "open", seed=seed) for seed in (1, 2)])])
    assert [fired(model, slid(way_m, each, seed=5)) for each in ("open", shape)] == [["left"], []]


def test_a_circle_is_not_its_reverse():
    def circle(way, seed):
        angles = np.r_[0, np.linspace(0, 2 * np.pi, 25), 0]
        keys = [(time, "open") for time in (0, *np.linspace(0.6, 1.8, 25), 2.8)]
        round_ = np.column_stack([way * np.sin(angles), np.cos(angles), 0 * angles])
        return hand_take(keys, path=PLACE + 0.08 * round_, seed=seed)

    model = train([Gesture("circle", [circle(1, seed) for seed in (1, 2)])])
    assert [fired(model, circle(way, 3)) for way in (1, -1)] == [["circle"], []]


def test_a_gesture_taught_at_a_desk_and_standing_works_in_both():
    model = train([Gesture("left", [slid(-0.25, "open"), swiped(None, 1), swiped(None, 2)])])
    assert [fired(model, take) for take in (slid(-0.25, "open", seed=5), swiped(None, 3))] == [
        ["left"]
    ] * 2


def test_a_ready_gesture_learns_a_take_made_at_a_desk():
    own = Gesture("wave", [made(*GRAB)], GestureSettings(ready="wave"))
    assert fired(train([own]), made(*GRAB, seed=5)) == ["wave"]


def test_a_real_knock_of_four_centimetres_is_taught_by_one_take():
    paths = sorted(Path(os.environ.get("KINEGEST_DATA", "")).glob("small-knock/*.gz"))
    if not paths:
        pytest.skip("KINEGEST_DATA has no small-knock")
    one, other = map(read_take, paths)
    assert train([Gesture("knock", [one])]).classify(other).label == "knock"
