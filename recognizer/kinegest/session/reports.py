"""What a session tells its owner, and the queue that carries it to the owner's thread."""

import queue
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum, StrEnum, auto

from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.outcome import Outcome
from kinegest.events import Detection, Refusal
from kinegest.history import Moment
from kinegest.skeleton import Take

Offer = tuple[str, Callable[[], object]]
"""The caption of a button, and what it does."""
Call = Callable[[], object]


class Change(Enum):
    """Which part of the session to look at again."""

    SOURCE = auto()
    PROFILE = auto()
    PROFILE_SWITCHED = auto()
    MODEL = auto()
    TRAINING = auto()
    BINDINGS = auto()
    ARMING = auto()
    HISTORY = auto()


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class Notice:
    """A message for the user that needs no answer. Its text is plain text."""

    text: str
    level: Level = Level.INFO
    action: Offer | None = None


@dataclass(frozen=True, eq=False)
class Sighting:
    """`take` is the stretch that matched; it is empty if the owner had fallen far behind.

    `state` is the arming that a detection met, which is its maker's own. `around` is what they did
    from a little before the stretch, and goes on growing for a moment after the event.
    """

    event: Detection | Refusal
    take: Take
    state: ArmState = ArmState.ARMED
    around: Sequence[Moment] = ()
    seen_at: datetime = field(default_factory=datetime.now)

    @property
    def fired(self) -> bool:
        return isinstance(self.event, Detection)

    def relabelled(self, name: str) -> "Sighting":
        return replace(self, event=replace(self.event, label=name))


@dataclass(frozen=True)
class Renamed:
    """A gesture has a new name, also by an undo or in another window."""

    old: str
    new: str


Report = Change | Notice | Renamed | Sighting | Outcome | Exception
"""A `KinegestError` has stopped the source or left no usable model. Other errors are our own."""


class Reports:
    """`tell` reports at once, and is for the owner's thread. Any thread may `post`."""

    def __init__(self, tell: Callable[[Report], object]) -> None:
        self.tell = tell
        self._waiting: queue.SimpleQueue[Report | Call] = queue.SimpleQueue()

    def __len__(self) -> int:
        return self._waiting.qsize()

    def post(self, item: Report | Call) -> None:
        """Have a report told, or a function called, at the owner's next poll."""
        self._waiting.put(item)

    def deliver(self, wait_s: float = 0.0) -> None:
        """Pass on what is waiting now or, with nothing, the first to come in so many seconds."""
        # The owner may poll again while it is being told, and so take the rest.
        with suppress(queue.Empty):
            for _ in range(len(self) or 1):
                item = self._waiting.get(timeout=wait_s)
                if callable(item):
                    item()
                else:
                    self.tell(item)
