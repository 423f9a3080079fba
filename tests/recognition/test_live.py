"""At once, once, and never by accident."""

import numpy as np
import pytest

from kinegest import Engine, Gesture, Joint, Take, read_take, train
from kinegest.events import Reason
from kinegest.lab.evaluation.prompts import read_prompts
from kinegest.storage.formats import read_recording
from kinegest.storage.places import DEMO_PROMPTS, DEMO_SESSION
from kinegest.synthetic import GESTURES, Script, gesture_take, path_take, still_take
from movements import (
    LEFT_HAND,
    LEGS,
    backwards,
    fired,
    gesture,
    joined,
    moved,
    only,
    refusals,
    without,
)

SHOWN = ["swipe_left", "circle_clockwise", "push", "wave", "swipe_down"]
CORNER = [(-0.25, 0.25), (-0.25, -0.2), (0.2, -0.2)]
CUP = [*CORNER, (0.2, 0.25)]


def session(names=SHOWN, hand="right", **options):
    script = Script(seed=7, **options).stand(1)
    for name in names:
        script.gesture(name, hand=hand).stand(0.8)
    return script


def raised_and_swiped():
    """From rest to the end of a swipe to the left."""
    script = Script(seed=9).stand(1).gesture("swipe_left", lower=False)
    return script.take().between(0, script.strokes[0][1] + 0.2)


def test_each_gesture_of_the_demo_fires_once(starters):
    found = fired(starters, read_recording(DEMO_SESSION).take())
    assert found == [prompt.label for prompt in read_prompts(DEMO_PROMPTS)]


def test_a_gesture_fires_at_once(starters):
    script = session()
    detections = starters.spot(script.take())
    delays = [each.time - end for each, (_, end) in zip(detections, script.strokes, strict=True)]
    assert max(delays) < 0.35
    assert all(0.5 < each.confidence <= 1 for each in detections)


def test_nothing_depends_on_later_frames(starters):
    stream = session().take()
    detections = starters.spot(stream)
    assert starters.spot(stream.between(0, detections[2].time)) == detections[:3]
    assert starters.spot(stream.between(0, detections[2].time - 0.01)) == detections[:2]


@pytest.mark.parametrize("classifier", ["cnc", "svm"])
def test_one_gesture_with_one_take_is_enough(classifier):
    model = train([gesture("circle_clockwise", n_takes=1)], classifier=classifier)
    assert fired(model, session().take()) == ["circle_clockwise"]


@pytest.mark.parametrize(
    "change",
    [{"pitch": 20}, {"pitch": -20}, {"yaw": 50}, {"scale": 0.7}, {"speed": 0.6}, {"speed": 1.5}],
    ids=str,
)
def test_a_tilted_sensor_or_another_person(starters, change):
    assert fired(starters, moved(session().take(), **change)) == SHOWN


def test_seated_with_the_legs_untracked(starters):
    script = Script(seed=3).stand(1).sit_down().stand(3)
    for name in ("swipe_left", "circle_clockwise", "wave"):
        script.gesture(name).stand(1)
    assert fired(starters, without(script.take(), LEGS)) == [p.label for p in script.prompts]


def test_legs_that_come_and_go_do_not_interrupt_a_gesture(starters):
    stream = session().take()
    points = stream.points.copy()
    points[np.ix_(stream.clock % 1.7 < 1.3, LEGS)] = np.nan
    assert fired(starters, Take(points, stream.times)) == SHOWN


def test_hands_without_shoulders_serve_one_hand_gestures(starters):
    stream = only(session().take(), [Joint.HEAD, Joint.HAND_LEFT, Joint.HAND_RIGHT])
    assert fired(starters, stream) == SHOWN


def test_gestures_whose_joints_are_missing_are_switched_off_with_one_warning():
    engine = Engine(train([gesture("push", hand="left"), gesture("wave")]))
    steps = [engine.step(frame) for frame in without(session().take(), LEFT_HAND).frames()]
    assert [each.label for step in steps for each in step.detections] == ["wave"]
    [warning] = [warning for step in steps for warning in step.warnings]
    assert "push" in warning and "wave" not in warning


@pytest.mark.parametrize("pause_s", [0.0, 0.3, 0.5])
def test_the_way_back_is_not_the_opposite_swipe(starters, pause_s):
    swipe = raised_and_swiped()[:-4]
    stream = joined(joined(swipe, pause_s=pause_s), backwards(swipe)[4:28], pause_s=0)
    # With no pause at all and the same speed, the first stroke may as well be a wind-up.
    allowed = [["swipe_left"], ["swipe_right"]] if pause_s == 0 else [["swipe_left"]]
    assert fired(starters, joined(stream)) in allowed
    taught = train([gesture("swipe_left"), gesture("swipe_right")])
    assert fired(taught, joined(stream)) == ["swipe_left"]


def test_two_swipes_in_a_row_are_two_events(starters):
    swipe = gesture_take("swipe_left", seed=9)
    stream = joined(joined(raised_and_swiped(), backwards(swipe), swipe, pause_s=0))
    assert fired(starters, stream) == ["swipe_left", "swipe_left"]


def test_the_opposite_swipe_fires_after_a_pause(starters):
    swipe = gesture_take("swipe_left", seed=9)
    assert fired(starters, joined(raised_and_swiped(), backwards(swipe))) == [
        "swipe_left",
        "swipe_right",
    ]


def test_a_gesture_waits_only_while_a_longer_one_still_matches():
    both = train([gesture("corner", CORNER), gesture("cup", CUP)])
    assert fired(both, joined(path_take(CUP, seed=9))) == ["cup"]
    corner = joined(path_take(CORNER, seed=9))
    [waited], [alone] = both.spot(corner), train([gesture("corner", CORNER)]).spot(corner)
    assert waited.label == "corner"
    assert alone.time < waited.time < waited.end + 0.35


def test_a_two_handed_push_is_not_a_one_handed_one():
    model = train([gesture("push")])
    assert fired(model, joined(gesture_take("push", seed=9))) == ["push"]
    assert fired(model, joined(gesture_take("push", hand="both", seed=9))) == []


def test_standing_still_for_ten_minutes_with_jitter_in_the_legs(starters):
    points = still_take(600, seed=1).points.copy()
    points[:, LEGS] += np.random.default_rng(0).normal(0, 0.04, points[:, LEGS].shape)
    assert fired(starters, Take(points)) == []


@pytest.mark.parametrize("seed", range(3))
def test_walking_in_fidgeting_and_sitting_down_fire_nothing(starters, seed):
    script = Script(seed=seed, place=(1.5, 4.0)).walk_to(0, 2.2).stand(1).fidget().fidget()
    script.walk_to(-1, 2.5).sit_down().stand(1).stand_up().stand(1)
    assert fired(starters, script.take()) == []


def test_raising_and_lowering_the_hand_are_not_swipes(starters):
    stream = session(["swipe_up", "swipe_down"]).take()
    assert fired(starters, stream) == ["swipe_up", "swipe_down"]


def test_a_taught_swipe_up_is_not_any_hand_that_is_raised():
    model = train([gesture("swipe_up")])
    assert fired(model, session(["swipe_up"]).take()) == ["swipe_up"]
    for seed, height in enumerate(np.linspace(0.1, 0.45, 12)):
        reach = Script(seed=seed).stand(1).path([(0, height, -0.35), (0.03, 0.3, -0.36)])
        assert fired(model, reach.stand(1).take()) == []


def test_a_gap_in_the_frames_fires_nothing(starters):
    swipe = joined(raised_and_swiped())
    middle = len(swipe) - 45
    times = swipe.clock + 2.0 * (np.arange(len(swipe)) >= middle)
    assert fired(starters, swipe) == ["swipe_left"]
    assert fired(starters, Take(swipe.points, times)) == []


@pytest.mark.parametrize("name", ["swipe_left", "swipe_up", "push"])
def test_a_tracking_jump_fires_nothing(starters, name):
    for seed in range(10):
        swipe = gesture_take(name, seed=seed)
        assert fired(starters, joined(swipe[:1], swipe[-1:], swipe[:1])) == []


def test_one_frame_jumps_and_repeated_frames_do_no_harm(starters):
    stream = session().take()
    points = stream.points.copy()
    points[5::23, Joint.HAND_LEFT] += 0.5
    points[9::31, Joint.HAND_RIGHT] -= 0.5
    twice = np.repeat(np.arange(len(stream)), 2)
    assert fired(starters, Take(points[twice], stream.clock[twice])) == SHOWN


def test_long_stillness_around_a_take_is_trimmed():
    short = gesture_take("swipe_left", seed=1)[4:26]
    waits = still_take(11, seed=2).points
    jitter = (waits - waits.mean(axis=0))[:319]
    long = Take(np.concatenate([short.points[0] + jitter, short.points, short.points[-1] + jitter]))
    assert (len(short), len(long)) == (22, 660)
    [from_short], [from_long] = (
        train([Gesture("swipe_left", [take])]).spot(session().take()) for take in (short, long)
    )
    assert from_long.time == pytest.approx(from_short.time, abs=0.1)
    assert from_long.confidence == pytest.approx(from_short.confidence, abs=0.1)


@pytest.mark.parametrize("name", GESTURES)
def test_either_hand(name):
    stream = joined(gesture_take(name, hand="left", seed=9))
    assert fired(train([gesture(name, either_hand=True)]), stream) == [name]
    assert fired(train([gesture(name)]), stream) == []


@pytest.mark.parametrize("degrees", [45, 100, 180, 290])
def test_start_anywhere(degrees):
    angles = np.radians(degrees + np.linspace(0, 360, 81))
    circle = path_take(0.23 * np.c_[np.sin(angles), np.cos(angles)], seed=9)
    names = ("circle_clockwise", "circle_counterclockwise")
    model = train([gesture(name, start_anywhere=True) for name in names])
    assert fired(model, joined(circle)) == ["circle_clockwise"]
    assert model.classify(circle).label == "circle_clockwise"


def test_a_closed_figure_otherwise_begins_where_it_was_taught():
    angles = np.radians(np.linspace(180, 540, 81))
    circle = path_take(0.23 * np.c_[np.sin(angles), np.cos(angles)], seed=9)
    assert train([gesture("circle_clockwise")]).classify(circle).label is None


def test_sensitivity_overall_and_for_one_gesture():
    small = joined(gesture_take("swipe_left", size=0.35, seed=9))
    assert fired(train([gesture("swipe_left")]), small) == []
    assert fired(train([gesture("swipe_left")], sensitivity=2), small) == ["swipe_left"]
    assert fired(train([gesture("swipe_left", sensitivity=2)]), small) == ["swipe_left"]
    assert fired(train([gesture("swipe_left"), gesture("push", sensitivity=2)]), small) == []


def test_adding_an_unlike_gesture_changes_nothing_for_the_old_one():
    stream = session().take()
    before = train([gesture("swipe_left")]).spot(stream)
    after = train([gesture("swipe_left"), gesture("push")]).spot(stream)
    [old], [new] = before, [each for each in after if each.label == "swipe_left"]
    assert (new.time, new.confidence) == pytest.approx((old.time, old.confidence), abs=0.04)


@pytest.mark.parametrize(
    ("take", "reason", "words"),
    [
        (gesture_take("swipe_left", size=0.35, seed=9), Reason.TOO_SMALL, "% of the usual size"),
        (gesture_take("swipe_left", speed=0.15, seed=9), Reason.TOO_SLOW, "% of the usual speed"),
        (
            path_take([(0.3, 0.4), (0, -0.25), (-0.3, 0.05)], seed=9),
            Reason.OVER_THRESHOLD,
            "Not close enough",
        ),
    ],
)
def test_a_refused_candidate_keeps_its_reason(take, reason, words):
    model = train([gesture("swipe_left")])
    assert fired(model, joined(take)) == []
    [refusal] = refusals(model, joined(take))
    assert (refusal.label, refusal.reason) == ("swipe_left", reason)
    assert words in refusal.explanation and refusal.confidence < 0.5


def test_the_loser_of_two_matches_is_nearer_to_another():
    model = train([gesture("corner", CORNER), gesture("cup", CUP)])
    [refusal] = refusals(model, joined(path_take(CUP, seed=9)))
    assert (refusal.label, refusal.reason) == ("corner", Reason.NEARER_TO_ANOTHER)
    assert "cup" in refusal.explanation


def test_raising_the_hand_for_a_gesture_is_no_near_miss_of_another(starters):
    told = refusals(starters, read_recording(DEMO_SESSION).take())
    assert {refusal.reason for refusal in told} <= {Reason.NEARER_TO_ANOTHER}


def test_the_starter_gestures_keep_quiet_while_people_talk(starters, real_data):
    stories = [read_take(path) for path in sorted((real_data / "stories").glob("*.csv"))]
    minutes = sum(np.ptp(story.clock) for story in stories) / 60
    assert sum(len(starters.spot(story)) for story in stories) <= minutes / 2
