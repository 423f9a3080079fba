"""`kinegest run`: fire the bindings with no window."""

from __future__ import annotations

import logging
import sys
import textwrap
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from kinegest.errors import KinegestError
from kinegest.events import Detection, Refusal
from kinegest.exercises.wording import figures_in_words
from kinegest.gesture import printable
from kinegest_app.cli.options import (
    people_option,
    profile_option,
    source_option,
    source_settings_options,
    speed_option,
)
from kinegest_app.cli.output import (
    announce_preparation,
    json_option,
    outliving_output,
    print_event_json,
    tell,
    warn,
)

WEKINATOR_SOURCE = "osc:6448"
WEKINATOR_OUT = ("127.0.0.1", 12000)
_PATH = click.Path(path_type=Path)


def _parse_destination(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> tuple[str, int] | None:
    if text is None:
        return None
    host, _, port = text.rpartition(":")
    if not (port.isdecimal() and len(port) <= 5 and 0 < int(port) < 2**16):
        raise click.BadParameter("give a port from 1 to 65535, as in 127.0.0.1:12000.")
    return host or WEKINATOR_OUT[0], int(port)


@click.command()
@source_option
@profile_option
@click.option("--model", type=_PATH, metavar="FILE", help="Use this model, not a profile.")
@click.option("--bindings", type=_PATH, metavar="FILE", help="The bindings to use with --model.")
@speed_option
@people_option
@source_settings_options
@json_option
@click.option("--explain", is_flag=True, help="Print near misses too, each with its reason.")
@click.option("--badge", is_flag=True, help="Show above all windows whether gestures would fire.")
@click.option("--review", is_flag=True, help="First ask about each imported command that is off.")
@click.option("--wekinator", is_flag=True, help="Answer on Wekinator's ports and addresses.")
@click.option(
    "--wekinator-out",
    metavar="[HOST:]PORT",
    callback=_parse_destination,
    help="Where --wekinator sends, if not to 127.0.0.1:12000.",
)
def command(
    source: str | None,
    profile: Path | None,
    model: Path | None,
    bindings: Path | None,
    speed: float,
    flags: dict[str, object],
    as_json: bool,
    explain: bool,
    badge: bool,
    review: bool,
    wekinator: bool,
    wekinator_out: tuple[str, int] | None,
) -> None:
    """Fire the bindings, armed, with no window, until Ctrl+C or the end of a replay.

    The source and its settings are those last chosen in the window, unless flags say otherwise.
    Detections go to standard output. Status and actions go to standard error and to a log file.
    """
    if profile and (model or bindings):
        raise click.UsageError("Give either --profile, or --model and --bindings.")
    if bindings and not model:
        raise click.UsageError("--bindings needs --model. A profile has its own bindings.")
    if wekinator_out and not wekinator:
        raise click.UsageError("--wekinator-out needs --wekinator.")

    from kinegest.profile.manifest import BINDINGS
    from kinegest.session.process import logging_to, rotating_log, stop_on_signal, suspending_within
    from kinegest.session.runner import Runner
    from kinegest.session.wekinator.bridge import Wekinator
    from kinegest.sources.opening import source_title
    from kinegest.storage.places import user_folder
    from kinegest_app.state.preferences import Preferences
    from kinegest_app.state.sources import is_replay, usual_settings

    preferences = Preferences()
    spec = source or (WEKINATOR_SOURCE if wekinator else preferences.get("source", ""))
    if not spec:
        raise click.UsageError("Name a source, such as --source kinect.")
    if wekinator and not source:
        tell("Only this machine is heard. For a phone, give --source osc:0.0.0.0:6448.")
    settings = usual_settings(preferences, spec)
    if wekinator and spec.lower().startswith("osc:"):
        # A patch's numbers stand nowhere in the room.
        settings = settings.changed(zone=None)
    settings = settings.changed(**flags)
    armed = bool(source) or not is_replay(spec)
    if not armed:
        warn(f"The last source is a recording, so it fires nothing. To fire, give --source {spec}.")
    announce_preparation()
    if not model:
        profile = _choose_profile(profile, wekinator)
    if review and (reviewed := profile / BINDINGS if profile else bindings):
        _review(reviewed)
    with (
        stop_on_signal() as stop,
        logging_to(rotating_log(user_folder() / "logs" / "run.log")),
        logging_to(_Console(logging.INFO)),
    ):
        print_event = partial(_print_event, as_json, settings.people > 1)
        runner = Runner(
            settings.open(spec, speed=speed),
            profile,
            settings=settings,
            source_title=source_title(spec),
            armed=armed,
            model=model,
            bindings=bindings,
            wekinator=Wekinator(*(wekinator_out or WEKINATOR_OUT)) if wekinator else None,
            on_detection=print_event,
            on_refusal=print_event if explain else lambda _: None,
        )
        runner.session.use_keys(*preferences.chords())
        with suspending_within(runner.session.suspended):
            if badge or _has_pointer(profile / BINDINGS if profile else bindings):
                from kinegest_app.gui.launch import run_with_overlays

                run_with_overlays(runner, stop, badge)
            else:
                runner.run(stop)


def _choose_profile(profile: Path | None, wekinator: bool) -> Path:
    from kinegest.profile import default_folder, is_profile, no_such_profile
    from kinegest.session.wekinator.outputs import recordable_profile

    if wekinator:
        return recordable_profile(profile)
    if profile is None and not is_profile(default_folder()):
        raise click.ClickException(
            "Nothing has been taught yet. Teach a gesture in the window or with 'kinegest record', "
            "or give --profile or --model."
        )
    if profile and not is_profile(profile):
        raise no_such_profile(str(profile))
    return profile or default_folder()


def _has_pointer(path: Path | None) -> bool:
    """A file that cannot be read is for the session to report."""
    from kinegest.control.bindings.file import BindingsFile

    with suppress(KinegestError):
        return path is not None and any(
            f.is_pointer for f in BindingsFile(path).load().live_follows
        )
    return False


def _review(path: Path) -> None:
    from kinegest.control.bindings.allowed import in_full
    from kinegest.control.bindings.file import BindingsFile

    file = BindingsFile(path)
    for binding in file.load().awaiting_review:
        details = textwrap.indent(in_full(binding.action), "    ")
        if click.confirm(f"On {binding.subject!r}:\n{details}\nAllow it?", err=True):
            file.allow([binding])


def _print_event(as_json: bool, several: bool, event: Detection | Refusal) -> None:
    with outliving_output():
        if as_json:
            print_event_json(event)
        else:
            _print_line(event, several)


def _print_line(event: Detection | Refusal, several: bool) -> None:
    who = f"player {event.player}  " if several else ""
    what = (
        f"near miss of {event.label}: {event.explanation}"
        if isinstance(event, Refusal)
        else f"{event.label}  {figures_in_words(event)}".rstrip()
    )
    line = printable(f"{event.time:10.2f} s  {event.confidence:.2f}  {who}{what}")
    # Redirected on Windows, the output's encoding may lack the letters of a name.
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    click.echo(line.encode(encoding, "backslashreplace").decode(encoding))


class _Console(logging.Handler):
    """One line a record. Tracebacks, and the error that ends the run, are for the log file."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.INFO:
            tell(printable(record.getMessage()))
        elif record.levelno < logging.CRITICAL:
            warn(record.getMessage())
