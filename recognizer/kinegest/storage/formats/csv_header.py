"""Finding the header of a CSV, and what each of its columns holds."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from kinegest.errors import KinegestError
from kinegest.limits import MAX_PEOPLE
from kinegest.rig import SIDES, UNSTATED, Rig
from kinegest.storage.formats.csv_columns import (
    AXES,
    CLOCK,
    HAND_STATES,
    IS_CONFIDENCE,
    POSITIONS,
    UNIT_WORDS,
    Column,
    Role,
    as_time_column,
    known_columns,
    tracking_column,
    units_of,
)
from kinegest.storage.formats.point_names import (
    FLAT_ORDERS,
    ORDERS,
    POINTS,
    letters_of,
    points_named,
)
from kinegest.storage.formats.text import (
    MAX_PREAMBLE_LINES,
    SEPARATORS,
    cells_of,
    fault,
    first_numbers,
    is_comment,
    lines,
    log,
    quoted,
    rows,
)
from kinegest.storage.formats.times import is_clock_time, rising_step

VERSION = 1
STREAMED_NOTE = "written as it was recorded"
"""The comment of a file in which every whole row ends with a line end."""

_MAX_HEADER_LENGTH = 32_000
_N_SAMPLE_ROWS = 200
_MAX_MENTIONED_POINTS = 3
_NUMBER = "(id|index|idx|no|nr|num|number|count)"
_ROLE_TITLES = {
    Role.JOINT: f"(joint|landmark|keypoint|bone|bodypart|marker)s?(type|name)?{_NUMBER}?",
    Role.FRAME: f"frame{_NUMBER}?",
    Role.STATE: "(joint)?(tracking)?state",
    Role.BODY_ID: f"(body|person|user|player|skeleton|track){_NUMBER}?",
    Role.LABEL: "(gesture|class|action|activity)(label|name)?|label",
    Role.TAKE: f"(take|trial|rep|repetition|sequence){_NUMBER}?",
}
_ORDER = re.compile(r"(\d\d) (?:joints|points) *\(([\w ]{1,200})\)")
_NUMBERED_AXIS = re.compile(r"([xyz])\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    """The layout of a CSV, whose rows begin below `line_number`.

    `unread_time` is the title of a column that may be the time, in a table that has no other.
    `is_exact` is for a file that says what its numbers are, so that they cannot be a picture's.
    `is_turned` is set if the user has said where its axes point.
    """

    line_number: int
    separator: str
    n_cells: int
    columns: Mapping[str, Column]
    is_streamed: bool = False
    unread_time: str | None = None
    rig: Rig = UNSTATED
    is_exact: bool = False
    is_turned: bool = False


class _Titles(NamedTuple):
    separator: str
    titles: tuple[str, ...]
    columns: tuple[Column, ...]
    assumed: str

    @property
    def are_bare(self) -> bool:
        return any(column.name in tuple(AXES) for column in self.columns)


def find_header(content: bytes, name: str, is_turned: bool = False) -> Header | None:
    """The first line that names joint columns; a comment counts only if no other line does."""
    preamble = lines(content, name)
    notes: list[tuple[str, str, int]] = []
    found = None
    is_streamed = False
    above = ""
    for line_number, line in enumerate(islice(preamble, MAX_PREAMBLE_LINES), 1):
        in_comment = line.lstrip('" ').startswith("#")
        is_streamed |= line.strip() == f"# {STREAMED_NOTE}"
        if len(line) >= _MAX_HEADER_LENGTH:
            continue
        if note := re.match(r'[" ]*#\s*(unit|version|column|rig)s?\s*[:=](.*)', line.casefold()):
            notes.append((note[1], note[2].replace('"', "").strip(SEPARATORS), line_number))
        if above.casefold().startswith("datarate"):  # The next line of a TRC file has its unit.
            notes.append(("unit", line.casefold(), line_number))
        if note and note[1] == "column" and (listed := _listed_titles(notes[-1][1], content, name)):
            found = listed
        elif titles := _named_markers(line, above, name, line_number) or _titles(line, above):
            found = line_number, titles
            if not in_comment:
                break
        if line.strip(f"{SEPARATORS}\n") and not in_comment and above[:6] != "Frame#":
            above = line
    units, rig = _declared(notes, name)
    if found is None:
        return None
    line_number, titles = found
    if titles.assumed:
        log.warning(f"{name}: the numbered columns are taken for {titles.assumed}.")
    unit_row = {} if in_comment else _unit_row(next(preamble, ""), titles)
    line_number += bool(unit_row)
    columns, unread_time = _columns_with_roles(
        titles, rows(content, name, titles.separator, line_number)
    )
    by_name = _checked([_with_unit(c, unit_row, units) for c in columns], name, found[0])
    has_units = any(by_name[key].unit for key in POSITIONS & by_name.keys())
    layout = line_number, titles.separator, len(titles.titles), by_name, is_streamed, unread_time
    return Header(*layout, rig, has_units or is_streamed or rig != UNSTATED, is_turned)


def _named_markers(line: str, above: str, name: str, line_number: int) -> _Titles | None:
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


def _titles(line: str, above: str) -> _Titles | None:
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
def _titles_of_line(line: str) -> _Titles | None:
    readings = (_as_header(sep, cells_of(line.strip("# \n"), sep)) for sep in SEPARATORS)
    return max(filter(None, readings), key=lambda titles: len(titles.columns), default=None)


def _as_header(separator: str, titles: Sequence[str]) -> _Titles | None:
    columns, assumed = known_columns(titles)
    n_positions = sum(column.name in POSITIONS for column in columns)
    found = _Titles(separator, tuple(titles), columns, assumed)
    # Spaces also separate the words of a title line, which may mention x and y.
    is_prose = separator == " " and len(columns) < sum(not _titled_role(t) for t in titles)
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
        elif index and not upper[index] and _describes_point(letters_of(under)):
            upper[index] = upper[index - 1]
        stands_alone = name and name not in POSITIONS
        titles.append(under if stands_alone else f"{upper[index]} {under}".strip())
    return titles


def _describes_point(title: str) -> bool:
    return title.endswith("state") or bool(IS_CONFIDENCE(title))


def _declared(notes: list[tuple[str, str, int]], name: str) -> tuple[list[str], Rig]:
    """What the `# units:` and `# rig:` lines say. A `# version:` line is checked on the way."""
    units, rig = [], UNSTATED
    for key, text, line_number in notes:
        words = re.findall(r"\w+", text)
        if key == "version" and words[:1] != [str(VERSION)]:
            message = f"this Kinegest reads only version {VERSION} of the CSV. Update Kinegest."
            raise fault(name, line_number, message)
        units += [UNIT_WORDS[word] for word in words if word in UNIT_WORDS and key == "unit"]
        try:
            rig = Rig.named(text) if key == "rig" and text else rig
        except KinegestError as error:
            # In an older file, "# rig:" may begin an ordinary comment.
            log.warning(f"{name}, line {line_number}: skipped, since {error}")
    return units, rig


def _listed_titles(text: str, content: bytes, name: str) -> tuple[int, _Titles] | None:
    """The titles on a line `# columns: time, 25 joints (x y z)`, and the lines above its rows."""
    titles = []
    for title in re.split(r"[,;\t|]", text):
        order = _ORDER.fullmatch(title.strip())
        orders = ORDERS if order and "z" in order[2].split() else FLAT_ORDERS
        if order and int(order[1]) in orders:
            points = orders[int(order[1])][1]
            titles += [f"{p or 'other'}_{part}" for p in points for part in order[2].split()]
        else:
            titles.append(title)
    first_row = first_numbers(content, name)
    found = first_row and _as_header(",", titles[:_MAX_HEADER_LENGTH])
    return (first_row[0], found._replace(separator=first_row[1])) if first_row and found else None


def _unit_row(line: str, titles: _Titles) -> dict[int, str]:
    """The unit of each column, if the line below the header holds units and no numbers."""
    cells = cells_of(line, titles.separator)
    if any(letters_of(cells[c.index]).isdigit() for c in titles.columns if c.index < len(cells)):
        return {}
    words = enumerate(map(letters_of, cells))
    units = {index: UNIT_WORDS[word] for index, word in words if word in UNIT_WORDS}
    return units if any(column.index in units for column in titles.columns) else {}


def _with_unit(column: Column, unit_row: Mapping[int, str], declared: list[str]) -> Column:
    """A unit in the title counts first, then one below it, then one on a `# units:` line."""
    fitting = (unit for unit in declared if unit in units_of(column))
    return replace(column, unit=column.unit or unit_row.get(column.index) or next(fitting, None))


def _columns_with_roles(
    titles: _Titles, table: Iterator[tuple[int, list[str]]]
) -> tuple[list[Column], str | None]:
    """Add the columns whose role shows in their first cells. Also gives `Header.unread_time`."""
    columns = list(titles.columns)
    known = {column.index for column in columns}
    others = {index: title for index, title in enumerate(titles.titles) if index not in known}
    filled = (cells for _, cells in table if not is_comment(cells))
    sample = list(islice(filled, _N_SAMPLE_ROWS if others else 1))
    cells = {i: [row[i].strip() for row in sample if i < len(row)] for i in {*known, *others}}
    # Names come before numbers, and a title such as BodyIndex comes before a mere "id".
    for index in sorted(
        others, key=lambda i: ("".join(cells[i]).isdigit(), not _titled_role(others[i]))
    ):
        role = _role(others[index], list(filter(None, cells[index])), titles)
        if role and all(column.name != role for column in columns):
            columns.append(Column(role, index, others.pop(index).strip()))
    suspects = []
    for index, title in others.items():
        if any(column.name == Role.TIME for column in columns):
            break
        column = as_time_column(index, title)
        rises = rising_step(cells[index])
        if rises and (column or is_clock_time(cells[index][0])):
            columns.append(column or Column(Role.TIME, index, title.strip()))
        elif rises or (column and len(sample) > 1):
            suspects.append(title)
    for place, column in enumerate(columns):
        if column.name == Role.TIME:
            is_clock = any(map(is_clock_time, cells[column.index][:1]))
            columns[place] = replace(column, unit=CLOCK) if is_clock else column
            return columns, None
    return columns, next(iter(suspects), None)


def _titled_role(title: str) -> Role | None:
    return next(
        (r for r, form in _ROLE_TITLES.items() if re.fullmatch(form, letters_of(title))), None
    )


def _role(title: str, cells: list[str], titles: _Titles) -> Role | None:
    """What a column says of each row, where its title and its first cells agree."""
    role, different, is_bare = _titled_role(title), set(cells), titles.are_bare
    if re.search("hand|side", title, re.I) and {*map(letters_of, different)} & {*SIDES}:
        return Role.SIDE
    # An "id" may number the joints, the people or the rows.
    is_id = letters_of(title) == "id" and len(different) < len(cells) / 2
    has_depth = any(column.name == "z" for column in titles.columns)
    points, assumed = points_named(different, has_depth) if is_bare else ({}, "")
    if points and role != Role.LABEL and (is_id or not assumed):
        return Role.JOINT
    role = Role.BODY_ID if is_id and len(different) <= MAX_PEOPLE else role
    if role == Role.BODY_ID or (role == Role.FRAME and not is_bare):
        return role if all(re.fullmatch(r"\d+([.,]0*)?", cell) for cell in different) else None
    return role if is_bare or role not in (Role.JOINT, Role.STATE) else None


def _checked(columns: Iterable[Column], name: str, line_number: int) -> dict[str, Column]:
    by_name: dict[str, Column] = {}
    for column in columns:
        if column.name in by_name:
            raise fault(name, line_number, _named_twice(by_name[column.name], column))
        units = units_of(column)
        if units and column.unit and column.unit not in units:
            message = f"the unit of {quoted(column.title)} is unknown. Use {', '.join(units)}."
            raise fault(name, line_number, message)
        by_name[column.name] = column
    axes = AXES if any(key in POSITIONS and key[-1] == "z" for key in by_name) else "xy"
    for point in dict.fromkeys(key[:-1] for key in by_name if key in POSITIONS):
        if missing := [point + axis for axis in axes if point + axis not in by_name]:
            message = f"no column {missing[0]}. A joint needs x, y and z: add it, or mend its name."
            raise fault(name, line_number, message)
    # Where joints other than the hands have a `_state`, it says how well they are tracked.
    states = {point: f"{point}_state" for point in POINTS if f"{point}_state" in by_name}
    if set(states.values()) - set(HAND_STATES):
        for point, state in states.items():
            by_name.setdefault(tracking_column(point), by_name.pop(state))
    return by_name


def _named_twice(first: Column, second: Column) -> str:
    if first.name in tuple(AXES):
        cause = "x, y and z come several times, and nothing says of which joints."
        return f"{cause} Put each joint's name, such as hand_right, above its x, in a new row."
    cause = f"columns {quoted(first.title)} and {quoted(second.title)} are both {first.name}."
    return f"{cause} Delete one, or, if they are two people's, give each a row and a body_id."
