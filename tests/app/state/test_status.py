import pytest

from kinegest.control.bindings.arming import ANSWERING, ArmState
from kinegest.control.bindings.outcome import Outcome, Result
from kinegest.control.bindings.ready_sets import READY_SETS
from kinegest.events import Detection
from kinegest.recognition.engine import Step
from kinegest.session.reports import Sighting
from kinegest.skeleton import Frame, Take
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.needs import Needs
from kinegest_app.state.status import Announcer, RateMeter, Situation

STREAMING = Situation(SourceStatus(SourceState.STREAMING))
PUSH = Detection("push", 2, 1, 2, 0.8)


def test_a_hint_must_last_and_gives_way_to_a_detection():
    announcer = Announcer()
    announcer.note_step(Step(Frame(0), None), Needs(), now=10)
    assert announcer.headline(STREAMING, now=10.5).text == "Ready"
    assert announcer.headline(STREAMING, now=11.5).text == "Come into view"
    announcer.note_sighting(Sighting(PUSH, Take.of_bodies(())), "", now=12)
    assert announcer.headline(STREAMING, now=13).text == "push"
    assert announcer.headline(STREAMING, now=15).text == "Come into view"


def test_the_first_launch_says_why_it_is_slow():
    situation = Situation(STREAMING.status, has_model=False, training=True, compiled=False)
    headline = Announcer().headline(situation, now=0)
    assert headline.busy
    assert "once" in headline.caption


def test_the_rate_follows_the_last_seconds():
    meter = RateMeter()
    assert [meter.rate(30 * second, second) for second in range(4)] == [0, 30, 30, 30]
    assert [meter.rate(90, second) for second in (4, 5)] == [15, 0]
    assert meter.rate(0, 6) == 0


@pytest.mark.parametrize("state", ArmState)
def test_only_a_gesture_that_could_fire_is_green(state):
    announcer = Announcer()
    found = Detection("circle_clockwise", 2, 1, 2, 0.77)
    announcer.note_sighting(Sighting(found, Take.of_bodies(()), state), "Press B", now=0)
    headline = announcer.headline(STREAMING, now=1)
    assert headline.text == "circle clockwise"
    assert (headline.role == "good") == ("Press B" in headline.caption) == (state in ANSWERING)
    assert ("Seen, but" in headline.caption) == (state not in ANSWERING)


def test_a_gesture_whose_action_was_not_sent_says_why():
    announcer, binding = Announcer(), READY_SETS["Slides"][0].binding("push")
    announcer.note_outcome(Outcome(binding, "push", PUSH.time, Result.SKIPPED, "It is too soon."))
    announcer.note_sighting(Sighting(PUSH, Take.of_bodies(())), "Press B", now=0)
    headline = announcer.headline(STREAMING, now=1)
    assert (headline.role, headline.caption) == ("warning", "Not sent. It is too soon.")
