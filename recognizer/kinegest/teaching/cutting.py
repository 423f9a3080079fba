"""Cutting a gesture out of all that a person does around it.

People raise a hand before a gesture, and afterwards lower it or bring it back. Left in the take,
those strokes would have to be repeated for the gesture to fire.
"""

import numpy as np

from kinegest.skeleton import Floats, Joint, Take
from kinegest.teaching.motion import Burst, Motion

_ARMS = {
    hand: (Joint[f"SHOULDER_{side}"], Joint[f"ELBOW_{side}"])
    for side in ("LEFT", "RIGHT")
    for hand in (Joint[f"HAND_{side}"], Joint[f"WRIST_{side}"])
}
_MARGIN_S = 0.15
_RESTING_DROP = 0.68
"""A resting hand is below its shoulder by this share of the arm's length, in a lap too."""
_DIRECT = 1.45
"""A direct stroke is at most this many times as long as the line between its ends."""
_FALLING = 0.2
"""The sine of the least slope at which a hand counts as falling."""
_NEAR_SHARE = 0.4
_BODY_SHARE = 0.4
MIN_GESTURE_M = 0.15


def cuts(motion: Motion, bursts: list[Burst]) -> list[Take]:
    """The ways to read a movement as a gesture, the likeliest first."""
    whole = Burst(bursts[0].first, bursts[-1].last)
    likeliest = _likeliest(motion, bursts)
    _, path = motion.leading(Burst(likeliest.first, whole.last))
    furthest = likeliest.first + int(np.linalg.norm(path - path[0], axis=1).argmax())
    spans = [
        likeliest,
        whole,
        Burst(likeliest.first, whole.last),
        Burst(whole.first, likeliest.last),
        Burst(likeliest.first, furthest),
    ]
    return [_take_of(motion, span, bursts) for span in dict.fromkeys(spans)]


def looks_unfinished(motion: Motion, bursts: list[Burst]) -> bool:
    """Whether more is likely to follow: a hand has only been raised, or the body is still down."""
    if len(bursts) > 1:
        return False
    if _is_made_with_the_arms(motion, bursts[0]):
        return _is_raising(motion, bursts[0])
    return _is_direct(motion.leading(bursts[0])[1])


def _likeliest(motion: Motion, bursts: list[Burst]) -> Burst:
    kept = list(bursts)
    whole = Burst(kept[0].first, kept[-1].last)
    if not _is_made_with_the_arms(motion, whole):
        return whole
    if len(kept) > 1 and _is_lowering(motion, kept[-1]):
        kept.pop()
    if len(kept) > 1 and _is_raising(motion, kept[0]):
        kept.pop(0)
    if len(kept) == 2 and _is_way_back(motion, *kept):
        kept.pop()
    span = Burst(kept[0].first, kept[-1].last)
    return _before_dropping(motion, span) if kept[-1] == bursts[-1] else span


def _is_made_with_the_arms(motion: Motion, span: Burst) -> bool:
    """The way back from a kick or a duck is always made, so it is part of the gesture."""
    reaches = motion.reaches(span)
    in_arm = np.array(
        [joint.name.startswith(("HAND", "WRIST", "ELBOW")) for joint in motion.joints]
    )
    return bool(reaches[~in_arm].max(initial=0.0) < _BODY_SHARE * reaches.max())


def _before_dropping(motion: Motion, span: Burst) -> Burst:
    """Leave out a lowering that follows a raised hand's gesture with no pause."""
    hand, path = motion.leading(span)
    if _rests(motion, hand, span.first) or not _rests(motion, hand, span.last):
        return span
    # The last descent begins where the hand, followed backwards, stops climbing.
    steps = path[1:] - path[:-1]
    lengths = np.linalg.norm(steps, axis=1)
    level = (-steps[:, 1] < _FALLING * lengths) & (path[1:, 1] > path[-1, 1] + MIN_GESTURE_M)
    if not level.any():
        return span
    before = Burst(span.first, span.first + int(np.flatnonzero(level)[-1]) + 1)
    return before if motion.reaches(before).max() >= MIN_GESTURE_M else span


def _is_raising(motion: Motion, burst: Burst) -> bool:
    hand, path = motion.leading(burst)
    lifted = _rests(motion, hand, burst.first) and not _rests(motion, hand, burst.last)
    return lifted and _is_direct(path)


def _is_lowering(motion: Motion, burst: Burst) -> bool:
    hand, path = motion.leading(burst)
    dropped = _rests(motion, hand, burst.last) and path[-1, 1] < path[0, 1]
    return dropped and _is_direct(path)


def _is_way_back(motion: Motion, there: Burst, back: Burst) -> bool:
    joint, path = motion.leading(back)
    start = motion.track[there.first, motion.joints.index(joint)]
    closed = np.linalg.norm(path[-1] - start) < _NEAR_SHARE * np.linalg.norm(path[0] - start)
    return bool(closed) and _is_direct(path)


def _rests(motion: Motion, hand: Joint, frame: int) -> bool:
    if hand not in _ARMS:
        return False
    shoulder, elbow = motion.take.points[frame, list(_ARMS[hand])]
    place = motion.track[frame, motion.joints.index(hand)]
    arm_m = np.linalg.norm(elbow - shoulder) + np.linalg.norm(place - elbow)
    return bool(shoulder[1] - place[1] > _RESTING_DROP * arm_m)


def _is_direct(path: Floats) -> bool:
    length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    return bool(length <= _DIRECT * np.linalg.norm(path[-1] - path[0]))


def _take_of(motion: Motion, span: Burst, bursts: list[Burst]) -> Take:
    """The span, with a moment of stillness at each end that is a pause."""
    before_s = _MARGIN_S if any(span.first == burst.first for burst in bursts) else 0.0
    after_s = _MARGIN_S if any(span.last == burst.last for burst in bursts) else 0.0
    return motion.take.between(
        motion.clock[span.first] - before_s, motion.clock[span.last] + after_s
    )
