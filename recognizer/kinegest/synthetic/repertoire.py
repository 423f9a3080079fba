"""Hand paths and poses, in metres from the hand's own shoulder: x right, y up, -z forward."""

import numpy as np

from kinegest.skeleton import Floats

_SWEEP = np.linspace(-1.0, 1.0, 41)


def _swipe(right: float, up: float) -> Floats:
    # The arm swings about the shoulder, so a swipe bulges towards the sensor.
    return np.column_stack([0.34 * right * _SWEEP, 0.34 * up * _SWEEP, 0.07 * _SWEEP**2 - 0.42])


def _circle(clockwise: float) -> Floats:
    angle = np.linspace(0.0, 2 * np.pi, 81)
    return np.column_stack(
        [0.23 * clockwise * np.sin(angle), 0.23 * np.cos(angle), np.full_like(angle, -0.39)]
    )


def _wave() -> Floats:
    # The forearm swings about the elbow, twice there and back.
    angle = 0.55 * np.cos(np.linspace(0.0, 4 * np.pi, 81))
    return np.column_stack(
        [0.3 * np.sin(angle), 0.3 * np.cos(angle) - 0.12, np.full_like(angle, -0.3)]
    )


GESTURES: dict[str, Floats] = {
    "swipe_left": _swipe(-1, 0),
    "swipe_right": _swipe(1, 0),
    "swipe_up": _swipe(0, 1),
    "swipe_down": _swipe(0, -1),
    "circle_clockwise": _circle(1),
    "circle_counterclockwise": _circle(-1),
    "push": np.linspace([0.0, -0.03, -0.2], [0.0, 0.01, -0.6], 41),
    "wave": _wave(),
}
"""Each starter gesture's path. Directions are as the performer sees them."""

POSES: dict[str, tuple[float, float, float]] = {
    "arms_crossed": (-0.3, -0.12, -0.16),
    "hands_up": (0.1, 0.54, -0.1),
    "arms_out": (0.6, 0.0, -0.04),
}
"""Where the right hand is in each pose; the left mirrors it."""

FIDGETS: dict[str, tuple[float, float, float]] = {
    "touch_face": (-0.13, 0.13, -0.15),
    "hand_on_hip": (0.0, -0.42, -0.02),
    "tug_shirt": (-0.12, -0.36, -0.15),
}
"""Where an idle right hand strays to."""

HANGING = (0.05, -0.585, -0.05)
ON_LAP = (-0.04, -0.43, -0.27)
