"""A profile's repetitions, in a SQLite file that only its owner can read."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any, NamedTuple

from kinegest.errors import FileError
from kinegest.events import ANGLES, Detection

HISTORY = "history.sqlite"
VERSION = 1
LOCK_WAIT_S = 2.0
"""How long to wait for another process that writes. Longer can hold up the window."""

_RANGES = tuple(f"{joint}_deg" for joint in ANGLES)
COLUMNS = (
    *("time", "gesture", "person", "player", "hand", "size", "speed", "duration_s"),
    *("confidence", "stream_time_s", "source", "depth", "hold_s", *_RANGES),
)
# A Kinect's id of a person is too large for an SQLite integer.
_TYPES = dict.fromkeys(("time", "gesture", "person", "hand", "source"), "TEXT") | {"player": "INT"}
_DAY = "substr(time, 1, 10)"
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS repetitions (
    id INTEGER PRIMARY KEY, {", ".join(f"{name} {_TYPES.get(name, 'REAL')}" for name in COLUMNS)}
);
CREATE INDEX IF NOT EXISTS by_gesture ON repetitions (gesture, {_DAY}, player);
CREATE INDEX IF NOT EXISTS by_day ON repetitions ({_DAY});
PRAGMA user_version = {VERSION};
COMMIT;
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class DamagedHistory(FileError):
    """The file is no history, or can no longer be read as one."""


class Repetition(NamedTuple):
    """`made_at` is the local time, and `source` the title of the sensor or recording."""

    detection: Detection
    made_at: datetime
    source: str


class Day(NamedTuple):
    """One day of one exercise. The figures are means, and None where nothing was measured."""

    day: date
    repetitions: int
    duration_s: float
    depth: float | None
    longest_hold_s: float | None
    range_deg: dict[str, float]


class ExerciseHistory:
    """Each call opens the file and closes it, so any thread or process may make one.

    Every fault is a `FileError`. No file is made before the first repetition.
    """

    def __init__(self, profile_folder: Path) -> None:
        self.path = profile_folder / HISTORY

    def add(self, repetitions: Sequence[Repetition]) -> None:
        """They are on the disk when this returns."""
        insert = f"INSERT INTO repetitions VALUES (NULL{', ?' * len(COLUMNS)})"
        with self._opened(create=True) as database:
            database.executemany(insert, map(_row, repetitions))

    def remove(self, repetitions: Sequence[Repetition]) -> None:
        delete = f"DELETE FROM repetitions WHERE gesture = ? AND {_DAY} = ? AND time = ?"
        with self._opened() as database:
            for detection, made_at, _ in repetitions:
                database.execute(delete, (detection.label, str(made_at.date()), _stamp(made_at)))

    def delete_day(self, day: date) -> None:
        self._query(f"DELETE FROM repetitions WHERE {_DAY} = ?", str(day))

    def ids_of(self, gesture: str) -> list[int]:
        return [
            id for (id,) in self._query("SELECT id FROM repetitions WHERE gesture = ?", gesture)
        ]

    def rename(self, old: str, new: str) -> None:
        self._query("UPDATE repetitions SET gesture = ? WHERE gesture = ?", new, old)

    def relabel(self, ids: Sequence[int], gesture: str) -> None:
        with self._opened() as database:
            update = "UPDATE repetitions SET gesture = ? WHERE id = ?"
            database.executemany(update, ((gesture, id) for id in ids))

    def gestures(self) -> list[str]:
        """Those that have repetitions, by name."""
        rows = self._query("SELECT DISTINCT gesture FROM repetitions ORDER BY gesture")
        return [str(name) for (name,) in rows]

    def first_day(self) -> date:
        """Today, if it is empty."""
        ((first,),) = self._query(f"SELECT date(min({_DAY})) FROM repetitions")
        return date.fromisoformat(first) if first else date.today()

    def counts_on(self, day: date) -> Counter[tuple[str, int]]:
        """By gesture and player."""
        query = f"SELECT gesture, player FROM repetitions WHERE {_DAY} = ?"
        return Counter(self._query(query, str(day)))

    def days(self, gesture: str, since: date = date.min) -> list[Day]:
        """The first player's days, oldest first. Another player is another person."""
        rows = self._query(
            f"SELECT {_DAY}, count(*), total(duration_s) / count(*), avg(depth), max(hold_s + 0), "
            f"{', '.join(f'avg({name})' for name in _RANGES)} FROM repetitions "
            f"WHERE gesture = ? AND {_DAY} >= ? AND player = 1 GROUP BY {_DAY}",
            gesture,
            str(since),
        )
        try:
            return [*map(_day, rows)]
        except ValueError as error:
            raise self._damaged(error) from error

    def rows(self) -> list[tuple[Any, ...]]:
        """Every repetition in the order of `COLUMNS`, oldest first."""
        return self._query(f"SELECT {', '.join(COLUMNS)} FROM repetitions ORDER BY time")

    def set_aside(self) -> Path:
        """Move a damaged file out of the way, so that a new history can begin."""
        kept = self.path.with_stem(f"history-damaged-{datetime.now():%Y-%m-%d-%H%M%S-%f}")
        try:
            return self.path.rename(kept)
        except OSError as error:
            raise self._unusable(error.strerror) from error

    def _query(self, statement: str, *values: object) -> list[Any]:
        with self._opened() as database:
            return database.execute(statement, values).fetchall()

    @contextmanager
    def _opened(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. A history that does not exist yet reads as an empty one."""
        try:
            if create and not self.path.exists():
                # SQLite gives its journal the same permissions.
                self.path.touch(0o600)
            place = self.path if self.path.exists() else ":memory:"
            with closing(sqlite3.connect(place, LOCK_WAIT_S)) as database, database:
                self._prepare(database)
                yield database
        except sqlite3.Error as error:
            is_damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
            raise self._damaged(error) if is_damaged else self._unusable(error) from error
        except OSError as error:
            raise self._unusable(error.strerror) from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise FileError(
                f"{self.path}: is a history of version {version}, and this Kinegest reads up to "
                f"{VERSION}. Update Kinegest."
            )
        if version < VERSION:
            database.executescript(_SCHEMA)
        # Otherwise a deleted day could still be read from the file's free pages.
        database.execute("PRAGMA secure_delete = ON")

    def _damaged(self, cause: object) -> DamagedHistory:
        return DamagedHistory(
            f"{self.path}: the exercise history is damaged ({cause}). Restore a copy, or move it "
            "away to begin a new one."
        )

    def _unusable(self, cause: object) -> FileError:
        return FileError(
            f"{self.path}: the exercise history cannot be used ({cause}). "
            "Check the folder and its free space."
        )


def _stamp(made_at: datetime) -> str:
    """Precise enough to tell any two repetitions apart."""
    return made_at.isoformat(" ", "microseconds")


def _row(repetition: Repetition) -> tuple[object, ...]:
    found = repetition.detection
    return (
        _stamp(repetition.made_at),
        found.label,
        None if found.person is None else str(found.person),
        found.player,
        found.hand,
        *map(float, (found.size, found.speed, found.end - found.start)),
        *map(float, (found.confidence, found.time)),
        repetition.source.encode(errors="replace").decode(),
        found.depth,
        found.hold_s,
        *map((found.range_deg or {}).get, ANGLES),
    )


def _day(row: Sequence[Any]) -> Day:
    day, repetitions, duration_s, depth, hold_s, *ranges = row
    measured = {joint: deg for joint, deg in zip(ANGLES, ranges, strict=True) if deg is not None}
    return Day(date.fromisoformat(day), repetitions, duration_s, depth, hold_s, measured)
