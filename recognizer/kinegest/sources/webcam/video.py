"""A video file as a recording, for commands that take either."""

import math
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from kinegest.skeleton import Frame
from kinegest.sources.base import SourceEnded
from kinegest.sources.capture import POLL_S
from kinegest.sources.needs import ALL_IN_VIEW, Needs
from kinegest.sources.webcam.source import WebcamSource, require_tracker
from kinegest.storage.recording import Recording

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".mpg", ".mpeg")


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def video_frames(path: Path, needs: Needs = ALL_IN_VIEW) -> Iterator[Frame]:
    """A frame for each of its pictures, as fast as they can be tracked."""
    require_tracker()
    with closing(WebcamSource(path, speed=math.inf)) as source, suppress(SourceEnded):
        source.track(needs)
        while True:
            if frame := source.read(POLL_S):
                yield frame


def read_video(path: Path, needs: Needs = ALL_IN_VIEW) -> Recording:
    return Recording.of_frames(video_frames(path, needs))
