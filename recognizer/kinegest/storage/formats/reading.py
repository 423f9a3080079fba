"""Reading takes and recordings from any file or folder whose layout we know."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from kinegest import limits
from kinegest.errors import FileError
from kinegest.gesture import name_key
from kinegest.orientation import Orientation, warn_of_axes
from kinegest.skeleton import DEFAULT_FPS, Take
from kinegest.storage.files import is_folder, read_unpacked
from kinegest.storage.formats import folders, grt, lnhg, ntu, units
from kinegest.storage.formats.csv_columns import Role
from kinegest.storage.formats.csv_header import CsvFile, open_csv
from kinegest.storage.formats.csv_reader import read_csv, read_labelled
from kinegest.storage.formats.folders import entries, label_of, take_files
from kinegest.storage.formats.reorienting import reoriented, reoriented_take
from kinegest.storage.formats.text import is_garbled, log, over_limit, quoted
from kinegest.storage.formats.unknown_layouts import check_is_table, unknown_layout
from kinegest.storage.recording import Recording

PAUSE_BETWEEN_TAKES_S = 2.0
_MIN_FRAMES_TO_DOUBT = 10

LabelledTakes = list[tuple[str, Take]]


def read_recording(
    path: Path | str, *, mirror: bool = False, upside_down: bool = False, axes: str = ""
) -> Recording:
    """Read a CSV or an NTU file; or the takes of an LNHG or GRT file, with a gap between two."""
    orientation = Orientation(mirror=mirror, upside_down=upside_down, axes=axes)
    found = read_file(Path(path), orientation)
    recording = found if isinstance(found, Recording) else _joined([take for _, take in found])
    warn_of_axes([recording.points], str(path), orientation)
    return recording


def read_take(
    path: Path | str, *, mirror: bool = False, upside_down: bool = False, axes: str = ""
) -> Take:
    """Read a file that holds one take. Of several people, it is that of the one in control.

    `mirror` and `upside_down` mend a file in which left and right have changed places, or in
    which y runs down. `axes` says where any other x, y and z point, as in `down-right-away`.
    """
    orientation = Orientation(mirror=mirror, upside_down=upside_down, axes=axes)
    take = only_take(read_file(Path(path), orientation), str(path))
    warn_of_axes([take.points], str(path), orientation)
    return take


def read_takes(
    path: Path | str, *, mirror: bool = False, upside_down: bool = False, axes: str = ""
) -> dict[str, list[Take]]:
    """Read takes by label: a folder `<label>/*.csv`, or a file or folder of LNHG, GRT or NTU.

    `mirror`, `upside_down` and `axes` are as for `read_take`.
    """
    orientation = Orientation(mirror=mirror, upside_down=upside_down, axes=axes)
    takes: dict[str, list[Take]] = {}
    for label, take in _checked(_labelled_takes(Path(path), orientation), str(path)):
        takes.setdefault(label, []).append(take)
    if not takes:
        raise FileError(f"{path}: no takes. Put each gesture's CSV files in a folder of its name.")
    movements = [take.points for group in takes.values() for take in group]
    warn_of_axes(movements, str(path), orientation)
    return takes


def only_take(found: Recording | LabelledTakes, name: str) -> Take:
    """The one take in what `read_file` found."""
    if isinstance(found, Recording):
        return _as_take(found, name)
    if len(found) > 1:
        raise FileError(f"{name}: holds {len(found)} takes. Split it with 'kinegest convert'.")
    return found[0][1]


def take_from_csv(content: bytes, name: str) -> Take:
    """The take that `take_to_csv` wrote, however long. `name` stands for it in messages."""
    if (file := open_csv(content, name)) is None:
        raise unknown_layout(content, name)
    return read_csv(replace(file, is_exact=True)).take()


def read_file(
    path: Path, orientation: Orientation, by_label: bool = False
) -> Recording | LabelledTakes:
    """What a file holds: a stream, or takes with labels. `by_label` splits a CSV that has them."""
    found = _read_as_stored(path, by_label, orientation["upside_down"] or bool(orientation["axes"]))
    if isinstance(found, Recording):
        return reoriented(found, orientation)
    return [(label, reoriented_take(take, orientation)) for label, take in found]


def _read_as_stored(path: Path, by_label: bool, is_turned: bool) -> Recording | LabelledTakes:
    if is_folder(path):
        raise FileError(f"{path}: is a folder. Name one file in it.")
    if (suffix := folders.layout_suffix(path)) in folders.VIDEO_SUFFIXES:
        from kinegest.sources.webcam.video import read_video

        return read_video(path)
    content, name = read_unpacked(path), str(path)
    if not content or content.isspace():
        raise FileError(f"{name}: the file is empty. Record or export it again.")
    if max(map(content.count, (b"\n", b"\r"))) > limits.MAX_LINES:
        raise over_limit(name, limits.MAX_LINES, "lines")
    if suffix == ntu.SUFFIX:
        return ntu.read_ntu(content, name)
    if suffix == ".grt" or b"GRT_" in content[:16]:
        labelled = grt.read_grt(content, name)
    elif (file := open_csv(content, name, is_turned)) and by_label and Role.LABEL in file.columns:
        parts = read_labelled(file)
        labelled = ((label, _as_take(part, f"{name}, {quoted(label)}")) for label, part in parts)
    elif file:
        recording = read_csv(file)
        # A sensor's clock may restart now and then; more often, it is a sorted or shuffled table.
        _check_order(recording, name, max_restarts=max(1, len(recording) // 20))
        if doubt := _time_warning(recording, file):
            log.warning(f"{name}: {doubt}")
        return recording
    else:
        check_is_table(content, name)
        if (first_row := lnhg.first_take(content, name)) is None:
            raise unknown_layout(content, name)
        labelled = lnhg.read_lnhg(content, name, *first_row)
    takes = list(_checked(labelled, name))
    if not takes:
        raise FileError(f"{name}: holds no takes. Export it again.")
    return takes


def _time_warning(recording: Recording, file: CsvFile) -> str | None:
    if file.unread_time is not None:
        return (
            f"the column {quoted(file.unread_time)} may be the time, but is not read, so "
            f"{DEFAULT_FPS:g} frames a second are assumed. To use it, name it time_s or time_ms."
        )
    if recording.times is None or len(recording) < _MIN_FRAMES_TO_DOUBT:
        return None
    column, step_s = file.columns[Role.TIME], units.typical_step(recording.times)
    title = quoted(column.title)
    if 2 * np.count_nonzero(np.diff(recording.times)) < len(recording):
        return (
            f"most rows repeat the time under {title}, and only the first at each time counts. "
            "If they are different people, number them in a column named body_id. If the times "
            "are too coarse, delete that column."
        )
    is_too_slow = column.unit not in ("s", units.CLOCK) and step_s >= units.MAX_TYPICAL_STEP_S
    if is_too_slow or step_s < units.MIN_TYPICAL_STEP_S:
        cause = f"the frames are {step_s:.2g} s apart, which is no sensor's pace."
        return f"{cause} Check the unit of the times under {title}."
    return None


def _labelled_takes(path: Path, orientation: Orientation) -> Iterator[tuple[str, Take]]:
    if not is_folder(path):
        yield from _self_labelled_takes(path, orientation)
        return
    if path / "profile.json" in entries(path):
        raise FileError(f"{path}: is a profile. Copy its takes out with 'kinegest convert' first.")
    listings = {folder: take_files(folder) for folder in entries(path) if folder.is_dir()}
    files = [(label_of(folder.name), file) for folder in listings for file in listings[folder]]
    if len(files) > limits.MAX_TAKES:
        raise over_limit(str(path), limits.MAX_TAKES, "takes", "Use fewer")
    for label, file in files:
        yield label, only_take(read_file(file, orientation), str(file))
    # Files beside the gestures' folders are something else, such as a session or notes.
    loose = [] if files else take_files(path)
    for folder in listings:
        if not files and any(entry.is_dir() and take_files(entry) for entry in entries(folder)):
            raise FileError(f"{path}: the takes are one folder further down. Give {folder}.")
        if not (listings[folder] or loose):
            log.warning(
                f"{folder}: skipped, since it holds no take. Takes are the files directly in it "
                f"that end in {', '.join(sorted(folders.TAKE_SUFFIXES))}."
            )
    for file in loose:
        yield from _self_labelled_takes(file, orientation)


def _self_labelled_takes(path: Path, orientation: Orientation) -> LabelledTakes:
    found = read_file(path, orientation, by_label=True)
    if not isinstance(found, Recording):
        return found
    if (action := ntu.action_of(path)) is None:
        raise FileError(
            f"{path}: a take with no label. Name each row's gesture in a column titled label; or "
            "put each gesture's files in a folder of its name, and give the folder above those."
        )
    return [(action, _as_take(found, str(path)))]


def _checked(labelled: Iterable[tuple[str, Take]], name: str) -> Iterator[tuple[str, Take]]:
    """Check labels and limits. Labels that differ only in how accents are stored are one."""
    labels: dict[str, str] = {}
    n_frames = 0
    for n_takes, (label, take) in enumerate(labelled, 1):
        subject = f"{name}: the label {quoted(label)}"
        if is_garbled(label):
            raise FileError(f"{subject} is not UTF-8 text. Save it as UTF-8, or rename its folder.")
        if not label.strip() or len(label) > limits.MAX_NAME_LENGTH:
            raise FileError(f"{subject} needs 1 to {limits.MAX_NAME_LENGTH} characters. Rename it.")
        label = labels.setdefault(name_key(label), label)
        n_frames += len(take)
        for count, limit, things in (
            (len(take), limits.MAX_TAKE_FRAMES, "frames in a take"),
            (len(labels), limits.MAX_GESTURES, "gestures"),
            (n_takes, limits.MAX_TAKES, "takes"),
            (n_frames, limits.MAX_RECORDING_ROWS, "frames"),
        ):
            if count > limit:
                raise over_limit(name, limit, things, "Use fewer")
        yield label, take


def _check_order(recording: Recording, name: str, max_restarts: int) -> None:
    steps = np.diff(recording.clock)
    if len(steps) > 1 and not steps.any():
        raise FileError(f"{name}: every row has the same time. Mend or delete that column.")
    restarts = np.flatnonzero(steps < 0)
    if len(restarts) > max_restarts:
        raise FileError(
            f"{name}: time runs backwards after {recording.clock[restarts[0]]:.10g} s. "
            "Sort the rows by time, and keep one take or recording in a file."
        )


def _as_take(recording: Recording, name: str) -> Take:
    if len(recording) > limits.MAX_TAKE_FRAMES:
        raise over_limit(name, limits.MAX_TAKE_FRAMES, "frames in a take", "Cut it")
    _check_order(recording, name, max_restarts=0)
    take = recording.take()
    if not take.joints:
        raise FileError(f"{name}: no joint is tracked in any frame. Record it again, or delete it.")
    return take


def _joined(takes: list[Take]) -> Recording:
    pauses_s = PAUSE_BETWEEN_TAKES_S * np.repeat(range(len(takes)), [len(take) for take in takes])
    times = np.arange(len(pauses_s)) / DEFAULT_FPS + pauses_s
    points = np.concatenate([take.points for take in takes])
    return Recording.of_take(replace(takes[0], points=points, times=times))
