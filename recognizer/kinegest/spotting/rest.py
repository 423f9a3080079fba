"""Where the hands are when a person does nothing, measured from the head in the body frame."""

import numpy as np

from kinegest.preprocessing.layout import Layout
from kinegest.skeleton import Floats

# For the right hand; the left mirrors them.
_HANGING = np.array([0.22, -0.8, -0.03])
_ON_LAP = np.array([0.13, -0.66, -0.25])


def from_head(pose: Floats, layout: Layout) -> Floats:
    """Poses (..., 3 * n_joints) as positions (..., n_joints, 3) from the head, which they need."""
    joints = pose.reshape(*pose.shape[:-1], -1, 3)
    return joints - joints[..., [layout.head], :]


def hanging_gap_m(hand: Floats) -> Floats:
    """How far hands (..., 3) are from hanging beside the body."""
    return _gap_m(hand, _HANGING)


def resting_gap_m(hand: Floats) -> Floats:
    """How far hands (..., 3) are from hanging, or from lying in the lap."""
    return np.minimum(_gap_m(hand, _HANGING), _gap_m(hand, _ON_LAP))


def _gap_m(hand: Floats, place: Floats) -> Floats:
    either_side = np.concatenate([np.abs(hand[..., :1]), hand[..., 1:]], axis=-1)
    return np.linalg.norm(either_side - place, axis=-1)
