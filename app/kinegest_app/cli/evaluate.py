"""`kinegest evaluate`: compare classifiers on takes, or score them on a recording."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from kinegest.lab.evaluation.splits import SplitMethod, SplitPlan
from kinegest.recognition.classifiers.registry import CLASSIFIERS, DEFAULT_CLASSIFIER
from kinegest.storage.replacing import check_report_path
from kinegest_app.cli import evaluate_output as output
from kinegest_app.cli.options import set_option
from kinegest_app.cli.orientation import orientation_options
from kinegest_app.cli.output import announce_preparation, json_option, warn
from kinegest_app.state.taught import pooled, read_people

if TYPE_CHECKING:
    from kinegest.orientation import Orientation
    from kinegest.profile import Snapshot

_PATH = click.Path(path_type=Path)
_SPLIT_OPTIONS = ("split", "takes", "rounds", "folds", "curve", "rules", "jobs")


def _parse_search(
    _context: click.Context, _option: click.Parameter, searches: tuple[str, ...]
) -> dict[str, list[str]]:
    search = {}
    for text in searches:
        name, _, values = text.partition("=")
        search[name.strip()] = [value.strip() for value in values.split(",")]
        if not name.strip() or not all(search[name.strip()]):
            raise click.BadParameter(f"{text!r} is not of the form NAME=VALUE,VALUE.")
    return search


@click.command()
@click.argument("paths", metavar="TAKES...", nargs=-1, required=True, type=_PATH)
@click.option(
    "--classifier",
    "classifiers",
    metavar="NAME",
    multiple=True,
    default=[DEFAULT_CLASSIFIER],
    help=f"May be repeated: all, {', '.join(CLASSIFIERS)}.  [default: {DEFAULT_CLASSIFIER}]",
)
@set_option
@click.option(
    "--search",
    metavar="NAME=A,B,...",
    multiple=True,
    callback=_parse_search,
    help="Pick among these values within each split's training takes. May be repeated.",
)
@click.option(
    "--split",
    type=click.Choice([method.value for method in SplitMethod]),
    help="By default random, or person where several TAKES share gestures.",
)
@click.option("--takes", type=click.IntRange(min=1), help="Training takes a gesture.")
@click.option("--rounds", default=SplitPlan.rounds, show_default=True, help="Random splits.")
@click.option("--folds", default=SplitPlan.folds, show_default=True, help="The k of k-fold.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="Seeds all that is random.")
@click.option("--curve", is_flag=True, help="Add the learning curve.")
@click.option("--rules", is_flag=True, help="Add the rules of the classifier 'tree'.")
@click.option("--session", type=_PATH, help="Score what fires in this recording instead.")
@click.option("--prompts", type=_PATH, help="The recording's CSV of start, end and label.")
@click.option("--report", type=_PATH, metavar="FILE.html", help="Write the findings with plots.")
@click.option("--jobs", type=click.IntRange(1, 256), help="Processes.  [default: one a core]")
@orientation_options
@json_option
def command(
    paths: tuple[Path, ...],
    classifiers: tuple[str, ...],
    options: dict[str, object],
    search: dict[str, list[str]],
    split: str | None,
    takes: int | None,
    rounds: int,
    folds: int,
    seed: int,
    curve: bool,
    rules: bool,
    session: Path | None,
    prompts: Path | None,
    report: Path | None,
    jobs: int | None,
    as_json: bool,
    orientation: Orientation,
) -> None:
    """Compare classifiers on takes, or score them on a recording.

    Each TAKES is one person's: a folder of LABEL/*.csv, an LNHG, GRT or NTU file, or a profile.
    """
    from kinegest.lab.evaluation.comparison import compare
    from kinegest.lab.evaluation.live import compare_live, live_config
    from kinegest.lab.evaluation.prompts import read_prompts
    from kinegest.lab.evaluation.take_set import TakeSet
    from kinegest.lab.evaluation.trials import configs_of
    from kinegest.storage.formats import read_recording

    names = [name.lower() for name in classifiers]
    names = list(CLASSIFIERS) if "all" in names else names
    _check_usage(paths, names, session, prompts, report)
    configs = configs_of(names, options, search)
    people = read_people(paths, orientation, warn)
    announce_preparation()
    if session:
        if not (_given("classifiers") or options or search):
            configs = [live_config(pooled(people))]
        stream = read_recording(session, **orientation).take()
        shown = read_prompts(prompts) if prompts else []
        with _progress_bar() as progress:
            live = compare_live(
                pooled(people), configs, stream, shown, seed=seed, progress=progress
            )
        with output.reporting(report, live):
            output.print_live(live, as_json)
        return
    plan = SplitPlan(_method(split, people), takes, rounds, folds, seed)
    take_set = TakeSet.of_gestures(*(person.gestures for person in people))
    with _progress_bar() as progress:
        comparison = compare(
            take_set, configs, plan, curve=curve or bool(report), jobs=jobs, progress=progress
        )
    with output.reporting(report, comparison):
        output.print_comparison(comparison, rules, as_json)


def _given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


def _check_usage(
    paths: Sequence[Path],
    names: Sequence[str],
    session: Path | None,
    prompts: Path | None,
    report: Path | None,
) -> None:
    if len({path.resolve() for path in paths}) < len(paths):
        raise click.UsageError("The same TAKES are given twice, and would test what they taught.")
    if prompts and not session:
        raise click.UsageError("--prompts needs the --session in which they were shown.")
    if session and (stray := next(filter(_given, _SPLIT_OPTIONS), None)):
        raise click.UsageError(f"--{stray} does not apply to a --session.")
    if _given("rules") and "tree" not in names:
        raise click.UsageError("--rules needs --classifier tree.")
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError("The report is a web page: end its name in .html.")
    if report:
        check_report_path(report)


def _method(split: str | None, people: Sequence[Snapshot]) -> SplitMethod:
    """The split that was asked for, or else the one that the other arguments imply."""
    names = [gesture.name for person in people for gesture in person.gestures]
    if split:
        method = SplitMethod(split)
    elif _given("folds"):
        method = SplitMethod.K_FOLD
    elif _given("rounds") or len(set(names)) == len(names):
        method = SplitMethod.RANDOM
    else:
        method = SplitMethod.PERSON
    for option, owner in (("rounds", SplitMethod.RANDOM), ("folds", SplitMethod.K_FOLD)):
        if _given(option) and method != owner:
            raise click.UsageError(f"--{option} applies only to --split {owner}.")
    return method


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, where that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Evaluating", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
