"""What a body or a take holds, and the points of a hand."""

import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from kinegest.errors import KinegestError

SIDES = ("left", "right")
MAX_NUMBERS = 75


class Finger(IntEnum):
    """The points of one hand, named and numbered as in MediaPipe."""

    WRIST = 0
    THUMB_CMC = 1
    THUMB_MCP = 2
    THUMB_IP = 3
    THUMB_TIP = 4
    INDEX_MCP = 5
    INDEX_PIP = 6
    INDEX_DIP = 7
    INDEX_TIP = 8
    MIDDLE_MCP = 9
    MIDDLE_PIP = 10
    MIDDLE_DIP = 11
    MIDDLE_TIP = 12
    RING_MCP = 13
    RING_PIP = 14
    RING_DIP = 15
    RING_TIP = 16
    PINKY_MCP = 17
    PINKY_PIP = 18
    PINKY_DIP = 19
    PINKY_TIP = 20


N_FINGER_POINTS = len(Finger)
DIGITS = {
    name: tuple(point for point in Finger if point.name.startswith(name.upper()))
    for name in ("thumb", "index", "middle", "ring", "pinky")
}
"""Each digit's four points, from its base to its tip."""
FINGER_BONES = tuple(
    bone for digit in DIGITS.values() for bone in zip((Finger.WRIST, *digit), digit, strict=False)
)
HAND_M = 0.18
"""The length that a camera gives to every hand, from the wrist along a finger."""
DESK_M = 0.6
"""The distance at which a camera takes someone at a desk to move sideways and up.

A hand's apparent size wavers as it pinches, and that must not move it sideways.
"""
KNUCKLES = (Finger.INDEX_MCP, Finger.MIDDLE_MCP, Finger.RING_MCP, Finger.PINKY_MCP)


@dataclass(frozen=True)
class Rig:
    """What a body or a take holds. `str` gives the words that files store, and `named` reads them.

    Attributes
    ----------
    kind : str
        "unstated" is joints of unknown origin, as in a file with no `# rig:` line.
    n_numbers : int
        How many plain numbers there are, such as Wekinator's inputs.
    """

    kind: Literal["unstated", "body", "body with fingers", "hands", "numbers"]
    n_numbers: int = 0

    @property
    def has_fingers(self) -> bool:
        return self.kind in ("body with fingers", "hands")

    def __str__(self) -> str:
        return f"{self.n_numbers} numbers" if self.n_numbers else self.kind

    @classmethod
    def of_numbers(cls, n_numbers: int) -> "Rig":
        return cls("numbers", n_numbers)

    @classmethod
    def named(cls, words: str) -> "Rig":
        words = " ".join(words.lower().split())
        counted = re.fullmatch(r"([0-9]{1,3}) numbers?", words)
        if counted and 0 < int(counted[1]) <= MAX_NUMBERS:
            return cls.of_numbers(int(counted[1]))
        for rig in (BODY, BODY_WITH_FINGERS, HANDS):
            if words == rig.kind:
                return rig
        raise KinegestError(
            f"the rig cannot be {words[:40]!r}. Write 'body', 'body with fingers', 'hands', "
            f"or a count from '1 number' to '{MAX_NUMBERS} numbers'."
        )


UNSTATED, BODY = Rig("unstated"), Rig("body")
BODY_WITH_FINGERS, HANDS = Rig("body with fingers"), Rig("hands")
