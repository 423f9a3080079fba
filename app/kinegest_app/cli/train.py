"""`kinegest train`: takes or a profile in, a model file out."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import msgspec

from kinegest.errors import KinegestError
from kinegest.gesture import (
    MAX_LEAST_DEPTH,
    MAX_SENSITIVITY,
    MIN_LEAST_DEPTH,
    MIN_SENSITIVITY,
    Gesture,
    spelled_as,
)
from kinegest.orientation import Orientation
from kinegest.recognition.classifiers.registry import DEFAULT_CLASSIFIER
from kinegest.recognition.model_file import save_model
from kinegest.storage.formats import read_recording
from kinegest.storage.replacing import check_model_path
from kinegest_app.cli.options import set_option
from kinegest_app.cli.orientation import orientation_options
from kinegest_app.cli.output import announce_preparation, warn
from kinegest_app.state.taught import read_taught


class _TrainCommand(click.Command):
    """Lets `--negatives` take every file up to the next option, as a shell's `*.csv` gives."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        option = ""
        for word in args:
            if word.startswith("-"):
                option = word
            elif option == "--negatives" and spread[-1] != option:
                spread.append(option)
            spread.append(word)
        return super().parse_args(ctx, spread)


@click.command("train", cls=_TrainCommand)
@click.argument("takes", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model to write.")
@click.option(
    "--classifier",
    metavar="NAME",
    help=f"The classifier to use.  [default: a profile's own, or else {DEFAULT_CLASSIFIER}]",
)
@set_option
@click.option(
    "--negatives",
    multiple=True,
    metavar="FILE...",
    type=click.Path(path_type=Path),
    help="Recordings of ordinary movement, in which nothing should fire.",
)
@click.option(
    "--sensitivity",
    type=click.FloatRange(MIN_SENSITIVITY, MAX_SENSITIVITY),
    help="Above 1 fires more readily, below 1 less.",
)
@click.option("--either-hand", multiple=True, metavar="GESTURE", help="Accept both hands.")
@click.option("--start-anywhere", multiple=True, metavar="GESTURE", help="It is a closed figure.")
@click.option("--pose", multiple=True, metavar="GESTURE", help="It is a held pose.")
@click.option("--exercise", multiple=True, metavar="GESTURE", help="It goes out and comes back.")
@click.option(
    "--least-depth",
    type=click.FloatRange(MIN_LEAST_DEPTH, MAX_LEAST_DEPTH),
    help="The share of the taught depth from which every exercise counts.",
)
@click.option("--dial", multiple=True, metavar="GESTURE", help="It is a dial, lowest to highest.")
@orientation_options
def command(
    takes: Path,
    out: Path,
    classifier: str | None,
    options: dict[str, object],
    negatives: tuple[Path, ...],
    sensitivity: float | None,
    least_depth: float | None,
    orientation: Orientation,
    **marks: tuple[str, ...],
) -> None:
    """Train a model from TAKES: a folder of <gesture>/*.csv, a profile, or an LNHG or GRT file."""
    check_model_path(out)
    taught = read_taught(takes, orientation, warn)
    if classifier is not None:
        taught = replace(taught, classifier=classifier, options={})
    taught = replace(
        taught,
        gestures=_marked(taught.gestures, marks, least_depth),
        options={**taught.options, **options},
        negatives=(
            *taught.negatives,
            *(read_recording(path, **orientation).take() for path in negatives),
        ),
        sensitivity=taught.sensitivity if sensitivity is None else sensitivity,
    )
    announce_preparation()
    try:
        model = taught.train()
    except KinegestError as error:
        raise KinegestError(f"{takes}: {error}") from error
    save_model(model, out)
    if model.caution:
        warn(model.caution)
    n_takes = sum(len(gesture.takes) for gesture in model.gestures)
    click.echo(f"Wrote {out} (gestures: {len(model.gestures)}, takes: {n_takes}).")


def _marked(
    gestures: Sequence[Gesture], marks: dict[str, tuple[str, ...]], least_depth: float | None
) -> tuple[Gesture, ...]:
    """Switch on each setting in `marks` for the gestures listed with it."""
    by_name = {gesture.name: gesture for gesture in gestures}
    for setting, names in marks.items():
        for name in (spelled_as(typed, by_name) for typed in names):
            if name not in by_name:
                raise KinegestError(f"No gesture {name!r}. Choose from: {', '.join(by_name)}.")
            by_name[name] = _with(by_name[name], **{setting: True})
    if least_depth is None:
        return tuple(by_name.values())
    if math.isnan(least_depth) or not any(each.settings.exercise for each in by_name.values()):
        raise click.UsageError("--least-depth needs a number, and an exercise. Add --exercise.")
    return tuple(_with(each, least_depth=least_depth) for each in by_name.values())


def _with(gesture: Gesture, **fields: object) -> Gesture:
    return replace(gesture, settings=msgspec.structs.replace(gesture.settings, **fields))
