"""An exercise's way out, along which every repetition is measured."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinegest.recognition.candidate import Hand
from kinegest.recognition.preprocessing.track import HZ
from kinegest.recognition.repetitions.angles import ranges_of
from kinegest.recognition.repetitions.excursion import (
    Excursion,
)
from kinegest.skeleton import Floats

N_SEGMENTS = 4
"""A way out is so many straight pieces. More follow an arc better, and the sensor's jitter too."""
TOP_PERCENTILE = 78
"""Of the far half of a repetition, this is its depth. Lower makes a hold seem deeper."""


@dataclass(frozen=True, eq=False)
class Course:
    """One way of going out. Poses are a track's, flat: of shape (n, 3 * n_joints).

    Attributes
    ----------
    view : ndarray of shape (3 * n_joints, 3 * n_joints)
        Turns poses into what is measured: the joints that count, wherever the person stands.
    corners : ndarray of shape (N_SEGMENTS + 1, 3 * n_joints)
        The way out as poses, from zeros at its start to the taught depth.
    moving_s : float
        How long the takes are, without their holds.
    joints : tuple of str
        Those that move most, the busiest first.
    mirror : ndarray or None
        For the course of the side that was not taught: what swaps the sides of a pose.
    """

    view: Floats
    corners: Floats
    moving_s: float
    joints: tuple[str, ...]
    hand: Hand
    mirror: Floats | None = None

    @cached_property
    def direction(self) -> Floats:
        """A pose times this is its level, which rises by 1 from the start to the taught depth."""
        far = self.corners[-1] @ self.view
        return np.asarray(self.view @ far / (far @ far + 1e-12))

    @cached_property
    def taught_path(self) -> Floats:
        return self.lead_path(np.r_[self.corners, self.corners[-2::-1]])

    def lead_path(self, poses: Floats) -> Floats:
        """Where the joint that moves most in the takes goes from the first pose, as (n, 3)."""
        lead = int(reaches_of(self.corners[-1] @ self.view).argmax())
        return (poses - poses[0]) @ self.view[:, 3 * lead : 3 * lead + 3]

    def length_of(self, poses: Floats) -> float:
        """How far their busiest joint goes out and back, as along an arc."""
        return math.pi * float(reaches_of((poses - poses[0]) @ self.view).max())

    @cached_property
    def _segments(self) -> tuple[Floats, Floats, Floats]:
        """The start and the step of each, as measured, and the depth at each corner."""
        corners = self.corners @ self.view
        steps = np.diff(corners, axis=0)
        reached = np.cumsum([0, *np.linalg.norm(steps, axis=1) + 1e-9])
        return corners[:-1], steps, reached / reached[-1]

    def depths(self, moves: Floats) -> Floats:
        """How far along the way out each move from the start is. Both ends go on straight."""
        starts, steps, reached = self._segments
        offsets = (moves @ self.view)[:, None] - starts
        along = (offsets * steps).sum(axis=2) / ((steps**2).sum(axis=1) + 1e-12)
        along[:, 1:] = np.maximum(along[:, 1:], 0)
        along[:, :-1] = np.minimum(along[:, :-1], 1)
        nearest = ((offsets - along[..., None] * steps) ** 2).sum(axis=2).argmin(axis=1)
        return reached[nearest] + along[np.arange(len(moves)), nearest] * np.diff(reached)[nearest]

    def as_taught(self, poses: Floats, depth: float) -> Floats:
        """The poses at the takes' depth and on their side. What is off course is scaled too."""
        moves = poses - poses[0]
        depths = self.depths(moves)
        faults = (moves - self._moves_to(depths)) / min(depth, 1.0)
        whole = poses[0] + self._moves_to(depths / depth) + faults
        return whole if self.mirror is None else whole @ self.mirror

    def mirrored(self, mirror: Floats) -> "Course":
        joints, hand = tuple(map(_other_side, self.joints)), _other_side(self.hand)
        view = mirror @ self.view @ mirror
        return Course(view, self.corners @ mirror, self.moving_s, joints, hand, mirror)

    def depth_of(self, poses: Floats) -> float:
        """How far they go from the first of them."""
        return top_of(self.depths(poses - poses[0]))

    def figures(
        self, raw: Floats, tracked: NDArray[np.bool_], excursion: Excursion, depth: float
    ) -> dict[str, Any]:
        """The fields of `Detection` that describe a repetition. `raw` is unsmoothed."""
        ticks = excursion.without_hold()
        ranges = ranges_of(raw[ticks], tracked) if self.joints else {}
        return {
            "duration_s": round((excursion.end - excursion.start) / HZ, 2),
            "depth": round(depth, 2),
            "hold_s": round(excursion.hold_ticks / HZ, 1),
            "range_deg": {name: round(ranges[name], 1) for name in self.joints if name in ranges},
        }

    def _moves_to(self, depths: Floats) -> Floats:
        reached = self._segments[2]
        segment = np.clip(np.searchsorted(reached, depths) - 1, 0, N_SEGMENTS - 1)
        along = (depths - reached[segment]) / np.diff(reached)[segment]
        return self.corners[segment] + along[:, None] * np.diff(self.corners, axis=0)[segment]


def _other_side(name: Any) -> Any:
    """A hand, or the name of a joint's angle."""
    return name and (
        name.replace("left", "right") if "left" in name else name.replace("right", "left")
    )


def reaches_of(moves: Floats) -> Floats:
    """How far each joint is moved."""
    return np.asarray(np.linalg.norm(moves.reshape(-1, 3), axis=1))


def top_of(values: Floats) -> float:
    """Nearly the largest, so that neither a leap of the tracker nor a long hold's jitter adds."""
    return float(
        np.percentile(values[values >= values.max() - abs(values.max()) / 2], TOP_PERCENTILE)
    )
