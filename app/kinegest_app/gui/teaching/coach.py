"""What happens on the teaching page, and in which order. The panels only show it."""

from __future__ import annotations

import logging
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal

from kinegest.control.following.clicker import clicker
from kinegest.events import Detection, Refusal
from kinegest.gesture import Gesture, shown_name
from kinegest.profile import Snapshot
from kinegest.session.reports import Level, Sighting
from kinegest.skeleton import Take
from kinegest.teaching.cue import Cue, Phase
from kinegest.teaching.feeds import Feed, LessonFeed, LessonNews, News, RehearsalFeed, RehearsalNews
from kinegest.teaching.keeping import ProfileKeeper, making_way, rescued
from kinegest.teaching.pace import Pace
from kinegest.teaching.rehearsal import REHEARSAL_S, FalseAlarms, compare_alarms
from kinegest_app.gui.widgets.sound import Sound, play
from kinegest_app.gui.widgets.tasks import Task
from kinegest_app.gui.workspace import Workspace

if TYPE_CHECKING:
    from kinegest.teaching.clashes import Clash

WAY_BACK_S = 2.0
SOUNDS = {
    Phase.COUNTING: Sound.TICK,
    Phase.GO: Sound.GO,
    Phase.KEPT: Sound.DONE,
    Phase.AGAIN: Sound.PROBLEM,
}

log = logging.getLogger(__name__)


class Screen(Enum):
    SETUP = auto()
    LESSON = auto()
    TRIAL = auto()
    REHEARSAL = auto()
    REVIEW = auto()


class Coach(QObject):
    """Lives on the GUI thread. An attribute that is None is still being worked out.

    Attributes
    ----------
    subject : Gesture
        The gesture being taught, with the takes that it had before.
    lesson, rehearsal
        The latest news of each.
    tried : Detection or Refusal or None
        What the person's latest movement gave, in the trial.
    """

    changed = Signal()
    _told = Signal(object, object)

    subject: Gesture
    _keeper: ProfileKeeper

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.screen = Screen.SETUP
        self.lesson: LessonNews | None = None
        self.clashes: list[Clash] | None = None
        self.tried: Detection | Refusal | None = None
        self.n_recognised = 0
        self.rehearsal = RehearsalNews(0)
        self.review: FalseAlarms | None = None
        self._unsaved: dict[ProfileKeeper, tuple[Take, ...]] = {}
        self._feed: Feed | None = None
        self._task: Task | None = None
        self._unchecked: ProfileKeeper | None = None
        self._told.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        workspace.sighted.connect(self._note_sighting)
        workspace.training_changed.connect(self._note_training)
        workspace.profile_changed.connect(self._note_edit)
        workspace.profile_switched.connect(self.stop)
        workspace.source_changed.connect(self._leave_the_demo_out)
        workspace.closing.connect(self._close)

    def teach(self, subject: Gesture, n_takes: int, pace: Pace) -> None:
        if not self._has_room(subject.name, n_takes):
            return
        self.subject, self.lesson, self._keeper = subject, None, ProfileKeeper(subject)
        self._enter(Screen.LESSON)
        make_feed = partial(LessonFeed, subject, n_takes, self._told.emit, pace)
        self._work(make_feed, self._begin_lesson)

    def finish_lesson(self) -> None:
        """Invite the person to try the gesture, with the takes so far."""
        if self._end_lesson():
            self.clashes, self.tried, self.n_recognised = None, None, 0
            self._enter(Screen.TRIAL)
            self._unchecked = self._keeper
            self._note_training()

    def rehearse(self) -> None:
        if not self._has_room(None, 1):
            return
        self.rehearsal = RehearsalNews(round(REHEARSAL_S), in_view=False)
        self._enter(Screen.REHEARSAL)
        self._listen(RehearsalFeed(self._told.emit))

    def discard(self) -> None:
        what = "the lesson" if self.screen is Screen.TRIAL else "the rehearsal"
        self.workspace.edit(
            lambda profile: profile.discard_latest(f"discard {what}"), f"Discarded {what}."
        )

    def cancel(self) -> None:
        """Stop. The takes of a lesson that is under way can be had back by an undo."""
        profile = self.workspace.profile
        if self._end_lesson() and profile and self._keeper.can_discard(profile):
            self.workspace.edit(
                lambda profile: profile.discard_latest("cancel the lesson"),
                "Cancelled the lesson, and discarded its takes.",
            )

    def leave(self) -> None:
        """Stop, and keep the takes of a lesson that is under way."""
        if self._end_lesson():
            name = shown_name(self.subject.name)
            self.workspace.notify(f"The lesson has ended. Its takes of “{name}” are saved.")

    def stop(self) -> None:
        self._enter(Screen.SETUP)

    def note_attention(self, window_in_front: bool) -> None:
        """Someone who has finished and turned to another program wants their gestures to fire."""
        if self.screen in (Screen.TRIAL, Screen.REVIEW):
            self.workspace.set_teaching(window_in_front)

    def _leave_the_demo_out(self) -> None:
        if self.workspace.sources.is_demo:
            self.leave()

    def _has_room(self, name: str | None, n_takes: int) -> bool:
        assert self.workspace.profile is not None
        return self.workspace.attempt(partial(self.workspace.profile.check_room, name, n_takes))

    def _enter(self, screen: Screen) -> None:
        if self._feed is not None:
            self.workspace.remove_listener(self._feed)
        if self._task is not None:
            self._task.cancel()
        self.screen, self._feed, self._task = screen, None, None
        self.workspace.set_teaching(screen is not Screen.SETUP)
        # Holding still is part of a take, and must not click.
        clicker.rest(self, screen in (Screen.LESSON, Screen.REHEARSAL))
        self.changed.emit()

    def _work(self, work: Callable[[], object], then: Callable[[Any], object]) -> None:
        self._task = task = Task(lambda _: work(), self)
        task.succeeded.connect(then)
        task.failed.connect(self._give_up)
        task.finished.connect(task.deleteLater)
        task.start()

    def _give_up(self, fault: str) -> None:
        self.workspace.notify(fault, Level.ERROR)
        self.stop()

    def _begin_lesson(self, feed: LessonFeed) -> None:
        self.lesson = LessonNews(feed.lesson.cue)
        self._listen(feed)
        self.changed.emit()

    def _listen(self, feed: Feed) -> None:
        self._feed = feed
        self.workspace.add_listener(feed)

    def _hear(self, feed: Feed, news: News) -> None:
        if feed is not self._feed:
            return
        if isinstance(news, LessonNews):
            is_new = self.lesson is not None and news.takes != self.lesson.takes
            self.lesson = news
            if is_new:
                self._save(self._keeper, news.takes)
            self._follow_cue(news.cue)
        else:
            self.rehearsal = news
            if news.take is not None:
                self._keep_rehearsal(news.take)
        self.changed.emit()

    def _follow_cue(self, cue: Cue) -> None:
        if cue.phase in SOUNDS:
            play(SOUNDS[cue.phase])
        elif cue.phase is Phase.OVER and cue.n_kept:
            play(Sound.DONE)
            self.finish_lesson()
        elif cue.phase is Phase.OVER:
            play(Sound.PROBLEM)
            self.workspace.notify(f"No take was recorded. {cue.problem}", Level.WARNING)
            self.stop()

    def _save(self, keeper: ProfileKeeper, takes: tuple[Take, ...]) -> None:
        if not self.workspace.edit(partial(keeper.keep, takes=takes)):
            retry = ("Save again", partial(self._save_again, keeper))
            self._unsaved[keeper] = takes
            self.workspace.notify("The takes are not saved yet.", Level.ERROR, retry)
        else:
            self._unsaved.pop(keeper, None)

    def _save_again(self, keeper: ProfileKeeper) -> None:
        if keeper in self._unsaved:
            self._save(keeper, self._unsaved[keeper])

    def _end_lesson(self) -> bool:
        """Stop whatever is under way, and tell whether that was a lesson whose takes are saved."""
        had_takes = bool(self.screen is Screen.LESSON and self.lesson and self.lesson.takes)
        self.stop()
        return had_takes and self._keeper not in self._unsaved

    def _close(self) -> None:
        self.stop()
        for takes in self._unsaved.values():
            log.error("A lesson could not be saved to its profile. %s", rescued(takes))

    def _keep_rehearsal(self, take: Take) -> None:
        before = self._snapshot()
        play(Sound.DONE)
        self.stop()
        if self.workspace.edit(lambda profile: profile.add_negative(take)):
            self.review = None
            self._enter(Screen.REVIEW)
            self._work(partial(compare_alarms, before, self._snapshot(), take), self._show_review)

    def _show_review(self, found: FalseAlarms) -> None:
        self.review = found
        self.changed.emit()

    def _note_training(self) -> None:
        # The check waits its turn, so that the gesture is live as early as it can be.
        if (keeper := self._unchecked) and not self.workspace.training:
            self._unchecked = None
            find = partial(_clashes, self._snapshot(), keeper.subject.name)
            self.workspace.in_background("Comparing", find, partial(self._settle, keeper))
        self.changed.emit()

    def _settle(self, keeper: ProfileKeeper, clashes: list[Clash]) -> None:
        """Unused ready gestures give way, also if the user has gone on to another page."""
        workspace = self.workspace
        spare = keeper.spare_rivals(workspace.profile, clashes) if workspace.profile else []
        if spare and workspace.edit(partial(keeper.switch_off, names=spare)):
            workspace.notify(shown_name(making_way(spare)))
            clashes = [each for each in clashes if each.other.name not in spare]
        if keeper is self._keeper and self.screen is Screen.TRIAL:
            self.clashes = clashes
            if clashes:
                play(Sound.PROBLEM)
            self.changed.emit()

    def _note_sighting(self, sighting: Sighting) -> None:
        if self.screen is not Screen.TRIAL or self.workspace.training:
            return
        is_subject = sighting.event.label == self.subject.name
        if sighting.fired and is_subject:
            self.n_recognised += 1
            play(Sound.FIRED)
        elif not sighting.fired and (not is_subject or self._just_fired(sighting.event.time)):
            return
        self.tried = sighting.event
        self.changed.emit()

    def _just_fired(self, time: float) -> bool:
        """The hand's way back after a success is not worth reporting as a near miss."""
        return isinstance(self.tried, Detection) and 0 <= time - self.tried.time < WAY_BACK_S

    def _note_edit(self) -> None:
        # Ending here is what lets `discard` be sure which change it undoes.
        profile = self.workspace.profile
        if self.screen is Screen.REVIEW or (
            self.screen is Screen.TRIAL and not (profile and self._keeper.can_discard(profile))
        ):
            self.stop()

    def _snapshot(self) -> Snapshot:
        assert self.workspace.profile is not None
        return self.workspace.profile.snapshot()


def _clashes(snapshot: Snapshot, name: str) -> list[Clash]:
    from kinegest.teaching.clashes import find_clashes

    return find_clashes(snapshot, name)
