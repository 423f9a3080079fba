"""Checks of a source: whether its runtime loads, and whether frames come, how fast, and of whom."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np

from kinegest.axes import axes_shown
from kinegest.errors import KinegestError
from kinegest.orientation import AS_GIVEN, Orientation, mend_for
from kinegest.skeleton import Frame
from kinegest.sources import open_source
from kinegest.sources.base import (
    FAULTS,
    SelfChecking,
    Source,
    SourceEnded,
    SourceStatus,
)
from kinegest.sources.hints import hints
from kinegest.sources.reoriented import driver_of
from kinegest.tracker import PersonTracker
from kinegest_app.doctor.findings import Finding, Verdict

PATIENCE_S = 15.0
SENSOR_PATIENCE_S = 150.0
"""Longer than a Kinect waits for its first frame, so that its own advice is what is shown."""
SAMPLE_S = 2.0
GOOD_FPS = 20
SPEED_ADVICE = "Close busy programs, here and wherever the frames are sent from."


@dataclass
class Observation:
    """What a check saw of a source, which it watches for `at_least_s`."""

    at_least_s: float = SAMPLE_S
    sensor: str = ""
    runtimes: dict[str, str] = field(default_factory=dict)
    statuses: list[tuple[float, SourceStatus]] = field(default_factory=list)
    """Each change, with the seconds since the check began."""
    frames: list[Frame] = field(default_factory=list)
    dropped: int = 0
    log: Sequence[bytes] = ()
    """The last lines that the maker's libraries printed."""

    @property
    def fps(self) -> float:
        duration_s = self.frames[-1].time - self.frames[0].time if self.frames else 0.0
        return (len(self.frames) - 1) / duration_s if duration_s > 0 else 0.0


def check_source(
    spec: str, orientation: Orientation = AS_GIVEN, seen: Observation | None = None
) -> list[Finding]:
    """Check the source that `spec` names and, if it has one, its runtime first."""
    seen = seen or Observation()
    try:
        source = open_source(spec, **orientation)
    except KinegestError as error:
        return _without_frames(Verdict.PROBLEM, str(error))
    with closing(source):
        if not isinstance(driver := driver_of(source), SelfChecking):
            return _check_stream(spec, source, None, seen, orientation)
        try:
            seen.runtimes = driver.runtimes()
        except KinegestError as error:
            runtime = Finding("runtime", Verdict.PROBLEM, str(error))
            return [runtime, *_without_frames(Verdict.SKIPPED)]
        found = ", ".join(map(" ".join, seen.runtimes.items()))
        runtime = Finding("runtime", Verdict.OK, f"Found {found}.")
        return [runtime, *_check_stream(spec, source, driver, seen, orientation)]


def _check_stream(
    spec: str,
    source: Source,
    checks: SelfChecking | None,
    seen: Observation,
    orientation: Orientation,
) -> list[Finding]:
    try:
        if checks:
            _watch(source, seen, max(checks.watch_s, seen.at_least_s), SENSOR_PATIENCE_S)
        else:
            _watch(source, seen, seen.at_least_s, PATIENCE_S)
    except KinegestError as error:
        return _without_frames(Verdict.PROBLEM, str(error))
    if checks:
        seen.sensor, seen.log = checks.title, getattr(checks, "log", ())
        if fault := checks.fault_in(seen.frames):
            return _without_frames(Verdict.PROBLEM, fault)
    status = source.status
    if status.state in FAULTS or not seen.fps:
        return _without_frames(Verdict.PROBLEM, status.advice or f"No frames come from {spec}.")
    return [
        Finding("sensor", Verdict.OK, f"Frames come from {seen.sensor or spec}."),
        _check_rate(round(seen.fps), getattr(driver_of(source), "speed_advice", SPEED_ADVICE)),
        _check_person(seen.frames, orientation),
    ]


def _watch(source: Source, seen: Observation, duration_s: float, patience_s: float) -> None:
    frames, began_at = seen.frames, time.monotonic()
    deadline = began_at + patience_s
    while time.monotonic() < deadline and source.status.state not in FAULTS:
        try:
            frame = source.read(0.05)
        except SourceEnded:
            break
        seen.dropped = source.dropped
        if not seen.statuses or seen.statuses[-1][1] != source.status:
            seen.statuses.append((time.monotonic() - began_at, source.status))
        if frame is not None:
            if not frames:
                deadline = time.monotonic() + duration_s + PATIENCE_S
            frames.append(frame)
            if frame.time - frames[0].time >= duration_s:
                break


def _check_rate(fps: int, advice: str) -> Finding:
    if fps >= GOOD_FPS:
        return Finding("frame rate", Verdict.OK, f"{fps} frames a second.")
    slow = f"{fps} frames a second, so quick gestures may be missed. {advice}"
    return Finding("frame rate", Verdict.WARNING, slow)


def _check_person(frames: list[Frame], orientation: Orientation) -> Finding:
    bodies = [each.points for frame in frames for each in frame.bodies if not each.rig.n_numbers]
    if bodies and (mend := mend_for(axes_shown(np.array(bodies)), orientation)):
        return Finding("person", Verdict.WARNING, str(mend))
    tracker = PersonTracker()
    *_, body = (tracker.follow(frame) for frame in frames)
    if advice := hints(body):
        return Finding("person", Verdict.WARNING, ". ".join(advice) + ".")
    return Finding("person", Verdict.OK, "Someone is well in view.")


def _without_frames(verdict: Verdict, detail: str = "") -> list[Finding]:
    return [
        Finding("sensor", verdict, detail),
        Finding("frame rate", Verdict.SKIPPED),
        Finding("person", Verdict.SKIPPED),
    ]
