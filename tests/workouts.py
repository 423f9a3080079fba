"""Synthetic exercises, whose depth, pace and hold are known exactly."""

import numpy as np

from kinegest import Gesture, GestureSettings, Joint, Take
from kinegest.synthetic import still_take

FPS = 30
STANDING = still_take(0.1, jitter=0).points[0]
ARM = [Joint[f"{part}_RIGHT"] for part in ("ELBOW", "WRIST", "HAND", "HAND_TIP", "THUMB")]
KNEES = [Joint.KNEE_LEFT, Joint.KNEE_RIGHT]
ABOVE_KNEES = [joint for joint in Joint if not joint.name.startswith(("KNEE", "ANKLE", "FOOT"))]


def _swung(points, about, degrees, axes):
    (cos, sin), offsets = (f(np.radians(degrees)) for f in (np.cos, np.sin)), points - about
    offsets[..., axes] = offsets[..., axes] @ [[cos, sin], [-sin, cos]]
    return about + offsets


def _raised(depth, axes, degrees):
    points = STANDING.copy()
    points[ARM] = _swung(points[ARM], points[Joint.SHOULDER_RIGHT], degrees * depth, axes)
    return points


def side_raise(depth):
    """At depth 1, the right shoulder has gone through 90 degrees."""
    return _raised(depth, [0, 1], 90)


def front_raise(depth):
    return _raised(depth, [2, 1], -90)


def squat(depth):
    """At depth 1, the knees have gone through 100 degrees."""
    points, ankles = STANDING.copy(), STANDING[[Joint.ANKLE_LEFT, Joint.ANKLE_RIGHT]]
    points[KNEES] = _swung(points[KNEES], ankles, 30 * depth, [2, 1])
    thigh = STANDING[Joint.HIP_LEFT] - STANDING[Joint.KNEE_LEFT]
    hip = points[Joint.KNEE_LEFT] + _swung(thigh, 0, -70 * depth, [2, 1])
    points[ABOVE_KNEES] += hip - STANDING[Joint.HIP_LEFT]
    return points


def _trunk_swung(degrees, axes):
    points, trunk = STANDING.copy(), [each for each in ABOVE_KNEES if "HIP" not in each.name]
    points[trunk] = _swung(points[trunk], points[Joint.SPINE_BASE], degrees, axes)
    return points


def bow(depth):
    return _trunk_swung(50 * depth, [2, 1])


def twist(depth):
    return _trunk_swung(50 * depth, [0, 2])


def still(seconds, depth=0.0):
    return np.full(round(seconds * FPS), float(depth))


def way(seconds, start, end):
    return start + (end - start) * (1 - np.cos(np.linspace(0, np.pi, round(seconds * FPS)))) / 2


def repetition(seconds=2.0, depth=1.0, hold_s=0.0):
    return np.r_[way(seconds / 2, 0, depth), still(hold_s, depth), way(seconds / 2, depth, 0)]


def acted(posture, *depths, seed=0, rest_s=1.0):
    """A take that goes through series of depths, from rest to rest."""
    series = np.concatenate([still(rest_s), *depths, still(rest_s, depths[-1][-1])])
    points = np.array([posture(depth) for depth in series])
    noise = np.random.default_rng(seed).normal(0, 0.003, points.shape)
    return Take(points + noise, np.arange(len(points)) / FPS)


def exercise(posture, shown=None, **settings):
    shown = repetition() if shown is None else shown
    takes = [acted(posture, shown, seed=seed, rest_s=0.3) for seed in (1, 2, 3)]
    return Gesture(posture.__name__, takes, GestureSettings(exercise=True, **settings))
