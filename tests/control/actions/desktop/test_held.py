"""What a killed process left down is freed on its own desktop, however that is spelled."""

import os
import platform
import subprocess
import sys

import pytest

from kinegest.control.actions.desktop import held
from kinegest.control.actions.leftovers import release_leftovers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only X11 has displays")

HOLD_AND_DIE = """
import os, threading
from kinegest.control.actions.keyboard import keyboard
keyboard.press(("w",), threading.Event())
os.kill(os.getpid(), 9)
"""


def test_a_key_is_freed_though_the_killed_process_named_a_screen(other_application):
    spelled = os.environ | {"DISPLAY": f"{os.environ['DISPLAY']}.0"}
    subprocess.run([sys.executable, "-c", HOLD_AND_DIE], env=spelled, check=False)
    assert other_application.any_key_down()
    release_leftovers()
    assert not other_application.any_key_down()


@pytest.mark.parametrize(
    "spelling",
    [
        *(":7.0", ":7.1", ":07", "unix:7", "unix/:7.0", "/tmp/.X11-unix/X7", "localhost:7.0"),
        *("tcp/127.0.0.1:7", "[::1]:7", f"{platform.node().upper()}:7"),
    ],
)
def test_spellings_of_one_display(spelling):
    assert held.server_of(spelling) == held.server_of(":7")


@pytest.mark.parametrize("other", [":70", ":0.7", "elsewhere:7", ""])
def test_other_displays(other):
    assert held.server_of(other) != held.server_of(":7")


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_display_means_nothing_on_other_systems(system, monkeypatch):
    monkeypatch.setattr(sys, "platform", system)
    assert held.server_of("localhost:0.0") == held.server_of("")
