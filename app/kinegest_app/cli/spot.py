"""`kinegest spot`: the live engine, fed from a file as fast as it can go."""

from pathlib import Path

import click

from kinegest.errors import KinegestError
from kinegest.events import Detection, Refusal
from kinegest.exercises.wording import figures_in_words
from kinegest.orientation import Orientation
from kinegest.recognition.engine import Engine
from kinegest.recognition.model_file import load_model
from kinegest.storage.formats import read_recording
from kinegest_app.cli.options import people_option
from kinegest_app.cli.orientation import orientation_options
from kinegest_app.cli.output import (
    announce_preparation,
    json_option,
    print_event_json,
    print_table,
    warn,
)


@click.command("spot")
@click.argument("model_path", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("stream", type=click.Path(path_type=Path))
@click.option("--explain", is_flag=True, help="Show near misses too, each with its reason.")
@people_option
@json_option
@orientation_options
def command(
    model_path: Path,
    stream: Path,
    explain: bool,
    people: int | None,
    as_json: bool,
    orientation: Orientation,
) -> None:
    """Find the gestures in the recording STREAM, as they would fire live."""
    recording = read_recording(stream, **orientation)
    announce_preparation()
    model = load_model(model_path)
    if model.caution:
        warn(model.caution)
    try:
        model.check_joints(recording.joints, recording.rig)
    except KinegestError as error:
        raise KinegestError(f"{stream}: {error}") from error
    events: list[Detection | Refusal] = []
    for step in map(Engine(model, people=people or 1).step, recording.frames()):
        events += (*step.refusals, *step.detections) if explain else step.detections
        for warning in step.warnings:
            warn(f"{stream}: {warning}")
    if as_json:
        for event in events:
            print_event_json(event)
    elif events:
        has_exercises = any(each.settings.exercise for each in model.gestures)
        rows = [_cells(each, people not in (None, 1), explain, has_exercises) for each in events]
        print_table(tuple(rows[0]), (tuple(row.values()) for row in rows))
    else:
        click.echo("No gesture found." + ("" if explain else " --explain shows near misses."))


def _cells(
    event: Detection | Refusal, several: bool, explain: bool, has_exercises: bool
) -> dict[str, str]:
    cells = {"Time": f"{event.time:.2f}", "Gesture": event.label}
    if several:
        cells |= {"Player": str(event.player), "Person": str(event.person)}
    numbers = {"Start": event.start, "End": event.end, "Confidence": event.confidence}
    cells |= {title: f"{number:.2f}" for title, number in numbers.items()}
    if has_exercises:
        cells["Repetition"] = figures_in_words(event) if isinstance(event, Detection) else ""
    if explain:
        cells["Verdict"] = event.explanation if isinstance(event, Refusal) else "Fired."
    return cells
