"""What a person was asked to do during a session, and the CSV that says so."""

import math
import re
from itertools import islice
from pathlib import Path

from kinegest.errors import FileError
from kinegest.events import Prompt
from kinegest.limits import MAX_PROMPTS_BYTES
from kinegest.storage.files import read_bytes
from kinegest.storage.formats import text
from kinegest.storage.formats.unknown_layouts import check_is_table

_NEEDED = ("start", "end", "label")
_SECONDS = re.compile(r"(_s| ?\(s\))$")
_SCORED_WORDS = {"true": 1, "yes": 1, "false": 0, "no": 0}


def read_prompts(path: Path | str) -> list[Prompt]:
    """Read a table with the columns start, end, label and, optionally, scored."""
    content, name = read_bytes(Path(path), MAX_PROMPTS_BYTES), str(path)
    header_line, separator, titles = _header(content, name)
    prompts = []
    for line_number, cells in text.rows(content, name, separator, header_line):
        row = dict(zip(titles, cells, strict=False))
        if text.is_garbled(label := row.get("label", "")):
            raise text.fault(name, line_number, f"{text.quoted(label)} is {text.NOT_UTF_8}")
        try:
            if any(map(str.strip, cells[len(titles) :])):
                raise ValueError(f"expected {len(titles)} values, found {len(cells)}")
            prompts.append(_prompt(row))
        except ValueError as error:
            raise text.fault(name, line_number, f"{error}. Mend or delete that line.") from None
    return sorted(prompts)


def _header(content: bytes, name: str) -> tuple[int, str, list[str]]:
    found = text.first_row(content, name, lambda cells: set(_NEEDED) <= set(_titles(cells)))
    if found is None:
        check_is_table(content, name, ",".join(_NEEDED))
        raise FileError(f"{name}: no header with the columns start, end and label. Add that line.")
    skip, separator = found
    line_number, line = skip + 1, next(islice(text.lines(content, name), skip, None))
    titles = _titles(text.cells_of(line, separator))
    if any(titles.count(title) > 1 for title in Prompt._fields):
        raise text.fault(name, line_number, "a column is named twice. Remove one of them.")
    return line_number, separator, titles


def _titles(cells: list[str]) -> list[str]:
    return [_SECONDS.sub("", cell.strip().lower()) for cell in cells]


def _prompt(row: dict[str, str]) -> Prompt:
    start, end = _number(row, "start"), _number(row, "end")
    if end <= start:
        raise ValueError("the end is not after the start")
    label = row.get("label", "").strip()
    if not label:
        raise ValueError("there is no label")
    scored = _number(row, "scored", _SCORED_WORDS) if row.get("scored", "").strip() else 1
    if scored not in (0, 1):
        raise ValueError(f"scored is {scored:g}, and must be 0 or 1")
    return Prompt(start, end, label, bool(scored))


def _number(row: dict[str, str], title: str, words: dict[str, int] | None = None) -> float:
    cell = row.get(title, "")
    try:
        number = text.parse_number(cell, words or {})
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{text.quoted(cell)} under {title} is not a plain number")
    return number
