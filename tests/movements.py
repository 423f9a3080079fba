"""Synthetic gestures, and disturbances of a stream, for the tests of recognition."""

import numpy as np

from kinegest import Gesture, GestureSettings, Joint, Take
from kinegest.synthetic import gesture_take, path_take, pose_take

LEFT_HAND = [Joint.HAND_LEFT, Joint.WRIST_LEFT, Joint.HAND_TIP_LEFT]
LEGS = [joint for joint in Joint if joint.name.startswith(("KNEE", "ANKLE", "FOOT"))]


def gesture(name, path=None, n_takes=3, hand="right", **settings):
    """A ready gesture or a pose by its name, or any path of the hand."""
    if settings.get("pose"):
        takes = [pose_take(name, seed=seed) for seed in range(n_takes)]
    elif path is None:
        takes = [gesture_take(name, hand=hand, seed=seed) for seed in range(n_takes)]
    else:
        takes = [path_take(path, hand=hand, seed=seed) for seed in range(n_takes)]
    return Gesture(name, takes, GestureSettings(**settings))


def fired(model, take):
    return [detection.label for detection in model.spot(take)]


def refusals(model, take):
    spotter = model.spotter()
    found = (spotter.push(each.time, next(iter(each.bodies), None)) for each in take.frames())
    return [refusal for each in found for refusal in each.refusals]


def only(take, joints):
    return Take.of_joints(joints, take.points[:, joints], take.times)


def without(take, joints):
    return only(take, [joint for joint in Joint if joint not in joints])


def moved(take, *, yaw=0.0, pitch=0.0, scale=1.0, shift=(0, 0, 0), speed=1.0):
    """The same movement turned and tilted (in degrees), resized, shifted and retimed."""
    (cy, cp), (sy, sp) = np.cos(np.radians([yaw, pitch])), np.sin(np.radians([yaw, pitch]))
    turn = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    tilt = np.array([[1, 0, 0], [0, cp, sp], [0, -sp, cp]])
    centre = np.nanmean(take.points, axis=(0, 1))
    return Take((take.points - centre) @ turn @ tilt * scale + centre + shift, take.clock / speed)


def joined(*takes, pause_s=1.0):
    """Takes one after another, each standing in its last pose for a while."""
    pause = round(30 * pause_s)
    parts = [np.concatenate([take.points, take.points[[-1] * pause]]) for take in takes]
    return Take(np.concatenate(parts))


def backwards(take):
    return Take(take.points[::-1])
