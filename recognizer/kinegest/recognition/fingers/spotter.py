"""The live recogniser of one person's fingers, around that of their limbs."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from kinegest.events import Detection, Reason, Refusal
from kinegest.gesture import Gesture
from kinegest.recognition.compiled import compiled
from kinegest.recognition.deciding.poses import PoseWatch
from kinegest.recognition.deciding.score import confidence_of
from kinegest.recognition.fingers.likeness import (
    FAR,
    FINGER_TUNING,
    FingerTuning,
    posture_score,
    stroke_of_rows,
)
from kinegest.recognition.fingers.repertoire import Example, FingerRepertoire, Movements
from kinegest.recognition.fingers.rows import (
    HEIGHT,
    LOST_S,
    N_ROW,
    RAISING_SPEED,
    RESTING_SPEED,
    SHAPE,
    TRAVEL,
    apart,
    follow_hand,
    fresh_hands,
    tracks_of,
)
from kinegest.recognition.spotter import Found, Spotter
from kinegest.skeleton import DEFAULT_FPS, Floats, Take

_RING, _MIN_GAP_S, _SPEED_S = 1024, 0.012, 0.06
_MOVING_SPEED, _SLOWED_SHARE = 1.1, 0.45
_HELD_WITHIN = 5.0
"""A shape that travels further, about 20 cm, is part of a movement and must be held anew."""
_N_STARTS, _LONGEST_S, _LONGEST_PAUSE_S, _AROUND_S = 14, 8.0, 2.5, 0.3
_SMALLEST_RADIUS, _FREE_STRAY, _LOWER_BY = 0.12, 0.3, 0.8
# How long a match waits for a better one: at rest, and in any case. A beginning waits longer.
_WAITS_S, _BEGINNING_WAITS_S = (0.1, 0.4), (0.6, 1.5)
_WORTHLESS_SCORE, _NEAR_SCORE, _OVERLAP_SHARE = 1.1, 1.25, 0.15
_WAY_BACK_S, _WAY_BACK_COSINE = 1.0, -0.6
_SHOWN_S, _FRAMES_WITHOUT = 0.5, 15
_TIGHTEST_SHAPE, _MARGIN = 0.5, 0.95
_NOTHING = Found()
_WORDS = {
    Reason.TOO_SMALL: "Smaller than the least size that is set for it.",
    Reason.OVER_THRESHOLD: "Not close enough to the takes. Make it as you taught it.",
    Reason.ORDINARY_MOVEMENT: "It was more like your ordinary movement than like the takes.",
    Reason.WAY_BACK: "That was the hand's way back after the last gesture.",
    Reason.NO_FINGERS: "The hand was not seen well enough to tell its shape.",
}


@compiled
def _follow(
    points: Floats,
    fingers: Floats,
    frame: int,
    time: float,
    states: Floats,
    rings: Floats,
    times: Floats,
) -> tuple[float, float, float, float, float, float]:
    """Since when each hand is in view, or NaN, then each one's speed, and how fast it rises."""
    now, before, answer = frame % _RING, frame - 1, np.zeros(6)
    times[now] = time
    while before > frame - 8 and 0 < time - times[before % _RING] < _SPEED_S:
        before -= 1
    for side in range(2):
        rows = rings[side]
        for axis in range(N_ROW):
            rows[now, axis] = rows[now - 1, axis]
        answer[side] = follow_hand(points, fingers, side, time, states, rows[now])
        if answer[side] <= times[before % _RING] < time:
            then = before % _RING
            answer[2 + side] = apart(rows, now, then) / (time - times[then])
            answer[4 + side] = (rows[now, HEIGHT] - rows[then, HEIGHT]) / (time - times[then])
    return answer[0], answer[1], answer[2], answer[3], answer[4], answer[5]


@compiled
def _nearest_shape(
    rings: Floats,
    row: int,
    left_at: float,
    right_at: float,
    taught: Floats,
    gestures: np.ndarray,
    leniencies: Floats,
    scores: Floats,
) -> int:
    """Fill each gesture's score. Returns the best example, or -1 if none matches."""
    nearest, least = -1, 1.0
    for gesture in range(len(scores)):
        scores[gesture] = FAR
    for index in range(len(taught)):
        score, gesture = 0.0, gestures[index]
        for side, came_at in enumerate((left_at, right_at)):
            if not math.isnan(taught[index, side, 0]):
                own = posture_score(rings[side, row], taught[index, side]) / leniencies[gesture]
                score = max(score, FAR if math.isnan(came_at) else own)
        scores[gesture] = min(score, scores[gesture])
        if score < least:
            nearest, least = index, score
    return nearest


@dataclass(slots=True)
class Pauses:
    """Where one hand sets off and slows down. A gesture runs from one to the other."""

    came_at: float = math.nan
    starts: deque[int] = field(default_factory=lambda: deque(maxlen=_N_STARTS))
    peak: float = 0.0
    """The top speed since it set off, or 0 once it has slowed down."""
    slowest: float = FAR
    slowest_frame: int = 0
    moved_at: float = -math.inf
    climb: float = 0.0

    def ends(self, frame: int, time: float, speed: float, climb: float) -> bool:
        """Whether a movement may end with this frame."""
        # Fingers may start as the hand arrives, and finish as it is lowered, with no pause.
        before, self.climb = self.climb, climb
        if before > RAISING_SPEED >= climb:
            self.starts.append(frame)
        return self._slows(frame, time, speed) or before > -RAISING_SPEED >= climb

    def _slows(self, frame: int, time: float, speed: float) -> bool:
        is_resting = speed < RESTING_SPEED
        if self.peak:
            self.peak, self.moved_at = max(self.peak, speed), time
            if not is_resting and speed >= _SLOWED_SHARE * self.peak:
                return False
            self.peak, self.slowest, self.slowest_frame = 0.0, speed, frame
            return True
        comes_to_rest = is_resting and RESTING_SPEED <= self.slowest < FAR
        if is_resting or speed < self.slowest:
            self.slowest, self.slowest_frame = speed, frame
        elif speed > max(_MOVING_SPEED, 1.5 * self.slowest):
            if time - self.moved_at > _LONGEST_PAUSE_S:
                self.starts.clear()
            self.starts.append(self.slowest_frame - 1)
            self.peak = speed
        if self.peak or self.slowest >= RESTING_SPEED:
            self.moved_at = time
        return comes_to_rest


class Match(NamedTuple):
    """A stretch of one hand's movement, and the example that it is most like."""

    example: Example
    side: int
    start: float
    end: float
    score: float
    rows: Floats
    radius: float
    size: float
    worth: tuple[bool, float]

    def overlaps(self, earlier_end: float) -> bool:
        return earlier_end > self.start + _OVERLAP_SHARE * (self.end - self.start)


class FingerSpotter:
    """Has the methods of `Spotter`. It hands each frame on to `limbs`, and adds what fingers do."""

    def __init__(self, repertoire: FingerRepertoire, limbs: Spotter | None) -> None:
        self._repertoire, self.limbs = repertoire, limbs
        self._labels = [gesture.name for gesture in repertoire.gestures]
        self._is_needed = bool(repertoire.labels)
        self._dwells_s = {
            index: gesture.settings.dwell_s
            for index, gesture in enumerate(repertoire.gestures)
            if gesture.settings.pose
        }
        self._shown: dict[int, tuple[float, float]] = {}
        self._shape_scores = np.full(len(self._labels), FAR)
        self._frame = self._n_without = 0
        self._time = -math.inf
        self._rings = np.zeros((2, _RING, N_ROW))
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._states, self._pauses = fresh_hands(), [Pauses(), Pauses()]
        self._times = np.full(_RING, -math.inf)
        self._watch = PoseWatch(self._dwells_s)
        self._held_at: tuple[float, list[float]] = -math.inf, []
        self._waiting: Match | None = None
        self._fired: Match | None = None
        self._spent_s = self._seen_at = -math.inf

    @property
    def held_pose(self) -> str | None:
        watch = self._watch
        if watch.has_fired and watch.pose is not None and self._time - self._seen_at <= LOST_S:
            return self._labels[watch.pose]
        return None if self.limbs is None else self.limbs.held_pose

    def confidences(self) -> dict[str, float]:
        confidences = {} if self.limbs is None else self.limbs.confidences()
        for first, twins in self._repertoire.twins.items():
            confidences.update(dict.fromkeys(twins, confidences[first]))
        for gesture, label in enumerate(self._labels):
            time, score = self._shown.get(
                gesture, (self._seen_at, self._shape_scores.item(gesture))
            )
            confidences[label] = confidence_of(score) * (0 <= self._time - time < _SHOWN_S)
        return confidences

    def progress(self) -> dict[str, float]:
        shares, watch = {} if self.limbs is None else self.limbs.progress(), self._watch
        if watch.pose is not None and self._time - self._seen_at <= LOST_S:
            held = (self._time - watch.since) / self._dwells_s[watch.pose]
            shares[self._labels[watch.pose]] = min(1.0, held)
        return shares

    def push(self, time: float, points: Floats | None, fingers: Floats | None = None) -> Found:
        """Take in a frame's joints and fingers, as a `Body` has them."""
        found = _NOTHING if self.limbs is None else self.limbs.push(time, points)
        if not self._is_needed:
            return found
        self._time, elapsed_s = time, time - self._seen_at
        if points is not None and fingers is None:
            self._n_without += 1
            if self._n_without == _FRAMES_WITHOUT:
                found = found._replace(warnings=(*found.warnings, self._repertoire.why_off))
        events: list[Detection | Refusal] = []
        if not 0 <= elapsed_s <= LOST_S and self._seen_at > -math.inf:
            self._start_afresh()
        if points is not None and fingers is not None and not 0 <= elapsed_s < _MIN_GAP_S:
            self._seen_at, self._n_without = time, 0
            self._take_in(points, fingers, events)
        if self._waiting is not None and self._has_waited(self._waiting):
            events += self._decide(self._waiting)
        if events or (found.detections and self._repertoire.twins):
            events += map(self._told_apart, found.detections)
            detections = tuple(each for each in events if isinstance(each, Detection))
            refusals = tuple(each for each in events if isinstance(each, Refusal))
            return Found(detections, found.refusals + refusals, found.warnings)
        return found

    def _take_in(self, points: Floats, fingers: Floats, events: list[Detection | Refusal]) -> None:
        frame = self._frame = self._frame + 1
        time = self._time
        seen = _follow(points, fingers, frame, time, self._states, self._rings, self._times)
        for side in (0, 1):
            pauses, came_at = self._pauses[side], seen[side]
            if math.isnan(came_at):
                pauses.came_at = came_at
                continue
            if came_at != pauses.came_at:
                pauses = self._pauses[side] = Pauses(came_at)
            if (
                pauses.ends(frame, time, seen[2 + side], seen[4 + side])
                and self._repertoire.movements.examples
            ):
                for first in pauses.starts:
                    events += self._consider(side, first)
        if self._dwells_s:
            events += self._spot_shape(seen)

    def _rows(self, side: int, start: float, end: float) -> Floats:
        """A hand's rows between two times, in any order, as far as it has been in view."""
        times, came_at = self._times, self._pauses[side].came_at
        return self._rings[side, (times >= max(came_at, start)) & (times <= end)]

    def _consider(self, side: int, first: int) -> tuple[Detection | Refusal, ...]:
        """Compare the stretch from a frame until now. It may push out a match that was waiting."""
        repertoire, time, tuning = self._repertoire, self._time, self._repertoire.tuning
        start = max(self._times.item(first % _RING), self._pauses[side].came_at)
        is_spent = self._spent_s > start + _OVERLAP_SHARE * (time - start)
        is_spent |= self._fired is not None and 2 * start < self._fired.start + self._fired.end
        if is_spent or time - start > _LONGEST_S or not 2 < self._frame - first < _RING:
            return ()
        first += self._times[first % _RING] < start
        frames = np.arange(first, self._frame + 1) % _RING
        rows = self._rings[side, frames]
        strokes = {side: stroke_of_rows(rows, tuning)}
        radius, length = strokes[side].outline[-2:].tolist()
        if radius < _SMALLEST_RADIUS:
            return ()
        movements = repertoire.movements
        if movements.has_pairs and self._pauses[1 - side].came_at <= start:
            strokes[1 - side] = stroke_of_rows(self._rings[1 - side, frames], tuning)
        scores = movements.scores(strokes) / repertoire.leniencies[movements.gestures]
        # Both hands together tell more than either alone.
        pairs = movements.is_pair & (scores < 1)
        best = int(np.where(pairs if pairs.any() else movements.uses[side], scores, FAR).argmin())
        example, score = movements.examples[best], scores.item(best)
        if score < _NEAR_SCORE:
            before = self._rows(side, start - _AROUND_S, start)
            score *= math.exp(tuning.coming * _strayed(before, rows[0], radius))
        shown_at, shown = self._shown.get(example.gesture, (-math.inf, FAR))
        if score < shown or not 0 <= time - shown_at < _SHOWN_S:
            self._shown[example.gesture] = time, score
        if score >= _NEAR_SCORE or side not in example.hands:
            return ()
        gain = (_WORTHLESS_SCORE - score) * length * len(example.hands) if score < 1 else -score
        size = radius / movements.radius(best, side)
        match = Match(example, side, start, time, score, rows, radius, size, (score < 1, gain))
        waiting = self._waiting
        events: tuple[Detection | Refusal, ...] = ()
        if waiting is not None and not match.overlaps(waiting.end) and match.score < 1:
            events = self._decide(waiting)
        if self._waiting is None or match.worth > self._waiting.worth:
            self._waiting = match
        return events

    def _has_waited(self, match: Match) -> bool:
        is_beginning = match.example.gesture in self._repertoire.beginnings or match.score >= 1
        rested_s, longest_s = _BEGINNING_WAITS_S if is_beginning else _WAITS_S
        time = self._time
        return time - self._pauses[match.side].moved_at >= rested_s or time - match.end >= longest_s

    def _decide(self, match: Match) -> tuple[Detection | Refusal, ...]:
        self._waiting, example = None, match.example
        after = self._rows(match.side, match.end, match.end + _AROUND_S)
        going = self._repertoire.tuning.going * _strayed(after, match.rows[-1], match.radius)
        score, label = match.score * math.exp(going), self._labels[example.gesture]
        sides = tuple(example.hands)
        event = Detection(
            label,
            self._time,
            match.start,
            match.end,
            confidence_of(score),
            hand=_hand(sides),
            size=match.size,
        )
        if score >= 1:
            return (_refused(event, Reason.OVER_THRESHOLD),) if score < _NEAR_SCORE else ()
        self._spent_s, fired, self._fired = match.end, self._fired, None
        if example.is_ordinary:
            return (_refused(event, Reason.ORDINARY_MOVEMENT),)
        if match.size < self._repertoire.gestures[example.gesture].settings.least_size:
            return (_refused(event, Reason.TOO_SMALL),)
        if fired is not None and _goes_back(fired, match):
            return (_refused(event, Reason.WAY_BACK),)
        self._fired = match
        return (event,)

    def _spot_shape(self, seen: tuple[float, ...]) -> tuple[Detection, ...]:
        repertoire, time, watch = self._repertoire, self._time, self._watch
        shapes, row = repertoire.shapes, self._frame % _RING
        nearest = _nearest_shape(
            self._rings,
            row,
            seen[0],
            seen[1],
            shapes.rows,
            shapes.gestures,
            repertoire.leniencies,
            self._shape_scores,
        )
        if nearest < 0 and watch.pose is None:
            return ()
        scores, sides = (
            {pose: self._shape_scores.item(pose) for pose in self._dwells_s},
            shapes.sides[nearest],
        )
        if watch.pose is not None and not watch.has_fired:
            place = self._rings[sides[0], row, TRAVEL].tolist()
            if self._held_at[0] != watch.since:
                self._held_at = watch.since, place
            elif math.dist(place, self._held_at[1]) > _HELD_WITHIN:
                watch.since = time
        pose = watch.push(scores, time)
        if pose is None:
            return ()
        confidence = confidence_of(scores[pose])
        return (
            Detection(self._labels[pose], time, watch.since, time, confidence, hand=_hand(sides)),
        )

    def _told_apart(self, event: Detection) -> Detection | Refusal:
        """An arm gesture, named by the shape of its hand if it has a twin."""
        shape, furthest = None, -1.0
        for side in {"left": [0], "right": [1]}.get(event.hand or "", [0, 1]):
            rows = self._rows(side, event.start, event.end)
            if len(rows) and (travel := np.ptp(rows[:, TRAVEL], axis=0).max()) > furthest:
                shape, furthest = np.median(rows[:, SHAPE], axis=0), travel
        label = self._repertoire.twin(event.label, shape)
        return _refused(event, Reason.NO_FINGERS) if label is None else replace(event, label=label)


def _hand(sides: tuple[int, ...]) -> Literal["left", "right", "both"]:
    return "both" if len(sides) == 2 else "right" if sides[0] else "left"


def _strayed(rows: Floats, row: Floats, radius: float) -> float:
    """From 0 to 1: how far some rows get from one, beside a movement of this radius.

    It is 0 for a hand that is only raised for the movement, or lowered after it.
    """
    if not len(rows):
        return 0.0
    gaps, travels = np.linalg.norm(rows - row, axis=1), rows[:, TRAVEL] - row[TRAVEL]
    travel = travels[np.abs(travels).sum(axis=1).argmax()].tolist()
    if -travel[1] > max(_LOWER_BY, 0.7 * math.hypot(*travel)):
        return 0.0
    return min(max(gaps.max().item() / radius - _FREE_STRAY, 0.0), 1.0)


def _goes_back(there: Match, back: Match) -> bool:
    """Whether another gesture only brings the whole hand back to where it was."""
    if there.example.gesture == back.example.gesture or back.start - there.end > _WAY_BACK_S:
        return False
    out, home = (match.rows[-1, TRAVEL] - match.rows[0, TRAVEL] for match in (there, back))
    out_m, home_m = np.linalg.norm(out), np.linalg.norm(home)
    is_travel = there.side == back.side and min(out_m, home_m) > 2 * back.radius
    return bool(is_travel and out @ home < _WAY_BACK_COSINE * out_m * home_m)


def _refused(event: Detection, reason: Reason) -> Refusal:
    confidence = min(event.confidence, 0.49)
    return Refusal(
        event.label, event.time, event.start, event.end, confidence, reason, _WORDS[reason]
    )


def learn_fingers(
    gestures: Sequence[Gesture],
    negatives: Sequence[Take],
    sensitivity: float,
    tuning: FingerTuning = FINGER_TUNING,
) -> FingerRepertoire:
    """Learn the finger gestures. What fires them in the negatives becomes a counter-example."""
    repertoire = FingerRepertoire.learn(gestures, sensitivity, tuning)
    if not repertoire.labels:
        return repertoire
    names, loosest = [gesture.name for gesture in repertoire.gestures], repertoire.leniencies
    examples, leniencies = list(repertoire.movements.examples), loosest.copy()
    # The first take is played only so that no frame of a stream has to wait for the compiler.
    warm_up = next(take for each in gestures for take in each.takes if take.rig.has_fingers)
    _played(repertoire, warm_up[:30])
    for take in negatives:
        for event in _played(repertoire, take):
            gesture = names.index(event.label)
            if repertoire.gestures[gesture].settings.pose:
                wanted = max(_MARGIN * (1 / event.confidence - 1), _TIGHTEST_SHAPE)
                leniencies[gesture] = min(leniencies[gesture], wanted * loosest[gesture])
                continue
            tracks = tracks_of(take.between(event.start, event.end))
            hands = {t.side: t.rows for t in tracks if event.hand in ("both", _hand((t.side,)))}
            examples += [Example(gesture, hands, is_ordinary=True)] * bool(hands)
    return replace(repertoire, movements=Movements(examples, tuning), leniencies=leniencies)


def _played(repertoire: FingerRepertoire, take: Take) -> list[Detection]:
    if take.fingers is None or not len(take):
        return []
    # A short take ends with its movement, before that would have fired.
    rows = np.minimum(np.arange(len(take) + int(DEFAULT_FPS)), len(take) - 1)
    times = take.clock[rows] + (np.arange(len(rows)) - rows) / DEFAULT_FPS
    push, fingers = FingerSpotter(repertoire, None).push, take.fingers
    return [
        event
        for time, row in zip(times.tolist(), rows.tolist(), strict=True)
        for event in push(time, take.points[row], fingers[row]).detections
    ]
