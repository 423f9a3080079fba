"""What a skeleton view draws, placed on a stage of fixed size whatever the stream's units.

On the stage x runs to the right as in a mirror, y up from the floor and z away from the viewer.
The person in control stands at the origin, about 1.7 high.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace

import numpy as np

from kinegest.recognition.preprocessing.layout import moving_joints
from kinegest.rig import Finger
from kinegest.skeleton import Body, Floats, Frame, Joint, Take
from kinegest.tracker import Zone
from kinegest_app.state.fingers import TIP_JOINTS, enlarged, shown_hands, tip_trails

HANDS = (Joint.HAND_LEFT, Joint.HAND_RIGHT)
FEET = [Joint.FOOT_LEFT, Joint.FOOT_RIGHT, Joint.ANKLE_LEFT, Joint.ANKLE_RIGHT]
EXTREMITIES = (*HANDS, *FEET)
HIP_HEIGHT = 0.88
HEAD_ABOVE_HIPS = 0.73
LOOSE_SPAN = 1.7
"""Joints without a trunk are fitted into a box of this size."""
LOOSE_HEIGHT = 1.2
"""The height of that box's centre."""
MIN_LOOSE_SPAN = 0.5
"""The least of the stream that the box holds, in metres. Less magnifies a still hand's jitter."""
MIN_HAND_SPAN = 0.25
"""The same, for a hand that has fingers and no body."""
HAND_LENGTH = 0.42
"""Fingers are drawn at least this long from the wrist, which on a body is over twice life size."""
HEAD_ROOM = 0.12
RECENT_FRAMES = 8
EASING = 0.08
"""How far the view moves to its best framing in a frame. More keeps up better, and shakes more."""
SHRINKING = 0.0003
"""The share by which the box around loose joints closes in, in a frame."""
TRAIL_S = 1.8
TIP_TRAIL_S = 0.6
MAX_RECENT = 120
REST_S = 0.6
"""The pause before a take is played again."""
POSE_SPREAD_M = 0.018
"""A take whose busiest joint varies less than this is drawn as a pose, with no trail."""


@dataclass(frozen=True, eq=False)
class Scene:
    """Points on the stage; untracked ones are NaN.

    Attributes
    ----------
    person : ndarray of shape (25, 3), or None
    others, fellows : sequence of such arrays
        The bystanders, and the other players.
    trails : dict of Joint to ndarray of shape (n_frames, 3)
        Oldest first.
    origin : ndarray of shape (3,)
        Where the sensor is, so that the floor stays put when the person walks.
    zone : ndarray of shape (4, 3) or (0, 3)
        The corners of the part of the floor outside which people are ignored.
    tags : dict of int to ndarray of shape (3,)
        The top of each player's head, where there are several.
    hands : sequence of (int, ndarray of shape (21, 3))
        The side and the fingers of each hand of the person in control.
    """

    person: Floats | None = None
    others: Sequence[Floats] = ()
    trails: dict[Joint, Floats] = field(default_factory=dict)
    origin: Floats = field(default_factory=lambda: np.zeros(3))
    zone: Floats = field(default_factory=lambda: np.empty((0, 3)))
    fellows: Sequence[Floats] = ()
    tags: dict[int, Floats] = field(default_factory=dict)
    hands: Sequence[tuple[int, Floats]] = ()


class Stage:
    """Follows a person smoothly, as a camera operator would."""

    def __init__(self) -> None:
        self._anchor = np.array([0.0, -HIP_HEIGHT, 2.5])
        self._scale = 1.0
        self._framed = False
        self._bounds = np.full((2, 3), np.nan)
        self.zone: Zone | None = None

    def frame(self, points: Floats, fingers: Floats | None = None) -> None:
        """Move toward the framing that suits `points`, of shape (n_frames, 25, 3), and fingers."""
        if np.isnan(points).all():
            return
        anchor, scale = _framing_of_trunk(points) or self._framing_of_loose_joints(points, fingers)
        easing = EASING if self._framed else 1.0
        self._anchor += easing * (anchor - self._anchor)
        self._scale += easing * (scale - self._scale)
        self._framed = True

    def scene(
        self, person: Floats | None, others: Sequence[Floats], trails: dict[Joint, Floats]
    ) -> Scene:
        return Scene(
            None if person is None else self._place(person),
            [self._place(other) for other in others],
            {joint: self._place(trail) for joint, trail in trails.items()},
            self._place(np.zeros(3)),
            self._place(_corners(self.zone)) * (1, 0, 1),
        )

    def hands(self, fingers: Floats) -> Floats:
        """Fingers of shape (..., 21, 3) on the stage, large enough to see."""
        return enlarged(self._place(fingers), HAND_LENGTH)

    def _framing_of_loose_joints(
        self, points: Floats, fingers: Floats | None
    ) -> tuple[Floats, float]:
        """A box around all that was seen. It closes in slowly, lest a pause magnify jitter."""
        shrunk = self._bounds + SHRINKING * (self._bounds[::-1] - self._bounds)
        seen, least = np.concatenate([shrunk, points.reshape(-1, 3)]), MIN_LOOSE_SPAN
        if fingers is not None:
            seen, least = np.concatenate([seen, fingers.reshape(-1, 3)]), MIN_HAND_SPAN
        low, high = self._bounds = np.array([np.nanmin(seen, axis=0), np.nanmax(seen, axis=0)])
        scale = LOOSE_SPAN / max(float((high - low).max()), least)
        return (low + high) / 2 - (0, LOOSE_HEIGHT / scale, 0), scale

    def _place(self, points: Floats) -> Floats:
        return (points - self._anchor) * self._scale


def _corners(zone: Zone | None) -> Floats:
    if zone is None:
        return np.empty((0, 3))
    left, right, near, far = astuple(zone)
    return np.array([(left, 0, near), (right, 0, near), (right, 0, far), (left, 0, far)])


def _framing_of_trunk(points: Floats) -> tuple[Floats, float] | None:
    spans = np.linalg.norm(points[:, Joint.HEAD] - points[:, Joint.SPINE_BASE], axis=-1)
    seen = spans > 0
    if not seen.any():
        return None
    scale = HEAD_ABOVE_HIPS / float(spans[seen].max())
    hips = points[seen, Joint.SPINE_BASE]
    anchor = hips[-RECENT_FRAMES:].mean(axis=0)
    feet = points[:, FEET, 1]
    anchor[1] = hips[:, 1].max() - HIP_HEIGHT / scale if np.isnan(feet).all() else _floor(feet)
    return anchor, scale


def _floor(feet: Floats) -> float:
    lowest = np.fmin.reduce(feet, axis=1)
    return float(np.median(lowest[~np.isnan(lowest)]))


class LiveScenes:
    """Turns the steps of a stream into scenes with a fading trail behind each hand."""

    def __init__(self) -> None:
        self._stage = Stage()
        self._recent: deque[tuple[float, Floats]] = deque(maxlen=MAX_RECENT)
        self._recent_fingers: deque[tuple[float, Floats]] = deque(maxlen=MAX_RECENT)

    def advance(self, frame: Frame, person: Body | None, zone: Zone | None = None) -> Scene:
        self._stage.zone = zone
        if person is None or (self._recent and not 0 <= frame.time - self._recent[-1][0] < TRAIL_S):
            self._recent.clear()
            self._recent_fingers.clear()
        others = [body.points for body in frame.bodies if body is not person]
        if person is None:
            return self._stage.scene(None, others, {})
        self._recent.append((frame.time, person.points))
        times = np.array([time for time, _ in self._recent])
        points = np.array([points for _, points in self._recent])
        self._stage.frame(points, person.fingers)
        trail = points[times > frame.time - TRAIL_S]
        scene = self._stage.scene(person.points, others, {hand: trail[:, hand] for hand in HANDS})
        if person.fingers is None:
            return scene
        self._recent_fingers.append((frame.time, person.fingers))
        recent = [each for time, each in self._recent_fingers if time > frame.time - TIP_TRAIL_S]
        hands = self._stage.hands(np.array(recent))
        tips = {
            joint: hands[:, side, tip]
            for side, joints in enumerate(TIP_JOINTS)
            for joint, tip in zip(joints, (Finger.THUMB_TIP, Finger.INDEX_TIP), strict=True)
        }
        of_palms = {} if person.rig.kind == "hands" else scene.trails
        return replace(scene, trails=of_palms | tips, hands=[*enumerate(hands[-1])])


def tagged(scene: Scene, frame: Frame, person: Body | None, players: Mapping[Body, int]) -> Scene:
    """The scene that `LiveScenes` made of a frame, with its players' numbers."""
    others = (body for body in frame.bodies if body is not person)
    placed = dict(zip(others, scene.others, strict=True))
    fellows = {body: placed.pop(body) for body in players if body is not person}
    tags = {}
    for body, number in players.items():
        if (points := fellows.get(body, scene.person)) is not None:
            head = points[Joint.HEAD]
            top = points[np.nanargmax(points[:, 1])] if np.isnan(head[0]) else head
            tags[number] = top + np.array([0, HEAD_ROOM, 0])
    return replace(scene, others=[*placed.values()], fellows=[*fellows.values()], tags=tags)


class TakeScenes:
    """The scenes of one take, each with the whole trail of the joints that move."""

    def __init__(self, take: Take) -> None:
        self.take = take
        self._stage = Stage()
        self._stage.frame(take.points, take.fingers)
        shown = shown_hands(take)
        self._trails = (
            {} if shown else {joint: take.points[:, joint] for joint in trail_joints(take)}
        )
        self._tips = {
            joint: trail
            for side, hand in shown.items()
            for joint, trail in tip_trails(side, self._stage.hands(hand)).items()
        }

    def at(self, frame_index: int) -> Scene:
        person = self.take.points[frame_index] if len(self.take) else None
        scene = self._stage.scene(person, (), self._trails)
        if person is None or self.take.fingers is None:
            return scene
        hands = self._stage.hands(self.take.fingers[frame_index])
        return replace(scene, trails=scene.trails | self._tips, hands=[*enumerate(hands)])

    def index_after(self, elapsed_s: float) -> int:
        """The frame to show when the take plays over and over, with a rest at its end."""
        clock = self.take.clock - self.take.clock[0]
        return int(np.searchsorted(clock, elapsed_s % (clock[-1] + REST_S), side="right")) - 1


def trail_joints(take: Take) -> tuple[Joint, ...]:
    """The few joints whose paths show a movement best; none for a held pose."""
    moving = moving_joints(take)
    # Not `has_movement`, which may keep the GUI thread waiting for the compiler.
    if not moving or np.nanstd(take.points[:, moving[0]], axis=0).max() < POSE_SPREAD_M:
        return ()
    return tuple(joint for joint in moving if joint in EXTREMITIES)[:2] or moving[:1]
