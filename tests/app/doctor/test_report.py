"""`kinegest doctor` on a stand-in Kinect, and the report that it saves."""

import getpass
import json
import platform
import re

import pytest

from kinegest.skeleton import Frame
from kinegest.storage.formats import read_recording, write_take
from kinegest.synthetic import still_take
from kinegest_app.doctor import desktop, report
from stand_ins import feed


@pytest.fixture(autouse=True)
def quick_and_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr(desktop, "check_display", list)
    monkeypatch.chdir(tmp_path)


def comments_in(path):
    return [line[2:] for line in path.read_text("utf-8").splitlines() if line.startswith("#")]


def test_a_report_has_versions_states_the_rate_and_the_last_5_s_of_a_person(
    kinegest, kinect, tmp_path
):
    gone = [Frame(15 + index / 30) for index in range(1, 200)]
    kinect.send(kinect.records_of([*still_take(15).frames(), *gone]))
    result = kinegest("doctor", "--source", kinect.spec, "--report")
    assert "Saved kinegest-report.csv" in result.stderr
    notes = "\n".join(comments_in(tmp_path / "kinegest-report.csv"))
    for wanted in (
        r"version of kinegest: \d",
        r"version of (Kinect10.dll|.*k4abt.*): ",
        "source: (Kinect v1|Azure Kinect)",
        "check of sensor: ok",
        r"status at [\d.]+ s: streaming",
        "frames a second: 30.0",
    ):
        assert re.search(wanted, notes)
    frames = list(read_recording(tmp_path / "kinegest-report.csv").frames())
    assert frames[-1].time == pytest.approx(5, abs=0.04)
    assert all(frame.bodies for frame in frames)


def test_a_fault_is_told_with_its_cure_and_reported_with_its_code(kinegest, kinect, tmp_path):
    is_v1 = kinect.spec == "kinect:v1"
    kinect["fault"] = 0x8301027F if is_v1 else feed.START
    result = kinegest("doctor", "--source", kinect.spec, "--json", "--report", "r.csv")
    runtime, sensor, *_ = map(json.loads, result.stdout.splitlines())
    assert (runtime["verdict"], sensor["verdict"], result.exit_code) == ("ok", "problem", 1)
    assert "power" in sensor["detail"]
    notes = comments_in(tmp_path / "r.csv")
    code = "0x8301027f" if is_v1 else "k4a_device_start_cameras"
    assert any(note.endswith(f"lost {code}") for note in notes)
    assert not any("/" in note or "\\" in note for note in notes)


@pytest.mark.parametrize(
    "spec", ["replay:{}/Zelda.csv", "replay:{}/Zelda.none", "kinect:azure:{}/Zelda", "Zelda"]
)
def test_a_report_names_no_file_person_or_computer(kinegest, tmp_path, spec):
    write_take(tmp_path / "Zelda.csv", still_take(0.3), "Recorded by Zelda")
    kinegest("doctor", "--source", spec.format(tmp_path), "--report", "r.csv")
    text = (tmp_path / "r.csv").read_text("utf-8").lower()
    assert "check of sensor" in text
    for private in "zelda", tmp_path.name, getpass.getuser(), platform.node(), "/", "\\":
        assert not re.search(rf"(?<!\w){re.escape(private.lower())}", text)


def test_an_earlier_report_is_kept_and_a_missing_folder_is_told_before_the_wait(kinegest, saved):
    earlier = saved("mine", "kinegest-report.csv")
    kinegest("doctor", "--source", "replay:no.csv", "--report")
    assert earlier.read_text() == "mine"
    assert earlier.with_name("kinegest-report-2.csv").exists()
    result = kinegest("doctor", "--source", "demo", "--report", "no/r.csv")
    assert (result.stdout, "no such folder" in result.stderr) == ("", True)


def test_a_named_report_replaces_an_earlier_one_and_never_a_recording(kinegest, tmp_path):
    write_take(recording := tmp_path / "take.csv", still_take(0.3))
    before = recording.read_bytes()
    result = kinegest("doctor", "--source", "replay:no.csv", "--report", recording)
    assert (result.exit_code, "left alone" in result.stderr) == (1, True)
    assert recording.read_bytes() == before
    for _ in range(2):
        assert (
            "Saved" in kinegest("doctor", "--source", "replay:no.csv", "--report", "r.csv").stderr
        )


def test_the_makers_last_lines_are_in_the_report_without_paths(kinegest, azure, tmp_path):
    azure["fault"] = feed.MISSING_LIBRARY
    kinegest("doctor", "--source", azure.spec, "--report", "r.csv")
    said = [note for note in comments_in(tmp_path / "r.csv") if note.startswith("the library")]
    assert sorted(note.removeprefix("the library said: ") for note in said) == [
        "[error] [K4ABT] Cannot locate cudnn64_8.dll  Please",
        "[info] [K4ABT] PATH: Verifying Dependencies!",
        "onnxruntime: no provider",
    ]


@pytest.mark.parametrize(
    ("printed", "kept"),
    [
        (rb"cannot open 'C:\Users\Ada King\My Model.onnx': denied", "cannot open 'PATH': denied"),
        (b"/home/ada/lib.so: no device 000123456789", "PATH: no device NUMBER"),
        (
            f"{platform.node()} k4a_device_open 0x80070005".encode(),
            "NAME k4a_device_open 0x80070005",
        ),
    ],
)
def test_what_is_private_is_cut_from_a_line_of_a_log(printed, kept):
    assert report.without_private_parts(printed) == kept
