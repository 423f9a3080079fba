"""The sources by name. Each driver is imported only when it is named."""

from __future__ import annotations

import os
import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kinegest.errors import SourceError

if TYPE_CHECKING:
    from kinegest.orientation import Orientation
    from kinegest.sources.base import Source


class Question(NamedTuple):
    """What the window asks for to complete a source. It remembers the answer under `key`."""

    key: str
    prompt: str
    usual: str = ""


class Variant(NamedTuple):
    """A form of a source that the window offers by name. An answer is added to `detail`."""

    title: str
    detail: str
    question: Question | None = None


class SourceKind(NamedTuple):
    """How a source is written and shown, and what makes it.

    Attributes
    ----------
    maker : str
        A class or function in `kinegest.sources`, as `module:name`.
    title : str
        Its name in the window.
    detail : str
        What follows the colon, in brackets if it may be left out. The maker gets that text first.
    options : tuple of str
        The arguments of `open_source` that the maker takes too.
    caption : str
        Its entry in the window's menu, if not the title.
    question : Question or None
        How the window asks for a detail that is not a file.
    variants : tuple of Variant
    available : str
        A quick function, named as the maker is, that tells whether the sensor is set up here.
        The window starts with the first source that is.
    """

    maker: str
    title: str
    detail: str = ""
    options: tuple[str, ...] = ()
    caption: str = ""
    question: Question | None = None
    variants: tuple[Variant, ...] = ()
    available: str = ""

    @property
    def needs_file(self) -> bool:
        return self.detail == ":FILE"


BY_NAME = "name="
"""Marks a camera's name after `webcam:`, where other text is a video file."""
_REPLAY_OPTIONS = ("speed", "loop", "mirror", "upside_down", "axes")
_OSC_PORT = Question(
    "osc_port",
    "The port to listen on. For a sender on another machine, give 0.0.0.0:PORT.",
    "12345",
)
_AZURE_SETTINGS = Question(
    "azure_settings",
    "Give any of these, with colons between, as in cuda:lite\n\n"
    "A mode: gpu, cpu, cuda, tensorrt or directml\n"
    "The number of a graphics card, from 0\n"
    "lite, for a faster and rougher tracker\n"
    "Last, the folder of the SDK. A Femto needs that of Orbbec's K4A wrapper.",
    "gpu",
)
_KINECTS = (
    Variant("Kinect v1", "v1"),
    Variant("Kinect v1, seated", "v1:seated"),
    Variant("Kinect v2", "v2"),
    Variant("Azure Kinect", "azure"),
    Variant("Azure Kinect, on the CPU", "azure:cpu"),
    Variant("Azure Kinect or Femto", "azure", _AZURE_SETTINGS),
)
SOURCES = {
    "kinect": SourceKind(
        "kinect:KinectSource.parse",
        "Kinect",
        "[:MODEL]",
        variants=_KINECTS,
        available="kinect:runtime_installed",
    ),
    "webcam": SourceKind("webcam.source:open_webcam", "Webcam", "[:CAMERA]", ("speed",)),
    "osc": SourceKind(
        "osc:OscSource.parse", "OSC", ":PORT", caption="Skeletons over OSC", question=_OSC_PORT
    ),
    "replay": SourceKind(
        "replay:open_replay", "Replay", ":FILE", _REPLAY_OPTIONS, caption="Replay a recording"
    ),
    "demo": SourceKind("replay:open_demo", "Demo", "", _REPLAY_OPTIONS),
}
MAIN_SENSOR = next(iter(SOURCES))
"""What is checked when no source is named."""


def available_source() -> str | None:
    """The first source whose sensor is set up on this machine."""
    offered = (name for name, kind in SOURCES.items() if kind.available)
    return next((name for name in offered if _resolve(SOURCES[name].available)()), None)


def variant_of(spec: str) -> Variant | None:
    """The first variant that `spec` is, with or without an answer."""
    name, _, detail = spec.lower().partition(":")
    for variant in SOURCES[name].variants if name in SOURCES else ():
        if detail == variant.detail or (variant.question and detail.startswith(variant.detail)):
            return variant
    return None


def source_title(spec: str) -> str:
    name, _, detail = spec.partition(":")
    if (kind := SOURCES.get(name)) is None:
        return spec or "No source"
    if variant := variant_of(spec):
        return variant.title
    if name == "webcam" and not detail.isdecimal():
        camera = detail.removeprefix(BY_NAME)
        return camera if camera != detail else Path(detail).name or kind.title
    return Path(detail).name if kind.needs_file else f"{kind.title} {detail}".strip()


def source_forms() -> str:
    """Every source as it is written, for help and messages."""
    *others, last = (f"{name}{kind.detail}" for name, kind in SOURCES.items())
    return f"{', '.join(others)} or {last}"


def open_source(
    spec: str,
    *,
    speed: float = 1.0,
    loop: bool = False,
    mirror: bool = False,
    upside_down: bool = False,
    axes: str = "",
) -> Source:
    """Make the source that `spec` names.

    Parameters
    ----------
    spec : str
        `kinect`, `kinect:v1`, `kinect:v1:seated`, `kinect:v2`, `kinect:azure`,
        `kinect:azure:SETTINGS`, `webcam`, `webcam:NUMBER`, `webcam:name=CAMERA`,
        `webcam:VIDEO`, `osc:PORT`, `osc:HOST:PORT`, `replay:FILE` or `demo`.
    speed, loop
        How a recording is played. A video takes `speed` too; live sources ignore both.
    mirror, upside_down
        Mend a source in which left and right have changed places, or in which y runs down.
    axes : str
        Where any other x, y and z point, as in `down-right-away`.
    """
    name, _, detail = spec.strip().partition(":")
    kind = SOURCES.get(name.lower())
    if kind is None or (not kind.detail if detail else kind.detail.startswith(":")):
        raise SourceError(f"{spec!r} is not a source. Use {source_forms()}.")
    orientation: Orientation = {"mirror": mirror, "upside_down": upside_down, "axes": axes}
    given = {"speed": speed, "loop": loop, **orientation}
    make = _resolve(kind.maker)
    source = make(*[detail] if detail else [], **{option: given[option] for option in kind.options})
    if "mirror" in kind.options or not any(orientation.values()):
        return source
    from kinegest.sources.reoriented import ReorientedSource

    return ReorientedSource(source, orientation)


def path_in(detail: str) -> Path:
    """The file named after a source's colon."""
    # A shell leaves a ~ after the colon as it is. Path's own method raises on "~notes.csv".
    return Path(os.path.expanduser(detail))  # noqa: PTH111


def _resolve(name: str) -> Any:
    return pkgutil.resolve_name(f"kinegest.sources.{name}")
