"""The file behind `kinegest doctor --report`: a recording, under comments about the set-up.

Advice and errors can name files and people, so only versions, verdicts, states and codes go in.
The one exception is the last lines of a maker's library, from which those are cut.
"""

import getpass
import platform
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from itertools import count
from pathlib import Path

from kinegest.errors import FileError
from kinegest.skeleton import Frame
from kinegest.sources.opening import SOURCES
from kinegest.storage.formats import write_recording
from kinegest.storage.recording import Recording
from kinegest.storage.replacing import check_text_path
from kinegest_app.doctor.findings import Finding
from kinegest_app.doctor.sensor import Observation

SKELETON_S = 5.0
HEADING = "Kinegest sensor report"
PACKAGES = ("kinegest", "numpy", "numba", "PySide6-Essentials", "pykinect2", "mediapipe")
_PATH = re.compile(r"""[^\s"'(]*[\\/](?:.*[\\/])?[^:;"']*""")
"""A path may hold spaces, so this runs from the first slash to a delimiter after the last."""
_SERIAL_NUMBER = re.compile(r"\b(?=[A-Z]*\d)[A-Z\d]{10,}\b")


def report_path(given: Path) -> Path:
    """A new file if `given` is a folder. A fault shows now, and not after the sensor is watched."""
    try:
        if given.is_dir():
            names = (f"kinegest-report{f'-{n}' * (n > 1)}.csv" for n in count(1))
            return next(given / name for name in names if not (given / name).exists())
        if not given.parent.is_dir():
            raise FileError(f"{given}: there is no such folder. Name a file in one that exists.")
    except OSError as error:
        raise FileError(f"{given}: {error.strerror}. Give another name.") from None
    check_text_path(given, "a sensor report", f"# {HEADING}\n")
    return given


def write_report(path: Path, spec: str, findings: Sequence[Finding], seen: Observation) -> None:
    comment = "\n".join([HEADING, *_versions(seen), *_results(spec, findings, seen)])
    write_recording(path, Recording.of_frames(_skeleton(seen.frames)), comment)


def _versions(seen: Observation) -> Iterator[str]:
    yield f"system: {platform.platform()}"
    yield f"version of Python: {platform.python_version()}"
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            yield f"version of {package}: {metadata.version(package)}"
    for library, version in seen.runtimes.items():
        yield f"version of {library}: {version}"


def _results(spec: str, findings: Sequence[Finding], seen: Observation) -> Iterator[str]:
    name = spec.strip().partition(":")[0].lower()
    yield f"source: {seen.sensor or (name if name in SOURCES else 'unknown')}"
    for finding in findings:
        yield f"check of {finding.check}: {finding.verdict}"
    for seconds, status in seen.statuses:
        yield f"status at {seconds:.1f} s: {status.state} {status.code}".strip()
    for line in filter(None, map(without_private_parts, seen.log)):
        yield f"the library said: {line}"
    yield f"frames seen: {len(seen.frames)}"
    yield f"frames dropped: {seen.dropped}"
    yield f"frames a second: {seen.fps:.1f}"


def without_private_parts(printed: bytes) -> str:
    """A line of a log, less its paths, serial numbers, and the user's and the computer's names."""
    line = " ".join(printed.decode(errors="replace").split())
    line = _SERIAL_NUMBER.sub("NUMBER", _PATH.sub("PATH", line))
    names = [platform.node(), Path.home().name]
    with suppress(OSError, KeyError):
        names.append(getpass.getuser())
    for name in filter(None, names):
        line = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "NAME", line, flags=re.IGNORECASE)
    return "".join(filter(str.isprintable, line))


def _skeleton(frames: Sequence[Frame]) -> list[Frame]:
    """The last seconds in which someone was in view, timed from their start."""
    if not frames:
        return []
    end = next((frame for frame in reversed(frames) if frame.bodies), frames[-1]).time
    start = max(end - SKELETON_S, frames[0].time)
    kept = [frame for frame in frames if start <= frame.time <= start + SKELETON_S]
    return [Frame(frame.time - kept[0].time, frame.bodies) for frame in kept]
