"""Writing our CSV, with every number exact so that reading it back changes no result."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kinegest.rig import UNSTATED
from kinegest.skeleton import Body, Frame, Joint, Take
from kinegest.storage.files import write_atomically
from kinegest.storage.formats.csv_columns import AXES, HAND_STATES, TRACKING, Role, Tracking
from kinegest.storage.formats.pictures import is_picture
from kinegest.storage.formats.point_names import FINGERS, JOINTS
from kinegest.storage.formats.units import ARBITRARY, fits_metres, fits_seconds
from kinegest.storage.recording import Recording

TITLES = (
    Role.TIME,
    Role.BODY_ID,
    *(f"{joint}_{axis}" for joint in JOINTS for axis in AXES),
    *HAND_STATES,
    *(TRACKING[joint] for joint in JOINTS),
    *(f"{finger}_{axis}" for finger in FINGERS for axis in AXES),
)
"""Every column that is ever written. Users' scripts may rely on their order."""
_NO_FINGERS = [math.nan] * len(AXES) * len(FINGERS)


def write_recording(path: Path | str, recording: Recording, comment: str = "") -> None:
    """Write a recording whole or not at all, with `comment` as `#` lines above the header."""
    write_atomically(Path(path), _to_csv(recording, comment))


def write_take(path: Path | str, take: Take, comment: str = "") -> None:
    """Write a take whole or not at all, with `comment` as `#` lines above the header."""
    write_atomically(Path(path), take_to_csv(take, comment))


def take_to_csv(take: Take, comment: str = "") -> bytes:
    """The content of a take's file."""
    return _to_csv(Recording.of_take(take), comment)


def rows_of(frame: Frame, columns: Sequence[int] = range(len(TITLES))) -> bytes:
    """A frame's lines, with these columns of `TITLES`."""
    bodies = [_cells(body) for body in frame.bodies] or [[math.nan] * (len(TITLES) - 1)]
    rows = ([float(frame.time), *cells] for cells in bodies)
    lines = (",".join([repr(row[i]) for i in columns]).replace("nan", "") for row in rows)
    # With no time in it, a row of empty cells would be skipped as an empty row.
    return "".join(f"{line}\n" if line.strip(",") else f"{line}nan\n" for line in lines).encode()


def _cells(body: Body) -> list[float]:
    joints = body.points.ravel().tolist()
    fingers = _NO_FINGERS if body.fingers is None else body.fingers[:, 1:].ravel().tolist()
    states = (~np.isnan(body.points[:, 0]) * int(Tracking.TRACKED)).tolist()
    for joint in body.inferred:
        states[joint] = int(Tracking.INFERRED)
    return [int(body.id), *joints, *map(int, body.hands), *states, *fingers]


def _to_csv(recording: Recording, comment: str) -> bytes:
    # With its separators gone, no part of a comment can become a cell that holds a formula.
    notes = comment.translate(str.maketrans(",;\t", "   ")).splitlines()
    titles = _needed_titles(recording)
    head = [*(f"# {note}" for note in [*notes, *_declarations(recording)]), ",".join(titles), ""]
    columns = [TITLES.index(title) for title in titles]
    rows = (rows_of(frame, columns) for frame in recording.frames())
    return b"".join(["\n".join(head).encode(errors="replace"), *rows])


def _declarations(recording: Recording) -> list[str]:
    """The rig, and the units that a reader would otherwise doubt."""
    joints = dict(zip(JOINTS, recording.points.swapaxes(0, 1), strict=True))
    units = [] if fits_metres(recording.points) and not is_picture(joints) else [ARBITRARY]
    units += [] if fits_seconds(recording.clock) else ["s"]
    rig = [] if recording.rig == UNSTATED else [f"rig: {recording.rig}"]
    return rig + ([f"units: {' '.join(units)}"] if units else [])


def _needed_titles(recording: Recording) -> list[str]:
    joints = [JOINTS[joint] for joint in recording.joints or [Joint.HAND_RIGHT]]
    fingers = []
    if recording.fingers is not None:
        unseen = np.isnan(recording.fingers[:, :, 1:, 0]).all(axis=0).ravel()
        fingers = [FINGERS[index] for index in np.flatnonzero(~unseen)]
    has_people = recording.ids.any() or (np.diff(recording.starts) > 1).any()
    return [
        *([Role.TIME] if recording.times is not None else []),
        *([Role.BODY_ID] if has_people else []),
        *(f"{point}_{axis}" for point in joints + fingers for axis in AXES),
        *(HAND_STATES if recording.hands.any() else []),
        *(TRACKING[joint] for joint in joints if recording.inferred.any()),
    ]
