"""Takes of plain numbers, such as a mouse's pixels: how they are known, and how they are scaled.

A take's rig says whether it holds them. Where that is unstated, as in takes that earlier releases
stored, its numbers must show it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kinegest.inputs import BODY_PARTS, FILLER, is_misshapen, joints_of_inputs
from kinegest.limits import MAX_TYPICAL_REACH_M
from kinegest.skeleton import Floats, Joint, Take

USUAL_EXTENT_M = 0.5
"""The busiest number of a usual take is scaled to move this far, as a hand would."""

_SHORTEST_REACH_M = 0.04
_LONGEST_REACH_M = 5.0
"""Numbers that move less or more than these cannot be a joint's metres."""
_N_SAMPLES = 9
"""So many frames of a take are checked for a person's proportions."""
_UNIT_OVER_JITTER = 40
"""No unit is under this many times its number's jitter. Lower makes noise a gesture."""
_SIGNAL_OVER_JITTER = 10
"""A number that moves less than this many times its jitter is idle."""
_FEWEST_VALUES = 4
"""A number with fewer different values only twitches."""
_OTHER_UNIT_SHARE = 1 / 50
"""A number that is this small beside the rest has a unit of its own."""
_SIZE_RANGE = 3
"""A number that leads a take has a unit within this factor of its own largest movement."""


def plain_joints(takes: Sequence[Take], recorded: NDArray[np.bool_]) -> tuple[Joint, ...]:
    """The joints that hold the takes' plain numbers, or none if they are a body's positions.

    `recorded`, of shape (n_takes, 25), says which joints each take has.
    """
    anywhere, kinds = recorded.sum(axis=0) > 0, {take.rig.kind for take in takes}
    joints = joints_of_inputs(int(anywhere.sum()))
    is_in_order = anywhere[joints].all()
    if kinds == {"numbers"}:
        return tuple(joints if is_in_order else map(Joint, np.flatnonzero(anywhere).tolist()))
    if kinds <= {"numbers", "unstated"} and joints and is_in_order:
        return _guessed(takes, recorded, joints)
    return ()


def _guessed(
    takes: Sequence[Take], recorded: NDArray[np.bool_], joints: list[Joint]
) -> tuple[Joint, ...]:
    whole = [take for take, own in zip(takes, recorded, strict=True) if own[joints].all()]
    if Joint.SHOULDER_RIGHT in joints:
        samples = (take.points[:: len(take) // _N_SAMPLES + 1] for take in whole)
        is_plain = bool(whole) and all(map(is_misshapen, samples))
    elif len(joints) in BODY_PARTS:
        is_plain = any(_cannot_be_metres(take.points[:, joints]) for take in whole)
    else:
        is_plain = True
    return tuple(joints) if is_plain else ()


def _cannot_be_metres(points: Floats) -> bool:
    points = points[~np.isnan(points).any(axis=(1, 2))]
    if len(points) < 2:
        return False
    if (np.abs(points[:, -1, 2]) == FILLER).all() or np.median(
        np.abs(points).max(axis=2)
    ) >= MAX_TYPICAL_REACH_M:
        return True
    if np.abs(points).max() < _SHORTEST_REACH_M:
        return True
    if np.ptp(points, axis=0).max() <= _LONGEST_REACH_M:
        return False
    return bool(np.ptp(np.percentile(points, [5, 95], axis=0), axis=0).max() > _LONGEST_REACH_M)


def units_of(takes: Sequence[Take], joints: Sequence[Joint]) -> Floats:
    """How far each number must move to count as `USUAL_EXTENT_M`, of shape (3 * n_joints,).

    Numbers share one unit, so that a drawing keeps its shape and a wobble stays small. Those that
    are far smaller than the rest get their own, and none is so small that jitter becomes movement.
    """
    tables = [take.points[:, list(joints)].reshape(len(take), -1) for take in takes]
    tables = [table[~np.isnan(table).any(axis=1)] for table in tables]
    tables = [table for table in tables if len(table)]
    if not tables:
        return np.ones(3 * len(joints))
    values, jitter = np.concatenate(tables), np.median([*map(_jitter, tables)], axis=0)
    extents = np.array([np.ptp(table, axis=0) for table in tables])
    is_twitch = (
        1 + np.count_nonzero(np.diff(np.sort(values, axis=0), axis=0), axis=0) < _FEWEST_VALUES
    )
    jitter = np.where(is_twitch & (len(values) > 2 * _FEWEST_VALUES), extents.max(axis=0), jitter)
    extents = extents * (extents > _SIGNAL_OVER_JITTER * jitter)
    leaders, reaches = extents.argmax(axis=1), extents.max(axis=1)
    shared = float(np.median(reaches[reaches > 0])) if reaches.any() else 1.0
    own = extents.max(axis=0)
    is_other = (own > 0) & (np.abs(values).max(axis=0) < _OTHER_UNIT_SHARE * shared)
    units = np.where(is_other, own, shared)
    for leader in set(leaders[reaches > 0].tolist()):
        units[leader] = np.clip(units[leader], own[leader] / _SIZE_RANGE, own[leader] * _SIZE_RANGE)
    return np.asarray(np.maximum(units, _UNIT_OVER_JITTER * jitter))


def _jitter(table: Floats) -> Floats:
    """Each column's noise, as a standard deviation. Smooth movement has no fourth difference."""
    if len(table) < 2 * _FEWEST_VALUES:
        return np.zeros(table.shape[1])
    return np.asarray(np.median(np.abs(np.diff(table, 4, axis=0)), axis=0) / 5.6)
