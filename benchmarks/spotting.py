"""What spotting and training cost on one core, with 14 whole-body gestures of 2 takes.

    KINEGEST_DATA=... python benchmarks/spotting.py

Each of the Jackknife people is taught and then spotted in their own session. A frame's time is the
least of three runs, which leaves out the machine's other work. The exit code is 1 past a limit.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from kinegest import Gesture, read_take, read_takes, train

N_RUNS = 3
HOUR_S = 3600
LIMITS = {
    "a frame, mean (ms)": 0.05,
    "a frame, 99.9th percentile (ms)": 1.0,
    "training, slowest (s)": 0.3,
    "a frame with 10 times the takes (×)": 10,
    "training with 10 times the takes (×)": 10,
    "memory growth over an hour (MB)": 1,
}


def training_s(gestures):
    durations = []
    for _ in range(N_RUNS):
        began = time.perf_counter()
        train(gestures)
        durations.append(time.perf_counter() - began)
    return min(durations)


def frames_ms(model, session):
    frames = list(zip(session.clock.tolist(), session.points, strict=True))
    durations = np.empty((N_RUNS, len(frames)))
    for run in durations:
        push = model.spotter().push
        for index, frame in enumerate(frames):
            began = time.perf_counter()
            push(*frame)
            run[index] = time.perf_counter() - began
    return 1000 * durations.min(axis=0)


def growth_mb(model, session):
    spotter, lap_s = model.spotter(), np.ptp(session.clock) + 1 / 30
    resident = []
    for lap in range(1 + int(np.ceil(HOUR_S / lap_s))):
        for frame in zip((session.clock + lap * lap_s).tolist(), session.points, strict=True):
            spotter.push(*frame)
        resident.append(psutil.Process().memory_info().rss / 2**20)
    return max(resident) - resident[0]


def main():
    folders = sorted(Path(os.environ["KINEGEST_DATA"], "jk2017").glob("U*"))
    people = [read_takes(folder / "takes") for folder in folders]
    sessions = [read_take(folder / "session.csv") for folder in folders]
    taught = [[Gesture(name, group) for name, group in takes.items()] for takes in people]
    pooled = [Gesture(name, [t for takes in people for t in takes[name]]) for name in people[0]]
    models, large = [train(gestures) for gestures in taught], train(pooled)
    usual_ms = np.concatenate([frames_ms(*pair) for pair in zip(models, sessions, strict=True)])
    large_ms = np.concatenate([frames_ms(large, session) for session in sessions])
    usual_s = [training_s(gestures) for gestures in taught]
    figures = (
        usual_ms.mean(),
        np.percentile(usual_ms, 99.9),
        max(usual_s),
        large_ms.mean() / usual_ms.mean(),
        training_s(pooled) / np.mean(usual_s),
        growth_mb(models[0], sessions[0]),
    )
    for (title, limit), figure in zip(LIMITS.items(), figures, strict=True):
        print(f"{title:40} {figure:7.3f}   limit {limit}")
    return any(figure > limit for limit, figure in zip(LIMITS.values(), figures, strict=True))


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
