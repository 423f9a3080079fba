import gc
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from kinegest_app.cli import main
from manual import ROOT

# The workers fill the cores already, and idle threads of the maths libraries spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# No test may reach the Wayland desktop of whoever runs it.
for name in ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
    os.environ.pop(name, None)
# Nor a Kinect v1 of theirs.
os.environ["KINEGEST_LIBFREENECT"] = str(ROOT / "no libfreenect")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers(config):
    """A worker takes whole files, so a single file runs in this process."""
    files = {Path(argument.partition("::")[0]) for argument in config.args}
    return 0 if len(files) == 1 and files.pop().is_file() else None


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    """Compile once, while the workers collect, and not in each worker and subprocess."""
    if session.config.pluginmanager.has_plugin("dsession"):
        # A fault here is for the tests to report.
        with suppress(Exception):
            from kinegest import STARTER_MODEL, load_model
            from kinegest.synthetic import Script, gesture_take

            model = load_model(STARTER_MODEL)
            model.spot(Script().stand(1).gesture("push").stand(1).take())
            model.classify(gesture_take("push"))


def pytest_collection_finish():
    """Spare each collection of garbage a walk through every imported module."""
    gc.freeze()


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """Keep every test out of the real user's profiles and settings."""
    # `mktemp` lists every earlier folder to find its number.
    folder = Path(tempfile.mkdtemp(prefix="home", dir=tmp_path_factory.getbasetemp()))
    monkeypatch.setenv("KINEGEST_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def qapp(qapp):
    """pytest-qt's application, which collects garbage as ours does."""
    from kinegest_app.gui.garbage import collect_on_gui_thread

    collect_on_gui_thread()
    return qapp


@pytest.fixture(autouse=True)
def collected_garbage():
    """The collector's timer needs an event loop, which most tests do not run."""
    yield
    if garbage := sys.modules.get("kinegest_app.gui.garbage"):
        garbage.collect_on_gui_thread().check()


@pytest.fixture(scope="session")
def real_data():
    """The folder of public Kinect recordings, which their licences keep out of this project."""
    folder = os.environ.get("KINEGEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("KINEGEST_DATA does not name the folder of real recordings")
    return Path(folder).resolve()


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Work in a copy of the files that the manual's examples use."""
    for folder in ("models", "recordings"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def kinegest():
    """Run the command line in this process. A traceback fails the test."""

    def run(*arguments, **options):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(main, words, catch_exceptions=False, **options)

    return run


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes as a file, and return its path."""

    def save(content, name="take.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
