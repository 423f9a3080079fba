"""Sends every value from one thread. Only the latest counts, so nothing ever queues up."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field

from kinegest.control.actions.base import unexpected_fault
from kinegest.control.actions.keyboard import TAP_S, OwnWindowInFront
from kinegest.control.following.follow import Follow, Reading, Route
from kinegest.control.following.outputs import Channel
from kinegest.errors import KinegestError

SILENCE_S = 1.0
"""With no frame for this long, as from a frozen sensor or a paused replay, every value stops."""
RETRY_S = 5.0
"""How long an output that has failed is left alone."""
_MAX_WAITING = 8
"""How many presses and releases may wait behind a slow output."""

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Queue:
    """One route's queue. A new value replaces the last, unless that presses or releases.

    None in `waiting` stops the output.
    """

    route: Route
    channel: Channel | None = None
    waiting: deque[Reading | None] = field(default_factory=lambda: deque(maxlen=_MAX_WAITING))
    phase: object = "stopped"
    replaceable: bool = False
    opening: bool = False
    retry_at: float = -math.inf
    withheld_at: float = -math.inf
    fault: str = ""

    def put(self, value: Reading | None) -> None:
        phase = "stopped" if value is None else self.route.follow.action.phase(value)
        if value is None and self.phase == "stopped":
            return
        if self.waiting and self.replaceable and phase == self.phase:
            self.waiting.pop()
        self.waiting.append(value)
        self.replaceable, self.phase = phase == self.phase, phase


class ValueSender:
    """Any thread may call it. `on_fault` is told once when an output starts to fail."""

    def __init__(self, on_fault: Callable[[Follow, str], object]) -> None:
        self._on_fault = on_fault
        self._changed = threading.Condition()
        # Held while a channel is called, so that nothing goes down after `stop` has returned.
        self._sending = threading.RLock()
        self._queues: dict[Route, _Queue] = {}
        self._heard_at = -math.inf
        self._serving = self._has_news = self._is_busy = False

    def put(self, readings: Mapping[Route, Reading]) -> None:
        """Give one frame's values, and return at once. Those that are left out stop."""
        if not (readings or self._serving):
            return
        with self._changed:
            for route in readings.keys() - self._queues.keys():
                self._queues[route] = _Queue(route)
            for route, queue in self._queues.items():
                queue.put(readings.get(route))
            self._heard_at, self._has_news = time.monotonic(), True
            self._changed.notify_all()
            if not self._serving:
                self._serving = True
                threading.Thread(target=self._serve, name="kinegest-values", daemon=True).start()

    def stop(self, *, but: Container[Follow] = (), forget: bool = False) -> None:
        """Drop what waits and release all that is held. With `forget`, open each output anew."""
        with self._sending:
            with self._changed:
                queues = [queue for queue in self._queues.values() if queue.route.follow not in but]
                for queue in queues:
                    queue.waiting.clear()
                    queue.phase = "stopped"
                    if forget:
                        del self._queues[queue.route]
                if not but:
                    self._heard_at = -math.inf
                self._changed.notify_all()
            for queue in queues:
                _stop(queue.channel)

    def wait(self, timeout_s: float) -> bool:
        """Wait until every value so far has been sent; False if the time ran out first."""
        with self._changed:
            return self._changed.wait_for(
                lambda: (
                    not (self._is_busy or any(queue.waiting for queue in self._queues.values()))
                ),
                timeout_s,
            )

    def _serve(self) -> None:
        is_behind = False
        while True:
            with self._changed:
                self._is_busy = False
                self._changed.notify_all()
                self._changed.wait_for(
                    lambda: self._has_news or self._is_silent(),
                    TAP_S / 3 if is_behind else SILENCE_S,
                )
                self._has_news, self._is_busy = False, True
            with self._sending:
                with self._changed:
                    if self._is_silent():
                        self.stop()
                        self._serving = self._is_busy = False
                        return
                    due = self._take_waiting()
                is_behind = sum([self._send_waiting(*each) for each in due]) > 0

    def _is_silent(self) -> bool:
        return time.monotonic() - self._heard_at >= SILENCE_S

    def _take_waiting(self) -> list[tuple[_Queue, Channel, list[Reading | None]]]:
        due = []
        for queue in self._queues.values():
            if queue.channel is not None:
                due.append((queue, queue.channel, [*queue.waiting]))
                queue.waiting.clear()
            elif time.monotonic() < queue.retry_at:
                queue.waiting.clear()
            elif queue.waiting and not queue.opening:
                # On a thread of its own, since a host's name may take seconds to look up.
                queue.opening = True
                threading.Thread(target=self._open, args=(queue,), daemon=True).start()
        return due

    def _send_waiting(self, queue: _Queue, channel: Channel, values: list[Reading | None]) -> bool:
        """True if the queue has more to do in a moment."""
        try:
            for value in values:
                if value is None:
                    channel.catch_up()
                    channel.stop()
                else:
                    channel.send(value)
                    queue.fault = ""
            return channel.catch_up()
        except OwnWindowInFront as error:
            # The channel stays open, to work as soon as another program is in front.
            _stop(channel)
            if time.monotonic() >= queue.withheld_at + RETRY_S:
                queue.withheld_at = time.monotonic()
                self._on_fault(queue.route.follow, str(error))
            return False
        except Exception as error:
            _stop(channel)
            self._fail(queue, error)
            return False

    def _open(self, queue: _Queue) -> None:
        try:
            queue.channel = queue.route.follow.action.open(queue.route.player)
        except Exception as error:
            self._fail(queue, error)
        with self._changed:
            if queue.channel is None:
                queue.waiting.clear()
            queue.opening, self._has_news = False, True
            self._changed.notify_all()

    def _fail(self, queue: _Queue, error: Exception) -> None:
        with self._changed:
            queue.channel, queue.retry_at = None, time.monotonic() + RETRY_S
        if repr(error) != queue.fault:
            queue.fault = repr(error)
            fault = error if isinstance(error, KinegestError) else unexpected_fault(error)
            self._on_fault(queue.route.follow, str(fault))


def _stop(channel: Channel | None) -> None:
    try:
        if channel is not None:
            channel.stop()
    except Exception as error:
        log.warning("An output could not be released: %r", error)
