"""The history as a CSV file for a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from kinegest.exercises.history import COLUMNS, ExerciseHistory
from kinegest.gesture import printable
from kinegest.storage.files import write_atomically
from kinegest.storage.replacing import check_table_path

_EARLIEST_COLUMNS = COLUMNS[: COLUMNS.index("source") + 1]
"""Every release's export begins with these."""
_SPREADSHEET_DIGITS = 15
_FORMULA = re.compile(r"""(?:^|[,;])(?=[\s"]*[-=+@])""")


def export_history(history: ExerciseHistory, path: Path) -> int:
    """Write every repetition, over nothing but an earlier export. Returns their number."""
    check_table_path(path, "an export of repetitions", _EARLIEST_COLUMNS)
    rows, text = history.rows(), io.StringIO()
    csv.writer(text).writerows([COLUMNS, *map(_cells, rows)])
    write_privately(path, text.getvalue().encode("utf-8-sig"))
    return len(rows)


def write_privately(path: Path, content: bytes) -> None:
    """Health data is for its owner alone, on any disk that can say so."""
    write_atomically(path, content)
    with suppress(OSError):
        path.chmod(0o600)


def _cells(row: Sequence[Any]) -> list[object]:
    time, gesture, person, *others = row
    is_long = len(str(person)) > _SPREADSHEET_DIGITS
    cells = str(time).partition(".")[0], gesture, f"'{person}" if is_long else person, *others
    return [
        round(cell, 3) if type(cell) is float else _inert(cell) if type(cell) is str else cell
        for cell in cells
    ]


def _inert(text: str) -> str:
    """Text in which no cell can start a formula, whichever separator the spreadsheet expects."""
    return _FORMULA.sub(r"\g<0>'", printable(text))
