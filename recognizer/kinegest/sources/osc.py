"""Skeletons or plain numbers sent over OSC by another program or machine."""

import math
import socket
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from kinegest.errors import SourceError
from kinegest.limits import MAX_PACKETS_PER_S, MAX_SOURCE_FPS
from kinegest.skeleton import Frame
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.osc_feed import OscFeed
from kinegest.sources.osc_packets import BadPacket, Message, messages_in

LOOPBACK = "127.0.0.1"
CONTROL_PREFIX = "/wekinator/control/"
SILENCE_S = 1.0
"""How long the status stays as streaming after the last frame."""

_MAX_CLUMP_PACKETS = 2000
_MAX_PACKET_BYTES = 65_535
_BUFFER_BYTES = 2**20


class _RateLimit:
    """Counts events, second by second, against a rate."""

    def __init__(self, per_s: int) -> None:
        self._per_s = per_s
        self._since = -math.inf
        self._count = 0

    def spend(self, now: float, count: int = 1) -> bool:
        """Count events, and say whether the rate allowed any more."""
        if now - self._since >= 1:
            self._since, self._count = now, 0
        allowed = self._count < self._per_s
        self._count += count
        return allowed


class OscSource:
    """Listens on a UDP port for KinectV2-OSC skeletons or for Wekinator's inputs.

    Packets that are malformed, or that come faster than the limit, are counted in `dropped`.

    Parameters
    ----------
    port : int
        0 lets the system choose one, which `port` holds after the first `read`.
    host : str
        The address to listen on. The default hears this machine only.
    clock
        Tells when packets arrive, in seconds.

    Attributes
    ----------
    on_control : callable or None
        Is given the address and arguments of each of Wekinator's control messages, which share
        the port. It runs on the reading thread.
    """

    live = True

    def __init__(
        self, port: int, host: str = LOOPBACK, *, clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self.port = port
        self.host = host
        self.dropped = 0
        self.on_control: Callable[[str, list], None] | None = None
        self._clock = clock
        self._started_at = clock()
        self._socket: socket.socket | None = None
        self._feed = OscFeed()
        self._ready: deque[Frame] = deque()
        self._unread: deque[Message] = deque()
        self._arrived_at = 0.0
        self._packets = _RateLimit(MAX_PACKETS_PER_S)
        self._frames = _RateLimit(MAX_SOURCE_FPS)
        self._frame_at = -math.inf
        self._complaint = ""

    @classmethod
    def parse(cls, address: str) -> "OscSource":
        """Make the source for `PORT` or `HOST:PORT`."""
        host, _, port = address.rpartition(":")
        if not (port.isdecimal() and len(port) <= 5 and 0 < int(port) < 2**16):
            raise SourceError(
                f"{port!r} is not a port. Give a number from 1 to 65535, as in osc:12345."
            )
        return cls(int(port), host or LOOPBACK)

    @property
    def status(self) -> SourceStatus:
        if self._now() - self._frame_at < SILENCE_S:
            return SourceStatus(SourceState.STREAMING)
        if self._complaint:
            advice = f"Packets on port {self.port} are dropped: {self._complaint}."
        else:
            advice = (
                f"Nothing arrives at {self.host}:{self.port}. Start the sender and come into view."
            )
        return SourceStatus(SourceState.WAITING, advice)

    def read(self, timeout_s: float) -> Frame | None:
        listener = self._socket or self._listen()
        deadline = time.perf_counter() + timeout_s
        has_listened = False
        while (frame := self._next_frame()) is None:
            remaining_s = deadline - time.perf_counter()
            if has_listened and remaining_s <= 0:
                self._ready.extend(self._feed.wait(self._now()))
                return self._next_frame()
            self._receive_clump(listener, remaining_s)
            has_listened = True
        return frame

    def close(self) -> None:
        if self._socket is not None:
            self._socket.close()
            self._socket = None

    def _now(self) -> float:
        return self._clock() - self._started_at

    def _listen(self) -> socket.socket:
        listener = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            # A system may refuse a larger buffer; its own will do.
            with suppress(OSError):
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
            listener.bind((self.host, self.port))
        except (OSError, TypeError) as error:
            listener.close()
            raise SourceError(
                f"Cannot listen on {self.host}:{self.port} ({error}). Close the program that "
                "uses that port or choose another, and give an address of this machine."
            ) from error
        self.port = listener.getsockname()[1]
        self._socket = listener
        return listener

    def _receive_clump(self, listener: socket.socket, timeout_s: float) -> None:
        """Wait for a packet, and take all that came with it, so that they share one arrival."""
        listener.settimeout(max(timeout_s, 0.0))
        with suppress(TimeoutError, BlockingIOError):
            for _ in range(_MAX_CLUMP_PACKETS):
                self._receive(listener.recv(_MAX_PACKET_BYTES))
                listener.settimeout(0.0)

    def _receive(self, packet: bytes) -> None:
        self._arrived_at = self._now()
        # A long packet costs as much to read as many short ones.
        if not self._packets.spend(self._arrived_at, 1 + len(packet) // 128):
            self._drop("they come too fast")
            return
        try:
            self._unread.extend(messages_in(packet))
        except BadPacket as error:
            self._drop(str(error))

    def _next_frame(self) -> Frame | None:
        """Work through the messages received, up to the end of a frame."""
        while self._unread and not self._ready:
            address, _ = message = self._unread.popleft()
            if not address.startswith(CONTROL_PREFIX):
                self._take_in(message)
                continue
            name = address.removeprefix(CONTROL_PREFIX)
            self._ready.extend(self._feed.control(name, self._arrived_at))
            if self._ready:
                # The last stroke's frames go first.
                self._unread.appendleft(message)
            elif self.on_control is not None:
                self.on_control(*message)
        return self._ready.popleft() if self._ready else None

    def _take_in(self, message: Message) -> None:
        try:
            frames = self._feed.push(message, self._arrived_at)
        except BadPacket as error:
            self._drop(str(error))
            return
        self._complaint = ""
        if frames and self._frames.spend(self._arrived_at):
            self._frame_at = self._arrived_at
            self._ready.extend(frames)
        elif frames:
            self._drop("they come too fast")

    def _drop(self, complaint: str) -> None:
        self.dropped += 1
        self._complaint = complaint
