"""MediaPipe's networks, each run as a graph of its own. Only the worker process imports this.

Its ready-made classes cannot be told where to look for a hand. They also name their files by an
absolute path, and on Windows MediaPipe opens no path that is not ASCII.
"""

import cmath
import ctypes
import importlib.util
import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from kinegest.sources.webcam.landmarks import FACE_M, SHOULDERS, Crop, Face, Hand, Palm, Pose

# The package's own `__init__` loads Matplotlib and every task, which triples the time to start.
_PACKAGE: Any = importlib.util.find_spec("mediapipe")
sys.modules.setdefault("mediapipe", importlib.util.module_from_spec(_PACKAGE))

import mediapipe.python as mp  # noqa: E402
from mediapipe.framework.formats import detection_pb2, landmark_pb2  # noqa: E402, F401
from mediapipe.framework.formats.classification_pb2 import ClassificationList  # noqa: E402, F401
from mediapipe.framework.formats.rect_pb2 import NormalizedRect  # noqa: E402

MIN_PALM_SCORE = 0.3
"""MediaPipe's own 0.5 misses blurred palms. Lower costs more looks at what is no hand."""
MIN_PRESENCE = 0.1
"""Low, because the caller knows better how sure it must be of each hand."""
UNUSED_S = 5.0
"""A network that has not run for this long is unloaded. An empty room is searched more often."""

_POSE_GRAPH = "mediapipe/modules/pose_landmark/pose_landmark_cpu.binarypb"
_NOSE = 0
_M_ARENA_MAX = -8
_PALMS_IN_A_CROP = 2.6
"""The hand network was trained on crops of this width."""


class Picture:
    """A picture from OpenCV. `width` and `height` are shares of its longer side."""

    def __init__(self, time: float, pixels: np.ndarray) -> None:
        height, width = pixels.shape[:2]
        self.time, self._pixels = time, pixels
        self.width, self.height = width / max(width, height), height / max(width, height)

    @cached_property
    def packet(self) -> Any:
        rgb = cv2.cvtColor(self._pixels, cv2.COLOR_BGR2RGB)
        # MediaPipe copies an array that could still be written to.
        rgb.flags.writeable = False
        return mp.packet_creator.create_image_frame(rgb, image_format=mp.ImageFormat.SRGB)

    def place(self, x: Any, y: Any) -> Any:
        """From MediaPipe's shares of the width and the height, as numbers or arrays."""
        return (x - 0.5) * self.width + 1j * (y - 0.5) * self.height

    def middle(self, box: Any) -> complex:
        return self.place(box.xmin + box.width / 2, box.ymin + box.height / 2)

    def rectangle(self, crop: Crop) -> NormalizedRect:
        return NormalizedRect(
            x_center=crop.centre.real / self.width + 0.5,
            y_center=crop.centre.imag / self.height + 0.5,
            width=crop.size / self.width,
            height=crop.size / self.height,
            rotation=cmath.phase(crop.up * 1j),
        )


class _Graph:
    """A running graph. Its inputs are `image`, and `roi` if it looks at a crop."""

    def __init__(self, graph: Any, outputs: dict[str, str], **settings: bool | int) -> None:
        """`outputs` maps the names of its streams to those under which `run` returns them."""
        self._graph = graph
        self._results: dict[str, Any] = {}
        self._time_us = 0
        for stream in outputs:
            graph.observe_output_stream(
                stream, lambda name, packet: self._results.update({outputs[name]: packet})
            )
        graph.start_run({name: _packet(value) for name, value in settings.items()})

    def run(self, picture: Picture, crop: Crop | None = None) -> dict[str, Any]:
        """The packet of each output that has one."""
        self._results.clear()
        self._time_us = max(self._time_us + 1, round(picture.time * 1e6))
        self._graph.add_packet_to_input_stream("image", picture.packet.at(self._time_us))
        if crop is not None:
            packet = mp.packet_creator.create_proto(picture.rectangle(crop))
            self._graph.add_packet_to_input_stream("roi", packet.at(self._time_us))
        self._graph.wait_until_idle()
        return self._results

    def close(self) -> None:
        self._graph.close()
        # The observers refer back to this object, from where the garbage collector cannot see.
        del self._graph


def _built_in(name: str, inputs: list[str], outputs: list[str], **settings: int) -> _Graph:
    """One of MediaPipe's own graphs. Those of hands get our thresholds, and give `presence`."""
    parts = {"input_stream": inputs, "output_stream": outputs, "input_side_packet": settings}
    links = [f"{part}: '{each.upper()}:{each}'" for part in parts for each in parts[part]]
    fed = " ".join(f"input_stream: '{each}'" for each in inputs)
    expanded = mp.ValidatedGraphConfig()
    expanded.initialize(graph_config=f"{fed} node {{ calculator: '{name}' {' '.join(links)} }}")
    # The thresholds lie deep in the graphs, and are no settings of theirs.
    config = re.sub(r"(?<= threshold: )0\.5", str(MIN_PRESENCE), expanded.text_config)
    if name == "PalmDetectionCpu":
        config = re.sub(r"(?<= min_score_thresh: )0\.5", str(MIN_PALM_SCORE), config)
    streams = {each: each for each in outputs}
    streams |= dict.fromkeys(re.findall(r"\w+hand_presence_score", config), "presence")
    return _Graph(mp.CalculatorGraph(graph_config=config), streams, **settings)


def _pose_graph() -> _Graph:
    return _Graph(
        mp.CalculatorGraph(binary_graph_path=_POSE_GRAPH),
        {"pose_landmarks": "seen", "pose_world_landmarks": "world"},
        model_complexity=1,  # the only size that MediaPipe carries
        smooth_landmarks=True,
        use_prev_landmarks=True,
        enable_segmentation=False,
        smooth_segmentation=False,
    )


_OF_CROP, _OF_HAND = ["image", "roi"], ["landmarks", "handedness"]
_GRAPHS: dict[str, Callable[[], _Graph]] = {
    "pose": _pose_graph,
    "faces": partial(_built_in, "FaceDetectionShortRangeCpu", ["image"], ["detections"]),
    "palms": partial(_built_in, "PalmDetectionCpu", ["image"], ["detections"], model_complexity=1),
    "recrop": partial(_built_in, "HandRecropByRoiCpu", _OF_CROP, ["hand_roi_from_recrop"]),
    "hand": partial(_built_in, "HandLandmarkCpu", _OF_CROP, _OF_HAND, model_complexity=1),
    "quick hand": partial(_built_in, "HandLandmarkCpu", _OF_CROP, _OF_HAND, model_complexity=0),
}


class Networks:
    """The `Detectors`. Each holds 20 to 110 MB, so it is loaded only while it is in use."""

    def __init__(self) -> None:
        _tell_allocator("mallopt", _M_ARENA_MAX, 1)
        os.chdir(Path(_PACKAGE.origin).parents[1])
        mp.resource_util.set_resource_dir(".")
        # One is loaded at once, so that a broken install shows before a camera is opened.
        self._graphs = {"faces": _GRAPHS["faces"]()}
        self._used_at = {"faces": 0.0}

    def release_unused(self, time: float, *, at_desk: bool) -> None:
        """At a desk the hand network stays, since loading it would lose the start of a swipe."""
        for name in list(self._graphs):
            if time - self._used_at[name] > UNUSED_S and not (at_desk and name == "hand"):
                self._graphs.pop(name).close()
                _tell_allocator("malloc_trim", 0)

    def _run(self, name: str, picture: Picture, crop: Crop | None = None) -> dict[str, Any]:
        if name not in self._graphs:
            self._graphs[name] = _GRAPHS[name]()
        self._used_at[name] = picture.time
        return self._graphs[name].run(picture, crop)

    def pose(self, picture: Picture) -> Pose | None:
        found = self._run("pose", picture)
        if "world" not in found:
            return None
        seen = _landmarks(found["seen"])
        # It makes a whole body of a hand or a shadow, mostly beyond the picture's edge.
        if not any(0 < seen[at].x < 1 and 0 < seen[at].y < 1 for at in (_NOSE, *SHOULDERS)):
            return None
        x, y, visibility = np.array([(each.x, each.y, each.visibility) for each in seen]).T
        return Pose(_xyz(found["world"]), picture.place(x, y), visibility)

    def faces(self, picture: Picture) -> list[Face]:
        detections = _detections(self._run("faces", picture))
        boxes = [each.location_data.relative_bounding_box for each in detections]
        return [Face(picture.middle(box), FACE_M / (box.width * picture.width)) for box in boxes]

    def palms(self, picture: Picture) -> list[Palm]:
        palms = []
        for palm in _detections(self._run("palms", picture)):
            box = palm.location_data.relative_bounding_box
            wrist, _, knuckle, *_ = palm.location_data.relative_keypoints
            along = picture.place(knuckle.x, knuckle.y) - picture.place(wrist.x, wrist.y)
            size, up = box.width * picture.width, cmath.rect(1, cmath.phase(along))
            crop = Crop(picture.middle(box) + size / 2 * up, _PALMS_IN_A_CROP * size, up)
            palms.append(Palm(crop, palm.score[0]))
        return palms

    def tightened(self, picture: Picture, crop: Crop) -> Crop:
        found = self._run("recrop", picture, crop)
        if not found:
            return crop
        box = mp.packet_getter.get_proto(found["hand_roi_from_recrop"])
        up = cmath.rect(1, box.rotation) / 1j
        return Crop(picture.place(box.x_center, box.y_center), box.width * picture.width, up)

    def hand(self, picture: Picture, crop: Crop, *, quick: bool) -> Hand | None:
        found = self._run("quick hand" if quick else "hand", picture, crop)
        if "landmarks" not in found:
            return None
        # Its points in metres are not used: they show a flat hand as curled by a third.
        x, y, z = _xyz(found["landmarks"]).T
        side = mp.packet_getter.get_proto(found["handedness"]).classification[0]
        return Hand(
            places=picture.place(x, y),
            depths=z * picture.width,
            # The network names the sides as they are in a mirror.
            rightness=(2 * side.score - 1) * (1 if side.label == "Left" else -1),
            presence=mp.packet_getter.get_float(found["presence"]),
        )


def _tell_allocator(function: str, *arguments: int) -> None:
    """GNU's C library keeps freed memory, for each thread, unless it is told not to."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), function):
        getattr(library, function)(*arguments)


def _detections(found: dict[str, Any]) -> list[Any]:
    """The surest first."""
    detections = mp.packet_getter.get_proto_list(found["detections"]) if found else []
    return sorted(detections, key=lambda each: -each.score[0])


def _landmarks(packet: Any) -> Sequence[Any]:
    return mp.packet_getter.get_proto(packet).landmark


def _xyz(packet: Any) -> np.ndarray:
    return np.array([(each.x, each.y, each.z) for each in _landmarks(packet)])


def _packet(value: bool | int) -> Any:
    make = mp.packet_creator
    return make.create_bool(value) if isinstance(value, bool) else make.create_int(value)
