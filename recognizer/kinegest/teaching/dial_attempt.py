"""One try at a dial's take: from the signal to go until the limbs hold still at its top."""

from collections.abc import Sequence

import numpy as np

from kinegest.skeleton import Take
from kinegest.teaching.attempt import MAX_GESTURE_S, START_WITHIN_S, Verdict
from kinegest.teaching.cue import Problem
from kinegest.values.dial import MIN_TRAVEL, limb_tracks, why_no_dial

_HELD_S = 0.8
"""So much stillness ends the take. Less ends it at a pause on the way."""
_HELD_SHARE = 0.08
"""Limbs that stray by less than this share of their travel are being held still."""
_EARLY_S = 0.3
"""The movement may begin this long before the signal."""


def judge_dial(seen: Take, go_s: float) -> Verdict:
    """Judge all that was seen since shortly before the signal, which came at `go_s`."""
    now_s = seen.clock[-1]
    seen = seen.between(go_s - _EARLY_S, now_s)
    tracks = list(limb_tracks(seen).values())
    if not tracks:
        return Problem.HIDDEN if now_s - go_s > START_WITHIN_S else None
    track = max(tracks, key=lambda each: np.ptp(each, axis=0).max())
    away = np.linalg.norm(track - track[0], axis=1)
    # A twitch is taken for the dial only once nothing larger has followed it.
    if away.max() < (MIN_TRAVEL if now_s - go_s > START_WITHIN_S else 3 * MIN_TRAVEL):
        return Problem.NO_MOVEMENT if now_s - go_s > START_WITHIN_S else None
    ending = track[seen.clock >= now_s - _HELD_S]
    strayed = np.linalg.norm(ending - ending.mean(axis=0), axis=1).mean()
    if strayed > max(_HELD_SHARE * away.max(), MIN_TRAVEL) / 4:
        return Problem.ENDLESS if now_s - go_s > MAX_GESTURE_S else None
    return seen


def goes_the_same_way(take: Take, siblings: Sequence[Take]) -> bool:
    return all(why_no_dial([take, sibling]) is None for sibling in siblings)
