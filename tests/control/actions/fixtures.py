"""Fixtures for every folder that tests actions."""

import sys
from contextlib import closing

import pytest

from control.actions.receivers import OscReceiver, OtherApplication, WebReceiver
from kinegest.control.actions import mouse
from kinegest.control.actions.keyboard import keyboard

__all__ = ["osc", "other_application", "virtual_display", "web"]


@pytest.fixture
def osc():
    with closing(OscReceiver()) as receiver:
        yield receiver


@pytest.fixture
def web():
    with closing(WebReceiver()) as receiver:
        yield receiver


@pytest.fixture(scope="session")
def virtual_display(request):
    """Keys are sent only to pytest's own X server, never to the desktop of whoever runs it."""
    if sys.platform != "linux" or request.getfixturevalue("xvfb") is None:
        pytest.skip("keys are tested against an X11 application under Xvfb")
    from Xlib.display import Display

    # An X server resets, and refuses connections meanwhile, when its last client leaves.
    with closing(Display()):
        yield
        keyboard.close()
        mouse.shared_mouse.cache_clear()


@pytest.fixture
def other_application(virtual_display):
    with closing(OtherApplication()) as application:
        yield application
