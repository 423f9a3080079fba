"""What the networks find in a picture.

A place in a picture is x + iy from its centre, as a share of its longer side. There x runs to the
user's left and y runs down.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from kinegest.rig import DIGITS, Finger
from kinegest.skeleton import Floats

Places = NDArray[np.complex128]

VIEW_AT_ONE_M = 2 * math.tan(math.radians(65 / 2))
"""How many metres a usual webcam sees along its longer side, from one metre away."""
FACE_M = 0.17
"""The width given to the face detector's box."""
MIN_VISIBILITY = 0.5
"""A point of a pose with less is only guessed."""

# The pose network's own numbers. Each pair is left, then right.
EARS = [7, 8]
SHOULDERS = [11, 12]
HIPS = [23, 24]
TORSO = SHOULDERS + HIPS + EARS
POSE_HANDS = ([15, 17, 19], [16, 18, 20])
"""The wrist, the little finger and the index finger."""

_FINGERS = np.array([[Finger.WRIST, *each] for name, each in DIGITS.items() if name != "thumb"])


class Pose(NamedTuple):
    """A body's 33 points. `world` is in metres from between the hips, in the picture's axes."""

    world: Floats
    places: Places
    visibility: Floats

    def metres_per_share(self) -> float:
        """The picture's scale at the distance of the body."""
        world = self.world[TORSO, 0] + 1j * self.world[TORSO, 1]
        return float(world.std() / max(self.places[TORSO].std(), 1e-6))

    def face(self) -> "Face":
        return Face(complex(self.places[EARS].mean()), self.metres_per_share())


class Face(NamedTuple):
    """Where a head is, and the picture's scale at its distance."""

    place: complex
    metres_per_share: float


class Hand(NamedTuple):
    """A hand's 21 points.

    Attributes
    ----------
    depths
        From the wrist, in the unit of `places`.
    rightness : float
        How much it looks like a right hand, from -1 to 1.
    presence : float
        How sure the network is that this is a hand, from 0 to 1.
    """

    places: Places
    depths: Floats
    rightness: float
    presence: float

    def points(self) -> Floats:
        return np.column_stack([self.places.real, self.places.imag, self.depths])

    def length(self) -> float:
        """As a share of the picture. It is measured along the bones, so a fist is no shorter."""
        bones = np.diff(self.points()[_FINGERS], axis=1)
        return max(float(np.linalg.norm(bones, axis=-1).sum()) / len(_FINGERS), 1e-6)


Hands = tuple[Hand | None, Hand | None]
"""Left, then right."""
NO_HANDS: Hands = None, None


class Crop(NamedTuple):
    """A square of the picture. `up` is the unit vector from the wrist to the knuckles."""

    centre: complex
    size: float
    up: complex


class Palm(NamedTuple):
    """What may be a hand. `score` is from 0 to 1."""

    crop: Crop
    score: float


class Motion(NamedTuple):
    """What has changed since the picture before.

    Attributes
    ----------
    cells : ndarray
        The middles of the cells that have changed, each of `cell_area`.
    drift : callable
        How far whatever was at some places has moved, by optical flow.
    """

    cells: Places
    cell_area: float
    drift: Callable[[Places], complex]

    def area_near(self, place: complex, radius: float) -> float:
        return self.cell_area * np.count_nonzero(np.abs(self.cells - place) < radius)


class Detectors(Protocol):
    """The networks, each run on a `networks.Picture`."""

    def pose(self, picture: Any) -> Pose | None: ...

    def faces(self, picture: Any) -> list[Face]:
        """Those within about two metres."""

    def palms(self, picture: Any) -> list[Palm]:
        """Those that are large in the picture, the likeliest first."""

    def tightened(self, picture: Any, crop: Crop) -> Crop:
        """A close crop of the hand that is somewhere in a loose one."""

    def hand(self, picture: Any, crop: Crop, *, quick: bool) -> Hand | None:
        """`quick` takes half the time, and errs more on a blurred hand."""
