"""Learning from recordings of ordinary movement, in which nothing should fire."""

from collections.abc import Sequence

from kinegest.recognition.repertoire import Repertoire
from kinegest.recognition.spotter import Spotter
from kinegest.skeleton import Floats, Take

MOST_ROUNDS = 4
"""Refusing one candidate can let another through, so the recordings are played again."""
RUN_OUT_S = 0.7
"""A short recording ends with its movement, before that would have fired. It is held this long."""


def learn_habits(negatives: Sequence[Take], repertoire: Repertoire) -> None:
    """Keep the path of what fires in them. No threshold changes, so only its like is lost."""
    firing = [take.held(0, RUN_OUT_S) for take in negatives if len(take)]
    for _ in range(MOST_ROUNDS):
        found = [(take, _firings(repertoire, take)) for take in firing]
        for label, path in (each for _, own in found for each in own):
            repertoire.habits.setdefault(label, []).append(path)
        firing = [take for take, own in found if own]


def _firings(repertoire: Repertoire, take: Take) -> list[tuple[str, Floats]]:
    spotter = Spotter(repertoire)
    return [
        (each.label, each.path)
        for frame in take.frames()
        if spotter.push(frame.time, frame.bodies[0] if frame.bodies else None).detections
        for each in spotter.decider.fired
        if each.path is not None
    ]
