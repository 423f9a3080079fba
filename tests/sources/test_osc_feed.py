import numpy as np
import pytest

from kinegest import Gesture, read_take, read_takes, train
from kinegest.recognition.starter import ready_movements
from kinegest.sources.osc_feed import OscFeed
from kinegest.synthetic import Script
from senders import DIALECTS, clumped, fired, inputs, received, said
from storage.samples import body_messages, person

MADE = ["push", "circle_clockwise", "swipe_left"]


@pytest.fixture(scope="module")
def model():
    """Without the swipes that a lone hand makes by rising and falling, at their very threshold."""
    vertical = ("swipe_up", "swipe_down")
    return train([each for each in ready_movements() if each.name not in vertical])


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("fps", [15, 30, 60])
def test_clumps_fire_what_an_even_feed_does(model, dialect, fps):
    script = Script(seed=7, fps=fps).stand(1.5)
    for movement in MADE:
        script.gesture(movement).stand(1)
    take = script.take()
    sent = said(take, dialect)
    even = fired(model, received(sent, take.clock))
    assert set(even) >= set(MADE)
    for clump_s, seed in (0.1, None), (0.3, None), (0.3, 1):
        assert fired(model, received(sent, clumped(take.clock, clump_s, seed))) == even


def test_clumps_of_a_real_session_fire_what_an_even_feed_does(real_data):
    folder = real_data / "jk2017" / "U100"
    model = train([Gesture(*each) for each in read_takes(folder / "takes").items()])
    take = read_take(folder / "session.csv")[:2400]
    sent = said(take, "a skeleton")
    even = fired(model, received(sent, take.clock))
    assert len(even) > 5
    assert fired(model, received(sent, clumped(take.clock, 0.3))) == even


def test_two_people_stay_in_every_frame_through_clumps():
    sent = [[*body_messages(person(1)), *body_messages(person(2, x=1))]] * 90
    frames = received(sent, clumped(np.arange(90) / 30, 0.3), then_s=0)
    assert [len(frame.bodies) for frame in frames[1:]] == [2] * 89


def up_to_the_end_of_a_swipe(model):
    """A take that stops at the last frame on which nothing has fired yet."""
    take = Script(seed=7).stand(1).gesture("swipe_left").take()
    (detection,) = model.spot(take)
    return take.between(0, detection.time - 0.01)


@pytest.mark.parametrize(
    ("dialect", "labels"), [("a skeleton", ["swipe_left"]), ("KinectV2-OSC", [])]
)
def test_silence_ends_a_stroke_of_inputs_but_loses_a_sensor(model, dialect, labels):
    take = up_to_the_end_of_a_swipe(model)
    sent = said(take, dialect)
    assert fired(model, received(sent, take.clock, then_s=0.33)) == []
    assert fired(model, received(sent, take.clock, then_s=0.5)) == labels


def test_the_end_of_a_file_fires_nothing(model):
    assert fired(model, up_to_the_end_of_a_swipe(model).frames()) == []


def stroke(feed):
    for index in range(10):
        feed.push(inputs([index, 0]), index / 30)


def test_a_patchs_start_ends_a_stroke_after_a_pause_shorter_than_a_clump():
    feed = OscFeed()
    stroke(feed)
    assert feed.control("startRunning", 0.31) == []
    still = feed.control("startRunning", 0.5)
    assert {frame.bodies[0].points[11, 0] for frame in still} == {9}
    (first,) = feed.push(inputs([500, 0]), 0.52)
    assert first.time - still[-1].time > 0.5


def test_the_end_of_an_example_is_not_held_so_that_it_cannot_fire():
    feed = OscFeed()
    stroke(feed)
    feed.control("stopDtwRecording", 0.31)
    assert [frame.bodies for frame in feed.wait(1)] == [()]
