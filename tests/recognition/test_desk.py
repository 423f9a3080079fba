"""The ready gestures of a hand alone. The hands here are not those that the networks learned."""

from dataclasses import replace

import msgspec
import numpy as np
import pytest

from kinegest.gesture import READY_NAMES, SIGN_NAMES
from kinegest.recognition.decider import Decider
from kinegest.recognition.desk.gestures import DeskGestures
from kinegest.recognition.starter import ready_movements, ready_signs
from kinegest.rig import BODY_WITH_FINGERS
from kinegest.skeleton import Body, Joint, Take
from kinegest.synthetic.desk import SHOWN_S, desk_take
from kinegest.synthetic.hand import SHAPES

READY = DeskGestures([*ready_movements(), *ready_signs()])


def bodies(take):
    for time, points, fingers in zip(take.clock.tolist(), take.points, take.fingers, strict=True):
        yield time, Body(points, fingers=fingers, rig=take.rig)


def events(take, gestures=READY):
    proposer = gestures.proposer()
    decider = Decider(proposer.under_way)
    found = [decider.step(time, proposer.step(time, body)) for time, body in bodies(take)]
    return [event for each in found for event in each.detections]


def labels(take, gestures=READY):
    return [event.label for event in events(take, gestures)]


def alone(fingers, fps=30):
    return Take(np.full((len(fingers), 25, 3), np.nan), np.arange(len(fingers)) / fps, fingers)


def held(fingers, seconds):
    return np.repeat(fingers[None], round(30 * seconds), axis=0)


def standing(take):
    points = take.points.copy()
    points[:, [Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT]] = [[-0.18, 0, 1], [0.18, 0, 1]]
    return Take(points, take.times, take.fingers, BODY_WITH_FINGERS)


@pytest.mark.parametrize("name", [*READY_NAMES, *SIGN_NAMES])
def test_each_fires_once_with_either_hand_at_any_rate(name):
    for hand, fps in (("right", 30), ("left", 30), ("right", 10), ("left", 60)):
        fired = events(desk_take(name, hand=hand, fps=fps))
        assert [(event.label, event.hand) for event in fired] == [(name, hand)]


@pytest.mark.parametrize("name", ["swipe_left", "wave", "victory", "open_palm"])
def test_a_cut_take_matches_its_own_gesture_alone(name):
    scores = READY.scores(desk_take(name))
    assert [label for label, score in scores.items() if score < 1] == [name]


@pytest.mark.parametrize("seed", range(8))
def test_one_hold_is_one_event_through_gaps_and_a_mistaken_side(seed):
    random, name = np.random.default_rng(seed), SIGN_NAMES[seed]
    fingers = held(desk_take(name).fingers[0], 10)
    fingers += random.normal(0, 0.001, fingers.shape)
    for start in range(70, 280, 50):
        spell = slice(start, start + random.integers(3, 25))
        fingers[spell] = np.nan if random.random() < 0.5 else fingers[spell, ::-1]
    assert labels(alone(fingers)) == [name]


def test_a_sign_fires_again_after_the_hand_has_relaxed():
    sign = desk_take("victory").fingers
    relaxed = sign[0].copy()
    relaxed[1] = sign[0, 1, 0] + SHAPES["relaxed"]
    assert labels(alone(np.concatenate([sign, held(relaxed, 1), sign]))) == ["victory"] * 2


def test_a_sign_needs_a_hand_that_is_held_still():
    sign = desk_take("thumbs_up")
    assert labels(sign[:15]) == []
    assert labels(alone(sign.fingers + np.outer(sign.clock, [0.15, 0, 0])[:, None, None])) == []


def test_a_palm_that_is_shown_before_and_after_a_swipe_is_no_sign():
    swipe = desk_take("swipe_right").fingers
    fingers = np.concatenate([held(swipe[0], 0.7), swipe, held(swipe[-1], 3)])
    assert labels(alone(fingers)) == ["swipe_right"]


def test_a_swipe_outlasts_blur_and_a_mistaken_side():
    fingers = desk_take("swipe_left").fingers.copy()
    fingers[27:31] = np.nan
    fingers[31:] = fingers[31:, ::-1]
    assert labels(alone(fingers)) == ["swipe_left"]


def test_the_way_back_from_a_swipe_fires_nothing():
    fingers = desk_take("swipe_left").fingers[:44]
    assert labels(alone(np.concatenate([fingers, fingers[::-1]]))) == ["swipe_left"]


def test_a_fist_on_the_path_of_a_swipe_fires_nothing():
    fingers = desk_take("swipe_right").fingers
    assert labels(alone(fingers[:, :, :1] + SHAPES["fist"])) == []


def test_an_open_hand_is_noticed_once_it_is_still_and_until_it_is_gone():
    def noticed(take):
        proposer = READY.proposer()
        return [(proposer.step(time, body), proposer.noticed)[1] for time, body in bodies(take)]

    swipe = desk_take("swipe_right").fingers
    flags = noticed(alone(np.concatenate([swipe, held(swipe[0] * np.nan, 0.6)])))
    assert not any(flags[:5])
    assert all(flags[round(30 * SHOWN_S) - 5 : len(swipe)])
    assert not flags[-1]
    assert not any(noticed(desk_take("fist")))
    assert not any(noticed(standing(desk_take("open_palm"))))


def test_a_whole_body_makes_signs_and_leaves_movements_to_its_own_network():
    assert labels(standing(desk_take("ok"))) == ["ok"]
    assert labels(standing(desk_take("swipe_left"))) == []


def test_a_sign_keeps_to_its_own_name_and_hand():
    [sign] = [each for each in ready_signs() if each.name == "rock"]
    settings = msgspec.structs.replace(sign.settings, limbs=("left_arm",))
    gestures = DeskGestures([replace(sign, name="encore", settings=settings)])
    assert labels(desk_take("rock", hand="left"), gestures) == ["encore"]
    assert labels(desk_take("rock", hand="right"), gestures) == []
    assert labels(desk_take("victory", hand="left"), gestures) == []


@pytest.mark.parametrize("name", ["open_palm", "fist"])
def test_a_sign_that_both_hands_make_is_none(name):
    left, right = (desk_take(name, hand=hand) for hand in ("left", "right"))
    both = np.stack([left.fingers[:, 0], right.fingers[:, 1]], axis=1)
    assert labels(right) == [name]
    assert labels(alone(both)) == []
