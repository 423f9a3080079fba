"""The other ways of making a gesture that its settings allow."""

import numpy as np

from kinegest.gesture import GestureSettings
from kinegest.recognition.preprocessing.layout import moving_joints
from kinegest.recognition.preprocessing.phases import LEAST_SWINGS, take_phases
from kinegest.skeleton import Floats, Joint, Take

N_STARTS = 8
"""At how many points a closed figure may begin. More cost time on every frame."""

_ELBOW_SHARE = 0.4
"""An elbow moves about this share as far as its hand."""
_SIDEWAYS_SHARE = 0.15
"""A stroke with less of its movement across has no side to keep."""
_RAISE_M = 0.15
"""A hand that climbs this far before its stroke came from rest."""
_KNOWN_FRAMES = 100
"""An elbow's place is guessed from at most so many frames of the take."""
_NEAR_M = 0.08
"""Those count in which the hand was about this near."""
_OPPOSITES = [joint.opposite for joint in Joint]
_ARMS = (
    (Joint.ELBOW_LEFT, (Joint.HAND_LEFT, Joint.WRIST_LEFT, Joint.HAND_TIP_LEFT, Joint.THUMB_LEFT)),
    (
        Joint.ELBOW_RIGHT,
        (Joint.HAND_RIGHT, Joint.WRIST_RIGHT, Joint.HAND_TIP_RIGHT, Joint.THUMB_RIGHT),
    ),
)


def variants_of(take: Take, settings: GestureSettings) -> list[Take]:
    """A take, and the variants of it that its gesture's settings ask for."""
    sides = [take, with_other_hand(take)] if settings.either_hand else [take]
    if settings.start_anywhere and not settings.pose:
        return sides + [shifted for side in sides for shifted in from_every_start(side)]
    return sides


def with_other_hand(take: Take) -> Take:
    """The same stroke made on the other side of the body: a swipe left still goes left."""
    sideways, joints = _sideways(take), take.joints
    mirrored = take.filled[:, _OPPOSITES]
    middle = np.nanmean(mirrored, axis=(0, 1))
    mirrored = mirrored - 2 * ((mirrored - middle) @ sideways)[..., None] * sideways
    first, last, turns, _ = take_phases(take)
    if len(turns) - 1 > LEAST_SWINGS:
        # With a swing to spare, a wave may begin either way, so it has no side to keep.
        return Take(mirrored, take.times)
    for elbow, hand in _ARMS:
        seen = [joint for joint in hand if joint.opposite in joints]
        if not seen or np.isnan(mirrored[first : last + 1, seen[0]]).all():
            continue
        along = mirrored[:, seen[0]] @ sideways
        stroke = along[first : last + 1]
        # A push or a swipe up has no side to keep: it drifts inwards with either hand.
        if (
            np.nanvar(stroke)
            < _SIDEWAYS_SHARE * np.nanvar(mirrored[first : last + 1, seen[0]], axis=0).sum()
        ):
            continue
        flip = np.nan_to_num(np.nanmin(stroke) + np.nanmax(stroke) - 2 * along)
        # The hand comes from the mirrored resting place, and goes back to it.
        for phase, edge, rest in ((slice(first), first, 0), (slice(last + 1, None), last, -1)):
            if not np.ptp(mirrored[[edge, rest], seen[0], 1]) > _RAISE_M:
                continue
            away = np.linalg.norm(mirrored[:, seen[0]] - mirrored[rest, seen[0]], axis=1)
            flip[phase] = flip[edge] * np.nan_to_num(away[phase] / (away[edge] + 1e-9)).clip(0, 1)
        before = mirrored[:, seen[0]].copy()
        mirrored[:, seen] += np.outer(flip, sideways)[:, None]
        mirrored[:, elbow] = _elbow_for(mirrored[:, seen[0]], before, mirrored[:, elbow])
    return Take(mirrored, take.times)


def _elbow_for(hand: Floats, known_hand: Floats, known_elbow: Floats) -> Floats:
    """An elbow goes where it was whenever the hand was near the same place."""
    some = slice(None, None, 1 + len(hand) // _KNOWN_FRAMES)
    gaps = ((hand[:, None] - known_hand[some]) ** 2).sum(axis=2)
    weights = np.exp((gaps.min(axis=1, keepdims=True) - gaps) / _NEAR_M**2)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights @ (known_elbow - _ELBOW_SHARE * known_hand)[some] + _ELBOW_SHARE * hand


def _sideways(take: Take) -> Floats:
    across = take.points[:, Joint.SHOULDER_RIGHT] - take.points[:, Joint.SHOULDER_LEFT]
    total = np.nansum(across, axis=0) * [1, 0, 1]
    return total / np.linalg.norm(total) if total.any() else np.array([1.0, 0.0, 0.0])


def from_every_start(take: Take) -> list[Take]:
    """The stroke of a closed figure, begun at other points that are evenly spaced along it."""
    first, last, *_ = take_phases(take)
    take = take[first : last + 1]
    lead = take.points[:, moving_joints(take)[0]]
    strides = np.nan_to_num(np.linalg.norm(np.diff(lead, axis=0), axis=1))
    # The hand's stop at the take's own start would sit in the middle of every other one.
    brisk = np.flatnonzero(strides >= 0.15 * np.percentile(strides, 90))
    loop = take[brisk[0] : brisk[-1] + 2]
    reached = np.cumsum(strides[brisk[0] : brisk[-1] + 1])
    starts = np.searchsorted(reached, reached[-1] * np.arange(1, N_STARTS) / N_STARTS) + 1
    return [Take(np.roll(loop.points, -start, axis=0), loop.times) for start in starts]


def turned(vectors: Floats, radians: float) -> Floats:
    """Poses or shapes, whose last axis holds x y z triples, turned about the vertical."""
    cos, sin = np.cos(radians), np.sin(radians)
    rotation = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
    return (vectors.reshape(-1, 3) @ rotation).reshape(vectors.shape)
