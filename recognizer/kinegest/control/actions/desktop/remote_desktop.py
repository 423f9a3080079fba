"""The user's consent to keys and clicks on Wayland: a session of the RemoteDesktop portal.

The portal places the pointer only on a screen that is shared with the program. So the hand mouse
has a session that asks for the screens too. Their pictures are never opened.
"""

import logging
import math
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop.portal import Options, Portal, PortalFailed, PortalRefused
from kinegest.errors import FileError
from kinegest.storage.files import write_atomically
from kinegest.storage.places import user_folder

RESTORE_S = 1.5
"""How long an action waits for a kept consent. Longer lets a stale key follow a real dialog."""
ANSWER_S = 60.0
"""How long start-up waits for the dialog. A later answer still counts."""
RETRY_S = 5.0
"""How long a fault that is not the user's refusal stands before the portal is tried again."""

_INTERFACE = "RemoteDesktop"
_KEYBOARD_AND_POINTER = 0b11
_WHOLE_MONITORS = 1
_UNTIL_REVOKED = 2

ASKING = "The desktop is asking whether Kinegest may send keys and clicks. Allow it in that dialog."
REFUSED = (
    "Kinegest was not allowed to send keys and clicks. Start it again, and in the desktop's "
    "dialog switch on remote interaction and share."
)
NO_PORTAL = (
    "This Wayland desktop offers no RemoteDesktop portal, so it takes no keys or clicks. On GNOME "
    "or KDE, install xdg-desktop-portal-gnome or xdg-desktop-portal-kde and log in again. "
    "Elsewhere, log in to an X11 session, or bind a program such as wtype."
)
NO_SCREEN = (
    "On Wayland the pointer moves only over screens that are shared. Start Kinegest again, and "
    "choose them in the desktop's dialog, which needs PipeWire. Kinegest never looks at them."
)
LOCKED = "The desktop takes no keys or clicks now. Unlock the screen."
ENDED = "The desktop has stopped taking Kinegest's keys and clicks. It will ask you again."

log = logging.getLogger(__name__)


class Grant(NamedTuple):
    """A started session. Each stream is a shared screen's number and its properties."""

    portal: Portal
    handle: str
    streams: list[tuple[int, dict[str, Any]]]


class RemoteSession:
    """For any thread. It asks on a thread of its own, so that no caller waits for the user."""

    def __init__(self, *, with_screens: bool) -> None:
        self._with_screens = with_screens
        self._changed = threading.Condition()
        self._grant: Grant | None = None
        self._asked_at: float | None = None
        """When the question that is still open was put."""
        self._has_told_of_question = False
        self._problem = ""
        self._retry_at = -math.inf

    @property
    def is_granted_or_asking(self) -> bool:
        return self._grant is not None or self._asked_at is not None

    def require(self) -> Grant:
        """Ask, unless that has been done. Raise `ActionError` until the user has agreed."""
        with self._changed:
            if not self.is_granted_or_asking and time.monotonic() >= self._retry_at:
                self._asked_at, self._problem = time.monotonic(), ASKING
                threading.Thread(target=self._ask, name="kinegest-portal", daemon=True).start()
            self._wait(RESTORE_S)
            if self._grant is None:
                self._has_told_of_question = self._problem == ASKING
                raise ActionError(self._problem)
            return self._grant

    def wait_for_answer(self) -> bool:
        """True if `require` has said that the desktop is asking, and the answer has now come."""
        with self._changed:
            if not self._has_told_of_question:
                return False
            log.info("%s", ASKING)
            self._has_told_of_question = False
            self._wait(ANSWER_S)
            return self._asked_at is None

    def notify(self, event: str, signature: str, *arguments: object) -> None:
        grant = self.require()
        try:
            grant.portal.call(
                _INTERFACE, f"Notify{event}", f"oa{{sv}}{signature}", grant.handle, {}, *arguments
            )
        except PortalFailed as error:
            self._end(grant)
            raise ActionError(ENDED) from error

    def close(self) -> None:
        with self._changed:
            grant, self._grant, self._retry_at = self._grant, None, -math.inf
        if grant is not None:
            grant.portal.close()

    def _wait(self, since_asking_s: float) -> None:
        if self._asked_at is not None:
            left_s = self._asked_at + since_asking_s - time.monotonic()
            self._changed.wait_for(lambda: self._asked_at is None, left_s)

    def _end(self, grant: Grant) -> None:
        """The user may have stopped it on purpose, so the kept consent must not bring it back."""
        with self._changed:
            if self._grant is grant:
                self._take_token()
                self.close()

    def _ask(self) -> None:
        portal, grant, problem = None, None, NO_PORTAL
        try:
            portal = Portal()
            grant = self._start(portal)
        except PortalRefused:
            problem = REFUSED
        except PortalFailed as error:
            log.info("The portal failed: %s", error)
        except ActionError as error:
            problem = str(error)
        finally:
            if portal is not None and grant is None:
                portal.close()
            with self._changed:
                self._grant, self._problem, self._asked_at = grant, problem, None
                # A refusal is final, so that gestures do not keep bringing up the dialog.
                is_final = problem in (REFUSED, NO_SCREEN)
                self._retry_at = math.inf if is_final else time.monotonic() + RETRY_S
                self._changed.notify_all()

    def _start(self, portal: Portal) -> Grant:
        try:
            handle = portal.create_session(_INTERFACE)
        except PortalRefused as error:
            raise ActionError(LOCKED) from error
        # A portal before 1.18 ignores the options about keeping the consent.
        devices: Options = {
            "types": ("u", _KEYBOARD_AND_POINTER),
            "persist_mode": ("u", _UNTIL_REVOKED),
        }
        if token := self._take_token():
            devices["restore_token"] = "s", token
        portal.request(_INTERFACE, "SelectDevices", "o", handle, options=devices)
        if self._with_screens:
            screens: Options = {"types": ("u", _WHOLE_MONITORS), "multiple": ("b", True)}
            try:
                portal.request("ScreenCast", "SelectSources", "o", handle, options=screens)
            except PortalFailed as error:
                raise ActionError(NO_SCREEN) from error
        results = portal.request(_INTERFACE, "Start", "os", handle, "", options={})
        if results.get("devices", 0) & _KEYBOARD_AND_POINTER != _KEYBOARD_AND_POINTER:
            raise PortalRefused
        if self._with_screens and not results.get("streams"):
            raise ActionError(NO_SCREEN)
        if "restore_token" in results:
            self._keep_token(results["restore_token"])
        return Grant(portal, handle, results.get("streams", []))

    @property
    def _token_path(self) -> Path:
        return user_folder() / "consent" / ("pointer" if self._with_screens else "keys")

    def _take_token(self) -> str:
        """A token works only once, and the portal gives a new one each time."""
        with suppress(OSError):
            token = self._token_path.read_text("ascii", errors="ignore").strip()
            self._token_path.unlink()
            return token
        return ""

    def _keep_token(self, token: str) -> None:
        """Whoever reads it can send keys unasked, so its folder is the user's alone."""
        with suppress(OSError, FileError):
            self._token_path.parent.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(self._token_path, token.encode())


keys_session = RemoteSession(with_screens=False)
pointer_session = RemoteSession(with_screens=True)


def input_session() -> RemoteSession:
    """The session for keys and clicks. They share the pointer's, to spare the user a dialog."""
    can_share = pointer_session.is_granted_or_asking and not keys_session.is_granted_or_asking
    return pointer_session if can_share else keys_session


def wait_for_answers() -> bool:
    answered = [session.wait_for_answer() for session in (pointer_session, keys_session)]
    return any(answered)
