import subprocess
import sys

import numpy as np
import pytest

from kinegest.errors import FileError
from kinegest.skeleton import Body, Frame, HandState, Joint
from kinegest.storage.formats import csv_stream, read_recording
from kinegest.storage.formats.csv_stream import RecordingFull, RecordingWriter
from kinegest.storage.recording import Recording
from kinegest.synthetic import still_take

POINTS = still_take(1).points[0]
HAND = np.where(np.arange(25)[:, None] == Joint.HAND_RIGHT, POINTS, np.nan)
LATE = Body(POINTS, 2**63 + 1, (HandState.OPEN, HandState.CLOSED), frozenset({Joint.HEAD}))
FRAMES = [
    Frame(0.0, ()),
    Frame(1 / 30, (Body(HAND),)),
    Frame(2 / 30, (Body(POINTS), LATE)),
    Frame(3 / 30, ()),
    Frame(4 / 30, (LATE,)),
]


def written(path, frames):
    writer = RecordingWriter(path)
    try:
        for frame in frames:
            writer.add(frame)
    finally:
        writer.close()
    return path


def assert_holds(path, frames):
    found, expected = read_recording(path), Recording.of_frames(frames)
    for name in ("times", "starts", "points", "ids", "hands", "inferred"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name))


@pytest.mark.parametrize(
    "frames",
    [
        FRAMES,
        FRAMES[:2],
        [Frame(0.0, ()), *(Frame(5.0 * n, (Body(HAND * 900),)) for n in (1, 2, 3))],
    ],
    ids=["late joints and bodies", "one joint", "slow and in pixels"],
)
def test_it_reads_back_exactly(tmp_path, frames, caplog):
    assert_holds(written(tmp_path / "s.csv", frames), frames)
    assert not caplog.records


def test_fingers_come_last_so_that_other_columns_keep_their_released_places(tmp_path):
    lines = written(tmp_path / "s.csv", FRAMES).read_text().splitlines()
    titles = next(line for line in lines if not line.startswith("#")).split(",")
    assert titles[:3] == ["time", "body_id", "spine_base_x"]
    assert titles[77:80] == ["hand_left_state", "hand_right_state", "spine_base_tracking_state"]
    assert titles[104] == "thumb_cmc_left_x"


def test_a_row_cut_anywhere_is_dropped_with_a_warning(tmp_path, caplog):
    path = written(tmp_path / "s.csv", FRAMES)
    whole = path.read_bytes()
    start = whole.rindex(b"\n", 0, -1) + 1
    for end in [*range(start + 1, len(whole), 97), len(whole) - 2, len(whole) - 1]:
        caplog.clear()
        path.write_bytes(whole[:end])
        assert_holds(path, FRAMES[:-1])
        assert len(caplog.records) == 1 and "line 10" in caplog.text


def test_two_writers_never_share_a_file(tmp_path):
    first = RecordingWriter(tmp_path / "s.csv")
    with pytest.raises(FileError, match="already exists"):
        RecordingWriter(tmp_path / "s.csv")
    first.add(FRAMES[1])
    first.close()
    assert_holds(tmp_path / "s.csv", FRAMES[1:2])


def test_it_stops_short_of_a_size_that_would_not_open(tmp_path, monkeypatch):
    size = written(tmp_path / "whole.csv", FRAMES).stat().st_size
    monkeypatch.setattr(csv_stream, "MAX_FILE_BYTES", size - 1)
    with pytest.raises(RecordingFull):
        written(tmp_path / "s.csv", FRAMES)
    assert_holds(tmp_path / "s.csv", FRAMES[:-1])


# The command, ended with no clean-up as it asks for its 31st frame.
KILLED = """
import itertools, os
from kinegest.recognition.engine import Engine
from kinegest_app.cli import main
steps = Engine.steps
def doomed(*arguments):
    yield from itertools.islice(filter(None, steps(*arguments)), 30)
    os._exit(9)
Engine.steps = doomed
main()
"""
# The command, on a disk with room for 50,000 bytes.
CRAMPED = """
import resource
from kinegest_app.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
main()
"""


def record(script, path):
    words = ["record", "--source", "demo", "--speed", "inf", "--out", str(path)]
    command = [sys.executable, "-B", "-c", script, *words]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def test_a_killed_command_leaves_every_frame(tmp_path, kinegest):
    path = tmp_path / "s.csv"
    assert record(KILLED, path).returncode == 9
    assert len(read_recording(path)) == 30
    path.write_bytes(path.read_bytes()[:-1])
    result = kinegest("convert", path, "--out", tmp_path / "copy.csv")
    assert "29 frames" in result.stdout and result.stderr.count("Warning") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a process's files")
def test_a_full_disk_ends_the_command_and_keeps_what_fitted(tmp_path, caplog):
    result = record(CRAMPED, tmp_path / "s.csv")
    assert result.returncode == 1 and result.stdout.startswith("Saved")
    assert "s.csv: cannot be written" in result.stderr and "Traceback" not in result.stderr
    assert (tmp_path / "s.csv").stat().st_size > 48_000
    assert len(read_recording(tmp_path / "s.csv")) > 20 and not caplog.records
