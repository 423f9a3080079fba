"""Options that several commands share."""

from __future__ import annotations

import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from kinegest.errors import KinegestError
from kinegest.limits import MAX_PEOPLE
from kinegest.sources.opening import source_forms
from kinegest_app.cli.orientation import orientation_options

if TYPE_CHECKING:
    from kinegest.tracker import Zone

_WORDS = {"true": True, "false": False, "none": None}


def _parse_speed(_context: click.Context, _option: click.Parameter, speed: float) -> float:
    if not speed > 0:
        raise click.BadParameter("give a number above 0, or inf.")
    return speed


def _parse_zone(_context: click.Context, _option: click.Parameter, text: str | None) -> Zone | None:
    if text is None or text.lower() == "none":
        return None
    from kinegest.tracker import Zone

    try:
        return Zone.parse(text)
    except KinegestError as error:
        raise click.BadParameter(str(error)) from error


def _parse_profile(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> Path | None:
    """The profile in that folder, else the user's of that name, else a folder for a new one."""
    if text is None:
        return None
    from kinegest.profile import find_profile, is_profile

    if not is_profile(Path(text)):
        with suppress(KinegestError):
            return find_profile(text)
    return Path(text)


def _parse_settings(
    _context: click.Context, _option: click.Parameter, settings: tuple[str, ...]
) -> dict[str, object]:
    options = {}
    for setting in settings:
        name, _, value = (part.strip() for part in setting.partition("="))
        if not name or not value:
            raise click.BadParameter(f"{setting!r} is not of the form NAME=VALUE.")
        options[name] = _parse_value(value)
    return options


def _parse_value(text: str) -> object:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return _WORDS.get(text.lower(), text)


source_option = click.option("--source", metavar="SOURCE", help=f"{source_forms()}.")
profile_option = click.option(
    "--profile",
    metavar="NAME_OR_DIR",
    callback=_parse_profile,
    help="A profile's name or folder, if not the usual one.",
)
speed_option = click.option(
    "--speed",
    default=1.0,
    callback=_parse_speed,
    help="How fast a replay runs: 1 is its own pace, and inf does not wait.",
)
zone_option = click.option(
    "--zone",
    metavar="LEFT,RIGHT,NEAR,FAR",
    callback=_parse_zone,
    help="Ignore people outside this part of the floor, in metres from the sensor; or 'none'.",
)
raise_hand_option = click.option(
    "--raise-hand/--no-raise-hand", help="Hand control to whoever holds a hand above their head."
)
people_option = click.option(
    "--people",
    type=click.IntRange(1, MAX_PEOPLE),
    metavar="N",
    help="How many people make gestures at once, if not one.",
)
set_option = click.option(
    "--set",
    "options",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_parse_settings,
    help="Change a setting of the classifier. May be repeated.",
)


def source_settings_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add flags for a source's settings. The command gets those given, and --people, as `flags`."""

    @orientation_options
    @zone_option
    @raise_hand_option
    @functools.wraps(command)
    def with_flags(*args: Any, orientation: dict[str, object], **options: Any) -> None:
        others = options.keys() & {"zone", "raise_hand", "people"}
        every = orientation | {name: options.pop(name) for name in others}
        origin = click.get_current_context().get_parameter_source
        given = {name: every[name] for name in every if origin(name) is ParameterSource.COMMANDLINE}
        command(*args, flags=given, **options)

    return with_flags
