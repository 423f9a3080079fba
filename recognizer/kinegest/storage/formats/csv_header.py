"""Finding the header of a CSV, and the notes above it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from kinegest.errors import KinegestError
from kinegest.rig import UNSTATED, Rig
from kinegest.storage.formats import csv_columns, text
from kinegest.storage.formats.csv_columns import AXES, POSITIONS, Column, Titles, known_columns
from kinegest.storage.formats.point_names import letters_of, numbered_order
from kinegest.storage.formats.text import SEPARATORS, cells_of, fault, log, quoted
from kinegest.storage.formats.units import UNIT_WORDS

VERSION = 1
STREAMED_NOTE = "written as it was recorded"
"""The comment of a file in which every whole row ends with a line end."""

_MAX_HEADER_LENGTH = 32_000
_MAX_MENTIONED_POINTS = 3
_NOTE = re.compile(r'[" ]*#\s*(unit|version|column|rig)s?\s*[:=](.*)')
_ORDER = re.compile(r"(\d\d) (?:joints|points) *\(([\w ]{1,200})\)")
_NUMBERED_AXIS = re.compile(r"([xyz])\d+", re.IGNORECASE)


@dataclass(frozen=True)
class CsvFile:
    """A CSV and its layout. The rows begin below `line_number`.

    `unread_time` is the title of a column that may be the time, in a table that has no other.
    `is_exact` is for a file that says what its numbers are, so that they cannot be a picture's.
    `is_turned` is set if the user has said where its axes point.
    """

    name: str
    content: bytes
    line_number: int
    separator: str
    n_cells: int
    columns: Mapping[str, Column]
    unread_time: str | None
    rig: Rig
    is_exact: bool
    is_turned: bool


def open_csv(content: bytes, name: str, is_turned: bool = False) -> CsvFile | None:
    """The header is the first line that names joint columns; a comment counts if no other does."""
    preamble = text.lines(content, name)
    units: list[str] = []
    found, rig, is_streamed, above = None, UNSTATED, False, ""
    for line_number, line in enumerate(islice(preamble, text.MAX_PREAMBLE_LINES), 1):
        in_comment = line.lstrip('" ').startswith("#")
        is_streamed |= line.strip() == f"# {STREAMED_NOTE}"
        if len(line) >= _MAX_HEADER_LENGTH or "\0" in line:
            continue
        note = _NOTE.match(line.casefold())
        key, value = (note[1], note[2].replace('"', "").strip(SEPARATORS)) if note else ("", line)
        words = re.findall(r"\w+", value.casefold())
        if key == "version" and words[:1] != [str(VERSION)]:
            message = f"this Kinegest reads only version {VERSION} of the CSV. Update Kinegest."
            raise fault(name, line_number, message)
        # A TRC file has its unit in the line below DataRate.
        if key == "unit" or above.casefold().startswith("datarate"):
            units += [UNIT_WORDS[word] for word in words if word in UNIT_WORDS]
        try:
            rig = Rig.named(value) if key == "rig" and value else rig
        except KinegestError as error:
            # In an older file, "# rig:" may begin an ordinary comment.
            log.warning(f"{name}, line {line_number}: skipped, since {error}")
        if key == "column" and (listed := _listed_titles(value, content, name)):
            found = listed
        elif titles := _named_markers(line, above, name, line_number) or _titles(line, above):
            found = line_number, titles
            if not in_comment:
                break
        if line.strip(f"{SEPARATORS}\n") and not in_comment and above[:6] != "Frame#":
            above = line
    if found is None:
        return None
    line_number, titles = found
    if titles.assumed:
        log.warning(f"{name}: the numbered columns are taken for {titles.assumed}.")
    content = _whole_rows(content, name) if is_streamed else content
    unit_row = {} if in_comment else _unit_row(next(preamble, ""), titles)
    line_number += bool(unit_row)
    rows = (cells for _, cells in text.rows(content, name, titles.separator, line_number))
    place = f"{name}, line {found[0]}"
    columns, unread_time = csv_columns.all_columns(titles, rows, unit_row, units, place)
    has_units = any(columns[key].unit for key in POSITIONS & columns.keys())
    layout = line_number, titles.separator, len(titles.titles), columns, unread_time
    is_exact = has_units or is_streamed or rig != UNSTATED
    return CsvFile(name, content, *layout, rig, is_exact, is_turned)


def _whole_rows(content: bytes, name: str) -> bytes:
    """Drop a last row with no line end: the recorder was stopped while writing it."""
    end = max(map(content.rfind, (b"\n", b"\r"))) + 1
    if end < len(content):
        line_number = content.count(b"\n") + 1
        log.warning(f"{name}, line {line_number}: the recording was cut off. This row is lost.")
    return content[:end]


def _named_markers(line: str, above: str, name: str, line_number: int) -> Titles | None:
    """The titles of a TRC file, or of any table with its points' names above X1, Y1, Z1, X2."""
    separator = max(SEPARATORS, key=line.count)
    upper, lower = ([*filter(str.strip, cells_of(row, separator))] for row in (above, line))
    axes = [match[1] for cell in lower if (match := _NUMBERED_AXIS.fullmatch(cell.strip()))]
    n_markers, others = len(axes) // len(AXES), lower[: -len(axes)]
    # A remark may mention x1, y1 and z1 too, but is no row of many such titles.
    is_header = n_markers > _MAX_MENTIONED_POINTS or (n_markers and "Time" in upper)
    if not (is_header and n_markers <= len(upper) <= n_markers + 2):
        return None
    markers = upper[-n_markers:]
    titles = [f"{marker} {axis}" for marker in markers for axis in axes[: len(AXES)]]
    found = _as_header(separator, [*(others or upper[:-n_markers]), *titles])
    if found is None or found.assumed:
        cause = f"no marker, from {quoted(markers[0])} on, is a joint that Kinegest knows."
        raise fault(name, line_number - 1, f"{cause} Rename those that are, as in wrist_right.")
    if not any(column.name.startswith(("wrist", "hand")) for column in found.columns):
        log.warning(f"{name}: no marker is known as a wrist. Name any that is, as in wrist_right.")
    return found


def _titles(line: str, above: str) -> Titles | None:
    """The titles of a line that is a header, alone or with the line above."""
    if not re.search("[xyz]", line, re.IGNORECASE):
        return None
    alone = _titles_of_line(line)
    for separator in SEPARATORS if alone is None or alone.are_bare else "":
        joined = _joined(cells_of(above, separator), cells_of(line, separator))
        if (titles := _as_header(separator, joined)) and not titles.are_bare:
            return titles
    return alone


@lru_cache(maxsize=8)
def _titles_of_line(line: str) -> Titles | None:
    readings = (_as_header(sep, cells_of(line.strip("# \n"), sep)) for sep in SEPARATORS)
    return max(filter(None, readings), key=lambda titles: len(titles.columns), default=None)


def _as_header(separator: str, titles: Sequence[str]) -> Titles | None:
    columns, assumed = known_columns(titles)
    n_positions = sum(column.name in POSITIONS for column in columns)
    found = Titles(separator, tuple(titles), columns, assumed)
    # Spaces also separate the words of a title line, which may mention x and y.
    is_prose = separator == " " and len(columns) < [*map(csv_columns.role_of, titles)].count(None)
    return found if n_positions >= 2 and not (is_prose and found.are_bare) else None


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """One title for each column of a header whose joints stand above their x, y and z."""
    n_cells = max(len(upper), len(lower))
    upper, lower = ([*row, *[""] * (n_cells - len(row))] for row in (upper, lower))
    # pandas writes "Unnamed: 3" for an empty title.
    upper, lower = ([re.sub("Unnamed: .*", "", c).strip() for c in row] for row in (upper, lower))
    names = [next((column.name for column in known_columns([cell])[0]), "") for cell in lower]
    titles = []
    for index, (name, under) in enumerate(zip(names, lower, strict=True)):
        if names[index : index + 2] == ["x", "y"]:
            # A merged cell leaves its text in one of its columns.
            group = slice(index, index + 2 + (names[index + 2 : index + 3] == ["z"]))
            upper[group] = [next(filter(None, upper[group]), "")] * len(upper[group])
        elif index and not upper[index] and csv_columns.describes_point(under):
            upper[index] = upper[index - 1]
        stands_alone = name and name not in POSITIONS
        titles.append(under if stands_alone else f"{upper[index]} {under}".strip())
    return titles


def _listed_titles(listing: str, content: bytes, name: str) -> tuple[int, Titles] | None:
    """The titles on a line `# columns: time, 25 joints (x y z)`, and the lines above its rows."""
    titles = []
    for title in re.split(r"[,;\t|]", listing):
        order = _ORDER.fullmatch(title.strip())
        parts = order[2].split() if order else []
        points = numbered_order(int(order[1]), "z" in parts)[1] if order else []
        titles += [f"{point or 'other'}_{part}" for point in points for part in parts] or [title]
    first = text.first_row(content, name, text.are_numbers)
    found = first and _as_header(",", titles[:_MAX_HEADER_LENGTH])
    return (first[0], found._replace(separator=first[1])) if first and found else None


def _unit_row(line: str, titles: Titles) -> dict[int, str]:
    """The unit of each column, if the line below the header holds units and no numbers."""
    cells = cells_of(line, titles.separator)
    if any(letters_of(cells[c.index]).isdigit() for c in titles.columns if c.index < len(cells)):
        return {}
    words = enumerate(map(letters_of, cells))
    units = {index: UNIT_WORDS[word] for index, word in words if word in UNIT_WORDS}
    return units if any(column.index in units for column in titles.columns) else {}
