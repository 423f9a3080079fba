"""A video file as a recording, so that whatever reads a file of takes reads a video too."""

import math
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from kinegest.errors import FileError
from kinegest.limits import MAX_FINGER_ROWS
from kinegest.skeleton import Frame
from kinegest.sources.base import SourceEnded
from kinegest.sources.capture import POLL_S
from kinegest.sources.needs import ALL_IN_VIEW, Needs
from kinegest.sources.webcam.source import WebcamSource, require_tracker
from kinegest.storage.recording import Recording


def video_frames(path: Path, needs: Needs = ALL_IN_VIEW) -> Iterator[Frame]:
    """A frame for each of its pictures, as fast as they can be tracked."""
    require_tracker()
    with closing(WebcamSource(path, speed=math.inf)) as source, suppress(SourceEnded):
        source.track(needs)
        while True:
            if frame := source.read(POLL_S):
                yield frame


def read_video(path: Path, needs: Needs = ALL_IN_VIEW) -> Recording:
    frames = list(islice(video_frames(path, needs), MAX_FINGER_ROWS + 1))
    if len(frames) > MAX_FINGER_ROWS:
        raise FileError(f"{path}: past the limit of {MAX_FINGER_ROWS:,} pictures. Split it.")
    if not any(frame.bodies for frame in frames):
        raise FileError(f"{path}: nobody is seen in it. Film a hand or a person, in good light.")
    return Recording.of_frames(frames)
