"""How many frames a second the skeleton view draws, at rest and while training never stops.

    xvfb-run -a -s "-screen 0 1600x1000x24" python benchmarks/window_frame_rate.py

The demo plays at twice its pace, which offers 60 frames a second; a frame counts when it is painted
with a new scene. Training is on the ready gestures with half a minute of ordinary movement.
Set QT_XCB_GL_INTEGRATION=none for the 2D view. The exit code is 1 if a rate is under 30.
"""

import sys
import time

import numpy as np
from PySide6.QtCore import QEvent, QObject
from window_rig import run_until, starter_window

from kinegest.synthetic import Script

MIN_FPS = 30
MEASURE_S = 10


class PaintClock(QObject):
    def __init__(self, view):
        super().__init__(view)
        self.times = []
        self._view = view
        self._scene = None
        view.canvas.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self._view.scene is not self._scene:
            self._scene = self._view.scene
            self.times.append(time.perf_counter())
        return False


def measure(title, clock):
    clock.times.clear()
    started = time.perf_counter()
    run_until(lambda: time.perf_counter() - started > MEASURE_S)
    fps = len(clock.times) / (time.perf_counter() - started)
    print(f"{title:15}{fps:5.1f} fps, longest gap {np.diff(clock.times).max() * 1000:.0f} ms")
    return fps


def main():
    with starter_window() as window:
        workspace, view = window.workspace, window.page("live").stage.view
        clock = PaintClock(view)
        script = Script(seed=1)
        while script.now < 30:
            script.fidget()
        workspace.profile.add_negative(script.take())
        workspace.sources.open("demo", speed=2)
        print(type(view.canvas).__name__)
        at_rest = measure("at rest", clock)

        models = []

        def train_again():
            if not workspace.training:
                models.append(id(workspace.model))
                workspace.edit(lambda profile: profile.set_sensitivity(1 + len(models) % 2 / 100))

        workspace.training_changed.connect(train_again)
        train_again()
        while_training = measure("while training", clock)
        print(f"{len(models) - 1} trainings finished")
    return min(at_rest, while_training) < MIN_FPS


if __name__ == "__main__":
    sys.exit(main())
