"""The stand-ins for the Kinect v1 and the Azure Kinect, on Linux and on Windows."""

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from kinegest.sources import open_source
from kinegest.sources.kinect import azure, freenect, v1
from kinegest.sources.kinect import source as kinect_source
from stand_ins.feed import Feed, azure_records, v1_records

PATIENCE_S = 120


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    """The folder of the built libraries."""
    if built := os.environ.get("KINECT_STAND_INS"):
        return Path(built)
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("needs a C compiler on Linux, or tests/wine/run")
    folder = tmp_path_factory.mktemp("stand-ins")
    subprocess.run([Path(__file__).with_name("build"), folder], check=True)
    return folder


class Plugged(Feed):
    """A sensor's feed, and the source that reads it."""

    def __init__(self, path, spec, records_of, stack):
        super().__init__(path)
        self.spec, self.records_of, self._stack = spec, records_of, stack

    def open(self, spec=None):
        return self._stack.enter_context(closing(open_source(spec or self.spec)))

    def play(self, records, spec=None):
        self.send(records)
        with closing(self.open(spec)) as source:
            return read_frames(source, len(records))


def _plugged(tmp_path, monkeypatch, variable, spec, records_of):
    """A test that leaks or misuses anything of the library's fails."""
    with ExitStack() as stack:
        feed = Plugged(tmp_path / variable, spec, records_of, stack)
        monkeypatch.setenv(variable, str(feed.path))
        yield feed
    assert (feed["held"], feed["misuses"]) == (0, 0)


@pytest.fixture(name="v1")
def v1_feed(stand_ins, tmp_path, monkeypatch):
    if sys.platform == "win32":
        os.add_dll_directory(str(stand_ins))
    else:
        monkeypatch.setattr(v1, "load_library", lambda: ctypes.CDLL(stand_ins / "libKinect10.so"))
        monkeypatch.setattr(kinect_source, "V1_HERE", v1.KinectV1)
    monkeypatch.setattr(v1.KinectV1, "retry_s", 0.01)
    yield from _plugged(tmp_path, monkeypatch, "KINECT_V1_FEED", "kinect:v1", v1_records)


@pytest.fixture(name="azure")
def azure_feed(stand_ins, tmp_path, monkeypatch):
    monkeypatch.setattr(azure.AzureKinect, "retry_s", 0.2)
    monkeypatch.setattr(azure, "CLOSING_S", PATIENCE_S)
    spec = f"kinect:azure:{stand_ins}"
    yield from _plugged(tmp_path, monkeypatch, "KINECT_AZURE_FEED", spec, azure_records)


@pytest.fixture(name="freenect")
def freenect_feed(stand_ins, tmp_path, monkeypatch):
    library = stand_ins / "libfreenect.so.0.5"
    if not (library.exists() and importlib.util.find_spec("mediapipe")):
        pytest.skip("needs libfreenect's header, from libfreenect-dev, and the body tracker")
    monkeypatch.setenv("KINEGEST_LIBFREENECT", str(library))
    monkeypatch.setattr(freenect.FreenectV1, "retry_s", 0.2)
    monkeypatch.setattr(freenect, "CLOSING_S", PATIENCE_S)
    yield from _plugged(tmp_path, monkeypatch, "KINECT_FREENECT_FEED", "kinect:v1", None)


@pytest.fixture(params=["v1", "azure"])
def kinect(request):
    return request.getfixturevalue(request.param)


def read_until(source, is_done):
    """The frames that came until `is_done(frames)`."""
    frames, deadline = [], time.monotonic() + PATIENCE_S
    while not is_done(frames):
        assert time.monotonic() < deadline, source.status
        if frame := source.read(0.02):
            frames.append(frame)
    return frames


def read_frames(source, count):
    return read_until(source, lambda frames: len(frames) == count)


def await_state(source, state):
    read_until(source, lambda _: source.status.state is state)
    return source.status
