"""Messages for the user that need no answer."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

Offer = tuple[str, Callable[[], object]]
"""The caption of a button, and what it does."""


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class Notice:
    """Its text is plain text."""

    text: str
    level: Level = Level.INFO
    action: Offer | None = None
