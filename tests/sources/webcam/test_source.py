import importlib.util
import math
import os
import shutil
import struct
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from kinegest.errors import SourceError
from kinegest.skeleton import HandState, Joint
from kinegest.sources import open_source
from kinegest.sources.base import SourceState
from kinegest.sources.camera_view import CameraView, camera_view
from kinegest.sources.needs import ALL_IN_VIEW, Needs
from kinegest.sources.opening import source_title
from kinegest.sources.webcam.source import WebcamSource
from kinegest.storage.formats import read_takes, write_take
from kinegest.synthetic.hand import hand_take
from sources.webcam.scenes import camera_report
from storage.samples import read_frames, read_until, stand_in_worker

needs_pose_model = pytest.mark.usefixtures("pose_model")
FILM_ON_ITS_SIDE = """
import sys, cv2, numpy, PIL.Image, matplotlib.cbook
portrait = PIL.Image.open(matplotlib.cbook.get_sample_data("grace_hopper.jpg"))
picture = numpy.rot90(portrait)[..., ::-1].copy()
video = cv2.VideoWriter(sys.argv[1], cv2.VideoWriter_fourcc(*"mp4v"), 30, picture.shape[1::-1])
for _ in range(3):
    video.write(picture)
video.release()
"""


@pytest.fixture
def pose_model(monkeypatch):
    """tests/wine/run keeps the extra in a folder whose name is not ASCII."""
    if folder := os.environ.get("WEBCAM_PACKAGES"):
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONPATH", folder)
    if importlib.util.find_spec("mediapipe") is None:
        pytest.skip("the webcam extra is not installed")


def in_clip(name):
    if "KINEGEST_DATA" not in os.environ:
        pytest.skip("KINEGEST_DATA does not name the folder of real recordings")
    return Path(os.environ["KINEGEST_DATA"], "videos", f"{name}.mkv")


@pytest.fixture
def closed_after(request):
    def keep(source):
        request.addfinalizer(source.close)
        return source

    return keep


def test_without_the_extra_the_message_gives_the_command(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(SourceError, match="uv run kinegest"):
        open_source("webcam")


def test_a_camera_that_is_absent_then_lost_says_so_and_resumes(tmp_path, closed_after):
    absent, lost = ({"fault": {"state": state}} for state in ("no sensor", "lost"))
    reports = [absent, {"time": 1}, lost, camera_report(7)]
    source = closed_after(WebcamSource(0, worker=stand_in_worker(tmp_path, reports)))
    seen = []
    for state in ("no sensor", "streaming", "lost", "streaming"):
        seen += read_until(source, lambda _, state=state: source.status.state == state)
    assert [(frame.time, len(frame.bodies)) for frame in seen] == [(1, 0), (7, 1)]


@pytest.mark.parametrize(
    ("reports", "then", "cause"),
    [
        ([{"failure": "no absl"}], "pass", "does not load .no absl.*uv run kinegest"),
        ([{"failure": "libGL.so.1: cannot open shared object file"}], "pass", "libgl1"),
        ([{"failure": "DLL load failed while importing cv2"}], "pass", "Media Feature Pack"),
        ([{"failure": "DLL load failed while importing _framework_bindings"}], "pass", "Visual C"),
        ([{"time": 0}], "sys.exit(3)", "stopped .code 3"),
        ([], "pass", "not a video"),
    ],
)
def test_a_worker_that_fails_is_reported(saved, tmp_path, closed_after, reports, then, cause):
    worker = stand_in_worker(tmp_path, reports, then)
    with pytest.raises(SourceError, match=cause):
        read_frames(closed_after(WebcamSource(saved("", "clip.mp4"), worker=worker)))


def test_a_missing_video_is_refused_at_once(tmp_path):
    with pytest.raises(SourceError, match="no such video"):
        WebcamSource(tmp_path / "absent.mp4")


def test_a_source_is_titled_by_its_camera_or_its_file():
    specs = "webcam", "webcam:1", "webcam:name=HD Pro: C920/2", "webcam:clips/a.mp4"
    assert list(map(source_title, specs)) == ["Webcam", "Webcam 1", "HD Pro: C920/2", "a.mp4"]


@pytest.fixture
def portrait_video(tmp_path):
    """Nobody, then a seated person who moves to the picture's right."""
    from matplotlib.cbook import get_sample_data
    from PIL import Image

    pictures = [Image.new("RGB", (812, 600), "blue") for _ in range(18)]
    with Image.open(get_sample_data("grace_hopper.jpg", asfileobj=False)) as portrait:
        for index, picture in enumerate(pictures[1:]):
            picture.paste(portrait, (15 * index, 0))
    video = tmp_path / "défilé.gif"
    pictures[0].save(video, save_all=True, append_images=pictures[1:], duration=100)
    return video


@needs_pose_model
@pytest.mark.parametrize("needs", [Needs(), ALL_IN_VIEW])
def test_the_real_networks_follow_a_seated_person(portrait_video, closed_after, needs):
    source = closed_after(open_source(f"webcam:{portrait_video}", speed=math.inf))
    source.track(needs)
    frames = read_frames(source)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(18) * 0.1)
    assert frames[0].bodies == ()
    (first,), (last,) = frames[5].bodies, frames[-1].bodies
    assert first.at_desk and first.id == last.id and not last.inferred
    # The picture's right is the person's left.
    assert last.points[Joint.HEAD, 0] < first.points[Joint.HEAD, 0] - 0.1
    assert np.isnan(last.points[Joint.ELBOW_LEFT, 0])
    shoulder_line = last.points[Joint.SHOULDER_RIGHT] - last.points[Joint.SHOULDER_LEFT]
    assert (0.2 < shoulder_line[0] < 0.5) == needs.teaching


@needs_pose_model
def test_the_picture_is_mirrored_and_comes_only_when_asked_for(portrait_video, closed_after):
    source = closed_after(open_source(f"webcam:{portrait_video}", speed=math.inf))
    read_until(source, lambda frames: camera_view(source) and len(frames) == 18)
    view = camera_view(source)
    assert view.pixels.shape == (473, 640, 3)
    assert view.pixels[10, -10].tolist() == [0, 0, 255]
    assert view.joints[Joint.HEAD] == pytest.approx([0.38, 0.35], abs=0.08)
    assert "array" not in repr(view)

    unwatched = closed_after(open_source(f"webcam:{portrait_video}", speed=math.inf))
    assert read_frames(unwatched) and camera_view(unwatched) is None


@needs_pose_model
def test_a_gestures_folder_may_hold_videos_where_it_has_no_tables(tmp_path):
    for name in "filmed", "exported":
        (tmp_path / name).mkdir()
    shutil.copy(in_clip("thanks"), tmp_path / "filmed" / "1.MKV")
    (tmp_path / "exported" / "1.mp4").write_text("not read")
    write_take(tmp_path / "exported" / "1.csv", hand_take([(0, "open"), (1, "fist")]))
    takes = read_takes(tmp_path)
    (filmed,), (_,) = takes["filmed"], takes["exported"]
    assert len(filmed) == 51 and filmed.rig.has_fingers


def test_an_already_mirrored_camera_is_shown_as_it_is():
    joints, fingers = np.full((25, 2), np.nan), np.full((2, 21, 2), np.nan)
    joints[Joint.HAND_LEFT] = fingers[0] = 0.1, 0.3
    view = CameraView(np.arange(6, dtype=np.uint8).reshape(1, 2, 3), joints, fingers)
    shown = camera_view(SimpleNamespace(camera_view=lambda: view, orientation={"mirror": True}))
    assert shown.pixels.tolist() == [[[3, 4, 5], [0, 1, 2]]]
    assert shown.joints[Joint.HAND_RIGHT].tolist() == shown.fingers[1, 0].tolist() == [0.9, 0.3]


@needs_pose_model
def test_a_phones_video_is_turned_upright(tmp_path, closed_after):
    video = tmp_path / "phone.mp4"
    # In a process of its own, as OpenCV must stay away from the other tests' Qt.
    subprocess.run([sys.executable, "-c", FILM_ON_ITS_SIDE, str(video)], check=True)
    as_is = struct.pack(">9i", 1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30)
    turned = struct.pack(">9i", 0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30)
    head, _, tail = video.read_bytes().rpartition(as_is)
    video.write_bytes(head + turned + tail)

    frames = read_frames(closed_after(open_source(f"webcam:{video}", speed=math.inf)))
    x, y, _ = frames[-1].bodies[0].points[Joint.HEAD]
    assert abs(x) < 0.05 < y


@needs_pose_model
def test_the_real_worker_refuses_a_file_that_is_no_video(saved, closed_after):
    with pytest.raises(SourceError, match="not a video"):
        read_frames(closed_after(open_source(f"webcam:{saved('text', 'clip.mp4')}")))


@needs_pose_model
@pytest.mark.parametrize(("camera", "title"), [("99", "Camera 99"), ("name=Nö Cam", "Nö Cam")])
def test_the_real_worker_waits_for_a_camera_that_is_not_there(closed_after, camera, title):
    source = closed_after(open_source(f"webcam:{camera}"))
    read_until(source, lambda _: source.status.state is SourceState.NO_SENSOR)
    assert source.status.advice.startswith(f"{title} is not plugged in")


@needs_pose_model
def test_across_a_room_the_real_worker_tracks_fingers_only_while_they_are_wanted(closed_after):
    source = closed_after(open_source(f"webcam:{in_clip('book')}"))
    for wanted in (False, True, False):
        source.track(Needs(fingers=wanted))
        *_, last = read_until(
            source, lambda seen, on=wanted: seen and seen[-1].bodies[0].rig.has_fingers == on
        )
        assert last.bodies[0].rig.has_fingers == wanted


@needs_pose_model
@pytest.mark.parametrize(
    ("clip", "frames", "states"),
    [
        ("yes", slice(16, 46), "CLOSED"),
        ("thanks", slice(15, 30), "OPEN"),
        ("no", slice(26, 49), "LASSO PINCH " * 3 + "LASSO"),
    ],
)
def test_the_states_of_a_real_signers_right_hand(closed_after, clip, frames, states):
    source = closed_after(open_source(f"webcam:{in_clip(clip)}", speed=math.inf))
    seen = [frame.bodies[0].hands[1] for frame in read_frames(source, frames.stop)[frames]]
    known = [state.name for state in seen if state != HandState.UNKNOWN]
    assert [name for name, _ in groupby(known)] == states.split()
