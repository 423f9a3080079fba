"""What is particular to the Azure Kinect."""

import ctypes
import shutil
import sys

import numpy as np
import pytest

from kinegest.errors import SourceError
from kinegest.skeleton import Joint
from kinegest.sources import open_source
from kinegest.sources.base import SourceState
from kinegest.sources.hints import hints
from kinegest.sources.kinect import azure_settings, azure_worker, runtime_installed
from kinegest.synthetic import still_take
from stand_ins import feed
from stand_ins.feed import AZURE_JOINTS, azure_records
from stand_ins.fixtures import await_state, read_frames

TAKE = still_take(0.2)


def library_in(folder, pattern):
    return next(folder.glob(pattern))


def test_our_structures_are_as_large_as_the_headers(stand_ins):
    library = ctypes.CDLL(str(library_in(stand_ins, azure_settings.SENSOR_LIBRARY)))
    ours = azure_worker.CAMERAS, azure_worker.CALIBRATION, azure_worker.MOTION
    assert [layout.itemsize for layout in ours] == [library.StandInSize(n) for n in range(3)]


def test_hands_out_of_range_stay_and_count_as_seen_if_their_wrists_are(azure):
    records = azure_records(TAKE.frames())
    confidences = records["bodies"]["joints"]["state"][:, 0]
    confidences[:, [name.startswith(("HAND", "THUMB")) for name in AZURE_JOINTS]] = 0
    confidences[1:, AZURE_JOINTS.index("WRIST_LEFT")] = 1
    seen, hidden, *_ = (frame.bodies[0] for frame in azure.play(records))
    hands = [Joint.HAND_LEFT, Joint.HAND_RIGHT, *list(Joint)[Joint.HAND_TIP_LEFT :]]
    np.testing.assert_allclose(seen.points[hands], TAKE.points[0, hands], atol=1e-5)
    assert (hints(seen), hints(hidden)) == ((), ("Left hand out of view",))


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [("", (0, 0, 0)), ("tensorrt:", (3, 0, 0)), ("lite:1:DirectML:", (4, 1, 1))],
)
def test_the_settings_reach_the_tracker(azure, stand_ins, settings, wanted):
    azure.play(azure_records(TAKE.frames()), f'kinect:azure:{settings}"{stand_ins}"')
    assert (azure["mode"], azure["gpu"], azure["lite"]) == wanted


def test_a_tracker_that_has_fallen_behind_skips_to_the_newest_picture(azure):
    azure["backlog"] = 4
    azure.send(azure_records(TAKE.frames()))
    frames = read_frames(azure.open(), len(TAKE) - 4)
    np.testing.assert_allclose(frames[0].bodies[0].points[4:20], TAKE.points[4, 4:20], atol=1e-5)


def test_a_capture_with_no_infrared_is_skipped(azure):
    records = azure_records(TAKE.frames())
    records["n_bodies"][2] = -1
    azure.send(records)
    source = azure.open()
    frames = read_frames(source, len(TAKE) - 1)
    assert (frames[-1].time, source.dropped) == (pytest.approx(0.2), 1)


def test_without_an_accelerometer_the_case_is_taken_to_be_level(azure):
    cosine, sine = np.cos(np.radians(6)), np.sin(np.radians(6))
    records = azure_records(TAKE.frames())
    # Looking down, it sees what is straight ahead above its middle, where y is negative.
    records["bodies"]["joints"]["position"] @= np.array(
        [[1, 0, 0], [0, cosine, sine], [0, -sine, cosine]]
    )
    azure["fault"] = feed.START_IMU
    body = azure.play(records)[0].bodies[0]
    np.testing.assert_allclose(body.points[4:20], TAKE.points[0, 4:20], atol=1e-5)


@pytest.mark.parametrize(
    ("fault", "code", "cure"),
    [
        (feed.OPEN, "k4a_device_open", "Close other programs"),
        (feed.START, "k4a_device_start_cameras", "power supply"),
        (feed.CALIBRATE, "k4a_device_get_calibration", "firmware"),
        (feed.CREATE, "k4abt_tracker_create", "kinect:azure:cuda or cpu"),
        (feed.MISSING_LIBRARY, "k4abt_tracker_create", "needs cudnn64_8.dll"),
        (feed.POP, "k4abt_tracker_pop_result", "is started again"),
        (feed.CRASH, "exit 139", "is started again"),
    ],
)
def test_each_fault_gets_its_cure_and_capture_resumes(azure, fault, code, cure):
    azure["fault"] = fault
    azure.send(azure_records(TAKE.frames()))
    source = azure.open()
    status = await_state(source, SourceState.LOST)
    assert (status.code, cure in status.advice) == (code, True)
    if fault == feed.CRASH:
        azure["held"] = 0  # The system takes back what a dead process held.
    azure["fault"] = 0
    await_state(source, SourceState.STREAMING)


@pytest.fixture
def installed(stand_ins, tmp_path, monkeypatch):
    """Microsoft's SDK in its usual place, which is empty until `install` is called."""
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    sdk = tmp_path / "Azure Kinect Body Tracking SDK"
    if sys.platform != "win32":
        monkeypatch.setattr(azure_settings, "_usual_folders", lambda: [sdk])
    return lambda: shutil.copytree(stand_ins, sdk / "tools")


def test_a_missing_sdk_is_named_and_picked_up_when_installed(azure, installed):
    azure.send(azure_records(TAKE.frames()))
    source = azure.open("kinect:azure")
    assert "Body Tracking SDK 1.1" in await_state(source, SourceState.NO_RUNTIME).advice
    installed()
    assert runtime_installed()
    read_frames(source, len(TAKE))


def test_plain_kinect_finds_it(azure, installed):
    installed()
    assert azure.play(azure_records(TAKE.frames()), "kinect")[0].bodies


def test_a_femtos_folder_supplies_the_sensors_library_and_the_sdk_the_rest(azure, installed):
    microsofts = library_in(installed(), azure_settings.SENSOR_LIBRARY)
    orbbecs = azure.path.with_name("Orbbec é") / "bin"
    orbbecs.mkdir(parents=True)
    shutil.copy(microsofts, orbbecs)
    microsofts.write_text("cannot open a Femto")
    assert azure.play(azure_records(TAKE.frames()), f"kinect:azure:{orbbecs.parent}")[0].bodies
    assert "do not load" in await_state(azure.open("kinect:azure"), SourceState.LOST).advice


def test_a_wrong_setting_or_folder_is_refused_at_once(tmp_path):
    for settings in "cdua", "cpu:" + "x" * 5000, "cpu:\0":
        with pytest.raises(SourceError, match=r"neither a folder nor a setting.*cuda"):
            open_source(f"kinect:azure:{settings}")
    with pytest.raises(SourceError, match="holds neither"):
        open_source(f"kinect:azure:{tmp_path}")
