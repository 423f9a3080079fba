"""Spells at a desk as the network's features, with what it should answer."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hands import anatomy, camera, commands, everyday
from hands.anatomy import PITCH, PLACE, ROLL, Y, Z
from hands.commands import Stroke
from hands.mover import Mover
from kinegest.gesture import READY_NAMES
from kinegest.recognition.desk.features import (
    HZ,
    N_FEATURES,
    OTHER_HAND,
    TOLD_TO_OTHER,
    features_of,
)
from kinegest.recognition.ready import MIRRORED
from kinegest.skeleton import Floats, Joint
from kinegest.storage.formats import read_take
from networks import IGNORED, Days
from people.actor import Random

EPISODE_S = 10
CAPTURED_SHARE = 0.25
"""Of episodes that follow a real person's arm. More is quieter, and finds fewer gestures."""
COMMAND_SHARE = 0.6
"""Of what a generated hand does."""
WRONG_SIDE_SHARE = 0.12
"""Of episodes in which the tracker takes a left hand for a right one."""
LEAST_SEEN_SHARE = 0.55
"""A gesture need not be found if less of it was seen. Lower teaches the network to guess."""

_COMMANDS = {commands.swipe: 6.5, commands.wave: 1.2, commands.circle: 1.8, commands.push: 0.7}
_TICKS = np.arange(-1, EPISODE_S * HZ - 1) / HZ
_MIRROR = np.array([-1.0, 1, 1])
_OPENING_S = 1.5
"""An episode may begin this far into a movement, as a stream does when a hand is already up."""


def captured_arms(folders: Sequence[Path]) -> list[Floats]:
    """The arms of real people who command nothing, as right arms seen from the front.

    Each has a row for each tick: the wrist's place from the chest, then the hand's roll and pitch.
    """
    arms = []
    for path in sorted(path for folder in folders for path in folder.rglob("*.csv.gz")):
        take = read_take(path)
        ticks = np.arange(take.clock[0], take.clock[-1], 1 / HZ)
        points = take.filled[np.searchsorted(take.clock, ticks - 1e-3)]
        left, right = points[:, Joint.SHOULDER_LEFT], points[:, Joint.SHOULDER_RIGHT]
        across = (right - left) * [1, 0, 1]
        across /= np.linalg.norm(across, axis=1, keepdims=True)
        axes = np.stack([across, 0 * across + [0, 1, 0], np.cross(across, [0, 1, 0])], axis=2)
        points = (points - (left + right)[:, None] / 2) @ axes
        for side, mirror in (("LEFT", _MIRROR), ("RIGHT", 1)):
            elbow, wrist, hand = (
                points[:, Joint[f"{part}_{side}"]] * mirror for part in ("ELBOW", "WRIST", "HAND")
            )
            aim = wrist - elbow if np.isnan(hand).any() else hand - wrist
            x, y, z = (aim / (np.linalg.norm(aim, axis=1, keepdims=True) + 1e-9)).T
            arm = np.column_stack([wrist, np.arcsin(x), np.unwrap(np.arctan2(-z, y))])
            if len(arm) > 2 * HZ and np.isfinite(arm).all():
                arms.append(arm)
    return arms


def _interest(arm: Floats) -> float:
    """How much a hand is raised in front of the body, and most of all how it moves there."""
    is_seen = (arm[1:, Y] > -0.25) & (arm[1:, Z] < 0)
    speeds = np.abs(np.diff(arm[:, :2], axis=0)).max(axis=1) * HZ
    return float(is_seen @ (0.1 + speeds.clip(0, 0.5)))


def _retold(random: Random, arm: Floats, times: Floats) -> Floats:
    """Part of a real arm's movement at another pace, with a generated hand on it."""
    rows = times * HZ * random.factor(0.15)
    starts = [int(random.between(0, max(len(arm) - rows[-1], 0))) for _ in range(2)]
    rows += max(starts, key=lambda start: _interest(arm[start : start + len(_TICKS)]))
    hand = Mover(random, times)
    hand.at(-2)
    while hand.now < EPISODE_S:
        shape = anatomy.relaxed(random, 0.13) if random.chance(0.85) else anatomy.closed(random)
        twist = random.between(0.4, 3.2) if random.chance(0.75) else random.between(-2, 4.2)
        hand.to(0, (random.off(0.15), random.off(0.25), twist), shape, random.between(0.4, 1.2))
        hand.wait(0.5, 9)
    postures = hand.postures()
    for axis in range(PITCH + 1):
        postures[:, axis] += np.interp(rows, np.arange(len(arm)), arm[:, axis])
    return postures


def _acted(random: Random, times: Floats) -> tuple[Floats, list[Stroke], Floats]:
    """Postures, the gestures among them, and the frames in which the hand is not found yet."""
    hand, strokes, is_unfound = Mover(random, times), [], np.zeros(len(times), bool)
    hand.at(random.between(-_OPENING_S, 0.3))
    while hand.now < EPISODE_S - 1:
        is_found_late, first_move = hand.is_resting and random.chance(0.35), len(hand.ends)
        if random.chance(COMMAND_SHARE):
            strokes += list(_COMMANDS)[random.pick(list(_COMMANDS.values()))](hand)
        else:
            list(everyday.HABITS)[random.pick(list(everyday.HABITS.values()))](hand)
        if is_found_late:
            is_unfound |= (times < hand.ends[first_move]) & (times > hand.ends[first_move] - 1.2)
        if not hand.is_resting:
            hand.wait(0, 0.7)
            if random.chance(0.5):
                hand.lower()
        if hand.is_resting:
            hand.wait(0.1, 1.3)
    return hand.lower().postures(), strokes, is_unfound


def _is_seen_enough(stroke: Stroke, times: Floats, postures: Floats, is_seen: np.ndarray) -> bool:
    during = (times >= stroke.began - 0.2) & (times < stroke.due - 0.1)
    seen = during & is_seen
    if stroke.began < 0 or stroke.due > _TICKS[-1] or seen.sum() < 4:
        return False
    if not stroke.name.startswith("swipe"):
        return bool(seen.sum() > LEAST_SEEN_SHARE * during.sum())
    path = postures[:, PLACE] + 0.12 * postures[:, [ROLL, PITCH, PITCH]] * [1, -1, 0]
    axis = int(stroke.name in ("swipe_up", "swipe_down"))
    return bool(np.ptp(path[seen, axis]) > max(LEAST_SEEN_SHARE * np.ptp(path[during, axis]), 0.12))


def _features(random: Random, times: Floats, hand: Floats) -> np.ndarray:
    fingers = np.full((len(times), 2, *hand.shape[1:]), np.nan)
    fingers[:, 1] = hand
    # Some sources send no frame while they see no hand.
    is_sent = ~np.isnan(hand[:, 0, 0]) | random.chance(0.7)
    is_sent[[0, -1]] = True
    return features_of(fingers[is_sent], times[is_sent])[: len(_TICKS), 1]


def _during(start: float, end: float) -> np.ndarray:
    return np.asarray((start <= _TICKS) & (end > _TICKS))


def _mark(days: Days, row: int, place: int, stroke: Stroke, code: int) -> None:
    begun = _during(stroke.began, stroke.due)
    ages = _TICKS[begun] - stroke.began
    days.marks[row, _during(stroke.earliest, stroke.due)] = 16 * place + code
    days.under_way[row, begun], days.ages[row, begun] = code, ages
    days.shares[row, begun] = np.minimum(0.7 * ages / (stroke.earliest - stroke.began), 1)
    days.labels[row, _during(stroke.due - 0.1, stroke.until)] = code


def days(seed: int, count: int, arms: Sequence[Floats]) -> Days:
    """`arms` are those of `captured_arms`."""
    shape = count, len(_TICKS)
    made = Days(
        np.zeros((*shape, N_FEATURES), np.float16),
        *np.zeros((3, *shape), np.int8),
        *np.zeros((2, *shape), np.float16),
    )
    interests, told = np.array([*map(_interest, arms)]), list(TOLD_TO_OTHER)
    for row in range(count):
        random = Random(seed, 10, row)
        times, strokes = camera.frame_times(random, EPISODE_S), list[Stroke]()
        is_unfound: np.ndarray
        if arms and random.chance(CAPTURED_SHARE):
            postures, is_unfound = _retold(random, arms[random.pick(interests)], times), times < 0
        else:
            postures, strokes, is_unfound = _acted(random, times)
        bottom_m = random.between(-0.3, -0.08) if random.chance(0.85) else -0.6
        hand = camera.film(random, times, postures, bottom_m)
        hand[is_unfound] = np.nan
        is_seen = ~np.isnan(hand[:, 0, 0])
        is_mistaken = random.chance(WRONG_SIDE_SHARE)
        features = made.features[row]
        features[:] = _features(random, times, hand * _MIRROR if is_mistaken else hand)

        company = random.pick([7.5, 1.7 * (row > 0), 0.8] if strokes else [5, 3.5 * (row > 0), 1.5])
        if company == 1:  # The other hand is in view, and minds its own business.
            other = made.features[random.count(0, row - 1)][:, told]
            features[:, OTHER_HAND:] = other * [1, *[random.scale(0.03, 0.5) if strokes else 1] * 3]
        elif company == 2:  # What both hands do together is talk.
            other = np.roll(features[:, told], random.count(-3, 3), axis=0)
            gains = random.between(0.6, 1.15) * (1 + random.astray(0.2))
            features[:, OTHER_HAND:] = other * [1, *gains]
            continue
        for stroke in strokes:
            made.labels[row, _during(stroke.earliest, stroke.until + 0.3)] = IGNORED
        whole = [each for each in strokes if _is_seen_enough(each, times, postures, is_seen)]
        for place, stroke in enumerate(whole[:7], 1):
            code = READY_NAMES.index(stroke.name)
            _mark(made, row, place, stroke, 1 + (MIRRORED[code] if is_mistaken else code))
    return made
