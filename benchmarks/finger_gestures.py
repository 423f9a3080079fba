"""Taught gestures of the hand, by halves of the people, and what fingers cost a frame.

    KINEGEST_DATA=... python benchmarks/finger_gestures.py

The thresholds were chosen on every other person of each set. The frames that are timed are
synthetic: a person swipes, pinches and holds a shape, with both hands tracked or with no fingers.
The exit code is 1 if six finger gestures cost over twice what six of the arm do.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from unittest import mock

import numpy as np

from kinegest import (
    STARTER_MODEL,
    Engine,
    Gesture,
    GestureSettings,
    Take,
    load_model,
    read_take,
    train,
)
from kinegest.storage.formats.reading import read_recording
from kinegest.synthetic import Script, path_take
from kinegest.synthetic.hand import hand_take, with_fingers

DATA = Path(os.environ["KINEGEST_DATA"]).resolve()
sys.path.append(str(DATA.parent / "acceptance"))
import desk  # noqa: E402
import fingers  # noqa: E402

HALVES = {"chose": slice(0, None, 2), "kept out": slice(1, None, 2)}
N_RUNS = 7
MOVES = [
    (rest, shape, rest)
    for rest, shapes in (("open", ("pinch", "fist", "point")), ("fist", ("open", "point")))
    for shape in shapes
]


class InProcess:
    """Stands in for the scorer's command line. It still writes and reads the files."""

    def __init__(self, pose):
        self._settings, self.models = GestureSettings(pose=pose), {}

    def train(self, takes, folder):
        def read(motion):
            return read_take(motion.write(folder / "take.csv"))

        path = folder / "model"
        self.models[path] = train(
            [Gesture(n, [*map(read, own)], self._settings) for n, own in takes.items()]
        )
        return path

    def ask(self, _, model, stream):
        return [*map(asdict, self.models[model].spot(read_take(stream)))]


def print_figures(name, title, figures):
    cells = "  ".join(f"{key} {value:.1f}" for key, value in figures.items())
    print(f"{name:16} {title:9} {cells}", flush=True)


def print_scores():
    for name, (_, build) in fingers.score.SCENARIOS.items():
        score = fingers.score.score_streams if name.startswith("fingers") else fingers.score_clips
        cases = list(build(DATA))
        for title, half in HALVES.items():
            print_figures(name, title, score(InProcess(name == "hand-shapes"), cases[half]))


def print_desk_scores():
    everyone = fingers.people(DATA / "people", "shrec17")
    talk = next(desk.desk_talk(DATA / "people"))
    with tempfile.TemporaryDirectory() as folder:
        tool = InProcess(False)
        talking = read_recording(talk.stream.write(Path(folder) / "talk.csv")).take()
        for title, half in HALVES.items():
            with mock.patch.object(desk, "people", return_value=everyone[half]):
                cases = list(desk.desk_taught(DATA / "people"))
            figures = fingers.score_clips(tool, cases)
            models = [tool.models[tool.train(each.taught, Path(folder))] for each in cases]
            hours = len(models) * sum(part.end - part.start - 2 for part in talk.stretches) / 3600
            figures["false_per_hour_of_talk"] = sum(len(m.spot(talking)) for m in models) / hours
            print_figures("desk-taught", title, figures)


def print_sign_clips():
    """Each take of the filmed signs is left out in turn, and the other two teach."""
    signs, n_found = defaultdict(list), 0
    for path in sorted(DATA.glob("desk-videos/sign-*.mp4")):
        signs[path.stem.split("-")[1]].append(read_take(path))
    for out in range(3):
        model = train([Gesture(name, own[:out] + own[out + 1 :]) for name, own in signs.items()])
        for name, own in signs.items():
            n_found += [each.label for each in model.spot(own[out])] == [name]
    print(f"filmed signs     {n_found} of {3 * len(signs)} fire once, rightly", flush=True)


def keys_of(shapes, start_s):
    return [(start_s + 0.3 * n, shape) for n, shape in enumerate(shapes)]


def frame_us(model, frames):
    step, began = Engine(model).step, time.process_time()
    for frame in frames:
        step(frame)
    return 1e6 * (time.process_time() - began) / len(frames)


def cost_ratio():
    arms = load_model(STARTER_MODEL)
    signs = [
        Gesture(str(n), [hand_take(keys_of(move, 0), seed=s) for s in range(3)])
        for n, move in enumerate(MOVES)
    ]
    shape = Gesture("two", [hand_take([(1, "victory")])], GestureSettings(pose=True))
    both = train([*arms.gestures, *signs, shape])
    paths = np.random.default_rng(0).uniform(-0.3, 0.3, (len(MOVES), 4, 2))
    drawn = [
        Gesture(str(n), [path_take(path, seed=s) for s in range(3)]) for n, path in enumerate(paths)
    ]
    script, keys = Script(), []
    for move in [*MOVES, ("victory",) * 6]:
        script.gesture("swipe_left").path([(0.05, 0), (0.05, 0.02)], hand="both", lower=False)
        keys += keys_of(move, script.now)
        script.stand(2).lower()
    take = with_fingers(with_fingers(script.take(), keys), keys, hand="left")
    body = [*Take(take.points, take.times).frames()]
    trials = (arms, body), (train([*arms.gestures, *drawn]), body), (both, [*take.frames()])
    runs = [[frame_us(*trial) for trial in trials] for _ in range(N_RUNS)]
    ready_us, body_us, hands_us = map(min, zip(*runs, strict=True))
    print(f"a frame, in µs: ready gestures alone {ready_us:.0f}", end=", ")
    print(f"with six of the arm {body_us:.0f}, with six of the fingers {hands_us:.0f}")
    return hands_us / body_us


if __name__ == "__main__":
    print_scores()
    print_desk_scores()
    print_sign_clips()
    sys.exit(cost_ratio() > 2)
