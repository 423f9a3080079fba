import csv
from dataclasses import replace
from datetime import datetime

import pytest

from kinegest.errors import KinegestError
from kinegest.events import Detection
from kinegest.exercises.export import export_history
from kinegest.exercises.history import ExerciseHistory, Repetition


def exported(path, label="push", person=3, source="Kinect"):
    history = ExerciseHistory(path.parent)
    history.path.unlink(missing_ok=True)
    found = Detection(label, 12.5, 11.0, 12.25, 0.8, person, "left", 1.23456, 0.9, 2)
    found = replace(found, depth=0.9, hold_s=2.0, range_deg={"knee_right": 88.0})
    history.add([Repetition(found, datetime(2025, 3, 1, 9, 30, 5, 999), source)])
    export_history(history, path)
    return path.read_text(encoding="utf-8-sig").splitlines()


def test_a_repetition_is_a_row(tmp_path):
    header, row = exported(tmp_path / "e.csv", "Kniebeuge ü")
    assert header.startswith(
        "time,gesture,person,player,hand,size,speed,duration_s,confidence,stream_time_s,source,"
        "depth,hold_s,knee_left_deg,knee_right_deg,"
    )
    assert row.rstrip(",") == (
        "2025-03-01 09:30:05,Kniebeuge ü,3,2,left,1.235,0.9,1.25,0.8,12.5,Kinect,0.9,2.0,,88.0"
    )


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@A1", " =1", "a;=1", "a\t=1", "a\r=1", '"=1']
)
@pytest.mark.parametrize("separator", ",;\t")
def test_no_name_becomes_a_formula(tmp_path, name, separator):
    _, row = csv.reader(exported(tmp_path / "e.csv", name, source=name), delimiter=separator)
    assert not any(cell.lstrip(' "').startswith(tuple("=+-@")) for cell in row)


def test_a_spreadsheet_cannot_round_a_kinects_id(tmp_path):
    assert ",'72057594037928123," in exported(tmp_path / "e.csv", person=72057594037928123)[1]


def test_only_an_earlier_export_is_replaced(tmp_path):
    exported(path := tmp_path / "e.csv")
    assert "wave" in exported(path, "wave")[1]
    path.write_text("time,head_x\n0,1\n")
    with pytest.raises(KinegestError, match="left alone"):
        exported(path)
    assert path.read_text() == "time,head_x\n0,1\n"
