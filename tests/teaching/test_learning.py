"""Rehearsals and corrections change what fires."""

import numpy as np
import pytest

from kinegest.profile import Profile
from kinegest.skeleton import Body
from kinegest.synthetic import Script, gesture_take, still_take
from kinegest.teaching.corrections import that_was, that_was_nothing
from kinegest.teaching.rehearsal import Rehearsal, false_alarms

WIPE = [(0.3, 0.05), (0.0, 0.09), (-0.22, -0.03)]


@pytest.fixture
def profile(tmp_path):
    with Profile(tmp_path / "profile", write=True) as profile:
        profile.add_takes("swipe", [gesture_take("swipe_left", seed=seed) for seed in range(3)])
        yield profile


def fired(profile, script):
    return [hit.label for hit in profile.train().spot(script.stand(1).take())]


def test_a_rehearsal_counts_only_time_in_view_and_never_runs_backwards():
    rehearsal, body = Rehearsal(2.0), Body(still_take(0.1).points[0])
    for time in np.arange(0, 1.05, 0.1):
        rehearsal.step(time, body)
    for time in np.arange(1.1, 9, 0.1):
        rehearsal.step(time, None)
    assert rehearsal.remaining_s == pytest.approx(1.0)
    for time in np.arange(0, 5, 0.1):
        rehearsal.step(time, body)
    gaps = np.diff(rehearsal.take().clock)
    assert rehearsal.over and len(gaps) < 24
    assert (gaps > 0).all() and (gaps > 0.5).sum() == 1


def test_what_fires_in_a_rehearsal_is_shown_and_then_fires_no_more(profile):
    rehearsal = Rehearsal()
    for frame in Script().stand(1).fidget().path(WIPE).stand(1).take().frames():
        rehearsal.step(frame.time, frame.bodies[0])
    (stretch,) = false_alarms(profile.snapshot(), rehearsal.take())["swipe"]
    assert 0.2 < np.ptp(stretch.clock) < 2
    profile.add_negative(rehearsal.take())
    assert false_alarms(profile.snapshot(), rehearsal.take()) == {}
    assert fired(profile, Script(seed=1).stand(1).gesture("swipe_left")) == ["swipe"]


def test_that_was_nothing_stops_it_from_firing(profile):
    script = Script().stand(1).path(WIPE).stand(1)
    (stretch,) = false_alarms(profile.snapshot(), script.take())["swipe"]
    that_was_nothing(profile, stretch)
    assert fired(profile, script) == []
    assert fired(profile, Script(seed=1).stand(1).gesture("swipe_left")) == ["swipe"]


def test_that_was_a_gesture_makes_it_fire(profile):
    script = Script().stand(1).gesture("swipe_up")
    assert fired(profile, script) == []
    that_was(profile, "swipe", script.take().between(*script.strokes[0]))
    assert fired(profile, script) == ["swipe"]
