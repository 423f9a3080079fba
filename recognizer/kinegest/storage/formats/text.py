"""Lines, rows, words and numbers of the text files that every reader starts from."""

import csv
import io
import logging
import math
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from kinegest.errors import FileError
from kinegest.limits import MAX_LINE_LENGTH

SEPARATORS = ",;\t| "
MAX_PREAMBLE_LINES = 100
"""How far down a table may begin, below titles and comments."""

NOT_UTF_8 = "not UTF-8 text; it may be UTF-16 or Windows-1252. Save it as CSV UTF-8."

log = logging.getLogger("kinegest.storage.formats")
"""The readers' warnings go here. Each names its file."""

_NUMBER_LIKE = re.compile(r"[-+\d\N{MINUS SIGN}][-+\d.,:/eET]*( [\d.,:]+:[\d.,:]+)?")
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "null", "none"})


def fault(name: str, line_number: int, message: str) -> FileError:
    return FileError(f"{name}, line {line_number}: {message}")


def over_limit(place: str, limit: int, things: str, advice: str = "Split it") -> FileError:
    return FileError(f"{place}: past the limit of {limit:,} {things}. {advice}.")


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
    # A stray byte in a title or a note is no reason to refuse the numbers below it.
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace")
    for line_number, line in enumerate(text, 1):
        if len(line) >= MAX_LINE_LENGTH:
            message = f"longer than the limit of {MAX_LINE_LENGTH:,} characters. Check the file."
            raise fault(name, line_number, message)
        yield line


def cells_of(line: str, separator: str) -> list[str]:
    """The cells of one line, or none if it cannot be a row of a table."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def rows(content: bytes, name: str, separator: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells, after `skip` lines, without comments and empty rows."""
    body = islice(lines(content, name), skip, None)
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
    try:
        for cells in filter(None, reader):
            is_comment = cells[0].startswith("# " if len(cells) > 1 else "#")
            if not is_comment and "".join(cells).replace("-", "").strip():
                yield skip + reader.line_num, cells
    except csv.Error as error:
        message = f"not a table row ({error}). Look for an unclosed quote."
        raise fault(name, skip + reader.line_num, message) from error


def first_row(
    content: bytes, name: str, fits: Callable[[list[str]], bool], separators: str = ";\t|, "
) -> tuple[int, str] | None:
    """The number of lines above the first row that `fits`, and its separator.

    The comma is tried late, since it may mark decimals.
    """
    for skip, line in enumerate(islice(lines(content, name), MAX_PREAMBLE_LINES)):
        for separator in separators:
            if fits(cells_of(line, separator)):
                return skip, separator
    return None


def are_numbers(cells: list[str]) -> bool:
    """Whether most of a row is numbers, and it is no comment."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    n_numbers = sum(len(cell) < 40 and bool(_NUMBER_LIKE.fullmatch(cell)) for cell in filled)
    return n_numbers >= 3 and 2 * n_numbers > len(filled) and not filled[0].startswith("#")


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


class WordReader:
    """Gives the words of a GRT or NTU file in order, and knows the line for a message."""

    def __init__(self, content: bytes, name: str) -> None:
        self._name = name
        self._line_number = 1
        numbered = enumerate(lines(content, name), 1)
        self._words = ((number, word) for number, line in numbered for word in line.split())

    def fault(self, message: str) -> FileError:
        return fault(self._name, self._line_number, message)

    def take(self, wanted: str) -> str:
        self._line_number, word = next(self._words, (self._line_number, ""))
        if not word:
            raise self.fault(f"the file ends where {wanted} should be. Copy or export it again.")
        return word

    def expect(self, key: str, within: int = 0) -> list[str]:
        """Pass `key`, which may follow so many other words, and give those."""
        passed = []
        while (word := self.take(key)).casefold() != key.casefold():
            passed.append(word)
            if len(passed) > within:
                raise self._unexpected(word, key)
        return passed

    def expect_end(self) -> None:
        for line_number, word in self._words:
            message = f"{quoted(word)} follows all that was announced. Mend the count."
            raise fault(self._name, line_number, message)

    def whole_number(self, wanted: str, most: int, least: int = 0) -> int:
        word = self.take(wanted)
        if not (word.isdecimal() and len(word) <= 20 and least <= int(word) <= most):
            raise self._unexpected(word, f"{wanted}, from {least} to {most:,}")
        return int(word)

    def numbers(self, count: int) -> list[float]:
        words = [self.take("a number") for _ in range(count)]
        try:
            return list(map(float, words))
        except ValueError:
            raise self._unexpected(" ".join(words), f"{count} numbers") from None

    def _unexpected(self, word: str, wanted: str) -> FileError:
        return self.fault(f"expected {wanted}, found {quoted(word)}. Mend it, or export again.")
