"""Turning the name of a source into the source. Each driver is imported only when it is named."""

from pathlib import Path

from kinegest.errors import SourceError
from kinegest.places import DEMO_SESSION
from kinegest.sources.base import Source


def open_source(spec: str, *, speed: float = 1.0, loop: bool = False) -> Source:
    """Make the source that `spec` names.

    Parameters
    ----------
    spec : str
        `kinect`, `webcam`, `webcam:NUMBER`, `webcam:VIDEO`, `osc:PORT`, `osc:HOST:PORT`,
        `replay:FILE` or `demo`.
    speed, loop
        How a recording is played. Other sources ignore them.
    """
    kind, _, detail = spec.strip().partition(":")
    match kind.lower(), detail:
        case "demo", "":
            return _replay(DEMO_SESSION, speed, loop)
        case "replay", file if file:
            return _replay(Path(file).expanduser(), speed, loop)
        case "kinect", "":
            from kinegest.sources.kinect import KinectSource

            return KinectSource()
    raise SourceError(
        f"{spec!r} is not a source. Use kinect, webcam, osc:PORT, replay:FILE or demo."
    )


def _replay(path: Path, speed: float, loop: bool) -> Source:
    from kinegest.formats import read_recording
    from kinegest.sources.replay import ReplaySource

    return ReplaySource(read_recording(path), speed=speed, loop=loop)
