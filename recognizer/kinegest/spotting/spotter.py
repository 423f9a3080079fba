"""The live recogniser of one person's stream."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kinegest.events import Detection, Refusal
from kinegest.spotting.front_end import FrontEnd
from kinegest.spotting.matcher import COST, SPEED, STEPPED_AT, Matcher
from kinegest.spotting.tuning import T


class Found(NamedTuple):
    detections: tuple[Detection, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    warnings: tuple[str, ...] = ()


NOTHING = Found()


@dataclass(slots=True)
class Candidate:
    template: int
    gesture: int
    start: float
    end: float
    cost: float
    base: float
    length: float
    distance: float
    radius: float
    score: float = math.inf
    gain: float = 0.0


class Spotter:
    held_pose = None

    def __init__(self, model) -> None:
        self.model = model
        self.log = []
        self.reset()

    def reset(self):
        self.front = FrontEnd(self.model.layout)
        self.time = -math.inf
        self.tracked = -1
        self.fired_end = -math.inf
        self.queue = []
        self.latest = []

    def confidences(self):
        found = dict.fromkeys(self.model.labels, 0.0)
        for c in self.latest:
            found[self.model.labels[c.gesture]] = 1 / (1 + c.score)
        return found

    def push(self, time, points):
        if points is None or time == self.time:
            return NOTHING
        if not 0 < time - self.time <= 0.5:
            self.reset()
        elapsed = min(time - self.time, 0.5)
        self.time = time
        tracked = self.front.push(points, time, elapsed)
        if tracked != self.tracked:
            self.tracked = tracked
            self.matcher = Matcher(self.model.templates_for(tracked))
        matcher = self.matcher
        tp, status = matcher.templates, matcher.status
        proposals = matcher.advance(self.front.state, time)
        if self.latest:
            self.latest = [c for c in self.latest if status[c.template, STEPPED_AT] == c.end and time - c.end < 0.5]
        for t in proposals:
            distance, length, radius, start = matcher.measure(t)
            base = float((distance + T.size * math.log(radius / tp.radii[t]) ** 2) / tp.limits[t])
            if base < T.near:
                self.latest.append(Candidate(t, int(tp.gestures[t]), start, time, status[t, COST], base, length, distance, radius))
        for c in self.latest:
            mean_speed = c.length / (c.end - c.start + 0.033)
            score = c.base * (1 + T.speed * min(1, status[c.template, SPEED] / mean_speed))
            if score < min(1, c.score):
                c.score, c.gain = score, (1 - score) * c.length**T.gain
                self.offer(c)
        if not self.queue:
            return NOTHING
        c = self.queue[0]
        if time - c.end < T.hold - 1e-3:
            return NOTHING
        if time - status[c.template, STEPPED_AT] < T.rest and matcher.has_rival(c.gesture, c.start + 0.4 * (c.end - c.start), c.cost + T.rival):
            return NOTHING
        self.queue.pop(0)
        self.fired_end = c.end
        self.log.append(c)
        return Found((Detection(self.model.labels[c.gesture], time, c.start, c.end, 1 / (1 + c.score)),))

    def offer(self, c):
        edge = c.start + T.overlap * (c.end - c.start)
        if self.fired_end > edge:
            return
        if any(q is not c and q.end > edge and q.gain >= c.gain for q in self.queue):
            return
        self.queue = [q for q in self.queue if q.end <= edge and q is not c] + [c]
