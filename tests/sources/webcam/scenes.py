"""Synthetic scenes, and detectors that see them as the networks would."""

from collections import Counter
from types import SimpleNamespace

import msgspec
import numpy as np

from hands import hand
from kinegest.sources.webcam.body import BodyMaker
from kinegest.sources.webcam.landmarks import VIEW_AT_ONE_M, Crop, Hand, Motion, Palm, Pose
from kinegest.sources.webcam.messages import PackedBody, Report
from kinegest.sources.webcam.person import PersonInPicture

FAR, NEAR = 0.3, 1.5
"""Shares of the picture in a metre. Only a near hand is found by a search."""


def pose(distance_m=2.6, across_m=0.0, down_m=0.0, hidden=()):
    """Someone whose right arm points at the camera, with their hips `down_m` below its axis."""
    world = np.zeros((33, 3))
    for left, height in {7: 0.7, 11: 0.5, 13: 0.3, 15: 0.1, 23: 0.0, 25: -0.4, 27: -0.8}.items():
        world[left], world[left + 1] = (0.2, -height, 0), (-0.2, -height, 0)
    world[[17, 19]] = 0.2, -0.18, 0
    world[[16, 18, 20]] = -0.2, -0.5, -0.6
    places = world[:, 0] + across_m + 1j * (world[:, 1] + down_m)
    visibility = np.array([0.1 if index in hidden else 0.9 for index in range(33)])
    return Pose(world, places / (distance_m * VIEW_AT_ONE_M), visibility)


def seated():
    return pose(0.7, down_m=0.6, hidden={13, 14, 15, 16})


def seen_hand(wrist, size=FAR, rightness=0.0, presence=0.95, points=None):
    x, y, z = (hand() if points is None else points).T * size
    return Hand(wrist - x - 1j * y, z, rightness, presence)


def far(pose, hands=None):
    return PersonInPicture(False, pose.face(), pose, hands)


def camera_report(time):
    """What the worker prints for a person across a room."""
    body = PackedBody.of(BodyMaker().body(time, far(pose())))
    return msgspec.to_builtins(Report(time, body))


def motion(*hands, drift=0j):
    """These hands have moved."""
    cells = np.array([place for each in hands for place in each.places], complex)
    return Motion(cells, 0.001, lambda _: drift)


def picture(time):
    return SimpleNamespace(time=time, width=1.0, height=9 / 16)


class Scene:
    """`pose` and `hands` may be changed between pictures. A blurred hand shows no palm."""

    def __init__(self, pose, *hands, has_face=True):
        self.seen_pose, self.hands, self.has_face, self.calls = pose, hands, has_face, Counter()

    def pose(self, _):
        self.calls["pose"] += 1
        return self.seen_pose

    def faces(self, _):
        is_near = self.has_face and self.seen_pose and self.seen_pose.metres_per_share() < 2.5
        return [self.seen_pose.face()] if is_near else []

    def palms(self, *_):
        self.calls["palms"] += 1
        clear = [each.places for each in self.hands if each.presence > 0.5]
        return [Palm(Crop(at[9], 0.3, -1j), 0.9) for at in clear if np.ptp(at.imag) > 0.1]

    def tightened(self, _, crop):
        return crop._replace(size=0.1)

    def hand(self, _, crop, *, quick):
        self.calls["hand"] += 1
        inside = (each for each in self.hands if abs(each.places[9] - crop.centre) < crop.size / 2)
        return next(inside, None)
