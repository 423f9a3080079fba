"""Small synthetic bodies, files and packets for the tests of inputs."""

import json
import sys
import time

import numpy as np
from pythonosc.osc_message_builder import build_msg

from kinegest.skeleton import Body, Frame, Joint
from kinegest.sources.base import SourceEnded
from kinegest.synthetic import still_take

KINECT_ID = 72057594037931101
PATIENCE_S = 120

_STANDING = still_take(1, seed=0).points[0]
_STANDING = _STANDING - _STANDING[Joint.SPINE_BASE] * [1, 0, 1]

CLEAN_CSV = """\
time,hand_right_x,hand_right_y,hand_right_z
0.0,-0.125,0.25,2.0
0.04,0.5,0.375,2.25
0.08,0.625,0.5,2.5
"""
CSV_TIMES = [0.0, 0.04, 0.08]
CSV_POINTS = [[-0.125, 0.25, 2.0], [0.5, 0.375, 2.25], [0.625, 0.5, 2.5]]

LNHG = """\
a,0,1,0.1,0.2,2.0,0.3,0.4,2.1
nm,13,1,0.5,0.6,2.2,0.7,0.8,2.3,0.9,1.0,2.4
a,0,1,-0.1,0.2,2.0,-0.3,0.4,2.1
"""

GRT = """\
GRT_LABELLED_TIME_SERIES_CLASSIFICATION_DATA_FILE_V1.0
DatasetName: Mouse
InfoText: Two strokes, in pixels.
NumDimensions: 2
TotalNumTrainingExamples: 2
NumberOfClasses: 2
ClassIDsAndCounters:
1\t1
7\t1
UseExternalRanges: 0
LabelledTimeSeriesTrainingData:
************TIME_SERIES************
ClassID: 1
TimeSeriesLength: 3
TimeSeriesData:
0\t0
300\t20
600\t40
************TIME_SERIES************
ClassID: 7
TimeSeriesLength: 2
TimeSeriesData:
500\t100
500\t400
"""


def _ntu_body(body_id, z):
    states = [0, 1] + [2] * 23
    joints = [f"0.{j + 1:02} 0.5 {z} 277 191 1036 519 0 0 1 0 {s}\n" for j, s in enumerate(states)]
    return f"{body_id} 0 1 2 0 3 0 0.02 0.05 2\n25\n{''.join(joints)}"


NTU = f"3\n1\n{_ntu_body(KINECT_ID, 3)}0\n2\n{_ntu_body(5, 2)}{_ntu_body(KINECT_ID, 3.1)}"


def person(body_id=1, x=0.0, z=2.5, hand_up=False, **options):
    points = _STANDING + np.array([x, 0, z])
    if hand_up:
        points[Joint.HAND_RIGHT, 1] = points[Joint.HEAD, 1] + 0.3
    return Body(points, body_id, **options)


def walk(n_frames, step_s=0.04):
    return [Frame(index * step_s, (person(x=index / 100),)) for index in range(n_frames)]


def same_points(first, second):
    return np.array_equal(first.points, second.points, equal_nan=True)


def message(address, *arguments):
    return build_msg(address, list(arguments)).dgram


def bundle(*packets):
    return b"#bundle\0" + (1).to_bytes(8) + b"".join(len(p).to_bytes(4) + p for p in packets)


def body_messages(body):
    """One body as KinectV2-OSC sends it."""

    def spelled(member):
        return member.name.title().replace("_", "")

    for joint in Joint:
        state = "Inferred" if joint in body.inferred else "Tracked"
        yield f"/bodies/{body.id}/joints/{spelled(joint)}", [*body.points[joint].tolist(), state]
    for side, state in zip(("Left", "Right"), body.hands, strict=True):
        yield f"/bodies/{body.id}/hands/{side}", [spelled(state), "High"]


def stand_in_worker(folder, reports, then="time.sleep(600)"):
    """The command of a process that prints these reports in place of the pose model."""
    file = folder / "reports.jsonl"
    file.write_text("".join(f"{json.dumps(report)}\n" for report in reports), encoding="utf-8")
    code = "import sys, time; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"
    return [sys.executable, "-c", f"{code}; sys.stdout.flush(); {then}", str(file)]


def read_until(source, is_done):
    """The frames of a source or capture until `is_done(frames)`, or until its end."""
    frames = []
    deadline = time.monotonic() + PATIENCE_S
    while not is_done(frames):
        assert time.monotonic() < deadline
        try:
            frame = source.read(0.05)
        except SourceEnded:
            break
        frames += [frame] if frame else []
    return frames


def read_frames(source, count=None):
    return read_until(source, lambda frames: len(frames) == count)


class Clock:
    """A clock that moves only when it is told to."""

    def __init__(self):
        self.now = 0.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def with_only(body, *joints):
    points = np.full_like(body.points, np.nan)
    points[list(joints)] = body.points[list(joints)]
    return Body(points, body.id)
