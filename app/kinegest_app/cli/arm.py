"""`kinegest arm`: the arm key as a command."""

import click

from kinegest.control.bindings.switch_command import send_switch_command


@click.command()
def command() -> None:
    """Arm every Kinegest that you are running, as the arm key does."""
    send_switch_command(armed=True)
