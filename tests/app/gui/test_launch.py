"""The `kinegest` command with no subcommand, each time in a process of its own."""

import os
import subprocess
import sys
import textwrap

import pytest

from kinegest.profile import Profile, create_profile, export_profile
from kinegest.skeleton import Joint, Take
from kinegest.storage.archive import read_archive, write_archive
from kinegest.storage.formats import write_take
from kinegest.storage.places import STARTER_MODEL
from manual import blocks, read_page

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it concerns X displays")

WATCHED = """
import os, signal, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from kinegest_app import cli
from kinegest_app.gui.display import start_qt

def check():
    for window in QApplication.topLevelWidgets():
        if window.isVisible():
            look(window)

{look}
start_qt()
timer = QTimer(interval=50, timeout=check)
timer.start()
cli.{entry}()
"""


def launch(*arguments, look=None, entry="main", **environment):
    """Run the command. `look` defines a function that is given each open window now and then."""
    program = ["-m", "kinegest_app"]
    if look is not None:
        program = ["-c", WATCHED.format(look=textwrap.dedent(look), entry=entry)]
    return subprocess.run(
        [sys.executable, *program, *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=800,
    )


def assert_one_line(result, words):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert words in line


@linux_only
def test_no_display():
    assert_one_line(launch(DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM=""), "no display")


@linux_only
def test_a_display_that_qt_cannot_open():
    assert_one_line(launch(QT_QPA_PLATFORM="no-such-plugin"), "display cannot be opened")


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [
        ("--source", "replay:{}/missing.csv", "missing.csv"),
        ("--source", "replay:{}/empty.csv", "empty.csv"),
        ("--source", "telepathy", "not a source"),
        ("--model", "{}/empty.csv", "empty.csv"),
        ("--profile", "{}", "holds other files"),
        ("--import", "{}/empty.csv", "empty.csv"),
    ],
)
def test_bad_input(tmp_path, option, value, words):
    (tmp_path / "empty.csv").touch()
    assert_one_line(launch(option, value.format(tmp_path)), words)


def test_a_newer_model(tmp_path):
    write_archive(tmp_path / "m", read_archive(STARTER_MODEL) | {"model.json": b'{"version": 99}'})
    assert_one_line(launch("--model", tmp_path / "m"), "newer")


def test_a_recording_that_lacks_the_joints_of_every_gesture(script, tmp_path):
    path = tmp_path / "head.csv"
    write_take(path, Take.of_joints([Joint.HEAD], script.take().points[:, [Joint.HEAD]]))
    assert_one_line(launch("--model", STARTER_MODEL, "--source", f"replay:{path}"), "joints")


@linux_only
def test_a_sensor_that_can_never_work_here():
    assert_one_line(launch("--source", "kinect"), "Windows")


@linux_only
@pytest.mark.parametrize(("gl", "canvas"), [("", "Canvas3D"), ("none", "Canvas2D")])
def test_plain_kinegest_welcomes_plays_the_demo_and_ends_cleanly_on_a_signal(gl, canvas):
    look = """
        def look(window):
            live = window.page("live")
            if demo := window.page("welcome").sensor.tiles.pop("demo", None):
                demo.click()
            if "Not bound" in live.stage.caption.text() and live.stage.view.scene.trails:
                print(window.windowTitle(), type(live.stage.view.canvas).__name__)
                os.kill(os.getpid(), signal.SIGTERM)
    """
    result = launch(look=look, QT_XCB_GL_INTEGRATION=gl)
    assert result.returncode == 0
    assert result.stdout.splitlines()[0] == f"Demo – Kinegest {canvas}"
    assert "Traceback" not in result.stderr


def test_an_unexpected_error_is_logged_and_shown_and_the_profile_is_safe(profile, user_folder):
    profile.close()
    look = """
        def look(window):
            if not window.banners.shown:
                raise RuntimeError("a slip of ours")
            print(window.banners.shown[0].notice.text)
            window.close()
    """
    result = launch(look=look)
    assert result.returncode == 0
    assert "a slip of ours" in result.stdout
    assert "Traceback" in (user_folder / "logs" / "window.log").read_text(encoding="utf-8")
    assert len(Profile(profile.folder).gestures) == 2


def test_a_profile_is_opened_by_its_name(checkout):
    create_profile("My talk")
    look = """
        def look(window):
            if window.workspace.profile is not None:
                print(window.workspace.profile.name)
                window.close()
    """
    assert launch("--profile", "my talk", look=look).stdout.strip() == "My talk"


def test_an_exported_profile_opens_as_a_new_one(tmp_path):
    export_profile(Profile(create_profile("My talk")), tmp_path / "talk.kgp")
    look = """
        def look(window):
            print(window.workspace.profile.name)
            window.close()
    """
    assert launch("--import", tmp_path / "talk.kgp", look=look).stdout.strip() == "My talk (2)"


def test_qt_objects_in_a_cycle_are_freed_on_the_gui_thread_however_busy_another_is():
    look = """
        import threading, weakref
        from PySide6.QtCore import QObject
        kept, freed_on = [], []

        def allocate():
            kept.extend([] for _ in range(20_000))

        def look(window):
            if not kept:
                cycle = QObject()
                cycle.itself = cycle
                weakref.finalize(cycle, lambda: freed_on.append(threading.current_thread().name))
                del cycle
                worker = threading.Thread(target=allocate, name="worker")
                worker.start()
                worker.join()
            elif freed_on:
                print(*freed_on)
                window.close()
    """
    assert launch(look=look).stdout.split() == ["MainThread"]


def test_a_remembered_source_that_is_gone_leaves_the_window_open(user_folder):
    (user_folder / "window.json").write_text(
        '{"source": "replay:gone.csv", "welcomed": true}', "utf-8"
    )
    look = """
        def look(window):
            if window.banners.shown:
                print(window.page("live").stage.headline.text(), end=" ")
                print(window.banners.shown[0].notice.text)
                window.close()
    """
    result = launch(look=look)
    assert result.returncode == 0
    assert result.stdout.startswith("No source gone.csv")


def test_with_no_console_an_error_is_shown_in_a_dialog():
    look = """
        sys.stderr = None
        def look(window):
            if isinstance(window, QMessageBox):
                print(window.text())
                window.accept()
    """
    result = launch("--source", "replay:gone.csv", look=look, entry="main_without_console")
    assert result.returncode == 1
    assert result.stdout.startswith("gone.csv")


@pytest.mark.parametrize("example", blocks(read_page("docs/window.md"), "console")[0].splitlines())
def test_the_examples_in_the_manual_open_a_window(example, checkout):
    look = """
        def look(window):
            workspace = window.workspace
            if workspace.model and (workspace.view.n_frames or not window.top_bar.isVisible()):
                print("swipe_left" in workspace.model.labels, len(window.banners.shown))
                window.close()
    """
    result = launch(*example.split()[1:], look=look)
    assert (result.returncode, result.stdout.split()) == (0, ["True", "0"])


@linux_only
def test_bound_keys_do_not_work_the_window_even_if_held_from_before(xvfb):
    if xvfb is None:
        pytest.skip("keys are sent only to pytest's own X server")
    look = """
        from threading import Event
        from time import monotonic, sleep
        from Xlib import X
        from Xlib.display import Display
        from kinegest.control.actions.keyboard import Keyboard, keyboard
        from kinegest.control.actions.keys import Keys
        from kinegest.control.bindings.binding import Binding, Rules

        def until(condition, at_most_s=30):
            end = monotonic() + at_most_s
            while not condition() and monotonic() < end:
                QApplication.processEvents()
                sleep(0.01)

        def look(window):
            timer.stop()
            sys.excepthook = lambda *fault: (sys.__excepthook__(*fault), os._exit(1))
            display, workspace = Display(), window.workspace
            window.show_page("library")
            page = window.page("library")
            page.takes.takes.setFocus()
            until(lambda: window.windowHandle().isExposed())
            display.change_keyboard_control(auto_repeat_mode=X.AutoRepeatModeOn)
            other = display.screen().root.create_window(0, 0, 9, 9, 0, 0)
            other.map()
            other.set_input_focus(X.RevertToParent, X.CurrentTime)
            display.sync()
            until(lambda: not window.isActiveWindow())
            # As if `kinegest run` held Delete, while this process held F7.
            elsewhere = Keyboard()
            keyboard.press(("f7",), Event())
            elsewhere.press(("delete",), Event())
            display.set_input_focus(window.winId(), X.RevertToParent, X.CurrentTime)
            display.sync()
            until(lambda: window.isActiveWindow() and keyboard.wait_until_released(0))
            print(window.isActiveWindow(), keyboard.wait_until_released(0), end=" ")
            until(lambda: False, 1.2)  # X11 repeats a key after 660 ms.
            elsewhere.close()
            page.takes.delete_take.setFocus()
            workspace.test(Binding(Rules("push"), Keys("space")))
            until(lambda: workspace.control.recent and not workspace.reports)
            print(workspace.profile.undo_description, window.banners.shown[-1].notice.text)
            window.close()
    """
    result = launch("--profile", create_profile("talk", starter=True), look=look)
    assert result.stdout.startswith("True True None “push” fired, but no key was sent"), (
        result.stderr
    )
