"""What the embedding learns from: pairs of stretches that are one gesture, and others that are not.

Generated people show each invented gesture twice. Real movement has no labels, so a stretch of it
is varied twice, as a person would repeat it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.compiled import compiled
from kinegest.recognition.network.causal import Singles
from kinegest.recognition.network.embedding import AFTER_TICKS, BEFORE, features_of
from kinegest.recognition.preprocessing.layout import BODY, HAND, RIGHT
from kinegest.recognition.preprocessing.track import HZ, rest_of, track_of
from kinegest.skeleton import Floats, Take
from people import episodes
from people.actor import Random
from people.inventions import Manner, signature
from people.sensors import Sensor

N_SHOWN = 4
SECONDS = 13
N_TICKS = SECONDS * HZ
SAME, NEXT, REVERSED, OTHER_ARM, HALF, SHALLOW = range(6)
"""A real stretch as it is, and the near copies that it must differ from."""

_TRUNK, _LEFT_ARM, _LEFT_LEG, _RIGHT_ARM, _RIGHT_LEG = range(5)
_LIMB = np.array([0, 0, 1, 1, 0, 2, 2, 0, 3, 3, 0, 4, 4])
_LOOSENESS = np.array([0.3] + [0.2, 0.7, 1, 0.2, 0.6, 0.7] * 2)
_OPPOSITE = np.array([BODY.joints.index(joint.opposite) for joint in BODY.joints])
_REST = rest_of(BODY)

Millimetres = NDArray[np.int16]


class Showings(NamedTuple):
    """A row for two people who show the same `N_SHOWN` gestures.

    Attributes
    ----------
    poses : ndarray of shape (n, 2, N_TICKS, 13, 3)
    ticks : ndarray of shape (n, 2, N_SHOWN, 4)
        When each gesture starts, when its stroke begins and ends, and when the limbs are back.
    seen : ndarray of shape (n, 2, 13)
    signatures : ndarray of shape (n, N_SHOWN, n_dimensions)
    swings : ndarray of shape (n, N_SHOWN)
    """

    poses: Millimetres
    ticks: NDArray[np.int64]
    seen: NDArray[np.bool_]
    signatures: Singles
    swings: NDArray[np.bool_]


def _poses(take: Take) -> tuple[Millimetres, NDArray[np.bool_]]:
    track = track_of(take)
    poses = track.poses[np.minimum(np.arange(N_TICKS), track.n_ticks - 1)].reshape(N_TICKS, -1, 3)
    return (1000 * poses.clip(-30, 30)).astype(np.int16), track.tracked


def _showings(random: Random) -> tuple[np.ndarray, ...]:
    gestures, liberty = episodes.repertoire(random, N_SHOWN), random.between(0.25, 1.05)
    poses, spans = [], np.zeros((2, N_SHOWN, 4))
    for own in spans:
        order, sensor = random.generator.permutation(N_SHOWN), Sensor(random, 0)
        while not sensor.sees_legs and any(gesture.foot for gesture in gestures):
            sensor = Sensor(random, 0)
        shown = [(gestures[index], Manner(random, liberty)) for index in order]
        points, own[order] = episodes.showing(random, shown, SECONDS, random.between(0.1, 0.7))
        poses.append(_poses(sensor.record(points)))
    return (
        np.stack([own for own, _ in poses]),
        (spans * HZ).astype(np.int64) + 2,  # The smoothing lags.
        np.stack([seen for _, seen in poses]),
        np.array([*map(signature, gestures)], np.float32),
        np.array([bool(each.hand) and each.hand[-1].kind == "swing" for each in gestures]),
    )


def showings(seed: int, count: int) -> Showings:
    rows = [_showings(Random(seed, 1, number)) for number in range(count)]
    return Showings(*map(np.stack, zip(*rows, strict=True)))


def ordinary(seed: int, count: int, captures: episodes.Captures | None) -> Millimetres:
    """Episodes (count, N_TICKS, 13, 3) in which no gesture is made: real ones, if there are any."""
    randoms = (Random(seed, 2, captures is None, number) for number in range(count))
    takes = (
        captures.retold(random, SECONDS, 0) if captures else episodes.chores(random, SECONDS)
        for random in randoms
    )
    return np.stack([_poses(take)[0] for take in takes])


@compiled
def seed_draws(seed: int) -> None:
    np.random.seed(seed)


@compiled
def _wobble(n_rows: int, cycles: float) -> Floats:
    """Smooth noise of about unit spread, of shape (n_rows, 3)."""
    noise = np.empty((n_rows, 3))
    for axis in range(3):
        rate, phase = 6.3 * cycles * np.random.uniform(0.4, 1.6) / n_rows, np.random.uniform(0, 6.3)
        size = 1.4 * np.random.randn()
        for row in range(n_rows):
            noise[row, axis] = size * math.sin(rate * row + phase)
    return noise


@compiled
def _repeated(poses: Floats, amount: float) -> Floats:
    """The same movement as someone might make it again: each limb a little otherwise."""
    n_rows, again = len(poses), np.empty_like(poses)
    size, anchor = 0.12 * np.random.randn(), np.random.rand()
    for limb in range(5):
        change = 0.1 * np.random.randn(3, 3) + (size + 0.1 * np.random.randn()) * np.eye(3)
        lag, drift, shift = _wobble(n_rows, 1.0), _wobble(n_rows, 2.0), 0.035 * np.random.randn(3)
        flicker = _wobble(n_rows, 5.0) * 0.04 * np.random.rand()
        flicker *= limb in (_LEFT_LEG, _RIGHT_LEG) and np.random.rand() < 0.25
        for joint in np.flatnonzero(limb == _LIMB):
            usual, busy, build = np.empty(3), 0.0, 0.02 * np.random.randn(3)
            for axis in range(3):
                mean = poses[:, joint, axis].mean()
                usual[axis] = poses[0, joint, axis] + anchor * (mean - poses[0, joint, axis])
                busy += poses[:, joint, axis].var()
            loose = amount * _LOOSENESS[joint]
            for row in range(n_rows):
                then = min(max(round(row + 0.02 * amount * n_rows * lag[row, 0]), 0), n_rows - 1)
                for axis in range(3):
                    place = poses[then, joint, axis] + build[axis] + flicker[row, axis]
                    for other in range(3):
                        place += (
                            amount
                            * change[axis, other]
                            * (poses[then, joint, other] - usual[other])
                        )
                    place += loose * (
                        shift[axis] + (0.008 + 0.12 * math.sqrt(busy)) * drift[row, axis]
                    )
                    again[row, joint, axis] = place
    return again


@compiled
def _scale(poses: Floats, limbs: NDArray[np.bool_], about: int, factor: float) -> None:
    for joint in range(poses.shape[1]):
        if limbs[_LIMB[joint]]:
            for axis in range(3):
                still = poses[about, joint, axis]
                for row in range(len(poses)):
                    poses[row, joint, axis] = still + factor * (poses[row, joint, axis] - still)


@compiled
def _seen_as(poses: Floats, first: int, last: int, seen: NDArray[np.bool_], flip: bool) -> Singles:
    """The features of a loosely cut stretch. As in a cut take, its surroundings may be absent."""
    slack = 0.06 * (last - first) + 0.7
    first = min(max(round(first + slack * np.random.randn()), 0), len(poses) - 4)
    last = min(max(round(last + 0.7 * slack * np.random.randn()), first + 3), len(poses) - 1)
    oldest = first if np.random.rand() < 0.25 else 0
    newest = last if np.random.rand() < 0.25 else len(poses) - 1
    if flip:
        poses, seen = poses[:, _OPPOSITE], seen[_OPPOSITE]
        poses[:, :, 0] *= -1
    rows = np.ascontiguousarray(poses).reshape(len(poses), -1)
    return features_of(rows, (oldest, first, last, newest), seen)


@compiled
def _window(episode: Millimetres, first: int, last: int) -> tuple[Floats, int, int]:
    start = max(first - round(BEFORE[0] * (last - first)) - 2, 0)
    end = min(last + AFTER_TICKS + (last - first) // 8 + 2, len(episode))
    return episode[start:end] / 1000, first - start, last - start


@compiled
def shown(
    episode: Millimetres, first: int, last: int, seen: NDArray[np.bool_], flip: bool
) -> Singles:
    """The features of a part of an episode."""
    poses, first, last = _window(episode, first, last)
    return _seen_as(poses, first, last, seen, flip)


@compiled
def lively_stretch(episodes: Millimetres) -> tuple[int, int, int]:
    """An episode and two ticks between which something moves, seldom by walking."""
    while True:
        index, length = np.random.randint(len(episodes)), round(0.45 * HZ * 7 ** np.random.rand())
        first, reach_mm = np.random.randint(N_TICKS - length - AFTER_TICKS), 0.0
        part = episodes[index, first : first + length : 3].astype(np.float64)
        travel_mm = math.sqrt(part[:, 1, 0].var() + part[:, 1, 2].var())
        for joint in (0, HAND, 6, HAND + RIGHT, 12):
            spread = part[:, joint, 0].var() + part[:, joint, 1].var() + part[:, joint, 2].var()
            reach_mm = max(reach_mm, math.sqrt(spread))
        if np.random.rand() < min(reach_mm / 150, 1) ** 2 / (1 + (travel_mm / 80) ** 2):
            return index, first, first + length


@compiled
def real_pairs(episodes: Millimetres, features: Singles) -> None:
    """Fill `features` (n, 2, …) with pairs. Each odd pair is a near copy of the one before it."""
    for pair in range(0, len(features), 2):
        index, start, end = lively_stretch(episodes)
        calm = np.zeros(5, np.bool_)
        calm[_LEFT_ARM + 2 * np.random.randint(2)] = np.random.rand() < 0.5
        calm[::2] = np.random.rand() < 0.45
        flip, hangs = np.random.rand() < 0.5, np.random.rand() < 0.6
        for copy, kind in enumerate((SAME, np.random.randint(NEXT, SHALLOW + 1))):
            later = round((end - start) * np.random.uniform(0.4, 1.3)) * (kind == NEXT)
            later = later if end + later < N_TICKS - AFTER_TICKS else -min(later, start)
            poses, first, last = _window(episodes[index], start + later, end + later)
            _scale(poses, calm, first, 0.1)
            if kind == REVERSED:
                poses, first, last = (
                    poses[::-1].copy(),
                    len(poses) - 1 - last,
                    len(poses) - 1 - first,
                )
            elif kind == HALF:
                last = first + max(round((last - first) * np.random.uniform(0.4, 0.6)), 3)
            elif kind == SHALLOW:
                _scale(poses, np.ones(5, np.bool_), first, 0.35)
            elif kind == OTHER_ARM:
                other, begins, _ = lively_stretch(episodes)
                joint = HAND - 1 + RIGHT * np.random.randint(2)
                for row in range(len(poses)):
                    then = min(max(begins + row - first, 0), N_TICKS - 1)
                    poses[row, joint : joint + 2] = episodes[other, then, joint : joint + 2] / 1000
            for showing in range(2):
                again = _repeated(poses, np.random.uniform(0.3, 1.3))
                for joint in np.flatnonzero(calm[_LIMB] & (_LIMB % 2 == 1) & (kind != OTHER_ARM)):
                    # An idle arm hangs or is held up, which changes no gesture.
                    if hangs != (showing and index % 4 == 0):
                        again[:, joint] += _REST[joint] - poses[first, joint]
                seen = (
                    (_LIMB % 2 == 1) | (_LIMB == _TRUNK) | (not calm[0] or np.random.rand() < 0.8)
                )
                features[pair + copy, showing] = _seen_as(again, first, last, seen, flip)


@compiled
def generated_pairs(shows: Showings, features: Singles, signatures: Singles) -> None:
    """Fill `features` (n, 2, …) with pairs, each cut in one of the ways that a take is."""
    count = 0
    while count < len(features):
        index, flip = np.random.randint(len(shows.poses)), np.random.rand() < 0.5
        begins, ends = ((0, 3), (0, 2), (1, 2), (1, 2))[np.random.randint(4)]
        for gesture in range(N_SHOWN):
            if count == len(features) or shows.ticks[index, :, gesture, ends].max() > N_TICKS - 5:
                continue
            for showing in range(2):
                ticks = shows.ticks[index, showing, gesture]
                first, last = ticks[begins], max(ticks[ends], ticks[begins] + 4)
                if begins and shows.swings[index, gesture]:
                    # Any few swings of a wave are the wave.
                    spare = 0.22 * (last - first)
                    first += round(spare * np.random.rand())
                    last -= round(spare * np.random.rand())
                episode, seen = shows.poses[index, showing], shows.seen[index, showing]
                features[count, showing] = shown(episode, first, last, seen, flip)
            signatures[count] = shows.signatures[index, gesture]
            count += 1


@compiled
def lively_features(episodes: Millimetres, features: Singles) -> None:
    """Fill `features` with stretches that begin and end anywhere."""
    for row in range(len(features)):
        index, first, last = lively_stretch(episodes)
        seen = np.ones(len(_LIMB), np.bool_)
        features[row] = shown(episodes[index], first, last, seen, np.random.rand() < 0.5)
