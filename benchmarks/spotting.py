"""What recognition costs on one core, in CPU time.

    KINEGEST_DATA=... python benchmarks/spotting.py [PYTHON]

Jackknife people are taught and then spotted in their own sessions. The many gestures are synthetic
scribbles. A frame's time is the least of three runs. The exit code is 1 past a limit.
With the `PYTHON` of another checkout, that is timed too, turn and turn about, and ratios are given.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from kinegest import STARTER_MODEL, Engine, Gesture, load_model, read_take, read_takes, train
from kinegest.profile import Snapshot
from kinegest.synthetic import Script, path_take
from kinegest.teaching.clashes import find_clashes

N_RUNS, N_PEOPLE = 3, 3
HOUR_S = 3600


def cpu_s(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def frames_ms(model, session):
    frames = list(session.frames())
    durations = np.empty((N_RUNS, len(frames)))
    for run in durations:
        step = Engine(model).step
        for index, frame in enumerate(frames):
            began = time.perf_counter()
            step(frame)
            run[index] = time.perf_counter() - began
    return 1000 * durations.min(axis=0)


def growth_mb(model, session):
    spotter, lap_s = model.spotter(), np.ptp(session.clock) + 1 / 30
    resident = []
    for lap in range(1 + int(np.ceil(HOUR_S / lap_s))):
        for frame in session.frames():
            spotter.push(frame.time + lap * lap_s, next(iter(frame.bodies), None))
        resident.append(psutil.Process().memory_info().rss / 2**20)
    return max(resident) - resident[0]


def scribbles(count, n_takes):
    """Each gesture's takes are three synthetic ones, over and over."""
    paths = np.random.default_rng(0).uniform(-0.3, 0.3, (count, 4, 2))
    takes = [[path_take(path, seed=seed) for seed in range(3)] for path in paths]
    gestures = [Gesture(str(n), (own * n_takes)[:n_takes]) for n, own in enumerate(takes)]
    return paths, gestures


def clash_s(count):
    """As after a lesson, when the model has just been trained."""
    snapshot = Snapshot(tuple(scribbles(count, 3)[1]), (), 1.0, "cnc", {})
    snapshot.train()
    return cpu_s(lambda: find_clashes(snapshot, "0"))


def frame_costs_ms():
    """The mean frame with one person's 28 takes, and with the starter model."""
    folder = sorted(Path(os.environ["KINEGEST_DATA"], "jk2017").glob("U*"))[0]
    taught = train([Gesture(*pair) for pair in read_takes(folder / "takes").items()])
    session = read_take(folder / "session.csv")
    return [frames_ms(model, session).mean() for model in (taught, load_model(STARTER_MODEL))]


def ratios_to(python):
    def costs_ms(interpreter):
        printed = subprocess.check_output([interpreter, __file__, "--frames"])
        return np.array(printed.split(), dtype=float)

    ours, theirs = np.min([[costs_ms(sys.executable), costs_ms(python)] for _ in range(2)], axis=0)
    yield "a frame with 28 takes, over the other's (×)", ours[0] / theirs[0], 1
    yield "the same with the starter model (×)", ours[1] / theirs[1], 1.3


def measured():
    for python in sys.argv[1:]:
        yield from ratios_to(python)
    yield "a frame with the starter model, mean (ms)", frame_costs_ms()[1], 0.1
    folders = sorted(Path(os.environ["KINEGEST_DATA"], "jk2017").glob("U*"))[:N_PEOPLE]
    taught = [[Gesture(*pair) for pair in read_takes(each / "takes").items()] for each in folders]
    sessions = [read_take(folder / "session.csv") for folder in folders]
    models = [train(gestures) for gestures in taught]
    usual_ms = np.concatenate([frames_ms(*pair) for pair in zip(models, sessions, strict=True)])
    yield "a frame with 28 takes, mean (ms)", usual_ms.mean(), 0.1
    yield "the same, 99.9th percentile (ms)", np.percentile(usual_ms, 99.9), 2
    afresh = [Gesture(each.name, each.takes) for each in taught[0]]
    yield "training 28 takes (s)", cpu_s(lambda: train(afresh)), 0.5
    yield "memory growth over an hour (MB)", growth_mb(models[0], sessions[0]), 1
    gestures = scribbles(21, 3)[1]
    yield "training 20 gestures of 3 takes (s)", cpu_s(lambda: train(gestures[:20])), 1
    yield "training again, with one more than 20 (s)", cpu_s(lambda: train(gestures)), 1
    paths, gestures = scribbles(100, 50)
    yield "training 100 gestures of 50 takes (s)", cpu_s(lambda: train(gestures)), 20
    shown = Script().path(paths[0]).path(paths[1], flowing=True).gesture("wave").take()
    yield "the worst frame with those (ms)", frames_ms(train(gestures), shown).max(), 5
    clash_s(2)
    half_s, whole_s = clash_s(50), clash_s(100)
    yield "the clash check, 100 gestures of 3 takes (s)", whole_s, 3
    yield "the same, over that with 50 (×)", whole_s / half_s, 2.5


def main():
    if sys.argv[1:] == ["--frames"]:
        return print(*frame_costs_ms())
    past = False
    for title, figure, limit in measured():
        print(f"{title:48} {figure:7.3f}   limit {limit}", flush=True)
        past |= figure > limit
    return int(past)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
