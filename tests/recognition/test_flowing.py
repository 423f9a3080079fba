"""Gestures as people make them: from rest to rest, with and without pauses, again and again."""

import numpy as np
import pytest

from kinegest import Gesture, Joint, Take, train
from kinegest.recognition.preprocessing.phases import stroke_of
from kinegest.recognition.preprocessing.variants import with_other_hand
from kinegest.synthetic import GESTURES, STYLES, Script, gesture_take
from movements import fired, gesture, joined, only, without

UPPER_BODY = [Joint.HEAD, Joint.SPINE_SHOULDER, *map(Joint, range(4, 12))]
HANDS = [joint for joint in Joint if joint.name.startswith(("HAND", "THUMB"))]
WAYS = {
    "flowing": lambda name, seed: Script(seed=seed).gesture(name, flowing=True).take(),
    "pausing": lambda name, seed: Script(seed=seed).gesture(name).take(),
    "stroke alone": lambda name, seed: gesture_take(name, seed=seed),
}


def shown(name, seed=9, **manner):
    return Script(seed=seed).stand(1).gesture(name, **manner).stand(1)


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_however_it_was_taught_it_fires_at_the_end_of_the_stroke_with_or_without_pauses(way):
    names = ["swipe_left", "swipe_right", "circle_clockwise", "wave"]
    model = train([Gesture(name, [way(name, seed) for seed in range(2)]) for name in names])
    for name in names:
        for flowing in (True, False):
            script = shown(name, flowing=flowing)
            [found] = model.spot(script.take())
            assert found.label == name and found.time < script.strokes[0][1] + 0.35
    assert fired(model, Script().stand(1).fidget("drink").fidget("phone").stand(1).take()) == []


@pytest.mark.parametrize("flowing", [True, False])
def test_the_stroke_is_found_between_the_raise_and_the_lowering(flowing):
    script = shown("swipe_left", flowing=flowing)
    stroke = stroke_of(script.take()).points[:, Joint.HAND_RIGHT]
    assert stroke[-1, 0] - stroke[0, 0] < -0.5 and np.ptp(stroke[:, 1]) < 0.2


@pytest.mark.parametrize("swings", [4, 7, 16])
@pytest.mark.parametrize("taught", [None, 4, 9], ids=["starter", "taught short", "taught long"])
def test_one_wave_is_one_event_whatever_its_swings(starters, taught, swings):
    def wave(swings, seed):
        across = 0.12 * np.cos(np.linspace(0, swings * np.pi, 20 * swings + 1))
        path = np.column_stack([0.08 + across, 0.2 - across**2, 0 * across - 0.3])
        return Script(seed=seed).stand(1).path(path, flowing=True).stand(1).take()

    model = train([Gesture("wave", [wave(taught, 0), wave(taught, 1)])]) if taught else starters
    assert fired(model, wave(swings + 1, 9)) == ["wave"]


@pytest.mark.parametrize("name", GESTURES)
def test_nine_in_ten_flowing_starter_gestures_fire_with_either_hand(starters, name):
    manners = [
        {"seed": 500 + n, "style": n % len(STYLES[name]), "hand": ("left", "right")[n % 2]}
        for n in range(20)
    ]
    # A push that grows out of the raise is told from a reach by its hold.
    scripts = [shown(name, flowing=True, lower=name != "push", **manner) for manner in manners]
    found = [fired(starters, script.take()) for script in scripts]
    assert found.count([name]) >= 18, found


@pytest.mark.parametrize("seated", [False, True])
def test_a_hand_going_to_the_mouth_fires_nothing(starters, seated):
    script = Script().sit_down() if seated else Script()
    for name in ["drink", "touch_face", "phone"] * 2:
        script.stand(1.5).fidget(name).stand(1.5).fidget(name, hand="left")
    assert fired(starters, script.stand(1).take()) == []


def test_seated_with_no_hips_the_hand_rising_from_the_lap_is_no_swipe(starters):
    script = Script(seed=2).sit_down().stand(2).gesture("swipe_down").stand(1.5)
    stream = only(script.gesture("circle_clockwise").stand(1).take(), UPPER_BODY)
    assert fired(starters, stream.between(2.5, script.now)) == ["swipe_down", "circle_clockwise"]


def test_a_hand_that_stays_up_and_comes_back_slowly_swipes_again(starters):
    script = Script(seed=4).stand(1)
    for _ in range(3):
        script.gesture("swipe_right", lower=False).stand(1.5)
    assert fired(starters, script.take()) == ["swipe_right"] * 3


@pytest.mark.parametrize("speed", [1, 2])
def test_a_jab_that_is_clear_only_with_its_way_back_does_not_swallow_the_next(speed):
    home, ahead, askew = [-0.05, -0.05, -0.2], [0, 0.05, -0.55], [0.15, 0.05, -0.55]

    def jabs(goals, seed, speed=1):
        path = [home, *(point for goal in goals for point in (goal, home))]
        script = Script(seed=seed).stand(1).path(path, speed=speed).stand(1)
        return script.take().between(*np.add(script.strokes[0], [-0.2, 0.2]))

    model = train([Gesture("jab", [jabs([ahead], seed) for seed in range(2)])])
    assert fired(model, jabs([askew, ahead, ahead], 7, speed)) == ["jab"] * 3


def test_the_other_hand_makes_a_long_wave_as_in_a_mirror():
    take = shown("wave", style=7, flowing=True).take()
    across = take.points[:, Joint.HAND_RIGHT, 0]
    assert np.corrcoef(across, with_other_hand(take).points[:, Joint.HAND_LEFT, 0])[0, 1] < -0.99


def test_a_wind_up_that_was_taken_for_a_swipe_does_not_swallow_the_real_one(starters):
    wind_up, swipe = gesture_take("swipe_left", speed=0.65), gesture_take("swipe_right", speed=1.1)
    assert fired(starters, joined(joined(wind_up, swipe, pause_s=0)))[-1] == "swipe_right"


def test_wrists_serve_where_there_are_no_hands(starters):
    for name in ("swipe_left", "circle_clockwise", "wave"):
        stream = shown(name, flowing=True).take()
        assert fired(starters, without(stream, HANDS)) == [name]
        from_wrists = Gesture(name, [without(take, HANDS) for take in gesture(name).takes])
        assert fired(train([from_wrists, gesture("push")]), stream) == [name]


@pytest.mark.parametrize("joint", [Joint.HAND_RIGHT, Joint.WRIST_RIGHT])
def test_a_gesture_from_one_joint_keeps_working_beside_a_whole_body_one(joint):
    few = Gesture("circle", [only(take, [joint]) for take in gesture("circle_clockwise").takes])
    model, stream = train([few, gesture("push")]), shown("circle_clockwise").take()
    assert fired(model, stream) == fired(model, only(stream, [joint])) == ["circle"]


def test_a_detection_tells_its_hand_size_and_speed():
    model = train([gesture("circle_clockwise", either_hand=True)])
    [usual], [other] = (
        model.spot(shown("circle_clockwise", **manner).take())
        for manner in ({}, {"hand": "left", "size": 0.7, "speed": 1.7})
    )
    assert (usual.hand, other.hand) == ("right", "left")
    assert (usual.size, usual.speed) == pytest.approx((1, 1), abs=0.2)
    assert other.size < 0.85 * usual.size and other.speed / other.size > 1.3 * usual.speed


def test_progress_rises_while_a_gesture_is_made_and_is_absent_at_rest():
    spotter, take = train([gesture("circle_clockwise")]).spotter(), shown("circle_clockwise").take()
    shares = []
    for frame in take.frames():
        spotter.push(frame.time, *frame.bodies)
        shares.append(spotter.progress().get("circle_clockwise"))
    seen = [share for share in shares if share is not None]
    assert shares[0] is shares[-1] is None
    assert min(seen[:5]) < 0.35 and max(seen) > 0.85


def test_a_gesture_with_many_takes_is_spotted_by_some_that_include_the_latest():
    takes = [gesture_take("swipe_left", seed=seed) for seed in range(20)]
    odd_one = gesture_take("circle_clockwise")
    model = train([Gesture("next", [*takes, odd_one])])
    for name in ("swipe_left", "circle_clockwise"):
        assert fired(model, Take(shown(name).take().points)) == ["next"]
