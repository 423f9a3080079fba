"""Messages for the user that need no answer."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class Notice:
    """Plain text, and optionally a button's caption with what it does."""

    text: str
    level: Level = Level.INFO
    action: tuple[str, Callable[[], object]] | None = None
