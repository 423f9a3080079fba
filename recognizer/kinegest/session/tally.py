"""Counting what fires, and keeping the repetitions in the profile's history."""

from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from functools import partial

from kinegest.errors import FileError
from kinegest.events import Detection
from kinegest.exercises.history import DamagedHistory, ExerciseHistory, Repetition
from kinegest.profile import Profile
from kinegest.session.reports import Change, Level, Notice, Reports
from kinegest.teaching.playback import Movement

MAX_UNSAVED = 10_000
"""So many repetitions wait in memory for a full disk to have room again."""
MAX_CORRECTABLE = 200
"""So many of the latest events can be found again by a correction."""
NOT_KEPT = "A replay is added to the history only while it is armed, or during a workout."


class Tally:
    """For the session's own thread. No fault of the history stops the counting.

    Every gesture is counted. The history keeps exercises, and other gestures that are in the plan.
    The demo is counted apart and never kept, as its person is synthetic.

    Attributes
    ----------
    history : ExerciseHistory or None
        None where no profile is open.
    paused : bool
        Nothing is counted, as during a lesson.
    in_workout : bool
        The user has started the plan, which asks for any source's repetitions to be kept.
    """

    def __init__(self, reports: Reports) -> None:
        self.history: ExerciseHistory | None = None
        self.paused = self.in_workout = False
        self._reports = reports
        self._profile: Profile | None = None
        self._source, self._is_demo = "", False
        self._is_only_watched = self._has_explained = False
        self._day = date.today()
        self._counts: Counter[tuple[str, int]] = Counter()
        self._demo_counts: Counter[tuple[str, int]] = Counter()
        self._latest: deque[Repetition] = deque(maxlen=MAX_CORRECTABLE)
        self._unsaved: deque[Repetition] = deque(maxlen=MAX_UNSAVED)
        self._fault = ""

    def today(self, gesture: str) -> dict[int, int]:
        """How often each player has made a gesture today."""
        self._start_day()
        counts = (self._demo_counts if self._is_demo else self._counts).items()
        return {player: n for (name, player), n in sorted(counts) if name == gesture and n > 0}

    def use_profile(self, profile: Profile) -> None:
        self.save()
        self._profile, self.history = profile, ExerciseHistory(profile.folder)
        self._counts, self._demo_counts, self._fault = Counter(), Counter(), ""
        self._latest.clear()
        self._unsaved.clear()
        try:
            self._counts = self.history.counts_on(self._day)
        except FileError as error:
            self._complain(error)

    def use_source(self, title: str, is_demo: bool) -> None:
        self._source, self._is_demo = title, is_demo
        self._is_only_watched = self._has_explained = False

    def note(self, detection: Detection, made_at: datetime, only_watched: bool = False) -> None:
        """A replay that is `only_watched` is not kept, or old repetitions would pass for new."""
        if self.paused:
            return
        self._is_only_watched = only_watched and not self.in_workout
        if self._is_demo:
            self._demo_counts[detection.label, detection.player] += 1
        else:
            self._exchange([], [Repetition(detection, made_at, self._source)])

    def rename(self, old: str, new: str) -> None:
        """For what is in memory. The profile sees to the history on disk."""
        for counts in (self._counts, self._demo_counts):
            for name, player in [key for key in counts if key[0] == old]:
                counts[new, player] += counts.pop((name, player))
        for kept in (self._latest, self._unsaved):
            for index, each in enumerate(list(kept)):
                if each.detection.label == old:
                    kept[index] = each._replace(detection=replace(each.detection, label=new))
        self._reports.tell(Change.HISTORY)

    def correct(self, movement: Movement, meant: str | None, *, joins_undo: bool) -> None:
        """Count a movement as the gesture that was `meant`, or for None as nothing.

        With `joins_undo`, undoing the profile's latest change takes this back too.
        """
        counted = self._counted_as(movement)
        if self._is_demo or self._profile is None or meant == (counted and counted.detection.label):
            return
        wrong = [counted] if counted else []
        right = [self._measured(movement, meant, counted)] if meant else []
        redo = partial(self._exchange, wrong, right)
        redo()
        if joins_undo:
            self._profile.extend_latest(partial(self._exchange, right, wrong), redo)

    def delete_day(self, day: date) -> None:
        """Raises FileError."""
        if self.history is None:
            return
        deleted = self.history.counts_on(day)
        self.history.delete_day(day)
        if day == self._day:
            self._counts -= deleted
        for each in [each for each in self._latest if each.made_at.date() == day]:
            self._latest.remove(each)
        self._reports.tell(Change.HISTORY)

    def save(self) -> None:
        """Write what is not yet on the disk, or say why it cannot be."""
        if self.history is None or not self._unsaved:
            return
        try:
            try:
                self.history.add(self._unsaved)
            except DamagedHistory:
                kept = self.history.set_aside()
                news = f"The exercise history was damaged, so a new one begins. The old is {kept}."
                self._reports.post(Notice(news, Level.WARNING))
                self.history.add(self._unsaved)
        except FileError as error:
            self._complain(error)
        else:
            self._unsaved.clear()
            self._fault = ""

    def _start_day(self) -> None:
        if self._day != date.today():
            self._day, self._counts = date.today(), Counter()

    def _exchange(self, removed: Sequence[Repetition], added: Sequence[Repetition]) -> None:
        """Change the counts, the latest events and the history together."""
        self._start_day()
        for group, step in ((removed, -1), (added, 1)):
            for detection, made_at, _ in group:
                if made_at.date() == self._day:
                    self._counts[detection.label, detection.player] += step
        for each in removed:
            for kept in (self._latest, self._unsaved):
                with suppress(ValueError):
                    kept.remove(each)
        if removed and self.history is not None:
            try:
                self.history.remove(removed)
            except FileError as error:
                self._complain(error)
        self._latest += added
        to_keep = list(filter(self._belongs_in_history, added))
        if not self._is_only_watched:
            self._unsaved += to_keep
        elif to_keep and not self._has_explained:
            self._has_explained = True
            self._reports.post(Notice(NOT_KEPT))
        if removed or self._unsaved:
            self.save()
            self._reports.tell(Change.HISTORY)

    def _belongs_in_history(self, repetition: Repetition) -> bool:
        profile, label = self._profile, repetition.detection.label
        if profile is None or label not in profile:
            return False
        is_planned = any(item.gesture == label for item in profile.plan)
        return is_planned or profile.gesture(label).settings.exercise

    def _counted_as(self, movement: Movement) -> Repetition | None:
        """The latest event of that very stretch, or else the latest with its middle in it."""
        start, end = movement.start, movement.end
        inside = [
            each
            for each in reversed(self._latest)
            if start <= (each.detection.start + each.detection.end) / 2 <= end
        ]
        return min(inside, key=lambda each: each.detection.start != start, default=None)

    def _measured(self, movement: Movement, meant: str, counted: Repetition | None) -> Repetition:
        detection = Detection(meant, movement.end, movement.start, movement.end, 1.0)
        if (
            self._profile is not None
            and (gesture := self._profile.gesture(meant)).settings.exercise
        ):
            from kinegest.recognition.repetitions import figures_of

            detection = replace(detection, **figures_of(movement.take, gesture))
        if counted is not None:
            own = counted.detection
            detection = replace(detection, person=own.person, player=own.player)
        return Repetition(detection, counted.made_at if counted else datetime.now(), self._source)

    def _complain(self, error: FileError) -> None:
        """Once for each fault, however many repetitions meet it."""
        if self._fault != str(error):
            self._fault = str(error)
            self._reports.post(Notice(f"{error} Counting goes on.", Level.ERROR))
