"""`kinegest record --gesture`: a lesson in the terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kinegest.errors import KinegestError
from kinegest.gesture import Gesture, check_name, printable
from kinegest.storage.files import check_writable
from kinegest.teaching.pace import Pace
from kinegest_app.cli.output import announce_preparation, warn

if TYPE_CHECKING:
    from kinegest.recognition.engine import Step
    from kinegest.skeleton import Take

    OpenSteps = Callable[[], AbstractContextManager[Iterator[Step]]]


def teach_profile(
    open_steps: OpenSteps,
    folder: Path | None,
    name: str,
    n_takes: int | None,
    pace: Pace,
    **settings: bool,
) -> None:
    """`settings` are fields of `GestureSettings`, for a gesture that is new."""
    from kinegest.profile import Profile, default_folder
    from kinegest.teaching.clashes import find_clashes
    from kinegest.teaching.feeds import default_takes
    from kinegest.teaching.keeping import ProfileKeeper, making_way
    from kinegest.teaching.subject import subject_in

    check_name(name)
    with Profile(folder or default_folder(), write=True) as profile:
        for warning in profile.warnings:
            warn(warning)
        subject = subject_in(profile, name, **settings)
        profile.check_room(name, n_takes or default_takes(subject.settings.dial))
        keeper = ProfileKeeper(subject)
        takes = _give_lesson(open_steps, subject, n_takes, pace, partial(keeper.keep, profile))
        click.echo(f"Saved {len(takes)} of {name!r} to {profile.folder}")
        clashes = find_clashes(profile.snapshot(), subject.name)
        if spare := keeper.spare_rivals(profile, clashes):
            keeper.switch_off(profile, spare)
            warn(making_way(spare))
        for clash in clashes:
            if clash.other.name not in spare:
                warn(clash.message)


def fill_folder(
    open_steps: OpenSteps, out: Path, name: str, n_takes: int | None, pace: Pace
) -> None:
    from kinegest.profile import is_profile
    from kinegest.teaching.keeping import FolderKeeper
    from kinegest.teaching.subject import gesture_folder

    check_name(name)
    if is_profile(out):
        raise KinegestError(f"{out}: is a profile. Name it with --profile, not --out.")
    check_writable(out)
    folder = gesture_folder(out, name)
    takes = _give_lesson(open_steps, Gesture(name, ()), n_takes, pace, FolderKeeper(folder).keep)
    click.echo(printable(f"Saved {len(takes)} of {name!r} to {folder}"))


def _give_lesson(
    open_steps: OpenSteps,
    subject: Gesture,
    n_takes: int | None,
    pace: Pace,
    keep: Callable[[Sequence[Take]], object],
) -> Sequence[Take]:
    from kinegest.teaching.cue import Phase
    from kinegest.teaching.feeds import LessonFeed, default_takes
    from kinegest.teaching.keeping import rescued

    advice = None
    kept: Sequence[Take] = ()

    def tell(*_: object) -> None:
        nonlocal advice, kept
        if lesson.takes != kept:
            try:
                keep(kept := lesson.takes)
            except KinegestError as error:
                raise KinegestError(f"{error} {rescued(kept)}") from error
        cue = lesson.cue
        line = f"{cue.headline:<15}{'' if cue.advice == advice else cue.advice}".rstrip()
        click.echo(printable(line) + ("\a" if cue.phase is Phase.GO else ""), err=True)
        advice = cue.advice

    announce_preparation()
    feed = LessonFeed(subject, n_takes or default_takes(subject.settings.dial), tell, pace)
    lesson = feed.lesson
    with open_steps() as steps:
        for step in steps:
            feed(step)
            if lesson.cue.phase is Phase.OVER:
                break
    if not lesson.takes:
        raise KinegestError(f"No take was recorded. {lesson.cue.problem or 'It ended too soon.'}")
    if len(lesson.takes) < lesson.cue.n_wanted:
        warn(f"Only {len(lesson.takes)} of {lesson.cue.n_wanted} takes were recorded.")
    return lesson.takes
