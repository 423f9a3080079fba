"""Our names for a CSV's columns and units, and the titles under which other tools write them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import lru_cache

from kinegest.storage.formats.point_names import POINTS, letters_of, points_named


class Role(StrEnum):
    """What a column says of its row. The last three go with bare x, y and z."""

    TIME, BODY_ID, FRAME, LABEL, TAKE = "time", "body_id", "frame", "label", "take"
    JOINT, SIDE, STATE = "joint", "side", "state"


Tracking = IntEnum("Tracking", "NOT_TRACKED INFERRED TRACKED", start=0)
AXES = "xyz"
HAND_STATES = ("hand_left_state", "hand_right_state")
ARBITRARY, CLOCK, CONFIDENCE = "arbitrary", "clock", "confidence"
LENGTH_UNITS = {"m": 1, "cm": 100, "mm": 1000, ARBITRARY: 1}
"""How many of each make a metre."""
TIME_UNITS = {"s": 1, "ms": 1000, "us": 10**6, "ticks": 10**7, "ns": 10**9}
UNIT_NAMES = {
    "m": "metres", "cm": "centimetres", "mm": "millimetres", "s": "seconds", "ms": "milliseconds",
    "us": "microseconds", "ticks": "ticks", "ns": "nanoseconds", ARBITRARY: ARBITRARY,
}  # fmt: skip
UNIT_WORDS = {word: unit for unit, name in UNIT_NAMES.items() for word in (unit, name)} | {
    "meters": "m", "millimeters": "mm", "sec": "s", "secs": "s", "millis": "ms", "msec": "ms",
    "μs": "us", "usec": "us", "micros": "us",
}  # fmt: skip

POSITIONS = frozenset(AXES).union(f"{point}_{axis}" for point in POINTS for axis in AXES)

_OTHER_TIME_TITLES = ("t", "timestamp", "seconds", "elapsed", "relativetime")
_PART = "(?P<part>[xyz]|trackingstate|state)"
_TITLE_FORMS = [
    re.compile(f"(?P<stem>.*?)(?:pos|position|camera)?{_PART}(?P<unit>{'|'.join(UNIT_WORDS)})?"),
    re.compile(f"(?:pos|position)?{_PART}(?P<stem>.+)(?P<unit>)"),
]
IS_CONFIDENCE = re.compile("c|conf|confidence|s|score|v|vis|visibility|p|prob|likelihood").fullmatch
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


def position_titles(points: Sequence[str]) -> list[str]:
    return [f"{point}_{axis}" for point in points for axis in AXES]


def tracking_column(point: str) -> str:
    return f"{point}_tracking_state"


def units_of(column: Column) -> Mapping[str, int]:
    if column.name == Role.TIME:
        return TIME_UNITS | {CLOCK: 1}
    return LENGTH_UNITS if column.name in POSITIONS else {}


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
        if not has_depth and before in ("", *points) and IS_CONFIDENCE(stem.replace(before, "", 1)):
            name, unit = tracking_column(points[before]) if before else Role.STATE, CONFIDENCE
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


def as_time_column(index: int, title: str) -> Column | None:
    """The column as the time, if its title suggests one: `TimeSpan`, `Zeit (ms)`, `Ticks`."""
    letters = letters_of(title)
    if UNIT_WORDS.get(letters) in TIME_UNITS:
        return Column(Role.TIME, index, title.strip(), UNIT_WORDS[letters])
    # "timestamps" does not end in the unit s, nor "timespans" in ns: a unit is a word of its own.
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).casefold())
    unit = UNIT_WORDS.get(words[-1]) if words else None
    if any(map(_TIME_TITLE.search, words)):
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
