"""Someone whose hands, feet and trunk each follow moves that may overlap, as people's do.

A place is in metres from the chest: outwards for that side of the body, up, and forwards.
"""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from kinegest.skeleton import Floats

FPS = 30
SHOULDER = np.array([0.17, 0.0, 0.0])
REACH_M = 0.64
HANGING = np.array([0.23, -0.58, 0.06])
FLIP = np.array([-1.0, 1.0, 1.0])

Span = tuple[float, float]
Vector = Floats | Sequence[float] | float


class Random:
    """The random choices that the generator makes."""

    def __init__(self, *seed: int) -> None:
        self.generator = np.random.default_rng(seed)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.generator.random()

    def chance(self, share: float) -> bool:
        return self.generator.random() < share

    def count(self, least: int, most: int) -> int:
        return int(self.between(least, most + 1))

    def sign(self) -> int:
        return 1 if self.chance(0.5) else -1

    def off(self, spread: float) -> float:
        return spread * self.generator.standard_normal()

    def factor(self, spread: float) -> float:
        return math.exp(self.off(spread))

    def scale(self, low: float, high: float) -> float:
        return low * (high / low) ** self.generator.random()

    def astray(self, spread: Vector) -> Floats:
        return np.asarray(self.generator.standard_normal(3) * spread)

    def place(self, out: Span, up: Span, forward: Span) -> Floats:
        return np.array([self.between(*out), self.between(*up), self.between(*forward)])

    def heading(self, along: Vector = 0.0, spread: Vector = 1.0) -> Floats:
        way = along + self.astray(spread)
        return np.asarray(way / math.sqrt(way @ way))

    def pick(self, weights: Vector) -> int:
        reached = np.cumsum(weights)
        return int(np.searchsorted(reached, self.between(0, reached[-1])))


def eased(progress: Floats) -> Floats:
    """Minimum jerk, from 0 to 1."""
    return progress**3 * (10 + progress * (6 * progress - 15))


class Limb:
    """One point's path. `now` is when its next move begins, and `place` where the last one ends."""

    def __init__(self, random: Random, times: Floats, rest: Vector, tempo: float) -> None:
        self.random, self.times, self.tempo = random, times, tempo
        self.rest = np.array(rest, dtype=np.float64)
        self.place, self._first = self.rest.copy(), self.rest.copy()
        self._steps = np.zeros((len(times), 3))
        self.now = self.began = self.last_s = 0.0

    @property
    def path(self) -> Floats:
        return self._first + np.cumsum(self._steps, axis=0)

    def begin_at(self, place: Floats) -> None:
        self._first = self.place = self.within_reach(place)

    def within_reach(self, place: Floats) -> Floats:
        return place

    def progress(self, seconds: float) -> Floats:
        """From 0 to 1 over the frames of a move that begins now, for `add`."""
        first, last = math.floor(self.now * FPS), math.ceil((self.now + seconds) * FPS)
        return np.minimum(np.maximum((np.arange(first, last + 1) / FPS - self.now) / seconds, 0), 1)

    def add(self, seconds: float, offsets: Floats) -> Self:
        """Move by `offsets`, a row for each of `progress(seconds)`."""
        first, steps = math.floor(self.now * FPS) + 1, offsets[1:] - offsets[:-1]
        if first < 0:
            self._steps[0] += steps[:-first].sum(axis=0)
            first, steps = 0, steps[-first:]
        steps = steps[: max(len(self.times) - first, 0)]
        self._steps[first : first + len(steps)] += steps
        self.place = self.place + offsets[-1] - offsets[0]
        self.began, self.now, self.last_s = self.now, self.now + seconds, seconds
        return self

    def to(
        self,
        goal: Vector,
        seconds: float | None = None,
        bulge: Vector | None = None,
        bend: float = 0.1,
    ) -> Self:
        """`bulge` is how far the middle of the way leaves the line; by default, `bend` of it."""
        way = self.within_reach(np.array(goal, dtype=np.float64)) - self.place
        length = math.sqrt(way @ way)
        seconds = self.tempo * (seconds or (0.3 + 0.7 * length) * self.random.factor(0.25))
        if bulge is None:
            bulge = self.random.astray(bend * length)
            bulge[2] += self.random.between(0.03, 0.25) * abs(way[1])
        share = eased(self.progress(seconds) ** self.random.between(0.8, 1.2))[:, None]
        return self.add(seconds, share * way + np.sin(np.pi * share) * np.asarray(bulge))

    def at(self, time: float) -> Self:
        self.now = time
        return self

    def wait(self, least_s: float, most_s: float) -> Self:
        return self.at(self.now + self.random.between(least_s, most_s))

    def link(self, flowing: float = 0.65, pause_s: float = 0.8, overlap: float = 0.5) -> Self:
        """Let the next move grow out of the last one, or pause between them."""
        if self.random.chance(flowing):
            return self.at(self.now - self.random.between(0.1, overlap) * min(self.last_s, 0.9))
        return self.at(self.now + pause_s * self.random.between(0, 1) ** 2)

    def to_rest(self, seconds: float | None = None) -> Self:
        return self.to(self.rest + self.random.astray(0.015), seconds, bend=0.13)

    def swing(self, way: Floats, hertz: float, count: int, arc: float = 0.0) -> Self:
        """To and fro about the present place: `way` to either side, `count` half periods."""
        random, seconds = self.random, count / 2 / hertz
        time = self.progress(seconds) * seconds
        fade = np.minimum(np.minimum(time, seconds - time) * hertz * 3, 1)
        drift = 0.5 * np.sin(random.between(1, 3) * time + random.between(0, 6))
        swell = 1 + random.between(0, 0.35) * np.sin(
            random.between(1, 4) * time + random.between(0, 6)
        )
        out = (np.sin(2 * np.pi * hertz * time + drift) * fade * swell)[:, None]
        self.add(seconds, out * way - out**2 * [0.0, arc * math.sqrt(way @ way), 0.0])
        self.last_s = 1 / hertz
        return self

    def loop(self, axes: Floats, begin: float, turns: float, seconds: float) -> Floats:
        """Round an ellipse whose two half axes are rows. Returns the turns made by each frame."""
        random, time = self.random, self.progress(seconds) * seconds
        pace = np.minimum(np.minimum(time, seconds - time) / random.between(0.15, 0.5), 1)
        pace *= 1 + random.between(0, 0.3) * np.sin(
            random.between(3, 9) * time + random.between(0, 6)
        )
        share = np.cumsum(pace) / pace.sum()
        angle = begin + 2 * np.pi * turns * share
        offsets = np.column_stack([np.cos(angle), np.sin(angle)]) @ axes
        self.add(seconds, offsets + share[:, None] * random.astray(0.1 * np.abs(axes).max()))
        self.last_s = 0.6
        return np.asarray(abs(turns) * share)


class Hand(Limb):
    def briskly(self) -> float | None:
        """The seconds for a raise or a drop, which some people hurry over."""
        return self.random.between(0.35, 0.65) if self.random.chance(0.3) else None

    def would_swipe(self, goal: Floats) -> bool:
        """Whether a move there is just what a swipe is: level, and from a pause before the body."""
        way, is_calm = np.abs(goal - self.place), self.now - self.began - self.last_s > 0.5
        is_shown = min(goal[1], self.place[1]) > -0.27 and min(goal[2], self.place[2]) > 0.24
        is_straight = way[:2].max() > max(0.24, 2.2 * way[:2].min(), 2.2 * way[2])
        return bool(is_calm and is_shown and is_straight)

    def within_reach(self, place: Floats) -> Floats:
        arm = place - SHOULDER
        place = SHOULDER + arm * min(1.0, REACH_M / math.sqrt(arm @ arm + 1e-9))
        if place[0] < 0.12 and place[1] < 0.35:
            place[2] = max(place[2], 0.12)
        return place


class Actor:
    """`hand` and `foot` are on the leading side, which is the right until a skeleton is mirrored.

    Attributes
    ----------
    foot, other_foot, chest, room : Limb
        Offsets from standing. `room` is where the whole person has walked to.
    turn : Limb
        Radians by which the whole body is turned, and the shoulders twisted on top of that.
    echoes : list
        Spans in which the other hand copies the first: start, end, a matrix, an offset and a lag.
    """

    def __init__(self, random: Random, seconds: float, tempo: float | None = None) -> None:
        self.random, self.seconds = random, seconds
        self.times = np.arange(round(seconds * FPS)) / FPS
        self.tempo = tempo or random.factor(0.2) * (
            random.between(0.45, 0.8) if random.chance(0.2) else 1
        )
        self.is_seated = random.chance(0.2)
        rests = [self._resting_place() for _ in range(2)]
        if random.chance(0.8):
            rests[1] = rests[0] + random.astray(0.025)
        self.hand, self.other = (Hand(random, self.times, rest, self.tempo) for rest in rests)
        self.foot, self.other_foot, self.chest, self.room, self.turn = (
            Limb(random, self.times, np.zeros(3), self.tempo) for _ in range(5)
        )
        self.echoes: list[tuple[float, float, Floats, Floats, int]] = []

    def _resting_place(self) -> Floats:
        if not self.is_seated and self.random.chance(0.92):
            return HANGING + self.random.astray([0.035, 0.02, 0.05])
        return self.random.place((0.02, 0.32), (-0.54, -0.33), (0.08, 0.38))

    def echo(self, start: float, end: float, how: str) -> None:
        """The other hand is the first one's "mirror", moves in "parallel", or "alternates"."""
        random = self.random
        gains, lag = np.exp(random.astray(0.07)), round(random.off(1.2))
        if how == "parallel":
            self.echoes.append(
                (start, end, gains * FLIP, np.array([random.between(0.05, 0.3), 0, 0]), 0)
            )
        else:
            lag += round(random.between(7, 13) * self.tempo) if how == "alternates" else 0
            self.echoes.append((start, end, gains, random.astray(0.02), lag))

    def hands(self) -> tuple[Floats, Floats]:
        lead, other = self.hand.path, self.other.path
        for start, end, gains, offset, lag in self.echoes:
            rows = np.clip(np.arange(len(lead)) - lag, 0, len(lead) - 1)
            share = self.during(start + lag / FPS, end + lag / FPS)
            other += share * (lead[rows] * gains + offset - other)
        return lead, other

    def during(self, start: float, end: float, fade_s: float = 0.35) -> Floats:
        """A column that is 1 within a span, and fades in and out at its ends."""
        inside = np.minimum(self.times - start + 0.1, end + 0.1 - self.times) / fade_s
        return eased(np.clip(inside, 0, 1))[:, None]
