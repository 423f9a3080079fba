"""What a webcam and its hand tracker make of a hand, faults included."""

import numpy as np
from scipy.signal import lfilter

from hands import anatomy
from hands.anatomy import FINGER_BENDS, KNUCKLE_BENDS, PITCH, PLACE, ROLL, TURN, TWIST, X, Y, Z
from kinegest.rig import DESK_M, HAND_M, Finger
from kinegest.skeleton import Floats
from people.actor import Random

_CHAINS = np.array([[0, *range(knuckle, knuckle + 4)] for knuckle in range(5, 21, 4)])


def frame_times(random: Random, seconds: float) -> Floats:
    fps = (30, 25, 20, 15, 12, 10, 7)[random.pick([6, 1, 1, 4, 3, 2, 0.4])]
    times = np.arange(round(seconds * fps) + 2) / fps
    lags_s = random.chance(0.3) * random.generator.uniform(0, 0.3 / fps, len(times))
    return np.asarray(times + lags_s * (times > 0))


def _lengths(points: Floats) -> Floats:
    bones = np.diff(points[:, _CHAINS], axis=2)
    return np.asarray(np.sqrt(np.einsum("nfbc,nfbc->nfb", bones, bones)).sum((1, 2)) / 4)


def _smoothed(values: Floats, step_s: float, seconds: float) -> Floats:
    kept = np.exp(-step_s / seconds)
    return np.asarray(lfilter([1 - kept], [1, -kept], values - values[0], axis=0) + values[0])


def _spells(random: Random, chances: Floats, n_frames: float) -> np.ndarray:
    """Runs of frames, each of which begins by its frame's chance and lasts up to `n_frames`."""
    frames = np.arange(len(chances))
    begins, lengths = random.generator.random((2, len(chances)))
    ends = np.where(begins < chances, frames + 1 + lengths**2 * n_frames, 0)
    return np.asarray(np.maximum.accumulate(ends.astype(int)) > frames)


def film(random: Random, times: Floats, postures: Floats, bottom_m: float) -> Floats:
    """The points (n, 21, 3) as the webcam source gives them: NaN where the hand is not found.

    `bottom_m` is the height of the picture's lower edge, from the chest.
    """
    step_s, travel = times[-1] / len(times), postures[:, :2] + 0.1 * postures[:, [ROLL, PITCH]]
    speeds = np.linalg.norm(np.diff(travel, axis=0, prepend=travel[:1]), axis=1) / step_s
    postures = _misread(random, postures, speeds, step_s)
    points, picture, distance = _projected(random, anatomy.points_of(random, postures), postures)
    hand = _estimated(random, points, picture, distance, step_s)
    is_high_enough = postures[:, Y] + points[:, Finger.MIDDLE_MCP, Y] > bottom_m
    is_in_view = is_high_enough & (np.abs(picture[:, X]) < random.between(0.55, 0.9))
    hand[~_found(random, is_in_view, speeds, step_s)] = np.nan
    if random.chance(0.12):  # In dim light a camera repeats its pictures.
        is_new = random.generator.random(len(times)) < 1 - 0.012 / step_s
        hand = hand[np.maximum.accumulate(np.arange(len(times)) * is_new)]
    return hand


def _misread(random: Random, postures: Floats, speeds: Floats, step_s: float) -> Floats:
    """A blurred hand's turn and bends are guessed, and now and then the guess is wild."""
    normal, postures = random.generator.standard_normal, postures.copy()
    unsure = random.scale(0.01, 0.09) * (1 + random.between(0, 2) * speeds.clip(0, 1.5))[:, None]
    errors = _smoothed(normal((len(postures), 11)), step_s, 0.06)
    postures[:, TURN.start : FINGER_BENDS.stop] += unsure * errors * 1.5
    if random.chance(0.55):
        # Fingers hide each other when the palm does not face the camera.
        is_edge_on = np.abs(np.cos(postures[:, PITCH]) * np.cos(postures[:, TWIST])) < 0.45
        often = step_s * random.scale(0.3, 2.5) * (0.08 + (2 + 3 * is_edge_on) * speeds.clip(0, 1))
        is_wild = _spells(random, often, random.scale(0.2, 1.2) / step_s)
        guesses = normal((16, 11))[np.cumsum(np.diff(is_wild, prepend=False)) % 16]
        postures[is_wild, TURN] += guesses[is_wild, :3] * [0.25, 0.35, 0.6]
        bends = (0.4 * guesses[is_wild, 3:4] + 0.6 * guesses[is_wild, 4:8] + 0.3).clip(0, 1.4)
        postures[is_wild, :2] += 0.015 * guesses[is_wild, 8:10]
        postures[is_wild, KNUCKLE_BENDS] += bends
        postures[is_wild, FINGER_BENDS] += bends
    if random.chance(0.1):  # One finger is never found.
        postures[:, KNUCKLE_BENDS.start + random.count(0, 3) + np.array([0, 4])] = 1.3
    return postures


def _projected(random: Random, points: Floats, postures: Floats) -> tuple[Floats, Floats, Floats]:
    """From a camera that is askew: the points, and the wrist's direction and distance."""
    chest_m, tilt = random.scale(0.65, 1.7), random.off(0.13)
    cos, sin = np.cos(tilt), np.sin(tilt)
    tilted = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
    lean = random.off(0.05)
    tilted = tilted @ [[1, lean, 0], [-lean, 1, 0], [0, 0, 1]]
    points = (points.reshape(-1, 3) @ tilted).reshape(points.shape)
    wrist = postures[:, PLACE] @ tilted + [random.off(0.08), -random.between(0, 0.2), chest_m]
    distance = np.maximum(wrist[:, Z], 0.22)
    picture = wrist[:, :2] / distance[:, None]
    points[..., :2] -= picture[:, None].clip(-0.6, 0.6) * points[..., 2:]
    return points, picture, distance


def _estimated(
    random: Random, points: Floats, picture: Floats, distance: Floats, step_s: float
) -> Floats:
    """The tracker flattens a hand, so one that points at the camera seems small and far."""
    normal, has_depth = random.generator.standard_normal, random.chance(0.2)
    points[..., Z] *= 1 if has_depth else random.between(0.35, 1.1)
    lean = random.between(-0.05, 0.25) * (not has_depth)
    points[..., Z] -= lean * np.hypot(points[..., X], points[..., Y])
    points += normal(points.shape, np.float32) * random.scale(0.0004, 0.003) * [1, 1, 1.5]
    scale = HAND_M / _smoothed(_lengths(points), step_s, 0.5)
    seeming = distance if has_depth else _smoothed(distance, step_s, 0.5) * scale
    wander = _smoothed(normal(len(points)), step_s, 0.3) * np.sqrt(0.6 / step_s)
    seeming = seeming * random.factor(0.15) * np.exp(random.scale(0.003, 0.04) * wander)
    place = np.column_stack([picture * DESK_M, seeming])
    place += normal(place.shape) * random.scale(0.0003, 0.003)
    return np.asarray(points * scale[:, None, None] + place[:, None])


def _found(random: Random, is_in_view: np.ndarray, speeds: Floats, step_s: float) -> np.ndarray:
    """The frames in which the tracker has the hand. It loses a quick one most."""
    is_found = is_in_view.copy()
    if random.chance(0.5):
        chances = step_s * (random.scale(0.02, 0.6) + random.scale(0.5, 8) * speeds**2)
        is_found &= ~_spells(random, chances, random.between(0.1, 0.5) / step_s)
    if random.chance(0.12):  # In dim light, any brisk hand is a blur.
        is_found &= speeds < random.between(0.4, 1.2)
    # A hand that has just come into view takes a moment to be found.
    comes = np.diff(is_found.astype(int), prepend=1) > 0
    return np.asarray(is_found & ~_spells(random, comes * random.between(0, 1), 0.2 / step_s))
