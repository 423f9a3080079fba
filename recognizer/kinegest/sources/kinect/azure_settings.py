"""The user's settings for the Azure Kinect, and where its libraries are."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from kinegest.errors import SourceError
from kinegest.sources.opening import path_in

MODES = ("gpu", "cpu", "cuda", "tensorrt", "directml")
"""In the order of the SDK's numbers. `gpu` is DirectML on Windows, and CUDA on Linux."""
_IS_WINDOWS = sys.platform == "win32"
SENSOR_LIBRARY = "k4a.dll" if _IS_WINDOWS else "libk4a.so*"
TRACKER_LIBRARY = "k4abt.dll" if _IS_WINDOWS else "libk4abt.so*"
# `tools` comes before `bin`, since only it holds every library that the tracker loads.
_PARTS_OF_AN_SDK = ("", "tools", "bin", "lib", "sdk/windows-desktop/amd64/release/bin")


class AzureSettings(NamedTuple):
    mode: str = "gpu"
    gpu: int = 0
    lite: bool = False
    folder: Path | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read words with colons between, such as `cuda:1:lite`. A folder comes last."""
        settings = cls()
        while text := text.strip():
            word, _, rest = text.partition(":")
            if (word := word.strip().lower()) in MODES:
                settings = settings._replace(mode=word)
            elif word == "lite":
                settings = settings._replace(lite=True)
            elif re.fullmatch("[0-9]{1,2}", word):
                settings = settings._replace(gpu=int(word))
            else:
                # Explorer's "Copy as path" adds quotes.
                return settings._replace(folder=_folder(text.strip('"')))
            text = rest
        return settings

    @property
    def model_file(self) -> str:
        return f"dnn_model_2_0{'_lite' * self.lite}_op11.onnx"

    def find(self, pattern: str) -> Path | None:
        """In the chosen folder, or else in the usual ones: a Femto's folder has no tracker."""
        found = (_file_in(sdk, pattern) for sdk in (self.folder, *_usual_folders()) if sdk)
        return next(filter(None, found), None)


def _folder(text: str) -> Path:
    folder = path_in(text).absolute()
    if not os.path.isdir(folder):  # noqa: PTH112 (Path's own raises on a name that is too long)
        raise SourceError(
            f"{text!r} is neither a folder nor a setting of kinect:azure. Give a mode "
            f"({', '.join(MODES)}), a GPU's number, lite, and last a folder, with colons between."
        )
    if not (_file_in(folder, SENSOR_LIBRARY) or _file_in(folder, TRACKER_LIBRARY)):
        raise SourceError(
            f"{folder} holds neither {SENSOR_LIBRARY} nor {TRACKER_LIBRARY}. Give the folder of "
            "the body tracking SDK or, for a Femto, that of Orbbec's K4A wrapper."
        )
    return folder


def _file_in(sdk: Path, pattern: str) -> Path | None:
    files = (path for part in _PARTS_OF_AN_SDK for path in sorted((sdk / part).glob(pattern)))
    return next((path for path in files if path.is_file()), None)


def _usual_folders() -> Iterator[Path]:
    if _IS_WINDOWS:
        programs = Path(os.environ.get("PROGRAMFILES", "C:/Program Files"))
        yield programs / "Azure Kinect Body Tracking SDK"
        yield from sorted(programs.glob("Azure Kinect SDK v*"), reverse=True)
    else:
        yield from map(Path, ("/usr/local", "/usr/lib/x86_64-linux-gnu", "/usr"))
