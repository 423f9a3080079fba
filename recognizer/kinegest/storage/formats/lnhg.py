"""The Letters and Numbers Hand Gestures layout: a take a row, `name,code,1,x,y,z,x,y,z,...`."""

from collections.abc import Iterator

import numpy as np

from kinegest.skeleton import Joint, Take
from kinegest.storage.formats.text import fault, first_row, parse_number, quoted, rows
from kinegest.storage.formats.units import fits_metres

_N_LEADING_CELLS = 3
_MIN_CELLS = _N_LEADING_CELLS + 2 * 3


def first_take(content: bytes, name: str) -> tuple[int, str] | None:
    """The number of lines above the first take, and the separator."""
    return first_row(content, name, lambda row: len(row) >= _MIN_CELLS and _has_codes(row), ",;\t|")


def _has_codes(cells: list[str]) -> bool:
    try:
        code, one = map(parse_number, cells[1:_N_LEADING_CELLS])
    except ValueError:
        return False
    return code.is_integer() and one == 1


def read_lnhg(content: bytes, name: str, skip: int, separator: str) -> Iterator[tuple[str, Take]]:
    """Each row's label and take. The points are those of the left hand."""
    for line_number, cells in rows(content, name, separator, skip):
        # A spreadsheet pads every row to the longest.
        while not cells[-1].strip():
            cells.pop()
        label, coordinates = cells[0].strip(), cells[_N_LEADING_CELLS:]
        if not (label and _has_codes(cells)):
            message = "a take must begin with a name, a code and 1. Mend or delete that line."
            raise fault(name, line_number, message)
        if not coordinates or len(coordinates) % 3:
            message = f"{len(coordinates)} values are not x, y and z of each frame. Mend that line."
            raise fault(name, line_number, message)
        try:
            points = np.reshape(list(map(parse_number, coordinates)), (-1, 1, 3))
        except ValueError as error:
            message = f"{quoted(error.args[0])} is not a plain number. Mend that cell."
            raise fault(name, line_number, message) from None
        if not fits_metres(points):
            cause = "the positions are too large for metres; they may be millimetres."
            raise fault(name, line_number, f"{cause} Rescale them.")
        yield label, Take.of_joints([Joint.HAND_LEFT], points)
