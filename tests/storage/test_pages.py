"""The examples and limits on the pages about formats and sources."""

import shlex

import numpy as np
import pytest

from kinegest import limits
from kinegest.skeleton import Joint
from kinegest.storage.formats import read_recording, read_take, read_takes
from kinegest.tracker import Zone
from kinegest_app.cli import main
from manual import blocks, read_page
from storage.samples import LNHG, NTU

FORMATS = read_page("docs/formats.md")
SENSORS = read_page("docs/sensors.md")


@pytest.fixture(autouse=True)
def users_files(saved, tmp_path, monkeypatch):
    saved(LNHG, "letters.csv")
    saved(NTU, "S001C001P001R001A023.skeleton")
    monkeypatch.chdir(tmp_path)


def test_every_csv_example_is_the_same_take(saved):
    for block in blocks(FORMATS, "csv"):
        take = read_take(saved(block))
        expected = [[0.1, 0.25, 2], [np.nan] * 3, [0.18, 0.27, 1.98]]
        np.testing.assert_array_equal(take.points[:, Joint.HAND_RIGHT], expected)
        assert take.times.tolist() == [0, 0.033, 0.067]


def test_the_conversions_run(kinegest):
    for line in blocks(FORMATS, "sh")[0].splitlines():
        assert kinegest(*shlex.split(line)[1:]).exit_code == 0
    assert list(read_takes("takes.grt")) == ["a", "nm"]
    assert len(read_recording("recording.csv")) == 3


def test_the_window_takes_the_options_shown():
    words = shlex.split(blocks(read_page("docs/people.md"), "sh")[0])[1:]
    options = main.make_context("kinegest", words).params
    assert (options["zone"], options["raise_hand"]) == (Zone(-1, 1, 1.5, 3), True)


def test_the_limits_are_the_real_ones():
    for limit in (
        f"{limits.MAX_FILE_BYTES // 2**20} MB",
        f"{limits.MAX_LINES:,} lines",
        f"{limits.MAX_PACKING_RATIO} times its size, or {limits.ALWAYS_UNPACKED_BYTES >> 20} MB",
        f"{limits.MAX_FINGER_ROWS:,} with fingers",
        f"{limits.MAX_LINE_LENGTH:,} characters",
        f"{limits.MAX_RECORDING_ROWS:,} rows",
        f"{limits.MAX_TAKE_FRAMES:,} frames",
        f"| takes | {limits.MAX_TAKES:,} |",
        f"| gestures | {limits.MAX_GESTURES} |",
        f"{limits.MAX_NAME_LENGTH} characters",
        f"{limits.MAX_PACKETS_PER_S:,} packets or {limits.MAX_SOURCE_FPS:,} frames",
        f"{limits.MAX_BODIES} bodies",
        f"bundles {limits.MAX_BUNDLE_DEPTH} deep",
    ):
        assert limit in FORMATS + SENSORS
