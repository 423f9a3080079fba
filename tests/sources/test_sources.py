"""What every source promises. The Kinect's stream is tested on Windows, against its stand-in."""

import math
import subprocess
import sys
import threading

import numpy as np
import pytest

from kinegest.errors import KinegestError
from kinegest.skeleton import Joint
from kinegest.sources import open_source
from kinegest.sources.base import SourceState
from kinegest.sources.capture import Capture
from kinegest.sources.osc import OscSource
from kinegest.sources.webcam.source import WebcamSource
from sources.webcam.scenes import camera_report
from storage.samples import (
    CLEAN_CSV,
    body_messages,
    bundle,
    message,
    read_frames,
    stand_in_worker,
    walk,
)

STREAMING = ["demo", "replay", "osc", "camera", "video"]


@pytest.fixture
def source(request, saved, send, tmp_path):
    """A source of the named kind, with at least three frames to give."""
    reports = [camera_report(index / 30) for index in range(3)]
    match request.param:
        case "replay":
            made = open_source(f"replay:{saved(CLEAN_CSV)}", speed=math.inf, loop=True)
        case "osc":
            made = OscSource(0)
            made.read(0)
            for frame in walk(3):
                parts = body_messages(frame.bodies[0])
                send(made, bundle(*(message(address, *values) for address, values in parts)))
        case "camera":
            made = WebcamSource(0, worker=stand_in_worker(tmp_path, reports))
        case "video":
            made = WebcamSource(saved("", "clip.mp4"), worker=stand_in_worker(tmp_path, reports))
        case spec:
            made = open_source(spec, speed=math.inf)
    yield made
    made.close()


@pytest.mark.parametrize("source", [*STREAMING, "kinect"], indirect=True)
def test_a_new_source_has_a_status_and_can_be_closed_twice_unread(source):
    assert isinstance(source.live, bool)
    assert source.status.state in set(SourceState) - {SourceState.ENDED}
    assert source.dropped == 0
    source.close()
    source.close()


@pytest.mark.parametrize("source", STREAMING, indirect=True)
def test_frames_come_in_time_order_in_metres_through_a_capture(source):
    threads_before = set(threading.enumerate())
    with Capture(source) as capture:
        frames = read_frames(capture, 3)
    assert frames[0].time <= frames[1].time <= frames[2].time
    for frame in frames:
        (body,) = frame.bodies
        assert 1 < body.points[Joint.HAND_RIGHT, 2] < 5
        assert not np.isinf(body.points).any()
    assert capture.dropped == 0
    assert set(threading.enumerate()) <= threads_before


@pytest.mark.parametrize("source", STREAMING, indirect=True)
def test_a_source_that_gives_frames_says_so(source):
    read_frames(source, 1)
    assert source.status.state is SourceState.STREAMING


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        *((spec, "is not a source") for spec in ("", "kinetic", "replay", "replay:", "demo:2")),
        *((f"osc:{port}", "is not a port") for port in ("x", "0", "70000", "-1", "²")),
        ("osc", "osc:PORT"),
        ("replay:~absent.csv", "cannot be read"),
    ],
)
def test_a_bad_name_is_refused(spec, cause):
    with pytest.raises(KinegestError, match=cause):
        open_source(spec)


def test_osc_listens_on_loopback_unless_told_otherwise():
    default, told = open_source("OSC:12345"), open_source("osc:localhost:6448")
    assert (default.host, default.port) == ("127.0.0.1", 12345)
    assert (told.host, told.port) == ("localhost", 6448)


def test_reading_and_replaying_need_no_heavy_import():
    code = "import sys, kinegest.sources as s; s.open_source('demo'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "kinegest.storage.formats" in loaded
    assert not {"scipy", "numba", "sklearn", "pythonosc", "mediapipe"}.intersection(loaded)
