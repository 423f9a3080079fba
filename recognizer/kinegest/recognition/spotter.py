"""The live recogniser of one person's stream: from a frame, by the proposers, to the decider."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinegest.events import Reading
from kinegest.limits import MAX_GAP_S, STROKE_GAP_S
from kinegest.recognition.body_ready import BodyReadyProposer
from kinegest.recognition.candidate import Candidate, Proposer, confidence_of
from kinegest.recognition.decider import NOTHING, Decider, Found
from kinegest.recognition.deliberate import DeliberateMovements
from kinegest.recognition.movements import BodyMovementProposer
from kinegest.recognition.near_misses import words_for
from kinegest.recognition.preprocessing.paths import evenly_spaced
from kinegest.recognition.preprocessing.track import Track
from kinegest.recognition.repertoire import Repertoire
from kinegest.recognition.repetitions import RepetitionProposer
from kinegest.rig import HANDS
from kinegest.skeleton import N_JOINTS, Body

SHOWN_S = 0.5
"""How long a candidate's confidence stays on show."""
_NOBODY = Body(np.full((N_JOINTS, 3), np.nan), rig=HANDS)


class Spotter:
    """Spots gestures frame by frame. It never looks ahead, and its memory is bounded."""

    def __init__(self, repertoire: Repertoire) -> None:
        self._repertoire = repertoire
        self._max_gap_s = STROKE_GAP_S if repertoire.layout.units else MAX_GAP_S
        self._warned_of: set[str] = set()
        self._shown: dict[str, tuple[float, float]] = {}
        self._time = self._seen_at = -math.inf
        self._start_afresh()

    def _start_afresh(self) -> None:
        repertoire, fingers = self._repertoire, self._repertoire.fingers
        self.decider, self._is_running = Decider(self.under_way, repertoire.habits), False
        self._fingers = fingers.proposer() if fingers.labels or fingers.own_labels else None
        self._desk = repertoire.desk.proposer() if repertoire.desk.labels else None
        self._of_hands: list[Proposer] = []
        self._of_body: list[Proposer] = []
        self._track: Track | None = None
        self._fingers_at, self._at_desk = math.inf, False

    @property
    def held_pose(self) -> str | None:
        """The pose that has fired and is still being held."""
        return self.decider.held_pose

    @property
    def noticed(self) -> bool:
        """Whether a hand at a desk has been noticed, so that a swipe would count."""
        return self._desk is not None and self._desk.noticed

    def confidences(self) -> dict[str, float]:
        """How well the latest movement matches each gesture, with 0.5 at its threshold."""
        confidences = dict.fromkeys(self._repertoire.labels, 0.0)
        for label, (time, score) in self._shown.copy().items():
            if 0 <= self._time - time < SHOWN_S:
                confidences[label] = confidence_of(score)
        return confidences

    def under_way(self) -> Sequence[Candidate]:
        """The gestures that seem begun and unfinished. Call it on the thread that calls `push`."""
        return [each for own in (*self._of_body, *self._of_hands) for each in own.under_way()]

    def progress(self) -> dict[str, float]:
        """How far each gesture that is under way has got, from 0 to 1. Call it as `push` is."""
        if self._time != self._seen_at:
            return {}
        shares = self.decider.hold_progress(self._time)
        for each in self.under_way():
            shares[each.label] = max(each.share, shares.get(each.label, 0.0))
        return shares

    def readings(self) -> dict[str, Reading]:
        """Where the person is in each exercise. Call it as `push` is."""
        own = (each for each in self._of_body if isinstance(each, RepetitionProposer))
        return {label: reading for each in own for label, reading in each.readings().items()}

    def push(self, time: float, body: Body | None) -> Found:
        """Take in a frame's body, or None for a frame with nobody in it."""
        if time == self._seen_at:
            return NOTHING
        if self._is_running and not 0 < time - self._seen_at <= self._max_gap_s:
            self._start_afresh()
        self._time = time
        self._warnings: tuple[str, ...] = ()
        if body is None and not self._is_running:
            return NOTHING
        candidates: list[Candidate] = []
        if not self._of_hands and body is not None and body.fingers is not None:
            self._of_hands = [each for each in (self._fingers, self._desk) if each is not None]
        for proposer in self._of_hands:
            candidates += proposer.step(time, body or _NOBODY)
        if body is not None:
            self._seen_at, self._is_running = time, True
            if self._repertoire.of_body:
                candidates += self._propose_for_body(time, body)
            if self._repertoire.fingers.labels:
                self._mind_fingers(time, body)
        for each in candidates:
            shown_at, score = self._shown.get(each.label, (-math.inf, math.inf))
            if each.dwell_s or each.score < score or not 0 <= time - shown_at < SHOWN_S:
                self._shown[each.label] = time, each.score
        found = self.decider.step(time, candidates)
        return found._replace(warnings=self._warnings) if self._warnings else found

    def _propose_for_body(self, time: float, body: Body) -> list[Candidate]:
        track, at_desk = self._track, body.at_desk
        if (
            track is None
            or at_desk != self._at_desk
            or not track.push(time, body.points, body.inferred)
        ):
            track = self._track = Track(self._repertoire.layout)
            track.push(time, body.points, body.inferred)
            self._of_body, self._at_desk = self._repertoire.body_proposers(track, at_desk), at_desk
            self._deliberate = DeliberateMovements(track) if track.anchor and not at_desk else None
            self._tracked = -1
        if track.tracked_bits != self._tracked:
            self._tracked = track.tracked_bits
            if not at_desk:
                off = self._repertoire.unserved(track)
                self._warn(off, "Switched off while the joints they need are not tracked: {}.")
        candidates: list[Candidate] = []
        for proposer in self._of_body:
            candidates += proposer.step(time, body)
        if self._deliberate is not None and (span := self._deliberate.ended()):
            candidates += self._nearest(*span)
        return [*map(self._fingers.rename, candidates)] if self._fingers else candidates

    def _nearest(self, start: float, end: float) -> list[Candidate]:
        """For a deliberate movement, the gesture that it was least unlike, as a near miss."""
        own = (
            each
            for each in self._of_body
            if isinstance(each, BodyMovementProposer | BodyReadyProposer)
        )
        found = [each for proposer in own if (each := proposer.nearest(start, end))]
        if not found or (best := min(found, key=lambda each: each.score)).score < 1:
            return []
        words = best.explanation or words_for(best.fault, best.size, best.speed)
        return [replace(best, start=start, end=end, explanation=words, repeats=False)]

    def _mind_fingers(self, time: float, body: Body) -> None:
        self._fingers_at = min(self._fingers_at, time) if body.fingers is None else time
        if time - self._fingers_at > SHOWN_S:
            words = "Switched off, as this source tracks no fingers: {}. A webcam tracks them."
            self._warn(self._repertoire.fingers.labels, words)

    def _warn(self, labels: Sequence[str], words: str) -> None:
        if new := [label for label in labels if label not in self._warned_of]:
            self._warned_of.update(new)
            self._warnings += (words.format(", ".join(new)),)


def warm_up(repertoire: Repertoire) -> None:
    """Compile or load the hot loops now, so that no frame of a stream has to wait for that."""
    spotter = Spotter(repertoire)
    for time in (0.0, 0.1):
        spotter.push(time, Body(np.arange(1.0, 3 * N_JOINTS + 1).reshape(-1, 3)))
    spotter.progress()
    repertoire.desk.warm_up()
    evenly_spaced(np.eye(3), np.ones(3), 2)
    if repertoire.scorer is not None:
        label, [template, *_] = next(iter(repertoire.scorer.templates.items()))
        repertoire.scorer.score(template.cut.track, template.cut.first, template.cut.last, label)
