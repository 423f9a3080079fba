"""The `kinegest` command. Each subcommand is a module here, imported only when it is run."""

from __future__ import annotations

import importlib
import io
import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from kinegest.errors import KinegestError
from kinegest_app.cli.options import (
    people_option,
    profile_option,
    source_option,
    source_settings_options,
    speed_option,
)
from kinegest_app.cli.output import drop_unwritable_output, output_fault, showing_warnings, tell

COMMANDS = {
    "train": "Train a model from takes or from a profile.",
    "classify": "Name takes that are already cut.",
    "spot": "Find the gestures in a recording, as they would fire live.",
    "record": "Make takes or a long recording from a source.",
    "run": "Fire the bindings with no window.",
    "disarm": "Disarm a running Kinegest.",
    "arm": "Arm it again.",
    "evaluate": "Compare classifiers on takes, or score a recording.",
    "label": "Label many takes from a few answers.",
    "convert": "Convert between Kinegest, LNHG, GRT and NTU files.",
    "doctor": "Check the sensor, the display and key sending.",
    "shortcut": "Put Kinegest on the desktop.",
}


class LazyGroup(click.Group):
    """Loads `command` from the subcommand's module, and shows our errors as one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def main(self, *args: Any, **options: Any) -> Any:
        try:
            return super().main(*args, **options)
        except OSError as error:
            if not (fault := output_fault(error)) or not options.get("standalone_mode", True):
                raise
            tell(f"Error: {fault}")
            raise SystemExit(1) from error
        finally:
            drop_unwritable_output()

    def invoke(self, ctx: click.Context) -> object:
        # Redirected output on Windows has a code page that cannot spell every gesture's name.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except KinegestError as error:
            from kinegest.gesture import printable

            raise click.ClickException(printable(str(error))) from error


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@source_option
@click.option("--model", type=click.Path(path_type=Path), help="Use this model, not a profile.")
@profile_option
@click.option(
    "--import",
    "exported",
    type=click.Path(path_type=Path),
    help="Make a new profile from this .kgp file, and use it.",
)
@speed_option
@people_option
@source_settings_options
@click.version_option(package_name="kinegest")
@click.pass_context
def main(
    ctx: click.Context,
    source: str | None,
    model: Path | None,
    profile: Path | None,
    exported: Path | None,
    speed: float,
    flags: dict[str, object],
) -> None:
    """Teach gestures and bind them to commands. With no command, open the window."""
    if ctx.invoked_subcommand is not None:
        if ParameterSource.COMMANDLINE in map(ctx.get_parameter_source, ctx.params):
            raise click.UsageError(f"Put the options after '{ctx.invoked_subcommand}'.")
        # `run` prints the whole log itself.
        if ctx.invoked_subcommand != "run":
            ctx.with_resource(showing_warnings("kinegest.storage"))
            ctx.with_resource(showing_warnings("kinegest.orientation"))
        return
    if model and profile:
        raise click.UsageError("Give --model or --profile, not both.")
    if exported and (model or profile):
        raise click.UsageError("--import opens the new profile. Leave out --model and --profile.")
    from kinegest_app.gui.launch import open_window
    from kinegest_app.state.startup import Startup

    open_window(Startup(source, model, profile, speed, exported, flags))


def main_without_console() -> None:
    """`kinegest-window`: nobody may see standard error, so what goes wrong is shown in a dialog."""
    try:
        # A file that was double-clicked is a name, never a pattern.
        main(standalone_mode=False, windows_expand_args=False)
    except Exception as error:
        from kinegest_app.gui.launch import show_failure

        if isinstance(error, click.ClickException):
            show_failure(error.format_message())
        else:
            show_failure(f"An unexpected error: {error!r}")
        raise SystemExit(1) from error
