"""A source is asked to track only what something needs."""

from contextlib import closing

import pytest
import tomlkit

from kinegest import train
from kinegest.exercises.plan import PlanItem
from kinegest.gesture import Gesture, GestureSettings
from kinegest.profile import Profile
from kinegest.recognition.needs import needs_of_model
from kinegest.session.needs import needs_of_bindings
from kinegest.session.session import Session
from kinegest.skeleton import Joint
from kinegest.sources.needs import Needs
from kinegest.synthetic import gesture_take
from kinegest.synthetic.hand import hand_take
from kinegest.teaching.feeds import RehearsalFeed
from session.rig import Sensor, make_profile


class Camera(Sensor):
    def track(self, needs):
        self.needs, self.fingers = needs, needs.fingers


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


def bind(session, **tables):
    session.profile.bindings_path.write_text(tomlkit.dumps(tables), encoding="utf-8")
    session.poll()


@pytest.mark.parametrize(("bound", "wanted"), [("wave", False), ("yes", True), ("*", True)])
def test_a_ready_sign_needs_fingers_once_it_is_bound(session, bound, wanted):
    sign = Gesture("yes", (), GestureSettings(ready="thumbs_up", pose=True))
    bind(session, binding=[{"gesture": bound, "keys": "a"}])
    assert needs_of_bindings(session.control.bindings, [sign]).fingers == wanted


def test_a_value_needs_its_joints(session):
    before = session.source.needs.joints
    bind(session, follow=[{"value": "knee_left.y", "scroll": "up"}])
    assert Joint.KNEE_LEFT in session.source.needs.joints - before


def test_the_tracker_rests_while_nothing_is_shown_and_nothing_can_fire(session):
    bind(session, binding=[{"gesture": "wave", "keys": "a"}])
    followed = []
    for session.watched, armed in [(True, False), (False, False), (False, True)]:
        session.set_armed(armed)
        session.poll()
        followed.append(session.source.needs.person)
    assert followed == [True, False, True]


def test_a_gesture_needs_the_limbs_that_make_it_and_one_of_the_hand_none():
    needed = needs_of_model(train([Gesture("swipe", [gesture_take("swipe_left")])])).joints
    assert Joint.ELBOW_RIGHT in needed and not needed & {Joint.HAND_LEFT, Joint.KNEE_LEFT}
    pinch = hand_take([(0, "open"), (0.4, "open"), (0.7, "pinch"), (1, "open"), (1.4, "open")])
    ready = Gesture("next", (), GestureSettings(ready="swipe_left"))
    assert needs_of_model(train([Gesture("pinch", [pinch]), ready])) == Needs(fingers=True)


def test_the_tracker_goes_on_for_a_plan_while_nothing_is_shown(session):
    session.use_profile(Profile(session.profile.folder, write=True))
    session.change_profile(lambda profile: profile.add_takes("punch", [gesture_take("push")]))
    session.watched, followed = False, []
    for plan in ([], [PlanItem(gesture="punch")]):
        session.change_profile(lambda profile, plan=plan: profile.set_plan(plan))
        session.poll()
        session.poll()
        followed.append(session.source.needs.person)
    assert followed == [False, True]
