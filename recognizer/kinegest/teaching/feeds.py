"""A lesson or a rehearsal as a listener to a stream, for the window and for `record` alike."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kinegest.gesture import Gesture
from kinegest.history import Footage
from kinegest.skeleton import Body, Take
from kinegest.teaching.cue import DEFAULT_TAKES, Cue
from kinegest.teaching.pace import Pace
from kinegest.teaching.rehearsal import REHEARSAL_S

if TYPE_CHECKING:
    from kinegest.recognition.engine import Step

SILENT_POLLS = 20
"""After this many polls with no frame, about a second, the person counts as out of view."""


def default_takes(is_dial: bool) -> int:
    return 1 if is_dial else DEFAULT_TAKES


@dataclass(frozen=True)
class LessonNews:
    cue: Cue
    takes: tuple[Take, ...] = ()


@dataclass(frozen=True)
class RehearsalNews:
    """`take` is there once the rehearsal is over."""

    seconds_left: int
    in_view: bool = True
    take: Take | None = None


News = LessonNews | RehearsalNews


class Feed(ABC):
    """A listener that calls `tell(feed, news)` whenever the news changes."""

    needs_fingers = True

    def __init__(self, tell: Callable[[Feed, News], object]) -> None:
        self._tell = tell
        self._told: News | None = None
        self._time = 0.0
        self._n_silent = 0

    def __call__(self, step: Step | None) -> None:
        self._n_silent = self._n_silent + 1 if step is None else 0
        if step is not None:
            self._time = step.frame.time
            news = self._step(self._time, step.body)
        elif self._n_silent == SILENT_POLLS:
            news = self._step(self._time + 1.0, None)
        else:
            return
        if news != self._told:
            self._told = news
            self._tell(self, news)

    @abstractmethod
    def _step(self, time: float, body: Body | None) -> News: ...


class LessonFeed(Feed):
    """Slow to make: it loads what a lesson computes with, so that none stalls in mid-take."""

    def __init__(
        self, subject: Gesture, n_takes: int, tell: Callable[[Feed, News], object], pace: Pace
    ) -> None:
        from kinegest.teaching.lesson import Lesson, compile_lesson

        super().__init__(tell)
        compile_lesson()
        settings = subject.settings
        self.lesson = Lesson(
            n_takes,
            pose=settings.pose,
            dial=settings.dial,
            exercise=settings.exercise,
            taught=subject.takes,
            pace=pace,
        )

    def _step(self, time: float, body: Body | None) -> News:
        return LessonNews(self.lesson.step(time, body), self.lesson.takes)


class RehearsalFeed(Feed):
    """Collects ordinary movement. Time with nobody in view does not count."""

    def __init__(self, tell: Callable[[Feed, News], object]) -> None:
        super().__init__(tell)
        self._footage = Footage()
        self._ending: RehearsalNews | None = None

    def _step(self, time: float, body: Body | None) -> News:
        if self._ending is None:
            self._footage.add(time, body)
            if (left_s := REHEARSAL_S - self._footage.duration_s) > 0:
                return RehearsalNews(math.ceil(left_s), body is not None)
            self._ending = RehearsalNews(0, take=self._footage.take())
        return self._ending
