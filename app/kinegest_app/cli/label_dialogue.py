"""The questions and the review of `kinegest label`. The end of input accepts what there is."""

import sys
from collections.abc import Sequence

import click
import numpy as np

from kinegest.errors import KinegestError
from kinegest.gesture import printable
from kinegest.lab.labelling.interview import Interview
from kinegest.lab.labelling.review import Review
from kinegest.skeleton import Take
from kinegest_app.state.sketch import sketch_of

NONE, SKIP, UNDO, DONE = "/none", "/skip", "/undo", "/done"
QUESTION_ROWS = 13
REVIEW_ROWS = 7
REVIEW_TRAILS = 4


def ask_questions(interview: Interview, most_answers: int | None) -> None:
    click.echo(
        f"Found {len(interview.movements)} movements. Each trail runs from 1 to 9.\n"
        f"Type the gesture's name, or {NONE}, {SKIP}, {UNDO} or {DONE}. Enter takes the [guess]."
    )
    while interview.question and interview.n_answers != most_answers:
        movement = interview.question
        joints = " and ".join(joint.name.lower() for joint in sketch_of(movement.take).trails)
        click.echo(f"\nQuestion {interview.n_answers + 1}: {printable(movement.origin)} ({joints})")
        click.echo(_side_by_side([movement.take], QUESTION_ROWS))
        if interview.settled:
            click.echo(f"Your last answers were all foreseen, so {DONE} should be safe.")
        guess = interview.guess
        reply = _reply(f"Which gesture is this?{f' [{guess}]' * bool(guess)}")
        try:
            if reply.lower() == DONE:
                return
            if reply.lower() == UNDO:
                interview.undo()
            elif reply.lower() == SKIP:
                interview.skip()
            elif reply:
                interview.answer(_label(reply))
            elif guess:
                interview.answer(guess)
        except KinegestError as error:
            click.echo(str(error), err=True)


def review_groups(review: Review) -> None:
    click.echo(
        f"\nReview, the least certain first. Enter keeps a group, a name or {NONE} changes it,\n"
        f"#2 NAME changes only its second take, and {DONE} keeps the rest."
    )
    place = 0
    while place < len(review.groups):
        group = review.groups[place]
        heading = f"{review.title_of(group)} ({group.evidence})"
        click.echo(f"\nGroup {place + 1} of {len(review.groups)}: {printable(heading)}")
        shown = group.members[:REVIEW_TRAILS]
        click.echo(_side_by_side([review.movements[each].take for each in shown], REVIEW_ROWS))
        reply = _reply("Keep, or change to?")
        if reply.lower() == DONE:
            return
        picks = {f"#{number}": member for number, member in enumerate(shown, start=1)}
        pick, _, name = reply.partition(" ")
        try:
            if pick in picks:
                review.relabel([picks[pick]], _label(name.strip()))
                continue
            if reply:
                review.relabel(group.members, _label(reply))
            place += 1
        except KinegestError as error:
            click.echo(str(error), err=True)


def confirm(question: str) -> None:
    click.echo()
    if _reply(f"{question} [Y/n]").lower() in ("n", "no"):
        raise click.Abort


def _reply(question: str) -> str:
    click.echo(f"{printable(question)} ", nl=False)
    line = sys.stdin.readline()
    if not line or not sys.stdin.isatty():
        click.echo(printable(line.strip()))
    return line.strip() if line else DONE


def _label(reply: str) -> str | None:
    if reply.lower() == NONE:
        return None
    if reply.startswith("/"):
        raise KinegestError(f"{reply[:40]!r} does nothing here. Type a name, {NONE} or {DONE}.")
    return reply


def _side_by_side(takes: Sequence[Take], n_rows: int) -> str:
    drawings = [_drawing(take, n_rows) for take in takes]
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*drawings, strict=True))


def _drawing(take: Take, n_rows: int) -> list[str]:
    """A take's trails in characters, which are half as wide as they are high."""
    grid = np.full((n_rows, 2 * n_rows), " ")
    for trail in sketch_of(take).trails.values():
        columns, rows = np.rint(trail * (np.array(grid.shape[::-1]) - 1)).astype(int).T
        # Drawn backwards, so that the start shows where a figure closes on it.
        grid[rows[::-1], columns[::-1]] = (np.arange(len(trail)) * 9 // len(trail) + 1)[::-1]
    return ["".join(row) for row in grid]
