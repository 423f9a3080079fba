"""A GNOME desktop with no screen: the real Mutter, PipeWire, portal and GNOME's back end for it.

It has a bus and a runtime folder of its own, and never touches the desktop of whoever runs it.
The one stand-in is for the user, who answers the portal's dialog through a virtual keyboard.
"""

import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from jeepney import DBusAddress, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from control.actions.receivers import PATIENCE_S, Inbox

PORTAL, BACK_END = "/usr/libexec/xdg-desktop-portal", "/usr/libexec/xdg-desktop-portal-gnome"
PROGRAMS = ("dbus-daemon", "mutter", "Xwayland", "pipewire", "wev", PORTAL, BACK_END)
MUTTER = "org.gnome.Mutter.RemoteDesktop"
SHIFT, ALT, TAB, ESCAPE, PAUSE, SPACE = 0xFFE1, 0xFFE9, 0xFF09, 0xFF1B, 0xFF13, 0x20
USERS_KEYS = ("Alt_L", "s", "Escape")
"""They can spill over from the dialog, so the client leaves them out."""
PRESS_AGAIN_S = 0.4
# With no folder of services, the bus starts nothing by itself.
BUS_SETTINGS = """<busconfig><type>session</type><listen>{address}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/>
<allow own="*"/></policy></busconfig>"""


def missing(*programs):
    return [program for program in programs if not shutil.which(program)]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return result


class PrivateBus(ExitStack):
    """A session bus, and programs on it. `variables` leads another process there."""

    def __init__(self):
        super().__init__()
        # Not in pytest's folder, whose path is too long for a socket.
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="bus")))
        self.address = f"unix:path={self.folder}/bus"
        self.variables = {
            "DBUS_SESSION_BUS_ADDRESS": self.address,
            "DBUS_SYSTEM_BUS_ADDRESS": self.address,
            "XDG_RUNTIME_DIR": str(self.folder),
            "WAYLAND_DISPLAY": "wayland-test",
            "DISPLAY": "",
        }
        (settings := self.folder / "bus.conf").write_text(BUS_SETTINGS.format(address=self.address))
        daemon = self.start(
            "dbus-daemon", f"--config-file={settings}", "--print-address", stdout=subprocess.PIPE
        )
        daemon.stdout.readline()
        self.bus = self.enter_context(closing(open_dbus_connection(self.address)))

    def start(self, *command, stdout=None, **variables):
        log = self.enter_context((self.folder / f"{Path(command[0]).name}.log").open("a"))
        plain = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8"}
        process = subprocess.Popen(
            command,
            env=plain | self.variables | variables,
            stdout=stdout or log,
            stderr=log,
            encoding="utf-8",
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def send(self, message):
        return unwrap_msg(self.bus.send_and_get_reply(message, timeout=PATIENCE_S))

    def wait_for(self, name):
        wait_until(lambda: self.send(message_bus.NameHasOwner(name))[0])


class Gnome(PrivateBus):
    """It has two screens. `client` fills the right one, which is the one that the user shares."""

    SHARED_SCREEN = 800, 0, 640, 480

    def boot(self):
        self.variables |= {
            "XDG_CURRENT_DESKTOP": "GNOME",
            "GSETTINGS_BACKEND": "memory",
            "GSK_RENDERER": "cairo",
            "GTK_A11Y": "none",
        }
        self.start("pipewire")
        wait_until((self.folder / "pipewire-0").exists)
        monitors = [f"--virtual-monitor={size}" for size in ("800x600", "640x480")]
        name = f"--wayland-display={self.variables['WAYLAND_DISPLAY']}"
        self.start("mutter", "--headless", "--wayland", "--sm-disable", name, *monitors)
        self.wait_for(MUTTER)
        log = self.folder / "mutter.log"
        display = wait_until(lambda: re.search(r"public X11 display (:\d+)", log.read_text()))[1]
        (authority,) = self.folder.glob(".mutter-Xwaylandauth*")
        self._plug_in_the_users_devices()
        self.start(BACK_END)
        self.wait_for("org.freedesktop.impl.portal.desktop.gnome")
        self.start(PORTAL)
        self.wait_for("org.freedesktop.portal.Desktop")
        self.variables |= {"DISPLAY": display, "XAUTHORITY": str(authority)}
        self.client = NativeClient(self)

    def user_answers(self, answer):
        """Wait for the portal's dialog, and then "refuse", "allow" or "allow with a screen"."""
        wait_until(lambda: not self.client.has_keyboard)
        before_sharing = {"allow": [SPACE], "allow with a screen": [TAB, SPACE, TAB, SPACE]}
        for keysym in before_sharing.get(answer, [ESCAPE]):
            self.user_presses(keysym)
        # Share can be pressed only once the switch has finished sliding.
        while answer in before_sharing and not self.client.has_keyboard:
            self.user_presses(ALT, ord("s"))
            time.sleep(PRESS_AGAIN_S)
        wait_until(lambda: self.client.has_keyboard)

    def _user_does(self, event, signature, *arguments):
        self.send(new_method_call(self._devices, f"Notify{event}", signature, arguments))

    def user_presses(self, *keysyms):
        for down in True, False:
            for keysym in keysyms:
                self._user_does("KeyboardKeysym", "ub", keysym, down)

    def _plug_in_the_users_devices(self):
        mutter = DBusAddress("/org/gnome/Mutter/RemoteDesktop", MUTTER, MUTTER)
        (path,) = self.send(new_method_call(mutter, "CreateSession"))
        self._devices = DBusAddress(path, MUTTER, f"{MUTTER}.Session")
        self.send(new_method_call(self._devices, "Start"))
        self.user_presses(SHIFT)
        self._user_does("PointerMotionRelative", "dd", 1000.0, 100.0)


class NativeClient(Inbox):
    """`wev`, which prints what Wayland gives it. Its lines read "down Right" or "at 30 40"."""

    def __init__(self, gnome):
        super().__init__()
        self._gnome = gnome
        self.has_keyboard = False
        process = gnome.start("stdbuf", "-oL", "wev", stdout=subprocess.PIPE)
        threading.Thread(target=self._read, args=[process.stdout], daemon=True).start()
        wait_until(lambda: self.has_keyboard)

    def everything(self):
        """The keys and clicks that have been sent by now: the user presses Pause behind it."""
        self._gnome.user_presses(PAUSE)
        events = self.until(lambda line: line == "down Pause")
        self.until(lambda line: line == "up Pause")
        return [line for line in events if not line.startswith("at")]

    def _read(self, lines):
        state = None
        with suppress(ValueError):  # The pipe is closed at the end.
            for line in lines:
                if found := re.search(r"wl_keyboard\] (enter|leave)", line):
                    self.has_keyboard, state = found[1] == "enter", None
                elif found := re.search(r"\] key: .*state: (\d)", line):
                    state = "down" if int(found[1]) else "up"
                elif state and (found := re.search(r"sym: (\S+)", line)):
                    if found[1] not in USERS_KEYS:
                        self.put(f"{state} {found[1]}")
                elif found := re.search(r"button: \d+ \((\w+)\), state: (\d)", line):
                    self.put(f"{'press' if int(found[2]) else 'release'} {found[1]}")
                elif found := re.search(r"axis: \d \((\w+)\), value: (-?)", line):
                    self.put(f"scroll {found[1]} {found[2] or '+'}")
                elif found := re.search(r"wl_pointer\] .*x, y: (\d+)\S*, (\d+)", line):
                    self.put(f"at {found[1]} {found[2]}")
