"""The cells of a CSV's columns as numbers, whatever the columns mean."""

import re
import sys
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, count, islice
from operator import itemgetter

import numpy as np

from kinegest.errors import FileError
from kinegest.limits import MAX_RECORDING_ROWS
from kinegest.skeleton import Floats, HandState
from kinegest.storage.formats.csv_columns import (
    CLOCK,
    HAND_STATES,
    POSITIONS,
    TIME_UNITS,
    Column,
    Role,
    Tracking,
    tracking_column,
)
from kinegest.storage.formats.csv_header import Header
from kinegest.storage.formats.point_names import POINTS, letters_of
from kinegest.storage.formats.text import fault, is_comment, lines, parse_number, quoted, rows
from kinegest.storage.formats.times import clock_seconds, typical_step
from kinegest.storage.formats.units import MIN_TYPICAL_STEP_S

_TRACKING_WORDS = {letters_of(state.name): state.value for state in Tracking}
_HAND_WORDS = {letters_of(state.name): state.value for state in HandState}
STATE_WORDS: dict[str, Mapping[str, int]] = {
    **dict.fromkeys(HAND_STATES, _HAND_WORDS),
    **dict.fromkeys([Role.STATE, *map(tracking_column, POINTS)], _TRACKING_WORDS),
}
# A Kinect's ids are too long for a float.
_TEXT_COLUMNS = set(Role) - {Role.TIME, Role.STATE}
_BLOCK_LINES = 2000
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


def read_table(content: bytes, name: str, header: Header) -> Table:
    reader = _Reader(content, name, header)
    table = reader.table()
    if not len(table):
        raise FileError(f"{name}: there are no rows below the header. Record it again.")
    reader.check_thousands(table)
    return table


def _unreadable(column: Column, cell: str) -> str:
    where = f"{quoted(cell)} under {quoted(column.title)}"
    if re.fullmatch(r"-?\d{1,3}([.,'\s’]\d{3})+([.,]\d+)?", cell.strip()):
        return f"{where} has a thousands separator. Save all numbers without one."
    wanted = ", ".join(STATE_WORDS.get(column.name, ["plain numbers"]))
    wanted += ", or clock times such as 12:00:00.033" * (column.name == Role.TIME)
    return f"{where} cannot be read. That column takes {wanted}. Mend it, or delete that line."


class _Reader:
    def __init__(self, content: bytes, name: str, header: Header) -> None:
        self._content, self._name, self._header = content, name, header
        self._texts = {
            k: c for k, c in header.columns.items() if k in _TEXT_COLUMNS or c.unit == CLOCK
        }
        self._numbers = {k: c for k, c in header.columns.items() if k not in self._texts}
        self._has_parts = Role.JOINT in self._texts or Role.SIDE in self._texts
        self._pick = itemgetter(*(column.index for column in self._numbers.values()))

    def table(self) -> Table:
        """NumPy reads the rows for as long as they are plain, which is several times faster."""
        line_numbers, values = array("q"), array("d")
        texts: dict[str, list[str]] = {key: [] for key in self._texts}
        separator, n_read = self._header.separator, self._header.line_number
        body = islice(lines(self._content, self._name), n_read, None)
        while block := list(islice(body, _BLOCK_LINES)):
            filled = [not line.isspace() for line in block]
            plain = list(compress(block, filled))
            if (numbers := self._plain_numbers(plain)) is None:
                break
            values.frombytes(numbers.tobytes())
            line_numbers.extend(compress(count(n_read + 1), filled))
            for key, column in self._texts.items():
                cells = (line.split(separator, column.index + 1)[column.index] for line in plain)
                texts[key] += map(sys.intern, map(str.strip, cells))
            n_read += len(block)
            self._check_length(line_numbers)
        for line_number, row in self._rows(n_read) if block else ():
            if len(row) != self._header.n_cells:
                self._check_width(line_number, row, is_first=not line_numbers)
            values.fromlist(self._parse(line_number, row))
            line_numbers.append(line_number)
            for key, column in self._texts.items():
                texts[key].append(sys.intern(row[column.index].strip()))
            self._check_length(line_numbers)
        matrix = np.frombuffer(values).reshape(-1, len(self._numbers))
        columns = dict(zip(self._numbers, matrix.T, strict=True))
        table = Table(self._name, self._header.columns, line_numbers, columns, texts)
        if Role.TIME in texts:
            columns[Role.TIME] = clock_seconds(texts[Role.TIME])
            for bad in np.flatnonzero(np.isnan(columns[Role.TIME]))[:1]:
                raise table.fault(bad, _unreadable(table.columns[Role.TIME], texts[Role.TIME][bad]))
        return table

    def _plain_numbers(self, block: list[str]) -> Floats | None:
        separator = self._header.separator
        text = "".join(block)
        if not block:
            return np.empty(0)
        if separator == " " or '"' in text or "#" in text:
            return None
        if {line.count(separator) for line in block} != {self._header.n_cells - 1}:
            return None
        used = [column.index for column in self._numbers.values()]
        load = partial(np.loadtxt, delimiter=separator, usecols=used, comments=None, ndmin=2)
        text = text if separator == "," else text.replace(",", ".")
        with suppress(ValueError):
            return load(text.split("\n"))
        if not all(line.strip(f"{separator} \n") for line in block):
            return None
        # NumPy takes no empty cell.
        text = f"\n{text}\n"
        for before, after in [(separator, separator)] * 2 + [(separator, "\n"), ("\n", separator)]:
            text = text.replace(before + after, f"{before}nan{after}")
        with suppress(ValueError):
            return load(text.split("\n"))
        return None

    def _check_length(self, line_numbers: Sequence[int]) -> None:
        if len(line_numbers) > MAX_RECORDING_ROWS and not self._has_parts:
            message = f"past the limit of {MAX_RECORDING_ROWS:,} rows. Split it."
            raise fault(self._name, line_numbers[MAX_RECORDING_ROWS], message)

    def _rows(self, skip: int = 0) -> Iterator[tuple[int, list[str]]]:
        header = self._header
        table = rows(self._content, self._name, header.separator, skip or header.line_number)
        return (row for row in table if not is_comment(row[1]))

    def _check_width(self, line_number: int, cells: list[str], is_first: bool) -> None:
        n_cells = self._header.n_cells
        last_needed = max(column.index for column in self._header.columns.values())
        if len(cells) > last_needed and not any(map(str.strip, cells[n_cells:])):
            return
        advice = "Mend or delete that line."
        if is_first and all(len(row) != n_cells for _, row in islice(self._rows(), 10)):
            advice = "The header does not fit the rows: give each column one title."
            if self._header.separator == "," and len(cells) > n_cells:
                advice += " If commas mark decimals too, save the file with semicolons."
        message = f"expected {n_cells} values, found {len(cells)}. {advice}"
        raise fault(self._name, line_number, message)

    def _parse(self, line_number: int, cells: list[str]) -> list[float]:
        with suppress(ValueError):
            return list(map(float, self._pick(cells)))
        numbers = []
        for key, column in self._numbers.items():
            cell, words = cells[column.index], STATE_WORDS.get(key, {})
            try:
                numbers.append(parse_number(cell, words))
            except ValueError:
                raise fault(self._name, line_number, _unreadable(column, cell)) from None
        return numbers

    def check_thousands(self, table: Table) -> None:
        """Refuse small units in which no cell shows that a dot or a comma marks decimals."""
        millimetres = [c for c in table.columns.values() if c.name in POSITIONS and c.unit == "mm"]
        if millimetres:
            self._check_marks(millimetres, _THOUSANDS_OF_MM)
        time = table.columns.get(Role.TIME)
        if time and time.unit and time.unit not in ("s", CLOCK):
            times = table.values[Role.TIME] / TIME_UNITS[time.unit]
            if (times[1:] < times[:-1]).any() or typical_step(times) < MIN_TYPICAL_STEP_S:
                self._check_marks([time], _THOUSANDS)

    def _check_marks(self, columns: list[Column], thousands: str) -> None:
        for mark, word in ((".", "dot"), (",", "comma")):
            if mark == self._header.separator and b'"' not in self._content:
                continue
            pattern = re.compile(thousands.format(mark=re.escape(mark)))
            marked = (
                (line_number, cell, column)
                for line_number, cells in self._rows()
                for column in columns
                if mark in (cell := cells[column.index].strip())
            )
            first = next(marked, None)
            if first and all(pattern.fullmatch(cell) for _, cell, _ in chain([first], marked)):
                line_number, cell, column = first
                cause = f"the {word} in {quoted(cell)} {column.unit} may mark thousands or decimals"
                advice = "Save all numbers with no thousands separator."
                raise fault(self._name, line_number, f"{cause}. {advice}")
