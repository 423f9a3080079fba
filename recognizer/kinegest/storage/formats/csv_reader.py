"""Reading our CSV: a row for each body in each frame."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from kinegest.errors import FileError
from kinegest.gesture import name_key
from kinegest.limits import MAX_COORDINATE, MAX_FINGER_ROWS, MAX_TAKES, MAX_TIME
from kinegest.rig import N_FINGER_POINTS
from kinegest.skeleton import Floats, HandState, Take
from kinegest.storage.formats import units
from kinegest.storage.formats.csv_columns import HAND_STATES, STATE_WORDS, TRACKING, Role, Tracking
from kinegest.storage.formats.csv_header import CsvFile
from kinegest.storage.formats.csv_table import Table, read_table
from kinegest.storage.formats.joint_rows import with_named_joints
from kinegest.storage.formats.pictures import is_picture, place_in_room
from kinegest.storage.formats.point_names import FINGERS, JOINTS, POINTS
from kinegest.storage.formats.text import fault, log, over_limit, paste_fault, quoted
from kinegest.storage.formats.units import LENGTH_UNITS, TIME_UNITS, UNIT_NAMES
from kinegest.storage.recording import Recording

_MAX_TYPICAL_REACH_CM = 600
_MIN_CONFIDENCE = 0.2
"""Below this, a point with no depth is untracked. Higher loses blurred hands."""
_HANDS = ["", *FINGERS[:20], "", *FINGERS[20:]]
"""The slots of two hands. `Take` fills in their wrists from the joints."""


def read_csv(file: CsvFile) -> Recording:
    return _recording(with_named_joints(read_table(file)), file)


def read_labelled(file: CsvFile) -> Iterator[tuple[str, Recording]]:
    """The takes of a table with a label column. Rows with no label belong to none.

    A take ends where the label or the take's number changes, and where the time or the frame's
    number starts again. Unless takes are numbered, it also ends at an empty row.
    """
    table = read_table(file)
    gaps = np.diff(table.line_numbers)
    is_spaced = (gaps > (np.median(gaps) if len(gaps) else 1)) & (Role.TAKE not in table.texts)
    ends = np.zeros_like(is_spaced)
    for key in {Role.LABEL, Role.TAKE} & set(table.texts):
        cells = np.array([name_key(cell) for cell in table.texts[key]], dtype=object)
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
    groups = [[*rows] for _, rows in groupby(range(len(table)), table.texts[Role.TAKE].__getitem__)]
    labelled = [(label, rows) for rows in groups if (label := table.texts[Role.LABEL][rows[0]])]
    if len(labelled) > MAX_TAKES:
        raise over_limit(file.name, MAX_TAKES, "takes", "Use fewer")
    takes_are_long = np.median([*map(len, groups)]) > 2
    for label, rows in labelled:
        if len(rows) == 1 and takes_are_long:
            cause = f"this row alone would be a take of {quoted(label)}."
            raise table.fault(rows[0], f"{cause} Mend its label and time, or delete it.")
        yield label, _recording(table[rows], file)


def _recording(table: Table, file: CsvFile) -> Recording:
    names, given, inferred = _points(table)
    length_unit = _to_metres(names, given, table, file)
    times, ids = _times(table, length_unit), _ids(table)
    hands = np.stack([_states(table, key, HandState.UNKNOWN) for key in HAND_STATES], axis=1)
    seen = ~np.isnan(given[..., 0]).all(axis=1)
    kept = slice(None) if seen.all() else seen
    points, fingers, rig = _in_slots(given[kept], names, np.nan), None, file.rig
    if rig.has_fingers or names[-1] in FINGERS:
        if len(points) > MAX_FINGER_ROWS:
            raise over_limit(table.name, MAX_FINGER_ROWS, "rows with fingers")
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


def _points(table: Table) -> tuple[list[str], Floats, NDArray[np.bool_]]:
    """The names of the table's points, their places, and which places are inferred."""
    names = [name for name in POINTS if f"{name}_x" in table.columns]
    # A recorder makes room for fingers that may never come.
    names = [n for n in names if n in JOINTS or not np.isnan(table.values[f"{n}_x"]).all()] or names
    axes = "xyz" if f"{names[0]}_z" in table.columns else "xy"
    points = np.zeros((len(table), len(names), 3))
    inferred = np.zeros(points.shape[:2], dtype=np.bool_)
    for slot, name in enumerate(names):
        columns = [table.columns[f"{name}_{axis}"] for axis in axes]
        cells = np.array([table.values[c.name] / LENGTH_UNITS[c.unit or "m"] for c in columns])
        is_empty = np.isnan(cells).all(axis=1)
        if is_empty.any() and not is_empty.all():
            cause = f"the column {quoted(columns[is_empty.argmax()].title)} is empty."
            raise FileError(f"{table.name}: {cause} Fill it in, or delete that joint's columns.")
        if (key := TRACKING[name]) in table.values and table.columns[key].unit == units.CONFIDENCE:
            cells[:, table.values[key] < _MIN_CONFIDENCE] = np.nan
        elif key in table.values:
            states = _states(table, key, Tracking.TRACKED)
            cells[:, states == Tracking.NOT_TRACKED] = np.nan
            inferred[:, slot] = states == Tracking.INFERRED
        points[:, slot, : len(cells)] = cells.T
    return names, points, inferred


def _to_metres(names: list[str], points: Floats, table: Table, file: CsvFile) -> str | None:
    """Clean and rescale in place. Gives the likely unit, if none is named and metres are wrong."""
    reach = units.reach_of(points)
    points[~((reach > 0) & (reach < MAX_COORDINATE))] = np.nan
    by_name = dict(zip(names, points.swapaxes(0, 1), strict=True))
    if f"{names[0]}_z" not in table.columns or (not file.is_exact and is_picture(by_name)):
        if not place_in_room(by_name):
            cause = f"no column {names[0]}_z. Add it, or mend its name."
            reason = "With no depth, both shoulders or a whole hand are needed to show the scale."
            raise fault(table.name, file.line_number, f"{cause} {reason}")
        # A body shows by itself which way is up, and gets its warning from that.
        if not file.is_turned and "shoulder_left" not in names:
            log.warning(f"{table.name}: y runs down, as in a picture. Give --upside-down.")
    elif not (
        all(table.columns[f"{name}_{axis}"].unit for name in names for axis in "xyz")
        or units.is_within_reach(reach)
    ):
        return "cm" if "head" in names and np.nanmax(reach) < _MAX_TYPICAL_REACH_CM else "mm"
    return None


def _states(table: Table, key: str, default: int) -> NDArray[np.uint8]:
    if key not in table.values:
        return np.full(len(table), default, dtype=np.uint8)
    states = np.where(np.isnan(table.values[key]), default, table.values[key])
    for row in np.flatnonzero(~np.isin(states, list(STATE_WORDS[key].values()))):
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
        if column.unit is None and not units.fits_seconds(times):
            doubt = f"the times under {quoted(column.title)} are too far apart for seconds"
            step = units.typical_step(times)
            if not step > 1 or units.likely_unit(step) == "s":
                advice = "Name that column frame if it counts frames, or time_s if it is seconds."
                raise FileError(f"{table.name}: {doubt}. {advice}")
            doubts[units.likely_unit(step)] = doubt
    if doubts:
        said = ", and ".join(f"{why}; they may be {UNIT_NAMES[u]}" for u, why in doubts.items())
        others = f"The units are {', '.join(LENGTH_UNITS | TIME_UNITS)}."
        raise paste_fault(table.name, f"{said}. {others}", f"# units: {' '.join(doubts)}")
    return times


def _ids(table: Table) -> NDArray[np.uint64]:
    cells = table.texts.get(Role.BODY_ID, ["0"] * len(table))
    parsed = {cell: _parse_id(cell) for cell in dict.fromkeys(cells)}
    for bad in (cell for cell in parsed if parsed[cell] is None):
        message = f"{quoted(bad)} is no body id. Use a whole number from 0."
        raise table.fault(cells.index(bad), message)
    return np.array([parsed[cell] for cell in cells], dtype=np.uint64)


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
