"""An hour of stream through the window, sped up: memory must stay flat and no event be lost.

    xvfb-run -a -s "-screen 0 1600x1000x24" python benchmarks/window_soak.py

The synthetic demo loops at 30 times its pace, with the details on show. Memory is the process's
resident size, from the end of the first quarter on. The detections that reach the window are
compared with those of the engine alone on the same frames.
The exit code is 1 if they differ or memory grows by 10 MB.
"""

import math
import sys

import psutil
from window_rig import run_until, starter_window

from kinegest.recognition.engine import Engine
from kinegest.sources import open_source

N_FRAMES = 3600 * 30
SPEED = 30
MAX_GROWTH_MB = 10


def resident_mb():
    return psutil.Process().memory_info().rss / 2**20


def detections_of_the_engine_alone(model, n_frames):
    engine, source = Engine(model), open_source("demo", speed=math.inf, loop=True)
    return [each for _ in range(n_frames) for each in engine.step(source.read(1)).detections]


def main():
    with starter_window() as window:
        workspace, stream = window.workspace, window.workspace.stream
        window.page("live").stage.details.setChecked(True)
        seen = []
        workspace.sighted.connect(lambda each: each.fired and seen.append(each.event))
        workspace.sources.open("demo", speed=SPEED)
        sizes_mb = []
        for quarter in range(1, 5):
            run_until(lambda quarter=quarter: stream.n_frames >= N_FRAMES * quarter / 4)
            sizes_mb.append(resident_mb())
        workspace.source.loop = False
        run_until(lambda: not stream.running and not workspace.reports)
        expected = detections_of_the_engine_alone(workspace.model, stream.n_frames)
        print(f"{stream.n_frames} frames, {workspace.view.dropped} dropped")
    growth_mb = max(sizes_mb) - sizes_mb[0]
    print(f"{len(seen)} detections of {len(expected)}, the same: {seen == expected}")
    print("MB at each quarter:", *(f"{size:.1f}" for size in sizes_mb), f"(grew {growth_mb:.1f})")
    return not expected or seen != expected or growth_mb >= MAX_GROWTH_MB


if __name__ == "__main__":
    sys.exit(main())
