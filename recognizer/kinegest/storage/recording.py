"""A stretch of a stream with everyone in it, held as arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from kinegest.rig import UNSTATED, Rig
from kinegest.skeleton import (
    DEFAULT_FPS,
    N_JOINTS,
    Body,
    Floats,
    Frame,
    HandState,
    Joint,
    Take,
    body_over,
)
from kinegest.tracker import PersonTracker

_HAND_PAIRS = [[(left, right) for right in HandState] for left in HandState]
_JOINT_BITS = 1 << np.arange(N_JOINTS)
_BLOCK_FRAMES = 128


@dataclass(frozen=True, eq=False)
class Recording:
    """Frames with any number of bodies. Each body in each frame is one row of the arrays.

    Attributes
    ----------
    times : ndarray of shape (n_frames,), or None
        In seconds. None where the true speed is unknown.
    starts : ndarray of shape (n_frames + 1,)
        Frame `i` holds the rows from `starts[i]` up to `starts[i + 1]`.
    points : ndarray of shape (n_rows, 25, 3)
    ids : ndarray of shape (n_rows,)
    hands : ndarray of shape (n_rows, 2)
        The `HandState` of the left and the right hand.
    inferred : ndarray of shape (n_rows, 25)
    fingers : ndarray of shape (n_rows, 2, 21, 3), or None
    rig : Rig
    """

    times: Floats | None
    starts: NDArray[np.intp]
    points: Floats
    ids: NDArray[np.uint64]
    hands: NDArray[np.uint8]
    inferred: NDArray[np.bool_]
    fingers: Floats | None = None
    rig: Rig = UNSTATED

    @classmethod
    def of_frames(cls, frames: Iterable[Frame]) -> Recording:
        """Keep every body of every frame."""
        kept = list(frames)
        bodies = [body for frame in kept for body in frame.bodies]
        inferred = np.zeros((len(bodies), N_JOINTS), dtype=np.bool_)
        for row, body in enumerate(bodies):
            if body.inferred:
                inferred[row, list(body.inferred)] = True
        rows = Take.of_all_points((0.0, body) for body in bodies)
        return cls(
            times=np.array([frame.time for frame in kept], dtype=np.float64),
            starts=np.cumsum([0, *(len(frame.bodies) for frame in kept)]),
            points=rows.points,
            ids=np.array([body.id for body in bodies], dtype=np.uint64),
            hands=np.array([body.hands for body in bodies], dtype=np.uint8).reshape(-1, 2),
            inferred=inferred,
            fingers=rows.fingers,
            rig=rows.rig,
        )

    @classmethod
    def of_take(cls, take: Take) -> Recording:
        """A recording with one person in it."""
        seen = take.tracked.any(axis=1)
        n_rows = int(seen.sum())
        return cls(
            times=take.times,
            starts=np.concatenate([[0], np.cumsum(seen)]),
            points=take.points[seen],
            ids=np.zeros(n_rows, dtype=np.uint64),
            hands=np.zeros((n_rows, 2), dtype=np.uint8),
            inferred=np.zeros((n_rows, N_JOINTS), dtype=np.bool_),
            fingers=None if take.fingers is None else take.fingers[seen],
            rig=take.rig,
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def clock(self) -> Floats:
        """The time of each frame, at `DEFAULT_FPS` where none was recorded."""
        return np.arange(len(self)) / DEFAULT_FPS if self.times is None else self.times

    @cached_property
    def elapsed_s(self) -> Floats:
        """The playing time up to each frame. It stands still where the sensor's clock restarts."""
        return np.cumsum(np.diff(self.clock, prepend=self.clock[:1]).clip(min=0))

    @property
    def duration_s(self) -> float:
        return float(self.elapsed_s[-1]) if len(self) else 0.0

    @property
    def joints(self) -> tuple[Joint, ...]:
        """The joints that are tracked in at least one body."""
        tracked = ~np.isnan(self.points[..., 0])
        return tuple(joint for joint in Joint if tracked[:, joint].any())

    def frame(self, index: int) -> Frame:
        """The frame at an index from 0 to `len(self) - 1`."""
        rows = slice(self.starts[index], self.starts[index + 1])
        return Frame(float(self.clock[index]), tuple(self._bodies(rows)))

    def frames(self) -> Iterator[Frame]:
        for first in range(0, len(self), _BLOCK_FRAMES):
            starts = self.starts[first : first + _BLOCK_FRAMES + 1]
            bodies = tuple(self._bodies(slice(starts[0], starts[-1])))
            crowds = [bodies[start:end] for start, end in pairwise((starts - starts[0]).tolist())]
            yield from map(Frame, self.clock[first : first + _BLOCK_FRAMES].tolist(), crowds)

    def take(self) -> Take:
        """The movement of the person in control, with a frame for each frame here."""
        n_bodies = np.diff(self.starts)
        if (n_bodies > 1).any() or (self.ids != self.ids[:1]).any():
            tracker = PersonTracker()
            take = Take.of_all_points((f.time, tracker.follow(f)) for f in self.frames())
            return Take(take.points, self.times, take.fingers, self.rig).hands_or_head()
        fingers = None if self.fingers is None else _spread(self.fingers, n_bodies == 1)
        points = _spread(self.points, n_bodies == 1)
        return Take(points, self.times, fingers, self.rig).hands_or_head()

    def _bodies(self, rows: slice) -> list[Body]:
        return list(
            map(
                body_over,
                _fixed(self.points[rows]),
                self.ids[rows].tolist(),
                [_HAND_PAIRS[left][right] for left, right in self.hands[rows].tolist()],
                map(_joints_in, (self.inferred[rows] @ _JOINT_BITS).tolist()),
                repeat(None) if self.fingers is None else _fixed(self.fingers[rows]),
                repeat(self.rig),
            )
        )


def _fixed(rows: Floats) -> Floats:
    rows = np.ascontiguousarray(rows).view()
    rows.flags.writeable = False
    return rows


def _spread(rows: Floats, seen: NDArray[np.bool_]) -> Floats:
    """A row for each frame, with NaN where nobody is seen."""
    spread = np.full((len(seen), *rows.shape[1:]), np.nan)
    spread[seen] = rows
    return spread


@lru_cache(maxsize=1024)
def _joints_in(bits: int) -> frozenset[Joint]:
    return frozenset(joint for joint in Joint if bits >> joint & 1)
