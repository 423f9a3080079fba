"""What the source and its worker process say to each other, as one line of JSON each."""

import msgspec
import numpy as np

from kinegest.rig import BODY, BODY_WITH_FINGERS, HANDS, N_FINGER_POINTS
from kinegest.skeleton import Body, Floats, HandState, Joint, body_over
from kinegest.sources.base import SourceStatus
from kinegest.sources.camera_view import CameraView
from kinegest.sources.needs import Needs


class Orders(msgspec.Struct, frozen=True):
    needs: Needs
    with_picture: bool = False


class PackedBody(msgspec.Struct):
    id: int
    points: bytes
    fingers: bytes | None
    hands: tuple[HandState, HandState]
    inferred: frozenset[Joint]
    at_desk: bool

    @classmethod
    def of(cls, body: Body) -> "PackedBody":
        fingers = None if body.fingers is None else body.fingers.tobytes()
        return cls(body.id, body.points.tobytes(), fingers, body.hands, body.inferred, body.at_desk)

    def unpacked(self) -> Body:
        fingers = _floats(self.fingers, 2, N_FINGER_POINTS, 3) if self.fingers else None
        rig = HANDS if self.at_desk else BODY_WITH_FINGERS if self.fingers else BODY
        points = _floats(self.points, -1, 3)
        return body_over(points, self.id, self.hands, self.inferred, fingers, rig)


class PackedView(msgspec.Struct):
    width: int
    pixels: bytes
    joints: bytes
    fingers: bytes

    @classmethod
    def of(cls, view: CameraView) -> "PackedView":
        arrays = view.pixels, view.joints, view.fingers
        return cls(view.pixels.shape[1], *(each.tobytes() for each in arrays))

    def unpacked(self) -> CameraView:
        return CameraView(
            np.frombuffer(self.pixels, np.uint8).reshape(-1, self.width, 3),
            _floats(self.joints, -1, 2),
            _floats(self.fingers, 2, N_FINGER_POINTS, 2),
        )


class Report(msgspec.Struct, omit_defaults=True):
    """One picture's result, or with no `time`, why there is none.

    Attributes
    ----------
    fault : SourceStatus or None
        One that may pass.
    failure : str
        One that ends the source.
    """

    time: float | None = None
    body: PackedBody | None = None
    view: PackedView | None = None
    fault: SourceStatus | None = None
    failure: str = ""


def _floats(data: bytes, *shape: int) -> Floats:
    return np.frombuffer(data).reshape(shape)
