"""`kinegest record`: a whole recording to a file, or the takes of a gesture."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kinegest.errors import KinegestError
from kinegest.limits import SMALLEST_MOVEMENT_M
from kinegest.teaching.pace import MAX_COUNT, MAX_REST_S, MAX_SMALLEST_CM, MIN_REST_S, Pace
from kinegest_app.cli.lesson import fill_folder, teach_profile
from kinegest_app.cli.options import (
    profile_option,
    source_option,
    source_settings_options,
    speed_option,
)
from kinegest_app.cli.output import outliving_output, tell, warn

if TYPE_CHECKING:
    from kinegest.recognition.engine import Step
    from kinegest_app.cli.lesson import OpenSteps

_PATH = click.Path(path_type=Path)


@click.command()
@source_option
@click.option("--out", type=_PATH, help="A new CSV file, or with --gesture a folder of takes.")
@click.option("--seconds", type=float, help="End a recording after this long, not at Ctrl+C.")
@click.option("--gesture", metavar="NAME", help="Record takes of this gesture, hands-free.")
@click.option("--takes", type=click.IntRange(1, 100), help="How many to ask for.  [default: 3]")
@click.option("--pose", is_flag=True, help="The gesture is a held pose.")
@click.option("--exercise", is_flag=True, help="The gesture goes out and comes back.")
@click.option("--dial", is_flag=True, help="The gesture is a dial. One take is the default.")
@click.option("--follows", is_flag=True, help="The dial follows the body, and keeps no setting.")
@click.option(
    "--countdown",
    type=click.IntRange(1, MAX_COUNT),
    default=Pace.count_from,
    show_default=True,
    help="Count down from this number before each take.",
)
@click.option(
    "--rest",
    type=click.FloatRange(MIN_REST_S, MAX_REST_S),
    metavar="SECONDS",
    default=Pace.rest_s,
    show_default=True,
    help="The rest between takes.",
)
@click.option(
    "--smallest-movement",
    type=click.FloatRange(100 * SMALLEST_MOVEMENT_M, MAX_SMALLEST_CM),
    metavar="CM",
    default=100 * Pace.smallest_m,
    show_default=True,
    help="The least that counts as a movement, in centimetres.",
)
@profile_option
@speed_option
@source_settings_options
def command(
    source: str | None,
    out: Path | None,
    seconds: float | None,
    gesture: str | None,
    takes: int | None,
    pose: bool,
    exercise: bool,
    dial: bool,
    follows: bool,
    countdown: int,
    rest: float,
    smallest_movement: float,
    profile: Path | None,
    speed: float,
    flags: dict[str, object],
) -> None:
    """Record everyone in view to a file, or teach a gesture with a countdown for each take.

    \b
    kinegest record --source kinect --out session.csv
    kinegest record --source kinect --gesture "swipe left"
    """
    if source is None:
        raise click.UsageError("Name a source, such as --source kinect.")
    if follows and not dial:
        raise click.UsageError("--follows is for a dial. Add --dial.")
    open_steps = partial(_watching, source, speed, flags)
    if math.isnan(rest + smallest_movement):
        raise click.UsageError("--rest and --smallest-movement each need a number.")
    pace = Pace(countdown, rest, smallest_movement / 100)
    if gesture is None:
        if out is None or takes or pose or exercise or dial or profile or pace != Pace():
            raise click.UsageError(
                "Give --gesture NAME for takes, or just --out FILE for a recording."
            )
        if seconds is not None and not seconds > 0:
            raise click.UsageError("--seconds needs a number above 0.")
        _record_session(open_steps, out, seconds or math.inf)
    elif seconds is not None:
        raise click.UsageError("--seconds is for a recording. A take ends by itself.")
    elif out is None:
        teach_profile(
            open_steps,
            profile,
            gesture,
            takes,
            pace,
            pose=pose,
            exercise=exercise,
            dial=dial,
            follows=follows,
        )
    elif profile or pose or exercise or dial:
        raise click.UsageError(
            "--out takes neither --profile, --pose, --exercise nor --dial: those need a profile."
        )
    else:
        fill_folder(open_steps, out, gesture, takes, pace)


def _record_session(open_steps: OpenSteps, path: Path, seconds: float) -> None:
    from kinegest.storage.formats.csv_stream import RecordingFull
    from kinegest_app.state.recorder import SessionRecorder

    recorder = SessionRecorder(path)
    try:
        with closing(recorder), open_steps() as steps:
            tell("Recording. Press Ctrl+C to stop.")
            for step in steps:
                recorder(step)
                if recorder.fault or recorder.duration_s >= seconds:
                    break
    finally:
        # What came before a fault is still worth having. One full disk may hold both outputs.
        if recorder.saw_someone:
            with outliving_output():
                click.echo(f"Saved {recorder.duration_s:.1f} s to {path}")
    if isinstance(recorder.fault, RecordingFull):
        warn(str(recorder.fault))
    elif recorder.fault:
        raise recorder.fault
    if not recorder.saw_someone:
        raise KinegestError("Nobody came into view, so nothing was saved. Try kinegest doctor.")


@contextmanager
def _watching(spec: str, speed: float, flags: dict[str, object]) -> Iterator[Iterator[Step]]:
    """The steps of a source, until it ends or Ctrl+C is pressed."""
    from kinegest.recognition.engine import Engine
    from kinegest.session.process import stop_on_signal
    from kinegest.sources.capture import Capture
    from kinegest.tracker import PersonTracker
    from kinegest_app.state.preferences import Preferences
    from kinegest_app.state.sources import usual_settings

    def with_advice(steps: Iterator[Step | None]) -> Iterator[Step]:
        advice = ""
        for step in steps:
            if step is not None:
                yield step
            elif advice != (advice := source.status.advice) and advice:
                warn(advice)

    settings = usual_settings(Preferences(), spec).changed(**flags)
    source, tracker = (
        settings.open(spec, speed=speed),
        PersonTracker(settings.zone, settings.raise_hand),
    )
    with stop_on_signal() as stop, Capture(source) as capture:
        yield with_advice(Engine(None, tracker).steps(capture, stop))
    if capture.dropped:
        warn(f"{capture.dropped} frames were dropped.")
