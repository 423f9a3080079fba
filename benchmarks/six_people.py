"""What a frame costs with six people in view, each with gestures and values.

    KINEGEST_DATA=... python benchmarks/six_people.py

Six real Jackknife sessions are set side by side, and played to an armed session with the first
person's 14 gestures and one dial. Each person sends a hand's x and y, the hands' distance, their
place and the dial over OSC, to a socket that is opened here. The first has a pointer too, which
is measured but does not move the mouse. A frame's time is CPU time, the least of five runs.
The exit code is 1 past the limit.
"""

import os
import socket
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tomlkit

from kinegest import Body, Frame, GestureSettings, read_take, read_takes
from kinegest.profile import Profile
from kinegest.session.session import Session

LIMIT_MS = 1.0
N_FRAMES, N_RUNS = 900, 5
VALUES = ("hand_right.x", "hand_right.y", "hands.distance", "room.x", "dial")


def crowd(folders):
    tracks = [read_take(folder / "session.csv").points[:N_FRAMES] for folder in folders]
    return [
        Frame(n / 30, tuple(Body(t[n] + [i - 2.5, 0, 0], i + 1) for i, t in enumerate(tracks)))
        for n in range(N_FRAMES)
    ]


def teach(folder, takes, port):
    with Profile(folder, write=True) as profile:
        for name, group in takes.items():
            profile.add_takes(name, group)
        profile.add_takes("dial", takes["push"][:1], GestureSettings(dial=True))
        tables = [{"value": v, "osc": f"127.0.0.1:{port}/{{player}}/{v}"} for v in VALUES]
        tables.append({"value": "pointer.x", "osc": f"127.0.0.1:{port}/pointer"})
        profile.bindings_path.write_text(tomlkit.dumps({"follow": tables}), encoding="utf-8")


def frame_ms(folder, frames, armed):
    """On the stream's thread, and on all threads; then the number of values. A row a frame."""
    session = Session(lambda _: None, threads=False)
    session.open_profile(folder)
    session.poll()
    session.stream.tracker.people = 6
    dispatcher = session.switchboard.dispatcher
    session.switchboard.set_armed(armed)
    rows = []
    for frame in frames:
        own_s, all_s = time.thread_time(), time.process_time()
        session.step(frame)
        own_s = time.thread_time() - own_s
        dispatcher.wait(1)
        rows.append((1000 * own_s, 1000 * (time.process_time() - all_s), len(dispatcher.readings)))
    session.close()
    return rows


def means(*arguments):
    return np.min([frame_ms(*arguments) for _ in range(N_RUNS)], axis=0).mean(axis=0)


def main():
    folders = sorted(Path(os.environ["KINEGEST_DATA"], "jk2017").glob("U*"))[:6]
    frames = crowd(folders)
    with socket.socket(type=socket.SOCK_DGRAM) as sink, tempfile.TemporaryDirectory() as home:
        sink.bind(("127.0.0.1", 0))
        teach(Path(home), read_takes(folders[0] / "takes"), sink.getsockname()[1])
        bare, _, _ = means(Path(home), frames, False)
        own, whole, n_values = means(Path(home), frames, True)
    print(f"gestures alone (ms)                 {bare:6.2f}")
    print(f"with {n_values:.0f} values (ms)                 {own:6.2f}   limit {LIMIT_MS}")
    print(f"with the thread that sends too (ms) {whole:6.2f}   limit {LIMIT_MS}")
    return int(whole > LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())
