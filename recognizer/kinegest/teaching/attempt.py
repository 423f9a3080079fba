"""One try at a take: from the signal to go until the gesture is over, or cannot be used."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from kinegest.limits import USUAL_MOVEMENT_M
from kinegest.recognition.poses import resembles_rest
from kinegest.recognition.preprocessing.hand_rows import SHAPE
from kinegest.recognition.preprocessing.hands import (
    HandPath,
    finger_movement,
    finger_span,
    shown_hands,
)
from kinegest.recognition.preprocessing.layout import Layout
from kinegest.recognition.preprocessing.movement import Burst, Motion
from kinegest.recognition.preprocessing.rest import is_raised_from_rest
from kinegest.recognition.preprocessing.track import SHOULDERS_M
from kinegest.skeleton import WRISTS, Joint, Take
from kinegest.teaching.cue import Problem

START_WITHIN_S = 4.0
"""How long a person has to begin. Longer keeps someone waiting whose movement was not seen."""
MAX_GESTURE_S = 15.0
HOLD_S = 1.0
"""How long a pose is held for its take."""
WALKED_M = 0.8
"""Someone who ends further away has left their place. Less refuses a lunge."""
TWITCH_FACTOR = 1.9
"""A movement under this many times the smallest may be a twitch before the real one."""

_ENDING_S = 0.7
"""So much stillness ends a take. Less cuts a gesture at a pause, and more slows the lesson."""
_UNFINISHED_S = 1.6
"""The same after a movement that looks like the first half of a gesture."""
_STRAIGHT_DETOUR = 1.45
"""A path is straight if it is at most this many times the distance between its ends."""
_BODY_SHARE = 0.4
"""The body takes part if some joint beyond the arms moves this share of the most that any does."""
_REACTION_S = 0.15
"""Nobody answers the signal sooner."""
_MIN_TRACKED_SHARE = 0.75
"""The moving joint must be seen for this share of a take. More refuses a flickering sensor."""
_HELD_M = 0.08
"""How far a joint may stray in a pose. Less refuses a tremor."""
_MARGIN_S = 0.15
"""What is kept on either side of the movement."""
_SWAY_S = 0.5
"""The idle sway of plain numbers is their range over so long, in their quietest moments."""
_QUIET_PERCENTILE = 10
_SWAY_M = 0.01
"""They are scaled down until that sway is no more than a body's."""
_WIDEST_SHOULDERS_M = 2.0
"""A body with wider shoulders is not in metres."""
_EARLY_FINGERS_S = 0.3
"""Fingers may begin this long before the signal."""
_FINGERS_OUT_S = 1.3
"""So much stillness ends a take whose fingers have not come back."""
_FINGER_TWITCH = 1.0
"""Fingers whose extent is smaller may be twitching before the real gesture."""
_HELD_SHAPE = 0.5
"""The extent within which a hand shape is being held."""


Verdict = Take | Problem | None
"""The take, or why there is none, or None while it is too early to say."""


def motion_in_metres(seen: Take) -> Motion:
    """The motion of someone who waits between movements, in metres whatever the source's units."""
    motion, points = Motion(seen), seen.filled
    if motion.is_plain:
        # Plain numbers are scaled by their own movement, which would magnify an idle sway.
        n_frames = int(np.searchsorted(motion.clock, motion.clock[0] + _SWAY_S, side="right"))
        ranges = np.ptp(sliding_window_view(motion.track, n_frames, axis=0), axis=-1)
        sway = np.percentile(ranges.max(axis=(1, 2)), _QUIET_PERCENTILE)
        motion.track *= _SWAY_M / max(sway, _SWAY_M)
    else:
        across = points[:, Joint.SHOULDER_LEFT] - points[:, Joint.SHOULDER_RIGHT]
        if (width := np.median(np.linalg.norm(across, axis=1))) > _WIDEST_SHOULDERS_M:
            motion.track *= SHOULDERS_M / width
    return motion


def judge_movement(seen: Take, go_s: float, smallest_m: float = USUAL_MOVEMENT_M) -> Verdict:
    """Judge all that was seen since shortly before the signal, which came at `go_s`."""
    since_go = seen.between(go_s - _EARLY_FINGERS_S, seen.clock[-1])
    if hands := finger_movement(since_go):
        return _judge_fingers(since_go, hands, go_s)
    motion = motion_in_metres(seen)
    now_s, bursts = motion.clock[-1], motion.bursts(smallest_m)
    # What was over by the time anyone could react to the signal was only getting into place.
    early = [burst for burst in bursts if motion.clock[burst.last] <= go_s + _REACTION_S]
    if early and seen[early[-1].last :].joints:
        seen = seen[early[-1].last :]
        motion = motion_in_metres(seen)
        bursts = motion.bursts(smallest_m)
    # A twitch is taken for the gesture only once nothing larger has followed it.
    if now_s - go_s <= START_WITHIN_S and motion.reaches().max() < TWITCH_FACTOR * smallest_m:
        return None
    if not bursts:
        return Problem.NO_MOVEMENT if now_s - go_s > START_WITHIN_S else None
    stopped_s = motion.clock[bursts[-1].last]
    over_s = stopped_s + _ENDING_S
    if _looks_unfinished(motion, bursts):
        over_s = max(stopped_s + _UNFINISHED_S, go_s + START_WITHIN_S)
    if now_s < over_s:
        return Problem.ENDLESS if now_s - go_s > MAX_GESTURE_S else None
    if walked_m(motion) > WALKED_M:
        return Problem.WALKED
    span = Burst(bursts[0].first, bursts[-1].last)
    joint, _ = motion.leading(span)
    if _tracked_share(seen[span.first : span.last + 1], joint) < _MIN_TRACKED_SHARE:
        return Problem.HIDDEN
    # The raise and the lowering stay in the take: training finds the stroke between them.
    return seen.between(motion.clock[span.first] - _MARGIN_S, stopped_s + _MARGIN_S)


def _judge_fingers(seen: Take, hands: list[HandPath], go_s: float) -> Verdict:
    now_s, (start_s, end_s) = seen.clock[-1], finger_span(seen, hands)
    extent = max(hand.extent() for hand in hands)
    # Fingers that have not come back may yet do so, or have only got ready for a stroke of the arm.
    is_back = all(math.dist(hand.rows[0], hand.rows[-1]) < extent / 2 for hand in hands)
    over_s = end_s + (_ENDING_S if is_back else _FINGERS_OUT_S)
    came_s = min(seen.clock[hand.frames[0]] for hand in hands)
    # What a hand does from its first frame in the picture may be no more than its raising.
    before = seen.tracked[seen.clock < came_s][:, WRISTS]
    has_only_come = before.size and not before.any()
    if has_only_come or extent < _FINGER_TWITCH or end_s <= go_s + _REACTION_S:
        over_s = max(over_s, go_s + START_WITHIN_S)
    if now_s < over_s:
        return Problem.ENDLESS if now_s - go_s > MAX_GESTURE_S else None
    if end_s <= go_s + _REACTION_S:
        return Problem.NO_MOVEMENT
    left_s = max(seen.clock[hand.frames[-1]] for hand in hands)
    take = seen.between(max(start_s - 2 * _MARGIN_S, came_s), min(end_s + 2 * _MARGIN_S, left_s))
    return take if finger_movement(take) else seen


def _looks_unfinished(motion: Motion, bursts: list[Burst]) -> bool:
    """Whether more is likely to follow: a hand has only been raised, or the body is still down."""
    joint, path = motion.leading(bursts[0])
    length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    if (
        motion.is_plain
        or len(bursts) > 1
        or length > _STRAIGHT_DETOUR * np.linalg.norm(path[-1] - path[0])
    ):
        return False
    layout, reaches = Layout.of([motion.take]), motion.reaches(bursts[0])
    if reaches[~layout.arms].max(initial=0.0) >= _BODY_SHARE * reaches.max():
        return True
    return is_raised_from_rest(motion.take[: bursts[0].last + 1], joint)


def judge_pose(seen: Take, go_s: float) -> Verdict:
    """Wait for a pose that is held still for `HOLD_S` after the signal."""
    now_s = seen.clock[-1]
    if now_s - go_s < HOLD_S:
        return None
    held = seen.between(now_s - HOLD_S, now_s)
    steady = not held.joints or motion_in_metres(held).reaches().max() < _HELD_M
    steady &= all(hand.extent(SHAPE) < _HELD_SHAPE for hand in shown_hands(held))
    if steady and not resembles_rest(held):
        return held
    if now_s - go_s < START_WITHIN_S + HOLD_S:
        return None
    return Problem.AT_REST if steady else Problem.UNSTEADY


def walked_m(motion: Motion) -> float:
    """How far the whole body has moved over the floor; 0 where only hands are recorded."""
    if motion.is_plain or Joint.SHOULDER_LEFT not in motion.take.joints:
        return 0.0
    return float(np.linalg.norm((motion.track[-1] - motion.track[0])[:, ::2], axis=1).min())


def _tracked_share(take: Take, joint: Joint) -> float:
    return float(take.tracked[:, joint].mean())
