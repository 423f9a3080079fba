"""Sends detections and distances as Wekinator does, and saves what a patch records."""

import logging
import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.osc import OscValue, osc_packet, resolve, send_packet
from kinegest.errors import KinegestError
from kinegest.events import Detection
from kinegest.limits import MAX_WAITING_ACTIONS
from kinegest.profile import is_profile
from kinegest.recognition.candidate import score_of
from kinegest.recognition.model import Model
from kinegest.session.wekinator import inbox
from kinegest.session.wekinator.controls import ControlledSource
from kinegest.session.wekinator.outputs import output_numbers
from kinegest.skeleton import Frame
from kinegest.sources.base import Source
from kinegest.sources.osc import OscSource
from kinegest.sources.reoriented import driver_of
from kinegest.storage.recording import Recording

FARTHEST = 99.0
"""The distance of a gesture that nothing resembles. 1 is its threshold."""

log = logging.getLogger(__name__)


class Wekinator:
    """Talks to the patch that listens at `host` and `port`."""

    def __init__(self, host: str, port: int) -> None:
        self._destination = resolve(host, port)
        self._numbers: dict[str, int] = {}
        self._labels: Sequence[str] = ()
        self._path = Path()
        self._controlled: ControlledSource | None = None
        self._saver = ThreadPoolExecutor(1, "kinegest-wekinator")
        self._room = threading.Semaphore(MAX_WAITING_ACTIONS)
        self._reachable = True

    @property
    def running(self) -> bool:
        return self._controlled is None or self._controlled.running

    def use(self, names: Sequence[str], model: Model | None, path: Path) -> None:
        """Number these gestures, which come from the profile or model at `path`."""
        numbers, labels = output_numbers(names), model.labels if model else ()
        if numbers != self._numbers:
            listed = ", ".join(f"{number} {name!r}" for name, number in numbers.items())
            log.info("Wekinator outputs: %s.", listed or "none")
        self._numbers, self._labels, self._path = numbers, labels, path

    @contextmanager
    def serving(self, source: Source, pause: Callable[[bool], object]) -> Iterator[Source]:
        """The source to read instead. Controls share its port, so only OSC sources have them."""
        with self._saver:
            if isinstance(driver := driver_of(source), OscSource):
                self._controlled = controlled = ControlledSource(source, self._change_profile)

                def control(address: str, arguments: Sequence[object]) -> None:
                    controlled.control(address, arguments)
                    pause(not controlled.running)

                driver.on_control = control
            yield self._controlled or source
        if inbox.waiting(self._path):
            # The session may have held the lock just when the last change came.
            with suppress(KinegestError):
                inbox.take_in_if_free(self._path)

    def send(self, detections: Sequence[Detection], confidences: Mapping[str, float]) -> None:
        numbers = self._numbers
        for detection in detections:
            if detection.label in numbers:
                self._send(f"/output_{numbers[detection.label]}", ())
        distances = [math.inf] * max(numbers.values(), default=0)
        for label in numbers.keys() & self._labels:
            place, score = numbers[label] - 1, score_of(confidences.get(label, 0.0))
            distances[place] = min(distances[place], score, FARTHEST)
        if distances:
            self._send("/wek/outputs", distances)

    def _send(self, address: str, arguments: Sequence[OscValue]) -> None:
        try:
            send_packet(osc_packet(address, arguments), self._destination)
        except ActionError as error:
            if self._reachable:
                log.warning("%s", error)
            self._reachable = False
        else:
            self._reachable = True

    def _change_profile(self, number: int | None, frames: Sequence[Frame]) -> None:
        if not is_profile(self._path):
            log.warning("A patch cannot change a model file. Run with --profile to record.")
        elif self._room.acquire(blocking=False):
            self._saver.submit(self._save, self._path, number, frames)
        else:
            log.warning("The patch sends changes faster than they can be saved. One is dropped.")

    def _save(self, folder: Path, number: int | None, frames: Sequence[Frame]) -> None:
        try:
            inbox.post(folder, number, Recording.of_frames(frames).take() if frames else None)
            inbox.take_in_if_free(folder)
        except KinegestError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("A patch's change could not be saved")
        finally:
            self._room.release()
