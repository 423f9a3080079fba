"""A process that prints lines, for a driver that may hang, crash or clash with the window."""

import os
import queue
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

_BACKLOG = 4
_LOG_LINES = 8
_LONGEST_LOG_LINE = 1000
_LOG_END_S = 1.0


def module_command(module: str) -> tuple[str, ...]:
    return sys.executable, "-P", "-m", module


class Worker:
    """Starts `command`. The process waits while its lines are not read.

    `log` holds the last lines of its standard error, and is complete once it has been closed.
    """

    def __init__(self, command: Sequence[str]) -> None:
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._lines: queue.Queue[bytes] = queue.Queue(_BACKLOG)
        self._closing = False
        self._reader = threading.Thread(
            target=self._pass_on, args=[self._process.stdout], name="kinegest-worker", daemon=True
        )
        self._reader.start()
        self.log: deque[bytes] = deque(maxlen=_LOG_LINES)
        # Not left to `Popen`, whose closing would wait for a reader that is still blocked.
        errors, self._process.stderr = self._process.stderr, None
        self._logger = threading.Thread(
            target=self._keep_log, args=[errors], name="kinegest-worker", daemon=True
        )
        self._logger.start()

    def line(self, timeout_s: float) -> bytes | None:
        """The next line, or None on timeout. At the end, raise `EOFError` with the exit code."""
        try:
            line = self._lines.get(timeout=timeout_s)
        except queue.Empty:
            return None
        if not line.endswith(b"\n"):
            raise EOFError(self._process.wait())
        return line

    def tell(self, message: bytes) -> None:
        """Write to its standard input. If it has ended, its last line tells why."""
        assert self._process.stdin is not None
        with suppress(OSError):
            os.write(self._process.stdin.fileno(), message)

    def close(self, grace_s: float = 0.0) -> None:
        """Break the pipe, and kill the process unless that ends it within `grace_s`."""
        self._closing = True
        self._discard_lines()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace_s)
        with self._process:
            self._process.kill()
            self._discard_lines()
            self._reader.join()
        self._logger.join(_LOG_END_S)

    def _keep_log(self, errors: IO[bytes]) -> None:
        with errors:
            while line := errors.readline(_LONGEST_LOG_LINE):
                self.log.append(line)

    def _discard_lines(self) -> None:
        with suppress(queue.Empty):
            while True:
                self._lines.get_nowait()

    def _pass_on(self, lines: IO[bytes]) -> None:
        with lines:
            for line in lines:
                if self._closing:
                    return
                self._lines.put(line)
        self._lines.put(b"")
