"""The webcam's cost beside MediaPipe's Hands, at rest, and in memory.

    KINEGEST_DATA=... xvfb-run -a python benchmarks/webcam.py [desk] [room] [rest] [memory]

Times are CPU times of all processes. A stand-in camera serves 720p JPEG pictures, as a real one
does. The exit code is 1 if a figure misses its limit.
"""

import math
import os
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
import psutil

from kinegest import Engine, load_model
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.needs import NOTHING, Needs
from kinegest.sources.webcam.serving import serve
from kinegest.sources.webcam.shots import CAMERA_SIZE, Shot
from kinegest.sources.webcam.source import TrackerSource

COST_LIMIT = 1.2
REST_LIMIT = 0.05
WAKE_LIMIT_S = 0.5
MEMORY_LIMIT_MB = 600

DATA = Path(os.environ.get("KINEGEST_DATA", "."))
STARTER = Path(__file__).parents[1] / "models" / "starter.kgm"
DESK_CLIPS = {
    "a swipe": "desk-videos/hagrid2-p2-swipe_left.mp4",
    "a sign": "desk-videos/sign-num3-1.mp4",
    "talk": "desk-videos/talk-2.mp4",
}
ROOM_CLIP = "videos/walk.mkv"
FPS = 30
WARM_UP = 15
MEMORY_S = 12
WINDOW = """
import sys
from window_rig import run_until, starter_window
with starter_window() as window:
    window.workspace.sources.choose(sys.argv[1])
    run_until(lambda: False)
"""
REST_S = 20
"""How long each room is empty."""
SETTLE_S = 8
"""How much of that is left out, while the tracker starts and gets used to a curtain."""


def jpegs_of(clip):
    """Its pictures, fitted into a camera's."""
    video, jpegs = cv2.VideoCapture(str(DATA / clip)), []
    while (pixels := video.read()[1]) is not None:
        scale = min(np.divide(CAMERA_SIZE, pixels.shape[1::-1]))
        fitted = cv2.resize(pixels, None, fx=scale, fy=scale)
        side, top = np.subtract(CAMERA_SIZE, fitted.shape[1::-1]).tolist()
        edges = top // 2, top - top // 2, side // 2, side - side // 2
        jpegs.append(cv2.imencode(".jpg", cv2.copyMakeBorder(fitted, *edges, 0))[1])
    return jpegs


def empty_room(with_curtain):
    """A second of a synthetic wall with shelves, and the camera's noise."""
    random = np.random.default_rng(0)
    wall = cv2.resize(random.uniform(60, 200, (9, 16, 3)), CAMERA_SIZE, interpolation=0)
    for index in range(FPS):
        pixels = wall + random.normal(0, 3, (*wall.shape[:2], 1))
        if with_curtain:
            pixels[:, : 100 + 6 * abs(index - FPS // 2)] = 30
        yield cv2.imencode(".jpg", cv2.blur(pixels, (3, 3)).astype(np.uint8))[1]


def camera(clip, room=""):
    """The stand-in, in the tracker's process. With a `room`, it keeps time, and `clip` follows."""
    jpegs = jpegs_of(clip)
    if room:
        jpegs = list(empty_room(room == "curtain")) * REST_S + jpegs[:FPS]
    for index, jpeg in enumerate(jpegs):
        time.sleep(1 / FPS if room else 0)
        yield Shot(index / FPS, partial(cv2.imdecode, jpeg, cv2.IMREAD_COLOR))
    # A status marks the end, since the process must outlive the last reading of its time.
    yield SourceStatus(SourceState.PAUSED)
    time.sleep(600)


def cpu_s():
    me = psutil.Process()
    return sum(sum(each.cpu_times()[:2]) for each in (me, *me.children()))


def played(model, needs, *arguments, skip=WARM_UP, until=math.inf):
    """The frames of the stand-in, and the CPU time a frame from picture to event."""
    engine, frames, spent = Engine(model), [], []
    source = TrackerSource([sys.executable, __file__, "--camera", *arguments], live=False)
    with closing(source):
        source.track(needs)
        while (frame := source.read(600)) is not None:
            engine.step(frame)
            frames.append(frame)
            if len(frames) in (skip, until):
                spent.append(cpu_s())
        spent.append(cpu_s())
    return frames, (spent[1] - spent[0]) / (min(until, len(frames)) - skip)


def hands_alone_s(clip, model_complexity):
    from mediapipe.python.solutions.hands import Hands

    jpegs = jpegs_of(clip)
    with Hands(model_complexity=model_complexity) as hands:
        for index, jpeg in enumerate(jpegs):
            if index == WARM_UP:
                started = time.process_time()
            hands.process(cv2.cvtColor(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB))
        return (time.process_time() - started) / (len(jpegs) - WARM_UP)


def desk():
    model, rows = load_model(STARTER), []
    for name, clip in DESK_CLIPS.items():
        rows.append([played(model, Needs(), clip)[1], *map(partial(hands_alone_s, clip), (1, 0))])
        ours, full, lite = 1000 * np.array(rows[-1])
        print(f"{name}: {ours:.1f} ms a frame; Hands alone {full:.1f}, and its lite {lite:.1f}")
    ours, full, lite = np.sum(rows, axis=0)
    print(f"desk: {ours / full:.2f} times Hands (limit {COST_LIMIT}), {ours / lite:.2f} its lite")
    return ours / full <= COST_LIMIT


def room():
    model = load_model(STARTER)
    for name, needs in {"a body": Needs(), "with fingers": Needs(fingers=True)}.items():
        print(f"across a room, {name}: {1000 * played(model, needs, ROOM_CLIP)[1]:.1f} ms a frame")
    return True


def rest():
    model, passed = load_model(STARTER), True
    cases = {
        "an empty room": (Needs(), "still"),
        "a curtain that moves": (Needs(), "curtain"),
        "nothing needed": (NOTHING, "curtain"),
    }
    for name, (needs, kind) in cases.items():
        clip = DESK_CLIPS["talk"]
        frames, cost_s = played(model, needs, clip, kind, skip=SETTLE_S * FPS, until=REST_S * FPS)
        print(f"{name}: {FPS * cost_s:.1%} of a core (limit {REST_LIMIT:.0%})")
        passed &= FPS * cost_s < REST_LIMIT
        if needs.person:
            wake_s = next((each.time for each in frames if each.bodies), math.inf) - REST_S
            print(f"  sees a newcomer after {wake_s:.2f} s (limit {WAKE_LIMIT_S} s)")
            passed &= 0 <= wake_s <= WAKE_LIMIT_S
    return passed


def memory():
    """What the window and the tracker hold, with the ready gestures, once they have settled."""
    most_mb = 0
    for name, clip in {"at a desk": DESK_CLIPS["a swipe"], "across a room": ROOM_CLIP}.items():
        with tempfile.TemporaryDirectory() as home:
            video = looped(clip, Path(home, "clip.avi"))
            command = sys.executable, "-c", WINDOW, f"webcam:{video}"
            with psutil.Popen(
                command, cwd=Path(__file__).parent, env=os.environ | {"TMPDIR": home}
            ) as window:
                held = held_while_tracking(window)
                window.kill()
        window_mb, tracker_mb = held[3 * len(held) // 4]
        print(
            f"window and tracker, {name}: {window_mb} + {tracker_mb} MB "
            f"(limit {MEMORY_LIMIT_MB}), and {max(map(sum, held))} at the most"
        )
        most_mb = max(most_mb, window_mb + tracker_mb)
    return most_mb < MEMORY_LIMIT_MB


def looped(clip, path):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, CAMERA_SIZE)
    for jpeg in islice(cycle(jpegs_of(clip)), MEMORY_S * FPS):
        video.write(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    video.release()
    return path


def held_while_tracking(window):
    held = []
    while window.poll() is None:
        try:
            (tracker,) = (each for each in window.children() if "video" in each.cmdline())
            held.append([each.memory_info().rss // 10**6 for each in (window, tracker)])
        except (ValueError, psutil.Error):
            if held:
                break
        time.sleep(0.5)
    return held


if __name__ == "__main__":
    if sys.argv[1:2] == ["--camera"]:
        serve(partial(camera, *sys.argv[2:]))
    else:
        cv2.setNumThreads(1)
        parts = {part.__name__: part for part in (desk, room, rest, memory)}
        sys.exit(not all([parts[name]() for name in sys.argv[1:] or parts]))  # noqa: C419
