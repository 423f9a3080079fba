"""The last seconds of scores and detections, and the stretch of them that the user has chosen."""

from collections import deque
from dataclasses import replace

from kinegest.events import Detection
from kinegest.history import History, Moment, take_of
from kinegest.skeleton import Take

SPAN_S = 15.0
NUDGE_S = 0.2
"""How far an arrow key moves the chosen stretch."""
FIRST_STRETCH_S = 1.6
MAX_MARKS = 100
MIN_STRETCH_FRAMES = 4


class Timeline:
    """Places run from 0 at the left edge to 1 at the latest frame.

    While a stretch is chosen the timeline stands still, though a sensor does not.
    """

    def __init__(self, history: History) -> None:
        self.moments: list[Moment] = []
        self.marks: list[Detection] = []
        self.stretch: tuple[float, float] | None = None
        self._history = history
        self._detections: deque[Detection] = deque(maxlen=MAX_MARKS)

    def mark(self, detection: Detection) -> None:
        self._detections.append(detection)

    def rename(self, old: str, new: str) -> None:
        marks = (replace(d, label=new) if d.label == old else d for d in self._detections)
        self._detections = deque(marks, MAX_MARKS)

    def refresh(self) -> bool:
        """Catch up with the stream, and say whether anything has changed."""
        if self.stretch is not None:
            return False
        before = self.moments[-1:], self.marks
        self.moments = self._history.recent(SPAN_S)
        if self.moments:
            first, last = self.moments[0].time, self.moments[-1].time
            self._detections = deque(
                (each for each in self._detections if first <= each.time <= last), MAX_MARKS
            )
        else:
            self._detections.clear()
        self.marks = list(self._detections)
        return before != (self.moments[-1:], self.marks)

    def place_of(self, time: float) -> float:
        return 1 - (self.moments[-1].time - time) / SPAN_S

    def choose(self, one_place: float, other_place: float) -> None:
        self.stretch = min(one_place, other_place), max(one_place, other_place)

    def nudge(self, direction: int, only_end: bool) -> None:
        """Move the stretch or its end a little. With none chosen, choose the last moments."""
        if self.stretch is None:
            self.stretch = 1 - FIRST_STRETCH_S / SPAN_S, 1.0
            return
        (left, right), step = self.stretch, NUDGE_S / SPAN_S
        if only_end:
            self.stretch = left, min(max(right + direction * step, left + step), 1.0)
        else:
            shift = min(max(direction * step, -left), 1 - right)
            self.stretch = left + shift, right + shift

    def chosen_take(self) -> Take | None:
        """None where the stretch is too short, or has nobody in it."""
        if self.stretch is None:
            return None
        left, right = self.stretch
        take = take_of([each for each in self.moments if left <= self.place_of(each.time) <= right])
        return take if len(take) >= MIN_STRETCH_FRAMES and take.joints else None
