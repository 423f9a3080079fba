"""What commands print: JSON lines for programs, tables for people, warnings to standard error."""

import errno
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict

import click

from kinegest.events import Detection, Refusal
from kinegest.recognition.compile_cache import is_prepared

_faults_warned_of: set[str] = set()

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def print_json(fields: Mapping[str, object]) -> None:
    click.echo(json.dumps(fields))


def print_event_json(event: Detection | Refusal) -> None:
    """A near miss has no label, so that no reader takes it for a gesture."""
    missed = {"label": None, "best": event.label} if isinstance(event, Refusal) else {}
    print_json(asdict(event) | missed)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print cells as plain text, whatever markup they resemble."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from kinegest.gesture import printable

    columns = (Column(printable(title), overflow="fold") for title in header)
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(printable, row))
    Console(markup=False, emoji=False, highlight=False).print(table)


def tell(message: str) -> None:
    """Print to standard error. A full disk there, or a terminal that has gone, stops nothing."""
    with suppress(OSError):
        click.echo(message, err=True)


def warn(message: str) -> None:
    from kinegest.gesture import printable

    tell(f"Warning: {printable(message)}")


@contextmanager
def showing_warnings(name: str) -> Iterator[None]:
    """Print what a logger of the library warns of."""
    logger, handler = logging.getLogger(name), _Warnings(logging.WARNING)
    logger.addHandler(handler)
    # python-osc gives the root logger a handler, which would print every record again.
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = True


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def output_fault(error: OSError) -> str | None:
    """What to say if a print failed for want of space. Our own files report theirs by name."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and error.filename is None:
        return f"The output cannot be written ({error.strerror}). Free some space on its disk."
    return None


@contextmanager
def outliving_output() -> Iterator[None]:
    """For work that matters more than its output: a full disk gives one warning a command."""
    try:
        yield
    except OSError as error:
        if not (fault := output_fault(error)):
            raise
        if fault not in _faults_warned_of:
            _faults_warned_of.add(fault)
            warn(fault)


def drop_unwritable_output() -> None:
    """Discard buffered output that cannot be written, or Python prints a traceback at exit."""
    _faults_warned_of.clear()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def announce_preparation() -> None:
    """Tell a person at the terminal why the first run after install is slow."""
    if sys.stderr.isatty() and not is_prepared():
        tell("Preparing the recogniser. This happens once, and takes a moment…")
