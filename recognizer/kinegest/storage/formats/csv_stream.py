"""Writing a recording as it goes, so that whatever ends the process, the file opens."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from kinegest.errors import FileError
from kinegest.limits import MAX_FILE_BYTES, MAX_RECORDING_ROWS
from kinegest.rig import BODY_WITH_FINGERS, UNSTATED, Rig
from kinegest.skeleton import Body, Frame
from kinegest.storage.files import write_fault
from kinegest.storage.formats.csv_header import STREAMED_NOTE
from kinegest.storage.formats.csv_writer import TITLES, rows_of
from kinegest.storage.formats.units import ARBITRARY, fits_metres
from kinegest.storage.replacing import check_new_file

SYNC_INTERVAL_S = 0.5


def _declarations(rigs: set[Rig], in_metres: bool) -> bytes:
    """The lines for units and rig, padded to one length so that they can be rewritten in place."""
    rig = " ".join(map(str, rigs - {UNSTATED})) if len(rigs) == 1 else ""
    unit = "" if in_metres else ARBITRARY
    rig, unit = rig.ljust(len(BODY_WITH_FINGERS.kind)), unit.ljust(len(ARBITRARY))
    return f"# units: s {unit}\n# rig: {rig}\n".encode()


class RecordingWriter:
    """Makes a new file, and hands each frame to the system at once. It keeps none."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._n_rows = self._n_bytes = 0
        self._in_metres = True
        self._rigs: set[Rig] = set()
        self._sync_error: OSError | None = None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("xb", buffering=0)
        except OSError as error:
            check_new_file(path)
            raise write_fault(path, error) from error
        self._closing = threading.Event()
        self._syncer = threading.Thread(target=self._sync, name="kinegest-recording", daemon=True)
        self._syncer.start()
        try:
            self._write(_declarations(self._rigs, self._in_metres))
            # Any joint, finger or body may yet appear, so every column is there from the start.
            self._write(f"# {STREAMED_NOTE}\n{','.join(TITLES)}\n".encode())
        except OSError as error:
            self.discard()
            raise write_fault(path, error) from error

    def add(self, frame: Frame) -> None:
        """Write all of a frame's rows, or none and raise `FileError`."""
        content = rows_of(frame)
        self._n_rows += len(frame.bodies) or 1
        if self._n_rows > MAX_RECORDING_ROWS or self._n_bytes + len(content) > MAX_FILE_BYTES:
            raise RecordingFull(f"{self._path}: has reached its greatest length. Start another.")
        try:
            if self._sync_error:
                raise self._sync_error
            self._declare(frame.bodies)
            self._write(content)
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self._n_bytes)
            raise write_fault(self._path, error) from error

    def close(self) -> None:
        """Raises `FileError` if the disk did not take the last rows. Safe to call twice."""
        self._closing.set()
        self._syncer.join()
        try:
            self._file.close()
            if self._sync_error:
                raise self._sync_error
        except OSError as error:
            raise write_fault(self._path, error) from error

    def discard(self) -> None:
        with suppress(FileError):
            self.close()
        with suppress(OSError):
            self._path.unlink()

    def _write(self, content: bytes) -> None:
        written = 0
        while written < len(content):
            written += self._file.write(content[written:])
        self._n_bytes += written

    def _declare(self, bodies: tuple[Body, ...]) -> None:
        rigs = self._rigs | {body.rig for body in bodies}
        in_metres = self._in_metres and all(fits_metres(body.points) for body in bodies)
        if (rigs, in_metres) != (self._rigs, self._in_metres):
            self._file.seek(0)
            self._file.write(_declarations(rigs, in_metres))
            self._file.seek(self._n_bytes)
            self._rigs, self._in_metres = rigs, in_metres

    def _sync(self) -> None:
        """Flush to the disk in case of a power cut, on a thread so that recognition never waits."""
        closing = False
        while not closing:
            closing = self._closing.wait(SYNC_INTERVAL_S)
            try:
                os.fsync(self._file.fileno())
            except OSError as error:
                self._sync_error = error


class RecordingFull(FileError):
    """One more frame would make a file too large to open."""
