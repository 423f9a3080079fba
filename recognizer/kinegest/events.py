"""What recognition reports. Times are on the stream's clock, in seconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

ANGLES = (
    *("knee_left", "knee_right", "hip_left", "hip_right", "shoulder_left", "shoulder_right"),
    *("elbow_left", "elbow_right", "arm_rotation_left", "arm_rotation_right", "trunk", "neck"),
)
"""The joints whose range a repetition may have."""


@dataclass(frozen=True)
class Detection:
    """A gesture that fired.

    Attributes
    ----------
    label : str
        The gesture's name.
    time : float
        The time of the frame on which it fired.
    start, end : float
        The stretch of the stream that matched. For an exercise, the whole repetition.
    confidence : float
        From 0 to 1, with 0.5 at the threshold of refusal.
    person : int or None
        The id of the body that made it. This and the fields below play no part in equality.
    hand : {"left", "right", "both"} or None
    size, speed : float
        As ratios to the takes. Unless it is an exercise, they describe only the stroke that fired.
    player : int
        The person's number, from 1.
    duration_s : float or None
        How long a repetition took. This and the fields below are None unless it is an exercise.
    depth : float or None
        How far it went, as a share of the takes' depth.
    hold_s : float or None
        How long it stayed at the far end.
    range_deg : mapping of str to float, or None
        The range in degrees of the joints that move most in the takes, such as `knee_left`.
    """

    label: str
    time: float
    start: float
    end: float
    confidence: float
    person: int | None = field(default=None, compare=False)
    hand: Literal["left", "right", "both"] | None = field(default=None, compare=False)
    size: float = field(default=1.0, compare=False)
    speed: float = field(default=1.0, compare=False)
    player: int = field(default=1, compare=False)
    duration_s: float | None = field(default=None, compare=False)
    depth: float | None = field(default=None, compare=False)
    hold_s: float | None = field(default=None, compare=False)
    range_deg: Mapping[str, float] | None = field(default=None, compare=False)


class Reading(NamedTuple):
    """Where a person is in an exercise, and how long they have been at its least depth or more."""

    depth: float = 0.0
    held_s: float = 0.0


class Reason(StrEnum):
    """Why a movement that resembled a gesture did not fire it."""

    OVER_THRESHOLD = "over the threshold"
    TOO_SMALL = "too small"
    TOO_LARGE = "too large"
    TOO_SHALLOW = "too shallow"
    TOO_SLOW = "too slow"
    NEARER_TO_ANOTHER = "nearer to another gesture"
    ORDINARY_MOVEMENT = "like ordinary movement"
    WRONG_PLACE = "in another place"
    TRACKING_JUMP = "a jump in tracking"
    WAY_BACK = "the way back from the last gesture"
    NO_FINGERS = "fingers out of view"


@dataclass(frozen=True)
class Refusal:
    """A near miss. The first fields are those of `Detection`; `explanation` is in plain words."""

    label: str
    time: float
    start: float
    end: float
    confidence: float
    reason: Reason
    explanation: str
    person: int | None = field(default=None, compare=False)
    player: int = field(default=1, compare=False)


@dataclass(frozen=True)
class Classification:
    """The verdict on a take that is already cut.

    Attributes
    ----------
    best : str
        The nearest gesture.
    label : str or None
        The same, or None where the take is too unlike it.
    confidence : float
        From 0 to 1, with 0.5 at the threshold of refusal.
    """

    best: str
    label: str | None
    confidence: float


class Prompt(NamedTuple):
    """A stretch of a session, in seconds on its clock, in which one gesture is made."""

    start: float
    end: float
    label: str
    scored: bool = True
