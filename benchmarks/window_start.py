"""How long `kinegest --help` takes, and how long until the window is up and playing the demo.

    xvfb-run -a -s "-screen 0 1600x1000x24" python benchmarks/window_start.py

Each is the median wall time of five new processes, after one that fills the caches. The exit code
is 1 if the help takes over 0.3 s or the window over 2 s.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

HELP_LIMIT_S, WINDOW_LIMIT_S = 0.3, 2.0
N_RUNS = 5

WATCHED_WINDOW = """
import time
from kinegest_app.cli import main
from kinegest_app.gui.display import start_qt
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

times = {}

def look():
    for window in QApplication.topLevelWidgets():
        if isinstance(window, QMainWindow) and window.isVisible():
            if window.windowHandle().isExposed():
                times.setdefault("up", time.time())
            if "up" in times and window.page("live").stage.view.scene.person is not None:
                print(times["up"], time.time())
                window.close()

start_qt()
timer = QTimer(interval=10, timeout=look)
timer.start()
main()
"""


def time_help():
    started = time.time()
    subprocess.check_output([sys.executable, "-m", "kinegest_app", "--help"])
    return time.time() - started


def time_window():
    started = time.time()
    printed = subprocess.check_output([sys.executable, "-c", WATCHED_WINDOW, "--source", "demo"])
    return [float(word) - started for word in printed.split()]


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["KINEGEST_HOME"] = home
        # An installed package has its bytecode; a checkout may have been told to write none.
        os.environ["PYTHONPYCACHEPREFIX"] = home
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        time_window()
        help_s = statistics.median(time_help() for _ in range(N_RUNS))
        runs = [time_window() for _ in range(N_RUNS)]
    up_s, playing_s = map(statistics.median, zip(*runs, strict=True))
    print(f"kinegest --help   {help_s:.2f} s (limit {HELP_LIMIT_S} s)")
    print(f"window up         {up_s:.2f} s (limit {WINDOW_LIMIT_S} s)")
    print(f"demo recognising  {playing_s:.2f} s")
    return help_s > HELP_LIMIT_S or up_s > WINDOW_LIMIT_S


if __name__ == "__main__":
    sys.exit(main())
