"""Performs actions off the recognition thread, in order, each within its time limit.

Actions of one lane run strictly one after another. Across lanes, an action waits for those
before it only while they are younger than `HEAD_START_S`: quick actions keep their order, and a
hanging request never holds up a key.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from kinegest.control.actions.base import unexpected_fault
from kinegest.errors import KinegestError
from kinegest.limits import MAX_WAITING_ACTIONS

HEAD_START_S = 0.25
WIND_UP_S = 1.0
"""How long a cancelled job is given to tidy up before it is left behind."""

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    """Work for a lane. `report` is called once, with the fault or with None.

    `work` should return soon after `cancelled` is set. The fault of a job that was cancelled
    by `ActionWorker.cancel` is `Job.CANCELLED`.
    """

    CANCELLED = "It was cancelled."

    lane: str
    work: Callable[[], None]
    report: Callable[[str | None], None]
    timeout_s: float
    cancelled: threading.Event
    submitted: float = field(default_factory=time.monotonic)


class ActionWorker:
    """Runs jobs on a thread a lane, which lasts only while the lane has work."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._lanes: dict[str, deque[Job]] = {}
        self._unfinished: list[Job] = []

    def submit(self, job: Job) -> None:
        """Queue a job and return at once. Past the limit of waiting jobs, it fails."""
        with self._changed:
            lane = self._lanes.get(job.lane)
            if lane is None:
                lane = self._lanes[job.lane] = deque()
                _start(lambda: self._serve(job.lane))
            if len(lane) < MAX_WAITING_ACTIONS:
                lane.append(job)
                self._unfinished.append(job)
                return
        job.report(f"{MAX_WAITING_ACTIONS} actions are already waiting. Mend the slow one.")

    def cancel(self, running_in: str | None = None) -> None:
        """Cancel every waiting job, and the running job of one lane or, by default, of all."""
        with self._changed:
            for job in self._unfinished:
                if running_in in (None, job.lane) or job in self._lanes[job.lane]:
                    job.cancelled.set()
            self._changed.notify_all()

    def wait(self, timeout_s: float, unfinished: int = 0) -> bool:
        """Wait until at most so many jobs are left; False if the time ran out first."""
        with self._changed:
            return self._changed.wait_for(lambda: len(self._unfinished) <= unfinished, timeout_s)

    def _serve(self, lane: str) -> None:
        while (job := self._next(lane)) is not None:
            fault = Job.CANCELLED if job.cancelled.is_set() else _run_within_limit(job)
            try:
                job.report(fault)
            except Exception:
                log.exception("An action's outcome could not be reported")
            with self._changed:
                self._unfinished.remove(job)
                self._changed.notify_all()

    def _next(self, lane: str) -> Job | None:
        with self._changed:
            waiting = self._lanes[lane]
            if not waiting:
                del self._lanes[lane]
                return None
            while (delay_s := self._delay_s(waiting[0])) > 0:
                self._changed.wait(delay_s)
            return waiting.popleft()

    def _delay_s(self, job: Job) -> float:
        place = self._unfinished.index(job)
        if place == 0 or job.cancelled.is_set():
            return 0.0
        return self._unfinished[place - 1].submitted + HEAD_START_S - time.monotonic()


def _run_within_limit(job: Job) -> str | None:
    """Run on a thread of its own, which can be left behind if it never returns."""
    faults: list[str] = []

    def attempt() -> None:
        try:
            job.work()
        except KinegestError as error:
            faults.append(str(error))
        except Exception as error:
            faults.append(str(unexpected_fault(error)))

    thread = _start(attempt)
    thread.join(job.timeout_s)
    if thread.is_alive():
        job.cancelled.set()
        thread.join(WIND_UP_S)
        return f"It was stopped at its time limit of {job.timeout_s:g} s."
    if faults:
        return faults[0]
    return Job.CANCELLED if job.cancelled.is_set() else None


def _start(target: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=target, name="kinegest-action", daemon=True)
    thread.start()
    return thread
