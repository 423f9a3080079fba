"""What a check reports."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"
    """Kinegest works, but less well than it could."""
    PROBLEM = "problem"
    SKIPPED = "skipped"
    """An earlier problem is in the way."""


@dataclass(frozen=True)
class Finding:
    """`detail` is what was seen and, for a warning or a problem, how to mend it."""

    check: str
    verdict: Verdict
    detail: str = ""
