"""Saying what a file seems to be when no reader knows it, and what would make it readable."""

import re
from itertools import islice, product

from kinegest.errors import FileError
from kinegest.storage.formats.point_names import FLAT_ORDERS, ORDERS
from kinegest.storage.formats.text import (
    NOT_UTF_8,
    are_numbers,
    first_row,
    lines,
    paste_fault,
    rows,
)
from kinegest.storage.formats.units import likely_unit, rising_step

_EXAMPLE = "time,hand_right_x,hand_right_y,hand_right_z"
_OTHER_FORMATS = {"JSON": r'\{\s*["}]|\[\s*[\[\]{"\d-]', "XML": r"<[?!\w]", "BVH": "HIERARCHY"}
_SCORE = re.compile(r"\s*(0([.,]\d*)?|1([.,]0*)?)?\s*")
_N_SAMPLE_ROWS = 30
_MAX_OTHER_COLUMNS = 4
_WIDTHS = (3, 4, 7, 8)
"""x, y and z, with or without a state and the four numbers of a rotation."""


def check_is_table(content: bytes, name: str, header: str = _EXAMPLE) -> None:
    """Refuse a file that begins as JSON does, or as something that is not text."""
    start = next(lines(content[:200].replace(b"\n", b" ").replace(b"\r", b" "), name), "").lstrip()
    if "\0" in start:
        raise FileError(f"{name}: {NOT_UTF_8}")
    for kind, pattern in _OTHER_FORMATS.items():
        if re.match(pattern, start):
            cause = f"this is {kind}, which Kinegest does not read."
            raise FileError(f"{name}: {cause} Export it as CSV, with a header such as {header}.")


def unknown_layout(content: bytes, name: str) -> FileError:
    """The refusal of a table with no header. Its line goes by the number of columns alone."""
    found = first_row(content, name, are_numbers)
    table = rows(content, name, found[1], found[0]) if found else ()
    columns = list(zip(*(cells for _, cells in islice(table, _N_SAMPLE_ROWS)), strict=False))
    while columns and not any(map(str.strip, columns[-1])):
        columns.pop()
    cause = f"no header names a joint{f' in this table of {len(columns)} columns' * bool(columns)}."
    fits = [
        (len(columns) - n_points * width, n_points, width)
        for n_points, width in [(1, 3), *product(ORDERS, _WIDTHS), *product((17, 18), (2, 3))]
        if 0 <= len(columns) - n_points * width <= (_MAX_OTHER_COLUMNS if n_points > 1 else 1)
    ]
    if not fits:
        advice = f"Put a line above the rows with a title for each column, as in {_EXAMPLE}."
        return FileError(f"{name}: {cause} {advice} Columns with other titles are skipped.")
    first, last = map(_non_coordinate_signs, (columns[0], columns[-1]))
    n_others, n_points, width = min(fits, key=lambda fit: (bool(first) and not fit[0], fit))
    start = 0 if last > first else n_others
    titles = list(map(_title, columns[:start] + columns[start + n_points * width :]))
    held, points = "the right hand", _EXAMPLE[5:]
    # OpenPose has as many points as a Kinect v2, but a score from 0 to 1 in place of z.
    thirds = [cell for cells in columns[start + 2 :: width][:n_points] for cell in cells]
    has_scores = (n_points, width) == (25, 3) and all(map(_SCORE.fullmatch, thirds))
    if n_points in (17, 18) or has_scores:
        held, points = FLAT_ORDERS[n_points][0], f"{n_points} points (x y{' score' * (width - 2)})"
    elif n_points in ORDERS:
        fourths = {cell.strip() for cells in columns[start + 3 :: width] for cell in cells}
        parts = ["state" if "2" in fourths <= {*"012"} else "other", *["other"] * 4][: width - 3]
        held, points = ORDERS[n_points][0], f"{n_points} points ({' '.join([*'xyz', *parts])})"
    line = f"# columns: {', '.join([*titles[:start], points, *titles[start:]])}"
    return paste_fault(name, f"{cause} It may hold the points of {held}.", line)


def _non_coordinate_signs(cells: tuple[str, ...]) -> int:
    """How many signs there are that a column is no coordinate."""
    return (_title(cells) != "other") + all(cell.strip().isdecimal() for cell in cells)


def _title(cells: tuple[str, ...]) -> str:
    if step := rising_step(cells):
        return f"time_{likely_unit(step)}"
    return "label" if cells[0].strip()[:1].isalpha() else "other"
