"""What a model's gestures need a source to see."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kinegest.gesture import Gesture
from kinegest.recognition.preprocessing.layout import moving_joints
from kinegest.rig import HANDS
from kinegest.skeleton import ARMS, Joint
from kinegest.sources.needs import Needs

if TYPE_CHECKING:
    from kinegest.recognition.model import Model


def needs_of_model(model: Model) -> Needs:
    """Ready hand signs count for nothing here: most people who stand have no use for them."""
    dials = [name for name, dial in model.dials.items() if dial.needs_fingers]
    of_fingers = {*model.finger_labels, *dials}
    joints = [_joints_of(gesture) for gesture in model.gestures if gesture.name not in of_fingers]
    return Needs(fingers=model.needs_fingers, joints=frozenset().union(*joints))


def _joints_of(gesture: Gesture) -> set[Joint]:
    """Ready gestures and those taught at a desk need no more than a hand, whichever it is."""
    joints: set[Joint] = set()
    for take in () if gesture.settings.ready else gesture.takes:
        if take.rig != HANDS and not take.rig.n_numbers:
            shown = set(take.joints)
            used = shown if gesture.settings.pose else set(moving_joints(take))
            for arm in ARMS:
                if used.intersection(arm):
                    joints |= shown.intersection(arm)
            # What is held is known by the arms, unless the take has none.
            if not (gesture.settings.pose and joints):
                joints |= used
    if gesture.settings.either_hand:
        joints.difference_update(joint for arm in ARMS for joint in arm[1:])
    return joints
