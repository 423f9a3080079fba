"""Where a person is within the edges of what a sensor sees."""

from typing import NamedTuple

import numpy as np

from kinegest.skeleton import N_JOINTS, PALMS, Body, Floats, Joint

USUAL_FIELD_DEGREES = 70.0, 55.0
"""Across and up, for a source that does not tell its own."""
EDGE_SHARE = 0.04
"""A hand or head this near an edge is about to be lost, as a share of the view."""
NEAREST_M = 0.1


class Framing(NamedTuple):
    """Places as in `CameraView`: mirrored, and as shares of the view from its top left corner.

    `joints` has shape (25, 2) and `fingers` (n_hands, 21, 2). `aspect` is width over height.
    """

    joints: Floats
    fingers: Floats
    aspect: float

    @property
    def crowded_edges(self) -> tuple[bool, bool, bool, bool]:
        """Whether the head or a hand is at the left, top, right and bottom edge."""
        places = self.joints[[Joint.HEAD, *PALMS]]
        (left, top), (right, _) = (places < EDGE_SHARE).any(0), (places > 1 - EDGE_SHARE).any(0)
        # Hands that are lowered out of view are at rest, so only the head counts there.
        return left, top, right, self.joints[Joint.HEAD, 1] > 1 - EDGE_SHARE


def framing_of(body: Body | None, field_degrees: tuple[float, float]) -> Framing:
    """For a sensor that gives no picture: the body as a pinhole camera would see it."""
    spans = 2 * np.tan(np.radians(field_degrees) / 2)

    def projected(points: Floats) -> Floats:
        return 0.5 + points[..., :2] * (1, -1) / np.maximum(points[..., 2:], NEAREST_M) / spans

    joints = np.full((N_JOINTS, 3), np.nan) if body is None else body.points
    fingers = np.empty((0, 21, 3)) if body is None or body.fingers is None else body.fingers
    return Framing(projected(joints), projected(fingers), float(spans[0] / spans[1]))
