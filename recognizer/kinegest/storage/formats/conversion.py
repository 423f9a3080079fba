"""Rewriting a file or folder in another layout."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from kinegest.errors import FileError
from kinegest.orientation import AS_GIVEN, Orientation
from kinegest.skeleton import Take
from kinegest.storage.formats.csv_writer import write_recording
from kinegest.storage.formats.folders import write_takes
from kinegest.storage.formats.grt import write_grt
from kinegest.storage.formats.reading import read_recording, read_takes
from kinegest.storage.replacing import check_new_file


def convert(
    source: Path,
    out: Path,
    orientation: Orientation = AS_GIVEN,
    read: Callable[..., Mapping[str, Sequence[Take]]] = read_takes,
) -> str:
    """Write `source` in the layout that the name of `out` asks for, and say how much it was."""
    suffix = out.suffix.lower()
    if suffix in (".csv", ".grt"):
        check_new_file(out)
    if suffix == ".csv":
        recording = read_recording(source, **orientation)
        write_recording(out, recording)
        return _counted(len(recording), "frame")
    if suffix[1:].isalpha() and suffix != ".grt":
        raise FileError(f"{out}: cannot write {suffix} files. Name a folder, a .grt or a .csv.")
    takes = read(source, **orientation)
    (write_grt if suffix == ".grt" else write_takes)(out, takes)
    n_takes = sum(map(len, takes.values()))
    return f"{_counted(n_takes, 'take')} of {_counted(len(takes), 'gesture')}"


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"
