"""Learning from recordings of ordinary movement, in which nothing should fire."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from kinegest.recognition.decider import Habits
from kinegest.recognition.repertoire import Repertoire
from kinegest.recognition.spotter import Spotter
from kinegest.skeleton import DEFAULT_FPS, Floats, Take

MOST_ROUNDS = 4
"""Refusing one candidate can let another through, so the recordings are played again."""
RUN_OUT_S = 0.7
"""A short recording ends with its movement, before that would have fired. It is held this long."""


def habits_in(negatives: Sequence[Take], repertoire: Repertoire) -> Habits:
    """The path of whatever fires in them. No threshold changes, so only what is like it is lost."""
    habits: defaultdict[str, list[Floats]] = defaultdict(list)
    repertoire.habits = habits
    firing = [_run_out(take) for take in negatives if len(take)]
    for _ in range(MOST_ROUNDS):
        found = [(take, _firings(repertoire, take)) for take in firing]
        for label, path in (each for _, own in found for each in own):
            habits[label].append(path)
        firing = [take for take, own in found if own]
    return dict(habits)


def _run_out(take: Take) -> Take:
    extra = np.arange(1, RUN_OUT_S * DEFAULT_FPS) / DEFAULT_FPS
    longer = take[np.pad(np.arange(len(take)), (0, len(extra)), mode="edge")]
    return Take(longer.points, np.r_[take.clock, take.clock[-1] + extra], longer.fingers, take.rig)


def _firings(repertoire: Repertoire, take: Take) -> list[tuple[str, Floats]]:
    spotter = Spotter(repertoire)
    return [
        (each.label, each.path)
        for frame in take.frames()
        if spotter.push(frame.time, frame.bodies[0] if frame.bodies else None).detections
        for each in spotter.decider.fired
        if each.path is not None
    ]
