import threading

import pytest

from control.actions.receivers import PATIENCE_S, Inbox
from kinegest.control.actions import worker as worker_module
from kinegest.control.actions.base import ActionError
from kinegest.control.actions.worker import ActionWorker, Job
from kinegest.limits import MAX_WAITING_ACTIONS


class Rig(Inbox):
    def __init__(self):
        super().__init__()
        self.worker = ActionWorker()
        self.over = threading.Event()

    def submit(self, name, lane, work=lambda: None, timeout_s=PATIENCE_S):
        job = Job(lane, work, lambda fault: self.put((name, fault)), timeout_s, threading.Event())
        self.worker.submit(job)

    def hang(self, lane, timeout_s=PATIENCE_S):
        started = threading.Event()
        self.submit("hang", lane, lambda: (started.set(), self.over.wait()), timeout_s)
        assert started.wait(PATIENCE_S)


@pytest.fixture
def rig():
    rig = Rig()
    yield rig
    rig.over.set()
    assert rig.worker.wait(PATIENCE_S)


def test_quick_actions_keep_their_order_across_lanes(rig, monkeypatch):
    monkeypatch.setattr(worker_module, "HEAD_START_S", PATIENCE_S)
    rig.hang("a")
    for number in range(30):
        rig.submit(number, "abc"[number % 3])
    rig.over.set()
    assert [rig.next()[0] for _ in range(31)] == ["hang", *range(30)]


def test_a_hanging_action_holds_up_only_its_own_lane(rig):
    rig.hang("web")
    rig.submit("second request", "web")
    rig.submit("key", "keys")
    assert rig.next() == ("key", None)
    rig.over.set()
    assert [rig.next(), rig.next()] == [("hang", None), ("second request", None)]


def test_an_action_that_never_returns_is_left_behind_at_its_limit(rig):
    rig.hang("web", timeout_s=0.05)
    rig.submit("next", "web")
    assert rig.next() == ("hang", "It was stopped at its time limit of 0.05 s.")
    assert rig.next() == ("next", None)


def test_failures_are_reported_and_stop_nothing(rig):
    def refuse():
        raise ActionError("No.")

    for name, work in (("ours", refuse), ("bug", lambda: {}["x"]), ("fine", lambda: None)):
        rig.submit(name, "keys", work)
    assert [rig.next()[1] for _ in range(3)] == [
        "No.",
        "It failed unexpectedly (KeyError).\n'x'",
        None,
    ]


def test_the_queue_is_bounded(rig):
    rig.hang("web")
    for number in range(MAX_WAITING_ACTIONS + 1):
        rig.submit(number, "web")
    name, fault = rig.next()
    assert name == MAX_WAITING_ACTIONS
    assert "already waiting" in fault


def test_cancelled_actions_never_start(rig):
    ran = []
    rig.hang("web")
    rig.submit("waiting", "web", lambda: ran.append(1))
    rig.worker.cancel(running_in="keys")
    rig.over.set()
    assert [rig.next(), rig.next(), ran] == [("hang", None), ("waiting", Job.CANCELLED), []]
