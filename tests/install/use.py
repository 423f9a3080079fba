"""Runs `train`, `spot` and the demo with the installed Kinegest. `run` starts it."""

import csv
import json
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

from kinegest.storage.places import DEMO_PROMPTS, DEMO_SESSION, STARTER_TAKES
from kinegest_app.cli import main
from kinegest_app.gui.display import start_qt
from kinegest_app.gui.shell.manual import MANUAL

PATIENCE_MS = 180_000

assert DEMO_SESSION.is_relative_to(Path(sys.prefix).resolve()), "this is not the installed copy"
assert (MANUAL.parent / "docs/images/demo.png").is_file(), "the manual is not installed"
prompts = csv.DictReader(DEMO_PROMPTS.read_text(encoding="utf-8").splitlines())
shown = [prompt["label"] for prompt in prompts]
either_hand = [f"--either-hand={label}" for label in set(shown)]
subprocess.run(["kinegest", "train", STARTER_TAKES, "--out", "m.kgm", *either_hand], check=True)
lines = subprocess.check_output(["kinegest", "spot", "m.kgm", DEMO_SESSION, "--json"]).splitlines()
assert [json.loads(line)["label"] for line in lines] == shown
print(f"spot found the demo's {len(shown)} gestures.")

seen = []


def close_on_the_first_gesture():
    for window in QApplication.topLevelWidgets():
        if isinstance(window, QMainWindow) and window.isVisible():
            stage = window.page("live").stage
            if "Not bound" in stage.caption.text():
                seen.append(stage.headline.text())
                window.close()


start_qt()
timer = QTimer(interval=50, timeout=close_on_the_first_gesture)
timer.start()
QTimer.singleShot(PATIENCE_MS, QApplication.closeAllWindows)
main(["--source", "demo", "--speed", "4"], standalone_mode=False)
assert seen, "the window recognised nothing in the demo"
print("The window played the demo and recognised a gesture.")
