"""`kinegest shortcut`: an icon that opens the window."""

from pathlib import Path

import click

from kinegest_app.shortcut import find_launcher, make_shortcut, usual_folders


@click.command()
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Put it here instead, such as in the folder of programs that start at log-in.",
)
def command(folder: Path | None) -> None:
    """Put Kinegest on the desktop and, on Linux, in the applications menu.

    The shortcut opens the window with no console. Delete the file to remove it.
    """
    launcher = find_launcher()
    for place in [folder] if folder else usual_folders():
        click.echo(f"Made {make_shortcut(place, launcher)}")
