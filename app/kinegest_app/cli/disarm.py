"""`kinegest disarm`: the disarm key as a command."""

import click

from kinegest.control.bindings.switch_command import send_switch_command


@click.command()
def command() -> None:
    """Disarm every Kinegest that you are running, and release its keys.

    Where there is no disarm key, give this command a shortcut in the desktop's keyboard settings.
    """
    send_switch_command(armed=False)
