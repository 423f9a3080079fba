"""Whether a take shows a gesture of the fingers or of the limbs, and which hands make it."""

from typing import NamedTuple, Self

import numpy as np

from kinegest.recognition.preprocessing.hand_rows import (
    HEIGHT,
    M_PER_ROW,
    N_ROW,
    POSTURE,
    SHORTEST_STEP_S,
    TRAVEL,
    HandFollower,
    moving_span,
)
from kinegest.rig import HANDS
from kinegest.skeleton import DEFAULT_FPS, SHOULDERS, WRISTS, Floats, Joint, Take

LEAST_CHANGE = 0.6
"""How far a row must get to have moved. Lower learns the drift of a hand that is held still."""
MOST_SHARE = 0.6
"""A second hand takes part if it has this share of the first's movement and time in view."""
IN_PLACE_M = 0.12
"""How far a raised wrist may stray in a finger gesture. Higher takes in small arm gestures."""
SETTLED_M_PER_S = 0.2
"""A wrist this slow has arrived. Higher makes the end of its raising part of the gesture."""
SETTLED_S = 0.3
"""How long a raised wrist stays for a finger gesture. Shorter takes in a reach and return."""
HELD_OUT_M = 0.3
"""A hand this far beside its shoulder makes a pose of the arm. Lower misses a sign at the side."""


class HandPath(NamedTuple):
    """One hand in a take: its `side`, from 0 for the left, and its `rows` in some `frames`."""

    side: int
    frames: np.ndarray
    rows: Floats

    def part(self, rows: slice | np.ndarray) -> Self:
        return self._replace(frames=self.frames[rows], rows=self.rows[rows])

    def extent(self, columns: slice = slice(None)) -> float:
        """The largest distance between two of its rows, near enough."""
        rows = self.rows[:, columns]
        furthest = rows[np.linalg.norm(rows - rows[0], axis=1).argmax()]
        return float(np.linalg.norm(rows - furthest, axis=1).max())


def tracks_of(take: Take) -> list[HandPath]:
    """Each hand's longest stay in view."""
    if take.fingers is None:
        return []
    steps_s = np.diff(take.clock, prepend=take.clock[:1])
    times = np.cumsum(np.where(steps_s > 0, steps_s, 1 / DEFAULT_FPS)).tolist()
    follower = HandFollower()
    rows, came_at = np.empty((len(take), 2, N_ROW)), np.full((len(take), 2), np.nan)
    for frame, (time, points, fingers) in enumerate(
        zip(times, take.points, take.fingers, strict=True)
    ):
        if seen := follower.step(time, points, fingers):
            rows[frame], came_at[frame] = follower.rows, seen[:2]
    tracks = []
    for side, own in enumerate(came_at.T):
        stays, counts = np.unique(own[~np.isnan(own)], return_counts=True)
        if len(stays):
            frames = np.flatnonzero(own == stays[counts.argmax()])
            tracks.append(HandPath(side, frames, rows[frames, side]))
    return tracks


def finger_movement(take: Take) -> list[HandPath]:
    """The hand, or both, whose fingers are what moves in a take. None does in an arm gesture.

    With no body in view, any movement of a hand counts.
    """
    tracks = tracks_of(take)
    if take.rig == HANDS:
        return _leading([_while_up(take, each) for each in tracks if each.extent() > LEAST_CHANGE])
    placed = [part for track in tracks if (part := _in_place(take, track))]
    if len(placed) < len(tracks):
        return []
    return _leading([part for part in placed if part.extent(POSTURE) > LEAST_CHANGE])


def hands_in(take: Take, *, pose: bool) -> list[HandPath]:
    """What a take shows with the fingers. It is empty for a gesture of the limbs."""
    return shown_hands(take) if pose else finger_movement(take)


def _leading(tracks: list[HandPath]) -> list[HandPath]:
    """Both hands, while they are seen together, or the one that does most of the gesture."""
    if len(tracks) < 2:
        return tracks
    lesser, lead = sorted(tracks, key=HandPath.extent)
    if lesser.extent() < MOST_SHARE * lead.extent():
        return [lead]
    longer = max(tracks, key=lambda track: len(track.frames))
    together = np.intersect1d(lesser.frames, lead.frames)
    if len(together) < MOST_SHARE * len(longer.frames):
        return [longer]
    return [track.part(np.isin(track.frames, together)) for track in tracks]


def _while_up(take: Take, track: HandPath) -> HandPath:
    """A hand alone, without its rise into the picture and its drop out of it.

    If it does nothing between the two, they are the gesture.
    """
    clock, heights = take.clock[track.frames], track.rows[:, HEIGHT] * M_PER_ROW
    climbs = np.diff(heights) / np.diff(clock).clip(SHORTEST_STEP_S)
    has_come = clock[0] - take.clock[0] > SHORTEST_STEP_S
    has_gone = take.clock[-1] - clock[-1] > SHORTEST_STEP_S
    first, n_last = has_come * _n_rising(climbs), has_gone * _n_rising(-climbs[::-1])
    part = track.part(slice(first, len(clock) - n_last))
    if len(part.frames) < 2:
        return track
    travels = part.extent(TRAVEL) * M_PER_ROW > IN_PLACE_M / 2
    return part if travels or part.extent(POSTURE) > LEAST_CHANGE else track


def _n_rising(climbs: Floats) -> int:
    """For how many steps a hand goes on rising. Smoothing hides the first, so it may be slow."""
    is_rising = np.append(climbs[1:] > SETTLED_M_PER_S / 2, False)
    return int(is_rising.argmin() + is_rising[0])


def _in_place(take: Take, track: HandPath) -> HandPath | None:
    """A hand between its raising and its lowering, or None if its arm does more than that."""
    wrist, clock = take.filled[track.frames, WRISTS[track.side]], take.clock[track.frames]
    offsets = wrist - np.median(wrist[wrist[:, 1] > wrist[:, 1].max() - IN_PLACE_M], axis=0)
    away = np.linalg.norm(offsets, axis=1)
    if away.max() < IN_PLACE_M / 2:
        return track
    steps_m = np.linalg.norm(np.diff(track.rows[:, TRAVEL], axis=0), axis=1) * M_PER_ROW
    is_slow = steps_m < SETTLED_M_PER_S * np.diff(clock)
    settled = np.flatnonzero(is_slow & (away[1:] < IN_PLACE_M))
    if np.diff(clock)[settled].sum() < SETTLED_S:
        return None
    there = slice(settled[0], settled[-1] + 2)
    is_below = offsets[:, 1] < -away / 2
    is_below[there] = False
    return track.part(there) if (is_below | (away < IN_PLACE_M)).all() else None


def finger_span(take: Take, tracks: list[HandPath]) -> tuple[float, float]:
    """When some hands begin and cease to move, on the take's clock."""
    moments = [take.clock[track.frames[row]] for track in tracks for row in moving_span(track.rows)]
    return float(min(moments)), float(max(moments))


def shown_hands(take: Take) -> list[HandPath]:
    """The hand, or both, whose shape a held pose shows. None does where the limbs make the pose."""
    clock = take.clock
    tracks = [each for each in tracks_of(take) if np.ptp(clock[each.frames]) >= np.ptp(clock) / 4]
    if not tracks:
        return []
    joints = np.median(take.filled[tracks[0].frames], axis=0)
    heights = joints[WRISTS, 1]
    top = np.nanmax(heights)
    is_up = ~(heights < top - IN_PLACE_M)
    tracks = [track for track in tracks if is_up[track.side]]
    if take.rig == HANDS:
        return tracks
    across = joints[WRISTS, 0] - joints[SHOULDERS, 0]
    is_of_limbs = (
        (heights >= top - IN_PLACE_M).all()
        or top > joints[Joint.HEAD, 1]
        or (across * [-1, 1] > HELD_OUT_M).any()
        or abs(joints[Joint.ANKLE_LEFT, 1] - joints[Joint.ANKLE_RIGHT, 1]) > IN_PLACE_M
    )
    return [] if is_of_limbs else tracks
