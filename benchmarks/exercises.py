"""How true the figures of a repetition are, and how fast a long history opens.

    KINEGEST_DATA=... python benchmarks/exercises.py figures
    xvfb-run -a python benchmarks/exercises.py history

`figures` teaches each of UI-PRMD's exercises by its first three repetitions. The truth of a time is
the data set's own mark, which includes any pause before and after. The truth of a hold is two
seconds that are put in at the far end, less what was measured without them. `history` opens the
Progress tab on 200,000 synthetic repetitions of one exercise. The exit code is 1 past a limit.
"""

import csv
import os
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from kinegest import Detection, Gesture, GestureSettings, Take, read_take, train

TIME_LIMIT = 0.2
HOLD_S = 2.0
HISTORY_LIMIT_S = 1.0
N_REPETITIONS, N_DAYS = 200_000, 1000
N_TAKES = 3
GROUPS = ("tuned on", "left out")


def marked(folder):
    with (folder / "1.prompts.csv").open(encoding="utf-8") as file:
        marks = [(float(row["start"]), float(row["end"])) for row in csv.DictReader(file)]
    return read_take(folder / "1.csv.gz"), marks


def between_rests(points):
    return Take(np.pad(points, ((30, 30), (0, 0), (0, 0)), mode="edge"))


def held(points):
    far = np.nansum(np.linalg.norm(points - points[0], axis=2), axis=1).argmax()
    return np.insert(points, [far] * round(30 * HOLD_S), points[far], axis=0)


def errors_of(folder):
    """Of each repetition's time as a share, and of its hold in seconds."""
    session, marks = marked(folder)
    takes = [session.between(*mark) for mark in marks]
    model = train([Gesture(folder.name, takes[:N_TAKES], GestureSettings(exercise=True))])
    found = model.spot(Take(between_rests(session.points).points))
    times, holds = [], []
    for take, (start, end) in list(zip(takes, marks, strict=True))[N_TAKES:]:
        own = [each for each in found if start <= (each.start + each.end) / 2 - 1 < end]
        with_hold = model.spot(between_rests(held(take.points)))
        if len(own) == 1:
            times.append(abs(own[0].duration_s / (end - start) - 1))
        if len(own) == len(with_hold) == 1:
            holds.append(abs(with_hold[0].hold_s - own[0].hold_s - HOLD_S))
    return times, holds


def figures():
    people = sorted(Path(os.environ["KINEGEST_DATA"], "people/uiprmd").glob("*/"))
    medians = []
    for number, group in enumerate(GROUPS):
        pairs = [errors_of(each) for person in people[number::2] for each in person.glob("*/")]
        times, holds = (np.concatenate(errors) for errors in zip(*pairs, strict=True))
        medians.append(np.median(times))
        print(
            f"{group}: median error of a time {medians[-1]:.1%} ({len(times)} repetitions), "
            f"of a hold {np.median(holds):.2f} s ({len(holds)})"
        )
    return max(medians) > TIME_LIMIT


def history():
    os.environ["KINEGEST_HOME"] = (home := tempfile.TemporaryDirectory()).name
    from PySide6.QtWidgets import QApplication

    from kinegest.exercises.history import ExerciseHistory, Repetition
    from kinegest.profile import Profile, create_profile
    from kinegest_app.gui.display import start_qt
    from kinegest_app.gui.main_window import MainWindow
    from kinegest_app.gui.theme import apply_theme
    from kinegest_app.gui.workspace import Workspace

    folder, now = create_profile("long"), datetime.now()
    ranges = {"knee_left": 90.0, "knee_right": 95.0, "hip_left": 70.0}
    squat = Detection("squat", 3, 0, 3, 0.9, depth=1.0, hold_s=0.0, range_deg=ranges)
    ages = np.linspace(N_DAYS, 0, N_REPETITIONS).tolist()
    ExerciseHistory(folder).add([Repetition(squat, now - timedelta(age), "Kinect") for age in ages])
    start_qt()
    apply_theme("dark")
    window = MainWindow(Workspace())
    window.show()
    QApplication.processEvents()
    began = time.perf_counter(), time.process_time()
    window.workspace.use_profile(Profile(folder))
    window.show_page("exercises")
    page = window.page("exercises")
    page.progress.period.setCurrentText("All")
    page.tabs.setCurrentWidget(page.progress)
    page.grab()
    wall_s, cpu_s = time.perf_counter() - began[0], time.process_time() - began[1]
    n_plotted = sum(day.repetitions for day in page.progress.days)
    print(f"{n_plotted:,} repetitions opened and plotted in {wall_s:.2f} s ({cpu_s:.2f} s of CPU)")
    window.close()
    home.cleanup()
    return wall_s > HISTORY_LIMIT_S or n_plotted != N_REPETITIONS


if __name__ == "__main__":
    parts = {"figures": figures, "history": history}
    sys.exit(int(max(parts[name]() for name in sys.argv[1:] or parts)))
