"""A body as the ready network sees it: at every second tick, once from each side.

The left side is mirrored, so x runs outwards on both. Training sees its people through this too.
"""

import math

import numpy as np

from kinegest.recognition.compiled import compiled
from kinegest.recognition.network.causal import Singles
from kinegest.recognition.preprocessing import track
from kinegest.recognition.preprocessing.layout import ANKLE, ELBOW, HAND, KNEE, RIGHT, SHOULDER
from kinegest.skeleton import Floats

TICKS_A_VIEW = 2
VIEWS_A_SECOND = track.HZ // TICKS_A_VIEW
_N_PLACES = 21
_PARTS = ((HAND, 0), (ELBOW, 0), (HAND, 1), (SHOULDER, 0), (ANKLE, 0), (ANKLE, 1), (KNEE, 0))
"""Each place of a view: its joint, and whether that is the other side's. The shoulder stands for
the chest."""
N_FEATURES = 2 * _N_PLACES + len(_PARTS) + 3

_USUAL_S = 2.5
"""The chest, the legs and a lone hand are measured from where they have been over this time."""
_LONE_HAND = (0.2, -0.1, -0.35)
"""Where a hand with no body is taken to usually be."""


def fresh_usual() -> Floats:
    """What `look` remembers: the usual places of each side."""
    return np.zeros((2, _N_PLACES))


@compiled(fastmath=True, inline="always")
def squashed(speed: float) -> float:
    """Near a logarithm, so that a small wave shows beside a punch."""
    return math.copysign(0.7 * math.log(1 + 5 * abs(speed)), speed)


@compiled(fastmath=True, inline="always")
def _place(raw: Floats, tick: int, joint: int, is_right: bool, axis: int) -> float:
    now, before = raw[max(tick, 0) % len(raw)], raw[max(tick - 1, 0) % len(raw)]
    at = 3 * (joint + RIGHT * is_right) + axis
    place = 0.7 * now[at] + 0.3 * before[at]
    if joint == SHOULDER:
        place = (now[3 * SHOULDER + axis] + now[3 * (SHOULDER + RIGHT) + axis]) / 2
    return float(place if axis or is_right else -place)


@compiled(fastmath=True)
def look(
    raw: Floats, bearings: Floats, tick: int, anchor: int, usual: Floats, features: Singles
) -> None:
    """Fill `features` (2, N_FEATURES) with places, velocities and speeds at a track's tick."""
    has_torso, row = anchor != track.UNANCHORED, tick % len(raw)
    twist = (raw[row, 3 * (SHOULDER + RIGHT) + 2] - raw[row, 3 * SHOULDER + 2]) * has_torso
    for side in range(2):
        own = features[side]
        for part, (joint, is_other) in enumerate(_PARTS):
            is_right, squares = side != is_other, 0.0
            for axis in range(3):
                at, place = 3 * part + axis, _place(raw, tick, joint, is_right, axis)
                step = place - _place(raw, tick - TICKS_A_VIEW, joint, is_right, axis)
                is_seen = has_torso or (joint == HAND and place != 0)
                if tick == 0 or usual[side, at] == 0 or not is_seen:
                    usual[side, at] = place
                usual[side, at] += (place - usual[side, at]) / (_USUAL_S * VIEWS_A_SECOND)
                if not has_torso:
                    place = (place - usual[side, at] + _LONE_HAND[axis]) * is_seen
                elif joint != HAND and joint != ELBOW:
                    place -= usual[side, at]
                velocity = step * VIEWS_A_SECOND * is_seen
                own[at], own[_N_PLACES + at] = 3 * place, squashed(velocity)
                squares += velocity**2
            own[2 * _N_PLACES + part] = squashed(math.sqrt(squares))
        own[-3], own[-2], own[-1] = 3 * (twist if side else -twist), bearings[row, 1], not has_torso


@compiled(nogil=True)
def _look_at_all(raw: Floats, bearings: Floats, n_ticks: int, anchor: int) -> Singles:
    features = np.empty(((n_ticks - 1) // TICKS_A_VIEW + 1, 2, N_FEATURES), np.float32)
    usual = np.zeros((2, _N_PLACES))
    for view in range(len(features)):
        look(raw, bearings, view * TICKS_A_VIEW, anchor, usual, features[view])
    return features


def views_of(whole: track.Track) -> Singles:
    """The features of a take's track, of shape (n_views, 2, N_FEATURES)."""
    return _look_at_all(whole.raw, whole.bearings, whole.n_ticks, whole.anchor)
