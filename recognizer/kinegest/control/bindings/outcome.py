"""What became of a binding whose gesture was made, or of a value that could not be sent."""

from dataclasses import dataclass
from enum import StrEnum

from kinegest.control.actions.keyboard import OwnWindowInFront
from kinegest.control.actions.worker import Job
from kinegest.control.bindings.binding import Binding
from kinegest.control.following.follow import Follow


class Result(StrEnum):
    DONE = "done"
    FAILED = "failed"
    SKIPPED = "skipped"
    REHEARSED = "rehearsed"
    """It would have been done, but nothing is sent in the demo or in practice."""


def result_of(fault: str | None) -> Result:
    if fault is None:
        return Result.DONE
    return Result.SKIPPED if fault in (Job.CANCELLED, OwnWindowInFront.REASON) else Result.FAILED


@dataclass(frozen=True)
class Outcome:
    """`time` is on the stream's clock; `reason` says why it failed or was skipped."""

    binding: Binding | Follow
    label: str
    time: float
    result: Result
    reason: str = ""

    @property
    def is_withheld(self) -> bool:
        """Whether keys were kept from Kinegest's own window."""
        return self.reason == OwnWindowInFront.REASON

    @property
    def message(self) -> str:
        """One line, whatever the gesture's name or a program's complaint holds."""
        return self._line(self.binding.action.summary, self.reason)

    @property
    def log_line(self) -> str:
        """As `message`, without the action's settings or the private part of an `ActionError`."""
        return self._line(self.binding.action.log_summary, self.reason.partition("\n")[0])

    def _line(self, action: str, reason: str) -> str:
        ending = "" if self.result is Result.DONE else f" {self.result}. {reason}"
        line = f"{self.label}: {action}{ending}"
        return "".join(char if char.isprintable() else " " for char in line)
