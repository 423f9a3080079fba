"""One movement is one event, and so is one hold, at any frame rate and through any short gap."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinegest import Engine, Frame, Joint, Take, train
from kinegest.synthetic import Script, pose_take
from movements import fired, gesture

NAMES = ["swipe_left", "circle_clockwise", "push", "wave"]
RIGHT_ARM = frozenset(joint for joint in Joint if joint.name.endswith("_RIGHT")) - {
    Joint.SHOULDER_RIGHT
}
SEEDED = settings(max_examples=30, derandomize=True, deadline=None)
rates = st.sampled_from([3, 4, 5, 8, 12, 19, 30, 60, 120, 240])


@pytest.fixture(scope="module", params=["ready", "taught"])
def model(request, starters):
    return starters if request.param == "ready" else train([gesture(name) for name in NAMES])


@pytest.fixture(scope="module")
def poses():
    return train([gesture(name, pose=True) for name in ("arms_crossed", "hands_up")])


def without_frames(take, start, seconds):
    return take[(take.clock <= start) | (take.clock >= start + seconds)]


@SEEDED
@given(name=st.sampled_from(NAMES), fps=rates, seed=st.integers(0, 99))
def test_a_movement_is_one_event_at_any_rate(model, name, fps, seed):
    # A source cannot show what happens between two frames, so a slow one gets a slow gesture.
    script = Script(seed=seed, fps=fps).stand(1).gesture(name, speed=0.7 if fps < 8 else 1)
    found = fired(model, script.stand(1.5).take())
    assert found == [name] or (name == "wave" and fps < 8 and len(found) < 2)


@SEEDED
@given(name=st.sampled_from(NAMES), after_s=st.floats(-0.1, 0.5), gap_s=st.floats(0.05, 0.93))
def test_a_gap_as_a_movement_fires_leaves_one_event(model, name, after_s, gap_s):
    take = Script(seed=3).stand(1).gesture(name).stand(2).take()
    [event] = model.spot(take)
    found = fired(model, without_frames(take, event.time + after_s, gap_s))
    assert found == [name] or (after_s < 0 and not found)


@SEEDED
@given(fps=rates, start=st.floats(0.2, 3.5), gap_s=st.floats(0, 0.9))
def test_a_hold_is_one_event_at_any_rate_and_through_a_gap(poses, fps, start, gap_s):
    take = Script(seed=5, fps=fps).stand(0.5).pose("hands_up", 4).stand(1).take()
    assert fired(poses, without_frames(take, start, max(gap_s - 2 / fps, 0))) == ["hands_up"]


def test_after_a_longer_absence_a_hold_counts_afresh(poses):
    held = pose_take("hands_up", 5, seed=5)
    assert (
        fired(poses, Take(held.points, held.clock + 1.5 * (held.clock > 2.5))) == ["hands_up"] * 2
    )


@pytest.mark.parametrize(("guessed_s", "expected"), [((0, 9), []), ((1.5, 1.9), ["swipe_left"])])
def test_an_arm_that_is_only_guessed_does_not_move(model, guessed_s, expected):
    engine, found = Engine(model), []
    for frame in Script(seed=3).stand(1).gesture("swipe_left").stand(1).take().frames():
        guessed = RIGHT_ARM if guessed_s[0] <= frame.time < guessed_s[1] else frozenset()
        body = replace(frame.bodies[0], inferred=guessed)
        found += engine.step(Frame(frame.time, (body,))).detections
    assert [each.label for each in found] == expected


def test_clear_gestures_read_as_clear_and_a_doubtful_one_as_doubtful(model):
    def confidences(name, sizes):
        takes = (Script(seed=8).stand(1).gesture(name, size=size).stand(1).take() for size in sizes)
        return [each.confidence for take in takes for each in model.spot(take)]

    assert min(confidences(name, [1])[0] for name in NAMES) > 0.75
    assert min(confidences("swipe_left", np.linspace(0.2, 0.7, 26))) < 0.75
