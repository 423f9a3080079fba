"""The gestures that come with Kinegest."""

from kinegest.gesture import READY_NAMES, SIGN_NAMES, Gesture, GestureSettings

SIGN_DWELL_S = 1.0
"""How long a sign is held. Shorter fires on the shapes that a hand passes through in talk."""
_LONGER_DWELLS_S = {"fist": 1.4, "point_up": 1.4, "open_palm": 1.7}
"""People make these without meaning to, and a palm is also shown before a swipe."""


def ready_movements() -> list[Gesture]:
    """Four swipes, two circles, a push and a wave."""
    return [
        Gesture(name, (), GestureSettings(ready=name, either_hand=True)) for name in READY_NAMES
    ]


def ready_signs() -> list[Gesture]:
    """Eight shapes of one hand, each of which is held."""
    dwells_s = dict.fromkeys(SIGN_NAMES, SIGN_DWELL_S) | _LONGER_DWELLS_S
    return [
        Gesture(
            name,
            (),
            GestureSettings(ready=name, either_hand=True, pose=True, dwell_s=dwells_s[name]),
        )
        for name in SIGN_NAMES
    ]


def starter_gestures() -> list[Gesture]:
    """All the ready gestures. Each is for either hand, and needs no takes."""
    return [*ready_movements(), *ready_signs()]
