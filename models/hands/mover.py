"""A hand that goes from posture to posture, in moves that may overlap as people's do."""

from typing import Self

import numpy as np
from scipy.ndimage import uniform_filter1d

from hands import anatomy
from hands.anatomy import N_POSTURE, PLACE, SHAPE, TURN
from kinegest.skeleton import Floats
from people.actor import Random, Vector, eased


def change(place: Vector = 0.0, turn: Vector = 0.0) -> Floats:
    """A difference between two postures of one shape."""
    difference = np.zeros(N_POSTURE)
    difference[PLACE], difference[TURN] = place, turn
    return difference


class Mover:
    """`now` is when its next move begins, and `posture` where the last one ends.

    `ends` has the time at which each move ended.
    """

    def __init__(self, random: Random, times: Floats) -> None:
        self.random, self.tempo = random, random.factor(0.15)
        # Nobody's moves are as even as a formula's, so the hand's clock runs fast and slow.
        rates, phases = random.generator.uniform((4, 0), (18, 7), (3, 2)).T
        leads_s = random.between(0, 0.3) / rates
        self.times = times + np.sin(times[:, None] * rates + phases) @ leads_s
        self.desk = random.place((0.05, 0.3), (-0.42, -0.28), (-0.4, -0.2))
        self.posture = self._first = self._resting()
        self.now = self.began = self.last_s = 0.0
        self.is_resting = True
        self.ends: list[float] = []
        self._moves: list[tuple[float, float, float, float]] = []
        self._changes: list[Floats] = []
        self._bulges: list[Floats] = []
        self._loops = np.zeros((len(times), N_POSTURE))

    def postures(self) -> Floats:
        """At each of `times`, with the sway of a hand that is held in the air."""
        began, seconds, skew, evenness = np.array(self._moves, np.float32).T
        progress = ((self.times[:, None].astype(np.float32) - began) / seconds).clip(0, 1) ** skew
        share = eased(progress) * (1 - evenness) + progress * evenness
        postures = self._first + self._loops + share @ np.array(self._changes)
        postures[:, PLACE] += (4 * share * (1 - share)) @ np.array(self._bulges)
        rates, phases = self.random.generator.uniform((0.5, 0), (9, 7), (6, 2)).T
        sway = self.random.generator.normal(0, self.random.scale(0.08, 0.9), (6, N_POSTURE))
        sway *= [0.004] * 3 + [0.035] * 12 + [0.002] * 3 + [0]
        # A hand strays more while it moves.
        strides = np.abs(np.gradient(postures[:, PLACE], axis=0)).sum(1)
        speeds = (strides * len(postures) / np.ptp(self.times)).clip(0, 1)
        vigour = 1 + self.random.between(0, 5) * uniform_filter1d(speeds, len(speeds) // 20)
        swings = vigour[:, None] * np.sin(self.times[:, None] * rates + phases)
        return np.asarray(postures + swings @ sway)

    def by(self, difference: Floats, seconds: float, bulge: Vector | None = None) -> Self:
        """`bulge` is how far the middle of the way leaves the line."""
        random, seconds = self.random, seconds * self.tempo
        if bulge is None:
            bulge = random.astray(0.07 * np.abs(difference[PLACE]).max())
        self._moves.append(
            (self.now, seconds, random.between(0.75, 1.3), random.between(0, 0.8) ** 2)
        )
        self.ends.append(self.now + seconds)
        self._changes.append(difference)
        self._bulges.append(np.zeros(3) + bulge)
        self.posture, self.is_resting = self.posture + difference, False
        self.began, self.now, self.last_s = self.now, self.now + seconds, seconds
        return self

    def to(
        self,
        place: Vector | None = None,
        turn: Vector | None = None,
        shape: Floats | None = None,
        seconds: float | None = None,
    ) -> Self:
        """What is not given stays as it is."""
        goal = self.posture.copy()
        for part, value in ((PLACE, place), (TURN, turn), (SHAPE, shape)):
            if value is not None:
                goal[part] = value
        way_m = float(np.linalg.norm((goal - self.posture)[PLACE]))
        return self.by(goal - self.posture, seconds or (0.4 + way_m) * self.random.factor(0.25))

    def loop(self, across: Floats, up: Floats, start: float, turns: float, seconds: float) -> Self:
        """Round an ellipse with these two half axes, from the angle `start`."""
        progress = ((self.times - self.now) / seconds).clip(0, 1)
        progress += self.random.between(0.2, 0.9) * (progress**2 * (3 - 2 * progress) - progress)
        angles = start + 2 * np.pi * turns * np.append(progress, 1)
        offsets = np.outer(np.cos(angles) - np.cos(start), across)
        offsets += np.outer(np.sin(angles) - np.sin(start), up)
        self._loops += offsets[:-1]
        self.posture = self.posture + offsets[-1]
        self.began, self.now, self.last_s = self.now, self.now + seconds, seconds
        return self

    def at(self, time: float) -> Self:
        self.now = time
        return self

    def wait(self, least_s: float, most_s: float) -> Self:
        return self.at(self.now + self.random.between(least_s, most_s))

    def link(self, flowing: float = 0.5, pause_s: float = 0.6) -> Self:
        """Let the next move grow out of the last one, or pause between them."""
        if self.random.chance(flowing):
            return self.at(self.now - self.random.between(0.05, 0.35) * min(self.last_s, 0.9))
        return self.wait(0, pause_s)

    def lower(self) -> Self:
        """Back to the desk. The hand goes slack on the way, sooner or later."""
        rest, began = self._resting(), self.now
        self.to(rest[PLACE])
        ended, seconds = self.now, self.last_s / self.tempo
        self.at(began + self.random.between(-0.15, 0.35) * seconds)
        self.to(None, rest[TURN], rest[SHAPE], seconds * self.random.between(0.5, 1))
        self.at(max(ended, self.now)).is_resting = True
        return self

    def _resting(self) -> Floats:
        random = self.random
        turn = random.place((-0.9, 0.2), (1.1, 2.0), (-0.1, 1.5))
        return np.concatenate([self.desk + random.astray(0.03), turn, anatomy.relaxed(random, 0.4)])
