"""Gestures that a user might invent: random ones, near copies of them, and their performance."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kinegest.skeleton import Floats
from people.actor import HANGING, Actor, Hand, Limb, Random

GUARD = np.array([0.12, -0.05, 0.24])
_NOTHING = np.zeros(3)


class Beat(NamedTuple):
    """One move: "to" a place, a "swing" along a way, or a "loop" in a plane."""

    kind: str
    place: Floats
    bulge: Floats = _NOTHING
    pace: float = 1.0
    repeats: float = 1.0
    begin: float = 0.0


@dataclass(frozen=True)
class Invention:
    """`other` says what the other hand adds: nothing, an `Actor.echo`, or its own beats."""

    hand: tuple[Beat, ...] = ()
    other: str | tuple[Beat, ...] = ""
    foot: Beat | None = None
    chest: Floats | None = None
    from_guard: bool = False
    tempo: float = 1.0

    @property
    def has_two_sides(self) -> bool:
        return bool(self.other) or not (self.hand or self.foot)


def _way(random: Random) -> Floats:
    along = np.eye(3)[random.pick([0.45, 0.27, 0.28])] * random.sign()
    return random.heading(along, 0.2) if random.chance(0.7) else random.heading()


def _polygon(random: Random) -> list[Beat]:
    middle, radius = random.place((0, 0.35), (-0.15, 0.2), (0.3, 0.5)), random.between(0.16, 0.36)
    sides, first = 3 + random.chance(0.3), [np.pi / 2, random.between(0, 6.3)][random.chance(0.4)]
    angles = first + random.sign() * 2 * np.pi / sides * np.arange(sides + 1)
    if random.chance(0.3):
        angles = np.array([3, -1, 1, -3]) * np.pi / 4 + random.count(0, 3) * np.pi / 2
    return [
        Beat("to", middle + radius * np.array([np.cos(a), 1.15 * np.sin(a), 0])) for a in angles
    ]


def _circle(random: Random) -> list[Beat]:
    is_huge, middle = random.chance(0.25), random.place((0, 0.35), (-0.15, 0.2), (0.28, 0.5))
    radius = random.between(0.42, 0.58) if is_huge else random.between(0.12, 0.38)
    begin = [np.pi / 2, -np.pi / 2, random.between(0, 6.3)][1 if is_huge else random.count(0, 2)]
    across, up = np.eye(3)[[[0, 1], [2, 1], [0, 2]][random.pick([7, 2, 1 - is_huge])]] * radius
    turns = random.sign() * [1, 0.6, 2.5][random.pick([7, 1, 2])]
    start = middle + math.cos(begin) * across + math.sin(begin) * up
    return [Beat("to", start), Beat("loop", across, up, repeats=turns, begin=begin)]


def _stroke(random: Random) -> list[Beat]:
    height, width = random.between(-0.25, 0.3), random.between(0.4, 0.9) * random.sign()
    middle = np.array([random.between(0.05, 0.28), height, random.between(0.25, 0.45)])
    half, arch = np.array([width / 2, random.off(0.05), 0]), [0, random.between(0, 0.15), 0.12]
    return [Beat("to", middle - half), Beat("to", middle + half, np.array(arch), 0.85)]


def _wave(random: Random) -> list[Beat]:
    way = _way(random) if random.chance(0.55) else random.heading([1, 0, 0], 0.15)
    place = random.place((0, 0.5), (-0.35, 0.55), (0.1, 0.45))
    return [
        Beat("to", place),
        Beat("swing", way * random.scale(0.04, 0.3), repeats=random.count(4, 7)),
    ]


def _arrival(random: Random) -> list[Beat]:
    near_head = random.place((-0.2, 0.3), (-0.2, 0.35), (0, 0.3))
    far = random.heading([0.4, 0.2, 0.5], 0.6) * 0.63 + [0.17, 0, 0]
    far[1] = max(far[1], -0.25)
    # A straight arm swings out wide on its way up.
    bulge = random.astray(0.08) + [random.chance(0.3) * random.between(0.2, 0.55), 0, 0]
    return [Beat("to", near_head if random.chance(0.45) else far, bulge)]


def _throw(random: Random) -> list[Beat]:
    is_over = random.chance(0.6)
    back = random.place((0.15, 0.6), (0.1, 0.5) if is_over else (-0.55, -0.1), (-0.3, 0.1))
    front = random.place((-0.35, 0.3), (-0.45, 0.1) if is_over else (-0.1, 0.45), (0.3, 0.6))
    return [Beat("to", back), Beat("to", front, np.array([0.1, 0.25 * is_over - 0.1, 0.2]), 0.6)]


def _scribble(random: Random) -> list[Beat]:
    place = random.place((-0.25, 0.75), (-0.45, 0.6), (-0.1, 0.6))
    beats, flatness = [Beat("to", place)], [1, 1, 0.2 if random.chance(0.5) else 1]
    for _ in range(1 + random.pick([5, 2.5, 1.5, 0.7])):
        if random.chance(0.12) and len(beats) < 3:
            beats.append((_wave if random.chance(0.6) else _circle)(random)[1])
            continue
        for _ in range(9):
            goal = place + _way(random) * random.between(0.25, 0.85) * flatness
            if goal[1] > -0.5 and np.linalg.norm(goal - [0.17, 0, 0.1]) < 0.66:
                break
        beats.append(Beat("to", place := goal, random.astray(0.09)))
    return beats


def _sign(random: Random) -> list[Beat]:
    """A small movement at the face or the chest, as in a sign language."""
    place = random.place((-0.15, 0.35), (-0.3, 0.35), (0.1, 0.4))
    way, kind = _way(random) * random.scale(0.08, 0.3), random.pick([5, 3, 2, 1])
    if kind == 1:
        return [Beat("to", place), Beat("swing", way / 3, repeats=random.count(3, 6))]
    if kind == 3:
        return [Beat("to", place), Beat("loop", way / 3, _way(random) * 0.07, repeats=2)]
    beats = [Beat("to", place), Beat("to", place + way, random.astray(0.03))]
    return beats + [Beat("to", place + _way(random) * random.scale(0.08, 0.3))] * (kind == 2)


def _punch(random: Random) -> list[Beat]:
    """A jab, a hook or an uppercut."""
    kind = random.count(0, 2)
    if kind == 0:
        return [Beat("to", random.place((0, 0.2), (-0.05, 0.12), (0.6, 0.7)), _NOTHING, 0.55)]
    if kind == 1:
        back = random.place((0.35, 0.7), (-0.4, 0.1), (-0.3, 0.3))
        end = random.place((-0.35, 0.02), (-0.08, 0.2), (0.2, 0.5))
        bulge = np.array([random.between(0.05, 0.2), 0.03, random.between(0.15, 0.3)])
    else:
        back = random.place((0.12, 0.4), (-0.58, -0.25), (-0.35, 0.25))
        end = random.place((-0.05, 0.2), (0.2, 0.58), (0.15, 0.45))
        bulge = np.array([0, -0.08, random.between(0.12, 0.3)])
    return [Beat("to", back, pace=0.7), Beat("to", end, bulge, 0.5)][random.chance(0.3) :]


_SHAPES = {
    _polygon: 0.8,
    _circle: 1.4,
    _stroke: 1,
    _wave: 1.4,
    _arrival: 1.9,
    _throw: 0.8,
    _scribble: 3.0,
    _sign: 2.2,
}
_KICKS = [
    ((-0.1, 0.1), (0.25, 0.9), (0.45, 0.85)),
    ((0.4, 0.85), (0.2, 0.7), (-0.1, 0.15)),
    ((0, 0), (0.3, 0.5), (-0.3, 0.15)),
    ((0, 0.1), (0, 0.1), (0.4, 0.7)),
    ((0.3, 0.7), (0, 0.05), (-0.1, 0.1)),
    ((-0.1, 0.1), (0.05, 0.4), (-0.6, -0.3)),
]
_DUCKS = [
    ((0, 0), (-0.65, -0.3), (0, 0.25)),
    ((0, 0), (-0.4, -0.15), (0.3, 0.5)),
    ((0.2, 0.5), (-0.15, 0), (0, 0)),
    ((0, 0), (0.15, 0.35), (0, 0)),
    ((0, 0), (-0.15, -0.03), (-0.35, -0.2)),
]


def _beats(random: Random) -> tuple[Beat, ...]:
    return tuple(list(_SHAPES)[random.pick(list(_SHAPES.values()))](random))


def invented(random: Random) -> Invention:
    kind, tempo = random.pick([66, 15, 11, 8]), random.factor(0.18)
    if kind == 0:
        others: list[str | tuple[Beat, ...]] = [
            "",
            "mirror",
            "parallel",
            "alternates",
            _beats(random),
        ]
        other = others[random.pick([62, 24, 7, 4, 3])]
        chest = random.place(*_DUCKS[random.count(0, 2)]) * 0.6 if random.chance(0.1) else None
        return Invention(_beats(random), other, chest=chest, tempo=tempo)
    if kind == 1:
        beats, other = _punch(random), ["", "mirror", "alternates"][random.pick([7, 1.3, 1.7])]
        if other == "alternates" and random.chance(0.6):
            beats = [*beats, Beat("to", GUARD, pace=0.6), *beats]
        if random.chance(0.15):
            beats, other = _circle(random), ["", "mirror", "parallel"][random.count(0, 2)]
        return Invention(tuple(beats), other, from_guard=random.chance(0.7), tempo=tempo)
    if kind == 2:
        kick = Beat(
            "to", random.place(*_KICKS[random.pick([4, 4, 1.5, 1, 1, 0.7])]), random.astray(0.1)
        )
        # With the trunk going along, a step is a lunge.
        along = kick.place * [0.5, 0, 0.5] - [0, random.between(0.15, 0.4), 0]
        chest = along if kick.place[1] < 0.1 and random.chance(0.7) else None
        return Invention(foot=kick, chest=chest, from_guard=random.chance(0.4), tempo=tempo)
    chest = random.place(*_DUCKS[random.pick([4, 3, 1.5, 1, 1])])
    return Invention(chest=chest, from_guard=random.chance(0.3), tempo=tempo)


def _with_corners(random: Random, start: Floats, loop: Beat) -> tuple[Beat, ...]:
    """A triangle or a square in the place of a circle."""
    sides = 3 + random.chance(0.25)
    angles = loop.begin + np.sign(loop.repeats) * 2 * np.pi * np.arange(sides + 1) / sides
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) @ np.array([loop.place, loop.bulge])
    return tuple(Beat("to", start + 1.1 * (corner - corners[0])) for corner in corners)


def near_copy(random: Random, gesture: Invention) -> Invention:
    """Another gesture that differs in one part."""
    beats, change = gesture.hand, random.pick([2, 1.5, 1.5, 5, 2])
    if not beats or gesture.from_guard:
        others = (invented(random) for _ in range(99))
        return next(
            each
            for each in others
            if bool(each.hand) == bool(beats) and (not beats or each.from_guard)
        )
    if beats[-1].kind == "loop" and change == 3 and random.chance(0.7):
        return replace(gesture, hand=_with_corners(random, beats[-2].place, beats[-1]))
    if change == 0:
        return replace(gesture, other="" if gesture.other else "mirror")
    if change == 4:
        shift = _way(random) * random.between(0.25, 0.45)
        shifted = (b._replace(place=b.place + shift) if b.kind == "to" else b for b in beats)
        return replace(gesture, hand=tuple(shifted))
    places = [beat for beat in beats if beat.kind == "to"]
    if change == 1 and len(beats) > 1:
        return replace(gesture, hand=(places[-1],))
    if change == 2 and len(places) > 1:
        return replace(gesture, hand=tuple(places[::-1]))
    new = _beats(random)
    shift = beats[0].place - new[0].place
    moved = [b._replace(place=b.place + shift) if b.kind == "to" else b for b in new[1:4] or new]
    return replace(gesture, hand=(*beats[: random.count(1, max(len(beats) - 1, 1))], *moved))


class Manner:
    """How one person makes a gesture: as invented at a `liberty` of 0, as a stranger at 1."""

    def __init__(self, random: Random, liberty: float) -> None:
        self.liberty = liberty
        self.size, self.pace = random.factor(0.22 * liberty), random.factor(0.22 * liberty)
        self.skew = self.size * (
            np.eye(3) + 0.12 * liberty * random.generator.standard_normal((3, 3))
        )
        self.shift, self.flowing = random.astray(0.075 * liberty), random.between(0, 1.2)
        self.lean, self.arms = random.astray(0.05), random.generator.normal(0.03, 0.12, (2, 3))
        self.hold_s = -0.2 if random.chance(0.5) else random.between(0, 1) ** 2

    def again(self, random: Random, liberty: float) -> "Manner":
        """The same person's next try."""
        new = Manner(random, liberty)
        new.size, new.pace = new.size * self.size, new.pace * self.pace
        new.skew, new.shift = new.skew @ self.skew, new.shift + self.shift
        new.flowing, new.lean = self.flowing, self.lean + random.astray(0.02)
        new.arms, new.hold_s = self.arms + 0.4 * new.arms, self.hold_s + random.off(0.08)
        return new


def _trace(hand: Hand, beats: tuple[Beat, ...], manner: Manner, pace: float) -> float:
    """Make a hand's beats, and return when its stroke began."""
    random, free, began = hand.random, manner.liberty, hand.now
    middle = np.mean([beat.place for beat in beats if beat.kind == "to"], axis=0)
    for index, beat in enumerate(beats):
        if index:
            pause_s, overlap = (0.7, 0.55) if index == 1 and beat.pace == 1 else (0.2, 0.3)
            if free:
                hand.link(manner.flowing if beat.pace > 0.7 else 1, pause_s, overlap)
            began = hand.now if index == 1 else began
        if beat.kind == "to":
            goal = middle + manner.shift + manner.skew @ (beat.place - middle)
            goal = hand.within_reach(goal + random.astray(0.025 * free))
            length = float(np.linalg.norm(goal - hand.place))
            bulge = beat.bulge + random.astray((0.07 if index else 0.12) * free * length)
            bulge[2] += 0.12 * abs(goal[1] - hand.place[1])
            hand.to(
                goal, (0.3 + 0.65 * length) * beat.pace * pace * random.factor(0.15 * free), bulge
            )
        elif beat.kind == "swing":
            way = manner.skew @ beat.place * random.factor(0.25 * free)
            hertz = min((float(np.linalg.norm(way)) / 0.25) ** -0.38 / pace / hand.tempo, 3.5)
            count = max(3, round(beat.repeats + random.off(1.5 * free)))
            side = float(random.sign() if free else 1)
            hand.swing(way * side, hertz, count, random.between(0, 0.3) * free)
        else:
            turns = beat.repeats * random.factor(0.08 * free) * (1 + abs(random.off(0.12 * free)))
            seconds = (1.15 * abs(turns) + 0.2) * pace * hand.tempo
            axes = np.array([beat.place, beat.bulge]) @ manner.skew.T
            begin = beat.begin + random.off(0.9 * free) * random.chance(0.5) * (abs(turns) > 0.9)
            moved = [math.cos(begin) - math.cos(beat.begin), math.sin(begin) - math.sin(beat.begin)]
            now = hand.now
            hand.at(now - 0.6).to(hand.place + moved @ axes, 0.7, 0.0).at(now)
            hand.loop(axes, begin, turns, seconds)
    return began


def _there_and_back(
    limb: Limb, start: float, offset: Floats, seconds: float, stay_s: float
) -> None:
    home = limb.place
    limb.at(start).to(home + offset, seconds, limb.random.astray(0.08 * np.abs(offset).max()))
    limb.at(limb.now + stay_s).to(home, 1.2 * seconds, 0.0)


def perform(actor: Actor, gesture: Invention, manner: Manner, start: float) -> tuple[float, ...]:
    """Returns when the stroke began, when it ended, and when the limbs are back."""
    random, pace, free = actor.random, gesture.tempo * manner.pace, manner.liberty
    if not gesture.hand:
        seconds = (0.5 if gesture.foot else 0.8) * pace * random.factor(0.1 * free)
        stay_s = random.between(-0.15, 0.05) if gesture.foot else max(manner.hold_s, -0.1)
        limb, way = (
            (actor.foot, gesture.foot.place) if gesture.foot else (actor.chest, gesture.chest)
        )
        assert way is not None
        way = manner.skew @ way + random.astray(0.04 * free)
        _there_and_back(limb, start, way, seconds, stay_s)
        if gesture.foot:
            lean = -way * [0.2, 0.05, 0.15] if gesture.chest is None else gesture.chest
            _there_and_back(actor.chest, start, manner.lean + lean * manner.size, seconds, stay_s)
        for arm, swing in zip((actor.hand, actor.other), manner.arms, strict=True):
            _there_and_back(arm, start + random.off(0.08), swing * bool(free), seconds, stay_s)
        return start, start + seconds * actor.tempo, limb.now
    hand = actor.hand.at(start)
    began, end = _trace(hand, gesture.hand, manner, pace), hand.now
    is_arrival = len(gesture.hand) == 1 and gesture.hand[0].pace == 1
    hold_s = manner.hold_s + 0.35 * is_arrival
    hand.at(end + max(hold_s * (1 if gesture.hand[-1].pace > 0.7 else 0.35), -0.4 * hand.last_s))
    lowering = hand.now
    if len(gesture.hand) > 1 and free and random.chance(0.15):
        hand.to((hand.place + gesture.hand[0].place) / 2 - [0, 0.1, 0]).link(1)
    if is_arrival:
        hand.to(hand.rest, None, gesture.hand[0].bulge * random.between(0.3, 1))
    else:
        hand.to_rest(random.between(0.3, 0.7) * pace if gesture.from_guard else None)
    if isinstance(gesture.other, tuple):
        _trace(actor.other.at(start), gesture.other, manner, pace)
        actor.other.at(max(actor.other.now, lowering)).to_rest()
    elif gesture.other:
        actor.echo(start, hand.now, gesture.other)
        end += 0.3 * pace * (gesture.other == "alternates")
    lean = manner.lean * bool(free) + (
        _NOTHING if gesture.chest is None else gesture.chest * manner.size
    )
    stay_s = max(lowering - max(start, began - 0.4) - 0.7 * actor.tempo, 0)
    _there_and_back(actor.chest, max(start, began - 0.4), lean, 0.7, stay_s)
    return began, end, hand.now


def signature(gesture: Invention) -> Floats:
    """Numbers that are near each other for gestures which nobody could be asked to tell apart."""
    random = Random(0)
    actor = Actor(random, 8, 1.0)
    for hand in (actor.hand, actor.other):
        hand.rest = GUARD if gesture.from_guard else HANGING
        hand.begin_at(hand.rest)
    began, end, _ = perform(actor, replace(gesture, tempo=0.7), Manner(random, 0.0), 0.2)
    paths = np.hstack([*actor.hands(), actor.foot.path, 1.6 * actor.chest.path])
    paths = paths[int(30 * began) : int(30 * end) + 3]
    reached = np.cumsum(np.linalg.norm(np.diff(paths, axis=0, prepend=paths[:1]), axis=1) + 1e-6)
    shape = paths[np.searchsorted(reached, np.linspace(0, reached[-1] * 0.999, 14))]
    middle = shape.mean(axis=0)
    radius = math.sqrt(((shape - middle) ** 2).sum(axis=1).mean()) + 0.03
    if gesture.hand and gesture.hand[-1].kind == "swing":
        # A swing may begin either way, so only its line counts.
        way = gesture.hand[-1].place / np.linalg.norm(gesture.hand[-1].place)
        shape = middle + radius * np.resize(np.outer(way, way), shape.shape) * 0.6
    kinds = [0.8 * any(beat.kind == kind for beat in gesture.hand) for kind in ("loop", "swing")]
    place = np.r_[1.8 * middle, 2.2 * (middle if any(kinds) else shape[-1])]
    return np.r_[
        ((shape - middle) / radius).ravel() / math.sqrt(14), place, kinds, 0.6 * math.log(radius)
    ]
