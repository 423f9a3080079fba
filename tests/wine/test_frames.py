"""What arrives through the real pykinect2 and comtypes."""

import ctypes
import gc
import importlib
import sys

import numpy as np
import pytest

from kinegest.skeleton import Body, Frame, HandState, Joint
from kinegest.sources import open_source
from kinegest.sources.base import SourceState
from kinegest.sources.capture import Capture
from kinegest.sources.kinect import runtime_installed
from kinegest.sources.kinect.v2_sdk import load_sdk
from kinegest.synthetic import gesture_take, still_take
from stand_ins.v2 import EMPTY, LATE, NOT_TRACKED, records_of

BIG_ID = 72057594037928001  # Past 2**53, as the sensor's ids are.


def test_the_library_loads_though_a_plain_import_fails(stand_in):
    import comtypes

    assert ctypes.sizeof(ctypes.c_void_p) == 8
    assert runtime_installed()
    assert load_sdk().JointType_HandRight == Joint.HAND_RIGHT
    with pytest.raises((AssertionError, ImportError)):
        importlib.import_module("pykinect2.PyKinectV2")
    with pytest.raises(ImportError):
        comtypes._check_version("")


def test_six_bodies_arrive_with_their_joints_states_ids_and_times(stand_in, source):
    take = gesture_take("wave")
    hands = (HandState.LASSO, HandState.CLOSED)
    sent = [
        Frame(
            time,
            tuple(Body(points + n, BIG_ID + n, hands, frozenset({Joint(n)})) for n in range(6)),
        )
        for time, points in zip(take.times, take.points, strict=True)
    ]
    stand_in.play(records_of(sent))
    for got, frame in zip(stand_in.drain(source), sent, strict=True):
        assert got.time == pytest.approx(frame.time, abs=1e-6)
        unseen = (HandState.NOT_TRACKED,) * 2
        assert [body.hands for body in got.bodies] == [hands] * 2 + [unseen] * 4
        for body, wanted in zip(got.bodies, frame.bodies, strict=True):
            assert (body.id, body.inferred) == (wanted.id, wanted.inferred)
            np.testing.assert_allclose(body.points, wanted.points, atol=1e-6)
    assert (source.status.state, source.dropped) == (SourceState.STREAMING, 0)


def test_an_empty_room_is_a_frame_with_no_bodies(stand_in, source):
    stand_in.play(records_of([Frame(0.0)]))
    assert [frame.bodies for frame in stand_in.drain(source)] == [()]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_infinite_nan_zero_and_untracked_joints_are_untracked(stand_in, source):
    records = records_of(still_take(0).frames())
    records["floor"] = 0, np.cos(0.2), np.sin(0.2), 1
    joints = records["slots"]["joints"][0, 0]
    joints["position"][:3] = [(np.inf, 0, 2), (np.nan, 1, 2), (0, 0, 0)]
    joints["state"][3] = NOT_TRACKED
    stand_in.play(records)
    [frame] = stand_in.drain(source)
    assert np.isnan(frame.bodies[0].points).sum(axis=1).tolist() == [3] * 4 + [0] * 21


def test_a_tilted_sensor_gives_an_upright_body(stand_in, source):
    take = gesture_take("push")
    cosine, sine = np.cos(0.35), np.sin(0.35)
    looking_down = np.array([[1, 0, 0], [0, cosine, sine], [0, -sine, cosine]])
    records = records_of(take.frames())
    positions = records["slots"]["joints"]["position"]
    positions[:] = positions @ looking_down.T
    records["floor"][:, :3] = looking_down @ [0, 1, 0]
    stand_in.play(records)
    points = [frame.bodies[0].points for frame in stand_in.drain(source)]
    np.testing.assert_allclose(points, take.points, atol=1e-5)


def test_late_and_empty_frames_are_skipped_and_counted(stand_in, source):
    records = records_of(still_take(0.2).frames())
    records["fate"][[1, 2, 4]] = LATE, EMPTY, LATE
    stand_in.play(records)
    assert [round(frame.time * 30) for frame in stand_in.drain(source)] == [0, 3, 5, 6]
    assert source.dropped == 3


def test_closing_releases_the_sensor_for_the_next_capture_thread(stand_in):
    for _ in range(3):
        stand_in.play(records_of(still_take(0).frames()))
        with Capture(open_source("kinect")) as capture:
            assert len(capture.read(60).bodies) == 1
            assert stand_in.held > 0
        assert (stand_in.held, stand_in.misuses) == (0, 0)


def test_the_stand_in_notices_a_leak_and_a_double_release(stand_in):
    sdk = load_sdk()
    sensor = ctypes.POINTER(sdk.IKinectSensor)()
    sdk.DefaultKinectSensor._GetDefaultKinectSensorProto(ctypes.byref(sensor))
    assert (stand_in.held, stand_in.misuses) == (1, 0)
    sensor.Release()
    del sensor
    assert (stand_in.held, stand_in.misuses) == (0, 1)
    stand_in.play(records_of([]))


def test_nothing_leaks_over_100_000_frames(stand_in, source):
    records = records_of(still_take(40)[:1001].frames())
    records["fate"][500] = LATE
    stand_in.play(records, laps=100)
    held, blocks = set(), []
    # With the collector off, an object caught in a cycle stays held, as it might in use.
    gc.disable()
    try:
        for count, _ in enumerate(stand_in.drain(source), start=1):
            held.add(stand_in.held)
            if count in (1000, 100_000):
                blocks.append(sys.getallocatedblocks())
    finally:
        gc.enable()
    assert count == 100_000
    assert held == {3}  # The sensor, its being open and the reader.
    assert blocks[1] - blocks[0] < 2000
