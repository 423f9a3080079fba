"""Found and silent for five commands of UTD-MHAD, ready and taught, through the public API.

    python benchmarks/utd_mhad.py FOLDER

FOLDER holds the `a1_s1_t1_skeleton.mat` files of the data set by Chen, Jafari and Kehtarnavaz
(2015). A command is found if it fires exactly once, under its own name. Each of the 22 other
actions is silent if nothing fires. Taught commands learn from two of a person's takes and are
shown the others, both ways round.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.io import loadmat

import kinegest

FPS = 19
"""The files have no times. This rate was measured against the data set's gyroscope."""
COMMANDS = {
    1: "swipe_left",
    2: "swipe_right",
    3: "wave",
    9: "circle_clockwise",
    10: "circle_counterclockwise",
}
LIMBS = ("SHOULDER", "ELBOW", "WRIST", "HAND"), ("HIP", "KNEE", "ANKLE", "FOOT")
NAMES = ["HEAD", "SPINE_SHOULDER", "SPINE_MID", "SPINE_BASE"]
NAMES += [f"{part}_{side}" for limb in LIMBS for side in ("LEFT", "RIGHT") for part in limb]
JOINTS = [kinegest.Joint[name] for name in NAMES]
JITTER_M = 0.0015


def read_people(folder):
    """Each person's takes of each action, as arrays of shape (n_frames, 20, 3)."""
    people = defaultdict(lambda: defaultdict(list))
    for path in sorted(folder.rglob("a*_s*_t*_skeleton.mat")):
        action, person, _ = map(int, re.findall(r"\d+", path.name))
        people[person][action].append(loadmat(path)["d_skel"].transpose(2, 0, 1))
    return people


def as_take(points):
    return kinegest.Take.of_joints(JOINTS, points, np.arange(len(points)) / FPS)


def fired(model, points):
    """The labels that fire in a take with a second of standing still added at each end."""
    rng = np.random.default_rng(0)
    before, after = (rng.normal(pose, JITTER_M, (FPS, *pose.shape)) for pose in points[[0, -1]])
    return [each.label for each in model.spot(as_take(np.concatenate([before, points, after])))]


def outcomes(model, actions, shown=slice(None)):
    """For each take that is shown, whether it is a command, and whether the result was right."""
    for action, takes in actions.items():
        expected = [COMMANDS[action]] if action in COMMANDS else []
        for points in takes[shown]:
            yield bool(expected), fired(model, points) == expected


def taught_outcomes(actions):
    for taught, shown in ((slice(2), slice(2, None)), (slice(2, None), slice(2))):
        gestures = [
            kinegest.Gesture(name, [as_take(points) for points in actions[action][taught]])
            for action, name in COMMANDS.items()
            if actions[action][taught]
        ]
        yield from outcomes(kinegest.train(gestures), actions, shown)


def report(title, results):
    cells = []
    for measure, wanted in (("found", True), ("silent", False)):
        right = [is_right for is_command, is_right in results if is_command == wanted]
        cells.append(f"{measure} {sum(right)} of {len(right)} ({np.mean(right):.1%})")
    print(f"{title:8}{', '.join(cells)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the folder of UTD-MHAD's skeleton files")
    folder = parser.parse_args().folder
    people = list(read_people(folder).values())
    if not people:
        parser.error(f"{folder} holds no file such as a1_s1_t1_skeleton.mat.")
    print(f"{len(people)} people")
    ready = kinegest.load_model(kinegest.STARTER_MODEL)
    report("ready", [each for actions in people for each in outcomes(ready, actions)])
    report("taught", [each for actions in people for each in taught_outcomes(actions)])


if __name__ == "__main__":
    main()
