"""Writing our CSV, with every number exact so that reading it back changes no result."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinegest.rig import UNSTATED
from kinegest.skeleton import Floats, Joint, Take
from kinegest.storage.files import write_atomically
from kinegest.storage.formats.csv_columns import (
    ARBITRARY,
    HAND_STATES,
    Role,
    Tracking,
    position_titles,
    tracking_column,
)
from kinegest.storage.formats.pictures import is_picture
from kinegest.storage.formats.point_names import FINGERS, JOINTS
from kinegest.storage.formats.units import fits_metres, fits_seconds
from kinegest.storage.recording import Recording


def write_recording(path: Path | str, recording: Recording, comment: str = "") -> None:
    """Write a recording whole or not at all, with `comment` as `#` lines above the header."""
    write_atomically(Path(path), _to_csv(recording, comment))


def write_take(path: Path | str, take: Take, comment: str = "") -> None:
    """Write a take whole or not at all, with `comment` as `#` lines above the header."""
    write_atomically(Path(path), take_to_csv(take, comment))


def take_to_csv(take: Take, comment: str = "") -> bytes:
    """The content of a take's file."""
    return _to_csv(Recording.of_take(take), comment)


def _to_csv(recording: Recording, comment: str) -> bytes:
    content = io.BytesIO()
    # With its separators gone, no part of a comment can become a cell that holds a formula.
    notes = comment.translate(str.maketrans(",;\t", "   ")).splitlines()
    for line in [*notes, *_declarations(recording)]:
        content.write(f"# {line}\n".encode(errors="replace"))
    for line in _table(recording):
        content.write(f"{line}\n".encode())
    return content.getvalue()


def _declarations(recording: Recording) -> list[str]:
    """The rig, and the units that a reader would otherwise doubt."""
    units = [] if fits_metres(recording.points) else [ARBITRARY]
    if not units and is_picture(dict(zip(JOINTS, recording.points.swapaxes(0, 1), strict=True))):
        units = [ARBITRARY]
    units += [] if fits_seconds(recording.clock) else ["s"]
    rig = [] if recording.rig == UNSTATED else [f"rig: {recording.rig}"]
    return rig + ([f"units: {' '.join(units)}"] if units else [])


def finger_cells(fingers: Floats) -> Floats:
    """Fingers of shape (..., 2, 21, 3) as the points that `FINGERS` names."""
    return fingers[..., 1:, :].reshape(*fingers.shape[:-3], len(FINGERS), 3)


def _table(recording: Recording) -> Iterator[str]:
    tracked = ~np.isnan(recording.points[..., 0])
    joints = list(recording.joints) or [Joint.HAND_RIGHT]
    names = [JOINTS[joint] for joint in joints]
    titles = position_titles(names)
    blocks: list[np.ndarray] = [recording.points[:, joints].reshape(-1, len(titles))]
    if recording.fingers is not None:
        fingers = finger_cells(recording.fingers)
        seen = np.flatnonzero(~np.isnan(fingers[..., 0]).all(axis=0))
        if len(seen):
            titles += position_titles([FINGERS[index] for index in seen])
            blocks.append(fingers[:, seen].reshape(len(fingers), -1))
    if recording.ids.any() or (np.diff(recording.starts) > 1).any():
        titles.insert(0, Role.BODY_ID)
        blocks.insert(0, recording.ids[:, np.newaxis])
    if recording.hands.any():
        titles += HAND_STATES
        blocks.append(recording.hands)
    if recording.inferred.any():
        titles += map(tracking_column, names)
        states = np.where(
            recording.inferred,
            Tracking.INFERRED,
            np.where(tracked, Tracking.TRACKED, Tracking.NOT_TRACKED),
        )
        blocks.append(states[:, joints])

    timed = recording.times is not None
    # With no time in it, a row of empty cells would be skipped as an empty row.
    nobody = "," * (len(titles) - 1) + ("" if timed else "nan")
    yield ",".join([Role.TIME, *titles] if timed else titles)
    for index, time in enumerate(recording.clock.tolist()):
        bodies = [
            ",".join(",".join(map(repr, block[row].tolist())) for block in blocks)
            for row in range(recording.starts[index], recording.starts[index + 1])
        ]
        for cells in [body.replace("nan", "") for body in bodies] or [nobody]:
            yield f"{time!r},{cells}" if timed else cells
