"""The unlabelled movements of sessions and of folders of takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kinegest.errors import KinegestError
from kinegest.lab.labelling.cutting import cut_movements
from kinegest.limits import MAX_UNLABELLED_TAKES
from kinegest.orientation import AS_GIVEN, Orientation, warn_of_axes
from kinegest.recognition.preprocessing.movement import has_movement, trim_stillness
from kinegest.skeleton import Take
from kinegest.storage.formats.folders import entries, take_files
from kinegest.storage.formats.reading import only_take, read_file
from kinegest.storage.recording import Recording


@dataclass(frozen=True, eq=False)
class UnlabelledTake:
    """A take with no label yet. `origin` tells the user where it came from."""

    take: Take
    origin: str


def session_movements(session: Take, name: str) -> list[UnlabelledTake]:
    """The movements between a recording's pauses."""
    return _gathered(_cut(session, name), name)


def read_movements(
    paths: Sequence[Path], orientation: Orientation = AS_GIVEN
) -> list[UnlabelledTake]:
    """Cut each file as a recording. The files of a folder are takes, and are only trimmed.

    So are the takes of an LNHG or GRT file. Labels that takes already have are ignored.
    """
    name = ", ".join(map(str, paths))
    movements = _gathered((m for path in paths for m in _read(path, orientation)), name)
    warn_of_axes([movement.take.points for movement in movements], name, orientation)
    return movements


def _read(path: Path, orientation: Orientation) -> Iterator[UnlabelledTake]:
    if not path.is_dir():
        yield from _read_file(path, path.name, orientation, is_session=True)
        return
    for folder in [path, *(entry for entry in entries(path) if entry.is_dir())]:
        for file in take_files(folder):
            yield from _read_file(
                file, file.relative_to(path).as_posix(), orientation, is_session=False
            )


def _read_file(
    path: Path, name: str, orientation: Orientation, is_session: bool
) -> Iterator[UnlabelledTake]:
    found = read_file(path, orientation)
    if not isinstance(found, Recording):
        for number, (_, take) in enumerate(found, start=1):
            yield UnlabelledTake(trim_stillness(take), f"{name}, take {number}")
    elif is_session:
        yield from _cut(found.take(), name)
    else:
        yield UnlabelledTake(trim_stillness(only_take(found, str(path))), name)


def _cut(session: Take, name: str) -> Iterator[UnlabelledTake]:
    for take in cut_movements(session):
        yield UnlabelledTake(take, f"{name}, {take.clock[0]:.1f} to {take.clock[-1]:.1f} s")


def _gathered(candidates: Iterator[UnlabelledTake], name: str) -> list[UnlabelledTake]:
    movements = []
    for movement in candidates:
        if has_movement(movement.take):
            movements.append(movement)
        if len(movements) > MAX_UNLABELLED_TAKES:
            raise KinegestError(
                f"{name}: past the limit of {MAX_UNLABELLED_TAKES:,} movements. Label it in parts."
            )
    if not movements:
        raise KinegestError(
            f"{name}: no movement found. Give a folder of takes, or a recording with a pause "
            "before and after each gesture."
        )
    return movements
