"""Teach gestures from a few takes and spot them in a live skeleton stream.

The names in `__all__` are the public API. Each is imported on first use, so that the command line
and the window start without waiting for numba.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kinegest.classifiers.registry import make_classifier
    from kinegest.engine import Engine, Step, detect
    from kinegest.errors import KinegestError
    from kinegest.events import Classification, Detection, Refusal
    from kinegest.formats import read_take, read_takes, write_take
    from kinegest.gesture import Gesture, GestureSettings
    from kinegest.model import Model, train
    from kinegest.model_file import load_model, save_model
    from kinegest.places import STARTER_MODEL
    from kinegest.skeleton import Body, Frame, HandState, Joint, Take
    from kinegest.sources import open_source

__all__ = [
    "STARTER_MODEL",
    "Body",
    "Classification",
    "Detection",
    "Engine",
    "Frame",
    "Gesture",
    "GestureSettings",
    "HandState",
    "Joint",
    "KinegestError",
    "Model",
    "Refusal",
    "Step",
    "Take",
    "detect",
    "load_model",
    "make_classifier",
    "open_source",
    "read_take",
    "read_takes",
    "save_model",
    "train",
    "write_take",
]

_MODULES = {
    "classifiers.registry": ("make_classifier",),
    "engine": ("Engine", "Step", "detect"),
    "errors": ("KinegestError",),
    "events": ("Classification", "Detection", "Refusal"),
    "formats": ("read_take", "read_takes", "write_take"),
    "gesture": ("Gesture", "GestureSettings"),
    "model": ("Model", "train"),
    "model_file": ("load_model", "save_model"),
    "places": ("STARTER_MODEL",),
    "skeleton": ("Body", "Frame", "HandState", "Joint", "Take"),
    "sources": ("open_source",),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
