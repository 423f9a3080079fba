"""Tables with a row for each joint or each hand of a frame, or with bare x, y and z."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kinegest.errors import FileError
from kinegest.limits import MAX_RECORDING_ROWS
from kinegest.rig import SIDES
from kinegest.storage.formats.csv_columns import AXES, POSITIONS, TRACKING, Role
from kinegest.storage.formats.csv_table import Table
from kinegest.storage.formats.point_names import letters_of, points_named
from kinegest.storage.formats.text import log, over_limit, quoted

Indices = NDArray[np.intp]
_UNKNOWN = -1


def with_named_joints(table: Table) -> Table:
    """The same table with a row for each body, and x, y and z for each of its points."""
    is_bare = "x" in table.columns
    titles = " ".join(c.title for c in table.columns.values() if c.name in POSITIONS)
    is_any_hand = "wrist_right_x" in table.columns and "wrist_left_x" not in table.columns
    is_a_row_a_hand = Role.SIDE in table.texts and is_any_hand and "right" not in titles.lower()
    if not (is_bare or is_a_row_a_hand):
        return table
    parts, names = _parts(table)
    is_one_point = Role.JOINT not in table.texts and Role.SIDE not in table.texts
    bodies = _each_row(table) if is_one_point else _bodies(table, parts)
    first_rows = np.unique(bodies, return_index=True)[1]
    if len(first_rows) > MAX_RECORDING_ROWS:
        raise over_limit(table.name, MAX_RECORDING_ROWS, "bodies")
    wide = table[first_rows.tolist()]
    spread = [key for key in table.values if key in POSITIONS or key == Role.STATE]
    columns = {key: column for key, column in wide.columns.items() if key not in spread}
    values = {key: cells for key, cells in wide.values.items() if key not in spread}
    for part, name in enumerate(names):
        rows = np.flatnonzero(parts == part)
        for old in spread:
            key = TRACKING[name] if old == Role.STATE else f"{name}_{old}"
            key = key if is_bare else old.replace("right", name.removeprefix("hand_"))
            columns[key] = replace(table.columns[old], name=key)
            values[key] = np.full(len(wide), np.nan)
            values[key][bodies[rows]] = table.values[old][rows]
    return replace(wide, columns=columns, values=values)


def _parts(table: Table) -> tuple[Indices, list[str]]:
    """Each row's place among the points that the rows hold. The ears and such are `_UNKNOWN`."""
    cells = table.texts.get(Role.JOINT, [""] * len(table))
    sides = table.texts.get(Role.SIDE, [""] * len(table))
    for side in (side for side in dict.fromkeys(sides) if letters_of(side) not in ("", *SIDES)):
        raise table.fault(sides.index(side), f"{quoted(side)} is no hand. Write left or right.")
    known = _joints(table) if Role.JOINT in table.texts else {"": "hand_right"}
    points = {
        (cell, side): known[cell].replace("right", letters_of(side) or "right")
        for cell, side in set(zip(cells, sides, strict=True))
        if cell in known
    }
    names = sorted(set(points.values()))
    places = {pair: names.index(point) for pair, point in points.items()}
    return np.array([places.get(pair, _UNKNOWN) for pair in zip(cells, sides, strict=True)]), names


def _joints(table: Table) -> dict[str, str]:
    cells, title = table.texts[Role.JOINT], quoted(table.columns[Role.JOINT].title)
    known, assumed = points_named(set(cells), "z" in table.columns)
    if not known:
        cause = f"{quoted(cells[0])} under {title} is no joint that Kinegest knows."
        raise table.fault(0, f"{cause} Write names such as hand_right in that column.")
    if assumed:
        log.warning(f"{table.name}: the numbers under {title} are taken for {assumed}.")
    elif skipped := sorted(set(cells) - set(known)):
        named = ", ".join(map(quoted, skipped[:3])) + " and others" * (len(skipped) > 3)
        log.warning(f"{table.name}: the rows of {named} are skipped: Kinegest has no use for them.")
    return known


def _moments(table: Table) -> Indices | None:
    """A number for each row, the same for one body's rows at one frame number or time."""
    clock = table.texts.get(Role.FRAME, table.values.get(Role.TIME))
    if clock is None or (Role.FRAME not in table.texts and np.isnan(table.values[Role.TIME]).all()):
        return None
    others = [table.texts[key] for key in (Role.BODY_ID, Role.TAKE) if key in table.texts]
    numbers: dict[object, int] = {}
    keys = zip(clock, *others, strict=True)
    return np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.intp)


def _bodies(table: Table, parts: Indices) -> Indices:
    """Which body, counted through all frames, each row belongs to.

    A tracker may call both hands left for a moment. Such rows are made `_UNKNOWN` in `parts`.
    """
    bodies = _moments(table)
    rows, n_parts = np.flatnonzero(parts != _UNKNOWN), parts.max() + 1
    # Some recorders read the clock anew for each row.
    by_time = Role.FRAME not in table.texts and Role.JOINT in table.texts
    if bodies is None or (by_time and len(rows) / (bodies.max() + 1) < 0.75 * n_parts):
        bodies = _bodies_in_turn(table, parts)
    slots = bodies[rows] * n_parts + parts[rows]
    _, slot_of_row, n_rows = np.unique(slots, return_inverse=True, return_counts=True)
    if len(doubled := rows[n_rows[slot_of_row] > 1]):
        cell = table.texts[Role.SIDE if Role.SIDE in table.texts else Role.JOINT][doubled[0]]
        cause = f"{quoted(cell)} has two rows in one frame."
        advice = "Give each person a number in a column body_id, and each frame a time of its own."
        if 2 * len(doubled) > len(rows):
            raise table.fault(doubled[0], f"{cause} {advice}")
        log.warning(str(table.fault(doubled[0], f"{cause} Such rows are left out.")))
        parts[doubled] = _UNKNOWN
    return bodies


def _bodies_in_turn(table: Table, parts: Indices) -> Indices:
    """A person's next body begins where one of their joints comes again."""
    people = table.texts.get(Role.BODY_ID, [""] * len(table))
    current: dict[str, int] = {}
    filled: defaultdict[str, set[int]] = defaultdict(set)
    bodies, n_bodies = [], 0
    for person, part in zip(people, parts.tolist(), strict=True):
        if person not in current or (part != _UNKNOWN and part in filled[person]):
            current[person], filled[person] = n_bodies, set()
            n_bodies += 1
        filled[person].add(part)
        bodies.append(current[person])
    if Role.JOINT in table.texts and parts.max() > 0 and np.sum(parts != _UNKNOWN) < 1.5 * n_bodies:
        raise FileError(
            f"{table.name}: the table has a row for each joint, but the rows of one frame are "
            "apart. Number the frames in a column named frame."
        )
    return np.array(bodies)


def _each_row(table: Table) -> Indices:
    """Each row is a body of one point, unless the rows of a frame differ."""
    moments = _moments(table)
    if moments is not None and 1 < moments.max() + 1 <= len(table) / 2:
        points = np.column_stack([table.values[axis] for axis in AXES if axis in table.values])
        # A frame that was delivered twice is still one point.
        firsts = np.unique(moments, return_index=True)[1]
        if not np.array_equal(points, points[firsts[moments]], equal_nan=True):
            raise FileError(
                f"{table.name}: each frame has several rows of x, y and z, and nothing says which "
                "joint a row is. Name each row's joint, such as hand_right, in a column named "
                "joint; or, if they are different people, number them in a column named body_id."
            )
    return np.arange(len(table))
