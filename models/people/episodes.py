"""Whole stretches of a person's time, with what should be recognised in them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kinegest.skeleton import PALMS, Floats, Joint, Take
from kinegest.storage.formats import read_take
from people import everyday
from people.actor import FPS, Actor, Random
from people.commands import COMMANDS, Mark
from people.inventions import GUARD, Invention, Manner, invented, near_copy, perform
from people.sensors import JOINTS, Sensor, mirrored, rows_of, skeleton_of

_COMMAND_SHARE = 0.55
_SHOULDERS = (Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT)
_HELD = [((0, 0.15), (-0.15, 0.12), (0.15, 0.28)), ((0.05, 0.7), (-0.45, 0.3), (0, 0.6))]


def _face(actor: Actor, time: float, radians: float) -> None:
    turn = actor.turn
    if time <= 0:
        turn.begin_at(np.array([radians, 0, 0]))
    else:
        turn.at(time).to([radians, 0, 0], 0.5 + 0.5 * abs(radians - turn.place[0]), 0.0)


def _facing(random: Random) -> float:
    return random.off(0.2) if random.chance(0.8) else random.between(-0.95, 0.95)


def _idle_hand(actor: Actor, start: float, end: float) -> None:
    """The other hand rests, holds something, or fiddles, which changes no gesture."""
    random, other = actor.random, actor.other
    kind = random.pick([76, 16, 8])
    if kind == 1:
        place = random.place(*_HELD[random.count(0, 1)])
        if start < 1.5 and other.now == 0:
            other.begin_at(place)
        other.at(start - random.between(0.6, 2)).to(place)
    elif random.chance(0.6) and np.abs(other.place - other.rest).max() > 0.1:
        other.at(max(start - 1, other.now)).to_rest()
    if kind == 2:
        place = other.at(start).place
        while other.now < end:
            other.to(place + random.astray(0.04)).link(0.4)


def _command(actor: Actor) -> list[Mark]:
    random, hand = actor.random, actor.hand
    if abs(actor.turn.place[0]) > 1:
        _face(actor, hand.now, _facing(random))
        hand.at(actor.turn.now)
    start = hand.now
    marks = list(COMMANDS)[random.pick(list(COMMANDS.values()))](hand)
    spoiled = random.pick([80, 11, 3, 3, 3])
    if spoiled == 0:
        _idle_hand(actor, start, hand.now)
        if random.chance(0.3):
            everyday.sway(actor, start, hand.now, random.between(0, 0.4))
        if random.chance(0.12):
            # They have just stepped here, or are still drifting.
            seconds = random.between(1, 3)
            actor.room.at(start - random.between(0, 1.2) * seconds)
            actor.room.to(actor.room.place + random.astray([0.35, 0, 0.3]), seconds, 0.0)
        return marks
    # The same path is no command with both hands, nor from someone who is busy or turned away.
    if spoiled == 1:
        actor.echo(
            start, hand.now + 0.6, ["mirror", "parallel", "alternates"][random.pick([7, 2, 1])]
        )
    elif spoiled == 2:
        _face(actor, start - 0.7, random.sign() * random.between(1.35, 3))
    else:
        everyday.sway(actor, start - 0.5, hand.now, random.between(1.2, 2))
        actor.other.at(start - 1)
        while actor.other.now < hand.now:
            actor.other.to(random.place((-0.1, 0.65), (-0.5, 0.2), (0.05, 0.5))).link()
        actor.other.to_rest()
    return []


def _deed(actor: Actor, chores_only: bool = False) -> None:
    random, hand, start = actor.random, actor.hand, actor.hand.now
    deeds = everyday.DEEDS
    if chores_only:
        everyday.chore(hand, start + 1)
    else:
        list(deeds)[random.pick(list(deeds.values()))](hand)
    end, company = max(hand.now, start + 0.5), random.pick([55, 22, 23])
    if company == 0:
        _idle_hand(actor, start, end)
    elif company == 1:
        actor.echo(start, end + 0.6, ["mirror", "parallel", "alternates"][random.pick([6, 3, 1])])
    else:
        everyday.chore(actor.other.at(max(actor.other.now, start + random.off(0.5))), end)
    if random.chance(0.12):
        _face(actor, start, random.between(-2.5, 2.5))
    trunk = random.pick([50, 36, 7, 7])
    if trunk == 1:
        everyday.sway(actor, start, end, random.between(0.1, 1.3))
    elif trunk == 2 and not actor.is_seated:
        everyday.walk(actor, start, end)
    elif trunk == 3:
        everyday.stoop(actor, start, end)


def _sport(actor: Actor) -> None:
    """Someone's own gesture that is no ready one: of both hands, a leg or the trunk."""
    gesture = invented(actor.random)
    if gesture.other or not gesture.hand:
        end = perform(actor, gesture, Manner(actor.random, 0.7), actor.hand.now)[2]
        actor.hand.at(end)


def _opening(actor: Actor) -> None:
    random = actor.random
    _face(actor, 0, _facing(random))
    actor.hand.at(random.between(0.2, 1.5))
    if random.chance(0.22):
        is_t = random.chance(0.5)
        place = random.place((0.7, 0.8), (-0.3, 0.08), (0, 0.1))
        actor.hand.begin_at(place if is_t else random.place((-0.1, 0.55), (-0.3, 0.35), (0.1, 0.5)))
        if is_t:
            actor.other.begin_at(place)
            actor.other.at(actor.hand.now).to_rest()
        if random.chance(0.85 if is_t else 0.5):
            actor.hand.to_rest().link(0.4)


def _converse(actor: Actor, until: float) -> None:
    """Talk, while the other hand joins in, holds something or is folded."""
    random, hand, other, start = actor.random, actor.hand, actor.other, actor.hand.now
    while hand.now < until:
        everyday.gesticulate(hand)
    other.at(start - 1.5)
    while other.now < hand.now:
        if random.chance(0.5):
            everyday.gesticulate(other)
        else:
            other.to(random.place((-0.15, 0.35), (-0.45, 0.2), (0.05, 0.35))).wait(1.5, 5)
    other.at(hand.now).to_rest()
    everyday.sway(actor, start, hand.now, random.between(0.1, 0.9))
    hand.to_rest().wait(0.3, 1)


def day(random: Random, seconds: float) -> tuple[Take, list[Mark]]:
    """Ready gestures of the right hand among everything else."""
    actor = Actor(random, seconds)
    marks: list[Mark] = []
    hand = actor.hand
    _opening(actor)
    if random.chance(0.2):
        _converse(actor, random.between(6, 18))
    share = _COMMAND_SHARE * random.between(0.4, 1.6)
    while hand.now < seconds - 1.5:
        if random.chance(share if hand.place[1] < -0.3 or marks or hand.now < 2 else share / 2):
            is_up, start = hand.place[1] > -0.33 and hand.now > 1.5, hand.now
            made = _command(actor)
            if is_up and made:
                # A raised hand's way to the start may itself pass for a gesture.
                marks.append(Mark("", start, start + 0.2, 0, made[0].began + 0.2))
            marks += made
        elif random.chance(0.08):
            _sport(actor)
        else:
            _deed(actor)
        if random.chance(0.85):
            hand.to_rest(hand.briskly()).wait(-0.1, 1.2)
        else:
            hand.wait(0.4, 1.5)
            marks.append(Mark("", hand.now, hand.now + 0.2, 0, hand.now + 1.2))
    return Sensor(random).record(skeleton_of(actor)), marks


def chores(random: Random, seconds: float, sensor: Sensor | None = None) -> Take:
    """Daily life, with nothing in it that anyone would teach."""
    actor = Actor(random, seconds)
    actor.hand.at(random.between(-2, 0.5))
    while actor.hand.now < seconds:
        _deed(actor, chores_only=True)
        actor.hand.wait(0, 0.8)
    points = skeleton_of(actor)
    return (sensor or Sensor(random, 0)).record(mirrored(points) if random.chance(0.5) else points)


def repertoire(random: Random, count: int) -> list[Invention]:
    """One user's gestures: all from a guard or none, and many in pairs that differ in one part."""
    gestures = [invented(random)]
    while len(gestures) < count:
        is_pair = len(gestures) % 2 and random.chance(0.85)
        new = near_copy(random, gestures[-1]) if is_pair else invented(random)
        if new.from_guard == gestures[0].from_guard:
            gestures.append(new)
    return gestures


def showing(
    random: Random, gestures: Sequence[tuple[Invention, Manner]], seconds: float, first_s: float
) -> tuple[Floats, list[tuple[float, ...]]]:
    """Someone's skeleton as they make gestures in turn, and `perform`'s times for each."""
    actor = Actor(random, seconds, 1.0)
    actor.is_seated &= all(gesture.hand and gesture.chest is None for gesture, _ in gestures)
    _face(actor, 0, _facing(random))
    first = gestures[0][0]
    guards = first.from_guard
    if guards:
        for hand in (actor.hand, actor.other):
            hand.rest = GUARD + random.astray([0.03, 0.06, 0.04]) - [0, random.between(0, 0.1), 0]
            hand.begin_at(hand.rest)
    elif len(first.hand) > 1 and random.chance(0.3):
        for hand in (actor.hand, actor.other)[: 1 + (first.other == "mirror")]:
            hand.begin_at(first.hand[0].place + random.astray(0.05))
        actor.other.at(first_s + 1).to_rest()
    elif random.chance(0.1):
        actor.hand.rest = random.place((0.1, 0.35), (-0.35, -0.05), (0.15, 0.35))
        actor.hand.begin_at(actor.hand.rest)
    now, spans = first_s, []
    for gesture, manner in gestures:
        spans.append((now, *perform(actor, gesture, manner, now)))
        if gesture.hand and not gesture.other and not guards:
            if random.chance(0.07):
                everyday.chore(actor.other.at(now - random.between(0.5, 1.5)), spans[-1][2])
            else:
                _idle_hand(actor, now, spans[-1][-1])
        now = spans[-1][-1] + (
            random.between(-0.35, 0.1) if random.chance(0.4) else random.between(0, 1)
        )
    if random.chance(0.25):
        everyday.sway(actor, 0, seconds, random.between(0, 0.5))
    return skeleton_of(actor), spans


def captured(folders: Sequence[Path]) -> list[Floats]:
    """Recordings of real people who command nothing, as `JOINTS` at 30 frames a second."""
    skeletons: list[np.ndarray] = []
    for path in sorted(path for folder in folders for path in folder.rglob("*.csv.gz")):
        take = read_take(path)
        times = np.arange(take.clock[0], take.clock[-1], 1 / FPS)
        if len(times) > 2 * FPS and Joint.HAND_RIGHT in take.joints:
            rows = np.interp(times, take.clock, np.arange(len(take)))
            skeletons.append(rows_of(take.filled[:, JOINTS], rows).astype(np.float32))
    return skeletons


class Captures:
    """Real recordings, drawn from most where a raised hand moves: little else is like a gesture."""

    def __init__(self, skeletons: Sequence[Floats]) -> None:
        self._skeletons = skeletons
        hands, shoulders = ([JOINTS.index(joint) for joint in pair] for pair in (PALMS, _SHOULDERS))
        interest = []
        for points in skeletons:
            arms = points[:, hands] - points[:, shoulders]
            speeds = np.linalg.norm(np.gradient(arms, axis=0), axis=2) * FPS
            interest.append(0.06 + np.nan_to_num(speeds.clip(max=1) * (arms[..., 1] > -0.3)).max(1))
        self._reached = np.cumsum(np.concatenate(interest))
        self._firsts = np.cumsum([0, *map(len, skeletons)])

    def retold(self, random: Random, seconds: float, partial: float) -> Take:
        """A part at another pace, often turned to a sensor that has its own faults."""
        frame = np.searchsorted(self._reached, random.between(0, self._reached[-1]))
        index = int(np.searchsorted(self._firsts, frame, "right")) - 1
        points = self._skeletons[index]
        rows = np.arange(round(seconds * FPS)) * random.factor(0.2)
        first = frame - self._firsts[index] - random.between(0.2, 0.8) * rows[-1]
        points = rows_of(points, rows + float(max(min(first, len(points) - rows[-1]), 0)))
        if random.chance(0.8):
            x, _, z = (points[:, 0] - points[:, 7]).mean(axis=0)
            cos, sin = np.array([x, z]) / np.hypot(x, z)
            points = points @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
        return Sensor(random, partial).record(mirrored(points) if random.chance(0.5) else points)
