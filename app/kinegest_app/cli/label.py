"""`kinegest label`: label many takes from a few answers."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

import click

from kinegest.gesture import printable
from kinegest.orientation import Orientation
from kinegest_app.cli.options import profile_option
from kinegest_app.cli.orientation import orientation_options
from kinegest_app.cli.output import announce_preparation

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("paths", metavar="SESSION_OR_FOLDER...", nargs=-1, required=True, type=_PATH)
@click.option("--out", type=_PATH, help="Write LABEL/*.csv into this new folder instead.")
@profile_option
@click.option("--questions", type=click.IntRange(min=1), help="Stop asking after so many answers.")
@orientation_options
def command(
    paths: tuple[Path, ...],
    out: Path | None,
    profile: Path | None,
    questions: int | None,
    orientation: Orientation,
) -> None:
    """Label many takes from a few answers, and add them to a profile.

    A file is a session, which is cut at its pauses. A folder holds takes that are already cut.
    """
    from kinegest.lab.labelling.interview import Interview
    from kinegest.lab.labelling.movements import read_movements
    from kinegest.profile import Profile, default_folder
    from kinegest.storage.files import check_writable
    from kinegest.storage.formats import write_takes
    from kinegest.storage.replacing import check_new_folder
    from kinegest_app.cli.label_dialogue import ask_questions, confirm, review_groups

    if out and profile:
        raise click.UsageError("Give --out or --profile, not both.")
    # Check the folder first, so that nobody answers questions in vain.
    if out:
        check_new_folder(out)
        check_writable(out.resolve().parent)
    announce_preparation()
    interview = Interview(read_movements(paths, orientation))
    with ExitStack() as stack:
        if not out:
            opened = stack.enter_context(Profile(profile or default_folder(), write=True))
        ask_questions(interview, questions)
        review = interview.review()
        if interview.n_answers:
            review_groups(review)
        takes = review.takes_by_label()
        place = out or f"the profile {opened.name!r}"
        confirm(f"Keep {review.summary}, in {place}?")
        if out:
            write_takes(out, takes)
        else:
            review.add_to(opened)
    click.echo(printable(f"Kept {review.summary}, in {place}."))
