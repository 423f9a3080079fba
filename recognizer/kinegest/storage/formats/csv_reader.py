"""Reading our CSV: a row for each body in each frame."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from kinegest.errors import FileError
from kinegest.limits import MAX_COORDINATE, MAX_FINGER_ROWS, MAX_TIME
from kinegest.rig import N_FINGER_POINTS
from kinegest.skeleton import Floats, HandState, Take
from kinegest.storage.formats.csv_columns import (
    AXES,
    CONFIDENCE,
    HAND_STATES,
    LENGTH_UNITS,
    TIME_UNITS,
    UNIT_NAMES,
    Role,
    Tracking,
    tracking_column,
)
from kinegest.storage.formats.csv_header import Header
from kinegest.storage.formats.csv_table import STATE_WORDS, Table, read_table
from kinegest.storage.formats.joint_rows import with_named_joints
from kinegest.storage.formats.pictures import is_picture, place_in_room
from kinegest.storage.formats.point_names import FINGERS, JOINTS, POINTS
from kinegest.storage.formats.text import fault, log, paste_fault, quoted
from kinegest.storage.formats.times import likely_unit, typical_step
from kinegest.storage.formats.units import fits_seconds, is_within_reach, reach_of
from kinegest.storage.recording import Recording

_MAX_TYPICAL_REACH_CM = 600
_MIN_CONFIDENCE = 0.2
"""Below this, a point with no depth is untracked. Higher loses blurred hands."""
_BLOCK_ROWS = 1000
_HANDS = ["", *FINGERS[:20], "", *FINGERS[20:]]
"""The slots of two hands. `Take` fills in their wrists from the joints."""


def read_csv(content: bytes, name: str, header: Header) -> Recording:
    table = read_table(_whole_rows(content, name) if header.is_streamed else content, name, header)
    return _recording(with_named_joints(table), header)


def read_labelled(content: bytes, name: str, header: Header) -> Iterator[tuple[str, Recording]]:
    """The takes of a table with a label column. Rows with no label belong to none.

    A take ends where the label or the take's number changes, and where the time or the frame's
    number starts again. Unless takes are numbered, it also ends at an empty row.
    """
    table = read_table(content, name, header)
    gaps = np.diff(table.line_numbers)
    is_spaced = (gaps > (np.median(gaps) if len(gaps) else 1)) & (Role.TAKE not in table.texts)
    ends = np.zeros_like(is_spaced)
    for key in {Role.LABEL, Role.TAKE} & set(table.texts):
        cells = np.array(table.texts[key], dtype=object)
        ends |= cells[1:] != cells[:-1]
    if Role.TIME in table.values:
        ends |= np.diff(table.values[Role.TIME]) < 0
    if Role.FRAME in table.texts:
        ends |= np.diff([_parse_id(cell) or 0 for cell in table.texts[Role.FRAME]]) < 0
    # An empty row that would leave a take of one row is a typing mistake, and ends nothing.
    is_edge = np.r_[True, ends, True]
    ends |= is_spaced & ~is_edge[:-2] & ~is_edge[2:]
    takes = list(map(str, np.cumsum([0, *ends])))
    table = with_named_joints(replace(table, texts={**table.texts, Role.TAKE: takes}))
    for _, group in groupby(range(len(table)), table.texts[Role.TAKE].__getitem__):
        rows = list(group)
        if label := table.texts[Role.LABEL][rows[0]]:
            yield label, _recording(table[rows], header)


def _recording(table: Table, header: Header) -> Recording:
    names, given, inferred, length_unit = _points(table, header)
    times, ids = _times(table, length_unit), _ids(table)
    hands = np.stack([_states(table, key, HandState.UNKNOWN) for key in HAND_STATES], axis=1)
    seen = ~np.isnan(given[..., 0]).all(axis=1)
    kept = slice(None) if seen.all() else seen
    points, fingers, rig = _in_slots(given[kept], names, np.nan), None, header.rig
    if rig.has_fingers or names[-1] in FINGERS:
        if len(points) > MAX_FINGER_ROWS:
            limit = f"{MAX_FINGER_ROWS:,} rows with fingers"
            raise FileError(f"{table.name}: past the limit of {limit}. Split it.")
        fingers = _in_slots(given[kept], names, np.nan, _HANDS).reshape(-1, 2, N_FINGER_POINTS, 3)
        settled = Take(points, None, fingers, rig)
        points, fingers, rig = settled.points, settled.fingers, settled.rig
    first_rows = _first_rows(table, times, ids, seen)
    starts = np.concatenate([[0], np.cumsum(seen)])[np.append(first_rows, len(table))]
    times = None if times is None else times[first_rows]
    inferred = _in_slots(inferred[kept], names, False)
    return Recording(times, starts, points, ids[kept], hands[kept], inferred, fingers, rig)


def _in_slots(
    given: np.ndarray, names: list[str], filler: float, slots: list[str] = JOINTS
) -> np.ndarray:
    """What is given for each of `names` along the second axis, for each of `slots`."""
    if names == slots:
        return given
    whole = np.full((len(given), len(slots), *given.shape[2:]), filler, dtype=given.dtype)
    for name in set(names) & set(slots):
        whole[:, slots.index(name)] = given[:, names.index(name)]
    return whole


def _whole_rows(content: bytes, name: str) -> bytes:
    """Drop a last row with no line end: the recorder was stopped while writing it."""
    end = max(map(content.rfind, (b"\n", b"\r"))) + 1
    if end < len(content):
        line_number = content.count(b"\n") + 1
        log.warning(f"{name}, line {line_number}: the recording was cut off. This row is lost.")
    return content[:end]


def _points(
    table: Table, header: Header
) -> tuple[list[str], Floats, NDArray[np.bool_], str | None]:
    """The names of the table's points, their places in metres, and which places are inferred.

    Also the likely unit, if none is named and they cannot be metres.
    """
    names = [name for name in POINTS if f"{name}_x" in table.columns]
    # A recorder makes room for fingers that may never come.
    names = [n for n in names if n in JOINTS or not np.isnan(table.values[f"{n}_x"]).all()] or names
    axes = AXES if f"{names[0]}_z" in table.columns else "xy"
    columns = [table.columns[f"{name}_{axis}"] for name in names for axis in axes]
    cells = [table.values[column.name] for column in columns]
    scale = np.array([LENGTH_UNITS[column.unit or "m"] for column in columns])
    points = np.zeros((len(table), len(names), 3))
    reach, is_empty = np.empty(points.shape[:2]), np.ones((len(names), len(axes)), dtype=np.bool_)
    # Columns become rows several times faster in blocks that fit the processor's cache.
    for start in range(0, len(table), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        given = (np.array([c[block] for c in cells]).T / scale).reshape(-1, *is_empty.shape)
        points[block, :, : len(axes)] = given
        reach[block] = reach_of(points[block])
        is_empty &= np.isnan(given).all(axis=0)

    left_empty = is_empty & ~is_empty.all(axis=1, keepdims=True)
    if left_empty.any():
        cause = f"the column {quoted(columns[left_empty.argmax()].title)} is empty."
        raise FileError(f"{table.name}: {cause} Fill it in, or delete that joint's three columns.")
    inferred = np.zeros(reach.shape, dtype=np.bool_)
    for slot, key in enumerate(map(tracking_column, names)):
        if key in table.values and table.columns[key].unit == CONFIDENCE:
            reach[table.values[key] < _MIN_CONFIDENCE, slot] = np.nan
        elif key in table.values:
            states = _states(table, key, Tracking.TRACKED)
            reach[states == Tracking.NOT_TRACKED, slot] = np.nan
            inferred[:, slot] = states == Tracking.INFERRED
    points[~((reach > 0) & (reach < MAX_COORDINATE))] = np.nan
    by_name = dict(zip(names, points.swapaxes(0, 1), strict=True))
    if axes != AXES or (not header.is_exact and is_picture(by_name)):
        if not place_in_room(by_name):
            cause = f"no column {names[0]}_z. Add it, or mend its name."
            reason = "With no depth, both shoulders or a whole hand are needed to show the scale."
            raise fault(table.name, header.line_number, f"{cause} {reason}")
        # A body shows by itself which way is up, and gets its warning from that.
        if not header.is_turned and "shoulder_left" not in names:
            log.warning(f"{table.name}: y runs down, as in a picture. Give --upside-down.")
    elif not all(column.unit for column in columns) and not is_within_reach(reach):
        is_small = "head" in names and np.nanmax(reach) < _MAX_TYPICAL_REACH_CM
        return names, points, inferred, "cm" if is_small else "mm"
    return names, points, inferred, None


def _states(table: Table, key: str, default: int) -> NDArray[np.uint8]:
    if key not in table.values:
        return np.full(len(table), default, dtype=np.uint8)
    states = np.where(np.isnan(table.values[key]), default, table.values[key])
    unknown = ~np.isin(states, list(STATE_WORDS[key].values()))
    if unknown.any():
        row = unknown.argmax()
        message = f"{states[row]:g} is no {key}. Use 0 to {max(STATE_WORDS[key].values())}."
        raise table.fault(row, message)
    return states.astype(np.uint8)


def _times(table: Table, length_unit: str | None) -> Floats | None:
    """The times in seconds. One refusal names all units that are missing, `length_unit` too."""
    doubts = {length_unit: "the positions are too large for metres"} if length_unit else {}
    times = None
    if Role.TIME in table.values and not np.isnan(table.values[Role.TIME]).all():
        column = table.columns[Role.TIME]
        times = table.values[Role.TIME] / TIME_UNITS.get(column.unit or "s", 1)
        unusable = ~(np.abs(times) < MAX_TIME)
        if unusable.any():
            raise table.fault(unusable.argmax(), "no usable time. Fill it in, or delete that line.")
        if column.unit is None and not fits_seconds(times):
            doubt = f"the times under {quoted(column.title)} are too far apart for seconds"
            step = typical_step(times)
            if not step > 1 or likely_unit(step) == "s":
                advice = "Name that column frame if it counts frames, or time_s if it is seconds."
                raise FileError(f"{table.name}: {doubt}. {advice}")
            doubts[likely_unit(step)] = doubt
    if doubts:
        said = ", and ".join(f"{why}; they may be {UNIT_NAMES[u]}" for u, why in doubts.items())
        others = f"The units are {', '.join(LENGTH_UNITS | TIME_UNITS)}."
        raise paste_fault(table.name, f"{said}. {others}", f"# units: {' '.join(doubts)}")
    return times


def _ids(table: Table) -> NDArray[np.uint64]:
    if Role.BODY_ID not in table.texts:
        return np.zeros(len(table), dtype=np.uint64)
    parsed = {cell: _parse_id(cell) for cell in set(table.texts[Role.BODY_ID])}
    for row, cell in enumerate(table.texts[Role.BODY_ID]):
        if parsed[cell] is None:
            raise table.fault(row, f"{quoted(cell)} is no body id. Use a whole number from 0.")
    return np.array([parsed[cell] for cell in table.texts[Role.BODY_ID]], dtype=np.uint64)


def _parse_id(cell: str) -> int | None:
    with suppress(ArithmeticError):
        number = Decimal(cell.strip().replace(",", ".") or 0)
        if 0 <= number < 2**64 and number == number.to_integral_value():
            return int(number)
    return None


def _first_rows(
    table: Table, times: Floats | None, ids: NDArray[np.uint64], seen: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """Where each frame begins: at a new time, or at a body that the frame already has."""
    if Role.BODY_ID not in table.texts:
        frames = table.texts.get(Role.FRAME, ())
        if times is None and 4 * sum(map(str.__eq__, frames, frames[1:])) > len(table):
            log.warning(
                f"{table.name}: many rows repeat the number under "
                f"{quoted(table.columns[Role.FRAME].title)}, and are read as one person. If "
                "they are different people, number them in a column named body_id."
            )
        return np.arange(len(table))
    first_rows = []
    frame_time = None
    in_frame: set[int] = set()
    moments = table.texts.get(Role.FRAME, [""] * len(table)) if times is None else times.tolist()
    for row, (time, body_id) in enumerate(zip(moments, ids.tolist(), strict=True)):
        is_repeat = time == frame_time and body_id in in_frame
        if is_repeat and times is not None and "e" in table.texts[Role.BODY_ID][row].lower():
            cause = f"two bodies have the id {quoted(table.texts[Role.BODY_ID][row])}"
            advice = "Use the original file, or import that column as text."
            raise table.fault(row, f"{cause}, as a spreadsheet rounded it. {advice}")
        if time != frame_time or is_repeat or not (seen[row] and in_frame):
            first_rows.append(row)
            frame_time, in_frame = time, set()
        if seen[row]:
            in_frame.add(body_id)
    return np.array(first_rows, dtype=np.intp)
