"""A stand-in for the person being taught, who acts out given takes when the lesson says go."""

import numpy as np

from kinegest.skeleton import Body, Frame, Take
from kinegest.teaching.cue import Phase
from kinegest.teaching.lesson import Lesson

FRAME_S = 1 / 30
MAX_WAIT_FRAMES = 900


def all_points(take):
    """The joints, and after them any fingers."""
    if take.fingers is None:
        return take.points
    return np.concatenate([take.points, take.fingers.reshape(len(take), -1, 3)], axis=1)


def acting(takes, phase, *, start_s=0.0, reaction_s=0.3):
    """Frames that follow `phase()`. The takes are as given; the standing between is synthetic."""
    noise, now = np.random.default_rng(0), start_s
    frame_s = float(np.median(np.diff(takes[0].clock)))

    def frame(points, after_s=frame_s, jitter_m=0.002):
        nonlocal now
        now += after_s
        points = points + noise.normal(0, jitter_m, points.shape)
        fingers = points[25:].reshape(2, 21, 3) if len(points) > 25 else None
        body = Body(points[:25], fingers=fingers, rig=takes[0].rig)
        return Frame(now, () if np.isnan(points).all() else (body,))

    def standing(points, until):
        for _ in range(MAX_WAIT_FRAMES):
            if until():
                return
            yield frame(points)
        raise AssertionError(f"the lesson is stuck at {phase()}")

    stance = all_points(takes[0])[0]
    for take in takes:
        made = all_points(take)
        if phase() is Phase.OVER:
            return
        yield from map(frame, np.linspace(stance, made[0], 20))
        yield from standing(made[0], lambda: phase() is Phase.GO)
        yield from map(frame, [made[0]] * round(reaction_s / frame_s))
        gaps = np.diff(take.clock, prepend=take.clock[0] - frame_s)
        for points, gap in zip(made, gaps, strict=True):
            yield frame(points, gap, jitter_m=0.0)
        stance = made[-1]
        yield from standing(stance, lambda: phase() is not Phase.GO)


def attend(lesson: Lesson, takes, **options):
    """Act the takes out in a lesson, and return the problems for which it asked again."""
    problems = []
    for frame in acting(takes, lambda: lesson.cue.phase, **options):
        before = lesson.cue
        cue = lesson.step(frame.time, frame.bodies[0] if frame.bodies else None)
        if before.phase is Phase.GO and cue.phase is not Phase.GO and cue.problem:
            problems.append(cue.problem)
    return problems


def performance(takes, *, pose=False, start_s=0.0, **settings):
    """The frames of someone who follows a fresh lesson from its first frame to its end."""
    lesson, frames = Lesson(len(takes), pose=pose, **settings), []
    for frame in acting(takes, lambda: lesson.cue.phase, start_s=start_s):
        lesson.step(frame.time, frame.bodies[0] if frame.bodies else None)
        frames.append(frame)
    return frames


def in_passing(take, *, start_s=0.0):
    """The frames of a take made with no lesson, between two spells of standing."""
    spell = np.arange(1, 30) * FRAME_S
    clock = take.clock - take.clock[0] + spell[-1] + FRAME_S
    rows = np.pad(np.arange(len(take)), len(spell), mode="edge")
    times = start_s + np.concatenate([spell, clock, clock[-1] + spell])
    return list(Take(take.points[rows], times).frames())
