"""Takes as `<label>/*.csv`: the folder's listing, and labels as safe folder names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from kinegest.errors import FileError
from kinegest.gesture import name_key
from kinegest.skeleton import Take
from kinegest.storage.files import new_folder
from kinegest.storage.formats.csv_writer import write_take
from kinegest.storage.formats.text import quoted
from kinegest.storage.replacing import check_new_folder

TAKE_SUFFIXES = frozenset({".csv", ".tsv", ".trc", ".grt", ".skeleton"})
VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".mpg"})

_CLUTTER = (".", "~$", "__MACOSX")
_UNSAFE = re.compile(
    r"""[\x00-\x1f\x7f<>:"/\\|?*%]  # not allowed on Windows, and the escape itself
    | ^[ .~_-] | [ .]\Z             # hidden, skipped, taken for an option, or dropped
    | ^(?=(con|prn|aux|nul|com\d|lpt\d)\s*(\.|\Z)).  # a device on Windows
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MAX_NAME_BYTES = 255


def label_of(folder_name: str) -> str:
    """The label of a folder, in which `%2F` and the like stand for single characters."""
    return unquote(folder_name)


def folder_names(labels: Iterable[str]) -> dict[str, str]:
    """A name for each label that is safe, and differs from the others on any file system."""
    names: dict[str, str] = {}
    taken = set()
    for label in labels:
        name = _UNSAFE.sub(lambda match: _escaped(match[0]), label)
        if _folded(name) in taken:
            name = _escaped(label)
        if not 0 < len(name.encode(errors="replace")) <= _MAX_NAME_BYTES:
            raise FileError(f"The label {quoted(label)} is too long or short to name a folder.")
        taken.add(_folded(name))
        names[label] = name
    return names


def entries(folder: Path) -> list[Path]:
    """What a folder holds, without hidden files, and with 2 before 10."""
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(_CLUTTER)]
    except OSError as error:
        raise FileError(f"{folder}: cannot be read ({error.strerror}). Check the path.") from error
    return sorted(paths, key=_natural_order)


def layout_suffix(path: Path) -> str:
    """The ending of a file's name, in small letters and without a .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def take_files(folder: Path) -> list[Path]:
    """Videos count only where there are no tables: beside those, they show the same takes."""
    paths = entries(folder)
    tables = [path for path in paths if layout_suffix(path) in TAKE_SUFFIXES]
    return tables or [path for path in paths if layout_suffix(path) in VIDEO_SUFFIXES]


def write_takes(folder: Path | str, takes: Mapping[str, Sequence[Take]]) -> None:
    """Write `<label>/<number>.csv` into a new or empty folder, whole or not at all."""
    folder = Path(folder).resolve()
    names = folder_names(takes)
    check_new_folder(folder)
    with new_folder(folder) as draft:
        for label, name in names.items():
            for number, take in enumerate(takes[label], 1):
                write_take(draft / name / f"{number}.csv", take)


def _escaped(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode(errors="replace"))


def _folded(name: str) -> str:
    return name_key(name).casefold()


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name), path.name
