"""An exercise history of version 1 opens whole, for good. Its repetitions are synthetic."""

import shutil
from datetime import date, datetime
from pathlib import Path

from kinegest import Detection
from kinegest.exercises.export import export_history
from kinegest.exercises.history import Day, ExerciseHistory, Repetition


def test_it_opens_whole_and_can_be_added_to(tmp_path):
    history = ExerciseHistory(tmp_path)
    shutil.copyfile(Path(__file__).with_name("history-v1.sqlite"), history.path)
    history.add([Repetition(Detection("lunge", 1, 0, 1, 0.9), datetime(2025, 4, 1), "")])
    assert history.days("Kniebeuge ü") == [
        Day(date(2025, 3, 3), 1, 3.0, 0.75, 1.5, {"knee_left": 88.0, "trunk": 20.0})
    ]
    assert export_history(history, tmp_path / "export.csv") == 3
    _, squat, punch, _ = (tmp_path / "export.csv").read_text(encoding="utf-8").splitlines()
    assert squat.startswith(
        "2025-03-03 09:30:00,Kniebeuge ü,'72057594037928123,1,both,0.75,1.25,3.0,0.9,13.1,Kinect,"
    )
    assert punch.startswith("2025-03-04 09:30:00,punch,,2,,1.0,1.0,0.5,0.75,20.5,Webcam,")
