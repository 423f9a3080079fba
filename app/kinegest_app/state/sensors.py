"""The sensors on this machine, as the welcome and the Source menu offer them."""

from typing import Literal, NamedTuple


class Sensor(NamedTuple):
    """`missing` says what to install, and is empty for a sensor that can be used."""

    kind: Literal["camera", "kinect"]
    title: str
    spec: str
    missing: str = ""


def found_sensors() -> list[Sensor]:
    """Those that can be used come first. It opens none, but may take a moment."""
    from kinegest.sources.cameras import list_cameras
    from kinegest.sources.kinect import survey

    kinects = [Sensor("kinect", each.title, each.spec, each.missing) for each in survey()]
    cameras = [Sensor("camera", each.name, each.spec) for each in list_cameras()]
    return sorted(kinects + cameras, key=lambda sensor: bool(sensor.missing))
