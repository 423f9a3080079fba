"""What a lesson tells the person in front of the sensor."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

DEFAULT_TAKES = 3


class Problem(StrEnum):
    """Why a take is asked for again, in words for the user."""

    LOST = "The sensor lost you. Stay in view, facing it."
    HIDDEN = "The moving hand or foot was out of view. Move back, or keep it in front of you."
    NO_MOVEMENT = "Nothing moved. Start on Go. Move more, or lower the smallest movement."
    NO_STROKE = "Nothing moved in that stroke. Make it larger."
    ENDLESS = "The movement did not end. Hold still when you have finished."
    NO_WAY_BACK = "You did not come back. End each take in the position where it began."
    WALKED = "You moved away. Stay where you are for the gesture."
    UNLIKE = "That was not like the earlier takes. Do it the same way each time."
    AT_REST = "That looks like being at rest. Hold a pose with an arm or a leg out, or a hand up."
    UNSTEADY = "The pose was not held. Keep still in it."


class Phase(Enum):
    ABSENT = auto()
    SETTLING = auto()
    COUNTING = auto()
    GO = auto()
    KEPT = auto()
    AGAIN = auto()
    OVER = auto()


_WORDS = {
    Phase.ABSENT: (
        "Come into view",
        "Be two to three metres from a Kinect, or show a webcam your hand.",
    ),
    Phase.SETTLING: ("Keep still", "The countdown starts by itself."),
    Phase.COUNTING: ("{count}", "Get into the starting position."),
    Phase.GO: ("Go", "Make the gesture, then hold still."),
    Phase.KEPT: ("Got it", "Relax."),
    Phase.AGAIN: ("Once more", ""),
    Phase.OVER: ("Done", ""),
}
_STROKE_WORDS = {
    Phase.ABSENT: ("Next stroke", "Each stroke is a take. Start when you like."),
    Phase.SETTLING: ("Go on", "The take ends with the stroke."),
}
_FINGER_WORDS = {Phase.KEPT: ("Got it", "Relax. The fingers are what counts in this one.")}
_POSE_WORDS = {
    Phase.COUNTING: ("{count}", "Get into the pose."),
    Phase.GO: ("Hold it", "Keep still in the pose."),
}
_EXERCISE_WORDS = {Phase.GO: ("Go", "One repetition: out, hold if you like, and back.")}
_DIAL_WORDS = {
    Phase.COUNTING: ("{count}", "Go to the lowest setting."),
    Phase.GO: ("Go", "Move to the highest setting, then hold still."),
}


@dataclass(frozen=True)
class Cue:
    """What the person is to be told now.

    Attributes
    ----------
    count : int
        The number to show while counting down.
    n_kept, n_wanted : int
        Takes so far, and in all.
    problem : Problem or None
        What was wrong with the latest try.
    by_strokes : bool
        The source has turned out to be silent between its strokes.
    by_fingers : bool
        The latest take is a movement of the fingers, or a hand shape.
    """

    phase: Phase
    n_wanted: int
    pose: bool
    n_kept: int = 0
    count: int = 0
    problem: Problem | None = None
    dial: bool = False
    exercise: bool = False
    by_strokes: bool = False
    by_fingers: bool = False

    @property
    def headline(self) -> str:
        """A word or two, to be read from across the room."""
        if self.phase is Phase.OVER and not self.n_kept:
            return "Stopped"
        return self._words[0].format(count=self.count)

    @property
    def advice(self) -> str:
        """A sentence. The reason for asking again stays until the next try begins."""
        return self.problem if self.problem and self.phase is not Phase.GO else self._words[1]

    @property
    def _words(self) -> tuple[str, str]:
        own = _DIAL_WORDS if self.dial else _POSE_WORDS if self.pose else {}
        own = _EXERCISE_WORDS if self.exercise else own
        own = own | _FINGER_WORDS if self.by_fingers else own
        return (_WORDS | (_STROKE_WORDS if self.by_strokes else own))[self.phase]
