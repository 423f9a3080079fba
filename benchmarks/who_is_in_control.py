"""Whether control goes to the right person, in scenes that are composed of real recordings.

    KINEGEST_DATA=... python benchmarks/who_is_in_control.py

The user is one recording, and the other person is the next one, moved aside. The figure is one of
its poses with 3 mm of noise. The speaker is the user's stillest ten seconds, played to and fro for
a minute. A scene is right if the user has control in every frame that counts, under one id.
The exit code is 1 if under 90 % of any kind of scene are right.
"""

import os
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from dials import read_take

from kinegest import Body, Frame, Joint
from kinegest.tracker import PersonTracker

SETS = ("msrc12", "msrdaily", "cad60", "utd", "kard", "h36m", "reactidle", "webcam")
FPS, N_TAKES, LEAST_SHARE = 30, 8, 0.9


def track_of(path):
    """Its joints at `FPS`, starting 2.5 m before the sensor."""
    take = read_take(path)
    rows = np.searchsorted(take.clock, np.arange(take.clock[0], take.clock[-1], 1 / FPS))
    points = take.filled[rows[: 120 * FPS]]
    return points - np.nanmean(points[0], axis=0) + [0, 0, 2.5]


def to_and_fro(points, seconds):
    return np.resize(np.concatenate([points, points[::-1]]), (seconds * FPS, *points.shape[1:]))


def stillest(points, n_frames=10 * FPS):
    starts = range(0, max(len(points) - n_frames, 1), FPS)
    stretches = (points[start : start + n_frames] for start in starts)
    return min(stretches, key=lambda each: np.nanmax(np.ptp(each, axis=0)))


def scenes(user, other):
    """The arguments of `is_right` for each scene."""
    noise = np.random.default_rng(0).normal(0, 0.003, (10 * FPS, len(Joint), 3))
    walk = np.outer(np.linspace(-2, 2, 5 * FPS), [1, 0, 0])[:, None] + [0, 0, -0.8]
    first, speaker = to_and_fro(user, 10), to_and_fro(stillest(user), 65)
    stays = to_and_fro(other, 62)
    return {
        "a still figure came first": (first, other[0] + noise + [1.3, 0, -0.5], 3, 0, 0),
        "a passer-by after a minute": (speaker, to_and_fro(other, 5) + walk, 0, 60, 0),
        "a newcomer stays, nearer": (speaker, stays + np.array([1.1, 0, -0.8]), 0, 3, 0),
        "ids change places": (first, stays + np.array([1.1, 0, 0.4]), 0, 0, 45),
    }


def is_right(user, other, user_comes_s, other_comes_s, swap_every):
    tracker, ids = PersonTracker(), set()
    for n in range(len(user)):
        swapped = int(swap_every and n // swap_every % 2)
        mine, theirs = n - user_comes_s * FPS, n - other_comes_s * FPS
        bodies = [Body(user[mine], swapped)] if mine >= 0 else []
        bodies += [Body(other[theirs], 1 - swapped)] if theirs >= 0 else []
        body = tracker.follow(Frame(n / FPS, tuple(bodies)))
        if mine >= (FPS if user_comes_s else 0):
            ids.add(body.id if body and body.points is bodies[0].points else None)
    return len(ids) == 1 and None not in ids


def main():
    results = defaultdict(list)
    for name in SETS:
        paths = sorted(Path(os.environ["KINEGEST_DATA"], "people", name).rglob("*.csv.gz"))
        tracks = [track_of(path) for path in paths[:: max(len(paths) // N_TAKES, 1)][: N_TAKES + 1]]
        for user, other in pairwise(tracks):
            for title, scene in scenes(user, other).items():
                results[title].append((name, is_right(*scene)))
    for title, rows in results.items():
        wrong = [name for name, right in rows if not right]
        print(f"{title:28} {len(rows) - len(wrong)} of {len(rows)}", *wrong)
    return int(any(np.mean([r for _, r in rows]) < LEAST_SHARE for rows in results.values()))


if __name__ == "__main__":
    sys.exit(main())
