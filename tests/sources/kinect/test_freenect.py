"""The Kinect v1 on Linux: a stand-in for libfreenect, and the real body tracker."""

import ctypes
import ctypes.util
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from matplotlib.cbook import get_sample_data
from PIL import Image

from kinegest.skeleton import Joint
from kinegest.sources import open_source
from kinegest.sources.base import SourceState
from kinegest.sources.camera_view import camera_view
from kinegest.sources.kinect import libfreenect, statuses, survey
from kinegest.sources.kinect.freenect import CURES, as_on_windows
from kinegest.synthetic import still_take
from stand_ins.feed import v1_records
from stand_ins.fixtures import await_state, read_frames, read_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has its own runtime")
DENIED, DENIED_IN_THE_LOG, BUSY, SILENT_WHEN_UNPLUGGED = range(1, 5)
DISTANCE_M = 3.1


@pytest.fixture
def sensor(freenect):
    """It sees a portrait on the picture's left, as small as a person across a room."""
    picture = Image.new("RGB", (640, 480), "grey")
    with get_sample_data("grace_hopper.jpg") as file:
        picture.paste(Image.open(file).resize((160, 188)), (130, 40))
    freenect.send(np.asarray(picture))
    freenect.send(np.full((480, 640), DISTANCE_M * 1000, np.uint16))
    return freenect


def next_frame(sensor, source):
    sensor["backlog"] = sensor["turn"] + 1
    return read_frames(source, 1)[0]


def test_a_person_is_measured_across_the_clocks_wrap_and_after_unplugging(sensor):
    sensor["plugged"] = False
    source = sensor.open("kinect")
    assert "No Kinect v1" in await_state(source, SourceState.NO_SENSOR).advice
    sensor["plugged"] = True
    frames = [next_frame(sensor, source) for _ in range(10)]
    assert [frame.time for frame in frames] == pytest.approx(np.arange(10) / 30, abs=1e-6)
    left, right = frames[-1].bodies[0].points[[Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT]]
    assert (left[2], right[2]) == pytest.approx((DISTANCE_M, DISTANCE_M), abs=0.1)
    # The portrait's shoulders are about 107 pixels left of the middle, and 73 above it.
    assert (left + right)[:2] / 2 == pytest.approx(np.array([107, 73]) / 525 * 3.1, abs=0.08)
    assert left[0] < right[0]

    sensor["backlog"] = 10**6
    read_until(source, lambda _: camera_view(source))
    sensor["plugged"] = False
    assert await_state(source, SourceState.LOST).advice == statuses.UNPLUGGED.advice
    sensor["plugged"] = True
    assert read_frames(source, 1)[0].time >= frames[-1].time + 1


def test_a_missing_udev_rule_is_named_and_capture_starts_once_it_is_there(sensor):
    sensor["fault"] = DENIED_IN_THE_LOG
    source = sensor.open()
    assert "udev rules" in await_state(source, SourceState.LOST).advice
    assert b"Could not open camera: -3" in b"".join(source.log)
    sensor["fault"] = 0
    next_frame(sensor, source)
    sensor["fault"], sensor["plugged"] = SILENT_WHEN_UNPLUGGED, False
    assert await_state(source, SourceState.LOST).advice == statuses.UNPLUGGED.advice


@pytest.mark.parametrize(("fault", "cure"), [(DENIED, "udev"), (BUSY, "Close other programs")])
def test_each_refusal_to_open_has_its_cure(sensor, fault, cure):
    sensor["fault"] = fault
    with pytest.raises(libfreenect.FreenectError) as refusal, ExitStack() as undo:
        libfreenect.FreenectCamera(libfreenect.load_library(), undo).start()
    assert cure in CURES[str(refusal.value)]


def test_a_missing_library_is_named():
    source = open_source("kinect:v1")
    advice = await_state(source, SourceState.NO_RUNTIME).advice
    assert "install libfreenect" in advice
    assert (survey()[0].spec, survey()[0].missing) == ("kinect:v1", advice)


@pytest.mark.parametrize("seated", [False, True])
def test_the_joints_are_those_that_windows_gives(v1, seated):
    frame = next(still_take(0).frames())
    (on_windows,) = v1.play(v1_records([frame]), "kinect:v1" + ":seated" * seated)
    np.testing.assert_allclose(
        as_on_windows(frame.bodies[0], seated).points, on_windows.bodies[0].points, atol=1e-5
    )


def test_the_real_library_describes_the_modes_that_we_ask_for(monkeypatch):
    if not ctypes.util.find_library("freenect"):
        pytest.skip("libfreenect is not installed")
    monkeypatch.delenv("KINEGEST_LIBFREENECT")
    library = libfreenect.load_library()
    modes = library.freenect_find_video_mode(1, 0), library.freenect_find_depth_mode(1, 4)
    assert [(mode.width, mode.height, mode.bytes, mode.fps, mode.is_valid) for mode in modes] == [
        (640, 480, 640 * 480 * size, 30, 1) for size in (3, 2)
    ]
