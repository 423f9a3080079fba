import json
import sys

import numpy as np
import pytest

from control.actions.receivers import PATIENCE_S, Inbox
from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.binding import Binding, Bindings, Wake
from kinegest.control.bindings.dispatcher import Dispatcher
from kinegest.control.bindings.outcome import Result
from kinegest.events import Detection
from kinegest.recognition.engine import Step
from kinegest.skeleton import Body, Frame, HandState, Joint

OPEN, CLOSED, UNKNOWN = HandState.OPEN, HandState.CLOSED, HandState.UNKNOWN


class Rig:
    """A dispatcher whose bindings send OSC unless they name another action."""

    def __init__(self, osc):
        self.osc, self.outcomes, self.states = osc, Inbox(), []
        self.dispatcher = Dispatcher(on_outcome=self.outcomes.put, on_state=self.states.append)

    def sending(self, gesture, **rules):
        return {"gesture": gesture, "osc": f"127.0.0.1:{self.osc.port}/g", **rules}

    def use(self, *tables, wake=None):
        self.dispatcher.use(Bindings(tuple(map(Binding.of_table, tables)), wake))
        self.dispatcher.set_armed(True)

    def step(self, time, label=None, body=None, held=None):
        found = (Detection(label, time, time - 1, time, 0.75),) if label else ()
        self.dispatcher.handle(Step(Frame(time), body, found, held_pose=held))

    def sent(self):
        assert self.dispatcher.wait(PATIENCE_S)
        return [label for _, label, _ in self.osc.everything()]

    def times(self):
        assert self.dispatcher.wait(PATIENCE_S)
        return [each.time for each in self.outcomes.so_far() if each.result is Result.DONE]


@pytest.fixture
def rig(osc):
    rig = Rig(osc)
    yield rig
    rig.dispatcher.close()


def test_a_gesture_fires_its_own_bindings_and_the_wildcard(rig):
    rig.use(rig.sending("push"), rig.sending("*"), rig.sending("wave", enabled=False))
    rig.step(1, "push")
    rig.step(2, "wave")
    assert rig.sent() == ["push", "push", "wave"]


def test_nothing_fires_while_disarmed_or_teaching(rig):
    assert rig.dispatcher.state is ArmState.DISARMED
    rig.use(rig.sending("*"))
    rig.dispatcher.pause("teaching", True)
    rig.step(1, "teaching")
    rig.dispatcher.pause("teaching", False)
    rig.step(2, "armed")
    assert rig.sent() == ["armed"]
    rig.dispatcher.set_armed(False)
    rig.step(3, "disarmed")
    assert rig.sent() == []
    assert rig.states == [ArmState.ARMED, ArmState.PAUSED, ArmState.ARMED, ArmState.DISARMED]


@pytest.mark.parametrize("armed", [True, False])
def test_the_demo_tells_what_would_be_done_and_does_none_of_it(rig, armed):
    rig.use(rig.sending("up", repeat_s=1), {"gesture": "up", "control": "disarm"})
    rig.dispatcher.begin_source(False, is_demo=True)
    rig.dispatcher.set_armed(armed)
    rig.step(0, "up", held="up")
    rig.step(1, held="up")
    assert (rig.sent(), rig.dispatcher.armed) == ([], armed)
    assert [each.result for each in rig.outcomes.so_far()] == [Result.REHEARSED] * 3
    rig.dispatcher.begin_source(False)
    rig.dispatcher.set_armed(True)
    rig.step(2, "up")
    assert rig.sent() == ["up"]


def test_a_pose_that_was_rehearsed_does_not_go_on_in_earnest(rig):
    rig.use(rig.sending("up", repeat_s=1))
    rig.dispatcher.rehearse("practice", True)
    rig.step(0, "up", held="up")
    rig.dispatcher.rehearse("practice", False)
    rig.step(1, held="up")
    assert (rig.sent(), rig.dispatcher.state) == ([], ArmState.ARMED)


def test_a_cooldown_goes_by_stream_time_and_ends_with_a_jump_back(rig):
    rig.use(rig.sending("push", cooldown_s=2))
    for time in (10, 11, 12, 13.9, 1):
        rig.step(time, "push")
    assert rig.times() == [10, 12, 1]


def test_the_wake_gesture_arms_for_its_duration(rig):
    rig.use(rig.sending("push"), wake=Wake("wave", 5))
    for time, label in [(1, "push"), (2, "wave"), (3, "push"), (7, "push"), (7.1, "push")]:
        rig.step(time, label)
    assert rig.times() == [3, 7]
    assert rig.states == [ArmState.WAITING, ArmState.ARMED, ArmState.WAITING]


@pytest.mark.parametrize(("off", "on"), [("disarm", "arm"), ("toggle", "toggle")])
def test_gestures_disarm_and_arm(rig, off, on):
    controls = [{"gesture": "off", "control": off}, {"gesture": "on", "control": on}]
    rig.use(*controls, rig.sending("*"))
    for time, label in enumerate(["first", "off", "lost", "on", "last"]):
        rig.step(time, label)
    assert rig.sent() == ["first", "off", "last"]


def test_no_gesture_overrides_the_switch(rig):
    rig.use({"gesture": "wave", "control": "arm"}, wake=Wake("wave"))
    rig.dispatcher.set_armed(False)
    rig.step(1, "wave")
    assert rig.dispatcher.state is ArmState.DISARMED


def test_a_held_pose_repeats_until_it_is_left(rig):
    rig.use(rig.sending("up", repeat_s=1))
    rig.step(0, "up", held="up")
    for time in np.arange(0.25, 6, 0.25):
        rig.step(time, held=None if time == 3.5 else "up")
    assert rig.times() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("condition", "left", "right", "reason"),
    [
        ("closed", OPEN, CLOSED, ""),
        ("closed", CLOSED, OPEN, "The right hand was not closed."),
        ("left closed", CLOSED, OPEN, ""),
        ("open", OPEN, UNKNOWN, "The source did not tell whether the right hand was open."),
    ],
)
def test_a_hand_condition_looks_at_the_hand_that_moved(rig, condition, left, right, reason):
    rig.use(rig.sending("swipe", hand=condition))
    for frame in range(30):
        points = np.ones((25, 3))
        points[Joint.HAND_RIGHT, 0] += frame / 60
        flickers = frame % 3 == 0
        rig.step(frame / 30, body=Body(points, hands=(left, UNKNOWN if flickers else right)))
    rig.step(1, "swipe")
    assert rig.outcomes.next().reason == reason
    assert rig.sent() == ([] if reason else ["swipe"])


def test_a_binding_can_need_an_application_in_front(rig, other_application):
    apps = {"by class": "SLIDES", "by title": "quarterly", "other": "browser"}
    rig.use(*(rig.sending(label, app=app) for label, app in apps.items()))
    for time, label in enumerate(apps):
        rig.step(time, label)
    assert rig.sent() == ["by class", "by title"]


def test_a_command_that_is_not_allowed_neither_fires_nor_tests(rig):
    made = Binding.of_table(rig.sending("push"))
    rig.use()
    rig.dispatcher.use(Bindings((imported := Binding(made.rules, made.action, allowed=False),)))
    rig.step(1, "push")
    rig.dispatcher.test(imported)
    assert rig.sent() == []
    assert ["not been allowed" in each.reason for each in rig.outcomes.so_far()] == [True, True]


def test_hanging_actions_fail_at_their_limit_are_logged_and_stop_nothing(rig, web, caplog):
    sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
    rig.use(
        {"gesture": "push", "http": f"{web.url}/hang", "timeout_s": 0.3},
        {"gesture": "push", "run": sleeper, "timeout_s": 0.3},
        {"gesture": "push", "http": f"{web.url}/after", "timeout_s": PATIENCE_S},
        rig.sending("push"),
    )
    rig.step(1, "push")
    assert rig.sent() == ["push"]
    assert sorted(each.result for each in rig.outcomes.so_far()) == ["done"] * 2 + ["failed"] * 2
    assert json.loads(web.so_far()[-1].body)["gesture"] == "push"
    assert "failed. It was stopped at its time limit of 0.3 s." in caplog.text


@pytest.mark.parametrize("how", ["switch", "teaching", "gesture", "close"])
def test_a_held_key_is_released(rig, other_application, how):
    rig.use({"gesture": "go", "keys": "w", "hold_s": 600}, {"gesture": "x", "control": "disarm"})
    rig.step(1, "go")
    assert other_application.next() == "down w"
    {
        "switch": lambda: rig.dispatcher.set_armed(False),
        "teaching": lambda: rig.dispatcher.pause("teaching", True),
        "gesture": lambda: rig.step(2, "x"),
        "close": rig.dispatcher.close,
    }[how]()
    assert other_application.next() == "up w"
