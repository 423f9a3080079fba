"""What a session's bindings need a source to see."""

from collections.abc import Sequence

from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.binding import Bindings
from kinegest.control.following.follow import Follow
from kinegest.gesture import SIGN_NAMES, Gesture, is_same_name
from kinegest.skeleton import Joint
from kinegest.sources.needs import Needs

_JOINT_OF_VALUE = {joint.name.lower(): joint for joint in Joint}
"""By the part of a value's name before its dot, as in `knee_left.angle`."""


def needs_of_bindings(bindings: Bindings, gestures: Sequence[Gesture]) -> Needs:
    """A ready hand sign costs finger tracking across a room only once it is bound."""
    has_bound_sign = any(
        _is_bound(each.name, bindings) for each in gestures if each.settings.ready in SIGN_NAMES
    )
    joints = frozenset(joint for follow in bindings.live_follows for joint in _joints_of(follow))
    return Needs(fingers=bindings.needs_fingers or has_bound_sign, joints=joints)


def is_in_use(bindings: Bindings, gestures: Sequence[Gesture], state: ArmState) -> bool:
    """Whether a movement can have any effect. Exercises are counted, and a pointer may rearm."""
    if any(each.settings.exercise for each in gestures):
        return True
    if state is ArmState.DISARMED:
        return any(each.is_pointer for each in bindings.follows)
    return bool(bindings.entries)


def _is_bound(name: str, bindings: Bindings) -> bool:
    named = [gesture for follow in bindings.live_follows for gesture in follow.gestures]
    named += [bindings.wake.gesture] if bindings.wake else []
    is_named = any(is_same_name(each, name) for each in named)
    return is_named or any(each.allowed and each.answers_to(name) for each in bindings)


def _joints_of(follow: Follow) -> list[Joint]:
    part = follow.value.partition(".")[0]
    return [_JOINT_OF_VALUE[part]] if part in _JOINT_OF_VALUE else []
