import pytest

from kinegest.rig import HANDS
from kinegest.skeleton import BUST, PALMS, Body, Joint
from kinegest.sources.hints import hints
from kinegest.sources.needs import Needs
from storage.samples import person, with_only


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (person(), ()),
        (None, ("Come into view",)),
        (person(z=0.7), ("Move back",)),
        (person(z=4.4), ("Move closer",)),
        (person(x=1.5), ("Move to your left",)),
        (person(x=-1.5), ("Move to your right",)),
        (person(inferred=frozenset({Joint.HAND_LEFT})), ("Left hand out of view",)),
        (with_only(person(), Joint.SHOULDER_RIGHT), ("Right hand out of view",)),
        (with_only(person(z=0.2), Joint.HAND_RIGHT), ()),
    ],
)
def test_hints_say_what_to_change(body, expected):
    assert hints(body) == expected


AT_A_DESK = Body(with_only(person(z=0.6), Joint.HEAD).points, rig=HANDS)
NO_LEFT_HAND = frozenset({Joint.HAND_LEFT})


@pytest.mark.parametrize(
    ("body", "joints", "expected"),
    [
        (AT_A_DESK, (), ()),
        (AT_A_DESK, (Joint.HEAD, Joint.HAND_LEFT), ()),
        (AT_A_DESK, (Joint.ELBOW_LEFT,), ("Move back",)),
        (person(z=0.7), (Joint.ELBOW_LEFT,), ()),
        (with_only(person(), *BUST, *PALMS), (), ()),
        (with_only(person(), *BUST, *PALMS), (Joint.KNEE_LEFT,), ("Move back",)),
        (person(inferred=NO_LEFT_HAND), (), ()),
        (person(inferred=NO_LEFT_HAND), (Joint.HAND_RIGHT,), ()),
        (person(inferred=NO_LEFT_HAND), (Joint.HAND_LEFT,), ("Left hand out of view",)),
        (person(inferred=frozenset(PALMS)), (), ("Hands out of view",)),
    ],
)
def test_only_what_is_needed_is_asked_for(body, joints, expected):
    assert hints(body, Needs(joints=frozenset(joints))) == expected
