"""What each column of a CSV holds, by its title and, where that is unclear, its first cells."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from kinegest.errors import FileError
from kinegest.limits import MAX_PEOPLE
from kinegest.rig import SIDES
from kinegest.skeleton import HandState
from kinegest.storage.formats import units
from kinegest.storage.formats.point_names import POINTS, letters_of, points_named
from kinegest.storage.formats.text import quoted
from kinegest.storage.formats.units import CLOCK, CONFIDENCE, LENGTH_UNITS, TIME_UNITS, UNIT_WORDS


class Role(StrEnum):
    """What a column says of its row. The last three go with bare x, y and z."""

    TIME, BODY_ID, FRAME, LABEL, TAKE = "time", "body_id", "frame", "label", "take"
    JOINT, SIDE, STATE = "joint", "side", "state"


Tracking = IntEnum("Tracking", "NOT_TRACKED INFERRED TRACKED", start=0)
AXES = "xyz"
HAND_STATES = ("hand_left_state", "hand_right_state")
POSITIONS = frozenset(AXES).union(f"{point}_{axis}" for point in POINTS for axis in AXES)
TRACKING = {point: f"{point}_tracking_state" for point in POINTS}
"""The column that says how well each point is tracked."""
STATE_WORDS: dict[str, Mapping[str, int]] = {
    key: {letters_of(state.name): state for state in states}
    for keys, states in ((HAND_STATES, HandState), ([Role.STATE, *TRACKING.values()], Tracking))
    for key in keys
}

_N_SAMPLE_ROWS = 200
_NUMBER = "(id|index|idx|no|nr|num|number|count)"
_ROLE_TITLES = {
    Role.JOINT: f"(joint|landmark|keypoint|bone|bodypart|marker)s?(type|name)?{_NUMBER}?",
    Role.FRAME: f"frame{_NUMBER}?",
    Role.STATE: "(joint)?(tracking)?state",
    Role.BODY_ID: f"(body|person|user|player|skeleton|track){_NUMBER}?",
    Role.LABEL: "(gesture|class|action|activity)(label|name)?|label",
    Role.TAKE: f"(take|trial|rep|repetition|sequence){_NUMBER}?",
}
_OTHER_TIME_TITLES = ("t", "timestamp", "seconds", "elapsed", "relativetime")
_PART = "(?P<part>[xyz]|trackingstate|state)"
_TITLE_FORMS = [
    re.compile(f"(?P<stem>.*?)(?:pos|position|camera)?{_PART}(?P<unit>{'|'.join(UNIT_WORDS)})?"),
    re.compile(f"(?:pos|position)?{_PART}(?P<stem>.+)(?P<unit>)"),
]
_SCORE_TITLE = re.compile("c|conf|confidence|s|score|v|vis|visibility|p|prob|likelihood")
_SPACES = re.compile(
    "(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"  # a word of its own, in `pixel_x` as in `WorldX`
    "(?i:(world|3d)|pixels?|px|image|img|norm|normali[sz]ed|screen|2d)(?![a-z])"
)
_TIME_TITLE = re.compile(r"time|stamp|clock|elapsed|epoch|date|zeit|temps|tiempo|^(p?ts|utc|t)$")


@dataclass(frozen=True)
class Column:
    """A column that we read: our name for it, its place, its title in the file and its unit."""

    name: str
    index: int
    title: str
    unit: str | None = None


class Titles(NamedTuple):
    """A header's cells, and what `known_columns` makes of them."""

    separator: str
    titles: tuple[str, ...]
    columns: tuple[Column, ...]
    assumed: str

    @property
    def are_bare(self) -> bool:
        return any(column.name in tuple(AXES) for column in self.columns)


def known_columns(titles: Sequence[str]) -> tuple[tuple[Column, ...], str]:
    """The columns that their titles alone explain, and whose order of points was assumed."""
    splits = list(map(_split, titles))
    axes = Counter(stem for stem, part, _ in splits if part in tuple(AXES))
    has_depth = any(part == "z" for _, part, _ in splits)
    # A name with only one axis, such as a lone `nose_x`, is some other measure.
    points, assumed = points_named([stem for stem in axes if stem and axes[stem] > 1], has_depth)
    has_time = any(stem == Role.TIME and not part for stem, part, _ in splits)
    columns: list[Column] = []
    for index, (title, (stem, part, unit)) in enumerate(zip(titles, splits, strict=True)):
        # A point's confidence follows its x and y.
        before = splits[index - 1][0] if columns and columns[-1].index == index - 1 else "-"
        is_confidence = _SCORE_TITLE.fullmatch(stem.replace(before, "", 1))
        if is_confidence and not has_depth and before in ("", *points):
            name, unit = TRACKING[points[before]] if before else Role.STATE, CONFIDENCE
        elif point := points.get(stem) or (stem not in axes and points_named([stem])[0].get(stem)):
            name = part and f"{point}_{part.replace('tracking', 'tracking_')}"
        elif part:
            name = part if part in AXES and not (stem or points) else ""
        elif stem == Role.TIME or (stem in _OTHER_TIME_TITLES and not has_time):
            name, has_time = Role.TIME, True
        else:
            name = Role.BODY_ID if stem in ("bodyid", "trackingid") else ""
        if name:
            columns.append(Column(name, index, title.strip(), unit))
    # Where a point is given in the room and in the picture, the room's numbers count.
    spaces = {column: _SPACES.search(column.title) for column in columns}
    ranks = {column: (1 if space[1] else -1) if space else 0 for column, space in spaces.items()}
    best = {column.name: ranks[column] for column in sorted(columns, key=ranks.__getitem__)}
    return tuple(column for column in columns if ranks[column] == best[column.name]), assumed


def all_columns(
    titles: Titles, rows: Iterable[list[str]], below: dict[int, str], noted: list[str], place: str
) -> tuple[dict[str, Column], str | None]:
    """The columns by our names, and the title of one that may be the time if no other is.

    A unit in the title counts first, then one `below` it, then one `noted` on a `# units:` line.
    """
    columns = _by_name(titles.columns, place)
    unread_time = _add_roles(columns, titles, rows)
    for key, column in columns.items():
        known = TIME_UNITS | {CLOCK: 1} if key == Role.TIME else LENGTH_UNITS
        if key == Role.TIME or key in POSITIONS:
            fitting = (unit for unit in noted if unit in known)
            unit = column.unit or below.get(column.index) or next(fitting, None)
            if unit and unit not in known:
                cause = f"the unit of {quoted(column.title)} is unknown."
                raise FileError(f"{place}: {cause} Use {', '.join(known)}.")
            columns[key] = replace(column, unit=unit)
    return columns, unread_time


def _by_name(known: Iterable[Column], place: str) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for column in known:
        if columns.setdefault(column.name, column) != column:
            raise FileError(f"{place}: {_named_twice(columns[column.name], column)}")
    axes = AXES if any(key in POSITIONS and key[-1] == "z" for key in columns) else "xy"
    for point in dict.fromkeys(key[:-1] for key in columns if key in POSITIONS):
        if missing := [point + axis for axis in axes if point + axis not in columns]:
            advice = "A joint needs x, y and z: add it, or mend its name."
            raise FileError(f"{place}: no column {missing[0]}. {advice}")
    # Where joints other than the hands have a `_state`, it says how well they are tracked.
    states = {f"{point}_state": TRACKING[point] for point in POINTS if f"{point}_state" in columns}
    for state, key in states.items() if states.keys() - HAND_STATES else ():
        columns.setdefault(key, replace(columns.pop(state), name=key))
    return columns


def _named_twice(first: Column, second: Column) -> str:
    if first.name in tuple(AXES):
        cause = "x, y and z come several times, and nothing says of which joints."
        return f"{cause} Put each joint's name, such as hand_right, above its x, in a new row."
    cause = f"columns {quoted(first.title)} and {quoted(second.title)} are both {first.name}."
    return f"{cause} Delete one, or, if they are two people's, give each a row and a body_id."


def _add_roles(columns: dict[str, Column], titles: Titles, rows: Iterable[list[str]]) -> str | None:
    """Add the columns whose role shows in their first cells. Gives any title of an unread time."""
    known = {column.index for column in titles.columns}
    others = {index: title for index, title in enumerate(titles.titles) if index not in known}
    sample = list(islice(rows, _N_SAMPLE_ROWS if others else 1))
    cells = {i: [row[i].strip() for row in sample if i < len(row)] for i in {*known, *others}}
    # Names come before numbers, and a title such as BodyIndex comes before a mere "id".
    for i in sorted(others, key=lambda i: ("".join(cells[i]).isdigit(), not role_of(others[i]))):
        role = _role(others[i], list(filter(None, cells[i])), titles)
        if role and role not in columns:
            columns[role] = Column(role, i, others.pop(i).strip())
    suspects = []
    for index, title in () if Role.TIME in columns else others.items():
        column, rises = _as_time_column(index, title), units.rising_step(cells[index])
        if rises and (column or units.is_clock_time(cells[index][0])):
            columns.setdefault(Role.TIME, column or Column(Role.TIME, index, title.strip()))
        elif rises or (column and len(sample) > 1):
            suspects.append(title)
    if (time := columns.get(Role.TIME)) and any(map(units.is_clock_time, cells[time.index][:1])):
        columns[Role.TIME] = replace(time, unit=CLOCK)
    return None if time else next(iter(suspects), None)


def role_of(title: str) -> Role | None:
    word = letters_of(title)
    return next((role for role, form in _ROLE_TITLES.items() if re.fullmatch(form, word)), None)


def _role(title: str, cells: list[str], titles: Titles) -> Role | None:
    """What a column says of each row, where its title and its first cells agree."""
    role, different, is_bare = role_of(title), set(cells), titles.are_bare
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


def describes_point(title: str) -> bool:
    return letters_of(title).endswith("state") or bool(_SCORE_TITLE.fullmatch(letters_of(title)))


def _as_time_column(index: int, title: str) -> Column | None:
    """The column as the time, if its title suggests one: `TimeSpan`, `Zeit (ms)`, `Ticks`."""
    # "timestamps" does not end in the unit s, nor "timespans" in ns: a unit is a word of its own.
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).casefold())
    unit = UNIT_WORDS.get(letters_of(title)) or UNIT_WORDS.get("".join(words[-1:]))
    if UNIT_WORDS.get(letters_of(title)) in TIME_UNITS or any(map(_TIME_TITLE.search, words)):
        return Column(Role.TIME, index, title.strip(), unit if unit in TIME_UNITS else None)
    return None


@lru_cache(maxsize=1024)
def _split(title: str) -> tuple[str, str, str | None]:
    """A title's stem, its axis or state, and its unit: `HandRight.X (mm)`, `HEAD (x)`, `x0`."""
    # Motion capture puts the person's name first, as in `Ann:LWRA`.
    title, unit = _SPACES.sub("", re.sub(r"^\w+:(?=\w{2})", "", title[:200])), None
    if bracket := re.search(r"[(\[](?!\s*([xyz]|\d+)\s*[)\]])(.*)", title, re.IGNORECASE):
        title, word = title[: bracket.start()], letters_of(bracket[2])
        # Such as (hh:mm:ss.fff) or (UTC): the cells themselves show that they are clock times.
        unit = None if ":" in bracket[2] or word == "utc" else UNIT_WORDS.get(word, word)
    letters = letters_of(title)
    for form in _TITLE_FORMS:
        if match := form.fullmatch(letters):
            return match["stem"], match["part"], unit or UNIT_WORDS.get(match["unit"])
    for stem in (Role.TIME, *_OTHER_TIME_TITLES):
        if letters.startswith(stem) and letters[len(stem) :] in UNIT_WORDS:
            return stem, "", unit or UNIT_WORDS[letters[len(stem) :]]
    return letters, "", unit
