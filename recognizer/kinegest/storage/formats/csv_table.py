"""The cells of a CSV's columns as numbers, whatever the columns mean."""

import re
import sys
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter

import numpy as np

from kinegest.errors import FileError
from kinegest.limits import MAX_RECORDING_ROWS
from kinegest.skeleton import Floats
from kinegest.storage.formats import units
from kinegest.storage.formats.csv_columns import POSITIONS, STATE_WORDS, Column, Role
from kinegest.storage.formats.csv_header import CsvFile
from kinegest.storage.formats.text import fault, lines, over_limit, parse_number, quoted, rows

# A Kinect's ids are too long for a float.
_TEXT_COLUMNS = set(Role) - {Role.TIME, Role.STATE}
# No joint is ten metres away, so the dot in 12.345 mm marks decimals. That in 2.345 may not.
_THOUSANDS_OF_MM = r"-?[1-9]{mark}\d{{3}}"
_THOUSANDS = r"-?[1-9]\d{{0,2}}({mark}\d{{3}})+"


@dataclass(frozen=True)
class Table:
    """The columns that we read, by our names: as numbers, or as text where they are names."""

    name: str
    columns: Mapping[str, Column]
    line_numbers: Sequence[int]
    values: Mapping[str, Floats]
    texts: Mapping[str, Sequence[str]]

    def __len__(self) -> int:
        return len(self.line_numbers)

    def __getitem__(self, rows: Sequence[int]) -> "Table":
        values = {key: cells[rows] for key, cells in self.values.items()}
        texts = {key: [cells[row] for row in rows] for key, cells in self.texts.items()}
        return Table(self.name, self.columns, [self.line_numbers[r] for r in rows], values, texts)

    def fault(self, row: int | np.integer, message: str) -> FileError:
        return fault(self.name, self.line_numbers[int(row)], message)


def read_table(file: CsvFile) -> Table:
    if not any(islice(_rows(file), 1)):
        raise FileError(f"{file.name}: there are no rows below the header. Record it again.")
    texts = [c for c in file.columns.values() if c.name in _TEXT_COLUMNS or c.unit == units.CLOCK]
    table = (None if texts else _read_matrix(file)) or _read_rows(file, texts)
    if mm := [c for c in file.columns.values() if c.name in POSITIONS and c.unit == "mm"]:
        _check_thousands(file, mm, _THOUSANDS_OF_MM)
    time = file.columns.get(Role.TIME)
    if time and time.unit and time.unit not in ("s", units.CLOCK):
        times = table.values[Role.TIME] / units.TIME_UNITS[time.unit]
        if (times[1:] < times[:-1]).any() or units.typical_step(times) < units.MIN_TYPICAL_STEP_S:
            _check_thousands(file, [time], _THOUSANDS)
    return table


def _rows(file: CsvFile) -> Iterator[tuple[int, list[str]]]:
    return rows(file.content, file.name, file.separator, file.line_number)


def _read_matrix(file: CsvFile) -> Table | None:
    """A table with a plain number in every cell, which NumPy reads twice as fast."""
    line_numbers = range(file.line_number + 1, file.content.count(b"\n", 0, -1) + 2)
    body = islice(lines(file.content, file.name), file.line_number, None)
    dotted = (line if file.separator == "," else line.replace(",", ".") for line in body)
    with suppress(ValueError):
        if len(line_numbers) <= MAX_RECORDING_ROWS:
            matrix = np.loadtxt(dotted, delimiter=file.separator, comments=None, ndmin=2)
            if matrix.shape == (len(line_numbers), file.n_cells):
                values = {key: matrix[:, column.index] for key, column in file.columns.items()}
                return Table(file.name, file.columns, line_numbers, values, {})
    return None


def _read_rows(file: CsvFile, text_columns: list[Column]) -> Table:
    columns = [column for column in file.columns.values() if column not in text_columns]
    pick = itemgetter(*(column.index for column in columns))
    has_parts = Role.JOINT in file.columns or Role.SIDE in file.columns
    line_numbers, numbers = array("q"), array("d")
    texts: dict[str, list[str]] = {column.name: [] for column in text_columns}
    for line_number, row in _rows(file):
        if len(row) != file.n_cells:
            _check_width(file, line_number, row)
        try:
            numbers.fromlist([float(c.replace(",", ".")) if c else np.nan for c in pick(row)])
        except ValueError:
            numbers.fromlist([_number(file, line_number, c, row[c.index]) for c in columns])
        for column in text_columns:
            texts[column.name].append(sys.intern(row[column.index].strip()))
        line_numbers.append(line_number)
        if len(line_numbers) > MAX_RECORDING_ROWS and not has_parts:
            raise over_limit(f"{file.name}, line {line_number}", MAX_RECORDING_ROWS, "rows")
    matrix = np.frombuffer(numbers).reshape(-1, len(columns))
    values = {column.name: cells for column, cells in zip(columns, matrix.T, strict=True)}
    if Role.TIME in texts:
        values[Role.TIME] = units.clock_seconds(texts[Role.TIME])
        for bad in np.flatnonzero(np.isnan(values[Role.TIME]))[:1]:
            message = _unreadable(file.columns[Role.TIME], texts[Role.TIME][bad])
            raise fault(file.name, line_numbers[bad], message)
    return Table(file.name, file.columns, line_numbers, values, texts)


def _check_width(file: CsvFile, line_number: int, cells: list[str]) -> None:
    last_needed = max(column.index for column in file.columns.values())
    if len(cells) > last_needed and not any(map(str.strip, cells[file.n_cells :])):
        return
    advice = "Mend or delete that line."
    first_rows = dict(islice(_rows(file), 10))
    if line_number == min(first_rows) and file.n_cells not in map(len, first_rows.values()):
        advice = "The header does not fit the rows: give each column one title."
        if file.separator == "," and len(cells) > file.n_cells:
            advice += " If commas mark decimals too, save the file with semicolons."
    message = f"expected {file.n_cells} values, found {len(cells)}. {advice}"
    raise fault(file.name, line_number, message)


def _number(file: CsvFile, line_number: int, column: Column, cell: str) -> float:
    try:
        return parse_number(cell, STATE_WORDS.get(column.name, {}))
    except ValueError:
        raise fault(file.name, line_number, _unreadable(column, cell)) from None


def _unreadable(column: Column, cell: str) -> str:
    where = f"{quoted(cell)} under {quoted(column.title)}"
    if re.fullmatch(r"-?\d{1,3}([.,'\s’]\d{3})+([.,]\d+)?", cell.strip()):
        return f"{where} has a thousands separator. Save all numbers without one."
    wanted = ", ".join(STATE_WORDS.get(column.name, ["plain numbers"]))
    wanted += ", or clock times such as 12:00:00.033" * (column.name == Role.TIME)
    return f"{where} cannot be read. That column takes {wanted}. Mend it, or delete that line."


def _check_thousands(file: CsvFile, columns: list[Column], thousands: str) -> None:
    """Refuse small units in which no cell shows that a dot or a comma marks decimals."""
    for mark, word in ((".", "dot"), (",", "comma")):
        if mark == file.separator and b'"' not in file.content:
            continue
        pattern = re.compile(thousands.format(mark=re.escape(mark)))
        cells = ((n, row[c.index].strip()) for n, row in _rows(file) for c in columns)
        marked = ((line_number, cell) for line_number, cell in cells if mark in cell)
        first = next(marked, None)
        if first and all(pattern.fullmatch(cell) for _, cell in chain([first], marked)):
            cause = f"the {word} in {quoted(first[1])} {columns[0].unit} may mark thousands"
            advice = "Save all numbers with no thousands separator."
            raise fault(file.name, first[0], f"{cause} or decimals. {advice}")
