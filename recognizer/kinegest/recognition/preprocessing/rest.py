"""Where the hands are when a person does nothing, measured from the chest."""

import numpy as np

from kinegest.recognition.preprocessing.layout import BODY
from kinegest.recognition.preprocessing.track import FROM_SHOULDERS, track_of
from kinegest.skeleton import Floats, Joint, Take

REST_HEIGHT_M = -0.38
"""A hand below this is hanging, or lies in the lap."""

_PLACES = np.array([[0.22, -0.58, -0.03], [0.13, -0.44, -0.25]])
"""Hanging and in the lap, for the right hand. The left mirrors them."""


def is_raised_from_rest(take: Take, hand: Joint) -> bool:
    """Whether a hand is at rest as a take begins, and no longer as it ends."""
    track, slot = track_of(take), int(BODY.among([hand]).argmax())
    first, last = track.raw[[0, track.n_ticks - 1], 3 * slot + 1]
    return track.anchor == FROM_SHOULDERS and bool(first < REST_HEIGHT_M <= last)


def resting_gap_m(hand: Floats) -> Floats:
    """How far hands (..., 3) are from hanging, or from lying in the lap."""
    either_side = np.concatenate([np.abs(hand[..., :1]), hand[..., 1:]], axis=-1)
    return np.linalg.norm(either_side[..., None, :] - _PLACES, axis=-1).min(axis=-1)
