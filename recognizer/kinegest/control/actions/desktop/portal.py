"""Calls to the desktop portal, the D-Bus service through which Wayland lets a program act."""

import itertools
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from jeepney import (
    DBusAddress,
    DBusErrorResponse,
    HeaderFields,
    MatchRule,
    Message,
    Properties,
    message_bus,
    new_method_call,
)
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

BUS_NAME = "org.freedesktop.portal.Desktop"
PATH = "/org/freedesktop/portal/desktop"
APP_ID = "kinegest"
"""The name of our .desktop file, under which newer desktops remember what the user allowed."""
START_S = 30.0
"""The first call may have to start the portal."""
REPLY_S = 5.0
_MAX_UNREAD_SIGNALS = 100

Options = dict[str, tuple[str, Any]]
"""Each value is paired with its D-Bus type."""


class PortalFailed(Exception):
    """There is no bus, no portal or no such interface, or the session has been closed."""


class PortalRefused(Exception):
    """The desktop answered no, as it does when the user dismisses its dialog."""


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    # jeepney raises KeyError where no bus is named, and the next two for a strange address.
    except (DBusErrorResponse, OSError, KeyError, RuntimeError, ValueError) as error:
        raise PortalFailed(getattr(error, "name", type(error).__name__)) from error


class Portal:
    """A connection of its own. Closing it ends its session and takes down its dialog."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tokens = (f"kinegest{number}" for number in itertools.count())
        self._signals: deque[Message] = deque(maxlen=_MAX_UNREAD_SIGNALS)
        with _failures():
            self._bus = open_dbus_connection()
        self._bus.filter(MatchRule(type="signal", path_namespace=PATH), queue=self._signals)
        self._send(message_bus.AddMatch(MatchRule(type="signal", sender=BUS_NAME)))
        # Portals before 1.19 have no registry, and need none.
        with suppress(PortalFailed):
            registry = DBusAddress(PATH, BUS_NAME, "org.freedesktop.host.portal.Registry")
            self._send(new_method_call(registry, "Register", "sa{sv}", (APP_ID, {})), START_S)

    def version_of(self, interface: str) -> int:
        ((_, version),) = self._send(Properties(_address(interface)).get("version"))
        return version

    def create_session(self, interface: str) -> str:
        options = {"session_handle_token": ("s", next(self._tokens))}
        return self.request(interface, "CreateSession", "", options=options)["session_handle"]

    def call(self, interface: str, method: str, signature: str, *arguments: object) -> Any:
        return self._send(new_method_call(_address(interface), method, signature, arguments))

    def request(
        self, interface: str, method: str, signature: str, *arguments: object, options: Options
    ) -> dict[str, Any]:
        """Make a call whose results come as a signal, and wait as long as its dialog is open."""
        options = options | {"handle_token": ("s", next(self._tokens))}
        (handle,) = self.call(interface, method, f"{signature}a{{sv}}", *arguments, options)
        while True:
            signal = self.next_signal(None)
            if signal and signal.header.fields[HeaderFields.path] == handle:
                break
        outcome, results = signal.body
        if outcome:
            raise PortalRefused
        return {name: value for name, (_, value) in results.items()}

    def next_signal(self, timeout_s: float | None) -> Message | None:
        with _failures(), suppress(TimeoutError):
            return self._bus.recv_until_filtered(self._signals, timeout=timeout_s)
        return None

    def close(self) -> None:
        with self._lock:
            self._bus.close()

    def _send(self, message: Message, timeout_s: float = REPLY_S) -> Any:
        # The portal serves calls on several threads, so only waiting for each keeps their order.
        with self._lock, _failures():
            return unwrap_msg(self._bus.send_and_get_reply(message, timeout=timeout_s))


def _address(interface: str) -> DBusAddress:
    return DBusAddress(PATH, BUS_NAME, f"org.freedesktop.portal.{interface}")
