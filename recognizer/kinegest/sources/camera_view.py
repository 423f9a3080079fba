"""The user's own picture, for the window alone.

It is no part of a frame, so it cannot reach a recording, a report or the network.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinegest.orientation import OPPOSITES
from kinegest.skeleton import Floats
from kinegest.sources.base import Source


@dataclass(frozen=True, eq=False, repr=False)
class CameraView:
    """A picture as in a mirror, and what was found in it.

    A place is x from the left and y from the top, as shares of the width and the height. It may
    lie beyond the edge, and is NaN for what was not seen.

    Attributes
    ----------
    pixels : ndarray of shape (height, width, 3)
        Red, green and blue, contiguous.
    joints : ndarray of shape (25, 2)
    fingers : ndarray of shape (2, 21, 2)
    """

    pixels: NDArray[np.uint8]
    joints: Floats
    fingers: Floats

    def flipped(self) -> "CameraView":
        """With left and right exchanged, in the picture and in the body."""
        joints, fingers = (
            places * (-1.0, 1.0) + (1.0, 0.0)
            for places in (self.joints[OPPOSITES], self.fingers[::-1])
        )
        return CameraView(np.ascontiguousarray(self.pixels[:, ::-1]), joints, fingers)


def has_picture(source: Source | None) -> bool:
    return hasattr(source, "camera_view")


def camera_view(source: Source | None) -> CameraView | None:
    """The latest picture, if there is one. Pictures are made only while this is called often."""
    latest = getattr(source, "camera_view", None)
    view: CameraView | None = latest() if latest else None
    # Such a camera gives a mirror's picture already.
    is_mirrored = getattr(source, "orientation", {}).get("mirror")
    return view.flipped() if view and is_mirrored else view
