"""Lines, rows and numbers of the text files that every reader starts from."""

import csv
import io
import logging
import math
import re
from collections.abc import Iterator, Mapping
from itertools import islice

from kinegest.errors import FileError
from kinegest.limits import MAX_LINE_LENGTH

SEPARATORS = ",;\t| "
MAX_PREAMBLE_LINES = 100
"""How far down a table may begin, below titles and comments."""

NOT_UTF_8 = (
    "not UTF-8 text; it may be UTF-16 or Windows-1252. In a spreadsheet or an editor, save it as "
    "CSV UTF-8."
)

log = logging.getLogger("kinegest.storage.formats")
"""The readers' warnings go here. Each names its file."""

_BLOCK_CHARACTERS = 2**14
_NUMBER_LIKE = re.compile(r"[-+\d\N{MINUS SIGN}][-+\d.,:/eET]*( [\d.,:]+:[\d.,:]+)?")
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "null", "none"})


def fault(name: str, line_number: int, message: str) -> FileError:
    return FileError(f"{name}, line {line_number}: {message}")


def paste_fault(name: str, cause: str, line: str) -> FileError:
    """A refusal that ends in the line which mends the file."""
    file = "the unpacked file" if name.lower().endswith(".gz") else "the file"
    return FileError(f"{name}: {cause} If so, put this line at the top of {file}: {line}")


def quoted(text: str) -> str:
    """A piece of a file, fit for a one-line message."""
    return repr(text if len(text) <= 40 else f"{text[:40]}...")


def is_garbled(label: str) -> bool:
    """Whether a label came from bytes that are not UTF-8."""
    return "\N{REPLACEMENT CHARACTER}" in label or label.encode(errors="replace").decode() != label


def lines(content: bytes, name: str) -> Iterator[str]:
    if b"\0" in content[:1000]:
        raise FileError(f"{name}: {NOT_UTF_8}")
    # A stray byte in a title or a note is no reason to refuse the numbers below it.
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace")
    n_lines = 0
    while block := text.readlines(_BLOCK_CHARACTERS):
        n_lines += len(block)
        if len(block[-1]) >= MAX_LINE_LENGTH:
            message = f"longer than the limit of {MAX_LINE_LENGTH:,} characters. Check the file."
            raise fault(name, n_lines, message)
        yield from block


def cells_of(line: str, separator: str) -> list[str]:
    """The cells of one line, or none if it cannot be a row of a table."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def rows(content: bytes, name: str, separator: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells, after `skip` lines. Blanks and dashes make no row."""
    reader = csv.reader(
        islice(lines(content, name), skip, None),
        delimiter=separator,
        skipinitialspace=True,
    )
    try:
        for cells in filter(None, reader):
            if "".join(cells).replace("-", "").strip():
                yield skip + reader.line_num, cells
    except csv.Error as error:
        raise fault(
            name, skip + reader.line_num, f"not a table row ({error}). Look for an unclosed quote."
        ) from error


def is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ") or (cells[0].startswith("#") and len(cells) == 1)


def first_numbers(content: bytes, name: str) -> tuple[int, str] | None:
    """The number of lines above the first that is mostly numbers, and its separator."""
    for skip, line in enumerate(islice(lines(content, name), MAX_PREAMBLE_LINES)):
        # The comma comes late, since it may mark decimals.
        for separator in "" if line.lstrip('" ').startswith("#") else ";\t|, ":
            cells = [cell.strip() for cell in cells_of(line, separator) if cell.strip()]
            n_numbers = sum(len(c) < 40 and bool(_NUMBER_LIKE.fullmatch(c)) for c in cells)
            if n_numbers >= 3 and 2 * n_numbers > len(cells):
                return skip, separator
    return None


def parse_number(cell: str, words: Mapping[str, int] = {}) -> float:
    """The value of a cell as a spreadsheet writes it, or NaN if it is marked as missing.

    Raises ValueError with the cell as its argument.
    """
    text = cell.strip().lower()
    if text in _MISSING:
        return math.nan
    if text in words:
        return words[text]
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise ValueError(cell) from None
