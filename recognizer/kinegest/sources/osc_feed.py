"""From OSC messages and the silences between them to timed frames, with no socket or wall clock."""

import math

from kinegest.inputs import body_of_inputs, left_at
from kinegest.limits import MAX_COORDINATE, STROKE_GAP_S
from kinegest.rig import MAX_NUMBERS
from kinegest.skeleton import DEFAULT_FPS, Body, Frame
from kinegest.sources.osc_clock import SenderClock
from kinegest.sources.osc_frames import INPUTS_ADDRESS, FrameAssembler
from kinegest.sources.osc_packets import BadPacket, Message

_N_STILL_FRAMES = 12
"""How many frames, at the default rate, show that a stroke has come to rest."""
_LIFTED_PERIODS = 3
_STARTS = ("startRunning", "startDtwRecording")


class OscFeed:
    """Is told of each message and of each timeout, and returns the frames that they make.

    A skeleton sender that falls silent has lost its person. Wekinator's inputs fall silent at the
    end of a stroke, so they are first held still for long enough that a gesture can fire.
    """

    def __init__(self) -> None:
        self._assembler = FrameAssembler()
        self._clock = SenderClock()
        self._heard_at = math.inf
        self._stroke_end: Body | None = None
        self._was_example = False

    def push(self, message: Message, now: float) -> list[Frame]:
        """Take in a message that arrived at `now`; raises `BadPacket`."""
        address, arguments = message
        if address == INPUTS_ADDRESS:
            body = _body_of(arguments)
            frames = self._end_stream() if self._is_silent(now) else []
            self._stroke_end, self._was_example = body, False
            frames.append(Frame(self._clock.stamp(now), (body,)))
        else:
            frames = self._stamped(self._assembler.push(message, now))
        self._heard_at = now
        return frames

    def wait(self, now: float) -> list[Frame]:
        """Nothing has arrived. A sender says nothing of an empty room, so silence stands for it."""
        if not self._is_silent(now):
            return []
        return [*self._end_stream(), Frame(self._clock.idle(now))]

    def control(self, name: str, now: float) -> list[Frame]:
        """Take in what one of Wekinator's controls tells of the strokes."""
        self._was_example |= name == "stopDtwRecording"
        # A start message after a pause begins a new stroke, even if the pause was short.
        lifted = now - self._heard_at > _LIFTED_PERIODS * self._clock.period_s
        return self._end_stream() if name in _STARTS and lifted and self._stroke_end else []

    def _is_silent(self, now: float) -> bool:
        return now - self._heard_at > self._clock.silence_s

    def _end_stream(self) -> list[Frame]:
        frames = self._stamped(self._assembler.flush())
        self._assembler = FrameAssembler()
        if self._stroke_end is not None:
            still, self._stroke_end = (left_at(self._stroke_end),), None
            times = [self._clock.latest + (1 + i) / DEFAULT_FPS for i in range(_N_STILL_FRAMES)]
            if not self._was_example:
                frames += [Frame(time, still) for time in times]
            # After such a gap everything starts afresh, so the jump to the next stroke is not seen.
            self._clock.restart(not_before=times[-1] + STROKE_GAP_S)
        return frames

    def _stamped(self, frame: Frame | None) -> list[Frame]:
        return [] if frame is None else [Frame(self._clock.stamp(frame.time), frame.bodies)]


def _body_of(arguments: list[float | str]) -> Body:
    values = [argument for argument in arguments if not isinstance(argument, str)]
    if len(values) < len(arguments):
        raise BadPacket(f"{INPUTS_ADDRESS} needs numbers, not text")
    if not 1 <= len(values) <= MAX_NUMBERS:
        raise BadPacket(f"{INPUTS_ADDRESS} needs 1 to {MAX_NUMBERS} numbers, not {len(values)}")
    # In a skeleton, such a number only marks a joint as untracked.
    if len(values) < MAX_NUMBERS and any(MAX_COORDINATE <= abs(each) < math.inf for each in values):
        raise BadPacket(f"{INPUTS_ADDRESS} needs numbers under {MAX_COORDINATE:,.0f}")
    return body_of_inputs(values)
