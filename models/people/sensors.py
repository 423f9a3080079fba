"""From an actor to joints, and from joints to what a Kinect v1, a Kinect v2 or a webcam reports."""

from functools import cache

import numpy as np
from scipy.signal import lfilter
from scipy.spatial.transform import Rotation

from kinegest.skeleton import N_JOINTS, Floats, Joint, Take
from people.actor import FLIP, FPS, SHOULDER, Actor, Random

_SIDED = ("SHOULDER", "ELBOW", "WRIST", "HAND", "HIP", "KNEE", "ANKLE")
JOINTS = [Joint[f"{part}_{side}"] for side in ("RIGHT", "LEFT") for part in _SIDED] + [Joint.HEAD]
_SHOULDERS, _ELBOWS, _WRISTS, _HANDS, _HIPS, _KNEES, _ANKLES = ([n, n + 7] for n in range(7))
_HEAD = 14
_OPPOSITES = [*range(7, 14), *range(7), _HEAD]
_JITTER = np.array([0.5, 0.9, 0.9, 1.0, 0.5, 1.6, 2.2] * 2 + [0.6])[:, None]


def _lengths(ways: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", ways, ways))[:, None] + 1e-9)


def _bent(root: Floats, end: Floats, length_m: float, towards: Floats) -> Floats:
    """The middle joint of a limb of two equal bones."""
    apart = _lengths(end - root)
    axis = (end - root) / apart
    outward = towards - axis * (axis @ towards)[:, None]
    bend = np.sqrt(np.maximum(length_m**2 - apart**2, 1e-4)) / 2
    return np.asarray((root + end) / 2 + bend * outward / _lengths(outward))


def _turned(points: Floats, radians: Floats) -> Floats:
    cos, sin, turned = np.cos(radians), np.sin(radians), points.copy()
    turned[..., 0] = cos * points[..., 0] - sin * points[..., 2]
    turned[..., 2] = sin * points[..., 0] + cos * points[..., 2]
    return turned


def skeleton_of(actor: Actor) -> Floats:
    """The `JOINTS` of someone of any build, of shape (n_frames, 15, 3), in the Kinect's axes."""
    random, hands, turn = actor.random, actor.hands(), actor.turn.path
    trunk_m, leg_m, width = (
        random.between(0.42, 0.58),
        random.between(0.74, 0.96),
        random.between(0.8, 1.2),
    )
    effort = (hands[0] - actor.hand.rest) - (hands[1] - actor.other.rest) * [1, 0, 1]
    lean = actor.chest.path + effort * random.astray(0.025) + random.astray([0.01, 0, 0.04])
    twist = turn[:, 1] + (
        effort[:, 2] * random.between(0, 0.5) - effort[:, 0] * random.between(0, 0.5)
    )
    hips = lean * [random.between(0.2, 0.8), 1, random.between(-0.3, 0.5)] - [0, trunk_m, 0]
    hips[:, 1] += np.minimum((lean[:, 2] - hips[:, 2]) ** 2 / trunk_m / 1.6, 0.4)
    points = np.empty((len(lean), len(JOINTS), 3))
    points[:, _HEAD] = lean + (lean - hips) * random.between(0.35, 0.5)
    pole = np.array([random.between(0.1, 0.9), -0.8, -random.between(0.2, 0.7)])
    feet, shrug = (actor.foot.path, actor.other_foot.path), random.between(0, 0.12)
    for side, flip in enumerate((np.ones(3), FLIP)):
        socket = _turned(np.tile(SHOULDER * width * flip, (len(lean), 1)), twist) + lean
        hand = lean + hands[side] * flip
        shoulder = socket + shrug * (hand - socket + [0, 0.4, 0]) * [0.3, 0.6, 1]
        hand = shoulder + (hand - shoulder) * np.minimum(0.63 / _lengths(hand - shoulder), 1)
        elbow = _bent(shoulder, hand, 0.6, pole * flip)
        hip = hips + 0.08 * flip * [1, 0, 0]
        stance = random.place((0.06, 0.18), (0, 0), (-0.08, 0.08)) - [0, trunk_m + 0.99 * leg_m, 0]
        ankle = (stance + feet[side] + actor.is_seated * np.array([0, 0.42, 0.4])) * flip
        knee = _bent(hip, ankle, leg_m, np.array([0.1, 0.4, 1.0]) * flip)
        wrist = hand + 0.22 * (elbow - hand)
        points[:, 7 * side : 7 * side + 7] = np.stack(
            [shoulder, elbow, wrist, hand, hip, knee, ankle], 1
        )
    points = _turned(points, turn[:, :1]) + actor.room.path[:, None]
    height = random.between(0.65, 0.85) if random.chance(0.2) else random.between(0.88, 1.12)
    return np.asarray(points * height * [1, 1, -1] + [0.0, 0.4, 2.5])


def rows_of(points: Floats, rows: Floats) -> Floats:
    """Points (n_frames, n_joints, 3) between their frames. Past the last, they stay."""
    rows = np.minimum(rows, len(points) - 1)
    first, share = rows.astype(int), (rows % 1)[:, None, None]
    after = np.minimum(first + 1, len(points) - 1)
    return np.asarray(points[first] + share * (points[after] - points[first]))


def mirrored(points: Floats) -> Floats:
    return np.asarray(points[:, _OPPOSITES] * FLIP)


@cache
def _noise_bank(frames: int) -> Floats:
    """Noise of unit spread that is alike over about so many frames."""
    white = np.random.default_rng(frames).standard_normal((20_000, len(JOINTS), 3))
    noise = _lagged(_lagged(white, frames / 2), frames / 2)[200:]
    return np.asarray(noise / noise.std())


def _lagged(points: Floats, frames: float) -> Floats:
    gain = 1 / (1 + frames)
    return np.asarray(lfilter([gain], [1, gain - 1], points - points[0], axis=0) + points[0])


class Sensor:
    """One sensor in one room, with the faults of its kind.

    `partial` scales how often it lacks the trunk. At 0 it is spared a webcam's worst guesses too.
    """

    def __init__(self, random: Random, partial: float = 1.0) -> None:
        self.random, self._is_poor = random, partial > 0
        self.kind = ["v2", "v1", "webcam"][random.pick([3, 4, 3])]
        self._angles = random.astray([0.1, 0.0, 0.03])
        self._jitter_m = random.scale(0.0008, 0.007)
        self._fps = [30, 25, 19, 15, 10, 6, 4][random.pick([12, 3, 2.5, 2, 0.7, 0.3, 0.2])]
        self._elbow_pull = random.between(0, 0.55) * random.chance(0.45)
        legs = _KNEES + _ANKLES
        everything = [*range(len(JOINTS))]
        self._missing = [
            [],
            legs,
            legs + _HIPS,
            _HANDS,
            [_ELBOWS[1], _WRISTS[1], _HANDS[1]],
            legs + _HIPS + _ELBOWS,
            legs + _HIPS + _ELBOWS + _SHOULDERS,
            [joint for joint in everything if joint not in _HANDS],
        ][random.pick([63, 6, 12, 6, 3 * partial, 2, 2 * partial, 4 * partial])]

    @property
    def sees_legs(self) -> bool:
        return _ANKLES[0] not in self._missing

    def record(self, points: Floats) -> Take:
        """What it reports of `JOINTS` at 30 frames a second."""
        random, n_frames = self.random, len(points)
        middle = points[0].mean(axis=0)
        points = (points - middle) @ Rotation.from_rotvec(self._angles).as_matrix() + middle
        points += self._noise(n_frames, 24) * random.between(0.001, 0.007) * _JITTER
        points += self._noise(n_frames, 1) * self._jitter_m * _JITTER
        points[:, _SHOULDERS] += random.astray([0, 0.02, 0.02])
        # A sensor's own idea of a bone's length sets the scale that the front end measures.
        straight = (points[:, _SHOULDERS] + points[:, _HANDS]) / 2 - points[:, _ELBOWS]
        points[:, _ELBOWS] += (
            random.astray(0.015) + self._elbow_pull * random.between(0.3, 1) * straight
        )
        if self.kind == "webcam":
            self._guess_depth(points)
        if self.kind != "v2" or random.chance(0.3):
            self._lose_track(points, random.between(0, 3 if self.kind == "v1" else 1.5))
        if random.chance(0.5):
            points = _lagged(points, random.between(0, 1.3))
        points[:, self._missing] = np.nan
        rows = np.arange(0, n_frames - 1 + 1e-6, FPS / self._fps)
        if random.chance(0.15):
            rows = rows[np.r_[True, random.generator.random(len(rows) - 2) > 0.1, True]]
        if random.chance(0.08):
            gap = random.between(1, n_frames - FPS)
            rows = rows[(rows < gap) | (rows > gap + random.scale(3, 0.6 * FPS))]
        whole = np.full((len(rows), N_JOINTS, 3), np.nan)
        whole[:, JOINTS] = rows_of(points, rows)
        return Take(whole, rows / FPS)

    def _noise(self, n_frames: int, frames: int) -> Floats:
        bank = _noise_bank(frames)
        first = self.random.count(0, len(bank) - n_frames - 1)
        return bank[first : first + n_frames]

    def _guess_depth(self, points: Floats) -> None:
        random, depth = self.random, points[..., 2]
        chest = points[:, _SHOULDERS].mean(axis=1, keepdims=True)
        arms = _ELBOWS + _WRISTS + _HANDS
        ahead = (depth[:, arms] - chest[..., 2]) * random.between(0.35, 1.2) - random.between(
            -0.03, 0.22
        )
        wobble = self._noise(len(points), [2, 4, 8][random.count(0, 2)])[..., 0] * random.scale(
            0.008, 0.07
        )
        depth[:, arms] = chest[..., 2] + ahead + wobble[:, _HANDS * 3] * [0.6, 0.6, 1, 1, 1, 1]
        if self._is_poor and random.chance(0.5):
            # The depth of a raised hand is guessed worst.
            raised = np.clip((points[:, _HANDS, 1] - chest[..., 1] + 0.45) / 0.3, 0, 1)
            leaps = raised * self._noise(len(points), 4)[:, :2, 2] * random.between(0.03, 0.15)
            depth[:, arms] += np.tile(leaps, 3) * [0.5, 0.5, 1, 1, 1, 1]
        if self._is_poor and random.chance(0.4):
            # A low hand is at the picture's edge or past it, and is guessed too.
            low = np.clip((chest[..., 1] - 0.3 - points[:, _HANDS, 1]) / 0.15, 0, 1)[..., None]
            guess = self._noise(len(points), [2, 4, 8][random.count(0, 2)])[:, :2]
            guess = low * guess * np.array([0.5, 0.8, 1.2]) * random.between(0.02, 0.11)
            points[:, arms[2:]] += np.tile(guess, (1, 2, 1))
        depth[:, _SHOULDERS] += wobble[:, _SHOULDERS] * random.between(0.1, 0.6)
        depth[:, _KNEES + _ANKLES] += wobble[:, _KNEES + _ANKLES] + random.between(0, 0.25)
        depth[:, _HIPS] += random.between(-0.03, 0.17)
        # A wrong distance moves the whole body along the camera's line of sight.
        sight = np.array([random.off(0.4), random.off(0.5), 1]) * random.scale(0.003, 0.1)
        points += self._noise(len(points), [2, 8, 24][random.count(0, 2)])[:, :1, :1] * sight
        points[:, _KNEES + _ANKLES] += self._noise(len(points), 8)[:, 4:8] * random.scale(
            0.003, 0.07
        )
        if random.chance(0.35):
            # A hand that crosses the body drags the other one along.
            crossing = np.clip((chest[:, 0, 0] + 0.1 - points[:, 3, 0]) / 0.3, 0, 1)[:, None, None]
            pull = (
                crossing
                * random.between(0.1, 0.8)
                * (1 + 0.4 * self._noise(len(points), 2)[:, :1, :1])
            )
            pull = np.clip(pull, 0, 1)
            points[:, [9, 10]] += pull * (points[:, [2, 3]] - points[:, [9, 10]])

    def _lose_track(self, points: Floats, rate: float) -> None:
        """A hand sticks and then leaps, or a limb is put in the wrong place for a moment."""
        random = self.random
        for _ in range(random.generator.poisson(rate * len(points) / FPS / 8)):
            first = random.count(0, len(points) - 1)
            rows = slice(first, first + round(random.scale(1, 10)))
            limb = [[2, 3], [2, 3], [9, 10], [5, 6], [12, 13]][random.count(0, 4)]
            if random.chance(0.5):
                points[rows, limb] = points[first, limb]
            else:
                points[rows, limb] += random.astray(random.scale(0.03, 0.2))
        if random.chance(0.12):
            # Hidden legs flicker, and so does a hand in the lap or behind the body.
            points[:, _KNEES + _ANKLES] += self._noise(len(points), 4)[:, :4] * random.scale(
                0.02, 0.09
            )
