"""`kinegest doctor`: what is wrong with this set-up, and how to mend it."""

from dataclasses import asdict
from pathlib import Path

import click

from kinegest.orientation import Orientation
from kinegest.sources.opening import MAIN_SENSOR
from kinegest_app.cli.options import source_option
from kinegest_app.cli.orientation import orientation_options
from kinegest_app.cli.output import json_option, print_json, print_table


@click.command()
@source_option
@orientation_options
@click.option(
    "--report",
    is_flag=False,
    flag_value=".",
    metavar="[FILE]",
    type=click.Path(path_type=Path),
    help="Also save versions, status codes, the frame rate and five seconds of skeleton in one "
    "file, to attach to a question. It holds no picture, name, path or binding, and is sent "
    "nowhere.",
)
@json_option
@click.pass_context
def command(
    ctx: click.Context,
    source: str | None,
    report: Path | None,
    as_json: bool,
    orientation: Orientation,
) -> None:
    """Check the sensor, the display and key sending, and say how to mend each.

    The Kinect is checked unless --source names another. Stay in view: it is watched for 20 s.
    The exit status is 1 if there is a problem; a warning alone leaves it 0.
    """
    from kinegest_app.doctor.desktop import check_disarm_key, check_display, check_key_sending
    from kinegest_app.doctor.findings import Verdict
    from kinegest_app.doctor.report import SKELETON_S, report_path, write_report
    from kinegest_app.doctor.sensor import Observation, check_source

    spec = source or MAIN_SENSOR
    path = report and report_path(report)
    seen = Observation(SKELETON_S) if path else Observation()
    findings = [*check_source(spec, orientation, seen), *check_display(), check_key_sending()]
    findings += check_disarm_key()
    if as_json:
        for finding in findings:
            print_json(asdict(finding))
    else:
        rows = [(finding.check, finding.verdict.value, finding.detail) for finding in findings]
        print_table(("check", "verdict", "detail"), rows)
    if path:
        write_report(path, spec, findings, seen)
        click.echo(f"Saved {path}. Nothing was sent.", err=True)
    ctx.exit(int(any(finding.verdict is Verdict.PROBLEM for finding in findings)))
