"""From a few controls to 25 joints: the limbs of an adult, as a Kinect 1 m high sees them."""

import numpy as np
from numpy.typing import ArrayLike

from kinegest.skeleton import N_JOINTS, Floats, Joint

# The columns of a row of controls. Hands are placed from their own shoulders.
HANDS = {"left": slice(0, 3), "right": slice(3, 6)}
PLACE = slice(6, 8)
TURN, SEATED, STRIDE, SHIFT = 8, 9, 10, 11
N_CONTROLS = 12

SENSOR_HEIGHT_M = 1.0
HEIGHT_M = 1.75
UPPER_ARM_M, ELBOW_TO_HAND_M, THIGH_M, SHIN_M = 0.28, 0.32, 0.43, 0.42
SIDES = {"left": -1.0, "right": 1.0}

_SPINE_M = {
    Joint.SPINE_BASE: 0.0,
    Joint.SPINE_MID: 0.29,
    Joint.SPINE_SHOULDER: 0.51,
    Joint.NECK: 0.58,
    Joint.HEAD: 0.72,
}
_JITTER_M = {"HAND_TIP": 0.005, "THUMB": 0.006, "FOOT": 0.005, "ANKLE": 0.003, "HAND": 0.0025}
JITTER_M = np.array(
    [_JITTER_M.get(joint.name.rpartition("_")[0], 0.0012) for joint in Joint]
).reshape(N_JOINTS, 1)
"""The standard deviation of each joint's noise. Extremities are the noisiest."""


def skeletons(controls: Floats, height_m: float) -> Floats:
    """Joints of shape (n_frames, 25, 3) for controls of shape (n_frames, N_CONTROLS)."""
    points = np.zeros((len(controls), N_JOINTS, 3))
    seated = controls[:, SEATED]
    hips = np.column_stack([controls[:, SHIFT], 0.93 - 0.42 * seated, 0.38 * seated])
    lean = 0.03 + 0.5 * np.sin(np.pi * seated)
    upward = np.column_stack([-0.6 * controls[:, SHIFT], np.cos(lean), -np.sin(lean)])
    for joint, height in _SPINE_M.items():
        points[:, joint] = hips + height * upward
    for side in SIDES:
        _place_arm(points, side, controls[:, HANDS[side]], controls[:, STRIDE])
        _place_leg(points, side, controls[:, STRIDE])
    return _in_room(points * height_m / HEIGHT_M, controls)


def _place_arm(points: Floats, side: str, reach: Floats, stride: Floats) -> None:
    sign = SIDES[side]
    socket = points[:, Joint.SPINE_SHOULDER] + [0.18 * sign, -0.03, 0.0]
    target = socket + reach + np.outer(stride, [0.0, 0.0, 0.12 * sign])
    # The shoulder blade follows the hand a little.
    shoulder = socket + reach * [0.04, 0.04, 0.1] + [0.0, 0.02, 0.0]
    elbow, hand = _bend(shoulder, target, UPPER_ARM_M, ELBOW_TO_HAND_M, [0.45 * sign, -0.8, 0.5])
    forearm = (hand - elbow) / ELBOW_TO_HAND_M
    inward = np.cross(np.cross(forearm, shoulder - elbow), forearm)
    thumb = hand + 0.02 * forearm + 0.035 * inward / np.linalg.norm(inward, axis=1, keepdims=True)
    _assign(points, side, shoulder=shoulder, elbow=elbow, wrist=hand - 0.07 * forearm)
    _assign(points, side, hand=hand, hand_tip=hand + 0.07 * forearm, thumb=thumb)


def _place_leg(points: Floats, side: str, stride: Floats) -> None:
    sign = SIDES[side]
    hip = points[:, Joint.SPINE_BASE] + [0.08 * sign, -0.01, -0.02]
    target = np.outer(stride, [0.0, 0.0, -0.25 * sign]) + np.array([0.12 * sign, 0.08, 0.02])
    knee, ankle = _bend(hip, target, THIGH_M, SHIN_M, [0.1 * sign, 0.3, -1.0])
    foot = ankle + np.array([0.02 * sign, -0.05, -0.11])
    _assign(points, side, hip=hip, knee=knee, ankle=ankle, foot=foot)


def _assign(points: Floats, side: str, **parts: Floats) -> None:
    for part, track in parts.items():
        points[:, Joint[f"{part}_{side}".upper()]] = track


def _bend(
    root: Floats, target: Floats, first_m: float, second_m: float, towards: ArrayLike
) -> tuple[Floats, Floats]:
    """The middle joint and the end of a two-bone limb that reaches as near `target` as it can."""
    distance = np.linalg.norm(target - root, axis=1, keepdims=True)
    axis = (target - root) / np.maximum(distance, 1e-9)
    distance = np.clip(distance, 0.08, 0.995 * (first_m + second_m))
    along = (distance**2 + first_m**2 - second_m**2) / (2 * distance)
    pole = np.asarray(towards, dtype=np.float64)
    outward = pole - axis * (axis @ pole)[:, None]
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    return root + along * axis + np.sqrt(first_m**2 - along**2) * outward, root + distance * axis


def _in_room(points: Floats, controls: Floats) -> Floats:
    cosine, sine = np.cos(controls[:, TURN, None]), np.sin(controls[:, TURN, None])
    x, y, z = np.moveaxis(points, -1, 0)
    across, away = controls[:, PLACE].T[..., None]
    return np.stack(
        [across + x * cosine - z * sine, y - SENSOR_HEIGHT_M, away + x * sine + z * cosine], axis=-1
    )
