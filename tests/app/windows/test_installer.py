"""The installer under Wine, from installing to uninstalling. The tests follow one another.

KINEGEST_INSTALLER=dist/Kinegest-*-setup.exe uv run pytest tests/app/windows/test_installer.py
"""

import json
import os
import re
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image, ImageGrab

from kinegest import Joint, read_take
from kinegest.profile import Profile, create_profile, export_profile
from kinegest.storage.places import DEMO_SESSION, STARTER_MODEL
from kinegest.synthetic import still_take
from manual import ROOT
from stand_ins.feed import Feed, azure_records, v1_records
from stand_ins.v2 import records_of
from windows.wine_prefix import MINGW, USER, new_wine, windows_path

INSTALLER = os.environ.get("KINEGEST_INSTALLER")
pytestmark = pytest.mark.skipif(not INSTALLER, reason="KINEGEST_INSTALLER names no installer")

PROGRAMS = rf"C:\users\{USER}\AppData\Local\Programs\Kinegest\bin"
OWN_PATH = ";".join(rf"%USERPROFILE%\tools\{number}" for number in range(99))
"""Longer than any text that NSIS can hold."""
USER_PATH = r"HKCU\Environment", "/v", "Path"
LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Kinegest"
PATIENCE_S = 300
FRAME_MS = 33

EVERY_PAGE = """
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImageReader
from PySide6.QtWidgets import QApplication, QMainWindow
from kinegest_app.cli import main
from kinegest_app.gui.display import start_qt
from kinegest_app.gui.main_window import PAGES

def has_seen_a_gesture(window):
    if demo := window.page("welcome").sensor.tiles.pop("demo", None):
        demo.click()
    return "Not bound" in window.page("live").stage.caption.text()

def look():
    for window in QApplication.topLevelWidgets():
        if isinstance(window, QMainWindow) and has_seen_a_gesture(window):
            timer.stop()
            for name in PAGES:
                window.show_page(name)
                window.grab()
            print(*(kind.toStdString() for kind in QImageReader.supportedImageFormats()))
            window.close()

start_qt()
timer = QTimer(interval=100, timeout=look)
timer.start()
main()
"""

EVERY_MODULE = """
import importlib, pkgutil, kinegest, kinegest_app
for package in kinegest, kinegest_app:
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        try:
            if "__main__" not in module.name:
                importlib.import_module(module.name)
        except ModuleNotFoundError as error:
            assert error.name in ("Xlib", "jeepney"), error  # Only Linux has these.
"""


class Installed:
    def __init__(self, wine):
        self.wine = wine
        self.folder = wine.home / "AppData/Local/Programs/Kinegest"
        self.data = wine.home / "AppData/Local/kinegest"
        self.menu = wine.home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"

    def install(self, *options, check=True):
        return self.wine.run(Path(INSTALLER).resolve(), "/S", *options, check=check)

    def kinegest(self, *words, **options):
        return self.wine.run(rf"{PROGRAMS}\kinegest.exe", *map(_word, words), **options)

    def python(self, *words, **options):
        return self.wine.run(rf"{PROGRAMS}\..\runtime\python.exe", *map(_word, words), **options)

    def registry(self, key, *options):
        return self.wine.run("reg", "query", key, *options, check=False)

    @property
    def path(self):
        printed = self.registry(*USER_PATH).stdout
        return printed.partition("REG_EXPAND_SZ")[2].strip()

    @contextmanager
    def opened(self, file):
        """Double-click a file, wait for the window, and close it afterwards."""
        command = ["wine", "start", "/wait", windows_path(file)]
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(command, env=self.wine.environment, **nowhere)
        search = ["xdotool", "search", "--onlyvisible", "--name", " Kinegest$"]

        def has_closed():
            # A request that comes as the window first appears can be lost.
            self.wine.run("taskkill", "/im", "kinegest-window.exe", check=False)
            return process.poll() is not None

        try:
            wait_until(lambda: subprocess.run(search, capture_output=True).stdout)
            yield
        finally:
            wait_until(has_closed)


def _word(word):
    return windows_path(word) if isinstance(word, Path) else word


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.5)


def files_in(folder):
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*") if file.is_file()}


def labels_in(printed):
    return [json.loads(line)["label"] for line in printed.splitlines()]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with new_wine(tmp_path_factory.mktemp("windows") / "wine") as wine:
        wine.run("reg", "add", *USER_PATH, "/t", "REG_EXPAND_SZ", "/d", OWN_PATH)
        installed = Installed(wine)
        installed.install()
        yield installed


@pytest.fixture(scope="module")
def stand_ins(app):
    """Where Microsoft's installers put the real libraries."""
    drive = app.wine.folder / "drive_c"
    azure = drive / "Program Files/Azure Kinect Body Tracking SDK/tools"
    subprocess.run([ROOT / "tests/stand_ins/build", azure, f"{MINGW}gcc"], check=True)
    for library in azure.glob("Kinect*.dll"):
        library.rename(drive / "windows/system32" / library.name)


@pytest.fixture
def compiling_nothing(app):
    """Machine code and bytecode would both be kept in the program's folder."""
    before = files_in(app.folder)
    yield
    assert [file for file, time in files_in(app.folder).items() if before.get(file) != time] == []


def test_the_first_start_recognises_and_shows_every_page(app, compiling_nothing):
    started = app.python("-c", EVERY_PAGE)
    assert {"svg", "png", "gif"} <= set(started.stdout.split())
    logs = [file.read_text("utf-8") for file in app.data.glob("logs/*")]
    assert "Traceback" not in "".join([started.stderr, *logs])


def test_nothing_is_compiled_on_another_processor_either(app, compiling_nothing):
    printed = app.python(ROOT / "app/windows/warm_up.py", NUMBA_CPU_NAME="nocona").stdout
    assert json.loads(printed.splitlines()[-1]) == {"compiled": [], "never_reached": []}


def test_the_command_spots_the_demo_as_on_linux(app, compiling_nothing, kinegest):
    words = "spot", STARTER_MODEL, DEMO_SESSION, "--json"
    # Another Python's settings must not reach it.
    printed = app.kinegest(*words, PYTHONHOME=r"C:\nowhere").stdout
    assert labels_in(printed) == labels_in(kinegest(*words).stdout) != []
    assert re.fullmatch(rf"{re.escape(OWN_PATH)};C:\\users\\[^;]*\\Kinegest\\bin", app.path)


@pytest.mark.parametrize("model", ["v1", "v2", "azure"])
def test_each_kinect_is_read(app, stand_ins, compiling_nothing, model, tmp_path):
    take = still_take(60, jitter=0)
    if model == "v2":
        records = records_of(take.frames())
        records["delay_ms"] = FRAME_MS
        records.tofile(tmp_path / "feed")
    else:
        feed = Feed(tmp_path / "feed")
        feed.send((v1_records if model == "v1" else azure_records)(take.frames()))
        feed["pace_ms"] = FRAME_MS
    words = "--source", f"kinect:{model}", "--seconds", 1, "--out", tmp_path / "seen.csv"
    app.kinegest(
        "record", *words, **{f"KINECT_{model.upper()}_FEED": windows_path(tmp_path / "feed")}
    )
    seen = read_take(tmp_path / "seen.csv").points[-1, Joint.WRIST_RIGHT]
    assert seen == pytest.approx(take.points[0, Joint.WRIST_RIGHT], abs=0.01)


def test_the_webcam_and_midi_are_there(app, compiling_nothing, tmp_path):
    pictures = [Image.new("L", (160, 120), shade) for shade in range(0, 250, 10)]
    pictures[0].save(tmp_path / "room.gif", save_all=True, append_images=pictures[1:], duration=40)
    program = (
        "import sys, kinegest, mido.backends.rtmidi\n"
        "source = kinegest.open_source('webcam:' + sys.argv[1])\n"
        "while source.read(1) is None: pass\n"
        "source.close()"
    )
    app.python("-c", program, tmp_path / "room.gif")


def test_nothing_that_is_imported_was_left_out(app, compiling_nothing):
    app.python("-c", EVERY_MODULE)


def test_every_library_is_shipped_or_a_part_of_windows(app):
    """Wine has a C++ runtime of its own, which a new Windows lacks."""
    binaries = [file for file in files_in(app.folder) if file.suffix in (".exe", ".dll", ".pyd")]
    script = f'{MINGW}objdump -p "$@" | grep -a "DLL Name"'
    tables = subprocess.check_output(["sh", "-c", script, "sh", *binaries], text=True)
    needed = set(re.findall(r"dll name: (\S+)", tables.lower()))
    system = {file.name for file in (app.wine.folder / "drive_c/windows/system32").iterdir()}
    system = {name for name in system if not re.search(r"1[0-4]0\D*(_\w+)?\.dll", name)}
    missing = needed - system - {file.name.lower() for file in binaries}
    assert "msvcp140.dll" in needed - system
    assert {name for name in missing if not name.startswith("api-ms-win-")} == set()


def test_every_package_has_its_licence(app):
    licensed = {
        re.sub(r"[-.]", "_", folder.name.split()[0].lower())
        for folder in (app.folder / "licences").glob("*/")
        if any(folder.iterdir())
    }
    packages = app.folder.glob("runtime/Lib/site-packages/*.dist-info")
    names = {folder.name.partition("-")[0].lower() for folder in packages}
    assert {"python", "vc14_runtime", "kinegest", "pyside6_essentials", *names} <= licensed


def test_the_start_menu_opens_the_window(app, compiling_nothing):
    with app.opened(app.menu / "Kinegest.lnk"):
        # A window that is not drawn has a colour or two.
        wait_until(lambda: ImageGrab.grab().getcolors(500) is None)
        assert app.install(check=False).returncode == 2, "it must not replace files in use"


def test_a_double_click_opens_an_exported_profile(app, compiling_nothing, tmp_path):
    export_profile(Profile(create_profile("My talk")), tmp_path / "Zoë's talk [1].kgp")
    # Windows joins the user's file types to the machine's, and Wine does not.
    for key in (".kgp", "Kinegest.Profile"):
        app.wine.run("reg", "copy", rf"HKCU\Software\Classes\{key}", rf"HKCR\{key}", "/s", "/f")
    with app.opened(tmp_path / "Zoë's talk [1].kgp"):
        pass
    opened = json.loads((app.data / "window.json").read_bytes())["profile"]
    assert Profile(app.data / "profiles" / opened.rpartition("\\")[2]).name == "My talk"


def test_a_folder_with_other_files_is_refused(app, tmp_path):
    (tmp_path / "runtime").mkdir()
    (tmp_path / "runtime/mine.txt").touch()
    assert app.install(f"/D={windows_path(tmp_path)}", check=False).returncode == 2
    assert list(files_in(tmp_path)) == [tmp_path / "runtime/mine.txt"]


def test_installing_again_drops_old_files_and_keeps_profiles(app):
    shipped, profiles, path = set(files_in(app.folder)), files_in(app.data), app.path
    (app.folder / "runtime/Lib/of_an_earlier_version.py").touch()
    app.install()
    assert set(files_in(app.folder)) ^ shipped == set()
    assert (files_in(app.data), app.path) == (profiles, path)


def test_uninstalling_leaves_only_what_is_the_users(app):
    app.kinegest("shortcut", "--folder", app.menu / "StartUp")
    assert len(list(app.menu.rglob("Kinegest.lnk"))) == 2
    profiles = files_in(app.data)
    assert any(file.name == "profile.json" for file in profiles)
    (app.folder / "notes.txt").touch()
    assert app.registry(LISTING).returncode == 0
    app.wine.run(app.folder / "Uninstall Kinegest.exe", "/S")
    # It goes on in a copy of itself, and removes the listing last.
    wait_until(lambda: app.registry(LISTING).returncode)
    assert list(app.folder.iterdir()) == [app.folder / "notes.txt"]
    assert list(app.menu.rglob("Kinegest.lnk")) == []
    assert app.registry(r"HKCU\Software\Classes\.kgp").returncode != 0
    assert (files_in(app.data), app.path) == (profiles, OWN_PATH)
