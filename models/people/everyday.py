"""What people do when they command nothing, and what only looks like a command."""

from collections.abc import Callable

import numpy as np

from people.actor import Actor, Hand, Limb


def hold_somewhere(hand: Hand) -> None:
    hand.to(hand.random.place((-0.25, 0.8), (-0.45, 0.62), (-0.1, 0.4))).link(0.3, 2.5)


def raise_and_drop(hand: Hand) -> None:
    random = hand.random
    hand.to(random.place((0.05, 0.5), (0.0, 0.62), (0.0, 0.55)), random.between(0.35, 1.1))
    hand.link(0.3, 1.6, 0.25).to_rest(random.between(0.35, 1.2))


def point(hand: Hand) -> None:
    random = hand.random
    aim = random.heading([0.1, 0.08, 1], [0.45, 0.3, 0]) * random.between(0.5, 0.66) + [0.17, 0, 0]
    hand.to(aim, random.between(0.55, 1.3), bend=0.06).wait(1.05, 2.5)
    for _ in range(random.count(0, 3)):
        hand.to(aim + random.astray([0.1, 0.08, 0.02]), random.between(0.6, 1.8)).wait(0.1, 1)


def drift(hand: Hand) -> None:
    """A raised hand that moves slowly, as it does to steer a pointer."""
    random = hand.random
    hand.to(random.place((0, 0.5), (-0.25, 0.3), (0.25, 0.5))).link(0.2)
    for _ in range(random.count(1, 3)):
        goal = random.place((-0.15, 0.6), (-0.3, 0.35), (0.25, 0.52))
        seconds = 0.6 + random.between(3, 6) * float(np.linalg.norm(goal - hand.place))
        hand.to(goal, seconds / hand.tempo).link(0.3)


def reach_for_something(hand: Hand) -> None:
    random = hand.random
    for _ in range(random.count(1, 3)):
        goal = random.place((-0.2, 0.7), (-0.5, 0.55), (0.3, 0.62))
        if goal[2] < 0.42 or abs(goal[1]) > 0.24 or abs(goal[0] - 0.17) > 0.3:
            hand.to(goal, random.between(0.6, 1.4)).link(0.2, 1.5)
            hand.to(random.place((0, 0.3), (-0.45, -0.1), (0.12, 0.3))).link(0.2, 1.2)


def touch_head(hand: Hand) -> None:
    """Drinking, phoning, brushing teeth or hair."""
    random = hand.random
    for sip in range(random.count(1, 2)):
        if sip:
            hand.to(random.place((0, 0.3), (-0.45, -0.1), (0.15, 0.4))).link(0.2, 1.5)
        hand.to(random.place((-0.08, 0.16), (-0.05, 0.36), (-0.05, 0.22)))
        if random.chance(0.45):
            hand.swing(
                random.heading() * random.scale(0.006, 0.05),
                random.between(1.2, 4),
                random.count(3, 14),
            )
        hand.link(0.2, 2.5)


def tremble(hand: Hand) -> None:
    random = hand.random
    hand.to(random.place((0, 0.55), (-0.35, 0.45), (0.1, 0.55))).link(0.5)
    way = random.heading(0, [1.5, 1, 0.7]) * random.scale(0.005, 0.032)
    hand.swing(way, random.between(4, 7), random.count(12, 40))


def beat(hand: Hand) -> None:
    """Knocking, beckoning, chopping, bouncing a ball: to and fro, but not from side to side."""
    random = hand.random
    way = random.heading(0, [0.15, 1, 1]) * random.scale(0.02, 0.17)
    way[0] = np.clip(way[0], *np.array([-0.4, 0.4]) * np.abs(way[1:]).max())
    hand.to(random.place((-0.05, 0.5), (-0.4, 0.35), (0.15, 0.45))).link()
    hand.swing(way, random.between(1, 3.3), random.count(3, 9)).link()


def work_at_a_table(hand: Hand) -> None:
    """Wiping, stirring, strumming and sorting, below the chest."""
    random = hand.random
    middle = random.place((-0.05, 0.4), (-0.55, -0.3), (0.1, 0.45))
    hand.to(middle).link()
    kind = random.pick([2, 1, 1])
    if kind == 0:
        for _ in range(random.count(2, 6)):
            hand.to(middle + random.astray([0.16, 0.04, 0.1])).link()
    elif kind == 1:
        hand.swing(
            random.heading() * random.scale(0.02, 0.18), random.between(0.8, 3), random.count(3, 10)
        )
    else:
        axes = np.array([[1, random.off(0.2), 0], [0, random.off(0.4), 1]]) * random.between(
            0.04, 0.16
        )
        turns = random.between(1, 5)
        hand.loop(
            axes, random.between(0, 6), random.sign() * turns, turns * random.between(0.5, 1.2)
        )


def potter(hand: Hand) -> None:
    """Small, irregular moves anywhere, as in writing on a board or handling something."""
    random = hand.random
    middle, spread = (
        random.place((-0.1, 0.55), (-0.4, 0.45), (0.1, 0.55)),
        random.scale(0.008, 0.045),
    )
    hand.to(middle).link(0.3)
    for _ in range(random.count(5, 16)):
        middle = middle + random.astray(0.012)
        hand.to(middle + random.astray(spread), random.scale(0.15, 0.6)).link(0.75, 0.5)


def talk(hand: Hand) -> None:
    random = hand.random
    middle = random.place((0.05, 0.42), (-0.42, 0.05), (0.12, 0.4))
    spread = random.scale(0.05, 0.24) * np.exp(random.astray(0.25))
    for _ in range(random.count(3, 9)):
        goal = middle + random.astray(spread)
        way = np.abs(goal - hand.place)
        is_swipe = way[0] > 0.33 and way[0] > 2 * way[1] and min(goal[1], hand.place[1]) > -0.3
        if hand.would_swipe(goal) or (is_swipe and random.chance(0.7)):
            continue
        hand.to(goal, bend=0.22).link(0.65, 0.9)
        if random.chance(0.2):
            way = random.heading(0, [0.5, 1, 0.7]) * random.scale(0.02, 0.1)
            hand.swing(way, random.between(1.3, 3), random.count(2, 4)).link()


def present(hand: Hand) -> None:
    """An open hand that goes out from the body, low or on a slant: "as you see"."""
    random = hand.random
    inner = random.place((0.0, 0.25), (-0.45, -0.05), (0.12, 0.32))
    outer = random.place((0.4, 0.75), (-0.5, -0.33), (0.05, 0.4))
    if inner[1] < -0.3 and random.chance(0.5):
        outer[1] = random.between(0, 0.4)
    hand.to(inner).link().to(outer, bend=0.15).link(0.3, 1.5)
    if random.chance(0.5):
        hand.to(inner).link(0.4)


def settle(hand: Hand) -> None:
    """Round and in to the chest, the chin or the other arm, to stay: a look at the watch."""
    random = hand.random
    goal = random.place((-0.15, 0.14), (-0.38, 0.2), (0.1, 0.26))
    hand.to(goal, random.between(0.55, 1.2), [random.between(0.05, 0.28), random.off(0.08), 0.15])
    hand.wait(0.8, 2.5)


def gesticulate(hand: Hand) -> None:
    """A lively talker's hand stays up and goes every way, sideways too, with no clear strokes."""
    random = hand.random
    for _ in range(random.count(3, 7)):
        kind = random.pick([5, 2.5, 1.5, 0.6, 1])
        if kind == 0:
            hand.to(random.place((-0.05, 0.55), (-0.45, 0.2), (0.1, 0.5)), bend=0.2)
        elif kind == 1:
            across = random.between(0.22, 0.55) * (1 if hand.place[0] < 0.25 else -1)
            goal = hand.place + random.astray([0, 0.08, 0.1]) + [across, 0, 0]
            if not hand.would_swipe(goal):
                hand.to(goal, random.between(0.45, 1.1), bend=0.15)
        elif kind == 2 and hand.place[1] < 0.1:
            way = random.heading(0, [1.3, 0.6, 0.7]) * random.scale(0.04, 0.18)
            hand.swing(way, random.between(1, 2.4), random.count(2, 5))
        elif kind == 3:
            axes = np.array([random.heading(), random.heading()]) * random.between(0.04, 0.11)
            hand.loop(axes, random.between(0, 6), random.sign() * 1.3, random.between(0.6, 1.2))
        else:
            settle(hand)
        hand.link(0.5, 1.5)


def be_misplaced(hand: Hand) -> None:
    """The sensor puts a still hand somewhere else from one frame to the next, and later back."""
    random = hand.random
    if random.chance(0.7):
        hand.to(random.place((-0.2, 0.55), (-0.35, 0.35), (0.15, 0.5))).wait(0.3, 1.2)
    home, way = hand.place, np.eye(3)[random.pick([2, 1, 1])] * random.between(0.3, 0.75)
    leap = home + way * (1 if home @ way < 0.15 * way.sum() else -1) + random.astray(0.04)
    for goal in (leap, home):
        hand.to(goal, 0.02 / hand.tempo, 0.0).wait(0.15, 1.5)


def be_lost(hand: Hand) -> None:
    """The sensor guesses anew every few frames, as it does for someone who turns round."""
    random = hand.random
    middle, spread = random.place((-0.1, 0.4), (-0.55, 0), (-0.2, 0.4)), random.between(0.08, 0.3)
    for _ in range(random.count(4, 14)):
        hand.to(middle + random.astray([spread, spread / 2, spread]), random.between(0.03, 0.2))
        hand.wait(0, 0.15)


def throw(hand: Hand) -> None:
    """Throwing, bowling and swinging a racket: from behind to the front, on a slant."""
    random = hand.random
    is_over = random.chance(0.55)
    back = random.place((0.15, 0.6), (0.05, 0.5) if is_over else (-0.55, -0.3), (-0.35, 0.12))
    front = random.place((-0.35, 0.3), (-0.55, -0.2) if is_over else (-0.05, 0.45), (0.25, 0.6))
    if is_over and random.chance(0.4):
        front = random.place((back[0] - 0.25, back[0]), (-0.15, 0.35), (0.4, 0.6))
    if not is_over and random.chance(0.4):
        hand.to(random.place((0.3, 0.6), (-0.3, 0.35), (-0.2, 0.3))).link(0.9)
    bulge = [random.between(0, 0.12), random.between(0.05, 0.28) * (1 if is_over else -1), 0.2]
    hand.to(back).link().to(front, random.between(0.3, 0.7), bulge).link(0.8)


_FIGURES = [
    [(-1, 1), (1, -1), (1, 1), (-1, -1)],
    [(-1, 1), (1, -1), (-1, -1), (1, 1)],
    [(0, 1), (1, -1), (-1, -1), (0, 1)],
    [(0, 1), (1, -1), (-1, -1), (0, 1)],
    [(-1, -1), (0, 1), (1, -1), (-1, -1)],
    [(-1, 1), (-1, -1), (1, -1), (1, 1), (-1, 1)],
    [(-1, -1), (-0.6, 1), (0, -0.6), (0.6, 1), (1, -1)],
    [(-1, -1), (0, 1), (1, -1), (-0.6, -0.1), (0.6, -0.1)],
    [(-0.6, 1), (-0.6, -1), (0.8, 1), (-0.6, 0), (0.8, -1)],
    [(-1, 0), (-0.3, -1), (1, 1)],
    [(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)],
    [(-1, -1), (0, 1), (1, -1), (0.7, 0), (-0.9, 0)],
    [(-0.5, 1), (-0.5, -1), (-0.5, 0), (0.8, 1), (-0.5, 0), (0.8, -1)],
]


def draw(hand: Hand) -> None:
    """A cross, a triangle, a square, a letter, a tick or a scribble."""
    random = hand.random
    middle, size = random.place((0.05, 0.35), (-0.1, 0.2), (0.3, 0.52)), random.between(0.1, 0.33)
    corners = np.array(_FIGURES[random.count(0, len(_FIGURES) - 1)], dtype=np.float64)
    if random.chance(0.12):
        corners = random.generator.uniform(-1.1, 1.1, (random.count(3, 5), 2))
        corners[:, 1] = np.abs(corners[:, 1]).clip(0.5) * (-1) ** np.arange(len(corners))
    elif random.chance(0.12):
        axes = np.array([[size, 0, 0], [0, size * 1.2, 0]])
        hand.to(middle + [0.5, 0.85] @ axes).link()
        hand.loop(axes, 1.0, random.between(0.5, 0.66), random.between(0.9, 1.6))
        hand.link(0.2)
        return
    pace, flowing = 1.1 * random.factor(0.25), random.between(0.2, 1)
    for corner in corners * [random.sign(), random.between(0.9, 1.3)] * size:
        goal = middle + [*corner, 0] + random.astray(0.1 * size)
        seconds = (0.3 + 0.6 * float(np.linalg.norm(goal - hand.place))) * pace
        hand.to(goal, seconds, bend=0.05).link(flowing, 0.35, 0.3)


DEEDS: dict[Callable[[Hand], None], float] = {
    hold_somewhere: 1.2,
    raise_and_drop: 0.9,
    point: 0.8,
    drift: 0.4,
    reach_for_something: 0.6,
    touch_head: 1.0,
    tremble: 0.4,
    beat: 0.8,
    work_at_a_table: 0.7,
    potter: 0.7,
    talk: 2.2,
    present: 0.6,
    settle: 0.9,
    be_misplaced: 0.4,
    be_lost: 0.4,
    throw: 0.8,
    draw: 2.2,
}
"""What one hand may do, and how often."""
CHORES = [hold_somewhere, touch_head, work_at_a_table, potter, talk, talk, reach_for_something]
"""Those that nobody would teach as a gesture."""


def chore(hand: Hand, until: float) -> None:
    while hand.now < until - 0.8:
        CHORES[hand.random.count(0, len(CHORES) - 1)](hand)
    hand.to_rest()


def sway(actor: Actor, start: float, end: float, amount: float) -> None:
    """Shifting weight, leaning and twisting. An `amount` of 1 is a lively talker."""
    random = actor.random
    for limb, spread in ((actor.chest, [0.08, 0.025, 0.08]), (actor.turn, [0, 0.28, 0])):
        limb.at(start)
        while limb.now < end - 0.5:
            goal = limb.place * [limb is actor.turn, 0, 0] + random.astray(
                np.multiply(spread, amount)
            )
            limb.to(goal, random.between(0.6, 1.6), 0.0).link(0.5)
    if not actor.is_seated and random.chance(0.5 * amount):
        foot = actor.foot if random.chance(0.5) else actor.other_foot
        foot.at(random.between(start, end)).to(random.astray([0.08, 0, 0.1]), 0.5, [0, 0.05, 0])


def walk(actor: Actor, start: float, end: float) -> None:
    random, seconds = actor.random, max(end - start, 1.0)
    way = random.heading(0, [1, 0, 1]) * random.between(0.3, 1.0) * seconds
    actor.room.at(start).to(actor.room.place + way, seconds / actor.tempo, 0.0)
    hertz, stride = random.between(0.7, 1.3), np.array([0, 0.03, random.between(0.12, 0.32)])
    steps: list[tuple[Limb, float]] = [(actor.foot, 1), (actor.other_foot, -1), (actor.other, 0.5)]
    for limb, share in steps:
        limb.at(start).swing(share * stride, hertz, max(round(2 * hertz * seconds), 2), -0.2)


def stoop(actor: Actor, start: float, end: float) -> None:
    """Bending, sitting down and getting up, lunging or jumping."""
    random = actor.random
    goal = random.place((-0.15, 0.15), (-0.6, 0.15), (-0.3, 0.45))
    actor.chest.at(random.between(start, (start + end) / 2)).to(goal, bend=0.1)
    actor.chest.at(max(actor.chest.now, end - 1)).to(np.zeros(3))
