"""Held poses."""

import numpy as np

from kinegest.preprocessing.body_frame import poses_of
from kinegest.preprocessing.layout import Layout
from kinegest.skeleton import Joint, Take


def resembles_rest(take: Take) -> bool:
    layout = Layout((Joint.HAND_LEFT, Joint.HAND_RIGHT), True)
    hands = np.median(poses_of(take, layout), axis=0).reshape(2, 3)
    return bool((np.linalg.norm(hands - [[-0.24, -0.58, -0.05], [0.24, -0.58, -0.05]], axis=1) < 0.25).all())
