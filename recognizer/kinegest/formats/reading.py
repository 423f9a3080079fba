"""Reading takes and recordings from any file or folder whose layout we know."""

from pathlib import Path

from kinegest.errors import FileError
from kinegest.files import read_bytes
from kinegest.formats.csv_header import find_header
from kinegest.formats.csv_reader import read_csv
from kinegest.formats.folders import entries, label_of, take_files
from kinegest.formats.text import lines
from kinegest.recording import Recording
from kinegest.skeleton import Take


def read_recording(path: Path | str) -> Recording:
    return _parse(read_bytes(Path(path)), str(path))


def read_take(path: Path | str) -> Take:
    return read_recording(path).take()


def take_from_csv(content: bytes, name: str) -> Take:
    return _parse(content, name).take()


def read_takes(path: Path | str) -> dict[str, list[Take]]:
    takes = {
        label_of(folder.name): [read_take(file) for file in take_files(folder)]
        for folder in entries(Path(path))
        if folder.is_dir() and take_files(folder)
    }
    if not takes:
        raise FileError(f"{path}: no takes. Put each gesture's CSV files in a folder of its name.")
    return takes


def _parse(content: bytes, name: str) -> Recording:
    header = find_header(lines(content, name), name)
    if header is None:
        raise FileError(f"{name}: no header with joint columns such as hand_right_x.")
    return read_csv(content, name, header)
