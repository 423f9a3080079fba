"""What the user teaches: a name, its takes, and how it is to be matched."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

import msgspec

from kinegest.errors import KinegestError
from kinegest.limits import MAX_NAME_LENGTH
from kinegest.skeleton import Take

MIN_SENSITIVITY, MAX_SENSITIVITY = 0.25, 2.0
MIN_DWELL_S, MAX_DWELL_S = 0.2, 30.0
MIN_LEAST_DEPTH, MAX_LEAST_DEPTH = 0.2, 1.5

# Besides C0 and C1, the marks that break a line or reverse the text after them.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

Sensitivity = Annotated[float, msgspec.Meta(ge=MIN_SENSITIVITY, le=MAX_SENSITIVITY)]
Limb = Literal["left_arm", "right_arm", "left_leg", "right_leg", "head"]
ReadyName = Literal[
    "circle_clockwise",
    "circle_counterclockwise",
    "push",
    "swipe_down",
    "swipe_left",
    "swipe_right",
    "swipe_up",
    "wave",
]
READY_NAMES: tuple[ReadyName, ...] = get_args(ReadyName)
"""The ready movements."""
SignName = Literal[
    "fist", "ok", "open_palm", "point_up", "rock", "thumbs_down", "thumbs_up", "victory"
]
SIGN_NAMES: tuple[SignName, ...] = get_args(SignName)
"""The ready hand signs, which are poses."""
Kind = Literal["movement", "exercise", "pose", "dial"]


class GestureSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How one gesture is matched. Models and profiles store these fields by name.

    Attributes
    ----------
    sensitivity : float
        Scales the gesture's threshold, from 0.25 (strict) to 2 (lenient).
    either_hand : bool
        The same path made with the other hand counts too.
    start_anywhere : bool
        The path is a closed figure and may begin at any point.
    pose : bool
        The gesture is a held pose, not a movement.
    dwell_s : float
        How long a pose is held before it fires.
    dial : bool
        The gesture is a dial: a path from its lowest setting to its highest. It never fires.
    follows : bool
        The dial always tells where the body is. Otherwise it keeps its setting when it is left.
    ready : str or None
        Which ready movement or hand sign this is. It needs no take; any that it has add to it.
    limbs : tuple of str
        The only limbs that count. With none given, those that move in the takes do.
    least_size : float
        The share of the takes' size under which a movement does not fire, from 0 to 1.
    exercise : bool
        The gesture is an exercise: it fires once the person has gone out and come back.
    least_depth : float
        The share of the takes' depth under which a repetition of an exercise does not count.
    """

    sensitivity: Sensitivity = 1.0
    either_hand: bool = False
    start_anywhere: bool = False
    pose: bool = False
    dwell_s: Annotated[float, msgspec.Meta(ge=MIN_DWELL_S, le=MAX_DWELL_S)] = 1.0
    dial: bool = False
    follows: bool = False
    ready: ReadyName | SignName | None = None
    limbs: tuple[Limb, ...] = ()
    least_size: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0
    exercise: bool = False
    least_depth: Annotated[float, msgspec.Meta(ge=MIN_LEAST_DEPTH, le=MAX_LEAST_DEPTH)] = 0.6

    @property
    def kind(self) -> Kind:
        if self.exercise:
            return "exercise"
        return "dial" if self.dial else "pose" if self.pose else "movement"


@dataclass(frozen=True, eq=False)
class Gesture:
    """A named movement, exercise, pose or dial, shown by one or more takes."""

    name: str
    takes: tuple[Take, ...]
    settings: GestureSettings = GestureSettings()  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        check_name(self.name)
        check_kind(self.name, self.settings)
        object.__setattr__(self, "takes", tuple(self.takes))


def check_name(name: str) -> None:
    """Refuse a gesture name that is blank or too long. Any other text is a valid name."""
    if not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise KinegestError(
            f"A gesture's name needs 1 to {MAX_NAME_LENGTH} characters, not {name[:40]!r}."
        )


def check_kind(name: str, settings: GestureSettings) -> None:
    """Refuse settings that contradict each other."""
    flags = {"an exercise": settings.exercise, "a pose": settings.pose, "a dial": settings.dial}
    kinds = [kind for kind, is_set in flags.items() if is_set]
    if len(kinds) > 1:
        raise KinegestError(f"{name!r} cannot be both {kinds[0]} and {kinds[1]}. Choose one.")
    if settings.exercise and settings.ready:
        raise KinegestError(f"{name!r} is a ready gesture. Teach the exercise under another name.")
    if settings.ready in SIGN_NAMES and not settings.pose:
        raise KinegestError(f"{name!r} is a ready hand sign, so it must be a pose.")


def name_key(name: str) -> str:
    """The same for two names that differ only in whether their accents are composed."""
    return unicodedata.normalize("NFC", name)


def is_same_name(first: str, second: str) -> bool:
    return name_key(first) == name_key(second)


def spelled_as(name: str, names: Iterable[str]) -> str:
    """The one of `names` that `name` means, or else `name` itself.

    Names are stored as they were given, so both spellings may be there: then each means itself.
    """
    alike = [other for other in names if is_same_name(name, other)]
    return name if name in alike or not alike else alike[0]


def shown_name(name: str) -> str:
    """A name as the window shows it, with spaces for underscores."""
    return name.replace("_", " ") if name.strip("_ ") else name


def meant_by(typed: str, names: Iterable[str]) -> str:
    """The one of `names` that is spelled or shown as `typed`, or else `typed` itself."""
    alike = [name for name in names if is_same_name(shown_name(typed), shown_name(name))]
    return typed if typed in alike or not alike else alike[0]


def printable(text: str) -> str:
    """One line for a terminal, with control characters spelled out as in `\\x1b`."""
    return _CONTROL_CHARACTERS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
