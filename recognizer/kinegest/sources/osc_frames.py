"""Putting frames together from KinectV2-OSC's messages, which carry no frame boundaries.

A message of our own, in the same style, gives a hand's fingers.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from kinegest.limits import MAX_BODIES
from kinegest.rig import N_FINGER_POINTS
from kinegest.skeleton import N_JOINTS, Body, Floats, Frame, HandState, Joint
from kinegest.sources.hand_states import HandStateFilter
from kinegest.sources.osc_packets import BadPacket, Message

INPUTS_ADDRESS = "/wek/inputs"
BODY_TIMEOUT_S = 0.25
"""A body that sends nothing for this long, and has missed a frame, has left."""

_BODY_ADDRESS = re.compile(r"/bodies/([0-9]{1,20})/(joints|hands|fingers)/(\w+)")
_JOINTS = {joint.name.title().replace("_", ""): joint for joint in Joint}
_HAND_STATES = {state.name.title().replace("_", ""): state for state in HandState}
_SIDES = ("Left", "Right")
_RIGHT_STATE = "hands/Right"


@dataclass
class _PartialBody:
    """A body whose messages are still arriving.

    `endings` lists, in their order, those of its messages with which a sender may end a body: the
    right hand's state, and each hand's fingers.
    """

    time: float
    points: Floats = field(default_factory=lambda: np.full((N_JOINTS, 3), np.nan))
    received: set[Joint] = field(default_factory=set)
    inferred: set[Joint] = field(default_factory=set)
    hands: list[HandState] = field(default_factory=lambda: [HandState.UNKNOWN] * 2)
    fingers: dict[int, Floats] = field(default_factory=dict)
    endings: list[str] = field(default_factory=list)
    complete: bool = False

    def body(self, body_id: int, has_fingers: bool) -> Body:
        unseen = np.full((N_FINGER_POINTS, 3), np.nan)
        fingers = (
            np.array([self.fingers.get(side, unseen) for side in (0, 1)]) if has_fingers else None
        )
        return Body(
            self.points, body_id, (self.hands[0], self.hands[1]), frozenset(self.inferred), fingers
        )


class FrameAssembler:
    """A frame's time is that of its arrival.

    A body is complete with the message that ended it in the last frame, so that a sender may
    choose its own order. A message that comes a second time always begins a new frame.
    """

    def __init__(self) -> None:
        self._drafts: dict[int, _PartialBody] = {}
        self._heard_at: dict[int, float] = {}
        self._last_frame: dict[int, _PartialBody] = {}
        self._has_fingers = False
        self._previous: Message | None = None
        self._hand_filter = HandStateFilter()

    def push(self, message: Message, now: float) -> Frame | None:
        """Take in a message and return the frame that it ends, if any; raises `BadPacket`."""
        address, arguments = message
        parts = _BODY_ADDRESS.fullmatch(address)
        if parts is None or int(parts[1]) >= 2**64:
            raise BadPacket(f"{address[:60]!r} is neither {INPUTS_ADDRESS} nor KinectV2-OSC")
        body_id = int(parts[1])
        # Drop a packet that came twice. A lone hand that repeats is a new frame, held still.
        draft = self._drafts.get(body_id) or self._last_frame.get(body_id)
        if message == self._previous and (parts[2] != "fingers" or (draft and draft.received)):
            return None
        pushes = {
            "joints": self._push_joint,
            "hands": self._push_hand,
            "fingers": self._push_fingers,
        }
        frame = pushes[parts[2]](body_id, parts[3], arguments, now)
        self._previous = message
        return frame

    def flush(self) -> Frame | None:
        """End the frame with whatever has arrived."""
        drafts, self._drafts = self._drafts, {}
        if not drafts:
            return None
        self._last_frame = drafts
        bodies = tuple(draft.body(body_id, self._has_fingers) for body_id, draft in drafts.items())
        return Frame(max(draft.time for draft in drafts.values()), bodies)

    def _push_joint(
        self, body_id: int, name: str, arguments: list[float | str], now: float
    ) -> Frame | None:
        position, state = arguments[:3], arguments[3:]
        if name not in _JOINTS or len(position) != 3 or not _are_numbers(position):
            raise BadPacket("a joint needs a Kinect v2 name, then x, y and z")
        joint = _JOINTS[name]
        self._hear(body_id, now)
        draft = self._drafts.get(body_id)
        # A body that begins again ends the frame, though a packet or a person is missing.
        begins_again = draft and draft.received and (draft.complete or joint in draft.received)
        frame = self.flush() if begins_again else None
        if body_id not in self._drafts:
            self._drafts[body_id] = _PartialBody(now)
        draft = self._drafts[body_id]
        draft.received.add(joint)
        draft.complete = False
        if state != ["NotTracked"]:
            draft.points[joint] = position
        if state == ["Inferred"]:
            draft.inferred.add(joint)
        return frame

    def _push_hand(
        self, body_id: int, side: str, arguments: list[float | str], now: float
    ) -> Frame | None:
        if side not in _SIDES or not arguments or arguments[0] not in _HAND_STATES:
            raise BadPacket("a hand needs Left or Right, then a state such as Open")
        draft = self._drafts.get(body_id)
        if draft is None:
            if side == "Right":
                self._expect_if_late(body_id, _RIGHT_STATE)
            return None
        index, state = _SIDES.index(side), _HAND_STATES[str(arguments[0])]
        draft.hands[index] = self._hand_filter.state(
            body_id, index, state, arguments[1:] != ["Low"]
        )
        if side == "Right":
            self._note_ending(body_id, _RIGHT_STATE)
        return self._flush_if_complete(now)

    def _push_fingers(
        self, body_id: int, side: str, arguments: list[float | str], now: float
    ) -> Frame | None:
        n_numbers = 3 * N_FINGER_POINTS
        if side not in _SIDES or len(arguments) != n_numbers or not _are_numbers(arguments):
            raise BadPacket(
                f"fingers need Left or Right, then {n_numbers} numbers: x, y and z of each point"
            )
        self._hear(body_id, now)
        index, ending, draft = _SIDES.index(side), f"fingers/{side}", self._drafts.get(body_id)
        if draft is None and self._expect_if_late(body_id, ending):
            return None
        frame = self.flush() if draft and index in draft.fingers else None
        self._has_fingers = True
        draft = self._drafts.setdefault(body_id, _PartialBody(now))
        draft.fingers[index] = np.reshape(np.array(arguments, dtype=np.float64), (-1, 3))
        self._note_ending(body_id, ending)
        # If this ends two frames at once, drop the older, or all later ones would be late.
        return self._flush_if_complete(now) or frame

    def _note_ending(self, body_id: int, ending: str) -> None:
        draft, last = self._drafts[body_id], self._last_frame.get(body_id)
        if ending not in draft.endings:
            draft.endings.append(ending)
        draft.complete |= ending == (last.endings[-1] if last and last.endings else _RIGHT_STATE)

    def _expect_if_late(self, body_id: int, ending: str) -> bool:
        """Whether a message belongs to a frame that has gone out. The next then waits for it."""
        last = self._last_frame.get(body_id)
        if last is None or not last.received or ending in last.endings:
            return False
        last.endings.append(ending)
        return True

    def _flush_if_complete(self, now: float) -> Frame | None:
        self._forget_those_gone(now)
        complete = {key for key, other in self._drafts.items() if other.complete}
        return self.flush() if complete >= self._heard_at.keys() else None

    def _hear(self, body_id: int, now: float) -> None:
        if body_id not in self._heard_at:
            self._forget_those_gone(now)
            if len(self._heard_at) == MAX_BODIES:
                raise BadPacket(f"there are more than {MAX_BODIES} bodies")
        self._heard_at[body_id] = now

    def _forget_those_gone(self, now: float) -> None:
        for body_id, heard_at in list(self._heard_at.items()):
            if now - heard_at > BODY_TIMEOUT_S and body_id not in self._last_frame:
                del self._heard_at[body_id]
                self._drafts.pop(body_id, None)


def _are_numbers(arguments: list[float | str]) -> bool:
    return not any(isinstance(argument, str) for argument in arguments)
