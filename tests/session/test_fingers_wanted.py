"""A source is asked for fingers only while something needs them."""

from contextlib import closing

import pytest
import tomlkit

from kinegest.profile import Profile
from kinegest.session.session import Session
from kinegest.synthetic.hand import hand_take
from kinegest.teaching.feeds import RehearsalFeed
from session.rig import Sensor, make_profile


class Camera(Sensor):
    def want_fingers(self, wanted):
        self.fingers = wanted


@pytest.fixture
def session(tmp_path):
    with closing(Session(lambda _: None, threads=False)) as session:
        session.open_profile(make_profile(tmp_path / "profile", []))
        session.use_source(Camera())
        yield session


@pytest.mark.parametrize(
    ("kind", "table", "wanted"),
    [
        ("binding", {"gesture": "wave", "keys": "a"}, False),
        ("binding", {"gesture": "wave", "keys": "a", "hand": "closed"}, True),
        ("binding", {"gesture": "wave", "keys": "a", "hand": "closed", "enabled": False}, False),
        ("follow", {"value": "elbow_left.angle", "scroll": "up"}, False),
        ("follow", {"value": "hand_left.y", "scroll": "up", "hand": "open"}, True),
        ("follow", {"value": "hand_left.pinch", "scroll": "up"}, True),
        ("follow", {"value": "hand", "pointer": "all screens"}, True),
    ],
)
def test_bindings(session, kind, table, wanted):
    session.profile.bindings_path.write_text(tomlkit.dumps({kind: [table]}), encoding="utf-8")
    session.poll()
    assert len(session.control.bindings.entries) == 1
    assert session.source.fingers == wanted


def test_a_finger_gesture(session):
    pinch = hand_take([(0, "open"), (0.4, "open"), (0.7, "pinch"), (1, "open"), (1.4, "open")])
    session.use_profile(Profile(session.profile.folder, write=True))
    session.change_profile(lambda profile: profile.add_takes("pinch", [pinch]))
    session.poll()
    session.poll()
    assert not session.models.training and session.source.fingers


def test_a_lesson_while_it_lasts(session):
    feed, seen = RehearsalFeed(lambda *_: None), []
    for change in (session.add_listener, session.remove_listener):
        change(feed)
        session.poll()
        seen.append(session.source.fingers)
    assert seen == [True, False]
